"""What an SSA value of the source stands for: a node, or a view of memory."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, NoneAttr, StridedLayoutAttr

from ....core.datatypes import I1, UI8, Type, vector
from ....graph.expr import Expr, constant, fold
from ..elements import elements, from_elements, is_mask
from ..signless import with_type


class Refused(Exception):
    """Why the operation at hand cannot be converted."""


@dataclass(frozen=True, eq=False)
class PrivateArray:
    """A work-item's own memory, which becomes a value for each element."""

    element: Type
    count: int


@dataclass(frozen=True)
class Memref:
    """The element at `indices` is `base[offset + indices · strides]`."""

    base: Expr | PrivateArray
    element: Type
    offset: Expr
    sizes: Sequence[Expr]
    strides: Sequence[Expr]

    def position(self, indices: Sequence[Expr]) -> Expr:
        total = self.offset
        for index, stride in zip(indices, self.strides, strict=True):
            total = plus(total, times(with_type(index, total.type), stride))
        return total

    def position_inside(self, indices: Sequence[Expr]) -> Expr:
        """The same, for an access, which promises indices within the sizes. Nothing else may use this node."""
        low, high = self.offset.low, self.offset.high
        for size, stride in zip(self.sizes, self.strides):
            last = max(size.high - 1, 0)
            low, high = low + last * min(stride.low, 0), high + last * max(stride.high, 0)
        position = self.position(indices)
        return position if position.value is not None else position.assume(low, high)

    def refined(self, t: MemRefType) -> "Memref":
        """With the numbers that its type states."""
        strides, offset = static_layout(t)

        def known(number: int | None, otherwise: Expr) -> Expr:
            return otherwise if number in (None, DYNAMIC_INDEX) else otherwise.like(number or 0)

        return replace(
            self,
            offset=known(offset, self.offset),
            sizes=[known(*pair) for pair in zip(t.get_shape(), self.sizes, strict=True)],
            strides=[known(*pair) for pair in zip(strides, self.strides, strict=True)],
        )


Value = Expr | Memref


def plus(a: Expr, b: Expr) -> Expr:
    return b if a.value == 0 else a if b.value == 0 else fold(a + b) or a + b


def times(a: Expr, b: Expr) -> Expr:
    if a.value == 1 or b.value == 0:
        return b
    return a if b.value == 1 or a.value == 0 else fold(a * b) or a * b


def row_major(sizes: Sequence[Expr], innermost: Expr) -> list[Expr]:
    """The strides of an array with no gaps."""
    strides = []
    for size in reversed(sizes):
        strides.append(innermost)
        innermost = times(innermost, size)
    return strides[::-1]


def static_layout(t: MemRefType) -> tuple[Sequence[int | None], int | None]:
    """The strides and the offset, each None where the type leaves it open."""
    if not isinstance(t.layout, NoneAttr | StridedLayoutAttr):
        raise Refused(f"the layout of {t} is not strided")
    return t.get_strides() or (), t.get_offset()


_SPACES = {"0": "global", "1": "global", "3": "workgroup", "5": "private"}


def space_of(t: MemRefType) -> str:
    """`global`, `workgroup` or `private`, or else the text of the memory space."""
    text = "0 :" if isinstance(t.memory_space, NoneAttr) else str(t.memory_space)
    found = re.fullmatch(r"(\d+) :.*|#gpu.address_space<\s*(\w+)\s*>", text)
    return (found and (found[2] or _SPACES.get(found[1]))) or text


def stored_as(element: Type) -> Type:
    """MLIR gives a truth value a byte, and pads a vector to a power of two."""
    if element is I1:
        return UI8
    padded = 1 << (element.bits - 1).bit_length()
    if element.bits % 8 or is_mask(element) or padded % element.scalar.bits:
        raise Refused(f"{element} has no layout in whole bytes")
    return vector(padded // element.inner.bits, element.inner) if element.is_vector else element


def parts_of(values: Sequence[Value]) -> list[Expr]:
    """The nodes that a loop or a branch carries for these values."""
    parts: list[Expr] = []
    for value in values:
        if isinstance(value, Expr):
            parts += elements(value) if is_mask(value.type) else [value]
        elif isinstance(value.base, Expr):
            parts += [value.base, value.offset, *value.sizes, *value.strides]
        else:
            raise Refused("a private array cannot be the value of a loop, a branch or a select")
    return parts


def from_parts(models: Sequence[Value], parts: Iterator[Expr]) -> list[Value]:
    """The inverse of `parts_of(models)`, with other nodes."""
    values: list[Value] = []
    for model in models:
        if isinstance(model, Memref):
            base, offset = next(parts), next(parts)
            sizes, strides = ([next(parts) for _ in model.sizes] for _ in range(2))
            values.append(Memref(base, model.element, offset, sizes, strides))
        elif is_mask(model.type):
            values.append(from_elements([next(parts) for _ in range(model.type.count)]))
        else:
            values.append(next(parts))
    return values


def zeros_like(values: Sequence[Value]) -> list[Value]:
    return from_parts(values, (constant(0, part.type) for part in parts_of(values)))
