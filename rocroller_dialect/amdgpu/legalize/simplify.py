"""Merges equal instructions, reads parts of tuples where they came from, and drops what nobody reads."""

from collections.abc import Hashable, Sequence

from ..isa.opcodes import Trait, Unit
from ..machine import LIVE_IN, LIVE_OUT, SGPR, TUPLE, Instruction, MachineKernel, Operand, Register

_NUMBERED_UNITS = frozenset({Unit.SALU, Unit.VALU, Unit.PSEUDO, Unit.LDS})


def simplify(kernel: MachineKernel) -> None:
    replaced: dict[Register, Register] = {}
    origins: dict[Register, list[Operand]] = {}  # each word of each tuple
    known: dict[Hashable, Instruction] = {}

    def resolve(register: Register) -> Register:
        if (whole := replaced.get(register.whole)) is not None:
            register = whole.slice(register.start, register.width)
        if words := origins.get(register.whole):
            return _joined(words[register.start : register.start + register.width]) or register
        return register

    instructions = kernel.instructions
    for index, instruction in enumerate(instructions):
        opcode, operands = instruction.opcode, instruction.operands
        if opcode is LIVE_OUT:
            continue
        for position, operand in enumerate(operands):
            if isinstance(operand, Register):
                operands[position] = operand = resolve(operand)
                if operand.width == 1 and operand.whole in origins:
                    word = origins[operand.whole][operand.start]
                    operands[position] = word & 0xFFFFFFFF if isinstance(word, int) else operand
        if instruction.guard is not None:
            instruction.guard = resolve(instruction.guard)
        results = instruction.results
        is_placed = bool(results) and results[0].number is not None
        if opcode.unit not in _NUMBERED_UNITS or (is_placed and opcode is not LIVE_IN):
            continue
        if opcode.has(Trait.READS_SCC) or _scc_is_read(instructions, index):
            continue
        shape = (results[0].file, results[0].width, results[0].number) if results else None
        key = (opcode, shape, *operands, *(instruction.flags or ()), *instruction.modifiers.items())
        earlier = known.setdefault(key, instruction)
        if earlier is not instruction:
            replaced.update(zip(results, earlier.results))
        elif opcode is TUPLE:
            origins[results[0]] = _words(instruction)
    remove_dead_code(kernel)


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
    for later in range(index + 1, len(instructions)):
        opcode = instructions[later].opcode
        if opcode.has(Trait.READS_SCC) or opcode.has(Trait.WRITES_SCC):
            return opcode.has(Trait.READS_SCC)
    return False


def remove_dead_code(kernel: MachineKernel) -> None:
    """Comments are not lost: they pass to the next instruction that stays."""
    live: set[Register] = set()
    kept: list[Instruction] = []
    scc_is_live = False
    for instruction in reversed(kernel.instructions):
        opcode = instruction.opcode
        writes_scc = opcode.has(Trait.WRITES_SCC)
        if not live.isdisjoint(instruction.results) or (writes_scc and scc_is_live) or has_effect(instruction):
            kept.append(instruction)
            live.update([register.whole for register in instruction.reads()])
            scc_is_live = opcode.has(Trait.READS_SCC) or (scc_is_live and not writes_scc)
        elif instruction.comments and kept:
            kept[-1].comments = instruction.comments + kept[-1].comments
        elif instruction.comments:
            kernel.comments[:0] = instruction.comments
    kernel.instructions = kept[::-1]


def has_effect(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    return opcode.has(Trait.STORE) or opcode.unit is Unit.CONTROL or opcode is LIVE_OUT or instruction.writes_exec
