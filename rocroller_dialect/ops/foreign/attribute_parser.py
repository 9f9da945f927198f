"""xDSL's parser of attributes and types, made to read all that MLIR prints."""

import re
import struct
from collections.abc import Callable
from typing import Any, TypeVar

from xdsl.dialects.builtin import (
    UNKNOWN_LOC,
    AnyFloat,
    BytesAttr,
    ContainerType,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    LocationAttr,
    i1,
)
from xdsl.ir import Attribute, Operation, TypeAttribute
from xdsl.parser import Parser
from xdsl.utils.exceptions import DiagnosticException, ParseError

from ..internals import WiderParser, peek
from .attributes import (
    VerbatimAttr,
    VerbatimType,
    end_of_brackets,
    end_of_term,
    exact_float,
    exact_floats,
    without_aliases,
)
from .operations import kept_class

MALFORMED = (
    DiagnosticException, ValueError, TypeError, LookupError, ArithmeticError, AssertionError, AttributeError,
    NotImplementedError, struct.error,
)  # fmt: skip
"""What xDSL lets escape from literals, types, attributes and operations that it cannot take."""

_OF_A_DIALECT = re.compile(r"[#!](?!rrexpr\b|rrgpu\b)[\w$-]+[.<]")
_BUILTIN = re.compile(r"(?:dense\w*|array|affine_map|affine_set|vector|tensor|memref|complex)<|[-\d]")
_UNKNOWN_BUILTINS = ("distinct[", "sparse<")
_HEXADECIMAL = re.compile(r"0x[0-9a-fA-F]+")
_ELEMENT = re.compile(r"[^\s,<>\[\]]+")
_MOST_LISTED = 100
"""Beyond this many elements, xDSL prints dense ones as a string of bytes."""

_Kept = TypeVar("_Kept", bound=Attribute)


class AttributeParser(WiderParser):
    """What xDSL cannot read is kept as text: anything of another dialect, and in `is_generic` text builtins too."""

    is_generic = True
    """Whether the text at hand is in the generic form of another dialect's operation, or outside any operation."""

    def parse_optional_type(self) -> TypeAttribute | None:
        return self._or_verbatim(super().parse_optional_type, VerbatimType)

    def parse_optional_attribute(self) -> Attribute | None:
        takes_type = peek(self).text.startswith(("#", '"'))
        found = self._or_verbatim(super().parse_optional_attribute, VerbatimAttr)
        # In custom forms a colon may as well begin the operation's types.
        may_have_type = isinstance(found, VerbatimAttr) or (self.is_generic and takes_type)
        if may_have_type and self.parse_optional_punctuation(":"):
            return VerbatimAttr(f"{found} : {self.parse_type()}")
        return found

    def _or_verbatim(self, parse: Callable[[], _Kept | None], verbatim: Callable[[str], _Kept]) -> _Kept | None:
        start, text = self.pos, self.lexer.input.content
        try:
            if verbatim is VerbatimAttr and text.startswith(_UNKNOWN_BUILTINS, start):
                return verbatim(self.parse_term())
            return parse()
        except (ParseError, *MALFORMED):
            end = end_of_term(text, start)
            may_keep = _OF_A_DIALECT.match(text, start) or (self.is_generic and _BUILTIN.match(text, start))
            if end is None or not may_keep or "rrexpr." in text[start:end]:
                raise
        self.resume(start)
        return verbatim(self.parse_term())

    def parse_optional_builtin_int_or_float_attr(self) -> Any:
        literal = peek(self).text
        found: IntegerAttr | FloatAttr | None = super().parse_optional_builtin_int_or_float_attr()
        if isinstance(found, FloatAttr) and found.type.bitwidth > 64:
            self.raise_error(f"a constant of the type {found.type} cannot be read")
        if isinstance(found, FloatAttr) and literal.startswith("0x"):
            return exact_float(found.type, int(literal, 16).to_bytes(found.type.compile_time_size, "little"))
        return found

    def parse_float(self, *args: Any, **options: Any) -> float:
        if peek(self).text.startswith("0x"):
            self.raise_error("expected a float in decimal")
        return super().parse_float(*args, **options)

    def parse_dense_int_or_fp_elements_attr(self, type: Any) -> Any:
        start, text = self.pos, self.lexer.input.content
        literal = text[start : end_of_brackets(text, start)]
        if "0x" in literal and '"' not in literal and type is None:
            self.resume(start + len(literal))
            self.parse_punctuation(":")
            t = self.parse_type()
            if isinstance(t, ContainerType) and not isinstance(t.get_element_type(), IntegerType | IndexType):
                return exact_floats(self._dense_from_bits(literal, t, start))
            self.resume(start)
        dense = super().parse_dense_int_or_fp_elements_attr(type)
        if dense.get_element_type() == i1 and '"' in literal and 1 < len(dense) <= _MOST_LISTED:
            self.raise_error("truth values that are packed in a string are not read", start)
        return exact_floats(dense) if isinstance(dense.get_element_type(), AnyFloat) else dense

    def _dense_from_bits(self, literal: str, t: Any, start: int) -> Any:
        """Hexadecimal gives a float's bits, where xDSL would take it for a whole number."""
        element = t.get_element_type()
        if not isinstance(element, AnyFloat):
            self.raise_error(f"hexadecimal is not read as {element}", start)
        try:
            dense = Parser(self.ctx, _HEXADECIMAL.sub("1.0", literal)).parse_dense_int_or_fp_elements_attr(t)
        except ParseError as error:
            self.raise_error(error.msg, start)
        size, data, listed = element.compile_time_size, bytearray(dense.data.data), _ELEMENT.findall(literal)
        for index, word in enumerate(listed * len(dense) if len(listed) == 1 else listed):
            if "0x" in word:
                if not 0 <= int(word, 16) < 1 << element.bitwidth:
                    self.raise_error(f"{word} is not the bits of an {element}", start)
                data[index * size : (index + 1) * size] = int(word, 16).to_bytes(size, "little")
        return DenseIntOrFPElementsAttr(t, BytesAttr(bytes(data)))

    def parse_optional_location(self) -> LocationAttr | None:
        """Where xDSL lacks the kind of location, the operation's place in this file serves instead."""
        start = self.pos
        try:
            return super().parse_optional_location()
        except ParseError:
            # MLIR also prints the aliases of locations after their uses.
            if (end := end_of_term(self.lexer.input.content, start)) is None:
                raise
        self.resume(end)
        return UNKNOWN_LOC

    def attribute_from(self, text: str) -> Attribute:
        """Reads another text than the one at hand."""
        other = AttributeParser(self.ctx, text)
        try:
            return other.parse_attribute()
        except ParseError as error:
            self.raise_error(error.msg)

    def operation_class(self, name: str, known: type[Operation] | None, is_generic: bool) -> type[Operation]:
        return known or kept_class(name)

    def parse_term(self) -> str:
        """The text of a name and the brackets that follow it."""
        start, text = self.pos, self.lexer.input.content
        end = self.expect(lambda: end_of_term(text, start), "expected an attribute")
        self.resume(end)
        return without_aliases(text[start:end], self.attribute_aliases)
