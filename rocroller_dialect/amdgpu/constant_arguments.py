"""Constants that no instruction can hold become kernel arguments: one load brings many, where each needed a move."""

from ..core.datatypes import UI32, UI64
from ..core.targets import Feature
from ..graph import body
from ..graph.expr import constant
from ..rewrites.replace_kernel_args import lay_out
from .arguments import slots_of
from .isa.constants import inline_name, literal
from .isa.opcodes import Kind, Trait, Unit
from .legalize.dead_code import remove_dead_code
from .machine import Instruction, MachineKernel, Register

_WORDS_PER_LOAD = 16
_MOST_WORDS = 48


def _needs_a_move(instruction: Instruction, bits: int, kind: Kind, literal_anywhere: bool) -> bool:
    if not kind.sgpr or kind.bits not in (32, 64) or inline_name(bits, kind) is not None:
        return False
    if literal(bits, kind) is None:
        return True
    opcode = instruction.opcode
    is_short = opcode.has(Trait.SHORT) and not instruction.modifiers and not instruction.flags
    return opcode.unit is Unit.VALU and not (literal_anywhere or is_short or opcode.mnemonic == "v_fma_f32")


def pool_constants(kernel: MachineKernel, host: body.Launch) -> None:
    """Takes as many as fit in the loads that are there, and more only where they save more than a load costs."""
    remove_dead_code(kernel)
    literal_anywhere = kernel.target.has(Feature.GFX12_ENCODING)
    uses: dict[tuple[int, int], list[tuple[Instruction, int]]] = {}
    for instruction in kernel.instructions:
        for index, (operand, kind) in enumerate(zip(instruction.operands, instruction.opcode.operands)):
            if isinstance(operand, int) and not instruction.opcode.has(Trait.PACKED):
                bits = operand & (1 << kind.bits) - 1
                if _needs_a_move(instruction, bits, kind, literal_anywhere):
                    uses.setdefault((bits, kind.bits // 32), []).append((instruction, index))
    used = max((slot.offset + slot.size + 3) // 4 for slot in kernel.slots) if kernel.slots else 0
    room, wanted = -used % _WORDS_PER_LOAD, sum(words for _, words in uses)
    if wanted > room + 2:
        room = _MOST_WORDS - used
    chosen = []
    for bits, words in sorted(uses, key=lambda value: value[1] != 1 + (used + 1) % 2):
        if (taken := words + (used % 2 if words == 2 else 0)) <= room:
            chosen.append((bits, words))
            used, room = used + taken, room - taken
    names = [host.add_argument(constant(bits, UI32 if words == 1 else UI64), "constant").key for bits, words in chosen]
    lay_out(host)
    kernel.slots = slots_of(host)
    rest, kernel.instructions = kernel.instructions, []
    comments, kernel.comments = kernel.comments, []
    for value, name in zip(chosen, names):
        register: Register = kernel.kernarg(host.offsets[name])
        for instruction, index in uses[value]:
            instruction.operands[index] = register
    kernel.instructions += rest
    kernel.comments = comments
