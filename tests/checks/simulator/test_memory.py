"""Forms of access whose meaning is worked out from the documents, and what they must not do."""

import numpy as np
import pytest
from support.waves import code_object, launch, run_on_registers

from rocroller_dialect.checks.simulator import Fault

LANES = np.arange(64, dtype=np.uint32)
LDS = {"group_segment_fixed_size": 4096}
BUFFER = "s_load_dwordx2 s[8:9], s[0:1], 0 / s_waitcnt 0 / s_mov_b32 s10, 16 / s_mov_b32 s11, 0x27000"


@pytest.mark.parametrize(
    ("name", "width", "words"), [("b64_tr_b16", 16, 2), ("b64_tr_b8", 8, 2), ("b64_tr_b4", 4, 2), ("b96_tr_b6", 6, 3)]
)
def test_transposed_reads(name, width, words):
    count, given = 32 * words // width, np.random.default_rng(0).integers(1 << 32, size=(words, 64), dtype=np.uint32)
    code = f"v_lshlrev_b32 v9, 4, v126 / v_lshrrev_b32 v9, 2, v9 / ds_write_b{32 * words} v9, v[0:{words - 1}]"
    found = run_on_registers("gfx950", f"{code} / ds_read_{name} v[0:{words - 1}], v9", given, **LDS)

    def element(registers, lane, n):
        return int.from_bytes(registers[:, lane].tobytes(), "little") >> width * n & (1 << width) - 1

    for lane, n in np.ndindex(64, count):
        r = lane % 16
        assert element(found, lane, n) == element(given, lane - r + 16 // count * n + r // count, r % count)


def test_two_addresses_in_steps_of_64_and_the_high_half():
    code = """ds_write2st64_b32 v126, v0, v1 offset0:3 offset1:1 / ds_write_b16_d16_hi v126, v2 offset:256
        ds_read2_b32 v[0:1], v126 offset0:64 offset1:192 / ds_read_i8 v2, v126 offset:256"""
    found = run_on_registers("gfx942", code, [LANES, 0x1234_5678, 0x00F0_0000], **LDS)
    assert (found[0] == 0x1234_00F0).all() and (found[1] == LANES).all() and (found[2] == 0xFFFF_FFF0).all()


def test_lds_starts_as_junk():
    assert len(set(run_on_registers("gfx942", "ds_read_b32 v0, v126", [0], **LDS)[0].tolist())) == 64


@pytest.mark.parametrize(
    ("target", "code", "fields", "message"),
    [
        ("gfx942", "ds_read_b64 v[2:3], v0 offset:4090", LDS, "out of bounds: byte 4090 of 4096"),
        ("gfx942", "ds_add_u32 v0, v0", LDS, "misaligned: byte 1"),
        ("gfx942", "ds_read2_b32 v[2:3], v0 offset1:256", LDS, "does not fit"),
        ("gfx942", "s_nop 0", {"group_segment_fixed_size": 65540}, "there are 65536"),
        ("gfx942", f"{BUFFER} / buffer_load_dword v1, off, s[8:11], 8 offset:12", {}, "GPUs differ"),
        ("gfx942", f"{BUFFER} / s_bitset1_b32 s9, 16 / buffer_load_dword v1, off, s[8:11], 0", {}, "plain bytes"),
        ("gfx942", f"{BUFFER} / buffer_load_dword v1, off, s[8:11], 0 offset:4096", {}, "does not fit"),
        ("gfx942", f"{BUFFER} / buffer_load_dword v1, off, s[8:11], 0 glc", {}, "does not know 'glc'"),
        ("gfx90a", f"{BUFFER} / buffer_load_dword v1, off, s[8:11], 0 nt", {}, "does not know 'nt'"),
        ("gfx942", f"{BUFFER} / global_atomic_add v1, v0, v0, s[8:9]", {}, "if, and only if"),
        ("gfx942", "s_getpc_b64 s[4:5] / s_add_u32 s4, s4, 8 / s_setpc_b64 s[4:5]", {}, "lands on no instruction"),
    ],
)
def test_fault(target, code, fields, message):
    with pytest.raises(Fault, match=message):
        launch(code_object(target, code, **fields), np.zeros(64, np.uint8))


def test_a_workgroup_must_fit_the_registers():
    launch(code_object("gfx942", "s_nop 0"), np.zeros(4, np.uint8), size=[1024])
    with pytest.raises(Fault, match="16 waves cannot have 129"):
        launch(code_object("gfx942", "s_nop 0", next_free_vgpr=129), np.zeros(4, np.uint8), size=[1024])


def test_a_wave_that_has_ended_is_not_waited_for():
    code = """v_lshlrev_b32 v1, 2, v0 / ds_write_b32 v1, v0 / v_cmp_gt_u32 vcc, 64, v0 / s_cbranch_vccz 1f
        s_load_dwordx2 s[8:9], s[0:1], 0 / s_barrier / ds_read_b32 v2, v1 offset:256 / s_waitcnt 0
        global_store_dword v1, v2, s[8:9] / 1:"""
    result = np.zeros(64, np.uint32)
    launch(code_object("gfx942", code, **LDS), result, size=[128])
    assert (result == LANES + 64).all()
