"""The attributes of operations: each kind as text, as an xDSL attribute, and as a Python value."""

import math
import numbers
from functools import lru_cache
from typing import Any

from xdsl.dialects.builtin import (
    ArrayAttr,
    BytesAttr,
    IntegerAttr,
    IntegerType,
    Signedness,
    StringAttr,
    UnitAttr,
)
from xdsl.ir import Attribute
from xdsl.irdl import base
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.mlir_lexer import MLIRTokenKind

from ..core.datatypes import I1, Type
from ..core.errors import suggest
from ..core.operators import Field
from ..core.semantics import floats
from .internals import peek

# Wide enough for the bounds of both si64 and ui64.
_WIDE = IntegerType(128, Signedness.SIGNED)
_LIMIT = 1 << 64
_LENGTHS = {"range": 2, "shape": 3}

TEXT = base(StringAttr) | base(BytesAttr)
"""The constraint on text, which `text_of` reads."""


class InvalidField(ValueError):
    pass


def parse_integers(parser: Parser, length: int) -> tuple[int, ...]:
    start = parser.pos
    integers = parser.parse_comma_separated_list(Parser.Delimiter.SQUARE, lambda: parser.parse_integer(False))
    if len(integers) != length or any(abs(number) > _LIMIT for number in integers):
        parser.raise_error(f"expected {length} integers of at most 64 bits", start)
    return tuple(integers)


def parse_field(parser: Parser, name: str, field: Field) -> Any:
    if field.keyword and not field.optional:
        parser.parse_keyword(field.keyword)
    elif field.keyword and parser.parse_optional_keyword(field.keyword) is None:
        return field.default
    start = parser.pos
    match field.kind:
        case "flag":
            return True
        case "number":
            number = parser.parse_integer(allow_boolean=False, allow_negative=False)
            return number if number < _LIMIT else parser.raise_error(f"the {name} is too large", start)
        case "text":
            text = parser.parse_optional_str_literal()
            return parser.parse_bytes_literal(f" for the {name}").decode() if text is None else text
        case "word":
            word = parser.parse_optional_identifier() or ""
            if word not in field.choices:
                hint = suggest(word, field.choices)
                parser.raise_error(f"expected the {name}: one of {', '.join(field.choices)}{hint}", start)
            return word
        case kind:
            return parse_integers(parser, _LENGTHS[kind])


def print_field(printer: Printer, field: Field, value: Any) -> None:
    if field.optional and value == field.default:
        return
    if field.keyword:
        printer.print_string(f" {field.keyword}")
    if field.kind == "text":
        printer.print_string(" ")
        printer.print_string_literal(value)
    elif field.kind != "flag":
        printer.print_string(f" {list(value) if field.kind in _LENGTHS else value}")


@lru_cache(maxsize=4096)
def to_attribute(kind: str, value: Any) -> Attribute:
    if kind == "flag":
        return UnitAttr()
    if kind in _LENGTHS:
        return ArrayAttr(to_attribute("number", number) for number in value)
    if kind == "number":
        return IntegerAttr(value, 64 if -(2**63) <= value < 2**63 else _WIDE)
    return StringAttr(value)


def text_of(attribute: Attribute | None) -> str | None:
    """xDSL reads a string back as bytes if it printed it with escapes beyond ASCII."""
    if isinstance(attribute, BytesAttr):
        return attribute.data.decode(errors="replace")
    return attribute.data if isinstance(attribute, StringAttr) else None


def from_attribute(name: str, field: Field, attribute: Attribute | None) -> Any:
    if attribute is None and field.optional:
        return field.default
    if field.kind == "flag" and isinstance(attribute, UnitAttr):
        return True
    if field.kind == "number" and isinstance(attribute, IntegerAttr) and 0 <= attribute.value.data < _LIMIT:
        return attribute.value.data
    text = text_of(attribute)
    if text is not None and (field.kind == "text" or text in field.choices):
        return text
    if isinstance(attribute, ArrayAttr):
        integers = tuple(number.value.data for number in attribute if isinstance(number, IntegerAttr))
        if len(integers) == len(attribute) == _LENGTHS.get(field.kind):
            return integers
    raise InvalidField(f"needs a valid '{name}'")


Literal = bool | int | float | str
"""A constant as written: a string holds `-0` or hexadecimal digits, whose meaning depends on the type."""


def parse_literal(parser: Parser) -> Literal | list[Literal]:
    def one() -> Literal:
        if (truth := parser.parse_optional_boolean()) is not None:
            return truth
        sign = "-" if parser.parse_optional_punctuation("-") else ""
        token = peek(parser)
        if token.kind not in (MLIRTokenKind.INTEGER_LIT, MLIRTokenKind.FLOAT_LIT):
            parser.raise_error("integer or float literal expected")
        number = parser.parse_number()
        if token.text.startswith("0x"):
            return sign + token.text
        if sign and isinstance(number, int) and number == 0:
            return "-0"
        return -number if sign else number

    elements = parser.parse_optional_comma_separated_list(Parser.Delimiter.SQUARE, one)
    return one() if elements is None else elements


def literal_value(literal: Literal | list[Literal], t: Type) -> int:
    if isinstance(literal, list):
        if not t.is_vector or len(literal) != t.count:
            raise InvalidField(f"{len(literal)} elements do not make a {t}")
        return t.join([literal_value(element, t.inner) for element in literal])
    if t.is_vector:
        return t.join([literal_value(literal, t.inner)] * t.count)
    if literal == "-0":
        return literal_value(-0.0 if t.is_float else 0, t)
    if isinstance(literal, str) and literal.startswith("-"):
        if t.is_float:
            raise InvalidField(f"hexadecimal digits are the bits of {t}, and cannot have a sign")
        return literal_value(int(literal, 16), t)
    if isinstance(literal, str):
        if int(literal, 16) <= t.mask:
            return t.wrap(int(literal, 16))
    elif isinstance(literal, bool):
        if t is I1:
            return int(literal)
    elif t.is_float:
        return floats.encode(literal, t)
    # As in MLIR, a type with no sign takes either reading of its bits.
    elif isinstance(literal, int) and (t.signed.min if t.name[0] == "i" else t.min) <= literal <= t.max:
        return t.wrap(literal)
    raise InvalidField(f"{str(literal).lower()} is not a value of {t}")


def python_value(given: Any, t: Type) -> int:
    """A number of Python's or of NumPy's, or a sequence of them, as a value of the type."""

    def literal(number: Any) -> Literal:
        if not isinstance(number, numbers.Real):
            raise InvalidField(f"{number!r} is not a number")
        if isinstance(number, numbers.Integral) and not isinstance(number, bool):
            return int(number)
        return number if isinstance(number, bool) else float(number)

    return literal_value(list(map(literal, given)) if isinstance(given, list | tuple) else literal(given), t)


def literal_text(value: int, t: Type) -> str:
    if t.is_vector:
        elements = [literal_text(element, t.inner) for element in t.split(value)]
        return elements[0] if len(set(elements)) == 1 else f"[{', '.join(elements)}]"
    if t is I1:
        return "true" if value else "false"
    if not t.is_float:
        return str(value)
    number = floats.decode(value, t)
    if not math.isfinite(number):
        return f"0x{value:0{t.size * 2}X}"
    shortest = next(near for n in range(17) if floats.encode(near := float(f"{number:.{n}e}"), t) == value)
    text = repr(number if t.bits <= 8 else shortest)
    return text if "." in text else text.replace("e", ".0e")
