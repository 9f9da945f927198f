"""Finds and makes names in symbol tables, among operations that xDSL may not know to be symbols."""

from collections.abc import Iterable

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Operation

from ....ops.attributes import text_of
from ..properties import attribute_of, name_of
from .values import Refused


def symbol_of(op: Operation) -> str | None:
    return text_of(attribute_of(op, "sym_name"))


def _members(table: Operation) -> Iterable[Operation]:
    return (op for region in table.regions for op in region.ops)


def find(user: Operation, reference: object) -> Operation | None:
    """The operation that a reference names, from the nearest module around its user."""
    if not isinstance(reference, SymbolRefAttr):
        return None
    found = user.parent_op()
    while found is not None and name_of(found) not in ("builtin.module", "gpu.module"):
        found = found.parent_op()
    for name in (reference.root_reference, *reference.nested_references):
        found = found and next((op for op in _members(found) if symbol_of(op) == name.data), None)
    return found


def look_up(user: Operation, reference: SymbolRefAttr) -> Operation:
    if (found := find(user, reference)) is None:
        raise Refused(f"{reference} is not defined")
    return found


def unused_symbol(table: Operation, wanted: str) -> str:
    taken, name = {symbol_of(op) for op in _members(table)}, wanted
    for number in range(1, len(taken) + 1):
        if name not in taken:
            break
        name = f"{wanted}_{number}"
    return name
