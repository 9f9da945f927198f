"""The `gpu` dialect's operations across a subgroup, which is a wave."""

import math

from ...core.datatypes import I1, UI32, Kind, Type
from ...graph.expr import TRUE, Expr, constant, node, number, select
from .arith_meanings import ELEMENTWISE, SCALAR
from .signless import with_sign, with_type

IDENTIFIERS = ("lane_id", "subgroup_size", "subgroup_id", "num_subgroups")

_LANE, _SIZE = node("lane_id", UI32), node("wave_size", UI32)
_ON_FLOATS = {
    "add": -0.0,
    "mul": 1,
    "minnumf": math.nan,
    "maxnumf": math.nan,
    "minimumf": math.inf,
    "maximumf": -math.inf,
}
"""What an inactive lane contributes."""
_NATIVE = {
    "add": "add",
    "minsi": "min",
    "minui": "min",
    "minnumf": "min",
    "maxsi": "max",
    "maxui": "max",
    "maxnumf": "max",
}


def identifier(name: str, workgroup_size: tuple[int, int, int]) -> Expr:
    """One of `IDENTIFIERS`, as a `ui32`."""
    if name == "subgroup_id":
        x, y, z = (node("workitem_id", UI32, (), pair) for pair in zip("xyz", workgroup_size))
        return ((z * workgroup_size[1] + y) * workgroup_size[0] + x) / _SIZE
    if name == "num_subgroups":
        return (_SIZE + (math.prod(workgroup_size) - 1)) / _SIZE
    return _LANE if name == "lane_id" else _SIZE


def _from_lane(value: Expr, lane: Expr) -> Expr:
    return node("shuffle", value.type, (value, lane))


def shuffle(mode: str, value: Expr, offset: Expr, width: Expr) -> list[Expr]:
    """The shuffled value, and whether its lane is among the first `width`."""
    offset = with_sign(offset, False)
    lane = {"xor": _LANE ^ offset, "up": _LANE - offset, "down": _LANE + offset, "idx": offset}[mode]
    valid = lane.compare("lt", with_sign(width, False))
    return [_from_lane(value, select(valid, lane, _LANE)), valid]


def _identity(kind: str, t: Type) -> Expr | None:
    if t.scalar.kind is Kind.FLOAT:
        return number(_ON_FLOATS[kind], t) if kind in _ON_FLOATS else None
    s = t.scalar
    found = {"add": 0, "or": 0, "xor": 0, "mul": 1, "and": -1, "minsi": s.max, "minui": -1, "maxsi": s.min, "maxui": 0}
    return number(found[kind], t) if kind in found and s.is_integer else None


def reduce(kind: str, value: Expr, active: Expr, cluster: tuple[int, int] | None) -> Expr | None:
    """The active lanes' values combined, over the wave or over clusters of (size, stride)."""
    if kind.endswith(("si", "ui")) and value.type.scalar.kind in Kind.INT:
        value = with_sign(value, kind.endswith("si"))
    t = value.type
    name = f"arith.{kind}{'' if len(kind) > 3 else 'f' if t.scalar.is_float else 'i'}"
    identity, combine = _identity(kind, t), ELEMENTWISE.get(name) or (None if t.is_vector else SCALAR.get(name))
    if identity is None or combine is None or (t is I1 and kind not in ("and", "or", "xor")):
        return None
    value = value if active is TRUE else select(active, value, identity)
    if kind in _NATIVE and cluster is None:
        return node("wave_reduce", t, (value,), (_NATIVE[kind],))
    size, stride = cluster or (64, 1)
    for step in range(size.bit_length() - 1):
        other = _from_lane(value, _LANE ^ (stride << step))
        if stride << step >= 32:
            other = select(_SIZE.compare("gt", constant(stride << step, UI32)), other, identity)
        value = with_type(combine(value, other), t)
    return value
