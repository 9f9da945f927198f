"""What one work-item computes on its way to a value, as the evaluator sees it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from ...core.errors import Error, suggest
from ...graph.expr import Expr, postorder
from ...ops import ExpressionOp
from ...ops.places import place_of
from ..evaluator.kernel import KernelFault
from ..evaluator.value import Value
from .compare import show
from .launch import Invocation, Runner

_DEFINITION = re.compile(r"%([\w$.-]+)\s*=", re.ASCII)


def item_number(runner: Runner, launch: Invocation, workitem: Sequence[int], workgroup: Sequence[int]) -> int:
    """The number of a work-item in the whole launch."""
    number = 0
    levels = (("workgroup", workgroup, launch.workgroups), ("work-item", workitem, runner.kernel.workgroup_size))
    for noun, given, extents in levels:
        place = (*given, 0, 0)[:3]
        if any(index >= extent for index, extent in zip(place, extents)):
            raise Error(f"there is no {noun} {place}: the size is {extents}")
        for index, extent in reversed(list(zip(place, extents))):
            number = number * extent + index
    return number


def named_values(runner: Runner) -> dict[str, Expr]:
    """By the names in the source: xDSL's hints lack numbers and suffixes such as `_1`."""
    found = {}
    for op in runner.op.body.block.ops:
        if isinstance(op, ExpressionOp) and op.results:
            place = place_of(op)
            written = place and _DEFINITION.match(place.text, place.column - 1)
            if name := written[1] if written else op.result.name_hint:
                found[f"%{name}"] = runner.lifter.nodes[op.result]
    return found


def find_values(runner: Runner, names: Sequence[str]) -> list[Expr]:
    if runner.is_lowered:
        raise Error("a compiled kernel has no values to trace: give its source")
    known = named_values(runner)
    names = [f"%{name.removeprefix('%')}" for name in names]
    for name in names:
        if name not in known:
            raise Error(f"@{runner.kernel.name} has no value {name}{suggest(name, known)}")
    return [known[name] for name in names]


def trace(runner: Runner, launch: Invocation, values: Sequence[Expr], item: int) -> Iterator[str]:
    """A line for each of the values, and for each that they are computed from. It ends where a fault does."""
    wanted = {expr for expr in postorder(values) if expr.op != "constant" or expr in values}
    seen: dict[Expr, Value] = {}

    def watch(expr: Expr, value: Value, items: range) -> None:
        if expr in wanted and item in items:
            seen[expr] = value.rows(np.array([item - items.start]))

    with suppress(KernelFault):
        runner.evaluate(launch, watch)
    for name, expr in named_values(runner).items():
        if expr in seen:
            place = runner.body.place(expr)
            yield (f"line {place.line}: " if place else "") + f"{name} = {_describe(seen[expr])} : {expr.type}"


def _describe(value: Value) -> str:
    if value.undefined.any():
        return "undefined"
    with np.errstate(all="ignore"):
        return "about " * bool((value.bounds.low < value.bounds.high).any()) + show(value.data, value.type)
