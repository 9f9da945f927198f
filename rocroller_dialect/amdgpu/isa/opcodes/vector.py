"""The vector ALU's instructions, but for matrix products."""

from collections.abc import Iterator
from functools import partial

from ....core.costs import Rate
from ....core.targets import Feature
from .row import Opcode, Trait, Unit, rows

_valu = partial(rows, Unit.VALU)
_SHORT = Trait.SHORT
_SDWA = Trait.SHORT | Trait.SDWA
_NARROWS = Trait.NARROWS | Trait.TIED
_GFX12 = Feature.GFX12_ENCODING
_UNARY, _BINARY, _TERNARY = "b32 <- b32", "b32 <- b32 b32", "b32 <- b32 b32 b32"


def _integers() -> Iterator[Opcode]:
    yield from _valu("v_add_u32=v_add_nc_u32", _BINARY, _SDWA, commutes=True)
    yield from _valu("v_sub_u32=v_sub_nc_u32 v_subrev_u32=v_subrev_nc_u32", _BINARY, _SDWA, reverses=True)
    yield from _valu("v_add_i32=v_add_nc_i32 v_sub_i32=v_sub_nc_i32", _BINARY)
    carry_out, carry = "b32 mask <- b32 b32", "b32 mask <- b32 b32 mask"
    yield from _valu("v_add_co_u32", carry_out, _SHORT, commutes=True)
    yield from _valu("v_sub_co_u32 v_subrev_co_u32", carry_out, _SHORT, reverses=True)
    yield from _valu("v_addc_co_u32=v_add_co_ci_u32", carry, _SHORT, commutes=True)
    borrows = "v_subb_co_u32=v_sub_co_ci_u32 v_subbrev_co_u32=v_subrev_co_ci_u32"
    yield from _valu(borrows, carry, _SHORT, reverses=True)
    yield from _valu("v_min_i32 v_min_u32 v_max_i32 v_max_u32", _BINARY, _SDWA, commutes=True)
    yield from _valu("v_min3_i32 v_min3_u32 v_max3_i32 v_max3_u32 v_med3_i32 v_med3_u32", _TERNARY)
    yield from _valu("v_minmax_i32 v_minmax_u32 v_maxmin_i32 v_maxmin_u32", _TERNARY, needs=_GFX12)
    products = "v_mul_u32_u24 v_mul_i32_i24 v_mul_hi_u32_u24 v_mul_hi_i32_i24"
    yield from _valu(products, _BINARY, _SDWA, commutes=True)
    yield from _valu("v_mul_lo_u32 v_mul_hi_u32 v_mul_hi_i32", _BINARY, rate=Rate.MULTIPLY, commutes=True)
    yield from _valu("v_mad_u32_u24 v_mad_i32_i24 v_add3_u32 v_xad_u32 v_sad_u32", _TERNARY)
    yield from _valu("v_lshl_add_u32 v_add_lshl_u32", _TERNARY)
    yield from _valu("v_mad_u32_u16 v_mad_i32_i16", "b32 <- b16 b16 b32")
    yield from _valu("v_mad_u64_u32=v_mad_co_u64_u32", "b64 mask <- b32 b32 b64", rate=Rate.MULTIPLY)
    yield from _valu("v_mad_i64_i32=v_mad_co_i64_i32", "b64 mask <- b32 b32 i64", rate=Rate.MULTIPLY)
    yield from _valu("v_lshl_add_u64", "b64 <- b64 b32 b64", needs=Feature.LSHL_ADD_U64)

    halves = "b16 <- b16 b16"
    yield from _valu("v_add_u16=v_add_nc_u16 v_mul_lo_u16", halves, _SDWA, commutes=True)
    yield from _valu("v_min_i16 v_min_u16 v_max_i16 v_max_u16", halves, _SDWA, commutes=True)
    yield from _valu("v_sub_u16=v_sub_nc_u16 v_lshlrev_b16 v_lshrrev_b16 v_ashrrev_i16", halves, _SDWA)
    yield from _valu("v_mad_u16 v_mad_i16 v_med3_i16 v_med3_u16", "b16 <- b16 b16 b16")


def _bits() -> Iterator[Opcode]:
    yield from _valu("v_mov_b32 v_not_b32 v_bfrev_b32", _UNARY, _SDWA)
    yield from _valu("v_ffbh_u32=v_clz_i32_u32 v_ffbl_b32=v_ctz_i32_b32 v_ffbh_i32=v_cls_i32", _UNARY, _SDWA)
    yield from _valu("v_mov_b64", "b64 <- b64", _SHORT, needs=Feature.MOVE_B64)
    yield from _valu("v_cndmask_b32", "b32 <- b32 b32 mask", _SHORT)
    yield from _valu("v_and_b32 v_or_b32 v_xor_b32 v_xnor_b32", _BINARY, _SDWA, commutes=True)
    yield from _valu("v_lshlrev_b32 v_lshrrev_b32 v_ashrrev_i32", _BINARY, _SDWA)
    yield from _valu("v_lshlrev_b64 v_lshrrev_b64", "b64 <- b32 b64", rate=Rate.WIDE)
    yield from _valu("v_ashrrev_i64", "b64 <- b32 i64", rate=Rate.WIDE)
    yield from _valu("v_bfm_b32 v_bcnt_u32_b32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32", _BINARY)
    yield from _valu("v_lshl_or_b32 v_and_or_b32 v_or3_b32 v_bfe_u32 v_bfe_i32 v_bfi_b32", _TERNARY)
    yield from _valu("v_perm_b32 v_alignbit_b32 v_alignbyte_b32", _TERNARY)
    yield from _valu("v_xor3_b32", _TERNARY, needs=_GFX12)
    yield from _valu("v_bitop3_b32", _TERNARY, needs=Feature.BITOP3)
    yield from _valu("v_prng_b32", _UNARY, _SHORT, needs=Feature.PRNG)
    yield from _valu("v_nop", "<-")
    accumulators = partial(_valu, needs=Feature.ACCUMULATOR_REGISTERS)
    yield from accumulators("v_accvgpr_read_b32", "b32 <- a:b32")
    yield from accumulators("v_accvgpr_write_b32", "a:b32 <- n:b32")
    yield from accumulators("v_accvgpr_mov_b32", "a:b32 <- a:b32")


def _compares() -> Iterator[Opcode]:
    wide = ("i64", "u64", "f64")
    for name in ("i16", "u16", "i32", "u32", "f16", "f32", *wide):
        number = name.replace("u", "b")
        is_float = name[0] == "f"
        symmetric = ("eq", "lg", "neq", "nlg", "o", "u") if is_float else ("eq", "ne")
        mirrored = [("lt", "gt"), ("le", "ge")] + [("nlt", "ngt"), ("nle", "nge")] * is_float
        traits = _SHORT if name in wide else _SDWA
        for prefix, result, needs in (("v_cmp", "mask", None), ("v_cmpx", "", Feature.CHEAP_COMPARE_TO_EXEC)):
            rate = Rate.FULL if name not in wide else Rate.DOUBLE if is_float and result else Rate.WIDE
            compare = partial(_valu, traits=traits if result else Trait.WRITES_EXEC, rate=rate, needs=needs)
            signature = f"{result} <- {number} {number}"
            yield from compare(" ".join(f"{prefix}_{r}_{name}" for r in symmetric), signature, commutes=True)
            for one, other in mirrored:
                yield from compare(f"{prefix}_{one}_{name} {prefix}_{other}_{name}", signature, reverses=True)
            if is_float:
                yield from compare(f"{prefix}_class_{name}", f"{result} <- {name} b32")


def _floats() -> Iterator[Opcode]:
    for f in ("f16", "f32", "f64"):
        unary, binary, ternary = (f"{f} <- " + f" {f}" * count for count in (1, 2, 3))
        is_double = f == "f64"
        valu = partial(_valu, rate=Rate.DOUBLE if is_double else Rate.FULL)
        one_source, two_sources = (_SHORT, Trait.NONE) if is_double else (_SDWA, _SDWA)
        names = f"v_add_{f} v_mul_{f} v_min_{f}=v_min_num_{f} v_max_{f}=v_max_num_{f}"
        yield from valu(names, binary, two_sources, commutes=True)
        yield from valu(f"v_fma_{f}", ternary, commutes=True)
        yield from valu(f"v_div_fixup_{f}", ternary)
        yield from valu(f"v_minimum_{f} v_maximum_{f}", binary, needs=_GFX12, commutes=True)
        names = f"v_floor_{f} v_ceil_{f} v_trunc_{f} v_rndne_{f} v_fract_{f} v_frexp_mant_{f}"
        yield from valu(names, unary, one_source)
        slow = Rate.DOUBLE_TRANSCENDENTAL if is_double else Rate.TRANSCENDENTAL
        yield from _valu(f"v_rcp_{f} v_rsq_{f} v_sqrt_{f}", unary, one_source, rate=slow)
        if not is_double:
            yield from valu(f"v_sub_{f} v_subrev_{f}", binary, _SDWA, reverses=True)
            yield from valu(" ".join(f"v_{m}_{f}=v_{m}_num_{f}" for m in ("min3", "max3", "med3")), ternary)
            yield from _valu(f"v_exp_{f} v_log_{f}", unary, _SDWA, rate=slow)
            names = " ".join(f"v_s_{function}_{f}" for function in ("exp", "log", "rcp", "rsq", "sqrt"))
            rate, needs = Rate.SCALAR_TRANSCENDENTAL, Feature.SCALAR_FLOAT
            yield from _valu(names, f"r:{f} <- s:{f}", Trait.CROSS_LANE, rate=rate, needs=needs)
        if f != "f16":
            yield from valu(f"v_ldexp_{f}", f"{f} <- {f} b32")
            yield from valu(f"v_frexp_exp_i32_{f}", f"b32 <- {f}", one_source)
            yield from valu(f"v_div_scale_{f}", f"{f} mask <- {f} {f} {f}")
            yield from valu(f"v_div_fmas_{f}", f"{ternary} vcc")
    yield from _valu("v_minimum3_f32 v_maximum3_f32", "f32 <- f32 f32 f32", needs=Feature.MINIMUM3)
    yield from _valu("v_maximumminimum_f32", "f32 <- f32 f32 f32", needs=_GFX12)
    yield from _valu("v_ldexp_f16", "f16 <- f16 b16", _SDWA)
    yield from _valu("v_rcp_iflag_f32", "f32 <- f32", _SDWA, rate=Rate.TRANSCENDENTAL)
    yield from _valu("v_fmac_f32", "f32 <- f32 f32", _SHORT | Trait.TIED, commutes=True)
    gfx9 = Feature.GFX9_ENCODING
    yield from _valu("v_fmac_f64", "f64 <- f64 f64", _SHORT | Trait.TIED, rate=Rate.DOUBLE, needs=gfx9, commutes=True)
    yield from _valu("v_fmaak_f32", "f32 <- f32 v:f32 k:f32", _SHORT, needs=Feature.FMA_WITH_LITERAL)
    yield from _valu("v_fmamk_f32", "f32 <- f32 k:f32 v:f32", _SHORT, needs=Feature.FMA_WITH_LITERAL)


def _conversions() -> Iterator[Opcode]:
    convert = partial(_valu, traits=_SDWA)
    yield from convert("v_cvt_f32_i32 v_cvt_f32_u32", "f32 <- b32")
    yield from _valu(" ".join(f"v_cvt_f32_ubyte{byte}" for byte in range(4)), "f32 <- b32", _SDWA)
    yield from convert("v_cvt_i32_f32 v_cvt_u32_f32 v_cvt_f16_f32", "b32 <- f32")
    yield from convert("v_cvt_f32_f16", "f32 <- f16")
    yield from _valu("v_cvt_i16_f16 v_cvt_u16_f16", "b16 <- f16", _SDWA)
    yield from _valu("v_cvt_f16_i16 v_cvt_f16_u16", "f16 <- b16", _SDWA)
    double = partial(_valu, traits=_SHORT, rate=Rate.DOUBLE)
    yield from double("v_cvt_f64_i32 v_cvt_f64_u32", "f64 <- b32")
    yield from double("v_cvt_f64_f32", "f64 <- f32")
    yield from double("v_cvt_i32_f64 v_cvt_u32_f64 v_cvt_f32_f64", "b32 <- f64")
    yield from _valu("v_cvt_pkrtz_f16_f32=v_cvt_pk_rtz_f16_f32", "b32 <- f32 f32")
    yield from _valu("v_cvt_pk_u16_u32 v_cvt_pk_i16_i32", _BINARY)

    bf16 = partial(_valu, needs=Feature.BF16_CONVERTS)
    yield from bf16("v_cvt_pk_bf16_f32 v_cvt_pk_f16_f32", "b32 <- f32 f32")
    yield from bf16("v_cvt_f32_bf16", "f32 <- z:b16", _SDWA)

    fp8 = partial(_valu, needs=Feature.FP8_CONVERTS)
    yield from fp8("v_cvt_f32_fp8 v_cvt_f32_bf8", "f32 <- b32", _SDWA)
    yield from fp8("v_cvt_pk_f32_fp8 v_cvt_pk_f32_bf8", "b64 <- z:b32", _SDWA)
    yield from fp8("v_cvt_pk_fp8_f32 v_cvt_pk_bf8_f32", "b32 <- f32 f32", _NARROWS)
    yield from fp8("v_cvt_sr_fp8_f32 v_cvt_sr_bf8_f32", "b32 <- f32 b32", _NARROWS)


def _scaled_conversions() -> Iterator[Opcode]:
    def scaled(names: str, signature: str, traits: Trait = Trait.NONE) -> Iterator[Opcode]:
        mnemonics = " ".join(f"v_cvt_scalef32_{name}" for name in names.split())
        return _valu(mnemonics, f"{signature} f32", traits, needs=Feature.SCALED_CONVERTS)

    for narrow in ("fp8", "bf8", "fp4"):
        yield from scaled(f"pk_f32_{narrow}", "b64 <- b32")
        yield from scaled(f"pk_f16_{narrow} pk_bf16_{narrow}", "b32 <- b32")
        yield from scaled(f"pk_{narrow}_f32", "b32 <- f32 f32", _NARROWS)
        yield from scaled(f"pk_{narrow}_f16 pk_{narrow}_bf16", "b32 <- z:b32", _NARROWS)
    yield from scaled("f32_fp8 f32_bf8", "f32 <- b32")
    yield from scaled("sr_fp8_f32 sr_bf8_f32", "b32 <- f32 b32", _NARROWS)
    for narrow in ("fp6", "bf6"):
        early = Trait.EARLY_WRITE
        yield from scaled(f"pk32_f32_{narrow}", "b1024 <- v:b192", early)
        yield from scaled(f"pk32_f16_{narrow} pk32_bf16_{narrow}", "b512 <- v:b192", early)
        yield from scaled(f"pk32_{narrow}_f16 pk32_{narrow}_bf16", "b192 <- v:b512", early)
        yield from scaled(f"2xpk16_{narrow}_f32", "b192 <- v:b512 v:b512", early)


def _packed() -> Iterator[Opcode]:
    packed = partial(_valu, traits=Trait.PACKED)
    names = "v_pk_add_f16 v_pk_mul_f16 v_pk_min_f16=v_pk_min_num_f16 v_pk_max_f16=v_pk_max_num_f16"
    yield from packed(names, "b32 <- pkf16 pkf16")
    yield from packed("v_pk_fma_f16", "b32 <- pkf16 pkf16 pkf16")
    names = "add_u16 add_i16 sub_u16 sub_i16 mul_lo_u16 min_i16 min_u16 max_i16 max_u16"
    names += " lshlrev_b16 lshrrev_b16 ashrrev_i16"
    yield from packed(" ".join(f"v_pk_{name}" for name in names.split()), "b32 <- pkb16 pkb16")
    yield from packed("v_pk_mad_u16 v_pk_mad_i16", "b32 <- pkb16 pkb16 pkb16")
    singles = partial(packed, needs=Feature.PACKED_F32)
    yield from singles("v_pk_add_f32 v_pk_mul_f32 v_pk_mov_b32", "b64 <- z:pkf32 z:pkf32")
    yield from singles("v_pk_fma_f32", "b64 <- z:pkf32 z:pkf32 z:pkf32")
    yield from _valu("v_dot2_f32_f16", "f32 <- pkf16 pkf16 f32", Trait.PACKED | Trait.DOT)
    yield from _valu("v_pack_b32_f16", "b32 <- f16 f16")
    mixed = "b32 <- z:f32 z:f32 z:f32"
    yield from _valu("v_fma_mix_f32", mixed)
    yield from _valu("v_fma_mixlo_f16 v_fma_mixhi_f16", mixed, Trait.TIED)


def _across_lanes() -> Iterator[Opcode]:
    across = Trait.CROSS_LANE
    yield from _valu("v_readfirstlane_b32", "r:b32 <- v:b32", across)
    yield from _valu("v_readlane_b32", "r:b32 <- v:b32 i:b32", across)
    yield from _valu("v_writelane_b32", "b32 <- i:b32 i:b32", across | Trait.TIED)
    yield from _valu("v_permlane16_b32 v_permlanex16_b32", "b32 <- v:b32 s:b32 s:b32", across, needs=_GFX12)


_DUAL = "mov_b32 cndmask_b32 fmac_f32 fmaak_f32 fmamk_f32 mul_f32 add_f32 sub_f32 subrev_f32 min_f32 max_f32"
SECOND_IN_PAIR = ("v_add_u32", "v_lshlrev_b32", "v_and_b32")

ROWS = (
    *_integers(),
    *_bits(),
    *_compares(),
    *_floats(),
    *_conversions(),
    *_scaled_conversions(),
    *_packed(),
    *_across_lanes(),
)
_PAIRABLE = {*(f"v_{name}" for name in _DUAL.split()), *SECOND_IN_PAIR}
for _row in ROWS:
    if _row.mnemonic in _PAIRABLE:
        _row.dual = "v_dual_" + _row.spellings.get(_GFX12, _row.mnemonic).removeprefix("v_")
