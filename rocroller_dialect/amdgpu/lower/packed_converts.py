"""Conversions of several elements at once, and results that are written straight into part of a word.

Four `f32` narrowed to fp8 and concatenated would be four conversions and three permutes. They become two
`v_cvt_pk_fp8_f32`, of which the second writes the high half of the first one's result.
"""

from typing import NamedTuple

from ...core.datatypes import F16, F32, UI16, UI32, vector
from ...core.operators import Level
from ...core.semantics.floats import encode
from ...core.targets import Feature, Target
from ...graph.expr import Expr, bare, concatenate, constant
from ..isa.opcodes import OPCODES, Trait
from .fields import locate, word_at
from .floats import EXTREMES
from .instruction import NamedInstruction, instruction, plain_mnemonic

_HALVES = vector(2, F16)
_NARROWINGS = ("v_cvt_pk_bf16_f32", "v_cvt_pk_fp8_f32", "v_cvt_pk_bf8_f32", "v_cvt_scalef32_pk_fp4_f32")
"""Lowering gives these the same value twice."""


def _mnemonic(part: Expr) -> str | None:
    """Of an instruction that gives one element."""
    return None if part.type.is_vector else plain_mnemonic(part)


def _two_halves(low: Expr, high: Expr, target: Target) -> Expr | None:
    """The word of two halves, if the instruction of the high one can write it in place."""
    if high.type is not F16 or high is low or high.level < Level.LANE:
        return None
    mnemonic = f"v_{high.op}_f16" if high.op in EXTREMES else _mnemonic(high)
    if mnemonic == "v_cvt_f16_f32":
        if _mnemonic(low) == mnemonic and target.has(Feature.BF16_CONVERTS):
            return instruction("v_cvt_pk_f16_f32", _HALVES, low.args[0], high.args[0])
        return instruction("v_fma_mixhi_f16", _HALVES, high.args[0], low)
    if mnemonic and OPCODES[mnemonic].has(Trait.SDWA) and target.has(Feature.SDWA):
        return instruction(mnemonic, _HALVES, *high.args, low)
    return None


def _add_two_narrowed(parts: list[Expr], position: int, low: Expr, high: Expr) -> bool:
    """Adds two elements at a bit `position` as one conversion, which continues the last part's word if it can."""
    mnemonic = _mnemonic(low)
    if mnemonic not in _NARROWINGS or _mnemonic(high) != mnemonic or low.args[2:] != high.args[2:]:
        return False
    operands = (low.args[0], high.args[0], *low.args[2:])
    below = parts[-1] if parts else low
    is_alike = isinstance(below, NamedInstruction) and below.mnemonic == mnemonic and below.type.is_vector
    if is_alike and below.type.bits == position % 32:
        place = below.type.count // 2
        op_sel = (0, 0, place & 1, place >> 1)[: len(operands) + 1]
        parts[-1] = instruction(mnemonic, vector(below.type.count + 2, low.type), *operands, below, op_sel=op_sel)
    else:
        parts.append(instruction(mnemonic, vector(2, low.type), *operands))
    return True


def _add_two(parts: list[Expr], position: int, low: Expr, high: Expr, target: Target) -> bool:
    """Adds two parts at a bit `position` as one, if an instruction can make them so."""
    if low.type.bits != high.type.bits:
        return False
    if position % 32 == 0 and (word := _two_halves(low, high, target)):
        parts.append(word)
        return True
    return _add_two_narrowed(parts, position, low, high)


def narrowed_together(whole: Expr, target: Target) -> Expr:
    """A `concatenate` whose narrowed parts are written straight into their places."""
    parts: list[Expr] = []
    waiting, position = list(reversed(whole.args)), 0
    while waiting:
        part = waiting.pop()
        if waiting and _add_two(parts, position, bare(part), bare(waiting[-1]), target):
            position += waiting.pop().type.bits
        else:
            parts.append(part)
        position += part.type.bits
    return whole.with_args(parts)


def byte_floats_widened(low: Expr) -> Expr:
    """The conversion `low` of an 8-bit float to `f32`, and that of the byte above it."""
    assert isinstance(low, NamedInstruction)
    source, offset = locate(low.args[0], 8)
    half = source.reinterpret(vector(source.type.bits // 16, UI16)).element(offset // 16)
    return instruction(low.mnemonic.replace("v_cvt_", "v_cvt_pk_"), vector(2, F32), half)


class SmallInteger(NamedTuple):
    """Where an integer lies within a byte of a word."""

    word: Expr
    byte: int
    shift: int
    width: int
    is_signed: bool

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.shift

    @property
    def carrier(self) -> float:
        """The `f16` whose fraction, with the integer in it, counts in ones. A signed one is offset to be positive."""
        offset = 2 ** (self.width - 1) if self.is_signed else 0
        return float(2 ** (10 - self.shift) + offset)


def small_integer(value: Expr, target: Target) -> SmallInteger | None:
    """Where an integer lies, if it is quicker to make an `f16` of its bits than to convert it."""
    is_signed = value.low < 0
    width = max(max(value.high, ~value.low).bit_length() + is_signed, 1)
    source, offset = locate(value, width)
    converts_in_place = width == 8 and target.has(Feature.SDWA)
    if offset % 8 + width > 8 or converts_in_place:
        return None
    word = word_at(source, offset)
    return None if word is None else SmallInteger(word, offset % 32 // 8, offset % 8, width, is_signed)


def integers_as_halves(first: Expr, second: Expr, target: Target) -> Expr:
    """Two small integers as `f16`: each is put into the fraction of a constant, which is then taken away."""
    low, high = small_integer(first, target), small_integer(second, target)
    assert low and high
    if low.word is high.word and high.byte == low.byte + 2:
        word = low.word >> 8 if low.byte else low.word
    else:
        selector = constant((4 + high.byte) << 16 | low.byte, UI32)
        word = instruction("v_perm_b32", UI32, high.word, low.word, selector)
    mask = high.mask << 16 | low.mask
    carriers = _HALVES.join([encode(each.carrier, F16) for each in (low, high)])
    if low.is_signed or high.is_signed:
        carried = (word & mask) ^ carriers
    else:
        carried = instruction("v_and_or_b32", UI32, word, word.like(mask), word.like(carriers))
    return carried.reinterpret(_HALVES) - constant(carriers, _HALVES)


def _carried_integers(operand: Expr) -> tuple[Expr, ...] | None:
    """The two operands of the difference that `integers_as_halves` ends in, if `operand` is its two elements."""
    if operand.op != "concatenate" or operand.args[0].op != "element":
        return None
    whole = operand.args[0].args[0]
    if whole.op != "sub" or operand is not concatenate([whole.element(0), whole.element(1)], _HALVES):
        return None
    # Nothing else gives a packed operation a vector that is one constant.
    return whole.args if whole.args[1].value is not None else None


def difference(minuend: Expr, subtrahend: Expr) -> Expr | None:
    """Of two results of `integers_as_halves` with the same constants, which then cancel."""
    first, second = _carried_integers(minuend), _carried_integers(subtrahend)
    return first[0] - second[0] if first and second and first[1] is second[1] else None
