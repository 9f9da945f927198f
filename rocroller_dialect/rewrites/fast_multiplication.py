"""rocRoller's `fastMultiplication`."""

from dataclasses import dataclass

from xdsl.pattern_rewriter import RewritePattern

from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.notation import T, c, is_power_of_two, log2, once, s, shl, shl_add, unsigned, wrap, x, y
from .engine.pattern import RulePattern
from .engine.rule import Rule
from .identities.arithmetic import MUL_MINUS_ONE, MUL_ONE, MUL_ZERO

# Only the low bits of a factor matter, so MIN is a power of two like any other.
_factor, _negated = wrap(c, unsigned(T)), wrap(-c, unsigned(T))
_product = x * c

MUL_POWER_OF_TWO = Rule("mul-power-of-two", x * c, shl(x, log2(_factor)), is_power_of_two(_factor))
FAST_MULTIPLICATION = RuleSet(
    MUL_ZERO,
    MUL_ONE,
    MUL_MINUS_ONE,
    MUL_POWER_OF_TWO,
    Rule("mul-shifted-one", x * shl(1, s), shl(x, s)),
    Rule("add-negative-power", y + _product, y - shl(x, log2(_negated)), is_power_of_two(_negated) & once(_product)),
    Rule("sub-negative-power", y - _product, y + shl(x, log2(_negated)), is_power_of_two(_negated) & once(_product)),
)

SHIFT_AND_ADD = RuleSet(
    Rule("mul-power-plus-one", x * c, shl_add(x, log2(_factor - 1), x), (_factor > 2) & is_power_of_two(_factor - 1))
)
"""Apart from the rest because it hides the product: it belongs after the rules that look for one."""


@dataclass(frozen=True)
class FastMultiplication(RulePass):
    """Turns an integer product with 0, 1, -1, 2^k or 2^k + 1 into at most one cheaper operation.

    A product with -2^k becomes a shift where a sum can take the sign. `shift_add=false` keeps products with
    2^k + 1, which `rr-fuse-ternary` may yet merge with a sum.
    """

    name = "rr-fast-multiplication"
    rules = FAST_MULTIPLICATION + SHIFT_AND_ADD

    shift_add: bool = True

    def pattern(self) -> RewritePattern:
        return RulePattern(self.rules if self.shift_add else FAST_MULTIPLICATION)
