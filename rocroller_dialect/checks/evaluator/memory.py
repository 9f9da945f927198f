"""Global memory or LDS: checks each access, and notices where the order of work-items would matter."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from xdsl.ir import Operation

from ...core.datatypes import Type
from .arrays import Array, any_in_row, to_bytes
from .atomics import Atomics, Contested
from .buffer import Buffer, alignment
from .races import Clock, Visitors
from .value import LaneFault, Value, first_row

_PARTICIPLES = {"load": "loaded", "store": "stored", "atomic": "updated atomically"}
_DEEDS = {"load": "loads it", "store": "stores it", "atomic": "updates it"}


class Access(NamedTuple):
    """One operation's accesses, with a pointer, an index and a work-item's number in each row."""

    op: Operation
    kind: str
    """`load`, `store` or `atomic`."""
    type: Type
    pointers: Array
    indices: Array
    items: Array


class _Part(NamedTuple):
    """The rows of an access that reach one buffer, with the offsets of their bytes and their visits."""

    access: Access
    buffer: Buffer
    rows: Array
    at: Array
    visits: Array

    def fault(self, flags: Array) -> tuple[int, str, int]:
        """The first row with a flag set, the element that it reaches, and its work-item."""
        row = first_row(flags)
        element = self.buffer.element(int(self.at[row, 0]) % self.buffer.size)
        return row, element, int(self.access.items[self.rows[row]])


class Memory:
    def __init__(self, buffers: Sequence[Buffer], clock: Clock, contested: Contested) -> None:
        self.clock = clock
        self._buffers = sorted(buffers, key=lambda buffer: buffer.address)
        self._starts = np.array([buffer.address for buffer in self._buffers], np.uint64)
        self._sizes = np.array([buffer.size for buffer in self._buffers], np.uint64)
        self._visitors = {(buffer, kind): Visitors(len(buffer.data), clock) for buffer in buffers for kind in _DEEDS}
        self._atomics = {buffer: Atomics(buffer, contested) for buffer in buffers}

    def load(self, access: Access) -> Iterator[tuple[Array, Value]]:
        """The rows that reach each buffer, with what they find."""
        for part in self._locate(access):
            self._forbid_races(part, ("store", "atomic"))
            self._require_written(part)
            self._visitors[part.buffer, "load"].record(part.at, part.visits)
            yield part.rows, part.buffer.read(part.at, access.type)

    def store(self, access: Access, value: Value) -> None:
        """Work-items may store the same bytes to one place, as all of a wave do with a uniform value."""
        for part in self._locate(access):
            buffer, at, stored = part.buffer, part.at, value.rows(part.rows)
            data = to_bytes(stored.data, stored.type)
            self._forbid_races(part, ("atomic",))
            self._forbid_races(part, ("store", "load"), (buffer.data[at] != data) | buffer.unwritten(at))
            buffer.write(at, stored)
            self._visitors[buffer, "store"].record(at, part.visits)
            # Of rows that store to one place at once, all but one find that their bytes are gone.
            if (lost := buffer.data[at] != data).any():
                self._forbid_races(part, ("store",), lost)
            self._atomics[buffer].forget(at)

    def update(self, access: Access, combiner: str, operands: Sequence[Value]) -> Iterator[tuple[Array, Value]]:
        """The rows that reach each buffer, with the old values that they get."""
        for part in self._locate(access):
            self._forbid_races(part, ("store", "load"))
            self._require_written(part)
            visitors = self._visitors[part.buffer, "atomic"]
            has_rival = any_in_row(visitors.unordered(part.at, part.visits))[:, 0]
            visitors.record(part.at, part.visits)
            given = [operand.rows(part.rows) for operand in operands]
            yield part.rows, self._atomics[part.buffer].update(combiner, given, part.at, has_rival)

    def settle(self, items: Array) -> None:
        """A barrier has ended all use of the LDS of these work-items so far."""
        for buffer, atomics in self._atomics.items():
            if atomics.is_used:
                atomics.forget(buffer.starts(items)[:, None] + np.arange(buffer.size))

    def give_up(self, pointers: Array | None) -> None:
        """Notes that a store may land anywhere in the buffers of these pointers, or of any."""
        reached = range(len(self._buffers)) if pointers is None else np.unique(self._nearest(pointers))
        for number in reached if self._buffers else ():
            self._atomics[self._buffers[number]].give_up()

    def _forbid_races(self, part: _Part, kinds: Sequence[str], matters: Array | bool = True) -> None:
        """No earlier access of these kinds may be unordered with this one, in the bytes where that matters."""
        for kind in kinds:
            rivals = self._visitors[part.buffer, kind].unordered(part.at, part.visits) * matters
            if rivals.any():
                row, element, item = part.fault(rivals)
                other = self.clock.witness(int(rivals[row].max()), _DEEDS[kind])
                what = f"{_PARTICIPLES[part.access.kind]} here and {_PARTICIPLES[kind]}"
                what = "given another value" if kind == part.access.kind else what
                is_neighbour = item // self.clock.group_size == other.item // self.clock.group_size
                why = "with no barrier between" if is_neighbour else "of another workgroup"
                raise LaneFault(f"a race: {element} is {what} by another work-item, {why}", item, other)

    def _require_written(self, part: _Part) -> None:
        if (unwritten := part.buffer.unwritten(part.at)).any():
            _, element, item = part.fault(unwritten)
            what = f"{element} is {_PARTICIPLES[part.access.kind]}"
            raise LaneFault(f"{what}, but nothing has written it: LDS starts undefined", item)

    def _nearest(self, addresses: Array) -> Array:
        ends = self._starts + self._sizes
        return np.searchsorted(ends[:-1] // 2 + self._starts[1:] // 2, addresses.astype(np.uint64), side="right")

    def _locate(self, access: Access) -> Iterator[_Part]:
        t, items, width = access.type, access.items, access.pointers.dtype
        if not len(items):
            return
        pointers = access.pointers.astype(np.uint64)
        addresses = access.pointers + access.indices.astype(width) * width.type(t.size)
        if not self._buffers:
            raise LaneFault(f"{access.kind} at address {addresses[0]:#x}, but there are no buffers", items[0])
        # An index never leads out of its pointer's buffer, not even into another.
        owners = self._nearest(pointers)
        owners = np.where(pointers - self._starts[owners] <= self._sizes[owners], owners, self._nearest(addresses))
        visits = self.clock.visits(access.op, items)
        for number in np.flatnonzero(np.bincount(owners)):
            buffer, rows = self._buffers[number], np.flatnonzero(owners == number)
            offsets = (addresses[rows] - width.type(buffer.address)).view(f"i{width.itemsize}").astype(np.int64)
            _check_offsets(access, buffer, offsets, items[rows])
            at = (buffer.starts(items[rows]) + offsets)[:, None] + np.arange(t.size)
            yield _Part(access, buffer, rows, at, visits[rows])


def _check_offsets(access: Access, buffer: Buffer, offsets: Array, items: Array) -> None:
    t = access.type
    if (outside := (offsets < 0) | (offsets > buffer.size - t.size)).any():
        row, length = first_row(outside), buffer.size // buffer.pointee.size
        what = f"{access.kind} of {buffer.element(int(offsets[row]))} is out of bounds"
        raise LaneFault(f"{what}: '{buffer.name}' has {length} elements", items[row])
    if (misaligned := (offsets + buffer.address % alignment(t)) % alignment(t) != 0).any():
        row = first_row(misaligned)
        message = f"{access.kind} of {t} at byte {offsets[row]} of '{buffer.name}' is misaligned"
        if offsets[row] % alignment(t) == 0:
            message += f": the allocation needs 'align {alignment(t)}'"
        raise LaneFault(message, items[row])
