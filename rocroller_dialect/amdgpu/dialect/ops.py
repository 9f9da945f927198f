"""The `rrgpu` dialect: one operation for each row of the instruction table.

    %sum, %carry = rrgpu.v_add_co_u32 %arguments[2], %x : !rrgpu.reg<v>, !rrgpu.reg<sx2>
    %y = rrgpu.global_load_dword %sum, %arguments[0:1] old 0 if %inside offset(16) : !rrgpu.reg<v3>

Operands stand in the assembler's order. A register's type is its file and width until it is allocated,
and then its name. The markers of loops and branches have any number of operands, and so list them in brackets:

    %i = rrgpu.loop (0) : !rrgpu.reg<s>             rrgpu.if %mask
    ...                                             rrgpu.else (%x)
    %last = rrgpu.repeat (%next) scc : ...          %z = rrgpu.end_if (%y) : !rrgpu.reg<v>
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple, Self

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, StringAttr, UnitAttr, i64
from xdsl.ir import Attribute, Data, Dialect, Operation, OpTraits, SSAValue, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from ...core.errors import Error
from ...core.targets import Target, find_target
from ...ops import KernelOp
from ...ops.attributes import text_of
from ...ops.base import invalid
from ...ops.internals import peek
from ...ops.places import place_of, set_place
from ..isa.opcodes import OPCODES, Opcode
from ..isa.syntax import parse_register, register_name
from ..machine import ABS, ELSE, IF, LIVE_OUT, MARKERS, NEG, SEXT, TUPLE, File, Instruction, Modifier, Operand, Register
from .verify import MODIFIERS, complaints

TARGET = "rrgpu.target"
"""The attribute of a kernel whose body is instructions."""

_WIDEST = 512
_FLAGS = {"neg": NEG, "abs": ABS, "sext": SEXT}
_KEYWORDS = {"alias", "paired", "scc", *(name for names in MODIFIERS.values() for name in names)}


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
            style = _Style.NO_OPERANDS if is_empty else _Style.PLAIN
            return _parse_sources(parser, style, lambda: parser.parse_optional_keyword("_") is not None)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string("<" if self.data.listed else "<none")
        _print_sources(printer, self.data, _Style.PLAIN, "", lambda: printer.print_string("_"))
        printer.print_string(">")


class _Style(Enum):
    """How an operation writes its sources."""

    PLAIN = auto()
    NO_OPERANDS = auto()
    BRACKETED = auto()
    GUARD_ALONE = auto()


def _style(opcode: Opcode) -> _Style:
    if opcode in MARKERS:
        return _Style.GUARD_ALONE if opcode is IF else _Style.BRACKETED
    return _Style.PLAIN if opcode.operands or opcode in (TUPLE, LIVE_OUT) else _Style.NO_OPERANDS


def _parse_words(parser: AttrParser) -> tuple[int, int]:
    first = last = parser.parse_integer(allow_boolean=False, allow_negative=False)
    if parser.parse_optional_punctuation(":"):
        last = parser.parse_integer(allow_boolean=False, allow_negative=False)
    parser.parse_punctuation("]")
    return first, last


def _parse_sources(parser: AttrParser, style: _Style, parse_value: Callable[[], bool]) -> Sources:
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

    if style is _Style.GUARD_ALONE:
        return Sources((), None, None if peek(parser).text == "scc" else parse_source())
    delimiter = Parser.Delimiter.PAREN if style is _Style.BRACKETED else Parser.Delimiter.NONE
    listed = [] if style is _Style.NO_OPERANDS else parser.parse_comma_separated_list(delimiter, parse_source)
    old, guard = (parse_source() if parser.parse_optional_keyword(word) else None for word in ("old", "if"))
    return Sources(tuple(listed), old, guard)


def _print_sources(
    printer: Printer, sources: Sources, style: _Style, lead: str, print_value: Callable[[], object]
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

    if sources.listed or style is _Style.BRACKETED:
        opening, closing = ("(", ")") if style is _Style.BRACKETED else ("", "")
        printer.print_string(lead + opening)
        printer.print_list(sources.listed, print_source)
        printer.print_string(closing)
    for before, source in ((" old ", sources.old), (" " if style is _Style.GUARD_ALONE else " if ", sources.guard)):
        if source is not None:
            printer.print_string(before)
            print_source(source)


# Making an attribute is slow, and few differ. `typed` tells `True` from 1.
_register_type = cache(lambda file, width, number: RegisterType(Shape(file, width, number)))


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


def target_of(kernel: Operation | None) -> Target | None:
    """The target of a kernel whose body is instructions."""
    name = kernel.attributes.get(TARGET) if isinstance(kernel, KernelOp) else None
    try:
        return find_target(name.data) if isinstance(name, StringAttr) else None
    except Error as error:
        raise Error(error.message, place_of(kernel)) from None


class InstructionOp(Operation):
    """An instruction. It has no traits, so that xDSL's own passes neither move, merge nor erase it."""

    OPCODE: ClassVar[Opcode]
    traits = OpTraits(lambda: ())

    @staticmethod
    def of(instruction: Instruction, values: dict[Register, SSAValue]) -> "InstructionOp":
        """`values` has the value of each register that it reads, and gains its results."""
        operands: list[SSAValue] = []

        def source(operand: Operand, flags: int = 0) -> Source:
            if not isinstance(operand, Register):
                return Source(None if operand is None else int(operand), None, flags)
            operands.append(values[operand.whole])
            words = None if operand.whole is operand else (operand.start, operand.start + operand.width - 1)
            return Source(True, words, flags)

        count = len(instruction.operands) - instruction.tied
        listed = tuple(map(source, instruction.operands[:count], instruction.flags or [0] * count))
        old = source(instruction.operands[-1]) if instruction.tied else None
        sources = Sources(listed, old, source(instruction.guard) if instruction.guard else None)
        fields = {**instruction.modifiers, "alias": instruction.alias, "paired": instruction.paired}
        properties = {name: modifier_attribute(v) for name, v in fields.items() if v is not None and v is not False}
        op = OPERATIONS[instruction.opcode].create(
            operands=operands,
            result_types=[_register_type(r.file, r.width, r.number) for r in instruction.results],
            properties={"sources": SourcesAttr.new(sources), **properties},
        )
        if instruction.comments:
            op.attributes["comment"] = StringAttr("\n".join(instruction.comments))
        set_place(op, instruction.place)
        values.update(zip(instruction.results, op.results))
        return op

    def instruction(self, registers: dict[SSAValue, Register]) -> Instruction:
        """The inverse of `of`. `registers` gains a register for each value that it lacks."""
        attribute = self.properties.get("sources")
        if not isinstance(attribute, SourcesAttr) or self.regions or self.successors:
            raise invalid(self, "needs its 'sources', and has no regions")
        listed, old, guard = attribute.data
        given = [*listed, *filter(None, (old, guard))]
        if sum(source.value is True for source in given) != len(self.operands):
            raise invalid(self, "does not have one operand for each _ of its sources")
        values = iter(self.operands)
        operands = [self._operand(source, values, registers) for source in given]
        mask = operands.pop() if guard else None
        if isinstance(mask, int) or (guard and mask is None):
            raise invalid(self, "needs a register as its guard")
        modifiers = dict(self._modifiers())
        alias, paired = modifiers.pop("alias", None), modifiers.pop("paired", False)
        if isinstance(alias, str | tuple):
            raise invalid(self, "needs a number as its alias class")
        comment = text_of(self.attributes.get("comment"))
        return Instruction(
            self.OPCODE,
            [self._register(result, registers) for result in self.results],
            operands,
            modifiers,
            flags=[source.flags for source in listed] if any(source.flags for source in listed) else None,
            tied=old is not None,
            guard=mask,
            alias=alias,
            comments=() if comment is None else (comment,),
            place=place_of(self),
            paired=bool(paired),
        )

    def _modifiers(self) -> Iterator[tuple[str, Modifier]]:
        for name, attribute in self.properties.items():
            if name != "sources":
                if (value := modifier_value(attribute)) is None:
                    raise invalid(self, f"needs a word or numbers for '{name}'")
                yield name, value

    def _register(self, value: SSAValue, registers: dict[SSAValue, Register]) -> Register:
        if value not in registers:
            if not isinstance(value.type, RegisterType):
                raise invalid(self, f"works on registers, not on {value.type}")
            registers[value] = Register(*value.type.data)
        return registers[value]

    def _operand(self, source: Source, values: Iterator[SSAValue], registers: dict[SSAValue, Register]) -> Operand:
        if source.value is not True:
            return source.value
        register = self._register(next(values), registers)
        first, last = source.words or (0, register.width - 1)
        if not first <= last < register.width:
            raise invalid(self, f"reads words {first} to {last} of a value that has {register.width}")
        return register.slice(first, last - first + 1)

    def verify_(self) -> None:
        target = target_of(self.parent_op())
        if target is None:
            raise invalid(self, f"belongs in an rrexpr.kernel with the attribute {TARGET}")
        for problem in complaints(self.instruction({}), target):
            raise invalid(self, problem)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operands: list[SSAValue] = []

        def parse_value() -> bool:
            if (operand := parser.parse_optional_unresolved_operand()) is None:
                return False
            # Operands' types are not written, so each must be defined already.
            values = parser.ssa_values.get(operand.operand_name, ())
            if operand.index >= len(values):
                parser.raise_error(f"%{operand.operand_name} is not defined before this use", operand.span)
            operands.append(values[operand.index])
            return True

        opcode = cls.OPCODE
        sources = _parse_sources(parser, _style(opcode), parse_value)
        properties: dict[str, Attribute] = {"sources": SourcesAttr(sources)}
        while (name := peek(parser).text) in _KEYWORDS:
            parser.parse_keyword(name)
            properties[name] = modifier_attribute(_parse_modifier(parser))
        attributes = parser.parse_optional_attr_dict()
        types: Sequence[Attribute] = ()
        if opcode.results or (opcode in MARKERS and opcode is not ELSE and sources.listed):
            parser.parse_punctuation(":")
            types = parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_type)
        return cls.create(operands=operands, result_types=types, properties=properties, attributes=attributes)

    def print(self, printer: Printer) -> None:
        sources, values = self.properties["sources"], iter(self.operands)
        assert isinstance(sources, SourcesAttr)
        _print_sources(printer, sources.data, _style(self.OPCODE), " ", lambda: printer.print_operand(next(values)))
        for name, value in self._modifiers():
            text = list(value) if isinstance(value, tuple) else value
            printer.print_string(f" {name}" if value is True else f" {name}({text})")
        printer.print_op_attributes(self.attributes)
        if self.results:
            printer.print_string(" : ")
            printer.print_list(self.result_types, printer.print_attribute)


def _parse_modifier(parser: Parser) -> Modifier:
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


def _define(opcode: Opcode) -> type[InstructionOp]:
    members = {"name": f"rrgpu.{opcode.mnemonic}", "OPCODE": opcode, "__module__": __name__}
    return type(opcode.mnemonic, (InstructionOp,), members)


OPERATIONS: Mapping[Opcode, type[InstructionOp]] = {row: _define(row) for row in OPCODES.values()}

RRGPU = Dialect("rrgpu", list(OPERATIONS.values()), [RegisterType, SourcesAttr])
