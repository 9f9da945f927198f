"""A function's parameters as command arguments, with the promises that hold for the whole launch.

An operation promises something only where it runs. Those at the top level of the first block run in every work-item,
so their promises become the kernel's. Any other stays with the value that it is made of.
"""

import re
from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import DYNAMIC_INDEX, IntegerAttr, MemRefType, StridedLayoutAttr
from xdsl.ir import Attribute, BlockArgument, Operation

from ....core.datatypes import Kind, Type, integer, pointer
from ....core.facts import Interval
from ....graph.body import LARGEST_GRID, Note
from ....graph.expr import Expr, constant, node
from ....graph.nodes import CommandArg
from ..properties import attribute_of, name_of, number_of
from .identifiers import axis_of
from .memrefs import private_array, shared_array
from .translator import Translator
from .values import Memref, Refused, Value, row_major, space_of, static_layout, stored_as


def largest_grid(function: Operation) -> tuple[int, ...] | None:
    most = [LARGEST_GRID] * 3
    for op in function.regions[0].blocks[0].ops:
        if name_of(op) in ("gpu.block_id", "gpu.grid_dim"):
            most[axis_of(op)] = min(most[axis_of(op)], number_of(op, "upper_bound", LARGEST_GRID))
    return tuple(most) if min(most) < LARGEST_GRID else None


def declare(t: Translator, argument: Expr) -> Expr:
    assert isinstance(argument, CommandArg)
    name = argument.name
    if name in t.kernel.signature:
        raise Refused(f"two of its arguments would be named '{name}'")
    t.kernel.signature[name] = argument
    t.body.declared.append(argument)
    t.body.notes[argument] = Note(name=name)
    return argument


def _argument(
    t: Translator, name: str, type_: Type, bounds: Interval | None = None, multiple_of: int = 1, noalias: bool = False
) -> Expr:
    return declare(t, node("command_arg", type_, (), (name, bounds, multiple_of, noalias)))


def _attributes(function: Operation, name: str, position: int) -> Mapping[str, Attribute]:
    listed = attribute_of(function, name)
    return listed.data[position].data if listed is not None and position < len(listed.data) else {}


def _alignment(attributes: Mapping[str, Attribute]) -> int:
    found = attributes.get("llvm.align")
    return found.value.data if isinstance(found, IntegerAttr) else 1


def _range(attributes: Mapping[str, Attribute], t: Type) -> Interval | None:
    """LLVM's range leaves out its upper end, and may wrap around, which ours cannot."""
    text = str(attributes.get("llvm.range")).replace(" ", "")
    found = re.fullmatch(r"#llvm.constant_range<i(\d+),(-?\d+),(-?\d+)>", text)
    if not found or t.kind not in Kind.INT or not t.bits <= int(found[1]) <= 64:
        return None
    stated = integer(int(found[1]), t.is_signed)
    low, high = stated.wrap(int(found[2])), stated.wrap(int(found[3]) - 1)
    low, high = max(low, t.min), min(high, t.max)
    return (low, high) if low <= high and (low, high) != (t.min, t.max) else None


def _assumed_alignment(parameter: BlockArgument) -> int:
    users = [use.operation for use in parameter.uses if use.operation.parent is parameter.owner]
    return max((number_of(op, "alignment") for op in users if name_of(op) == "memref.assume_alignment"), default=1)


def _memref(t: Translator, name: str, parameter: BlockArgument, attributes: Mapping[str, Attribute]) -> Memref:
    memref = parameter.type
    assert isinstance(memref, MemRefType)
    if space_of(memref) != "global":
        raise Refused(f"{memref} is not in global memory")
    element, (strides, offset) = t.type_of(memref.element_type), static_layout(memref)
    # `assume_alignment` speaks of the first element, which is the pointer's only with no offset.
    alignment = max(_alignment(attributes), _assumed_alignment(parameter) if offset == 0 else 1)
    base = _argument(t, name, pointer(stored_as(element)), None, alignment, "llvm.noalias" in attributes)

    def part(known: int | None, suffix: str, bounds: Interval | None = None) -> Expr:
        if known is None or known == DYNAMIC_INDEX:
            return _argument(t, f"{name}_{suffix}", t.index, bounds)
        return constant(known, t.index)

    sizes = [part(size, f"size{axis}", (0, t.index.max)) for axis, size in enumerate(memref.get_shape())]
    if isinstance(memref.layout, StridedLayoutAttr):
        steps = [part(stride, f"stride{axis}") for axis, stride in enumerate(strides)]
    else:
        steps = [_not_negative(stride) for stride in row_major(sizes, constant(1, t.index))]
    return Memref(base, element, part(offset, "offset"), sizes, steps)


def _not_negative(product: Expr) -> Expr:
    """A product of sizes fits an index if the array has any element."""
    return product.assume(0, product.type.max)


def _parameter(t: Translator, function: Operation, parameter: BlockArgument, name: str) -> Value:
    attributes = _attributes(function, "arg_attrs", parameter.index)
    if isinstance(parameter.type, MemRefType):
        return _memref(t, name, parameter, attributes)
    type_ = t.type_of(parameter.type)
    if type_.is_vector and type_.inner.bits == 1:
        raise Refused(f"rrexpr has no type for {parameter.type}")
    return _argument(t, name, type_, _range(attributes, type_))


def arguments_of(t: Translator, function: Operation) -> Sequence[Value]:
    """For the arguments of the first block: the parameters, then workgroup memory, then private memory."""
    block = function.regions[0].blocks[0]
    count, shared = len(attribute_of(function, "function_type").inputs), number_of(function, "workgroup_attributions")
    hints = [parameter.name_hint for parameter in block.args[:count]]
    names = [hint if hint and hints.count(hint) == 1 else f"arg{n}" for n, hint in enumerate(hints)]
    values = [_parameter(t, function, *pair) for pair in zip(block.args, names)]
    for n, tile in enumerate(block.args[count : count + shared]):
        array = shared_array(t, tile.type, _alignment(_attributes(function, "workgroup_attrib_attrs", n)))
        assert isinstance(array.base, Expr)
        t.note(array.base, function, tile.name_hint)
        values.append(array)
    return values + [private_array(t, own.type) for own in block.args[count + shared :]]
