"""Decides which lane masks live in `vcc`. There is one, and these want it, in order:

1. The mask of `v_div_fmas`, which can read nothing else. Where `vcc` is taken, it is copied there at the last moment.
2. On gfx9, the result of an instruction with a literal. Only the 4-byte encoding holds one, and that writes `vcc`.
   Where `vcc` is taken, the literal moves to an SGPR instead. Any other result gains the shorter encoding.
3. On gfx12, the mask of a `v_cndmask` that is to be half of a pair.

    %a = v_cmp_lt 1000, %x             v_cmp_lt vcc, 1000, x        its life ends first
    %b = v_cmp_lt 2000, %y      =>     s_mov s4, 2000
    use %a; use %b                     v_cmp_lt s[2:3], s4, y

Where `vcc` is an input of a fragment, no mask gets it, unless the first kind is there: then it is saved and restored.
Time is as in `lifetimes.py`: instruction `n` reads at `2 * n`, and writes at `2 * n + 1`.
"""

from collections import Counter

from ...core.targets import Feature
from ..isa.constants import inline_name
from ..isa.opcodes import OPCODES, Unit
from ..machine import LIVE_IN, LIVE_OUT, NULL, SGPR, TUPLE, VCC, Instruction, MachineKernel, Register, issues
from ..nesting import Nest
from .timeline import Span, Timeline

_SELECT = OPCODES["v_cndmask_b32"]
_REUSE_DISTANCE = 64

_Moves = dict[Instruction, Instruction]
"""For an instruction, the move that must come before it."""


def assign_vcc(kernel: MachineKernel) -> None:
    is_input = kernel.surroundings is not None and kernel.surroundings.keeps_vcc
    is_borrowed = is_input and any(map(_reads_vcc, kernel.instructions))
    if is_borrowed:
        _save_and_restore(kernel)
    vcc = _Vcc(kernel.instructions, is_free=is_borrowed or not is_input)
    moves = _serve_readers(vcc, kernel.target.wave_size)
    if kernel.target.has(Feature.GFX12_ENCODING):
        _discard_unread_masks(vcc)
        _serve_pairs(vcc)
    else:
        moves |= _serve_writers(vcc)
    if moves:
        kernel.instructions = _with_moves(vcc.nest, moves)


def _reads_vcc(instruction: Instruction) -> bool:
    kinds = instruction.opcode.operands
    return bool(kinds) and kinds[-1].number == "vcc"


def _writes_mask(instruction: Instruction) -> bool:
    kinds = instruction.opcode.results
    return bool(kinds) and kinds[-1].is_mask and instruction.results[-1].number is None


def _mask_read(reader: Instruction) -> Register:
    return reader.reads()[-1]


class _Vcc:
    """Who holds `vcc` when."""

    def __init__(self, code: list[Instruction], is_free: bool) -> None:
        self.nest = Nest(code)
        self.ranges = self.nest.live_ranges()
        self.writers = [instruction for instruction in code if _writes_mask(instruction)]
        self.readers = {instruction: position for position, instruction in enumerate(code) if _reads_vcc(instruction)}
        # Each reader keeps `vcc` for the moment of its copy, in case it should need one.
        reads = [Span(start=2 * n - 1, end=2 * n, value=_mask_read(reader)) for reader, n in self.readers.items()]
        self._timeline = Timeline(reads)
        self._candidates = {writer.results[-1] for writer in self.writers if is_free}
        for instruction in code:
            takes_vcc = instruction.opcode is not TUPLE and instruction.opcode.unit not in (Unit.VMEM, Unit.SMEM)
            for register in instruction.reads():
                if not takes_vcc or register.whole is not register:
                    self._candidates.discard(register.whole)

    def claim(self, mask: Register) -> bool:
        """Puts a mask in `vcc` if that is free for its whole life, and says whether it is there."""
        if mask.number is None and mask in self._candidates:
            start, end = self.ranges[mask]
            life = Timeline([Span(start=2 * start + 1, end=max(2 * end, 2 * start + 1), value=mask)])
            if self._timeline.admits(life):
                self._timeline.add(life)
                mask.number = VCC
        return mask.number == VCC


def _serve_readers(vcc: _Vcc, wave_size: int) -> _Moves:
    moves = {}
    for reader in vcc.readers:
        mask = _mask_read(reader)
        if not vcc.claim(mask):
            reader.operands[-1] = copy = Register(SGPR, mask.width, VCC)
            moves[reader] = reader.derive(f"s_mov_b{wave_size}", [copy], mask)
    return moves


def _serve_writers(vcc: _Vcc) -> _Moves:
    def last_read(writer: Instruction) -> int:
        start, end = vcc.ranges[writer.results[-1]]
        return end if end > start else 0

    moves = {}
    # Serving first whichever ends first serves the most.
    for writer in sorted(vcc.writers, key=last_read):
        source, kind = writer.operands[0], writer.opcode.operands[0]
        if isinstance(source, int) and inline_name(source, kind) is None and not vcc.claim(writer.results[-1]):
            words = (kind.bits + 31) // 32
            writer.operands[0] = copy = Register(SGPR, words)
            moves[writer] = writer.derive("tuple", [copy], *(source >> 32 * n & 0xFFFFFFFF for n in range(words)))
    for writer in vcc.writers:
        vcc.claim(writer.results[-1])
    return moves


def _discard_unread_masks(vcc: _Vcc) -> None:
    for writer in vcc.writers:
        start, end = vcc.ranges[writer.results[-1]]
        if start == end:
            writer.results[-1].number = NULL


def _serve_pairs(vcc: _Vcc) -> None:
    """Once VALU has read `vcc` each write to it costs a wait, which it takes two pairs to repay."""
    pairs: Counter[Register] = Counter()
    for issue in issues(vcc.nest.code):
        if len(issue) == 2:
            pairs.update({_mask_read(half) for half in issue if half.opcode is _SELECT})
    has_been_read = bool(vcc.readers)
    for mask, count in pairs.most_common():
        if (count > 1 or not has_been_read) and vcc.claim(mask):
            has_been_read = True


def _with_moves(nest: Nest, moves: _Moves) -> list[Instruction]:
    """Each move stands before its user, but that a literal which was moved just before is not moved again."""
    output: list[Instruction] = []
    recent: dict[tuple[object, ...], tuple[Register, int]] = {}  # each with the last position that may share it
    for position, instruction in enumerate(nest.code):
        move = moves.get(instruction)
        if move is not None and move.opcode is TUPLE:
            copy, until = recent.get(tuple(move.operands), (None, -1))
            if position <= until:
                instruction.operands[0], move = copy, None
            else:
                until = min(position + _REUSE_DISTANCE - 1, nest.scope_end(position))
                recent[tuple(move.operands)] = move.results[0], until
        output += [instruction] if move is None else [move, instruction]
    return output


def _save_and_restore(kernel: MachineKernel) -> None:
    """Frees the `vcc` that is a fragment's input. Whoever read it reads a copy."""
    code = kernel.instructions
    entry, saved, restored = Register(SGPR, 2, VCC), Register(SGPR, 2), Register(SGPR, 2, VCC)
    inputs = [i.results[0] for i in code if i.opcode is LIVE_IN and i.results[0].locations()[0] in entry.locations()]
    copies = {register: saved.slice(register.first - VCC, register.width) for register in inputs}
    for instruction in code:
        instruction.replace_reads(copies)
    first, last = code[0], code[-1]
    results = next(instruction.operands for instruction in reversed(code) if instruction.opcode is LIVE_OUT)
    code[:0] = first.derive("live_in", [entry]), first.derive("s_mov_b64", [saved], entry)
    code += last.derive("s_mov_b64", [restored], saved), last.derive("live_out", [], restored, *results)
