"""A function or a kernel, reduced to its inputs and to what one work-item does with them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xdsl.ir import Operation

from ....core.datatypes import Type
from ....graph.expr import Expr, postorder
from ....graph.nodes import Store
from ....ops import KernelOp
from ....ops.attributes import text_of


class Input(NamedTuple):
    """What a program has been promised of a value."""

    type: Type
    low: int
    high: int
    multiple_of: int = 1
    noalias: bool = False
    is_uniform: bool = False

    def admits(self, value: int) -> bool:
        return self.low <= value <= self.high and value % self.multiple_of == 0

    def unpromised(self) -> "Input":
        return Input(self.type, self.type.min, self.type.max, is_uniform=self.is_uniform)


class Event(NamedTuple):
    """What one work-item cannot follow alone: a loop, a barrier, an atomic or an operation across lanes.

    Two programs whose events are alike, and get equal operands, also get equal values from them.
    """

    kind: tuple[Any, ...]
    happens: Expr
    operands: tuple[Expr, ...]

    @property
    def shape(self) -> tuple[Any, ...]:
        return *self.kind, *(operand.type for operand in self.operands)


@dataclass
class Program:
    """Its graph has no regions: an access within a branch has the branch's condition.

    An input is a `positional_arg` whose attribute is a key of `inputs`. What an event gives is a `dataflow_tag`, or an
    operation across lanes whose last attribute is the event's number. The one attribute of a load or a store is its
    time: how many stores, atomics, barriers and ends of loops come before it.
    """

    name: str
    inputs: dict[str, Input] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)
    """How the source spells each parameter's key."""
    results: list[Expr] = field(default_factory=list)
    """What a function returns, or a kernel's grid."""
    stores: list[Store] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    conditions: list[Expr] = field(default_factory=list)
    """Those of branches, which must be defined."""
    unused: list[Expr] = field(default_factory=list)
    """Loads and promises whose value nothing needs, and which may fault all the same."""
    workgroup_size: tuple[int, int, int] | None = None
    runs_alone: bool = True
    """Whether one work-item can be run without the others, if values from other lanes are made up."""

    def nodes(self) -> list[Expr]:
        of_events = (expr for event in self.events for expr in (event.happens, *event.operands))
        return postorder([*self.stores, *self.results, *self.conditions, *of_events, *self.unused])


def definitions(module: Operation) -> dict[str, Operation]:
    """The kernels, and the functions that have a body. Namesakes are told apart by their modules, as `one::f`."""
    ops = [op for op in module.walk() if isinstance(op, KernelOp) or (op.name == "func.func" and op.regions[0].blocks)]
    namesakes = Counter(map(_symbol, ops))
    found: dict[str, Operation] = {}
    for op in ops:
        name = unique = _symbol(op) if namesakes[_symbol(op)] == 1 else _path(op)
        number = 1
        while unique in found:
            number += 1
            unique = f"{name}#{number}"
        found[unique] = op
    return found


def _symbol(op: Operation) -> str:
    return text_of(op.get_attr_or_prop("sym_name")) or ""


def _path(op: Operation | None) -> str:
    names = []
    while op is not None:
        names.append(_symbol(op))
        op = op.parent_op()
    return "::".join(name for name in reversed(names) if name)
