"""The bridge from a transformation of graphs to xDSL's passes."""

from abc import abstractmethod
from typing import ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...core.errors import Error, suggest
from ...graph.body import Body
from ...graph.write import transform
from ..passes import PASSES
from .driver import RuleSet


def find_pass(name: str) -> type[ModulePass]:
    """The pass of a transformation, named with or without its `rr-`."""
    full = f"rr-{str(name).removeprefix('rr-')}"
    if full not in PASSES:
        raise Error(f"there is no transformation '{name}'{suggest(full, PASSES)}")
    return PASSES[full]()


class GraphPass(ModulePass):
    """A pass that rewrites the graph of each block, in kernels, functions and other dialects' regions."""

    @abstractmethod
    def rewrite(self, body: Body) -> None: ...

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        transform(op, self.rewrite)


class RulePass(GraphPass):
    """A pass that applies one set of rules until none applies."""

    rules: ClassVar[RuleSet]

    def rewrite(self, body: Body) -> None:
        self.rules.settle(body)
