"""Gives each allocation of LDS its address, and gathers what is constant in the address of each access.

    (tile + 4 * i) + (row + 8)      ->      ((4 * i + row) + tile) + 8

An instruction adds an offset of its own, which takes the last two terms. So accesses to different allocations, and
to different places in one, share the register with the rest.
"""

from typing import NamedTuple

from ...core.datatypes import UI32, Space
from ...core.errors import UnsupportedError
from ...core.facts import Facts, exactly
from ...core.operators import Level
from ...core.targets import LDS_OFFSETS, Target
from ...graph.body import Body
from ...graph.expr import Expr, bare, constant, node, postorder
from ...graph.nodes import Access, AllocLds, Attribute

_WIDEST_ACCESS = 16
_WINDOW = len(LDS_OFFSETS) // 2
"""An offset that is out of reach leaves a multiple of this in the register, which its neighbours then share."""


class PlacedLds(AllocLds, ops="placed_lds"):
    """An allocation with its address. It is no constant, so that it still tells which accesses cannot overlap."""

    address = Attribute[int](3)

    def own_level(self) -> Level:
        return Level.UNIFORM

    def own_facts(self) -> Facts:
        return exactly(self.address, self.type.bits)


def _free_alignment(allocation: AllocLds) -> int:
    """Taken in falling order of this, allocations need no padding but for their promises, and allow wide accesses."""
    return max(allocation.alignment, min(allocation.size & -allocation.size, _WIDEST_ACCESS))


def _lay_out(body: Body, allocations: list[AllocLds], target: Target) -> dict[Expr, Expr]:
    placed: dict[Expr, Expr] = {}
    end = 0
    for allocation in sorted(allocations, key=lambda each: (-_free_alignment(each), each.number)):
        address = -(-end // allocation.alignment) * allocation.alignment
        placed[allocation] = node("placed_lds", allocation.type, (), (*allocation.attrs, address))
        end = address + allocation.size
    if end > target.lds_limit:
        largest = max(allocations, key=lambda each: each.size)
        share = f", {largest.size} of them here" if len(allocations) > 1 else ""
        message = f"the kernel needs {end} bytes of LDS{share}, but a workgroup on {target} has {target.lds_limit}"
        raise UnsupportedError(message, body.place(largest))
    return placed


class _Address(NamedTuple):
    """The sum of three parts, of which any may be missing."""

    rest: Expr | None = None
    allocation: PlacedLds | None = None
    addend: int = 0


def _terms(expr: Expr) -> tuple[Expr, ...]:
    inner = bare(expr)
    return inner.args if inner.op == "add" and inner.type.is_integer else ()


def _sum(*terms: Expr | None) -> Expr | None:
    total = None
    for term in terms:
        if term is not None:
            total = term.reinterpret(UI32) if total is None else total + term.reinterpret(UI32)
    return total


def _taken_apart(expr: Expr, terms: list[_Address]) -> _Address:
    inner = bare(expr)
    if isinstance(inner, PlacedLds):
        return _Address(allocation=inner)
    if inner.value is not None:
        return _Address(addend=inner.value)
    has_nothing_constant = all(term.rest is arg for term, arg in zip(terms, _terms(expr)))
    if has_nothing_constant or all(term.allocation for term in terms):
        return _Address(rest=expr)
    a, b = terms
    return _Address(_sum(a.rest, b.rest), a.allocation or b.allocation, a.addend + b.addend)


def _put_together(address: _Address, access: Access) -> Expr:
    rest, allocation, addend = address
    offset = UI32.signed.wrap(addend + (allocation.address if allocation else 0))
    if offset not in LDS_OFFSETS or offset + access.pointer.type.inner.size - 1 not in LDS_OFFSETS:
        beyond = offset // _WINDOW * _WINDOW
        rest, addend = _sum(rest, constant(beyond, UI32)), addend - beyond
    total = _sum(rest, allocation, constant(addend, UI32) if addend else None) or constant(0, UI32)
    return total.reinterpret(access.pointer.type)


def place_in_lds(body: Body, target: Target) -> None:
    """Addresses must be in bytes already. No rule may run afterwards, or the allocations would fold away."""
    allocations = [expr for expr in body.nodes() if isinstance(expr, AllocLds)]
    if not allocations:
        return
    placed = _lay_out(body, allocations, target)
    addresses: dict[Expr, _Address] = {}

    def replaced(expr: Expr) -> Expr | None:
        if not isinstance(expr, Access) or expr.pointer.type.space is not Space.LDS:
            return placed.get(expr)
        for each in postorder([expr.pointer], addresses, _terms):
            addresses[each] = _taken_apart(each, [addresses[term] for term in _terms(each)])
        return expr.at(_put_together(addresses[expr.pointer], expr), expr.index)

    body.map(replaced)
