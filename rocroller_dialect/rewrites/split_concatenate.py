"""rocRoller's `splitConcatenate`."""

from ..core.datatypes import I32
from ..graph.body import Body
from ..graph.expr import Expr, constant
from .engine.base import GraphPass
from .engine.driver import Rewriter, RuleSet
from .engine.rule import Rewrite


def _split_constants(expr: Expr, folder: Rewriter | None = None) -> Expr:
    folder = folder or Rewriter(RuleSet())
    parts: list[Expr] = []
    for part in expr.args:
        bits = part.type.bits
        if part.level or bits <= 32 or bits % 32 or (value := folder.rewrite(part).value) is None:
            parts.append(part)
        else:
            parts += [constant(value >> offset, I32) for offset in range(0, bits, 32)]
    return expr.with_args(parts)


SPLIT_CONSTANTS = Rewrite("concatenate-split-constants", ("concatenate",), _split_constants)


class SplitConcatenate(GraphPass):
    """Splits each wide constant operand of a `concatenate` into `i32` words, which fit an instruction's immediate.

    Folding would join them again, so it belongs after the last `rr-simplify`.
    """

    name = "rr-split-concatenate"

    def rewrite(self, body: Body) -> None:
        folder = Rewriter(RuleSet())
        body.map(lambda expr: _split_constants(expr, folder) if expr.op == "concatenate" else None)
