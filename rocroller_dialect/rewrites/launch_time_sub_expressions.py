"""rocRoller's `launchTimeSubExpressions`.

From each store it walks down to the largest expressions that are known at launch. In `i / (rows * cols)` that is the
product. If it weighs enough it becomes the argument `Multiply_0`; if not, the walk goes on to `rows` and `cols`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.rewriter import InsertPoint

from ..core.operators import OPERATORS, Level
from ..graph.expr import Expr, postorder
from ..ops import CommandArgOp, ExpressionOp, KernelOp, WorkgroupsOp
from ..ops.dependencies import dependencies, operands_of
from .engine.base import PatternPass
from .engine.driver import Rewriter, RuleSet
from .engine.editing import erase_unused, replace
from .engine.view import View, is_transparent
from .kernel_arguments import Arguments, write_arguments

MAGIC = frozenset({"magic_multiple", "magic_shifts", "magic_shift_and_sign"})
_HEAVIEST = 2**63
"""A shared value counts once for each use, so complexities can double at each step."""

Wanted = Callable[[Expr, int], bool]
"""Sees a launch-time node and its complexity, and says whether it should be an argument."""


class _Chooser:
    """Decides which values of a kernel become arguments."""

    def __init__(self, kernel: KernelOp, view: View, wanted: Wanted) -> None:
        self._view, self._arguments, self._wanted = view, Arguments(view.launch(kernel)), wanted
        self._reduced: dict[Expr, tuple[Expr, int]] = {}
        self._folder = Rewriter(RuleSet())
        self.replacements: dict[SSAValue, Expr | None] = {}

    def inputs(self, value: SSAValue) -> list[SSAValue]:
        """Where the walk goes on: nowhere under a value that is replaced."""
        if value not in self.replacements:
            self.replacements[value] = self._replacement(self._view.node(value))
        return [] if self.replacements[value] else list(operands_of(value))

    def _replacement(self, expr: Expr) -> Expr | None:
        if expr.level is Level.CONSTANT and expr.op in MAGIC:
            return self._folder.rewrite(expr)
        if expr.level is not Level.LAUNCH:
            return None
        reduced, complexity = self._reduce(expr)
        if reduced.op != "kernel_arg" and not self._wanted(expr, complexity):
            return None
        argument = self._arguments.add(reduced)
        self._reduced[expr] = argument, 0
        return argument

    def _reduce(self, root: Expr) -> tuple[Expr, int]:
        """A node with the existing arguments put in, and the complexity that is left."""
        for expr in postorder([root], self._reduced):
            if expr.level and (argument := self._arguments.find(expr)):
                self._reduced[expr] = argument, 0
            else:
                operands = [self._reduced[arg] for arg in expr.args]
                complexity = OPERATORS[expr.op].complexity + sum(weight for _, weight in operands)
                self._reduced[expr] = expr.with_args(new for new, _ in operands), min(complexity, _HEAVIEST)
        return self._reduced[root]


def _is_root(op: Operation, view: View) -> bool:
    """Whether no other operation leads the walk to this one. Unused launch-time work is not worth an argument."""
    if not isinstance(op, ExpressionOp) or not op.results:
        return not isinstance(op, WorkgroupsOp)
    return op.result.first_use is None and view.node(op.result).level > Level.LAUNCH


@dataclass(frozen=True)
class Hoist(RewritePattern):
    """Matches a kernel, and turns the launch-time values that are `wanted` into its arguments."""

    wanted: Wanted

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not isinstance(op, KernelOp):
            return
        view = View.of(rewriter)
        launch, chooser = view.launch(op), _Chooser(op, view, self.wanted)
        dependencies([v for root in op.body.walk() if _is_root(root, view) for v in root.operands], chooser.inputs)
        chosen = {value: new for value, new in chooser.replacements.items() if new and new is not view.node(value)}
        if launch.arguments:
            write_arguments(op, launch, rewriter, with_names=True)
        for old in [old for old in op.body.walk() if isinstance(old, ExpressionOp) and old.results]:
            if new := chosen.get(old.result):
                replace(old, view.write(new, rewriter, InsertPoint.before(old), old), rewriter)
        if launch.arguments:
            _erase_left_overs(op, rewriter)


def _erase_left_overs(kernel: KernelOp, rewriter: PatternRewriter) -> None:
    """The launch region has the signature now, so the body need not keep an argument that it does not use."""
    view = View.of(rewriter)
    values = [op.results[0] for op in kernel.body.walk() if is_transparent(op)]
    erase_unused([value for value in values if view.node(value).level is Level.LAUNCH], rewriter)
    for op in [op for op in kernel.body.walk() if isinstance(op, CommandArgOp) and op.result.first_use is None]:
        rewriter.erase(op)


@dataclass(frozen=True)
class LaunchTimeSubExpressions(PatternPass):
    """Moves work from a kernel to the host, so that no `command_arg` or magic constant is left for the GPU.

    Each largest expression that is known at launch becomes a kernel argument if its complexity reaches
    `threshold`. An existing argument that computes the same is reused. Functions have no launch, and stay.
    """

    name = "rr-launch-time-sub-expressions"

    threshold: int = 20

    def pattern(self) -> RewritePattern:
        return Hoist(self._is_wanted)

    def _is_wanted(self, expr: Expr, complexity: int) -> bool:
        return expr.op == "command_arg" or expr.op in MAGIC or complexity >= self.threshold
