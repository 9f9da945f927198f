"""Lowers `workgroup_reduce`: the waves exchange their own results through LDS.

    slots[wave] = wave_reduce(x); barrier; result = slots[0] + slots[1] + ...

Each reduction has slots of its own. In a loop, a second barrier keeps a quick wave from overwriting what a slow one
has yet to read. It goes again if another barrier of the loop does that.
"""

import math
from functools import reduce
from itertools import count

from ...core.datatypes import UI32, Space, pointer
from ...core.targets import Target
from ...graph.body import Body
from ...graph.control import all_effects
from ...graph.expr import Expr, constant, node
from ...graph.nodes import AllocLds, Reduction
from ...graph.rebuild import Rebuilder
from ...graph.regions import RegionBuilder


def lower_workgroup_reductions(body: Body, target: Target) -> None:
    if any(isinstance(effect, Reduction) for effect in all_effects(body.roots)):
        _Reductions(body, target).run()


def _workitem_number(size: tuple[int, int, int]) -> Expr:
    """x runs fastest."""
    number, stride = constant(0, UI32), 1
    for axis, extent in zip("xyz", size):
        if extent > 1:
            number += node("workitem_id", UI32, (), (axis, extent)) * stride
        stride *= extent
    return number


class _Reductions(Rebuilder):
    def __init__(self, body: Body, target: Target) -> None:
        super().__init__(body)
        assert body.kernel is not None
        size = body.kernel.workgroup_size
        self._waves = math.prod(size) // target.wave_size
        self._wave = _workitem_number(size) >> (target.wave_size.bit_length() - 1)
        self._numbers = count(1 + max((e.number for e in body.nodes() if isinstance(e, AllocLds)), default=0))

    def visit(self, old: Expr, new: Expr, into: RegionBuilder) -> Expr:
        if not isinstance(new, Reduction) or new.op != "workgroup_reduce":
            return super().visit(old, new, into)
        t, combiner = new.type, new.combiner
        own = into.add("wave_reduce", t, [new.source], [combiner])
        if self._waves == 1:
            return own
        slots = node("alloc_lds", pointer(t, Space.LDS), (), (self._waves, 1, next(self._numbers)))
        if into.scope.loop_depth:
            into.barrier(lds_only=True)
        into.store(own, slots, self._wave)
        into.barrier(lds_only=True)
        results = [into.load(slots, constant(wave, UI32)) for wave in range(self._waves)]
        return reduce(lambda total, result: total.apply(combiner, result), results)
