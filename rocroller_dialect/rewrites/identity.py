"""rocRoller's `identity`."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass


@dataclass(frozen=True)
class Identity(ModulePass):
    """Changes nothing. It stands where a transformation is needed and none is wanted."""

    name = "rr-identity"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        pass
