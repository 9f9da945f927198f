"""Per-lane 64-bit work as work on words, where the machine has no wide instruction or a word is known.

Each half is then a node, so a half that is known or unused drops out: `x & 0xffffffff00` becomes the pair of
`low(x) & 0xffffff00` and `high(x) & 0xff`, and if only its low word is stored, one instruction is left.
"""

from collections.abc import Iterator

from ...core.datatypes import SI32, SI64, UI32, UI64
from ...core.operators import Level
from ..engine.driver import RuleSet
from ..engine.notation import (
    WORDS,
    Number,
    Term,
    U,
    apply,
    ashr,
    at_launch,
    bit_width,
    c,
    compare,
    concatenate,
    convert,
    level,
    lshr,
    n,
    once,
    p,
    select,
    shl,
    smin,
    umax,
    value,
)
from ..engine.rule import Rule
from .ranges import fits_bits, possible

x, y, z = (value(name, UI64) for name in "xyz")
signed_x, signed_y = (value(f"signed_{name}", SI64) for name in "xy")
a, b = (value(name, UI32) for name in "ab")


def _low(wide: Term) -> Term:
    return convert(wide, UI32)


def _high(wide: Term) -> Term:
    return convert(lshr(wide, 32), UI32)


def _wide(word: Term) -> Term:
    return convert(word, UI64)


def _pair(low: Term, high: Term) -> Term:
    return concatenate(UI64, low, high)


def _raised(word: Term) -> Term:
    return shl(_wide(word), 32)


def _per_lane(term: Term) -> Number:
    is_per_lane: Number = level(term) == int(Level.LANE)
    return is_per_lane


def _halves() -> Iterator[Rule]:
    """The low word of a pair or of a shift. The high word is the low word of a shift by 32."""
    words = {U: tuple(t for t in WORDS if t.bits <= 32)}
    yield Rule("low-of-pair", convert(_pair(a, b), U), convert(a, U), domains=words)
    yield Rule("shifted-pair", lshr(_pair(a, b), n), _wide(lshr(b, n - 32)), n >= 32)
    left, right = shl(x, n), lshr(x, n)
    choice = select(p, x, y)
    yield Rule("low-of-choice", _low(choice), select(p, _low(x), _low(y)), once(choice))
    yield Rule("low-of-shl", convert(left, U), convert(shl(_low(x), n), U), (n < 32) & _per_lane(x), domains=words)
    yield Rule("high-of-long-shl", lshr(left, 32), _wide(shl(_low(x), n - 32)), n >= 32)
    funnel = shl(_high(x), n) | lshr(_low(x), 32 - n)
    yield Rule("high-of-shl", lshr(left, 32), _wide(funnel), (n > 0) & (n < 32) & (_per_lane(x) | (umax(x) < 2**32)))
    yield Rule("lshr-of-word", lshr(_wide(a), n), _wide(lshr(a, n)), n < 32)
    yield Rule("low-of-shl-of-word", _low(shl(_wide(a), n)), shl(a, n), n < 32)
    funnel = lshr(_low(x), n) | shl(_high(x), 32 - n)
    yield Rule("low-of-lshr", convert(right, U), convert(funnel, U), (n > 0) & (n < 32) & _per_lane(x), domains=words)
    yield Rule("low-of-long-lshr", convert(right, U), convert(lshr(_high(x), n - 32), U), n > 32, domains=words)
    yield Rule(
        "word-of-sign-extension",
        lshr(convert(convert(a, SI32), UI64), 32),
        _wide(convert(ashr(convert(a, SI32), 31), UI32)),
    )


def _logic() -> Iterator[Rule]:
    for op in ("and", "or", "xor"):
        whole = apply(op, x, y)
        halves = _pair(apply(op, _low(x), _low(y)), apply(op, _high(x), _high(y)))
        yield Rule(f"split-{op}", whole, halves, _per_lane(whole))
    yield Rule("split-not", ~x, _pair(~_low(x), ~_high(x)), _per_lane(x))
    # A pointer never counts, since a sum with one must stay a sum to become an address.
    apart = ((umax(x) | umax(y)) < 2**63) & ((possible(x) & possible(y)) == 0)
    total, halves = x + y, _pair(_low(x) + _low(y), _high(x) + _high(y))
    yield Rule("sum-without-carries", total, halves, _per_lane(total) & apart)


def _high_word_decides() -> Iterator[Rule]:
    for sign, wide, word in (("unsigned", x, UI32), ("signed", signed_x, SI32)):
        top, on_gpu = convert(_high(convert(wide, UI64)), word), ~at_launch(wide)
        for test, low_word in (("lt", 0), ("ge", 0), ("le", 2**32 - 1), ("gt", 2**32 - 1)):
            is_edge = on_gpu & (c % 2**32 == low_word)
            yield Rule(f"{sign}-high-word-{test}", compare(test, wide, c), compare(test, top, c >> 32), is_edge)
        for op, test, low_word in (("min", "le", 2**32 - 1), ("max", "ge", 0)):
            chosen = select(compare(test, top, c >> 32), wide, c)
            yield Rule(f"{sign}-high-word-{op}", apply(op, wide, c), chosen, on_gpu & (c % 2**32 == low_word))


def _products() -> Iterator[Rule]:
    """A product is one of words, plus cross terms that reach only the high word. Those of a sum are gathered."""
    product = x * y
    is_short = ((umax(x) < 2**32) & (umax(y) < 2**32)) | (fits_bits(x, SI32) & fits_bits(y, SI32))
    is_long = _per_lane(product) & ~is_short
    signed_word, signed_factor = (convert(convert(factor, SI32), UI64) for factor in (x, y))
    signed = signed_word * signed_factor + _raised(_low(x) * _high(y - signed_factor))
    yield Rule("split-signed-mul", product, signed, is_long & fits_bits(x, SI32) & (smin(x) < 0) & at_launch(y))
    crossed = _low(x) * _high(y) + _high(x) * _low(y)
    yield Rule("split-mul", product, _wide(_low(x)) * _wide(_low(y)) + _raised(crossed), is_long)
    inner = x + _raised(a)
    yield Rule("gather-high-words", inner + _raised(b), x + _raised(a + b), once(inner))
    yield Rule("high-word-last", inner + y, (x + y) + _raised(a), once(inner))

    middle = _wide(_high(x)) * _wide(_low(y)) + _wide(apply("mul_hi", _low(x), _low(y)))
    other = _wide(_low(x)) * _wide(_high(y)) + _wide(_low(middle))
    top = _wide(_high(x)) * _wide(_high(y)) + _wide(_high(middle)) + _wide(_high(other))
    whole = apply("mul_hi", x, y)
    yield Rule("split-mul-hi", whole, top, ~at_launch(whole))
    plain_x, plain_y = convert(signed_x, UI64), convert(signed_y, UI64)
    sign_x, sign_y = (convert(ashr(factor, 63), UI64) for factor in (signed_x, signed_y))
    corrected = apply("mul_hi", plain_x, plain_y) - (sign_x & plain_y) - (sign_y & plain_x)
    whole = apply("mul_hi", signed_x, signed_y)
    yield Rule("signed-mul-hi", whole, convert(corrected, SI64), ~at_launch(whole))


def _others() -> Iterator[Rule]:
    sign, plain = convert(ashr(signed_x, 63), UI64), convert(signed_x, UI64)
    yield Rule("wide-abs", apply("abs", signed_x), convert((plain ^ sign) - sign, SI64), ~at_launch(signed_x))
    width = select(compare("ne", _high(x), 0), bit_width(_high(x)) + 32, bit_width(_low(x)))
    yield Rule("split-bit-width", bit_width(x), width, ~at_launch(x))


SPLIT = RuleSet(_halves(), _logic(), _high_word_decides(), _products(), _others())
HIGH_WORDS = RuleSet(
    Rule("add-to-high-word", x + _raised(a), _pair(_low(x), _high(x) + a), _per_lane(x) & _per_lane(a))
)
"""Comes after `SPLIT`, once the cross terms of each sum have been gathered."""
