"""rocRoller's `positionalArgumentPropagation`.

If `@given` returns `%n * %n`, each block that has a `positional_arg 0` gets a copy of that product in its place.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, SSAValue
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriter

from ..core.errors import Error
from ..core.operators import Effect
from ..ops import CommandArgOp, ExpressionOp, PositionalArgOp
from ..ops.lookup import find_function
from ..ops.places import place_of
from .engine.editing import replace
from .engine.view import kernel_around
from .substitution import expand


class _Filler:
    """Fills the holes of one block, from top to bottom."""

    def __init__(self, given: Sequence[SSAValue]) -> None:
        self._given = given
        self._copies: dict[SSAValue, SSAValue] = {}

    def value_for(self, hole: PositionalArgOp) -> SSAValue:
        """Inserts before the hole what it stands for."""
        for value, inputs in expand([hole.result], "positional argument", self._filling).items():
            if value not in self._copies:
                is_hole = isinstance(value.owner, PositionalArgOp)
                self._copies[value] = self._copies[inputs[0]] if is_hole else self._copy(value, hole)
        return self._copies[hole.result]

    def _filling(self, value: SSAValue) -> SSAValue | None:
        if not isinstance(hole := value.owner, PositionalArgOp):
            return None
        index: int = hole.key
        if index >= len(self._given):
            raise Error(f"positional argument {index} is not among the {len(self._given)} given", place_of(hole))
        return self._given[index]

    def _copy(self, value: SSAValue, hole: PositionalArgOp) -> SSAValue:
        op = value.owner
        if _is_visible(value, hole):
            return value
        if not isinstance(op, ExpressionOp) or op.OPERATOR.effects not in (Effect.NONE, Effect.DECLARES):
            what = "memory" if isinstance(op, ExpressionOp) else "a value of their own function"
            place = place_of(op.parent_op() if isinstance(op, Block) else op)
            raise Error(f"the positional arguments read {what}, so they cannot be used elsewhere", place)
        if isinstance(op, CommandArgOp):
            _check_signature(op, hole)
        copy = op.clone({operand: self._copies[operand] for operand in op.operands})
        return PatternRewriter(hole).insert(copy).result


def _is_visible(value: SSAValue, hole: PositionalArgOp) -> bool:
    owner = value.owner
    if isinstance(owner, Block):
        return owner.is_ancestor(hole)
    around = owner.parent.find_ancestor_op_in_block(hole) if owner.parent else None
    return around is not None and owner.is_before_in_block(around)


def _check_signature(new: CommandArgOp, hole: PositionalArgOp) -> None:
    if kernel := kernel_around(hole):
        name = new.key
        namesakes = (op for op in kernel.walk() if isinstance(op, CommandArgOp) and op.key == name)
        if any((op.attrs, op.type) != (new.attrs, new.type) for op in namesakes):
            raise Error(f"@{kernel.sym_name} declares '{name}' with another type or other promises", place_of(new))


@dataclass(frozen=True)
class PositionalArgumentPropagation(ModulePass):
    """Replaces `positional_arg i` by result i of the `func.func` that `arguments` names.

    A result may use other positional arguments. An index outside the list, a wrong type or a result that uses
    itself is an error. Outside that function, the results cannot depend on its parameters or on loads.
    """

    name = "rr-positional-argument-propagation"

    arguments: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        last = None if self.arguments is None else find_function(op, self.arguments).last_op
        given = list(last.operands) if last else []
        holes = [inner for inner in op.walk() if isinstance(inner, PositionalArgOp)]
        fillers = {hole.parent: _Filler(given) for hole in holes}
        # The function of the arguments may have holes too, so nothing is erased until all are read.
        values = [fillers[hole.parent].value_for(hole) for hole in holes]
        for hole, value in zip(holes, values):
            replace(hole, value, PatternRewriter(hole))
