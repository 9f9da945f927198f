"""The launch state, memory, faults, limits and the reader."""

import random
import re

import numpy as np
import pytest
from support.waves import code_object, launch

from rocroller_dialect.checks.simulator import Fault, Memory, read_assembly, simulate
from rocroller_dialect.core.errors import Error

POINTER = "s_load_dwordx2 s[8:9], s[0:1], 0 / s_waitcnt 0"
FILL = f"{POINTER} / v_lshlrev_b32 v1, 2, v0 / global_store_dword v1, v0, s[8:9]"
METADATA = """\
.amdgpu_metadata
amdhsa.kernels:
  - .symbol: k.kd
    .reqd_workgroup_size: [70, 1, 1]
.end_amdgpu_metadata
"""
ALL_IDS = {"system_sgpr_workgroup_id_y": 1, "system_sgpr_workgroup_id_z": 1, "system_vgpr_workitem_id": 2}


@pytest.mark.parametrize(
    ("target", "ids"),
    [
        ("gfx942", "s_waitcnt 0"),
        ("gfx1201", "s_wait_kmcnt 0 / s_mov_b32 s2, ttmp9 / s_and_b32 s3, ttmp7, 0xffff / s_lshr_b32 s4, ttmp7, 16"),
    ],
)
def test_ids_in_three_dimensions_with_a_partial_wave(target, ids):
    code = f"""s_load_dwordx2 s[8:9], s[0:1], 0 / {ids}
        s_lshl1_add_u32 s3, s4, s3 / s_lshl2_add_u32 s2, s3, s2
        v_bfe_u32 v1, v0, 20, 10 / v_mad_u32_u24 v1, s2, 5, v1
        v_bfe_u32 v2, v0, 10, 10 / v_mad_u32_u24 v1, v1, 3, v2
        v_bfe_u32 v2, v0, 0, 10 / v_mad_u32_u24 v1, v1, 7, v2
        v_lshlrev_b32 v2, 2, v1 / global_store_dword v2, v1, s[8:9]"""
    result = np.zeros(24 * 105, np.uint32)
    statistics = launch(code_object(target, code, **ALL_IDS), result, workgroups=(4, 2, 3), size=(7, 3, 5))
    assert result.tolist() == list(range(len(result)))
    assert statistics.instructions == statistics.waves * len(statistics.paths[0])


def test_the_metadata_gives_the_workgroup_size():
    result, memory = np.zeros(80, np.uint32), Memory()
    kernarg = memory.add("result", result.view(np.uint8)).to_bytes(8, "little")
    simulate(read_assembly(code_object("gfx942", FILL) + METADATA), "k", (1, 1, 1), kernarg, memory)
    assert result.tolist() == [*range(70), *[0] * 10]


@pytest.mark.parametrize(("preload", "steps"), [(True, 4), (False, 7)])
def test_kernarg_preload(preload, steps):
    code = """s_load_dwordx2 s[2:3], s[0:1], 0 / s_waitcnt lgkmcnt(0) / s_branch body / .p2align 8
        body: v_mov_b32 v0, s4 / v_lshlrev_b32 v1, 2, v0 / global_store_dword v1, v0, s[2:3]"""
    result = np.zeros(3, np.uint32)
    assembly = code_object("gfx942", code, user_sgpr_kernarg_preload_length=2)
    assert launch(assembly, result, workgroups=[3], preload=preload).instructions == 3 * steps
    assert result.tolist() == [0, 1, 2]


def test_an_inactive_lane_keeps_its_junk():
    code = FILL.replace("global_store_dword v1, v0", "v_cmp_gt_u32 vcc, 2, v0 / s_and_saveexec_b64 s[4:5], vcc / ")
    code = code.replace(", s[8:9]", "v_mov_b32 v2, 0 / s_mov_b64 exec, s[4:5] / global_store_dword v1, v2, s[8:9]")
    result = np.ones(64, np.uint32)
    launch(code_object("gfx942", code), result)
    assert result[:2].tolist() == [0, 0] and len(set(result[2:].tolist())) == 62


def test_buffers_straddle_a_multiple_of_4_gib():
    memory = Memory()
    for size in (32, 1000, 4096):
        address = memory.add("x", np.zeros(size, np.uint8))
        assert address % 16 == 0 and 0 < address >> 32 < (address + size - 1) >> 32
    assert memory.add("x", np.zeros(4, np.uint8), alignment=4096) % 4096 == 0


def test_a_fault_says_where():
    code = f"{POINTER} / v_bfe_u32 v1, v0, 10, 10 / v_lshl_add_u32 v1, v1, 2, s2 / global_load_ubyte v1, v1, s[8:9]"
    with pytest.raises(Fault, match="byte 37 of 'buffer0', which has 37") as caught:
        launch(code_object("gfx942", code, **ALL_IDS), np.zeros(37, np.uint8), workgroups=[2], size=(8, 10))
    fault = caught.value
    assert (fault.line, fault.workgroup, fault.workitem) == (7, (1, 0, 0), (0, 9, 0))
    assert (fault.buffer, fault.offset, fault.address % 16) == ("buffer0", 37, 5)


@pytest.mark.parametrize(
    ("code", "fields", "message"),
    [
        (f"{FILL} offset:-4", {}, "out of bounds: byte -4"),
        (f"{FILL} offset:2", {}, "misaligned"),
        (f"{FILL} offset:4096", {}, "does not fit"),
        ("v_mov_b64 v[2:3], 0 / global_load_dword v1, v[2:3], off", {}, "near no buffer"),
        ("v_mov_b32 v0, 0 / global_store_dword v0, v0, s[0:1]", {}, "read-only"),
        ("s_load_dwordx4 s[4:7], s[0:1], 4", {}, "byte 4 of 'kernarg'"),
        (f"{FILL} / s_load_dword s4, s[8:9], 8", {}, "may not see"),
        ("s_nop 0", {"kernarg_size": 12}, "takes 12 kernarg bytes"),
        ("v_mov_b32 v4, 0", {"next_free_vgpr": 4}, "v4 is beyond"),
        ("v_accvgpr_write_b32 a2, 0", {"next_free_vgpr": 130}, "a2 is beyond"),
        ("s_mov_b64 s[4:5], 0", {"next_free_sgpr": 5}, "s5 is beyond"),
        ("s_nop 0", {"float_round_mode_32": 1}, "does not support"),
        ("v_frobnicate v0", {}, "does not know the instruction"),
        ("v_add_f32 v0, v0, v0 mul:2", {}, "does not know 'mul'"),
        ("v_mov_b64 v[2:3], 1 src0_sel:BYTE_3", {}, "does not know 'src0_sel'"),
        ("v_add_u32 v0, v1", {}, "takes 3 operands"),
        ("s_branch nowhere", {}, "no label"),
        (".long 0", {}, "runs into"),
        ("s_branch k", {}, "repeated steps"),
    ],
)
def test_fault(code, fields, message):
    with pytest.raises(Fault, match=message):
        launch(code_object("gfx942", code, **fields), np.zeros(1024, np.uint8))


def test_limits():
    with pytest.raises(Fault, match="steps a launch"):
        launch(code_object("gfx942", FILL), np.zeros(256, np.uint8), workgroups=(2**31, 2**31))
    with pytest.raises(Error, match="limit"):
        Memory().add("huge", np.broadcast_to(np.uint8(0), 2**30 + 1))


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("gfx942", "gfx9", 1, "one of gfx90a"),
        ("v1, 2", "v[1, 2", 5, "cannot read"),
        ("v1, 2", "v256, 2", 5, "no register"),
        ("k:", "", 10, "no label"),
        ("size 8", "size eight", 12, "expected an integer"),
        (".end_amdhsa_kernel", "", 10, "has no .end"),
    ],
)
def test_bad_text(old, new, line, message):
    with pytest.raises(Error, match=message) as caught:
        read_assembly(code_object("gfx942", FILL).replace(old, new))
    assert caught.value.place.line == line


def test_ordinary_variations_of_the_text():
    text = code_object("gfx942", FILL).replace("\n", ' ; é \u2028 s_endpgm " // \r\n').replace(" v", "\tv")
    result = np.zeros(64, np.uint32)
    launch("\ufeff" + text.rstrip(), result)
    assert result.tolist() == list(range(64))


def test_mutated_text_gives_only_errors():
    code = f"""{FILL}
        v_mov_b32_dpp v2, v3 quad_perm:[1,0,3,2] row_mask:0xf / s_bfe_i64 s[4:5], -1, 0x40002
        v_pk_fma_f32 v[2:3], v[4:5], 1.0, s[4:5] op_sel_hi:[1,0,1] / v_cmp_lt_f64 s[4:5], -|v[6:7]|, 0.5
        v_mfma_f32_16x16x128_f8f6f4 v[8:11], v[12:15], v[16:19], 0 cbsz:4 blgp:4 / s_cbranch_execz k
        v_cvt_pk_fp8_f32 v20, v21, v22 op_sel:[0,0,1] / ds_swizzle_b32 v24, v5 offset:swizzle(SWAP,1)
        v_add_f16_sdwa v6, v7, v7 dst_sel:WORD_1 / v_addc_co_u32 v6, vcc, 1, v7, vcc / s_nop 1"""
    pieces = re.findall(r"\w+|.|\n", code_object("gfx950", code) + METADATA.replace("70", "64"))
    vocabulary = [*pieces, "99999999999999999999", "1e999", "null", "off", "exec", "clamp", "::", "\0", "٣"]
    generator, outcomes = random.Random(0), set()
    for _ in range(1000):
        mutated, memory = pieces.copy(), Memory()
        mutated[generator.randrange(len(pieces))] = generator.choice(["", generator.choice(vocabulary)])
        kernarg = memory.add("x", np.zeros(512, np.uint8)).to_bytes(8, "little")
        try:
            simulate(read_assembly("".join(mutated)), "k", [1], kernarg, memory, check_hazards=False)
            outcomes.add(None)
        except Error as error:
            outcomes.add(type(error))
    assert outcomes == {None, Error, Fault}
