"""rocRoller's `lowerPRNG`."""

from dataclasses import dataclass

from xdsl.pattern_rewriter import RewritePattern

from ..core.datatypes import UI32
from ..core.targets import Feature, find_target
from .engine.base import RulePass, first_of
from .engine.driver import RuleSet
from .engine.notation import apply, lshr, shl, x
from .engine.rule import Rule

LOWER_PRNG = RuleSet(Rule("lower-prng", apply("random_number", x), shl(x, 1) ^ (lshr(x, 31) * 197), on=(UI32,)))


@dataclass(frozen=True)
class LowerPrng(RulePass):
    """Spells `random_number` in shifts, a product and an `xor`, unless `target` has the instruction."""

    name = "rr-lower-prng"
    rules = LOWER_PRNG

    target: str | None = None

    def pattern(self) -> RewritePattern:
        has_instruction = self.target is not None and find_target(self.target).has(Feature.PRNG)
        return first_of() if has_instruction else super().pattern()
