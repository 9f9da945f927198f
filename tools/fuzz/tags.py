"""Passes some of a kernel's values through tags."""

from random import Random

from xdsl.rewriter import InsertPoint, Rewriter

from rocroller_dialect.ops import DataflowTagOp, DefineTagOp, ExpressionOp, KernelOp


def add_tags(kernel: KernelOp, rng: Random) -> None:
    """A tag is read just before a use, which may be within a loop, and its value keeps its other uses."""
    candidates = [op for op in kernel.body.block.ops if isinstance(op, ExpressionOp) and op.results and op.result.uses]
    for tag, op in enumerate(rng.sample(candidates, min(len(candidates), rng.randint(1, 4)))):
        uses = list(op.result.uses)
        Rewriter.insert_op(DefineTagOp(tag, op), InsertPoint.after(op))
        for use in rng.sample(uses, rng.randint(1, len(uses))):
            read = DataflowTagOp(tag, op.type)
            Rewriter.insert_op(read, InsertPoint.before(use.operation))
            use.operation.operands[use.index] = read.result
