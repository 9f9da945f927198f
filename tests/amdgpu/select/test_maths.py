"""The mathematical functions in the simulator, against NumPy's doubles: every `f16`, and `f32` densely."""

import math

import ml_dtypes
import numpy as np
import pytest
from support.kernels import check, kernel

from rocroller_dialect import builder as rb

DTYPES = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64}
TARGETS = {"f16": "gfx950", "bf16": "gfx90a", "f32": "gfx942", "f64": "gfx1201"}
EDGES = [0, 0.5, 0.625, 1, 1.5, 2, 2.5, 3, 4, 6, 88.7, 709.7, 2**23, 2**24, 2**52, 2**53, math.inf, math.nan]
SIZE = 1024

FUNCTIONS = {
    "log": np.log,
    "log1p": np.log1p,
    "expm1": np.expm1,
    "tanh": np.tanh,
    "erf": np.vectorize(math.erf),
    "sin": np.sin,
    "cos": np.cos,
}
ROUNDINGS = {
    "floor": np.floor,
    "ceil": np.ceil,
    "roundeven": np.rint,
    "round": lambda x: np.where(abs(x - np.trunc(x)) == 0.5, x + np.copysign(0.5, x), np.rint(x)),
}

every_type = pytest.mark.parametrize("t", DTYPES)


@pytest.fixture(autouse=True)
def quietly():
    with np.errstate(all="ignore"):
        yield


def edges(t):
    info = ml_dtypes.finfo(DTYPES[t])
    values = np.array([*EDGES, info.max, info.tiny, info.smallest_subnormal, info.eps], np.float64).astype(DTYPES[t])
    bits = values.view(f"u{values.itemsize}")
    beside = np.concatenate([bits, bits + 1, np.maximum(bits, 1) - 1]).view(DTYPES[t])
    return np.concatenate([beside, -beside])


def samples(t, count, seed=0):
    """The edges, any patterns of bits, and ordinary numbers."""
    rng, dtype = np.random.default_rng(seed), np.dtype(DTYPES[t])
    ordinary = [rng.uniform(-7, 7, count), rng.uniform(-1.2, 1.2, count), np.arange(count) * np.pi / 2]
    patterns = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype)
    return np.concatenate([edges(t), patterns, *(each.astype(dtype) for each in ordinary)])


def inputs(t):
    return (
        np.arange(1 << 16, dtype=np.uint16).view(np.float16) if t == "f16" else samples(t, 6000 if t == "f32" else 220)
    )


def pairs(t, count):
    a, b = np.meshgrid(edges(t)[::2], edges(t)[::3])
    shuffled = np.random.default_rng(1).permutation(samples(t, count, 2))
    return np.concatenate([a.ravel(), samples(t, count)]), np.concatenate([b.ravel(), shuffled])


def simulated(function, t, *columns):
    """The results as doubles. The evaluator's own tolerance is checked on the way."""
    count, groups = len(columns[0]), -(-len(columns[0]) // SIZE)
    k, pointer = rb.Kernel("k", workgroup_size=SIZE, max_workgroups=groups), rb.pointer(getattr(rb, t))
    at = k.workgroup_id.x * SIZE + k.workitem_id.x
    args = {name: np.resize(column, groups * SIZE) for name, column in zip("ab", columns)}
    k.arg("out", pointer)[at] = function(*(k.arg(name, pointer)[at] for name in args))
    out = check(k.module(), TARGETS[t], workgroups=groups, out=f"zeros:{groups * SIZE}", **args)["out"]
    return out[:count].astype(np.float64)


def epsilons(got, wanted, t, least=0):
    """The error, relative to the result or to `least`. Zeros, infinities and NaNs must be the same."""
    info = ml_dtypes.finfo(DTYPES[t])
    is_special = ~np.isfinite(wanted) | (wanted == 0)
    assert_same(got[is_special], wanted[is_special])
    got, wanted = (side.clip(-float(info.max), float(info.max)) for side in (got, wanted))
    is_flushed = (abs(wanted) < float(info.tiny)) & (abs(got) <= float(info.tiny))
    error = abs(got - wanted) / np.maximum(abs(wanted), least) / float(info.eps)
    return np.where(is_special | is_flushed, 0, error)


def assert_same(got, wanted):
    np.testing.assert_array_equal(got, wanted)
    assert np.all((np.signbit(got) == np.signbit(wanted)) | np.isnan(wanted))


@every_type
@pytest.mark.parametrize("op", FUNCTIONS)
def test_functions_keep_their_bounds(op, t):
    values = inputs(t)
    x = values.astype(np.float64)
    least = abs(x) >= 1 if op in ("sin", "cos") else 0
    error = epsilons(simulated(getattr(rb, op), t, values), FUNCTIONS[op](x), t, least)
    assert np.all(error <= (4 + 2 * np.fmax(x, 0) if op == "expm1" else 4))


@every_type
def test_powers_keep_their_bound(t):
    a, b = pairs(t, 500)
    x, y = a.astype(np.float64), b.astype(np.float64)
    wanted = np.where((x == 1) | (y == 0), 1, x**y)  # NumPy lets a signalling NaN win.
    assert np.all(epsilons(simulated(rb.pow, t, a, b), wanted, t) <= 4 + 2 * np.nan_to_num(abs(y * np.log(abs(x)))))


@pytest.mark.parametrize("exponent", [-1, 0.5, 1, 2, 3, 4])
def test_constant_exponents(exponent):
    values = samples("f32", 200)
    x = values.astype(np.float64)
    wanted = np.array([math.inf if base == -math.inf and exponent == 0.5 else base**exponent for base in x])
    error = epsilons(simulated(lambda base: rb.pow(base, exponent), "f32", values), wanted, "f32")
    assert np.all(error <= 4 + 2 * np.nan_to_num(abs(exponent * np.log(abs(x)))))


@every_type
@pytest.mark.parametrize("op", ROUNDINGS)
def test_roundings_are_exact(op, t):
    values = inputs(t) if t == "f16" else np.append(samples(t, 200), (np.arange(-20, 20) / 2).astype(DTYPES[t]))
    assert_same(simulated(getattr(rb, op), t, values), ROUNDINGS[op](values.astype(np.float64)))


@every_type
def test_remainders_are_exact(t):
    a, b = pairs(t, 100)
    assert_same(simulated(rb.fmod, t, a, b), np.fmod(a.astype(np.float64), b.astype(np.float64)))


@pytest.mark.parametrize("target", ["gfx942", "gfx950", "gfx1201"])
@every_type
def test_extremes_that_keep_a_nan(t, target):
    values = np.array([0, -0.0, 1, -1, math.inf, -math.inf, math.nan, 3e-5], DTYPES[t])
    body = f"""
        %p = rrexpr.command_arg "p" : !rrexpr.ptr<{t}>
        %q = rrexpr.command_arg "q" : !rrexpr.ptr<{t}>
        %a = rrexpr.load %p[%i] : !rrexpr.ptr<{t}>, ui32
        %b = rrexpr.load %q[%i] : !rrexpr.ptr<{t}>, ui32
        %least = rrexpr.minimum %a, %b : {t}
        %most = rrexpr.maximum %a, %b : {t}
        rrexpr.store %least, %p[%i] : !rrexpr.ptr<{t}>, ui32
        rrexpr.store %most, %q[%i] : !rrexpr.ptr<{t}>, ui32"""
    a, b = values.repeat(8), np.tile(values, 8)
    got = check(kernel(body), target, p=a, q=b)
    for name, pick in (("p", min), ("q", max)):
        for x, y, result in zip(*(map(float, each) for each in (a, b, got[name]))):
            expected = math.nan if x != x or y != y else pick(x, y, key=lambda v: (v, math.copysign(1, v)))
            assert str(result) == str(expected)


def test_the_ends_of_ranges_are_met_exactly():
    x = np.array([0, 10, math.inf], np.float32)
    assert simulated(rb.cos, "f32", x)[0] == 1
    assert [simulated(function, "f32", x).tolist() for function in (rb.tanh, rb.erf)] == [[0, 1, 1]] * 2
