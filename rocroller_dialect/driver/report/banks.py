"""LDS bank conflicts, found without a launch: each address is evaluated for the lanes of the first wave.

That is done for the first trip of the first workgroup, with each argument at the least value that it promises above 0.
"""

import math
from collections.abc import Iterator
from functools import partial

from ...amdgpu.lower.lds import PlacedLds
from ...amdgpu.lower.steps import lower
from ...core.datatypes import Space
from ...core.errors import Place
from ...core.replay import lds_clocks
from ...core.targets import Target
from ...graph.body import Body
from ...graph.control import If, Loop, Result, all_effects
from ...graph.evaluate import evaluate
from ...graph.expr import Expr
from ...graph.lift import lift_kernel
from ...graph.nodes import Access, Assume, Atomic, CommandArg, KernelArgument, LaneId, WorkgroupId, WorkitemId
from ...graph.scopes import Scope
from ...ops import KernelOp
from ...rewrites.data_flow_tag_propagation import without_tags
from ...rewrites.optimize.steps import optimize
from .wording import whole_line

Conflicts = dict[Place | None, float | None]
"""For each source line, its clocks over those with no conflict. `None` where the addresses depend on data."""


def bank_conflicts(op: KernelOp, target: Target, hoist: bool) -> Conflicts:
    body = lift_kernel(without_tags(op))
    if not any(_is_in_lds(expr) for expr in body.nodes()):
        return {}
    optimize(body, target, hoist)
    lower(body, target, is_fragment=False)
    # The values that are tried need not lead to every access, and so may break what is assumed there.
    body.map(lambda expr: expr.source if isinstance(expr, Assume) else None)
    wave = _Wave(body, target)
    clocks: dict[Place | None, list[tuple[int, int] | None]] = {}
    for access in body.nodes():
        if isinstance(access, Access) and _is_in_lds(access):
            clocks.setdefault(whole_line(body.place(access)), []).append(wave.clocks(access))
    return {place: _factor(found) for place, found in clocks.items()}


def _is_in_lds(expr: Expr) -> bool:
    return isinstance(expr, Access) and expr.pointer.type.space is Space.LDS


def _factor(clocks: list[tuple[int, int] | None]) -> float | None:
    known = [pair for pair in clocks if pair is not None]
    if len(known) < len(clocks):
        return None
    taken, needed = map(sum, zip(*known))
    return max(taken / max(needed, 1), 1)


class _Wave:
    def __init__(self, body: Body, target: Target) -> None:
        assert body.kernel is not None
        self._size, self._banks = body.kernel.workgroup_size, target.lds_banks
        self._first_values: dict[Expr, Expr] = {}
        self._conditions: dict[Scope, tuple[Expr, bool]] = {}
        for control in all_effects(body.roots):
            if isinstance(control, Loop):
                self._first_values.update(zip(control.carried, control.inits))
            if isinstance(control, If):
                self._conditions[control.then.inner] = control.condition, True
                self._conditions[control.otherwise.inner] = control.condition, False
        lanes = range(min(target.wave_size, math.prod(self._size)))
        self._values: list[dict[Expr, int | None]] = [{} for _ in lanes]
        self._sure_values: list[dict[Expr, int | None]] = [{} for _ in lanes]
        """Those that follow from the lane alone."""

    def clocks(self, access: Access) -> tuple[int, int] | None:
        """Those that it takes, and those that it would take if the lanes' addresses were consecutive."""
        addresses = {}
        for lane in range(len(self._values)):
            if all(self._sure_value(lane, test) != (not holds) for test, holds in self._tests(access)):
                if (address := self._value(lane, access.pointer)) is None:
                    return None
                addresses[lane] = address
        size = access.pointer.type.inner.size
        consecutive = {lane: lane << (size - 1).bit_length() for lane in addresses}
        taken = lds_clocks(addresses, size, self._banks, isinstance(access, Atomic))
        return taken, lds_clocks(consecutive, size, self._banks)

    def _tests(self, access: Access) -> Iterator[tuple[Expr, bool]]:
        yield access.condition, True
        scope: Scope | None = access.scope
        while scope is not None:
            if scope in self._conditions:
                yield self._conditions[scope]
            scope = scope.parent

    def _sure_value(self, lane: int, expr: Expr) -> int | None:
        return evaluate([expr], partial(self._identity, lane), self._sure_values[lane])[expr]

    def _value(self, lane: int, expr: Expr) -> int | None:
        return evaluate([expr], partial(self._leaf, lane), self._values[lane])[expr]

    def _identity(self, lane: int, expr: Expr) -> int | None:
        if isinstance(expr, WorkitemId):
            return lane // math.prod(self._size[: expr.dimension]) % self._size[expr.dimension]
        return lane if isinstance(expr, LaneId) else None

    def _leaf(self, lane: int, expr: Expr) -> int | None:
        if expr in self._first_values:
            return self._value(lane, self._first_values[expr])
        if isinstance(expr, Result):
            return self._value(lane, expr.sources[0])
        if isinstance(expr, KernelArgument) and expr.definition is not None:
            return self._value(lane, expr.definition)
        if isinstance(expr, CommandArg):
            return min(max(expr.low, expr.multiple_of), expr.high)
        if isinstance(expr, PlacedLds | WorkgroupId):
            return expr.low
        return self._identity(lane, expr)
