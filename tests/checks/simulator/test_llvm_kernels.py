"""LLVM's code for loops, LDS, barriers, atomics and buffers must give NumPy's results, with no fault."""

import re

import ml_dtypes
import numpy as np
import pytest
from support.tools import require
from support.waves import launch

from rocroller_dialect.checks.simulator import Fault
from rocroller_dialect.core.toolchain import run_tool

TARGETS = ("gfx90a", "gfx942", "gfx950", "gfx1201")
GLOBAL, LDS = "ptr addrspace(1)", "ptr addrspace(3)"
BARRIER = """fence syncscope("workgroup") release
    call void @llvm.amdgcn.s.barrier()
    fence syncscope("workgroup") acquire"""
SIZE = 128


def compiled(target, body, *options):
    """A kernel of the pointers `%a` and `%b`, with 4 KiB of LDS at `@tile`. `%i` is the work-item."""
    require("llc")
    text = f"""@tile = internal addrspace(3) global [1024 x i32] poison, align 16
    define amdgpu_kernel void @k({GLOBAL} %a, {GLOBAL} %b) #0 {{
    entry:
      %i = call i32 @llvm.amdgcn.workitem.id.x()
      {body}
      ret void
    }}
    attributes #0 = {{ "amdgpu-implicitarg-num-bytes"="0" }}
    !0 = !{{}}"""
    return run_tool("llc", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target}", *options, stdin=text.encode()).decode()


def at(name, t, space, base, index):
    return f"%{name} = getelementptr {t}, {space} {base}, i32 {index}"


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("branch_bits", [16, 5])
def test_a_divergent_loop_with_near_and_far_branches(target, branch_bits):
    body = f"""{at("p", "i32", GLOBAL, "%a", "%i")}
      %first = load i32, {GLOBAL} %p
      br label %test
    test:
      %x = phi i32 [%first, %entry], [%next, %join]
      %n = phi i32 [0, %entry], [%more, %join]
      %done = icmp eq i32 %x, 1
      br i1 %done, label %exit, label %step
    step:
      %odd = trunc i32 %x to i1
      br i1 %odd, label %up, label %join
    up:
      %triple = mul i32 %x, 3
      %even = add i32 %triple, 1
      {at("q", "i32", GLOBAL, "%b", "%i")}
      store volatile i32 %even, {GLOBAL} %q
      br label %join
    join:
      %y = phi i32 [%even, %up], [%x, %step]
      %next = lshr i32 %y, 1
      %more = add i32 %n, 1
      br label %test
    exit:
      store i32 %n, {GLOBAL} %p"""

    def steps(x):
        return 0 if x == 1 else 1 + steps((3 * x + 1 if x % 2 else x) // 2)

    assembly = compiled(target, body, f"-amdgpu-s-branch-bits={branch_bits}")
    assert ("s_setpc_b64" in assembly) == (branch_bits == 5)
    values = np.arange(1, 101, dtype=np.uint32)
    launch(assembly, values, np.zeros(100, np.uint32), size=[100])
    assert values.tolist() == [steps(x) for x in range(1, 101)]


def mirror(t, alignment, space=LDS, base="@tile"):
    """Reverses `%a` through other memory."""
    return f"""{at("p", t, GLOBAL, "%a", "%i")}
      %x = load {t}, {GLOBAL} %p
      {at("mine", t, space, base, "%i")}
      store {t} %x, {space} %mine, align {alignment}
      {BARRIER}
      %j = xor i32 %i, {SIZE - 1}
      {at("theirs", t, space, base, "%j")}
      %y = load {t}, {space} %theirs, align {alignment}
      store {t} %y, {GLOBAL} %p"""


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize(
    ("t", "size", "alignment"),
    [("i8", 1, 1), ("i16", 2, 2), ("i64", 8, 4), ("i64", 8, 8), ("<4 x i32>", 16, 8), ("<8 x i32>", 32, 16)],
)
def test_an_exchange_through_lds(target, t, size, alignment):
    given = np.random.default_rng(0).integers(256, size=(SIZE, size), dtype=np.uint8)
    rows = given.copy()
    launch(compiled(target, mirror(t, alignment)), rows, rows, size=[SIZE])
    np.testing.assert_array_equal(rows, given[::-1])


@pytest.mark.parametrize(
    ("target", "space", "dropped", "complaint"),
    [
        ("gfx942", LDS, "s_barrier", "a race on LDS: wave 1 stores byte 256, which wave 0 loads, with no barrier"),
        ("gfx942", LDS, r"s_waitcnt lgkmcnt\(0\)(?=\s+s_barrier)", "did not await that before the barrier"),
        ("gfx1201", LDS, r"s_wait_\w*dscnt.*(?=\s+s_barrier)", "did not await that before the barrier"),
        ("gfx1201", LDS, "s_barrier_signal -1", "has not signalled"),
        ("gfx1201", LDS, "s_barrier_wait -1", "ends between"),
        ("gfx1201", GLOBAL, r"s_wait_storecnt.*", "did not await that before the barrier"),
        ("gfx1201", GLOBAL, "global_inv.*", "no global_inv"),
    ],
)
def test_each_part_of_a_barrier_is_needed(target, space, dropped, complaint):
    assembly = compiled(target, mirror("i32", 4, space, "@tile" if space == LDS else "%b"))
    values = np.arange(SIZE, dtype=np.uint32)
    launch(assembly, values, np.zeros_like(values), size=[SIZE])
    assert values.tolist() == list(range(SIZE))[::-1]
    with pytest.raises(Fault, match=complaint):
        launch(re.sub(dropped, "", assembly), values, np.zeros_like(values), size=[SIZE])


INTEGER_ATOMICS = {
    "add": np.add,
    "sub": np.subtract,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "umin": np.minimum,
    "umax": np.maximum,
    "min": lambda a, b: min(a, b, key=lambda x: x.view(f"i{x.itemsize}")),
    "max": lambda a, b: max(a, b, key=lambda x: x.view(f"i{x.itemsize}")),
    "xchg": lambda a, b: b,
    "uinc_wrap": lambda a, b: a - a if a >= b else a + 1,
    "udec_wrap": lambda a, b: b if a == 0 or a > b else a - 1,
    "nand": lambda a, b: ~(a & b),
}
FLOAT_ATOMICS = {"fadd": np.add, "fmin": np.minimum, "fmax": np.maximum}
ATOMIC_TYPES = {
    "i32": (np.uint32, 1, INTEGER_ATOMICS),
    "i64": (np.uint64, 1, INTEGER_ATOMICS),
    "float": (np.float32, 1, FLOAT_ATOMICS),
    "double": (np.float64, 1, FLOAT_ATOMICS),
    "<2 x half>": (np.float16, 2, FLOAT_ATOMICS),
    "<2 x bfloat>": (ml_dtypes.bfloat16, 2, FLOAT_ATOMICS),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("target", ["gfx90a", "gfx942", "gfx1201"])
@pytest.mark.parametrize("space", [GLOBAL, LDS])
@pytest.mark.parametrize("t", ATOMIC_TYPES)
def test_atomics_take_turns(target, space, t):
    """Each operation has 8 cells of `%b`, and 4 lanes to a cell. Those that a target lacks become loops."""
    dtype, count, meanings = ATOMIC_TYPES[t]
    safe = "!amdgpu.no.fine.grained.memory !0, !amdgpu.no.remote.memory !0, !amdgpu.ignore.denormal.mode !0"
    lines = ["%cell = and i32 %i, 7"]
    for n, name in enumerate(meanings):
        lines += [f"%k{n} = add i32 %cell, {8 * n}", f"%j{n} = add i32 %i, {32 * n}"]
        lines += [at(f"p{n}", t, GLOBAL, "%a", f"%j{n}"), at(f"home{n}", t, GLOBAL, "%b", f"%k{n}")]
        lines += [at(f"c{n}", t, space, "@tile" if space == LDS else "%b", f"%k{n}")]
        lines += [f"%x{n} = load {t}, {GLOBAL} %p{n}"]
        if space == LDS:
            lines += [f"%in{n} = load {t}, {GLOBAL} %home{n}", f"store {t} %in{n}, {LDS} %c{n}"]
        lines += [f'%old{n} = atomicrmw {name} {space} %c{n}, {t} %x{n} syncscope("agent") monotonic, {safe}']
        lines += [f"store {t} %old{n}, {GLOBAL} %p{n}"]
        if space == LDS:
            lines += [f"%out{n} = load volatile {t}, {LDS} %c{n}", f"store {t} %out{n}, {GLOBAL} %home{n}"]
    rng = np.random.default_rng(0)
    if meanings is INTEGER_ATOMICS:
        terms, cells = (rng.integers(np.iinfo(dtype).max, size=(len(meanings), n, 1), dtype=dtype) for n in (32, 8))
    else:
        terms, cells = (rng.normal(size=(len(meanings), n, count)).astype(dtype) for n in (32, 8))
    olds, expected = terms.copy(), cells.copy()
    for n, meaning in enumerate(meanings.values()):
        for lane, element in np.ndindex(32, count):
            olds[n, lane, element] = expected[n, lane % 8, element]
            expected[n, lane % 8, element] = meaning(olds[n, lane, element], terms[n, lane, element])
    launch(compiled(target, "\n".join(lines)), terms, cells, size=[32])
    assert cells.tobytes() == expected.tobytes() and terms.tobytes() == olds.tobytes()


def test_an_atomic_on_gfx12_needs_the_scope_of_all_who_share_it():
    body = f'%old = atomicrmw add {GLOBAL} %a, i32 %i syncscope("{{}}") monotonic'
    total = np.zeros(1, np.uint32)
    launch(compiled("gfx1201", body.format("agent")), total, total, workgroups=[3], size=[SIZE])
    assert total[0] == 3 * sum(range(SIZE))
    with pytest.raises(Fault, match="SCOPE_DEV"):
        launch(compiled("gfx1201", body.format("workgroup")), total, total, workgroups=[3], size=[SIZE])


@pytest.mark.parametrize("target", TARGETS)
def test_buffers_drop_each_dword_that_is_out_of_range(target):
    flags = 0x31027000 if target == "gfx1201" else 0x27000
    intrinsic, tail = "@llvm.amdgcn.raw.ptr.buffer", "i32 0, i32 0)"
    body = f"""%in = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc({GLOBAL} %a, i16 0, i64 40, i32 {flags})
      %out = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc({GLOBAL} %b, i16 0, i64 72, i32 {flags})
      %at = shl i32 %i, 4
      %x = call <4 x i32> {intrinsic}.load(ptr addrspace(8) %in, i32 %at, {tail}
      call void {intrinsic}.store(<4 x i32> %x, ptr addrspace(8) %out, i32 %at, {tail}
      %old = call i32 {intrinsic}.atomic.add(i32 100, ptr addrspace(8) %out, i32 %at, {tail}
      %swapped = call i32 {intrinsic}.atomic.cmpswap(i32 %i, i32 %old, ptr addrspace(8) %in, i32 %at, {tail}"""
    source, result = np.arange(1, 13, dtype=np.uint32), np.full(20, 77, np.uint32)
    launch(compiled(target, body), source, result)
    assert result.tolist() == [101, 2, 3, 4, 105, 6, 7, 8, 109, 10, 0, 0, 100, 0, 0, 0, 100, 0, 77, 77]
    assert source.tolist() == [0, 2, 3, 4, 1, 6, 7, 8, 2, 10, 11, 12]


@pytest.mark.parametrize(("target", "size"), [("gfx90a", 4), ("gfx942", 4), ("gfx950", 16)])
def test_a_load_straight_to_lds_must_be_awaited(target, size):
    t = f"<{size // 4} x i32>"
    body = f"""%j = xor i32 %i, 63
      {at("p", t, GLOBAL, "%a", "%j")}
      call void @llvm.amdgcn.global.load.lds({GLOBAL} %p, {LDS} @tile, i32 {size}, i32 0, i32 0)
      {at("mine", t, LDS, "@tile", "%i")}
      %x = load {t}, {LDS} %mine
      {at("q", t, GLOBAL, "%b", "%i")}
      store {t} %x, {GLOBAL} %q"""
    assembly, source = compiled(target, body), np.arange(16 * size, dtype=np.uint32).reshape(64, -1)
    result = np.zeros_like(source)
    launch(assembly, source, result)
    np.testing.assert_array_equal(result, source[::-1])
    with pytest.raises(Fault, match="with no wait between"):
        launch(assembly.replace("s_waitcnt vmcnt(0)", "s_nop 0"), source, result)


def test_an_accumulator_in_agprs_goes_round_a_loop():
    body = f"""%n = load i32, {GLOBAL} %a
      br label %loop
    loop:
      %k = phi i32 [0, %entry], [%next, %loop]
      %c = phi <4 x float> [zeroinitializer, %entry], [%d, %loop]
      %x = uitofp i32 %k to float
      %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %x, float 2.0, <4 x float> %c, i32 0, i32 0, i32 0)
      %next = add i32 %k, 1
      %more = icmp ult i32 %next, %n
      br i1 %more, label %loop, label %exit
    exit:
      {at("q", "<4 x float>", GLOBAL, "%b", "%i")}
      store <4 x float> %d, {GLOBAL} %q"""
    assembly, result = compiled("gfx942", body, "-amdgpu-mfma-vgpr-form=0"), np.zeros(256, np.float32)
    launch(assembly, np.array([10], np.uint32), result)
    assert "a[0:3]" in assembly and (result == 4 * 2 * sum(range(10))).all()
