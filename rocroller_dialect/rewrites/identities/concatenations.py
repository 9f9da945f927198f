"""Picking operands out of a `concatenate`, and rejoining them. Plain code, since it has any number of operands."""

from itertools import accumulate

from ...core.datatypes import integer
from ...graph.expr import Expr, concatenate
from ...graph.nodes import Element, Extract
from ..engine.rule import rewrite


def _touched(whole: Expr, offset: int, width: int) -> tuple[list[Expr], int]:
    """The operands that hold any of a field, and the field's offset in the first of them."""
    starts = accumulate((part.type.bits for part in whole.args), initial=0)
    found = [(part, at) for part, at in zip(whole.args, starts) if at < offset + width and offset < at + part.type.bits]
    return [part for part, _ in found], offset - found[0][1]


@rewrite("concatenate-drop-unread", "bitfield_extract")
def _drop_unread(expr: Expr) -> Expr | None:
    assert isinstance(expr, Extract)
    whole, width = expr.source, expr.width
    if whole.op != "concatenate":
        return None
    parts, offset = _touched(whole, expr.offset, width)
    size = sum(part.type.bits for part in parts)
    if len(parts) == len(whole.args) or size not in (8, 16, 32, 64) or (len(parts) > 1 and size != expr.type.bits):
        return None
    # The sign of the whole stays, because the field extends by it.
    return concatenate(parts, integer(size, whole.type.is_signed)).extract(offset, width, expr.type)


@rewrite("concatenate-element", "element")
def _element(expr: Expr) -> Expr | None:
    assert isinstance(expr, Element)
    whole, t = expr.source, expr.type
    if whole.op != "concatenate" or t.bits == 1:
        return None
    (part, *others), offset = _touched(whole, expr.index * t.bits, t.bits)
    if others or offset % t.bits:
        return None
    if part.type.bits == t.bits:
        return part.reinterpret(t)
    return part.element(offset // t.bits) if part.type.is_vector and part.type.inner is t else None


def _piece(part: Expr) -> tuple[Expr, int] | None:
    """The value of which `part` is a plain run of bits, and the run's offset."""
    if isinstance(part, Element):
        return part.source, part.index * part.type.bits
    if isinstance(part, Extract) and part.type.is_integer and part.width == part.type.bits:
        return part.source, part.offset
    if part.op == "convert" and part.type.is_integer and part.args[0].type.is_integer:
        return part.args[0], 0
    return None


@rewrite("concatenate-rejoin", "concatenate")
def _rejoin(expr: Expr) -> Expr | None:
    parts: list[Expr] = []
    source, first, covered = None, 0, 0
    for part in expr.args:
        piece = _piece(part)
        if piece and piece[1] == 0:
            source, first, covered = piece[0], len(parts), 0
        elif piece != (source, covered):
            source = None
        parts.append(part)
        covered += part.type.bits
        if source and covered == source.type.bits:
            parts[first:], source = [source], None
    return expr.with_args(parts)


RULES = [_drop_unread, _element, _rejoin]
