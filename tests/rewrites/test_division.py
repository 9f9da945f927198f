"""Division by constant and launch-time divisors, against Python's own integers."""

import random

import pytest
from support.passes import argument, operators, rewritten, run_passes, unknown

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import INTEGERS, SI32, UI32
from rocroller_dialect.graph.evaluate import evaluate
from rocroller_dialect.graph.expr import postorder
from rocroller_dialect.graph.lift import lift_launch
from rocroller_dialect.ops.parsing import verify
from rocroller_dialect.rewrites.fast_division import FAST_DIVISION


def divisors(t):
    near_powers = [(1 << k) + step for k in (1, 3, t.bits // 2, t.bits - 2, t.bits - 1) for step in (-1, 0, 1)]
    return sorted({t.wrap(sign * d) for d in (5, 10, 641, t.max, *near_powers) for sign in (1, -1)} - {0})


def dividends(t, d):
    multiples = (k * d + step for k in (1, -1, t.max // d, t.min // d) for step in (-1, 0, 1))
    return {t.wrap(x) for x in (0, 1, -1, t.min, t.max, random.Random(d).getrandbits(64), *multiples)}


def exact(x, d, t):
    quotient = abs(x) // abs(d) * (1 if (x < 0) == (d < 0) else -1)
    return [t.wrap(quotient), x - quotient * d]


@pytest.mark.parametrize("t", INTEGERS, ids=str)
@pytest.mark.parametrize("kind", ["constant", "launch", "launch with a range"])
def test_quotient_and_remainder(t, kind):
    x = unknown(t)
    for d in divisors(t):
        bounds = (min(d, 2), max(d, 0)) if kind == "launch with a range" else None
        divisor = d if kind == "constant" else argument("d", t, bounds)
        results = rewritten(FAST_DIVISION, x / divisor, x % divisor)
        assert not {"div", "rem"} & {expr.op for expr in postorder(results)}
        for dividend in dividends(t, d):
            values = evaluate(results, {x: dividend, divisor: d}.get)
            assert [values[result] for result in results] == exact(dividend, d, t), (dividend, d)


@pytest.mark.parametrize("t", [SI32, UI32], ids=str)
def test_zero_and_per_lane_divisors_stay(t):
    x = unknown(t)
    kept = [x / 0, x % 0, x.like(0) / 0, x / unknown(t, 1)]
    assert rewritten(FAST_DIVISION, *kept) == kept


def kernel(t, divisor):
    return f"""
    rrexpr.kernel @k workgroup_size [64, 1, 1] {{
      %p = rrexpr.command_arg "p" : !rrexpr.ptr<{t}>
      %n = rrexpr.command_arg "n" : {t}
      %three = rrexpr.constant 3 : {t}
      %i = rrexpr.workitem_id x : ui32
      %x = rrexpr.load %p[%i] : !rrexpr.ptr<{t}>, ui32
      %d = rrexpr.{divisor} : {t}
      %q = rrexpr.div %x, %d : {t}
      %r = rrexpr.rem %q, %d : {t}
      rrexpr.store %r, %p[%i] : !rrexpr.ptr<{t}>, ui32
    }}"""


def named(module, name):
    return next(result for op in module.walk() for result in op.results if result.name_hint == name)


def arguments(module):
    return list(lift_launch(module.body.block.first_op).arguments)


@pytest.mark.parametrize("t", ["ui32", "si32", "ui64", "si64"])
@pytest.mark.parametrize("divisor", ["add %n, %three", "div %n, %three"])
def test_a_divisor_costs_two_arguments_whether_or_not_it_was_enabled(t, divisor):
    module = rr.parse(kernel(t, divisor))
    rr.enable_divide_by(named(module, "d"))
    rr.enable_divide_by(named(module, "d"))
    expected = ["MagicMultiple_0", "MagicShiftAndSign_1" if t[0] == "s" else "MagicShifts_1"]
    assert arguments(module) == expected
    for text in (str(module), kernel(t, divisor)):
        divided = run_passes(text, "rr-fast-division")
        assert sorted(name[:-1] for name in arguments(divided)) == [name[:-1] for name in expected]
        assert not any(name.startswith(("magic", "div", "rem")) for name in operators(divided.body.block.first_op.body))


@pytest.mark.parametrize(
    ("t", "d", "expected"),
    [
        ("ui32", 7, [613566757, 2, None, 0]),
        ("ui32", 1, [0, -(2**31), None, 2**31]),
        ("si32", -5, [-858993459, 2, -1, None]),
        ("si64", 8, [0, 3, 0, None]),
    ],
)
def test_the_parameters_of_a_constant(t, d, expected):
    module = rr.parse(kernel(t, f"constant {d}"))
    params = rr.get_magic_division_params(named(module, "d"))
    verify(module)
    assert [value and value.owner.attrs[0] for value in params] == expected
    assert arguments(module) == []


def test_the_parameters_of_a_launch_time_divisor_are_arguments_in_a_kernel():
    module = rr.parse(kernel("ui32", "add %n, %three"))
    params = rr.get_magic_division_params(named(module, "d"))
    verify(module)
    assert [value.owner.attrs[0] for value in params[:2]] == arguments(module) == ["MagicMultiple_0", "MagicShifts_1"]


def test_the_parameters_are_computed_in_place_in_a_function():
    module = rr.parse('func.func @f() -> si32 {\n%d = rrexpr.command_arg "d" : si32\nfunc.return %d : si32\n}')
    divisor = named(module, "d")
    divisor.owner.parent.last_op.operands = [rr.get_magic_division_params(divisor).sign]
    assert [rr.evaluate(module, "f", command_args={"d": d}) for d in (-7, 7)] == [[-1], [0]]


@pytest.mark.parametrize(
    ("t", "name", "message"),
    [("ui32", "x", "known at launch"), ("ui16", "n", "32 or 64 bits"), ("ui32", "p", "integer")],
)
def test_a_divisor_that_has_no_magic_is_refused(t, name, message):
    module = rr.parse(kernel(t, "constant 1"))
    with pytest.raises(rr.Error, match=message):
        rr.enable_divide_by(named(module, name))
