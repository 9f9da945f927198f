"""Floating-point arithmetic as the hardware does it, on arrays of float16, float32 or float64."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .wave import Array

_WORST_F32_ERROR = 0.35
"""In ulps, before rounding adds another half. AMD promises 1 ulp."""
_WORST_F64_ERROR = 2.0**-24
"""Relative: between 2**28 and 2**29 ulps. AMD promises 2**29."""


def bits_of(values: Array) -> Array:
    """The same bits, as unsigned integers."""
    return values.view(f"u{values.itemsize}")


def flush(values: Array) -> Array:
    """With each subnormal replaced by a zero of its sign."""
    return np.where(np.abs(values) < np.finfo(values.dtype).tiny, values * 0, values)


def clamp(values: Array) -> Array:
    """Held to [0, 1], with 0 for NaN."""
    return np.where(values > 0, np.minimum(values, 1), 0).astype(values.dtype)


def quiet(values: Array) -> Array:
    """With each signalling NaN made quiet."""
    return np.where(np.isnan(values), bits_of(values) | _quiet_bit(values), bits_of(values)).view(values.dtype)


def _quiet_bit(values: Array) -> int:
    return 1 << (np.finfo(values.dtype).nmant - 1)


def _is_signalling(values: Array) -> Array:
    return np.asarray(np.isnan(values) & (bits_of(values) & _quiet_bit(values) == 0))


def extremum(larger: bool, spreads: str) -> Callable[[Array, Array], Array]:
    """A minimum or maximum, with -0 below +0. `spreads` is the NaNs that win: all, signalling or none."""

    def choose(a: Array, b: Array) -> Array:
        a_is_below = (a < b) | ((a == b) & np.signbit(a))
        result = np.where(np.isnan(b) | (~np.isnan(a) & (a_is_below != larger)), a, b)
        if spreads != "none":
            wins = np.isnan if spreads == "all" else _is_signalling
            result = np.where(wins(a), a, np.where(wins(b), b, result))
        return quiet(result)

    return choose


def classify(values: Array) -> Array:
    """The number of the bit that stands for each value's class in the mask of `v_cmp_class`."""
    magnitude = np.abs(values)
    rank = (magnitude > 0).astype(np.uint32) + (magnitude >= np.finfo(values.dtype).tiny) + np.isinf(values)
    return np.where(np.isnan(values), ~_is_signalling(values), np.where(np.signbit(values), 5 - rank, 6 + rank))


def fma(a: Array, b: Array, c: Array, exponents: Array | int = 0, dtype: DTypeLike | None = None) -> Array:
    """`(a * b + c) * 2**exponents`, rounded once: to the operands' type, or to a narrower `dtype`."""
    if a.dtype == np.float64:
        columns = (column.tolist() for column in np.broadcast_arrays(a, b, c, exponents))
        return np.array(list(map(_fma_f64, *columns)))
    # The product is exact in float64. A sum that is rounded to odd can be rounded again without harm.
    product, addend = a.astype(np.float64) * b, c.astype(np.float64)
    total = product + addend
    addend_share = total - product
    error = (product - (total - addend_share)) + (addend - addend_share)
    to_odd = np.isfinite(total) & (error != 0) & (bits_of(total) & 1 == 0)
    total = np.where(to_odd, np.nextafter(total, np.copysign(np.inf, error)), total)
    return np.asarray(np.ldexp(total, exponents), dtype or a.dtype)


def _fma_f64(a: float, b: float, c: float, exponent: int) -> float:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c + 0.0
    (a_top, a_bottom), (b_top, b_bottom), (c_top, c_bottom) = (x.as_integer_ratio() for x in (a, b, c))
    top = a_top * b_top * c_bottom + c_top * a_bottom * b_bottom
    if top == 0:
        return a * b + c
    try:
        return (top << max(exponent, 0)) / (a_bottom * b_bottom * c_bottom << max(-exponent, 0))
    except OverflowError:
        return math.inf if top > 0 else -math.inf


def ldexp(values: Array, exponents: Array) -> Array:
    """`values * 2**exponents`."""
    return np.asarray(np.ldexp(values.astype(np.float64), exponents.clip(-4096, 4096)), values.dtype)


def approximate(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """A transcendental unit's version of `function`: repeatable, and about as wrong as AMD allows.

    In float32 it also flushes subnormals, whatever the mode.
    """

    def evaluate(values: Array) -> Array:
        if values.dtype == np.float16:
            return function(values.astype(np.float64)).astype(np.float16)
        scrambled = bits_of(values).astype(np.uint64) * np.uint64(0x9E37_79B9_7F4A_7C15)
        direction = np.where(scrambled >> 63, 1.0, -1.0)
        # AMD's IEEE division is right only if the reciprocal of a significand of all ones is correctly rounded.
        direction[np.abs(np.frexp(values)[0]) == 1 - np.finfo(values.dtype).epsneg] = 0
        if values.dtype == np.float64:
            exact = function(values)
            is_power_of_two = np.abs(np.frexp(exact)[0]) == 0.5
            return np.where(is_power_of_two, exact, exact * (1 + direction * _WORST_F64_ERROR))
        exact = function(flush(values).astype(np.float64))
        nearest = exact.astype(np.float32)
        # LLVM's 32-bit division works on the hardware, and would not if these reciprocals were that high.
        direction[(values > 2**24) & (values < 2**32) & (direction > 0)] = -1
        error = direction * _WORST_F32_ERROR * np.spacing(np.nextafter(nearest, np.float32(0))) * (nearest != 0)
        return flush(np.where(np.isfinite(nearest) & (nearest != exact), exact + error, exact).astype(np.float32))

    return evaluate


def to_integer(dtype: type[np.integer[Any]]) -> Callable[[Array], Array]:
    """A conversion that truncates, saturates, and takes NaN to 0."""
    limits = np.iinfo(dtype)
    return lambda x: np.where(np.isnan(x), 0, x.astype(np.float64).clip(limits.min, limits.max)).astype(dtype)


def to_f16_toward_zero(values: Array) -> Array:
    """float16, rounded toward zero."""
    nearest = values.astype(np.float16)
    return np.where(np.abs(nearest) > np.abs(values), np.nextafter(nearest, np.float16(0)), nearest)
