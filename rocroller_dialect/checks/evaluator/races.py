"""Finds two accesses to one place that nothing puts in order.

Only a barrier orders work-items, and only those of one workgroup. Each cell of memory keeps two of its visits: the
latest, and a *rival* of it, from another workgroup if there was one, or else from another work-item since the last
barrier. If any earlier visit is unordered with a new one, one of these two is.
"""

import numpy as np
from xdsl.ir import Operation

from .arrays import Array
from .value import Witness

_ITEM_BITS = 32
_ITEM_MASK = (1 << _ITEM_BITS) - 1


class Clock:
    """Numbers the accesses to one kind of memory. A *visit* packs such a time and a work-item; 0 is none."""

    def __init__(self, group_size: int) -> None:
        self.group_size = group_size
        self._ops: list[Operation] = []

    def begin(self, groups: range) -> None:
        self._first_group = groups.start
        self._barrier_times = np.zeros(len(groups), np.int64)

    def barrier(self, arrived: Array) -> None:
        """`arrived` has a flag for each of the current workgroups."""
        self._barrier_times[arrived] = len(self._ops)

    def visits(self, op: Operation, items: Array) -> Array:
        """A column of new visits."""
        self._ops.append(op)
        return np.asarray(len(self._ops) << _ITEM_BITS | items[:, None])

    def witness(self, visit: int, deed: str) -> Witness:
        return Witness(visit & _ITEM_MASK, deed, self._ops[(visit >> _ITEM_BITS) - 1])

    def from_another_group(self, earlier: Array, visits: Array) -> Array:
        return np.asarray((earlier != 0) & (self._group(earlier) != self._group(visits)))

    def since_the_barrier(self, earlier: Array, visits: Array) -> Array:
        """Where `earlier` is another work-item's, and no barrier of the later one's workgroup has come since."""
        barrier = self._barrier_times[self._group(visits) - self._first_group]
        return np.asarray((earlier >> _ITEM_BITS > barrier) & ((earlier ^ visits) & _ITEM_MASK != 0))

    def _group(self, visits: Array) -> Array:
        return np.asarray((visits & _ITEM_MASK) // self.group_size)


class Visitors:
    """Who has made one kind of access to each cell of a buffer. Cells are as large as the accesses so far allow."""

    def __init__(self, size: int, clock: Clock) -> None:
        self._size, self._clock = size, clock
        self._cell = 0
        self._kept = np.zeros((2, 0), np.int64)

    def unordered(self, at: Array, visits: Array) -> Array:
        """For each byte, an earlier visit that nothing orders before the row's own, or else 0."""
        if not self._cell:
            return np.zeros((len(at), 1), np.int64)
        cells = self._cells(at)
        kept = self._kept[:, cells]
        races = self._clock.from_another_group(kept, visits) | self._clock.since_the_barrier(kept, visits)
        if not races.any():
            return np.zeros((len(at), 1), np.int64)
        return np.asarray((kept * races).max(axis=0).repeat(self._cell, axis=1))

    def record(self, at: Array, visits: Array) -> None:
        cells = self._cells(at)
        latest, rival = self._kept
        candidates = np.stack([rival[cells], latest[cells], np.broadcast_to(visits, cells.shape)])
        latest[cells] = visits
        winners, places = latest[cells], np.broadcast_to(cells, candidates.shape)
        for is_rival in (self._clock.since_the_barrier, self._clock.from_another_group):
            chosen = is_rival(candidates, winners)
            rival[places[chosen]] = candidates[chosen]

    def _cells(self, at: Array) -> Array:
        """The cells of each row of byte offsets. Larger cells are split first."""
        spread = int(np.bitwise_or.reduce(at[:, 0])) | at.shape[1]
        cell = spread & -spread
        if not self._cell:
            self._cell, self._kept = cell, np.zeros((2, -(-self._size // cell)), np.int64)
        elif cell < self._cell:
            self._cell, self._kept = cell, self._kept.repeat(self._cell // cell, axis=1)
        return np.asarray(at[:, :: self._cell] // self._cell)
