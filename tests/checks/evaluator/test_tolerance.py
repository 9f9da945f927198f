"""Tolerances admit every right answer, and little else."""

import math
import random

import numpy as np
import pytest

from rocroller_dialect.checks.evaluator import exact
from rocroller_dialect.checks.evaluator.bounds import spanning, unbounded
from rocroller_dialect.checks.evaluator.floats import decode, encode, epsilon
from rocroller_dialect.checks.evaluator.operations import compute
from rocroller_dialect.checks.evaluator.value import Value
from rocroller_dialect.core.datatypes import (
    BF8,
    BF16,
    E8M0,
    F16,
    F32,
    F64,
    FP4,
    FP8,
    FP8_FNUZ,
    I1,
    SI8,
    SI16,
    UI8,
    UI16,
    UI32,
    vector,
)

ROWS = 150
SPECIAL = [0.0, -0.0, 1.0, -1.0, 3.0, 1e-7, -1e-7, 0.01, 250.0, 500.0, -6e4, math.inf, -math.inf, math.nan]


@pytest.fixture(autouse=True)
def quiet():
    with np.errstate(all="ignore"):
        yield


def floats(t, *numbers):
    return Value(t, encode(np.array(numbers, float)[:, None], t))


def ends(value):
    return [exact.as_numbers(end, value.type.scalar).ravel().tolist() for end in value.bounds.ends(value.type.scalar)]


def vague(t, rng):
    """A value whose bounds span three samples, and the samples."""
    if t.is_float:
        samples = [floats(t, *rng.choices(SPECIAL, k=ROWS)).data for _ in range(3)]
    else:
        numbers = [t.wrap(n) for n in (0, 1, 2, 5, 11, -1, -3, 100, t.min, t.max)]
        samples = [Value.of(rng.choices(numbers, k=ROWS), t).data for _ in range(3)]
    sure = np.array([[rng.random() < 0.3] for _ in range(ROWS)])
    samples = [np.where(sure, samples[0], sample) for sample in samples]
    return Value(t, samples[0]).within(spanning(samples, t)), samples


CASES = [
    *((op, F16, [F16, F16], ()) for op in ("add", "sub", "mul", "div", "min", "max")),
    *((op, F16, [F16], ()) for op in ("neg", "abs", "trunc", "exp", "exp2", "log2", "sqrt", "rsqrt", "rcp")),
    *((op, t, [t, t], ()) for op in ("add", "sub", "mul", "min", "max", "and", "div") for t in (SI8, UI8)),
    *((op, I1, [I1, I1], ()) for op in ("and", "or", "xor")),
    *(("cmp", I1, [t, t], (predicate,)) for predicate in ("lt", "ge", "eq", "ne") for t in (F16, SI8)),
    *(("convert", t, [F16], (False,)) for t in (F32, BF16, FP8, BF8, FP8_FNUZ, FP4, E8M0, SI8, UI32, I1)),
    *(("convert", t, [s], (False,)) for t in (F16, FP8, E8M0, UI8, SI8, I1) for s in (SI16, FP8_FNUZ, I1)),
    *(("reinterpret", t, [s], ()) for s, t in ((F16, SI16), (F16, BF16), (UI16, F16), (SI16, UI16), (FP8, E8M0))),
    ("convert", FP8, [F16], (True,)),
    ("sr_convert", FP8, [F32, UI32], ()),
    ("mul_add", F16, [F16] * 3, ()),
    ("neg", SI8, [SI8], ()),
    ("select", F16, [I1, F16, F16], ()),
    ("concatenate", F32, [F16, UI16], ()),
]


@pytest.mark.parametrize(("op", "t", "types", "attrs"), CASES, ids=str)
def test_bounds_hold_the_result_for_any_operands_within_theirs(op, t, types, attrs):
    rng = random.Random(f"{op} {t} {types} {attrs}")
    operands, samples = zip(*(vague(s, rng) for s in types))
    result = compute(op, t, operands, attrs)
    for _ in range(20):
        chosen = [Value(s, rng.choice(column)) for s, column in zip(types, samples)]
        actual = compute(op, t, chosen, attrs)
        right = result.bounds.admit(actual.data, t) | (actual.data == result.data) | actual.undefined
        assert right.all()


@pytest.mark.parametrize("t", [F16, BF16, F32, F64], ids=str)
@pytest.mark.parametrize(
    ("op", "x", "true", "epsilons"),
    [
        ("exp2", 3, 8, 4),
        ("exp", 2, math.e**2, 8),
        ("rcp", 0.25, 4, 4),
        ("sqrt", 9, 3, 4),
        ("rsqrt", 4, 0.5, 4),
        ("log2", 8, 3, 4),
    ],
)
def test_an_approximate_operation_has_its_stated_error(op, x, true, epsilons, t):
    [low], [high] = ends(compute(op, t, [floats(t, x)]))
    for error in (true - low, high - true):
        assert epsilons - 0.5 <= error / true / epsilon(t) <= epsilons + (2 if t is F64 else 0.5)


def test_log2_near_one_has_an_absolute_error():
    [low], [high] = ends(compute("log2", F32, [floats(F32, 1)]))
    assert (low, high) == (-4 * epsilon(F32), 4 * epsilon(F32))


def test_subnormals_may_be_flushed_and_special_values_are_exact():
    assert ends(compute("exp2", F32, [floats(F32, -130)]))[0] == [0]
    assert ends(compute("rsqrt", F32, [floats(F32, 1e-40)]))[1] == [math.inf]
    assert compute("exp", F32, [floats(F32, -math.inf, math.inf, 1000)]).tolerance is None


def test_exact_arithmetic_has_no_tolerance():
    assert compute("div", F32, [floats(F32, 1, 1), floats(F32, 3, 0)]).tolerance is None


def test_an_error_that_rounding_hides_is_gone():
    near_eight = compute("exp2", F32, [floats(F32, 3)])
    assert near_eight.tolerance is not None
    assert compute("convert", F16, [near_eight], (False,)).tolerance is None
    assert compute("cmp", I1, [near_eight, floats(F32, 9)], ("lt",)).tolerance is None
    assert ends(compute("convert", SI8, [near_eight], (False,))) == [[7], [8]]
    assert ends(compute("cmp", I1, [near_eight, floats(F32, 8)], ("lt",))) == [[0], [1]]


def test_the_sign_of_the_lesser_zero_is_free():
    zero = compute("min", F32, [floats(F32, 0.0), floats(F32, -0.0)])
    assert zero.bounds.admit(floats(F32, 0.0, -0.0, 1e-45).data, F32).ravel().tolist() == [True, True, False]
    assert ends(compute("div", F32, [floats(F32, 1), zero])) == [[-math.inf], [math.inf]]
    assert compute("add", F32, [floats(F32, 1), zero]).tolerance is None


def test_a_computed_nan_has_any_payload_but_a_moved_one_keeps_its_own():
    made = compute("sub", F32, [floats(F32, math.inf)] * 2)
    assert not made.bounds.admit(floats(F32, math.inf, 0).data, F32).any()
    assert unbounded(compute("reinterpret", UI32, [made]).bounds, UI32).all()
    moved = compute("select", F32, [Value.of([1], I1), Value.of([0x7F80_0001], F32), made])
    assert compute("reinterpret", UI32, [moved]).tolerance is None


def test_bounds_survive_packing_into_a_vector():
    rough, sure = compute("rcp", F16, [floats(F16, 3)]), floats(F16, 5)
    pair = compute("concatenate", vector(2, F16), [rough, sure])
    four = compute("concatenate", vector(4, F16), [pair, Value.of([7], UI32)])
    assert four.loose.tolist() == [[True, False, False, False]]
    assert ends(compute("element", F16, [four], (0,))) == ends(rough)
    assert decode(four.data, F16)[0, 1] == 5
