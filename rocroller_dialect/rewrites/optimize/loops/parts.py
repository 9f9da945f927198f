"""What the steps on loops all ask of one."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ....core.operators import Effect, Level
from ....core.targets import Target
from ....graph.body import Body
from ....graph.control import Control, For, Loop, Param, all_effects
from ....graph.expr import TRUE, Expr, postorder
from ....graph.scopes import Scope

_WORDS_FOR_A_TRIP = 12
"""For its addresses, and for what it works on."""


class Carried(NamedTuple):
    param: Param
    first: Expr
    following: Expr
    """Its value on the next trip."""


def controls(body: Body) -> list[Control]:
    """Every loop and branch, each before those within it."""
    return [effect for effect in all_effects(body.roots) if isinstance(effect, Control)]


def loops(body: Body) -> list[Loop]:
    return [control for control in controls(body) if isinstance(control, Loop)]


def counted_loops(body: Body) -> dict[Scope, For]:
    """Each `for`, under the scope of its body."""
    return {loop.body.inner: loop for loop in loops(body) if isinstance(loop, For)}


def hot_loops(body: Body) -> list[For]:
    """Each `for` that is worth more code: all but those of the general version."""
    return [loop for loop in counted_loops(body).values() if not body.is_in_general_version(loop)]


def carried_values(loop: Loop) -> list[Carried]:
    return list(map(Carried, loop.carried, loop.inits, loop.next_values))


def spare_words(loop: Control, body: Body, target: Target) -> int:
    """Roughly how many more vector registers a loop could keep, beside what it and the loops around it carry."""
    assert body.kernel is not None
    items = math.prod(body.kernel.workgroup_size)
    around = [each for each in controls(body) if each is loop or each.regions[0].inner.encloses(loop.scope)]
    carried = (sum(p.type.words for p in each.regions[0].params if p.level is Level.LANE) for each in around)
    return target.vgpr_budget(items) + target.agpr_budget(items) - max(carried) - _WORDS_FOR_A_TRIP


def is_invariant(value: Expr, scope: Scope) -> bool:
    """Whether a value that is visible in a scope can be computed before it."""
    return value.scope.depth < scope.depth


def changing_parts(values: Iterable[Expr], loop: For) -> list[Expr]:
    """The nodes under some values of a loop's body that may change from trip to trip, operands first."""
    scope = loop.body.inner

    def is_inside(expr: Expr) -> bool:
        return not is_invariant(expr, scope) or expr.op == "region"

    return postorder(filter(is_inside, values), edges=lambda expr: [arg for arg in expr.args if is_inside(arg)])


def contents(loop: For) -> list[Expr]:
    """All that a loop's trips compute, at any depth."""
    return changing_parts(loop.body.args, loop)


def follows_from_counter(values: Iterable[Expr], loop: For) -> bool:
    """Whether values can be computed for any trip from its counter alone."""
    return all(
        expr is loop.counter or (expr.args and not expr.anchor and not expr.is_convergent)
        for expr in changing_parts(values, loop)
    )


def synchronises(expr: Expr) -> bool:
    return any(effect.has(Effect.SYNCHRONISES) for effect in all_effects([expr]))


def has_a_trip(start: Expr, stop: Expr) -> Expr:
    return TRUE if start.high < stop.low else start.compare("lt", stop)


def trips(loop: For) -> range:
    """How many trips a loop may have. A step below 1 is the kernel's fault."""
    least = -((loop.start.high - loop.stop.low) // max(loop.step.high, 1))
    most = -((loop.start.low - loop.stop.high) // max(loop.step.low, 1))
    return range(max(least, 0), max(most, 0) + 1)
