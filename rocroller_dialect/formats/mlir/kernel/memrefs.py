"""Where memrefs come from: allocations, globals, and views of others."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import cast

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, NoneAttr, UnitAttr
from xdsl.ir import Attribute, Operation

from ....core.datatypes import LONGEST_VECTOR, Space, pointer, vector
from ....graph.expr import Expr, constant, node
from ..affine import merged
from ..arith_meanings import constant_of
from ..elements import elements
from ..properties import attribute_of, name_of, number_of, numbers_of, segments_of
from ..signless import with_type
from .symbols import look_up
from .translator import Translator, converts
from .values import Memref, PrivateArray, Refused, Value, row_major, space_of, static_layout, stored_as, times
from .vectors import picked

_WIDEST_ACCESS = 16


def _laid_out(t: Translator, memref: Attribute) -> tuple[Memref, int]:
    """A view for a type that states all its numbers, as yet of nothing, and how many elements it spans."""
    if not isinstance(memref, MemRefType):
        raise Refused(f"{memref} is not a memref of known rank")
    (strides, offset), shape = static_layout(memref), memref.get_shape()
    known = [stride for stride in strides if stride is not None and stride >= 0]
    if DYNAMIC_INDEX in shape or offset is None or len(known) < len(strides):
        raise Refused(f"the size of {memref} must be a constant")
    span = offset + 1 + sum((size - 1) * stride for size, stride in zip(shape, known)) if math.prod(shape) else 1
    sizes, steps = ([constant(number, t.index) for number in numbers] for numbers in (shape, known))
    element = t.type_of(memref.element_type)
    return Memref(PrivateArray(element, span), element, constant(offset, t.index), sizes, steps), span


def shared_array(t: Translator, memref: Attribute, alignment: int) -> Memref:
    view, count = _laid_out(t, memref)
    stored = stored_as(view.element)
    # As in LLVM, an array is aligned for the widest access that fits in it.
    alignment = max(alignment, min(_WIDEST_ACCESS, 1 << (count * stored.size).bit_length() - 1))
    return replace(
        view, base=node("alloc_lds", pointer(stored, Space.LDS), (), (count, alignment, next(t.allocations)))
    )


def private_array(t: Translator, memref: Attribute) -> Memref:
    view, count = _laid_out(t, memref)
    assert isinstance(view.base, PrivateArray)
    stored_as(view.element)
    if count > LONGEST_VECTOR:
        raise Refused(f"a private array lives in registers, so it may have {LONGEST_VECTOR} elements at most")
    t.arrays[view.base] = (constant(0, view.element),) * count
    return view


@converts("memref.alloc", "memref.alloca")
def _allocate(t: Translator, op: Operation) -> Sequence[Value]:
    memref, earlier = op.results[0].type, t.values.get(op.results[0])
    if isinstance(earlier, Memref) and earlier.base in t.arrays:  # Its contents are undefined, so it may serve again.
        return [earlier]
    space = space_of(memref) if isinstance(memref, MemRefType) else ""
    if space == "workgroup":
        return [shared_array(t, memref, number_of(op, "alignment", 1))]
    if space == "private" or name_of(op) == "memref.alloca":
        return [private_array(t, memref)]
    raise Refused("a kernel can allocate only workgroup and private memory")


@converts("memref.dealloc")
def _deallocate(t: Translator, op: Operation) -> Sequence[Value]:
    base = t.memref(op.operands[0]).base
    if isinstance(base, Expr) and base.type.space is not Space.LDS:
        raise Refused("a kernel cannot free global memory")
    return []


@converts("memref.get_global")
def _global(t: Translator, op: Operation) -> Sequence[Value]:
    found, memref = look_up(op, attribute_of(op, "name")), op.results[0].type
    contents = attribute_of(found, "initial_value")
    has_contents = not (contents is None or isinstance(contents, UnitAttr))
    if isinstance(memref, MemRefType) and space_of(memref) == "workgroup" and not has_contents:
        if found not in t.globals:
            t.globals[found] = shared_array(t, memref, number_of(found, "alignment", 1))
        return [t.globals[found]]
    if attribute_of(found, "constant") is None or not isinstance(getattr(memref, "layout", None), NoneAttr):
        raise Refused("a global must be a small constant, or workgroup memory that is uninitialized")
    view = private_array(t, memref)
    assert isinstance(view.base, PrivateArray)
    if (table := constant_of(contents, vector(view.base.count, view.element))) is None:
        raise Refused("its contents are not numbers")
    t.arrays[view.base] = tuple(elements(table))
    return [view]


@converts("memref.dim")
def _dimension(t: Translator, op: Operation) -> Sequence[Value]:
    return [picked(t.memref(op.operands[0]).sizes, with_type(t.read(op.operands[1:])[0], t.index))]


@converts("memref.cast", "memref.memory_space_cast", "memref.assume_alignment")
def _same(t: Translator, op: Operation) -> Sequence[Value]:
    """What the result's type adds is taken in as it is bound. `signature.py` reads the alignments."""
    return [t.memref(op.operands[0])][: len(op.results)]


def _offsets_sizes_strides(t: Translator, op: Operation) -> list[list[Expr]]:
    groups = zip(("offsets", "sizes", "strides"), segments_of(op)[1:], strict=True)
    return [merged(numbers_of(op, f"static_{name}"), t.read(operands), t.index) for name, operands in groups]


@converts("memref.subview")
def _subview(t: Translator, op: Operation) -> Sequence[Value]:
    source, (offsets, sizes, steps) = t.memref(op.operands[0]), _offsets_sizes_strides(t, op)
    # The result may lack axes of size 1. Which of several it lacks makes no difference, as their index is 0.
    wanted = list(cast(MemRefType, op.results[0].type).get_shape())
    kept: list[int] = []
    for axis, size in enumerate(numbers_of(op, "static_sizes")):
        if size != 1 or wanted[len(kept) : len(kept) + 1] == [1]:
            kept.append(axis)
    strides = [times(source.strides[axis], steps[axis]) for axis in kept]
    return [replace(source, offset=source.position(offsets), sizes=[sizes[axis] for axis in kept], strides=strides)]


@converts("memref.reinterpret_cast")
def _reinterpret(t: Translator, op: Operation) -> Sequence[Value]:
    (offset,), sizes, strides = _offsets_sizes_strides(t, op)
    return [replace(t.memref(op.operands[0]), offset=offset, sizes=sizes, strides=strides)]


@converts("memref.extract_strided_metadata")
def _metadata(t: Translator, op: Operation) -> Sequence[Value]:
    source = t.memref(op.operands[0])
    whole = replace(source, offset=constant(0, t.index), sizes=(), strides=())
    return [whole, source.offset, *source.sizes, *source.strides]


def _groups(op: Operation) -> list[list[int]]:
    return [[axis.value.data for axis in group] for group in attribute_of(op, "reassociation")]


@converts("memref.collapse_shape")
def _collapse(t: Translator, op: Operation) -> Sequence[Value]:
    source, groups = t.memref(op.operands[0]), _groups(op)
    sizes = [reduce(times, [source.sizes[axis] for axis in group]) for group in groups]
    # An axis of size 1 may have any stride.
    innermost = [max(group, key=lambda axis: (source.sizes[axis].value != 1, axis)) for group in groups]
    return [replace(source, sizes=sizes, strides=[source.strides[axis] for axis in innermost])]


@converts("memref.expand_shape")
def _expand(t: Translator, op: Operation) -> Sequence[Value]:
    source = t.memref(op.operands[0])
    sizes = merged(numbers_of(op, "static_output_shape"), t.read(op.operands[1:]), t.index)
    strides: list[Expr] = []
    for group, stride in zip(_groups(op), source.strides, strict=True):
        strides += row_major([sizes[axis] for axis in group], stride)
    return [replace(source, sizes=sizes, strides=strides or [constant(1, t.index)] * len(sizes))]
