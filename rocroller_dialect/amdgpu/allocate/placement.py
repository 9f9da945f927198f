"""Gives each group the lowest registers that are free throughout its life and cost no wait or pairing."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ...core.targets import Feature
from ..dual import bank_conflicts
from ..isa.opcodes import Unit
from ..machine import SGPR, VGPR, File, MachineKernel, Register
from ..nesting import Nest
from .groups import Group, Groups
from .timeline import Timeline

_NEVER = 2**62
_BANKS = 4


class Placement:
    """The registers of one file. `numbers` is complete unless it `failed`."""

    def __init__(self, kernel: MachineKernel, groups: Groups, file: File, *, wide_first: bool, choosy: bool) -> None:
        self.numbers: dict[Register, int] = {}
        self.lifetimes = groups.lifetimes
        self.failed = False
        self.top = 0
        """One more than the highest register taken."""
        self._usable = groups.usable[file]
        self._bases = sorted(self._usable)
        self._taken: defaultdict[int, Timeline] = defaultdict(lambda: Timeline([]))
        self._preference = _Preference()
        if choosy and file is SGPR and kernel.target.has(Feature.ALU_WAITS):
            self._preference = _UnreadPairs(self.lifetimes.nest)
        elif choosy and file is VGPR and kernel.target.has(Feature.DUAL_ISSUE):
            self._preference = _Banks(kernel, self)

        self._take(groups.fixed[file], 0)
        floating = groups.floating(file)
        if wide_first:
            floating.sort(key=lambda group: -len(group.words))
        for group in floating:
            base = self._preference.choose(group, self._free_bases(group))
            if base is None:
                self.failed = True
                return
            self._take(group, base)

    def _free_bases(self, group: Group) -> Iterator[int]:
        taken, usable, words = self._taken, self._usable, group.words.items()
        lowest = min(group.words)
        for first in self._bases:
            base = first - lowest
            if base % group.alignment == group.remainder:
                for index, timeline in words:
                    if base + index not in usable or not taken[base + index].admits(timeline):
                        break
                else:
                    yield base

    def _take(self, group: Group, base: int) -> None:
        for index, timeline in group.words.items():
            self._taken[base + index].add(timeline)
            self.top = max(self.top, base + index + 1)
        for member, offset in group.members.items():
            self.numbers[member] = base + offset
        self._preference.take(group, base)


class _Preference:
    """Picks among the free places. This one takes the lowest."""

    def choose(self, group: Group, bases: Iterator[int]) -> int | None:
        return next(bases, None)

    def take(self, group: Group, base: int) -> None:
        """Notes that a group has been placed."""


class _UnreadPairs(_Preference):
    """Prefers SGPR pairs that no VALU instruction has read: a write to any other needs `s_wait_alu`."""

    def __init__(self, nest: Nest) -> None:
        self.reads: defaultdict[Register, list[tuple[Register, int]]] = defaultdict(list)
        self.writes: dict[Register, int] = {}
        self.first_read: dict[int, int] = {}
        """For each pair, when VALU first reads it."""
        for index, instruction in enumerate(nest.code):
            unit = instruction.opcode.unit
            if unit is Unit.VALU:
                loop = nest.outermost_loop(-1, index)  # There a read comes before every write of the next trip.
                for register in instruction.reads():
                    self.reads[register.whole].append((register, loop.opening if loop else index))
            if unit is not Unit.SMEM:
                self.writes.update(dict.fromkeys(instruction.results, index))

    def choose(self, group: Group, bases: Iterator[int]) -> int | None:
        writes = [(o, m.width, self.writes[m]) for m, o in group.members.items() if m in self.writes]
        first = None
        for base in bases:
            first = base if first is None else first
            if all(
                self.first_read.get((base + offset + word) // 2, _NEVER) > time
                for offset, width, time in writes
                for word in range(width)
            ):
                return base
        return first

    def take(self, group: Group, base: int) -> None:
        for member, offset in group.members.items():
            for register, time in self.reads.get(member, ()):
                for word in range(register.start, register.start + register.width):
                    pair = (base + offset + word) // 2
                    self.first_read[pair] = min(self.first_read.get(pair, _NEVER), time)


class _Banks(_Preference):
    """Prefers VGPRs in banks that let the halves of a proposed pair issue together."""

    def __init__(self, kernel: MachineKernel, placement: Placement) -> None:
        self.placement = placement
        self.apart: defaultdict[Register, list[tuple[Register, Register, int]]] = defaultdict(list)
        for first, second in pairwise(kernel.instructions):
            if first.paired:
                for one, other, banks in bank_conflicts(first, second):
                    self.apart[one.whole].append((one, other, banks))
                    self.apart[other.whole].append((other, one, banks))

    def choose(self, group: Group, bases: Iterator[int]) -> int | None:
        numbers = self.placement.numbers
        clashes = [
            (numbers[other.whole] + other.start - offset - own.start, banks)
            for member, offset in group.members.items()
            for own, other, banks in self.apart.get(member, ())
            if other.whole in numbers
        ]
        if not clashes:
            return next(bases, None)
        near = takewhile(lambda base: base < self.placement.top + _BANKS, bases)
        return min(near, key=lambda base: sum((base - b) % banks == 0 for b, banks in clashes), default=None)
