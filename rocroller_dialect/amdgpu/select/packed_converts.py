"""Conversions of several elements at once, and results that are written straight into part of a word."""

from typing import NamedTuple

from ...core.datatypes import F16, F32, UI16, UI32, vector
from ...core.operators import Level
from ...core.semantics.floats import encode
from ...core.targets import Feature, Target
from ...graph.expr import Expr, bare, concatenate, constant
from ..isa.opcodes import OPCODES, Trait
from .floats import EXTREMES
from .selector import instruction, locate, word_at

_HALVES = vector(2, F16)
_NARROWINGS = ("v_cvt_pk_bf16_f32", "v_cvt_pk_fp8_f32", "v_cvt_pk_bf8_f32", "v_cvt_scalef32_pk_fp4_f32")
"""Lowering gives these the same value twice."""


def _mnemonic(part: Expr) -> str | None:
    return part.attrs[0] if part.op == "instruction" and not part.type.is_vector else None


def _two_halves(low: Expr, high: Expr, target: Target) -> Expr | None:
    """The word of two halves, if the instruction of the high one can write it in place."""
    if high.type is not F16 or high is low or high.level < Level.LANE:
        return None
    if _mnemonic(high) != "v_cvt_f16_f32":
        mnemonic = f"v_{high.op}_f16" if high.op in EXTREMES else _mnemonic(high)
        is_placeable = (
            mnemonic and len(high.attrs) < 2 and OPCODES[mnemonic].has(Trait.SDWA) and target.has(Feature.SDWA)
        )
        return instruction(mnemonic, _HALVES, *high.args, low) if mnemonic and is_placeable else None
    if _mnemonic(low) == _mnemonic(high) and target.has(Feature.BF16_CONVERTS):
        return instruction("v_cvt_pk_f16_f32", _HALVES, low.args[0], high.args[0])
    return instruction("v_fma_mixhi_f16", _HALVES, high.args[0], low)


def _two_more(below: Expr | None, low: Expr, high: Expr) -> Expr:
    """Two narrowed elements, put above those of the same word that are `below` them."""
    mnemonic, operands = low.attrs[0], (low.args[0], high.args[0], *low.args[2:])
    if below is None:
        return instruction(mnemonic, vector(2, low.type), *operands)
    place = below.type.count // 2
    selector = (0, 0, place & 1, place >> 1)[: len(operands) + 1]
    return instruction(mnemonic, vector(below.type.count + 2, low.type), *operands, below, op_sel=selector)


def narrowed_together(whole: Expr, target: Target) -> Expr:
    """A `concatenate` whose narrowed parts are written straight into their places."""
    parts: list[Expr] = []
    position, index = 0, 0
    while index < len(whole.args):
        low, high = bare(whole.args[index]), bare(whole.args[min(index + 1, len(whole.args) - 1)])
        has_two, last = index + 1 < len(whole.args) and low.type.bits == high.type.bits, parts[-1] if parts else low
        if has_two and position % 32 == 0 and (word := _two_halves(low, high, target)):
            parts.append(word)
        elif has_two and _mnemonic(low) == _mnemonic(high) in _NARROWINGS:
            continues = last.type.is_vector and last.attrs[:1] == low.attrs and last.type.bits == position % 32
            parts.append(_two_more(parts.pop() if continues else None, low, high))
        else:
            parts.append(whole.args[index])
            has_two = False
        position, index = position + low.type.bits * (1 + has_two), index + 1 + has_two
    return whole.with_args(parts)


def byte_floats_widened(low: Expr) -> Expr:
    """The conversion `low` of an 8-bit float to `f32`, and that of the byte above it."""
    source, offset = locate(low.args[0], 8)
    half = source.reinterpret(vector(source.type.bits // 16, UI16)).element(offset // 16)
    return instruction(low.attrs[0].replace("v_cvt_", "v_cvt_pk_"), vector(2, F32), half)


class Field(NamedTuple):
    """Where an integer lies within a byte of a word."""

    word: Expr
    byte: int
    shift: int
    width: int
    is_signed: bool

    @property
    def anchor(self) -> float:
        """The `f16` whose fraction, with the field in it, counts in ones. A signed field is offset to be positive."""
        return float(2 ** (10 - self.shift) + (self.is_signed << self.width - 1))


def field_of(value: Expr, target: Target) -> Field | None:
    """An integer as a field, if it is quicker to make an `f16` of its bits than to convert it."""
    is_signed = value.low < 0
    width = max(max(value.high, ~value.low).bit_length() + is_signed, 1)
    source, offset = locate(value, width)
    if offset % 8 + width > 8 or (width == 8 and target.has(Feature.SDWA)) or not (word := word_at(source, offset)):
        return None
    return Field(word, offset % 32 // 8, offset % 8, width, is_signed)


def fields_as_halves(first: Expr, second: Expr, target: Target) -> Expr:
    """Two small integers as `f16`: each is put into the fraction of a constant, which is then taken away."""
    low, high = field_of(first, target), field_of(second, target)
    assert low and high
    if low.word is high.word and high.byte == low.byte + 2:
        word = low.word >> 8 if low.byte else low.word
    else:
        word = instruction("v_perm_b32", UI32, high.word, low.word, constant(low.byte | 4 + high.byte << 16, UI32))
    mask = sum((1 << field.width) - 1 << field.shift + start for field, start in ((low, 0), (high, 16)))
    anchors = _HALVES.join([encode(field.anchor, F16) for field in (low, high)])
    if low.is_signed or high.is_signed:
        anchored = word & mask ^ anchors
    else:
        anchored = instruction("v_and_or_b32", UI32, word, word.like(mask), word.like(anchors))
    return anchored.reinterpret(_HALVES) - constant(anchors, _HALVES)


def difference(minuend: Expr, subtrahend: Expr) -> Expr | None:
    """Of two results of `fields_as_halves` with the same constants, which then cancel."""
    wholes = []
    for operand in (minuend, subtrahend):
        if operand.op != "concatenate" or operand.args[0].op != "element":
            return None
        whole = operand.args[0].args[0]
        if operand is not concatenate([whole.element(0), whole.element(1)], _HALVES) or whole.op != "sub":
            return None
        wholes.append(whole.args)
    (a, anchors), (b, others) = wholes
    # Only `fields_as_halves` gives a packed operation a vector that is one constant.
    return a - b if anchors is others and anchors.value is not None else None
