"""Matrix products: `D = A * B + C`, written `op D, A, B, C`."""

from collections.abc import Iterator

from ....core.targets import Feature
from .row import Opcode, Trait, Unit, rows

_TRAITS = Trait.MATRIX | Trait.CROSS_LANE | Trait.EARLY_WRITE
_FP8_PAIRS = "fp8_fp8 fp8_bf8 bf8_fp8 bf8_bf8"

# The result's type, K for M = 16 (M = 32 has half), the inputs' types, and the bits of A in one lane.
_MFMA = (
    ("f32", 4, "f32", 32, Feature.MFMA),
    ("f32", 16, "f16 bf16", 64, Feature.MFMA),
    ("i32", 16, "i8", 32, Feature.MFMA_I8_K16),
    ("i32", 32, "i8", 64, Feature.MFMA_8_BIT_K32),
    ("f32", 32, _FP8_PAIRS, 64, Feature.MFMA_8_BIT_K32),
    ("f32", 32, "f16 bf16", 128, Feature.MFMA_DOUBLE_K),
    ("i32", 64, "i8", 128, Feature.MFMA_DOUBLE_K),
)


def _product(mnemonic: str, factor: str, result_bits: int, needs: Feature, scales: str = "") -> Opcode:
    # C and D must be in one file, which the row cannot say.
    signature = f"d:b{result_bits} <- d:{factor} d:{factor} m:b{result_bits} {scales}"
    [row] = rows(Unit.VALU, mnemonic, signature, _TRAITS, needs=needs)
    stem, _, inputs = mnemonic.rpartition("_")
    if needs is not Feature.WMMA:
        row.spellings[Feature.MFMA_TERSE_NAMES] = stem + inputs + "_1k" * (inputs == "bf16")
        row.mfma = inputs if inputs in ("f32", "f64") else "narrow", 32 if "_32x32x" in stem else 16
    return row


def _products() -> Iterator[Opcode]:
    for m, bits in ((16, 128), (32, 512)):
        for result, k, inputs, factor_bits, needs in _MFMA:
            for name in inputs.split():
                yield _product(f"v_mfma_{result}_{m}x{m}x{k * 16 // m}_{name}", f"b{factor_bits}", bits, needs)
        name = f"f32_{m}x{m}x{128 * 16 // m}_f8f6f4"
        yield _product(f"v_mfma_{name}", "any", bits, Feature.MFMA_F8F6F4)
        yield _product(f"v_mfma_scale_{name}", "any", bits, Feature.MFMA_F8F6F4, "v:b32 v:b32")
    yield _product("v_mfma_f64_16x16x4_f64", "b64", 256, Feature.MFMA)
    for half in ("f16", "bf16"):
        yield _product(f"v_wmma_f32_16x16x16_{half}", "b128", 256, Feature.WMMA)
        yield _product(f"v_wmma_{half}_16x16x16_{half}", "b128", 128, Feature.WMMA)
    for name in _FP8_PAIRS.split():
        yield _product(f"v_wmma_f32_16x16x16_{name}", "b64", 256, Feature.WMMA)
    yield _product("v_wmma_i32_16x16x16_iu8", "b64", 256, Feature.WMMA)


ROWS = tuple(_products())
