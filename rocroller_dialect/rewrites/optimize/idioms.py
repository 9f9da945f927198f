"""Common spellings of things that the machine does in fewer instructions.

`x >= n ? x - n : x` is `min(x, x - n)`, and `2 < x & x < n` is one unsigned comparison of `x - 3`.
"""

from collections.abc import Iterator

from ...core.datatypes import SI32, UI32
from ..engine.driver import RuleSet
from ..engine.notation import (
    MAX,
    T,
    W,
    apply,
    at_launch,
    c,
    compare,
    convert,
    d,
    high,
    n,
    once,
    p,
    select,
    shl,
    total,
    x,
    y,
    z,
)
from ..engine.rule import Rule
from .ranges import UNSIGNED_WORDS


def _choices() -> Iterator[Rule]:
    for name, value, negated in (("value", x, -x), ("difference", x - y, y - x)):
        signed = convert(value, SI32)
        magnitude = convert(apply("abs", signed), T)
        if_negative, unless_natural = compare("lt", signed, 0), compare("ge", signed, 0)
        yield Rule(f"negate-{name}-if-negative", select(if_negative, negated, value), magnitude, on=(UI32,))
        yield Rule(f"negate-{name}-unless-natural", select(unless_natural, value, negated), magnitude, on=(UI32,))
    # Where x is below y, the difference wraps to something larger than x.
    for name, bound, reduced in (("value", y, x - y), ("constant", c, x + -c)):
        after = apply("min", x, reduced)
        yield Rule(f"reduce-by-{name}-if-above", select(compare("ge", x, bound), reduced, x), after, on=(UI32,))
        yield Rule(f"reduce-by-{name}-unless-below", select(compare("lt", x, bound), x, reduced), after, on=(UI32,))


def _bounds() -> Iterator[Rule]:
    """The host moves an offset across a comparison."""
    on = UNSIGNED_WORDS
    moved = x + z
    on_host = at_launch(y) & at_launch(z) & ~at_launch(x) & once(moved) & (high(x) + high(z) <= MAX)
    for test in ("lt", "ge"):
        after = compare(test, x, apply("max", y, z) - z)
        yield Rule(f"offset-across-{test}", compare(test, moved, y), after, on_host, on=on)
    for test, least in (("gt", c + 1), ("ge", c)):
        above, below = compare(test, x, c), compare("lt", x, y)
        within = compare("lt", x + -least, apply("max", y, least) - least)
        when = at_launch(y) & total(y) & ~at_launch(x) & once(above) & once(below) & (least <= MAX)
        yield Rule(f"between-{test}", above & below, within, when, on=(UI32,))
        yield Rule(f"between-{test}-nested", (p & above) & below, p & within, when, on=(UI32,))


def _fields() -> Iterator[Rule]:
    """Two fields under opposite masks are one instruction, once both masks come last."""
    masked = x & c
    raised = shl(masked, n)
    are_opposite = ((c << n) ^ d) % (1 << W) == MAX
    after = (shl(x, n) & (c << n)) | (y & d)
    yield Rule("mask-after-shift", raised | (y & d), after, are_opposite & once(masked) & once(raised), on=(UI32,))


CHOICES = RuleSet(_choices())
AFTER_REGROUPING = RuleSet(_bounds(), _fields())
"""Regrouping would undo these, and shows which sums nothing else reads."""
