"""Leaves out the barriers that order nothing, and global memory from those that order only LDS.

A barrier matters if an access that may run since the barrier before it conflicts with one that may run until the
barrier after it: they may overlap, and one writes.

    a[i] = x; barrier; b[i] = y; barrier; z = a[j] + b[j]      ->      a[i] = x; b[i] = y; barrier; ...

Barriers are judged one at a time, each with the earlier verdicts in force, so that no conflict loses its last one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...core.datatypes import VOID, Space
from ...core.operators import Effect
from ...graph.aliases import Aliases, Area
from ...graph.body import Body
from ...graph.control import Control, If, all_effects
from ...graph.expr import Expr, node
from ...graph.nodes import Access, Barrier
from ...graph.scopes import TOP, Scope
from .effects import drop_effects, find_events

_Use = tuple[Area, bool]
"""What an access touches, and whether it writes."""


@dataclass(eq=False)
class _Point:
    """A place on the paths that a work-item can take: an access, a barrier, or where paths meet."""

    use: _Use | None = None
    orders: set[Space] = field(default_factory=set)
    before: list["_Point"] = field(default_factory=list)
    after: list["_Point"] = field(default_factory=list)

    def leads_to(self, following: "_Point") -> "_Point":
        self.after.append(following)
        following.before.append(self)
        return following


class _Paths:
    def __init__(self, body: Body) -> None:
        self._events, self._aliases = find_events(body), Aliases(body)
        self.barriers: dict[Expr, _Point] = {}
        self._through_scope(TOP, _Point())

    def _through_scope(self, scope: Scope, point: _Point) -> _Point:
        for event in self._events.get(scope, ()):
            if isinstance(event, Access):
                point = point.leads_to(_Point(use=(self._aliases.area(event), event.has(Effect.WRITES))))
            elif isinstance(event, Barrier):
                point = point.leads_to(_Point(orders={Space.LDS} if event.lds_only else set(Space)))
                self.barriers[event] = point
            elif isinstance(event, Control):
                point = self._through_construct(event, point)
        return point

    def _through_construct(self, control: Control, start: _Point) -> _Point:
        end = _Point()
        if isinstance(control, If):
            for arm in control.regions:
                self._through_scope(arm.inner, start).leads_to(end)
            return end
        # A loop may be left before any of its regions.
        point = head = start.leads_to(_Point())
        for region in control.regions:
            point.leads_to(end)
            point = self._through_scope(region.inner, point)
        point.leads_to(head)
        return end


def _uses_in_reach(barrier: _Point, space: Space, neighbours: Callable[[_Point], list[_Point]]) -> set[_Use]:
    """The accesses to a space on all paths in one direction, up to the next barrier that orders it."""
    seen, stack = set(), list(neighbours(barrier))
    while stack:
        point = stack.pop()
        if point not in seen and space not in point.orders:
            seen.add(point)
            stack += neighbours(point)
    return {point.use for point in seen if point.use and point.use[0].space is space}


def _orders_something(barrier: _Point, space: Space) -> bool:
    later = _uses_in_reach(barrier, space, lambda point: point.after)
    earlier = _uses_in_reach(barrier, space, lambda point: point.before) if later else set()
    return any(a.overlaps(b) and (a_writes or b_writes) for a, a_writes in earlier for b, b_writes in later)


def weaken_barriers(body: Body) -> None:
    """For a whole kernel: around a fragment there are accesses that it does not see."""
    if not any(isinstance(effect, Barrier) for effect in all_effects(body.roots)):
        return
    barriers = _Paths(body).barriers
    for point in barriers.values():
        if Space.GLOBAL in point.orders and not _orders_something(point, Space.GLOBAL):
            point.orders.remove(Space.GLOBAL)
        if point.orders == {Space.LDS} and not _orders_something(point, Space.LDS):
            point.orders.clear()
    # A barrier has no operands, so it stays the same node while the others are rebuilt.
    drop_effects(body, {barrier for barrier, point in barriers.items() if not point.orders})
    weakened = {barrier for barrier, point in barriers.items() if point.orders == {Space.LDS}}
    body.map(lambda expr: node("barrier", VOID, (), (True, expr.anchor)) if expr in weakened else None)
