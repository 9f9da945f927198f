"""Builds branches and loops that carry values of the source, and the private arrays that they change."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ....graph.control import carried_params, counter, param
from ....graph.expr import TRUE, Expr
from ....graph.regions import RegionBuilder
from ..signless import with_type
from .arithmetic import chosen
from .translator import Translator
from .values import PrivateArray, Refused, Value, from_parts, parts_of, zeros_like

Arm = Callable[[], Sequence[Value]]
Step = Callable[[Sequence[Value]], Sequence[Value]]
"""Converts a region, given its arguments, and gives what it yields."""


@contextmanager
def _inside(t: Translator, region: RegionBuilder, guard: Expr) -> Iterator[None]:
    outside = t.region, t.guard
    t.region, t.guard = region, guard
    yield
    t.region, t.guard = outside


def _state(t: Translator, values: Sequence[Value], arrays: Sequence[PrivateArray]) -> list[Expr]:
    return [*parts_of(values), *(element for array in arrays for element in t.arrays[array])]


def _take_state(
    t: Translator, parts: Sequence[Expr], models: Sequence[Value], arrays: Sequence[PrivateArray]
) -> list[Value]:
    """The inverse of `_state`: it fills the arrays, and gives the values."""
    remaining = iter(parts)
    values = from_parts(models, remaining)
    for array in arrays:
        t.arrays[array] = tuple(next(remaining) for _ in range(array.count))
    return values


def _like(parts: Sequence[Expr], models: Sequence[Expr]) -> list[Expr]:
    """Signs may differ on the paths that meet."""
    if [part.type.bits for part in parts] != [model.type.bits for model in models]:
        raise Refused("the values that meet in it differ in their types or memory spaces")
    return [with_type(part, model.type) for part, model in zip(parts, models)]


def branch(t: Translator, condition: Expr, then: Arm, otherwise: Arm | None = None) -> list[Value]:
    """Without `otherwise`, the results are zeros where the condition is false."""
    before, arrays = dict(t.arrays), list(t.arrays)
    first, second = t.region.nested(), t.region.nested()
    with _inside(t, first, t.guard):
        values = then()
        if_true = _state(t, values, arrays)
    t.arrays = dict(before)
    with _inside(t, second, t.guard):
        if_false = _like(_state(t, otherwise() if otherwise else zeros_like(values), arrays), if_true)
    t.arrays = before
    differing = [n for n, pair in enumerate(zip(if_true, if_false)) if pair[0] is not pair[1]]
    arms = (arm.region((), [parts[n] for n in differing]) for arm, parts in ((first, if_true), (second, if_false)))
    results = dict(zip(differing, t.region.add_if(condition, *arms).results))
    return _take_state(t, [results.get(n, part) for n, part in enumerate(if_true)], values, arrays)


def predicated(t: Translator, condition: Expr, then: Arm, otherwise: Arm | None = None) -> list[Value]:
    """A branch whose arms all lanes run, with guards on their effects, so that they can help those that take it."""
    with _inside(t, t.region, t.under_guard(condition)):
        if_true = then()
    with _inside(t, t.region, t.under_guard(~condition)):
        return chosen(condition, if_true, otherwise()) if otherwise else list(if_true)


def unguarded(t: Translator, build: Arm) -> list[Value]:
    """Builds under a real branch in place of the guard: lanes that only help must not run a loop of any length."""

    def without_guard() -> Sequence[Value]:
        with _inside(t, t.region, TRUE):
            return build()

    return list(build()) if t.guard is TRUE else branch(t, t.guard, without_guard)


def counted_loop(
    t: Translator, bounds: Sequence[Expr], inits: Sequence[Value], trip: Step, arrays: Sequence[PrivateArray]
) -> list[Value]:
    start, stop, step = bounds
    initial, body = _state(t, inits, arrays), t.region.nested(is_loop=True)
    params = [counter(body.scope, start, stop, step)]
    params += carried_params(body.scope, initial)
    before = dict(t.arrays)
    with _inside(t, body, t.guard):
        carried = _take_state(t, params[1:], inits, arrays)
        yields = _like(_state(t, trip([params[0], *carried]), arrays), initial)
    t.arrays = before
    loop = t.region.add_for(start, stop, step, initial, body.region(params, yields))
    return _take_state(t, loop.results, inits, arrays)


def while_loop(
    t: Translator, inits: Sequence[Value], test: Step, trip: Step, arrays: Sequence[PrivateArray]
) -> list[Value]:
    """`test` gives the condition and then the values that go to `trip`, or else are the results."""
    initial, head = _state(t, inits, arrays), t.region.nested(is_loop=True)
    params = [param(head.scope, index, part.type) for index, part in enumerate(initial)]
    before, body = dict(t.arrays), head.nested()
    with _inside(t, head, t.guard):
        tested = test(_take_state(t, params, inits, arrays))
        passed = _state(t, tested, arrays)
    with _inside(t, body, t.guard):
        yields = _like(_state(t, trip(tested[1:]), arrays), initial)
    t.arrays = before
    loop = t.region.add_while(initial, head.region(params, passed), body.region((), yields))
    return _take_state(t, loop.results, tested[1:], arrays)
