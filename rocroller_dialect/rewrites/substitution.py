"""Holes, such as tags and positional arguments, are filled with values that may have holes of their own."""

from collections.abc import Callable, Iterable, Sequence

from xdsl.ir import SSAValue

from ..core.errors import Error
from ..ops import ExpressionOp
from ..ops.dependencies import Cycle, dependencies
from ..ops.places import place_of


def expand(
    holes: Iterable[SSAValue], noun: str, filling: Callable[[SSAValue], SSAValue | None]
) -> dict[SSAValue, Sequence[SSAValue]]:
    """All values that these holes need, in order, each with its inputs. A hole's one input is its filling.

    `filling` gives `None` for a value that is no hole.
    """

    def inputs(value: SSAValue) -> Sequence[SSAValue]:
        if not isinstance(op := value.owner, ExpressionOp):
            return ()
        if (found := filling(value)) is None:
            return op.operands
        if found.type != value.type:
            raise Error(f"{noun} {op.key} is read as {value.type}, but is {found.type}", place_of(op))
        return (found,)

    try:
        return dependencies(holes, inputs)
    except Cycle as cycle:
        owners = (value.owner for value in cycle.values if filling(value))
        if hole := next((op for op in owners if isinstance(op, ExpressionOp)), None):
            raise Error(f"{noun} {hole.key} is defined in terms of itself", place_of(hole)) from None
        raise
