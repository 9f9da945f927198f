"""Builds code in order, with each anchor and effect in its place.

top = RegionBuilder()
trip = top.nested(is_loop=True)
i, total = counter(trip.scope, zero, n, one), param(trip.scope, 1, F32)
loop = top.add_for(zero, n, one, [initial], trip.region([i, total], [total + trip.load(p, i)]))
top.store(loop.result(0), q, zero)
body.roots = top.effects
"""

from collections.abc import Sequence
from typing import Any, cast

from ..core.datatypes import VOID, Type
from ..core.operators import Effect
from . import nodes
from .control import For, If, Region, While, region
from .expr import TRUE, Expr, node
from .scopes import TOP, Anchor, Scope


def is_effect(expr: Expr) -> bool:
    """Whether a node happens in its turn, used or not."""
    return expr.type is VOID or expr.has(Effect.WRITES | Effect.SYNCHRONISES)


class RegionBuilder:
    def __init__(self, scope: Scope = TOP) -> None:
        self.scope = scope
        self.effects: list[Expr] = []

    @property
    def anchor(self) -> Anchor:
        return Anchor(self.scope, len(self.effects))

    def add(self, op: str, t: Type, args: Sequence[Expr] = (), attrs: Sequence[Any] = ()) -> Expr:
        """Any operation, at this place. `attrs` are those of its form, all of them, without an anchor."""
        return self.put(node(op, t, tuple(args), tuple(attrs)))

    def put(self, expr: Expr) -> Expr:
        """A node as it would be at this place, whatever anchor it had."""
        if is_effect(expr):
            self.effects.append(expr.anchored(self.anchor))
            return self.effects[-1]
        if expr.has(Effect.READS):
            return expr.anchored(self.anchor)
        if not expr.is_convergent:
            return expr
        # Only control flow holds such a node, so it has no epoch, and at the top no anchor.
        attrs = expr.attrs[:-1] if expr.anchor else expr.attrs
        return node(expr.op, expr.type, expr.args, attrs if self.scope is TOP else (*attrs, Anchor(self.scope, 0)))

    def load(
        self,
        pointer: Expr,
        index: Expr,
        condition: Expr = TRUE,
        otherwise: Expr | None = None,
        nontemporal: bool = False,
    ) -> Expr:
        return nodes.load(pointer, index, self.anchor, condition, otherwise, nontemporal)

    def store(self, value: Expr, pointer: Expr, index: Expr, condition: Expr = TRUE, nontemporal: bool = False) -> Expr:
        return self.put(nodes.store(value, pointer, index, self.anchor, condition, nontemporal))

    def barrier(self, lds_only: bool = False) -> Expr:
        return self.add("barrier", VOID, (), (lds_only,))

    def nested(self, is_loop: bool = False) -> "RegionBuilder":
        """For a region of the next construct. The test of a `while` is a loop, and its body is nested in that."""
        return RegionBuilder(Scope(self.scope, is_loop))

    def region(self, params: Sequence[Expr] = (), yields: Sequence[Expr] = ()) -> Region:
        """All that was built here."""
        return region(self.scope, params, self.effects, yields)

    def add_for(self, start: Expr, stop: Expr, step: Expr, inits: Sequence[Expr], body: Region) -> For:
        return cast(For, self.add("for", VOID, (start, stop, step, *inits, body)))

    def add_while(self, inits: Sequence[Expr], test: Region, body: Region) -> While:
        return cast(While, self.add("while", VOID, (*inits, test, body)))

    def add_if(self, condition: Expr, then: Region, otherwise: Region) -> If:
        return cast(If, self.add("if", VOID, (condition, then, otherwise)))

    def add_if_else(
        self, condition: Expr, then: "RegionBuilder", values: Sequence[Expr], otherwise: Sequence[Expr]
    ) -> list[Expr]:
        """The results of a branch that runs `then` and gives `values`, or else does nothing."""
        return self.add_if(condition, then.region(yields=values), self.nested().region(yields=otherwise)).results
