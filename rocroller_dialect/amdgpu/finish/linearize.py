"""Turns the markers of allocated code into labels, branches and writes of `exec`.

    if scc          s_cbranch_scc0 1            if %mask        s_and_saveexec saved, mask
        ...         ...                                         s_cbranch_execz 1
    else            s_branch 2                      ...         ...
                    1:                          else            1: s_andn2 exec, saved, exec
        ...         ...                                         s_cbranch_execz 2
    end_if          2:                              ...         ...
                                                end_if          2: s_mov exec, saved

    loop scc        s_cbranch_scc0 2            loop %enter     s_and_saveexec saved, enter
                    1:                                          s_cbranch_execz 2
        ...         ...                             ...         1: ...
    repeat scc      s_cbranch_scc1 1            repeat %again   s_and exec, exec, again
                    2:                                          s_cbranch_execnz 1
                                                                2: s_mov exec, saved

A marker's results become a `live_in` each, since the registers hold them whichever way the wave came.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise

from ..isa.opcodes import OPCODES, Unit
from ..machine import EXEC, LABEL, LIVE_IN, SGPR, Instruction, MachineKernel, Operand, Register
from ..nesting import Construct, Nest
from ..splicing import splice
from .labels import branch, destination, label

_IDLE_CYCLES = 6
"""An arm of no more work than this is run even with no lane, since a branch round it would cost about as much."""

_JUMP, _END = OPCODES["s_branch"], OPCODES["s_endpgm"]
_MOVES = OPCODES["s_mov_b32"], OPCODES["s_mov_b64"]

_Code = list[Instruction]


def linearize(kernel: MachineKernel, saved_exec: Mapping[Instruction, Register]) -> None:
    nest = Nest(kernel.instructions)
    if not nest.constructs:
        return
    lowering = _Lowering(kernel, saved_exec)
    pieces = {}
    for construct in nest.constructs:
        for marker, code in zip(construct.markers, lowering.lower(construct), strict=True):
            pieces[marker] = code + [marker.derive("live_in", [result]) for result in marker.results]
    splice(kernel, pieces)
    if kernel.surroundings is None:
        _end_early(kernel)
    if saved_exec:
        kernel.instructions.insert(0, Instruction(LIVE_IN, [lowering.exec], []))
        splice(kernel, {restore: [] for restore in _needless_restores(kernel)})
        read = {register.whole for instruction in kernel.instructions for register in instruction.reads()}
        splice(kernel, {save: [] for save in lowering.plain_saves if save.results[0] not in read})


class _Lowering:
    """Gives the code for each marker of a construct."""

    def __init__(self, kernel: MachineKernel, saved_exec: Mapping[Instruction, Register]) -> None:
        self.code, self.target, self.saved_exec = kernel.instructions, kernel.target, saved_exec
        self.exec = Register(SGPR, kernel.target.mask_words, EXEC)
        self.labels = count()
        self.plain_saves: list[Instruction] = []

    def lower(self, construct: Construct) -> Sequence[_Code]:
        if construct.is_loop:
            return self._loop(construct)
        arms = self._work(construct.opening, construct.middle), self._work(construct.middle, construct.closing)
        return self._divergent_if(construct, *arms) if construct.is_divergent else self._uniform_if(construct, *arms)

    def _loop(self, loop: Construct) -> Sequence[_Code]:
        head, tail = loop.markers
        top, end = next(self.labels), next(self.labels)
        before = [self._save(head)] if loop.is_divergent else []
        if tail.guard is None:
            after = [branch(tail, "s_cbranch_scc1", top)]
        else:
            after = [self._write_exec(tail, "s_and", self.exec, tail.guard), branch(tail, "s_cbranch_execnz", top)]
        if head.guard is not None or head.reads_scc:
            before.append(branch(head, "s_cbranch_scc0" if head.guard is None else "s_cbranch_execz", end))
            after.append(label(tail, end))
        if loop.is_divergent:
            after.append(self._write_exec(tail, "s_mov", self.saved_exec[head]))
        return [*before, label(head, top)], after

    def _uniform_if(self, construct: Construct, first: _Code, second: _Code) -> Sequence[_Code]:
        head, middle, tail = construct.markers
        other, end = next(self.labels), next(self.labels)
        if not second:
            return [branch(head, "s_cbranch_scc0", end)], [], [label(tail, end)]
        if not first:
            return [branch(head, "s_cbranch_scc1", end)], [], [label(tail, end)]
        between = [branch(middle, "s_branch", end), label(middle, other)]
        return [branch(head, "s_cbranch_scc0", other)], between, [label(tail, end)]

    def _divergent_if(self, construct: Construct, first: _Code, second: _Code) -> Sequence[_Code]:
        head, middle, tail = construct.markers
        saved = self.saved_exec[head]
        skip_first, after_first = self._skip(head, first)
        skip_second, after_second = self._skip(middle, second)
        invert = [self._write_exec(middle, "s_andn2", saved, self.exec)] if second else []
        restore = self._write_exec(tail, "s_mov", saved)
        return [self._save(head), *skip_first], [*after_first, *invert, *skip_second], [*after_second, restore]

    def _work(self, opening: int, closing: int) -> _Code:
        return [i for i in self.code[opening + 1 : closing] if i.opcode.unit is not Unit.PSEUDO]

    def _skip(self, marker: Instruction, arm: _Code) -> tuple[_Code, _Code]:
        """What goes before and after an arm, so that a wave with no lane in it does no harm and loses little."""
        is_plain = all(i.opcode.unit in (Unit.SALU, Unit.VALU) and not i.crosses_lanes for i in arm)
        if is_plain and sum(instruction.opcode.cycles(self.target) for instruction in arm) <= _IDLE_CYCLES:
            return [], []
        end = next(self.labels)
        return [branch(marker, "s_cbranch_execz", end)], [label(marker, end)]

    def _save(self, head: Instruction) -> Instruction:
        """Saves `exec`, and narrows it to the marker's guard if it has one."""
        saved, bits = self.saved_exec[head], self.target.wave_size
        if head.guard is not None:
            return head.derive(f"s_and_saveexec_b{bits}", [saved], head.guard)
        self.plain_saves.append(head.derive(f"s_mov_b{bits}", [saved], self.exec))
        return self.plain_saves[-1]

    def _write_exec(self, marker: Instruction, operation: str, *operands: Operand) -> Instruction:
        result = Register(SGPR, self.exec.width, EXEC)
        return marker.derive(f"{operation}_b{self.target.wave_size}", [result], *operands)


def _end_early(kernel: MachineKernel) -> None:
    """A jump to where the wave has nothing left to do becomes its end."""
    at_end, is_at_end = set[int | None](), True
    for instruction in reversed(kernel.instructions):
        if instruction.opcode is LABEL and is_at_end:
            at_end.add(instruction.number("id"))
        elif instruction.opcode is _JUMP and destination(instruction) in at_end:
            instruction.opcode, instruction.modifiers, is_at_end = _END, {}, True
        elif instruction.opcode.unit is not Unit.PSEUDO and not _is_restore(instruction):
            is_at_end = False


def _is_restore(instruction: Instruction) -> bool:
    return instruction.opcode in _MOVES and instruction.writes_exec


def _needless_restores(kernel: MachineKernel) -> Iterator[Instruction]:
    """The moves to `exec` that another follows at once, or the end of the wave."""
    code = [instruction for instruction in kernel.instructions if instruction.opcode.unit is not Unit.PSEUDO]
    for first, second in pairwise(code):
        if _is_restore(first) and (_is_restore(second) or second.opcode is _END):
            yield first
    if kernel.surroundings is None and _is_restore(code[-1]):
        yield code[-1]
