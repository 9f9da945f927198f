"""Values taken apart and put together: `element`, `concatenate`, and the pieces of an access."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.datatypes import Kind
from ...graph.expr import Expr
from ...graph.nodes import Element
from .selector import WORD_MASK, Selector, Value, Word, selects
from .words import binary, extension, extract


class Piece(NamedTuple):
    """`width` bits of a word, from `offset`. It is `clean` if the word has nothing else in it."""

    word: Word
    offset: int
    width: int
    clean: bool = False


def pieces(s: Selector, e: Expr) -> list[Piece]:
    """The bits of a value, lowest first."""
    bits = e.type.bits
    if bits < 32:
        word, offset = s.field(e, bits)
        is_upper_bytes = offset and offset % 8 == 0 and bits % 8 == 0 and not s.is_scalar(word)
        if extension(e) is Kind.UNSIGNED and not is_upper_bytes:
            return [Piece(s.word(e), 0, bits, clean=True)]
        return [Piece(word, offset, bits)]
    return [Piece(word, 0, min(32, bits - 32 * index)) for index, word in enumerate(s.words(e))]


def pack(s: Selector, parts: Sequence[Piece]) -> tuple[Word, ...]:
    """Words that hold the pieces side by side."""
    groups: list[list[Piece]] = []
    room = 0
    for word, offset, width, clean in parts:
        while width:
            if not room:
                groups.append([])
                room = 32
            taken = min(width, room)
            piece = Piece(word, offset, taken, clean and taken == width and not offset)
            last = groups[-1][-1] if groups[-1] else None
            if last and last.word is word and last.offset + last.width == offset:
                groups[-1][-1] = Piece(word, last.offset, last.width + taken)
            else:
                groups[-1].append(piece)
            offset, width, room = offset + taken, width - taken, room - taken
    return tuple(_pack_word(s, group) for group in groups)


def _pack_word(s: Selector, parts: list[Piece]) -> Word:
    if len(parts) == 1:
        return _lowered(s, parts[0])
    is_scalar = s.is_scalar(*(part.word for part in parts))
    in_bytes = all(part.offset % 8 == 0 and part.width % 8 == 0 for part in parts)
    if in_bytes and not is_scalar and not all(part.clean and not part.offset for part in parts[:-1]):
        return _permuted(s, parts)
    if is_scalar and [(part.offset, part.width) for part in parts] == [(0, 16), (0, 16)]:
        return s.emit("s_pack_ll_b32_b16", parts[0].word, parts[1].word)
    return _shifted_together(s, parts)


def _shifted_together(s: Selector, parts: list[Piece]) -> Word:
    whole: Word = 0
    position = 0
    for part in parts:
        # Junk above the last piece is harmless: it leaves the word, or lies above the whole value.
        needs_no_mask = part.clean or part is parts[-1]
        field = _lowered(s, part) if needs_no_mask else extract(s, part.word, part.offset, part.width)
        whole = _inserted(s, whole, field, position)
        position += part.width
    return whole


def _inserted(s: Selector, whole: Word, field: Word, position: int) -> Word:
    """`whole | field << position`"""
    if isinstance(field, int):
        shifted = (field << position) & WORD_MASK
        if isinstance(whole, int):
            return whole | shifted
        return binary(s, "or", shifted, whole) if shifted else whole
    if whole == 0:
        return binary(s, "shl", field, position) if position else field
    if s.is_scalar(field, whole):
        return binary(s, "or", binary(s, "shl", field, position), whole)
    return s.emit("v_lshl_or_b32", field, position, whole)


def _lowered(s: Selector, part: Piece) -> Word:
    """A word with the piece in its low bits."""
    return extract(s, part.word, part.offset, 32 - part.offset)


def _permuted(s: Selector, parts: list[Piece]) -> Word:
    """Joins whole bytes, one instruction for each piece after the first."""
    if len(parts) == 4:  # The two halves are likely to share a selector.
        parts = [Piece(_permuted(s, half), 0, 16) for half in (parts[:2], parts[2:])]
    low = parts[0]
    for high in parts[1:]:
        sources = [(low.offset // 8, low.width // 8), (4 + high.offset // 8, high.width // 8)]
        selector = bytes(first + index for first, count in sources for index in range(count)).ljust(4, b"\x0c")
        word = s.emit("v_perm_b32", high.word, low.word, int.from_bytes(selector, "little"))
        low = Piece(word, 0, low.width + high.width)
    return low.word


def bits_of(s: Selector, words: Sequence[Word], offset: int, width: int) -> tuple[Word, ...]:
    """A run of the bits in `words`."""
    parts = []
    while width:
        taken = min(width, 32 - offset % 32)
        parts.append(Piece(words[offset // 32], offset % 32, taken))
        offset, width = offset + taken, width - taken
    return pack(s, parts)


@selects("any", "concatenate")
def _concatenate(s: Selector, e: Expr) -> Value:
    return pack(s, [piece for part in e.args for piece in pieces(s, part)])


@selects("any", "element")
def _element(s: Selector, e: Element) -> Value:
    return bits_of(s, s.words(e.source), e.index * e.type.bits, e.type.bits)
