"""Turns every loop into one that is tested at the bottom, so that a trip takes a single branch.

    for i in range(a, b, s): body        ->      if a < b: repeat: body; i += s; while i < b
    while test: body                     ->      if test:  repeat: body;         while test

The rules run afterwards, so a first test that the ranges decide costs nothing.
"""

from collections.abc import Sequence
from typing import cast

from ...core.datatypes import VOID
from ...core.operators import Level
from ...graph.body import Body
from ...graph.control import Control, For, Loop, Param, Region, While, all_effects, param, region
from ...graph.expr import TRUE, Expr, constant, node
from ...graph.nodes import Operand
from ...graph.rebuild import Rebuilder
from ...graph.regions import RegionBuilder
from ...graph.scopes import Scope


class Repeat(Loop, ops="repeat"):
    """If `enter` holds, runs its body until `again` is false. Its results are the carried values after that."""

    enter = Operand(0)

    @property
    def inits(self) -> tuple[Expr, ...]:
        return self.args[1:-1]

    @property
    def carried(self) -> tuple[Param, ...]:
        return self.body.params

    @property
    def next_values(self) -> tuple[Expr, ...]:
        return self.body.yields[:-1]

    @property
    def again(self) -> Expr:
        return self.body.args[-1]

    @property
    def is_divergent(self) -> bool:
        return Level.LANE in (self.enter.level, self.again.level)

    @property
    def result_count(self) -> int:
        return len(self.args) - 2

    def own_level(self) -> Level:
        return Level.UNIFORM

    def sources_of(self, index: int) -> tuple[Expr, ...]:
        last = self.body.args[index - self.result_count - 1]
        return (last,) if self.enter is TRUE else (self.args[1 + index], last)


def _repeat(enter: Expr, inits: Sequence[Expr], body: Region) -> Expr:
    return node("repeat", VOID, (enter, *inits, body))


def rotate_loops(body: Body) -> None:
    loops = [effect for effect in all_effects(body.roots) if isinstance(effect, Loop)]
    if any(isinstance(loop, While) for loop in loops):
        _Rotation(body).run()
    if any(isinstance(loop, For) for loop in loops):
        body.map(lambda expr: _counted(expr) if isinstance(expr, For) else None)


def _counted(loop: For) -> Expr:
    """The counter is carried last, so that the results keep their numbers."""
    yields = (*loop.next_values, loop.counter + loop.step, _has_another_trip(loop))
    body = region(loop.body.inner, (*loop.carried, loop.counter), loop.body.effects, yields)
    return _repeat(loop.start.compare("lt", loop.stop), (*loop.inits, loop.start), body).anchored(loop.anchor)


def _has_another_trip(loop: For) -> Expr:
    """`counter + step < stop`, in exact arithmetic."""
    counter, stop, step, t = loop.counter, loop.stop, loop.step, loop.counter.type
    if t.bits == 64 and _lands_on_stop(loop):  # The scalar unit compares 64 bits only for equality.
        return (counter + step).compare("ne", stop)
    if min(counter.high, stop.high - 1) + step.high <= t.max:
        return (counter + step).compare("lt", stop)
    # The sum may wrap, so the step is taken from the other side, where it can saturate once for all trips.
    return counter.compare("lt", stop.apply("max", step + t.min) - step)


def _lands_on_stop(loop: For) -> bool:
    step = loop.step.value or 0
    alignment = 1 << min(loop.start.facts.trailing_zeros, loop.stop.facts.trailing_zeros)
    return step > 0 and alignment % step == 0


def _like(value: Expr, scope: Scope, index: int) -> Param:
    """A parameter that carries a value, and of which as much is known."""
    return param(scope, index, value.type, value.level, value.facts, value.is_total)


class _Rotation(Rebuilder):
    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        if not isinstance(old, While):
            return self.copy_control(old, into)
        results = old.test.yields[1:]
        leaving = [result for result in results if self.placement.home[result] is old.test.inner]
        has_body = bool(self.placement.order[old.body.inner])
        found = self._rotate(old, leaving, into) if has_body else self._repeat_test(old, leaving, into)
        return [found.get(result) or self.images[result] for result in results]

    def _rotate(self, old: While, leaving: list[Expr], into: RegionBuilder) -> dict[Expr, Expr]:
        """The test is copied to before the loop. What is carried is all that the body or a result takes from it."""
        carried = list(dict.fromkeys([*self.placement.captures.get(old.body.inner, ()), *leaving]))
        enter = self.inline(old.test, self.images_of(old.inits), into)[0]
        inits = self.images_of(carried)
        trip = into.nested(is_loop=True)
        params = [_like(value, trip.scope, index) for index, value in enumerate(carried)]
        self.images.update(zip(carried, params))
        again = self.inline(old.test, self.inline(old.body, (), trip), trip)[0]
        loop = into.put(_repeat(enter, inits, trip.region(params, [*self.images_of(carried), again])))
        return dict(zip(carried, cast(Repeat, loop).results))

    def _repeat_test(self, old: While, leaving: list[Expr], into: RegionBuilder) -> dict[Expr, Expr]:
        """With nothing in its body, the loop is tested at the bottom already. Its results are carried too."""
        others = [value for value in dict.fromkeys(leaving) if value not in old.next_values]
        trip = into.nested(is_loop=True)
        params = [_like(value, trip.scope, index) for index, value in enumerate([*old.carried, *others])]
        inits = [*self.images_of(old.inits), *(constant(0, value.type) for value in others)]
        again = self.inline(old.test, params[: len(old.carried)], trip)[0]
        nexts = [*old.next_values, *others]
        loop = into.put(_repeat(TRUE, inits, trip.region(params, [*self.images_of(nexts), again])))
        found = dict(zip(nexts, cast(Repeat, loop).results))
        return {value: found[value] for value in leaving}
