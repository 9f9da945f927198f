"""Finds where bits come from, so that an instruction can read them in place.

The low 8 bits of `convert(x >> 16 & 0xFF)` lie in `x` at offset 16, where SDWA reads them with no shift and no mask.
"""

from ...core.datatypes import I1, UI32, UI64, integer, vector
from ...graph.expr import Expr, bare
from ...graph.nodes import Element


def locate(expr: Expr, width: int) -> tuple[Expr, int]:
    """A value, and the offset in it, at which the low `width` bits of `expr` lie within one word."""
    source, offset = bare(expr), 0
    while (inner_offset := _offset_in_operand(source, offset, width)) is not None:
        operand = source.args[0]
        is_within_a_word = inner_offset % 32 + width <= 32
        is_within_both = offset + width <= source.type.bits and inner_offset + width <= operand.type.bits
        if operand.type is I1 or not (is_within_a_word and is_within_both):
            break
        source, offset = bare(operand), inner_offset
    return source, offset


def _offset_in_operand(expr: Expr, offset: int, width: int) -> int | None:
    """Where a field of a node lies in its first operand, if the node only moves it."""
    if isinstance(expr, Element):
        return offset + expr.index * expr.type.bits
    if not expr.type.is_integer:
        return None
    if expr.op == "convert":
        return offset if expr.args[0].type.is_integer else None
    if expr.op not in ("and", "shl", "lshr", "ashr") or (constant := expr.args[1].value) is None:
        return None
    if expr.op == "and":
        field = ((1 << width) - 1) << offset
        return offset if constant & field == field else None
    amount = constant % expr.type.bits
    if expr.op == "shl":
        return offset - amount if amount <= offset else None
    return offset + amount


def word_at(source: Expr, offset: int) -> Expr | None:
    """The word of a value that holds the bit at `offset`, if an integer type can name it."""
    bits = source.type.bits
    if bits in (8, 16, 32):
        return source.reinterpret(integer(bits, signed=False)).convert(UI32)
    return None if bits % 32 else source.reinterpret(vector(bits // 32, UI32)).element(offset // 32)


def low_and_high(wide: Expr) -> tuple[Expr, Expr]:
    """The words of a 64-bit integer. The high one has the sign of the whole."""
    return wide.convert(UI32), (wide.convert(UI64) >> 32).convert(integer(32, wide.type.is_signed))
