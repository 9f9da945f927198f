"""`convert-gpu-to-rrexpr`."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from xdsl.context import Context
from xdsl.dialects import gpu
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    DenseArrayBase,
    IntegerAttr,
    MemRefType,
    ModuleOp,
    NoneAttr,
    StridedLayoutAttr,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from ...core.datatypes import UI32, VOID, Type, integer, pointer
from ...core.errors import Error, UnsupportedError
from ...graph.body import LARGEST_GRID, Body, Launch, Note
from ...graph.expr import TRUE, Expr, constant, fold, node, select
from ...graph.scopes import TOP, Anchor
from ...graph.write import write_kernel
from ...ops import KernelOp
from ...ops.attributes import text_of
from ...ops.places import place_of
from . import subgroups
from .arith_meanings import NAMES, alike, apply_map, attribute_of, constant_of, name_of, translate
from .signless import carrier, resized, with_sign, with_type

MOST_UNROLLED = 200_000
"""Operations in a kernel, once its loops are unrolled."""
_AXES = "xyz"
_GRID_ARGUMENTS = tuple(node("command_arg", UI32, (), (f"grid_{axis}", (1, LARGEST_GRID), 1, False)) for axis in _AXES)


@dataclass(frozen=True)
class GpuToRrexpr(ModulePass):
    """Turns each `gpu.func` kernel into an `rrexpr.kernel`, or refuses it by the name of what stands in the way.

    `workgroup_size` serves kernels that have no `known_block_size`. `index_bitwidth=32` makes `index` 32 bits wide,
    which gives shorter code and is right while every offset fits.
    """

    name = "convert-gpu-to-rrexpr"

    workgroup_size: tuple[int, ...] = ()
    index_bitwidth: Literal[32, 64] = 64

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        functions = [inner for inner in op.walk() if isinstance(inner, gpu.FuncOp) and _is_kernel(inner)]
        names = [function.sym_name.data for function in functions]
        for function, name in zip(functions, names):
            container = function.parent_op()
            assert isinstance(container, gpu.ModuleOp) and container.parent is not None
            unique = name if names.count(name) == 1 else f"{container.sym_name.data}_{name}"
            container.parent.insert_op_before(self._convert(function, unique), container)
            Rewriter.erase_op(function)
            if container.body.block.is_empty:
                Rewriter.erase_op(container)

    def _convert(self, function: gpu.FuncOp, name: str) -> KernelOp:
        size = _known(function, "known_block_size") or (self.workgroup_size and (*self.workgroup_size, 1, 1)[:3])
        if not size or len(self.workgroup_size) > 3:
            hint = f"give it a known_block_size, or use {self.name}{{workgroup_size=256,1,1}}"
            raise Error(f"the workgroup size of @{name} is not known: {hint}", place_of(function))
        grid = _known(function, "known_grid_size")
        result = KernelOp.of(name, size, grid)
        result.location = function.location
        result.check()
        kernel = Launch(name, result.workgroup_size, result.max_workgroups)
        kernel.grid = tuple(constant(count, UI32) for count in grid) if grid else None
        write_kernel(_Translator(kernel, self.index_bitwidth).function(function), result)
        return result


def _is_kernel(function: gpu.FuncOp) -> bool:
    return function.kernel is not None or "gpu.kernel" in function.attributes


def _known(function: gpu.FuncOp, name: str) -> tuple[int, ...] | None:
    found = attribute_of(function, name) or attribute_of(function, f"gpu.{name}")
    return tuple(map(int, found.get_values())) if isinstance(found, DenseArrayBase) else None


class _Memref(NamedTuple):
    base: Expr
    sizes: list[Expr]
    strides: list[Expr]
    offset: Expr


class _Refused(Exception):
    """Why the operation at hand cannot be converted."""


class _Translator:
    """Flattens a function into one graph: a branch becomes guards and selects, and a loop is unrolled."""

    def __init__(self, kernel: Launch, index_bits: int) -> None:
        self._kernel, self._body = kernel, Body(kernel=kernel)
        self._index = integer(index_bits, signed=True)
        self._values: dict[SSAValue, Expr] = {}
        self._memrefs: dict[SSAValue, _Memref] = {}
        self._guard = TRUE
        self._position = 0

    def function(self, function: gpu.FuncOp) -> Body:
        try:
            if len(function.body.blocks) != 1:
                raise _Refused("it has more than one block")
            self._parameters(function)
            self._block(function.body.block)
            # A kernel that reads the grid takes it as arguments, and is launched by them.
            if not set(self._body.nodes()).isdisjoint(_GRID_ARGUMENTS):
                self._kernel.grid = tuple(self._declare(each.attrs[0], UI32, each.attrs[1]) for each in _GRID_ARGUMENTS)
        except _Refused as reason:
            raise UnsupportedError(f"cannot convert @{self._kernel.name}: {reason}", place_of(function)) from None
        return self._body

    def _carrier(self, t: Attribute) -> Type:
        if found := carrier(t, True, self._index.bits):
            return found
        raise _Refused(f"rrexpr has no type for {t}")

    def _declare(self, name: str, t: Type, bounds: tuple[int, int] | None = None, noalias: bool = False) -> Expr:
        if name in self._kernel.signature:
            raise _Refused(f"two of its arguments would be named '{name}'")
        argument = self._kernel.signature[name] = node("command_arg", t, (), (name, bounds, 1, noalias))
        self._body.declared.append(argument)
        self._body.notes[argument] = Note(name=name)
        return argument

    def _parameters(self, function: gpu.FuncOp) -> None:
        parameters = function.body.block.args
        hints = [parameter.name_hint for parameter in parameters]
        listed = attribute_of(function, "arg_attrs")
        for parameter, hint in zip(parameters, hints):
            name = hint if hint and hints.count(hint) == 1 else f"arg{parameter.index}"
            if isinstance(parameter.type, MemRefType):
                noalias = listed is not None and "llvm.noalias" in listed.data[parameter.index].data
                self._memrefs[parameter] = self._memref(name, parameter.type, noalias)
            else:
                self._values[parameter] = self._declare(name, self._carrier(parameter.type))

    def _memref(self, name: str, t: MemRefType, noalias: bool) -> _Memref:
        element = self._carrier(t.element_type)
        is_global = isinstance(t.memory_space, NoneAttr) or re.match(r"[01] :|.*<global>", str(t.memory_space))
        if element.bits % 8 or not is_global or not isinstance(t.layout, NoneAttr | StridedLayoutAttr):
            raise _Refused(f"{t} is not a strided array of whole bytes in global memory")
        base = self._declare(name, pointer(element), noalias=noalias)

        def part(known: int | None, suffix: str, bounds: tuple[int, int] | None = None) -> Expr:
            if known is None or known == DYNAMIC_INDEX:
                return self._declare(f"{name}_{suffix}", self._index, bounds)
            return constant(known, self._index)

        sizes = [part(size, f"size{axis}", (0, self._index.max)) for axis, size in enumerate(t.get_shape())]
        if isinstance(t.layout, StridedLayoutAttr):
            strides = [part(stride, f"stride{axis}") for axis, stride in enumerate(t.layout.get_strides())]
        else:
            strides = [constant(1, self._index)]
            for size in reversed(sizes[1:]):
                strides.insert(0, _product(strides[0], size))
        return _Memref(base, sizes, strides, part(t.get_offset(), "offset"))

    def _block(self, block: Block) -> list[Expr]:
        """The operands of the block's terminator."""
        for op in block.ops:
            self._position += 1
            try:
                if self._position > MOST_UNROLLED:
                    raise _Refused(f"the kernel would have more than {MOST_UNROLLED:,} operations")
                if op.next_op is None:
                    return self._read(op.operands)
                for result, expr in zip(op.results, self._operation(op)):
                    expr = self._values[result] = fold(expr) or expr
                    self._note(expr, op, result.name_hint)
            except _Refused as reason:
                raise UnsupportedError(f"cannot convert {name_of(op)}: {reason}", place_of(op)) from None
        return []

    def _note(self, expr: Expr, op: Operation, name: str | None = None) -> None:
        comment = text_of(op.attributes.get("comment"))
        self._body.notes.setdefault(expr, Note(self._position, place_of(op), name, (comment,) if comment else ()))

    def _read(self, operands: Sequence[SSAValue]) -> list[Expr]:
        if any(operand not in self._values for operand in operands):
            raise _Refused("an operand is a memref, or is not defined before it")
        return [self._values[operand] for operand in operands]

    def _operation(self, op: Operation) -> Sequence[Expr]:
        name = name_of(op)
        if name in _HANDLERS:
            return _HANDLERS[name](self, op)
        if name not in NAMES or not op.results:
            raise _Refused("rrexpr has no such operation")
        if results := translate(op, self._read(op.operands), [self._carrier(t) for t in op.result_types]):
            return results
        raise _Refused(f"rrexpr does not have it in this form, on {', '.join(map(str, op.operand_types))}")

    def _constant(self, op: Operation) -> Sequence[Expr]:
        if value := constant_of(attribute_of(op, "value"), self._carrier(op.results[0].type)):
            return [value]
        raise _Refused("its value is not a number")

    def _identifier(self, op: Operation) -> Sequence[Expr]:
        axis = _AXES.index(attribute_of(op, "dimension").data) if attribute_of(op, "dimension") else 0
        size, most = self._kernel.workgroup_size[axis], self._kernel.max_workgroups[axis]

        def widened(value: Expr) -> Expr:
            return with_sign(resized(value, self._index), True)

        item = widened(node("workitem_id", UI32, (), (_AXES[axis], size)))
        group = widened(node("workgroup_id", UI32, (), (_AXES[axis], most)))
        match name_of(op).removeprefix("gpu."):
            case "thread_id":
                value = item
            case "block_id":
                value = group
            case "global_id":
                value = group * size + item
            case "block_dim":
                value = constant(size, self._index)
            case "grid_dim":
                value = widened((self._kernel.grid or _GRID_ARGUMENTS)[axis])
            case name:
                value = widened(subgroups.identifier(name, self._kernel.workgroup_size))
        bound = attribute_of(op, "upper_bound")
        if isinstance(bound, IntegerAttr) and name_of(op).endswith("_id"):
            value = value.assume(0, bound.value.data - 1)
        return [value]

    def _array(self, value: SSAValue) -> _Memref:
        if value not in self._memrefs:
            raise _Refused("its memref is not an argument of the kernel")
        return self._memrefs[value]

    def _address(self, op: Operation, operands: Sequence[SSAValue]) -> tuple[Expr, Expr]:
        array, indices = self._array(operands[0]), self._read(operands[1:])
        if affine_map := attribute_of(op, "map"):
            indices = apply_map(affine_map.data, indices, self._index)
        total = array.offset
        for index, stride in zip(indices, array.strides):
            term = _product(with_sign(index, True), stride)
            total = term if total.value == 0 else total + term
        return array.base, total

    def _load(self, op: Operation) -> Sequence[Expr]:
        base, index = self._address(op, op.operands)
        t = base.type.inner
        return [
            node("load", t, (base, index, self._guard, constant(0, t)), (False, Anchor(TOP, len(self._body.roots))))
        ]

    def _store(self, op: Operation) -> Sequence[Expr]:
        base, index = self._address(op, op.operands[1:])
        value = with_type(self._read(op.operands[:1])[0], base.type.inner)
        self._body.roots.append(
            node("store", VOID, (value, base, index, self._guard), (False, Anchor(TOP, len(self._body.roots))))
        )
        self._note(self._body.roots[-1], op)
        return []

    def _dimension(self, op: Operation) -> Sequence[Expr]:
        sizes, axis = self._array(op.operands[0]).sizes, self._read(op.operands[1:])[0].value
        if axis is None or not 0 <= axis < len(sizes):
            raise _Refused("the dimension must be a constant below the rank")
        return [sizes[axis]]

    def _branch(self, op: Operation) -> Sequence[Expr]:
        outer, condition = self._guard, self._read(op.operands)[0]
        sides = []
        for region, taken in zip(op.regions, (condition, ~condition)):
            self._guard = taken if outer is TRUE else outer & taken
            sides.append(self._block(region.block) if region.blocks else [])
        self._guard = outer
        return [select(condition, *alike(*pair)) for pair in zip(*sides)]

    def _loop(self, op: Operation) -> Sequence[Expr]:
        operands, block = self._read(op.operands), op.regions[0].block
        signed = attribute_of(op, "unsignedCmp") is None
        start, stop, step = (with_sign(bound, signed).value for bound in operands[:3])
        if start is None or stop is None or step is None or step <= 0:
            raise _Refused("a kernel has no loops, so its bounds must be constants that let it be unrolled")
        carried = operands[3:]
        for counter in range(start, stop, step):
            self._values.update(zip(block.args, [constant(counter, operands[0].type), *carried]))
            carried = self._block(block)
        return carried

    def _shuffle(self, op: Operation) -> Sequence[Expr]:
        return subgroups.shuffle(_keyword(attribute_of(op, "mode")), *self._read(op.operands))

    def _reduce(self, op: Operation) -> Sequence[Expr]:
        size, stride = (attribute_of(op, f"cluster_{name}") for name in ("size", "stride"))
        cluster = size and (size.value.data, stride.value.data if stride else 1)
        kind, value = _keyword(attribute_of(op, "op")), self._read(op.operands)[0]
        if math.prod(self._kernel.workgroup_size) % 32 or not (
            result := subgroups.reduce(kind, value, self._guard, cluster)
        ):
            raise _Refused(f"it needs a workgroup of whole waves, and '{kind}' to be defined on {value.type}")
        return [result]


def _product(a: Expr, b: Expr) -> Expr:
    return b if a.value == 1 else a if b.value == 1 else fold(a * b) or a * b


def _keyword(attribute: Any) -> str:
    """The last word of `#gpu<shuffle_mode xor>`, whether or not xDSL knows the attribute."""
    return str(attribute).removesuffix(">").split()[-1]


_IDENTIFIERS = ("thread_id", "block_id", "global_id", "block_dim", "grid_dim", *subgroups.IDENTIFIERS)
_HANDLERS: dict[str, Callable[[_Translator, Operation], Sequence[Expr]]] = {
    **{f"gpu.{name}": _Translator._identifier for name in _IDENTIFIERS},
    "arith.constant": _Translator._constant,
    "memref.load": _Translator._load,
    "affine.load": _Translator._load,
    "memref.store": _Translator._store,
    "affine.store": _Translator._store,
    "memref.dim": _Translator._dimension,
    "scf.if": _Translator._branch,
    "scf.for": _Translator._loop,
    "gpu.shuffle": _Translator._shuffle,
    "gpu.subgroup_reduce": _Translator._reduce,
}
