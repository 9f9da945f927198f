"""Pads with `s_nop` wherever, on some path, gfx9 would have too few wait states between two instructions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from ...core.targets import Feature, Target
from ..isa.opcodes import OPCODES, Trait, Unit
from ..machine import SGPR, Instruction, MachineKernel, Register
from .flow import insert_on_every_path
from .hazards import is_double_mfma, late_read, longest_distance, read_distance, write_distance

_NOP, _DOUBLE_FMA = OPCODES["s_nop"], OPCODES["v_fma_f64"]
_LONGEST_NOP = 16
_HORIZON = 20
"""No rule reaches further."""
_VGPR_HORIZON = 3
"""Nor does any rule on a VGPR that no MFMA wrote."""
_DOUBLE_MFMA_TO_FMA = 2
_VECTOR_UNITS = (Unit.VALU, Unit.VMEM, Unit.LDS)


class _Event(Enum):
    """What has a time, and may be in the future."""

    STORE_HAS_READ = auto()
    DOUBLE_FMA_MAY_ISSUE = auto()
    FRAGMENT_BEGAN = auto()


class _Write(NamedTuple):
    location: int
    writer: Instruction


class _LateRead(NamedTuple):
    location: int


class _InClause(NamedTuple):
    """A register that the current clause reads or writes. A clause is a row of accesses of one unit."""

    location: int
    unit: Unit
    is_written: bool


_Fact = _Event | _Write | _LateRead | _InClause
"""Its age is in wait states."""


def pad_hazards(kernel: MachineKernel) -> None:
    if any(kernel.target.wait_states):
        unknown: dict[_Fact, int] = {_Event.FRAGMENT_BEGAN: 0}
        resume = partial(_Padder, kernel.target)
        kernel.instructions = insert_on_every_path(kernel.instructions, resume, kernel.surroundings and unknown)


class _Padder:
    def __init__(self, target: Target, facts: Mapping[_Fact, int]) -> None:
        self.target = target
        self.now = 0
        """The wait states so far in this block."""
        self.times: dict[_Event, int] = {}
        self.writes: defaultdict[int, list[tuple[Instruction, int]]] = defaultdict(list)
        """For each register, its recent writers and the times just after them."""
        self.read_until: dict[int, int] = {}
        self.clause: set[_InClause] = set()
        for fact, age in facts.items():
            match fact:
                case _Event():
                    self.times[fact] = -age
                case _Write(location, writer):
                    self.writes[location].append((writer, -age))
                case _LateRead(location):
                    self.read_until[location] = -age
                case _InClause():
                    self.clause.add(fact)

    def facts(self) -> dict[_Fact, int]:
        times: dict[_Fact, int] = dict.fromkeys(self.clause, self.now)
        times.update(self.times.items())
        times.update((_LateRead(location), time) for location, time in self.read_until.items())
        times.update((_Write(n, writer), time) for n, writers in self.writes.items() for writer, time in writers)
        return {fact: self.now - time for fact, time in times.items() if self.now - time < _HORIZON}

    def step(self, issue: Sequence[Instruction]) -> list[Instruction]:
        [instruction] = issue
        if instruction.opcode.unit is Unit.PSEUDO:
            return []
        ready = self.now + self._must_end_clause(instruction)
        if instruction.opcode.unit in _VECTOR_UNITS:
            ready = max(ready, self._after_writes(instruction), self._after_unknown_code(instruction))
        nops = self._pad_until(ready, instruction)
        self._record(instruction)
        return nops

    def settle(self, last: Instruction) -> list[Instruction]:
        ready = [
            self.now + bool(self.clause),
            self.times.get(_Event.DOUBLE_FMA_MAY_ISSUE, 0),
            *self.read_until.values(),
        ]
        for location, writers in self.writes.items():
            for writer, time in writers:
                [result] = [result for result in writer.results if location in result.locations()]
                ready.append(time + longest_distance(writer, result, self.target))
        return self._pad_until(max(ready), last)

    def _pad_until(self, ready: int, cause: Instruction) -> list[Instruction]:
        if ready <= self.now:
            return []
        nops = [cause.derive("s_nop", [], min(n, _LONGEST_NOP) - 1) for n in range(ready - self.now, 0, -_LONGEST_NOP)]
        self.now, self.clause = ready, set()
        return nops

    def _after_writes(self, instruction: Instruction) -> int:
        """When it may issue, given who else wrote or still reads its registers."""
        target, opcode = self.target, instruction.opcode
        ready = self.times.get(_Event.DOUBLE_FMA_MAY_ISSUE, 0) if opcode is _DOUBLE_FMA else 0
        reads = list(instruction.operands)
        if not instruction.tied and (instruction.is_dpp or opcode.has(Trait.TIED)):
            reads.append(instruction.results[0])
        for index, operand in enumerate(reads):
            if isinstance(operand, Register):
                for writer, time in self._recent_writers(operand):
                    ready = max(ready, time + read_distance(writer, instruction, index, target))
        if instruction.results and (result := instruction.results[0]).file is not SGPR:
            for writer, time in self._recent_writers(result):
                ready = max(ready, time + write_distance(writer, instruction, target))
            being_read = max([self.read_until.get(location, 0) for location in result.locations()])
            # An MFMA may overwrite another's accumulator at once, but not a store's data.
            ready = max(ready, min(being_read, self.times.get(_Event.STORE_HAS_READ, 0)) if opcode.mfma else being_read)
        return ready

    def _recent_writers(self, register: Register) -> set[tuple[Instruction, int]]:
        recent, writes = self.now - _HORIZON, self.writes
        return {write for location in register.locations() for write in writes.get(location, ()) if write[1] > recent}

    def _after_unknown_code(self, instruction: Instruction) -> int:
        """When a fragment's instruction may issue, if any VALU instruction or store came just before it."""
        began, states = self.times.get(_Event.FRAGMENT_BEGAN), self.target.wait_states
        if began is None:
            return 0
        if instruction.opcode.unit is Unit.VMEM or instruction.crosses_lanes:
            return began + states.sgpr_to_memory  # `v_cmpx` may have written `exec`.
        return began + max(states.dot_product, states.wide_store, states.sgpr_to_valu)

    def _is_replayed(self, unit: Unit) -> bool:
        return unit in (Unit.SMEM, Unit.VMEM) and self.target.has(Feature.XNACK_REPLAY)

    def _must_end_clause(self, access: Instruction) -> bool:
        """A page fault replays a whole clause, so one with a load may neither store nor overwrite an input."""
        if not self._is_replayed(access.opcode.unit):
            return False
        if self.times.get(_Event.FRAGMENT_BEGAN) == self.now:
            return True
        if not any(member.is_written and member.unit is access.opcode.unit for member in self.clause):
            return False
        clause = self.clause | _clause_members(access)
        overwrites = any(member.is_written and member._replace(is_written=False) in clause for member in clause)
        return overwrites or access.opcode.has(Trait.STORE)

    def _record(self, instruction: Instruction) -> None:
        opcode = instruction.opcode
        self.now += 1
        if opcode is _NOP:
            assert isinstance(instruction.operands[0], int)
            self.now += instruction.operands[0]
        now = self.now
        if opcode.unit in _VECTOR_UNITS:
            for result in instruction.results:
                for location in result.locations():
                    recent = [write for write in self.writes[location] if _outlasts(write, instruction, now)]
                    self.writes[location] = [*recent, (instruction, now)]
            if late := late_read(instruction, self.target):
                for location in late[0].locations():
                    self.read_until[location] = max(self.read_until.get(location, 0), now + late[1])
                if not opcode.mfma:
                    self.times[_Event.STORE_HAS_READ] = now + late[1]
            if is_double_mfma(instruction):
                self.times[_Event.DOUBLE_FMA_MAY_ISSUE] = now + _DOUBLE_MFMA_TO_FMA
        if self._is_replayed(opcode.unit):
            self.clause = {member for member in self.clause if member.unit is opcode.unit} | _clause_members(
                instruction
            )
        elif self.clause:
            self.clause = set()


def _outlasts(write: tuple[Instruction, int], later: Instruction, now: int) -> bool:
    """Whether a write may still matter after a later one to the same register."""
    writer, time = write
    return now - time < (_HORIZON if writer.opcode.mfma and not later.opcode.mfma else _VGPR_HORIZON)


def _clause_members(access: Instruction) -> set[_InClause]:
    reads = [operand for operand in access.operands[: len(access.opcode.operands)] if isinstance(operand, Register)]
    return {
        _InClause(location, access.opcode.unit, is_written)
        for registers, is_written in ((reads, False), (access.results, True))
        for register in registers
        for location in register.locations()
    }
