"""Ranges and known bits. Giving the primitives of `Primitives` a transfer function gives every operation one.

Facts describe a value wherever it is defined; an undefined value satisfies any.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .datatypes import UI32, Type
from .semantics.primitives import Primitives, on_primitives
from .semantics.scalar import truncated_quotient

Interval = tuple[int, int]


class Facts(NamedTuple):
    """The bounds of some bits read as unsigned and as signed, and the masks of those known to be 0 and 1."""

    umin: int
    umax: int
    smin: int
    smax: int
    zeros: int
    ones: int

    def bounds(self, t: Type) -> Interval:
        return (self.smin, self.smax) if t.is_signed else (self.umin, self.umax)

    @property
    def trailing_zeros(self) -> int:
        return (~self.zeros & (self.zeros + 1)).bit_length() - 1


def facts_from(bits: int, *intervals: Interval, zeros: int = 0, ones: int = 0) -> Facts:
    """All that follows for a value that is congruent to a member of each interval, and has these known bits."""
    size = 1 << bits
    mask, half = size - 1, size >> 1
    zeros, ones = zeros & mask, ones & mask
    umin, umax = ones, mask ^ zeros
    smin, smax = (umin - size, umax - size) if ones & half else (umin - (umax & half), umax & ~half)
    for low, high in intervals:
        if low >> bits == high >> bits:
            umin, umax = max(umin, low & mask), min(umax, high & mask)
        if (low + half) >> bits == (high + half) >> bits:
            smin, smax = max(smin, ((low + half) & mask) - half), min(smax, ((high + half) & mask) - half)
    if smin >= 0 or umax < half:
        umin = smin = max(umin, smin)
        umax = smax = min(umax, smax)
    elif smax < 0 or umin >= half:
        umin, umax = max(umin, smin + size), min(umax, smax + size)
        smin, smax = umin - size, umax - size
    common = mask & -(1 << (umin ^ umax).bit_length())
    zeros, ones = zeros | (common & ~umin), ones | (common & umin)
    if umin > umax or smin > smax or zeros & ones:
        return exactly(0, bits)  # No value fits, so the value is never defined.
    return Facts(umin, umax, smin, smax, zeros, ones)


@lru_cache(maxsize=4096)
def exactly(value: int, bits: int) -> Facts:
    mask = (1 << bits) - 1
    value &= mask
    signed = value - ((value << 1) & (mask + 1))
    return Facts(value, value, signed, signed, mask ^ value, value)


@lru_cache(maxsize=256)
def anything(bits: int) -> Facts:
    return facts_from(bits)


def _hull(*numbers: int) -> Interval:
    return min(numbers), max(numbers)


def products(a: Interval, b: Interval) -> Interval:
    return _hull(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])


def _sum(a: Facts, b: Facts, carry: int, bits: int) -> Facts:
    # A bit is known where both addends' bits are, and the least and the greatest sum carry the same into it.
    least, most = a.ones + b.ones + carry, ~a.zeros + ~b.zeros + carry
    known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ most)
    unsigned = a.umin + b.umin + carry, a.umax + b.umax + carry
    signed = a.smin + b.smin + carry, a.smax + b.smax + carry
    return facts_from(bits, unsigned, signed, zeros=known & ~least, ones=known & least)


def either(a: Facts, b: Facts, bits: int) -> Facts:
    unsigned, signed = _hull(a.umin, a.umax, b.umin, b.umax), _hull(a.smin, a.smax, b.smin, b.smax)
    return facts_from(bits, unsigned, signed, zeros=a.zeros & b.zeros, ones=a.ones & b.ones)


def widened(before: Facts, after: Facts, bits: int) -> Facts:
    """Less than `after` says: what has changed since `before` jumps to a limit, so that it soon changes no more."""
    mask = (1 << bits) - 1
    limits = sorted(limit for limit in (2**31 - 1, 2**32 - 1, mask >> 1, mask) if limit <= mask)
    umin = after.umin if after.umin == before.umin else 0
    umax = after.umax if after.umax == before.umax else next(limit for limit in limits if limit >= after.umax)
    smin = after.smin if after.smin == before.smin else 0 if after.smin >= 0 else ~(mask >> 1)
    smax = after.smax if after.smax == before.smax else mask >> 1
    zero_bits = after.trailing_zeros if after.trailing_zeros == before.trailing_zeros else 0
    return facts_from(bits, (umin, umax), (smin, smax), zeros=(1 << zero_bits) - 1)


def _signed_span(a: Facts, b: Facts) -> Interval:
    """Bitwise operations keep the copies of the sign bit that both operands have."""
    limit = 1 << max(~a.smin, a.smax, ~b.smin, b.smax).bit_length()
    return -limit, limit - 1


def _truth(always: bool, never: bool) -> Facts:
    return exactly(int(always), 1) if always or never else anything(1)


class FactPrimitives(Primitives[Facts]):
    def constant(self, value: int, t: Type) -> Facts:
        return exactly(value, t.bits)

    def cast(self, a: Facts, source: Type, t: Type) -> Facts:
        if source.bits == t.bits:
            return a
        if source.bits > t.bits:
            return facts_from(t.bits, (a.umin, a.umax), (a.smin, a.smax), zeros=a.zeros, ones=a.ones)
        return facts_from(t.bits, a.bounds(source), zeros=a.zeros, ones=a.ones)

    def add(self, a: Facts, b: Facts, t: Type) -> Facts:
        return _sum(a, b, 0, t.bits)

    def sub(self, a: Facts, b: Facts, t: Type) -> Facts:
        flipped = Facts(t.mask - b.umax, t.mask - b.umin, ~b.smax, ~b.smin, b.ones, b.zeros)
        return _sum(a, flipped, 1, t.bits)

    def mul(self, a: Facts, b: Facts, t: Type) -> Facts:
        unsigned, signed = (a.umin * b.umin, a.umax * b.umax), products((a.smin, a.smax), (b.smin, b.smax))
        return facts_from(t.bits, unsigned, signed, zeros=(1 << (a.trailing_zeros + b.trailing_zeros)) - 1)

    def mul_hi(self, a: Facts, b: Facts, t: Type) -> Facts:
        low, high = products(a.bounds(t), b.bounds(t))
        return facts_from(t.bits, (low >> t.bits, high >> t.bits))

    def div(self, a: Facts, b: Facts, t: Type) -> Facts:
        low, high = b.bounds(t)
        divisors = [d for d in (low, high, -1, 1) if d and low <= d <= high] or [1]
        return facts_from(t.bits, _hull(*(truncated_quotient(x, d) for x in a.bounds(t) for d in divisors)))

    def rem(self, a: Facts, b: Facts, t: Type) -> Facts:
        (low, high), limit = a.bounds(t), max(map(abs, b.bounds(t))) - 1
        zeros = (1 << min(a.trailing_zeros, b.trailing_zeros)) - 1
        return facts_from(t.bits, (max(min(low, 0), -limit), min(max(high, 0), limit)), zeros=zeros)

    def div_wide(self, a: Facts, b: Facts, t: Type) -> Facts:
        return anything(t.bits)

    def and_(self, a: Facts, b: Facts, t: Type) -> Facts:
        unsigned = 0, min(a.umax, b.umax)
        return facts_from(t.bits, unsigned, _signed_span(a, b), zeros=a.zeros | b.zeros, ones=a.ones & b.ones)

    def or_(self, a: Facts, b: Facts, t: Type) -> Facts:
        unsigned = max(a.umin, b.umin), min(a.umax + b.umax, t.mask)
        return facts_from(t.bits, unsigned, _signed_span(a, b), zeros=a.zeros & b.zeros, ones=a.ones | b.ones)

    def xor(self, a: Facts, b: Facts, t: Type) -> Facts:
        zeros, ones = (a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)
        return facts_from(t.bits, _signed_span(a, b), zeros=zeros, ones=ones)

    def shl(self, a: Facts, n: Facts, t: Type) -> Facts:
        unsigned = a.umin << n.umin, a.umax << n.umax
        signed = products((a.smin, a.smax), (1 << n.umin, 1 << n.umax))
        if n.umin == n.umax:
            return facts_from(t.bits, unsigned, signed, zeros=~(~a.zeros << n.umin), ones=a.ones << n.umin)
        return facts_from(t.bits, unsigned, signed, zeros=(1 << (a.trailing_zeros + n.umin)) - 1)

    def shr(self, a: Facts, n: Facts, t: Type) -> Facts:
        low, high = a.bounds(t)
        interval = _hull(low >> n.umin, low >> n.umax, high >> n.umin, high >> n.umax)
        if n.umin == n.umax:
            return facts_from(t.bits, interval, zeros=a.zeros >> n.umin, ones=a.ones >> n.umin)
        return facts_from(t.bits, interval)

    def bit_width(self, a: Facts, t: Type) -> Facts:
        return facts_from(UI32.bits, (a.umin.bit_length(), a.umax.bit_length()))

    def less(self, a: Facts, b: Facts, t: Type) -> Facts:
        (a_low, a_high), (b_low, b_high) = a.bounds(t), b.bounds(t)
        return _truth(a_high < b_low, a_low >= b_high)

    def equal(self, a: Facts, b: Facts, t: Type) -> Facts:
        apart = a.umax < b.umin or b.umax < a.umin or a.smax < b.smin or b.smax < a.smin
        return _truth(a.umin == a.umax == b.umin == b.umax, apart or bool(a.ones & b.zeros or a.zeros & b.ones))

    def select(self, condition: Facts, a: Facts, b: Facts, t: Type) -> Facts:
        return a if condition.umin else either(a, b, t.bits) if condition.umax else b


_FACTS = FactPrimitives()


@lru_cache(maxsize=4096)
def transfer(op: str, t: Type, operands: Sequence[Facts], types: Sequence[Type], attrs: Sequence[Any]) -> Facts:
    """The facts of a pure operation's result. The sequences are tuples."""
    if not on_primitives(op, t, types):
        return anything(t.bits)
    a = operands[0]
    # The primitives forget that a choice depends on the values that it chooses between.
    if op in ("min", "max"):
        both, pick = either(a, operands[1], t.bits), min if op == "min" else max
        low, high = map(pick, a.bounds(t), operands[1].bounds(t))
        return facts_from(t.bits, (low, high), zeros=both.zeros, ones=both.ones)
    if op == "abs":
        low, high = a.bounds(t)
        return facts_from(t.bits, (max(low, -high, 0), max(-low, high)), zeros=(1 << a.trailing_zeros) - 1)
    if op == "assume":
        return facts_from(t.bits, attrs[0], (a.umin, a.umax), (a.smin, a.smax), zeros=a.zeros, ones=a.ones)
    return _FACTS.apply(op, t, operands, types, attrs)
