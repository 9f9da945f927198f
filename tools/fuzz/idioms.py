"""Moves that imitate quantised kernels: the same few steps on each of some neighbouring elements."""

from collections.abc import Callable

from rocroller_dialect.core.datatypes import (
    BF16,
    EIGHT_BIT_FLOATS,
    F16,
    F32,
    F64,
    FP4,
    FP6,
    INTEGERS,
    SI8,
    SI32,
    UI8,
    UI32,
    Type,
    vector,
)
from rocroller_dialect.graph.expr import Expr, concatenate, number, select

from .draft import Draft
from .operands import PREDICATES, early, loaded, operand, side

_STORED = (F16, F16, BF16, F32, SI8, UI8, *EIGHT_BIT_FLOATS, FP4, FP6)
Step = Callable[[Expr, int], Expr]
"""From an element and its position to the next value."""


def _elements(d: Draft, count: int) -> list[Expr]:
    """Neighbours in a vector or in a word, not always in order."""
    order = d.one_of(range(count), range(count), d.rng.sample(range(count), count))
    if d.chance(0.6):
        whole = loaded(d, vector(count, d.one_of(*_STORED)), d.item if d.chance(0.85) else d.group)
        return [whole.element(index) for index in order]
    word = loaded(d, d.one_of(UI32, SI32), d.item)
    width = d.one_of(2, 4, 32 // count)
    step = d.one_of(width, 32 // count)
    if d.chance(0.5):
        return [word.extract(index * step, width) for index in order]
    return [word >> index * step & (1 << width) - 1 for index in order]


def _step(d: Draft, t: Type, count: int) -> Step:
    others = [e.convert(t) for e in _elements(d, count)] if d.chance(0.4) else [side(d, t)] * count
    op = d.one_of("add", "sub", "sub", "mul", "mul", "min", "max", "div")
    low, high = (number(n, t) for n in d.one_of((-128, 127), (0, 255), (-448, 448), (0, 1), (1.5, 6.5), (3, -3)))
    match d.rng.randrange(9):
        case 0:
            return lambda value, _: value.apply("max", low).apply("min", high)
        case 1:
            return lambda value, _: value.apply("min", high).apply("max", low)
        case 2:
            addend = side(d, t)
            return lambda value, index: value.apply("mul_add", others[index], addend)
        case 3:
            predicate = d.one_of(*PREDICATES)
            return lambda value, index: select(value.compare(predicate, others[index]), value, low)
        case 4:
            sign = d.one_of("neg", "abs")
            return lambda value, index: value.apply(sign).apply(op, others[index])
    return lambda value, index: value.apply(op, others[index])


def same_steps(d: Draft) -> list[Expr]:
    count, t = d.one_of(2, 2, 2, 4, 4, 8), d.one_of(F32, F32, F32, F16, F16, BF16)
    parts = [element.convert(t) for element in _elements(d, count)]
    for _ in range(d.rng.randint(0, 2)):
        step = _step(d, t, count)
        parts = [step(part, index) for index, part in enumerate(parts)]
    u = d.one_of(t, *_STORED)
    saturate = u.is_float and d.chance(0.2)
    return [concatenate([part.convert(u, saturate) for part in parts], vector(count, u))]


def clamped_conversion(d: Draft) -> list[Expr]:
    value = operand(d, d.one_of(F32, F32, F16, F64))
    for _ in range(d.rng.randint(1, 3)):
        value = value.apply(d.one_of("min", "max"), d.one_of(d.constant(value.type), value.like(d.one_of(0, 127, -8))))
    return [value.convert(d.one_of(*INTEGERS)), *[value] * d.chance(0.3)]


def scaled_integer(d: Draft) -> list[Expr]:
    """As in dropout: random bits become a fraction, which is compared with a rate."""
    t, bits, word = d.one_of(F32, F32, F64), d.one_of(2, 4, 8, 24, 25), loaded(d, d.one_of(UI32, SI32), d.item)
    value = (word >> 32 - bits).convert(t) * number(2.0 ** -d.one_of(bits, bits - 3, 0), t)
    sides = d.rng.sample([value, d.one_of(early(d, t), d.constant(t))], 2)
    return [sides[0].compare(d.one_of(*PREDICATES), sides[1])]


def masked_extreme(d: Draft) -> list[Expr]:
    """As in pooling: an element counts only where it was loaded."""
    t, op = d.one_of(F32, F32, F16, BF16, F64), d.one_of("min", "max")
    best = d.one_of(d.constant(t), side(d, t))
    for _ in range(d.rng.randint(1, 2)):
        inside = d.item.compare(d.one_of("lt", "ge"), d.rng.randrange(d.items + 1))
        best = select(inside, best.apply(op, d.load(d.buffer(t, d.items), d.item, inside)), best)
    return [best]


MOVES = {same_steps: 5, clamped_conversion: 1, scaled_integer: 1, masked_extreme: 0.5}
