"""rocRoller's `fastDivision`: a quotient as a product with the divisor's reciprocal.

The method is Granlund and Montgomery's. With l = floor(log2 |d|), the multiplier is the reciprocal of d in
W + 1 bits if unsigned and W bits if signed, rounded up. Its top bit does not fit the type, so `magic_multiple`
leaves it out and the formulas add the dividend in its place.
"""

from collections.abc import Iterator

from xdsl.ir import Operation
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from ..core.datatypes import SI32, UI32
from ..core.operators import Level
from ..ops import KernelOp
from .engine.base import RulePass, first_of
from .engine.driver import RuleSet
from .engine.notation import (
    MAX,
    MIN,
    SIGNED,
    UNSIGNED,
    T,
    Term,
    W,
    apply,
    ashr,
    compare,
    convert,
    d,
    extract,
    is_power_of_two,
    level,
    log2,
    low,
    lshr,
    maximum,
    reinterpret,
    select,
    shl,
    typed,
    umax,
    x,
    y,
)
from .engine.rule import Rule
from .identities.arithmetic import TRIVIAL_DIVISORS
from .launch_time_sub_expressions import MAGIC, Hoist

_WIDE_SIGNED, _WIDE_UNSIGNED = (tuple(t for t in types if t.bits >= 32) for types in (SIGNED, UNSIGNED))
_NARROW_SIGNED, _NARROW_UNSIGNED = (tuple(t for t in types if t.bits < 32) for types in (SIGNED, UNSIGNED))
_at_launch = level(y) == int(Level.LAUNCH)
# A division by the constant zero stays, so that the evaluator can still report it.
_known_early = (level(y) <= int(Level.LAUNCH)) & (umax(y) > 0)


def _powers_of_two() -> Iterator[Rule]:
    natural = is_power_of_two(d) & (low(x) >= 0)
    yield Rule("div-power-of-two", x / d, lshr(x, log2(d)), natural)
    yield Rule("rem-power-of-two", x % d, x & (d - 1), natural)

    # A shift rounds down, so a negative dividend first gains |d| - 1.
    size = maximum(d, -d)
    power, biased = (size > 1) & is_power_of_two(size), x + lshr(ashr(x, W - 1), W - log2(size))
    yield Rule("div-least", x / MIN, convert(compare("eq", x, MIN), T), on=SIGNED)
    yield Rule("div-signed-power", x / d, ashr(biased, log2(size)), power & (d > 0), on=SIGNED)
    yield Rule("div-negative-power", x / d, -ashr(biased, log2(size)), power & (d < 0), on=SIGNED)
    yield Rule("rem-signed-power", x % d, x - (biased & -size), power, on=SIGNED)


def _unsigned_quotient(divisor: Term) -> Term:
    """Right for any divisor above 1. Halving `x - high` keeps `x + high` from overflowing."""
    high = apply("mul_hi", x, apply("magic_multiple", divisor))
    return lshr(lshr(x - high, 1) + high, Term("magic_shifts", SI32, (divisor,)))


def _unsigned() -> Iterator[Rule]:
    yield Rule("div-above-half", x / d, convert(compare("ge", x, d), T), d > MAX // 2, on=UNSIGNED)
    yield Rule("div-magic-unsigned", x / y, _unsigned_quotient(y), _known_early & (low(y) > 1), on=_WIDE_UNSIGNED)
    is_one = compare("lt", Term("magic_shifts", SI32, (y,)), 0)
    yield Rule(
        "div-magic-unsigned-or-one", x / y, select(is_one, x, _unsigned_quotient(y)), _at_launch, on=_WIDE_UNSIGNED
    )


def _signed() -> Iterator[Rule]:
    size = maximum(d, -d)
    floor = ashr(apply("mul_hi", x, apply("magic_multiple", typed(d, T))) + x, log2(size))
    other = (size > 2) & ~is_power_of_two(size)
    yield Rule("div-magic-positive-constant", x / d, floor - ashr(x, W - 1), other & (d > 0), on=_WIDE_SIGNED)
    yield Rule("div-magic-negative-constant", x / d, ashr(x, W - 1) - floor, other & (d < 0), on=_WIDE_SIGNED)

    # A shift ignores the flags above the amount. A multiplier of 0 marks a power of two, whose bias is one less.
    multiplier, shift = apply("magic_multiple", y), Term("magic_shift_and_sign", UI32, (y,))
    high = apply("mul_hi", x, multiplier) + x
    bias = shl(1, shift) - convert(compare("eq", multiplier, 0), T)
    quotient = ashr(high + (ashr(high, W - 1) & bias), shift)
    sign = extract(reinterpret(shift, SI32), 7, 1, T)
    yield Rule("div-magic-positive", x / y, quotient, _at_launch & (low(y) >= 0), on=_WIDE_SIGNED)
    yield Rule("div-magic-signed", x / y, (quotient ^ sign) - sign, _at_launch, on=_WIDE_SIGNED)


def _by_other_divisions() -> Iterator[Rule]:
    for name, wide, types in (("signed", SI32, _NARROW_SIGNED), ("unsigned", UI32, _NARROW_UNSIGNED)):
        yield Rule(f"div-widen-{name}", x / y, convert(convert(x, wide) / convert(y, wide), T), _known_early, on=types)
    yield Rule("rem-from-quotient", x % y, x - (x / y) * y, _known_early)


POWERS_OF_TWO = RuleSet(_powers_of_two())
FAST_DIVISION = RuleSet(TRIVIAL_DIVISORS, POWERS_OF_TWO, _unsigned(), _signed(), _by_other_divisions())


class HoistMagic(RewritePattern):
    """Makes each launch-time magic constant of a kernel an argument."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if isinstance(op, KernelOp) and any(inner.name.removeprefix("rrexpr.") in MAGIC for inner in op.body.walk()):
            Hoist(lambda expr, complexity: expr.op in MAGIC).match_and_rewrite(op, rewriter)


class FastDivision(RulePass):
    """Replaces integer `div` and `rem` by shifts and products, where the divisor is constant or known at launch.

    The result is exact at every width and sign, for 1, -1 and MIN too. In a kernel, a launch-time divisor costs
    two kernel arguments however often it is used; elsewhere its magic constants are computed in place.
    """

    name = "rr-fast-division"
    rules = FAST_DIVISION

    def pattern(self) -> RewritePattern:
        return first_of(super().pattern(), HoistMagic())
