"""rocRoller's `combineShifts`."""

from ..core.datatypes import INTEGERS
from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.notation import UNSIGNED, WORDS, W, ashr, c, lshr, m, n, once, shl, umax, x, zeros
from .engine.rule import Rule


def _left_then_right() -> list[Rule]:
    rules = []
    for name, right, types in (("lshr", lshr, WORDS), ("ashr", ashr, UNSIGNED)):
        inner = shl(x, n)
        pair, kept = right(inner, m), (1 << (W - m)) - 1
        lossless, alone = umax(x) < (1 << (W - n)), once(pair) & once(inner)
        rules += [
            Rule(f"{name}-of-shl", right(inner, n), x & ((1 << (W - n)) - 1), on=types),
            Rule(f"{name}-of-lossless-shl-up", pair, shl(x, n - m), (n > m) & lossless, on=types),
            Rule(f"{name}-of-lossless-shl-down", pair, lshr(x, m - n), (n < m) & lossless, on=types),
            Rule(f"masked-{name}-of-shl-up", pair & c, shl(x, n - m) & (c & kept), (n > m) & alone, on=types),
            Rule(f"masked-{name}-of-shl-down", pair & c, lshr(x, m - n) & (c & kept), (n < m) & alone, on=types),
        ]
    return rules


def _right_then_left() -> list[Rule]:
    rules = []
    for name, right, types in (("lshr", lshr, WORDS), ("ashr", ashr, INTEGERS)):
        inner = right(x, n)
        pair, kept = shl(inner, m), -(1 << m)
        exact, alone = (~zeros(x) & ((1 << n) - 1)) == 0, once(pair) & once(inner)
        rules += [
            Rule(f"shl-of-{name}", shl(inner, n), x & -(1 << n), on=types),
            Rule(f"shl-of-exact-{name}-up", pair, shl(x, m - n), (n < m) & exact, on=types),
            Rule(f"shl-of-exact-{name}-down", pair, right(x, n - m), (n > m) & exact, on=types),
            Rule(f"masked-shl-of-{name}-up", pair & c, shl(x, m - n) & (c & kept), (n < m) & alone, on=types),
            Rule(f"masked-shl-of-{name}-down", pair & c, right(x, n - m) & (c & kept), (n > m) & alone, on=types),
        ]
    return rules


COMBINE_SHIFTS = RuleSet(_left_then_right(), _right_then_left())


class CombineShifts(RulePass):
    """Turns a shift and the opposite shift by the same constant into a mask, at every width.

    Unequal amounts become one shift where a mask follows anyway, or where the first shift loses no bits.
    A signed `ashr` of a `shl` extends a sign, and stays.
    """

    name = "rr-combine-shifts"
    rules = COMBINE_SHIFTS
