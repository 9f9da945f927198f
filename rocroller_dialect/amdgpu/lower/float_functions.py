"""Lowers the float operations that are no single instruction: `bf16` arithmetic, division and the functions."""

import math
from collections.abc import Callable
from functools import cache, partial

from ...core.datatypes import BF16, F16, F32, F64, I1, SI32, UI32, UI64
from ...core.targets import Feature, Target
from ...graph.expr import Expr, number, select
from ...graph.nodes import Compare
from ...rewrites.engine.driver import RuleSet
from ...rewrites.engine.rule import Rewrite, rewrite
from ...rewrites.lower_exponential import LOWER_EXPONENTIAL
from .converts import high_half
from .extremes import keeping_nan
from .floats import fma, polynomial
from .instruction import instruction
from .maths import MATHS
from .nans import is_quiet
from .scaled_converts import lower_scaled_convert

_INSTRUCTIONS = {"exp2": "v_exp", "log2": "v_log", "sqrt": "v_sqrt", "rsqrt": "v_rsq", "rcp": "v_rcp"}

_EXACT_IN_BF16 = ("min", "max", "minimum", "maximum", "trunc")

# An `f32` instruction reads a subnormal as zero, so that is scaled by 2^32. This is what undoes the scale.
_UNSCALE = {"log2": ("sub", 32.0), "sqrt": ("mul", 2.0**-16), "rsqrt": ("mul", 2.0**16), "rcp": ("mul", 2.0**32)}


@rewrite("float-bf16-in-f32", "add", "sub", "mul", "mul_add", "div", "cmp", *_EXACT_IN_BF16, *_INSTRUCTIONS)
def _in_single(expr: Expr) -> Expr | None:
    if expr.args[0].type is not BF16:
        return None
    first, *others = (arg.convert(F32) for arg in expr.args)
    if isinstance(expr, Compare):
        return first.compare(expr.predicate, *others)
    result = first.apply(expr.op, *others)
    bits = result.reinterpret(UI32)
    if expr.op in _EXACT_IN_BF16:
        return high_half(result)
    if expr.op == "mul_add":
        # Rounding twice errs only if the first gives a tie. The product then outweighs the addend, so that
        # `lost` is exact, and says to which side the tie must be broken.
        lost = fma(first, others[0], -result) + others[1]
        step = ((lost.reinterpret(SI32) ^ bits.convert(SI32)) >> 31 | 1).convert(UI32)
        is_false_tie = (bits & 0xFFFF).compare("eq", 0x8000) & lost.compare("ne", 0)
        result = select(is_false_tie, bits + step, bits).reinterpret(F32)
    return result.convert(BF16)


@rewrite("float-divide", "div")
def _divide(expr: Expr) -> Expr | None:
    (a, b), t = expr.args, expr.type
    if t is F16:
        top, bottom = a.convert(F32), b.convert(F32)
        reciprocal = instruction("v_rcp_f32", F32, bottom)
        rough = top * reciprocal
        return instruction("v_div_fixup_f16", t, fma(fma(-bottom, rough, top), reciprocal, rough).convert(t), b, a)
    if t not in (F32, F64):
        return None
    top, bottom = (instruction(f"v_div_scale_{t}", t, operand, b, a) for operand in (a, b))
    reciprocal = instruction(f"v_rcp_{t}", t, bottom)
    for _ in range(t.words):
        reciprocal = fma(fma(-bottom, reciprocal, 1.0), reciprocal, reciprocal)
    quotient = top * reciprocal
    if t is F32:
        quotient = fma(fma(-bottom, quotient, top), reciprocal, quotient)
    is_scaled = instruction(f"v_div_scale_{t}", I1, a, b, a)
    quotient = instruction(f"v_div_fmas_{t}", t, fma(-bottom, quotient, top), reciprocal, quotient, is_scaled)
    return instruction(f"v_div_fixup_{t}", t, quotient, b, a)


def _double_exp2(x: Expr) -> Expr:
    limit, anchor = number(1100, F64), number(1.5 * 2**52, F64)
    x = select(x.compare("gt", limit), limit, select(x.compare("lt", -limit), -limit, x))
    anchored = x + anchor  # Its low word is the nearest integer.
    power = polynomial(x - (anchored - anchor), [math.log(2) ** n / math.factorial(n) for n in range(14)])
    return instruction("v_ldexp_f64", F64, power, anchored.reinterpret(UI64).convert(SI32))


def _double_log2(x: Expr) -> Expr:
    fraction, exponent = instruction("v_frexp_mant_f64", F64, x), instruction("v_frexp_exp_i32_f64", SI32, x)
    is_low = fraction.compare("lt", number(math.sqrt(0.5), F64))
    fraction, exponent = select(is_low, fraction + fraction, fraction), exponent - is_low.convert(SI32)
    ratio = (fraction - 1) / (fraction + 1)
    series = polynomial(ratio * ratio, [2 / math.log(2) / (2 * n + 1) for n in range(11)])
    infinity = number(math.inf, F64)
    positive = select(x.compare("eq", infinity), x, fma(ratio, series, exponent.convert(F64)))
    return select(x.compare("gt", 0), positive, select(x.compare("eq", 0), -infinity, number(math.nan, F64)))


def _double_root(x: Expr, inverse: bool) -> Expr:
    """One step of third order from the hardware's 23 bits. At zero and infinity the step gives NaN."""
    estimate = instruction("v_rsq_f64", F64, x)
    root = x * estimate
    error, start = fma(-root, estimate, 1.0), estimate if inverse else root
    refined = fma(start * error, fma(error, 0.375, 0.5), start)
    return select(x.compare("eq", 0) | x.compare("eq", number(math.inf, F64)), estimate if inverse else x, refined)


_ON_DOUBLES: dict[str, Callable[[Expr], Expr]] = {
    "exp2": _double_exp2,
    "log2": _double_log2,
    "sqrt": lambda x: _double_root(x, inverse=False),
    "rsqrt": lambda x: _double_root(x, inverse=True),
    "rcp": lambda x: x.like(1) / x,
}


@rewrite("float-function", *_INSTRUCTIONS)
def _function(expr: Expr) -> Expr | None:
    (x,), t = expr.args, expr.type
    if t is F64:
        return _ON_DOUBLES[expr.op](x)
    if t not in (F16, F32):
        return None
    apply = partial(instruction, f"{_INSTRUCTIONS[expr.op]}_{t}", t)
    if t is F16 or expr.op not in _UNSCALE:
        return apply(x)
    is_tiny, (op, amount) = x.apply("abs").compare("lt", number(2.0**-126, t)), _UNSCALE[expr.op]
    result = apply(x * select(is_tiny, number(2.0**32, t), 1))
    return result.apply(op, select(is_tiny, number(amount, t), int(op == "mul")))


@rewrite("float-negate-the-constant", "mul", "mul_add")
def _negate_the_constant(expr: Expr) -> Expr | None:
    """An instruction with no source modifier has room for a literal, and can be half of a pair."""
    a, b, *addend = expr.args
    if a.op != "neg" or b.value is None or not expr.type.is_float:
        return None
    return expr.with_args((a.args[0], -b, *addend))


def quieted(value: Expr, target: Target) -> Expr:
    """Fit for `min` and `max`, which on some targets return a signalling NaN rather than the other operand."""
    t = value.type
    if target.has(Feature.GFX12_ENCODING) or t not in (F16, F32, F64) or is_quiet(value):
        return value
    return instruction(f"v_max_{t}", t, value, value)


@cache
def function_rules(target: Target) -> RuleSet:
    def quiet_operands(expr: Expr) -> Expr:
        return expr.with_args(quieted(arg, target) for arg in expr.args)

    quieting = Rewrite("float-quiet-operands", ("min", "max"), quiet_operands)
    extremes = Rewrite("float-extreme-keeping-nan", ("minimum", "maximum"), partial(keeping_nan, target))
    scaled = Rewrite("float-scaled-convert", ("scaled_convert",), partial(lower_scaled_convert, target))
    expansions = RuleSet(MATHS, extremes, scaled, LOWER_EXPONENTIAL)
    return RuleSet(expansions, _in_single, _divide, _function, _negate_the_constant, quieting)
