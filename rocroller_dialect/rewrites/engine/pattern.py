"""Rules as xDSL patterns. A pattern runs the very `Rule` objects that the prover reads.

For `%r = rrexpr.lshr %up, %c4` it asks the view for the node of `%r`, which is `(x << 4) >> 4`, and the rules for
what that becomes: `x & 0xFFFFFFF`. It inserts the operations that are missing for this, and replaces `%r`.
"""

from abc import abstractmethod
from dataclasses import dataclass

from xdsl.ir import Block, Operation
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint

from ...graph.expr import Expr
from ...ops import ExpressionOp
from .driver import RuleSet
from .editing import replace
from .view import View, is_transparent


class NodePattern(RewritePattern):
    """A pattern that says what the node of an operation becomes. Values that exist already are used again."""

    @abstractmethod
    def rewrite(self, op: ExpressionOp, view: View) -> Expr | None: ...

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not isinstance(op, ExpressionOp) or not is_transparent(op):
            return
        view, point = View.of(rewriter), InsertPoint.before(op)
        old, new = view.node(op.result), self.rewrite(op, view)
        if new is not None and new is not old and not view.would_move_across_lanes(old, new, point):
            replace(op, view.write(new, rewriter, point, op), rewriter)


@dataclass(frozen=True)
class _UsesInBlock:
    view: View
    block: Block | None

    def get(self, expr: Expr, default: int, /) -> int:
        """A value of another block never counts as used once: taking it apart could move its work into a loop."""
        if expr not in self.view:
            return default
        values = self.view.values_in(self.block, expr) if self.block else ()
        return 1 if values and all(value.has_one_use() for value in values) else 2


@dataclass(frozen=True)
class RulePattern(NodePattern):
    """Applies the first rule that matches an operation, and then the rules to whatever that one builds."""

    rules: RuleSet

    def rewrite(self, op: ExpressionOp, view: View) -> Expr | None:
        uses = _UsesInBlock(view, op.parent)
        if (first := self.rules.step(view.node(op.result), uses)) is None:
            return None
        rest = view.rewriter_for(self.rules)
        rest.uses = uses
        return rest.rewrite(first, reach=len(view))
