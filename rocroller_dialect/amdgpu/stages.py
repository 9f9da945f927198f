"""The stages from selected instructions to finished ones, in order. Each changes a kernel in place."""

from collections.abc import Callable

from .allocate import allocate_registers
from .arguments import load_arguments
from .dual import propose_pairs, settle_pairs
from .finish.alu_waits import insert_alu_waits
from .finish.barriers import expand_barriers
from .finish.delays import insert_delays
from .finish.labels import shorten_branches
from .finish.padding import pad_hazards
from .finish.waits import insert_waits
from .legalize.exec_reads import copy_exec
from .legalize.folding import fold_moves
from .legalize.invariants import hoist_moves
from .legalize.operands import legalize
from .legalize.simplify import simplify
from .legalize.two_addresses import join_lds_accesses
from .machine import MachineKernel
from .schedule import schedule

STAGES: dict[str, tuple[Callable[[MachineKernel], None], ...]] = {
    "load-arguments": (load_arguments,),
    "legalize": (simplify, join_lds_accesses, copy_exec, legalize, hoist_moves, fold_moves),
    "schedule": (schedule, propose_pairs),
    "allocate-registers": (allocate_registers, settle_pairs, shorten_branches),
    "insert-waits": (expand_barriers, insert_waits),
    "pad-hazards": (pad_hazards, insert_alu_waits, insert_delays),
}


def finish(kernel: MachineKernel) -> None:
    """Runs every stage, after which the kernel can be printed."""
    for steps in STAGES.values():
        for step in steps:
            step(kernel)
