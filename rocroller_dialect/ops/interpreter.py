"""xDSL's `Interpreter` on `rrexpr`: one work-item at a time, with the meaning that folding and the evaluator use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from xdsl.interpreter import (
    Interpreter,
    InterpreterFunctions,
    PythonValues,
    ReturnedValues,
    TerminatorValue,
    impl,
    impl_terminator,
    register_impls,
)

from ..core.datatypes import I1, Space, Type
from ..core.operators import FOLDABLE
from ..core.semantics import floats
from ..core.semantics.scalar import compute
from . import OPERATIONS, ExpressionOp, ForOp, KernelOp, YieldOp
from .attributes import InvalidField, python_value
from .base import invalid
from .memory import AtomicOp, CompareAndSwapOp, LoadOp, StoreOp

_Known = TypeVar("_Known")


class _Float(float):
    """A float that remembers its bits, so that a NaN's payload survives `reinterpret`."""

    bits: int

    @classmethod
    def of(cls, bits: int, t: Type) -> Self:
        number = cls(floats.decode(bits, t))
        number.bits = bits
        return number


def _shown(value: int | None, t: Type) -> Any:
    if value is None:
        return None
    if t.is_vector:
        return [_shown(element, t.inner) for element in t.split(value)]
    if t.is_float:
        return _Float.of(value, t)
    return bool(value) if t is I1 else value


def _value(shown: Any, t: Type) -> int | None:
    if shown is None:
        return None
    if isinstance(shown, _Float) and t.is_float and _Float.of(shown.bits, t).hex() == shown.hex():
        return shown.bits
    if t.is_vector and isinstance(shown, list) and len(shown) == t.count:
        return t.join([_value(element, t.inner) or 0 for element in shown])
    if t.is_pointer and isinstance(shown, int):
        return t.wrap(shown)
    return python_value(shown, t)


@dataclass
class RrexprFunctions(InterpreterFunctions):
    """Register these with an `Interpreter`. Values are as in `rr.evaluate`, and `None` is the undefined one.

    A pointer is an offset into `memory`. `interpreter.run_op("name")` runs a kernel as the work-item that the ids name.
    """

    command_args: Mapping[str, Any] = field(default_factory=dict)
    workitem_id: Sequence[int] = (0, 0, 0)
    workgroup_id: Sequence[int] = (0, 0, 0)
    memory: bytearray = field(default_factory=bytearray)
    _definitions: dict[tuple[str, Any], int | None] = field(default_factory=dict, init=False)

    def run_expression(self, interpreter: Interpreter, op: ExpressionOp, args: PythonValues) -> PythonValues:
        try:
            value = self._result(op, list(map(_value, args, op.types)))
        except InvalidField as error:
            raise invalid(op, f"was given a bad value: {error}") from None
        return tuple(_shown(value, op.type) for _ in op.results)

    def _result(self, op: ExpressionOp, values: list[int | None]) -> int | None:
        name, attrs = op.OPERATOR.name, op.attrs
        if name in FOLDABLE:
            return compute(name, op.type, values, op.types, attrs)
        if isinstance(op, LoadOp | StoreOp | AtomicOp | CompareAndSwapOp):
            return self._access(op, values)
        match name:
            case "constant":
                return int(attrs[0])
            case "workitem_id":
                return self.workitem_id["xyz".index(attrs[0])]
            case "workgroup_id":
                return self.workgroup_id["xyz".index(attrs[0])]
            case "command_arg":
                return _value(_look_up(op, self.command_args, attrs[0]), op.type)
            case "kernel_arg" | "load_kernarg":
                return _look_up(op, self._definitions, ("define_arg", attrs[0]))
            case "dataflow_tag":
                return _look_up(op, self._definitions, ("define_tag", attrs[0]))
            case "define_arg" | "define_tag" | "workgroups":
                # An argument is read by its name, or by its offset.
                self._definitions |= {(name, key): values[0] for key in attrs}
                return None
        raise invalid(op, "needs more than the interpreter's one work-item: use rr.evaluate or rr.run")

    def _access(self, op: LoadOp | StoreOp | AtomicOp | CompareAndSwapOp, values: list[int | None]) -> int | None:
        known = dict(zip(op.operands, values))

        def defined(operand: Any) -> int:
            if (value := known[operand]) is None:
                raise invalid(op, "is given an undefined value")
            return value

        if op.condition is not None and not defined(op.condition):
            return known[op.otherwise] if isinstance(op, LoadOp) and op.otherwise is not None else 0
        pointer = op.types[op.operands.index(op.pointer)]
        t = pointer.inner
        start = pointer.wrap(defined(op.pointer) + defined(op.index) * t.size)
        if pointer.space is not Space.GLOBAL or start + t.size > len(self.memory):
            raise invalid(op, f"reaches {start:#x}, outside the interpreter's {len(self.memory)} bytes of memory")
        old = t.wrap(int.from_bytes(self.memory[start : start + t.size], "little"))
        if isinstance(op, LoadOp):
            return old
        new = defined(op.value)
        if isinstance(op, AtomicOp) and op.update.data != "swap":
            new = compute(op.update.data, t, [old, new], [t, t]) or 0
        if not isinstance(op, CompareAndSwapOp) or old == defined(op.expected):
            self.memory[start : start + t.size] = (new & t.mask).to_bytes(t.size, "little")
        return old

    @impl(ForOp)
    def run_for(self, interpreter: Interpreter, op: ForOp, args: PythonValues) -> PythonValues:
        (low, high, step), carried = args[:3], args[3:]
        if None in (low, high, step) or step < 1:
            raise invalid(op, "needs defined bounds, and a step of at least 1")
        for counter in range(low, high, step):
            carried = interpreter.run_ssacfg_region(op.body, (counter, *carried), op.name)
        return carried

    @impl_terminator(YieldOp)
    def run_yield(
        self, interpreter: Interpreter, op: YieldOp, args: PythonValues
    ) -> tuple[TerminatorValue, PythonValues]:
        return ReturnedValues(args), ()

    @impl(KernelOp)
    def run_kernel(self, interpreter: Interpreter, op: KernelOp, args: PythonValues) -> PythonValues:
        for region in op.regions:
            interpreter.run_ssacfg_region(region, (), op.sym_name)
        return ()


def _look_up(op: ExpressionOp, known: Mapping[Any, _Known], key: Any) -> _Known:
    if key not in known:
        raise invalid(op, f"{op.key!r} has no value")
    return known[key]


# The interpreter finds an implementation by the exact class, so each class names the one that they share.
for _name, _class in OPERATIONS.items():
    setattr(RrexprFunctions, f"run_{_name}", impl(_class)(RrexprFunctions.run_expression))
register_impls(RrexprFunctions)
