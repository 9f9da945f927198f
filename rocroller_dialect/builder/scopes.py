"""`Kernel` and `Function`, which gather values and write them as xDSL operations."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Block, Operation, Region, SSAValue

from ..core.datatypes import VOID, Type
from ..core.errors import Error
from ..core.operators import LARGEST_GRID
from ..graph import body
from ..graph.expr import Expr, node
from ..graph.scopes import START, TOP, Anchor
from ..graph.write import operations, write_kernel
from ..ops import KernelOp
from ..ops.parsing import verify
from ..ops.places import set_place
from ..ops.types import to_xdsl
from . import nodes, types
from .value import Operand, Value, build, condition_of, notes_of


class Axes(NamedTuple):
    x: Value
    y: Value
    z: Value


class _Scope(ABC):
    def __init__(self, name: str) -> None:
        self.name = nodes.text(name, "a name")
        self.effects: list[Value] = []
        self.conditions: list[Value] = []
        self._arguments: dict[str, Value] = {}
        self._place = nodes.caller()

    def arg(
        self, name: str, t: Type, range: tuple[int, int] | None = None, multiple_of: int = 1, noalias: bool = False
    ) -> Value:
        """A command argument, with its promises. The ends of `range` are both included."""
        bounds = None if range is None else nodes.promised_range(range)
        attrs = (nodes.text(name, "a name"), bounds, nodes.whole_number(multiple_of, "multiple_of", 1), bool(noalias))
        value = build(nodes.checked, node("command_arg", types.checked(t), (), attrs), scope=self)
        if self._arguments.setdefault(name, _hinted(value, name))._expr is not value._expr:
            raise Error(f"'{name}' was declared with another type or other promises", nodes.caller())
        return self._arguments[name]

    def define_tag(self, number: int, value: Value) -> None:
        """Binds the value that `tag(number, ...)` stands for."""
        attrs = (nodes.whole_number(number, "a tag"), Anchor(TOP, len(self.effects)))
        self.effects.append(build(lambda v: node("define_tag", VOID, (nodes.typed(v),), attrs), value, scope=self))

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """The loads and stores of the `with` block are made only where the condition holds."""
        self.conditions.append(build(nodes.typed, condition_of(self, condition), scope=self))
        try:
            yield
        finally:
            self.conditions.pop()

    def module(self) -> ModuleOp:
        """A new, verified module that holds this alone."""
        return module(self)

    def __str__(self) -> str:
        return str(self.module().body.block.first_op)

    def _body(self, *kept: Value) -> body.Body:
        arguments = list(self._arguments.values())
        notes = notes_of([*arguments, *self.effects, *kept])
        return body.Body([effect._expr for effect in self.effects], notes, declared=[a._expr for a in arguments])

    @abstractmethod
    def _operation(self) -> Operation: ...


class Kernel(_Scope):
    """An `rrexpr.kernel`. A size is one number, or up to three."""

    def __init__(
        self, name: str, workgroup_size: int | Sequence[int], max_workgroups: int | Sequence[int] | None = None
    ) -> None:
        super().__init__(name)
        self._size = _triple(workgroup_size, "workgroup_size")
        self._limit = None if max_workgroups is None else _triple(max_workgroups, "max_workgroups")
        self._grid: list[Value] = []
        self.workitem_id = self._ids("workitem_id", self._size)
        self.workgroup_id = self._ids("workgroup_id", self._limit or (LARGEST_GRID,) * 3)
        self.module()

    def workgroups(self, x: Operand, y: Operand = 1, z: Operand = 1) -> None:
        """Sets the grid, from `ui32` values that are known at launch."""
        self._grid = [build(nodes.typed, count, types.ui32, scope=self) for count in (x, y, z)]

    def _ids(self, op: str, extents: Sequence[int]) -> Axes:
        return Axes(*(build(node, op, types.ui32, (), pair, scope=self) for pair in zip("xyz", extents)))

    def _operation(self) -> Operation:
        op, graph = KernelOp.of(self.name, self._size, self._limit), self._body(*self._grid)
        graph.kernel = body.Launch(self.name, self._size, grid=tuple(count._expr for count in self._grid) or None)
        write_kernel(graph, op)
        return op


class Function(_Scope):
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
        return Value(self._parameters[-1], (), self)

    def returns(self, *results: Operand) -> None:
        self._results = [build(nodes.typed, result, scope=self) for result in results]

    def _operation(self) -> Operation:
        graph, block = self._body(*self._results), Block(arg_types=self._block.arg_types)
        for expr, old, new in zip(self._parameters, self._block.args, block.args):
            graph.outer[expr], new.name_hint = new, old.name_hint
        # The writer replaces these stand-ins by the results.
        stand_ins = Block(arg_types=[to_xdsl(result.type) for result in self._results]).args
        attrs = (ReturnOp(*stand_ins), stand_ins, Anchor(TOP, len(graph.roots)))
        graph.roots.append(node("foreign", VOID, tuple(result._expr for result in self._results), attrs))
        block.add_ops(operations(graph))
        return FuncOp(self.name, (block.arg_types, [each.type for each in stand_ins]), Region(block))


def module(*parts: _Scope) -> ModuleOp:
    """A new, verified module of kernels and functions."""
    if not all(isinstance(part, _Scope) for part in parts):
        raise Error("a module is made of Kernels and Functions", nodes.caller())
    result = ModuleOp([])
    for part in parts:
        result.body.block.add_op(op := part._operation())
        set_place(op, part._place)
    verify(result)
    return result


def _hinted(value: Value, name: str) -> Value:
    return value.named(name) if SSAValue.is_valid_name(name) else value


def _triple(size: Any, what: str) -> tuple[int, int, int]:
    extents = list(size) if isinstance(size, list | tuple) else [size]
    if not 1 <= len(extents) <= 3:
        raise Error(f"{what} has one to three numbers, not {len(extents)}", nodes.caller())
    return cast(tuple[int, int, int], (*(nodes.whole_number(extent, what, 1) for extent in extents), 1, 1)[:3])
