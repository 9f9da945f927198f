"""rocRoller's `dataFlowTagPropagation`."""

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.traits import IsolatedFromAbove

from ..core.datatypes import VOID
from ..core.errors import Error
from ..graph.body import Body
from ..graph.expr import Expr
from ..ops import DataflowTagOp, DefineTagOp
from .engine.base import GraphPass
from .substitution import substitute


def propagate_tags(body: Body) -> None:
    """Replaces each `dataflow_tag` by the value bound to it, and erases the bindings."""
    bound: dict[int, Expr] = {}
    for root in body.roots:
        if root.op == "define_tag" and bound.setdefault(root.attrs[0], root.args[0]) is not root.args[0]:
            raise Error(f"tag {root.attrs[0]} is bound twice", body.place(root))

    def lookup(tag: Expr) -> Expr:
        if tag.attrs[0] not in bound:
            raise Error(f"tag {tag.attrs[0]} is not bound: no define_tag gives it a value", body.place(tag))
        return bound[tag.attrs[0]]

    images = substitute(body, "dataflow_tag", "tag", lookup)
    # A binding's image is its value, which so gets its comment.
    body.replace(images | {root: images[root.args[0]] for root in body.roots if root.op == "define_tag"})
    body.roots = [root for root in body.roots if not root.type.bits]


def _bind_inward(op: Operation, outer: dict[int, SSAValue]) -> None:
    """Gives a block its own binding for each tag that it takes from a block around or before it."""
    for region in op.regions:
        inherited = {} if op.has_trait(IsolatedFromAbove) else outer
        for block in region.blocks:
            own = {inner.attrs[0] for inner in block.ops if isinstance(inner, DefineTagOp)}
            visible = dict(inherited)
            for inner in list(block.ops):
                if isinstance(inner, DefineTagOp):
                    visible[inner.attrs[0]] = inner.operands[0]
                elif isinstance(inner, DataflowTagOp) and (tag := inner.attrs[0]) in visible and tag not in own:
                    own.add(tag)
                    block.insert_op_before(DefineTagOp.of([visible[tag]], VOID, [tag]), inner)
                _bind_inward(inner, visible)
            # Only the entry block is sure to have run before the others.
            if block is region.first_block:
                inherited = visible


class DataFlowTagPropagation(GraphPass):
    """Replaces each `dataflow_tag` by the value that its `define_tag` gives, and erases the definitions.

    A tag that is unbound, bound twice in a block, read as another type or defined by itself is an error.
    """

    name = "rr-data-flow-tag-propagation"

    def rewrite(self, body: Body) -> None:
        propagate_tags(body)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        _bind_inward(op, {})
        super().apply(ctx, op)
