"""Variables: the names and lists whose values a loop or a branch may change."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from ..core.datatypes import Type
from ..core.errors import Error
from ..graph.expr import Expr, select
from . import nodes
from .caller import caller
from .recorder import Recorder
from .value import Operand, Value, build


def _in_place(function: Callable[[Value, Operand], Value]) -> Callable[[Variable, Operand], Variable]:
    def method(self: Variable, other: Operand) -> Variable:
        self.set(function(self, other))
        return self

    return method


class Variable(Value):
    """Get one from `k.var`. As an operand it is what it holds at that line. `set`, `+=` and the like change it."""

    __slots__ = ("_condition", "_name", "_recorder", "home")

    def __init__(self, recorder: Recorder, initial: Value) -> None:
        super().__init__(initial._expr, (), recorder, recorder.block)
        self._recorder, self.home, self._condition = recorder, recorder.block, recorder.block.condition
        self._name: str | None = None
        recorder.has_variables = True
        recorder.write(self, initial)

    def get(self) -> Value:
        """What it holds now, which stays the same when the variable changes."""
        return self._recorder.read(self)

    def set(self, value: Operand) -> None:
        """Inside `k.when`, it changes only where the condition holds."""
        new = build(of_type, value, self.type, owner=self._recorder)
        condition = self._recorder.block.condition
        if condition is not None and condition is not self._condition:
            new = build(select, condition, new, self)
        self._recorder.write(self, new)

    def named(self, name: str) -> Self:
        """This variable, to be printed as `%name` where a loop or a branch carries it."""
        super().named(name)
        self._name = name
        return self

    def hinted(self, value: Value) -> Value:
        """A new value that stands for this variable, with its name."""
        value._note = value._note._replace(name=self._name)
        return value

    _now = get
    __iadd__, __isub__, __imul__ = _in_place(operator.add), _in_place(operator.sub), _in_place(operator.mul)
    __itruediv__, __ifloordiv__ = _in_place(operator.truediv), _in_place(operator.floordiv)
    __iand__, __ior__, __ixor__ = _in_place(operator.and_), _in_place(operator.or_), _in_place(operator.xor)
    __ilshift__, __irshift__ = _in_place(operator.lshift), _in_place(operator.rshift)
    __imod__ = _in_place(operator.mod)


def of_type(given: Any, t: Type | None) -> Expr:
    expr = nodes.typed(given, t)
    if t not in (None, expr.type):
        raise Error(f"this variable holds {t}, and cannot be given {expr.type}: convert the value")
    return expr


class Variables:
    """A list of variables, or of such lists, from `k.var`. Reading an item gives a value, and assigning one sets it."""

    def __init__(self, items: Sequence[Variable | Variables]) -> None:
        self._items = list(items)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int | slice | tuple[int, ...]) -> Any:
        item = self._item(index)
        return item if isinstance(item, Variables) else item.get()

    def __setitem__(self, index: int | slice | tuple[int, ...], value: Any) -> None:
        self._item(index).set(value)

    def get(self) -> list[Any]:
        """What they hold now, in plain lists."""
        return [item.get() for item in self._items]

    def set(self, values: Any) -> None:
        """Sets them all at once, from lists of the same shape."""
        if not isinstance(values, list | tuple | Variables) or len(values) != len(self):
            raise Error(f"these are {len(self)} variables, so they need a list of as many values", caller())
        for item, value in zip(self._items, _held_now(values)):
            item.set(value)

    def _item(self, index: Any) -> Variable | Variables:
        item: Variable | Variables = self
        for each in index if isinstance(index, tuple) else (index,):
            if isinstance(each, Value):
                raise Error("variables are registers, so a Python number must index them: use rb.select", caller())
            try:
                picked = item._items[each]  # type: ignore[union-attr]
            except (AttributeError, IndexError, TypeError):
                raise Error(f"these variables have no item {index!r}", caller()) from None
            item = Variables(picked) if isinstance(picked, list) else picked
        return item


def _held_now(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return [_held_now(each) for each in given]
    return given.get() if isinstance(given, Variable | Variables) else given


def declare(recorder: Recorder, initial: Any, t: Type | None) -> Variable | Variables:
    if isinstance(initial, list | tuple | Variables):
        return Variables([declare(recorder, each, t) for each in initial])
    return Variable(recorder, build(of_type, initial, t, owner=recorder))
