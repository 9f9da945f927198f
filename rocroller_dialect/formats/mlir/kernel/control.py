"""The loops and branches of `scf` and `affine`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from xdsl.ir import Operation, Region

from ....core.operators import Level
from ....graph.expr import FALSE, Expr, constant, fold
from ..affine import apply_map, combined, is_in_set
from ..properties import attribute_of, is_set, name_of, number_of, numbers_of, segments_of
from ..signless import with_sign, with_type
from .constructs import Arm, branch, counted_loop, predicated, unguarded, while_loop
from .symbols import look_up
from .translator import Translator, converts
from .values import Memref, PrivateArray, Refused, Value

_ONLY_READING = {"memref.dim", "memref.load", "affine.load", "vector.load", "vector.transfer_read"}
_FOR_THE_WORKGROUP = {"gpu.barrier", "amdgpu.lds_barrier", "gpu.all_reduce"}


def _needs_other_lanes(ops: Iterable[Operation]) -> bool:
    """MLIR lets a part of a subgroup shuffle or reduce, and `rrexpr` needs the whole wave.

    All work-items reach a barrier or none does, so where there is one the wave is whole anyway.
    """
    pending, called, names = list(ops), set(), set()
    while pending:
        for op in pending.pop().walk():
            if name_of(op) == "func.call" and (callee := look_up(op, attribute_of(op, "callee"))) not in called:
                called.add(callee)
                pending.append(callee)
            elif name_of(op) != "gpu.subgroup_reduce" or not is_set(op, "uniform"):
                names.add(name_of(op))
    return names.isdisjoint(_FOR_THE_WORKGROUP) and not names.isdisjoint({"gpu.shuffle", "gpu.subgroup_reduce"})


def choice(t: Translator, ops: Iterable[Operation], condition: Expr, then: Arm, otherwise: Arm | None) -> list[Value]:
    """A branch whose arms convert `ops`."""
    guarded = t.under_guard(condition)
    if guarded.level is Level.LANE and _needs_other_lanes(ops):
        return predicated(t, condition, then, otherwise)
    return branch(t, guarded, then, otherwise)


def _arm(t: Translator, region: Region) -> Arm:
    return lambda: t.yielded(region.block) if region.blocks else []


@converts("scf.if", "affine.if")
def _if(t: Translator, op: Operation) -> Sequence[Value]:
    operands = t.read(op.operands)
    if name_of(op) == "affine.if":
        operands = [is_in_set(attribute_of(op, "condition").data, operands, t.index)]
    (condition,), (then, otherwise) = operands, op.regions
    return choice(t, [op], condition, _arm(t, then), _arm(t, otherwise))


@converts("scf.index_switch")
def _switch(t: Translator, op: Operation) -> Sequence[Value]:
    """One branch after another, each of which hands on the results so far unless it is taken."""
    index, (default, *regions) = with_type(t.read(op.operands)[0], t.index), op.regions
    matches = [index.compare("eq", n) if t.index.wrap(n) == n else FALSE for n in numbers_of(op, "cases")]
    results = choice(t, default.ops, ~combined("or", matches or [FALSE]), _arm(t, default), None)
    for match, region in zip(matches, regions, strict=True):
        results = choice(t, region.ops, match, _arm(t, region), results.copy)
    return results


def _changed_arrays(t: Translator, loop: Operation) -> list[PrivateArray]:
    """Those that anything in the loop may write, or make a view of."""
    used = (t.values.get(value) for op in loop.walk() if name_of(op) not in _ONLY_READING for value in op.operands)
    bases = {value.base for value in used if isinstance(value, Memref)}
    return [array for array in t.arrays if array in bases]


def _counted(t: Translator, op: Operation, bounds: Sequence[Expr], inits: Sequence[Value]) -> Sequence[Value]:
    bounds = [fold(bound) or bound for bound in bounds]
    if bounds[2].high < 1:
        raise Refused("its step must be positive")
    trip: Callable[[Sequence[Value]], list[Value]] = partial(t.yielded, op.regions[0].block)
    build = partial(counted_loop, t, bounds, inits, trip, _changed_arrays(t, op))
    return build() if all(bound.value is not None for bound in bounds) else unguarded(t, build)


@converts("scf.for")
def _for(t: Translator, op: Operation) -> Sequence[Value]:
    bounds = [with_sign(bound, not is_set(op, "unsignedCmp")) for bound in t.read(op.operands[:3])]
    return _counted(t, op, bounds, t.get(op.operands[3:]))


@converts("affine.for")
def _affine_for(t: Translator, op: Operation) -> Sequence[Value]:
    lower, upper, inits = segments_of(op)
    start = combined("max", apply_map(attribute_of(op, "lowerBoundMap").data, t.read(lower), t.index))
    stop = combined("min", apply_map(attribute_of(op, "upperBoundMap").data, t.read(upper), t.index))
    return _counted(t, op, [start, stop, constant(number_of(op, "step"), t.index)], t.get(inits))


@converts("scf.while")
def _while(t: Translator, op: Operation) -> Sequence[Value]:
    test, trip = (partial(t.yielded, region.block) for region in op.regions)
    return unguarded(t, lambda: while_loop(t, t.get(op.operands), test, trip, _changed_arrays(t, op)))
