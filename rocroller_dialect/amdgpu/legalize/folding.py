"""Folds a move into the scalar instruction before it: a result that only a VGPR needs is computed there."""

from collections import Counter

from ..isa.opcodes import OPCODES
from ..machine import Instruction, MachineKernel, Register
from .dead_code import remove_dead_code
from .operands import needs_moves

_MOVE = OPCODES["v_mov_b32"]

# Each scalar instruction's vector twin, and the twin's operands: a string is a position, an integer a constant.
_SAME = ["and_b32", "or_b32", "xor_b32", "min_i32", "min_u32", "max_i32", "max_u32", "mul_hi_u32", "mul_hi_i32"]
_TWINS: dict[str, tuple[str, tuple[str | int, ...]]] = {
    **{f"s_{name}": (f"v_{name}", ("a", "b")) for name in (*_SAME, "add_f32", "sub_f32", "mul_f32")},
    **{f"s_{name}_{sign}32": (f"v_{name}_u32", ("a", "b")) for name in ("add", "sub") for sign in "iu"},
    **{
        f"s_{name}_{t}": (f"v_{name}rev_{t}", ("b", "a"))
        for name, t in (("lshl", "b32"), ("lshr", "b32"), ("ashr", "i32"))
    },
    **{f"s_lshl{amount}_add_u32": ("v_lshl_add_u32", ("a", amount, "b")) for amount in (1, 2, 3, 4)},
    "s_mul_i32": ("v_mul_lo_u32", ("a", "b")),
    "s_not_b32": ("v_not_b32", ("a",)),
}


def fold_moves(kernel: MachineKernel) -> None:
    uses = Counter(register.whole for instruction in kernel.instructions for register in instruction.reads())
    definers: dict[Register, Instruction] = {}
    changed = False
    for instruction in kernel.instructions:
        if instruction.opcode.mnemonic in _TWINS and uses[instruction.results[0]] == 1:
            definers[instruction.results[0]] = instruction
        elif instruction.opcode is _MOVE and not (instruction.modifiers or instruction.flags or instruction.tied):
            source = instruction.operands[0]
            if isinstance(source, Register) and (definer := definers.get(source)):
                mnemonic, order = _TWINS[definer.opcode.mnemonic]
                operands = [definer.operands["ab".index(o)] if isinstance(o, str) else o for o in order]
                twin = definer.derive(mnemonic, instruction.results, *operands)
                if twin.opcode.cycles(kernel.target) == 1 and not needs_moves(twin, kernel.target):
                    instruction.opcode, instruction.operands, instruction.place = twin.opcode, operands, twin.place
                    changed = True
    if changed:
        remove_dead_code(kernel)
