"""Loads and stores. Lowering has folded the index into the pointer, as a sum of bytes."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.datatypes import Type
from ...graph.expr import TRUE, Expr, bare
from ...graph.nodes import Load, Store
from ..isa.opcodes import dwords
from ..machine import VGPR, Register
from .bits import Piece, bits_of, pack
from .selector import Selector, Value, Word, selects


class Address(NamedTuple):
    """`base + lane + offset`. With no base, `lane` has 64 bits."""

    lane: Word
    base: Register | None
    offset: int


def _address(s: Selector, pointer: Expr, size: int) -> Address:
    whole, offset = bare(pointer), 0
    if whole.op == "add" and whole.type.is_integer and whole.args[1].value is not None:
        constant = whole.type.signed.wrap(whole.args[1].value)
        if constant in s.target.global_offsets and constant + size in s.target.global_offsets:
            whole, offset = bare(whole.args[0]), constant
    for base, lane in (whole.args, whole.args[::-1]) if whole.op == "add" and whole.type.is_integer else ():
        if s.is_scalar(base) and lane.facts.umax < 2**32:
            return Address(s.word(lane), s.register(base), offset)
    return Address(0, s.register(whole), offset) if s.is_scalar(whole) else Address(s.operand(whole), None, offset)


def _chunks(t: Type) -> Iterator[tuple[int, int]]:
    """The start and the size of each instruction's share of an access. None is wider than its alignment allows."""
    alignment = t.size & -t.size
    step = 16 if alignment >= 4 else alignment
    return ((start, min(step, t.size - start)) for start in range(0, t.size, step))


def _reachable(s: Selector, pointer: Expr, t: Type) -> Iterator[tuple[int, int, Address]]:
    address = _address(s, pointer, t.size)
    for start, size in _chunks(t):
        yield start, size, address._replace(offset=address.offset + start)


def _scalar_load(s: Selector, e: Load, address: Address, alias: int | None) -> Value | None:
    t, (index, base, offset) = e.type, address
    if not s.may_be_scalar_load(e) or base is None or not s.is_scalar(index) or offset < 0:
        return None
    if isinstance(index, int):
        index, offset = 0, offset + index
    # The hardware drops the low bits of each part of the address, not of their sum.
    unit = min(t.size, 4)
    if offset % unit or offset not in s.target.scalar_offsets or (index and not _parts_are_aligned(e.args[0], unit)):
        return None
    if t.size < 4:
        return s.emit(f"s_load_{_subword(t, t.size)}", base, index or None, offset=offset, alias=alias)
    words: list[Word] = []
    while len(words) < t.words:
        count = 1 << min(t.words - len(words), 16).bit_length() - 1
        words += s.emit(
            f"s_load_{dwords(count)}", base, index or None, offset=offset + 4 * len(words), alias=alias
        ).words()
    return tuple(words)


def _parts_are_aligned(pointer: Expr, unit: int) -> bool:
    """The whole address is aligned, so it is enough that the offset is."""
    whole = bare(pointer)
    if whole.args[1].value is not None:
        whole = bare(whole.args[0])
    return all(1 << part.facts.trailing_zeros >= unit for part in whole.args if part.facts.umax < 2**32)


def _subword(t: Type, size: int) -> str:
    return ("s" if t.is_signed else "u") + ("byte" if size == 1 else "short")


def _guard(s: Selector, condition: Expr) -> Register | None:
    return None if condition is TRUE else s.register(condition)


@selects("any", "load")
def _load(s: Selector, e: Load) -> Value:
    pointer, _, condition, otherwise = e.args
    alias = s.aliases.get(e)
    if (scalar := _scalar_load(s, e, _address(s, pointer, e.type.size), alias)) is not None:
        return scalar
    guard, loaded = _guard(s, condition), []
    for start, size, (lane, base, offset) in _reachable(s, pointer, e.type):
        name = dwords(size // 4) if size >= 4 else _subword(e.type, size)
        old = s.operand(bits_of(s, s.words(otherwise), 8 * start, 8 * size)) if guard else None
        result = s.emit(f"global_load_{name}", lane, base, guard=guard, old=old, alias=alias, offset=offset)
        loaded += [Piece(word, 0, min(8 * size, 32)) for word in result.words()]
    return pack(s, loaded)


@selects("any", "store")
def _store(s: Selector, e: Store) -> None:
    value, pointer, _, condition = e.args
    alias, guard = s.aliases.get(e), _guard(s, condition)
    for start, size, (lane, base, offset) in _reachable(s, pointer, value.type):
        name = dwords(size // 4) if size >= 4 else "byte" if size == 1 else "short"
        words: tuple[Word, ...]
        word, position = s.field(value, 8 * size) if size == value.type.size < 4 else (0, 0)
        if position == 16:
            name, words = f"{name}_d16_hi", (word,)
        else:
            words = bits_of(s, s.words(value), 8 * start, 8 * size)
        data = s.operand(words) if size <= 8 else s.kernel.gather(VGPR, words)
        s.emit_all(f"global_store_{name}", lane, data, base, guard=guard, alias=alias, offset=offset)
