"""Turns a statement's operands into functions that read and write a wave, noting the registers used."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from ...core.errors import Error
from .counters import Traffic
from .expressions import parse_integer
from .program import Target
from .registers import NULL, VCC, VGPR, span
from .syntax import Operand, Statement
from .wave import Array, Wave, lanes_to_mask, mask_to_lanes

Execute = Callable[[Wave], bool | None]
"""Runs an instruction. True takes the branch to its label or, where it has none, stops the wave for now."""
Reader = Callable[[Wave], Array]
Writer = Callable[[Wave, Array], None]


class Unit(Enum):
    SALU = auto()
    VALU = auto()
    SCALAR_MEMORY = auto()
    VECTOR_MEMORY = auto()
    DATA_SHARE = auto()


class Kind(NamedTuple):
    """The type of an operand. The letter `b` is for bits whose sign `neg` and `abs` may change."""

    letter: str
    bits: int
    dtype: np.dtype[Any]

    @property
    def words(self) -> int:
        return max(1, self.bits // 32)


KINDS = {
    f"{letter}{bits}": Kind(letter, bits, np.dtype(f"{letter.replace('b', 'u')}{bits // 8}"))
    for letter in "uifb"
    for bits in (16, 32, 64)
}


@dataclass(eq=False, slots=True)
class Instruction:
    """What an instruction does, and what the checks need to know of it. Register sets are bit masks."""

    name: str
    """The mnemonic in one spelling for all targets, with no suffix for its encoding."""
    unit: Unit = Unit.VALU
    execute: Execute = field(init=False)
    operands: tuple[int, ...] = ()
    reads: int = 0
    writes: int = 0
    label: str | None = None
    wait_states: int = 1
    awaits: Mapping[str, int] = field(default_factory=dict)
    """For each counter that it waits on, how many operations may still be outstanding afterwards."""
    uses_dpp: bool = False
    places_result: bool = False
    """The result is shifted into a part of its register."""
    passes: int = 0
    """How long an MFMA takes."""
    formats: tuple[str, ...] = ()
    """Those of an MFMA's factors."""
    narrows: bool = False
    """It converts to fp8, bf8 or fp4."""
    stored: int = 0
    """The registers whose contents go to memory."""
    traffic: Traffic | None = None
    flaw: str | None = None
    """Why the hardware cannot be trusted with this form."""


class Decoder:
    """Hands out the parts of one statement, and fills in its `instruction` on the way."""

    def __init__(self, name: str, statement: Statement, target: Target, flushes_f32: bool) -> None:
        self.name = name
        self.statement = statement
        self.target = target
        self.lanes = target.lanes
        self.flushes_f32 = flushes_f32
        self.operands = list(statement.operands)
        self.unused_modifiers = set(statement.modifiers)
        spans = (span(operand.first, operand.length) for operand in statement.operands)
        self.instruction = Instruction(name, operands=tuple(spans))

    def expect(self, count: int) -> list[Operand]:
        """The operands, of which there must be `count`."""
        if len(self.operands) != count:
            written = len(self.statement.operands)
            raise Error(
                f"{self.statement.mnemonic} takes {count + written - len(self.operands)} operands, not {written}"
            )
        return self.operands

    def modifier(self, name: str) -> str | None:
        """The value of a modifier, if it is there. One that nobody asks for is an error."""
        self.unused_modifiers.discard(name)
        return self.statement.modifiers.get(name)

    def number(self, name: str, default: int = 0) -> int:
        """The value of a modifier such as `offset:16`."""
        text = self.modifier(name)
        return default if text is None else parse_integer(text)

    def flags(self, name: str, default: int = 0) -> list[int]:
        """Four bits from a modifier such as `op_sel:[1,0]`."""
        text = self.modifier(name)
        given = [] if text is None else [parse_integer(bit.strip()) & 1 for bit in text[1:-1].split(",")]
        return (given + [default] * 4)[:4]

    @property
    def vcc(self) -> Operand:
        return Operand(VCC, self.lanes // 32)

    def read(self, operand: Operand, count: int, vector: bool) -> int:
        """Notes that `operand` is read, and gives its index among the wave's scalars or vectors."""
        self.instruction.reads |= span(operand.first, operand.length)
        return _index(operand, count, vector)

    def write(self, operand: Operand, count: int, vector: bool) -> int:
        """Notes that `operand` is written, and gives its index among the wave's scalars or vectors."""
        self.instruction.writes |= span(operand.first, operand.length)
        return _index(operand, count, vector)

    def scalar_reader(self, operand: Operand, kind: Kind) -> Callable[[Wave], int]:
        """Reads the unsigned bits of whole scalar registers, or of a constant."""
        if operand.constant is not None or operand.first == NULL:
            value = constant_bits(operand.constant or 0, kind)
            return lambda wave: value
        count = kind.words
        first = self.read(operand, count, vector=False)
        return lambda wave: wave.read_scalar(first, count)

    def scalar_writer(self, operand: Operand, count: int) -> Callable[[Wave, int], None]:
        """Writes the low bits of a number to `count` scalar registers."""
        if operand.first == NULL:
            return lambda wave, value: None
        first = self.write(operand, count, vector=False)
        return lambda wave, value: wave.write_scalar(first, count, value)

    def mask_reader(self, operand: Operand) -> Reader:
        """Reads a truth value for each lane."""
        read = self.scalar_reader(operand, KINDS[f"u{self.lanes}"])
        return lambda wave: mask_to_lanes(read(wave), wave.lanes)

    def mask_writer(self, operand: Operand) -> Writer:
        """Writes a truth value for each lane; an inactive lane's is false."""
        write = self.scalar_writer(operand, self.lanes // 32)
        return lambda wave, truths: write(wave, lanes_to_mask(truths & wave.active))

    def bits_reader(self, operand: Operand, kind: Kind = KINDS["u32"]) -> Reader:
        """Reads any operand as a uint32 or uint64 for each lane. The result may be the register itself."""
        lanes, dtype = self.lanes, np.uint64 if kind.bits == 64 else np.uint32
        if operand.constant is not None:
            values = np.full(lanes, constant_bits(operand.constant, kind), dtype)
            return lambda wave: values
        if operand.first < VGPR:
            read = self.scalar_reader(operand, kind)
            return lambda wave: np.array([read(wave)], dtype).repeat(lanes)
        if kind.bits == 64:
            pairs = self.rows_reader(operand, 2)
            return lambda wave: pairs(wave).view(dtype)[:, 0]
        row = self.read(operand, 1, vector=True)
        return lambda wave: wave.vectors[row]

    def rows_reader(self, operand: Operand, count: int) -> Reader:
        """Reads `count` vector registers as a row of uint32 for each lane."""
        first = self.read(operand, count, vector=True)
        return lambda wave: wave.vectors[first : first + count].T.copy()

    def data_reader(self, operand: Operand, count: int) -> Reader:
        """Reads `count` vector registers that go to memory, as a row of bytes for each lane."""
        self.instruction.stored |= span(operand.first, operand.length)
        read = self.rows_reader(operand, count)
        return lambda wave: read(wave).view(np.uint8)

    def rows_writer(self, operand: Operand, count: int) -> Writer:
        """Writes each active lane's value or row, of any type, to the `count` registers that it fills."""
        first = self.write(operand, count, vector=True)
        if count == 1:
            return lambda wave, values: wave.write_vector(first, values.ravel().view(np.uint32))
        rows = slice(first, first + count)
        return lambda wave, values: wave.write_vector(rows, values.ravel().view(np.uint32).reshape(-1, count).T)

    def field_writer(self, operand: Operand, offset: int, width: int) -> Writer:
        """Writes unsigned values to some bits of a vector register, and keeps its other bits."""
        row = self.write(operand, 1, vector=True)
        written = np.uint32(((1 << width) - 1) << offset)
        self.instruction.places_result |= offset != 0

        def write(wave: Wave, values: Array) -> None:
            wave.write_vector(row, wave.vectors[row] & ~written | (values.astype(np.uint32) << offset) & written)

        return write


def _index(operand: Operand, count: int, vector: bool) -> int:
    if operand.length != count or (operand.first >= VGPR) != vector:
        raise Error(f"expected an operand of {count} {'vector' if vector else 'scalar'} register(s)")
    return operand.first - VGPR if vector else operand.first


_INLINE_FLOATS = (0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 0.15915494309189532)
_INLINE_64_BIT = {*np.array(_INLINE_FLOATS).view(np.uint64).tolist(), *(n % 2**64 for n in range(-16, 65))}


def constant_bits(constant: int | float, kind: Kind) -> int:
    """The 32 or 64 bits that a constant gives an operand. A literal holds only 32 of them."""
    if isinstance(constant, float):
        size = 2 if kind.bits == 16 and kind.letter in "fb" else 4 * kind.words
        bits = int(np.array(constant, f"f{size}").view(f"u{size}"))
        return bits if size < 8 or bits in _INLINE_64_BIT else bits >> 32 << 32
    if kind.bits == 64 and constant % 2**64 in _INLINE_64_BIT:
        return constant % 2**64
    literal = constant % 2**32
    if kind.bits == 64 and kind.letter == "f" and literal == 0:
        return constant % 2**64
    if not -(2**31) <= constant < 2**32 and constant < 2**64 - 2**31:
        raise Error(f"{constant:#x} does not fit in a 32-bit literal")
    if kind.bits < 64:
        return literal
    return literal << 32 if kind.letter == "f" else (signed(literal, 32) % 2**64 if kind.letter == "i" else literal)


def signed(value: int, bits: int) -> int:
    """The low `bits` of `value`, in two's complement."""
    sign = (1 << bits) >> 1
    return (value & (sign - 1)) - (value & sign) if bits else 0
