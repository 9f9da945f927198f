"""Single instructions, against values worked out from AMD's descriptions."""

from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from support.tools import assemble
from support.waves import code_object, lanes_of, run_on_registers

ONE, TWO, NAN, SIGNALLING = 0x3F800000, 0x40000000, 0x7FC00000, 0x7F800001
ONES = 0xFFFFFFFF
SAVE = " / v_mov_b32 v0, s4 / s_cselect_b32 s5, 1, 0 / v_mov_b32 v1, s5"
"""Leaves s4 in v0, and SCC in v1."""

# The code, the values of v0, v1, ... before it, and those of the first of them after it.
# fmt: off
GFX950 = [
    ("s_add_u32 s4, -1, 3" + SAVE, [0, 0], [2, 1]),
    ("s_add_i32 s4, 0x7fffffff, 1" + SAVE, [0, 0], [0x80000000, 1]),
    ("s_sub_u32 s4, 0, 1 / s_subb_u32 s4, 5, 2" + SAVE, [0, 0], [2, 0]),
    ("s_lshl_b32 s4, 0x80000000, 33" + SAVE, [0, 0], [0, 0]),
    ("s_lshl2_add_u32 s4, 0x40000001, 1" + SAVE, [0, 0], [5, 1]),
    ("s_bfe_i32 s4, -16, 0x40002" + SAVE, [0, 0], [0xFFFFFFFC, 1]),
    ("s_bfe_u32 s4, -2, 0x200000" + SAVE, [0, 0], [0xFFFFFFFE, 1]),
    ("s_bfm_b32 s4, 3, 4" + SAVE, [0, 0], [0x70]),
    ("s_min_i32 s4, -1, 1" + SAVE, [0, 0], [ONES, 1]),
    ("s_movk_i32 s4, 0x8000 / s_addk_i32 s4, 1" + SAVE, [0, 0], [0xFFFF8001, 0]),
    ("s_mul_hi_i32 s4, -2, 3" + SAVE, [0, 0], [ONES]),
    ("s_pack_lh_b32_b16 s4, 7, -1" + SAVE, [0, 0], [0xFFFF0007]),
    ("s_mov_b64 s[4:5], -100 / v_mov_b64 v[0:1], s[4:5]", [0, 0], [0xFFFFFF9C, 0]),
    ("s_mov_b64 s[4:5], -16 / v_mov_b64 v[0:1], s[4:5]", [0, 0], [0xFFFFFFF0, ONES]),
    ("v_mul_f64 v[0:1], v[0:1], 0.5", [0, TWO], [0, 0x3FF00000]),
    ("v_cvt_f32_f64 v0, 0x40080000", [0], [0x40400000]),
    ("v_mul_u32_u24 v0, v0, v1", [0xFF000003, 5], [15]),
    ("v_mul_hi_i32_i24 v0, v0, v1", [0x800000, 0x400000], [0xFFFFE000]),
    ("v_mad_u64_u32 v[0:1], vcc, v0, v0, -1 / v_addc_co_u32 v2, vcc, 0, v2, vcc", [2, 0, 7], [3, 0, 8]),
    ("v_mad_i64_i32 v[0:1], vcc, v0, 3, 1", [ONES, 0], [0xFFFFFFFE, ONES]),
    ("v_lshl_add_u64 v[0:1], v[0:1], 4, 1", [0x10000000, 0], [1, 1]),
    ("v_lshl_add_u64 v[0:1], v[0:1], 5, 1", [2, 0], [3, 0]),
    ("v_bfe_u32 v0, v0, 0, 32", [ONES], [0]),
    ("v_bfe_i32 v0, v0, 4, 4", [0x9F], [0xFFFFFFF9]),
    ("v_perm_b32 v0, v0, v1, v2", [0x44332211, 0x8000AA, 0x0C0D0500], [0x00FF22AA]),
    ("v_perm_b32 v0, v0, v1, v2", [0x80000000, 0x8000, 0x0B0A0908], [0xFF0000FF]),
    ("v_med3_i32 v0, v0, -4, 9", [0xFFFFFF00], [0xFFFFFFFC]),
    ("v_bitop3_b32 v0, v0, v1, v2 bitop3:0xca", [0xF0, 0xCC, 0xAA], [0xCA]),
    ("v_prng_b32 v0, v0", [0x80000001], [2 ^ 197]),
    ("v_add_u16 v0, v0, v1", [0x1234FFFF, 2], [1]),
    ("v_mad_u16 v0, v0, v1, 1 op_sel:[1,0,0,1]", [0x30009, 5], [0x100009]),
    ("v_add_u32_sdwa v0, sext(v1), v1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT src0_sel:BYTE_1 src1_sel:WORD_1",
     [7, 0x1F000], [0xFFFFF100]),
    ("v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_0", [7, 0x1FF], [0xFF0007]),
    ("v_pk_sub_u16 v0, v0, v1 op_sel:[0,1] op_sel_hi:[1,0] clamp", [0x50005, 0x20009], [3]),
    ("v_pk_add_f16 v0, v0, 1.0 op_sel_hi:[1,0] neg_hi:[0,1]", [0x42003C00], [0x40004000]),
    ("v_pk_mul_f32 v[0:1], v[0:1], 2.0 op_sel:[1,0] op_sel_hi:[0,0]", [ONE, TWO], [0x40800000, TWO]),
    ("v_pk_mov_b32 v[0:1], v[0:1], v[0:1] op_sel:[1,0]", [1, 2], [2, 1]),
    ("v_fma_mixhi_f16 v0, v0, -v1, 1.0 op_sel_hi:[1,0,0]", [0x4000, TWO], [0xC2004000]),
    ("v_dot2_f32_f16 v0, v0, v0, 1.0", [0x40003C00], [0x40C00000]),
    ("v_add_f32 v0, -|v0|, 4.0 clamp", [TWO], [ONE]),
    ("v_max_f32 v0, v0, v1", [NAN, ONE], [ONE]),
    ("v_max_f32 v0, v0, v1", [SIGNALLING, ONE], [NAN | 1]),
    ("v_min_f32 v0, v0, v1", [0, 0x80000000], [0x80000000]),
    ("v_med3_f32 v0, v0, 1.0, 2.0", [NAN], [ONE]),
    ("v_rcp_f32 v0, v0", [1], [0x7F800000]),
    ("v_exp_f32 v0, v0", [0xC3000000], [0]),
    ("v_exp_f32 v0, v0 / v_exp_f32 v1, v1 / v_exp_f32 v2, v2", [0xC3200000, 0xC3210000, 0xC3220000], [0, 0, 0]),
    ("v_cvt_i32_f32 v0, v0 / v_cvt_u32_f32 v1, v1", [0xFF800000, NAN], [0x80000000, 0]),
    ("v_cvt_pkrtz_f16_f32 v0, v0, v1", [0x7F000000, 0x3F803FFF], [0x3C017BFF]),
    ("v_cmp_class_f32 vcc, v0, 8 / v_cndmask_b32 v0, 0, -v0, vcc", [0xBF800000], [ONE]),
    ("v_cmp_nlt_f32 vcc, v0, v0 / v_cndmask_b32 v0, 3, 4, vcc", [NAN], [4]),
    ("v_cmpx_eq_u32 vcc, 1, v0 / v_mov_b32 v0, 9 / s_mov_b64 exec, -1", [2], [2]),
    ("v_cvt_pk_fp8_f32 v0, v1, v2", [ONES, 0x43F00000, 0x43E80000], [0xFFFF7E7F]),
    ("v_cvt_sr_fp8_f32 v0, v1, v2 / v_cvt_sr_fp8_f32 v0, v1, v3 op_sel:[0,0,1,0]",
     [0, 0x3F880000, 0x7FFFFFFF, 0x80000000], [0x3938]),
]
GFX1201 = [
    ("v_add_nc_u16 v0, v0, v1", [0x1234FFFF, 2], [0x12340001]),
    ("v_max_num_f32 v0, v0, v1", [SIGNALLING, ONE], [ONE]),
    ("v_maximum_f32 v0, v0, v1", [ONE, NAN], [NAN]),
    ("v_minmax_u32 v0, v0, 9, 4", [20], [9]),
    ("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0", [1, 2], [2, 1]),
    ("v_fmamk_f32 v0, v0, 0x40400000, v1", [TWO, ONE], [0x40E00000]),
    ("s_mov_b64 s[4:5], -1 / s_mul_u64 s[4:5], s[4:5], 3 / v_mov_b32 v0, s4 / v_mov_b32 v1, s5",
     [0, 0], [0xFFFFFFFD, ONES]),
    ("s_mov_b32 s4, 1.0 / s_fmac_f32 s4, 2.0, 4.0 / s_cmp_gt_f32 s4, 4.0 / s_cvt_i32_f32 s4, s4" + SAVE,
     [0, 0], [9, 1]),
    ("v_s_exp_f32 s4, -1.0 / s_cvt_f16_f32 s4, s4 / s_cvt_f32_f16 s4, s4" + SAVE, [0, 0], [0x3F000000]),
    ("s_and_not1_saveexec_b32 s4, -1 / s_mov_b32 exec_lo, s4" + SAVE, [0, 0], [ONES, 0]),
]
# fmt: on
CASES = [("gfx950", *case) for case in GFX950] + [("gfx1201", *case) for case in GFX1201]

# What lane `n` holds afterwards, when v0 held `n` and v1 `100 + n`.
MOVES = [
    ("gfx950", "v_mov_b32_dpp v0, v1 quad_perm:[1,0,3,2]", lambda n: 100 + (n ^ 1)),
    ("gfx950", "v_mov_b32_dpp v0, v1 row_shr:2", lambda n: 98 + n if n % 16 >= 2 else n),
    ("gfx950", "v_mov_b32_dpp v0, v1 row_shl:1 bound_ctrl:1", lambda n: 101 + n if n % 16 < 15 else 0),
    ("gfx950", "v_mov_b32_dpp v0, v1 row_ror:1", lambda n: 99 + n if n % 16 else 115 + n),
    ("gfx950", "v_mov_b32_dpp v0, v1 row_mirror bank_mask:1", lambda n: 100 + (n ^ 15) if n % 16 < 4 else n),
    ("gfx950", "v_add_u32_dpp v0, v1, v0 row_half_mirror", lambda n: 100 + (n ^ 7) + n),
    ("gfx950", "v_mov_b32_dpp v0, v1 row_bcast:31 row_mask:0xc", lambda n: 131 if n >= 32 else n),
    ("gfx950", "v_permlane16_swap_b32 v0, v1", lambda n: 84 + n if n & 16 else n),
    ("gfx950", "v_permlane32_swap_b32 v1, v0", lambda n: n if n & 32 else 132 + n),
    ("gfx950", "v_lshlrev_b32 v0, 3, v0 / ds_bpermute_b32 v0, v0, v1 offset:4", lambda n: 100 + (2 * n + 1) % 64),
    ("gfx950", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,16)", lambda n: 100 + (n ^ 16)),
    ("gfx950", 'ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,"0pp1i")', lambda n: 100 + (n & 45 ^ 1 | 2)),
    ("gfx950", "v_readlane_b32 s4, v1, 40 / v_writelane_b32 v0, s4, 3", lambda n: 140 if n == 3 else n),
    ("gfx950", "v_mbcnt_lo_u32_b32 v0, 5, 0 / v_mbcnt_hi_u32_b32 v0, 1, v0", lambda n: (n > 0) + (n > 2) + (n > 32)),
    ("gfx1201", "v_mov_b32_dpp v0, v1 row_xmask:8", lambda n: 100 + (n ^ 8)),
    ("gfx1201", "v_mov_b32_dpp v0, v1 row_share:3", lambda n: 103 + (n & 16)),
    ("gfx1201", "s_mov_b32 s4, 0x76543210 / v_permlanex16_b32 v0, v1, s4, 0xfedcba98", lambda n: 100 + (n ^ 16)),
]


@pytest.mark.parametrize(("target", "code", "before", "after"), CASES, ids=[case[1][:40] for case in CASES])
def test_instruction(target, code, before, after):
    assert run_on_registers(target, code, before)[: len(after), -1].tolist() == after


@pytest.mark.parametrize(("target", "code", "expected"), MOVES, ids=[move[1] for move in MOVES])
def test_move_between_lanes(target, code, expected):
    lane = np.arange(lanes_of(target))
    assert run_on_registers(target, code, [lane, 100 + lane])[0].tolist() == [expected(n) for n in lane.tolist()]


@pytest.mark.parametrize("target", ["gfx950", "gfx1201"])
def test_the_cases_are_real_instructions(target):
    assert assemble(code_object(target, "\n".join(case[1] for case in CASES + MOVES if case[0] == target)), target)


def test_the_descriptor_can_flush_f32_subnormals():
    code = "v_add_f32 v0, v0, v0"
    assert run_on_registers("gfx942", code, [1])[0, 0] == 2
    assert run_on_registers("gfx942", code, [1], float_denorm_mode_32=0)[0, 0] == 0


def test_fma_rounds_once():
    # (1 + 2**-12)**2 lies halfway between two floats, and only the addend breaks the tie.
    above_one, speck = np.array([1 + 2**-12, 2**-100], np.float32).view(np.uint32)
    result = run_on_registers("gfx942", "v_fma_f32 v0, v0, v0, v1", [above_one, speck])
    assert result.view(np.float32)[0, 0] == 1 + 2**-11 + 2**-23


def test_f64_fma_gives_the_rounding_error_of_a_product():
    a = np.random.default_rng(0).random(64)
    code = "v_mul_f64 v[2:3], v[0:1], v[0:1] / v_fma_f64 v[0:1], v[0:1], v[0:1], -v[2:3]"
    result = run_on_registers("gfx942", code, a.view(np.uint32).reshape(-1, 2).T).T.copy().view(np.float64)
    assert result[:, 0].tolist() == [float(Fraction(x) ** 2 - Fraction(x * x)) for x in a.tolist()]


def test_reciprocals_are_inexact_but_within_amds_bounds():
    a = 1 + np.random.default_rng(0).random(64)
    single = a.astype(np.float32)
    result = run_on_registers("gfx942", "v_rcp_f32 v0, v0", [single.view(np.uint32)]).view(np.float32)[0]
    assert 0.5 < np.abs(result - 1 / single.astype(np.float64)).max() * 2**24 < 1
    words = run_on_registers("gfx942", "v_rcp_f64 v[0:1], v[0:1]", a.view(np.uint32).reshape(-1, 2).T)
    assert 2**27 < np.abs(words.T.copy().view(np.float64)[:, 0] - 1 / a).max() * 2**53 <= 2**29


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("target", "code", "dtype"),
    [
        ("gfx942", "v_cvt_pk_fp8_f32 v0, v0, v0", ml_dtypes.float8_e4m3fnuz),
        ("gfx942", "v_cvt_pk_bf8_f32 v0, v0, v0", ml_dtypes.float8_e5m2fnuz),
        ("gfx1201", "v_cvt_pk_fp8_f32 v0, v0, v0", ml_dtypes.float8_e4m3fn),
        ("gfx950", "v_cvt_pk_bf8_f32 v0, v0, v0", ml_dtypes.float8_e5m2),
        ("gfx950", "v_cvt_scalef32_pk_fp4_f32 v0, v0, v0, 1.0", ml_dtypes.float4_e2m1fn),
        ("gfx950", "v_cvt_scalef32_2xpk16_fp6_f32 v[0:5], v[0:15], v[0:15], 1.0", ml_dtypes.float6_e2m3fn),
        ("gfx950", "v_cvt_scalef32_2xpk16_bf6_f32 v[0:5], v[0:15], v[0:15], 1.0", ml_dtypes.float6_e3m2fn),
    ],
)
def test_narrowing_agrees_with_ml_dtypes_at_every_boundary(target, code, dtype):
    codes = 1 << ml_dtypes.finfo(dtype).bits
    exact = np.arange(codes, dtype=np.uint8).view(dtype).astype(np.float32)
    exact = np.unique(exact[np.isfinite(exact)])
    beyond = 2 * exact[-1] - exact[-2]
    exact = np.concatenate([[-beyond], exact, [beyond]])
    ties = (exact[1:] + exact[:-1]) / 2
    values = np.concatenate([exact, ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)])
    for row in np.resize(values, (len(values) // lanes_of(target) + 1, lanes_of(target))):
        result = run_on_registers(target, code, [row.view(np.uint32)])[0] % codes
        np.testing.assert_array_equal(result.astype(np.uint8), row.astype(dtype).view(np.uint8))


def test_fp6_interleaves_two_sources_and_widens_again():
    values = (np.arange(32) % 15 / 2).astype(np.float32)
    code = (
        "v_cvt_scalef32_2xpk16_fp6_f32 v[32:37], v[0:15], v[16:31], 1.0"
        " / v_cvt_scalef32_pk32_f32_fp6 v[0:31], v[32:37], 2.0"
    )
    result = run_on_registers("gfx950", code, values.view(np.uint32)).view(np.float32)[:, 0]
    assert result.tolist() == (2 * values.reshape(2, 16).T).ravel().tolist()
