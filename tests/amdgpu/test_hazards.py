"""Random runs of the instructions that have hazards. The simulator, which has rules of its own, is the judge."""

import random
import re
import struct

import numpy as np
import pytest

from rocroller_dialect.amdgpu.assembly import print_module
from rocroller_dialect.amdgpu.isa.opcodes import OPCODES, Trait, dwords
from rocroller_dialect.amdgpu.machine import VGPR, MachineKernel, Slot
from rocroller_dialect.amdgpu.stages import finish
from rocroller_dialect.checks.simulator import Fault, Memory, read_assembly, simulate
from rocroller_dialect.core.targets import TARGETS, Feature

OTHERS = [
    ("v_add_f32", {}),
    ("v_fma_f64", {}),
    ("v_rcp_f32", {}),
    ("v_pk_add_f16", {}),
    ("v_dot2_f32_f16", {}),
    ("v_readfirstlane_b32", {}),
    ("v_mov_b32", {"row_mirror": True, "row_mask": 15, "bank_mask": 15}),
]


def random_run(target, seed):
    rng = random.Random(seed)
    kernel = MachineKernel("k", target, (target.wave_size, 1, 1), [Slot("p", 0, 8, True)])
    pointer, offset = kernel.kernarg(0), kernel.emit("v_lshlrev_b32", 4, kernel.workitem_ids(0))
    values = [kernel.emit("global_load_dwordx4", offset, pointer)]
    products = [(name, {}) for name, row in OPCODES.items() if row.has(Trait.MATRIX) and row.exists_on(target)]
    choices = [*OTHERS, *rng.sample(products, 2) * 2]
    if target.has(Feature.SDWA):
        choices.append(("v_add_u32", {"dst_sel": "WORD_1"}))

    def operand(width):
        wide_enough = [value for value in values[-2:] if value.width >= width]
        if wide_enough:
            return rng.choice(wide_enough).slice(0, width)
        return kernel.gather(VGPR, [values[-1].slice(0)] * width)

    for _ in range(8):
        mnemonic, modifiers = rng.choice(choices)
        operands = [operand(kind.words(target) or 8) for kind in OPCODES[mnemonic].operands]
        values.append(kernel.emit(mnemonic, *operands, **modifiers))
    for value in values[1:]:
        width = min(value.width, 4)
        kernel.emit_all(f"global_store_{dwords(width)}", offset, value.slice(0, width), pointer)
    finish(kernel)
    return print_module([kernel]).text


def run(assembly, target):
    memory = Memory()
    kernarg = struct.pack("<Q", memory.add("p", np.zeros(1024, np.uint8)))
    simulate(read_assembly(assembly), "k", (1,), kernarg, memory, (target.wave_size,))


@pytest.mark.parametrize("name", ["gfx90a", "gfx942", "gfx950", "gfx1201"])
def test_padding_is_enough_and_is_needed(name):
    target, padded, faults = TARGETS[name], 0, 0
    for seed in range(30):
        assembly = random_run(target, seed)
        run(assembly, target)
        bare, count = re.subn(r"\t[sv]_nop.*\n", "", assembly)
        if count:
            padded += 1
            try:
                run(bare, target)
            except Fault:
                faults += 1
    assert padded > 0
    assert faults >= 0.9 * padded
