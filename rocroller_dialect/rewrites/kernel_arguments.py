"""Finding and adding kernel arguments."""

from xdsl.ir import Block, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.rewriter import InsertPoint

from ..core.datatypes import VOID
from ..core.operators import OPERATORS
from ..graph.body import Launch
from ..graph.evaluate import restore
from ..graph.expr import Expr, postorder
from ..graph.nodes import Compare
from ..ops import CommandArgOp, DefineArgOp, KernelOp, WorkgroupsOp
from .engine.driver import Rewriter, RuleSet
from .engine.editing import erase_unused
from .engine.view import View
from .simplify import SIMPLIFY

_PARTIAL = frozenset({"div", "rem", "assume"})
_COMPARISONS = {
    "lt": "LessThan",
    "le": "LessThanEqual",
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
    "eq": "Equal",
    "ne": "NotEqual",
}


def _base_name(expr: Expr) -> str:
    """A command argument's own name, or rocRoller's name for the operator."""
    if expr.op == "command_arg":
        return str(expr.key)
    if isinstance(expr, Compare):
        return _COMPARISONS[expr.predicate]
    return OPERATORS[expr.op].rocroller.partition(",")[0] or expr.op.title().replace("_", "")


class Arguments:
    """Finds the kernel argument that computes an expression, up to operand order and `simplify`, or adds one."""

    def __init__(self, kernel: Launch) -> None:
        self._kernel = kernel
        self._restored: dict[Expr, Expr] = {}
        self._written, self._simplified = Rewriter(RuleSet()), Rewriter(SIMPLIFY)
        self._partial: dict[Expr, bool] = {}
        self._known: dict[Expr, Expr] = {}
        for name in kernel.arguments:
            self._record(kernel.argument(name))

    def find(self, expr: Expr) -> Expr | None:
        written = self._spelling(expr)
        return self._known.get(written) or self._known.get(self._simplest(written))

    def add(self, expr: Expr) -> Expr:
        return self.find(expr) or self._record(self._kernel.add_argument(expr, _base_name(expr)))

    def _spelling(self, expr: Expr) -> Expr:
        """In terms of command arguments, with constants folded and operands in the order first met."""
        return self._written.rewrite(restore([expr], self._restored)[expr])

    def _simplest(self, expr: Expr) -> Expr:
        return self._written.rewrite(self._simplified.rewrite(expr))

    def _record(self, argument: Expr) -> Expr:
        written = self._spelling(argument)
        self._known.setdefault(written, argument)
        for expr in postorder([written], self._partial):
            self._partial[expr] = expr.op in _PARTIAL or any(self._partial[arg] for arg in expr.args)
        # `n / n` simplifies to 1, but cannot stand in for it: where it is undefined, any value is packed.
        if not self._partial[written]:
            self._known.setdefault(self._simplest(written), argument)
        return argument


def write_arguments(kernel: KernelOp, launch: Launch, rewriter: PatternRewriter, with_names: bool = False) -> None:
    """Appends to the launch region what it lacks: the signature, the arguments of `launch`, and the grid.

    The host's operations get the places of those in the body, and `with_names` their names. Comments stay in the
    body, and so reach the assembly.
    """
    view = View.of(rewriter)
    if not kernel.launch.blocks:
        kernel.launch.add_block(Block())
    block = kernel.launch.block
    end = InsertPoint.at_end(block)
    declared = {op.key for op in block.ops if isinstance(op, CommandArgOp)}
    defined = {op.key for op in block.ops if isinstance(op, DefineArgOp)}
    sources: dict[Expr, Operation] = {}
    for op in list(kernel.expressions()):
        if op.results:
            sources.setdefault(view.node(op.result), op)
        if isinstance(op, CommandArgOp) and op.key not in declared:
            declared.add(op.key)
            declaration = rewriter.insert(op.clone(), end).result
            declaration.name_hint = op.result.name_hint if with_names else None
            view.node(declaration)

    def write(expr: Expr) -> SSAValue:
        for new in view.missing(expr, end):
            source = sources.get(new, kernel)
            value = view.write(new, rewriter, end, source)
            value.name_hint = source.results[0].name_hint if with_names and source.results else None
        return view.write(expr, rewriter, end, kernel)

    for name, expr in launch.arguments.items():
        if name not in defined:
            definition = DefineArgOp.of([write(expr)], VOID, (name, None))
            definition.location = sources.get(expr, kernel).location
            rewriter.insert(definition, end)
    for grid in [op for op in kernel.body.ops if isinstance(op, WorkgroupsOp)]:
        moved = grid.clone({size: write(view.node(size)) for size in grid.operands})
        rewriter.insert(moved, end)
        sizes = list(grid.operands)
        rewriter.erase(grid)
        erase_unused(sizes, rewriter)
