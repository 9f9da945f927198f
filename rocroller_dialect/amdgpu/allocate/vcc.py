"""Decides which lane masks live in `vcc`.

`v_div_fmas` reads nothing else. On gfx9 an instruction that writes a mask can have a literal only in its
4-byte encoding, which writes `vcc`; where `vcc` is taken, the literal moves to an SGPR instead.
"""

from collections import Counter

from ...core.targets import Feature
from ..isa.constants import inline_name
from ..isa.opcodes import OPCODES, Unit
from ..machine import NULL, SGPR, TUPLE, VCC, Instruction, MachineKernel, Register, issues
from .lifetimes import Span, Timeline

_SELECT = OPCODES["v_cndmask_b32"]
_REUSE_DISTANCE = 64


def assign_vcc(kernel: MachineKernel) -> None:
    instructions, target = kernel.instructions, kernel.target
    starts: dict[Register, int] = {}
    ends: dict[Register, int] = {}
    unfit: set[Register] = set()
    writers: list[Instruction] = []
    readers: list[tuple[Instruction, int]] = []
    for index, instruction in enumerate(instructions):
        opcode = instruction.opcode
        for register in instruction.reads():
            ends[register.whole] = 2 * index
            if opcode is TUPLE or register.whole is not register or opcode.unit in (Unit.VMEM, Unit.SMEM):
                unfit.add(register.whole)
        if opcode.results and opcode.results[-1].is_mask and instruction.results[-1].number is None:
            starts[instruction.results[-1]] = 2 * index + 1
            writers.append(instruction)
        if opcode.operands and opcode.operands[-1].number == "vcc":
            readers.append((instruction, 2 * index))

    vcc = Timeline([Span(time, time - 1, instruction.operands[-1]) for instruction, time in readers])

    def claim(mask: Register) -> bool:
        if mask.number is None and mask in starts and mask not in unfit:
            life = Timeline([Span(ends.get(mask, starts[mask]), starts[mask], mask)])
            if vcc.admits(life):
                vcc.add(life)
                mask.number = VCC
        return mask.number == VCC

    moves: dict[Instruction, Instruction] = {}
    for reader, _ in readers:
        mask = reader.operands[-1]
        assert isinstance(mask, Register)
        if not claim(mask):
            reader.operands[-1] = copy = Register(SGPR, mask.width, VCC)
            moves[reader] = reader.derive(f"s_mov_b{target.wave_size}", [copy], mask)
    if target.has(Feature.GFX12_ENCODING):
        for writer in writers:
            if writer.results[-1] not in ends:
                writer.results[-1].number = NULL
        # Once VALU has read `vcc` each write to it costs a wait, which it takes two pairs to repay.
        pairs = [issue for issue in issues(instructions) if len(issue) == 2]
        masks = [[half.reads()[-1] for half in pair if half.opcode is _SELECT] for pair in pairs]
        is_unread = not readers
        for mask, count in Counter(found[0] for found in masks if found).most_common():
            if (is_unread or count > 1) and claim(mask):
                is_unread = False
    else:
        for writer in sorted(writers, key=lambda w: ends.get(w.results[-1], 0)):
            source, kind = writer.operands[0], writer.opcode.operands[0]
            if isinstance(source, int) and inline_name(source, kind) is None and not claim(writer.results[-1]):
                moves[writer] = _move_literal(writer, source)
        for writer in writers:  # The rest gain only a shorter encoding.
            claim(writer.results[-1])
    if moves:
        kernel.instructions = _with_moves(instructions, moves)


def _move_literal(user: Instruction, bits: int) -> Instruction:
    words = (user.opcode.operands[0].bits + 31) // 32
    user.operands[0] = copy = Register(SGPR, words)
    return user.derive("tuple", [copy], *(bits >> 32 * word & 0xFFFFFFFF for word in range(words)))


def _with_moves(instructions: list[Instruction], moves: dict[Instruction, Instruction]) -> list[Instruction]:
    """Each move stands before its user, but that a literal which was moved just before is not moved again."""
    output: list[Instruction] = []
    recent: dict[tuple[object, ...], tuple[Register, int]] = {}
    for index, instruction in enumerate(instructions):
        move = moves.get(instruction)
        if move is not None and move.opcode is TUPLE:
            key = tuple(move.operands)
            if key in recent and index - recent[key][1] < _REUSE_DISTANCE:
                instruction.operands[0], move = recent[key][0], None
            else:
                recent[key] = move.results[0], index
        output += [instruction] if move is None else [move, instruction]
    return output
