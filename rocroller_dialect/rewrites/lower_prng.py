"""rocRoller's `lowerPRNG`."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from ..core.datatypes import UI32
from ..core.targets import Feature, find_target
from .engine.base import RulePass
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

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.target is None or not find_target(self.target).has(Feature.PRNG):
            super().apply(ctx, op)
