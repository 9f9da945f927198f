"""rocRoller's `identity`."""

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass


class Identity(ModulePass):
    """Changes nothing. It stands where a transformation is needed and none is wanted."""

    name = "rr-identity"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        pass
