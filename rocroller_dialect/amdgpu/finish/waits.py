"""Waits for loads, as late and as seldom as possible: each wait costs an issue cycle."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from ...core.targets import Feature
from ..isa.opcodes import Trait, Unit
from ..machine import KERNARG_ALIAS, Instruction, MachineKernel, Register, issues

_LARGEST_COUNT = 62
_GFX9_COUNTERS = {Unit.VMEM: "vmcnt", Unit.SMEM: "lgkmcnt", Unit.LDS: "lgkmcnt"}
_GFX12_WAITS = {Unit.VMEM: "s_wait_loadcnt", Unit.SMEM: "s_wait_kmcnt", Unit.LDS: "s_wait_dscnt"}


class _Load(NamedTuple):
    instruction: Instruction
    number: int
    """Its place in the queue of vector accesses."""
    time: int


_time = attrgetter("time")


def insert_waits(kernel: MachineKernel) -> None:
    kernel.instructions = list(_Counters(kernel).run())


class _Counters:
    def __init__(self, kernel: MachineKernel) -> None:
        self.kernel = kernel
        self.is_split = kernel.target.has(Feature.GFX12_ENCODING)
        """Whether each kind of access has a counter of its own, and loads may finish out of order."""
        self.pending: dict[Unit, dict[int, _Load]] = {unit: {} for unit in _GFX12_WAITS}
        """For each unit, the load that has yet to fill each register."""
        self.issued = 0

    def run(self) -> Iterator[Instruction]:
        time = 0
        for issue in issues(self.kernel.instructions):
            head = issue[0]
            if head.opcode.unit is Unit.CONTROL:
                self._pass(head)
            elif head.opcode.unit is not Unit.PSEUDO:
                time += 1
                if any(self.pending.values()) and (needed := self._needed(issue)):
                    yield from self._wait(needed, head)
                self._record(head, time)
            yield from issue
        if self.kernel.surroundings is not None and any(self.pending.values()):
            youngest = {unit: max(loads.values(), key=_time) for unit, loads in self.pending.items() if loads}
            yield from self._wait(youngest, self.kernel.instructions[-1])

    def _needed(self, issue: Sequence[Instruction]) -> dict[Unit, _Load]:
        """For each unit, the youngest load that must have finished."""
        head = issue[0]
        reads = [r for i in issue for r in i.operands[: len(i.opcode.operands)] if isinstance(r, Register)]
        read = [location for register in reads for location in register.locations()]
        written = [location for i in issue for result in i.results for location in result.locations()]
        needed = {}
        for unit, loads in self.pending.items():
            if loads:
                lands_in_order = unit is Unit.VMEM is head.opcode.unit and not self.is_split
                hits = [
                    loads[location] for location in (read if lands_in_order else read + written) if location in loads
                ]
                if unit is Unit.SMEM and head.opcode.has(Trait.STORE):  # It could overtake a scalar load.
                    hits += [load for load in loads.values() if _may_overlap(load.instruction, head)]
                if hits:
                    needed[unit] = max(hits, key=_time)
        return needed

    def _wait(self, needed: dict[Unit, _Load], user: Instruction) -> Iterator[Instruction]:
        counts = dict.fromkeys(needed, 0)  # Only vector loads finish in order.
        if load := needed.get(Unit.VMEM):
            # Loads that were issued soon after arrive soon after, so this wait may as well cover them.
            horizon = load.time + self.kernel.target.vector_load_latency * 3 // 4
            last = max(other.number for other in self.pending[Unit.VMEM].values() if other.time <= horizon)
            counts[Unit.VMEM] = min(self.issued - last, _LARGEST_COUNT)
        if self.is_split:
            waits = [user.derive(_GFX12_WAITS[unit], [], count) for unit, count in counts.items()]
        else:
            waits = [user.derive("s_waitcnt", [])]
            waits[0].modifiers = {_GFX9_COUNTERS[u]: counts.get(u, 0) for u in self.pending if self._joins(u, counts)}
        for wait in waits:
            self._pass(wait)
            yield wait

    def _joins(self, unit: Unit, counts: dict[Unit, int]) -> bool:
        """Scalar and LDS loads are quick, so any wait covers them."""
        return unit in counts or (unit is not Unit.VMEM and bool(self.pending[unit]))

    def _pass(self, control: Instruction) -> None:
        """Forgets the loads that an instruction has waited for."""
        for unit, loads in self.pending.items():
            is_its_wait = control.opcode.mnemonic == _GFX12_WAITS[unit]
            count = control.operands[0] if is_its_wait else control.modifiers.get(_GFX9_COUNTERS[unit])
            if count == 0:
                loads.clear()
            elif unit is Unit.VMEM and isinstance(count, int) and count <= _LARGEST_COUNT:
                self.pending[unit] = {r: load for r, load in loads.items() if self.issued - load.number < count}

    def _record(self, instruction: Instruction, time: int) -> None:
        unit = instruction.opcode.unit
        if unit is Unit.VMEM and (instruction.results or not self.is_split):
            self.issued += 1
        if instruction.is_load:
            load = _Load(instruction, self.issued, time)
            self.pending[unit].update(dict.fromkeys(instruction.results[0].locations(), load))


def _may_overlap(load: Instruction, store: Instruction) -> bool:
    return load.alias != KERNARG_ALIAS and (load.alias == store.alias or None in (load.alias, store.alias))
