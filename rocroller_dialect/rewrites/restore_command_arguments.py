"""rocRoller's `restoreCommandArguments`."""

from ..core.errors import Error
from ..graph.body import Body
from ..graph.evaluate import restore
from ..graph.expr import Expr, definition
from .engine.base import GraphPass


def restore_command_arguments(body: Body) -> None:
    """Puts each kernel argument's definition in its place. The list of arguments stays as it is."""
    restored: dict[Expr, Expr] = {}

    def defined(expr: Expr) -> Expr | None:
        if definition(expr):
            return restore([expr], restored)[expr]
        if expr.op == "kernel_arg":
            raise Error(f"kernel argument '{expr.attrs[0]}' has no definition", body.place(expr))
        return None

    body.map(defined)


class RestoreCommandArguments(GraphPass):
    """Replaces each `kernel_arg` by its definition, down to command arguments and constants.

    The launch region keeps its arguments. One with no definition is an error.
    """

    name = "rr-restore-command-arguments"

    def rewrite(self, body: Body) -> None:
        restore_command_arguments(body)
