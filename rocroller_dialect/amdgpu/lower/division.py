"""Division by a value that only the GPU knows, with no branches.

The quotient is estimated in floats, from a reciprocal that errs on a known side by a known amount. The
hardware's is good to 1 ulp in `f32` and to 2^-23 in `f64`. A zero divisor gives junk, and never a trap.
"""

from functools import cache
from typing import NamedTuple

from ...core.datatypes import F32, F64, SI32, SI64, UI32, UI64, Type
from ...core.operators import Level
from ...core.targets import Feature, Target
from ...graph.expr import Expr, concatenate, number, select, with_range_of
from ...rewrites.engine.driver import RuleSet
from ...rewrites.engine.rule import Rewrite
from .floats import fma
from .instruction import instruction

_SMALL = 2**21
"""Below this, half a unit of the dividend outweighs every rounding of `f32`."""


class _Estimator(NamedTuple):
    """A reciprocal that is never too large, and too small by less than 2^-`precision`, with all later roundings."""

    type: Type
    precision: int
    bias: float


_SINGLE = _Estimator(F32, 19, 1 - 12 * 2.0**-24)
_DOUBLE = _Estimator(F64, 42, 1 - 2.0**-44)


def _reciprocal(divisor: Expr, target: Target) -> Expr:
    is_scalar = divisor.level <= Level.UNIFORM and target.has(Feature.SCALAR_FLOAT)
    return instruction("v_s_rcp_f32" if is_scalar else "v_rcp_iflag_f32", F32, divisor)


def _refined_reciprocal(divisor: Expr, scale: float) -> Expr:
    """`scale / divisor` in `f64`, to within 2^-45, by one step of Newton's method. `scale` is close to 1."""
    estimate = instruction("v_rcp_f64", F64, divisor)
    return fma(estimate, fma(-divisor, estimate, scale), estimate)


def _as_float(value: Expr, t: Type) -> Expr:
    """Within two roundings."""
    if value.type is UI32 or value.high < 2**32:
        return value.convert(UI32).convert(t)
    return fma((value >> 32).convert(UI32).convert(t), 2.0**32, value.convert(UI32).convert(t))


def _digit(estimate: Expr, bound: int, t: Type) -> tuple[Expr, int, int]:
    """The leading bits of a quotient of at most `bound`, how far they are shifted, and what cutting them may lose."""
    shift = max(bound.bit_length() - 32, 0)
    high = (estimate * number(2.0**-shift, estimate.type) if shift else estimate).convert(UI32)
    if shift and estimate.type is F64:
        high = (estimate * number(2.0**-32, F64)).convert(UI32)
        return concatenate([fma(high.convert(F64), -(2.0**32), estimate).convert(UI32), high], t), 0, 1
    return high.assume(0, bound >> shift).convert(t), shift, 1 << shift


def _unsigned(dividend: Expr, divisor: Expr, target: Target) -> tuple[Expr, Expr]:
    """Takes away an underestimate of the quotient until at most one divisor is left."""
    estimator = _DOUBLE if target.has_fast_doubles else _SINGLE
    t, real = dividend.type, _as_float(divisor, estimator.type)
    if estimator.type is F64:
        reciprocal = _refined_reciprocal(real, estimator.bias)
    else:
        reciprocal = _reciprocal(real, target) * number(estimator.bias, F32)
    # The remainder is always below `bound + 1` divisors.
    quotient, rest, bound = dividend.like(0), dividend, dividend.high // max(divisor.low, 1)
    last = quotient
    while bound > 1:
        digit, shift, lost = _digit(_as_float(rest, estimator.type) * reciprocal, bound, t)
        quotient, last = quotient + last, digit << shift
        rest = (rest - digit * (divisor << shift)).assume(0, dividend.high)
        bound = ((bound + 1) >> estimator.precision) + lost
    is_short = rest.compare("ge", divisor)
    reduced = rest.apply("min", rest - divisor) if t is UI32 else select(is_short, rest - divisor, rest)
    # The correction is added within a word, if it cannot carry out of the last digit.
    word = UI32 if last.high < UI32.max else t
    return quotient + (last.convert(word) + is_short.convert(word)).convert(t), reduced


def _word_quotient(dividend: Expr, divisor: Expr, target: Target) -> Expr | None:
    """The quotient in one step, where a float has bits to spare."""
    t = dividend.type
    if t.bits == 32 and target.has_fast_doubles:
        product = dividend.convert(F64) * _refined_reciprocal(divisor.convert(F64), 1 + 2.0**-40)
        if t.is_signed and dividend.low == t.min and divisor.low <= -1 <= divisor.high:
            # The conversion would saturate MIN / -1. This sum has the integer in its low bits, and so wraps.
            return (product.apply("trunc") + number(1.5 * 2**52, F64)).reinterpret(UI64).convert(t)
        return product.convert(t)
    if t is UI32 and dividend.high < _SMALL:
        reciprocal = _reciprocal(divisor.convert(F32), target)
        return ((dividend.convert(F32) + number(0.5, F32)) * reciprocal).convert(t)
    return None


def _divide(expr: Expr, target: Target) -> Expr | None:
    (dividend, divisor), t = expr.args, expr.type
    if t not in (UI32, SI32, UI64, SI64):
        return None
    if quotient := _word_quotient(dividend, divisor, target):
        quotient = with_range_of(quotient, dividend / divisor)
        return quotient if expr.op == "div" else with_range_of(dividend + quotient * -divisor, expr)
    if not t.is_signed:
        return with_range_of(_unsigned(dividend, divisor, target)[expr.op == "rem"], expr)
    sizes = [value.apply("abs").convert(t.unsigned) for value in expr.args]
    sign = (dividend if expr.op == "rem" else dividend ^ divisor) >> (t.bits - 1)
    if expr.op == "div" and dividend.low >= 0:
        sign = divisor >> (t.bits - 1)
    return with_range_of((sizes[0].apply(expr.op, sizes[1]).convert(t) ^ sign) - sign, expr)


@cache
def division_rules(target: Target) -> RuleSet:
    return RuleSet(Rewrite("div-on-the-gpu", ("div", "rem"), lambda expr: _divide(expr, target)))
