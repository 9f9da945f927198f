"""`evaluate`: the results of a `func.func`, exactly, for one lane or for one wave."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue

from ...core.datatypes import I1, Type
from ...core.errors import Error
from ...core.semantics import floats
from ...core.targets import Target, find_target
from ...driver.host.signature import Argument
from ...ops import ExpressionOp
from ...ops.dependencies import dependencies
from ...ops.lookup import find_function
from ...ops.parsing import as_module
from ...ops.places import place_of
from .arrays import to_integers
from .value import LaneFault, Value
from .walker import MOST_TRIPS, Step, Walker, as_defined, checked_trips, handed_on, our_type, read_step


def evaluate(
    module: ModuleOp | str,
    function: str,
    args: Sequence[Any] = (),
    *,
    command_args: Mapping[str, Any] | None = None,
    bindings: Mapping[str, Any] | None = None,
    target: str | None = None,
    max_trips: int = MOST_TRIPS,
) -> list[Any]:
    """The results of `func.func @function`, as Python numbers. A vector is a list, lowest element first.

    `bindings` gives the leaves that have no value on the host, such as `"v4"` or `"workitem_id x"`.
    With a `target` one wave is evaluated, and the results are lane 0's. If an argument or a binding is a list
    with a value for each lane, so is each result. A loop of more than `max_trips` trips is an error.
    """
    if not isinstance(function, str):
        raise Error(f"a function's name is a string, not {type(function).__name__}")
    block = find_function(as_module(module), function)
    last = block.last_op
    if last is None or last.name != "func.return":
        raise Error(f"@{function} must end in func.return", place_of(block.parent_op()))
    if isinstance(args, str | Mapping) or not hasattr(args, "__len__") or len(args) != len(block.args):
        raise Error(f"@{function} takes a list of {len(block.args)} arguments")
    found = None if target is None else find_target(target)
    wave = _Wave(block, found, _named(command_args), _named(bindings), checked_trips(max_trips))
    with np.errstate(all="ignore"):
        return wave.call(args)


def to_python(value: int, t: Type) -> Any:
    if t.is_vector:
        return [to_python(element, t.inner) for element in t.split(value)]
    return floats.decode(value, t) if t.is_float else bool(value) if t is I1 else value


def _named(values: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if values is not None and not isinstance(values, Mapping):
        raise Error(f"expected a dict of values by name, not {type(values).__name__}")
    return values or {}


class _Wave(Walker):
    """A function has no effects, so only what its results need is run, and a tag may be read before it is bound."""

    nearest = True

    def __init__(
        self,
        body: Block,
        target: Target | None,
        command_args: Mapping[str, Any],
        bindings: Mapping[str, Any],
        most_trips: int,
    ) -> None:
        super().__init__(target, target.wave_size if target else 1, most_trips)
        self.body, self.command_args, self.bindings = body, command_args, bindings
        self.given_by_lane = False
        self.begin(range(self.group_size))

    def call(self, args: Sequence[Any]) -> list[Any]:
        arguments = [
            self._read(Argument(parameter.name_hint or str(index), self._type_of(parameter)), given)
            for index, (parameter, given) in enumerate(zip(self.body.args, args))
        ]
        rows = []
        for index, (name, value) in enumerate(zip(handed_on(self.body), self.run(self.body, arguments))):
            lanes = self.group_size if self.given_by_lane else 1
            if value.undefined[:lanes].any():
                reason = "it comes from a division by zero or a broken assume"
                raise Error(f"result {index} is undefined: {reason}", place_of(self._origin(name)))
            data = np.broadcast_to(value.data[:lanes], (lanes, value.type.count))
            rows.append([to_python(number, value.type) for number in to_integers(data, value.type)])
        return rows if self.given_by_lane else [row[0] for row in rows]

    def plan(self, block: Block) -> list[Step]:
        def inputs(value: SSAValue) -> Sequence[SSAValue]:
            return self._inputs(value) if value.owner.parent is block else ()

        owners = (value.owner for value in dependencies(handed_on(block), inputs))
        needed = dict.fromkeys(op for op in owners if isinstance(op, Operation) and op.parent is block)
        return [read_step(op, self.operands_of(op)) for op in needed]

    def bind(self, names: Iterable[SSAValue], values: Iterable[Value]) -> None:
        super().bind(names, (value._replace(tolerance=None) if value.tolerance else value for value in values))

    def other(self, step: Step, operands: list[Value]) -> Sequence[Value]:
        op = step.op
        if not isinstance(op, ExpressionOp):
            raise Error(f"{op.name} cannot be evaluated: it is not an rrexpr operation", place_of(op))
        if op.operands or step.name == "alloc_lds":
            needs = "workgroup" if step.name == "workgroup_reduce" else "memory to load from"
            raise Error(f"a function has no {needs}; a kernel can be run with rr.run", place_of(op))
        return [as_defined(step, operands[0]) if operands else self._leaf(step)]

    def explain(self, fault: LaneFault, op: Operation) -> Error:
        message = f"{fault} (lane {fault.item})" if self.target else str(fault)
        if other := fault.other:
            message += f"\nlane {other.item} {other.deed} at {place_of(other.op) or other.op.name}"
        return Error(message, place_of(op))

    def _type_of(self, value: SSAValue) -> Type:
        if t := our_type(value.type):
            return t
        raise Error(f"a value of {value.type} cannot be evaluated", place_of(self.body.parent_op()))

    def _read(self, argument: Argument, given: Any) -> Value:
        given = given.tolist() if hasattr(given, "tolist") else given
        inner = given[0] if argument.type.is_vector and isinstance(given, list | tuple) and given else given
        if self.target is None or not hasattr(inner, "__len__") or isinstance(inner, str):
            return Value.of([argument.value(given)], argument.type)
        if not isinstance(given, list | tuple) or len(given) != self.target.wave_size:
            raise Error(f"argument '{argument.name}' must be one value, or a list of {self.target.wave_size}")
        self.given_by_lane = True
        return Value.of([argument.value(each) for each in given], argument.type)

    def _inputs(self, value: SSAValue) -> list[SSAValue]:
        """What a value's operation reads, in its regions too."""
        op = value.owner
        if not isinstance(op, Operation):
            return []
        used = (operand for inner in op.walk() for operand in self.operands_of(inner))
        return [operand for operand in used if not op.regions or not op.is_ancestor(operand.owner)]

    def _origin(self, value: SSAValue) -> Operation | None:
        """An operation that makes an undefined value from defined ones, on the way to `value`."""
        while undefined := [each for each in self._inputs(value) if self.values[each].undefined.any()]:
            value = undefined[0]
        return value.owner if isinstance(value.owner, Operation) else None

    def _leaf(self, step: Step) -> Value:
        name, *promises = step.attrs
        if step.name == "command_arg":
            if name not in self.command_args:
                raise Error(f"the command argument '{name}' has no value in command_args", place_of(step.op))
            return Value.of([Argument(name, step.type, *promises).value(self.command_args[name])], step.type)
        key = name if step.name == "register" else f"{step.name} {name}"
        if key not in self.bindings:
            raise Error(f"'{key}' has no value on the host, unless bindings gives it one", place_of(step.op))
        return self._read(Argument(key, step.type, *promises), self.bindings[key])
