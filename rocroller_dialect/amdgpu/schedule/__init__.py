"""Orders the instructions, and turns guards into writes of `exec`."""

from ..legalize.simplify import remove_dead_code
from ..machine import MachineKernel
from .demanded_lanes import Lanes
from .exec_writes import drop_distant_skip, write_exec
from .fill import fill_stalls
from .graph import connect, glue
from .order import choose_order

__all__ = ["drop_distant_skip", "schedule"]


def schedule(kernel: MachineKernel) -> None:
    nodes = glue(kernel.instructions)
    lanes = Lanes(nodes, kernel.target.wave_size)
    if lanes.dropped_values:
        remove_dead_code(kernel)
        nodes = glue(kernel.instructions)
    definers = connect(nodes)
    order = choose_order(nodes, definers, lanes, kernel.vgpr_budget)
    states = write_exec(kernel, order, definers, lanes)
    for instruction in kernel.instructions:
        instruction.guard = None
    if states:
        remove_dead_code(kernel)
    kernel.instructions = fill_stalls(kernel.instructions, states, lanes, kernel.target)
