"""rocRoller's `identity`."""

from xdsl.pattern_rewriter import RewritePattern

from .engine.base import PatternPass, first_of


class Identity(PatternPass):
    """Changes nothing. It stands where a transformation is needed and none is wanted."""

    name = "rr-identity"

    def pattern(self) -> RewritePattern:
        return first_of()
