"""Splits a pointer into the operands of an access. Lowering has folded the index into it, as a sum of bytes."""

from typing import NamedTuple

from ...core.datatypes import Space
from ...core.targets import LDS_OFFSETS
from ...graph.expr import TRUE, Expr, bare
from ...graph.nodes import Access
from ..lower.lds import PlacedLds
from ..machine import Modifier, Register
from .selector import Selector, Word
from .words import computed_by


class Address(NamedTuple):
    """`base + lane + offset`. In global memory, `lane` has 64 bits if there is no base. LDS has no base."""

    lane: Word
    base: Register | None
    offset: int


def without_constant(pointer: Expr) -> tuple[Expr, int]:
    """The other term of a sum with a constant, and that constant with its sign."""
    total = computed_by(pointer, "add")
    if total is None or total.args[1].value is None:
        return bare(pointer), 0
    return bare(total.args[0]), total.type.signed.wrap(total.args[1].value)


def address_of(s: Selector, access: Access) -> Address:
    """The offset has room for all the bytes of the element."""
    pointer, size = access.pointer, access.pointer.type.inner.size
    return _in_lds(s, pointer, size) if pointer.type.space is Space.LDS else _in_global_memory(s, pointer, size)


def _in_global_memory(s: Selector, pointer: Expr, size: int) -> Address:
    whole, offset = without_constant(pointer)
    if offset not in s.target.global_offsets or offset + size not in s.target.global_offsets:
        whole, offset = bare(pointer), 0
    if total := computed_by(whole, "add"):
        for base, lane in (total.args, total.args[::-1]):
            if s.is_scalar(base) and lane.facts.umax < 2**32:
                return Address(s.word(lane), s.register(base), offset)
    return Address(0, s.register(whole), offset) if s.is_scalar(whole) else Address(s.operand(whole), None, offset)


def _in_lds(s: Selector, pointer: Expr, size: int) -> Address:
    whole, offset = without_constant(pointer)
    lane = s.word(whole)
    if isinstance(whole, PlacedLds):
        lane, offset = 0, offset + whole.address
    elif (total := computed_by(whole, "add")) and isinstance(allocation := bare(total.args[1]), PlacedLds):
        lane, offset = s.word(total.args[0]), offset + allocation.address
    if offset in LDS_OFFSETS and offset + size - 1 in LDS_OFFSETS:
        return Address(lane, None, offset)
    return Address(s.word(pointer), None, 0)


def emit_access(
    s: Selector,
    access: Access,
    mnemonic: str,
    address: Address,
    *data: Word,
    old: Word | None = None,
    nontemporal: bool = False,
    lanes: Register | None = None,
) -> list[Register]:
    """A vector access in the given lanes, or else those of its condition. The result keeps `old` in the others."""
    is_global = access.pointer.type.space is Space.GLOBAL
    operands = (address.lane, *data, address.base) if is_global else (address.lane, *data)
    guard = lanes or (None if access.condition is TRUE else s.register(access.condition))
    modifiers: dict[str, Modifier] = {"offset": address.offset}
    if nontemporal and is_global:
        modifiers["nontemporal"] = True
    alias = s.aliases.area(access).number
    return s.emit_all(mnemonic, *operands, old=None if guard is None else old, guard=guard, alias=alias, **modifiers)
