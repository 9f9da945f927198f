"""Exact floating point on bit patterns. Every result is rounded once, to nearest even."""

import math
from typing import NamedTuple

from ..datatypes import BF6, BF8, BF8_FNUZ, BF16, E8M0, F16, F32, F64, FP4, FP6, FP8, FP8_FNUZ, Type


class Format(NamedTuple):
    """`largest`, `infinity` and `nan` are bit patterns."""

    fraction_bits: int
    bias: int
    largest: int
    infinity: int | None = None
    nan: int | None = None


FORMATS = {
    F16: Format(10, 15, 0x7BFF, 0x7C00, 0x7E00),
    BF16: Format(7, 127, 0x7F7F, 0x7F80, 0x7FC0),
    F32: Format(23, 127, 0x7F7F_FFFF, 0x7F80_0000, 0x7FC0_0000),
    F64: Format(52, 1023, (0x7FF << 52) - 1, 0x7FF << 52, 0x7FF8 << 48),
    FP8: Format(3, 7, 0x7E, None, 0x7F),
    BF8: Format(2, 15, 0x7B, 0x7C, 0x7E),
    FP8_FNUZ: Format(3, 8, 0x7F, None, 0x80),
    BF8_FNUZ: Format(2, 16, 0x7F, None, 0x80),
    FP6: Format(3, 1, 0x1F),
    BF6: Format(2, 3, 0x1F),
    FP4: Format(1, 1, 0x7),
    E8M0: Format(0, 127, 0xFE, None, 0xFF),
}


def decode(bits: int, t: Type) -> float:
    """The number that `bits` stand for. A Python float holds every one exactly."""
    form = FORMATS[t]
    if bits == form.nan:
        return math.nan
    if t is E8M0:
        return math.ldexp(1.0, bits - form.bias)
    negative, magnitude = divmod(bits, 1 << (t.bits - 1))
    if magnitude > form.largest:
        size = math.inf if magnitude == form.infinity else math.nan
    else:
        exponent = max(magnitude >> form.fraction_bits, 1)
        significand = magnitude - ((exponent - 1) << form.fraction_bits)
        size = math.ldexp(significand, exponent - form.bias - form.fraction_bits)
    return -size if negative else size


def encode(number: float, t: Type, saturate: bool = False) -> int:
    """The bits of `t` nearest to a Python float or integer. A type with no NaN takes one to 0."""
    form = FORMATS[t]
    if isinstance(number, int):
        return _round(number < 0, abs(number), 0, t, saturate)
    if math.isnan(number):
        return form.nan or 0
    negative = math.copysign(1.0, number) < 0
    if math.isinf(number):
        return _signed(negative, form.largest + 1, t, saturate)
    significand, denominator = abs(number).as_integer_ratio()
    return _round(negative, significand, 1 - denominator.bit_length(), t, saturate)


def _round(negative: bool, significand: int, power: int, t: Type, saturate: bool = False) -> int:
    """The bits nearest to `significand * 2**power`."""
    form = FORMATS[t]
    if significand == 0:
        return 0xFF if t is E8M0 else _signed(negative, 0, t, saturate)
    exponent = max(significand.bit_length() - 1 + power, int(t is not E8M0) - form.bias)
    dropped = exponent - form.fraction_bits - power
    if dropped > 0:
        significand = (significand + (1 << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped
    else:
        significand <<= -dropped
    # The leading bit of a normal significand adds the 1 that is missing from the exponent here.
    return _signed(negative, max(((exponent + form.bias - 1) << form.fraction_bits) + significand, 0), t, saturate)


def _signed(negative: bool, magnitude: int, t: Type, saturate: bool) -> int:
    form = FORMATS[t]
    if t is E8M0 and negative:
        return 0xFF
    if magnitude > form.largest:
        magnitude = form.largest if saturate else form.infinity or form.nan or form.largest
    sign = negative << (t.bits - 1)
    return 0 if magnitude == 0 and sign == form.nan else magnitude | sign


def to_integer(number: float, t: Type) -> int:
    """Truncates toward zero and saturates; NaN becomes 0."""
    return 0 if math.isnan(number) else int(min(max(number, t.min), t.max))


def mul_add(a: float, b: float, c: float, t: Type) -> int:
    """The bits of `a * b + c`, rounded once."""
    if not (math.isfinite(a) and math.isfinite(b)) or a == 0 or b == 0:
        return encode(a * b + c, t)
    if not math.isfinite(c):
        return encode(c, t)
    (p, q), (r, s), (u, v) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
    exact = p * r * v + u * q * s
    return _round(exact < 0, abs(exact), 1 - (q * s * v).bit_length(), t)


def stochastic_round(bits: int, seed: int, t: Type) -> int:
    """An `f32` as an 8-bit float: the seed's top bits are added below the last place, and then cut off."""
    number, form = decode(bits, F32), FORMATS[t]
    if not math.isfinite(number):
        return encode(number, t)
    field = bits >> 23 & 0xFF
    significand = bits & 0x7F_FFFF | bool(field) << 23
    exponent = max(field, 1) - 127
    lowest = max(exponent, 1 - form.bias)
    dropped = 23 - form.fraction_bits
    kept = ((significand >> (lowest - exponent)) + (seed >> (32 - dropped))) >> dropped
    return _round(bool(bits >> 31), kept, lowest - form.fraction_bits, t)
