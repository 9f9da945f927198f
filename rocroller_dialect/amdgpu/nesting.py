"""The tree of loops and branches that the markers of a list of instructions stand for, and what follows from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from .machine import ELSE, IF, LOOP, MARKERS, File, Instruction, Operand, Register

_TRIPS = 8
"""What a loop is taken to run, where costs inside and outside it are compared."""


@dataclass(eq=False)
class Construct:
    """A loop or an `if`, by the positions of its markers."""

    markers: list[Instruction]
    parent: "Construct | None"
    opening: int
    middle: int = 0
    """The end of a loop's body, or of the first arm."""
    closing: int = 0
    depth: int = 0
    """How many loops are around its contents."""

    @property
    def is_loop(self) -> bool:
        return self.markers[0].opcode is LOOP

    @property
    def is_divergent(self) -> bool:
        return any(marker.guard is not None for marker in self.markers)

    @property
    def results(self) -> list[Register]:
        return self.markers[-1].results

    def carried(self) -> Iterator[tuple[Operand, ...]]:
        """For each result, all that is to be in its registers: init, parameter and yield, or both yields."""
        columns = [column for marker in self.markers for column in (marker.operands, marker.results) if column]
        return zip(*columns, strict=True)


class LiveRange(NamedTuple):
    """The positions of a value's definition, and of the last instruction that needs it."""

    start: int
    end: int


class Nest:
    """Where each instruction stands. A marker stands where its operands do: before it."""

    def __init__(self, code: Sequence[Instruction]) -> None:
        self.code = code
        self.constructs: list[Construct] = []
        self.of: dict[Instruction, Construct] = {}
        """Each marker's construct."""
        self.around: list[Construct | None] = []
        """For each position, and for the end, the innermost construct."""
        current: Construct | None = None
        for position in [position for position, instruction in enumerate(code) if instruction.opcode in MARKERS]:
            self.around += [current] * (position + 1 - len(self.around))
            current = self._pass(code[position], position, current)
        self.around += [None] * (len(code) + 1 - len(self.around))

    def _pass(self, marker: Instruction, position: int, current: Construct | None) -> Construct | None:
        """The construct that is open after a marker."""
        if marker.opcode in (LOOP, IF):
            depth = (current.depth if current else 0) + (marker.opcode is LOOP)
            self.of[marker] = opened = Construct([marker], current, position, depth=depth)
            self.constructs.append(opened)
            return opened
        assert current is not None
        self.of[marker] = current
        current.markers.append(marker)
        current.middle, current.closing = current.middle or position, position
        return current if marker.opcode is ELSE else current.parent

    def weight(self, position: int) -> int:
        """A guess at how often the instruction runs."""
        construct = self.around[position]
        return int(_TRIPS**construct.depth) if construct else 1

    def scope_end(self, position: int) -> int:
        """The marker that ends the body or arm in which a position lies. It also serves as that scope's name."""
        construct = self.around[position]
        if construct is None:
            return len(self.code)
        return construct.middle if position <= construct.middle else construct.closing

    def entered(self, since: int, position: int) -> Iterator[Construct]:
        """The constructs around `position` that were opened after `since`, innermost first."""
        construct = self.around[position]
        while construct is not None and construct.opening > since:
            yield construct
            construct = construct.parent

    def outermost_loop(self, since: int, position: int) -> Construct | None:
        """Of the loops around `position`, the first to be opened after `since`."""
        loops = [construct for construct in self.entered(since, position) if construct.is_loop]
        return loops[-1] if loops else None

    def needed_until(self, defined: int, read: int) -> int:
        """A value that a loop reads and did not make must last for every trip."""
        inner = self.around[read]
        if inner is None or inner.opening <= defined:
            return read
        loop = self.outermost_loop(defined, read)
        return loop.closing if loop else read

    def live_ranges(self) -> dict[Register, LiveRange]:
        """For each whole value. One that nobody reads ends where it starts."""
        starts: dict[Register, int] = {}
        ends: dict[Register, int] = {}
        for position, instruction in enumerate(self.code):
            for register in instruction.reads():
                whole = register.whole
                ends[whole] = max(ends[whole], self.needed_until(starts[whole], position))
            for result in instruction.results:
                starts[result] = ends[result] = position
        return {register: LiveRange(start, ends[register]) for register, start in starts.items()}

    def pressure(self, ranges: dict[Register, LiveRange], file: File) -> list[int]:
        """How many words of a file are live after each instruction."""
        changes = [0] * len(self.code)
        for register, (start, end) in ranges.items():
            if register.file is file:
                changes[start] += register.width
                changes[end] -= register.width
        return list(accumulate(changes))
