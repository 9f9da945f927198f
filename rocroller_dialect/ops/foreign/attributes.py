"""Attributes and types that xDSL lacks, or would change in reading or printing them."""

import re
from collections.abc import Mapping
from typing import Any

from xdsl.dialects.builtin import AnyFloat, BytesAttr, DenseIntOrFPElementsAttr, FloatAttr, ShapedType
from xdsl.ir import Attribute, BuiltinAttribute, Data, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from ...core.files import LONGEST_INPUT

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_HEAD = re.compile(rf"{_STRING}|[#!]?[\w$.+-]++")
_BRACKET = re.compile(rf"{_STRING}|->|(?<=\s)[<>]=(?=\s)|[<>()\[\]{{}}]")
_ALIAS = re.compile(rf"{_STRING}|[#!][\w$-]++(?![.<])")


class _Text(Data[str], BuiltinAttribute):
    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        raise NotImplementedError("it has no name in the text")

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data, indent=0)

    def print_builtin(self, printer: Printer) -> None:
        self.print_parameter(printer)


@irdl_attr_definition
class VerbatimAttr(_Text):
    """An attribute that is kept as its text."""

    name = "verbatim"


@irdl_attr_definition
class VerbatimType(_Text, TypeAttribute):
    """A type that is kept as its text."""

    name = "verbatim_type"


@irdl_attr_definition
class FloatBits(ParametrizedAttribute, BuiltinAttribute):
    """A float, or dense floats, that xDSL's attribute would alter: a NaN's payload, or zeros of both signs."""

    name = "float_bits"
    type: Attribute
    data: BytesAttr

    def print_builtin(self, printer: Printer) -> None:
        data = self.data.data
        literal = f'dense<"0x{data.hex()}">' if isinstance(self.type, ShapedType) else f"0x{data[::-1].hex()}"
        printer.print_string(f"{literal} : ")
        printer.print_attribute(self.type)


def exact_float(t: AnyFloat, data: bytes) -> Attribute:
    """An attribute that prints as the float with these bytes."""
    attribute = FloatAttr(t.unpack(data, 1)[0], t)
    return attribute if t.pack([attribute.value.data]) == data else FloatBits(t, BytesAttr(data))


def exact_floats(dense: DenseIntOrFPElementsAttr[Any]) -> Attribute:
    """An attribute that prints as the same bytes as `dense` holds."""
    values = dense.get_values()
    printed = values[:1] * len(values) if values and dense.is_splat() else values
    return dense if dense.get_element_type().pack(printed) == dense.data.data else FloatBits(dense.type, dense.data)


def end_of_term(text: str, start: int) -> int | None:
    """The end of a name or literal and the brackets that follow it, as in `distinct[0]<"a>">`."""
    head = _HEAD.match(text, start)
    end: int | None = head and head.end()
    while end is not None and text[end : end + 1] in ("<", "(", "["):
        end = end_of_brackets(text, end)
    return end


def end_of_brackets(text: str, start: int) -> int | None:
    depth = 0
    for found in _BRACKET.finditer(text, start):
        depth += (found[0] in "<([{") - (found[0] in ">)]}")
        if depth == 0:
            return found.end()
    return None


def without_aliases(text: str, aliases: Mapping[str, Attribute]) -> str:
    """Their definitions are not printed back, so text that is kept must not name them."""
    room = LONGEST_INPUT

    def expand(found: re.Match[str]) -> str:
        nonlocal room
        expansion = str(aliases.get(found[0], found[0]))
        room -= len(expansion)
        if room < 0:
            raise OverflowError("this attribute is too long once its aliases are written out")
        return expansion

    return _ALIAS.sub(expand, text)
