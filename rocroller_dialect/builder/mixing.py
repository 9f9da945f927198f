"""How operands of different types meet.

These are rocRoller's rules, but where those would change a number. `si32 < ui32` would compare -3 as 4294967293, and
`f16 + bf16` would overflow in the left one's type, so such operands meet in a type that holds both.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core.datatypes import BF16, E8M0, F16, F32, UI32, Kind, Type, integer, vector
from ..core.errors import Error
from ..graph import promotion
from ..graph.expr import Expr, concatenate, constant, node
from .caller import warn
from .fast import relaxed
from .nodes import BITWISE, checked, holder, refuse_raw_literal, typed

_BY_VALUE = ("lt", "le", "gt", "ge", "eq", "ne", "min", "max", "div", "rem")
"""These give another result where a negative operand is read as unsigned. Sums and products only wrap."""

_BEYOND_F16 = (BF16, E8M0)


class Widened(NamedTuple):
    """A result whose type is not the one that rocRoller's rules give, because that could not hold it."""

    expr: Expr
    usual_type: Type


def meet(op: str, operands: Sequence[Any]) -> list[Expr]:
    """The operands in one type. A scalar is repeated to fill a vector."""
    exprs = _as_nodes(op, operands)
    return _in_type(exprs, _exact_type(op, exprs) or _usual_type(exprs))


def meet_exactly(operands: Sequence[Any]) -> list[Expr]:
    """`meet`, where no operand may change its value."""
    exprs = _as_nodes("lt", operands)
    exact = _exact_type("lt", exprs)
    if exact is None:
        raise Error("no type holds both a negative number and every ui64: convert one of these")
    return _in_type(exprs, exact)


def _as_nodes(op: str, operands: Sequence[Any]) -> list[Expr]:
    values = [operand for operand in operands if isinstance(operand, Expr)]
    vectors = [value.type for value in values if value.type.is_vector]
    if len({t.count for t in vectors}) > 1:
        raise Error(f"cannot combine {vectors[0]} with {vectors[-1]}")
    t = _usual_type(values) if values else holder(operands)
    exprs = [typed(operand, t, op) for operand in operands]
    if op not in ("eq", "ne", *BITWISE):
        for expr in exprs:
            refuse_raw_literal(expr, op)
    return exprs


def _usual_type(exprs: Sequence[Expr]) -> Type:
    """The element type by rocRoller's rules, from left to right."""
    result = exprs[0].type.scalar
    for expr in exprs[1:]:
        result = promotion.common_type(result, expr.type.scalar)
    return result


def _exact_type(op: str, exprs: Sequence[Expr]) -> Type | None:
    """An element type that keeps each operand's value as far as `op` can tell, if there is one."""
    usual = _usual_type(exprs)
    types = {expr.type.scalar for expr in exprs}
    if F16 in types and usual.bits == 16 and not types.isdisjoint(_BEYOND_F16):
        return F32
    if op not in _BY_VALUE or not _loses_a_sign(exprs):
        return usual
    if all(_bounds(expr)[1] <= usual.signed.max for expr in exprs):
        return usual.signed
    return integer(2 * usual.bits, signed=True) if usual.bits < 64 else None


def _loses_a_sign(exprs: Sequence[Expr]) -> bool:
    is_unsigned = _usual_type(exprs).kind is Kind.UNSIGNED
    return is_unsigned and any(expr.type.scalar.is_signed and _bounds(expr)[0] < 0 for expr in exprs)


def _bounds(expr: Expr) -> tuple[int, int]:
    t = expr.type
    return (t.scalar.min, t.scalar.max) if t.is_vector else (expr.low, expr.high)


def _in_type(exprs: Sequence[Expr], element: Type) -> list[Expr]:
    if element.bits == 64 and any(map(_is_short_mask, exprs)):
        warn("this mask has only 32 bits, but meets a value of 64: convert to rb.ui64 before ~, - or <<")
    count = max((expr.type.count for expr in exprs if expr.type.is_vector), default=0)
    if not count:
        return [promotion.cast(expr, element) for expr in exprs]
    t = vector(count, element)
    return [expr.convert(t) if expr.type.is_vector else _fill(promotion.cast(expr, element), t) for expr in exprs]


def _is_short_mask(expr: Expr) -> bool:
    """Whether this is `~u` or `-u` with no sign, or `1 << n` or one less, and would be another number in 64 bits."""
    if expr.type.scalar.bits >= 64 or not expr.type.scalar.is_integer or expr.type.bits == 1:
        return False
    if expr.op in ("not", "neg"):
        return not expr.type.scalar.is_signed or _is_short_mask(expr.args[0])
    if expr.op == "sub" and expr.args[1].value is not None:
        expr = expr.args[0]
    return expr.op == "shl" and expr.args[0].value is not None and _bounds(expr.args[1])[1] >= 32


def _fill(element: Expr, t: Type) -> Expr:
    if element.value is None:
        return concatenate([element] * t.count, t)
    return constant(t.join([element.value] * t.count), t)


def arithmetic(op: str, *operands: Any) -> Expr | Widened:
    """An operation whose operands and result have one type. Pointers add and subtract in elements."""
    if len(operands) == 2 and (pointers := [o.type for o in operands if isinstance(o, Expr) and o.type.is_pointer]):
        return promotion.arithmetic(op, *(typed(operand, pointers[0], op) for operand in operands))
    exprs = _as_nodes(op, operands)
    usual, exact = _usual_type(exprs), _exact_type(op, exprs)
    if exact is None or (op == "mul_hi" and _loses_a_sign(exprs)):
        warn(f"{op} reads a negative operand as a large {usual}: convert one of the operands")
    args = tuple(_in_type(exprs, exact or usual))
    result = relaxed(checked(node(op, args[0].type, args)))
    if result.type.scalar is usual:
        return result
    usual_type = vector(result.type.count, usual) if result.type.is_vector else usual
    is_never_negative = op == "max" and usual.is_integer
    return result.convert(usual_type) if is_never_negative else Widened(result, usual_type)


def compare(predicate: str, a: Any, b: Any) -> Expr:
    left, right = exprs = _as_nodes(predicate, (a, b))
    result = checked(promotion.compare(predicate, *meet(predicate, exprs)))
    if _exact_type(predicate, exprs):
        return result
    # No type holds both a negative number and every ui64, so the sign is looked at first.
    signed, holds_if_negative = (left, ("lt", "le", "ne")) if left.type.is_signed else (right, ("gt", "ge", "ne"))
    return result | signed.compare("lt", 0) if predicate in holds_if_negative else result & signed.compare("ge", 0)


def amount(given: Any) -> Expr:
    """A shift amount is never converted."""
    expr = typed(given, UI32)
    refuse_raw_literal(expr, "a shift")
    return expr


def shift(op: str, value: Any, by: Any) -> Expr | Widened:
    """It has the type of the shifted value. A plain number has 64 bits if the amount suggests it."""
    usual, by = typed(value), amount(by)
    is_widened = not isinstance(value, Expr) and usual.type.kind in Kind.INT and _suggests_64_bits(by)
    shifted = typed(value, integer(64, usual.type.is_signed)) if is_widened else usual
    element = shifted.type.scalar
    result = checked(shifted.shift("lshr" if op == "ashr" and not element.is_signed else op, by))
    if by.value is not None and not by.type.is_vector and not 0 <= by.value < element.bits:
        warn(
            f"a shift of {element} takes its amount modulo {element.bits}, so this one is by {by.value % element.bits}"
        )
    return result if shifted.type is usual.type else Widened(result, usual.type)


def _suggests_64_bits(amount: Expr) -> bool:
    return amount.type.kind in Kind.INT and (amount.type.bits == 64 or 32 <= amount.high <= 64)
