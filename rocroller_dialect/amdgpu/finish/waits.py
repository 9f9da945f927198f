"""Waits for accesses, as late and as seldom as possible: each wait costs an issue cycle.

Vector and LDS accesses each finish in order, so a wait says how many younger ones may still be in flight:

    global_load_dword v1, ...           global_load_dword v1, ...
    loop:                               loop:
    global_load_dword v2, ...      =>   global_load_dword v2, ...
    v_add_f32 v0, v0, v1                s_waitcnt vmcnt(1)
    global_load_dword v1, ...           v_add_f32 v0, v0, v1
    ...                                 ...
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ...core.targets import Feature, Target
from ..isa.opcodes import OPCODES, Counter, Space, Trait, Unit
from ..machine import KERNARG_ALIAS, LABEL, LIVE_OUT, Instruction, MachineKernel, Register
from .flow import insert_on_every_path
from .labels import loops
from .wait_syntax import awaited_counts, largest_count, spell_waits

_ARRIVALS = (OPCODES["s_barrier"], OPCODES["s_barrier_signal"])
_LDS_HORIZON = 8


class _Memory(NamedTuple):
    """Stands, among registers, for the memory that an access in flight has yet to read or write."""

    alias: int | None = None


_Subject = int | _Memory
_Fact = tuple[Counter, _Subject]
"""Its age is the number of younger accesses on that counter."""


class _Access(NamedTuple):
    number: int
    """Its place in the queue of its counter."""
    time: int | None = None
    """When it was issued, if that was in this block and the block reads its result."""


class _Outlook:
    """What lies ahead of an instruction, whichever way it was reached."""

    def __init__(self, code: Sequence[Instruction]) -> None:
        self.read_in_block: set[Instruction] = set()
        """The loads whose results are read before the next label."""
        read: set[int] = set()
        for instruction in reversed(code):
            if instruction.opcode is LABEL:
                read.clear()
            elif instruction.opcode.unit is not Unit.PSEUDO or instruction.opcode is LIVE_OUT:
                if instruction.is_load and not read.isdisjoint(instruction.results[0].locations()):
                    self.read_in_block.add(instruction)
                read.update(_locations(instruction.reads()))
        self.awaited_before: dict[int, set[int]] = {}
        """For the label of each loop, the registers that it uses."""
        for number, positions in loops(code).items():
            body = [code[n] for n in positions if code[n].opcode.unit is not Unit.PSEUDO]
            used = _locations([register for i in body for register in (*i.reads(), *i.results)])
            self.awaited_before[number] = set(used)


def insert_waits(kernel: MachineKernel) -> None:
    resume = partial(_Counters, kernel.target, _Outlook(kernel.instructions))
    nothing: dict[_Fact, int] = {}
    kernel.instructions = insert_on_every_path(kernel.instructions, resume, kernel.surroundings and nothing)


def _locations(registers: Sequence[Register]) -> list[int]:
    return [location for register in registers for location in register.locations()]


class _Counters:
    def __init__(self, target: Target, outlook: _Outlook, facts: Mapping[_Fact, int]) -> None:
        self.target, self.outlook = target, outlook
        self.is_split = target.has(Feature.GFX12_ENCODING)
        """Whether each kind of access has a counter of its own, and loads may land out of order."""
        self.time = 0
        self.issued = dict.fromkeys(Counter, 0)
        self.pending: dict[Counter, dict[_Subject, _Access]] = {counter: {} for counter in Counter}
        for (counter, subject), younger in facts.items():
            self.pending[counter][subject] = _Access(-younger)

    def facts(self) -> dict[_Fact, int]:
        return {
            (counter, subject): self._younger(counter, access)
            for counter, accesses in self.pending.items()
            for subject, access in accesses.items()
        }

    def step(self, issue: Sequence[Instruction]) -> list[Instruction]:
        head = issue[0]
        if head.opcode is LABEL:
            return self._wait(self._before_loop(head), head)
        if head.opcode in _ARRIVALS:
            return self._wait(self._before_barrier(head), head)
        if head.opcode.unit is Unit.CONTROL:
            self._pass(head)
        if head.opcode.unit in (Unit.CONTROL, Unit.PSEUDO):
            return []
        self.time += 1
        waits = self._wait(self._before_use(issue), head) if any(self.pending.values()) else []
        if head.opcode.counter is not None:
            self._record(head, head.opcode.counter)
        return waits

    def settle(self, last: Instruction) -> list[Instruction]:
        return self._wait([(counter, subject) for counter, subject in self.facts() if isinstance(subject, int)], last)

    def _before_use(self, issue: Sequence[Instruction]) -> list[_Fact]:
        head = issue[0]
        read = _locations([r for i in issue for r in i.operands[: len(i.opcode.operands)] if isinstance(r, Register)])
        written = _locations([result for instruction in issue for result in instruction.results])
        needed: list[_Fact] = []
        for counter, accesses in self.pending.items():
            if accesses:
                lands_in_order = counter is head.opcode.counter and self._lands_in_order(counter)
                needed += [(counter, n) for n in (read if lands_in_order else read + written) if n in accesses]
        if head.opcode.space is Space.GLOBAL and head.opcode.has(Trait.STORE):  # It could overtake a scalar load.
            needed += self._scalar_loads(head.alias)
        return needed

    def _lands_in_order(self, counter: Counter) -> bool:
        return counter is Counter.LDS or (counter is Counter.LOAD and not self.is_split)

    def _scalar_loads(self, alias: int | None) -> Iterator[_Fact]:
        """Those in flight that may read memory of this class."""
        for subject in self.pending[Counter.SCALAR]:
            if isinstance(subject, _Memory) and (alias is None or subject.alias in (alias, None)):
                yield Counter.SCALAR, subject

    def _before_barrier(self, arrival: Instruction) -> list[_Fact]:
        """On gfx9 the waves share one cache, which takes their vector accesses in order."""
        counters = [Counter.LDS]
        needed: list[_Fact] = []
        if "global_memory" in arrival.modifiers:
            counters += [Counter.LOAD, Counter.STORE] if self.is_split else []
            needed += self._scalar_loads(None)
        return needed + [(counter, _Memory()) for counter in counters if _Memory() in self.pending[counter]]

    def _before_loop(self, label: Instruction) -> list[_Fact]:
        """What was loaded before a loop is awaited once, there, so that the waits within count only its own accesses.

        A scalar load would also spoil the counts of LDS.
        """
        used = self.outlook.awaited_before.get(label.number("id"))
        if used is None:
            return []
        return [(counter, subject) for counter, subject in self.facts() if subject in used or counter is Counter.SCALAR]

    def _wait(self, needed: list[_Fact], user: Instruction) -> list[Instruction]:
        if not needed:
            return []
        counts = {
            counter: self._count(counter, [self.pending[c][subject] for c, subject in needed if c is counter], user)
            for counter in dict.fromkeys(counter for counter, _ in needed)
        }
        if not self.is_split and self.pending[Counter.SCALAR]:
            counts[Counter.SCALAR] = 0  # It is quick, so any wait covers it. It shares its counter with LDS.
        waits = spell_waits(counts, user, self.target)
        for wait in waits:
            self._pass(wait)
        return waits

    def _count(self, counter: Counter, needed: list[_Access], user: Instruction) -> int:
        if counter is Counter.SCALAR:  # They finish in any order.
            return 0
        last = max(needed, key=lambda access: access.number)
        # Between products a wait costs nothing, and one that is longer than it must be idles the matrix unit.
        if last.time is not None and not (counter is Counter.LDS and user.opcode.has(Trait.MATRIX)):
            # What was issued soon after arrives soon after, so this wait may as well cover it.
            horizon = last.time + (_LDS_HORIZON if counter is Counter.LDS else self.target.vector_load_latency * 3 // 4)
            soon = [other for other in self.pending[counter].values() if (other.time or horizon + 1) <= horizon]
            last = max(soon, key=lambda access: access.number)
        return self._younger(counter, last)

    def _younger(self, counter: Counter, access: _Access) -> int:
        return min(self.issued[counter] - access.number, largest_count(counter, self.target))

    def _pass(self, control: Instruction) -> None:
        """Forgets the accesses that an instruction has waited for."""
        for counter, count in awaited_counts(control).items():
            is_mixed = counter is Counter.LDS and not self.is_split and bool(self.pending[Counter.SCALAR])
            if count == 0:
                self.pending[counter] = {}
            elif counter is not Counter.SCALAR and not is_mixed and count <= largest_count(counter, self.target):
                finished = self.issued[counter] - count
                self.pending[counter] = {s: a for s, a in self.pending[counter].items() if a.number > finished}

    def _record(self, access: Instruction, counter: Counter) -> None:
        if counter is Counter.STORE and not self.is_split:
            counter = Counter.LOAD
        self.issued[counter] += 1
        number, pending = self.issued[counter], self.pending[counter]
        if access.results:
            load = _Access(number, self.time if access in self.outlook.read_in_block else None)
            pending.update(dict.fromkeys(access.results[0].locations(), load))
        if counter is Counter.SCALAR:
            if access.alias != KERNARG_ALIAS:
                pending[_Memory(access.alias)] = _Access(number)
        elif access.opcode.space is Space.LDS or (access.opcode.space is Space.GLOBAL and self.is_split):
            pending[_Memory()] = _Access(number)
