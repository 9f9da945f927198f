"""Lowers a graph to what the machine has, and selects its instructions."""

from ...core.errors import UnsupportedError
from ...core.targets import Target
from ...graph.body import Body
from ...graph.nodes import Foreign, InRegister
from ..arguments import slots_of
from ..lower.steps import lower
from ..machine import MachineKernel
from . import bits, floats, integers, leaves, matrix, memory, packed, truth, waves, wide  # noqa: F401  (for their handlers)
from .selector import Selector


def check_operations(body: Body, allow_registers: bool = False) -> None:
    """Refuses what no target can run."""
    for expr in body.nodes():
        if isinstance(expr, Foreign):
            message = f"{expr.operation.name} cannot be compiled: a kernel may hold only rrexpr operations"
            raise UnsupportedError(message, body.place(expr))
        if isinstance(expr, InRegister) and not allow_registers:
            message = "rrexpr.register has a value only in a fragment, not in a kernel"
            raise UnsupportedError(message, body.place(expr))


def select_into(kernel: MachineKernel, body: Body) -> Selector:
    """Appends the instructions of a body, optimised or not, that reads its arguments by `load_kernarg`."""
    lower(body, kernel.target)
    selector = Selector(body, kernel)
    selector.run()
    return selector


def select_kernel(body: Body, target: Target) -> MachineKernel:
    assert body.kernel is not None
    kernel = MachineKernel(body.kernel.name, target, body.kernel.workgroup_size, slots_of(body.kernel))
    select_into(kernel, body)
    return kernel
