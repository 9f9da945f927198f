"""The contents of an allocation, with the tolerance of what was stored there."""

import numpy as np

from ...core.datatypes import SCALARS, Type
from .arrays import Array, all_ones, from_bytes, to_bytes
from .bounds import Bounds, anything, exactly
from .value import NOWHERE, Value

_TYPE_NUMBERS = {t: number for number, t in enumerate(SCALARS.values(), start=1)}


def alignment(t: Type) -> int:
    """The largest power of two that divides the size."""
    return t.size & -t.size


class Buffer:
    """The bytes at `address`, which are updated in place. Messages count them in elements of `pointee`."""

    def __init__(self, name: str, pointee: Type, address: int, data: Array) -> None:
        self.name, self.pointee, self.address, self.data = name, pointee, address, data
        self.size = len(data)
        """How many bytes one work-item can reach."""
        self.unsure = False
        """Whether an approximate value decided where a store went, so that any contents are right."""
        self._tolerance: Array | None = None
        """For each byte, a byte each of: the stored type's number, `loose`, and the three parts of the bounds."""

    def element(self, offset: int) -> str:
        return f"{self.name}[{offset // self.pointee.size}]"

    def starts(self, items: Array) -> Array:
        """Where in `data` the bytes that these work-items reach begin."""
        return np.zeros_like(items)

    def unwritten(self, at: Array) -> Array:
        """Which of these bytes have no contents yet."""
        return NOWHERE

    def copy(self) -> "Buffer":
        """Of a buffer that no launch has changed."""
        return Buffer(self.name, self.pointee, self.address, self.data.copy())

    def read(self, at: Array, t: Type) -> Value:
        """`at` has a row of byte offsets for each value."""
        value = Value(t, from_bytes(self.data[at], t))
        if self.unsure:
            return value.within(anything(t.scalar))
        if self._tolerance is None:
            return value
        stored_as, *planes = self._tolerance[:, at]
        loose, low, high, nan = (from_bytes(plane, t).view(f"u{t.scalar.size}") for plane in planes)
        retyped = from_bytes((stored_as != _TYPE_NUMBERS.get(t.scalar, 0)) * np.uint8(0xFF), t) != 0
        stored = Bounds(low, high, nan != 0).unless(retyped, anything(t.scalar))
        return value.within(exactly(value.data, t.scalar).unless(loose != 0, stored))

    def write(self, at: Array, value: Value) -> None:
        self.data[at] = to_bytes(value.data, value.type)
        if value.tolerance:
            if self._tolerance is None:
                self._tolerance = np.zeros((5, len(self.data)), np.uint8)
            t, (low, high, nan) = value.type, value.tolerance
            self._tolerance[0, at] = _TYPE_NUMBERS.get(t.scalar, 0)
            for plane, part in enumerate((all_ones(value.loose, t), low, high, all_ones(nan, t)), start=1):
                self._tolerance[plane, at] = to_bytes(part, t)
        elif self._tolerance is not None:
            self._tolerance[:, at] = 0


class LdsArray(Buffer):
    """An allocation in LDS: `data` holds a copy for each of some workgroups, one after another."""

    def __init__(self, name: str, pointee: Type, address: int, size: int, groups: range, group_size: int) -> None:
        super().__init__(name, pointee, address, np.zeros(size * len(groups), np.uint8))
        self.size, self._first_group, self._group_size = size, groups.start, group_size
        self._written = np.zeros(len(self.data), bool)

    def starts(self, items: Array) -> Array:
        return np.asarray((items // self._group_size - self._first_group) * self.size)

    def unwritten(self, at: Array) -> Array:
        return NOWHERE if self.unsure else np.asarray(~self._written[at])

    def write(self, at: Array, value: Value) -> None:
        super().write(at, value)
        self._written[at] = True
