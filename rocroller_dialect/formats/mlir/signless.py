"""MLIR's integers have no sign, and ours do. This has the types and helpers that bridge the two."""

from xdsl.dialects.builtin import IndexType, IntegerType, Signedness, UnrealizedConversionCastOp, VectorType
from xdsl.ir import Attribute, Operation, SSAValue

from ...core.datatypes import I1, LONGEST_VECTOR, SI32, UI32, Type, integer, vector
from ...graph.expr import Expr, constant, fold, select
from ...ops.types import from_xdsl, to_xdsl

INDEX_BITS = 64


def is_signless(t: Attribute) -> bool:
    element = t.element_type if isinstance(t, VectorType) else t
    return isinstance(element, IndexType) or (
        isinstance(element, IntegerType) and element.signedness.data is Signedness.SIGNLESS
    )


def carrier(t: Attribute, signed: bool = True, index_bits: int = INDEX_BITS) -> Type | None:
    """Our type that holds the values of one of MLIR's, if there is one. For a vector of `i1` it is a mask."""
    if not is_signless(t):
        return from_xdsl(t)
    if isinstance(t, VectorType):
        element, shape = carrier(t.element_type, signed, index_bits), t.get_shape()
        is_plain = len(shape) == 1 and 1 <= shape[0] <= LONGEST_VECTOR and not t.get_num_scalable_dims()
        return vector(shape[0], element) if element and is_plain else None
    bits = t.bitwidth if isinstance(t, IntegerType) else index_bits
    return I1 if bits == 1 else integer(bits, signed) if bits in (8, 16, 32, 64) else None


def signless(t: Type) -> Attribute:
    """MLIR's type for the values of one of ours."""
    if t.is_vector:
        return VectorType(signless(t.inner), [t.count])
    return IntegerType(t.bits) if t.is_integer else to_xdsl(t)


def with_type(value: Expr, t: Type) -> Expr:
    """The same bits, without a chain of reinterpretations."""
    if value.value is not None:
        return constant(value.value, t)
    return (value.args[0] if value.op == "reinterpret" else value).reinterpret(t)


def with_sign(value: Expr, signed: bool) -> Expr:
    """An integer read with or without a sign. We have no arithmetic on `i1`, so that is extended to 32 bits."""
    t = value.type
    if t is I1:
        return select(value, constant(-1, SI32), 0) if signed else value.convert(UI32)
    element = integer(t.scalar.bits, signed)
    return with_type(value, vector(t.count, element) if t.is_vector else element)


def resized(value: Expr, t: Type) -> Expr:
    """An integer extended by its own sign, or truncated, to the width of `t`. It keeps its sign."""
    if value.type.scalar.bits == t.scalar.bits:
        return value
    if t is I1:
        return (value & 1).compare("ne", 0)
    element = integer(t.scalar.bits, value.type.scalar.is_signed)
    result = value.convert(vector(t.count, element) if t.is_vector else element)
    return fold(result) or result


def cast_source(value: SSAValue) -> SSAValue | None:
    """What a value was cast from, if that only changed the sign of its type or made it `index`."""
    op = value.owner
    if not isinstance(op, Operation) or op.name not in (UnrealizedConversionCastOp.name, "rrexpr.reinterpret"):
        return None
    if len(op.operands) != 1 or len(op.results) != 1:
        return None
    ends = [carrier(end.type) for end in (op.operands[0], value)]
    kinds = [end and signless(end) for end in ends]
    return op.operands[0] if kinds[0] and kinds[0] == kinds[1] else None
