"""Functions of one number: those of floats, and the constants that divide by multiplying."""

from typing import ClassVar

from ..core.datatypes import SI32, UI32
from .base import expression_op
from .shapes import MeasureOperation, UnaryOperation


@expression_op
class TruncOp(UnaryOperation):
    """The whole number nearest to `input` toward zero, as a float."""

    name = "rrexpr.trunc"


@expression_op
class ExpOp(UnaryOperation):
    """e to the power `input`, within 4 + 2|input| epsilons. rocRoller's `Exponential`."""

    name = "rrexpr.exp"


@expression_op
class Exp2Op(UnaryOperation):
    """2 to the power `input`; within 4 epsilons, and may flush a subnormal. rocRoller's `Exponential2`."""

    name = "rrexpr.exp2"


@expression_op
class Log2Op(UnaryOperation):
    """The binary logarithm of `input`; within 4 epsilons, and may flush a subnormal."""

    name = "rrexpr.log2"


@expression_op
class SqrtOp(UnaryOperation):
    """The square root of `input`; within 4 epsilons, and may flush a subnormal."""

    name = "rrexpr.sqrt"


@expression_op
class RsqrtOp(UnaryOperation):
    """`1 / sqrt(input)`; within 4 epsilons, and may flush a subnormal."""

    name = "rrexpr.rsqrt"


@expression_op
class RcpOp(UnaryOperation):
    """`1 / input`; within 4 epsilons, and may flush a subnormal."""

    name = "rrexpr.rcp"


@expression_op
class BitWidthOp(MeasureOperation):
    """How many bits `input` needs."""

    name = "rrexpr.bit_width"
    RESULT_TYPE: ClassVar = UI32


@expression_op
class MagicMultipleOp(UnaryOperation):
    """The multiplier that divides by `input`. rocRoller's `MagicMultiple`."""

    name = "rrexpr.magic_multiple"


@expression_op
class MagicShiftsOp(MeasureOperation):
    """The shift that follows the multiplier of an unsigned `input`. rocRoller's `MagicShifts`."""

    name = "rrexpr.magic_shifts"
    RESULT_TYPE: ClassVar = SI32


@expression_op
class MagicShiftAndSignOp(MeasureOperation):
    """The shift and the sign that follow the multiplier of a signed `input`. rocRoller's `MagicShiftAndSign`."""

    name = "rrexpr.magic_shift_and_sign"
    RESULT_TYPE: ClassVar = UI32


@expression_op
class RandomNumberOp(UnaryOperation):
    """The state of a shift register after the seed `input`. rocRoller's `RandomNumber`."""

    name = "rrexpr.random_number"
