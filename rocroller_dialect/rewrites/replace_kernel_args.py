"""rocRoller's `replaceKernelArgs`, and the layout of the kernarg segment."""

from ..core.errors import Error
from ..graph.body import Body, Launch
from ..graph.expr import Expr, node
from .engine.base import GraphPass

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


def replace_kernel_args(body: Body) -> None:
    kernel = body.kernel
    if kernel is None:
        return
    lay_out(kernel)

    def slot(expr: Expr) -> Expr | None:
        if expr.op != "kernel_arg":
            return None
        return node("load_kernarg", expr.type, (), (kernel.offsets[expr.attrs[0]], expr.attrs[1]))

    body.map(slot)


class ReplaceKernelArgs(GraphPass):
    """Fixes the layout of the kernarg segment, and turns each `kernel_arg` into a `load_kernarg`.

    Arguments lie in the order of their definitions, each aligned, and each `define_arg` records its offset.
    """

    name = "rr-replace-kernel-args"

    def rewrite(self, body: Body) -> None:
        replace_kernel_args(body)
