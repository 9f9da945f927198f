"""Identities of integer sums, products, quotients and shifts."""

from ...core.datatypes import INTEGERS
from ..engine.notation import (
    MAX,
    MIN,
    SIGNED,
    UNSIGNED,
    WORDS,
    N,
    T,
    W,
    add_shl,
    apply,
    ashr,
    c,
    d,
    lshr,
    n,
    s,
    shl,
    shl_add,
    typed,
    umax,
    x,
    y,
    z,
)
from ..engine.rule import Rule

MUL_ZERO = Rule("mul-zero", x * 0, 0)
MUL_ONE = Rule("mul-one", x * 1, x)
MUL_MINUS_ONE = Rule("mul-minus-one", x * -1, -x)

TRIVIAL_DIVISORS = [
    Rule("div-one", x / 1, x),
    Rule("rem-one", x % 1, 0),
    Rule("div-minus-one", x / -1, -x, on=SIGNED),
    Rule("rem-minus-one", x % -1, 0, on=SIGNED),
]

_SUMS = [
    Rule("add-zero", x + 0, x),
    Rule("sub-zero", x - 0, x),
    Rule("sub-constant", x - c, x + -c),
    Rule("sub-self", x - x, 0),
    Rule("zero-sub", 0 - x, -x),
    Rule("neg-neg", apply("neg", -x), x),
    Rule("neg-sub", -(x - y), y - x),
    Rule("add-neg", x + -y, x - y),
    Rule("sub-neg", x - -y, x + y),
    Rule("not-plus-one", ~x + 1, -x),
    Rule("add-then-sub", (x + y) - y, x),
    Rule("sub-then-add", (x - y) + y, x),
    Rule("sub-then-sub", (x - y) - x, -y),
    Rule("sub-of-sum", x - (x + y), -y),
    Rule("sub-of-difference", x - (x - y), y),
]

# A division by the constant zero stays, so that the evaluator can still report it.
_may_divide = umax(x) > 0
_PRODUCTS = [
    MUL_ZERO,
    MUL_ONE,
    MUL_MINUS_ONE,
    Rule("mul-of-neg", -x * c, x * -c),
    Rule("mul-hi-zero", apply("mul_hi", x, 0), 0),
    Rule("mul-hi-one", apply("mul_hi", x, 1), 0, on=UNSIGNED),
    *TRIVIAL_DIVISORS,
    Rule("zero-div", 0 / x, 0, _may_divide),
    Rule("zero-rem", 0 % x, 0, _may_divide),
    Rule("div-self", x / x, 1, _may_divide),
    Rule("rem-self", x % x, 0, _may_divide),
]

_EXTREMES = [
    Rule("min-self", apply("min", x, x), x),
    Rule("max-self", apply("max", x, x), x),
    Rule("min-of-least", apply("min", x, MIN), MIN),
    Rule("min-of-greatest", apply("min", x, MAX), x),
    Rule("max-of-least", apply("max", x, MIN), x),
    Rule("max-of-greatest", apply("max", x, MAX), MAX),
    Rule("abs-unsigned", apply("abs", x), x, on=UNSIGNED),
    Rule("abs-abs", apply("abs", apply("abs", x)), apply("abs", x), on=SIGNED),
    Rule("abs-neg", apply("abs", -x), apply("abs", x), on=SIGNED),
]

_SHIFTS = [
    rule
    for name, shift, types in (("shl", shl, WORDS), ("lshr", lshr, WORDS), ("ashr", ashr, INTEGERS))
    for rule in (
        Rule(f"{name}-by-zero", shift(x, 0), x, on=types),
        Rule(f"{name}-of-zero", shift(0, s), 0, on=types),
        Rule(f"{name}-long-amount", shift(x, typed(c, N)), shift(x, c % W), (c < 0) | (c >= W), on=types),
        Rule(f"{name}-masked-amount", shift(x, s & c), shift(x, s), c % W == W - 1, on=types),
    )
]

_FUSED = [
    Rule("mul-add-zero-left", apply("mul_add", 0, y, z), z),
    Rule("mul-add-zero-right", apply("mul_add", x, 0, z), z),
    Rule("mul-add-one-left", apply("mul_add", 1, y, z), y + z),
    Rule("mul-add-one-right", apply("mul_add", x, 1, z), x + z),
    Rule("mul-add-no-addend", apply("mul_add", x, y, 0), x * y),
    Rule("mul-add-constants", apply("mul_add", c, d, z), z + c * d),
    Rule("shl-add-by-zero", shl_add(x, 0, y), x + y),
    Rule("shl-add-no-addend", shl_add(x, s, 0), shl(x, s)),
    Rule("shl-add-constants", shl_add(typed(c, T), n, y), y + (c << n)),
    Rule("add-shl-by-zero", add_shl(x, y, 0), x + y),
    Rule("add-shl-zero-left", add_shl(typed(0, T), y, s), shl(y, s)),
    Rule("add-shl-zero-right", add_shl(x, 0, s), shl(x, s)),
    Rule("add-shl-constants", add_shl(typed(c, T), d, s), shl(c + d, s)),
]

RULES = [*_SUMS, *_PRODUCTS, *_EXTREMES, *_SHIFTS, Rule("ashr-of-ones", ashr(-1, s), -1, on=SIGNED), *_FUSED]
