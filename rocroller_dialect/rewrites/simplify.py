"""rocRoller's `simplify`."""

from .engine.base import RulePass
from .engine.driver import RuleSet
from .identities import arithmetic, bitfields, concatenations, conversions, floats, logic

SIMPLIFY = RuleSet(
    arithmetic.RULES,
    logic.RULES,
    conversions.RULES,
    bitfields.RULES,
    concatenations.RULES,
    floats.RULES,
    logic.CONSTANTS_RIGHT,
)


class Simplify(RulePass):
    """Folds constants and applies the identities that make code no longer.

    They cover neutral and absorbing operands, operations that cancel, logic, comparisons, `select`, chains of
    conversions, and fields of fields. Constants move to the right, `x - c` becomes `x + -c`, and a constant
    shift amount is reduced modulo the width. Floats get only the identities that hold for NaN and both zeros.
    """

    name = "rr-simplify"
    rules = SIMPLIFY
