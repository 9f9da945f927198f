"""A graph as a `func.func`."""

from xdsl.dialects import func
from xdsl.ir import Block, Region

from rocroller_dialect.graph.expr import postorder
from rocroller_dialect.ops import OPERATIONS
from rocroller_dialect.ops.types import to_xdsl


def function_of(name, root):
    """A function that returns `root`, and the registers and positional arguments that became its parameters."""
    leaves = [expr for expr in postorder([root]) if expr.op in ("register", "positional_arg")]
    block = Block(arg_types=[to_xdsl(leaf.type) for leaf in leaves])
    values = dict(zip(leaves, block.args))
    for expr in postorder([root], values):
        block.add_op(OPERATIONS[expr.op].of([values[arg] for arg in expr.args], expr.type, expr.attrs))
        values[expr] = block.last_op.result
    block.add_op(func.ReturnOp(values[root]))
    return func.FuncOp(name, (block.arg_types, [to_xdsl(root.type)]), Region(block)), leaves
