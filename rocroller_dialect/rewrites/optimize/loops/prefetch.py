"""Makes the global loads of a loop with barriers one trip ahead, so that they arrive while a trip works.

    for k in range(0, n, 16):           tile = a[0]
        lds[i] = a[k]                   for k in range(0, n, 16):
        barrier()                ->         lds[i] = tile
        work on lds                         if k + 16 < n: tile = a[k + 16]
        barrier()                           barrier(), work on lds, barrier()

The next loads are made just after the last use of the present ones, so each lands in the register that will be read,
and none is copied while it is in flight.
"""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from ....core.datatypes import Space
from ....core.operators import Effect, Level
from ....core.targets import Target
from ....graph.aliases import Aliases
from ....graph.body import Body
from ....graph.control import Control, For, all_effects, carried_params, counter
from ....graph.expr import TRUE, Expr
from ....graph.nodes import Access, Load
from ....graph.rebuild import Rebuilder
from ....graph.regions import RegionBuilder
from ..work import work_of
from .counting import Counting
from .parts import changing_parts, follows_from_counter, has_a_trip, hot_loops, loops, spare_words, synchronises, trips

_MOST_WORDS = 64
_HIDING_WORK = 160
"""With so much of the trip before its use, it is enough that the scheduler starts a load early."""


def prefetch(body: Body, target: Target) -> None:
    candidates = [loop for loop in hot_loops(body) if synchronises(loop) and trips(loop)[-1] > 1]
    if candidates:
        prefetcher = _Prefetcher(body, target, candidates)
        if prefetcher.loads:
            prefetcher.run()


def _earlier_writes(body: Body, loop: For) -> list[Access]:
    """All that any wave may write before the loop has ended."""
    outermost = next(each for each in loops(body) if loop in all_effects([each]))
    before = takewhile(lambda effect: effect is not outermost, all_effects(body.roots))
    effects = [*before, *all_effects([outermost])]
    return [effect for effect in effects if isinstance(effect, Access) and effect.has(Effect.WRITES)]


class _Prefetcher(Rebuilder):
    def __init__(self, body: Body, target: Target, candidates: list[For]) -> None:
        super().__init__(body)
        self._aliases, self._target = Aliases(body), target
        self.loads = {loop: loads for loop in candidates if (loads := self._worth_fetching(loop))}

    def _worth_fetching(self, loop: For) -> list[Load]:
        written = [self._aliases.area(write) for write in _earlier_writes(self.body, loop)]
        order, loads = self.placement.order[loop.body.inner], []
        room = min(_MOST_WORDS, spare_words(loop, self.body, self._target))
        last_barrier = max(index for index, expr in enumerate(order) if synchronises(expr))
        work = list(accumulate(map(work_of, order)))
        for load in order:
            if isinstance(load, Load) and load.pointer.type.space is Space.GLOBAL and load.type.words <= room:
                is_constant = not any(self._aliases.area(load).overlaps(area) for area in written)
                last_use = self._last_use(loop, [load])
                has_work_after = last_use < last_barrier and load not in loop.next_values
                is_needed_early = 2 * work[last_use] < work[-1] or work[last_use] < _HIDING_WORK
                if is_constant and has_work_after and is_needed_early and follows_from_counter(load.args, loop):
                    loads.append(load)
                    room -= load.type.words
        return loads

    def _last_use(self, loop: For, loads: Sequence[Expr]) -> int:
        """Its position among the nodes of the trip. What is only a part or a copy of a load stays in its registers."""
        held, last = set(loads), 0
        for position, expr in enumerate(self.placement.order[loop.body.inner]):
            if any(arg in held for arg in self.placement.prerequisites(expr)):
                last = position
                if expr.op in ("element", "reinterpret", "concatenate", "assume"):
                    held.add(expr)
        return last

    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        if not isinstance(old, For) or old not in self.loads:
            return self.copy_control(old, into)
        start, stop, step, *inits = self.images_of(old.operands)
        test = has_a_trip(start, stop)
        around = into if test is TRUE else into.nested()
        firsts = [*inits, *self._fetch(old, start, around)]

        trip = around.nested(is_loop=True)
        at = counter(trip.scope, start, stop, step)
        params = carried_params(trip.scope, firsts)
        self.bind(old.body.params, [at, *params[: len(inits)]])
        fetched = self._copy_trip(old, Counting(start, stop, step), params[len(inits) :], trip)
        following = [*self.images_of(old.next_values), *fetched]
        loop = around.add_for(start, stop, step, firsts, trip.region([at, *params], following))
        self.copy_note(old, loop)
        results = loop.results[: len(inits)]
        return results if test is TRUE else into.add_if_else(test, around, results, inits)

    def _copy_trip(self, loop: For, counting: Counting, present: Sequence[Expr], trip: RegionBuilder) -> list[Expr]:
        """Gives what it has loaded for the next trip."""
        loads, at = self.loads[loop], self.images[loop.counter]
        order, last_use = self.placement.order[loop.body.inner], self._last_use(loop, loads)
        self.images.update(zip(loads, present))
        for old in order[: last_use + 1]:
            if old not in loads:
                self.copy(old, trip)
        following, has_next = counting.ahead(at, 1), at.compare("lt", counting.limit(1))
        if all(load.condition.level is Level.LANE for load in loads):
            fetched = self._fetch(loop, following, trip, has_next)
        else:
            ahead = trip.nested()
            fetched = trip.add_if_else(has_next, ahead, self._fetch(loop, following, ahead), present)
            self.copy_note(order[last_use], trip.effects[-1])
        for old in order[last_use + 1 :]:
            self.copy(old, trip)
        return fetched

    def _fetch(self, loop: For, at: Expr, into: RegionBuilder, guard: Expr = TRUE) -> list[Expr]:
        """The loads of the trip whose counter is `at`."""
        present, self.images = self.images, self.images | {loop.counter: at}
        for old in changing_parts(self.loads[loop], loop):
            if old is not loop.counter:
                self.copy(old, into, guard)
        values, self.images = self.images_of(self.loads[loop]), present
        return values
