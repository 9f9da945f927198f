"""Loops and branches. The trips of a loop are bounded by the way in which its bounds are made."""

from collections.abc import Callable
from typing import NamedTuple

from rocroller_dialect.core.datatypes import I1, INTEGERS, UI32, UI64, Type
from rocroller_dialect.graph.control import counter, param
from rocroller_dialect.graph.expr import Expr, constant

from ..operands import PREDICATES, operand, side
from .carried import Carried, carried_types, initial
from .nest import Nest, Offset, Together, as_word


class Bounds(NamedTuple):
    start: Expr
    stop: Expr
    step: Expr
    span: int | None
    """How far the counter may be from `start`, if that is not far."""
    is_small: bool = False
    """Whether the counter itself is from 0 to `span`."""


def _step(d: Nest, t: Type, least: int, together: Together) -> Expr:
    if d.chance(0.15):
        return d.up_to(2, together, t) + least
    return constant(least, t) if d.chance(0.7) else d.argument(t, least)


def _bounds(d: Nest, t: Type, trips: int, together: Together) -> Bounds:
    """They allow no more than about `trips`, and sometimes none."""
    least = d.one_of(1, 1, 1, 2, 3, 4, 64 if t.bits > 8 else 1)
    step, span = _step(d, t, least, together), trips * least
    length = d.up_to(span, together, t)
    outset = max(together, d.any_company())
    match d.rng.randrange(10):
        case 0:
            return Bounds(d.up_to(span, outset, t), length, step, span, is_small=True)
        case 1:  # If the sum wraps there is no trip.
            start = d.varying(outset).convert(t) if d.chance(0.6) else d.constant(t)
            return Bounds(start, start + length, step, span)
        case 2 | 3:  # One more step would wrap, or would cross the middle of an unsigned type or of a word.
            edge = d.one_of(t.max, t.max, t.max, min(t.signed.max + 2, t.max), min(2**32 + 1, t.max), 1)
            stop = d.one_of(constant(edge, t), d.argument(t, edge), constant(edge, t) - d.up_to(1, outset, t))
            return Bounds(stop - length, stop, step, span)
        case 4:  # The distance between the bounds may not fit the type.
            stride = _step(d, t, min(2**t.bits // trips, t.max - 2), together)
            start = d.one_of(constant(t.min, t), d.constant(t), d.varying(outset).convert(t))
            return Bounds(start, d.one_of(constant(t.max, t), d.argument(t), d.argument(t, t.max)), stride, None)
        case 5 | 6 if together is Together.NONE and t.bits > 16:  # The work-items share out a row.
            stop = d.up_to(trips * d.size, Together.WORKGROUP, t)
            return Bounds(d.local_item.convert(t), stop, constant(d.size, t), trips * d.size, is_small=True)
    return Bounds(constant(0, t), length, step, span, is_small=True)


def _trips(d: Nest) -> int:
    return min(d.one_of(2, 3, 3, 4, 5, 9), d.place.trips_left)


def counted_loop(d: Nest) -> list[Expr]:
    if not d.may_nest or d.place.trips_left < 2:
        return []
    t, trips, together = d.integer_type() if d.chance(0.85) else d.one_of(*INTEGERS), _trips(d), d.any_company()
    start, stop, step, span, is_small = _bounds(d, t, trips, together)
    body = d.here.nested(is_loop=True)
    index, carried = counter(body.scope, start, stop, step), Carried(d, body.scope, 1)
    offsets = () if span is None else (Offset(index if is_small else index - start, span),)
    agreed = (index,) if together is Together.WORKGROUP else ()
    given = {"offsets": d.place.offsets + offsets, "agreed": d.place.agreed + agreed}
    with d.inside(body, together, trips_left=d.place.trips_left // trips, **given):
        d.pool += [*carried.free, index]
        d.make_moves()
        yields = carried.yields((), [index])
    return d.here.add_for(start, stop, step, carried.inits, body.region([index, *carried.params], yields)).results


def conditional_loop(d: Nest) -> list[Expr]:
    """It burns fuel, by counting it down or shifting it out. It may work before its test, after it, or both."""
    if not d.may_nest or d.place.trips_left < 2:
        return []
    trips, together, shifts = min(_trips(d), 5), d.any_company(), d.chance(0.3)
    tank = d.up_to((1 << trips) - 1 if shifts else trips, together, d.integer_type())
    test = d.here.nested(is_loop=True)
    body, carried = test.nested(), Carried(d, test.scope, 0, [tank])
    fuel = carried.params[0]
    agreed = d.place.agreed + ((fuel,) if together is Together.WORKGROUP else ())
    with d.inside(test, together, trips_left=d.place.trips_left // trips, agreed=agreed):
        d.pool += [*carried.free, fuel]
        if d.chance(0.4):
            d.make_moves(1)
        goes_on = fuel.compare(d.one_of("ne", "gt"), 0)
        if together is Together.NONE and d.chance(0.5):
            goes_on &= operand(d, I1)
        latest = d.pool[-1]
        with d.inside(body, together):
            if d.chance(0.8):
                d.make_moves()
            yields = carried.yields([fuel >> 1 if shifts else fuel - 1], [fuel])
    passed = dict.fromkeys([*carried.params[1:], latest])
    regions = test.region(carried.params, [goes_on, *passed]), body.region((), yields)
    return d.here.add_while(carried.inits, *regions).results


def _condition(d: Nest, together: Together) -> Expr:
    if together is not Together.NONE:
        return d.up_to(3, together).compare(d.one_of(*PREDICATES), d.one_of(1, 2))
    if d.chance(0.3):  # It leaves some waves with no lane.
        return d.local_item.compare(d.one_of("lt", "ge", "eq"), d.up_to(d.size, Together.WORKGROUP))
    return operand(d, I1) if d.chance(0.5) else d.up_to(3, together).compare("lt", 2)


def branch(d: Nest) -> list[Expr]:
    if not d.may_nest:
        return []
    together, types = d.any_company(), carried_types(d)
    condition, before = _condition(d, together), [initial(d, t) for t in types]
    nothing, outer_pool = d.constant(UI32), list(d.pool)
    arms, yields = [d.here.nested(), d.here.nested()], []
    for arm, has_work in zip(arms, d.one_of((True, False), (True, True), (True, True), (False, True))):
        with d.inside(arm, together):
            if has_work:
                d.make_moves()
            given = [operand(d, value.type) if has_work else value for value in before]
            yields.append([*given, d.digest(outer_pool, given, nothing)])
    has_digest = any(values[-1] is not nothing for values in yields)
    regions = [arm.region((), values if has_digest else values[:-1]) for arm, values in zip(arms, yields)]
    return d.here.add_if(condition, *regions).results


def walking_pointer(d: Nest) -> list[Expr]:
    """A loop that carries a pointer, and moves it on each trip."""
    if not d.may_nest:
        return []
    t, trips, stride = d.one_of(UI32, UI64), _trips(d), d.one_of(1, d.items)
    base, stop = d.buffer(t, d.items + trips * stride), d.up_to(trips, d.any_company())
    start, step, body = constant(0, UI32), constant(1, UI32), d.here.nested(is_loop=True)
    params = [counter(body.scope, start, stop, step), param(body.scope, 1, base.type), param(body.scope, 2, t)]
    _, address, total = params
    moved = (address.reinterpret(UI64) + stride * t.size).reinterpret(base.type)
    region = body.region(params, [moved, total * 3 + body.load(address, d.item)])
    loop = d.here.add_for(start, stop, step, [base, side(d, t)], region)
    return [loop.result(1), d.load(loop.result(0), d.item)]


def crowded_loop(d: Nest) -> list[Expr]:
    """Many values live through a loop, or pass round in it: arguments, lane masks or loads."""
    if d.in_loop:
        return []
    count, seed = d.rng.randint(6, 40), operand(d, UI32)
    base = d.buffer(UI32, d.items * count)
    makers: list[Callable[[int], Expr]] = [
        lambda n: d.load(base, d.item + n * d.items),
        lambda n: d.load(base, d.group + n * d.items),
        lambda n: (seed + n).compare("lt", seed * (n + 2)),
    ]
    parts = list(map(d.rng.choice(makers), range(count)))
    start, stop, step = constant(0, UI32), d.up_to(2, d.any_company()), constant(1, UI32)
    body, inits = d.here.nested(is_loop=True), parts[: d.one_of(count, count // 2, 1)]
    params = [param(body.scope, n, init.type) for n, init in enumerate(inits, start=1)]
    turned = [*params[1:], params[0] ^ parts[-1]]
    loop = d.here.add_for(
        start, stop, step, inits, body.region([counter(body.scope, start, stop, step), *params], turned)
    )
    for value in [*loop.results, *parts[len(inits) :]]:
        seed = seed * 3 + as_word(d, value)
    return [seed]
