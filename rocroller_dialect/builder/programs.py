"""`Kernel` and `Function`, which gather values and write them as xDSL operations."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import prod
from typing import Any, Literal, NamedTuple, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Operation, Region, SSAValue

from ..core.datatypes import VOID, Type
from ..core.errors import Error
from ..core.operators import LARGEST_GRID
from ..graph import body
from ..graph.expr import Expr, node
from ..graph.scopes import START
from ..graph.write import operations, write_kernel
from ..ops import KernelOp
from ..ops.parsing import verify
from ..ops.places import set_place
from ..ops.types import to_xdsl
from . import nodes, types
from .caller import caller
from .control import ControlFlow
from .lds import LdsArray
from .recorder import notes_of
from .value import Operand, Value, build

_MOST_ALIGNMENT = 64
"""In bytes, of an LDS array."""


class Axes(NamedTuple):
    x: Value
    y: Value
    z: Value


class _Program(ControlFlow, ABC):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = nodes.text(name, "a name")
        self._arguments: dict[str, Value] = {}
        self._place = caller()

    def arg(
        self, name: str, t: Type, range: tuple[int, int] | None = None, multiple_of: int = 1, noalias: bool = False
    ) -> Value:
        """A command argument, with its promises. The ends of `range` are both included."""
        bounds = None if range is None else nodes.promised_range(range)
        attrs = (nodes.text(name, "a name"), bounds, nodes.whole_number(multiple_of, "multiple_of", 1), bool(noalias))
        value = self._leaf("command_arg", types.checked(t), attrs)
        if SSAValue.is_valid_name(name):
            value._note = value._note._replace(name=name)
        if self._arguments.setdefault(name, value)._expr is not value._expr:
            raise Error(f"'{name}' was declared with another type or other promises", caller())
        return self._arguments[name]

    def define_tag(self, number: int, value: Value) -> None:
        """Binds the value that `tag(number, ...)` stands for."""
        if len(self._recorder.blocks) > 1:
            raise Error("a tag is defined outside every loop and branch", caller())
        self._effect("define_tag", [value], nodes.whole_number(number, "a tag"))

    def _leaf(self, op: str, t: Type, attrs: tuple[Any, ...]) -> Value:
        """A value that can be used anywhere, wherever it is asked for."""
        value = build(nodes.checked, node(op, t, (), attrs), owner=self._recorder)
        value._block = None
        return value

    def _effect(self, op: str, operands: Sequence[Operand], attribute: Any, has_result: bool = False) -> Value:
        def make(*given: Any) -> Expr:
            args = tuple(map(nodes.typed, given))
            return nodes.checked(node(op, args[0].type if has_result else VOID, args, (attribute,)))

        return self._recorder.put(build(make, *operands, owner=self._recorder))

    def module(self) -> ModuleOp:
        """A new, verified module that holds this alone."""
        return module(self)

    def __str__(self) -> str:
        return str(self.module().body.block.first_op)

    def _body(self, kept: Sequence[Value], last: Expr | None = None) -> body.Body:
        """All that was built, and then the effect `last`."""
        recorder, arguments = self._recorder, list(self._arguments.values())
        top = recorder.block
        if len(recorder.blocks) > 1:
            raise Error(f"this {top.kind} has not ended yet, so there is no module to give", top.place)
        roots = [*top.region.effects, *([last.anchored(top.region.anchor)] if last else [])]
        graph = body.Body(roots, notes_of([*arguments, *recorder.kept, *kept]), declared=[a._expr for a in arguments])
        recorder.resolve_invariants(graph)
        return graph

    @abstractmethod
    def _operation(self) -> Operation: ...


class Kernel(_Program):
    """An `rrexpr.kernel`. A size is one number, or up to three."""

    def __init__(
        self, name: str, workgroup_size: int | Sequence[int], max_workgroups: int | Sequence[int] | None = None
    ) -> None:
        super().__init__(name)
        self._size = _triple(workgroup_size, "workgroup_size")
        self._limit = None if max_workgroups is None else _triple(max_workgroups, "max_workgroups")
        self._grid: list[Value] = []
        self._allocations = itertools.count()
        self.workitem_id = self._ids("workitem_id", self._size)
        self.workgroup_id = self._ids("workgroup_id", self._limit or (LARGEST_GRID,) * 3)
        self.module()

    def workgroups(self, x: Operand, y: Operand = 1, z: Operand = 1) -> None:
        """Sets the grid, from `ui32` values that are known at launch."""
        counts = (count._now()._as_usual() if isinstance(count, Value) else count for count in (x, y, z))
        self._grid = [build(nodes.typed, count, types.ui32, owner=self._recorder) for count in counts]

    def lds(self, t: Type, shape: int | Sequence[int], name: str | None = None) -> LdsArray:
        """An array that the workgroup shares, and that starts undefined. It is aligned for views of up to 64 bytes."""
        given = shape if isinstance(shape, list | tuple) and shape else [shape]
        extents = tuple(nodes.whole_number(extent, "an LDS array's extent", 1) for extent in given)
        pointer = types.pointer(t, "lds")
        row = extents[-1] * t.size
        attrs = (prod(extents), min(row & -row, _MOST_ALIGNMENT), next(self._allocations))
        first = self._leaf("alloc_lds", pointer, attrs)
        return LdsArray(first if name is None else first.named(name), extents)

    def barrier(self, lds_only: bool = False) -> None:
        """Waits for the whole workgroup, and orders its accesses to LDS and, unless `lds_only`, to global memory."""
        self._effect("barrier", [], bool(lds_only))

    def workgroup_reduce(self, combiner: Literal["add", "min", "max"], value: Operand) -> Value:
        """All of the workgroup's values combined, in every work-item. It does not order other accesses."""
        return self._effect("workgroup_reduce", [value], nodes.word(combiner, "combiner"), has_result=True)

    def _ids(self, op: str, extents: Sequence[int]) -> Axes:
        return Axes(*(self._leaf(op, types.ui32, pair) for pair in zip("xyz", extents)))

    def _operation(self) -> Operation:
        op, graph = KernelOp(self.name, self._size, self._limit), self._body(self._grid)
        graph.kernel = body.Launch(self.name, self._size, grid=tuple(count._expr for count in self._grid) or None)
        write_kernel(graph, op)
        return op


class Function(_Program):
    """A `func.func`: for `evaluate`, for the passes, or to compile as a fragment."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._block = Block()
        self._parameters: list[Expr] = []
        self._results: list[Value] = []

    def parameter(self, name: str, t: Type) -> Value:
        """The next parameter: an unknown value that may differ from lane to lane."""
        argument = self._block.insert_arg(to_xdsl(types.checked(t)), len(self._block.args))
        if SSAValue.is_valid_name(nodes.text(name, "a name")):
            argument.name_hint = name
        self._parameters.append(node("value", t, (), (argument, START)))
        return Value(self._parameters[-1], (), self._recorder, None)

    def returns(self, *results: Operand) -> None:
        if len(self._recorder.blocks) > 1:
            raise Error(
                "a function returns outside every loop and branch: set a k.var there, and return that", caller()
            )
        self._results = [build(nodes.typed, result, owner=self._recorder) for result in results]

    def _operation(self) -> Operation:
        # The writer replaces these stand-ins by the results.
        stand_ins = Block(arg_types=[to_xdsl(result.type) for result in self._results]).args
        end = node("foreign", VOID, tuple(result._expr for result in self._results), (ReturnOp(*stand_ins), stand_ins))
        graph, block = self._body(self._results, end), Block(arg_types=self._block.arg_types)
        for expr, old, new in zip(self._parameters, self._block.args, block.args):
            graph.outer[expr], new.name_hint = new, old.name_hint
        block.add_ops(operations(graph))
        return FuncOp(self.name, (block.arg_types, [each.type for each in stand_ins]), Region(block))


def module(*parts: _Program) -> ModuleOp:
    """A new, verified module of kernels and functions."""
    if not all(isinstance(part, _Program) for part in parts):
        raise Error("a module is made of Kernels and Functions", caller())
    result = ModuleOp([])
    for part in parts:
        result.body.block.add_op(op := part._operation())
        set_place(op, part._place)
    verify(result)
    return result


def _triple(size: Any, what: str) -> tuple[int, int, int]:
    extents = list(size) if isinstance(size, list | tuple) else [size]
    if not 1 <= len(extents) <= 3:
        raise Error(f"{what} has one to three numbers, not {len(extents)}", caller())
    return cast(tuple[int, int, int], (*(nodes.whole_number(extent, what, 1) for extent in extents), 1, 1)[:3])
