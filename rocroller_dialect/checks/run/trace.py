"""What one work-item computes on its way to a value, as the evaluator sees it."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from ...core.errors import Error, suggest
from ...ops import ConstantOp
from ...ops.places import place_of
from ..evaluator.kernel import KernelFault
from ..evaluator.names import names_of
from ..evaluator.value import Value
from ..evaluator.walker import Walker, handed_on
from .compare import show
from .launch import Invocation, Runner

_LINES_AT_EACH_END = 200
"""Of a trace through long loops, only the start and the end are shown."""


class _Sighting(NamedTuple):
    name: SSAValue
    value: Value
    trips: tuple[int, ...]


def item_number(runner: Runner, launch: Invocation, workitem: Sequence[int], workgroup: Sequence[int]) -> int:
    """The number of a work-item in the whole launch."""
    number = 0
    levels = (
        ("workgroup", workgroup, launch.workgroups, launch.origin),
        ("work-item", workitem, runner.kernel.workgroup_size, (0, 0, 0)),
    )
    for noun, given, extents, origin in levels:
        place = (*given, 0, 0)[:3]
        if not all(0 <= index - first < extent for index, first, extent in zip(place, origin, extents)):
            raise Error(f"there is no {noun} {place}: the size is {extents}")
        for index, first, extent in reversed(list(zip(place, origin, extents))):
            number = number * extent + index - first
    return number


def named_values(runner: Runner) -> dict[SSAValue, str]:
    return {value: name for op in runner.op.body.walk() for value, name in names_of(op).items()}


def find_values(runner: Runner, names: Sequence[str]) -> list[SSAValue]:
    """Values in different regions may have one name, which then stands for all of them."""
    if runner.is_lowered:
        raise Error("a compiled kernel has no values to trace: give its source")
    known, found = named_values(runner), []
    for given in names:
        name = f"%{given.removeprefix('%')}"
        namesakes = [value for value, written in known.items() if name in (written, written.partition("#")[0])]
        if not namesakes:
            raise Error(f"@{runner.kernel.name} has no value {name}{suggest(name, known.values())}")
        found += namesakes
    return found


def trace(runner: Runner, launch: Invocation, values: Sequence[SSAValue], item: int) -> Iterator[str]:
    """A line, on each trip, for each of the values and for what they are computed from. It ends where a fault does."""
    names = named_values(runner)
    wanted = {value for value in _closure(values) if value in values or not isinstance(value.owner, ConstantOp)}
    start: list[_Sighting] = []
    end: deque[_Sighting] = deque(maxlen=_LINES_AT_EACH_END)
    total = 0

    def watch(name: SSAValue, value: Value, walker: Walker) -> None:
        nonlocal total
        row = item - walker.items[0]
        if name in wanted and name in names and 0 <= row < len(walker.items) and walker.active[row]:
            total += 1
            is_early = not walker.trips or len(start) < _LINES_AT_EACH_END
            (start if is_early and not end else end).append(
                _Sighting(name, value.rows(np.array([row])), tuple(walker.trips))
            )

    with suppress(KernelFault):
        runner.evaluate(launch, watch)
    yield from (_line(sighting, names[sighting.name]) for sighting in start)
    if left_out := total - len(start) - len(end):
        yield f"... {left_out} lines are left out"
    yield from (_line(sighting, names[sighting.name]) for sighting in end)


def _closure(roots: Sequence[SSAValue]) -> set[SSAValue]:
    found, stack = set(roots), list(roots)
    while stack:
        new = set(_sources(stack.pop())) - found
        found |= new
        stack += new
    return found


def _operation_of(value: SSAValue) -> Operation:
    op = value.owner.parent_op() if isinstance(value.owner, Block) else value.owner
    assert op is not None
    return op


def _sources(value: SSAValue) -> Sequence[SSAValue]:
    """What a value is computed from, or takes over at the edge of a region."""
    assert isinstance(value, OpResult | BlockArgument)
    op, index = _operation_of(value), value.index
    given = [handed_on(block) for region in op.regions for block in region.blocks]
    match op.name:
        case "scf.if":
            return [op.operands[0], *(side[index] for side in given)]
        case "scf.while" if value.owner is op.regions[0].block:
            return [op.operands[index], given[1][index]]
        case "scf.while":
            return [given[0][0], given[0][index + 1]]
        case "rrexpr.for" if isinstance(value, OpResult):
            return [op.operands[3 + index], given[0][index]]
        case "rrexpr.for":
            return [op.operands[2 + index], given[0][index - 1]] if index else op.operands[:3]
    return op.operands


def _line(sighting: _Sighting, name: str) -> str:
    place = place_of(_operation_of(sighting.name))
    where = [f"line {place.line}"] if place else []
    where += [f"trip {', '.join(map(str, sighting.trips))}"] if sighting.trips else []
    text = f"{name} = {_describe(sighting.value)} : {sighting.value.type}"
    return f"{', '.join(where)}: {text}" if where else text


def _describe(value: Value) -> str:
    if value.undefined.any():
        return "undefined"
    with np.errstate(all="ignore"):
        return "about " * bool((value.bounds.low < value.bounds.high).any()) + show(value.data, value.type)
