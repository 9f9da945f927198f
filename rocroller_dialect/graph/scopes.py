"""Where a node stands: in which region of control flow, and after which of its effects."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Scope:
    """Names one region: the body of a loop, or an arm of a branch. Scopes are compared by identity."""

    __slots__ = ("depth", "is_loop", "loop_depth", "parent")

    def __init__(self, parent: "Scope | None", is_loop: bool = False) -> None:
        self.parent = parent
        self.is_loop = is_loop
        self.depth: int = parent.depth + 1 if parent else 0
        self.loop_depth: int = parent.loop_depth + is_loop if parent else 0
        """How many loops are around the code of this scope."""

    def outwards(self) -> Iterator["Scope"]:
        """This scope, and then each one around it."""
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def encloses(self, other: "Scope") -> bool:
        """Whether code in `other` can use the values of this scope. A scope encloses itself."""
        return common_scope(self, other) is self

    def __reduce__(self) -> str | tuple[Any, ...]:
        return "TOP" if self is TOP else (Scope, (self.parent, self.is_loop))


TOP = Scope(None)
"""The scope of a body itself."""


def common_scope(a: Scope, b: Scope) -> Scope:
    """The innermost scope that encloses both."""
    while a is not b:
        if a.depth < b.depth:
            a, b = b, a
        assert a.parent is not None
        a = a.parent
    return a


class Anchor(NamedTuple):
    """Holds a node in its place. Without the scope, a load in a loop would be the same node as one before it."""

    scope: Scope
    epoch: int
    """How many effects of the scope come before the node. Only the order of epochs matters, so there may be gaps."""


START = Anchor(TOP, 0)
