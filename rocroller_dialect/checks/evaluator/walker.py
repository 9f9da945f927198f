"""Runs xDSL operations for many work-items in step.

A value has a row for each work-item, and a mask says which rows are active. In

    %r = scf.if %odd -> ui32 { scf.yield %a : ui32 } else { scf.yield %b : ui32 }

the first region runs with the odd rows active and the second with the others, and `%r` takes each row from the region
that had it. A loop goes round until no row is left. Arithmetic is done in all rows, since it cannot fault: only
accesses, conditions and operations across lanes look at the mask.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import IndexType, IntegerType
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.traits import IsTerminator

from ...core.datatypes import UI32, VOID, Type, integer
from ...core.errors import Error
from ...core.operators import FOLDABLE
from ...core.targets import Target
from ...ops import ExpressionOp
from ...ops.dependencies import Definitions
from ...ops.places import place_of
from ...ops.types import from_xdsl
from .arrays import Array
from .operations import compute
from .value import NOWHERE, LaneFault, Value, Witness, concatenate, first_row
from .waves import across_wave, to_scalar

MOST_TRIPS = 100_000
"""Of one loop, each time that it is entered, unless the caller allows more."""


class Step(NamedTuple):
    """An operation, read once however often it runs."""

    op: Operation
    name: str
    """The operator's, or else the operation's whole name."""
    type: Type
    """Of its only result."""
    attrs: tuple[Any, ...]
    operands: tuple[SSAValue, ...]
    spent: list[SSAValue]
    """The values that no later step needs."""


Handler = Callable[[Step, list[Value]], Sequence[Value]]
"""Gives a step's results from its operands."""


def checked_trips(most_trips: Any) -> int:
    if not isinstance(most_trips, int | np.integer) or not 1 <= most_trips < 1 << 63:
        raise Error("the limit of trips must be a whole number that is at least 1 and below 2^63")
    return int(most_trips)


def our_type(t: Attribute) -> Type | None:
    """Another dialect's integers, which have no sign, are taken as their bits."""
    width = t.bitwidth if isinstance(t, IntegerType) else 64 if isinstance(t, IndexType) else 0
    return from_xdsl(t) or (integer(width, signed=False) if width in (8, 16, 64) else None)


def column_of(numbers: Array) -> Value:
    return Value(UI32, numbers.astype(np.uint32)[:, None])


class Walker(ABC):
    """What kernels and functions have in common: arithmetic, control flow and the operations across a wave."""

    nearest = False
    """Whether an approximate operation gives just its nearest value, with no tolerance."""

    def __init__(self, target: Target | None, group_size: int, most_trips: int) -> None:
        self.target, self.group_size, self.most_trips = target, group_size, most_trips
        self.steps: dict[Block, list[Step]] = {}
        self._definitions = Definitions()
        self.handlers: dict[str, Handler] = {
            "rrexpr.for": self._for,
            "scf.while": self._while,
            "scf.if": self._if,
            "builtin.unrealized_conversion_cast": self._cast,
            "constant": lambda step, _: [Value.of(step.attrs[:1], step.type)],
            "wave_size": lambda step, _: [Value.of([self.target_for(step).wave_size], UI32)],
            "lane_id": lambda step, _: [column_of(self._lanes(step))],
            "to_scalar": self._to_scalar,
            "shuffle": self.across_wave,
            "wave_reduce": self.across_wave,
            "matrix_multiply": self.across_wave,
            "scaled_matrix_multiply": self.across_wave,
        }

    @abstractmethod
    def plan(self, block: Block) -> list[Step]:
        """The steps of a block, without its terminator."""

    @abstractmethod
    def other(self, step: Step, operands: list[Value]) -> Sequence[Value]:
        """The results of a step that is not arithmetic and has no handler."""

    @abstractmethod
    def explain(self, fault: LaneFault, op: Operation) -> Error: ...

    def bind(self, names: Iterable[SSAValue], values: Iterable[Value]) -> None:
        self.values.update(zip(names, values))

    def doubt(self, op: Operation, rows: Array) -> None:  # noqa: B027
        """Is told of rows whose way through `op` an approximate value decides."""

    def begin(self, items: range) -> None:
        """The rows are now these work-items, which make whole workgroups."""
        self.items = np.arange(items.start, items.stop)
        self.active: Array = np.ones(len(items), bool)
        self.values: dict[SSAValue, Value] = {}
        self.trips: list[int] = []
        """Which trip each loop around the current step is on, outermost first."""
        self._entered: list[tuple[Operation, Array]] = []

    def run(self, block: Block, arguments: Sequence[Value] = ()) -> list[Value]:
        """Gives the operands of the block's terminator."""
        if block not in self.steps:
            self.steps[block] = self.plan(block)
        values = self.values
        self.bind(block.args, arguments)
        for step in self.steps[block]:
            operands = [values[operand] for operand in step.operands]
            try:
                if handler := self.handlers.get(step.name):
                    results = handler(step, operands)
                elif step.name in FOLDABLE:
                    results = [compute(step.name, step.type, operands, step.attrs, self.nearest)]
                else:
                    results = self.other(step, operands)
            except LaneFault as fault:
                raise self.explain(fault, step.op) from None
            self.bind(step.op.results, results)
            for value in step.spent:
                del values[value]
        return [values[value] for value in handed_on(block)]

    def operands_of(self, op: Operation) -> Sequence[SSAValue]:
        """A kernel argument or a tag has its definition for an operand."""
        defined = self._definitions.of(op.results[0]) if op.results and not op.operands else None
        return op.operands if defined is None else [defined]

    def target_for(self, step: Step) -> Target:
        if self.target is None:
            raise Error(f"{step.op.name} needs a target to be evaluated", place_of(step.op))
        return self.target

    def forbid(self, flags: Array, rows: Array, message: str) -> None:
        """Faults if one of the rows of a mask has its flag set."""
        if (guilty := flags & rows).any():
            raise LaneFault(message, self.items[first_row(guilty)])

    def require_defined(self, value: Value, rows: Array, role: str) -> None:
        if value.undefined is not NOWHERE:
            message = f"an undefined value, from a division by zero or a broken assume, reaches {role}"
            self.forbid(value.undefined[:, 0], rows, message)

    def require_together(self, step: Step, teams: Array, who: str) -> None:
        """Rows of one team must all be active, or all not. `teams` has the first row of each row's team."""
        if self.active.all() or not (split := self.active != self.active[teams]).any():
            return
        row = first_row(split)
        present, absent = (row, teams[row]) if self.active[row] else (teams[row], row)
        parting = next(op for op, rows in self._entered if not rows[absent])
        deed = "takes the other side" if parting.name == "scf.if" else "has left the loop"
        message = f"a divergent {step.name}: it needs every {who}, on the same trip"
        raise LaneFault(message, self.items[present], Witness(int(self.items[absent]), deed, parting))

    def across_wave(self, step: Step, operands: list[Value]) -> list[Value]:
        target, place = self.target_for(step), place_of(step.op)
        if self.group_size % target.wave_size:
            whole = f"a workgroup of a multiple of {target.wave_size} work-items"
            raise Error(f"{step.name} needs whole waves: {whole}", place)
        self.require_together(step, self._first_lanes(step), "lane of the wave")
        return [across_wave(step.name, operands, step.attrs, target, len(self.items), place)]

    def _lanes(self, step: Step) -> Array:
        return np.asarray(self.items % self.group_size % self.target_for(step).wave_size)

    def _first_lanes(self, step: Step) -> Array:
        return np.asarray(np.arange(len(self.items)) - self._lanes(step))

    def _to_scalar(self, step: Step, operands: list[Value]) -> list[Value]:
        if len(self.items) == 1:
            return operands
        first_lanes = self._first_lanes(step)
        self.require_together(step, first_lanes, "lane of the wave")
        return [to_scalar(operands[0], first_lanes, self.items, self.active)]

    def _cast(self, step: Step, operands: list[Value]) -> Sequence[Value]:
        if [operand.type.bits for operand in operands] != [step.type.bits]:
            return self.other(step, operands)
        return [concatenate(operands, step.type)._replace(undefined=operands[0].undefined)]

    @contextmanager
    def _only(self, rows: Array, op: Operation) -> Iterator[None]:
        """Narrows the mask, for a region of `op`."""
        outer, self.active = self.active, rows
        self._entered.append((op, rows))
        yield
        self._entered.pop()
        self.active = outer

    def _trip(self, op: Operation, region: int, rows: Array, number: int, arguments: list[Value]) -> list[Value]:
        self.trips.append(number)
        with self._only(rows, op):
            results = self.run(op.regions[region].block, arguments)
        self.trips.pop()
        return results

    def _decided_by(self, op: Operation, deciders: Sequence[Value], rows: Array, role: str) -> Array:
        """Checks the values that steer some rows through `op`. Gives the rows that might have gone another way."""
        doubtful = np.zeros(len(rows), bool)
        for value in deciders:
            self.require_defined(value, rows, role)
            doubtful |= value.loose[:, 0] & rows
        if doubtful.any():
            self.doubt(op, doubtful)
        return doubtful

    def _if(self, step: Step, operands: list[Value]) -> list[Value]:
        doubtful = self._decided_by(step.op, operands, self.active, "the condition of an if")
        holds = operands[0].data[:, 0] != 0
        results: list[Value] = []
        for region, rows in zip(step.op.regions, (self.active & holds, self.active & ~holds)):
            if region.blocks and rows.any():
                with self._only(rows, step.op):
                    given = self.run(region.block)
                results = _merged(results or given, rows, given)
        return _unknown(results, doubtful)

    def _for(self, step: Step, operands: list[Value]) -> list[Value]:
        counter, high, stride, *carried = operands
        doubtful = self._decided_by(step.op, operands[:3], self.active, "a loop's bounds or step")
        self.forbid(stride.data[:, 0] < 1, self.active, "the loop's step is below 1")
        trips = np.where(self.active, _trip_counts(counter, high, stride), 0)
        self.forbid(trips > self.most_trips, self.active, self._too_long(f"has {trips.max()} trips, which pass"))
        for number in range(int(trips.max())):
            rows = trips > number
            carried = _merged(carried, rows, self._trip(step.op, 0, rows, number, [counter, *carried]))
            counter = compute("add", counter.type, [counter, stride])
        return _unknown(carried, doubtful)

    def _while(self, step: Step, carried: list[Value]) -> list[Value]:
        rows, doubtful = self.active, np.zeros(len(self.items), bool)
        results: list[Value] = []
        for number in count():
            condition, *passed = self._trip(step.op, 0, rows, number, carried)
            doubtful |= self._decided_by(step.op, [condition], rows, "a loop's condition")
            results = _merged(results or passed, rows, passed)
            rows = rows & (condition.data[:, 0] != 0)
            if not rows.any():
                break
            if number == self.most_trips:
                raise LaneFault(self._too_long("passes"), self.items[first_row(rows)])
            carried = self._trip(step.op, 1, rows, number, passed)
        return _unknown(results, doubtful)

    def _too_long(self, verb: str) -> str:
        return f"the loop {verb} the limit of {self.most_trips} trips; --max-trips or max_trips= raises it"


def read_step(op: Operation, operands: Sequence[SSAValue]) -> Step:
    if isinstance(op, ExpressionOp):
        return Step(op, op.OPERATOR.name, op.type, op.attrs, tuple(operands), [])
    t = our_type(op.results[0].type) if len(op.results) == 1 else None
    return Step(op, op.name, t or VOID, (), tuple(operands), [])


def as_defined(step: Step, defined: Value) -> Value:
    """The value of a kernel argument or a tag, if it is read as what it is."""
    if defined.type is not step.type:
        raise Error(f"this reads {step.type}, but the definition is {defined.type}", place_of(step.op))
    return defined


def terminator_of(block: Block) -> Operation | None:
    last = block.last_op
    return last if last and last.has_trait(IsTerminator, value_if_unregistered=False) else None


def handed_on(block: Block) -> Sequence[SSAValue]:
    terminator = terminator_of(block)
    return terminator.operands if terminator else ()


def _trip_counts(low: Value, high: Value, stride: Value) -> Array:
    """The distance between two values of a type always fits 64 unsigned bits."""
    first, end, step = (value.data[:, 0] for value in (low, high, stride))
    distance = end.astype(np.uint64) - first.astype(np.uint64)
    return np.where(first < end, (distance - 1) // np.maximum(step, 1).astype(np.uint64) + 1, 0)


def _merged(old: Sequence[Value], rows: Array, new: Sequence[Value]) -> list[Value]:
    return [before.unless(rows[:, None], after) for before, after in zip(old, new)]


def _unknown(values: Sequence[Value], rows: Array) -> list[Value]:
    return [value.unknown_where(rows[:, None]) for value in values]
