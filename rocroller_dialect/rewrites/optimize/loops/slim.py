"""Lets each loop and branch hold no more than it must.

    for i: si64 in range(0, n):         n is below 2^20      for i: ui32 in range(0, n):
        last = i                        nothing reads it
        scale = scale                   it never changes
        at: ui64 = (at + 8) & 1023      it fits a word            at: ui32 = (at + 8) & 1023

A construct that is left with no effect and no result goes. The uses of a narrowed value read its extension, from
which the rules narrow the arithmetic on it.
"""

from collections.abc import Sequence

from ....core.datatypes import SI32, SI64, UI32, UI64, Type
from ....graph.body import Body
from ....graph.control import Control, For, If, Loop, Param, Region, Result, While, counter, param
from ....graph.expr import TRUE, Expr, constant
from ....graph.rebuild import Rebuilder
from ....graph.regions import RegionBuilder
from .liveness import Liveness
from .parts import controls


def slim_constructs(body: Body) -> None:
    if not body.has_control_flow:
        return
    liveness = Liveness(body)
    if any(_can_slim(control, liveness) for control in controls(body)):
        _Slimmer(body, liveness).run()


def _can_slim(control: Control, liveness: Liveness) -> bool:
    if control not in liveness.live or (isinstance(control, For) and _counter_type(control) is not control.start.type):
        return True
    held: list[Expr] = [*control.carried] if isinstance(control, Loop) else []
    if not isinstance(control, For):
        held += control.results
    return any(not liveness.is_kept(value) or _held_type(value) is not value.type for value in held)


def _held_type(value: Expr) -> Type:
    """A word, for a wide value that is the extension of one."""
    if value.type in (UI64, SI64):
        for word in (UI32, SI32):
            if word.min <= value.facts.smin and value.facts.smax <= word.max:
                return word
    return value.type


def _counter_type(loop: For) -> Type:
    """A word, if that holds each value of the counter, and the bound above them."""
    if loop.start.type.bits != 32:
        for word in (UI32, SI32):
            if word.min <= loop.start.low and loop.stop.high <= word.max and _step_fits(loop, word):
                return word
    return loop.start.type


def _step_fits(loop: For, word: Type) -> bool:
    """A step that is cut down to the type's largest must still end the loop."""
    return loop.step.high <= word.max or loop.start.low >= 0


def _clamped(value: Expr, t: Type) -> Expr:
    if value.high > t.max:
        value = value.apply("min", t.max)
    if value.low < t.min:
        value = value.apply("max", t.min)
    return value.convert(t)


class _Slimmer(Rebuilder):
    def __init__(self, body: Body, liveness: Liveness) -> None:
        super().__init__(body)
        self._liveness = liveness

    def copy(self, old: Expr, into: RegionBuilder, guard: Expr = TRUE) -> None:
        if old not in self._liveness.live:
            return
        if isinstance(old, Result) and old in self._liveness.same_as:
            self.images[old] = self.images[self._liveness.same_as[old]]
        else:
            super().copy(old, into, guard)

    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        # A result of a `for` is the last value of a parameter, and is held as that is.
        held = old.carried if isinstance(old, For) else old.results
        new: Control
        if isinstance(old, For):
            new = self._for(old, into)
        elif isinstance(old, While):
            new = self._while(old, into)
        else:
            assert isinstance(old, If)
            then, otherwise = (self._region(arm, into.nested(), held) for arm in old.regions)
            new = into.add_if(self.images[old.condition], then, otherwise)
        results = iter(new.results)
        unread = [constant(0, value.type) for value in held]
        return [next(results).convert(v.type) if self._liveness.is_kept(v) else zero for v, zero in zip(held, unread)]

    def _for(self, old: For, into: RegionBuilder) -> For:
        t = _counter_type(old)
        start, stop, step = (_clamped(bound, t) for bound in self.images_of([old.start, old.stop, old.step]))
        trip = into.nested(is_loop=True)
        count = counter(trip.scope, start, stop, step)
        self.bind([old.counter], [count.convert(old.counter.type)])
        self.copy_note(old.counter, count)
        params = [count, *self._params(old, trip, first_index=1)]
        body = self._region(old.body, trip, old.carried, params)
        return into.add_for(start, stop, step, self._packed(old.inits, old.carried), body)

    def _while(self, old: While, into: RegionBuilder) -> While:
        trip = into.nested(is_loop=True)
        params = self._params(old, trip, first_index=0)
        self.copy_scope(old.test.inner, trip)
        test = trip.region(params, [self.images[old.condition], *self._packed(old.test.yields[1:], old.results)])
        body = self._region(old.body, trip.nested(), old.carried)
        return into.add_while(self._packed(old.inits, old.carried), test, body)

    def _params(self, old: Loop, trip: RegionBuilder, first_index: int) -> list[Param]:
        """The parameters that stay. Each old one that is used gets an image."""
        params: list[Param] = []
        for each in old.carried:
            if self._liveness.is_kept(each):
                index, t = first_index + len(params), _held_type(each)
                params.append(param(trip.scope, index, t, each.level, each.convert(t).facts, each.is_total))
                self.bind([each], [params[-1].convert(each.type)])
                self.copy_note(each, params[-1])
            elif each in self._liveness.live:
                self.images[each] = self.images[self._liveness.same_as[each]]
        return params

    def _region(self, old: Region, into: RegionBuilder, held: Sequence[Expr], params: Sequence[Param] = ()) -> Region:
        self.copy_scope(old.inner, into)
        return into.region(params, self._packed(old.yields, held))

    def _packed(self, values: Sequence[Expr], held: Sequence[Expr]) -> list[Expr]:
        """The images of those values that go to a parameter or result which is kept, in the type that holds it."""
        pairs = zip(values, held, strict=True)
        return [self.images[value].convert(_held_type(to)) for value, to in pairs if self._liveness.is_kept(to)]
