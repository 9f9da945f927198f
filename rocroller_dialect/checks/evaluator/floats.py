"""Floating point on arrays of bit patterns, with the results of `semantics.floats`."""

from functools import cache

import numpy as np

from ...core.datatypes import BF16, E8M0, F16, F32, F64, Type
from ...core.semantics import floats
from ...core.semantics.floats import FORMATS
from .arrays import Array, storage

_NATIVE = {F16: np.float16, F32: np.float32, F64: np.float64}


def epsilon(t: Type) -> float:
    return 2.0 ** -FORMATS[t].fraction_bits


def smallest_normal(t: Type) -> float:
    return 2.0 ** (1 - FORMATS[t].bias)


def largest(t: Type) -> float:
    return floats.decode(FORMATS[t].largest, t)


@cache
def _numbers(t: Type) -> Array:
    return np.array([floats.decode(bits, t) for bits in range(1 << t.bits)])


def decode(bits: Array, t: Type) -> Array:
    """The numbers, as doubles."""
    if t is BF16:
        bits, t = bits.astype(np.uint32) << 16, F32
    return bits.view(_NATIVE[t]).astype(np.float64) if t in _NATIVE else np.asarray(_numbers(t)[bits])


def encode(numbers: Array, t: Type, saturate: bool = False) -> Array:
    """The bits nearest to doubles or to integers."""
    if numbers.dtype.kind != "f":
        numbers = numbers.astype(np.float64) if t is F64 or numbers.itemsize < 8 else _rounded_to_odd(numbers)
    if saturate:
        numbers = numbers.clip(-largest(t), largest(t))
    bits = numbers.astype(_NATIVE[t]).view(storage(t)) if t in _NATIVE else _round(numbers, t)
    return np.where(np.isnan(numbers), FORMATS[t].nan or 0, bits).astype(storage(t))


def _round(numbers: Array, t: Type) -> Array:
    form, size = FORMATS[t], np.fmin(abs(numbers), 4 * largest(t))
    exponent = np.maximum(np.frexp(size)[1] - 1, int(t is not E8M0) - form.bias)
    significand = np.rint(np.ldexp(size, form.fraction_bits - exponent)).astype(np.int32)
    magnitude = np.maximum(((exponent + form.bias - 1) << form.fraction_bits) + significand, 0) * (size > 0)
    magnitude = np.where(magnitude > form.largest, form.infinity or form.nan or form.largest, magnitude)
    if t is E8M0:
        return np.where(numbers > 0, magnitude, 0xFF)
    sign = np.signbit(numbers) << (t.bits - 1)
    return np.where((magnitude == 0) & (sign == form.nan), 0, magnitude | sign)


def _rounded_to_odd(integers: Array) -> Array:
    """Doubles that round to a narrower float as these 64-bit integers do: lost bits leave a trace in the last."""
    size = np.abs(integers).astype(np.uint64)
    size = np.where(size >> 53 != 0, (size >> 11 | (size & 0x7FF != 0)) << 11, size)
    return np.asarray(np.copysign(size.astype(np.float64), integers))


def to_integer(numbers: Array, t: Type) -> Array:
    """Truncates toward zero and saturates; NaN becomes 0."""
    too_large = numbers >= float(t.max + 1)
    inside = np.where(too_large | np.isnan(numbers), 0.0, np.maximum(numbers, float(t.min)))
    return np.where(too_large, storage(t).type(t.max), inside.astype(storage(t)))


def mul_add(a: Array, b: Array, c: Array, t: Type) -> Array:
    """The bits of `a * b + c`, rounded once."""
    if t is F64:
        return np.asarray(np.frompyfunc(lambda x, y, z: floats.mul_add(x, y, z, t), 3, 1)(a, b, c), np.uint64)
    # The product is exact in a double. The sum is rounded to odd, by its error as Knuth's two-sum gives it.
    product = a * b
    total = product + c
    share = total - product
    error = (product - (total - share)) + (c - share)
    moves = (error != 0) & np.isfinite(total) & (total.view(np.uint64) & 1 == 0)
    return encode(np.where(moves, np.nextafter(total, error * np.inf), total), t)


def stochastic_round(bits: Array, seeds: Array, t: Type) -> Array:
    numbers, kept_bits = decode(bits, F32), FORMATS[t].fraction_bits
    exponent = np.maximum(np.frexp(numbers)[1] - 1, 1 - FORMATS[t].bias)
    aligned = np.floor(np.ldexp(abs(numbers), 23 - exponent)) + (seeds >> (9 + kept_bits))
    size = np.ldexp(np.floor(np.ldexp(aligned, kept_bits - 23)), exponent - kept_bits)
    return encode(np.copysign(size, numbers), t)
