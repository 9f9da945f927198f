"""rocRoller's `positionalArgumentPropagation`."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ..core.errors import Error
from ..graph.body import Body, Note
from ..graph.expr import Expr
from ..graph.lift import Lifter, find_function
from ..graph.write import transform
from .substitution import substitute


def _fill(body: Body, arguments: Sequence[Expr], notes: dict[Expr, Note]) -> None:
    def lookup(hole: Expr) -> Expr:
        index: int = hole.attrs[0]
        if index >= len(arguments):
            raise Error(f"positional argument {index} is not among the {len(arguments)} given", body.place(hole))
        return arguments[index]

    own = {*body.nodes(), *body.outer}
    images = substitute(body, "positional_arg", "positional argument", lookup)
    body.replace(images)
    for expr in [expr for expr in images if expr not in own]:
        note = notes.get(expr, Note())
        if expr.op in ("value", "load"):
            what = "memory" if expr.op == "load" else "a value of their own function"
            raise Error(f"the positional arguments read {what}, so they cannot be used elsewhere", note.place)
        if (
            expr.op == "command_arg"
            and body.kernel
            and body.kernel.signature.setdefault(expr.attrs[0], expr) is not expr
        ):
            raise Error(
                f"@{body.kernel.name} declares '{expr.attrs[0]}' with another type or other promises", note.place
            )
        if note.comments:
            mine = body.notes.get(images[expr], Note(place=note.place))
            body.notes[images[expr]] = mine._replace(comments=tuple(dict.fromkeys(note.comments + mine.comments)))


@dataclass(frozen=True)
class PositionalArgumentPropagation(ModulePass):
    """Replaces `positional_arg i` by result i of the `func.func` that `arguments` names.

    A result may use other positional arguments. An index outside the list, a wrong type or a result that uses
    itself is an error. Outside that function, the results cannot depend on its parameters or on loads.
    """

    name = "rr-positional-argument-propagation"

    arguments: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        lifter, given = Lifter(), []
        if self.arguments is not None:
            block = find_function(op, self.arguments)
            lifter.block(block)
            given = [lifter.value(result) for result in block.last_op.operands] if block.last_op else []
        transform(op, lambda body: _fill(body, given, lifter.body.notes))
