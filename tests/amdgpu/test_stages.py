"""The limits of the stages, and the waits, moves and registers that they must not waste."""

import re
import struct

import numpy as np
import pytest
import yaml
from support.tools import assemble, require

from rocroller_dialect.amdgpu.assembly import print_module, register_count
from rocroller_dialect.amdgpu.machine import VGPR, MachineKernel, Slot
from rocroller_dialect.amdgpu.stages import finish
from rocroller_dialect.checks.simulator import Memory, read_assembly, simulate
from rocroller_dialect.core.errors import Error, Place, UnsupportedError
from rocroller_dialect.core.targets import TARGETS, find_target
from rocroller_dialect.core.toolchain import run_tool

each_target = pytest.mark.parametrize("target", TARGETS)
ITEMS = 64


def start(target, items=ITEMS, name="k", argument="p"):
    """A kernel of one pointer, that pointer, and four times the work-item's id."""
    kernel = MachineKernel(name, find_target(target), (items, 1, 1), [Slot(argument, 0, 8, True)])
    return kernel, kernel.kernarg(0), kernel.emit("v_lshlrev_b32", 2, kernel.workitem_ids(0))


def finished(kernel):
    finish(kernel)
    return print_module([kernel]).text


def run(assembly, buffer, items=ITEMS):
    memory = Memory()
    kernarg = struct.pack("<Q", memory.add("p", buffer.view(np.uint8)))
    return simulate(read_assembly(assembly), "k", (1,), kernarg, memory, (items,))


def live_at_once(kernel, pointer, offset, count):
    """Loads `count` values that all live until each has been added to a first sum."""
    values = [kernel.emit("global_load_dword", offset, pointer, offset=4 * n) for n in range(count)]
    total = 0
    for mnemonic in ("v_add_u32", "v_xor_b32"):
        for value in values:
            total = kernel.emit(mnemonic, total, value)
    kernel.emit_all("global_store_dword", offset, total, pointer, offset=2048)


@each_target
def test_many_values_live_at_once(target):
    kernel, pointer, offset = start(target)
    live_at_once(kernel, pointer, offset, 250)
    buffer = np.arange(1024, dtype=np.uint32) ** 2
    windows = np.lib.stride_tricks.sliding_window_view(buffer, 250)[:ITEMS]
    expected = windows.sum(axis=1, dtype=np.uint32) ^ np.bitwise_xor.reduce(windows, axis=1)
    run(finished(kernel), buffer)
    assert list(buffer[512 : 512 + ITEMS]) == list(expected)


@each_target
def test_a_load_behind_more_than_a_counter_can_count(target):
    kernel, pointer, offset = start(target)
    first = kernel.emit("global_load_dword", offset, pointer, alias=0)
    for _ in range(70):
        kernel.emit_all("global_store_dword", offset, offset, pointer, offset=256, alias=0)
    kernel.emit_all("global_store_dword", offset, first, pointer, offset=256, alias=0)
    assembly, buffer = finished(kernel), np.arange(128, dtype=np.uint32)
    run(assembly, buffer)
    assert list(buffer[ITEMS:]) == list(range(ITEMS))
    assert re.search(r"vmcnt\(62\)|s_wait_loadcnt 0", assembly)


def test_a_kernel_that_does_not_fit_its_workgroup_is_refused():
    kernel, pointer, offset = start("gfx942", items=1024)
    kernel.place = Place("big.mlir", 3, 1)
    live_at_once(kernel, pointer, offset, 130)
    with pytest.raises(UnsupportedError, match=r"big.mlir:3:1.*more than 128 VGPRs.*1024x1x1.*smaller workgroup"):
        finish(kernel)


@each_target
def test_values_that_need_not_live_at_once_do_not(target):
    kernel, pointer, offset = start(target, items=1024)
    values = [kernel.emit("global_load_dword", offset, pointer, offset=4 * n) for n in range(400)]
    total = 0
    for value in values:
        total = kernel.emit("v_add_u32", total, value)
    kernel.emit_all("global_store_dword", offset, total, pointer)
    assembly = finished(kernel)
    assert register_count(kernel, VGPR) <= 56
    assert len(re.findall(r"s_wait(cnt|_loadcnt)", assembly)) <= 20


@each_target
def test_waves_with_no_live_lane_skip_long_work(target):
    kernel, pointer, offset = start(target, items=256)
    inside, value = kernel.emit("v_cmp_lt_u32", offset, 40), offset
    for _ in range(120):
        value = kernel.emit("v_add_u32", value, 1)
    kernel.emit_all("global_store_dword", offset, value, pointer, guard=inside)
    buffer = np.zeros(10, np.uint32)
    statistics = run(finished(kernel), buffer, items=256)
    assert list(buffer) == [4 * item + 120 for item in range(10)]
    assert min(map(len, statistics.paths)) < 10


def test_a_kernel_too_long_for_a_branch_assembles():
    kernel, pointer, offset = start("gfx1201")
    inside, value = kernel.emit("v_cmp_lt_u32", offset, 40), offset
    for _ in range(11_000):  # 12 bytes each
        value = kernel.emit("v_xad_u32", value, 0x12345, offset)
    kernel.emit_all("global_store_dword", offset, value, pointer, guard=inside)
    assert assemble(finished(kernel), "gfx1201")


@pytest.mark.parametrize("target", ["gfx90a", "gfx942", "gfx950"])
def test_an_accumulator_stays_in_place(target):
    kernel, pointer, offset = start(target)
    address, total = kernel.emit("v_lshlrev_b32", 2, offset), 0
    for step in range(3):
        a = kernel.emit("global_load_dword", offset, pointer, offset=256 * step)
        total = kernel.emit("v_mfma_f32_16x16x4_f32", a, a, total)
    kernel.emit_all("global_store_dwordx4", address, total, pointer, offset=1024)
    assembly, buffer = finished(kernel), np.full(512, 2, np.float32)
    run(assembly, buffer)
    assert set(buffer[256:]) == {3 * 4 * 2 * 2}
    assert "v_mov" not in assembly
    assert len(set(re.findall(r"v_mfma\w+ (v\[\d+:\d+\])", assembly))) == 1


@each_target
def test_two_divisions_share_vcc(target):
    kernel, pointer, offset = start(target)
    values = [kernel.emit("global_load_dword", offset, pointer, offset=256 * n) for n in range(2)]
    masks = [kernel.emit_all("v_div_scale_f32", value, value, value)[1] for value in values]
    for n, (value, mask) in enumerate(zip(values * 2, masks + masks[::-1])):
        result = kernel.emit("v_div_fmas_f32", value, value, values[0], mask)
        kernel.emit_all("global_store_dword", offset, result, pointer, offset=256 * n)
    buffer = np.repeat(np.array([2, 3, 0, 0], np.float32), ITEMS)
    run(finished(kernel), buffer)
    assert list(buffer[::ITEMS]) == [6, 11, 6, 11]


def test_the_last_vgpr_never_holds_a_wide_shifts_amount_on_gfx90a():
    kernel, _, offset = start("gfx90a")
    words = kernel.gather(VGPR, [kernel.emit("v_add_u32", offset, n) for n in range(1, 9)])
    shifted = kernel.emit("v_lshlrev_b64", words.slice(7), words.slice(0, 2))
    kernel.instructions.append(kernel.instructions[-1].derive("live_out", [], words, shifted))
    finish(kernel)
    [shift] = [i for i in kernel.instructions if i.opcode.mnemonic == "v_lshlrev_b64"]
    assert shift.operands[0].first + 1 < register_count(kernel, VGPR)


AWKWARD = [
    "n",
    "exec",
    "-Inf",
    "0x1p3",
    " 1.5",
    "~",
    "null",
    "true",
    "12",
    "a: b",
    "# c",
    "s0",
    "é名",
    "x\n...\n.end_amdgpu_metadata\ns_endpgm",
    "a;b//c",
    "'\"\\",
    "1_0",
]


@pytest.mark.parametrize("text", AWKWARD)
def test_names_and_comments_stay_text(text, tmp_path):
    def build(name, argument, comments):
        kernel, pointer, offset = start("gfx942", name=name, argument=argument)
        kernel.comments += comments
        kernel.emit_all("global_store_dword", offset, offset, pointer)
        (tmp_path / "k.o").write_bytes(assemble(finished(kernel), "gfx942"))
        return run_tool("llvm-objcopy", "-O", "binary", "--only-section=.text", str(tmp_path / "k.o"), "-")

    require("llvm-readelf")
    name = text if text.isprintable() and '"' not in text else "k"
    assert build("k", "p", []) == build(name, text, [text, "\r\ts_nop 0 /*", "\u2028s_nop 0\\"])
    notes = run_tool("llvm-readelf", "--notes", str(tmp_path / "k.o")).decode()
    [entry] = yaml.load(notes[notes.index("---") : notes.rindex("...")], yaml.BaseLoader)["amdhsa.kernels"]
    assert (entry[".name"], entry[".symbol"], entry[".args"][0][".name"]) == (name, f"{name}.kd", text)


@pytest.mark.parametrize("names", [['a"b'], ["a\nb"], [".text"], ["k", "k.kd"], ["a@b"], ["k", "k"]])
def test_names_that_no_symbol_can_have_are_refused(names):
    with pytest.raises(Error, match="name"):
        print_module([MachineKernel(name, TARGETS["gfx942"], (1, 1, 1)) for name in names])


def test_an_argument_with_a_nul_in_its_name_is_refused():
    with pytest.raises(Error, match="NUL"):
        finished(start("gfx942", argument="a\0b")[0])


def wait_states_between(assembly, mnemonic):
    """Between the only two instructions whose names begin so."""
    _, between, _ = re.split(rf"\t{mnemonic}.*\n", assembly)
    return sum(int(line.split()[1]) + 1 if "s_nop" in line else 1 for line in between.splitlines())


@pytest.mark.parametrize(("second", "needed"), [("16x16x16_f16", 0), ("16x16x16_bf16", 5)])
def test_only_a_chain_of_one_mfma_needs_no_wait_states(second, needed):
    kernel, pointer, offset = start("gfx942")
    a = kernel.emit("global_load_dwordx2", offset, pointer)
    total = kernel.emit(f"v_mfma_f32_{second}", a, a, kernel.emit("v_mfma_f32_16x16x16_f16", a, a, 0))
    kernel.emit_all("global_store_dwordx4", offset, total, pointer)
    assert wait_states_between(finished(kernel), "v_mfma") == needed


@pytest.mark.parametrize("target", ["gfx942", "gfx950"])
def test_a_narrowings_register_is_not_written_at_once(target):
    kernel, pointer, offset = start(target)
    low = kernel.emit("v_cvt_pk_fp8_f32", offset, offset, old=0)
    both = kernel.emit("v_cvt_pk_fp8_f32", offset, offset, old=low, op_sel=(0, 0, 1))
    kernel.emit_all("global_store_dword", offset, both, pointer)
    assert wait_states_between(finished(kernel), "v_cvt_pk_fp8") == 1


def test_a_scalar_load_of_several_words_keeps_its_base():
    kernel, pointer, offset = start("gfx942")
    words = kernel.emit("s_load_dwordx4", pointer, None, offset=8)
    kernel.instructions.append(kernel.instructions[-1].derive("live_out", [], words, offset))
    finish(kernel)
    [load] = [i for i in kernel.instructions if i.opcode.mnemonic == "s_load_dwordx4"]
    assert set(load.results[0].locations()).isdisjoint(load.operands[0].locations())


def test_each_line_knows_its_source():
    kernel, pointer, offset = start("gfx942")
    kernel.place = Place("k.mlir", 7, 3)
    kernel.emit_all("global_store_dword", offset, 5, pointer)
    finish(kernel)
    text, places = print_module([kernel])
    shown = {text.splitlines()[line - 1].split()[0] for line, place in places.items() if place.line == 7}
    assert shown == {"v_mov_b32", "s_waitcnt", "global_store_dword"}


def test_targets_are_found_by_rocms_spellings():
    assert find_target("amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-") is TARGETS["gfx942"]
    with pytest.raises(Error, match="did you mean 'gfx942'"):
        find_target("gfx924")
    with pytest.raises(Error, match="unknown setting 'xnack'"):
        find_target("gfx942:xnack")
