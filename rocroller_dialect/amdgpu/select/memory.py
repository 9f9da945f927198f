"""Loads, stores and barriers."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.datatypes import Space
from ...graph.expr import TRUE, Expr
from ...graph.nodes import Access, Barrier, Load, Store
from ..isa.opcodes import dwords
from ..lower.lds import PlacedLds
from ..machine import VGPR
from .addresses import Address, address_of, emit_access, without_constant
from .bits import Piece, bits_of, pack
from .selector import Selector, Value, Word, selects

_MOST_BYTES = 16
_MOST_SCALAR_WORDS = 16


class _Chunk(NamedTuple):
    """One instruction's share of an access, in bytes."""

    start: int
    size: int
    address: Address


def _chunks(access: Access, address: Address) -> Iterator[_Chunk]:
    """None is wider than the alignment allows. In global memory that of a word is enough for any size."""
    size = access.pointer.type.inner.size
    alignment = size & -size
    is_enough = alignment >= 4 and access.pointer.type.space is Space.GLOBAL
    step = _MOST_BYTES if is_enough else min(alignment, _MOST_BYTES)
    for start in range(0, size, step):
        yield _Chunk(start, min(step, size - start), address._replace(offset=address.offset + start))


def _global_suffix(size: int, sign: str = "") -> str:
    return dwords(size // 4) if size >= 4 else sign + ("byte" if size == 1 else "short")


def _load_mnemonic(load: Load, size: int) -> str:
    if load.pointer.type.space is Space.GLOBAL:
        return f"global_load_{_global_suffix(size, 's' if load.type.is_signed else 'u')}"
    letter = "b" if size >= 4 else "i" if load.type.is_signed else "u"
    return f"ds_read_{letter}{8 * size}"


def _store_mnemonic(store: Store, size: int) -> str:
    is_global = store.pointer.type.space is Space.GLOBAL
    return f"global_store_{_global_suffix(size)}" if is_global else f"ds_write_b{8 * size}"


def _index_is_aligned(pointer: Expr, unit: int) -> bool:
    """The whole address is aligned, so it is enough that its 32-bit term is."""
    terms = without_constant(pointer)[0].args
    return all(1 << term.facts.trailing_zeros >= unit for term in terms if term.facts.umax < 2**32)


def _scalar_load(s: Selector, e: Load, address: Address) -> Value | None:
    t, (index, base, offset) = e.type, address
    if base is None or not s.is_scalar(index) or offset < 0:
        return None
    register = None if isinstance(index, int) else index
    offset += index if isinstance(index, int) else 0
    # The hardware drops the low bits of each part of the address, not of their sum.
    unit = min(t.size, 4)
    if offset % unit or (register and not _index_is_aligned(e.pointer, unit)):
        return None
    if offset + t.size - 1 not in s.target.scalar_offsets:
        return None
    alias = s.aliases.area(e).number
    if t.size < 4:
        suffix = _global_suffix(t.size, "s" if t.is_signed else "u")
        return s.emit(f"s_load_{suffix}", base, register, offset=offset, alias=alias)
    words: list[Word] = []
    while len(words) < t.words:
        count = 1 << (min(t.words - len(words), _MOST_SCALAR_WORDS).bit_length() - 1)
        words += s.emit(f"s_load_{dwords(count)}", base, register, offset=offset + 4 * len(words), alias=alias).words()
    return tuple(words)


@selects("any", "load")
def _load(s: Selector, e: Load) -> Value:
    address = address_of(s, e)
    if e in s.scalar_loads and (scalar := _scalar_load(s, e, address)) is not None:
        return scalar
    loaded = []
    for start, size, place in _chunks(e, address):
        old = None if e.condition is TRUE else s.operand(bits_of(s, s.words(e.otherwise), 8 * start, 8 * size))
        [result] = emit_access(s, e, _load_mnemonic(e, size), place, old=old, nontemporal=e.nontemporal)
        loaded += [Piece(word, 0, min(8 * size, 32)) for word in result.words()]
    return pack(s, loaded)


def _in_a_high_half(s: Selector, value: Expr) -> Word | None:
    """The word from whose high half a byte or a half can be stored as it lies."""
    if value.type.size not in (1, 2):
        return None
    word, position = s.field(value, 8 * value.type.size)
    return word if position == 16 else None


@selects("any", "store")
def _store(s: Selector, e: Store) -> None:
    for start, size, place in _chunks(e, address_of(s, e)):
        mnemonic = _store_mnemonic(e, size)
        if (data := _in_a_high_half(s, e.stored)) is not None:
            mnemonic += "_d16_hi"
        else:
            words = bits_of(s, s.words(e.stored), 8 * start, 8 * size)
            data = s.operand(words) if size <= 8 else s.kernel.gather(VGPR, words)
        emit_access(s, e, mnemonic, place, data, nontemporal=e.nontemporal)


@selects("any", "placed_lds")
def _allocation(s: Selector, e: PlacedLds) -> Value:
    s.kernel.lds_size = max(s.kernel.lds_size, e.address + e.size)
    return e.address


@selects("any", "barrier")
def _barrier(s: Selector, e: Barrier) -> None:
    s.emit_with("barrier", [], {"lds": True} if e.lds_only else {"lds": True, "global_memory": True})
