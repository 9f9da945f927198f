"""What the two kinds of loop have in common."""

from typing import NamedTuple

from ....graph.body import Body
from ....graph.control import Control, For, Param, While, all_effects
from ....graph.expr import TRUE, Expr
from ....graph.scopes import Scope

Loop = For | While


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


def carried_values(loop: Loop) -> list[Carried]:
    return list(map(Carried, loop.carried, loop.inits, loop.body.yields))


def is_invariant(value: Expr, scope: Scope) -> bool:
    """Whether a value that is visible in a scope can be computed before it."""
    return value.scope.depth < scope.depth


def has_a_trip(start: Expr, stop: Expr) -> Expr:
    return TRUE if start.high < stop.low else start.compare("lt", stop)
