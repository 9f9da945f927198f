"""Shifts, masks and unions that only move whole bytes, as one `v_perm_b32`."""

from collections.abc import Iterator

from ...core.datatypes import UI32
from ...graph.expr import Expr, bare
from .choices import Choice

Bytes = list[tuple[Expr, int] | None]
"""For each byte of a word, the word and the byte that it is a copy of, or `None` for zero."""

_DEPTH = 4
_ZERO = 0x0C


def _is_zero(value: Expr, byte: int) -> bool:
    return (value.facts.zeros >> 8 * byte) & 0xFF == 0xFF


def _bytes(value: Expr, unions: int, depth: int, absorbed: list[Expr]) -> Bytes:
    """Looks through at most `unions` levels of `or`. What it looks through is added to `absorbed`."""
    inner = bare(value)
    found = _moved(inner, unions, depth, absorbed) if depth and inner.type is UI32 and len(inner.args) == 2 else None
    if found is None:
        return [None if _is_zero(value, byte) else (inner, byte) for byte in range(4)]
    absorbed.append(inner)
    return found


def _moved(e: Expr, unions: int, depth: int, absorbed: list[Expr]) -> Bytes | None:
    (a, b), constant = e.args, e.args[1].value
    if e.op in ("or", "add") and unions and constant is None:
        inside: list[Expr] = []
        left, right = (_bytes(side, unions - 1, depth - 1, inside) for side in (a, b))
        if any(x and y for x, y in zip(left, right)):
            return None
        absorbed += inside
        return [x or y for x, y in zip(left, right)]
    if constant is None:
        return None
    if e.op == "and" and set(mask := constant.to_bytes(4, "little")) <= {0, 0xFF}:
        return [source if kept else None for source, kept in zip(_bytes(a, unions, depth - 1, absorbed), mask)]
    if e.op in ("shl", "lshr") and constant % 8 == 0:
        zeros: Bytes = [None] * (constant % 32 // 8)
        sources = _bytes(a, unions, depth - 1, absorbed)
        return (zeros + sources)[:4] if e.op == "shl" else (sources + zeros)[-4:]
    return None


def permutation_choices(e: Expr) -> Iterator[Choice]:
    if not all(_is_zero(e.args[0], byte) or _is_zero(e.args[1], byte) for byte in range(4)):
        return
    for unions in (1, 3):
        absorbed: list[Expr] = []
        sources = _moved(e, unions, _DEPTH, absorbed) or []
        words = list(dict.fromkeys(source[0] for source in sources if source))
        if absorbed and 1 <= len(words) <= 2:
            selector = bytes(4 * words.index(source[0]) + source[1] if source else _ZERO for source in sources)
            operands = (words[-1], words[0], int.from_bytes(selector, "little"))
            yield Choice("v_perm_b32", operands, tuple(dict.fromkeys(absorbed)))
