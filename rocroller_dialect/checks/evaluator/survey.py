"""What the evaluator reads off a kernel before it runs it: its accesses, and its allocations of LDS."""

from collections.abc import Iterator
from typing import NamedTuple

from xdsl.ir import Operation

from ...core.datatypes import Type
from ...core.errors import Error
from ...ops import ExpressionOp, KernelOp
from ...ops.places import place_of
from .atomics import COMPARE_AND_SWAP
from .buffer import alignment
from .names import names_of

_LARGEST_LDS = 1 << 20
_LDS_SPACING = 1 << 21
"""Allocations lie far apart, so that a stray address is told by its own allocation."""

POINTER_POSITIONS = {"load": 0, "store": 1, "atomic": 1, COMPARE_AND_SWAP: 2}


def operations(outer: Operation, *names: str) -> Iterator[ExpressionOp]:
    return (op for op in outer.walk() if isinstance(op, ExpressionOp) and op.OPERATOR.name in names)


def accessed_types(kernel: KernelOp) -> list[Type]:
    """What each access moves."""
    return [op.types[POINTER_POSITIONS[op.OPERATOR.name]].inner for op in operations(kernel, *POINTER_POSITIONS)]


class Allocation(NamedTuple):
    name: str
    pointee: Type
    address: int
    size: int


def lay_out(kernel: KernelOp) -> dict[Operation, Allocation]:
    """An allocation is aligned no better than it asks, so that an access which needs more is caught."""
    allocations: dict[Operation, Allocation] = {}
    address = total = 0
    for op in operations(kernel, "alloc_lds"):
        (count, asked), pointee = op.attrs[:2], op.type.inner
        size, aligned_to = count * pointee.size, max(asked or 1, alignment(pointee))
        total += size
        if total > _LARGEST_LDS:
            raise Error(f"the kernel allocates {total} bytes of LDS, far more than any target has", place_of(op))
        address += _LDS_SPACING
        allocations[op] = Allocation(
            names_of(op).get(op.result, "LDS"), pointee, address + aligned_to % _LDS_SPACING, size
        )
    return allocations
