"""Inserts what allocated code needs on every path, such as waits.

A tracker follows one block, from a label to the next, and says what must stand before each instruction. What it
knows crosses an edge as facts with ages, such as "v3 is being loaded, and two accesses are younger". A label takes
every fact that any edge brings, with its least age, which is always the most demanding. Facts are finite and ages
only fall, so the blocks settle; each keeps the code of its last visit.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Protocol, TypeVar

from ..isa.opcodes import OPCODES
from ..machine import LABEL, Instruction, issues
from .labels import destination

_Fact = TypeVar("_Fact", bound=Hashable)

_NEVER_GO_ON = (OPCODES["s_branch"], OPCODES["s_endpgm"])


class Tracker(Protocol[_Fact]):
    def step(self, issue: Sequence[Instruction]) -> Iterable[Instruction]:
        """Passes an instruction, a pair or a label, and gives what must come before it."""

    def facts(self) -> dict[_Fact, int]:
        """What the next block must know."""

    def settle(self, last: Instruction) -> Iterable[Instruction]:
        """What a fragment must end with, so that any code may follow."""


def insert_on_every_path(
    code: Sequence[Instruction],
    resume: Callable[[Mapping[_Fact, int]], Tracker[_Fact]],
    surroundings: Mapping[_Fact, int] | None,
) -> list[Instruction]:
    """`surroundings` is what the code before a fragment may have left, or None for a kernel."""
    blocks = _blocks(code)
    following = {block[-1].number("id"): index for index, block in enumerate(blocks[:-1], 1)}
    entries: list[dict[_Fact, int]] = [dict(surroundings or {}), *({} for _ in blocks[1:])]
    outputs: list[list[Instruction]] = [[] for _ in blocks]
    unsettled = set(range(len(blocks)))

    def reach(index: int, facts: dict[_Fact, int]) -> None:
        entry = entries[index]
        if news := {fact: age for fact, age in facts.items() if fact not in entry or age < entry[fact]}:
            entry.update(news)
            unsettled.add(index)

    while unsettled:
        index = min(unsettled)
        unsettled.remove(index)
        tracker, goes_on = resume(entries[index]), True
        output = outputs[index] = []
        for issue in issues(blocks[index]):
            output += tracker.step(issue)
            output += issue
            if (number := destination(issue[0])) is not None:
                reach(following[number], tracker.facts())
            goes_on = goes_on and issue[0].opcode not in _NEVER_GO_ON
        if index + 1 < len(blocks) and goes_on:
            reach(index + 1, tracker.facts())
        elif index + 1 == len(blocks) and surroundings is not None and code:
            output += tracker.settle(code[-1])
    return [instruction for output in outputs for instruction in output]


def _blocks(code: Sequence[Instruction]) -> list[Sequence[Instruction]]:
    """Each but the last ends with the next one's label, so that code can be put on the way in from above."""
    ends = [position + 1 for position, instruction in enumerate(code) if instruction.opcode is LABEL]
    return [code[start:end] for start, end in zip([0, *ends], [*ends, len(code)])]
