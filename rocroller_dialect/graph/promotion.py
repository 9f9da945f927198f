"""rocRoller's rules for operands of different types. Nothing converts implicitly in the IR, so these insert it."""

from ..core.datatypes import I32, Kind, Type, integer
from ..core.errors import Error
from .expr import Expr, constant, fold


def common_type(left: Type, right: Type) -> Type:
    """The type in which two numbers meet. `arithmetic` and `compare` know about pointers too."""
    if left is right:
        return left
    if left.kind not in Kind.SCALAR or right.kind not in Kind.SCALAR:
        raise Error(f"cannot combine {left} with {right}")
    if I32 in (left, right):
        return right if left is I32 else left
    if left.is_float != right.is_float:
        raise Error(f"cannot combine {left} with {right}: convert one of them")
    if left.bits != right.bits:
        return left if left.bits > right.bits else right
    return right if right.kind is Kind.UNSIGNED else left


def cast(value: Expr, t: Type) -> Expr:
    """`value` in a common type: raw bits stay as they are, and a number keeps its value. Constants stay constants."""
    if value.type is I32 and t.is_float:
        result = cast(value, integer(max(t.bits, 8), signed=False)).reinterpret(t)
    else:
        result = value.convert(t)
    return result if value.value is None else fold(result) or result


def promote(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    t = common_type(left.type, right.type)
    return cast(left, t), cast(right, t)


def arithmetic(op: str, left: Expr, right: Expr) -> Expr:
    """A binary operation that is not a shift or a comparison. Pointers count in elements."""
    if not left.type.is_pointer and not right.type.is_pointer:
        left, right = promote(left, right)
        return left.apply(op, right)
    if op == "add" and right.type.is_pointer:
        left, right = right, left
    size, address = left.type.inner.size, left.type.unsigned
    if op == "sub" and left.type is right.type:
        return (left.reinterpret(address.signed) - right.reinterpret(address.signed)) / size
    if op in ("add", "sub") and right.type.is_integer:
        offset = cast(right, address) * constant(size, address)
        return left.reinterpret(address).apply(op, offset).reinterpret(left.type)
    raise Error(f"{op} is not defined on {left.type} and {right.type}")


def compare(predicate: str, left: Expr, right: Expr) -> Expr:
    left, right = promote(left, right)
    if left.type.is_pointer:
        left, right = left.reinterpret(left.type.unsigned), right.reinterpret(left.type.unsigned)
    return left.compare(predicate, right)
