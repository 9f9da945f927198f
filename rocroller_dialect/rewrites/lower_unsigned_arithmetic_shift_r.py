"""rocRoller's `lowerUnsignedArithmeticShiftR`."""

from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.notation import UNSIGNED, ashr, lshr, s, x
from .engine.rule import Rule

LOWER_UNSIGNED_ASHR = RuleSet(Rule("unsigned-ashr", ashr(x, s), lshr(x, s), on=UNSIGNED))


class LowerUnsignedArithmeticShiftR(RulePass):
    """Spells an `ashr` of an unsigned type as the `lshr` that it is."""

    name = "rr-lower-unsigned-arithmetic-shift-r"
    rules = LOWER_UNSIGNED_ASHR
