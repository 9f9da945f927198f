"""Running passes on text, and looking at what they leave."""

from collections import Counter

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region

from rocroller_dialect.cli.specs import build_passes
from rocroller_dialect.core.datatypes import VOID
from rocroller_dialect.graph.body import Body
from rocroller_dialect.graph.expr import node
from rocroller_dialect.graph.lift import Lifter
from rocroller_dialect.graph.scopes import TOP, Anchor
from rocroller_dialect.graph.write import operations
from rocroller_dialect.ops import DefineTagOp, ExpressionOp, KernelOp
from rocroller_dialect.ops.lookup import find_function
from rocroller_dialect.ops.parsing import new_context, parse, verify
from rocroller_dialect.rewrites.engine.view import View
from rocroller_dialect.rewrites.fast_arithmetic import apply_transforms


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


def module_of(*expressions, kernel=False):
    """A function or a kernel that binds a tag to each expression."""
    tags = [node("define_tag", VOID, (expr,), (index, Anchor(TOP, index))) for index, expr in enumerate(expressions)]
    block = Block(list(operations(Body(tags))))
    if kernel:
        return ModuleOp([KernelOp.of("k", (64, 1, 1), body=Region(block))])
    block.add_op(func.ReturnOp())
    return ModuleOp([func.FuncOp("f", ((), ()), Region(block))])


def after_passes(passes, *expressions, kernel=False):
    """What some passes, or transformations by name, make of some graphs."""
    module = module_of(*expressions, kernel=kernel)
    apply_transforms(module, passes)
    verify(module)
    view = View()
    return [view.node(op.operands[0]) for op in module.walk() if isinstance(op, DefineTagOp)]


def unknown(t, number=0):
    """A per-lane value about which nothing is known."""
    return node("register", t, (), (f"v{8 * number}", None))


def argument(name, t, bounds=None):
    return node("command_arg", t, (), (name, bounds, 1, False))
