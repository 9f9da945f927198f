"""The types and attributes of `rrgpu`, and their text: registers, an instruction's sources, and its modifiers."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, StringAttr, UnitAttr, i64
from xdsl.ir import Attribute, Data, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from ...ops.internals import peek
from ..isa.opcodes import Opcode
from ..isa.syntax import parse_register, register_name
from ..machine import ABS, IF, LIVE_OUT, MARKERS, NEG, SEXT, TUPLE, File, Modifier, Register

_WIDEST = 512
_FLAGS = {"neg": NEG, "abs": ABS, "sext": SEXT}


class Shape(NamedTuple):
    file: File
    width: int
    number: int | None


@irdl_attr_definition
class RegisterType(Data[Shape], TypeAttribute):
    """`v` or `sx2` before allocation; `v3`, `s[4:5]` or `vcc` after it."""

    name = "rrgpu.reg"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Shape:
        with parser.in_angle_brackets():
            start, text = parser.pos, parser.parse_identifier()
            if parser.parse_optional_punctuation("["):
                text += "[{}:{}]".format(*_parse_words(parser))
            if found := re.fullmatch(r"([sva])(?:x([1-9][0-9]{0,2}))?", text):
                shape = Shape(File(found[1]), int(found[2] or 1), None)
            elif register := parse_register(text):
                shape = Shape(register.file, register.width, register.number)
            else:
                parser.raise_error("expected registers such as v, sx2, v3, s[4:5] or vcc", start)
            if shape.width > _WIDEST:
                parser.raise_error(f"a value has at most {_WIDEST} registers", start)
            return shape

    def print_parameter(self, printer: Printer) -> None:
        file, width, number = self.data
        text = file + f"x{width}" * (width > 1) if number is None else register_name(Register(*self.data))
        printer.print_string(f"<{text}>")


class Source(NamedTuple):
    """How one of an instruction's operands is given."""

    value: int | bool | None
    """An immediate, `None` for `off`, or `True` for the operation's next SSA operand."""
    words: tuple[int, int] | None = None
    """The first and last words that are read of it, unless all are."""
    flags: int = 0


class Sources(NamedTuple):
    listed: tuple[Source, ...]
    old: Source | None
    guard: Source | None


@irdl_attr_definition
class SourcesAttr(Data[Sources]):
    """An instruction's operands as its own syntax has them, with `_` for each SSA operand."""

    name = "rrgpu.sources"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Sources:
        with parser.in_angle_brackets():
            is_empty = parser.parse_optional_keyword("none") is not None
            style = Style.NO_OPERANDS if is_empty else Style.PLAIN
            return parse_sources(parser, style, lambda: parser.parse_optional_keyword("_") is not None)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string("<" if self.data.listed else "<none")
        print_sources(printer, self.data, Style.PLAIN, "", lambda: printer.print_string("_"))
        printer.print_string(">")


class Style(Enum):
    """How an operation writes its sources."""

    PLAIN = auto()
    NO_OPERANDS = auto()
    BRACKETED = auto()
    GUARD_ALONE = auto()


def style_of(opcode: Opcode) -> Style:
    if opcode in MARKERS:
        return Style.GUARD_ALONE if opcode is IF else Style.BRACKETED
    return Style.PLAIN if opcode.operands or opcode in (TUPLE, LIVE_OUT) else Style.NO_OPERANDS


def _parse_words(parser: AttrParser) -> tuple[int, int]:
    first = last = parser.parse_integer(allow_boolean=False, allow_negative=False)
    if parser.parse_optional_punctuation(":"):
        last = parser.parse_integer(allow_boolean=False, allow_negative=False)
    parser.parse_punctuation("]")
    return first, last


def parse_sources(parser: AttrParser, style: Style, parse_value: Callable[[], bool]) -> Sources:
    def parse_source() -> Source:
        flags = [
            flag
            for name, flag in _FLAGS.items()
            if parser.parse_optional_keyword(name) and parser.parse_punctuation("(")
        ]
        if parse_value():
            source = Source(True, _parse_words(parser) if parser.parse_optional_punctuation("[") else None)
        elif parser.parse_optional_keyword("off"):
            source = Source(None)
        else:
            source = Source(parser.parse_integer(allow_boolean=False, context_msg=", a value or 'off'"))
        for _ in flags:
            parser.parse_punctuation(")")
        return source._replace(flags=sum(flags))

    if style is Style.GUARD_ALONE:
        return Sources((), None, None if peek(parser).text == "scc" else parse_source())
    delimiter = Parser.Delimiter.PAREN if style is Style.BRACKETED else Parser.Delimiter.NONE
    listed = [] if style is Style.NO_OPERANDS else parser.parse_comma_separated_list(delimiter, parse_source)
    old, guard = (parse_source() if parser.parse_optional_keyword(word) else None for word in ("old", "if"))
    return Sources(tuple(listed), old, guard)


def print_sources(
    printer: Printer, sources: Sources, style: Style, lead: str, print_value: Callable[[], object]
) -> None:
    def print_source(source: Source) -> None:
        value, words, flags = source
        wrappers = [f"{name}(" for name, flag in _FLAGS.items() if flags & flag]
        printer.print_string("".join(wrappers))
        if value is True:
            print_value()
        else:
            printer.print_string("off" if value is None else str(value) if value <= 64 else f"{value:#x}")
        if words:
            printer.print_string(f"[{words[0]}]" if words[0] == words[1] else f"[{words[0]}:{words[1]}]")
        printer.print_string(")" * len(wrappers))

    if sources.listed or style is Style.BRACKETED:
        opening, closing = ("(", ")") if style is Style.BRACKETED else ("", "")
        printer.print_string(lead + opening)
        printer.print_list(sources.listed, print_source)
        printer.print_string(closing)
    for before, source in ((" old ", sources.old), (" " if style is Style.GUARD_ALONE else " if ", sources.guard)):
        if source is not None:
            printer.print_string(before)
            print_source(source)


# Making an attribute is slow, and few differ. `typed` tells `True` from 1.
register_type = cache(lambda file, width, number: RegisterType(Shape(file, width, number)))


@lru_cache(maxsize=1024, typed=True)
def modifier_attribute(value: Modifier) -> Attribute:
    if isinstance(value, tuple):
        return ArrayAttr(IntegerAttr(item, i64) for item in value)
    return UnitAttr() if value is True else StringAttr(value) if isinstance(value, str) else IntegerAttr(value, i64)


def modifier_value(attribute: Attribute) -> Modifier | None:
    """The inverse of `modifier_attribute`, or None if no modifier looks like this."""
    if isinstance(attribute, ArrayAttr):
        items = [item.value.data for item in attribute if isinstance(item, IntegerAttr)]
        return tuple(items) if items and len(items) == len(attribute) else None
    if isinstance(attribute, IntegerAttr):
        return attribute.value.data
    return attribute.data if isinstance(attribute, StringAttr) else isinstance(attribute, UnitAttr) or None


def parse_modifier(parser: Parser) -> Modifier:
    def parse_number() -> int:
        number = parser.parse_integer(allow_boolean=False)
        if abs(number) >= 2**32:
            parser.raise_error("a modifier has at most 32 bits")
        return number

    if not parser.parse_optional_punctuation("("):
        return True
    numbers = parser.parse_optional_comma_separated_list(Parser.Delimiter.SQUARE, parse_number)
    value: Modifier = tuple(numbers) if numbers else parser.parse_optional_identifier() or parse_number()
    parser.parse_punctuation(")")
    return value
