"""Merges equal instructions, and reads parts of tuples where they came from.

%t = tuple %a, %b                   %x = v_add_u32 %a, %b
%x = v_add_u32 %t[0], %t[1]    =>
%y = v_add_u32 %a, %b               (whoever read %y reads %x)
"""

from collections.abc import Hashable, Sequence

from ..isa.opcodes import Trait, Unit
from ..machine import LIVE_IN, LIVE_OUT, SGPR, TUPLE, Instruction, MachineKernel, Operand, Register
from ..nesting import Nest
from .dead_code import remove_dead_code

_NUMBERED_UNITS = frozenset({Unit.SALU, Unit.VALU, Unit.PSEUDO, Unit.LDS})


def simplify(kernel: MachineKernel) -> None:
    replaced: dict[Register, Register] = {}
    origins: dict[Register, list[Operand]] = {}  # each word of each tuple
    known: dict[Hashable, tuple[Instruction, int]] = {}  # each with the end of its scope

    def resolve(register: Register) -> Register:
        if (whole := replaced.get(register.whole)) is not None:
            register = whole.slice(register.start, register.width)
        if words := origins.get(register.whole):
            return _joined(words[register.start : register.start + register.width]) or register
        return register

    instructions, nest = kernel.instructions, Nest(kernel.instructions)
    for index, instruction in enumerate(instructions):
        if instruction.opcode is LIVE_OUT:
            continue
        operands = instruction.operands
        for position, operand in enumerate(operands):
            if isinstance(operand, Register):
                operands[position] = operand = resolve(operand)
                if operand.width == 1 and operand.whole in origins:
                    word = origins[operand.whole][operand.start]
                    operands[position] = word & 0xFFFFFFFF if isinstance(word, int) else operand
        if instruction.guard is not None:
            instruction.guard = resolve(instruction.guard)
        if not _can_be_merged(instructions, index):
            continue
        scope_end = nest.scope_end(index)
        key = _key(instruction, scope_end)
        earlier, visible_until = known.get(key, (instruction, -1))
        if index < visible_until:
            replaced.update(zip(instruction.results, earlier.results))
            continue
        known[key] = instruction, scope_end
        if instruction.opcode is TUPLE:
            origins[instruction.results[0]] = _words(instruction)
    remove_dead_code(kernel)


def _can_be_merged(instructions: Sequence[Instruction], index: int) -> bool:
    instruction = instructions[index]
    opcode, results = instruction.opcode, instruction.results
    if opcode.unit not in _NUMBERED_UNITS or opcode.space is not None:
        return False
    if results and results[0].number is not None and opcode is not LIVE_IN:
        return False
    return not instruction.reads_scc and not _scc_is_read(instructions, index)


def _key(instruction: Instruction, scope: int) -> Hashable:
    """What equal instructions share. One that depends on the active lanes equals none in another scope."""
    results = instruction.results
    shape = (results[0].file, results[0].width, results[0].number) if results else None
    sees_lanes = instruction.crosses_lanes or (instruction.opcode is LIVE_IN and results[0].is_exec)
    operands = (*instruction.operands, *(instruction.flags or ()), *instruction.modifiers.items())
    return instruction.opcode, shape, scope if sees_lanes else None, *operands


def _words(gathering: Instruction) -> list[Operand]:
    """Where each word of a tuple may be read instead. A uniform VGPR is no stand-in for an SGPR."""
    is_scalar = gathering.results[0].file is SGPR
    words: list[Operand] = []
    for part in gathering.operands:
        if not isinstance(part, Register):
            words.append(part)
        else:
            words += [None] * part.width if is_scalar and part.file is not SGPR else part.words()
    return words


def _joined(words: Sequence[Operand]) -> Register | None:
    """The register that consists of these words, if they are neighbours."""
    first = words[0]
    if not isinstance(first, Register):
        return None
    for index, word in enumerate(words):
        if not isinstance(word, Register) or word.whole is not first.whole or word.start != first.start + index:
            return None
    return first.whole.slice(first.start, len(words))


def _scc_is_read(instructions: Sequence[Instruction], index: int) -> bool:
    if not instructions[index].opcode.has(Trait.WRITES_SCC):
        return False
    for position in range(index + 1, len(instructions)):
        later = instructions[position]
        if later.reads_scc or later.opcode.has(Trait.WRITES_SCC):
            return later.reads_scc
    return False
