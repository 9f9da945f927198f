"""The evaluator's memory: buffers that check each access, and notice where the order of work-items would matter."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core.datatypes import SCALARS, Type
from .arrays import Array, all_ones, from_bytes, to_bytes
from .bounds import Bounds, anything, exactly
from .value import LaneFault, Value, first_row

_NOBODY, _SEVERAL = 0, -1
_TYPE_NUMBERS = {t: number for number, t in enumerate(SCALARS.values(), start=1)}


def alignment(t: Type) -> int:
    """The largest power of two that divides the size."""
    return t.size & -t.size


class Buffer:
    """The bytes at `address`, which are updated in place. Messages count them in elements of `pointee`."""

    def __init__(self, name: str, pointee: Type, address: int, data: Array) -> None:
        self.name, self.pointee, self.address, self.data = name, pointee, address, data
        self.unsure = False
        """Whether an approximate value decided where a store went, so that any contents are right."""
        self._tolerance: Array | None = None
        """For each byte, a byte each of: the stored type's number, `loose`, and the three parts of the bounds."""

    def element(self, offset: int) -> str:
        return f"{self.name}[{offset // self.pointee.size}]"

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

    def keep_tolerance(self, at: Array, value: Value) -> None:
        if value.tolerance:
            if self._tolerance is None:
                self._tolerance = np.zeros((5, len(self.data)), np.uint8)
            t, (low, high, nan) = value.type, value.tolerance
            self._tolerance[0, at] = _TYPE_NUMBERS.get(t.scalar, 0)
            for plane, part in enumerate((all_ones(value.loose, t), low, high, all_ones(nan, t)), start=1):
                self._tolerance[plane, at] = to_bytes(part, t)
        elif self._tolerance is not None:
            self._tolerance[:, at] = 0


class _Visitors:
    """Which work-item has read, or has written, each cell of a buffer."""

    def __init__(self, size: int, cell: int) -> None:
        self._size, self._cell = size, cell
        self._items: Array | None = None

    def others(self, at: Array, items: Array) -> Array:
        """For each byte, whether another work-item has been there."""
        if self._items is None:
            return np.zeros(at.shape, bool)
        found = self._items[at[:, :: self._cell] // self._cell]
        return np.asarray((found != _NOBODY) & (found != items[:, None] + 1)).repeat(self._cell, axis=1)

    def record(self, at: Array, items: Array) -> None:
        shared = self.others(at, items)[:, :: self._cell]
        if self._items is None:
            self._items = np.zeros(self._size // self._cell, np.int32)
        cells, marks = at[:, :: self._cell] // self._cell, items[:, None] + 1
        self._items[cells] = marks
        self._items[cells[shared | (self._items[cells] != marks)]] = _SEVERAL


class Memory:
    """An access has a pointer, an index and a work-item's number in each row."""

    def __init__(self, buffers: Sequence[Buffer], accessed: Sequence[Type]) -> None:
        self._buffers = sorted(buffers, key=lambda buffer: buffer.address)
        self._starts = np.array([buffer.address for buffer in self._buffers], np.uint64)
        self._sizes = np.array([len(buffer.data) for buffer in self._buffers], np.uint64)
        cell = min(map(alignment, accessed), default=1)
        self._readers = {buffer: _Visitors(len(buffer.data), cell) for buffer in buffers}
        self._writers = {buffer: _Visitors(len(buffer.data), cell) for buffer in buffers}

    def load(self, t: Type, pointers: Array, indices: Array, items: Array) -> Iterator[tuple[Array, Value]]:
        """The rows that reach each buffer, with what they find."""
        for buffer, rows, at in self._locate("load", t, pointers, indices, items):
            written = self._writers[buffer].others(at, items[rows])
            _forbid(written, buffer, items[rows], at, "is loaded here and stored by another work-item")
            self._readers[buffer].record(at, items[rows])
            yield rows, buffer.read(at, t)

    def store(self, value: Value, pointers: Array, indices: Array, items: Array) -> None:
        """Work-items may store the same bytes to one place, as all of a wave do with a uniform value."""
        for buffer, rows, at in self._locate("store", value.type, pointers, indices, items):
            part = value.rows(rows)
            data = to_bytes(part.data, part.type)
            changed = buffer.data[at] != data
            buffer.data[at] = data
            clash = (changed & self._writers[buffer].others(at, items[rows])) | (buffer.data[at] != data)
            _forbid(clash, buffer, items[rows], at, "is given another value by another work-item")
            read = changed & self._readers[buffer].others(at, items[rows])
            _forbid(read, buffer, items[rows], at, "is stored here and loaded by another work-item")
            self._writers[buffer].record(at, items[rows])
            buffer.keep_tolerance(at, part)

    def give_up(self, pointers: Array | None) -> None:
        """Notes that a store may land anywhere in the buffers of these pointers, or of any."""
        reached = range(len(self._buffers)) if pointers is None else np.unique(self._nearest(pointers))
        for number in reached if self._buffers else ():
            self._buffers[number].unsure = True

    def _nearest(self, addresses: Array) -> Array:
        ends = self._starts + self._sizes
        return np.searchsorted(ends[:-1] // 2 + self._starts[1:] // 2, addresses, side="right")

    def _locate(
        self, access: str, t: Type, pointers: Array, indices: Array, items: Array
    ) -> Iterator[tuple[Buffer, Array, Array]]:
        """Each buffer that is reached, with the rows that reach it and the offsets of their bytes."""
        addresses = pointers + indices.astype(np.uint64) * np.uint64(t.size)
        if not len(items):
            return
        if not self._buffers:
            raise LaneFault(f"{access} at address {addresses[0]:#x}, but there are no buffers", items[0])
        # An index never leads out of its pointer's buffer, not even into another.
        owners = self._nearest(pointers)
        owners = np.where(pointers - self._starts[owners] <= self._sizes[owners], owners, self._nearest(addresses))
        for number in np.unique(owners):
            buffer, rows = self._buffers[number], np.flatnonzero(owners == number)
            offsets = (addresses[rows] - self._starts[number]).view(np.int64)
            if (outside := (offsets < 0) | (offsets > len(buffer.data) - t.size)).any():
                row, length = first_row(outside), len(buffer.data) // buffer.pointee.size
                what = f"{access} of {buffer.element(int(offsets[row]))} is out of bounds"
                raise LaneFault(f"{what}: '{buffer.name}' has {length} elements", items[rows[row]])
            if (misaligned := addresses[rows] % alignment(t) != 0).any():
                row = first_row(misaligned)
                raise LaneFault(
                    f"{access} of {t} at byte {offsets[row]} of '{buffer.name}' is misaligned", items[rows[row]]
                )
            yield buffer, rows, offsets[:, None] + np.arange(t.size)


def _forbid(racing: Array, buffer: Buffer, items: Array, at: Array, complaint: str) -> None:
    if racing.any():
        row = first_row(racing)
        raise LaneFault(f"a race: {buffer.element(int(at[row, 0]))} {complaint}", items[row])
