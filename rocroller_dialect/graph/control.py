"""Control flow in the graph. A region is a node, so the graph has no cycles, and rules work inside loops as they are.

    for i in range(0, n): total += p[i]        For(0, n, 1, zero, Region([i, total], [], [total + p[i]]))

`i` and `total` are leaves, `Param`s of the region's scope. A value leaves a scope only as a `Result`.
A construct is an effect of the scope around it, whatever it holds.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from ..core.datatypes import VOID, Type
from ..core.facts import Facts, anything, either, facts_from
from ..core.operators import Level
from .expr import Expr, node
from .nodes import Anchored, Attribute, Operand
from .scopes import Scope


class Param(Expr, ops="param"):
    """A counter or a carried value. What is known of it is part of the node: to know more, make another."""

    home = Attribute[Scope](0)
    index = Attribute[int](1)
    known_level = Attribute[Level](2)
    """`UNIFORM` means alike in the lanes that are still in the loop."""
    known_facts = Attribute[Facts](3)
    known_total = Attribute[bool](4)

    def own_level(self) -> Level:
        return self.known_level

    def own_scope(self) -> Scope:
        return self.home

    def own_facts(self) -> Facts:
        return self.known_facts

    def own_totality(self) -> bool:
        return self.known_total

    def moved(self, scope: Scope, index: int) -> "Param":
        """A parameter of another loop, of which as much is known."""
        return param(scope, index, self.type, self.level, self.facts, self.known_total)


def param(
    scope: Scope, index: int, t: Type, level: Level = Level.LANE, facts: Facts | None = None, is_total: bool = False
) -> Param:
    """By default nothing is known of it. A loop's counter has the index 0, and its carried values follow."""
    attrs = (scope, index, max(level, Level.UNIFORM), facts or anything(t.bits), is_total)
    return cast(Param, node("param", t, (), attrs))


def carried_params(scope: Scope, inits: Sequence[Expr]) -> list[Param]:
    """Those of a `for`, which follow its counter. Nothing is known of them."""
    return [param(scope, index, init.type) for index, init in enumerate(inits, start=1)]


def counter(scope: Scope, low: Expr, high: Expr, step: Expr) -> Param:
    """The counter of a loop with these bounds, with all that follows from them."""
    zero_bits = min(low.facts.trailing_zeros, step.facts.trailing_zeros)
    last = high.high - 1 >> zero_bits << zero_bits
    facts = facts_from(low.type.bits, (low.low, max(last, low.low)), zeros=(1 << zero_bits) - 1)
    return param(scope, 0, low.type, max(low.level, step.level), facts, is_total=True)


class Region(Expr, ops="region"):
    """The contents of a scope."""

    inner = Attribute[Scope](0)
    _param_count, _effect_count = Attribute[int](1), Attribute[int](2)

    @property
    def params(self) -> tuple[Param, ...]:
        return cast(tuple[Param, ...], self.args[: self._param_count])

    @property
    def effects(self) -> tuple[Expr, ...]:
        """Stores, atomics, barriers and constructs, in order."""
        return self.args[self._param_count : self._param_count + self._effect_count]

    @property
    def yields(self) -> tuple[Expr, ...]:
        return self.args[self._param_count + self._effect_count :]

    def own_scope(self) -> Scope:
        assert self.inner.parent is not None
        return self.inner.parent


def region(scope: Scope, params: Sequence[Expr], effects: Sequence[Expr], yields: Sequence[Expr]) -> Region:
    return cast(Region, node("region", VOID, (*params, *effects, *yields), (scope, len(params), len(effects))))


class _RegionOperand:
    def __init__(self, position: int) -> None:
        self._position = position

    def __get__(self, expr: Expr, _: object = None) -> Region:
        return cast(Region, expr.args[self._position])


class Control(Anchored):
    """A loop or a branch. Its regions are its last operands."""

    @property
    def regions(self) -> tuple[Region, ...]:
        return tuple(arg for arg in self.args[-2:] if isinstance(arg, Region))

    @property
    def operands(self) -> tuple[Expr, ...]:
        """What it reads before it enters a region."""
        return self.args[: -len(self.regions)]

    @property
    def is_divergent(self) -> bool:
        """Whether the lanes that reach it may go different ways."""
        raise NotImplementedError

    @property
    def result_count(self) -> int:
        raise NotImplementedError

    def sources_of(self, index: int) -> tuple[Expr, ...]:
        """The values that a result may be."""
        raise NotImplementedError

    def result(self, index: int) -> Expr:
        return node("result", self.sources_of(index)[0].type, (self,), (index,))

    @property
    def results(self) -> list[Expr]:
        return [self.result(index) for index in range(self.result_count)]


class Loop(Control):
    body = _RegionOperand(-1)

    @property
    def inits(self) -> tuple[Expr, ...]:
        raise NotImplementedError

    @property
    def carried(self) -> tuple[Param, ...]:
        raise NotImplementedError

    @property
    def next_values(self) -> tuple[Expr, ...]:
        """The carried values of the next trip."""
        return self.body.yields


class For(Loop, ops="for"):
    """Runs its body for `start`, `start + step`, ... while that is below `stop` in exact arithmetic."""

    start, stop, step = Operand(0), Operand(1), Operand(2)

    @property
    def inits(self) -> tuple[Expr, ...]:
        return self.args[3:-1]

    @property
    def counter(self) -> Param:
        return self.body.params[0]

    @property
    def carried(self) -> tuple[Param, ...]:
        return self.body.params[1:]

    @property
    def is_divergent(self) -> bool:
        return Level.LANE in (self.start.level, self.stop.level, self.step.level)

    @property
    def result_count(self) -> int:
        return len(self.args) - 4

    def sources_of(self, index: int) -> tuple[Expr, ...]:
        return self.args[3 + index], self.body.args[index - self.result_count]


class While(Loop, ops="while"):
    """Runs `test`, which has the carried values as parameters, and yields a condition and then the results.

    While the condition holds, `body` runs and yields the next carried values. Its scope lies within that of `test`.
    """

    test = _RegionOperand(-2)

    @property
    def inits(self) -> tuple[Expr, ...]:
        return self.args[:-2]

    @property
    def carried(self) -> tuple[Param, ...]:
        return self.test.params

    @property
    def condition(self) -> Expr:
        return self.test.yields[0]

    @property
    def is_divergent(self) -> bool:
        return self.condition.level is Level.LANE

    @property
    def result_count(self) -> int:
        return len(self.test.yields) - 1

    def sources_of(self, index: int) -> tuple[Expr, ...]:
        return (self.test.yields[1 + index],)


class If(Control, ops="if"):
    condition = Operand(0)
    then, otherwise = _RegionOperand(1), _RegionOperand(2)

    @property
    def is_divergent(self) -> bool:
        return self.condition.level is Level.LANE

    @property
    def result_count(self) -> int:
        return len(self.then.yields)

    def sources_of(self, index: int) -> tuple[Expr, ...]:
        return self.then.yields[index], self.otherwise.yields[index]


class Result(Expr, ops="result"):
    index = Attribute[int](0)

    @property
    def control(self) -> Control:
        return cast(Control, self.args[0])

    @property
    def sources(self) -> tuple[Expr, ...]:
        return self.control.sources_of(self.index)

    def own_level(self) -> Level:
        if self.control.is_divergent:
            return Level.LANE
        return max(Level.UNIFORM, *(source.level for source in self.sources))

    def own_facts(self) -> Facts:
        return either(self.sources[0].facts, self.sources[-1].facts, self.type.bits)

    def own_totality(self) -> bool:
        return all(source.is_total for source in self.sources)


def all_effects(effects: Iterable[Expr]) -> Iterator[Expr]:
    """These effects and those within them, in the order of the text."""
    for effect in effects:
        yield effect
        if isinstance(effect, Control):
            for inner in effect.regions:
                yield from all_effects(inner.effects)
