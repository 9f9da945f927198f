"""Arithmetic, logic, comparison and choice."""

from xdsl.dialects.builtin import ArrayAttr, StringAttr, i1
from xdsl.irdl import operand_def, prop_def, result_def

from .base import ExpressionOp, Input, expression_op, type_of
from .shapes import BinaryOperation, ShiftOperation, T, UnaryOperation


@expression_op
class AddOp(BinaryOperation):
    """`lhs + rhs`. Integers wrap. rocRoller's `Add`."""

    name = "rrexpr.add"


@expression_op
class SubOp(BinaryOperation):
    """`lhs - rhs`. Integers wrap. rocRoller's `Subtract`."""

    name = "rrexpr.sub"


@expression_op
class MulOp(BinaryOperation):
    """`lhs * rhs`. Integers wrap. rocRoller's `Multiply`."""

    name = "rrexpr.mul"


@expression_op
class MulHiOp(BinaryOperation):
    """The high half of the double-width `lhs * rhs`. rocRoller's `MultiplyHigh`."""

    name = "rrexpr.mul_hi"


@expression_op
class DivOp(BinaryOperation):
    """`lhs / rhs`. Integers truncate toward zero, and are undefined where `rhs` is 0. rocRoller's `Divide`."""

    name = "rrexpr.div"


@expression_op
class RemOp(BinaryOperation):
    """What `div` leaves over, with the sign of `lhs`. rocRoller's `Modulo`."""

    name = "rrexpr.rem"


@expression_op
class MinOp(BinaryOperation):
    """The lesser of `lhs` and `rhs`; where one is NaN, the other."""

    name = "rrexpr.min"


@expression_op
class MaxOp(BinaryOperation):
    """The greater of `lhs` and `rhs`; where one is NaN, the other."""

    name = "rrexpr.max"


@expression_op
class NegOp(UnaryOperation):
    """`-input`. rocRoller's `Negate`."""

    name = "rrexpr.neg"


@expression_op
class AbsOp(UnaryOperation):
    """The magnitude of `input`. The least signed integer stays as it is."""

    name = "rrexpr.abs"


@expression_op
class AndOp(BinaryOperation):
    """`lhs & rhs`. rocRoller's `BitwiseAnd`, and on `i1` its `LogicalAnd`."""

    name = "rrexpr.and"


@expression_op
class OrOp(BinaryOperation):
    """`lhs | rhs`. rocRoller's `BitwiseOr`, and on `i1` its `LogicalOr`."""

    name = "rrexpr.or"


@expression_op
class XorOp(BinaryOperation):
    """`lhs ^ rhs`. rocRoller's `BitwiseXor`."""

    name = "rrexpr.xor"


@expression_op
class NotOp(UnaryOperation):
    """`~input`. rocRoller's `BitwiseNegate`, and on `i1` its `LogicalNot`."""

    name = "rrexpr.not"


@expression_op
class ShlOp(ShiftOperation):
    """`lhs << rhs`. rocRoller's `ShiftL`."""

    name = "rrexpr.shl"


@expression_op
class LshrOp(ShiftOperation):
    """`lhs >> rhs`, filled with zeros. rocRoller's `LogicalShiftR`."""

    name = "rrexpr.lshr"


@expression_op
class AshrOp(ShiftOperation):
    """`lhs >> rhs`, filled by the sign of the type of `lhs`. rocRoller's `ArithmeticShiftR`."""

    name = "rrexpr.ashr"


@expression_op
class MulAddOp(ExpressionOp):
    """`lhs * rhs + addend`, rounded once. rocRoller's `MultiplyAdd`."""

    name = "rrexpr.mul_add"

    lhs = operand_def(T)
    rhs = operand_def(T)
    addend = operand_def(T)
    result = result_def(T)

    def __init__(self, lhs: Input, rhs: Input, addend: Input) -> None:
        super().__init__([lhs, rhs, addend], type_of(lhs))


@expression_op
class AddShlOp(ExpressionOp):
    """`(lhs + rhs) << amount`. rocRoller's `AddShiftL`."""

    name = "rrexpr.add_shl"

    lhs = operand_def(T)
    rhs = operand_def(T)
    amount = operand_def()
    result = result_def(T)

    def __init__(self, lhs: Input, rhs: Input, amount: Input) -> None:
        super().__init__([lhs, rhs, amount], type_of(lhs))


@expression_op
class ShlAddOp(ExpressionOp):
    """`(lhs << amount) + rhs`. rocRoller's `ShiftLAdd`."""

    name = "rrexpr.shl_add"

    lhs = operand_def(T)
    amount = operand_def()
    rhs = operand_def(T)
    result = result_def(T)

    def __init__(self, lhs: Input, amount: Input, rhs: Input) -> None:
        super().__init__([lhs, amount, rhs], type_of(lhs))


@expression_op
class CmpOp(ExpressionOp):
    """Compares by `lt`, `le`, `gt`, `ge`, `eq` or `ne`. On NaN only `ne` is true."""

    name = "rrexpr.cmp"

    predicate = prop_def(StringAttr)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(i1)

    def __init__(self, predicate: str, lhs: Input, rhs: Input) -> None:
        super().__init__([lhs, rhs], i1, predicate=predicate)


@expression_op
class SelectOp(ExpressionOp):
    """`lhs` where `condition` holds, else `rhs`. rocRoller's `Conditional`."""

    name = "rrexpr.select"

    condition = operand_def(i1)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)

    def __init__(self, condition: Input, lhs: Input, rhs: Input) -> None:
        super().__init__([condition, lhs, rhs], type_of(lhs))


@expression_op
class AssumeOp(ExpressionOp):
    """`input`, but undefined outside `bounds`, whose ends are both included."""

    name = "rrexpr.assume"

    input = operand_def(T)
    bounds = prop_def(ArrayAttr)
    result = result_def(T)

    def __init__(self, input: Input, bounds: tuple[int, int]) -> None:
        super().__init__([input], type_of(input), bounds=bounds)


@expression_op
class AssumeNoaliasOp(UnaryOperation):
    """The pointer `input`. What a launch accesses through the result, it reaches through no other pointer."""

    name = "rrexpr.assume_noalias"
