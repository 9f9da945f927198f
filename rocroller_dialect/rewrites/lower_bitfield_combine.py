"""rocRoller's `lowerBitfieldCombine`."""

from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.notation import WORDS, T, U, W, a, b, combine, convert, lshr, n, shl, u, x
from .engine.rule import Rule
from .split_bitfield_combine import SPLIT_BUFFER

_WORDS = {T: WORDS, U: WORDS}
_combine, _ones = combine(u, x, a, b, n), (1 << n) - 1
# The source is converted first: a shift in a narrower type would lose the field.
_field, _rest = convert(u, T) & (_ones << a), x & ~(_ones << b)

LOWER_BITFIELD_COMBINE = RuleSet(
    Rule(
        "lower-combine-from-high-bits", _combine, combine(convert(lshr(u, a), T), x, 0, b, n), a + n > W, domains=_WORDS
    ),
    Rule("lower-combine-all", combine(u, x, 0, 0, W), convert(u, T), domains=_WORDS),
    Rule("lower-combine-in-place", _combine, _field | _rest, a == b, domains=_WORDS),
    Rule("lower-combine-up", _combine, shl(_field, b - a) | _rest, a < b, domains=_WORDS),
    Rule("lower-combine-down", _combine, lshr(_field, a - b) | _rest, (a > b) & (a + n <= W), domains=_WORDS),
)


class LowerBitfieldCombine(RulePass):
    """Turns `bitfield_combine` into two masks, a shift and an `or`. A `vector<4xi32>` is split into words first."""

    name = "rr-lower-bitfield-combine"
    rules = LOWER_BITFIELD_COMBINE + SPLIT_BUFFER
