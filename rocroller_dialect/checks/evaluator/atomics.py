"""Atomics, which may happen in any order.

The evaluator takes one order, that of its rows, and allows for the others. Say that three work-items update one place.

- If they all add integers, or all take the minimum, every order leaves the same value, and that is checked exactly.
- If they add floats, the value may be off by what a sum in any order loses.
- If they swap different values, compare and swap, or mix operations, any value passes.

The old values that they get depend on the order in each case, so any pass. Whether a place has a second visitor is
known only later, so a kernel that uses old values is rehearsed first, and `Contested` keeps what that showed.
"""

from collections.abc import Sequence

import numpy as np

from ...core.datatypes import F32, Type
from . import floats
from .arrays import Array, any_in_row
from .bounds import Bounds
from .buffer import Buffer
from .operations import compute
from .sums import finite_size, is_exact_sum, lowest_bit, radius_of, sum_bounds
from .value import Value

COMPARE_AND_SWAP = "compare_and_swap"
_UNTOUCHED, _MIXED = 0, 255

Contested = dict[int, Array]
"""By a buffer's address, a flag for each byte whose atomics nothing puts in order."""


class _Queues:
    """Rows sorted by address: those of one address make a queue."""

    def __init__(self, addresses: Array) -> None:
        is_head = np.concatenate([[True], addresses[1:] != addresses[:-1]])
        self.rows = np.arange(len(addresses))
        self.heads = np.flatnonzero(is_head)
        self.tails = np.append(self.heads[1:], len(addresses)) - 1
        self.of_row = np.cumsum(is_head) - 1
        self.position = self.rows - self.heads[self.of_row]

    def reduce(self, function: np.ufunc, array: Array) -> Array:
        """A row for each queue."""
        return np.asarray(function.reduceat(np.broadcast_to(array, (len(self.rows), array.shape[1])), self.heads))

    def ahead(self, value: Value, distance: int) -> Value:
        """What the row that is so far ahead has, where there is one."""
        return value.rows(np.maximum(self.rows - distance, 0))

    def scan(self, combiner: str, initial: Value, operand: Value) -> Value:
        """What each row leaves, for an associative operation. The reach doubles in each round."""
        t, position = operand.type, self.position[:, None]
        left = operand.unless(position == 0, compute(combiner, t, [initial, operand]))
        for power in range(int(position.max()).bit_length()):
            combined = compute(combiner, t, [self.ahead(left, 1 << power), left])
            left = left.unless(position >= 1 << power, combined)
        return left

    def compare_and_swap(self, initial: Value, expected: Value, new: Value) -> Value:
        """What each row leaves. Each round finds the next row of each queue that succeeds."""
        left, waiting = initial, np.ones(len(self.rows), bool)
        while (succeeds := waiting & (left.data == expected.data).all(axis=1)).any():
            winners = self.reduce(np.minimum, np.where(succeeds, self.rows, len(self.rows))[:, None])[self.of_row, 0]
            left = left.unless((self.rows >= winners)[:, None], new.rows(np.minimum(winners, self.rows)))
            waiting = self.rows > winners
        return left.unknown_where(any_in_row(initial.loose | expected.loose))


class _Sums:
    """The terms that have been added to each float of a buffer since it was last stored, its first value among them."""

    def __init__(self, t: Type, length: int) -> None:
        self._type = t
        self._count, self._total, self._size, self._radius, self._unit = np.zeros((5, length))

    def add(self, places: Array, is_new: Array, initial: Value, terms: Value, queues: _Queues) -> None:
        """`places`, `is_new` and `initial` have a row for each queue."""
        first, numbers = floats.decode(initial.data, self._type), floats.decode(terms.data, self._type)
        for kept, function, start, parts in (
            (self._count, np.add, np.ones(1), np.ones((1, 1))),
            (self._total, np.add, first, numbers),
            (self._size, np.add, finite_size(first), finite_size(numbers)),
            (self._radius, np.add, radius_of(initial, first), radius_of(terms, numbers)),
            (self._unit, np.minimum, lowest_bit(first), lowest_bit(numbers)),
        ):
            kept[places] = function(np.where(is_new, start, kept[places]), queues.reduce(function, parts))

    def may_flush(self, places: Array) -> Array:
        """Some GPUs flush subnormals in an atomic `f32` sum."""
        is_small = (self._unit[places] < floats.smallest_normal(F32)) | (self._radius[places] > 0)
        return np.asarray(is_small & (self._type is F32))

    def bounds(self, places: Array) -> Bounds:
        t, count, radius = self._type, self._count[places], self._radius[places]
        size = self._size[places] + radius
        flushed = 2 * count * floats.smallest_normal(F32) * self.may_flush(places)
        rounding = np.expm1(count * floats.epsilon(t)) * size + flushed
        is_exact = (radius == 0) & is_exact_sum(size, self._unit[places], t)
        return sum_bounds(self._total[places], np.where(is_exact, 0.0, radius + rounding), size, t)


class Atomics:
    """What atomics have done to each byte of a buffer since it was last stored."""

    def __init__(self, buffer: Buffer, contested: Contested) -> None:
        self._buffer, self._contested = buffer, contested
        self._kind_numbers: dict[tuple[str, Type], int] = {}
        self._kinds = np.zeros(len(buffer.data), np.uint8)
        self._shared = np.zeros(len(buffer.data), bool)
        self._sums: dict[Type, _Sums] = {}

    @property
    def is_used(self) -> bool:
        return bool(self._kind_numbers)

    def forget(self, at: Array) -> None:
        if self.is_used:
            self._kinds[at], self._shared[at] = _UNTOUCHED, False

    def give_up(self) -> None:
        """Anything may have happened to the buffer."""
        if not self._buffer.unsure:
            self._buffer.unsure = True
            self._contested_bytes()[:] = True

    def update(self, combiner: str, operands: Sequence[Value], at: Array, has_rival: Array) -> Value:
        """Gives the old values. `has_rival` marks the rows that an earlier atomic on their place is unordered with."""
        order = np.argsort(at[:, 0], kind="stable")
        at, queues, operands = at[order], _Queues(at[order, 0]), [operand.rows(order) for operand in operands]
        operand, t = operands[-1], operands[-1].type
        if combiner == "sub":
            combiner, operand = "add", compute("neg", t, [operand])
        initial = self._buffer.read(at, t)
        if combiner == COMPARE_AND_SWAP:
            left = queues.compare_and_swap(initial, operands[0], operand)
        else:
            left = operand if combiner == "swap" else queues.scan(combiner, initial, operand)
        old = initial.unless(queues.position[:, None] > 0, queues.ahead(left, 1))

        places = at[queues.heads]
        self._shared[at[has_rival[order] | (queues.position > 0)]] = True
        self._contested_bytes()[places] |= self._shared[places]
        final = left.rows(queues.tails)
        if combiner == "add" and t.scalar.is_float:
            final = self._in_any_order(final, places, initial.rows(queues.heads), operand, queues)
        elif combiner in ("swap", COMPARE_AND_SWAP):
            # Swaps of one value leave it in any order. The first of all need not find it there.
            is_first = (queues.position == 0) & ~has_rival[order]
            differs = ((old.data != operand.data) | old.loose) & ~is_first[:, None] | (combiner != "swap")
            final = final.unknown_where(self._is_shared(places) & queues.reduce(np.logical_or, differs))
        is_mixed = self._note_kind(places, combiner, t)
        self._buffer.write(places, final.unknown_where(self._is_shared(places) & is_mixed))
        old = old.unknown_where(any_in_row(self._contested_bytes()[at]))
        return old.rows(np.argsort(order))

    def _contested_bytes(self) -> Array:
        return self._contested.setdefault(self._buffer.address, np.zeros(len(self._buffer.data), bool))

    def _is_shared(self, places: Array) -> Array:
        return any_in_row(self._shared[places])

    def _note_kind(self, places: Array, combiner: str, t: Type) -> Array:
        """Gives the places that have seen operations which do not commute with this one."""
        number = self._kind_numbers.setdefault((combiner, t), min(len(self._kind_numbers) + 1, _MIXED))
        earlier = self._kinds[places]
        kinds = self._kinds[places] = np.where((earlier == _UNTOUCHED) | (earlier == number), number, _MIXED)
        return any_in_row(kinds == _MIXED)

    def _in_any_order(self, final: Value, places: Array, initial: Value, terms: Value, queues: _Queues) -> Value:
        t = final.type.scalar
        if t not in self._sums:
            self._sums[t] = _Sums(t, len(self._buffer.data) // t.size)
        sums, elements = self._sums[t], places[:, :: t.size] // t.size
        is_new = self._kinds[places[:, :: t.size]] != self._kind_numbers.get(("add", final.type), _MIXED)
        sums.add(elements, is_new, initial, terms, queues)
        return final.within(
            final.bounds.unless(self._is_shared(places) | sums.may_flush(elements), sums.bounds(elements))
        )
