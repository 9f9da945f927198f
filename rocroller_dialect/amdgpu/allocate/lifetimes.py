"""When each word of each value is live.

Instruction i reads at time 2i and writes at 2i + 1, so a result may take the register of a dying operand.
Some lives are made longer than the values need, where reusing the register at once would cost a wait.
"""

from bisect import bisect_left
from typing import NamedTuple

from ...core.targets import Feature, Target
from ..finish.hazards import late_read
from ..isa.opcodes import Trait, Unit
from ..machine import KERNARG_ALIAS, KERNARG_ALIGNMENT, LIVE_IN, SGPR, TUPLE, VCC, Instruction, MachineKernel, Register

_LONGEST_RUN = 16
"""Longer runs of loads are left to be broken by a wait state."""


class Span(NamedTuple):
    """One word's life, both ends included. Copies of a word have the same `value`, and may share a register."""

    end: int
    start: int
    value: object


class Timeline:
    """The spans that one register holds, sorted and apart."""

    __slots__ = ("spans",)

    def __init__(self, spans: list[Span]) -> None:
        self.spans = spans

    def _overlap(self, span: Span) -> tuple[int, int]:
        spans = self.spans
        first = last = bisect_left(spans, (span.start,))
        while last < len(spans) and spans[last].start <= span.end:
            last += 1
        return first, last

    def admits(self, other: "Timeline") -> bool:
        """Whether both fit one register."""
        few, many = (self, other) if len(self.spans) < len(other.spans) else (other, self)
        spans = many.spans
        for end, start, value in few.spans:
            index = bisect_left(spans, (start,))
            while index < len(spans) and spans[index].start <= end:
                if spans[index].value is not value:
                    return False
                index += 1
        return True

    def add(self, other: "Timeline") -> None:
        for span in other.spans:
            first, last = self._overlap(span)
            if first < last:
                end, start = max(span.end, self.spans[last - 1].end), min(span.start, self.spans[first].start)
                span = Span(end, start, span.value)
            self.spans[first:last] = [span]


def is_special(register: Register) -> bool:
    """Whether it is `vcc`, `exec` or another scalar register that is not handed out."""
    number = register.whole.number
    return number is not None and number >= VCC and register.file is SGPR


def _may_land_in_parts(load: Instruction, target: Target) -> bool:
    """Whether a scalar load could cross a page, and so be replayed after it has begun to write."""
    if load.opcode.unit is not Unit.SMEM or not target.has(Feature.SCALAR_LOADS_REPLAY_IN_PARTS):
        return False
    size = 4 * load.results[0].width
    if load.alias == KERNARG_ALIAS and size <= KERNARG_ALIGNMENT:
        return load.number("offset") % size != 0
    return size > 4


class Lifetimes:
    def __init__(self, kernel: MachineKernel, avoid_waits: bool) -> None:
        self.starts: dict[Register, int] = {}
        self.ends: dict[Register, list[int]] = {}
        """The last time that each word is needed, or -1."""
        self.values: dict[Register, list[object]] = {}
        self.in_place: list[tuple[Register, Register]] = []
        """Results, each with the operand whose registers it must take."""
        instructions = kernel.instructions
        for index, instruction in enumerate(instructions):
            for operand in instruction.operands:
                if isinstance(operand, Register):
                    self.keep(operand, 2 * index)
            self._define(instruction, index)
        for index, instruction in enumerate(instructions):
            if instruction.tied:
                old = instruction.operands[-1]
                assert isinstance(old, Register)
                self.in_place.append((instruction.results[0], old))
            if instruction.opcode.has(Trait.EARLY_WRITE) or _may_land_in_parts(instruction, kernel.target):
                self._keep_apart(instruction, index)
            if instruction.opcode is LIVE_IN and kernel.surroundings is not None:
                self.keep(instruction.results[0], 2 * len(instructions))
        if avoid_waits:
            self._avoid_waits(kernel)

    def keep(self, register: Register, time: int) -> None:
        ends = self.ends[register.whole]
        for word in range(register.start, register.start + register.width):
            if ends[word] < time:
                ends[word] = time

    def timelines(self, register: Register) -> list[Timeline]:
        start = self.starts[register]
        words = zip(self.ends[register], self.values[register])
        return [Timeline([Span(end, start, value)] if end >= start else []) for end, value in words]

    def _define(self, instruction: Instruction, index: int) -> None:
        for result in instruction.results:
            values = [object() for _ in range(result.width)]
            start = -1 if instruction.opcode is LIVE_IN else 2 * index + 1
            end = start
            if instruction.opcode is TUPLE:  # Its moves come one by one, so none may overwrite a part.
                start, end, word = 2 * index, -1, 0
                for part in instruction.operands:
                    if isinstance(part, Register):
                        values[word : word + part.width] = self.values[part.whole][part.start :][: part.width]
                    word += part.width if isinstance(part, Register) else 1
            self.starts[result], self.ends[result], self.values[result] = start, [end] * result.width, values

    def _keep_apart(self, instruction: Instruction, index: int) -> None:
        operands = instruction.operands[: len(instruction.opcode.operands)]
        if instruction.opcode.has(Trait.MATRIX):
            c = operands[2]
            dies = isinstance(c, Register) and c.whole is c and c.number is None and max(self.ends[c]) == 2 * index
            if dies and sum(isinstance(o, Register) and o.whole is c for o in operands) == 1:
                assert isinstance(c, Register)
                self.in_place.append((instruction.results[0], c))
                del operands[2]
        for operand in operands:
            if isinstance(operand, Register):
                self.keep(operand, 2 * index + 1)

    def _avoid_waits(self, kernel: MachineKernel) -> None:
        target = kernel.target
        overwritten = {old for _, old in self.in_place}
        is_replayed = target.has(Feature.XNACK_REPLAY)
        in_flight: set[Register] = set()
        run: list[Instruction] = []

        def prolong(register: Register, time: int) -> None:
            if register.whole not in overwritten:
                self.keep(register, time)

        for index, instruction in enumerate(kernel.instructions):
            unit = instruction.opcode.unit
            if unit is Unit.PSEUDO:
                continue
            # A load fills even the words that nobody reads, at any time until it is waited for.
            arrived = [register.whole for register in instruction.reads() if register.whole in in_flight]
            for loaded in arrived:
                prolong(loaded, 2 * index)
                in_flight.discard(loaded)
            if instruction.is_load:
                in_flight.update(instruction.results)
            if unit is Unit.VALU and instruction.results and instruction.results[-1].file is SGPR:
                prolong(instruction.results[-1], 2 * (index + target.wait_states.sgpr_to_memory))
            if late := late_read(instruction, target):
                prolong(late[0], 2 * (index + late[1]) + 1)
            # A run of accesses is replayed whole, so no load may overwrite what any of them reads.
            if arrived or (run and (run[-1].opcode.unit is not unit or run[-1].is_load > instruction.is_load)):
                run = []
            if is_replayed and unit in (Unit.SMEM, Unit.VMEM):
                run = [*run[-_LONGEST_RUN:], instruction]
                for access in run if len(run) > 1 and run[-2].is_load else ():
                    for register in access.reads():
                        prolong(register, 2 * index + 1)
