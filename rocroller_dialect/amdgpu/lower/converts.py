"""Lowers every `convert` to or from a float to instructions and integer code, rounding once.

A float narrower than `f32` is reached through an `f32`. Where that cannot hold the number, the bits that do not
fit are gathered into a sticky bit, so that the second rounding gives what a single one would.
"""

import math
from functools import cache, partial

from ...core.datatypes import (
    BF16,
    E8M0,
    F16,
    F32,
    F64,
    I1,
    SI16,
    SI32,
    SI64,
    UI8,
    UI16,
    UI32,
    UI64,
    Kind,
    Type,
    integer,
)
from ...core.operators import Level
from ...core.semantics.floats import FORMATS, decode, encode
from ...core.targets import Feature, Target
from ...graph.expr import Expr, concatenate, constant, number, select
from ...graph.nodes import Convert
from ...rewrites.engine.driver import RuleSet
from ...rewrites.engine.rule import Rewrite
from ..isa.opcodes import cycles
from .extremes import clamped
from .fields import low_and_high
from .instruction import instruction
from .nans import has_short_nans
from .narrow_floats import narrow, narrow_stochastically, widen

_NAMES = {F16: "f16", BF16: "bf16", F32: "f32", F64: "f64", SI16: "i16", UI16: "u16", SI32: "i32", UI32: "u32"}
_EXACT_IN_F32 = 2**24
_STEPS_TO_TRUNCATE = 18
"""The integer instructions that do the work of a conversion from `f64`, for targets on which that is slow."""


def _mnemonic(source: Type, t: Type) -> str:
    return f"v_cvt_{_NAMES[t]}_{_NAMES[source]}"


def _direct(value: Expr, t: Type) -> Expr:
    return instruction(_mnemonic(value.type, t), t, value)


def _fitting(value: Expr, *types: Type) -> Expr | None:
    """An integer in the first of the types that holds all its values."""
    return next((value.convert(t) for t in types if t.min <= value.low and value.high <= t.max), None)


def _sticky(word: Expr, bits: int) -> Expr:
    """The word with its low bits cleared, and the next one set if any of them was."""
    mask = (1 << bits) - 1
    return (word | (word & mask) + mask) & ~mask


def high_half(word: Expr) -> Expr:
    """The `bf16` of an `f32` that needs no rounding."""
    return (word.reinterpret(UI32) >> 16).convert(UI16).reinterpret(BF16)


def _integer_to_single(value: Expr, target: Target, sticky: bool = False) -> Expr:
    stays_scalar = value.level < Level.LANE and target.has(Feature.SCALAR_FLOAT)
    if not stays_scalar and (byte := _fitting(value, UI8)):
        return instruction("v_cvt_f32_ubyte0", F32, byte)
    word = _fitting(value, UI32, SI32)
    if word is None:
        # The leading word, with a sticky bit, has all that rounding looks at.
        high = low_and_high(value)[1]
        beyond = (value >> 31).convert(SI32) ^ high >> 31 if value.type.is_signed else high
        excess = beyond.convert(UI32).apply("bit_width")
        rest, leading = low_and_high(value << excess.like(32) - excess)
        leading |= rest.apply("min", 1).convert(leading.type)
        return instruction("v_ldexp_f32", F32, _integer_to_single(leading, target, sticky), excess)
    bits, size = word.convert(UI32), max(-value.low, value.high)
    if sticky and size > _EXACT_IN_F32:
        start = _EXACT_IN_F32 * word.type.is_signed
        word = select((bits + start).compare("lt", _EXACT_IN_F32 + start), bits, _sticky(bits, 8)).convert(word.type)
    return _direct(word, F32)


def _from_integer(value: Expr, t: Type, saturate: bool, target: Target) -> Expr:
    if t is F32:
        return _integer_to_single(value, target)
    if t is F64:
        if word := _fitting(value, UI32, SI32):
            return _direct(word, F64)
        low, high = (_direct(half, F64) for half in low_and_high(value))
        return high.apply("mul_add", number(2.0**32, F64), low)
    if t is F16 and (half := _fitting(value, SI16) or (None if saturate else _fitting(value, UI16))):
        return _direct(half, F16)
    if t is BF16 and max(-value.low, value.high) <= 256:
        return high_half(_integer_to_single(value, target))
    # The other types overflow long before an `f32` has to round.
    return _from_single(_integer_to_single(value, target, sticky=t in (BF16, E8M0)), t, saturate, target)


def _clamped(value: Expr, t: Type, target: Target) -> Expr:
    """Within the finite numbers of `t`, or NaN."""
    return clamped(value, number(decode(FORMATS[t].largest, t), value.type), target)


def _from_single(value: Expr, t: Type, saturate: bool, target: Target) -> Expr:
    if saturate and FORMATS[t].nan is not None:
        value = _clamped(value, t, target)
    if t is not BF16:
        return value if t is F32 else _direct(value, t) if t is F16 else narrow(value, t, target)
    if target.has(Feature.BF16_CONVERTS):
        return instruction("v_cvt_pk_bf16_f32", BF16, value, value)
    bits = value.reinterpret(UI32)
    rounded = bits + (bits >> 16 & 1) + 0x7FFF
    if not has_short_nans(value):
        rounded = select(value.compare("eq", value), rounded, 0xFFFF_FFFF)
    return high_half(rounded)


def _to_single(value: Expr, target: Target) -> Expr:
    """Any float as an `f32`. An `f64` keeps 13 bits, of which the last is sticky: 2 more than an `f16` has."""
    if value.type is F64:
        low, high = low_and_high(value.reinterpret(UI64))
        return _direct(concatenate([constant(0, UI32), _sticky(high | low.apply("min", 1), 8)], F64), F32)
    if value.op in ("neg", "abs") and value.type is not F32:  # Outside, it can become a source modifier.
        return value.args[0].convert(F32).apply(value.op)
    if value.type.kind is Kind.NARROW_FLOAT:
        return widen(value, target)
    return value if value.type is F32 else _direct(value, F32)


def _between_floats(value: Expr, t: Type, saturate: bool, target: Target) -> Expr:
    if value.type is F64 and t in (F32, F64):
        finite = _clamped(value, t, target) if saturate else value
        return finite if t is F64 else _direct(finite, F32)
    if t is F64:
        double = _direct(_to_single(value, target), F64)
        return _clamped(double, F64, target) if saturate else double
    if t is BF16 and value.type.kind is Kind.NARROW_FLOAT and not saturate:
        return high_half(widen(value, target))
    if value.type is F64 and t is E8M0:  # A positive number must not underflow to zero, which becomes NaN.
        value = select(value.compare("gt", 0), value.apply("max", number(2.0**-127, F64)), value)
    return _from_single(_to_single(value, target), t, saturate, target)


def _to_wide_integer(value: Expr, t: Type, target: Target) -> Expr:
    """Converts the high word, and then what that leaves. Each of those conversions saturates."""
    if value.type is F32 and target.has_fast_doubles:
        value = _direct(value, F64)
    real, word = value.type, integer(32, t.is_signed)
    if t.is_signed and real is F32:
        sign = (value.reinterpret(SI32) >> 31).convert(UI64)
        size = _to_wide_integer(value.apply("abs"), UI64, target)
        return ((size.apply("min", sign.like(SI64.max) - sign) ^ sign) - sign).convert(t)
    whole = value.apply("trunc") if t.is_signed else value
    scaled = whole * number(2.0**-32, real)
    high = _direct(instruction("v_floor_f64", F64, scaled) if t.is_signed else scaled, word)
    low = _direct(_direct(high, real).apply("mul_add", number(-(2.0**32), real), whole), UI32)
    if real is F32:  # It cannot hold a saturated high word.
        low = select(high.compare("ne", UI32.max), low, UI32.max)
    return concatenate([low, high], t)


def _double_to_word(value: Expr, word: Type, target: Target) -> Expr:
    if cycles(_mnemonic(F64, word), target) <= _STEPS_TO_TRUNCATE:
        return _direct(value, word)
    low, high = low_and_high(value.reinterpret(UI64))
    sign = (high.convert(SI32) >> 31).convert(UI32) if word.is_signed else high.like(0)
    # This orders as the magnitude does. Where the sign is kept, a negative number lies among the NaNs.
    key = (high & word.max) | low.apply("min", 1)
    one, too_large, infinity = (encode(x, F64) >> 32 for x in (1.0, word.max + 1.0, math.inf))
    whole = (high << 11 | low >> 21 | 1 << 31) >> (key.like(FORMATS[F64].bias + 31) - (key >> 20))
    size = select(key.compare("ge", too_large), key.like(word.max) - sign, whole)
    return ((select((key - one).compare("le", infinity - one), size, 0) ^ sign) - sign).convert(word)


def _to_integer(value: Expr, t: Type, target: Target) -> Expr:
    is_half = value.type is F16 and t.bits <= 16
    if not is_half and value.type is not F64:
        value = _to_single(value, target)
    if t.bits == 64:
        return _to_wide_integer(value, t, target)
    word = integer(32, t.is_signed)
    if is_half:
        whole = _direct(value, integer(16, t.is_signed)).convert(word)
    elif value.type is F64:
        whole = _double_to_word(value, word, target)
    else:
        whole = _direct(value, word)
    return whole.apply("max", t.min).apply("min", t.max).convert(t) if t.bits < 32 else whole.convert(t)


def _convert(target: Target, expr: Expr) -> Expr | None:
    assert isinstance(expr, Convert)
    value, t, saturate = expr.source, expr.type, expr.saturate
    if value.type is I1 and t.is_float:
        return select(value, number(1, t), number(0, t))
    if t.is_float:
        to_float = _between_floats if value.type.is_float else _from_integer
        return to_float(value, t, saturate, target)
    if not value.type.is_float:
        return None
    if t is I1:
        return (value if value.type.kind is Kind.FLOAT else _to_single(value, target)).compare("ne", 0)
    return _to_integer(value, t, target)


@cache
def conversion_rules(target: Target) -> RuleSet:
    def stochastic(expr: Expr) -> Expr:
        return narrow_stochastically(expr.args[0], expr.args[1], expr.type, target)

    return RuleSet(
        Rewrite("float-convert", ("convert",), partial(_convert, target)),
        Rewrite("float-sr-convert", ("sr_convert",), stochastic),
    )
