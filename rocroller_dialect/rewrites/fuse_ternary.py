"""rocRoller's `fuseTernary`."""

from dataclasses import dataclass

from ..graph.body import Body
from ..graph.expr import Expr, count_uses
from .engine.base import RulePass
from .engine.driver import RuleSet
from .engine.notation import add_shl, apply, c, once, s, shl, shl_add, x, y, z
from .engine.rule import Rule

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


def _contract(body: Body) -> None:
    """Not a rule: it drops a rounding, and so changes results."""
    uses = count_uses(body.nodes())
    images: dict[Expr, Expr] = {}
    for old in body.nodes():
        new = old.with_args([images.get(arg, arg) for arg in old.args])
        if old.op == "add" and old.type.scalar.is_float:
            for side, arg in enumerate(old.args):
                if arg.op == "mul" and uses[arg] == 1:
                    a, b = new.args[side].args
                    new = a.apply("mul_add", b, new.args[1 - side])
                    break
        images[old] = new
    body.replace(images)


@dataclass(frozen=True)
class FuseTernary(RulePass):
    """Fuses integer sums with shifts and products into `shl_add`, `add_shl` and `mul_add`.

    An inner operation that has other users stays apart. `contract_floats=true` also fuses float products and
    sums, which drops one rounding.
    """

    name = "rr-fuse-ternary"
    rules = FUSE_TERNARY

    contract_floats: bool = False

    def rewrite(self, body: Body) -> None:
        super().rewrite(body)
        if self.contract_floats:
            _contract(body)
