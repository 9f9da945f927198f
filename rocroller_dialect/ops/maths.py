"""The functions of floats that models need, and rocRoller lacks."""

from .base import expression_op
from .shapes import BinaryOperation, UnaryOperation


@expression_op
class MinimumOp(BinaryOperation):
    """The lesser of two floats, as in IEEE 754: NaN if either is, and -0 is below 0."""

    name = "rrexpr.minimum"


@expression_op
class MaximumOp(BinaryOperation):
    """The greater of two floats, as in IEEE 754: NaN if either is, and 0 is above -0."""

    name = "rrexpr.maximum"


@expression_op
class FloorOp(UnaryOperation):
    """The greatest whole number that is not above `input`, as a float."""

    name = "rrexpr.floor"


@expression_op
class CeilOp(UnaryOperation):
    """The least whole number that is not below `input`, as a float."""

    name = "rrexpr.ceil"


@expression_op
class RoundOp(UnaryOperation):
    """The whole number nearest to `input`, as a float. A tie goes away from zero."""

    name = "rrexpr.round"


@expression_op
class RoundEvenOp(UnaryOperation):
    """The whole number nearest to `input`, as a float. A tie goes to the even one."""

    name = "rrexpr.roundeven"


@expression_op
class FmodOp(BinaryOperation):
    """The exact remainder of `lhs / rhs` on floats, with the sign of `lhs`."""

    name = "rrexpr.fmod"


@expression_op
class LogOp(UnaryOperation):
    """The natural logarithm of `input`; within 4 epsilons."""

    name = "rrexpr.log"


@expression_op
class Log1pOp(UnaryOperation):
    """`log (1 + input)`; within 4 epsilons."""

    name = "rrexpr.log1p"


@expression_op
class Expm1Op(UnaryOperation):
    """`exp input - 1`; within 4 + 2 max(input, 0) epsilons."""

    name = "rrexpr.expm1"


@expression_op
class TanhOp(UnaryOperation):
    """The hyperbolic tangent of `input`; within 4 epsilons."""

    name = "rrexpr.tanh"


@expression_op
class ErfOp(UnaryOperation):
    """The error function of `input`; within 4 epsilons."""

    name = "rrexpr.erf"


@expression_op
class SinOp(UnaryOperation):
    """The sine of `input`, in radians; within 4 epsilons, absolutely from `|input| = 1` on."""

    name = "rrexpr.sin"


@expression_op
class CosOp(UnaryOperation):
    """The cosine of `input`, in radians; within 4 epsilons, absolutely from `|input| = 1` on."""

    name = "rrexpr.cos"


@expression_op
class PowOp(BinaryOperation):
    """`lhs` to the power `rhs`, with the special cases of C's `pow`; within 4 + 2|rhs log lhs| epsilons."""

    name = "rrexpr.pow"
