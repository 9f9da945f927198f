"""When each word of each value is live.

Instruction i reads at time 2i and writes at 2i + 1, so a result may take the register of a dying operand.
A value that a loop reads lives to the loop's end. One that is last read in a second arm is dead in the rest of the
first, so `y = c ? x + 1 : x` needs no move. Lanes make no difference to that, since a vector write spares the
inactive ones; but a wave may run both arms of a divergent `if`, so there an SGPR lives through.

Some lives are made longer than the values need, where reusing the register at once would cost a wait.
"""

from collections import defaultdict
from dataclasses import dataclass

from ...core.targets import Feature, Target
from ..finish.hazards import late_read
from ..isa.opcodes import Trait, Unit
from ..machine import KERNARG_ALIAS, KERNARG_ALIGNMENT, LIVE_IN, SGPR, TUPLE, VCC, Instruction, MachineKernel, Register
from ..nesting import Construct, Nest
from .timeline import Span, Timeline

_LONGEST_RUN = 16
"""Longer runs of loads are left to be broken by a wait state."""


@dataclass(slots=True)
class _Hole:
    """A word is dead from after `last_read` to the end of the first arm of `branch`."""

    last_read: int
    branch: Construct

    def holds(self, time: int) -> bool:
        return self.last_read < time <= 2 * self.branch.middle


def is_special(register: Register) -> bool:
    """Whether it is `vcc`, `exec` or another scalar register that is not handed out."""
    number = register.whole.number
    return number is not None and number >= VCC and register.file is SGPR


def _may_land_in_parts(load: Instruction, target: Target) -> bool:
    """Whether a scalar load could cross a page, and so be replayed after it has begun to write."""
    if load.opcode.unit is not Unit.SMEM or not target.has(Feature.SCALAR_LOADS_REPLAY_IN_PARTS):
        return False
    size = 4 * load.results[0].width
    if load.alias == KERNARG_ALIAS and size <= KERNARG_ALIGNMENT and "offset" in load.modifiers:
        return load.number("offset") % size != 0
    return size > 4


class Lifetimes:
    def __init__(self, kernel: MachineKernel, avoid_waits: bool) -> None:
        instructions = kernel.instructions
        self.nest = Nest(instructions)
        self.starts: dict[Register, int] = {}
        self.ends: dict[Register, list[int]] = {}
        """The last time that each word is needed, or -1."""
        self.values: dict[Register, list[object]] = {}
        self.in_place: list[tuple[Register, Register]] = []
        """Results, each with the operand whose registers it must take."""
        self.saved_exec: dict[Instruction, Register] = {}
        """For the marker that opens a divergent construct, where `exec` is kept until it closes."""
        self._holes: defaultdict[Register, list[tuple[int, _Hole]]] = defaultdict(list)
        for index, instruction in enumerate(instructions):
            for register in instruction.reads():
                self._read(register, index)
            self._define(instruction, index)
        for whole, holes in self._holes.items():  # What is needed after an `if` is live in both arms.
            holes[:] = [(word, hole) for word, hole in holes if self.ends[whole][word] <= 2 * hole.branch.closing]
        for construct in self.nest.constructs:
            self._carry(construct, kernel.target)
        for index, instruction in enumerate(instructions):
            if instruction.tied:
                old = instruction.operands[-1]
                assert isinstance(old, Register)
                self.in_place.append((instruction.results[0], old))
            if instruction.opcode.has(Trait.EARLY_WRITE) or _may_land_in_parts(instruction, kernel.target):
                self._keep_apart(instruction, index)
            if instruction.opcode is LIVE_IN and kernel.surroundings is not None:
                self._keep(instruction.results[0], 2 * len(instructions))
        if avoid_waits:
            self._avoid_waits(kernel)

    def timelines(self, register: Register) -> list[Timeline]:
        start = self.starts[register]
        words = zip(self.ends[register], self.values[register])
        timelines = [Timeline([Span(end, start, value)] if end >= start else []) for end, value in words]
        for word, hole in self._holes.get(register, ()):
            timelines[word].free(hole.last_read + 1, 2 * hole.branch.middle)
        return timelines

    def _read(self, register: Register, position: int) -> None:
        if self.nest.around[position] is not None:
            defined = self.starts[register.whole] // 2
            position = self.nest.needed_until(defined, position)
            for construct in self.nest.entered(defined, position):
                if position > construct.middle:
                    self._skip_first_arm(register, construct)
        self._keep(register, 2 * position)

    def _skip_first_arm(self, register: Register, branch: Construct) -> None:
        whole = register.whole
        if whole.number is not None or (branch.is_divergent and whole.file is SGPR):
            return
        for word in range(register.start, register.start + register.width):
            last_read = max(self.ends[whole][word], 2 * branch.opening)
            if last_read < 2 * branch.middle:
                self._holes[whole].append((word, _Hole(last_read, branch)))

    def _keep(self, register: Register, time: int) -> None:
        ends, words = self.ends[register.whole], range(register.start, register.start + register.width)
        for word in words:
            if ends[word] < time:
                ends[word] = time
        for word, hole in self._holes.get(register.whole, ()):
            if word in words and hole.holds(time):
                hole.last_read = time

    def _dies_at(self, whole: Register, position: int) -> bool:
        after = 2 * position + 1
        in_holes = {word for word, hole in self._holes.get(whole, ()) if hole.holds(after)}
        return all(end < after or word in in_holes for word, end in enumerate(self.ends[whole]))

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

    def _carry(self, construct: Construct, target: Target) -> None:
        for *sources, result in construct.carried():
            assert isinstance(result, Register)
            self.in_place += [(result, source) for source in sources if isinstance(source, Register)]
        if construct.is_divergent:
            saved = self.saved_exec[construct.markers[0]] = Register(SGPR, target.mask_words)
            self.starts[saved], self.ends[saved] = 2 * construct.opening + 1, [2 * construct.closing] * saved.width
            self.values[saved] = [object() for _ in range(saved.width)]

    def _keep_apart(self, instruction: Instruction, index: int) -> None:
        """Keeps the result off the operands, but that a matrix product takes the place of an accumulator that dies."""
        operands = [o for o in instruction.operands[: len(instruction.opcode.operands)] if isinstance(o, Register)]
        if instruction.opcode.has(Trait.MATRIX) and isinstance(accumulator := instruction.operands[2], Register):
            is_private = accumulator.number is None and [o.whole for o in operands].count(accumulator) == 1
            if is_private and self._dies_at(accumulator, index):
                self.in_place.append((instruction.results[0], accumulator))
                operands.remove(accumulator)
        for operand in operands:
            self._keep(operand, 2 * index + 1)

    def _avoid_waits(self, kernel: MachineKernel) -> None:
        target = kernel.target
        overwritten = {old for _, old in self.in_place}
        is_replayed = target.has(Feature.XNACK_REPLAY)
        in_flight: set[Register] = set()
        run: list[Instruction] = []

        def prolong(register: Register, time: int) -> None:
            if register.whole not in overwritten:
                # Beyond the end of this body or arm, the registers may be spoken for.
                self._keep(register, min(time, 2 * self.nest.scope_end(index)))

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
