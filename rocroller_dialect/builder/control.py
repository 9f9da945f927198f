"""Loops and branches. Python runs each block once, and what it builds there becomes a region."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, overload

from ..core.datatypes import Kind, Type
from ..core.errors import Error
from ..graph import promotion
from ..graph.control import Control, Region, counter
from ..graph.expr import Expr
from . import mixing, nodes, types
from .caller import caller, warn
from .names import Names, check_loop, check_variables
from .recorder import Block, Mark, Recorder
from .value import Operand, Value, build, condition_of
from .variables import Variable, Variables, declare


class _Branch(NamedTuple):
    """An `if` that an `else` may still follow."""

    condition: Value
    then: Block
    before: dict[Variable, Value]
    """What the block around it had assigned."""
    end: Mark


class ControlFlow:
    """The part of `Kernel` and `Function` that makes variables, loops and branches."""

    def __init__(self) -> None:
        self._recorder = Recorder()
        self._last_branch: _Branch | None = None

    @overload
    def var(self, initial: Operand, t: Type | None = None) -> Variable: ...

    @overload
    def var(self, initial: Sequence[Any], t: Type | None = None) -> Variables: ...

    def var(self, initial: Any, t: Type | None = None) -> Variable | Variables:
        """A variable, which loops and branches may change. A list, nested or not, gives a list of them."""
        return declare(self._recorder, initial, t and types.checked(t))

    def range(self, start: Operand, stop: Operand | None = None, step: Operand = 1) -> Iterator[Value]:
        """`for i in k.range(...):` is a loop on the GPU. It counts upwards, and its bounds may differ by lane."""
        if isinstance(step, numbers.Real) and step <= 0:
            raise Error(f"k.range counts upwards, so its step cannot be {step}: subtract the counter instead", caller())
        given = (0, start, step) if stop is None else (start, stop, step)
        t = build(_as_counter, *given, owner=self._recorder).type
        return self._trips([build(_as_bound, each, t, owner=self._recorder) for each in given])

    def _trips(self, bounds: list[Value]) -> Iterator[Value]:
        recorder, names, place = self._recorder, Names(), caller()
        start, stop, step = (bound._expr for bound in bounds)
        with self._only_where_wanted():
            loop = recorder.open(is_loop=True)
            index = Value(counter(loop.region.scope, start, stop, step), (), recorder, loop)
            try:
                yield index
            except GeneratorExit:
                recorder.unfinished = recorder.unfinished or place
                raise
            check_loop(names)
            carried = _outer_variables(loop)
            body = self._close(loop, [index, *(recorder.at_entry(loop, each) for each in carried)], carried)
            recorder.note_invariants(loop, carried)
            inits = [recorder.read(each) for each in carried]
            control = recorder.block.region.add_for(start, stop, step, _exprs(inits), body)
            self._finish(control, loop, [*bounds, *inits], carried)

    @contextmanager
    def while_(self, condition: Callable[[], Value]) -> Iterator[None]:
        """`with k.while_(lambda: x > 1):` repeats the block in each lane until the condition is false there."""
        if not callable(condition):
            raise Error("the condition is asked before each trip, so write k.while_(lambda: condition)", caller())
        recorder, names = self._recorder, Names()
        with self._only_where_wanted(), self._abandoned_on_error():
            test = recorder.open(is_loop=True)
            holds = self._truth(condition())
            trip = recorder.open()
            yield
            check_loop(names)
            carried = _outer_variables(test, trip)
            body = self._close(trip, [], carried)
            head = self._close(test, [recorder.at_entry(test, each) for each in carried], [holds, *carried])
            recorder.note_invariants(test, carried)
            inits = [recorder.read(each) for each in carried]
            self._finish(recorder.block.region.add_while(_exprs(inits), head, body), test, inits, carried)

    @contextmanager
    def if_(self, condition: Value) -> Iterator[None]:
        """Only the lanes in which the condition holds run the `with` block."""
        with self._branch(self._truth(condition)), self._checked_block():
            yield

    @contextmanager
    def else_(self) -> Iterator[None]:
        """Follows `if_` directly, for the other lanes."""
        recorder, branch = self._recorder, self._last_branch
        outer = recorder.block
        if branch is None or branch.end != recorder.mark:
            raise Error("`with k.else_():` must directly follow the block of a `with k.if_(...):`", caller())
        outer.region.effects.pop()
        outer.assigned = branch.before
        with self._checked_block(), self._abandoned_on_error():
            otherwise = recorder.open(condition=outer.condition)
            yield
            recorder.close(otherwise)
            self._join(branch.condition, branch.then, otherwise)
        self._last_branch = None

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """The accesses, assignments and loops of the `with` block happen only where the condition holds.

        It is no branch: all lanes take part in its barriers and operations across a wave, and its values outlive it.
        """
        block = self._recorder.block
        outer, block.condition = block.condition, self._truth(condition)
        try:
            with self._checked_block():
                yield
        finally:
            block.condition = outer

    def _truth(self, condition: Value) -> Value:
        """The condition, and those of the `when` blocks around it."""
        if condition is None:
            raise Error("a condition must be a value of i1, such as a comparison, not None", caller())
        return build(nodes.typed, condition_of(self._recorder, condition), owner=self._recorder)

    @contextmanager
    def _branch(self, condition: Value) -> Iterator[None]:
        recorder = self._recorder
        before = dict(recorder.block.assigned)
        with self._abandoned_on_error():
            then = recorder.open()
            yield
            recorder.close(then)
        self._join(condition, then, Block(recorder.block.region.nested()))
        self._last_branch = _Branch(condition, then, before, recorder.mark)

    @contextmanager
    def _only_where_wanted(self) -> Iterator[None]:
        """A loop inside `when` stands in a branch, since its bounds may mean nothing in the other lanes."""
        condition = self._recorder.block.condition
        with nullcontext() if condition is None else self._branch(condition):
            yield
        self._last_branch = None

    @contextmanager
    def _abandoned_on_error(self) -> Iterator[None]:
        place = caller()
        try:
            yield
        except BaseException:
            self._recorder.unfinished = self._recorder.unfinished or place
            raise

    @contextmanager
    def _checked_block(self) -> Iterator[None]:
        names = Names() if self._recorder.has_variables else None
        actions = self._recorder.actions
        yield
        if names:
            check_variables(names)
        if self._recorder.actions == actions:
            warn("this block builds nothing. Python's return, break and continue would act for all lanes alike")

    def _join(self, condition: Value, then: Block, otherwise: Block) -> None:
        recorder, changed = self._recorder, _outer_variables(then, otherwise)
        regions = []
        for arm in (then, otherwise):
            yields = [arm.assigned[each] if each in arm.assigned else recorder.read(each) for each in changed]
            recorder.kept += yields
            regions.append(arm.region.region([], _exprs(yields)))
        self._finish(recorder.block.region.add_if(condition._expr, *regions), then, [condition], changed)

    def _close(self, block: Block, params: Sequence[Value], given: Sequence[Value]) -> Region:
        """The region of the innermost block, which yields what is `given` as it stands at the block's end."""
        yields = [each._now() for each in given]
        self._recorder.close(block)
        self._recorder.kept += [*params, *yields]
        return block.region.region(_exprs(params), _exprs(yields))

    def _finish(self, control: Control, first: Block, operands: Sequence[Value], changed: list[Variable]) -> None:
        """Gives the variables that a construct changes its results."""
        recorder = self._recorder
        whole = Value(control, tuple(operands), recorder, recorder.block)
        whole._note = whole._note._replace(place=first.place)
        recorder.kept.append(whole)
        for variable, result in zip(changed, control.results):
            recorder.write(variable, variable.hinted(Value(result, (whole,), recorder, recorder.block)))


def _exprs(values: Sequence[Value]) -> list[Expr]:
    return [value._expr for value in values]


def _outer_variables(*blocks: Block) -> list[Variable]:
    """The variables that these blocks assign and did not declare."""
    assigned = dict.fromkeys(variable for block in blocks for variable in block.assigned)
    return [variable for variable in assigned if variable.home not in blocks]


def _as_counter(*bounds: Any) -> Expr:
    first = mixing.meet_exactly(bounds)[0]
    if first.type.kind not in Kind.INT:
        raise Error(f"k.range counts in signed or unsigned integers, not in {first.type}")
    return first


def _as_bound(given: Any, t: Type) -> Expr:
    return promotion.cast(nodes.typed(given, t), t)
