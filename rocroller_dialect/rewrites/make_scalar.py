"""rocRoller's `makeScalar`."""

from ..core.operators import Level
from ..graph.body import Body
from ..graph.expr import Expr
from .engine.base import GraphPass

_LEAVES = frozenset({"register", "workitem_id", "lane_id", "value"})


def _with_scalar_leaves(expr: Expr) -> Expr | None:
    if expr.op == "to_scalar":
        return None
    return expr.with_args(
        arg.apply("to_scalar") if arg.op in _LEAVES and arg.level is Level.LANE else arg for arg in expr.args
    )


class MakeScalar(GraphPass):
    """Wraps each per-lane leaf in `to_scalar`, so that everything is computed on the scalar unit.

    Running it promises that all lanes of a wave hold one value in those leaves. No pipeline includes it.
    Unresolved tags and positional arguments stay.
    """

    name = "rr-make-scalar"

    def rewrite(self, body: Body) -> None:
        body.map(_with_scalar_leaves)
