"""rocRoller's `makeScalar`: `add %v, %s` becomes `add (to_scalar %v), %s` if `%v` is a vector register."""

from xdsl.ir import Block, Operation, SSAValue, Use
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint

from ..core.datatypes import VOID
from ..core.operators import Level
from ..ops import ExpressionOp, ToScalarOp
from .engine.base import PatternPass
from .engine.view import View

_LEAVES = frozenset({"register", "workitem_id", "lane_id"})


def _wants_scalar(user: Operation, leaf: SSAValue) -> bool:
    """What passes from one operation of another dialect to the next is not ours to change."""
    is_ours = isinstance(user, ExpressionOp) or isinstance(leaf.owner, ExpressionOp)
    return is_ours and not isinstance(user, ToScalarOp)


def _is_per_lane_leaf(value: SSAValue, view: View) -> bool:
    if isinstance(value.owner, ExpressionOp) and value.owner.OPERATOR.name not in _LEAVES:
        return False
    leaf = view.node(value)
    return leaf.level is Level.LANE and leaf.type is not VOID


class WrapLeaves(RewritePattern):
    """Puts `to_scalar` right after the leaf, where all the lanes that have it are active."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        view = View.of(rewriter)
        for leaf in dict.fromkeys(op.operands):
            if _wants_scalar(op, leaf) and _is_per_lane_leaf(leaf, view):
                self._wrap(leaf, op, rewriter)

    def _wrap(self, leaf: SSAValue, user: Operation, rewriter: PatternRewriter) -> None:
        def is_redirected(use: Use) -> bool:
            return _wants_scalar(use.operation, leaf)

        wrapper = ToScalarOp.of([leaf], View.of(rewriter).node(leaf).type)
        wrapper.location = user.location
        owner = leaf.owner
        rewriter.insert(wrapper, InsertPoint.at_start(owner) if isinstance(owner, Block) else InsertPoint.after(owner))
        rewriter.replace_uses_with_if(leaf, wrapper.result, is_redirected)


class MakeScalar(PatternPass):
    """Wraps each per-lane leaf in `to_scalar`, so that everything is computed on the scalar unit.

    Running it promises that all lanes of a wave hold one value in those leaves. No pipeline includes it.
    Unresolved tags and positional arguments stay.
    """

    name = "rr-make-scalar"

    def pattern(self) -> RewritePattern:
        return WrapLeaves()
