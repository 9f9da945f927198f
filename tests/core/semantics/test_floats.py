"""Floating point against NumPy, ml_dtypes and exact fractions."""

import math
import operator
import random
from fractions import Fraction
from itertools import pairwise, product

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.operations import PREDICATES, sample

from rocroller_dialect.core import datatypes as types
from rocroller_dialect.core.datatypes import (
    BF16,
    E8M0,
    EIGHT_BIT_FLOATS,
    F16,
    F32,
    F64,
    FLOATS,
    I1,
    NARROW_FLOATS,
    UI32,
)
from rocroller_dialect.core.semantics import floats
from rocroller_dialect.core.semantics.scalar import compute

DTYPES = {
    F16: np.float16,
    BF16: ml_dtypes.bfloat16,
    F32: np.float32,
    F64: np.float64,
    types.FP8: ml_dtypes.float8_e4m3fn,
    types.BF8: ml_dtypes.float8_e5m2,
    types.FP8_FNUZ: ml_dtypes.float8_e4m3fnuz,
    types.BF8_FNUZ: ml_dtypes.float8_e5m2fnuz,
    types.FP6: ml_dtypes.float6_e2m3fn,
    types.BF6: ml_dtypes.float6_e3m2fn,
    types.FP4: ml_dtypes.float4_e2m1fn,
    E8M0: ml_dtypes.float8_e8m0fnu,
}


@pytest.fixture(autouse=True, scope="module")
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def array(bits, t):
    return np.array(bits, f"u{t.size}").view(DTYPES[t])


def spelled(values):
    """As text, so that every NaN is equal and the zeros differ."""
    return [repr(value) for value in values.astype(np.float64).tolist()]


def bits_of(number, t):
    return int(np.array(number, np.float64).astype(DTYPES[t]).view(f"u{t.size}"))


def edges(t):
    info = ml_dtypes.finfo(DTYPES[t])
    sizes = (0, 1, 3, 1 + float(info.eps), info.smallest_subnormal, info.tiny, info.max, math.inf, math.nan)
    return [bits_of(sign * float(size), t) for size in sizes for sign in (1, -1)]


def nearest(exact, t):
    """A non-zero fraction rounded to even in `t`, as a Python float."""
    info = ml_dtypes.finfo(DTYPES[t])
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    size = round(abs(exact) / unit) * unit
    return (math.inf if size > float(info.max) else float(size)) * (-1 if exact < 0 else 1)


@pytest.mark.parametrize("t", [F16, BF16, *NARROW_FLOATS], ids=str)
def test_every_bit_pattern_decodes(t):
    patterns = range(1 << t.bits)
    assert [repr(floats.decode(bits, t)) for bits in patterns] == spelled(array(patterns, t))


@pytest.mark.parametrize("t", [F16, BF16, *NARROW_FLOATS], ids=str)
def test_rounding_at_every_boundary(t):
    values = array(range(1 << t.bits), t).astype(np.float64)
    grid = np.unique(np.abs(values[np.isfinite(values)]))
    grid = np.append(grid, 2 * grid[-1] - grid[-2] if t is not E8M0 else 2 * grid[-1])
    middles = ((grid[1:] + grid[:-1]) / 2).astype(np.float32)
    # Of the 16-bit types, both ends and a stride that meets odd and even neighbours.
    middles = np.concatenate([middles[:200], middles[200:-200:37], middles[200:][-200:]])
    # ml_dtypes rounds every subnormal f32 above 2^-127 up to 2^-126, and not to the nearer power.
    middles = middles[1:] if t is E8M0 else middles
    sizes = np.concatenate([np.nextafter(middles, 0), middles, np.nextafter(middles, np.inf), [0, np.inf, 3e38]])
    inputs = np.concatenate([sizes, -sizes]).astype(np.float32)
    ours = [compute("convert", t, [bits], [F32], [False]) for bits in inputs.view(np.uint32).tolist()]
    assert spelled(array(ours, t)) == spelled(inputs.astype(DTYPES[t]))


@pytest.mark.parametrize("t", [F16, BF16, *EIGHT_BIT_FLOATS], ids=str)
def test_saturation(t):
    largest = float(ml_dtypes.finfo(DTYPES[t]).max)
    inputs = [bits_of(number, F64) for number in (1e300, -1e300, math.inf, math.nan, 1.0)]
    ours = [compute("convert", t, [bits], [F64], [True]) for bits in inputs]
    assert spelled(array(ours, t)) == spelled(np.array([largest, -largest, largest, math.nan, 1.0]))


@pytest.mark.parametrize("t", FLOATS, ids=str)
def test_arithmetic_and_comparisons(t):
    rng = random.Random(t.name)
    pairs = [*product(edges(t), repeat=2)]
    pairs += [(a := rng.getrandbits(t.bits), a ^ sample(t.unsigned, rng)) for _ in range(500)]
    a, b = (array(column, t) for column in zip(*pairs))
    for op, function in {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide}.items():
        assert spelled(array([compute(op, t, pair, [t, t]) for pair in pairs], t)) == spelled(function(a, b))
    for op, function in {"neg": np.negative, "abs": np.abs, "sqrt": np.sqrt, "rcp": np.reciprocal}.items():
        assert spelled(array([compute(op, t, pair[:1], [t]) for pair in pairs], t)) == spelled(function(a))
    # Multiplying makes a signalling NaN quiet, which `fmin` would otherwise return.
    a, b = a.astype(np.float64) * 1, b.astype(np.float64) * 1
    for op, function in {"min": np.fmin, "max": np.fmax}.items():
        ours = array([compute(op, t, pair, [t, t]) for pair in pairs], t).astype(np.float64)
        np.testing.assert_array_equal(ours, function(a, b))
    for name in PREDICATES:
        assert [compute("cmp", I1, pair, [t, t], [name]) for pair in pairs] == getattr(operator, name)(a, b).tolist()


@pytest.mark.parametrize("t", FLOATS, ids=str)
def test_approximate_functions(t):
    inputs = edges(t) + [bits_of(number / 7, t) for number in range(-60, 60)]
    info = ml_dtypes.finfo(DTYPES[t])
    for op, function in {"exp": np.exp, "exp2": np.exp2, "log2": np.log2, "rsqrt": lambda a: 1 / np.sqrt(a)}.items():
        ours = array([compute(op, t, [bits], [t]) for bits in inputs], t).astype(np.float64)
        theirs = function(array(inputs, t).astype(np.float64)).astype(DTYPES[t]).astype(np.float64)
        np.testing.assert_allclose(ours, theirs, rtol=float(info.eps))


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.sampled_from(FLOATS), st.randoms(use_true_random=True), st.integers(-3, 3), st.booleans())
def test_mul_add_rounds_once(t, rng, distance, cancels):
    bits = [rng.getrandbits(t.bits) for _ in range(3)]
    a, b, _ = array(bits, t).astype(np.float64).tolist()
    if cancels:
        bits[2] = (bits_of(-a * b, t) + distance) & t.mask
    c = float(array(bits[2], t))
    if all(map(math.isfinite, (a, b, c))) and (exact := Fraction(a) * Fraction(b) + Fraction(c)):
        assert spelled(array([compute("mul_add", t, bits, [t] * 3)], t)) == [repr(nearest(exact, t))]


def test_mul_add_on_special_values():
    triples = list(product([bits_of(v, F32) for v in (0.0, -0.0, 1, -1, 2.0**127, math.inf, math.nan)], repeat=3))
    a, b, c = (array(column, F32).astype(np.float64) for column in zip(*triples))
    ours = array([compute("mul_add", F32, triple, [F32] * 3) for triple in triples], F32)
    assert spelled(ours) == spelled((a * b + c).astype(np.float32))
    huge = bits_of(1e300, F64)
    assert compute("mul_add", F64, [huge, huge, bits_of(-math.inf, F64)], [F64] * 3) == bits_of(-math.inf, F64)


@pytest.mark.parametrize("t", FLOATS, ids=str)
def test_conversions_with_integers(t):
    rng = random.Random(t.name)
    for s in types.INTEGERS:
        ties = [s.wrap((1 << 62) + (1 << k) + 1) for k in (9, 38, 54)]
        for value in filter(None, [s.min, s.max, *ties, *(sample(s, rng) for _ in range(60))]):
            assert float(array(compute("convert", t, [value], [s], [False]), t)) == nearest(Fraction(value), t)
        for bits in edges(t) + [bits_of(number, t) for number in (s.max, s.max + 1, s.min - 1, 2.75, -2.75)]:
            number = float(array(bits, t))
            expected = (
                0 if math.isnan(number) else s.max if number > s.max else s.min if number < s.min else int(number)
            )
            assert compute("convert", s, [bits], [t], [False]) == expected
            assert compute("convert", I1, [bits], [t], [False]) == (number != 0)


@pytest.mark.parametrize("t", EIGHT_BIT_FLOATS, ids=str)
def test_stochastic_rounding_goes_up_as_often_as_the_value_is_near(t):
    values = array(range(128), t).astype(np.float64)
    for (below, above), sign in product(pairwise(values[np.isfinite(values)].tolist()), (1, -1)):
        bits = bits_of(sign * (below + (above - below) / 4), F32)
        ours = [compute("sr_convert", t, [bits, seed], [F32, UI32]) for seed in (0, (3 << 30) - 1, 3 << 30, UI32.max)]
        assert array(ours, t).astype(np.float64).tolist() == [sign * below] * 2 + [sign * above] * 2
