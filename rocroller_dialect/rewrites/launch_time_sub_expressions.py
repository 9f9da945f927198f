"""rocRoller's `launchTimeSubExpressions`, and the reuse of equivalent kernel arguments."""

from collections.abc import Callable
from dataclasses import dataclass

from ..core.operators import OPERATORS, Level
from ..graph.body import Body, Launch
from ..graph.evaluate import restore
from ..graph.expr import Expr, postorder
from .engine.base import GraphPass
from .engine.driver import Rewriter, RuleSet
from .simplify import SIMPLIFY

_MAGIC = frozenset({"magic_multiple", "magic_shifts", "magic_shift_and_sign"})
_PARTIAL = frozenset({"div", "rem", "assume"})
_COMPARISONS = {
    "lt": "LessThan",
    "le": "LessThanEqual",
    "gt": "GreaterThan",
    "ge": "GreaterThanEqual",
    "eq": "Equal",
    "ne": "NotEqual",
}
_HEAVIEST = 2**63
"""A shared value counts once for each use, so complexities can double at each step."""


def _base_name(expr: Expr) -> str:
    """A command argument's own name, or rocRoller's name for the operator."""
    if expr.op == "command_arg":
        return str(expr.attrs[0])
    if expr.op == "cmp":
        return _COMPARISONS[expr.attrs[0]]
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


class _Hoister:
    """`wanted` sees a launch-time node and its complexity, and says whether it should be an argument."""

    def __init__(self, body: Body, kernel: Launch, wanted: Callable[[Expr, int], bool]) -> None:
        self._body, self._kernel, self._arguments, self._wanted = body, kernel, Arguments(kernel), wanted
        self._reduced: dict[Expr, tuple[Expr, int]] = {}
        self._folder = Rewriter(RuleSet())

    def run(self) -> None:
        body = self._body
        images: dict[Expr, Expr] = {expr: expr for expr in body.outer}
        stack = [(root, False) for root in reversed(body.roots)]
        while stack:
            expr, operands_done = stack.pop()
            if operands_done:
                images[expr] = expr.with_args([images[arg] for arg in expr.args])
            elif expr in images:
                continue
            elif replacement := self._replacement(expr):
                images[expr] = replacement
            else:
                stack += [(expr, True), *((arg, False) for arg in reversed(expr.args))]
        body.replace(images)

    def _replacement(self, expr: Expr) -> Expr | None:
        if expr.level is Level.CONSTANT and expr.op in _MAGIC:
            return self._folder.rewrite(expr)
        if expr.level is not Level.LAUNCH or not expr.type.bits:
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
                reduced = expr.with_args(new for new, _ in operands)
                self._reduced[expr] = reduced, min(complexity, _HEAVIEST)
                # Names and places go to the host. Comments stay with the `kernel_arg`, and so reach the assembly.
                if expr.op != "command_arg" and (note := self._body.notes.get(expr)):
                    self._kernel.notes.setdefault(reduced, note._replace(comments=()))
        return self._reduced[root]


def hoist_magic(body: Body) -> None:
    """In a kernel, makes each launch-time magic constant an argument."""
    if body.kernel and any(expr.op in _MAGIC for expr in body.nodes()):
        _Hoister(body, body.kernel, lambda expr, complexity: expr.op in _MAGIC).run()


@dataclass(frozen=True)
class LaunchTimeSubExpressions(GraphPass):
    """Moves work from a kernel to the host, so that no `command_arg` or magic constant is left for the GPU.

    Each largest expression that is known at launch becomes a kernel argument if its complexity reaches
    `threshold`. An existing argument that computes the same is reused. Functions have no launch, and stay.
    """

    name = "rr-launch-time-sub-expressions"

    threshold: int = 20

    def rewrite(self, body: Body) -> None:
        def wanted(expr: Expr, complexity: int) -> bool:
            return expr.op == "command_arg" or expr.op in _MAGIC or complexity >= self.threshold

        if body.kernel:
            _Hoister(body, body.kernel, wanted).run()
