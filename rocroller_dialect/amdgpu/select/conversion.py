"""Lowers a graph to what the machine has, and selects its instructions.

Importing the modules of this package registers their handlers.
"""

from ...core.errors import UnsupportedError
from ...core.targets import Target
from ...graph.body import Body
from ...graph.nodes import AllocLds, Foreign, InRegister
from ..arguments import slots_of
from ..lower.steps import lower
from ..machine import MachineKernel
from . import atomics, bits, control, floats, integers, leaves, matrix, memory, packed, truth, waves, wide  # noqa: F401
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


def _check_fragment(body: Body) -> None:
    for expr in body.nodes():
        if isinstance(expr, AllocLds) or expr.op == "workgroup_reduce":
            problem = "only the kernel around it knows the workgroup, and which LDS is free"
            raise UnsupportedError(f"a fragment cannot hold rrexpr.{expr.op}: {problem}", body.place(expr))


def select_into(kernel: MachineKernel, body: Body) -> Selector:
    """Appends the instructions of a body, optimised or not, that reads its arguments by `load_kernarg`."""
    if kernel.surroundings is not None:
        _check_fragment(body)
    lower(body, kernel.target, is_fragment=kernel.surroundings is not None)
    selector = Selector(body, kernel)
    selector.run()
    return selector


def select_kernel(body: Body, target: Target) -> MachineKernel:
    assert body.kernel is not None
    kernel = MachineKernel(body.kernel.name, target, body.kernel.workgroup_size, slots_of(body.kernel))
    select_into(kernel, body)
    return kernel
