"""Makes the moves for the parts of tuples that were not computed in place."""

from collections.abc import Iterator, Mapping

from ...core.targets import Target
from ..isa.constants import inline_name
from ..isa.opcodes import OPCODES, available
from ..machine import AGPR, TUPLE, File, Instruction, MachineKernel, Operand, Register
from .lifetimes import Lifetimes

_PAIR = OPCODES["s_mov_b64"].operands[0]


def insert_moves(kernel: MachineKernel, lifetimes: Mapping[File, Lifetimes]) -> None:
    output: list[Instruction] = []
    for instruction in kernel.instructions:
        if instruction.opcode is TUPLE:
            [result] = instruction.results
            output += _moves(instruction, lifetimes[result.file].ends[result], kernel.target)
        output.append(instruction)
    kernel.instructions = output


def _moves(gathering: Instruction, ends: list[int], target: Target) -> Iterator[Instruction]:
    """Also has the tuple read what they write. A word that nobody reads is not moved."""
    [result] = gathering.results
    words = [word if end >= 0 else None for word, end in zip(gathering.operand_words(), ends)]
    gathering.operands = []
    index = 0
    while index < len(words):
        source, number, width = words[index], result.first + index, 1
        is_in_place = isinstance(source, Register) and source.locations() == result.slice(index).locations()
        if source is not None and not is_in_place:
            if number % 2 == 0 and (pair := _pair(result.file, words[index : index + 2], target)) is not None:
                source, width = pair, 2
            moved = Register(result.file, width, number)
            yield gathering.derive(_move(moved, source), [moved], source)
            source = moved
        gathering.operands.append(source)
        index += width


def _move(destination: Register, source: Register | int) -> str:
    is_from_agpr = isinstance(source, Register) and source.file is AGPR
    if destination.file is AGPR:
        return "v_accvgpr_mov_b32" if is_from_agpr else "v_accvgpr_write_b32"
    return "v_accvgpr_read_b32" if is_from_agpr else f"{destination.file}_mov_b{32 * destination.width}"


def _pair(file: File, words: list[Operand], target: Target) -> Register | int | None:
    """Two words as one operand of a 64-bit move, if they can be."""
    if not available(f"{file}_mov_b64", target):
        return None
    match words:
        case [int(low), int(high)] if inline_name(high << 32 | low, _PAIR):
            return high << 32 | low
        case [Register() as low, Register() as high] if low.file is not AGPR and low.first % 2 == 0:
            if high.whole is low.whole and high.start == low.start + 1:
                return low.whole.slice(low.start, 2)
    return None
