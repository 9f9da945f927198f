"""Below the limits, nothing recurses over operands or expands a shared expression into a tree."""

import io
import sys
from contextlib import contextmanager
from inspect import stack

import pytest
from support.kernels import check, kernel

import rocroller_dialect as rr
from rocroller_dialect.driver.compile import CompilePass
from rocroller_dialect.ops.parsing import new_context
from rocroller_dialect.rewrites.passes import PASSES
from rocroller_dialect.universe import UNIVERSE

FRAMES = 100
"""A chain has more links than this, so a function that called itself once a link would fail."""

# The type, the first value, and one link from `%x` to `%y`. Most use `%x` twice, so their trees are vast.
CHAINS = {
    "sums": ("ui32", "%i", "%t = rrexpr.mul %x, %n : ui32; %y = rrexpr.add %t, %x : ui32"),
    "wide sums": ("si64", "%i", "%t = rrexpr.convert %n : ui32 to si64; %y = rrexpr.mul_add %x, %t, %x : si64"),
    "launch": ("ui32", "%n", "%t = rrexpr.mul %x, %x : ui32; %y = rrexpr.add %t, %n : ui32"),
    "bits": ("ui32", "%i", "%t = rrexpr.lshr %x, %n : ui32, ui32; %y = rrexpr.xor %t, %x : ui32"),
    "quotients": ("ui32", "%i", "%y = rrexpr.div %x, %n : ui32"),
    "choices": ("ui32", "%i", "%t = rrexpr.cmp lt, %x, %n : ui32; %y = rrexpr.select %t, %i, %x : ui32"),
    "guards": ("i1", "%i", "%t = rrexpr.cmp ne, %i, %k : ui32; %y = rrexpr.and %x, %t : i1"),
    "floats": ("f32", "%i", "%t = rrexpr.neg %x : f32; %y = rrexpr.max %t, %x : f32"),
    "casts": ("ui32", "%i", "%t = rrexpr.convert %x : ui32 to f32; %y = rrexpr.convert %t : f32 to ui32"),
    "loads": ("ui32", "%i", "%y = rrexpr.load %table[%x] : !rrexpr.ptr<ui32>, ui32"),
}


def chain(name, length):
    t, first, link = CHAINS[name]
    lines = [f'%{p} = rrexpr.command_arg "{p}" : !rrexpr.ptr<ui32>' for p in ("out", "table")]
    lines += ['%n = rrexpr.command_arg "n" : ui32', f"%x0 = rrexpr.convert {first} : ui32 to {t}"]
    for k in range(length):
        lines += [f"%k{k} = rrexpr.constant {k + 9} : ui32"] * ("%k" in link)
        named = link.replace("%x", f"%x{k}").replace("%y", f"%x{k + 1}").replace("%k", f"%k{k}")
        lines += named.replace("%t ", f"%t{k} ").replace("%t,", f"%t{k},").split("; ")
    lines.append(f"%v = rrexpr.convert %x{length} : {t} to ui32")
    condition = f"if %x{length}" if t == "i1" else ""
    return kernel("\n".join([*lines, f"rrexpr.store %v, %out[%i] {condition} : !rrexpr.ptr<ui32>, ui32"]), 32)


@contextmanager
def shallow_stack():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(len(stack(0)) + FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def run(source, target):
    return check(source, target, n=3, out="zeros:32", table="below:32:32")["out"]


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("name", CHAINS)
def test_a_deep_chain_compiles_and_runs(name, target):
    run(chain(name, 2), target)  # Imports take many frames.
    with shallow_stack():
        run(chain(name, FRAMES + 20), target)


@pytest.mark.parametrize("name", ["sums", "launch", "choices"])
def test_every_transformation_and_output_takes_a_deep_chain(name):
    changes_the_meaning = ("rr-positional-argument-propagation", "rr-make-scalar")
    steps = [make()() for key, make in PASSES.items() if key not in changes_the_meaning]
    outputs = [UNIVERSE.all_targets[key]()() for key in ("dot", "amdgpu-asm", "c-header", "report")]
    module = rr.parse(source := chain(name, FRAMES + 20))
    expected = run(source, "gfx942")
    with shallow_stack():
        for step in steps:
            step.apply(new_context(), module)
        CompilePass("gfx942").apply(new_context(), module)
        for output in outputs:
            output.emit(new_context(), module, io.StringIO())
        assert run(str(module), "gfx942").tolist() == expected.tolist()


@pytest.mark.parametrize(("target", "hoist"), [("gfx90a", False), ("gfx942", True), ("gfx1201", True)])
def test_more_arguments_than_sgprs(target, hoist):
    """Each is used at the start and again at the end."""
    names, lines = [f"a{n}" for n in range(150)], ['%out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>']
    lines += [f'%{name} = rrexpr.command_arg "{name}" : ui32' for name in names]
    given, expected = {name: 7919 * n for n, name in enumerate(names)}, 0
    for n, name in enumerate([*names, *reversed(names)]):
        lines.append(f"%s{n} = rrexpr.xor {f'%t{n - 1}' if n else '%i'}, %{name} : ui32")
        lines.append(f"%t{n} = rrexpr.mul_add %s{n}, %s{n}, %{name} : ui32")
        expected = ((expected ^ given[name]) ** 2 + given[name]) % 2**32
    lines.append(f"rrexpr.store %t{n}, %out[%i] : !rrexpr.ptr<ui32>, ui32")
    assert check(kernel("\n".join(lines), 2), target, hoist=hoist, out="zeros:2", **given)["out"][0] == expected
