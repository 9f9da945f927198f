"""The values that a right answer may have, where the meaning leaves a choice.

Each element gets an interval of *ranks*: unsigned integers that order a type's values, with -0 just below +0.
Rounding keeps that order, so an operation's bounds are its exact results at the operands' bounds.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...core.datatypes import E8M0, Type
from ...core.semantics import floats
from .arrays import Array, storage
from .exact import is_nan


def rank(data: Array, t: Type) -> Array:
    bits: Array = data.view(f"u{t.size}")
    top = 1 << (t.bits - 1)
    if t.is_float and t is not E8M0:
        return np.where(bits >= top, bits ^ t.mask, bits | top)
    return bits ^ top if t.is_signed else bits


def from_rank(ranks: Array, t: Type) -> Array:
    top = 1 << (t.bits - 1)
    if t.is_float and t is not E8M0:
        return np.where(ranks >= top, ranks ^ top, ranks ^ t.mask)
    return (ranks ^ top).view(storage(t)) if t.is_signed else ranks


class Bounds(NamedTuple):
    """The ranks from `low` to `high`, and any NaN where `nan` is set. With `low > high`, only NaN is right."""

    low: Array
    high: Array
    nan: Array

    @property
    def loose(self) -> Array:
        """Where more than one pattern of bits is right."""
        return np.asarray((self.low != self.high) | self.nan)

    def map(self, function: Callable[[Array], Array]) -> "Bounds":
        return Bounds(*map(function, self))

    def unless(self, condition: Array, other: "Bounds") -> "Bounds":
        """These bounds, but `other` where the condition holds."""
        return Bounds(*(np.where(condition, theirs, ours) for theirs, ours in zip(other, self)))

    def admit(self, data: Array, t: Type) -> Array:
        ranks, nan = rank(data, t), is_nan(data, t)
        return np.where(nan, self.nan, (self.low <= ranks) & (ranks <= self.high))

    def ends(self, t: Type) -> tuple[Array, Array]:
        """The least and the greatest value; both are NaN where nothing else is right."""
        low, high = from_rank(self.low, t), from_rank(self.high, t)
        if not t.is_float:
            return low, high
        only_nan, nan = self.low > self.high, floats.encode(math.nan, t)
        return np.where(only_nan, nan, low), np.where(only_nan, nan, high)


def exactly(data: Array, t: Type) -> Bounds:
    ranks = rank(data, t)
    return Bounds(ranks, ranks, np.zeros(data.shape, bool))


def spanning(samples: Iterable[Array], t: Type) -> Bounds:
    """The least bounds that admit each of the samples."""
    stacked = np.stack(np.broadcast_arrays(*samples))
    ranks, nan = rank(stacked, t), is_nan(stacked, t)
    return Bounds(np.where(nan, t.mask, ranks).min(axis=0), np.where(nan, 0, ranks).max(axis=0), nan.max(axis=0))


def anything(t: Type) -> Bounds:
    ends = [t.min, t.max]
    if t.is_float:
        ends = [floats.encode(n, t, saturate) for n in (-math.inf, math.inf, math.nan) for saturate in (False, True)]
    return spanning([np.array([end], storage(t)) for end in [0, *ends]], t)


def unbounded(bounds: Bounds, t: Type) -> Array:
    """Where any value at all is right."""
    whole = anything(t)
    return np.asarray((bounds.low == whole.low) & (bounds.high == whole.high))
