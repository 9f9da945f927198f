"""Quotients and remainders made simpler, while they are still `div` and `rem`.

`(row * n + column) / n` is `row + column / n` if the sum cannot wrap, and that is `row` if `column` is always smaller.
"""

from collections.abc import Iterator

from ...graph.expr import Expr, node, with_range_of
from ..engine.driver import RuleSet
from ..engine.notation import (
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
from ..engine.rule import Rule
from ..fast_division import POWERS_OF_TWO
from .ranges import SIGNED_WORDS, UNSIGNED_WORDS


def remainder(rem: Expr, quotient: Expr) -> Expr:
    """A `rem` from its quotient. An unsigned one keeps a node, which tells regrouping that it cannot wrap."""
    kept = node("remainder", rem.type, (*rem.args, quotient))
    return spelled_out(kept) if rem.type.is_signed else kept


def spelled_out(expr: Expr) -> Expr:
    """A `remainder` as a difference. Any other node stays."""
    if expr.op != "remainder":
        return expr
    dividend, divisor, quotient = expr.args
    return with_range_of(dividend - quotient * divisor, expr)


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
