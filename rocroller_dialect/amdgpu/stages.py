"""The stages from selected instructions to finished ones, in order. Each changes a kernel in place."""

from collections.abc import Callable

from .allocate import allocate_registers
from .arguments import load_arguments
from .dual import propose_pairs, settle_pairs
from .finish.alu_waits import insert_alu_waits, insert_delays
from .finish.hazards import pad_hazards
from .finish.waits import insert_waits
from .legalize.folding import fold_moves
from .legalize.operands import legalize
from .legalize.simplify import simplify
from .machine import MachineKernel
from .schedule import drop_distant_skip, schedule

STAGES: dict[str, tuple[Callable[[MachineKernel], None], ...]] = {
    "load-arguments": (load_arguments,),
    "legalize": (simplify, legalize, fold_moves),
    "schedule": (schedule, propose_pairs),
    "allocate-registers": (allocate_registers, settle_pairs, drop_distant_skip),
    "insert-waits": (insert_waits,),
    "pad-hazards": (pad_hazards, insert_alu_waits, insert_delays),
}


def finish(kernel: MachineKernel) -> None:
    """Runs every stage, after which the kernel can be printed."""
    for steps in STAGES.values():
        for step in steps:
            step(kernel)
