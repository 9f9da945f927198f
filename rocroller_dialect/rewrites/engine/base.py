"""A pattern as one of xDSL's passes, and both by name."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import GreedyRewritePatternApplier, PatternRewriter, PatternRewriteWalker, RewritePattern

from ...core.errors import Error, suggest
from ..passes import PASSES
from .driver import RuleSet
from .pattern import RulePattern
from .view import is_on_host

_MOST_SWEEPS = 6


def first_of(*patterns: RewritePattern) -> RewritePattern:
    """Tries each pattern in turn, until one rewrites the operation."""
    return GreedyRewritePatternApplier(list(patterns), dce_enabled=False)


@dataclass(frozen=True)
class _OnDevice(RewritePattern):
    """Launch regions are the host's, and stay as they are."""

    pattern: RewritePattern

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not is_on_host(op):
            self.pattern.match_and_rewrite(op, rewriter)


def settle(pattern: RewritePattern, module: ModuleOp) -> None:
    """Sweeps from top to bottom, so that operands are rewritten before their users, and again while that helps.

    The walker's own repetition has no bound, and visits a user as soon as one of its operands changes.
    """
    walker = PatternRewriteWalker(_OnDevice(pattern), walk_regions_first=True, apply_recursively=False)
    for _ in range(_MOST_SWEEPS):
        if not walker.rewrite_module(module):
            return


class PatternPass(ModulePass):
    """A pass that is one pattern, applied in kernels, functions and every region within them."""

    @abstractmethod
    def pattern(self) -> RewritePattern: ...

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        settle(self.pattern(), op)


class RulePass(PatternPass):
    """A pass that applies one set of rules until none applies."""

    rules: ClassVar[RuleSet]

    def pattern(self) -> RewritePattern:
        return RulePattern(self.rules)


def find_pass(name: str) -> type[ModulePass]:
    """The pass of a transformation, named with or without its `rr-`."""
    full = f"rr-{str(name).removeprefix('rr-')}"
    if full not in PASSES:
        raise Error(f"there is no transformation '{name}'{suggest(full, PASSES)}")
    return PASSES[full]()


def rewrite_pattern(name: str) -> RewritePattern:
    """The pattern that a transformation, such as `combine-shifts`, runs with its default options."""
    found = find_pass(name)
    if not issubclass(found, PatternPass):
        raise Error(f"{found.name} is not a local rewrite, so it can only run as a pass")
    return found().pattern()
