"""Orders the instructions of each run, and turns guards into writes of `exec`."""

from ..legalize.dead_code import remove_dead_code
from ..machine import Instruction, MachineKernel
from .demanded_lanes import Lanes
from .exec_writes import write_exec
from .fill import fill_stalls
from .graph import connect, glue
from .in_place import sink_successors
from .order import choose_order
from .runs import Run, runs

__all__ = ["schedule"]


def schedule(kernel: MachineKernel) -> None:
    output: list[Instruction] = []
    for run in runs(kernel):
        _schedule_run(run)
        output += run.opened()
        kernel.comments[:0] = run.comments
    kernel.instructions = output


def _schedule_run(run: Run) -> None:
    nodes = glue(run.instructions)
    lanes = Lanes(nodes, run.target.wave_size)
    if lanes.dropped_values:
        remove_dead_code(run)
        nodes = glue(run.instructions)
    follows = sink_successors(nodes, run.successors)
    definers = connect(nodes, follows)
    order = choose_order(nodes, definers, lanes, run.vgpr_budget)
    states = write_exec(run, order, definers, lanes)
    for instruction in run.instructions:
        instruction.guard = None
    if states:
        remove_dead_code(run)
    run.instructions = fill_stalls(run.instructions, follows, states, lanes, run.target)
