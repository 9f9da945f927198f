"""The three helpers of IEEE division, which keep Newton's iteration clear of overflow and subnormals."""

from typing import NamedTuple

import numpy as np

from .arithmetic import bits_of, fma, ldexp, quiet
from .wave import Array


class _Limits(NamedTuple):
    scale: int
    huge_quotient: int
    tiny_numerator: int


_LIMITS = {4: _Limits(64, 96, 23), 8: _Limits(128, 768, 53)}
"""Exponents, by the size of the type in bytes."""


def _exponent(values: Array) -> Array:
    return (bits_of(np.abs(values)) >> np.finfo(values.dtype).nmant).astype(np.int32)


def scale(value: Array, denominator: Array, numerator: Array) -> tuple[Array, Array]:
    """`value`, which is one of the other two, scaled; and whether the quotient must be scaled back."""
    step, huge_quotient, tiny_numerator = _LIMITS[value.itemsize]
    tiny = np.finfo(value.dtype).tiny
    is_denominator, is_numerator = value == denominator, value == numerator
    inverse_is_tiny = np.abs(denominator) > 1 / tiny
    quotient_is_tiny = np.abs(numerator / denominator) < tiny
    cases = (
        (_exponent(numerator) - _exponent(denominator) >= huge_quotient, step * is_denominator, True),
        (np.abs(denominator) < tiny, step, False),
        (inverse_is_tiny & quotient_is_tiny, -step * is_denominator, True),
        (inverse_is_tiny, -step, False),
        (quotient_is_tiny, step * is_numerator, True),
        (_exponent(numerator) <= tiny_numerator, step, False),
    )
    conditions, exponents, scale_back = zip(*cases)
    has_zero = (numerator == 0) | (denominator == 0)
    scaled = np.where(has_zero, np.nan, ldexp(value, np.select(conditions, exponents, 0)))
    return scaled, np.select(conditions, scale_back, False) & ~has_zero


def fma_and_scale_back(a: Array, b: Array, quotient: Array, scaled: Array) -> Array:
    """The last step of the iteration. The size of the quotient tells which way it was scaled."""
    step = _LIMITS[a.itemsize].scale
    return fma(a, b, quotient, np.where(np.abs(quotient) >= 2, step, -step) * scaled)


def fix_up(quotient: Array, denominator: Array, numerator: Array) -> Array:
    """`quotient`, with its sign, or what the special cases of division give in its place."""
    limits = np.finfo(quotient.dtype)
    special = (denominator == 0) | (numerator == 0) | ~np.isfinite(denominator) | ~np.isfinite(numerator)
    underflows = _exponent(numerator) - _exponent(denominator) < limits.minexp - limits.nmant - 1
    magnitude = np.where(underflows, 0, np.where(np.isnan(quotient), np.inf, np.abs(quotient)))
    result = np.where(np.signbit(denominator) != np.signbit(numerator), -magnitude, magnitude)
    return np.where(special, quiet(numerator / denominator), result)
