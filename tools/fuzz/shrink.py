"""Makes a failing case small, by changes that keep it sound and keep the kind of its failure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from rocroller_dialect.core.operators import Effect
from rocroller_dialect.ops import CommandArgOp, ConstantOp, ExpressionOp, KernelOp
from rocroller_dialect.ops.control import ForOp
from rocroller_dialect.ops.types import from_xdsl

from .case import Case, argument_name

_MOST_TRIALS = 400

Edit = Callable[[Operation], None]
"""Changes a kernel at one of its operations."""


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    """Each round goes on from where the last change was found, so that few trials are repeated."""
    trials, position, changed = 0, 0, False
    while trials < _MOST_TRIALS:
        changes = list(_changes(case))
        if position >= len(changes):
            if not changed:
                break
            position, changed = 0, False
            continue
        trials += 1
        if fails(smaller := changes[position]()):
            case, changed = smaller, True
        else:
            position += 1
    return case


def _changes(case: Case) -> Iterator[Callable[[], Case]]:
    """Those that take out the most come first."""
    for launch in case.launches if len(case.launches) > 1 else ():
        yield partial(replace, case, launches=(launch,))
    for name in case.passes:
        yield partial(replace, case, passes=tuple(other for other in case.passes if other != name))
    for name in case.audits:
        yield partial(replace, case, audits=tuple(other for other in case.audits if other != name))
    if case.compiler.preload:
        yield partial(replace, case, compiler=replace(case.compiler, preload=False))
    ops = list(enumerate(case.op.walk()))[:0:-1]
    for edits_of in (_removals, _flattenings, _substitutions):
        for position, op in ops:
            for edit in edits_of(op):
                yield partial(edited, case, position, edit)


def edited(case: Case, position: int, edit: Edit) -> Case:
    """A copy, changed at the operation with this position in a walk."""
    kernel = case.op.clone()
    edit(next(islice(kernel.walk(), position, None)))
    _remove_unused(kernel, {value.removeprefix("same:") for value in case.launches[0].values()})
    return replace(case, op=kernel)


def _is_effect(op: Operation) -> bool:
    if isinstance(op, ExpressionOp):
        return not op.results or bool(op.OPERATOR.effects & Effect.WRITES)
    return bool(op.regions)


def _remove_unused(kernel: KernelOp, owners: set[str]) -> None:
    """`owners` are the arguments whose buffers others share."""
    for op in list(kernel.walk(reverse=True)):
        is_owner = isinstance(op, CommandArgOp) and argument_name(op) in owners
        if isinstance(op, ExpressionOp) and not (_is_effect(op) or is_owner or op.result.uses):
            Rewriter.erase_op(op)


def _removals(op: Operation) -> Iterator[Edit]:
    if _is_effect(op) and not any(result.uses for result in op.results):
        yield Rewriter.erase_op


def _flattenings(op: Operation) -> Iterator[Edit]:
    if isinstance(op, ForOp):
        yield _first_trip
    if isinstance(op, scf.IfOp):
        yield from (partial(_one_arm, index) for index, region in enumerate(op.regions) if region.blocks)
    if isinstance(op, scf.WhileOp):
        yield from (partial(_drop_carried, index) for index in range(len(op.operands)))
    for result in op.results if op.regions else ():
        is_read_by_body = isinstance(op, scf.WhileOp) and op.after_region.block.args[result.index].uses
        if not result.uses and not is_read_by_body:
            yield partial(_drop_result, result.index)


def _inline(op: Operation, block: Block, arguments: Sequence[SSAValue]) -> None:
    terminator = _terminator(block)
    Rewriter.inline_block(block, InsertPoint.before(op), arguments)
    Rewriter.replace_op(op, [], terminator.operands)
    Rewriter.erase_op(terminator)


def _first_trip(op: Operation) -> None:
    assert isinstance(op, ForOp)
    _inline(op, op.body.block, [op.low, *op.inits])


def _one_arm(index: int, op: Operation) -> None:
    _inline(op, op.regions[index].block, [])


def _terminator(block: Block) -> Operation:
    assert block.last_op is not None
    return block.last_op


def _drop_operand(op: Operation, index: int) -> None:
    op.operands = [*op.operands[:index], *op.operands[index + 1 :]]


def _freeze(block: Block, index: int, value: SSAValue) -> None:
    block.args[index].replace_all_uses_with(value)
    block.erase_arg(block.args[index])


def _drop_carried(index: int, loop: Operation) -> None:
    """The value of a `while` stays what it is at first."""
    test, body = (region.block for region in loop.regions)
    _freeze(test, index, loop.operands[index])
    _drop_operand(loop, index)
    _drop_operand(_terminator(body), index)


def _drop_result(index: int, op: Operation) -> None:
    blocks = [region.block for region in op.regions]
    if isinstance(op, scf.WhileOp):
        test, body = blocks
        body.erase_arg(body.args[index])
        _drop_operand(_terminator(test), 1 + index)
    else:
        for block in blocks:
            _drop_operand(_terminator(block), index)
    if isinstance(op, ForOp):
        _freeze(op.body.block, 1 + index, op.inits[index])
        _drop_operand(op, 3 + index)
    kept = [result for result in op.results if result.index != index]
    regions = [op.detach_region(region) for region in op.regions]
    smaller = type(op).create(operands=op.operands, result_types=[each.type for each in kept], regions=regions)
    Rewriter.replace_op(op, smaller, [*smaller.results[:index], None, *smaller.results[index:]])


def _substitutions(op: Operation) -> Iterator[Edit]:
    """What might stand for a value: a constant, its operands, or theirs."""
    if isinstance(op, ConstantOp | CommandArgOp):
        return
    for result in op.results:
        t = from_xdsl(result.type)
        if result.uses and t is not None:
            if not t.is_pointer:
                yield partial(_by_constant, result.index)
            yield from (partial(_by_operand, result.index, n) for n in range(len(_near(op, result))))


def _near(op: Operation, result: SSAValue) -> list[SSAValue]:
    owners = [operand.owner for operand in op.operands if isinstance(operand.owner, Operation)]
    near = dict.fromkeys([*op.operands, *(operand for owner in owners for operand in owner.operands)])
    return [value for value in near if value.type == result.type and not isinstance(value.owner, ConstantOp)][:3]


def _by_constant(index: int, op: Operation) -> None:
    t = from_xdsl(op.results[index].type)
    assert t is not None
    one = ConstantOp.of((), t, [1])
    Rewriter.insert_op(one, InsertPoint.before(op))
    op.results[index].replace_all_uses_with(one.result)


def _by_operand(index: int, choice: int, op: Operation) -> None:
    op.results[index].replace_all_uses_with(_near(op, op.results[index])[choice])
