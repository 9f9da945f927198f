"""Quotients and remainders made simpler or fewer, while they are still `div` and `rem`."""

from collections import Counter
from collections.abc import Iterator

from ..graph.body import Body
from ..graph.expr import Expr, constant
from ..operators import Level
from ..rewrites.driver import RuleSet
from ..rewrites.fast_division import POWERS_OF_TWO
from ..rewrites.rule import Rule
from ..rewrites.terms import (
    MAX,
    T,
    apply,
    at_launch,
    c,
    compare,
    convert,
    d,
    high,
    low,
    n,
    once,
    select,
    shl,
    smax,
    smin,
    typed,
    unsigned,
    value,
    x,
    y,
    z,
)
from .linear import remainder
from .ranges import SIGNED_WORDS, UNSIGNED_WORDS

_MOST_RELATED = 16
"""Quotients of one dividend that are compared with each other."""


def _small_dividends() -> Iterator[Rule]:
    on = UNSIGNED_WORDS
    yield Rule("rem-of-smaller", x % y, x, high(x) < low(y), on=on)
    once_at_most = high(x) < 2 * low(y)
    yield Rule("div-at-most-once", x / y, convert(compare("ge", x, y), T), once_at_most, on=on)
    yield Rule("rem-at-most-once", x % y, apply("min", x, x - y), once_at_most, on=on)


def _multiples() -> Iterator[Rule]:
    on = UNSIGNED_WORDS
    exact = high(x) * high(y) + high(z) <= MAX
    yield Rule("div-of-multiple", (x * y) / y, x, high(x) * high(y) <= MAX, on=on)
    yield Rule("rem-of-multiple", (x * y) % y, 0, high(x) * high(y) <= MAX, on=on)
    yield Rule("div-of-multiple-plus", (x * y + z) / y, x + z / y, exact, on=on)
    yield Rule("rem-of-multiple-plus", (x * y + z) % y, z % y, exact, on=on)
    for name, scaled, factor in (("product", x * c, c), ("shift", shl(x, n), 1 << n)):
        divides = (d > 0) & (factor % d == 0)
        alone, plus = divides & (high(x) * factor <= MAX), divides & (high(x) * factor + high(z) <= MAX)
        yield Rule(f"div-of-{name}", scaled / d, x * (factor // d), alone, on=on)
        yield Rule(f"rem-of-{name}", scaled % d, 0, alone, on=on)
        yield Rule(f"div-of-{name}-plus", (scaled + z) / d, x * (factor // d) + z / d, plus, on=on)
        yield Rule(f"rem-of-{name}-plus", (scaled + z) % d, z % d, plus, on=on)
    yield Rule("rem-of-rem", (x % c) % d, x % d, (d > 0) & (c % d == 0), on=on)
    yield Rule("rem-of-same-rem", (inner := x % y) % y, inner, on=on)


def _signs() -> Iterator[Rule]:
    """The host takes the sign off a divisor. It comes back as a factor, which a later sum usually absorbs."""
    plain, size = convert(x, unsigned(T)), convert(apply("abs", y), unsigned(T))
    sign = select(compare("lt", y, 0), typed(-1, unsigned(T)), 1)
    when = (low(x) >= 0) & (low(y) < 0) & at_launch(y) & ~at_launch(x)
    yield Rule("div-by-magnitude", x / y, convert((plain / size) * sign, T), when, on=SIGNED_WORDS)
    yield Rule("rem-by-magnitude", x % y, convert(plain % size, T), when, on=SIGNED_WORDS)

    natural, unit = value("natural", unsigned(T)), value("unit", unsigned(T))
    product = convert(natural * unit, T)
    is_sign = (smin(natural) >= 0) & (smin(unit) >= -1) & (smax(unit) <= 1) & at_launch(unit)
    for op in ("div", "rem"):
        inside = convert(apply(op, convert(natural, T), y), unsigned(T))
        yield Rule(f"sign-out-of-{op}", apply(op, product, y), convert(inside * unit, T), is_sign, on=SIGNED_WORDS)


def _divisibility() -> Iterator[Rule]:
    # With m = ceil(2^W / y), the low word of x * m is below m just where y divides x (Lemire, Kaser and Kurz).
    remainder, bound = x % y, typed(MAX, T) / y
    when = ((high(x) + 1) * high(y) <= MAX) & at_launch(y) & ~at_launch(x) & once(remainder)
    for test, relation in (("eq", "le"), ("ne", "gt")):
        after = compare(relation, x * (bound + 1), bound)
        yield Rule(f"divisible-{test}", compare(test, remainder, 0), after, when, on=UNSIGNED_WORDS)


QUOTIENTS = RuleSet(POWERS_OF_TWO, _small_dividends(), _multiples(), _signs(), _divisibility())


def _factors(divisor: Expr) -> tuple[int, Counter[Expr]]:
    """A divisor as a constant times other values, as far as its products cannot have wrapped."""
    scale, factors, stack = 1, Counter[Expr](), [divisor]
    while stack:
        part = stack.pop()
        if part.value is not None:
            scale *= part.value
        elif (
            part.op == "mul"
            and part.args[0].high * part.args[1].high <= part.type.max
            and factors.total() + len(stack) < 8
        ):
            stack += part.args
        else:
            factors[part] += 1
    return scale, factors


def chain_quotients(body: Body) -> None:
    """Takes `x / (a * b)` from an `x / a` that is there anyway, and finds the quotients that are equal.

    A chain has smaller dividends, and so cheaper multipliers.
    """
    families: dict[Expr, list[tuple[int, Counter[Expr], Expr]]] = {}
    origins: dict[Expr, tuple[Expr, int, Counter[Expr]]] = {}

    def quotient(dividend: Expr, divisor: Expr) -> Expr:
        root, scale, factors = origins.get(dividend, (dividend, 1, Counter()))
        own_scale, own_factors = _factors(divisor)
        scale, factors = scale * own_scale, factors + own_factors
        family = families.setdefault(root, [])
        result, fewest = dividend / divisor, (own_factors.total(), own_scale)
        for other_scale, other_factors, other in family:
            if scale and other_scale and scale % other_scale == 0 and other_factors <= factors:
                rest, product = factors - other_factors, constant(scale // other_scale, divisor.type)
                # The other quotient must be defined wherever this one is, and what is left must not wrap.
                if (rest.total(), scale // other_scale) < fewest and _fits(scale // other_scale, rest, divisor):
                    for factor in rest.elements():
                        product = factor if product.value == 1 else factor * product
                    result, fewest = (
                        other if product.value == 1 else other / product,
                        (rest.total(), scale // other_scale),
                    )
        if len(family) < _MOST_RELATED and result not in origins and factors.total() < 8:
            family.append((scale, factors, result))
            origins[result] = root, scale, factors
        return result

    def visit(expr: Expr) -> Expr | None:
        if expr.op not in ("div", "rem") or expr.type not in UNSIGNED_WORDS or expr.level <= Level.LAUNCH:
            return None
        dividend, divisor = expr.args
        if divisor.level > Level.LAUNCH or divisor.high == 0:
            return None
        result = quotient(dividend, divisor)
        if expr.op == "rem":
            return None if result is dividend / divisor else remainder(expr, result)
        return result

    body.map(visit)


def _fits(scale: int, factors: Counter[Expr], divisor: Expr) -> bool:
    for factor in factors.elements():
        scale *= factor.high
    return scale <= divisor.type.max
