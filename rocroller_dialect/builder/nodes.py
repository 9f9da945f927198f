"""Checked graph nodes, and how plain numbers and operands of different types meet."""

import linecache
import numbers
import sys
from collections.abc import Sequence
from types import FrameType
from typing import Any

from ..core.datatypes import F32, I1, I32, SI32, SI64, UI8, UI32, UI64, Type, vector
from ..core.errors import Error, Place
from ..core.operators import Level, complaint
from ..driver.host.signature import Argument
from ..graph import promotion
from ..graph.expr import Expr, concatenate, constant, node
from ..ops.syntax import form_of

_BITWISE = ("and", "or", "xor")
_WRAPPING = ("add", "sub", "mul", *_BITWISE)
"""With these a negative number means the same in either sign, as in `x & ~3`."""


def caller() -> Place | None:
    """The line of the user's program that is building, so that later errors and faults can point to it."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith((__name__.partition(".")[0], "contextlib")):
        frame = frame.f_back
    if frame is None:
        return None
    text = linecache.getline(frame.f_code.co_filename, frame.f_lineno).rstrip()
    return Place(frame.f_code.co_filename, frame.f_lineno, len(text) - len(text.lstrip()) + 1, text)


def checked(expr: Expr) -> Expr:
    """`expr`, if the verifier will accept its topmost operation."""
    form, types = form_of(expr.op), [arg.type for arg in expr.args]
    letters = {"T": expr.type}
    if expr.op != "concatenate":
        letters = form.bind(types, expr.type)
        for letter, actual in zip([form.result, *form.operands], [expr.type, *types]):
            if (expected := form.type_of(letter, letters)) is not actual:
                raise Error(f"{expr.op} has {actual} where it needs {expected}")
    if problem := complaint(expr.op, letters, types, dict(zip(form.fields, expr.attrs))):
        raise Error(f"{expr.op} {problem}")
    return expr


def whole_number(given: Any, what: str, least: int = 0) -> int:
    if isinstance(given, bool) or not isinstance(given, numbers.Integral) or not least <= int(given) < 1 << 64:
        raise Error(f"{what} must be an integer of at least {least}, not {given!r}")
    return int(given)


def promised_range(given: Any) -> tuple[int, int]:
    if not isinstance(given, tuple | list) or [isinstance(end, numbers.Integral) for end in given] != [True, True]:
        raise Error(f"a range is a pair of integers, both included, not {given!r}")
    return int(given[0]), int(given[1])


def text(given: Any, what: str) -> str:
    if not isinstance(given, str) or given.encode(errors="replace").decode() != given:
        raise Error(f"{what} must be text, not {given!r}")
    return given


def literal(number: Any, t: Type) -> Expr:
    """A constant, if `t` can hold the number. One number fills a vector."""
    if t.is_vector and isinstance(number, numbers.Real):
        number = [number] * t.count
    try:
        return constant(Argument("", t).value(number), t)
    except Error as error:
        raise Error("the constant" + error.message.removeprefix("argument ''")) from None


def _holder(plain: Sequence[Any]) -> Type:
    """The type of numbers that meet no value."""
    if all(isinstance(number, bool) for number in plain):
        return I1
    if not all(isinstance(number, numbers.Integral) for number in plain):
        return F32
    return next((t for t in (UI32, SI32, UI64) if t.min <= min(plain) and max(plain) <= t.max), SI64)


def typed(given: Any, t: Type | None = None, op: str = "") -> Expr:
    """An operand. A plain number takes the type `t` of the operand that it meets, or else a type that holds it."""
    if isinstance(given, Expr):
        return given
    if not isinstance(given, numbers.Real):
        raise Error(f"expected a value or a number, not {type(given).__name__}")
    if t is None or (t in (I1, I32) and op not in ("", "eq", "ne", *_BITWISE)):
        t = _holder([given])
    elif t.is_pointer and op in ("add", "sub"):
        t = SI64
    if isinstance(given, numbers.Integral) and t.scalar.is_integer and op in _WRAPPING:
        return literal(t.scalar.wrap(int(given)) if t.scalar.signed.min <= int(given) < 0 else given, t)
    return literal(given, t)


def meet(op: str, operands: Sequence[Any]) -> list[Expr]:
    """The operands in one type, by rocRoller's rules, from left to right. A scalar is repeated to fill a vector."""
    types = [operand.type for operand in operands if isinstance(operand, Expr)]
    vectors = [t for t in types if t.is_vector]
    if len({t.count for t in vectors}) > 1:
        raise Error(f"cannot combine {vectors[0]} with {vectors[-1]}")
    exprs = [typed(operand, _common(types) if types else _holder(operands), op) for operand in operands]
    if op not in ("eq", "ne", *_BITWISE):
        for expr in exprs:
            refuse_raw_literal(expr, op)
    element = _common([expr.type for expr in exprs])
    if not vectors:
        return [promotion.cast(expr, element) for expr in exprs]
    t = vector(vectors[0].count, element)
    return [expr.convert(t) if expr.type.is_vector else _fill(promotion.cast(expr, element), t) for expr in exprs]


def _common(types: Sequence[Type]) -> Type:
    result = types[0].scalar
    for t in types[1:]:
        result = promotion.common_type(result, t.scalar)
    return result


def _fill(element: Expr, t: Type) -> Expr:
    if element.value is None:
        return concatenate([element] * t.count, t)
    return constant(t.join([element.value] * t.count), t)


def refuse_raw_literal(expr: Expr, op: str) -> None:
    if expr.type is I32 and expr.value is not None:
        raise Error(f"{op} cannot take an i32 constant, which is bits and no number")


def uniform(op: str, *operands: Any) -> Expr:
    """An operation whose operands and result have one type. Pointers add and subtract in elements."""
    if len(operands) == 2 and (pointers := [o.type for o in operands if isinstance(o, Expr) and o.type.is_pointer]):
        return promotion.arithmetic(op, *(typed(operand, pointers[0], op) for operand in operands))
    args = tuple(meet(op, operands))
    return checked(node(op, args[0].type, args))


def compare(predicate: str, a: Any, b: Any) -> Expr:
    if isinstance(a, Expr) and isinstance(b, Expr) and a.type is not b.type and min(a.level, b.level) > Level.LAUNCH:
        raise Error(f"cannot compare {a.type} with {b.type} on the GPU: convert one of them")
    return checked(promotion.compare(predicate, *meet(predicate, (a, b))))


def amount(given: Any) -> Expr:
    """A shift amount is never converted."""
    expr = typed(given, UI32)
    refuse_raw_literal(expr, "a shift")
    return expr


def shift(op: str, value: Any, by: Any) -> Expr:
    shifted = typed(value)
    return checked(shifted.shift("lshr" if op == "ashr" and not shifted.type.scalar.is_signed else op, amount(by)))


def field(source: Expr, offset: int, width: int, t: Type) -> Expr:
    """Some bits of any value. As a float they are its bits, where `bitfield_extract` would convert a number."""
    if not source.type.is_integer and source.type.bits in (8, 16, 32, 64):
        source = source.reinterpret(source.type.unsigned)
    if not t.is_float:
        return checked(source.extract(offset, width, t))
    if width != t.bits:
        raise Error(f"a field of {width} bits cannot be read as {t}")
    if t.bits % 8:
        # No integer has 4 or 6 bits, but three bytes hold a whole number of either.
        byte = checked(source.extract(offset, width, UI8))
        return concatenate([byte] * 3, vector(24 // t.bits, t)).element(0)
    return checked(source.extract(offset, width, t.unsigned)).reinterpret(t)
