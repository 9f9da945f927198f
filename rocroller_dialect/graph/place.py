"""Decides in which scope each node is computed, and in which order.

An anchored node stays where it is. Any other goes to the outermost loop and then the innermost branch that its
operands and its users allow:

    for i in range(n):                 t = a * b
        if p[i] > 0:                   for i in range(n):
            q[i] = a * b + i      ->       if p[i] > 0:
                                               q[i] = t + i

Computing a node where the source would not is safe, since none traps. Within a scope the source's order is kept
where the meaning allows.
"""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate
from math import inf
from typing import Any, NamedTuple

from .body import Body, Note
from .control import Control, Param, Region, Result, While
from .expr import Expr, postorder
from .nodes import CommandArg, ForeignValue, Load
from .scopes import TOP, Scope, common_scope


class Placement:
    def __init__(self, body: Body) -> None:
        self._notes = body.notes
        nodes = postorder([*body.declared, *body.roots], body.outer)
        self.home: dict[Expr, Scope] = _find_homes(nodes)
        """The scope in which each node is computed. A region's is its own."""
        self.captures: dict[Scope, dict[Expr, None]] = _find_captures(nodes, self.home)
        """For each region's scope, the nodes of the scope just around it that are used within it, at any depth."""
        self.order: dict[Scope, list[Expr]] = {TOP: self._ordered(TOP, body.roots, [*body.declared, *body.roots])}
        """What each scope computes, operands first. Regions and their parameters are not listed."""
        for control in nodes:
            if isinstance(control, While):
                # The body reads values of the test, though it is not among that region's effects.
                self._order_region(control.test, self.captures.get(control.body.inner, ()))
                self._order_region(control.body)
            elif isinstance(control, Control):
                for region in control.regions:
                    self._order_region(region)

    def in_order(self, scope: Scope = TOP) -> Iterator[Expr]:
        """All that a scope computes, as the text has it. A construct follows its parameters and its contents."""
        for expr in self.order[scope]:
            for region in expr.regions if isinstance(expr, Control) else ():
                yield from region.params
                yield from self.in_order(region.inner)
            yield expr

    def _order_region(self, region: Region, also_needed: Iterable[Expr] = ()) -> None:
        needed = [*region.effects, *region.yields, *also_needed]
        self.order[region.inner] = self._ordered(region.inner, region.effects, needed)

    def _ordered(self, scope: Scope, effects: Sequence[Expr], needed: Sequence[Expr]) -> list[Expr]:
        elsewhere = _Elsewhere(self.home, scope)
        nodes = postorder(needed, elsewhere, self.prerequisites)
        wishes = sorted(self._wishes(nodes, effects), key=lambda wish: wish.key)
        return postorder([*(wish.expr for wish in wishes), *needed], elsewhere, self.prerequisites)

    def prerequisites(self, expr: Expr) -> Sequence[Expr]:
        """What a node reads from its own scope or those around it. A construct reads all that its contents do."""
        if not isinstance(expr, Control):
            return expr.args
        return [*expr.operands, *(each for region in expr.regions for each in self.captures.get(region.inner, ()))]

    def _wishes(self, nodes: list[Expr], effects: Sequence[Expr]) -> Iterable["_Wish"]:
        """Where the nodes of one scope that have a place of their own would stand. The others follow their users."""
        epochs = {effect: effect.anchor.epoch for effect in effects if effect.anchor}
        source_order = _SourceOrder(epochs, self._notes)
        earliest: dict[Expr, int] = {}
        for expr in nodes:
            if expr in epochs:
                earliest[expr] = epochs[expr] + 1
                yield _Wish(_Key(epochs[expr], is_effect=True, position=0), expr)
                continue
            own = expr.anchor.epoch if isinstance(expr, Load | ForeignValue) else 0
            earliest[expr] = max([own, *(earliest.get(arg, 0) for arg in expr.args)])
            note = self._notes.get(expr)
            position = note.position if note else 0
            if isinstance(expr, Load):
                yield _Wish(_Key(own, is_effect=False, position=position), expr)
            elif expr.type.bits and (note or isinstance(expr, CommandArg)):
                epoch = max(source_order.epoch_at(position), earliest[expr])
                yield _Wish(_Key(epoch, is_effect=False, position=position), expr)


class _Key(NamedTuple):
    epoch: int
    is_effect: bool
    """An effect ends its epoch."""
    position: int


class _Wish(NamedTuple):
    key: _Key
    expr: Expr


class _SourceOrder:
    """Finds the epoch in which a position of the source lies."""

    def __init__(self, epochs: dict[Expr, int], notes: dict[Expr, Note]) -> None:
        self._epochs = [*epochs.values(), max(epochs.values(), default=-1) + 1]
        # An effect with no note, such as the grid, is as late as it can be: the positions must stay sorted.
        latest = (notes[effect].position if effect in notes else inf for effect in reversed(epochs))
        self._positions = list(accumulate(latest, min))[::-1]

    def epoch_at(self, position: int) -> int:
        return self._epochs[bisect_left(self._positions, position)]


class _Elsewhere(Container[Expr]):
    """The nodes that a scope does not compute."""

    def __init__(self, home: dict[Expr, Scope], scope: Scope) -> None:
        self._home, self._scope = home, scope

    def __contains__(self, expr: Any) -> bool:
        return self._home.get(expr) is not self._scope or isinstance(expr, Param)


def _find_homes(nodes: list[Expr]) -> dict[Expr, Scope]:
    home: dict[Expr, Scope] = {}
    latest: dict[Expr, Scope] = {}
    for expr in reversed(nodes):
        if isinstance(expr, Region):
            scope = expr.inner
        elif is_pinned(expr):
            scope = expr.scope
        else:
            scope = _outside_loops(latest.get(expr, TOP), expr.scope)
        home[expr] = scope
        for arg in expr.args:
            known = latest.setdefault(arg, scope)
            if known is not scope:
                latest[arg] = common_scope(known, scope)
    return home


def is_pinned(expr: Expr) -> bool:
    """A convergent node that lowering made has no anchor. Where its operands are, all the lanes that it needs are."""
    return expr.anchor is not None or not expr.args or expr.is_convergent or isinstance(expr, Result)


def _outside_loops(latest: Scope, earliest: Scope) -> Scope:
    best = scope = latest
    while scope is not earliest:
        assert scope.parent is not None, "a value is used outside its scope"
        if scope.is_loop:
            best = scope.parent
        scope = scope.parent
    return best


def _find_captures(nodes: list[Expr], home: dict[Expr, Scope]) -> dict[Scope, dict[Expr, None]]:
    captures: dict[Scope, dict[Expr, None]] = {}
    for user in nodes:
        if home[user] is TOP:
            continue
        for arg in user.args:
            owner = home.get(arg, TOP)
            if owner is not home[user] and not isinstance(arg, Region):
                entered = next(scope for scope in home[user].outwards() if scope.parent is owner)
                captures.setdefault(entered, {})[arg] = None
    return captures
