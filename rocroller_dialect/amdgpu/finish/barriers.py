"""Spells each `barrier` as the target does. The waits before it are left to `waits.py`."""

import math

from ...core.targets import Feature
from ..isa.opcodes import OPCODES
from ..machine import Instruction, MachineKernel
from ..splicing import splice

_BARRIER = OPCODES["barrier"]
_WORKGROUP = -1
"""Which of gfx12's barriers."""


def expand_barriers(kernel: MachineKernel) -> None:
    splice(kernel, {i: _expanded(i, kernel) for i in kernel.instructions if i.opcode is _BARRIER})


def _expanded(barrier: Instruction, kernel: MachineKernel) -> list[Instruction]:
    if kernel.surroundings is None and math.prod(kernel.workgroup_size) <= kernel.target.wave_size:
        return []  # A wave's own accesses keep their order.
    if kernel.target.has(Feature.GFX9_ENCODING):
        code = [barrier.derive("s_barrier", [])]
    else:
        code = [barrier.derive(mnemonic, [], _WORKGROUP) for mnemonic in ("s_barrier_signal", "s_barrier_wait")]
    if "global_memory" in barrier.modifiers:
        code[0].modifiers["global_memory"] = True
        if kernel.target.has(Feature.GFX12_ENCODING):  # A workgroup may span two caches.
            code.append(barrier.derive("global_inv", []))
            code[-1].modifiers["scope"] = "SCOPE_SE"
    return code
