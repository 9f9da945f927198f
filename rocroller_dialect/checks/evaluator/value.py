"""What the evaluator knows of one value in many work-items, and how that knowledge follows moved bits."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, SupportsInt

import numpy as np
from xdsl.ir import Operation

from ...core.datatypes import Type, vector
from .arrays import Array, all_ones, from_integers, joined, side_by_side, storage
from .bounds import Bounds, anything, exactly, spanning

NOWHERE = np.zeros((1, 1), bool)


class Witness(NamedTuple):
    """The second work-item of a fault that takes two, and what it did at its operation."""

    item: int
    deed: str
    op: Operation


class LaneFault(Exception):
    """The work-item of this number, counted through the whole launch, did what has no meaning."""

    def __init__(self, message: str, item: SupportsInt, other: Witness | None = None) -> None:
        super().__init__(message)
        self.item, self.other = int(item), other


def first_row(flags: Array) -> int:
    """The first row in which a flag is set."""
    return int(flags.nonzero()[0][0])


class Value(NamedTuple):
    """Any of the arrays may have one row only, which then stands for all."""

    type: Type
    data: Array
    undefined: Array = NOWHERE
    """A column of flags: a vector is undefined as a whole."""
    tolerance: Bounds | None = None
    """None where only `data` is right."""

    @classmethod
    def of(cls, values: Sequence[int | None], t: Type) -> "Value":
        """A row for each value, where None is undefined."""
        undefined = np.array([[value is None] for value in values]) if None in values else NOWHERE
        return cls(t, from_integers([value or 0 for value in values], t), undefined)

    @property
    def bounds(self) -> Bounds:
        return self.tolerance or exactly(self.data, self.type.scalar)

    @property
    def loose(self) -> Array:
        """The elements for which more than one pattern of bits is right."""
        return self.tolerance.loose if self.tolerance else NOWHERE

    def column(self, rows: int) -> Array:
        """A value that is no vector, as a flat array with an item for each row."""
        return np.broadcast_to(self.data[:, 0], rows)

    def within(self, bounds: Bounds) -> "Value":
        if not bounds.loose.any():
            return self._replace(tolerance=None)
        data, *parts = np.broadcast_arrays(self.data, *bounds)
        return self._replace(data=data, tolerance=Bounds(*parts))

    def unknown_where(self, condition: Array) -> "Value":
        """This value, but any other is right too where the condition holds."""
        return self.within(self.bounds.unless(condition, anything(self.type.scalar))) if condition.any() else self

    def unless(self, condition: Array, other: "Value") -> "Value":
        """This value, but `other` in the rows where a column of flags is set."""
        if condition.all():
            return other
        if other is self or not condition.any():
            return self
        result = Value(self.type, np.where(condition, other.data, self.data))
        if self.undefined is not NOWHERE or other.undefined is not NOWHERE:
            result = result._replace(undefined=np.where(condition, other.undefined, self.undefined))
        if self.tolerance or other.tolerance:
            result = result.within(self.bounds.unless(condition, other.bounds))
        return result

    def rearranged(self, function: Callable[[Array], Array], t: Type) -> "Value":
        """The elements that `function` picks."""
        return Value(t, function(self.data), self.undefined, self.tolerance and self.tolerance.map(function))

    def rows(self, indices: Array) -> "Value":
        def pick(array: Array) -> Array:
            return array if len(array) == 1 else array[indices]

        return self.rearranged(pick, self.type)._replace(undefined=pick(self.undefined))


def concatenate(parts: Sequence[Value], t: Type) -> Value:
    """Also `reinterpret`, with one part. Whether the result is defined is left to the caller."""
    element, types = t.scalar, [part.type for part in parts]
    whole = Value(t, joined([part.data for part in parts], types, t))
    if not any(part.tolerance for part in parts):
        return whole
    if all(s.scalar.bits == element.bits for s in types):
        bounds = [_read_as(part, element) for part in parts]
        return whole.within(Bounds(*map(side_by_side, zip(*bounds))))
    if len(parts) > 1 and not any(s.bits % element.bits for s in types):
        return concatenate([concatenate([p], vector(p.type.bits // element.bits, element)) for p in parts], t)
    return whole.unknown_where(joined([all_ones(part.bounds.loose, part.type) for part in parts], types, t) != 0)


def _read_as(value: Value, t: Type) -> Bounds:
    """An interval of one sign is an interval of bits, and so of any other type of its size."""
    if value.type.scalar is t:
        return value.bounds
    data = value.data.view(storage(t))
    low, high = (end.view(data.dtype) for end in value.bounds.ends(value.type.scalar))
    between = spanning([low, high], t)
    broken = value.bounds.nan | between.nan | ((low ^ high) >> (t.bits - 1) != 0)
    return exactly(data, t).unless(value.loose, between.unless(broken, anything(t)))
