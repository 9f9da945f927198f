"""The shapes that several operations share: their operands, their result, and a constructor that infers its type."""

from typing import ClassVar

from xdsl.irdl import AnyAttr, VarConstraint, operand_def, result_def

from .base import ExpressionOp, Input, type_of
from .types import AnyType

T = VarConstraint("T", AnyAttr())
"""Within one operation, everything that is defined with this has one type."""


class LeafOperation(ExpressionOp):
    """It has no operands."""

    result = result_def()


class UnaryOperation(ExpressionOp):
    """The result has the type of the `input`."""

    input = operand_def(T)
    result = result_def(T)

    def __init__(self, input: Input) -> None:
        super().__init__([input], type_of(input))


class MeasureOperation(ExpressionOp):
    """The result has one type, whatever that of the `input` is."""

    RESULT_TYPE: ClassVar[AnyType]

    input = operand_def()
    result = result_def()

    def __init__(self, input: Input) -> None:
        super().__init__([input], self.RESULT_TYPE)


class CastOperation(ExpressionOp):
    """The result's type is the caller's to choose."""

    input = operand_def()
    result = result_def()


class BinaryOperation(ExpressionOp):
    """`lhs`, `rhs` and the result have one type."""

    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)

    def __init__(self, lhs: Input, rhs: Input) -> None:
        super().__init__([lhs, rhs], type_of(lhs))


class ShiftOperation(ExpressionOp):
    """Shifts `lhs` by `rhs`, which is an integer of any type and is taken modulo the width of `lhs`."""

    lhs = operand_def(T)
    rhs = operand_def()
    result = result_def(T)

    def __init__(self, lhs: Input, rhs: Input) -> None:
        super().__init__([lhs, rhs], type_of(lhs))
