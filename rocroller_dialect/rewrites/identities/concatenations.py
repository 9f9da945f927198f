"""Picking operands out of a `concatenate`, and rejoining them. Plain code, since it has any number of operands."""

from itertools import accumulate

from ...core.datatypes import integer
from ...graph.expr import Expr, concatenate
from ..engine.rule import rewrite


def _touched(whole: Expr, offset: int, width: int) -> tuple[list[Expr], int]:
    """The operands that hold any of a field, and the field's offset in the first of them."""
    starts = accumulate((part.type.bits for part in whole.args), initial=0)
    found = [(part, at) for part, at in zip(whole.args, starts) if at < offset + width and offset < at + part.type.bits]
    return [part for part, _ in found], offset - found[0][1]


@rewrite("concatenate-drop-unread", "bitfield_extract")
def _drop_unread(expr: Expr) -> Expr | None:
    (whole,), width = expr.args, expr.attrs[1]
    if whole.op != "concatenate":
        return None
    parts, offset = _touched(whole, *expr.attrs)
    size = sum(part.type.bits for part in parts)
    if len(parts) == len(whole.args) or size not in (8, 16, 32, 64) or (len(parts) > 1 and size != expr.type.bits):
        return None
    # The sign of the whole stays, because the field extends by it.
    return concatenate(parts, integer(size, whole.type.is_signed)).extract(offset, width, expr.type)


@rewrite("concatenate-element", "element")
def _element(expr: Expr) -> Expr | None:
    (whole,), t = expr.args, expr.type
    if whole.op != "concatenate" or t.bits == 1:
        return None
    (part, *others), offset = _touched(whole, expr.attrs[0] * t.bits, t.bits)
    if others or offset % t.bits:
        return None
    if part.type.bits == t.bits:
        return part.reinterpret(t)
    return part.element(offset // t.bits) if part.type.is_vector and part.type.inner is t else None


def _piece(part: Expr) -> tuple[Expr, int] | None:
    """The value of which `part` is a plain run of bits, and the run's offset."""
    if part.op == "element":
        return part.args[0], part.attrs[0] * part.type.bits
    if part.op == "bitfield_extract" and part.type.is_integer and part.attrs[1] == part.type.bits:
        return part.args[0], part.attrs[0]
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
