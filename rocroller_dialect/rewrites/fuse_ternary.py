"""rocRoller's `fuseTernary`."""

from dataclasses import dataclass

from xdsl.pattern_rewriter import RewritePattern

from ..graph.expr import Expr
from ..ops import AddOp, ExpressionOp, MulOp
from .engine.base import RulePass, first_of
from .engine.driver import RuleSet
from .engine.notation import add_shl, apply, c, once, s, shl, shl_add, x, y, z
from .engine.pattern import NodePattern
from .engine.rule import Rule
from .engine.view import View

_shifted, _product, _scaled, _sum, _difference = shl(x, s), x * y, x * c, x + y, x - c

FUSE_TERNARY = RuleSet(
    Rule("fuse-shl-add", _shifted + y, shl_add(x, s, y), once(_shifted)),
    Rule("fuse-shl-sub-constant", _shifted - c, shl_add(x, s, -c), once(_shifted)),
    Rule("fuse-mul-add", _product + z, apply("mul_add", x, y, z), once(_product)),
    Rule("fuse-mul-sub-constant", _product - c, apply("mul_add", x, y, -c), once(_product)),
    Rule("fuse-sub-scaled", z - _scaled, apply("mul_add", x, -c, z), once(_scaled)),
    Rule("fuse-add-shl", shl(_sum, s), add_shl(x, y, s), once(_sum)),
    Rule("fuse-sub-constant-shl", shl(_difference, s), add_shl(x, -c, s), once(_difference)),
)


class Contract(NodePattern):
    """Fuses a float product into its sum. Not a rule: it drops a rounding, and so changes results."""

    def rewrite(self, op: ExpressionOp, view: View) -> Expr | None:
        if not isinstance(op, AddOp) or not op.type.scalar.is_float:
            return None
        for product, addend in (op.operands, op.operands[::-1]):
            if isinstance(product.owner, MulOp) and product.owner.parent is op.parent and product.has_one_use():
                a, b = view.node(product).args
                return a.apply("mul_add", b, view.node(addend))
        return None


@dataclass(frozen=True)
class FuseTernary(RulePass):
    """Fuses integer sums with shifts and products into `shl_add`, `add_shl` and `mul_add`.

    An inner operation that has other users stays apart. `contract_floats=true` also fuses float products and
    sums, which drops one rounding.
    """

    name = "rr-fuse-ternary"
    rules = FUSE_TERNARY

    contract_floats: bool = False

    def pattern(self) -> RewritePattern:
        return first_of(super().pattern(), Contract()) if self.contract_floats else super().pattern()
