"""The stages from selected instructions to finished ones, in order. Each changes a kernel in place."""

from collections.abc import Callable

from .allocate import allocate_registers
from .alu_waits import insert_alu_waits, insert_delays
from .arguments import load_arguments
from .dual import propose_pairs, settle_pairs
from .folding import fold_moves
from .hazards import pad_hazards
from .legalize import legalize
from .machine import Kernel
from .schedule import drop_distant_skip, schedule
from .simplify import simplify
from .waits import insert_waits

STAGES: dict[str, tuple[Callable[[Kernel], None], ...]] = {
    "load-arguments": (load_arguments,),
    "legalize": (simplify, legalize, fold_moves),
    "schedule": (schedule, propose_pairs),
    "allocate-registers": (allocate_registers, settle_pairs, drop_distant_skip),
    "insert-waits": (insert_waits,),
    "pad-hazards": (pad_hazards, insert_alu_waits, insert_delays),
}


def finish(kernel: Kernel) -> None:
    """Runs every stage, after which the kernel can be printed."""
    for steps in STAGES.values():
        for step in steps:
            step(kernel)
