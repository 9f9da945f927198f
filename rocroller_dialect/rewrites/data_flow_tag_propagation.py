"""rocRoller's `dataFlowTagPropagation`.

With `define_tag 1 = %x`, each user of `dataflow_tag 1` gets `%x`. A block sees its own bindings wherever they stand,
and those that come before it in the blocks around. Where a binding comes after its readers, the block is sorted again.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import TypeVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.traits import IsolatedFromAbove, IsTerminator

from ..core.errors import Error
from ..core.operators import Effect
from ..ops import AllocLdsOp, CommandArgOp, DataflowTagOp, DefineTagOp, ExpressionOp
from ..ops.places import place_of
from .engine.editing import erase_unused, replace, set_comments
from .engine.view import is_movable
from .substitution import expand

_Op = TypeVar("_Op", bound=Operation)


def _own_bindings(block: Block) -> dict[int, SSAValue]:
    bound: dict[int, SSAValue] = {}
    for op in block.ops:
        if isinstance(op, DefineTagOp) and bound.setdefault(op.key, op.operands[0]) is not op.operands[0]:
            raise Error(f"tag {op.key} is bound twice", place_of(op))
    return bound


def _readers(op: Operation, outer: dict[int, SSAValue]) -> Iterator[tuple[SSAValue, SSAValue]]:
    """The value of each `dataflow_tag` within `op`, and the value that it stands for."""
    for region in op.regions:
        inherited = {} if op.has_trait(IsolatedFromAbove) else outer
        for block in region.blocks:
            own, so_far = _own_bindings(block), dict(inherited)
            for inner in block.ops:
                if isinstance(inner, DefineTagOp):
                    so_far[inner.key] = inner.operands[0]
                elif isinstance(inner, DataflowTagOp):
                    tag = inner.key
                    if bound := own.get(tag) or so_far.get(tag):
                        yield inner.result, bound
                    elif inner.result.first_use:
                        raise Error(f"tag {tag} is not bound: no define_tag gives it a value", place_of(inner))
                yield from _readers(inner, so_far)
            # Only the entry block is sure to have run before the others.
            if block is region.first_block:
                inherited = so_far


def _only_reads(op: Operation) -> bool:
    return isinstance(op, ExpressionOp) and op.OPERATOR.effects in (Effect.NONE, Effect.READS) and not is_movable(op)


def _is_free(op: Operation) -> bool:
    return is_movable(op) or isinstance(op, CommandArgOp | AllocLdsOp)


class _Sorter:
    """Puts each value of a block before its users. A load may move up, but not past an operation that may write."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._order: dict[Operation, None] = {}
        writes = accumulate((not (_is_free(op) or _only_reads(op)) for op in block.ops), initial=0)
        self._writes_before = dict(zip(block.ops, writes))

    def run(self) -> None:
        waiting = []
        for op in self._block.ops:
            if op.has_trait(IsTerminator) or (_is_free(op) and self._missing(op)):
                waiting.append(op)
            else:
                self._place(op)
        for op in waiting:
            self._place(op)
        for op in self._order:
            self._block.detach_op(op)
        self._block.add_ops(self._order)

    def _missing(self, op: Operation) -> list[Operation]:
        owners = (operand.owner for user in op.walk() for operand in user.operands)
        ours = (owner for owner in owners if isinstance(owner, Operation) and owner.parent is self._block)
        return [owner for owner in ours if owner not in self._order]

    def _place(self, user: Operation) -> None:
        stack = [user]
        while stack:
            missing = self._missing(stack[-1])
            if not all(self._may_move_before(op, user) for op in missing):
                raise Error("this reads a tag before its value is computed", place_of(user))
            stack += reversed(missing)
            if not missing:
                self._order.setdefault(stack.pop())

    def _may_move_before(self, op: Operation, user: Operation) -> bool:
        return _is_free(op) or (_only_reads(op) and self._writes_before[op] == self._writes_before[user])


def propagate_tags(root: Operation) -> None:
    """Resolves every tag within `root`, in place."""
    tags = [op for op in root.walk() if isinstance(op, DataflowTagOp | DefineTagOp)]
    if not tags:
        return
    bindings, rewriter = dict(_readers(root, {})), PatternRewriter(tags[0])
    blocks = dict.fromkeys(op.parent for op in tags if op.parent)
    resolved: dict[SSAValue, SSAValue] = {}
    for value in expand(bindings, "tag", bindings.get):
        if value in bindings and isinstance(value.owner, DataflowTagOp):
            resolved[value] = resolved.get(bindings[value], bindings[value])
            replace(value.owner, resolved[value], rewriter)
    for op in tags:
        if op.parent:
            _erase(op, rewriter)
    for block in blocks:
        _Sorter(block).run()


def _erase(op: ExpressionOp, rewriter: PatternRewriter) -> None:
    """The comment of a binding goes to its value."""
    bound = list(op.operands)
    rewriter.erase(op)
    erase_unused(bound, rewriter)
    for value in bound:
        if isinstance(value.owner, ExpressionOp):
            set_comments(value.owner, [value.owner.comment, op.comment])


def without_tags(op: _Op) -> _Op:
    """A kernel or a function as it is, or if it has tags, a copy in which they are resolved."""
    if any(isinstance(inner, DataflowTagOp | DefineTagOp) for inner in op.walk()):
        op = op.clone()
        propagate_tags(op)
    return op


class DataFlowTagPropagation(ModulePass):
    """Replaces each `dataflow_tag` by the value that its `define_tag` gives, and erases the definitions.

    A tag that is unbound, bound twice in a block, read as another type or defined by itself is an error.
    """

    name = "rr-data-flow-tag-propagation"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        propagate_tags(op)
