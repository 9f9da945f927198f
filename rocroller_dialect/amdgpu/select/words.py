"""Plain instructions on one word, with which the handlers of every family build."""

from typing import NamedTuple

from ...core.datatypes import Kind, Type
from ...graph.expr import Expr, bare
from ...graph.nodes import Convert, Load, LoadKernarg
from ..machine import Register
from .selector import WORD_MASK, Selector, Word


class Plain(NamedTuple):
    """An operator's instruction on each unit. `?` is `i` or `u` by the sign."""

    scalar: str
    vector: str


PLAIN = {
    "add": Plain("s_add_i32", "v_add_u32"),
    "sub": Plain("s_sub_i32", "v_sub_u32"),
    "mul": Plain("s_mul_i32", "v_mul_lo_u32"),
    "mul_hi": Plain("s_mul_hi_?32", "v_mul_hi_?32"),
    "min": Plain("s_min_?32", "v_min_?32"),
    "max": Plain("s_max_?32", "v_max_?32"),
    "and": Plain("s_and_b32", "v_and_b32"),
    "or": Plain("s_or_b32", "v_or_b32"),
    "xor": Plain("s_xor_b32", "v_xor_b32"),
    "not": Plain("s_not_b32", "v_not_b32"),
    "shl": Plain("s_lshl_b32", "v_lshlrev_b32"),
    "lshr": Plain("s_lshr_b32", "v_lshrrev_b32"),
    "ashr": Plain("s_ashr_i32", "v_ashrrev_i32"),
}
SHIFTS = ("shl", "lshr", "ashr")
SDWA_SELECTORS = {
    **{(8 * index, 8): f"BYTE_{index}" for index in range(4)},
    **{(16 * index, 16): f"WORD_{index}" for index in range(2)},
}
"""By the offset and the width of the field."""


def with_sign(mnemonic: str, is_signed: bool) -> str:
    return mnemonic.replace("?", "i" if is_signed else "u")


def operator_of(e: Expr) -> str:
    """An arithmetic shift of an unsigned type is a logical one."""
    return "lshr" if e.op == "ashr" and not e.type.scalar.is_signed else e.op


def computed_by(e: Expr, op: str) -> Expr | None:
    """The integer operation `op` that computes the bits of `e`, if one does."""
    inner = bare(e)
    return inner if inner.op == op and inner.type.is_integer else None


def binary(s: Selector, op: str, a: Word, b: Word, signed: bool = False) -> Register:
    """One plain instruction, on whichever unit can read the operands."""
    if s.is_scalar(a, b):
        return s.emit(with_sign(PLAIN[op].scalar, signed), a, b)
    operands = (b, a) if op in SHIFTS else (a, b)
    return s.emit(with_sign(PLAIN[op].vector, signed), *operands)


def extract(s: Selector, word: Word, offset: int, width: int, signed: bool = False) -> Word:
    """A field of a word, extended to 32 bits."""
    if width == 32:
        return word
    if isinstance(word, int):
        field = (word >> offset) % (1 << width)
        is_negative = signed and field >> (width - 1)
        return (field - (1 << width)) & WORD_MASK if is_negative else field
    if offset + width == 32:
        return binary(s, "ashr" if signed else "lshr", word, offset)
    if offset == 0 and not signed:
        return binary(s, "and", 2**width - 1, word)
    if s.is_scalar(word):
        return s.emit(with_sign("s_bfe_?32", signed), word, width << 16 | offset)
    return s.emit(with_sign("v_bfe_?32", signed), word, offset, width)


def extended(s: Selector, e: Expr, signed: bool) -> Word:
    """The bits of a value of at most 32, extended to a word."""
    if e.type.bits == 32 or extension(e) is (Kind.SIGNED if signed else Kind.UNSIGNED):
        return s.word(e)
    return extract(s, *s.field(e, e.type.bits), e.type.bits, signed)


def extension(e: Expr) -> Kind | None:
    """How a narrow value is known to fill its register: as `SIGNED` or as `UNSIGNED`."""
    source = bare(e)
    t = source.type
    if source.value is not None:
        return Kind.UNSIGNED
    is_loaded = isinstance(source, LoadKernarg) or (isinstance(source, Load) and source.otherwise.value == 0)
    if is_loaded and t.bits in (8, 16):
        return Kind.SIGNED if t.is_signed else Kind.UNSIGNED
    if isinstance(source, Convert) and t.is_integer and source.source.type.is_integer:
        return _extension_of_conversion(source.source, t)
    return None


def _extension_of_conversion(value: Expr, t: Type) -> Kind | None:
    """Widening extends to a whole word. Narrowing emits nothing, so the wider value's low word is what is there."""
    if value.type.bits < 32:
        return Kind.UNSIGNED if value.type.bits < t.bits and value.low >= 0 else None
    if value.facts.umax <= t.mask:
        return Kind.UNSIGNED
    if t.signed.min <= value.facts.smin and value.facts.smax <= t.signed.max:
        return Kind.SIGNED
    return None
