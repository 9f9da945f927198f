"""Removes the control flow that costs more than it saves, so that the other steps see longer straight runs.

    for j in range(2):                     t0 = p[i] if i < n else 0
        if i + j < n:              ->      t1 = p[i + 1] if i + 1 < n else 0
            total += p[i + j]              total = select(i < n, total + t0, total), and likewise with t1

- A branch on a constant is its arm.
- A short branch runs both arms, with its condition on each access, and selects its results. It may hold nothing
  that depends on which lanes are active.
- A loop whose trips the ranges can count is unrolled, if that is short. One with at most one trip is a branch.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...graph.body import Body
from ...graph.control import Control, For, If, Region, While
from ...graph.expr import FALSE, TRUE, Expr, fold, postorder, select
from ...graph.nodes import Access
from ...graph.rebuild import Rebuilder
from ...graph.regions import RegionBuilder, is_effect
from .conditions import both
from .loops.parts import controls, counted_loops, has_a_trip, trips
from .sums.linear_nodes import is_linear
from .work import work_of

MOST_UNIFORM_WORK = 24
"""More than this is worth a scalar branch, which skips it for the whole wave."""
_MOST_DIVERGENT_WORK = 64
"""A divergent branch skips only when no lane wants the arm, and keeps loads from being batched across it."""
_MOST_TRIPS = 64
_MOST_UNROLLED_WORK = 1024


class _Size(NamedTuple):
    """Of some code, once it is flattened."""

    work: int = 0
    index_work: int = 0
    """The part of the work that is sums, of which unrolling makes mostly constants."""
    can_be_guarded: bool = True
    has_loop: bool = False

    def then(self, other: "_Size", times: int = 1) -> "_Size":
        return _Size(
            self.work + times * other.work,
            self.index_work + times * other.index_work,
            self.can_be_guarded and other.can_be_guarded,
            self.has_loop or other.has_loop,
        )


def flatten(body: Body, only_decided: bool = False) -> None:
    """Goes on while anything changes: unrolling a loop may fix the bounds of one within it.

    With `only_decided`, every branch stays but those on a constant.
    """
    while any(map(_may_go, controls(body))):
        flattener = _Flattener(body, only_decided)
        if not flattener.removed:
            return
        flattener.run()


def _may_go(control: Control) -> bool:
    """A quick look, which saves placing the nodes of most bodies."""
    if isinstance(control, For):
        return trips(control)[-1] <= 1 or trips(control)[0] == trips(control)[-1] <= _MOST_TRIPS
    return isinstance(control, If) or (isinstance(control, While) and control.condition is FALSE)


class _Flattener(Rebuilder):
    def __init__(self, body: Body, only_decided: bool) -> None:
        super().__init__(body)
        self._only_decided = only_decided
        self.removed: set[Control] = set()
        self._sizes: dict[Control, _Size] = {}
        self._guard = TRUE
        self._counters = {loop.counter for loop in counted_loops(body).values()}
        for control in reversed(controls(body)):
            self._sizes[control] = self._plan(control)

    def _plan(self, control: Control) -> _Size:
        """Decides on a construct, after those within it."""
        size = _Size()
        for region in control.regions:
            size = size.then(self._size_of(region))
        kept = size.then(_Size(can_be_guarded=False, has_loop=not isinstance(control, If)))
        if isinstance(control, For) and not _may_go(control) and self._is_fixed_by_counters(control):
            # It stays for now, but would go if the loops around it were unrolled.
            return _Size(can_be_guarded=False).then(size, times=trips(control)[-1])
        if not _may_go(control):
            return kept
        if isinstance(control, If) and control.condition.value is not None:
            size = self._size_of(control.then if control.condition is TRUE else control.otherwise)
        elif isinstance(control, If) and not self._is_short_branch(control, size):
            return kept
        elif isinstance(control, For) and trips(control) == range(2):
            size = size._replace(can_be_guarded=False)  # It is a branch until the next round.
        elif isinstance(control, For):
            if not _is_short_loop(trips(control)[0], size):
                return kept
            size = _Size().then(size, times=trips(control)[0])
        self.removed.add(control)
        return size

    def _is_fixed_by_counters(self, loop: For) -> bool:
        leaves = (expr for expr in postorder([loop.start, loop.stop, loop.step]) if not expr.args)
        is_short = trips(loop)[-1] <= _MOST_TRIPS
        return is_short and all(leaf.value is not None or leaf in self._counters for leaf in leaves)

    def _size_of(self, region: Region) -> _Size:
        size = _Size()
        for expr in self.placement.order[region.inner]:
            if isinstance(expr, Control):
                size = size.then(self._sizes[expr])
            else:
                can_be_guarded = isinstance(expr, Access) or not (is_effect(expr) or expr.is_convergent)
                size = size.then(_Size(work_of(expr), work_of(expr) * is_linear(expr), can_be_guarded))
        return size

    def _is_short_branch(self, branch: If, size: _Size) -> bool:
        if self._only_decided or not size.can_be_guarded:
            return False
        if not branch.is_divergent:
            return size.work <= MOST_UNIFORM_WORK
        # A wave leaves the kernel once its guards have no lane left, so the last branch needs no jump.
        is_last = branch is self.body.roots[-1] and not branch.otherwise.effects
        return is_last or size.work <= _MOST_DIVERGENT_WORK

    def visit(self, old: Expr, new: Expr, into: RegionBuilder) -> Expr:
        if isinstance(new, Access):
            new = new.under(both(self._guard, new.condition))
        return super().visit(old, new, into)

    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        if old not in self.removed:
            return self.copy_control(old, into)
        if isinstance(old, If):
            return self._guarded(old, into)
        if isinstance(old, For):
            return self._as_branch(old, into) if trips(old) == range(2) else self._unrolled(old, into)
        assert isinstance(old, While)
        return self.inline(old.test, self.images_of(old.inits), into)[1:]

    def _guarded(self, branch: If, into: RegionBuilder) -> list[Expr]:
        condition, outer = self.images[branch.condition], self._guard
        if condition.value is not None:
            return self.inline(branch.then if condition is TRUE else branch.otherwise, (), into)
        arms = []
        for arm, guard in zip(branch.regions, (condition, ~condition)):
            self._guard = both(outer, guard)
            arms.append(self.inline(arm, (), into))
        self._guard = outer
        return [select(condition, then, otherwise) for then, otherwise in zip(*arms)]

    def _unrolled(self, loop: For, into: RegionBuilder) -> list[Expr]:
        count, _, step, *values = self.images_of(loop.operands)
        for _ in range(trips(loop)[0]):
            values = self.inline(loop.body, [count, *values], into)
            count = fold(count + step) or count + step
        return values

    def _as_branch(self, loop: For, into: RegionBuilder) -> list[Expr]:
        start, stop, _, *inits = self.images_of(loop.operands)
        then = into.nested()
        following = self.inline(loop.body, [start, *inits], then)
        return into.add_if_else(has_a_trip(start, stop), then, following, inits)


def _is_short_loop(count: int, trip: _Size) -> bool:
    return count <= 1 or (not trip.has_loop and count * (trip.work - trip.index_work) <= _MOST_UNROLLED_WORK)
