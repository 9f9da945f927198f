"""rocRoller's `splitConcatenate`: `concatenate(0x100000002, x)` becomes `concatenate(2, 1, x)`."""

from xdsl.pattern_rewriter import RewritePattern

from ..core.datatypes import I32
from ..graph.expr import Expr, constant
from ..ops import ConcatenateOp, ExpressionOp
from .engine.base import PatternPass
from .engine.driver import Rewriter, RuleSet
from .engine.pattern import NodePattern
from .engine.rule import rewrite
from .engine.view import View


@rewrite("concatenate-split-constants", "concatenate")
def _split_constants(expr: Expr) -> Expr:
    folder = Rewriter(RuleSet())
    parts: list[Expr] = []
    for part in expr.args:
        bits = part.type.bits
        if part.level or bits <= 32 or bits % 32 or (value := folder.rewrite(part).value) is None:
            parts.append(part)
        else:
            parts += [constant(value >> offset, I32) for offset in range(0, bits, 32)]
    return expr.with_args(parts)


class SplitConstants(NodePattern):
    """Not a `RulePattern`, which would fold a `concatenate` of constants."""

    def rewrite(self, op: ExpressionOp, view: View) -> Expr | None:
        return _split_constants.function(view.node(op.result)) if isinstance(op, ConcatenateOp) else None


class SplitConcatenate(PatternPass):
    """Splits each wide constant operand of a `concatenate` into `i32` words, which fit an instruction's immediate.

    Folding would join them again, so it belongs after the last `rr-simplify`.
    """

    name = "rr-split-concatenate"

    def pattern(self) -> RewritePattern:
        return SplitConstants()
