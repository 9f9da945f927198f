"""Division by a constant or a launch-time value, as the cheapest product that the ranges allow.

Take m = ceil(2^k / d), and e = m * d - 2^k, which is below d. Then x * m / 2^k is x / d + x * e / (d * 2^k),
and its floor is the quotient whenever x * e < 2^k. So a smaller dividend needs a smaller multiplier, and the
host picks the one for the dividend's range. Rounding m down instead works on x + 1 (Robison).

Where `f64` runs at full rate, a reciprocal that is rounded up slightly divides any number below 2^50, of
either sign. rocRoller's general formulas take whatever is left.
"""

from collections.abc import Iterator
from functools import cache

from ...core.costs import Rate
from ...core.datatypes import F64, SI32, UI32, UI64
from ...core.operators import Level
from ...core.targets import Target
from ...graph.body import Body
from ...graph.expr import Expr, bare, number, select, with_range_of
from ...graph.nodes import Division
from ..engine import notation
from ..engine.driver import Rewriter, RuleSet
from ..engine.notation import (
    MAX,
    Number,
    T,
    Term,
    W,
    apply,
    ashr,
    bit_width,
    compare,
    convert,
    d,
    high,
    length,
    log2,
    low,
    lshr,
    shl,
    typed,
    x,
    y,
)
from ..engine.rule import Rule, rewrite
from ..fast_division import FAST_DIVISION
from .quotients import remainder
from .ranges import SIGNED_WORDS, UNSIGNED_WORDS

LARGEST_FLOAT_DIVIDEND = 2**50 - 1
RECIPROCAL_BIAS = 1 + 2**-51
_BIAS = number(RECIPROCAL_BIAS, F64)
_OFFSET = number(1.5 * 2**52, F64)
"""Adding this leaves a whole number, in two's complement, in the low bits of an `f64`."""

_one = typed(1, UI64)


def _mul_hi(a: Term, b: notation.Operand) -> Term:
    return apply("mul_hi", a, b)


def _is_exact(dividend: Term, shift: Number | int) -> Number:
    """Whether ceil(2^shift / d) divides every dividend."""
    is_exact: Number = (_multiplier(shift) * d - (1 << shift)) * high(dividend) < (1 << shift)
    return is_exact


def _multiplier(shift: Number | int) -> Number:
    multiplier: Number = ((1 << shift) + d - 1) // d
    return multiplier


def _short_products() -> Iterator[Rule]:
    """For targets whose 24-bit multiplier is the fast one: the whole product fits a word."""
    shift = length(high(x) * (d - 1))
    fits = (d > 1) & (shift < 32) & (_multiplier(shift) * high(x) <= MAX) & (_multiplier(shift) < 2**24)
    yield Rule("div-short-constant", x / d, lshr(x * _multiplier(shift), shift), fits, on=(UI32,))
    amount = bit_width(y - 1) + 15
    product = x * ((shl(typed(1, UI32), amount) - 1) / y + 1)
    yield Rule("div-short", x / y, lshr(product, amount), (high(x) <= 2**15) & (high(y) <= 2**16), on=(UI32,))


def _by_constants() -> Iterator[Rule]:
    on = UNSIGNED_WORDS
    yield Rule("div-lone-mul-hi-constant", x / d, _mul_hi(x, _multiplier(W)), (d > 1) & _is_exact(x, W), on=on)
    shift = W + log2(d - 1)
    product = lshr(_mul_hi(x, _multiplier(shift)), shift - W)
    yield Rule("div-mul-hi-constant", x / d, product, (d > 1) & _is_exact(x, shift), on=on)


def _by_launch_values() -> Iterator[Rule]:
    on, wide_y = (UI32,), convert(y, UI64)
    floor = typed(MAX, T) / y
    lone = (low(y) > 1) & (high(x) * (high(y) - 1) <= MAX)
    yield Rule("div-lone-mul-hi", x / y, _mul_hi(x, floor + 1), lone, on=on)

    log = bit_width(y - 1)
    multiplier = convert((shl(_one, log + 31) - 1) / wide_y + 1, UI32)
    half = high(x) <= 2**31
    yield Rule("div-mul-hi", x / y, lshr(_mul_hi(x, multiplier), log - 1), half & (low(y) > 1), on=on)
    small = ((high(x) + 1) * high(y) <= MAX + 1) & (high(x) < MAX)
    yield Rule("div-mul-hi-rounded-down", x / y, _mul_hi(x + 1, floor), small, on=on)
    whole = lshr(convert(x, UI64) * convert(multiplier, UI64), log + 31)
    yield Rule("div-whole-product", x / y, convert(whole, UI32), half, on=on)

    # Any 32-bit dividend: for each divisor, rounding one way or the other is close enough.
    log = bit_width(y) - 1
    below = shl(shl(_one, log), 32) - 1
    rounded_down = convert(below / wide_y, UI32)
    goes_down = convert(compare("lt", below % wide_y, shl(_one, log)), UI32)
    multiplier = rounded_down + 1 - goes_down
    yield Rule("div-either-rounding", x / y, lshr(_mul_hi(x + goes_down, multiplier), log), high(x) < MAX, on=on)
    whole = convert(x, UI64) * convert(multiplier, UI64) + convert(multiplier * goes_down, UI64)
    yield Rule("div-either-rounding-whole", x / y, lshr(convert(lshr(whole, 32), UI32), log), on=on)


def _signed() -> Iterator[Rule]:
    """Granlund and Montgomery's, on the divisor's magnitude. The multiplier's top bit is the added dividend."""
    size = convert(apply("abs", y), UI32)
    log = apply("max", bit_width(size - 1), 1)
    multiplier = convert(shl(_one, log + 31) / convert(size, UI64) + 1, SI32)
    quotient = ashr(_mul_hi(x, multiplier) + x, log - 1) - ashr(x, 31)
    sign = notation.select(compare("lt", y, 0), typed(-1, T), 1)
    yield Rule("div-signed-word", x / y, quotient * sign, notation.level(y) == int(Level.LAUNCH), on=(SI32,))


def _wide() -> Iterator[Rule]:
    """With a spare bit in the dividend, half of rocRoller's multiplier will do, and that fits 64 bits."""
    size = apply("min", y, 2**63)  # A larger divisor gives 0 too, but would need a shift of 64.
    magic, log = apply("magic_multiple", size), bit_width(size - 1)
    multiplier = lshr(magic + 1, 1) + 2**63
    spare = high(x) < 2**63
    yield Rule("div-wide-mul-hi", x / y, lshr(_mul_hi(x, multiplier), log - 1), spare & (low(y) > 1), on=(UI64,))
    yield Rule("div-wide-doubled", x / y, lshr(_mul_hi(shl(x, 1), multiplier), log), spare, on=(UI64,))


def _wide_remainder() -> Iterator[Rule]:
    """Barrett's: the estimate of the quotient is at most one short."""
    rest = x - _mul_hi(x, typed(MAX, T) / y) * y
    word = apply("min", convert(rest, UI32), convert(rest - y, UI32))
    yield Rule("rem-barrett-word", x % y, convert(word, UI64), high(y) < 2**31, on=(UI64,))
    yield Rule("rem-barrett", x % y, notation.select(compare("ge", rest, y), rest - y, rest), on=(UI64,))


@rewrite("div-through-f64", "div")
def _through_f64(expr: Expr) -> Expr | None:
    (dividend, divisor), t = expr.args, expr.type
    is_wide = t.bits == 64
    if dividend.level < Level.LANE or max(-dividend.low, dividend.high) > LARGEST_FLOAT_DIVIDEND:
        return None
    if not is_wide and not t.is_signed:
        return None
    if not is_wide and dividend.low == t.min and divisor.low <= -1 <= divisor.high:
        # The conversion would saturate MIN / -1, so the sign is put on afterwards.
        reciprocal = _BIAS / divisor.convert(F64).apply("abs")
        sign = select(divisor.compare("lt", 0), divisor.like(-1), 1)
        return (dividend.convert(F64) * reciprocal).convert(t) * sign
    product = _as_f64(dividend) * (_BIAS / divisor.convert(F64))
    if expr.low >= -(2**31) and expr.high < 2**31:
        return with_range_of(product.convert(SI32), expr.convert(SI32)).convert(t)
    return ((product.apply("trunc") + _OFFSET).reinterpret(UI64) - _OFFSET.reinterpret(UI64)).convert(t)


def _as_f64(value: Expr) -> Expr:
    """A quotient that came through `f64` is still there. Its range shows that adding the offset was exact."""
    match _operands(value, "add"):
        case (shifted, bias) if bias.value == UI64.wrap(-(_OFFSET.value or 0)):
            match _operands(shifted, "add"):
                case (whole, offset) if offset is _OFFSET and whole.op == "trunc":
                    return whole
    return value.convert(F64)


def _operands(value: Expr, op: str) -> tuple[Expr, ...]:
    return bare(value).args if bare(value).op == op else ()


SHORT_PRODUCTS = RuleSet(_short_products())
THROUGH_F64 = RuleSet(_through_f64)
PRODUCTS = RuleSet(_by_constants(), _by_launch_values(), _signed(), _wide(), FAST_DIVISION)
WIDE_REMAINDER = RuleSet(_wide_remainder())


@cache
def _methods(fast_doubles: bool, slow_products: bool) -> RuleSet:
    return RuleSet(SHORT_PRODUCTS if slow_products else (), THROUGH_F64 if fast_doubles else (), PRODUCTS)


def is_by_launch_value(expr: Expr) -> bool:
    """Whether a node is a quotient or remainder that the GPU computes, with a divisor that the host knows."""
    if not isinstance(expr, Division) or expr.type not in (*UNSIGNED_WORDS, *SIGNED_WORDS):
        return False
    return expr.divisor.level <= Level.LAUNCH < expr.level and expr.divisor.facts.umax > 0


def multiply_by_reciprocals(body: Body, target: Target, clean: Rewriter) -> None:
    """Replaces each quotient and remainder whose divisor the host knows. `clean` tidies what they become."""
    with_quotient = {expr.args for expr in body.nodes() if expr.op == "div"}

    def quotient(division: Expr) -> Expr:
        has_slow_products = target.costs.cycles(Rate.MULTIPLY) > 1 and division.level is Level.LANE
        methods = _methods(target.has_fast_doubles, has_slow_products)
        return with_range_of(methods.step(division, {}) or division, division)

    def visit(old: Expr, new: Expr) -> Expr | None:
        if not is_by_launch_value(new):
            return None
        if new.op == "div":
            return clean.rewrite(quotient(new))
        dividend, divisor = new.args
        if new.type is UI64 and dividend.high > LARGEST_FLOAT_DIVIDEND and old.args not in with_quotient:
            return clean.rewrite(with_range_of(WIDE_REMAINDER.step(new, {}) or new, new))
        return clean.rewrite(remainder(new, quotient(dividend / divisor)))

    body.map_from(visit)
    clean(body)
