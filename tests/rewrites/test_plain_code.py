"""The rewrites in plain code. Each has a test of its name here, in place of a proof."""

import math
from itertools import product

import pytest
from support.expressions import assert_refines
from support.passes import after_passes, rewritten, unknown

from rocroller_dialect.core.datatypes import (
    BF16,
    BUFFER,
    F16,
    F32,
    F64,
    FLOATS,
    FP8,
    I32,
    SI8,
    SI16,
    SI32,
    SI64,
    UI8,
    UI16,
    UI32,
    UI64,
    vector,
)
from rocroller_dialect.core.semantics import floats
from rocroller_dialect.graph.evaluate import evaluate
from rocroller_dialect.graph.expr import concatenate, constant, number, postorder
from rocroller_dialect.rewrites.lower_exponential import LOWER_EXPONENTIAL
from rocroller_dialect.rewrites.simplify import SIMPLIFY

SPECIAL = (0.0, -0.0, 1.0, -1.5, 1e-7, 3e4, math.inf, -math.inf, math.nan)


def simplified(expr):
    (result,) = rewritten(SIMPLIFY, expr)
    assert_refines([expr], [result], trials=6)
    return result


def at(expr, x, value):
    return floats.decode(evaluate([expr], lambda leaf: floats.encode(value, x.type))[expr], expr.type)


def assert_same_on_special_values(before, after, x):
    for value in SPECIAL:
        assert repr(at(before, x, value)) == repr(at(after, x, value))


@pytest.mark.parametrize("t", [SI64, UI64])
def test_concatenate_drop_unread(t):
    parts = [unknown(part, index) for index, part in enumerate((SI8, UI8, F16, SI32))]
    whole = concatenate(parts, t)
    for offset, width, result in product((0, 3, 8, 16, 20, 32, 40), (1, 5, 8, 16, 24), (SI16, UI32, SI64)):
        if width <= result.bits:
            left = postorder([simplified(whole.extract(offset, width, result))])
            if offset >= 32:
                assert [part for part in parts if part in left] == parts[3:]
    assert parts[2] not in postorder([simplified(whole.extract(4, 8, UI16))])


def test_concatenate_element():
    pair, word, last = unknown(vector(2, F16)), unknown(UI32, 1), unknown(UI16, 2)
    whole = concatenate([pair, word, last], vector(5, F16))
    expected = [pair.element(0), pair.element(1), whole.element(2), whole.element(3), last.reinterpret(F16)]
    assert [simplified(whole.element(index)) for index in range(5)] == expected


def test_concatenate_rejoin():
    x, other, pair = unknown(SI64), unknown(UI64, 1), unknown(vector(2, F32), 2)
    low, high = x.extract(0, 32, UI32), x.extract(32, 32, I32)
    assert simplified(concatenate([low, high], SI64)) is x
    assert simplified(concatenate([x.convert(UI32), high, other], BUFFER)) is concatenate([x, other], BUFFER)
    assert simplified(concatenate([pair.element(0), pair.element(1)], pair.type)) is pair
    for parts in (
        [high, low],
        [low, low],
        [low, other.extract(32, 32, UI32)],
        [x.extract(0, 31, UI32), high],
        [unknown(UI16).convert(UI32), high],
        [unknown(F64).convert(UI32), high],
    ):
        assert simplified(concatenate(parts, SI64)) is concatenate(parts, SI64)


@pytest.mark.parametrize("t", [UI64, SI64, F64])
def test_concatenate_split_constants(t):
    x, wide = unknown(UI64), constant(0xFEDCBA9801234567, UI64).reinterpret(t)
    before = concatenate([x, wide], BUFFER)
    (after,) = after_passes(["split-concatenate"], before)
    assert after.args == (x, constant(0x01234567, I32), constant(0xFEDCBA98, I32))
    assert_refines([before], [after])


@pytest.mark.parametrize("t", FLOATS)
def test_float_constant_right(t):
    x, c = unknown(t), number(-1.5, t)
    tests = [c.compare(predicate, x).convert(t) for predicate in ("lt", "le", "gt", "ge", "eq", "ne")]
    for before in (*(c.apply(op, x) for op in ("add", "mul", "min", "max")), *tests):
        after = simplified(before)
        assert (after.args[0] if before in tests else after).args == (x, c)
        assert_same_on_special_values(before, after, x)


@pytest.mark.parametrize("t", FLOATS)
def test_float_neutral(t):
    x = unknown(t)
    for before in (x * 1, x / 1, x - 0, x + number(-0.0, t)):
        assert simplified(before) is x
        assert_same_on_special_values(before, x, x)
    for before in (x * 0, x + 0, x - number(-0.0, t), x - x, x / x, number(1, t) / x):
        assert simplified(before) is before


@pytest.mark.parametrize("t", FLOATS)
def test_float_neg_neg(t):
    x = unknown(t)
    assert simplified((-x).apply("neg")) is x
    assert_same_on_special_values((-x).apply("neg"), x, x)


def test_float_widen_then_convert():
    for source, middle, result in product(FLOATS, FLOATS, (*FLOATS, FP8)):
        x = unknown(source)
        before = x.convert(middle).convert(result)
        after = simplified(before)
        if middle is not source and middle is not result:
            assert after is (x.convert(result) if middle.bits > source.bits else before)
        assert_same_on_special_values(before, after, x)


@pytest.mark.parametrize(
    ("t", "epsilon", "limit"),
    [(F16, 2**-10, 11.086), (BF16, 2**-7, 88.5), (F32, 2**-23, 88.72283), (F64, 2**-52, 709.7)],
)
def test_float_exp_as_exp2(t, epsilon, limit):
    x = unknown(t)
    (after,) = rewritten(LOWER_EXPONENTIAL, x.apply("exp"))
    assert "exp" not in [expr.op for expr in postorder([after])]
    for step in range(-340, 401):
        value = floats.decode(floats.encode(limit * step / 400, t), t)
        # The evaluator's `exp2` is off by half an epsilon, so this leaves the hardware's most of its four.
        assert at(after, x, value) == pytest.approx(math.exp(value), rel=(1 + 2 * abs(value)) * epsilon, abs=0)
    assert (at(after, x, -math.inf), at(after, x, math.inf)) == (0, math.inf)
