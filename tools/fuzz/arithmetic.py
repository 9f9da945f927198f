"""Moves on integers and truth values. A move adds some operations to a draft, and gives the values that it made."""

from itertools import pairwise

from rocroller_dialect.core.datatypes import I1, I32, INTEGERS, SI32, SI64, UI32, UI64, Kind, Type
from rocroller_dialect.graph.expr import TRUE, Expr, constant, node, select

from . import values
from .draft import Draft
from .operands import PREDICATES, comparison, condition, early, loaded, operand, side


def _factor(d: Draft, t: Type) -> Expr:
    if d.chance(0.45):
        return constant(values.small(d.rng) * d.one_of(1, 1, 1, 1, -1), t)
    return early(d, t) if d.chance(0.8) else side(d, t)


def _size(d: Draft, t: Type) -> Expr:
    """A positive value that is known at launch."""
    if d.chance(0.4):
        return constant(min(values.small(d.rng), t.max), t)
    high = min(values.power(d.rng, t), t.max)
    return d.argument(t, bounds=(min(d.one_of(1, 1, 2, 3), high), high))


def sum_of_products(d: Draft) -> list[Expr]:
    t = d.integer_type()
    total = operand(d, t)
    for _ in range(d.rng.randint(1, 3)):
        if d.chance(0.25):
            total = total.convert(t := d.one_of(t.signed, t.unsigned, d.integer_type(), *INTEGERS[4:]))
        match d.rng.randrange(7):
            case 0:
                total = total.apply("mul_add", _factor(d, t), side(d, t))
            case 1:
                total = total * _factor(d, t) + operand(d, t)
            case 2:
                total = (total << d.rng.randint(1, 9)).apply(d.one_of("add", "or"), operand(d, t))
            case 3:
                total = total.apply(d.one_of("add", "sub"), _factor(d, t))
            case 4:
                total = _factor(d, t) - total
            case _:
                total = total.apply(d.one_of("add", "add", "sub"), operand(d, t) * _factor(d, t))
    return [total]


def siblings(d: Draft) -> list[Expr]:
    """Sums that differ by what the host knows, and may be taken from each other."""
    t = d.integer_type()
    base, scale, rest, wide = operand(d, t), _factor(d, t), side(d, t), d.one_of(t, d.integer_type())
    return [((base + _factor(d, t)) * scale + rest).convert(wide) for _ in range(d.rng.randint(2, 3))]


def _divisor(d: Draft, t: Type) -> Expr:
    return _size(d, t) if d.chance(0.5) else early(d, t) if d.chance(0.3) else side(d, t)


def _nonzero(d: Draft, divisor: Expr) -> Expr:
    if all(d.numbers(divisor)):
        return divisor
    return d.one_of(divisor | 1, divisor.apply("max", 1), select(divisor.compare("eq", 0), divisor.like(3), divisor))


def division(d: Draft) -> list[Expr]:
    t = d.integer_type() if d.chance(0.9) else d.one_of(*INTEGERS)
    dividend, divisor = operand(d, t), _nonzero(d, _divisor(d, t))
    match d.rng.randrange(8):
        case 0:
            dividend = dividend * divisor + operand(d, t)
        case 1:
            dividend = dividend + divisor - 1
        case 2:
            return [(dividend % divisor).compare(d.one_of("eq", "ne"), 0)]
        case 3:
            return [dividend % divisor * _factor(d, t) + dividend / divisor * _factor(d, t)]
    return d.one_of([dividend / divisor], [dividend % divisor], *[[dividend / divisor, dividend % divisor]] * 2)


def digits(d: Draft) -> list[Expr]:
    """An index taken apart, by a chain of quotients or by products of sizes, and often put together again."""
    t = d.integer_type()
    whole, sizes = operand(d, t), [_size(d, t) for _ in range(d.rng.randint(2, 3))]
    rest, product, found = whole, sizes[0], [whole % sizes[0]]
    for inner, size in pairwise(sizes):
        rest = whole / product if d.chance(0.5) and all(d.numbers(product)) else rest / inner
        product *= size
        found.append(rest % size if d.chance(0.8) else rest)
    if d.chance(0.4):
        return found
    total = found[0]
    for digit in found[1:]:
        total = total * d.one_of(*sizes, _factor(d, t)) + digit
    return [total]


def _second_guard_fails(d: Draft, quotient: Expr, usable: Expr) -> Expr:
    """`undefined and false` is false, so the first of two guards may be undefined, and then bounds nothing."""
    t = quotient.type
    value = select(usable, operand(d, t), operand(d, t) | 128) & 255
    return value.compare("lt", quotient & 63) & value.compare("lt", 100)


def guarded_division(d: Draft) -> list[Expr]:
    """A quotient that is undefined where it does not matter."""
    t = d.integer_type()
    dividend, divisor = operand(d, t), d.one_of(operand(d, t), operand(d, t) & 3, d.argument(t, d.one_of(0, 0, 5)))
    result, usable = dividend.apply(d.one_of("div", "rem"), divisor), divisor.compare(d.one_of("ne", "gt"), 0)
    shared = dividend * _factor(d, t)
    return d.one_of(
        [select(usable, result + shared, shared)],
        [select(usable, result + shared, side(d, t)), shared + _factor(d, t)],
        [select(divisor.compare("eq", 0), shared, result)],
        [usable & result.compare("lt", shared)],
        [_second_guard_fails(d, result, usable)],
        [divisor.compare("eq", 0) | result.compare("ge", shared)],
    )


def derived(d: Draft, value: Expr) -> Expr:
    """Something that is cheaper where the range of `value` is known."""
    t, wide = value.type, d.integer_type()
    match d.rng.randrange(7):
        case 0 | 1:
            return value.apply(d.one_of("div", "rem"), _size(d, t))
        case 2:
            return (value * _factor(d, t)).convert(wide)
        case 3:
            return value.convert(wide) * _factor(d, wide) + side(d, wide)
        case 4:
            return value >> d.rng.randrange(t.bits)
        case 5:
            return (value + _factor(d, t)).convert(wide)
    return value.apply(d.one_of("min", "max", "and", "mul_hi"), side(d, t))


def _on_the_brink(d: Draft, value: Expr, test: Expr) -> Expr:
    """Something that changes its course just at the least or greatest number that `value` has where `test` holds.

    If the compiler's range for the value is short by even one, it takes the wrong course.
    """
    t, wide = value.type, d.one_of(SI64, UI64)
    seen = [number or 0 for number, holds in zip(d.numbers(value), d.numbers(test)) if holds] or [0]
    least, most = min(seen), max(seen)
    just_past = 1 << d.one_of(23, 24, 31, 32, 32, 32)
    return d.one_of(
        value.compare("lt", most).convert(t),
        value.compare("gt", least).convert(t),
        value.apply(d.one_of("div", "rem"), most or 1),
        value.apply("min", most - 1),
        value >> max(most.bit_length() - 1, 0),
        (value + (just_past - most)).convert(wide) * _factor(d, wide),
        (value - (least + 1)).convert(wide) + side(d, wide),
        (value * -(-just_past // (most or 1))).convert(wide) * _factor(d, wide),
    )


def brink(d: Draft) -> list[Expr]:
    return [_on_the_brink(d, d.recent(Kind.INT) or operand(d, d.integer_type()), TRUE)]


def guarded_use(d: Draft) -> list[Expr]:
    value = operand(d, d.integer_type())
    test = comparison(d, value)
    use = derived(d, value) if d.chance(0.5) else _on_the_brink(d, value, test)
    if d.chance(0.25):
        return [test.apply(d.one_of("and", "and", "or"), comparison(d, use))]
    other = d.one_of(side(d, use.type), value.convert(use.type))
    chosen = select(test, use, other) if d.chance(0.8) else select(test, other, use)
    return [chosen, use + side(d, use.type)] if d.chance(0.2) else [chosen]


def related_uses(d: Draft) -> list[Expr]:
    """Values that could be taken from each other, but under different guards: one's range must not reach another."""
    t, wide = d.integer_type(), d.integer_type()
    value, a, b = d.one_of(operand(d, t), loaded(d, t, d.item)), _size(d, t), _size(d, t)
    product = _nonzero(d, a * b)
    related = d.one_of(
        [value * a + b, (value + b) * a, value * a, a * value - 1, value * a + value],
        [value + a, value + b, value - a, value + 1, (value + 2) << 1],
        [value / a, value % a, value / product, value / a / b, value / a * a, value / a % b],
    )
    uses = [use.convert(wide) for use in d.rng.sample(related, 3)]
    uses = [use * _factor(d, wide) + side(d, wide) if d.chance(0.3) else use for use in uses]
    tested = d.one_of(value, value, related[0])
    return [select(comparison(d, tested), use, 0) if d.chance(0.55) else use for use in uses]


def assumption(d: Draft) -> list[Expr]:
    """A promise that is as tight as this launch allows."""
    value = operand(d, d.integer_type())
    numbers = d.numbers(value)
    known = [number for number in numbers if number is not None]
    if len(known) < len(numbers):
        return [value]
    return [derived(d, node("assume", value.type, (value,), ((min(known), max(known)),)))]


def amount(d: Draft, t: Type) -> Expr:
    kind = d.one_of(UI32, UI32, t, d.one_of(*INTEGERS))
    if d.chance(0.7):
        return constant(d.rng.randrange(t.scalar.bits + 2) if d.chance(0.6) else 8 * d.rng.randint(1, 4), kind)
    return side(d, kind)


def _mask(d: Draft, t: Type) -> Expr:
    ones = (1 << d.one_of(d.rng.randint(1, t.bits), 8, 16)) - 1 << d.one_of(0, 0, 8, 16, d.rng.randrange(t.bits))
    return constant(~ones if d.chance(0.2) else ones, t)


def shifts_and_masks(d: Draft) -> list[Expr]:
    value = operand(d, d.integer_type() if d.chance(0.8) else d.one_of(*INTEGERS, I32))
    for _ in range(d.rng.randint(2, 4)):
        t = value.type
        match d.rng.randrange(8):
            case 0 | 1 | 2:
                value = value.shift(d.one_of("shl", "lshr", "lshr" if t is I32 else "ashr"), amount(d, t))
            case 3 | 4:
                value = value.apply(d.one_of("and", "and", "and", "or", "xor"), _mask(d, t))
            case 5:
                value = value.convert(d.one_of(*INTEGERS)).convert(d.one_of(t, d.integer_type()))
            case 6:
                count = d.rng.randrange(t.bits)
                value = value << count | d.one_of(value, operand(d, t)).shift("lshr", t.bits - count)
            case 7:
                mask = d.one_of(_mask(d, t), side(d, t))
                value = (value & mask).apply(d.one_of("or", "xor"), operand(d, t) & ~mask)
    return [value]


def any_integer(d: Draft) -> list[Expr]:
    t = d.integer_type() if d.chance(0.6) else d.one_of(*INTEGERS)
    a, b = operand(d, t), side(d, t)
    match d.rng.randrange(12):
        case 0:
            return [a.apply(d.one_of("neg", "not", "abs"))]
        case 1:
            n = amount(d, t)
            return [d.one_of(node("add_shl", t, (a, b, n)), node("shl_add", t, (a, n, b)))]
        case 2:
            return [d.one_of(node("bit_width", UI32, (a.convert(t.unsigned),)), a.convert(UI32).apply("random_number"))]
        case 3:
            return [a.apply("max", b).apply("min", side(d, t))]
        case 4:
            return [select(a.compare(d.one_of(*PREDICATES), b), *d.one_of((a, b), (b, a), (a - b, a), (-a, a)))]
        case 5:
            return [a.apply(d.one_of("add", "sub", "mul", "and"), operand(d, I1).convert(t))]
    op = d.one_of("add", "sub", "mul", "mul", "mul_hi", "min", "max", "and", "or", "xor")
    return [a.apply(op, b) if d.chance(0.7) else b.apply(op, a)]


def magic(d: Draft) -> list[Expr]:
    if d.is_fragment:  # Any argument may become a register, which the host cannot read.
        return []
    t = d.integer_type()
    divisor = d.one_of(early(d, t), d.constant(t))
    shifts = ("magic_shift_and_sign", UI32) if t.is_signed else ("magic_shifts", SI32)
    return [d.one_of(divisor.apply("magic_multiple"), node(*shifts, (divisor,)))]


def logic(d: Draft) -> list[Expr]:
    p = operand(d, I1)
    for _ in range(d.rng.randint(1, 2)):
        q = d.one_of(operand, operand, side)(d, I1)
        equal = p.compare(d.one_of("eq", "ne"), q)
        p = d.one_of(p & q, p & q, p | q, p ^ q, ~p, p & ~q, ~(p | q), equal, select(p, q, d.recent(I1) or p))
    return [p]


def choice(d: Draft) -> list[Expr]:
    t = (d.recent(Kind.ANY) or d.item).type
    test = operand(d, I1) if d.chance(0.6) else condition(d)
    return [select(test, *d.rng.sample([d.one_of(operand, side)(d, t), side(d, t)], 2))]


MOVES = {
    sum_of_products: 8,
    siblings: 2,
    division: 5,
    digits: 3,
    guarded_division: 2,
    guarded_use: 5,
    brink: 5,
    related_uses: 3,
    assumption: 1,
    shifts_and_masks: 5,
    any_integer: 6,
    magic: 0.6,
    logic: 2,
    choice: 2,
}
