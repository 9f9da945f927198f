"""Fragments, run in the simulator inside a hand-written kernel that shows every register afterwards."""

import pickle
import re
import struct
import subprocess

import numpy as np
import pytest
from support.tools import assemble, require
from support.waves import code_object, lanes_of

import rocroller_dialect as rr
from rocroller_dialect.checks.simulator import Memory, read_assembly, simulate
from rocroller_dialect.core.targets import TARGETS

each_target = pytest.mark.parametrize("target", TARGETS)

TILE = """
func.func @tile() -> (ui32, ui32) {
  %group = rrexpr.register "s4" in [0, 65535] : ui32
  %item = rrexpr.register "v1" in [0, 1023] : ui32
  %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
  %row = rrexpr.div %group, %cols {comment = "which row"} : ui32
  %col = rrexpr.rem %group, %cols : ui32
  %i = rrexpr.mul_add %col, %cols, %item : ui32
  %c40 = rrexpr.constant 40 : ui32
  %low = rrexpr.cmp lt, %item, %c40 : ui32
  %j = rrexpr.select %low, %i, %row : ui32
  func.return %row, %j : ui32, ui32
}
"""
OPTIONS = {"results": ["s20", "v8"], "free": ["s[24:31]", "v[10:15]"], "kernarg": "s[0:1]", "kernarg_offset": 64}
VGPRS, SGPRS = 16, range(2, 40)
LIVE_LANES = 0x0FFFFFF7


def surround(target, fragment, args, inputs, *, copies=2, before="", after="", live=LIVE_LANES, agprs=0):
    """Runs the fragment on some lanes. Gives the registers that it changed, each with its value in every lane."""
    lanes, bits = lanes_of(target), f"b{lanes_of(target)}"
    exec_, saved = ("exec", "s[50:51]") if lanes == 64 else ("exec_lo", "s50")
    wait = "s_waitcnt 0" if lanes == 64 else "s_wait_kmcnt 0 / s_wait_loadcnt 0"
    settle = "s_nop 4" if lanes == 64 else "s_wait_alu 0"
    names = [f"v{n}" for n in range(VGPRS)] + [f"s{n}" for n in SGPRS]
    start = np.array(
        [np.broadcast_to(inputs.get(name, 0xC0DE00 + n), lanes) for n, name in enumerate(names)], np.uint32
    )
    packed = fragment.pack(args)
    for name, home in fragment.arguments.items():
        first, *_, last = (int(number) for number in home.strip("s[]").split(":") * 2)
        words = struct.unpack_from(f"<{last - first + 1}I", packed, fragment.offsets[name])
        start[names.index(f"s{first}") :][: len(words)] = np.array(words)[:, None]

    code = [f"s_load_dwordx2 s[62:63], s[0:1], 0 / v_lshlrev_b32 v126, 2, v0 / v_mov_b32 v127, v126 / {wait}"]
    step = f"v_add_u32 v127, {4 * lanes}, v127"
    for name in names:
        read = f"v_readfirstlane_b32 {name}, v125" if name[0] == "s" else f"v_mov_b32 {name}, v125"
        code += [f"global_load_dword v125, v127, s[62:63] / {wait} / {read} / {step}"]
    code += [f"{settle} / s_and_saveexec_{bits} {saved}, {live}", before, *[fragment.assembly] * copies, after]
    code += [f"s_mov_b32 s52, exec_lo / {settle} / s_mov_{bits} {exec_}, {saved} / v_mov_b32 v127, v126"]
    for name in [*names, "s52"]:
        code += [f"v_mov_b32 v125, {name} / global_store_dword v127, v125, s[62:63] / {step}"]
    assembly = code_object(target, "\n".join(code), kernarg_size=64 + len(packed), next_free_vgpr=128 + agprs)

    memory, end = Memory(), np.vstack([start, start[:1]])
    kernarg = struct.pack("<Q56x", memory.add("registers", end.reshape(-1).view(np.uint8))) + packed
    simulate(read_assembly(assembly), "k", (1,), kernarg, memory, (lanes,))
    assert end[-1, 0] == live & 0xFFFFFFFF
    is_live = np.array([live >> lane & 1 for lane in range(lanes)], bool)
    assert (end[:VGPRS, ~is_live] == start[:VGPRS, ~is_live]).all()
    return {name: new[is_live] for name, old, new in zip(names, start, end) if (old != new).any()}, is_live


@each_target
@pytest.mark.parametrize("kernarg", ["s[0:1]", None])
def test_a_fragment_changes_only_what_it_says(target, kernarg):
    fragment = rr.compile_fragment(TILE, "tile", target, **OPTIONS | {"kernarg": kernarg})
    item = np.arange(lanes_of(target)) * 3
    changed, is_live = surround(target, fragment, {"cols": 33}, {"s4": 1000, "v1": item})
    assert set(changed["s20"]) == {30}
    assert list(changed["v8"]) == list(np.where(item < 40, 10 * 33 + item, 30)[is_live])
    assert set(changed) <= {"s20", "v8", *fragment.clobbers}
    free = {f"s{n}" for n in range(24, 32)} | {f"v{n}" for n in range(10, 16)}
    assert set(fragment.clobbers) <= free | {"vcc", "scc"}
    assert ("vcc" in fragment.clobbers) == (" vcc" in fragment.assembly)
    assert "scc" in fragment.clobbers
    assert bool(fragment.arguments) == (kernarg is None)
    assert "; which row" in fragment.assembly
    assert assemble(fragment.assembly * 2, target)


@each_target
def test_hazards_before_and_after_are_covered(target):
    """The simulator faults on a missing wait state."""
    source = """
    func.func @f() -> (ui32, ui32) {
      %s = rrexpr.register "s4" : ui32
      %v = rrexpr.register "v1" : ui32
      %sum = rrexpr.add %s, %v : ui32
      %uniform = rrexpr.to_scalar %sum : ui32
      func.return %sum, %uniform : ui32, ui32
    }"""
    fragment = rr.compile_fragment(source, "f", target, results=["v8", "s20"])
    before = "v_mov_b32 v124, s4 / v_mov_b32 v124, s20 / v_readfirstlane_b32 s4, v2"
    changed, _ = surround(target, fragment, {}, {"v1": 5, "v2": 7}, copies=1, before=before, after="v_mov_b32 v9, s20")
    assert {name: set(lanes) for name, lanes in changed.items()} == {"s4": {7}, "v8": {12}, "s20": {12}, "v9": {12}}


@each_target
def test_a_guarded_load_is_awaited_and_exec_is_kept(target):
    source = """
    func.func @f() -> (ui32, si8) {
      %p = rrexpr.register "s[62:63]" : !rrexpr.ptr<ui32>
      %i = rrexpr.register "v1" : ui32
      %c9 = rrexpr.constant 9 : ui32
      %low = rrexpr.cmp lt, %i, %c9 : ui32
      %x = rrexpr.load %p[%i] if %low : !rrexpr.ptr<ui32>, ui32
      %byte = rrexpr.convert %i : ui32 to si8
      func.return %x, %byte : ui32, si8
    }"""
    fragment = rr.compile_fragment(source, "f", target, results=["v8", "v9"], free=["s[24:27]", "v[10:13]"])
    i = np.arange(lanes_of(target)) * 7
    changed, is_live = surround(target, fragment, {}, {"v0": 77, "v1": i})
    assert list(changed["v8"]) == list(np.where(i < 9, 77, 0)[is_live])
    assert list(changed["v9"].view(np.int32)) == list(i.astype(np.int8)[is_live])


def function(results, body):
    return f"func.func @f() -> ({results}) {{\n{body}\n}}"


def mask_register(target):
    return "s[4:5]" if lanes_of(target) == 64 else "s4"


ROOM = ["s[24:31]", "v[10:15]"]


@each_target
def test_the_lane_id_is_not_read_from_v0(target):
    source = function("ui32", "%lane = rrexpr.lane_id : ui32\nfunc.return %lane : ui32")
    changed, is_live = surround(target, rr.compile_fragment(source, "f", target, results=["v8"]), {}, {})
    assert list(changed["v8"]) == list(np.flatnonzero(is_live))


@each_target
def test_a_mask_differs_from_lane_to_lane(target):
    body = f"""
      %m = rrexpr.register "{mask_register(target)}" : i1
      %x = rrexpr.convert %m : i1 to ui32
      %count = rrexpr.wave_reduce add, %x : ui32
      %a = rrexpr.constant 10 : ui32
      %b = rrexpr.constant 4 : ui32
      %n = rrexpr.constant 1000 : ui32
      %d = rrexpr.select %m, %a, %b : ui32
      %quotient = rrexpr.div %n, %d : ui32
      func.return %count, %quotient : ui32, ui32"""
    fragment = rr.compile_fragment(function("ui32, ui32", body), "f", target, results=["v8", "v9"], free=ROOM)
    changed, _ = surround(target, fragment, {}, {"s4": 0b1011, "s5": 0}, live=-1)
    assert set(changed["v8"]) == {3}
    assert list(changed["v9"][:5]) == [100, 100, 250, 100, 250]


@each_target
def test_vcc_is_kept_as_any_other_input(target):
    vcc = "vcc" if lanes_of(target) == 64 else "vcc_lo"
    body = f"""
      %c = rrexpr.register "{vcc}" : i1
      %a = rrexpr.register "v0" : ui32
      %b = rrexpr.register "v1" : ui32
      %x = rrexpr.convert %a : ui32 to ui64
      %y = rrexpr.convert %b : ui32 to ui64
      %p = rrexpr.mul %x, %y : ui64
      %l = rrexpr.convert %p : ui64 to ui32
      %s = rrexpr.select %c, %l, %b : ui32
      func.return %p, %s : ui64, ui32"""
    fragment = rr.compile_fragment(function("ui64, ui32", body), "f", target, results=["v[4:5]", "v8"], free=ROOM)
    before, after = f"s_mov_b{lanes_of(target)} {vcc}, 5", "v_mov_b32 v9, vcc_lo"
    changed, _ = surround(target, fragment, {}, {"v0": 6, "v1": 7}, before=before, after=after)
    assert list(changed["v8"][:4]) == [42, 7, 42, 7]
    assert set(changed["v9"]) == {5} and "vcc" not in fragment.clobbers


@each_target
def test_exec_is_read_as_it_was_on_entry(target):
    body = """
      %p = rrexpr.register "s[62:63]" : !rrexpr.ptr<ui32>
      %i = rrexpr.register "v1" : ui32
      %active = rrexpr.register "exec_lo" : ui32
      %two = rrexpr.constant 2 : ui32
      %low = rrexpr.cmp lt, %i, %two : ui32
      %last = rrexpr.sub %active, %i : ui32
      %index = rrexpr.and %last, %two : ui32
      %x = rrexpr.load %p[%index] if %low : !rrexpr.ptr<ui32>, ui32
      %sum = rrexpr.add %x, %active : ui32
      %y = rrexpr.select %low, %sum, %two : ui32
      func.return %y : ui32"""
    fragment = rr.compile_fragment(function("ui32", body), "f", target, results=["v8"], free=ROOM)
    i = np.arange(lanes_of(target))
    changed, _ = surround(target, fragment, {}, {"v0": 10 * i, "v1": i})
    assert list(changed["v8"][:3]) == [LIVE_LANES + 20, LIVE_LANES + 20, 2]


@each_target
def test_a_loop_reads_exec_as_it_was_on_entry(target):
    body = """
      %count = rrexpr.register "v1" in [0, 8] : ui32
      %active = rrexpr.register "exec_lo" : ui32
      %zero = rrexpr.constant 0 : ui32
      %one = rrexpr.constant 1 : ui32
      %y = rrexpr.for %i = %zero to %count step %one iter_args(%x = %count) -> (ui32) : ui32 {
        %next = rrexpr.xor %x, %active : ui32
        rrexpr.yield %next : ui32
      }
      func.return %y : ui32"""
    fragment = rr.compile_fragment(function("ui32", body), "f", target, results=["v8"], free=ROOM)
    changed, _ = surround(target, fragment, {}, {"v1": np.arange(lanes_of(target)) % 4})
    assert list(changed["v8"][:3]) == [0, 1 ^ LIVE_LANES, 2]


@each_target
def test_a_second_copy_sees_what_the_first_stored(target):
    body = """
      %p = rrexpr.register "s[62:63]" : !rrexpr.ptr<ui32>
      %zero = rrexpr.constant 0 : ui32
      %one = rrexpr.constant 1 : ui32
      %old = rrexpr.load %p[%zero] : !rrexpr.ptr<ui32>, ui32
      %new = rrexpr.add %old, %one : ui32
      rrexpr.store %new, %p[%zero] : !rrexpr.ptr<ui32>, ui32
      func.return %new : ui32"""
    fragment = rr.compile_fragment(function("ui32", body), "f", target, results=["s20"], free=ROOM)
    changed, _ = surround(target, fragment, {}, {"v0": 0}, live=1)
    assert list(changed["s20"]) == [2]


def test_gfx90a_never_reads_a_wide_shifts_amount_from_what_may_be_the_last_vgpr():
    source = """
    func.func @f() -> ui64 {
      %x = rrexpr.register "v[1:2]" : ui64
      %n = rrexpr.register "v7" : ui32
      %y = rrexpr.shl %x, %n : ui64, ui32
      func.return %y : ui64
    }"""
    fragment = rr.compile_fragment(source, "f", "gfx90a", results=["v[3:4]"], free=["v[10:15]"])
    changed, _ = surround("gfx90a", fragment, {}, {"v1": 0x80000001, "v2": 1, "v7": 4})
    assert (set(changed["v3"]), set(changed["v4"])) == ({0x10}, {0x18})
    assert int(re.search(r"v_lshlrev_b64 \S+ v(\d+),", fragment.assembly)[1]) % 8 != 7


def test_a_fragment_pickles():
    fragment = rr.compile_fragment(TILE, "tile", "gfx942", **OPTIONS)
    copy = pickle.loads(pickle.dumps(fragment))
    assert (copy.assembly, copy.pack({"cols": 7})) == (fragment.assembly, fragment.pack({"cols": 7}))
    assert len(copy.pack({"cols": 7})) == fragment.kernarg_size


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"results": ["s20"]}, "names 1 registers, but 2 values"),
        ({"results": ["s20", "s21"]}, "s21 differs between lanes"),
        ({"results": ["s[20:21]", "v8"]}, "cannot hold ui32"),
        ({"results": ["s4", "v8"]}, "s4 cannot be a result: it is an input"),
        ({"results": ["v8", "v8"]}, "overlap"),
        ({"results": "s20"}, "must be a list"),
        ({"free": ["v[0:3]"]}, "v1 cannot be free"),
        ({"free": ["s[0:31]"]}, "s0 cannot be free"),
        ({"free": ["vcc"]}, "not a register of gfx942"),
        ({"free": []}, "needs more than 1 SGPRs"),
        ({"free": [], "kernarg": None}, "cannot hold the argument"),
        ({"kernarg": "s[1:2]"}, "aligned pair"),
        ({"kernarg_offset": 2}, "multiple of 4"),
        ({"function": "tiel"}, "did you mean 'tile'"),
        ({"source": TILE.replace('register "v1" in [0, 1023]', "workitem_id x")}, "no value in a fragment"),
        ({"source": TILE.replace('"s4"', '"s103"')}, "'s103' is not a register of gfx942"),
        ({"source": TILE.replace('"s4"', '"null"')}, "'null' is not a register of gfx942"),
        ({"source": TILE.replace("@tile()", "@tile(%x: ui32)")}, "has parameters"),
    ],
)
def test_mistakes_are_explained(change, message):
    with pytest.raises(rr.Error, match=message):
        rr.compile_fragment(**{"source": TILE, "function": "tile", "target": "gfx942"} | OPTIONS | change)


@each_target
def test_with_no_hoisting_the_arguments_are_the_callers_own(target):
    fragment = rr.compile_fragment(TILE, "tile", target, **OPTIONS, hoist=False)
    assert (list(fragment.definitions.values()), fragment.pack({"cols": 33})[:4]) == (["cols"], struct.pack("<I", 33))
    changed, _ = surround(target, fragment, {"cols": 33}, {"s4": 1000, "v1": 0})
    assert (set(changed["s20"]), set(changed["v8"])) == ({30}, {10 * 33})


@each_target
def test_symbols_stand_for_registers(target):
    symbols = {"sgprGroup": 4, "vgprSerial": 1, "vgprTmp": 10, "sgprTmp": 24}
    source = TILE.replace('"s4"', '"s[sgprGroup]"').replace('"v1"', '"v[vgprSerial]"')
    options = {"results": ["s20", "v[vgprTmp+5]"], "free": ["s[sgprTmp:sgprTmp+7]", "v[vgprTmp:vgprTmp+4]"]}
    fragment = rr.compile_fragment(source, "tile", target, **OPTIONS | options, symbols=symbols)
    assert "v[vgprTmp+5]" in fragment.assembly and not re.search(r"\b(v1[0-5]?|s4|s2[4-9])\b", fragment.assembly)
    definitions = "".join(f".set {name}, {number}\n" for name, number in symbols.items())
    changed, _ = surround(target, fragment, {"cols": 33}, {"s4": 1000, "v1": 7}, before=definitions)
    assert set(changed["v15"]) == {10 * 33 + 7}
    assert assemble(definitions + fragment.assembly, target)


def test_a_symbol_needs_its_number():
    with pytest.raises(rr.Error, match="give the number that 'vgprTmp' stands for"):
        rr.compile_fragment(TILE, "tile", "gfx942", **OPTIONS | {"results": ["s20", "v[vgprTmp]"]})


ACCUMULATORS = """
func.func @scale() -> (vector<2xf32>, f32) {
  %sums = rrexpr.register "a[2:3]" : vector<2xf32>
  %factor = rrexpr.register "v1" : f32
  %factors = rrexpr.concatenate %factor, %factor : (f32, f32) -> vector<2xf32>
  %scaled = rrexpr.mul %sums, %factors : vector<2xf32>
  %second = rrexpr.element %sums[1] : vector<2xf32>
  func.return %scaled, %second : vector<2xf32>, f32
}
"""


@pytest.mark.parametrize("target", ["gfx90a", "gfx942", "gfx950"])
def test_agprs_as_inputs_and_results(target):
    fragment = rr.compile_fragment(ACCUMULATORS, "scale", target, results=["a[4:5]", "a0"], free=["v[10:15]"])
    x, y, factor = (np.float32(n).view(np.uint32) for n in (3, 5, 0.5))
    before = "v_accvgpr_write_b32 a2, v2 / v_accvgpr_write_b32 a3, v3"
    after = " / ".join(f"v_accvgpr_read_b32 v{n}, a{agpr}" for n, agpr in enumerate((4, 5, 0, 2, 3), start=4))
    changed, _ = surround(target, fragment, {}, {"v1": factor, "v2": x, "v3": y}, before=before, after=after, agprs=8)
    assert [set(changed[f"v{n}"].view(np.float32)) for n in range(4, 9)] == [{1.5}, {2.5}, {5}, {3}, {5}]
    assert assemble(fragment.assembly, target)


@each_target
def test_a_loop_can_be_pasted_twice(target):
    source = """func.func @sum() -> ui32 {
      %count = rrexpr.register "v1" in [0, 100] : ui32
      %zero = rrexpr.constant 0 : ui32
      %one = rrexpr.constant 1 : ui32
      %sum = rrexpr.for %i = %zero to %count step %one iter_args(%total = %zero) -> (ui32) : ui32 {
        %more = rrexpr.mul_add %i, %i, %total : ui32
        rrexpr.yield %more : ui32
      }
      func.return %sum : ui32
    }"""
    fragment = rr.compile_fragment(source, "sum", target, results=["v8"], free=["s[24:31]", "v[10:11]"])
    counts = np.arange(lanes_of(target)) % 11
    changed, is_live = surround(target, fragment, {}, {"v1": counts})
    assert list(changed["v8"]) == [sum(i * i for i in range(count)) for count in counts[is_live]]
    assert assemble(fragment.assembly * 2, target)


def test_the_c_header_packs_as_python_does(tmp_path):
    fragment = rr.compile_fragment(TILE, "tile", "gfx942", **OPTIONS)
    main = """#include <stdio.h>
    int main(void) {
      unsigned char bytes[tile_kernarg_size];
      tile_args args = {33};
      return tile_pack(&args, bytes) || !fwrite(bytes, sizeof bytes, 1, stdout);
    }"""
    (tmp_path / "main.c").write_text(fragment.c_header() + main)
    subprocess.run([require("gcc"), "main.c", "-o", "main"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "main"], capture_output=True, check=True).stdout == fragment.pack({"cols": 33})
