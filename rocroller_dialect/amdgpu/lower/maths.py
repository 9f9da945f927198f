"""Lowers the mathematical functions to `exp2`, `log2`, polynomials and integer code, with no branch.

Each is written once, for `f32` and `f64` alike; the 16-bit floats are computed in `f32`. Most have a polynomial near
zero, where the plain formula would cancel:

    tanh x   ->   |x| < 0.625 ? x + x^3 P(x^2) : copysign(1 - 2 / (exp 2|x| + 1), x)
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from ...core.datatypes import BF16, F16, F32, F64, SI32, UI32
from ...core.semantics.floats import FORMATS, decode
from ...graph.expr import Expr, constant, number, select
from ...rewrites.engine.driver import RuleSet
from ...rewrites.engine.rule import rewrite
from . import polynomials
from .converts import high_half
from .floats import fma, polynomial
from .instruction import instruction

_ROUNDINGS = {"floor": "v_floor", "ceil": "v_ceil", "roundeven": "v_rndne"}
_ERF_IS_ONE = {F32: 4, F64: 6}
_TABLE_OF_TURNS = 1200
"""Bits of 1 / 2 pi: more than the largest exponent and two words."""


def _bits(x: Expr) -> Expr:
    return x.reinterpret(x.type.unsigned)


def _sign(x: Expr) -> Expr:
    return _bits(x) & 1 << (x.type.bits - 1)


def _flipped(x: Expr, sign: Expr) -> Expr:
    return (_bits(x) ^ sign).reinterpret(x.type)


def _is_within(x: Expr, limit: float) -> Expr:
    """Also true of a NaN, which the polynomial for small numbers hands on."""
    return ~x.apply("abs").compare("ge", number(limit, x.type))


def _reciprocal(x: Expr) -> Expr:
    """Of a number that is not subnormal, and so needs no scaling."""
    return instruction("v_rcp_f32", F32, x) if x.type is F32 else x.apply("rcp")


def _odd_series(x: Expr, coefficients: tuple[float, ...]) -> Expr:
    """`x + x^3 P(x^2)`. Adding zero to the product keeps the sign of `x = -0` whatever that of `P` is."""
    square = x * x
    return fma(x, fma(square, polynomial(square, coefficients), 0.0), x)


def _round(x: Expr) -> Expr:
    whole = x.apply("trunc")
    step = select(_is_within(x - whole, 0.5), x.like(0), 1)
    return whole + _flipped(step, _sign(x))


def _log(x: Expr) -> Expr:
    return x.apply("log2") * number(math.log(2), x.type)


def _log1p(x: Expr) -> Expr:
    """`log (1 + x)`, corrected to first order for what the sum has lost."""
    total = x + 1
    lost = x - (total - 1)
    corrected = fma(lost, _reciprocal(total), _log(total))
    return select(total.compare("eq", 1), x, select(lost.apply("abs").compare("gt", 0), corrected, _log(total)))


def _expm1(x: Expr) -> Expr:
    near_zero = x * fma(x, polynomial(x, polynomials.EXPM1[x.type]), 1.0)
    return select(_is_within(x, 0.5), near_zero, x.apply("exp") - 1)


def _tanh(x: Expr) -> Expr:
    growth = (x.apply("abs") * number(2 * math.log2(math.e), x.type)).apply("exp2")
    far = fma(_reciprocal(growth + 1), -2.0, 1.0)
    return select(_is_within(x, 0.625), _odd_series(x, polynomials.TANH[x.type]), _flipped(far, _sign(x)))


def _erf(x: Expr) -> Expr:
    beyond_one = x.apply("abs").apply("min", _ERF_IS_ONE[x.type]) - 1
    far = x.like(1) - polynomial(beyond_one, polynomials.ERF_TAIL[x.type]).apply("exp2")
    return select(_is_within(x, 1), fma(x, polynomial(x * x, polynomials.ERF[x.type]), x), _flipped(far, _sign(x)))


@cache
def _turns_per_radian() -> int:
    """`2^_TABLE_OF_TURNS / 2 pi`, by Machin's formula."""
    one = 1 << (_TABLE_OF_TURNS + 32)

    def arccot(n: int) -> int:
        return sum(int((-1) ** k * (one // n ** (2 * k + 1) // (2 * k + 1))) for k in range(_TABLE_OF_TURNS // 4))

    return (one << _TABLE_OF_TURNS) // (32 * arccot(5) - 8 * arccot(239))


def _turns(x: Expr) -> Expr:
    """The fraction of `|x| / 2 pi` for `|x| >= 1`, as a word of its size: Payne and Hanek's reduction.

    With `x = m * 2^e`, the first `e` bits of 1 / 2 pi give whole turns, so only the two words after them count.
    """
    form, word = FORMATS[x.type], x.type.unsigned
    exponent = _bits(x).extract(form.fraction_bits, word.bits - 1 - form.fraction_bits).convert(UI32) - form.bias
    significand = _bits(x) & (1 << form.fraction_bits) - 1 | 1 << form.fraction_bits
    count = (form.bias + 1) // word.bits
    ends = (word.bits * (index + 1) - form.fraction_bits for index in range(count + 2))
    table = [constant(_turns_per_radian() >> (_TABLE_OF_TURNS - end), word) for end in ends]
    while count := count // 2:
        is_later = (exponent & count * word.bits).compare("ne", 0)
        table = [select(is_later, later, earlier) for earlier, later in zip(table, table[count:])]
    high, low = (upper << exponent | lower >> 1 >> ~exponent for upper, lower in pairwise(table))
    return significand * high + significand.apply("mul_hi", low)


def _sine(x: Expr, is_cosine: bool) -> Expr:
    """Both are the sine of an angle within a quarter turn of zero, which half a turn more only negates."""
    t, quarter = x.type, 1 << (x.type.bits - 2)
    turns = _turns(x) + quarter * is_cosine
    half_turns = (turns + quarter) & 2 * quarter
    rest = (turns << 1).convert(t.signed).convert(t) * number(math.pi / 2**t.bits, t)
    # The product makes a NaN of an infinity.
    reduced = fma(x, 0.0, _flipped(rest, half_turns if is_cosine else half_turns ^ _sign(x)))
    near_zero = number(math.pi / 2, t) - x.apply("abs") if is_cosine else x
    return _odd_series(select(_is_within(x, 1), near_zero, reduced), polynomials.SIN[t])


_SIMPLE_POWERS: dict[float, Callable[[Expr], Expr]] = {
    1: lambda x: x,
    2: lambda x: x * x,
    3: lambda x: x * x * x,
    4: lambda x: (x * x) * (x * x),
    -1: lambda x: x.apply("rcp"),
}


def _pow(x: Expr, y: Expr) -> Expr:
    """With the special cases of C's `pow`."""
    t, size, half = x.type, x.apply("abs"), y * number(0.5, y.type)
    if y.value is not None and (simple := _SIMPLE_POWERS.get(decode(y.value, t))):
        return simple(x)
    is_one = y.compare("eq", 0) | size.compare("eq", 1)
    magnitude = select(is_one, x.like(1), (y * size.apply("log2")).apply("exp2"))
    is_whole = y.apply("trunc").compare("eq", y)
    is_odd = is_whole & half.apply("trunc").compare("ne", half)
    has_no_root = x.compare("lt", 0) & x.compare("gt", number(-math.inf, t)) & ~is_whole
    return select(has_no_root, number(math.nan, t), select(is_odd, _flipped(magnitude, _sign(x)), magnitude))


def _fraction_and_exponent(x: Expr) -> tuple[Expr, Expr]:
    t = x.type
    return instruction(f"v_frexp_mant_{t}", t, x.apply("abs")), instruction(f"v_frexp_exp_i32_{t}", SI32, x)


def _fmod(x: Expr, y: Expr, widest_gap: int) -> Expr:
    """Long division of the fractions. A step takes so few bits that its remainder is exact, and below the divisor."""
    t, step = x.type, FORMATS[x.type].fraction_bits - 3
    (rest, top), (divisor, bottom) = _fraction_and_exponent(x), _fraction_and_exponent(y)
    gap, reciprocal = top - bottom, _reciprocal(divisor)
    for _ in range(math.ceil(widest_gap / step)):
        taken = gap.apply("min", step)
        rest, gap = instruction(f"v_ldexp_{t}", t, rest, taken), gap - taken
        rest = fma(-(rest * reciprocal).apply("roundeven"), divisor, rest)
    size = instruction(f"v_ldexp_{t}", t, select(rest.compare("lt", 0), rest + divisor, rest), bottom)
    return select(x.apply("abs").compare("lt", y.apply("abs")), x, _flipped(size, _sign(x)))


_FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "log": _log,
    "log1p": _log1p,
    "expm1": _expm1,
    "tanh": _tanh,
    "erf": _erf,
    "sin": lambda x: _sine(x, is_cosine=False),
    "cos": lambda x: _sine(x, is_cosine=True),
    "pow": _pow,
}


@rewrite("float-maths", *_FUNCTIONS, "fmod")
def _function(expr: Expr) -> Expr | None:
    t = expr.type
    if t.is_vector:
        return None
    args = [_widened(arg) for arg in expr.args]
    if expr.op == "fmod":
        return _fmod(args[0], args[1], widest_gap=2 * FORMATS[t].bias + FORMATS[t].fraction_bits).convert(t)
    return _FUNCTIONS[expr.op](*args).convert(t)


def _widened(x: Expr) -> Expr:
    if x.type not in (F16, BF16):
        return x
    return x.convert(F32) if x.value is None else number(decode(x.value, x.type), F32)


@rewrite("float-round", *_ROUNDINGS, "round")
def _rounding(expr: Expr) -> Expr | None:
    (x,), t = expr.args, expr.type
    if t.is_vector:
        return None
    if t is BF16:
        return high_half(x.convert(F32).apply(expr.op))
    return _round(x) if expr.op == "round" else instruction(f"{_ROUNDINGS[expr.op]}_{t}", t, x)


MATHS = RuleSet(_function, _rounding)
