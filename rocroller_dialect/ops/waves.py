"""Operations across the lanes of a wave, or across a workgroup."""

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.irdl import operand_def, prop_def, result_def

from ..core.datatypes import UI32
from .base import ExpressionOp, Input, expression_op, type_of
from .shapes import LeafOperation, T, UnaryOperation


class WaveQuery(LeafOperation):
    """A `ui32` fact about the wave."""

    def __init__(self) -> None:
        super().__init__([], UI32)


@expression_op
class LaneIdOp(WaveQuery):
    """The work-item's place in its wave."""

    name = "rrexpr.lane_id"


@expression_op
class WaveSizeOp(WaveQuery):
    """32 or 64, by the target."""

    name = "rrexpr.wave_size"


@expression_op
class ToScalarOp(UnaryOperation):
    """`input`, with the promise that all lanes of a wave hold one value. rocRoller's `ToScalar`."""

    name = "rrexpr.to_scalar"


@expression_op
class ShuffleOp(ExpressionOp):
    """`input` as another `lane` holds it, which is a `ui32` and is taken modulo the wave size."""

    name = "rrexpr.shuffle"

    input = operand_def(T)
    lane = operand_def()
    result = result_def(T)

    def __init__(self, input: Input, lane: Input) -> None:
        super().__init__([input, lane], type_of(input))


class ReduceOperation(ExpressionOp):
    """Gives each lane the `input` of all, combined by `add`, `min` or `max`."""

    combiner = prop_def(StringAttr)
    input = operand_def(T)
    result = result_def(T)

    def __init__(self, combiner: str, input: Input) -> None:
        super().__init__([input], type_of(input), combiner=combiner)


@expression_op
class WaveReduceOp(ReduceOperation):
    """Combines a wave's values: lane `l` with `l xor 1`, then `xor 2`, and so on."""

    name = "rrexpr.wave_reduce"


@expression_op
class WorkgroupReduceOp(ReduceOperation):
    """Combines each wave's values as `wave_reduce` does, and then the waves' results in order."""

    name = "rrexpr.workgroup_reduce"


@expression_op
class MatrixMultiplyOp(ExpressionOp):
    """`a * b + c`, on matrices of the `shape` M, N, K that are spread over a wave. rocRoller's `MatrixMultiply`."""

    name = "rrexpr.matrix_multiply"

    a = operand_def()
    b = operand_def()
    c = operand_def(T)
    shape = prop_def(ArrayAttr)
    result = result_def(T)

    def __init__(self, a: Input, b: Input, c: Input, shape: Sequence[int]) -> None:
        super().__init__([a, b, c], type_of(c), shape=shape)


@expression_op
class ScaledMatrixMultiplyOp(ExpressionOp):
    """A `matrix_multiply` with an `f8E8M0FNU` scale for each 32 elements. rocRoller's `ScaledMatrixMultiply`."""

    name = "rrexpr.scaled_matrix_multiply"

    a = operand_def()
    b = operand_def()
    c = operand_def(T)
    a_scale = operand_def()
    b_scale = operand_def()
    shape = prop_def(ArrayAttr)
    result = result_def(T)

    def __init__(self, a: Input, b: Input, c: Input, a_scale: Input, b_scale: Input, shape: Sequence[int]) -> None:
        super().__init__([a, b, c, a_scale, b_scale], type_of(c), shape=shape)
