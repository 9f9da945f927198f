"""Checked graph nodes, and the nodes of plain numbers."""

import numbers
from collections.abc import Sequence
from typing import Any

from ..core.datatypes import F32, I1, I32, SI32, SI64, UI8, UI32, UI64, Type, vector
from ..core.errors import Error
from ..core.operators import FIELDS, complaint
from ..core.semantics import floats
from ..driver.host.signature import Argument
from ..graph.expr import Expr, concatenate, constant
from ..ops.syntax import form_of
from .caller import caller, warn

BITWISE = ("and", "or", "xor")
_WRAPPING = ("add", "sub", "mul", *BITWISE)
"""With these a negative number means the same in either sign, as in `x & ~3`."""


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


def word(given: Any, field: str) -> str:
    """One of the choices of an attribute."""
    choices = FIELDS[field].choices
    if not isinstance(given, str) or given not in choices:
        raise Error(f"the {field} is one of {', '.join(choices)}, not {given!r}", caller())
    return given


def literal(number: Any, t: Type) -> Expr:
    """A constant, if `t` can hold the number. One number fills a vector."""
    if t.is_vector and isinstance(number, numbers.Real):
        number = [number] * t.count
    try:
        bits = Argument("", t).value(number)
    except Error as error:
        raise Error("the constant" + error.message.removeprefix("argument ''")) from None
    if t.is_float and number != 0 and floats.decode(bits, t) == 0:
        warn(f"{number} is too small for {t}, and becomes zero")
    return constant(bits, t)


def holder(plain: Sequence[Any]) -> Type:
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
    if t is None or (t in (I1, I32) and op not in ("", "eq", "ne", *BITWISE)):
        t = holder([given])
    elif t.is_pointer and op in ("add", "sub"):
        t = SI64
    if isinstance(given, numbers.Integral) and t.scalar.is_integer and op in _WRAPPING:
        return literal(t.scalar.wrap(int(given)) if t.scalar.signed.min <= int(given) < 0 else given, t)
    return literal(given, t)


def refuse_raw_literal(expr: Expr, op: str) -> None:
    if expr.type is I32 and expr.value is not None:
        raise Error(f"{op} cannot take an i32 constant, which is bits and no number")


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
