"""A draft with control flow: the region that is being built, and what holds there."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from math import prod
from random import Random
from typing import NamedTuple

from rocroller_dialect.core.datatypes import F32, I32, SI32, UI32, Type
from rocroller_dialect.core.targets import Target
from rocroller_dialect.graph.expr import Expr, constant, postorder
from rocroller_dialect.graph.regions import RegionBuilder

from .. import values
from ..draft import Draft, Shape
from ..operands import loaded, operand

_MOST_TRIPS = 12
"""Of the innermost loop of a nest, in all."""
_DEEPEST = 3


class Together(IntEnum):
    """The work-items that are sure to agree on a value, or to come to a place on the same trip."""

    NONE = 0
    WAVE = 1
    WORKGROUP = 2


class Offset(NamedTuple):
    """An integer that follows a loop's counter, from 0 to `most`."""

    value: Expr
    most: int


class Place(NamedTuple):
    """What depends on the constructs around the code."""

    together: Together = Together.WORKGROUP
    trips_left: int = _MOST_TRIPS
    offsets: tuple[Offset, ...] = ()
    agreed: tuple[Expr, ...] = ()
    """Counters on which the whole workgroup agrees."""


Move = Callable[["Nest"], list[Expr]]


class Nest(Draft):
    def __init__(self, name: str, rng: Random, target: Target, shape: Shape, moves: Mapping[Move, float]) -> None:
        super().__init__(name, rng, target, shape)
        self.size = prod(shape.workgroup_size)
        self.place = Place() if shape.is_all_active else Place(Together.NONE)
        self.moves_left = rng.choice((1, 1, 2, 2, 3, 3, 4, 6))
        self.own_memories: list[list[Expr]] = []
        """For each array that has slots for each work-item alone, the pointers to it."""
        self._moves = moves

    @property
    def may_nest(self) -> bool:
        return self.here.scope.depth < _DEEPEST

    @property
    def in_loop(self) -> bool:
        return self.here.scope.loop_depth > 0

    def numbers(self, expr: Expr) -> list[int | None]:
        """A value has one for each trip, so these are only some that it might have: its ends, and zero if it may."""
        low, high = expr.low, expr.high
        return [low, high, values.within(self.rng, expr.type, low, high), min(max(0, low), high)]

    def make_moves(self, most: int = 2) -> None:
        """A move that cannot be made here does not count."""
        wanted = self.rng.randint(1, most)
        while wanted and self.moves_left:
            self.moves_left -= 1
            effects = len(self.here.effects)
            made = self.rng.choices(list(self._moves), list(self._moves.values()))[0](self)
            self.pool += made
            if made or len(self.here.effects) > effects:
                wanted -= 1
            else:
                self.moves_left += 1

    @contextmanager
    def inside(self, region: RegionBuilder, together: Together, **changes: object) -> Iterator[None]:
        """Builds in a region. Afterwards its values are out of the pool again."""
        outside = self.here, self.place, self.pool, self.whole_waves
        self.here, self.pool = region, list(self.pool)
        self.place = self.place._replace(together=min(together, self.place.together), **changes)  # type: ignore[arg-type]
        self.whole_waves &= self.place.together >= Together.WAVE
        yield
        self.here, self.place, self.pool, self.whole_waves = outside

    def any_company(self) -> Together:
        return self.one_of(Together.NONE, Together.NONE, Together.WAVE, *[Together.WORKGROUP] * 3)

    def varying(self, together: Together) -> Expr:
        """Any `ui32` on which these work-items agree. The compiler cannot always tell that they do."""
        if together is Together.NONE:
            return self.one_of(self.item, operand(self, UI32), loaded(self, UI32, self.item))
        if together is Together.WAVE:
            return self.local_item / self.target.wave_size + self.varying(Together.WORKGROUP)
        if self.place.agreed and self.chance(0.5):
            return self.rng.choice(self.place.agreed).convert(UI32)
        match self.rng.randrange(6):
            case 0 | 1:
                return loaded(self, UI32, self.group)
            case 2:
                return self.group + self.argument(UI32)
            case 3:
                return self.load(self.buffer(UI32, self.items, "zeros"), self.item) + self.argument(UI32)
        return self.argument(UI32)

    def up_to(self, most: int, together: Together, t: Type = UI32) -> Expr:
        """A value from 0 to `most` on which these work-items agree, whatever the arguments are."""
        number = self.one_of(most, self.rng.randint(0, most), self.rng.randint(most // 2, most))
        if together is Together.WORKGROUP and self.chance(0.6):
            ranged = self.argument(t, bounds=(0, most)) if self.chance(0.5) else self.argument(t, number)
            return constant(number, t) if self.chance(0.25) else ranged
        if together is not Together.WAVE and self.chance(0.4):
            index = self.group if together is Together.WORKGROUP else self.item
            return self.load(self.buffer(t, self.items, f"below:{most + 1}"), index)
        source, mask = self.varying(together), (1 << (most + 1).bit_length() - 1) - 1
        return self.one_of(source & mask, source & mask, source % (most + 1)).convert(t)

    def digest(self, outer_pool: list[Expr], kept: list[Expr], start: Expr) -> Expr:
        """`start`, mixed with each new value of the region that neither an effect nor one of `kept` needs."""
        new = [value for value in dict.fromkeys(self.pool) if value not in outer_pool]
        needed = {*kept, *(arg for expr in postorder([*self.here.effects, *kept, *new]) for arg in expr.args)}
        for value in new:
            if value not in needed:
                start = start * 3 + as_word(self, value)
        return start


def as_word(d: Draft, value: Expr) -> Expr:
    """A `ui32` that depends on a value of any type, and not on the payload of a NaN."""
    if value.type.is_vector:
        value = value.element(d.rng.randrange(value.type.count))
    if value.type.is_float:
        value = (value.convert(F32) * 4096).convert(SI32)
    if value.type is I32:
        return value.reinterpret(UI32)
    return (value ^ value >> 32).convert(UI32) if value.type.bits == 64 else value.convert(UI32)
