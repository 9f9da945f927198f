"""Orders the instructions of each run, and turns guards into writes of `exec`."""

from ..isa.opcodes import Trait
from ..legalize.dead_code import remove_dead_code
from ..machine import Instruction, MachineKernel
from ..occupancy import vgprs_for_free, waves_in_workgroup
from .demanded_lanes import Lanes
from .exec_writes import write_exec
from .fill import fill_stalls
from .graph import connect, glue
from .in_place import sink_successors
from .latency import hide_latency
from .order import batch_loads, peak_vgprs, thriftiest_order
from .runs import Run, runs

__all__ = ["schedule"]


_SPARE_VGPRS = 6
"""Tuples are aligned, and leave gaps."""


def schedule(kernel: MachineKernel) -> None:
    plans = [_Plan(run) for run in runs(kernel)]
    needed = max(plan.needed_vgprs for plan in plans)
    has_occupancy = kernel.surroundings is None and needed + _SPARE_VGPRS <= kernel.vgpr_budget
    allowance = vgprs_for_free(kernel, needed + _SPARE_VGPRS) - _SPARE_VGPRS if has_occupancy else needed
    output: list[Instruction] = []
    for plan in plans:
        plan.finish(waves_in_workgroup(kernel), allowance)
        output += plan.run.opened()
        kernel.comments[:0] = plan.run.comments
    kernel.instructions = output


class _Plan:
    """A run, with the order that keeps the fewest VGPRs."""

    def __init__(self, run: Run) -> None:
        self.run = run
        nodes = glue(run.instructions)
        self._lanes = Lanes(nodes, run.target.wave_size)
        if self._lanes.dropped_values:
            remove_dead_code(run)
            nodes = glue(run.instructions)
        self._follows = sink_successors(nodes, run.successors)
        self._definers = connect(nodes, self._follows)
        self._plain = thriftiest_order(nodes)
        self.needed_vgprs = run.passing_vgprs + peak_vgprs(self._plain)

    def finish(self, waves: int, allowance: int) -> None:
        """Gives the run its instructions. All runs of the kernel may keep `allowance` VGPRs at no cost."""
        run, lanes, code = self.run, self._lanes, self.run.instructions
        has_products = any(instruction.opcode.has(Trait.MATRIX) for instruction in code)
        if (run.is_in_loop or has_products) and not any(instruction.guard for instruction in code):
            order = hide_latency(self._plain, run.target, waves, allowance - run.passing_vgprs)
        else:
            order = batch_loads(self._plain, self._definers, lanes, run.vgpr_budget)
        states = write_exec(run, order, self._definers, lanes)
        for instruction in run.instructions:
            instruction.guard = None
        if states:
            remove_dead_code(run)
        run.instructions = fill_stalls(run.instructions, self._follows, states, lanes, run.target)
