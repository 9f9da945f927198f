"""Evaluates one launch of a kernel: some workgroups at a time, with all their work-items in step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import NamedTuple

import numpy as np
from xdsl.ir import Block, Operation, SSAValue

from ...core.datatypes import I1, Space
from ...core.errors import Error, Place, shorten
from ...core.targets import Target
from ...ops import KernelOp
from ...ops.places import place_of
from .arrays import Array
from .atomics import COMPARE_AND_SWAP, Contested
from .buffer import Buffer, LdsArray
from .memory import Access, Memory
from .races import Clock
from .survey import POINTER_POSITIONS, lay_out, operations
from .value import LaneFault, Value
from .walker import MOST_TRIPS, Step, Walker, as_defined, column_of, handed_on, read_step, terminator_of
from .waves import across_waves

MOST_STEPS = 1 << 32
"""Work-items times operations, in one launch."""
_STEPS_TO_START = 16
_ROWS_AT_ONCE = 1 << 14
_VALUES_AT_ONCE = 1 << 23
"""Rows times operations: this bounds the memory that a long kernel takes."""
_LDS_AT_ONCE = 1 << 22

_TRUE = Value.of([1], I1)

Triple = tuple[int, int, int]
Watcher = Callable[[SSAValue, Value, Walker], None]
"""Is shown each value as it is computed. The walker has the rows' `items`, which are `active`, and the `trips`."""
Progress = Callable[[int], None]
"""Is told often how many workgroups are done."""


class KernelFault(Error):
    """A work-item did what has no meaning. The place is the operation's."""

    workgroup: Triple | None = None
    workitem: Triple | None = None
    other_place: Place | None = None
    """Where the second work-item of a race, or of a divergent barrier, was."""


class Job(NamedTuple):
    """A launch of a kernel whose tags have been propagated."""

    kernel: KernelOp
    workgroups: Triple
    arguments: Mapping[str, int]
    """The value of each command argument, and an address for a pointer."""
    target: Target
    origin: Triple = (0, 0, 0)
    """The id of the first workgroup, for a run of one corner of a larger grid."""
    most_trips: int = MOST_TRIPS
    progress: Progress | None = None


_Foresight = dict[int | None, Contested]
"""For global memory under None, and for LDS under the first workgroup of each batch."""


def evaluate_kernel(job: Job, buffers: Sequence[Buffer], watch: Watcher | None = None) -> None:
    """Updates the buffers."""
    uses_old_values = any(op.result.uses for op in operations(job.kernel, "atomic", COMPARE_AND_SWAP))
    with np.errstate(all="ignore"):
        _Launch(job, buffers, _rehearse(job, buffers) if uses_old_values else {}, watch).run_all()


def _rehearse(job: Job, buffers: Sequence[Buffer]) -> _Foresight:
    """Finds every place whose atomics are unordered. An old value that is in doubt may bring more into doubt."""
    foresight: _Foresight = {}
    known = 0
    while True:
        with suppress(KernelFault):
            _Launch(job, [buffer.copy() for buffer in buffers], foresight, None).run_all()
        found = sum(int(flags.sum()) for contested in foresight.values() for flags in contested.values())
        if found == known:
            return foresight
        known = found


def coordinates(number: int, extents: Triple, origin: Triple = (0, 0, 0)) -> Triple:
    """The place of a work-item in its workgroup, or of a workgroup in the grid; x is fastest."""
    rest, x = divmod(number, extents[0])
    z, y = divmod(rest, extents[1])
    return origin[0] + x, origin[1] + y, origin[2] + z


class _Launch(Walker):
    def __init__(self, job: Job, buffers: Sequence[Buffer], foresight: _Foresight, watch: Watcher | None) -> None:
        self.foresight = foresight
        self.job, self.watch, self.size = job, watch, job.kernel.workgroup_size
        super().__init__(job.target, prod(self.size), job.most_trips)
        self.memories = {Space.GLOBAL: Memory(buffers, Clock(self.group_size), foresight.setdefault(None, {}))}
        self.allocations = lay_out(job.kernel)
        self.steps_left = MOST_STEPS
        self.handlers |= {
            "command_arg": lambda step, _: [Value.of([job.arguments[step.attrs[0]]], step.type)],
            "alloc_lds": lambda step, _: [Value.of([self.allocations[step.op].address], step.type)],
            "workitem_id": lambda step, _: [_axis(step, self.items % self.group_size, self.size, (0, 0, 0))],
            "workgroup_id": lambda step, _: [_axis(step, self.items // self.group_size, job.workgroups, job.origin)],
            "load": self._load,
            "store": self._store,
            "atomic": self._update,
            COMPARE_AND_SWAP: self._update,
            "barrier": self._barrier,
            "workgroup_reduce": self._workgroup_reduce,
        }

    def run_all(self) -> None:
        kernel, groups = self.job.kernel, prod(self.job.workgroups)
        length = len(kernel.body.block.ops)
        if groups * self.group_size * (length + _STEPS_TO_START) > MOST_STEPS:
            raise self._too_many_steps()
        rows = min(_ROWS_AT_ONCE, _VALUES_AT_ONCE // (length + 1))
        lds = sum(allocation.size for allocation in self.allocations.values())
        at_once = max(min(rows // self.group_size, _LDS_AT_ONCE // (lds + 1)), 1)
        for first in range(0, groups, at_once):
            self._begin_batch(range(first, min(first + at_once, groups)))
            for block in (*kernel.launch.blocks, kernel.body.block):
                self.run(block)

    def _begin_batch(self, groups: range) -> None:
        self.groups = groups
        self.begin(range(groups.start * self.group_size, groups.stop * self.group_size))
        arrays = [LdsArray(*allocation, groups, self.group_size) for allocation in self.allocations.values()]
        self.memories[Space.LDS] = Memory(arrays, Clock(self.group_size), self.foresight.setdefault(groups.start, {}))
        for memory in self.memories.values():
            memory.clock.begin(groups)

    def _too_many_steps(self) -> Error:
        items = prod(self.job.workgroups) * self.group_size
        return Error(f"{items} work-items would pass the evaluator's limit of {MOST_STEPS} steps a launch")

    def run(self, block: Block, arguments: Sequence[Value] = ()) -> list[Value]:
        if self.job.progress:
            self.job.progress(self.groups.start)
        results = super().run(block, arguments)
        self.steps_left -= len(self.items) * (len(self.steps[block]) + 1)
        if self.steps_left < 0:
            raise self._too_many_steps()
        return results

    def plan(self, block: Block) -> list[Step]:
        terminator = terminator_of(block)
        steps = [read_step(op, self.operands_of(op)) for op in block.ops if op is not terminator]
        if block.parent is not self.job.kernel.launch:
            # Going backwards, the first use that is met is the last.
            unmet = {result for step in steps for result in step.op.results}.difference(handed_on(block))
            for step in reversed(steps):
                used = [*step.op.results, *(operand for op in step.op.walk() for operand in op.operands)]
                step.spent.extend(unmet.intersection(used))
                unmet.difference_update(used)
        return steps

    def bind(self, names: Iterable[SSAValue], values: Iterable[Value]) -> None:
        for name, value in zip(names, values):
            self.values[name] = value
            if self.watch:
                self.watch(name, value, self)

    def other(self, step: Step, operands: list[Value]) -> Sequence[Value]:
        if step.name in ("workgroups", "define_arg", "define_tag"):
            return []
        if step.name in ("kernel_arg", "load_kernarg") and operands:
            return [as_defined(step, operands[0])]
        what = step.attrs[0] if step.name == "register" else " ".join(map(str, (step.name, *step.attrs[:1])))
        raise Error(f"{what} has no value in a launch", place_of(step.op))

    def explain(self, fault: LaneFault, op: Operation) -> KernelFault:
        def locate(item: int) -> tuple[Triple, Triple]:
            group, place = divmod(item, self.group_size)
            return coordinates(place, self.size), coordinates(group, self.job.workgroups, self.job.origin)

        who = "work-item {} of workgroup {}".format
        trips = f", on {' within '.join(f'trip {trip}' for trip in reversed(self.trips))}" if self.trips else ""
        message, other_place = f"{fault} ({who(*locate(fault.item))}{trips})", None
        if other := fault.other:
            other_place = place_of(other.op)
            where = f"{shorten(str(other_place), 200)}: {shorten(other_place.text.strip(), 160)}" if other_place else ""
            message += f"\n{who(*locate(other.item))} {other.deed} at {where.removesuffix(': ') or other.op.name}"
        error = KernelFault(message, place_of(op))
        (error.workitem, error.workgroup), error.other_place = locate(fault.item), other_place
        return error

    def doubt(self, op: Operation, rows: Array) -> None:
        """Any store under `op` may or may not happen. Only a pointer from outside says where it could land."""
        for access in operations(op, "store", "atomic", COMPARE_AND_SWAP):
            position = POINTER_POSITIONS[access.OPERATOR.name]
            pointer = access.operands[position]
            if op.is_ancestor(pointer.owner):
                self.memories[access.types[position].space].give_up(None)
            else:
                self._give_up(self.values[pointer], rows)

    def _give_up(self, pointer: Value, rows: Array) -> None:
        is_known = not (pointer.loose[:, 0] & rows).any()
        self.memories[pointer.type.space].give_up(pointer.column(len(rows))[rows] if is_known else None)

    def _access(self, step: Step, kind: str, operands: Sequence[Value]) -> tuple[Access, Array, Array]:
        """What the active rows do, a mask of those rows, and a mask of rows where an approximate value decides that."""
        pointer, index, condition = (*operands[POINTER_POSITIONS[step.name] :], _TRUE)[:3]
        self.require_defined(condition, self.active, "an access's condition")
        rows = self.active & (condition.data[:, 0] != 0)
        for part in (pointer, index):
            self.require_defined(part, rows, "an address")
        unsure = (self.active & condition.loose[:, 0]) | (rows & (pointer.loose | index.loose)[:, 0])
        if kind != "load":
            for value in operands[: POINTER_POSITIONS[step.name]]:
                self.require_defined(value, rows, "a store" if kind == "store" else "an atomic")
            if unsure.any():
                self._give_up(pointer, unsure)
        pointers, indices = (part.column(len(rows))[rows] for part in (pointer, index))
        return Access(step.op, kind, pointer.type.inner, pointers, indices, self.items[rows]), rows.nonzero()[0], unsure

    def _gather(self, parts: Iterable[tuple[Array, Value]], rows: Array, result: Value) -> Value:
        """`result`, but with what each of the rows found in memory."""
        for reached, found in parts:
            source = np.full(len(self.items), -1)
            source[rows[reached]] = np.arange(len(reached))
            result = result.unless(source[:, None] >= 0, found.rows(source))
        return result

    def _load(self, step: Step, operands: list[Value]) -> list[Value]:
        access, rows, unsure = self._access(step, "load", operands)
        otherwise = operands[3] if len(operands) > 3 else Value.of([0], step.type)
        found = self._gather(self.memories[operands[0].type.space].load(access), rows, otherwise)
        return [found.unknown_where(unsure[:, None])]

    def _store(self, step: Step, operands: list[Value]) -> list[Value]:
        access, rows, _ = self._access(step, "store", operands)
        self.memories[operands[1].type.space].store(access, operands[0].rows(rows))
        return []

    def _update(self, step: Step, operands: list[Value]) -> list[Value]:
        access, rows, unsure = self._access(step, "atomic", operands)
        position = POINTER_POSITIONS[step.name]
        combiner = step.attrs[0] if step.name == "atomic" else step.name
        given = [value.rows(rows) for value in operands[:position]]
        parts = self.memories[operands[position].type.space].update(access, combiner, given)
        return [self._gather(parts, rows, Value.of([0], step.type)).unknown_where(unsure[:, None])]

    def _require_whole_workgroups(self, step: Step) -> None:
        first_rows = np.arange(len(self.items)) // self.group_size * self.group_size
        self.require_together(step, first_rows, "work-item of the workgroup")

    def _barrier(self, step: Step, operands: list[Value]) -> list[Value]:
        self._require_whole_workgroups(step)
        arrived, (lds_only,) = self.active[:: self.group_size], step.attrs
        self.memories[Space.LDS].clock.barrier(arrived)
        self.memories[Space.LDS].settle(self.items[:: self.group_size][arrived])
        if not lds_only:
            self.memories[Space.GLOBAL].clock.barrier(arrived)
        return []

    def _workgroup_reduce(self, step: Step, operands: list[Value]) -> list[Value]:
        self._require_whole_workgroups(step)
        [in_waves] = self.across_wave(step, operands)
        return [across_waves(step.attrs[0], in_waves, self.job.target.wave_size, self.group_size, len(self.items))]


def _axis(step: Step, numbers: Array, extents: Triple, origin: Triple) -> Value:
    axis = "xyz".index(step.attrs[0])
    return column_of(np.unravel_index(numbers, extents, order="F")[axis] + origin[axis])
