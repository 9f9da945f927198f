"""rocRoller's `restoreCommandArguments`: with `define_arg "size" = rows * cols`, that product replaces "size"."""

from xdsl.pattern_rewriter import RewritePattern

from ..core.errors import Error
from ..graph.evaluate import restore
from ..graph.expr import Expr, definition
from ..ops import ExpressionOp, KernelArgOp
from ..ops.places import place_of
from .engine.base import PatternPass
from .engine.pattern import NodePattern
from .engine.view import View, is_on_host


class RestoreArgument(NodePattern):
    def rewrite(self, op: ExpressionOp, view: View) -> Expr | None:
        expr = view.node(op.result)
        if definition(expr) and not is_on_host(op):
            return restore([expr])[expr]
        if isinstance(op, KernelArgOp) and not definition(expr):
            raise Error(f"kernel argument '{op.key}' has no definition", place_of(op))
        return None


class RestoreCommandArguments(PatternPass):
    """Replaces each `kernel_arg` by its definition, down to command arguments and constants.

    The launch region keeps its arguments. One with no definition is an error.
    """

    name = "rr-restore-command-arguments"

    def pattern(self) -> RewritePattern:
        return RestoreArgument()
