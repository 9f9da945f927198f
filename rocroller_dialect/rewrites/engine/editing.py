"""Replaces an operation without losing what the source said about it. `PatternRewriter.replace` keeps only names."""

from collections.abc import Iterable

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter

from ...core.operators import Effect
from ...ops import ExpressionOp


def replace(op: ExpressionOp, value: SSAValue, rewriter: PatternRewriter) -> None:
    """Gives the users of `op` another value, and erases `op` with what only it needed.

    Their comments go to the new value, inner first. If no operation of ours defines that, a user takes them.
    """
    heir, users = value.owner, [use.operation for use in op.result.uses]
    if isinstance(heir, ExpressionOp) and value.first_use is None:
        heir.attributes = {name: item for name, item in op.attributes.items() if name != "comment"} | heir.attributes
    operands = list(op.operands)
    rewriter.replace(op, (), [value])
    comments = [*erase_unused(operands, rewriter, spared=value), op.comment]
    if isinstance(heir, ExpressionOp):
        set_comments(heir, [heir.comment, *comments])
    elif user := next((user for user in users if isinstance(user, ExpressionOp)), None):
        set_comments(user, [*comments, user.comment])


def substitute_operation(op: ExpressionOp, new: ExpressionOp, rewriter: PatternRewriter) -> None:
    """Puts a new operation in the place of `op`, with its location and attributes."""
    new.location, new.attributes, operands = op.location, dict(op.attributes), list(op.operands)
    rewriter.replace(op, new)
    set_comments(new, [*erase_unused(operands, rewriter), op.comment])


def erase_unused(
    values: Iterable[SSAValue], rewriter: PatternRewriter, spared: SSAValue | None = None
) -> list[str | None]:
    """Erases what has no user left among these values and under them. Gives its comments, inner first."""
    comments, stack = [], list(values)
    while stack:
        value = stack.pop()
        op = value.owner
        if value is not spared and value.first_use is None and isinstance(op, ExpressionOp) and _may_go(op):
            comments.append(op.comment)
            stack += op.operands
            rewriter.erase(op)
    return comments[::-1]


def _may_go(op: ExpressionOp) -> bool:
    return op.parent is not None and op.OPERATOR.effects in (Effect.NONE, Effect.READS)


def set_comments(op: Operation, comments: Iterable[str | None]) -> None:
    """Each comment once, in order. `None` stands for no comment."""
    if distinct := dict.fromkeys(comment for comment in comments if comment):
        op.attributes["comment"] = StringAttr("; ".join(distinct))
