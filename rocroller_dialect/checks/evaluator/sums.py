"""What a sum of floats may come to when its order is free: in a matrix product, and among atomics."""

import numpy as np

from ...core.datatypes import Type
from . import floats
from .arrays import Array
from .bounds import Bounds, anything, spanning
from .exact import as_numbers
from .value import Value


def finite_size(numbers: Array) -> Array:
    """Infinities and NaNs decide a sum whatever its order, so they add nothing to its error."""
    return np.where(np.isfinite(numbers), abs(numbers), 0.0)


def radius_of(value: Value, numbers: Array) -> Array:
    """How far each element may be from the number that the evaluator has for it."""
    if value.tolerance is None:
        return np.zeros(numbers.shape)
    t, bounds = value.type.scalar, value.tolerance
    low, high = (as_numbers(end, t).astype(np.float64) for end in bounds.ends(t))
    radius = np.where(bounds.low < bounds.high, np.maximum(numbers - low, high - numbers), 0.0)
    return np.where(bounds.nan & (bounds.low <= bounds.high), np.inf, radius)


def lowest_bit(numbers: Array) -> Array:
    """The largest power of two that each number is a multiple of; infinity for zero."""
    fraction, exponent = np.frexp(finite_size(numbers))
    significand = np.ldexp(fraction, 53).astype(np.int64)
    return np.where(significand == 0, np.inf, np.ldexp((significand & -significand).astype(np.float64), exponent - 53))


def is_exact_sum(size: Array, unit: Array, t: Type) -> Array:
    """Where `t` holds every partial sum of multiples of `unit`, whose magnitudes add up to `size`."""
    return np.asarray((size < 2 * unit / floats.epsilon(t)) & (unit >= floats.smallest_normal(t)))


def sum_bounds(total: Array, error: Array, size: Array, t: Type) -> Bounds:
    """The values within `error` of the true sum, or any value where a partial sum may overflow."""
    # Written so that an exact zero may have either sign.
    ends = [np.where(np.isfinite(total), end, total) for end in (-(error - total), total + error)]
    may_overflow = ~(size + error <= floats.largest(t))
    return spanning([floats.encode(end, t) for end in ends], t).unless(may_overflow, anything(t))
