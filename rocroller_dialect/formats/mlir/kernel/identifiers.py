"""The ids and sizes of work-items, subgroups and workgroups."""

import math
from collections.abc import Sequence

from xdsl.ir import Operation

from ....core.datatypes import UI32
from ....graph.body import Launch
from ....graph.expr import Expr, constant, node
from ..properties import keyword_of, name_of, number_of
from ..signless import resized, with_sign
from .translator import Translator, converts
from .values import Value

LANE, WAVE_SIZE = node("lane_id", UI32), node("wave_size", UI32)
_AXES = "xyz"


def axis_of(op: Operation) -> int:
    return list(_AXES).index(keyword_of(op, "dimension"))


def grid_arguments(kernel: Launch) -> tuple[Expr, ...]:
    """What a kernel takes that reads a grid which nothing else gives."""
    pairs = zip(_AXES, kernel.max_workgroups)
    return tuple(node("command_arg", UI32, (), (f"grid_{axis}", (1, most), 1, False)) for axis, most in pairs)


def flat_id(kernel: Launch) -> Expr:
    """The work-item's place in its workgroup, x fastest."""
    x, y, z = (node("workitem_id", UI32, (), pair) for pair in zip(_AXES, kernel.workgroup_size))
    return (z * kernel.workgroup_size[1] + y) * kernel.workgroup_size[0] + x


def _as_index(t: Translator, value: Expr) -> Expr:
    return with_sign(resized(value, t.index), True)


def _bounded(op: Operation, value: Expr) -> list[Value]:
    """An `upper_bound` is above every id, and at least every size."""
    bound = number_of(op, "upper_bound", value.type.max)
    return [value.assume(value.low, bound - name_of(op).endswith("_id")) if bound < value.type.max else value]


@converts("gpu.thread_id", "gpu.block_id", "gpu.global_id", "gpu.block_dim", "gpu.grid_dim")
def _along_an_axis(t: Translator, op: Operation) -> Sequence[Value]:
    axis = axis_of(op)
    size, most = t.kernel.workgroup_size[axis], t.kernel.max_workgroups[axis]
    item = _as_index(t, node("workitem_id", UI32, (), (_AXES[axis], size)))
    group = _as_index(t, node("workgroup_id", UI32, (), (_AXES[axis], most)))
    values = {
        "gpu.thread_id": item,
        "gpu.block_id": group,
        "gpu.global_id": group * size + item,
        "gpu.block_dim": constant(size, t.index),
        "gpu.grid_dim": _as_index(t, (t.kernel.grid or grid_arguments(t.kernel))[axis].assume(1, most)),
    }
    return _bounded(op, values[name_of(op)])


@converts("gpu.lane_id", "gpu.subgroup_size", "gpu.subgroup_id", "gpu.num_subgroups")
def _of_subgroups(t: Translator, op: Operation) -> Sequence[Value]:
    values = {
        "gpu.lane_id": LANE,
        "gpu.subgroup_size": WAVE_SIZE,
        "gpu.subgroup_id": flat_id(t.kernel) / WAVE_SIZE,
        "gpu.num_subgroups": (WAVE_SIZE + (math.prod(t.kernel.workgroup_size) - 1)) / WAVE_SIZE,
    }
    return _bounded(op, _as_index(t, values[name_of(op)]))
