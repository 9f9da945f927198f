"""rocRoller's `fuseAssociative`."""

from collections.abc import Iterator

from ..core.datatypes import INTEGERS
from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.notation import (
    LOGICAL,
    SIGNED,
    UNSIGNED,
    WORDS,
    W,
    a,
    apply,
    ashr,
    c,
    d,
    lshr,
    m,
    maximum,
    minimum,
    n,
    once,
    shl,
    x,
    y,
)
from .engine.rule import Rule


def _constants() -> Iterator[Rule]:
    for op, both, types in (
        ("add", c + d, INTEGERS),
        ("mul", c * d, INTEGERS),
        ("min", minimum(c, d), INTEGERS),
        ("max", maximum(c, d), INTEGERS),
        ("and", c & d, LOGICAL),
        ("or", c | d, LOGICAL),
        ("xor", c ^ d, LOGICAL),
    ):
        left, right, gathered = apply(op, x, c), apply(op, y, d), apply(op, apply(op, x, y), both)
        middle = apply(op, left, y)
        yield Rule(f"{op}-constants", apply(op, left, d), apply(op, x, both), on=types)
        yield Rule(f"{op}-constants-paired", apply(op, left, right), gathered, once(left) & once(right), on=types)
        yield Rule(f"{op}-constants-apart", apply(op, middle, d), gathered, once(left) & once(middle), on=types)


def _differences() -> Iterator[Rule]:
    for name, inner, offset in (("sum", x + c, c), ("difference", x - c, -c)):
        yield Rule(f"{name}-minus-constant", inner - d, x + (offset - d))
        yield Rule(f"constant-minus-{name}", d - inner, (d - offset) - x)
    yield Rule("difference-plus-constant", (x - c) + d, x + (d - c))
    yield Rule("reversed-plus-constant", (c - x) + d, (c + d) - x)
    yield Rule("reversed-minus-constant", (c - x) - d, (c - d) - x)
    yield Rule("constant-minus-reversed", d - (c - x), x + (d - c))
    left, right = x + c, y + d
    yield Rule("sub-constants-paired", left - right, (x - y) + (c - d), once(left) & once(right))


def _scales() -> Iterator[Rule]:
    inner = x + c
    product, shifted = inner * d, shl(inner, n)
    yield Rule("scaled-sum-plus-constant", product + a, x * d + (c * d + a), once(inner) & once(product))
    yield Rule("shifted-sum-plus-constant", shifted + a, shl(x, n) + ((c << n) + a), once(inner) & once(shifted))
    yield Rule("mul-of-shl", shl(x, n) * c, x * (c << n))
    yield Rule("shl-of-mul", shl(product := x * c, n), x * (c << n), once(product))


def _shifts() -> Iterator[Rule]:
    # Matching reduces both amounts modulo the width, so their sum is the true distance.
    for name, before, shift, types in (
        ("shl-shl", shl(shl(x, n), m), shl, WORDS),
        ("lshr-lshr", lshr(lshr(x, n), m), lshr, WORDS),
        ("unsigned-ashr-ashr", ashr(ashr(x, n), m), ashr, UNSIGNED),
        ("unsigned-lshr-ashr", lshr(ashr(x, n), m), lshr, UNSIGNED),
    ):
        yield Rule(name, before, shift(x, n + m), n + m < W, on=types)
        yield Rule(f"{name}-out", before, 0, n + m >= W, on=types)
    yield Rule("ashr-ashr", ashr(ashr(x, n), m), ashr(x, minimum(n + m, W - 1)), on=SIGNED)
    yield Rule("ashr-lshr", ashr(lshr(x, n), m), lshr(x, n + m), (n > 0) & (n + m < W))
    yield Rule("ashr-lshr-out", ashr(lshr(x, n), m), 0, n + m >= W)
    yield Rule("sign-of-ashr", lshr(ashr(x, n), m), lshr(x, m), m == W - 1, on=SIGNED)


FUSE_ASSOCIATIVE = RuleSet(_constants(), _differences(), _scales(), _shifts())


class FuseAssociative(RulePass):
    """Gathers the constants of nested integer operations, and merges shifts that go the same way.

    It covers `add`, `sub`, `mul`, `min`, `max`, `and`, `or` and `xor`. Amounts that add up to the width give
    0, or the sign. Floats are never regrouped.
    """

    name = "rr-fuse-associative"
    rules = FUSE_ASSOCIATIVE
