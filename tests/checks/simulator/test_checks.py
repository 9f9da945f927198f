"""Each wait and each hazard: the shortest padding that is enough, and a fault with any less."""

import numpy as np
import pytest
from support.waves import code_object, lanes_of, launch, run_on_registers

from rocroller_dialect.checks.simulator import Fault

GFX9 = ("gfx90a", "gfx942", "gfx950")
MFMA = "v_mfma_f32_16x16x4_f32 v[4:7], v1, v2, v[8:11]"
HALF_MFMA = "v_mfma_f32_16x16x16f16 v[4:7], v[2:3], v[2:3], v[8:11]"
DOUBLE_MFMA = "v_mfma_f64_16x16x4f64 v[4:11], v[2:3], v[2:3], 0"
LOAD, OTHER_LOAD = "global_load_dword v1, v20, s[20:21]", "global_load_dword v2, v20, s[20:21]"
STORE = "global_store_dword v20, v3, s[20:21]"
DESCRIPTOR = "s_mov_b32 s22, 16 / s_mov_b32 s23, 0x27000 / s_mov_b32 s24, 0"
LOOP = "s_mov_b32 s4, 1 / 1: s_sub_u32 s4, s4, 1 /"
SET_EXEC = "v_cmpx_eq_u32 vcc, v0, v0"


def run(target, body, **fields):
    wait = "s_wait_kmcnt 0" if target.startswith("gfx12") else "s_waitcnt 0 / s_nop 7"
    prologue = f"s_load_dwordx2 s[20:21], s[0:1], 0 / v_mov_b32 v20, 0 / {wait}"
    fields = {"group_segment_fixed_size": 256, "next_free_vgpr": 132 if "a[" in body else 128} | fields
    launch(code_object(target, f"{prologue} / {body}", **fields), np.zeros(16, np.uint8))


WAIT_STATES = [
    ("v_cmp_eq_u32 vcc, v1, v2", "v_cndmask_b32 v1, v1, v2, vcc", (0, 2, 2)),
    ("v_cmp_eq_u32 vcc, v1, v2", "s_mov_b64 s[4:5], vcc", (0, 0, 0)),
    ("v_cmp_eq_u32 vcc, v1, v2", "v_div_fmas_f32 v1, v1, v2, v3", (4, 4, 4)),
    ("v_readfirstlane_b32 s4, v1", "v_readlane_b32 s5, v1, s4", (4, 4, 4)),
    ("v_mov_b32 v1, s20 / s_nop 0 / v_readfirstlane_b32 s20, v1", LOAD, (5, 5, 5)),
    (SET_EXEC, STORE, (5, 5, 5)),
    (SET_EXEC, MFMA, (4, 4, 4)),
    (SET_EXEC, "v_mov_b32_dpp v1, v2 row_shr:1", (5, 5, 5)),
    (SET_EXEC, "v_readfirstlane_b32 s4, v1", (0, 4, 4)),
    ("v_mov_b32 v1, 0", MFMA, (2, 2, 2)),
    ("v_mov_b32 v2, 0", "v_mov_b32_dpp v1, v2 row_shr:1", (2, 2, 2)),
    ("v_mov_b32 v1, 0", "v_readfirstlane_b32 s4, v1", (0, 1, 1)),
    ("v_mov_b32 v1, 0", "v_permlane32_swap_b32 v1, v2", (0, 0, 2)),
    ("v_rcp_f32 v1, v2", "v_mov_b32 v3, v1", (0, 1, 1)),
    ("v_rcp_f32 v1, v2", "v_exp_f32 v3, v1", (0, 0, 0)),
    ("v_mov_b32_sdwa v1, v2 dst_sel:WORD_0", "v_mov_b32 v1, 0", (0, 1, 1)),
    ("v_pk_add_f16 v1, v2, v3", "v_mov_b32 v2, v1", (0, 1, 1)),
    ("v_fma_f16 v1, v2, v3, v4 op_sel:[0,0,0,1]", "v_mov_b32 v2, v1", (0, 1, 1)),
    ("global_store_dwordx3 v20, v[4:6], s[20:21]", "v_mov_b32 v5, 0", (1, 2, 2)),
    ("global_store_dwordx2 v20, v[4:5], s[20:21]", "v_mov_b32 v5, 0", (0, 0, 0)),
    ("v_dot2_f32_f16 v1, v2, v3, v1", "v_mov_b32 v2, v1", (3, 3, 3)),
    ("v_dot2_f32_f16 v1, v2, v3, v1", "v_dot2_f32_f16 v1, v2, v3, v1", (0, 0, 0)),
    (LOAD, STORE, (1, 1, 1)),
    (LOAD, "global_load_dword v20, v20, s[20:21]", (1, 1, 1)),
    ("s_load_dword s4, s[0:1], 0", "s_load_dwordx2 s[0:1], s[0:1], 0", (1, 1, 1)),
    (MFMA, "v_mov_b32 v1, v7", (11, 10, 10)),
    (MFMA, "v_mov_b32 v8, 0", (7, 0, 0)),
    (HALF_MFMA, "global_store_dword v20, v4, s[20:21]", (11, 7, 8)),
    (HALF_MFMA, "v_mov_b32 v4, 0", (11, 7, 8)),
    (HALF_MFMA, "v_mov_b32 v8, 0", (7, 3, 3)),
    (HALF_MFMA, "v_mfma_f32_16x16x16f16 v[4:7], v[2:3], v[2:3], v[4:7]", (0, 0, 0)),
    (HALF_MFMA, "v_mfma_f32_16x16x16f16 v[12:15], v[2:3], v[2:3], v[6:9]", (8, 5, 6)),
    (HALF_MFMA, "v_mfma_f32_16x16x16f16 v[12:15], v[4:5], v[2:3], 0", (11, 7, 8)),
    (HALF_MFMA, "v_mfma_f32_16x16x16bf16_1k v[4:7], v[2:3], v[2:3], v[4:7]", (8, 5, 6)),
    (HALF_MFMA, "ds_write_b32 v20, v4", (11, 7, 8)),
    ("v_accvgpr_write_b32 a0, 0", "v_mfma_f32_16x16x4_f32 a[0:3], v1, v2, a[0:3]", (2, 2, 2)),
    ("v_cvt_pk_fp8_f32 v1, v2, v3", "v_cvt_pk_fp8_f32 v1, v2, v3 op_sel:[0,0,1]", (0, 1, 1)),
    ("s_mov_b32 m0, 0", "global_load_dword v20, s[20:21] lds", (1, 1, 1)),
    (f"{DESCRIPTOR} / buffer_store_dwordx4 v[4:7], off, s[20:23], s24", "v_mov_b32 v5, 0", (1, 2, 2)),
    (f"{DESCRIPTOR} / v_readfirstlane_b32 s24, v20", "buffer_load_dword v1, off, s[20:23], s24", (5, 5, 5)),
    ("ds_write_b128 v20, v[4:7]", "v_mov_b32 v5, 0", (0, 0, 0)),
    (f"{LOOP} v_mov_b32_dpp v1, v2 row_shr:1 / v_mov_b32 v2, 0", "s_cbranch_scc0 1b", (0, 0, 0)),
    (f"{LOOP} v_mov_b32 v1, v7 / {HALF_MFMA}", "s_cbranch_scc0 1b", (9, 5, 6)),
    (DOUBLE_MFMA, "v_mov_b32 v1, v4", (11, 11, 19)),
    (DOUBLE_MFMA, "global_store_dword v20, v4, s[20:21]", (18, 18, 18)),
]


@pytest.mark.parametrize(("first", "second", "needed"), WAIT_STATES)
def test_wait_states(first, second, needed):
    for target, count in zip(GFX9, needed):
        run(target, first + " / s_nop 0" * count + f" / {second}")
        if count:
            with pytest.raises(Fault, match="hazard"):
                run(target, first + " / s_nop 0" * (count - 1) + f" / {second}")


EXPOSE = "v_mov_b32 v1, s5 / v_cndmask_b32 v1, v1, v2, vcc_lo"
WMMA = "v_wmma_f32_16x16x16_f16 v[{}], v[{}], v[0:3], 0"

# The code, with a gap; what is enough in the gap; and what is not.
GAPS = [
    ("gfx942", f"{LOAD} / {OTHER_LOAD} / ... / v_mov_b32 v3, v1", "s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(2)"),
    ("gfx942", f"{LOAD} / ... / v_mov_b32 v1, 0", "s_waitcnt 0xf70", "s_waitcnt lgkmcnt(0)"),
    ("gfx942", f"{LOAD} / ... / s_waitcnt vmcnt(1) / v_mov_b32 v3, v1", f"s_nop 0 / {STORE}", "s_nop 0"),
    ("gfx942", f"{LOAD} / s_nop 0 / ...", LOAD, "global_store_dword v20, v1, s[20:21]"),
    ("gfx942", "s_load_dword s4, s[0:1], 0 / s_load_dword s5, s[0:1], 4 / ... / s_mov_b32 s6, s4",
     "s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(1)"),
    ("gfx942", "ds_bpermute_b32 v1, v2, v3 / ... / v_mov_b32 v2, v1", "s_waitcnt lgkmcnt(0)", "s_waitcnt vmcnt(0)"),
    ("gfx942", "v_cmp_eq_u32 vcc, v1, v2 / ... / s_nop 7 / next: v_mov_b32 v1, vcc_lo", "", "s_branch next"),
    ("gfx942:xnack-", f"{LOAD} / ...", STORE, "v_mov_b32 v2, v1"),
    ("gfx90a", "v_lshlrev_b64 v[2:3], ..., v[2:3]", "v126", "v127"),
    ("gfx942", "ds_read_b32 v1, v20 / ds_read_b32 v2, v20 / ... / s_waitcnt lgkmcnt(1) / v_mov_b32 v3, v1",
     "s_nop 0", "s_load_dword s4, s[0:1], 0"),
    ("gfx942", f"{LOOP} ... / v_mov_b32 v3, v1 / {LOAD} / s_cbranch_scc0 1b", "s_waitcnt vmcnt(0)", "s_nop 0"),
    ("gfx942", "... v1, v2", "v_cvt_f32_fp8_e64", "v_cvt_f32_fp8"),
    ("gfx942", "v_cvt_f32_bf8 v1, v2 ...", "src0_sel:BYTE_0", ""),
    ("gfx950", "v_pk_fma_f32 v[2:3], v[4:5], v[6:7], v[8:9] ...", "op_sel_hi:[1,0,1]", "op_sel:[0,1,0]"),
    ("gfx950", "v_cvt_sr_fp8_f32 v1, v2, ...", "v3", "s4"),
    ("gfx942", "s_load_dwordx2 s[20:21], s[20:21], ...", "8", "4"),
    ("gfx1201", f"{LOAD} / {STORE} / ... / v_mov_b32 v3, v1", "s_wait_loadcnt 0", "s_wait_loadcnt 1"),
    ("gfx1201", f"{LOAD} / ... / {LOAD}", "s_wait_loadcnt_dscnt 0x3f", "s_wait_dscnt 0"),
    ("gfx1201", f"{EXPOSE} / s_mov_b32 s4, 0 / ... / s_mov_b32 s6, s4",
     "s_wait_alu depctr_sa_sdst(0)", "s_wait_alu depctr_va_sdst(0)"),
    ("gfx1201", f"{EXPOSE} / s_mov_b32 s4, 0 / ... / v_mov_b32 v1, s4", "s_load_b32 s8, s[0:1], 0", OTHER_LOAD),
    ("gfx1201", f"{EXPOSE} / v_cmp_eq_u32 vcc_lo, v1, v2 / ... / v_mov_b32 v1, vcc_lo",
     "s_wait_alu 0xfffd", "s_wait_alu 0xfffe"),
    ("gfx1201", f"{EXPOSE} / v_cmp_eq_u32 s4, v1, v2 / ... / v_mov_b32 v1, s4", "s_wait_alu 0xf1ff", "s_nop 7"),
    ("gfx1201", "... / s_mov_b32 s4, 0 / v_mov_b32 v1, s4", "v_mov_b32 v1, s6", "v_mov_b32 v1, s5"),
    ("gfx1201", f"{WMMA.format('8:15', '0:3')} / ... / {WMMA.format('24:31', '8:11')}", "v_nop", "s_nop 7"),
    ("gfx1201", "... / s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "s_nop 0", "v_nop"),
]  # fmt: skip


@pytest.mark.parametrize(("target", "code", "enough", "too_little"), GAPS)
def test_gap(target, code, enough, too_little):
    run(target, code.replace("...", enough))
    with pytest.raises(Fault, match=r"hazard|awaited"):
        run(target, code.replace("...", too_little))


def test_the_parts_of_a_scalar_address_are_judged_apart():
    run("gfx942", "s_mov_b32 s4, 4 / s_load_dword s5, s[20:21], s4 offset:4")
    with pytest.raises(Fault, match="a part of a scalar load's address is misaligned"):
        run("gfx942", "s_mov_b32 s4, 2 / s_load_dword s5, s[20:21], s4 offset:2")


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
def test_a_mixed_fma_rounds_once(target):
    x, y = np.random.default_rng(0).uniform(1, 2, (2, 2_000_000)).astype(np.float32)
    once = (x.astype(np.float64) * y).astype(np.float16)
    hard = np.flatnonzero((x * y).astype(np.float16) != once)[: lanes_of(target)]
    found = run_on_registers(target, "v_fma_mixlo_f16 v0, v0, v1, 0", [x[hard].view("u4"), y[hard].view("u4")])
    np.testing.assert_array_equal(found[0].astype(np.uint16), once[hard].view(np.uint16))


@pytest.mark.parametrize(("target", "total"), [("gfx90a", 0), ("gfx942", 16 * 2.0**-5)])
def test_gfx90a_flushes_subnormal_factors(target, total):
    a, b = (np.full(2, value, np.float16).view(np.uint32)[0] for value in (2.0**-15, 1024))
    found = run_on_registers(target, "v_mfma_f32_16x16x16f16 v[0:3], v[0:1], v[2:3], 0", [a, a, b, b])
    assert (found.view(np.float32) == total).all()
