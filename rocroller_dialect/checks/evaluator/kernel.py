"""Evaluates one launch of a kernel: some workgroups at a time, with all their work-items in step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod

import numpy as np

from ...core.datatypes import UI32, Type
from ...core.errors import Error
from ...core.operators import ACROSS_LANES, FOLDABLE
from ...core.targets import Target
from ...graph.body import Body
from ...graph.expr import Expr, definition, postorder
from ...graph.infix import infix
from .arrays import Array
from .memory import Buffer, Memory
from .operations import compute
from .value import LaneFault, Value, first_row
from .waves import across_wave, to_scalar

MOST_STEPS = 1 << 32
"""Work-items times operations, in one launch."""
_STEPS_TO_START = 16
_ROWS_AT_ONCE = 1 << 14
_VALUES_AT_ONCE = 1 << 23
"""Rows times operations: this bounds the memory that a long kernel takes."""

Triple = tuple[int, int, int]
Watcher = Callable[[Expr, Value, range], None]
"""Is shown each value as it is computed, with the numbers of the work-items that its rows belong to."""


class KernelFault(Error):
    """A work-item did what has no meaning. The place is the operation's."""

    workgroup: Triple | None = None
    workitem: Triple | None = None


def evaluate_kernel(
    body: Body,
    workgroups: Triple,
    arguments: Mapping[str, int],
    buffers: Sequence[Buffer],
    target: Target,
    watch: Watcher | None = None,
) -> None:
    """Updates the buffers. `arguments` has the value of each command argument, and an address for a pointer.

    The body's tags must have been propagated.
    """
    launch = _Launch(body, workgroups, arguments, buffers, target)
    size, total = prod(launch.size), prod(launch.size) * prod(workgroups)
    if total * (len(launch.order) + _STEPS_TO_START) > MOST_STEPS:
        raise Error(f"{total} work-items would pass the evaluator's limit of {MOST_STEPS} steps a launch")
    at_once = max(min(_ROWS_AT_ONCE, _VALUES_AT_ONCE // (len(launch.order) + 1)) // size, 1) * size
    with np.errstate(all="ignore"):
        for first in range(0, total, at_once):
            launch.run(range(first, min(first + at_once, total)), watch)


def accessed_types(nodes: Iterable[Expr]) -> list[Type]:
    """What each load and store moves."""
    return [expr.args[expr.op == "store"].type.inner for expr in nodes if expr.op in ("load", "store")]


def coordinates(number: int, extents: Triple) -> Triple:
    """The place of a work-item in its workgroup, or of a workgroup in the grid; x is fastest."""
    return number % extents[0], number // extents[0] % extents[1], number // (extents[0] * extents[1])


class _Launch:
    def __init__(
        self, body: Body, workgroups: Triple, arguments: Mapping[str, int], buffers: Sequence[Buffer], target: Target
    ) -> None:
        assert body.kernel is not None
        self.body, self.workgroups, self.arguments, self.target = body, workgroups, arguments, target
        self.size = body.kernel.workgroup_size
        # The notes have every operation in the source's order, those with no use too.
        self.order = postorder([*body.kernel.arguments.values(), *body.notes])
        self.last_user = {arg: user for user in self.order for arg in user.args}
        for host_value in body.kernel.arguments.values():
            self.last_user.pop(host_value, None)
        self.memory = Memory(buffers, accessed_types(self.order))

    def run(self, items: range, watch: Watcher | None) -> None:
        self.items = np.arange(items.start, items.stop)
        self.groups, self.places = np.divmod(self.items, prod(self.size))
        self.values: dict[Expr, Value] = {}
        for expr in self.order:
            try:
                value = self._step(expr, [self.values[arg] for arg in expr.args])
            except LaneFault as fault:
                raise self._explain(fault, expr) from None
            if value is not None:
                self.values[expr] = value
                if watch:
                    watch(expr, value, items)
            for arg in expr.args:
                if self.last_user.get(arg) is expr:
                    self.values.pop(arg, None)

    def _explain(self, fault: LaneFault, expr: Expr) -> KernelFault:
        group, place = divmod(fault.item, prod(self.size))
        workitem, workgroup = coordinates(place, self.size), coordinates(group, self.workgroups)
        error = KernelFault(f"{fault} (work-item {workitem} of workgroup {workgroup})", self.body.place(expr))
        error.workitem, error.workgroup = workitem, workgroup
        return error

    def _step(self, expr: Expr, operands: list[Value]) -> Value | None:
        lanes = self.target.wave_size
        match expr.op:
            case "to_scalar":
                return to_scalar(operands[0], np.arange(len(self.items)) - self.places % lanes, self.items)
            case op if op in ACROSS_LANES:
                place = self.body.place(expr)
                if prod(self.size) % lanes:
                    raise Error(f"{op} needs whole waves: a workgroup of a multiple of {lanes} work-items", place)
                return across_wave(op, operands, expr.attrs, self.target, len(self.items), place)
            case op if op in FOLDABLE:
                return compute(op, expr.type, operands, expr.attrs)
            case "load":
                return self._load(*operands)
            case "store":
                self._store(*operands)
            case "workgroups" | "define_tag":
                pass
            case _:
                return self._leaf(expr)
        return None

    def _leaf(self, expr: Expr) -> Value:
        if host_value := definition(expr):
            return self.values[host_value]
        match expr.op:
            case "constant":
                return Value.of([expr.value], expr.type)
            case "command_arg":
                return Value.of([self.arguments[expr.attrs[0]]], expr.type)
            case "wave_size":
                return Value.of([self.target.wave_size], UI32)
            case "lane_id":
                return _column(self.places % self.target.wave_size)
            case "workitem_id":
                return _column(np.unravel_index(self.places, self.size, order="F")["xyz".index(expr.attrs[0])])
            case "workgroup_id":
                return _column(np.unravel_index(self.groups, self.workgroups, order="F")["xyz".index(expr.attrs[0])])
        what = expr.attrs[0].name if expr.op == "foreign" else infix(expr)
        raise Error(f"{what} has no value in a launch", self.body.place(expr))

    def _require_defined(self, value: Value, rows: Array, role: str) -> None:
        undefined = np.broadcast_to(value.undefined[:, 0], self.items.shape)[rows]
        if undefined.any():
            message = f"an undefined value, from a division by zero or a broken assume, reaches {role}"
            raise LaneFault(message, self.items[rows[first_row(undefined)]])

    def _active(self, condition: Value, pointer: Value, index: Value) -> tuple[Array, Array, Array]:
        """The rows that make an access, with the pointer and the index of each."""
        self._require_defined(condition, np.arange(len(self.items)), "an access's condition")
        rows = np.broadcast_to(condition.data[:, 0], self.items.shape).nonzero()[0]
        for part in (pointer, index):
            self._require_defined(part, rows, "an address")
        pointers, indices = (np.broadcast_to(part.data[:, 0], self.items.shape)[rows] for part in (pointer, index))
        return rows, pointers, indices

    def _load(self, pointer: Value, index: Value, condition: Value, otherwise: Value) -> Value:
        rows, pointers, indices = self._active(condition, pointer, index)
        t, result = otherwise.type, otherwise
        for reached, found in self.memory.load(t, pointers, indices, self.items[rows]):
            source = np.full(len(self.items), -1)
            source[rows[reached]] = np.arange(len(reached))
            taken = Value(condition.type, (source >= 0).view(np.uint8)[:, None])
            result = compute("select", t, [taken, found.rows(source), result])
        return result.unknown_where(_unsure(condition, pointer, index))

    def _store(self, value: Value, pointer: Value, index: Value, condition: Value) -> None:
        rows, pointers, indices = self._active(condition, pointer, index)
        self._require_defined(value, rows, "a store")
        if (unsure := _unsure(condition, pointer, index)).any():
            self.memory.give_up(None if pointer.tolerance else pointer.rows(unsure.nonzero()[0]).data[:, 0])
        self.memory.store(value.rows(rows), pointers, indices, self.items[rows])


def _column(numbers: Array) -> Value:
    return Value(UI32, numbers.astype(np.uint32)[:, None])


def _unsure(condition: Value, pointer: Value, index: Value) -> Array:
    """Where an approximate value decides whether an access is made, or to which address."""
    return np.asarray(condition.loose | ((pointer.loose | index.loose) & (condition.data != 0)))
