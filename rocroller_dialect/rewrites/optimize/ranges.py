"""Rules that ranges and known bits allow: signs, masks, comparisons and choices that cannot matter.

With `i` in [0, 1023] as an `si64`, `(i / 8) & 255` is an unsigned division of a word, and needs no mask.
"""

from collections.abc import Iterator
from typing import Any

from ...core.datatypes import SI32, SI64, UI32, UI64, Type
from ...core.operators import FOLDABLE
from ...graph.expr import Expr, constant
from ..engine.driver import RuleSet
from ..engine.notation import (
    MAX,
    WORDS,
    Number,
    T,
    Term,
    U,
    V,
    W,
    a,
    apply,
    ashr,
    assume,
    at_launch,
    b,
    bits,
    c,
    compare,
    convert,
    d,
    fits,
    greatest,
    high,
    least,
    length,
    low,
    lshr,
    maximum,
    minimum,
    n,
    once,
    ones,
    p,
    s,
    select,
    shl,
    signed,
    smax,
    smin,
    total,
    umax,
    unsigned,
    x,
    y,
    zeros,
)
from ..engine.rule import Rule, rewrite

SIGNED_WORDS, UNSIGNED_WORDS = (SI32, SI64), (UI32, UI64)
"""The types that are left once the spelling is canonical."""
ORDERS = ("lt", "le", "gt", "ge")


def possible(term: Term) -> Number:
    """The mask of the bits that may be 1."""
    mask: Number = (1 << bits(term.type)) - 1 - zeros(term)
    return mask


def fits_bits(term: Term, word: Type) -> Number:
    """Whether a 64-bit value is its low word, extended by the sign of the type `word`."""
    is_extended: Number = (smin(term) >= least(word)) & (smax(term) <= greatest(word))
    return is_extended


@rewrite(
    "known-constant", *sorted(FOLDABLE), "workitem_id", "workgroup_id", "command_arg", "kernel_arg", "load_kernarg"
)
def _known_constant(expr: Expr) -> Expr | None:
    if expr.type.is_integer and expr.facts.umin == expr.facts.umax:
        return constant(expr.facts.umin, expr.type)
    return None


def _signs() -> Iterator[Rule]:
    plain_x, plain_y = convert(x, unsigned(T)), convert(y, unsigned(T))
    natural = (low(x) >= 0) & (low(y) >= 0)
    for op in ("div", "rem", "min", "max", "mul_hi"):
        after = convert(apply(op, plain_x, plain_y), T)
        yield Rule(f"natural-{op.replace('_', '-')}", apply(op, x, y), after, natural, on=SIGNED_WORDS)
    for test in ORDERS:
        yield Rule(f"natural-{test}", compare(test, x, y), compare(test, plain_x, plain_y), natural, on=SIGNED_WORDS)
    yield Rule("natural-ashr", ashr(x, s), convert(lshr(plain_x, s), T), low(x) >= 0, on=SIGNED_WORDS)
    yield Rule("natural-abs", apply("abs", x), x, low(x) >= 0, on=SIGNED_WORDS)
    yield Rule("natural-assume", assume(x, a, b), convert(assume(plain_x, a, b), T), a >= 0, on=SIGNED_WORDS)
    domains = {T: WORDS, U: WORDS, V: WORDS}
    yield Rule("convert-that-fits", convert(convert(x, U), V), convert(x, V), fits(x, U), domains=domains)


def _comparisons() -> Iterator[Rule]:
    # A negative number is a huge one when it is read as unsigned.
    for test in ("lt", "le"):
        natural, below = compare("ge", x, 0), compare(test, x, y)
        both = compare(test, convert(x, unsigned(T)), convert(y, unsigned(T)))
        for name, before, after in (("", natural & below, both), ("-nested", (p & natural) & below, p & both)):
            yield Rule(f"natural-and-{test}{name}", before, after, (low(y) >= 0) & total(y), on=SIGNED_WORDS)
    limit = convert(apply("max", y, 0), unsigned(T))
    within = compare("lt", convert(x, unsigned(T)), limit)
    below = compare("lt", x, y)
    yield Rule("natural-and-lt-clamped", compare("ge", x, 0) & below, within, at_launch(y) & total(y), on=SIGNED_WORDS)
    yield Rule("natural-lt-clamped", below, within, (low(x) >= 0) & at_launch(y) & ~at_launch(x), on=SIGNED_WORDS)


def _choices() -> Iterator[Rule]:
    yield Rule("min-decided", apply("min", x, y), x, high(x) <= low(y))
    yield Rule("max-decided", apply("max", x, y), y, high(x) <= low(y))
    yield Rule("assume-known", assume(x, a, b), x, (a <= low(x)) & (high(x) <= b))
    inner = assume(x, c, d)
    overlap = maximum(a, c) <= minimum(b, d)
    yield Rule("assume-twice", assume(inner, a, b), assume(x, maximum(a, c), minimum(b, d)), overlap)


def _masks() -> Iterator[Rule]:
    on = UNSIGNED_WORDS
    yield Rule("and-keeps-all", x & y, x, (possible(x) & ~ones(y)) == 0, on=on)
    # What a mask drops need not be computed.
    reach = (1 << length(c)) - 1
    for op in ("or", "xor"):
        yield Rule(f"masked-{op}", apply(op, x, y) & c, x & c, (possible(y) & c) == 0, on=on)
    yield Rule("masked-add", (x + y) & c, x & c, (possible(y) & reach) == 0, on=on)
    yield Rule("masked-sub", (x - y) & c, x & c, (possible(y) & reach) == 0, on=on)
    yield Rule("masked-shifted-mask", lshr(x & d, n) & c, lshr(x, n) & (c & (d >> n)), on=on)
    masked = x & c
    yield Rule("shift-then-mask", lshr(masked, n), lshr(x, n) & (c >> n), once(masked), on=on)
    kept = (1 << (W - n)) - 1
    yield Rule("mask-shifted-out", shl(x & c, n), shl(x, n), (c & kept) == kept, on=on)
    narrow, cut = {T: on, U: WORDS}, (1 << bits(U)) - 1
    yield Rule("cut-mask", convert(x & c, U), convert(x, U), (bits(U) < W) & ((c & cut) == cut), domains=narrow)
    for op in ("or", "xor", "add"):
        unseen = (bits(U) < W) & ((possible(y) & cut) == 0)
        yield Rule(f"cut-{op}", convert(apply(op, x, y), U), convert(x, U), unseen, domains=narrow)

    below = (1 << n) - 1
    aligned, small = (possible(x) & below) == 0, umax(y) <= below
    yield Rule("shift-drops-addend", lshr(x + y, n), lshr(x, n), aligned & small, on=on)
    for op in ("or", "xor"):
        yield Rule(f"shift-drops-{op}", lshr(apply(op, x, y), n), lshr(x, n), small, on=on)
    exact = ((c & below) == 0) & (umax(x) * c <= MAX)
    yield Rule("shift-of-product", lshr(x * c, n), x * (c >> n), exact, on=on)
    sign_extended, limit = ashr(convert(shl(x, n), signed(T)), n), 1 << (W - 1 - n)
    is_short = (smin(x) >= -limit) & (smax(x) < limit)
    yield Rule("sign-extension-of-natural", sign_extended, convert(x, signed(T)), is_short, on=on)


def _on_low_words() -> list[tuple[str, Term, Term, Any]]:
    """The operations whose low word needs only the operands' low words: a name, both forms, and a condition."""
    low_x, low_y = convert(x, UI32), convert(y, UI32)
    binary = ("add", "sub", "mul", "and", "or", "xor")
    return [
        *((op, apply(op, x, y), apply(op, low_x, low_y), True) for op in binary),
        ("neg", -x, -low_x, True),
        ("not", ~x, ~low_x, True),
        ("shl", shl(x, s), shl(low_x, s), (zeros(s) & 32) != 0),
        ("select", select(p, x, y), select(p, low_x, low_y), True),
    ]


def _truncations() -> Iterator[Rule]:
    domains = {T: (UI64,), U: tuple(t for t in WORDS if t.bits <= 32)}
    for name, wide, narrow, when in _on_low_words():
        yield Rule(
            f"low-word-of-{name}", convert(wide, U), convert(narrow, U), ~at_launch(wide) & when, domains=domains
        )
    says_nothing = b - a >= greatest(UI32)
    yield Rule("low-word-of-assume", convert(assume(x, a, b), U), convert(x, U), says_nothing, domains=domains)


def _narrowing() -> Iterator[Rule]:
    """A 64-bit operation whose result fits a word is done in a word."""
    for sign, word in (("unsigned", UI32), ("signed", SI32)):
        low_x, low_y = convert(x, UI32), convert(y, UI32)
        for name, wide, narrow, when in _on_low_words():
            small = fits_bits(wide, word)
            yield Rule(f"{sign}-word-{name}", wide, convert(convert(narrow, word), T), small & when, on=(UI64,))

        # These read every bit, so it is their operands that must fit.
        types = (SI64,) if word.is_signed else (UI64,)
        word_x, word_y, both = convert(x, word), convert(y, word), fits(x, word) & fits(y, word)
        for op in ("rem", "min", "max"):
            yield Rule(f"{sign}-word-{op}", apply(op, x, y), convert(apply(op, word_x, word_y), T), both, on=types)
        no_overflow = both & (low(x) > least(SI32))
        yield Rule(f"{sign}-word-div", x / y, convert(word_x / word_y, T), no_overflow, on=types)
        for test in ORDERS:
            yield Rule(f"{sign}-word-{test}", compare(test, x, y), compare(test, word_x, word_y), both, on=types)
        shift = ashr if word.is_signed else lshr
        short = fits(x, word) & (umax(s) < 32)
        yield Rule(f"{sign}-word-right-shift", shift(x, s), convert(shift(word_x, s), T), short, on=types)
        both = fits_bits(x, word) & fits_bits(y, word)
        for test in ("eq", "ne"):
            yield Rule(f"{sign}-word-{test}", compare(test, x, y), compare(test, low_x, low_y), both, on=(UI64,))

    # The host can cut a wide bound or divisor down to one that acts the same on a word.
    word_x, capped = convert(x, UI32), convert(apply("min", y, greatest(UI32)), UI32)
    small = (high(x) < greatest(UI32)) & at_launch(y) & ~at_launch(x)
    for test in ORDERS:
        yield Rule(f"capped-{test}", compare(test, x, y), compare(test, word_x, capped), small, on=(UI64,))
    for op in ("div", "rem"):
        yield Rule(f"capped-{op}", apply(op, x, y), convert(apply(op, word_x, capped), T), small, on=(UI64,))
    narrowed = convert(assume(convert(x, UI32), a, b), T)
    yield Rule("word-assume", assume(x, a, b), narrowed, b <= greatest(UI32), on=(UI64,))


RANGES = RuleSet(_known_constant, _signs(), _comparisons(), _choices(), _masks())
NARROWING = RuleSet(_truncations(), _narrowing())
