"""Loops and branches, against the same programs in Python."""

import numpy as np
import pytest
from support.kernels import evaluated, kernel

import rocroller_dialect as rr
from rocroller_dialect.checks.evaluator.kernel import KernelFault
from rocroller_dialect.checks.run.compare import compare
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.checks.run.trace import find_values, trace

START = """%out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
    %c0 = rrexpr.constant 0 : ui32
    %c1 = rrexpr.constant 1 : ui32
    %c3 = rrexpr.constant 3 : ui32
    """
STORE = "\nrrexpr.store %v, %out[%i] : !rrexpr.ptr<ui32>, ui32"

COLLATZ = """%first = rrexpr.add %i, %c1 : ui32
    %end, %v = scf.while (%x = %first, %n = %c0) : (ui32, ui32) -> (ui32, ui32) {
      %goes_on = rrexpr.cmp ne, %x, %c1 : ui32
      scf.condition(%goes_on) %x, %n : ui32, ui32
    } do {
    ^bb0(%y: ui32, %m: ui32):
      %bit = rrexpr.and %y, %c1 : ui32
      %odd = rrexpr.cmp eq, %bit, %c1 : ui32
      %next = scf.if %odd -> (ui32) {
        %up = rrexpr.mul_add %y, %c3, %c1 : ui32
        scf.yield %up : ui32
      } else {
        %down = rrexpr.lshr %y, %c1 : ui32, ui32
        scf.yield %down : ui32
      }
      %more = rrexpr.add %m, %c1 : ui32
      scf.yield %next, %more : ui32, ui32
    }"""

TRIANGLE = """%r:2 = rrexpr.for %j = %c0 to %i step %c3 iter_args(%a = %c0, %b = %c1) -> (ui32, ui32) : ui32 {
      %inner = rrexpr.for %k = %j to %i step %c1 iter_args(%s = %a) -> (ui32) : ui32 {
        %sum_1 = rrexpr.add %s, %k : ui32
        rrexpr.yield %sum_1 : ui32
      }
      rrexpr.yield %b, %inner : ui32, ui32
    }
    %v = rrexpr.mul_add %r#0, %c3, %r#1 : ui32"""


def collatz(x):
    return 0 if x == 1 else 1 + collatz(3 * x + 1 if x % 2 else x // 2)


def triangle(i):
    a, b = 0, 1
    for j in range(0, i, 3):
        a, b = b, a + sum(range(j, i))
    return 3 * a + b


def fault(body, size=64, **args):
    with pytest.raises(KernelFault) as caught:
        evaluated(kernel(START + body, size), out=f"zeros:{size}", **args)
    return caught.value


@pytest.mark.parametrize(("body", "meaning"), [(COLLATZ, lambda i: collatz(i + 1)), (TRIANGLE, triangle)])
def test_each_work_item_behaves_as_if_it_ran_alone(body, meaning):
    assert evaluated(kernel(START + body + STORE, 40), out="zeros:40")["out"].tolist() == list(map(meaning, range(40)))
    constants = START.partition("\n")[2]
    module = rr.parse(f"func.func @f(%i: ui32) -> ui32 {{\n{constants}{body}\nfunc.return %v : ui32\n}}")
    assert rr.evaluate(module, "f", [26]) == [meaning(26)]
    assert rr.evaluate(module, "f", [list(range(32))], target="gfx1201") == [list(map(meaning, range(32)))]
    with pytest.raises(rr.Error, match="limit of 5 trips"):
        rr.evaluate(module, "f", [26], max_trips=5)


@pytest.mark.parametrize(
    ("t", "low", "high", "step"),
    [
        ("ui8", 250, 255, 4),
        ("si8", -128, 127, 127),
        ("si32", 5, -5, 1),
        ("ui64", 1, 2**64 - 1, 2**63),
        ("si64", -(2**63), 2**63 - 1, 2**62),
    ],
)
def test_a_counter_never_wraps(t, low, high, step):
    module = f"""func.func @f(%low: {t}, %high: {t}, %step: {t}) -> {t} {{
      %last = rrexpr.for %j = %low to %high step %step iter_args(%a = %step) -> ({t}) : {t} {{
        rrexpr.yield %j : {t}
      }}
      func.return %last : {t}
    }}"""
    assert rr.evaluate(module, "f", [low, high, step]) == [[step, *range(low, high, step)][-1]]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("rrexpr.for %j = %c0 to %c3 step %i : ui32 {}", "step is below 1"),
        ("%q = rrexpr.div %c3, %i : ui32\nrrexpr.for %j = %c0 to %q step %c1 : ui32 {}", "a loop's bounds"),
        ("%q = rrexpr.div %c3, %i : ui32\n%c = rrexpr.cmp eq, %q, %c1 : ui32\nscf.if %c {}", "condition of an if"),
        ("%n = rrexpr.not %i : ui32\nrrexpr.for %j = %c0 to %n step %c1 : ui32 {}", "has 4294967295 trips"),
    ],
)
def test_what_steers_must_make_sense(body, complaint):
    error = fault(body)
    assert complaint in error.message and error.workitem == (0, 0, 0)


def test_an_inactive_work_item_cannot_fault():
    body = """%some = rrexpr.cmp ne, %i, %c0 : ui32
        scf.if %some {
          %q = rrexpr.div %c3, %i : ui32
          %before = rrexpr.sub %i, %c1 : ui32
          rrexpr.for %j = %c0 to %q step %i : ui32 {
            rrexpr.store %j, %out[%before] : !rrexpr.ptr<ui32>, ui32
          }
        }"""
    assert evaluated(kernel(START + body), out=[9] * 3)["out"].tolist() == [2, 0, 0]


def test_the_limit_of_trips_is_exact():
    def run(limit):
        runner = Runner(kernel(START + COLLATZ + STORE, 27), "gfx942", max_trips=limit)
        runner.evaluate(runner.prepare({"out": "zeros:27"}, 1))

    run(collatz(27))
    with pytest.raises(KernelFault, match=r"limit of 110 trips.*work-item \(26, 0, 0\)"):
        run(collatz(27) - 1)


@pytest.mark.parametrize(
    ("operation", "edge", "is_fine"),
    [
        ("rrexpr.barrier", 64, False),
        ("rrexpr.barrier", 128, True),
        ("%r = rrexpr.workgroup_reduce add, %i : ui32", 64, False),
        ("%r = rrexpr.wave_reduce add, %i : ui32", 64, True),
        ("%r = rrexpr.wave_reduce add, %i : ui32", 70, False),
        ("%r = rrexpr.shuffle %i, %c0 : ui32", 70, False),
    ],
)
def test_a_convergent_operation_needs_everyone(operation, edge, is_fine):
    body = f"%edge = rrexpr.constant {edge} : ui32\n%c = rrexpr.cmp lt, %i, %edge : ui32\nscf.if %c {{\n{operation}\n}}"
    if is_fine:
        evaluated(kernel(START + body, 128), out="zeros:1")
    else:
        error = fault(body, 128)
        assert operation in error.place.text and "scf.if" in error.other_place.text
        assert f"work-item ({edge}, 0, 0) of workgroup (0, 0, 0) takes the other side" in error.message


def test_a_barrier_on_a_trip_that_some_do_not_make():
    error = fault("%n = rrexpr.add %i, %c3 : ui32\nrrexpr.for %j = %c0 to %n step %c1 : ui32 {\nrrexpr.barrier\n}")
    assert (
        "on trip 3" in error.message and "work-item (0, 0, 0) of workgroup (0, 0, 0) has left the loop" in error.message
    )


def test_what_an_approximate_condition_decides_is_left_unchecked():
    body = """%other = rrexpr.command_arg "other" : !rrexpr.ptr<ui32>
        %x = rrexpr.convert %i : ui32 to f32
        %root = rrexpr.sqrt %x : f32
        %two = rrexpr.constant 2.0 : f32
        %small = rrexpr.cmp lt, %root, %two : f32
        %v = scf.if %small -> (ui32) {
          rrexpr.store %c1, %other[%i] : !rrexpr.ptr<ui32>, ui32
          scf.yield %c1 : ui32
        } else {
          scf.yield %c3 : ui32
        }"""
    runner = Runner(kernel(START + body + STORE, 6), "gfx942")
    after = runner.evaluate(runner.prepare({"out": "zeros:6", "other": "zeros:6"}, 1))
    assert compare(after["out"], np.array([1, 1, 1, 1, 1, 3], "u4").view("u1")) == 1
    assert compare(after["other"], np.array([1, 1, 1, 1, 1, 0], "u4").view("u1")) == 6


def test_a_trace_follows_the_trips():
    runner = Runner(kernel(START + TRIANGLE + STORE), "gfx942")
    launch, values = runner.prepare({"out": "zeros:64"}, 1), find_values(runner, ["%r"])
    lines = [line.partition(", ")[2] or line.partition(": ")[2] for line in trace(runner, launch, values, 4)]
    sums = [f"trip 0, {k}: %sum_1 = {total} : ui32" for k, total in enumerate([0, 1, 3, 6])]
    assert [line for line in lines if "%sum_1" in line] == [*sums, "trip 1, 0: %sum_1 = 4 : ui32"]
    assert lines[-2:] == ["%r#0 = 6 : ui32", "%r#1 = 4 : ui32"]
    long = list(trace(runner, launch, values, 63))
    assert len(long) == 401 and "lines are left out" in long[200]
