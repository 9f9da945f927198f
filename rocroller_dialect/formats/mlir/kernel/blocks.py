"""Regions of several blocks, and calls, which are inlined.

Blocks that form no loop run in order, each under the condition that some branch leads to it. An early return,

    cf.cond_br %outside, ^done, ^work        becomes        if not outside: work
"""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from xdsl.ir import Block, Operation, Region, SSAValue

from ....core.errors import UnsupportedError
from ....graph.expr import TRUE, Expr
from ....ops.places import place_of
from ..affine import combined
from ..properties import attribute_of, name_of, segments_of
from .arithmetic import chosen
from .control import choice
from .symbols import look_up
from .translator import Translator, converts
from .values import Refused, Value

_DEEPEST_CALLS = 16


class _Edge(NamedTuple):
    taken: Expr
    arguments: Sequence[Value]


def _successors(block: Block) -> Sequence[Block]:
    return block.last_op.successors if block.last_op else ()


def _in_order(region: Region) -> list[Block]:
    sorter: TopologicalSorter[Block] = TopologicalSorter(dict.fromkeys(region.blocks, ()))
    for block in region.blocks:
        for successor in _successors(block):
            sorter.add(successor, block)
    try:
        return list(sorter.static_order())
    except CycleError:
        raise Refused("its blocks form a loop; mlir-opt --lift-cf-to-scf makes that an scf.while") from None


def _escaping(block: Block) -> list[SSAValue]:
    """The values of a block that its terminator or other blocks use."""
    defined = [*block.args, *(result for op in block.ops for result in op.results)]
    outside = (None, block.last_op)
    return [v for v in defined if any(block.find_ancestor_op_in_block(use.operation) in outside for use in v.uses)]


def _arguments(edges: Sequence[_Edge]) -> Sequence[Value]:
    values = edges[0].arguments
    for edge in edges[1:]:
        values = chosen(edge.taken, edge.arguments, values)
    return values


def _run_if(t: Translator, reached: Expr, block: Block, arguments: Sequence[Value]) -> None:
    # An array on the stack lives to the end of the function, so it is made before the branch.
    allocations = [op for op in block.ops if name_of(op) == "memref.alloca" and not op.operands]
    for allocation in allocations:
        t.convert(allocation)
    escaping = [value for value in _escaping(block) if value.owner not in allocations]

    def run() -> list[Value]:
        t.run(block, arguments)
        return t.get(escaping)

    t.bind(escaping, choice(t, block.ops, reached, run, None), block.last_op)


def _ways_out(t: Translator, terminator: Operation, reached: Expr) -> list[tuple[Block | None, _Edge]]:
    """None stands for the end of the region."""
    name = name_of(terminator)
    if name == "cf.cond_br":
        condition, *passed = segments_of(terminator)
        (holds,) = t.read(condition)
        taken = [each if reached is TRUE else reached & each for each in (holds, ~holds)]
        return [(to, _Edge(when, t.get(values))) for to, when, values in zip(terminator.successors, taken, passed)]
    if name not in ("cf.br", "func.return", "gpu.return", "scf.yield"):
        raise UnsupportedError(f"cannot convert {name}: rrexpr has no such operation", place_of(terminator))
    return [(next(iter(terminator.successors), None), _Edge(reached, t.get(terminator.operands)))]


def run_region(t: Translator, region: Region, arguments: Sequence[Value]) -> Sequence[Value]:
    """Converts the body of a function, and gives what it returns."""
    if not region.blocks:
        raise Refused("the function has no body")
    pending: dict[Block | None, list[_Edge]] = {region.blocks[0]: [_Edge(TRUE, arguments)]}
    for block in _in_order(region):
        if (edges := pending.pop(block, None)) is None:
            continue
        # With no other edge pending, every path comes through here.
        reached = combined("or", [edge.taken for edge in edges]) if pending else TRUE
        if reached is TRUE:
            t.run(block, _arguments(edges))
        else:
            _run_if(t, reached, block, _arguments(edges))
        assert block.last_op is not None
        for successor, edge in _ways_out(t, block.last_op, reached):
            pending.setdefault(successor, []).append(edge)
    return _arguments(pending[None])


@converts("scf.execute_region")
def _execute(t: Translator, op: Operation) -> Sequence[Value]:
    return run_region(t, op.regions[0], [])


@converts("func.call")
def _call(t: Translator, op: Operation) -> Sequence[Value]:
    callee = look_up(op, attribute_of(op, "callee"))
    if callee in t.callers or len(t.callers) == _DEEPEST_CALLS:
        raise Refused(f"calls are inlined, so they cannot recurse or nest more than {_DEEPEST_CALLS} deep")
    t.callers.append(callee)
    results = run_region(t, callee.regions[0], t.get(op.operands))
    t.callers.pop()
    return results
