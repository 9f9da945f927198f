"""Running passes on text, and looking at what they leave."""

from collections import Counter

from rocroller_dialect.cli.specs import build_passes
from rocroller_dialect.core.datatypes import VOID
from rocroller_dialect.graph.body import Body
from rocroller_dialect.graph.expr import node
from rocroller_dialect.graph.lift import Lifter, find_function
from rocroller_dialect.graph.scopes import TOP, Anchor
from rocroller_dialect.ops import ExpressionOp
from rocroller_dialect.ops.parsing import new_context, parse


def run_passes(text, pipeline):
    """The module after the passes. It has been printed and parsed again, and so verified."""
    module = parse(text)
    for step in build_passes(pipeline):
        step.apply(new_context(), module)
    return parse(str(module))


def results(module, name="f"):
    """The graph of each result of a function."""
    lifter, block = Lifter(), find_function(module, name)
    lifter.block(block)
    return [lifter.value(value) for value in block.last_op.operands]


def operators(op):
    """How often each operator but `constant` appears."""
    names = (inner.OPERATOR.name for inner in op.walk() if isinstance(inner, ExpressionOp))
    return Counter(name for name in names if name != "constant")


def rewritten(rewrite, *expressions):
    """What a function on bodies, such as a set of rules, makes of some graphs."""
    body = Body(
        [node("define_tag", VOID, (expr,), (index, Anchor(TOP, index))) for index, expr in enumerate(expressions)]
    )
    rewrite(body)
    return [root.args[0] for root in body.roots]


def unknown(t, number=0):
    """A per-lane value about which nothing is known."""
    return node("register", t, (), (f"v{8 * number}", None))


def argument(name, t, bounds=None):
    return node("command_arg", t, (), (name, bounds, 1, False))
