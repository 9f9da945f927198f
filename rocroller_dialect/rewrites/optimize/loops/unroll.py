"""Runs the trips of an innermost loop in batches, with the loads of a batch first. `batches.py` decides on the sizes.

    for i in range(0, n):               for i in range(0, n - 3, 4):
        total += p[i]            ->         a, b, c, d = p[i], p[i + 1], p[i + 2], p[i + 3]
                                            total = total + a + b + c + d
                                        the rest: 3, 2, 1 or no trips, each case a straight run

The trips keep their order, so floats are summed as they were. A bounds check that can fail only on the last trips is
left out of the batches.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....graph.aliases import Aliases
from ....graph.body import Body
from ....graph.control import Control, For, carried_params, counter
from ....graph.expr import TRUE, Expr, select
from ....graph.rebuild import Rebuilder
from ....graph.regions import RegionBuilder
from .batches import Batch, Rest, plan_batch
from .counting import Counting
from .parts import changing_parts, hot_loops

_MOST_CASES = 3
"""More trips than this are halved first: the cases together grow with its square."""
_GUARDED_BATCH = 4


class _Trip(NamedTuple):
    counter: Expr
    guard: Expr = TRUE


def unroll(body: Body) -> None:
    if loops := hot_loops(body):
        aliases = Aliases(body)
        if batches := {loop: batch for loop in loops if (batch := plan_batch(loop, aliases))}:
            _Unroller(body, batches).run()


class _Unroller(Rebuilder):
    def __init__(self, body: Body, batches: dict[For, Batch]) -> None:
        super().__init__(body)
        self._batches = batches

    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        if not isinstance(old, For) or old not in self._batches:
            return self.copy_control(old, into)
        return _Batches(self, old, self._batches[old]).build(into)


class _Batches:
    """Builds all that stands for one loop."""

    def __init__(self, copier: Rebuilder, loop: For, batch: Batch) -> None:
        self._copier, self._loop, self._batch = copier, loop, batch
        self._counting = Counting(*copier.images_of([loop.start, loop.stop, loop.step]))
        early = set(changing_parts(batch.early_loads, loop))
        order = copier.placement.order[loop.body.inner]
        self._early = [expr for expr in order if expr in early]
        self._late = [expr for expr in order if expr not in early]

    def build(self, into: RegionBuilder) -> list[Expr]:
        at, values = self._whole_batches(self._copier.images_of(self._loop.inits), into)
        if self._batch.rest is Rest.CASES:
            return self._halves(at, values, self._batch.size // 2, into)
        size = min(self._batch.size, _GUARDED_BATCH) if self._batch.rest is Rest.GUARDED else 1
        return self._guarded_batches(at, values, size, into)

    def _whole_batches(self, inits: list[Expr], into: RegionBuilder) -> tuple[Expr, list[Expr]]:
        """Gives the counter and the carried values with which the rest starts."""
        counting, size = self._counting, self._batch.size
        start, limit, span = counting.start, counting.limit(size - 1, self._batch.reach), counting.span(size)
        trip = into.nested(is_loop=True)
        at = counter(trip.scope, start, limit, span)
        firsts = [*inits, start]
        params = carried_params(trip.scope, firsts)
        following = self._run(self._straight(at, size), params[:-1], trip, self._batch.checks)
        body = trip.region([at, *params], [*following, counting.after(at, size)])
        loop = into.add_for(start, limit, span, firsts, body)
        self._copier.copy_note(self._loop, loop)
        return loop.results[-1], loop.results[:-1]

    def _guarded_batches(self, start: Expr, inits: list[Expr], size: int, into: RegionBuilder) -> list[Expr]:
        counting, trip = self._counting, into.nested(is_loop=True)
        at = counter(trip.scope, start, counting.stop, counting.span(size))
        params = carried_params(trip.scope, inits)
        later = [_Trip(counting.ahead(at, n), at.compare("lt", counting.limit(n))) for n in range(1, size)]
        following = self._run([_Trip(at), *later], params, trip)
        body = trip.region([at, *params], following)
        return into.add_for(start, counting.stop, counting.span(size), inits, body).results

    def _halves(self, at: Expr, values: list[Expr], half: int, into: RegionBuilder) -> list[Expr]:
        """Runs fewer than `2 * half` trips."""
        while 2 * half - 1 > _MOST_CASES:
            has_half, then = self._has_trips(at, half), into.nested()
            values = into.add_if_else(has_half, then, self._run(self._straight(at, half), values, then), values)
            at, half = select(has_half, self._counting.after(at, half), at), half // 2
        return self._cases(at, values, range(2 * half), into)

    def _cases(self, at: Expr, values: list[Expr], counts: range, into: RegionBuilder) -> list[Expr]:
        """Runs the trips that are left, whose number is among `counts`."""
        if len(counts) == 1:
            return self._run(self._straight(at, counts[0]), values, into)
        more, fewer = into.nested(), into.nested()
        if_more = more.region(yields=self._cases(at, values, counts[1:], more))
        if_fewer = fewer.region(yields=self._cases(at, values, counts[:1], fewer))
        return into.add_if(self._has_trips(at, counts[1]), if_more, if_fewer).results

    def _has_trips(self, at: Expr, count: int) -> Expr:
        return at.compare("lt", self._counting.limit(count - 1))

    def _straight(self, at: Expr, count: int) -> list[_Trip]:
        at = at.assume(self._loop.counter.low, self._loop.counter.high)
        return [_Trip(self._counting.ahead(at, n)) for n in range(count)]

    def _run(
        self, trips: list[_Trip], values: Sequence[Expr], into: RegionBuilder, known: Sequence[Expr] = ()
    ) -> list[Expr]:
        """Copies the body for each trip, and gives the carried values after the last. The `known` tests hold."""
        copier, loop, values = self._copier, self._loop, list(values)
        early_images = []
        for trip in trips:
            copier.bind([loop.counter], [trip.counter])
            self._copy(self._early, trip, into, known)
            early_images.append({old: copier.images[old] for old in (loop.counter, *self._early)})
        for trip, images in zip(trips, early_images):
            copier.images.update(images)
            copier.bind(loop.carried, values)
            self._copy(self._late, trip, into, known)
            following = copier.images_of(loop.next_values)
            values = following if trip.guard is TRUE else [select(trip.guard, *pair) for pair in zip(following, values)]
        return values

    def _copy(self, nodes: list[Expr], trip: _Trip, into: RegionBuilder, known: Sequence[Expr]) -> None:
        for old in nodes:
            if old in known:
                self._copier.images[old] = TRUE
            else:
                self._copier.copy(old, into, trip.guard)
