"""rocRoller's `lowerUnsignedArithmeticShiftR`."""

from .base import RulePass
from .driver import RuleSet
from .rule import Rule
from .terms import UNSIGNED, ashr, lshr, s, x

LOWER_UNSIGNED_ASHR = RuleSet(Rule("unsigned-ashr", ashr(x, s), lshr(x, s), on=UNSIGNED))


class LowerUnsignedArithmeticShiftR(RulePass):
    """Spells an `ashr` of an unsigned type as the `lshr` that it is."""

    name = "rr-lower-unsigned-arithmetic-shift-r"
    rules = LOWER_UNSIGNED_ASHR
