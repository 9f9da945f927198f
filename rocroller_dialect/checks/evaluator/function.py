"""`evaluate`: the results of a `func.func`, exactly, for one lane or for one wave."""

from collections.abc import Mapping, Sequence
from typing import Any

from xdsl.dialects.builtin import IndexType, IntegerType, ModuleOp, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Operation, SSAValue

from ...core.datatypes import I1, Type, integer
from ...core.errors import Error
from ...core.operators import ACROSS_LANES, FOLDABLE
from ...core.semantics import floats
from ...core.semantics.scalar import compute
from ...core.targets import Target, find_target
from ...driver.host.signature import Argument
from ...graph.lift import find_function
from ...ops import ExpressionOp
from ...ops.dependencies import Definitions, dependencies, operands_of
from ...ops.parsing import as_module
from ...ops.places import place_of
from ...ops.types import from_xdsl

_Lanes = list[int | None]
"""A value in each lane of a wave, or one value for all. None is undefined."""


def evaluate(
    module: ModuleOp | str,
    function: str,
    args: Sequence[Any] = (),
    *,
    command_args: Mapping[str, Any] | None = None,
    bindings: Mapping[str, Any] | None = None,
    target: str | None = None,
) -> list[Any]:
    """The results of `func.func @function`, as Python numbers. A vector is a list, lowest element first.

    `bindings` gives the leaves that have no value on the host, such as `"v4"` or `"workitem_id x"`.
    With a `target` one wave is evaluated, and the results are lane 0's. If an argument or a binding is a list
    with a value for each lane, so is each result.
    """
    if not isinstance(function, str):
        raise Error(f"a function's name is a string, not {type(function).__name__}")
    block = find_function(as_module(module), function)
    last = block.last_op
    if last is None or last.name != "func.return":
        raise Error(f"@{function} must end in func.return", place_of(block.parent_op()))
    if isinstance(args, str | Mapping) or not hasattr(args, "__len__") or len(args) != len(block.args):
        raise Error(f"@{function} takes a list of {len(block.args)} arguments")
    wave = _Wave(None if target is None else find_target(target), _named(command_args), _named(bindings), last)
    for index, (parameter, given) in enumerate(zip(block.args, args)):
        wave.values[parameter] = wave.read(Argument(parameter.name_hint or str(index), wave.type_of(parameter)), given)
    return wave.results()


def to_python(value: int, t: Type) -> Any:
    if t.is_vector:
        return [to_python(element, t.inner) for element in t.split(value)]
    return floats.decode(value, t) if t.is_float else bool(value) if t is I1 else value


def _named(values: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if values is not None and not isinstance(values, Mapping):
        raise Error(f"expected a dict of values by name, not {type(values).__name__}")
    return values or {}


def _our_type(t: Attribute) -> Type | None:
    """Another dialect's integers, which have no sign, are taken as their bits."""
    width = t.bitwidth if isinstance(t, IntegerType) else 64 if isinstance(t, IndexType) else 0
    return from_xdsl(t) or (integer(width, signed=False) if width in (8, 16, 64) else None)


class _Wave:
    def __init__(
        self, target: Target | None, command_args: Mapping[str, Any], bindings: Mapping[str, Any], last: Operation
    ) -> None:
        self.target, self.command_args, self.bindings, self.last = target, command_args, bindings, last
        self.values: dict[SSAValue, _Lanes] = {}
        self.definitions = Definitions()
        self.given_by_lane = False

    def type_of(self, value: SSAValue) -> Type:
        if t := _our_type(value.type):
            return t
        raise Error(f"a value of {value.type} cannot be evaluated", place_of(self.last.parent_op()))

    def read(self, argument: Argument, given: Any) -> _Lanes:
        given = given.tolist() if hasattr(given, "tolist") else given
        inner = given[0] if argument.type.is_vector and isinstance(given, list | tuple) and given else given
        if self.target is None or not hasattr(inner, "__len__") or isinstance(inner, str):
            return [argument.value(given)]
        if not isinstance(given, list | tuple) or len(given) != self.target.wave_size:
            raise Error(f"argument '{argument.name}' must be one value, or a list of {self.target.wave_size}")
        self.given_by_lane = True
        return [argument.value(each) for each in given]

    def results(self) -> list[Any]:
        for value, inputs in dependencies(self.last.operands, self._inputs).items():
            if isinstance(value.owner, Operation):
                self.values[value] = self._compute(value, value.owner, inputs)
        results = []
        for index, value in enumerate(self.last.operands):
            lanes = self._spread(self.values[value]) if self.given_by_lane else self.values[value][:1]
            if None in lanes:
                reason = "it comes from a division by zero or a broken assume"
                raise Error(f"result {index} is undefined: {reason}", place_of(self._origin(value)))
            numbers = [to_python(lane or 0, self.type_of(value)) for lane in lanes]
            results.append(numbers if self.given_by_lane else numbers[0])
        return results

    def _inputs(self, value: SSAValue) -> Sequence[SSAValue]:
        if isinstance(value.owner, UnrealizedConversionCastOp):
            return value.owner.operands
        defined = self.definitions.of(value)
        return operands_of(value) if defined is None else [defined]

    def _origin(self, value: SSAValue) -> Operation | None:
        """An operation that makes an undefined value from defined ones, on the way to `value`."""
        while undefined := [each for each in self._inputs(value) if None in self.values[each]]:
            value = undefined[0]
        return value.owner if isinstance(value.owner, Operation) else None

    def _spread(self, lanes: _Lanes) -> _Lanes:
        return lanes * (self.target.wave_size // len(lanes)) if self.target else lanes

    def _compute(self, value: SSAValue, op: Operation, inputs: Sequence[SSAValue]) -> _Lanes:
        t, types = self.type_of(value), [self.type_of(each) for each in inputs]
        operands = [self.values[each] for each in inputs]
        if not isinstance(op, ExpressionOp):
            if [s.bits for s in types] != [t.bits]:
                raise Error(f"{op.name} cannot be evaluated: it is not an rrexpr operation", place_of(op))
            return [lane and t.wrap(lane) for lane in operands[0]]
        name, attrs = op.OPERATOR.name, op.attrs
        if not op.operands:
            if types not in ([], [t]):
                raise Error(f"this reads {t}, but the definition is {types[0]}", place_of(op))
            return operands[0] if operands else self._leaf(op)
        is_uniform = all(len(lanes) == 1 for lanes in operands)
        if name in ACROSS_LANES and not (name == "to_scalar" and is_uniform):
            from .waves import in_one_wave

            return in_one_wave(name, operands, types, attrs, self._target_for(op), place_of(op))
        if name not in FOLDABLE:
            raise Error("a function has no memory to load from; a kernel can be run with rr.run", place_of(op))
        columns = operands if is_uniform else map(self._spread, operands)
        return [compute(name, t, row, types, attrs) for row in zip(*columns)]

    def _target_for(self, op: Operation) -> Target:
        if self.target is None:
            raise Error(f"{op.name} needs a target to be evaluated", place_of(op))
        return self.target

    def _leaf(self, op: ExpressionOp) -> _Lanes:
        name, attrs = op.OPERATOR.name, op.attrs
        match name:
            case "constant":
                return [attrs[0]]
            case "wave_size":
                return [self._target_for(op).wave_size]
            case "lane_id":
                return list(range(self._target_for(op).wave_size))
            case "command_arg":
                if attrs[0] not in self.command_args:
                    raise Error(f"the command argument '{attrs[0]}' has no value in command_args", place_of(op))
                return [Argument(attrs[0], op.type, *attrs[1:]).value(self.command_args[attrs[0]])]
        key = attrs[0] if name == "register" else f"{name} {attrs[0]}"
        if key not in self.bindings:
            raise Error(f"'{key}' has no value on the host, unless bindings gives it one", place_of(op))
        return self.read(Argument(key, op.type, *attrs[1:]), self.bindings[key])
