"""rocRoller's questions about an expression, asked of xDSL values."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from enum import Flag, auto
from typing import Any, cast

from xdsl.ir import Attribute, SSAValue

from ..core.datatypes import Type
from ..core.errors import Error
from ..core.operators import Effect, Level
from ..core.semantics.scalar import compute
from ..driver.host.signature import Argument
from ..ops import ExpressionOp
from ..ops.dependencies import Definitions, dependencies, operands_of, operator_of
from ..ops.types import from_xdsl
from .evaluator.function import to_python


class Time(Flag):
    """When a value can be computed: while compiling, on the host while packing, or on the GPU."""

    TRANSLATE = auto()
    LAUNCH = auto()
    EXECUTE = auto()


_TIMES = {
    "command_arg": Time.LAUNCH,
    "kernel_arg": Time.LAUNCH | Time.EXECUTE,
    "positional_arg": Time(0),
    **dict.fromkeys(("magic_multiple", "magic_shifts", "magic_shift_and_sign"), Time.TRANSLATE | Time.LAUNCH),
}

_Pair = tuple[SSAValue, SSAValue]


def evaluation_times(value: SSAValue) -> Time:
    """The times that every operation under `value` allows. There may be none."""
    times = ~Time(0)
    for each in dependencies([_checked(value)]):
        op = each.owner
        if not isinstance(op, ExpressionOp):
            times &= Time.EXECUTE
        elif op.OPERATOR.name in _TIMES or op.OPERATOR.level > Level.CONSTANT:
            times &= _TIMES.get(op.OPERATOR.name, Time.EXECUTE)
    return times


def try_evaluate(value: SSAValue) -> Any:
    """The number, as `evaluate` gives it, if it is known while compiling and is defined. Otherwise None."""
    bits = _constant(_checked(value))
    return None if bits is None else to_python(bits, cast(ExpressionOp, value.owner).type)


def can_evaluate_to(value: SSAValue, number: Any, type: Type | Attribute | str) -> bool:
    """Whether `try_evaluate` gives this number in this type: the `si32` 1 is not the `ui32` 1."""
    t = from_xdsl(_checked(value).type)
    if t is not None and str(type) == t.name:
        with suppress(Error):
            return _constant(value) == Argument("number", t).value(number)
    return False


def identical(a: SSAValue, b: SSAValue) -> bool:
    """Whether operators, types, attributes and the order of operands agree throughout. Comments do not count.

    Two kernel arguments agree if their names or their definitions do.
    """
    return _Matcher(_checked(a), _checked(b), commute=False).matches()


def equivalent(a: SSAValue, b: SSAValue) -> bool:
    """`identical`, except that the operands of each commutative operation may be swapped. Nothing is reassociated."""
    return _Matcher(_checked(a), _checked(b), commute=True).matches()


def complexity(value: SSAValue) -> int:
    """rocRoller's weights summed over the tree, so that a shared value counts once for each use."""
    totals: dict[SSAValue, int] = {}
    for each, operands in dependencies([_checked(value)]).items():
        op, weight = each.owner, 0
        if isinstance(op, ExpressionOp):
            weight = 1 if _label(each)[::2] == ("cmp", ("ne",)) else op.OPERATOR.complexity
        totals[each] = weight + sum(totals[operand] for operand in operands)
    return totals[value]


def referenced_kernel_arguments(value: SSAValue) -> set[str]:
    """The names of the `kernel_arg`s under `value`, through bound tags but not inside an argument's definition."""
    definitions = Definitions()

    def inputs(each: SSAValue) -> Sequence[SSAValue]:
        bound = definitions.of(each) if operator_of(each) == "dataflow_tag" else None
        return operands_of(each) if bound is None else [bound]

    reached = dependencies([_checked(value)], inputs)
    return {cast(ExpressionOp, each.owner).key for each in reached if operator_of(each) == "kernel_arg"}


def _checked(value: SSAValue) -> SSAValue:
    if not isinstance(value, SSAValue):
        raise Error(f"expected an xDSL value, such as op.results[0], not {type(value).__name__}")
    return value


def _constant(value: SSAValue) -> int | None:
    values: dict[SSAValue, int | None] = {}
    with suppress(Error):
        for each, operands in dependencies([value]).items() if Time.TRANSLATE in evaluation_times(value) else ():
            op = cast(ExpressionOp, each.owner)
            known = [values[operand] for operand in operands]
            values[each] = compute(op.OPERATOR.name, op.type, known, op.types, op.attrs) if known else op.attrs[0]
    return values.get(value)


def _label(value: SSAValue) -> tuple[Any, ...]:
    """What two values must share, apart from their operands."""
    op = value.owner
    if not isinstance(op, ExpressionOp):
        return (value,)
    # A command argument goes by its name, and a kernel argument may agree under another.
    kept = {"command_arg": 1, "kernel_arg": 0}.get(op.OPERATOR.name)
    # A store may come between two loads, so each is like itself only.
    return op.OPERATOR.name, op.type, (value,) if op.OPERATOR.effects & ~Effect.DECLARES else op.attrs[:kept]


class _Matcher:
    """Compares pairs of values, each pair once. Values of different shapes are told apart at once by a hash."""

    def __init__(self, a: SSAValue, b: SSAValue, commute: bool) -> None:
        self._pair, self._commute, self._definitions = (a, b), commute, Definitions()
        self._shapes: dict[SSAValue, int] = {}
        for value in dependencies((a, b), self._inputs):
            shapes = [self._shapes[operand] for operand in operands_of(value)]
            self._shapes[value] = hash((_label(value), *(sorted(shapes) if self._swaps(value) else shapes)))

    def matches(self) -> bool:
        verdicts: dict[_Pair, bool] = {}
        stack = [(self._pair, self._compare(*self._pair))]
        answer: Any = None
        while stack:
            pair, comparison = stack[-1]
            try:
                wanted = comparison.send(answer)
            except StopIteration as finished:
                answer = verdicts[pair] = finished.value
                stack.pop()
            else:
                if (answer := verdicts.get(wanted)) is None:
                    stack.append((wanted, self._compare(*wanted)))
        return verdicts[self._pair]

    def _inputs(self, value: SSAValue) -> Sequence[SSAValue]:
        defined = self._definitions.of(value) if operator_of(value) == "kernel_arg" else None
        return operands_of(value) if defined is None else [defined]

    def _swaps(self, value: SSAValue) -> bool:
        op = value.owner
        if not self._commute or not isinstance(op, ExpressionOp):
            return False
        return op.OPERATOR.commutes or (op.OPERATOR.name == "cmp" and op.attrs[0] in ("eq", "ne"))

    def _compare(self, a: SSAValue, b: SSAValue) -> Generator[_Pair, bool, bool]:
        """Yields each pair that it must know about, and is sent whether that pair matches."""
        if a is b or self._shapes[a] != self._shapes[b] or _label(a) != _label(b):
            return a is b
        ours, theirs = list(self._inputs(a)), list(self._inputs(b))
        if operator_of(a) == "kernel_arg":
            same_name = cast(ExpressionOp, a.owner).attrs == cast(ExpressionOp, b.owner).attrs
            return same_name or (bool(ours and theirs) and (yield ours[0], theirs[0]))
        for order in [theirs, theirs[::-1]] if self._swaps(a) else [theirs]:
            for pair in zip(ours, order):
                if not (yield pair):
                    break
            else:
                return True
        return False
