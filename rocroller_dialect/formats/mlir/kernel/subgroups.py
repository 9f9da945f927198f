"""Operations across a subgroup, which is a wave, and across the workgroup."""

import math
from collections.abc import Callable, Sequence

from xdsl.ir import Operation

from ....core.datatypes import I1, UI32, Kind, Space, Type, pointer
from ....graph.expr import TRUE, Expr, constant, node, number, select
from ..elements import from_elements
from ..properties import is_set, keyword_of, name_of, number_of
from ..signless import resized, with_sign, with_type
from .identifiers import LANE, WAVE_SIZE, flat_id
from .translator import Translator, converts
from .values import Refused, Value
from .vectors import combiner

_NARROWEST_WAVE, _WIDEST_WAVE = 32, 64
_NATIVE = {"add": "add"} | {f"{op}{kind}": op for op in ("min", "max") for kind in ("si", "ui", "numf")}
_FLOAT_IDENTITIES = {
    "add": -0.0,
    "mul": 1,
    "minnumf": math.nan,
    "maxnumf": math.nan,
    "minimumf": math.inf,
    "maximumf": -math.inf,
}


def _from_lane(t: Translator, value: Expr, lane: Expr) -> Expr:
    return t.region.add("shuffle", value.type, (value, lane))


@converts("gpu.shuffle")
def _shuffle(t: Translator, op: Operation) -> Sequence[Value]:
    """The shuffled value, and whether its lane is among the first `width`.

    MLIR leaves open what the lanes beyond those get. As in its own lowering, each further run of `width` shuffles too.
    """
    value, offset, width = t.read(op.operands)
    offset = with_sign(offset, False)
    lane = {"xor": LANE ^ offset, "up": LANE - offset, "down": LANE + offset, "idx": offset}[keyword_of(op, "mode")]
    width = with_sign(width, False)
    valid = lane.compare("lt", select(LANE.compare("lt", width), width, (LANE + width) & -width))
    return [_from_lane(t, value, select(valid, lane, LANE)), valid]


def _identity(kind: str, t: Type) -> Expr:
    """What a lane contributes that takes no part."""
    if t.scalar.is_float:
        return number(_FLOAT_IDENTITIES[kind], t)
    return number({"mul": 1, "and": -1, "minsi": t.scalar.max, "minui": -1, "maxsi": t.scalar.min}.get(kind, 0), t)


def _reduced_operand(t: Translator, op: Operation) -> Expr:
    """With the sign that its kind of reduction reads. A truth value is widened, since it has no arithmetic."""
    (value,), kind = t.read(op.operands), keyword_of(op, "op")
    if value.type is I1 or (value.type.scalar.kind in Kind.INT and kind.endswith(("si", "ui"))):
        return with_sign(value, kind.endswith("si"))
    return value


@converts("gpu.subgroup_reduce")
def _subgroup_reduce(t: Translator, op: Operation) -> Sequence[Value]:
    if math.prod(t.kernel.workgroup_size) % _NARROWEST_WAVE:
        raise Refused("it needs a workgroup of whole waves")
    value, kind = _reduced_operand(t, op), keyword_of(op, "op")
    combine, identity = combiner(kind, value.type), _identity(kind, value.type)
    value = value if t.guard is TRUE else select(t.guard, value, identity)
    size, stride = number_of(op, "cluster_size"), number_of(op, "cluster_stride", 1)
    if kind in _NATIVE and not size:
        value = t.region.add("wave_reduce", value.type, (value,), (_NATIVE[kind],))
    else:
        for step in range((size or _WIDEST_WAVE).bit_length() - 1):
            other = _from_lane(t, value, LANE ^ (stride << step))
            if stride << step >= _NARROWEST_WAVE:
                other = select(WAVE_SIZE.compare("gt", stride << step), other, identity)
            value = combine(value, other)
    return [resized(value, t.type_of(op.results[0].type))]


@converts("gpu.all_reduce")
def _all_reduce(t: Translator, op: Operation) -> Sequence[Value]:
    value, kind, result = _reduced_operand(t, op), keyword_of(op, "op"), t.type_of(op.results[0].type)

    def by_its_region(a: Expr, b: Expr) -> Expr:
        (both,) = t.read(t.run(op.regions[0].block, [resized(a, result), resized(b, result)]).operands)
        return with_type(with_sign(both, False) if both.type is I1 else both, value.type)

    if kind in _NATIVE and math.prod(t.kernel.workgroup_size) % _WIDEST_WAVE == 0:
        return [resized(t.region.add("workgroup_reduce", value.type, (value,), (_NATIVE[kind],)), result)]
    return [resized(_through_lds(t, value, combiner(kind, value.type) if kind else by_its_region), result)]


def _through_lds(t: Translator, value: Expr, combine: Callable[[Expr, Expr], Expr]) -> Expr:
    """Halves the number of values at each step. It serves any way of combining, and workgroups of any size."""
    count, item = math.prod(t.kernel.workgroup_size), flat_id(t.kernel)
    cells = node("alloc_lds", pointer(value.type, Space.LDS), (), (count, 1, next(t.allocations)))
    t.region.store(value, cells, item)
    t.region.barrier(lds_only=True)
    while count > 1:
        half = (count + 1) // 2
        has_partner = item.compare("lt", count - half)
        value = select(has_partner, combine(value, t.region.load(cells, item + half, has_partner)), value)
        t.region.store(value, cells, item, has_partner)
        t.region.barrier(lds_only=True)
        count = half
    total = t.region.load(cells, constant(0, UI32))
    t.region.barrier(lds_only=True)  # The next trip of a loop writes the cells again.
    return total


@converts("gpu.barrier", "amdgpu.lds_barrier")
def _barrier(t: Translator, op: Operation) -> Sequence[Value]:
    t.region.barrier(lds_only=name_of(op) == "amdgpu.lds_barrier")
    return []


@converts("amdgpu.mfma", "amdgpu.wmma")
def _matrix_product(t: Translator, op: Operation) -> Sequence[Value]:
    modifiers = ("abid", "cbsz", "clamp", "negateA", "negateB", "negateC", "reducePrecision", "subwordOffset")
    is_broadcast = keyword_of(op, "blgp") not in ("", "none")
    if any(is_set(op, name) for name in modifiers) or is_broadcast or number_of(op, "blocks", 1) != 1:
        raise Refused("rrexpr has only the plain product of one block")
    a, b, c = (each if each.type.is_vector else from_elements([each]) for each in t.read(op.operands))
    if c.type.inner.is_integer:
        c = with_sign(c, True)
        a, b = (with_sign(factor, not _is_unsigned(op, n)) for n, factor in enumerate((a, b)))
    shape = tuple(number_of(op, name) for name in "mnk")
    return [t.region.add("matrix_multiply", c.type, (a, b, c), (shape,))]


def _is_unsigned(op: Operation, factor: int) -> bool:
    return is_set(op, f"unsigned{'AB'[factor]}") or str(op.operands[factor].type).endswith("xui8>")
