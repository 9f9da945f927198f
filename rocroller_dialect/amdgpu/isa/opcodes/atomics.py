"""Atomics, in global memory and in LDS.

Each has a second row that gives the old value. The assembler tells the two global ones apart only by a cache bit,
so here the second ends in `_rtn`, as those of LDS have it in their names.
"""

from collections.abc import Iterator

from ....core.targets import Feature
from .row import Opcode, Trait, Unit, rows

_ATOMIC = Trait.ATOMIC | Trait.LOAD | Trait.STORE

# gfx9's name for each operation on integers, and gfx12's, which the width follows.
_GLOBAL_INTEGERS = {
    "add": "add_u",
    "sub": "sub_u",
    "smin": "min_i",
    "umin": "min_u",
    "smax": "max_i",
    "umax": "max_u",
    "and": "and_b",
    "or": "or_b",
    "xor": "xor_b",
    "swap": "swap_b",
}


def _global(gfx9: str, gfx12: str, bits: int, needs: Feature | None = None, data_bits: int = 0) -> Iterator[Opcode]:
    name, operands = f"global_atomic_{gfx9}", f"v:any v:b{data_bits or bits} r:b64"
    yield from rows(Unit.VMEM, f"{name}=global_atomic_{gfx12}", f"<- {operands}", _ATOMIC, needs=needs)
    [returning] = rows(Unit.VMEM, f"{name}_rtn=global_atomic_{gfx12}", f"b{bits} <- {operands}", _ATOMIC, needs=needs)
    returning.spellings[Feature.GFX9_ENCODING] = name
    yield returning


def _global_atomics() -> Iterator[Opcode]:
    for bits, suffix in ((32, ""), (64, "_x2")):
        for gfx9, gfx12 in _GLOBAL_INTEGERS.items():
            yield from _global(gfx9 + suffix, f"{gfx12}{bits}", bits)
        # The data is the new value, and then the expected one.
        yield from _global(f"cmpswap{suffix}", f"cmpswap_b{bits}", bits, data_bits=2 * bits)
    yield from _global("add_f32", "add_f32", 32)
    yield from _global("pk_add_f16", "pk_add_f16", 32)
    yield from _global("pk_add_bf16", "pk_add_bf16", 32, Feature.PACKED_HALF_ATOMICS)
    for name in ("min", "max"):
        yield from _global(f"{name}_f32", f"{name}_num_f32", 32, Feature.GLOBAL_F32_MIN_MAX_ATOMICS)
    for name in ("add_f64", "min_f64", "max_f64"):
        yield from _global(name, name, 64, Feature.F64_ATOMICS)


def _lds(
    gfx9: str, gfx12: str, number: str, bits: int, needs: Feature | None = None, data: int = 1
) -> Iterator[Opcode]:
    operands = "v:b32" + f" v:b{bits}" * data
    for returns, result in (("", ""), ("_rtn", f"b{bits}")):
        names = f"ds_{gfx9}{returns}_{number}=ds_{gfx12}{returns}_{number}"
        yield from rows(Unit.LDS, names, f"{result} <- {operands}", _ATOMIC, needs=needs)


def _lds_atomics() -> Iterator[Opcode]:
    for bits in (32, 64):
        for names, letters in ((("add", "sub"), "u"), (("min", "max"), "iu"), (("and", "or", "xor"), "b")):
            for name in names:
                for letter in letters:
                    yield from _lds(name, name, f"{letter}{bits}", bits)
        for name in ("min", "max"):
            yield from _lds(name, f"{name}_num", f"f{bits}", bits)
        b = f"b{bits}"
        yield from rows(Unit.LDS, f"ds_wrxchg_rtn_{b}=ds_storexchg_rtn_{b}", f"{b} <- v:b32 v:{b}", _ATOMIC)
        # The first takes the expected value and then the new one, and the second takes them the other way round.
        yield from _lds("cmpst", "cmpst", b, bits, Feature.GFX9_ENCODING, data=2)
        yield from _lds("cmpstore", "cmpstore", b, bits, Feature.GFX12_ENCODING, data=2)
    yield from _lds("add", "add", "f32", 32)
    yield from _lds("add", "add", "f64", 64, Feature.F64_ATOMICS)
    for half in ("f16", "bf16"):
        yield from _lds("pk_add", "pk_add", half, 32, Feature.PACKED_HALF_ATOMICS)


ROWS = (*_global_atomics(), *_lds_atomics())
