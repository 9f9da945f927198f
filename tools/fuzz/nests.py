"""Loop nests as people and `linalg` write them, for the steps that version, promote, unroll and prefetch loops.

Each work-item has a row of its own in every buffer, so that the buffers may be one and nothing races.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, NamedTuple

from rocroller_dialect import builder as rb
from rocroller_dialect.core.targets import Target

_DEEPEST = 3
_MOST_TRIPS = (19, 11, 5, 3)
"""By how many loops the longest nest has within it, or around it."""


class _Number(NamedTuple):
    """A value, and the most that it is in any launch. It is never negative."""

    value: Any
    most: int


class _Loop(NamedTuple):
    counter: Any
    stop: Any
    position: _Number
    """The counter less its first value."""


class LoopNest:
    def __init__(self, name: str, rng: Random, target: Target) -> None:
        self.rng, wave = rng, target.wave_size
        self.size = rng.choice((1, 5, wave, wave, 2 * wave))
        self.k = k = rb.Kernel(name, workgroup_size=self.size)
        self.index_type = rng.choice((rb.si32, rb.ui32, rb.si64, rb.si64, rb.ui64))
        self.element = rng.choice((rb.ui32, rb.ui32, rb.ui32, rb.ui64, rb.ui16, rb.ui8))
        self.launches: tuple[dict[str, str], ...] = ({}, {})
        """The second has fewer trips, and one buffer for all the pointers that allow it."""
        self.is_apart = {f"p{n}": rng.random() < 0.3 for n in range(rng.choice((2, 2, 3)))}
        self.buffers = [k.arg(name, rb.pointer(self.element), noalias=apart) for name, apart in self.is_apart.items()]
        self.item = k.workitem_id.x.convert(self.index_type)
        self.pitch = k.arg("pitch", self.index_type, **self._promise(1 << 20))
        self.is_by_rows, self.row_length = rng.random() < 0.6, 1
        self.totals = [k.var(rng.randrange(9), self.element) for _ in range(rng.choice((1, 2)))]
        self.loops: list[_Loop] = []
        self.is_uniform = True
        self._fill()

    def _fill(self) -> None:
        self._loop(self.rng.choice((1, 1, 2, 2, _DEEPEST)))
        for total in self.totals:
            self.buffers[-1][self._index()] += total
        elements = self.row_length * self.size
        shared = [name for name, apart in self.is_apart.items() if not apart]
        for launch in self.launches:
            launch["pitch"] = str(self.row_length if self.is_by_rows else self.size)
            launch.update(dict.fromkeys(self.is_apart, f"random:{elements}"))
        if self.rng.random() < 0.7:
            self.launches[1].update(dict.fromkeys(shared[1:], f"same:{''.join(shared[:1])}"))

    def _promise(self, most: int, least: int = 0) -> dict[str, Any]:
        return {"range": (least, most)} if self.rng.random() < 0.3 else {}

    def _number(self, least: int, most: int, may_diverge: bool = False) -> _Number:
        """A constant, an argument, or a value that differs between lanes."""
        kind, value = self.rng.random(), self.rng.randint(least, most)
        if kind < 0.3:
            return _Number(rb.constant(value, self.index_type), value)
        if kind > 0.85 and may_diverge:
            self.is_uniform = False
            return _Number(self.item * 7 % (value - least + 1) + least, value)
        name = f"n{len(self.launches[0])}"
        self.launches[0][name], self.launches[1][name] = str(value), str(self.rng.randint(least, value))
        return _Number(self.k.arg(name, self.index_type, **self._promise(self.rng.choice((most, 1000)), least)), value)

    def _index(self, loops: list[_Loop] | None = None) -> Any:
        """A place in the work-item's row, which moves with some of the loops."""
        column, most = self._number(0, 3)
        for loop in self.loops if loops is None else loops:
            if self.rng.random() < 0.8:
                stride = _Number(1, 1) if self.rng.random() < 0.6 else self._number(0, 3)
                position = loop.position.value if self.rng.random() < 0.9 else loop.position.most - loop.position.value
                column, most = column + position * stride.value, most + loop.position.most * stride.most
        self.row_length = max(self.row_length, most + 1)
        return self.item * self.pitch + column if self.is_by_rows else column * self.pitch + self.item

    def _loop(self, depth: int) -> None:
        rng, t, was_uniform = self.rng, self.index_type, self.is_uniform
        step = _Number(1, 1) if rng.random() < 0.6 else self._number(1, 3, may_diverge=True)
        trips = _MOST_TRIPS[len(self.loops) + depth - 1 + (depth > 1)]
        length, first = self._number(0, trips * (1 + (step.most > 1)), may_diverge=True), self._number(0, 2, True)
        # Counters near the ends of their type show a sum that wraps.
        origin = rng.choice((*[0] * 6, t.max - max(length.most, first.most), t.min, -5 * t.is_signed))
        start = origin if rng.random() < 0.6 else first.value + origin
        stop = length.value + origin
        for counter in self.k.range(start, stop, step.value):
            self.loops.append(_Loop(counter, stop, _Number(counter - origin, max(length.most, first.most))))
            with self._perhaps_guarded():
                self._body(depth)
            self.loops.pop()
        self.is_uniform = was_uniform

    def _body(self, depth: int) -> None:
        moves = (self._sum, self._sum, self._copy, self._update, self._accumulate, self._atomic, *[self._exchange] * 2)
        for _ in range(self.rng.choice((0, 0, 1) if depth > 1 else (1, 1, 2))):
            self.rng.choice(moves)()
        if depth > 1:
            self._loop(depth - 1)

    def _test(self) -> Any:
        loop = self.loops[-1]
        match self.rng.randrange(4):
            case 0:
                return self.item < self._number(0, self.size).value
            case 1:
                return loop.counter + (self.item & self.rng.choice((1, 3))) < loop.stop
            case 2:
                return self._load() & 3 != 0
        return loop.position.value + self._number(0, 2).value < self._number(0, 19).value

    @contextmanager
    def _perhaps_guarded(self) -> Iterator[None]:
        if self.rng.random() < 0.65:
            yield
            return
        was_uniform, self.is_uniform = self.is_uniform, False
        with self.k.if_(self._test()):
            yield
        self.is_uniform = was_uniform

    def _load(self) -> Any:
        return self.rng.choice(self.buffers[:-1] * 3 + self.buffers)[self._index()]

    def _sum(self) -> None:
        total = self.rng.choice(self.totals)
        total.set(total * 3 + self._load())

    def _copy(self) -> None:
        self.buffers[-1][self._index()] = self._load() ^ self.rng.choice(self.totals)

    def _update(self) -> None:
        at = self._index()
        self.buffers[-1][at] = self.buffers[-1][at] * 5 + 1

    def _accumulate(self) -> None:
        """The place stays the same for the innermost loops."""
        at = self._index(self.loops[: self.rng.randrange(len(self.loops))])
        self.buffers[-1][at] = self.buffers[-1][at] * 3 + self._load()

    def _atomic(self) -> None:
        if self.element.bits < 32:
            return self._copy()
        self.buffers[-1].atomic("add", self._index(), self._load())

    def _exchange(self) -> None:
        if not self.is_uniform:
            return self._sum()
        k, total = self.k, self.rng.choice(self.totals)
        tile, guard = k.lds(self.element, self.size), {"when": self._test()} if self.rng.random() < 0.4 else {}
        tile[k.workitem_id.x] = self.buffers[0].load(self._index(), **guard)
        k.barrier(lds_only=self.rng.random() < 0.5)
        total.set(total * 3 + tile[self.size - 1 - k.workitem_id.x])
        k.barrier(lds_only=self.rng.random() < 0.5)
