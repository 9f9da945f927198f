"""Coalescing: values that must or should share registers form a group, which is then placed as one."""

from ...core.targets import Target
from ..legalize.operands import alignment
from ..machine import TUPLE, File, Register
from .lifetimes import Lifetimes, is_special
from .timeline import Timeline

_SMALL_GROUP = 4
"""A group may grow this wide by overlapping tuples. Beyond that, only a tuple's own width counts."""


class Group:
    """Values at fixed distances from a base register."""

    __slots__ = ("alignment", "file", "is_fixed", "members", "remainder", "words")

    def __init__(self, file: File, alignment: int = 1, *, is_fixed: bool = False) -> None:
        self.file = file
        self.alignment = alignment
        self.remainder = 0
        """The base modulo `alignment`."""
        self.is_fixed = is_fixed
        """Whether the base is register 0. All values with a given place form one such group."""
        self.members: dict[Register, int] = {}
        self.words: dict[int, Timeline] = {}


class Groups:
    def __init__(self, lifetimes: Lifetimes, usable: dict[File, set[int]], target: Target) -> None:
        self.lifetimes, self.usable = lifetimes, usable
        self.fixed = {file: Group(file, is_fixed=True) for file in File}
        self.of: dict[Register, Group] = {}
        for register in lifetimes.starts:
            if is_special(register):
                continue
            if register.number is None:
                group, base = Group(register.file, alignment(register, target)), 0
            else:
                group, base = self.fixed[register.file], register.number
            group.members[register] = base
            for word, timeline in enumerate(lifetimes.timelines(register), base):
                if word in group.words:
                    group.words[word].add(timeline)
                else:
                    group.words[word] = timeline
            self.of[register] = group
        for result, old in lifetimes.in_place:
            joined = self._join(result, 0, old)
            assert joined

    def coalesce(self) -> None:
        """Computes the parts of tuples in place, wherever nothing else needs those registers. Inner loops go first."""
        nest = self.lifetimes.nest
        positions = [position for position, instruction in enumerate(nest.code) if instruction.opcode is TUPLE]
        for position in sorted(positions, key=nest.weight, reverse=True):
            gathering, word = nest.code[position], 0
            [result] = gathering.results
            for part in () if is_special(result) else gathering.operands:
                if isinstance(part, Register) and not is_special(part):
                    self._join(result, word, part)
                word += part.width if isinstance(part, Register) else 1

    def floating(self, file: File) -> list[Group]:
        """The groups that are still to be placed, in the order of their first definitions."""
        return [group for group in dict.fromkeys(self.of.values()) if group.file is file and not group.is_fixed]

    def _join(self, result: Register, word: int, part: Register) -> bool:
        """Tries to put `part` at `word` of `result`."""
        kept, moved = self.of[result], self.of[part.whole]
        shift = kept.members[result] + word - moved.members[part.whole] - part.start
        if kept is moved:
            return shift == 0
        if moved.is_fixed or (not kept.is_fixed and len(moved.members) > len(kept.members)):
            kept, moved, shift = moved, kept, -shift
        if not self._fits(kept, moved, shift):
            return False
        for index, timeline in moved.words.items():
            if index + shift in kept.words:
                kept.words[index + shift].add(timeline)
            else:
                kept.words[index + shift] = timeline
        for member, offset in moved.members.items():
            kept.members[member], self.of[member] = offset + shift, kept
        if moved.alignment > kept.alignment:
            kept.alignment, kept.remainder = moved.alignment, (moved.remainder - shift) % moved.alignment
        return True

    def _fits(self, kept: Group, moved: Group, shift: int) -> bool:
        if kept.file is not moved.file:
            return False
        shifted = [index + shift for index in moved.words]
        if kept.is_fixed:
            usable = self.usable[kept.file]
            if (shift - moved.remainder) % moved.alignment or not all(i in usable or i in kept.words for i in shifted):
                return False
        else:
            if (kept.remainder + shift - moved.remainder) % min(kept.alignment, moved.alignment):
                return False
            if len({*shifted, *kept.words}) > max(len(kept.words), len(moved.words), _SMALL_GROUP):
                return False
        return all(
            index + shift not in kept.words or kept.words[index + shift].admits(timeline)
            for index, timeline in moved.words.items()
        )
