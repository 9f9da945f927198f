"""rocRoller's `replaceKernelArgs`, and the layout of the kernarg segment.

After a pointer and a `ui32`, a `ui64` "n" gets `define_arg "n" = %n offset 16`,
and `kernel_arg "n"` becomes `load_kernarg offset 16`.
"""

from xdsl.ir import Operation
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from ..core.errors import Error
from ..graph.body import Body, Launch
from ..graph.expr import Expr, node
from ..ops import DefineArgOp, ExpressionOp, KernelArgOp, KernelOp
from ..ops.attributes import to_attribute
from .engine.base import PatternPass, first_of
from .engine.pattern import NodePattern
from .engine.view import View, is_on_host, kernel_around

LARGEST_KERNARG = 1 << 16
"""In bytes."""


def lay_out(kernel: Launch) -> None:
    """Gives each argument that has no offset the next aligned one. A narrow argument has a word to itself."""
    end = 0
    for name in sorted(kernel.offsets, key=kernel.offsets.__getitem__):
        offset, t = kernel.offsets[name], kernel.arguments[name].type
        if offset < end or offset % _alignment(t.words):
            raise Error(f"kernel argument '{name}' at offset {offset} is misaligned or overlaps another", kernel.place)
        end = offset + 4 * t.words
    for name, value in kernel.arguments.items():
        if name not in kernel.offsets:
            kernel.offsets[name] = end + -end % _alignment(value.type.words)
            end = kernel.offsets[name] + 4 * value.type.words
    if end > LARGEST_KERNARG:
        raise Error(f"@{kernel.name} has {end} bytes of arguments; the limit is {LARGEST_KERNARG}", kernel.place)


def _alignment(words: int) -> int:
    return 4 * min(words & -words, 4)


def _slot(argument: Expr, kernel: Launch) -> Expr:
    name, definition = argument.attrs
    return node("load_kernarg", argument.type, (), (kernel.offsets[name], definition))


def replace_kernel_args(body: Body) -> None:
    """The same on a graph, for the optimiser."""
    if kernel := body.kernel:
        lay_out(kernel)
        body.map(lambda expr: _slot(expr, kernel) if expr.op == "kernel_arg" else None)


def _laid_out(kernel: KernelOp, view: View) -> Launch:
    launch = view.launch(kernel)
    if len(launch.offsets) < len(launch.arguments):
        lay_out(launch)
    return launch


class RecordOffsets(RewritePattern):
    """Matches a kernel, and writes on each `define_arg` where it lies."""

    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if isinstance(op, KernelOp):
            launch = View.of(rewriter).launch(op)
            lay_out(launch)
            for definition in op.launch.walk():
                if isinstance(definition, DefineArgOp) and definition.attrs[1] is None:
                    name = definition.key
                    definition.properties["kernarg_offset"] = to_attribute("number", launch.offsets[name])
                    rewriter.notify_op_modified(definition)


class LoadArgument(NodePattern):
    """Matches a `kernel_arg`. A later one of the same name finds the first one's `load_kernarg`, and shares it."""

    def rewrite(self, op: ExpressionOp, view: View) -> Expr | None:
        if isinstance(op, KernelArgOp) and (kernel := kernel_around(op)) and not is_on_host(op):
            return _slot(view.node(op.result), _laid_out(kernel, view))
        return None


class ReplaceKernelArgs(PatternPass):
    """Fixes the layout of the kernarg segment, and turns each `kernel_arg` into a `load_kernarg`.

    Arguments lie in the order of their definitions, each aligned, and each `define_arg` records its offset.
    """

    name = "rr-replace-kernel-args"

    def pattern(self) -> RewritePattern:
        return first_of(RecordOffsets(), LoadArgument())
