"""Keeps the live SGPRs under a limit, giving up the value whose next use is furthest away.

Kernel arguments are loaded again and constants made again. Anything else waits in the lanes of a VGPR, a *shelf*.
None of that touches SCC or depends on `exec`, so it may stand anywhere. A value is shelved in the body or arm that
made it, and what a loop reads is brought back before the loop as far as there is room, so little is left inside.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..isa.opcodes import OPCODES, Unit, available, dwords
from ..legalize.dead_code import remove_dead_code
from ..machine import END_IF, KERNARG_ALIAS, LOOP, REPEAT, SGPR, VGPR, Instruction, MachineKernel, Register
from ..nesting import Construct, Nest

_MOVES = (OPCODES["s_mov_b32"], OPCODES["s_mov_b64"])
_RELOAD_WORDS = 4
"""What a loop keeps free for the values that it must bring back on every trip."""


def spill_scalars(kernel: MachineKernel, limit: int, vgprs: set[int]) -> None:
    """Shelves are taken from `vgprs`. Where there are too few, the values that need one stay where they are."""
    placed = {n for i in kernel.instructions for r in i.results if r.number is not None for n in r.locations()}
    shelves = [shelf for n in sorted(vgprs) if (shelf := Register(VGPR, 1, n)).locations()[0] not in placed]
    kernel.instructions = _Spiller(kernel, limit, _Shelves(shelves, kernel.target.wave_size)).run()
    remove_dead_code(kernel)


class _Shelves:
    """Lanes of VGPRs. A shelf has its register from the start, so that no construct need carry it."""

    def __init__(self, registers: list[Register], wave_size: int) -> None:
        self.registers, self.wave_size = registers, wave_size
        self.taken_until: list[int] = []
        """For each lane that was ever used, the position at which its last value is last needed."""

    def take(self, count: int, start: int, end: int) -> list[int] | None:
        lanes = [lane for lane, until in enumerate(self.taken_until) if until < start][:count]
        fresh = range(len(self.taken_until), len(self.taken_until) + count - len(lanes))
        if fresh.stop > len(self.registers) * self.wave_size:
            return None
        self.taken_until += [end] * len(fresh)
        for lane in lanes:
            self.taken_until[lane] = end
        return [*lanes, *fresh]

    def write(self, lane: int, word: Register, cause: Instruction) -> Instruction:
        shelf = self.registers[lane // self.wave_size]
        write = cause.derive("v_writelane_b32", [Register(VGPR, 1, shelf.number)], word, lane % self.wave_size, shelf)
        write.tied = True
        return write

    def read(self, lane: int, cause: Instruction) -> Instruction:
        shelf = self.registers[lane // self.wave_size]
        return cause.derive("v_readlane_b32", [Register(SGPR)], shelf, lane % self.wave_size)

    def declarations(self) -> list[Instruction]:
        used = self.registers[: -(-len(self.taken_until) // self.wave_size)]
        return [Instruction(OPCODES["live_in"], [shelf], []) for shelf in used]


@dataclass(eq=False)
class _Scope:
    """A body or an arm that is still open. Its code stops short of any construct that is open within it."""

    code: list[Instruction] = field(default_factory=list)
    pinned: set[Register] = field(default_factory=set)
    """What this loop reads from outside. Giving one up halfway through would free nothing."""


def _scalar_reads(instruction: Instruction) -> list[Register]:
    return [r for r in instruction.reads() if r.file is SGPR and r.whole.number is None]


class _Spiller:
    def __init__(self, kernel: MachineKernel, limit: int, shelves: _Shelves) -> None:
        self.target, self.limit, self.shelves = kernel.target, limit, shelves
        self.nest = Nest(kernel.instructions)
        self.ranges = self.nest.live_ranges()
        self.uses: defaultdict[Register, list[int]] = defaultdict(list)
        """The positions at which each register, whole or slice, is read."""
        for position, instruction in enumerate(kernel.instructions):
            for register in _scalar_reads(instruction):
                self.uses[register].append(position)
                if register.whole is not register:
                    self.uses[register.whole].append(position)
        self.position = 0
        self.scopes = [_Scope()]
        self.resident: dict[Register, Register] = {}
        """The values in SGPRs, each with the register that holds it now."""
        self.home: dict[Register, _Scope] = {}
        """Where each of those registers was written."""
        self.lanes: dict[Register, list[int]] = {}
        self.carried = {r for c in self.nest.constructs for *sources, _ in c.carried() for r in sources}

    def run(self) -> list[Instruction]:
        for position, instruction in enumerate(self.nest.code):
            self.position = position
            pinned = self._prepare_loop(self.nest.of[instruction]) if instruction.opcode is LOOP else set()
            results = [r for r in instruction.results if r.file is SGPR and r.number is None]
            self._bring_operands(instruction, sum(result.width for result in results))
            if instruction in self.nest.of:
                self._pass_marker(instruction, pinned)
            else:
                self.scopes[-1].code.append(instruction)
            for result in results:
                self.resident[result], self.home[result] = result, self.scopes[-1]
            self._forget_dead()
        return self.shelves.declarations() + self.scopes[0].code

    def _pass_marker(self, marker: Instruction, pinned: set[Register]) -> None:
        if marker is self.nest.of[marker].markers[0]:
            self.scopes.append(_Scope([marker], pinned))
            return
        # What was brought back in a body or an arm is not there on every path beyond it.
        scope = self.scopes[-1]
        self.resident = {value: holder for value, holder in self.resident.items() if self.home[holder] is not scope}
        scope.code.append(marker)
        if marker.opcode in (REPEAT, END_IF):
            self.scopes.pop()
            self.scopes[-1].code += scope.code

    def _prepare_loop(self, loop: Construct) -> set[Register]:
        """Makes room for the loop's own values, and fills what is left with those that it reads."""
        own = {register: span for register, span in self.ranges.items() if loop.opening <= span.start < loop.closing}
        room = min(max(self.nest.pressure(own, SGPR)) + _RELOAD_WORDS, self.limit * 3 // 4)
        marker, body = loop.markers[0], self.nest.code[loop.opening + 1 : loop.closing + 1]
        wanted = dict.fromkeys(r for instruction in body for r in _scalar_reads(instruction) if r.whole not in own)
        kept = {*_scalar_reads(marker)}
        for register in wanted:
            holder = register.whole if register.whole in self.resident else register
            if holder not in kept and sum(r.width for r in kept - self.carried) + holder.width + room <= self.limit:
                if holder not in self.resident:
                    self._make_room(holder.width, kept, marker)
                    self._reload(holder, marker)
                kept.add(holder)
        self._make_room(room - sum(r.width for r in kept & self.carried), kept, marker)
        return {value for value in self.resident if value in kept - self.carried or value in wanted}

    def _bring_operands(self, instruction: Instruction, result_words: int) -> None:
        reads = _scalar_reads(instruction)
        missing = [r for r in dict.fromkeys(reads) if r.whole not in self.resident and r not in self.resident]
        words = 0 if instruction in self.nest.of else result_words  # A marker's results take its operands' place.
        self._make_room(words + sum(r.width for r in missing), {*reads, *(r.whole for r in reads)}, instruction)
        for register in missing:
            self._reload(register, instruction)
        holders = {register: self._holder(register) for register in reads}
        instruction.operands = [holders.get(o, o) if isinstance(o, Register) else o for o in instruction.operands]
        if instruction.guard is not None:
            instruction.guard = holders.get(instruction.guard, instruction.guard)

    def _holder(self, register: Register) -> Register:
        if register.whole in self.resident:
            return self.resident[register.whole].slice(register.start, register.width)
        return self.resident[register]

    def _is_pinned(self, value: Register) -> bool:
        return any(value in scope.pinned for scope in self.scopes)

    def _forget_dead(self) -> None:
        for value in list(self.resident):
            uses = self.uses[value]
            if (not uses or uses[-1] <= self.position) and not self._is_pinned(value):
                del self.resident[value]

    def _next_use(self, value: Register) -> int:
        uses = self.uses[value]
        return uses[min(bisect_left(uses, self.position), len(uses) - 1)]

    def _make_room(self, words: int, needed: set[Register], cause: Instruction) -> None:
        excess = sum(value.width for value in self.resident) + words - self.limit
        if excess <= 0:
            return
        victims = [v for v in self.resident if v not in needed and v not in self.carried and not self._is_pinned(v)]
        for victim in sorted(victims, key=self._next_use, reverse=True):
            if excess > 0 and self._can_come_back(victim, cause):
                del self.resident[victim]
                excess -= victim.width

    def _can_come_back(self, value: Register, cause: Instruction) -> bool:
        """Shelves the value if that is what it takes."""
        definer = self.nest.code[self.ranges[value.whole].start]
        can_be_remade = definer.alias == KERNARG_ALIAS or (definer.opcode in _MOVES and not definer.reads())
        if can_be_remade or value.whole in self.lanes:
            return True
        if (lanes := self.shelves.take(value.width, *self.ranges[value])) is None:
            return False
        self.lanes[value] = lanes
        self.home[value].code += [self.shelves.write(lane, word, cause) for lane, word in zip(lanes, value.words())]
        return True

    def _reload(self, register: Register, cause: Instruction) -> None:
        definer, code = self.nest.code[self.ranges[register.whole].start], self.scopes[-1].code
        result, load = Register(SGPR, register.width), f"s_load_{dwords(register.width)}"
        if register.whole in self.lanes:
            lanes = self.lanes[register.whole][register.start :][: register.width]
            reads = [self.shelves.read(lane, cause) for lane in lanes]
            code += [*reads, cause.derive("tuple", [result], *(read.results[0] for read in reads))]
        elif definer.opcode.unit is Unit.SMEM and available(load, self.target):
            code.append(cause.derive(load, [result], *definer.operands))
            code[-1].modifiers["offset"], code[-1].alias = definer.number("offset") + 4 * register.start, KERNARG_ALIAS
        else:
            whole = Register(SGPR, register.whole.width)
            code.append(replace(definer, results=[whole], operands=list(definer.operands), comments=()))
            code.append(cause.derive("tuple", [result], whole.slice(register.start, register.width)))
        self.resident[register], self.home[result] = result, self.scopes[-1]
