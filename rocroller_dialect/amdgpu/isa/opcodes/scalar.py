"""The scalar ALU's instructions."""

from collections.abc import Iterator
from functools import partial

from ....core.targets import Feature
from .row import Opcode, Trait, Unit, rows

_salu = partial(rows, Unit.SALU)
_SCC = Trait.WRITES_SCC
_CARRY = Trait.READS_SCC | Trait.WRITES_SCC
_FLOAT = Feature.SCALAR_FLOAT


def _integers() -> Iterator[Opcode]:
    binary = "b32 <- b32 b32"
    yield from _salu("s_add_u32=s_add_co_u32 s_add_i32=s_add_co_i32", binary, _SCC, commutes=True)
    yield from _salu("s_sub_u32=s_sub_co_u32 s_sub_i32=s_sub_co_i32 s_absdiff_i32", binary, _SCC)
    yield from _salu("s_addc_u32=s_add_co_ci_u32 s_subb_u32=s_sub_co_ci_u32", binary, _CARRY)
    yield from _salu("s_min_i32 s_min_u32 s_max_i32 s_max_u32", binary, _SCC, commutes=True)
    yield from _salu("s_mul_i32 s_mul_hi_u32 s_mul_hi_i32", binary, commutes=True)
    yield from _salu("s_lshl1_add_u32 s_lshl2_add_u32 s_lshl3_add_u32 s_lshl4_add_u32", binary, _SCC)
    yield from _salu("s_abs_i32", "b32 <- b32", _SCC)
    yield from _salu("s_sext_i32_i8 s_sext_i32_i16", "b32 <- b32")
    wide = partial(_salu, signature="b64 <- b64 b64", needs=Feature.SCALAR_64_BIT_ARITHMETIC)
    yield from wide("s_add_nc_u64 s_mul_u64", commutes=True)
    yield from wide("s_sub_nc_u64")
    for relation in ("eq", "lg", "lt", "le", "gt", "ge"):
        yield from _salu(f"s_cmp_{relation}_i32 s_cmp_{relation}_u32", "<- b32 b32", _SCC)
    yield from _salu("s_cmp_eq_u64 s_cmp_lg_u64", "<- b64 b64", _SCC)


def _bits() -> Iterator[Opcode]:
    logic, narrows = _SCC | Trait.BITWISE, _SCC | Trait.WRITES_EXEC
    for n in (32, 64):
        b = f"b{n}"
        binary = f"{b} <- {b} {b}"
        yield from _salu(f"s_mov_{b}", f"{b} <- {b}", Trait.BITWISE)
        yield from _salu(f"s_not_{b}", f"{b} <- {b}", logic)
        yield from _salu(f"s_cselect_{b}", binary, Trait.READS_SCC | Trait.BITWISE)
        for operation in ("and", "or", "xor", "nand", "nor", "xnor"):
            yield from _salu(f"s_{operation}_{b}", binary, logic, commutes=True)
        yield from _salu(f"s_andn2_{b}=s_and_not1_{b} s_orn2_{b}=s_or_not1_{b}", binary, logic)
        yield from _salu(f"s_lshl_{b} s_lshr_{b} s_bfe_u{n}", f"{b} <- {b} b32", _SCC)
        yield from _salu(f"s_ashr_i{n} s_bfe_i{n}", f"{b} <- i{n} b32", _SCC)
        yield from _salu(f"s_bfm_{b}", f"{b} <- b32 b32")
        yield from _salu(f"s_brev_{b}", f"{b} <- {b}")
        yield from _salu(f"s_bcnt1_i32_{b}", f"b32 <- {b}", _SCC)
        yield from _salu(f"s_flbit_i32_{b}=s_clz_i32_u{n} s_ff1_i32_{b}=s_ctz_i32_{b}", f"b32 <- {b}")
        yield from _salu(f"s_bitcmp0_{b} s_bitcmp1_{b}", f"<- {b} b32", _SCC)
        saves = f"s_and_saveexec_{b} s_or_saveexec_{b} s_xor_saveexec_{b}"
        saves += f" s_andn2_saveexec_{b}=s_and_not1_saveexec_{b}"
        yield from _salu(saves, f"{b} <- {b}", narrows, needs=Feature.GFX12_ENCODING if n == 32 else None)
    yield from _salu("s_flbit_i32=s_cls_i32", "b32 <- b32")
    yield from _salu("s_flbit_i32_i64=s_cls_i32_i64", "b32 <- i64")
    yield from _salu("s_pack_ll_b32_b16 s_pack_lh_b32_b16 s_pack_hh_b32_b16", "b32 <- b32 b32")


def _floats() -> Iterator[Opcode]:
    salu = partial(_salu, needs=_FLOAT)
    for f in ("f16", "f32"):
        binary = f"{f} <- {f} {f}"
        names = f"s_add_{f} s_mul_{f} s_min_{f}=s_min_num_{f} s_max_{f}=s_max_num_{f}"
        yield from salu(names, binary, commutes=True)
        yield from salu(f"s_sub_{f}", binary)
        yield from salu(f"s_fmac_{f}", binary, Trait.TIED, commutes=True)
        yield from salu(f"s_ceil_{f} s_floor_{f} s_trunc_{f} s_rndne_{f}", f"{f} <- {f}")
        for relation in (
            "lt",
            "le",
            "gt",
            "ge",
            "eq",
            "lg",
            "neq",
            "nlt",
            "nle",
            "ngt",
            "nge",
            "nlg",
            "o",
            "u",
        ):
            yield from salu(f"s_cmp_{relation}_{f}", f"<- {f} {f}", _SCC)
    yield from salu("s_fmaak_f32", "f32 <- f32 f32 k:f32")
    yield from salu("s_fmamk_f32", "f32 <- f32 k:f32 f32")
    yield from salu("s_cvt_f32_i32 s_cvt_f32_u32 s_cvt_hi_f32_f16", "f32 <- b32")
    yield from salu("s_cvt_i32_f32 s_cvt_u32_f32 s_cvt_f16_f32", "b32 <- f32")
    yield from salu("s_cvt_f32_f16", "f32 <- f16")


ROWS = (*_integers(), *_bits(), *_floats())
