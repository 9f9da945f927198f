"""The `rrgpu` dialect: one operation for each row of the instruction table.

    %sum, %carry = rrgpu.v_add_co_u32 %arguments[2], %x : !rrgpu.reg<v>, !rrgpu.reg<sx2>
    %y = rrgpu.global_load_dword %sum, %arguments[0:1] old 0 if %inside offset(16) : !rrgpu.reg<v3>

Operands stand in the assembler's order. A register's type is its file and width until it is allocated,
and then its name. The markers of loops and branches have any number of operands, and so list them in brackets:

    %i = rrgpu.loop (0) : !rrgpu.reg<s>             rrgpu.if %mask
    ...                                             rrgpu.else (%x)
    %last = rrgpu.repeat (%next) scc : ...          %z = rrgpu.end_if (%y) : !rrgpu.reg<v>
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple, Self, TypeAlias

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Dialect, Operation, OpTraits, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer

from ...core.errors import Error
from ...core.targets import Target, find_target
from ...ops import KernelOp
from ...ops.attributes import text_of
from ...ops.base import Input, invalid
from ...ops.internals import peek
from ...ops.places import place_of, set_place
from ..isa.opcodes import OPCODES, Opcode
from ..machine import ELSE, MARKERS, Instruction, Modifier, Operand, Register
from .attributes import (
    RegisterType,
    Source,
    Sources,
    SourcesAttr,
    modifier_attribute,
    modifier_value,
    parse_modifier,
    parse_sources,
    print_sources,
    register_type,
    style_of,
)
from .effects import InstructionEffects
from .verify import MODIFIERS, complaints

TARGET = "rrgpu.target"
"""The attribute of a kernel whose body is instructions."""

_KEYWORDS = {"alias", "paired", "scc", *(name for names in MODIFIERS.values() for name in names)}


def target_of(kernel: Operation | None) -> Target | None:
    """The target of a kernel whose body is instructions."""
    name = kernel.attributes.get(TARGET) if isinstance(kernel, KernelOp) else None
    try:
        return find_target(name.data) if isinstance(name, StringAttr) else None
    except Error as error:
        raise Error(error.message, place_of(kernel)) from None


class Part(NamedTuple):
    """A source that is some words of a value, or that has source modifiers."""

    value: SSAValue
    words: tuple[int, int] | None = None
    """The first and the last."""
    flags: int = 0
    """Of `NEG`, `ABS` and `SEXT`."""


Given: TypeAlias = Input | Part | int | None
"""A source as a caller gives it. A number is an immediate's bits, and `None` is `off`."""


class InstructionOp(Operation):
    """An instruction. Each has a class with the name of its mnemonic: `rrgpu.v_add_u32(x, 1)`."""

    OPCODE: ClassVar[Opcode]

    def __init__(
        self,
        *sources: Given,
        old: Given = None,
        guard: Input | None = None,
        result_types: Sequence[Attribute] | None = None,
        **modifiers: Modifier,
    ) -> None:
        """The results are new virtual registers, unless `result_types` says otherwise."""
        operands: list[SSAValue] = []

        def source(given: Given) -> Source:
            if given is None or isinstance(given, int):
                return Source(None if given is None else int(given))
            value, words, flags = given if isinstance(given, Part) else Part(SSAValue.get(given))
            operands.append(value)
            return Source(True, words, flags)

        listed = tuple(map(source, sources))
        optional = [None if given is None else source(given) for given in (old, guard)]
        super().__init__(
            operands=operands,
            result_types=self._result_types(operands) if result_types is None else result_types,
            properties=_properties(Sources(listed, *optional), modifiers),
        )

    def _result_types(self, operands: Sequence[SSAValue]) -> list[Attribute]:
        targets = (target_of(operand.owner.parent_op()) for operand in operands)
        target, types = next(filter(None, targets), None), list[Attribute]()
        for kind in self.OPCODE.results:
            # Only the width of a lane mask depends on the target.
            words = kind.words(target) if target else (kind.bits + 31) // 32
            if not words:
                raise Error(f"{self.name} needs result_types: the width of its result is not known")
            types.append(register_type(kind.files[0], words, None))
        return types

    @property
    def result(self) -> SSAValue:
        return self.results[0]

    @property
    def sources(self) -> list[Given]:
        """Its operands in the assembler's order, as the constructor takes them."""
        return self._given()[:-2]

    @property
    def old(self) -> Given:
        """What its result keeps where it does not write."""
        return self._given()[-2]

    @property
    def guard(self) -> Given:
        """The mask of the lanes in which an access happens."""
        return self._given()[-1]

    @property
    def modifiers(self) -> dict[str, Modifier]:
        return dict(self._modifiers())

    def _given(self) -> list[Given]:
        (listed, old, guard), values = self._sources(), iter(self.operands)

        def given(source: Source) -> Given:
            if source.value is not True:
                return source.value
            return Part(next(values), source.words, source.flags) if source.words or source.flags else next(values)

        return [None if source is None else given(source) for source in (*listed, old, guard)]

    def _sources(self) -> Sources:
        attribute = self.properties.get("sources")
        if not isinstance(attribute, SourcesAttr) or self.regions or self.successors:
            raise invalid(self, "needs its 'sources', and has no regions")
        return attribute.data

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
        op = OPERATIONS[instruction.opcode].create(
            operands=operands,
            result_types=[register_type(r.file, r.width, r.number) for r in instruction.results],
            properties=_properties(sources, fields),
        )
        if instruction.comments:
            op.attributes["comment"] = StringAttr("\n".join(instruction.comments))
        set_place(op, instruction.place)
        values.update(zip(instruction.results, op.results))
        return op

    def instruction(self, registers: dict[SSAValue, Register]) -> Instruction:
        """The inverse of `of`. `registers` gains a register for each value that it lacks."""
        listed, old, guard = self._sources()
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
        sources = parse_sources(parser, style_of(opcode), parse_value)
        properties: dict[str, Attribute] = {"sources": SourcesAttr(sources)}
        while (name := peek(parser).text) in _KEYWORDS:
            parser.parse_keyword(name)
            properties[name] = modifier_attribute(parse_modifier(parser))
        attributes = parser.parse_optional_attr_dict()
        types: Sequence[Attribute] = ()
        if opcode.results or (opcode in MARKERS and opcode is not ELSE and sources.listed):
            parser.parse_punctuation(":")
            types = parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_type)
        return cls.create(operands=operands, result_types=types, properties=properties, attributes=attributes)

    def print(self, printer: Printer) -> None:
        values = iter(self.operands)
        print_sources(printer, self._sources(), style_of(self.OPCODE), " ", lambda: printer.print_operand(next(values)))
        for name, value in self._modifiers():
            text = list(value) if isinstance(value, tuple) else value
            printer.print_string(f" {name}" if value is True else f" {name}({text})")
        printer.print_op_attributes(self.attributes)
        if self.results:
            printer.print_string(" : ")
            printer.print_list(self.result_types, printer.print_attribute)


def _properties(sources: Sources, modifiers: Mapping[str, Modifier | None]) -> dict[str, Attribute]:
    given = {name: modifier_attribute(v) for name, v in modifiers.items() if v is not None and v is not False}
    return {"sources": SourcesAttr.new(sources), **given}


def _define(opcode: Opcode) -> type[InstructionOp]:
    traits = OpTraits(lambda: (InstructionEffects(),))
    members = {"name": f"rrgpu.{opcode.mnemonic}", "OPCODE": opcode, "traits": traits, "__module__": __package__}
    return type(opcode.mnemonic, (InstructionOp,), members)


OPERATIONS: Mapping[Opcode, type[InstructionOp]] = {row: _define(row) for row in OPCODES.values()}

RRGPU = Dialect("rrgpu", list(OPERATIONS.values()), [RegisterType, SourcesAttr])
