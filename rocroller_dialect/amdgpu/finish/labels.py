"""Labels and the branches to them, however far apart they are.

A branch reaches 128 KiB. A further one hops from island to island, which takes no register and leaves SCC alone:

    s_cbranch_scc0 1            s_cbranch_scc0 3
    ...                         ...
                           =>   s_branch 2
                                3: s_branch 1
                                2: ...
    1:                          1:
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import count

from ..isa.opcodes import Trait, Unit
from ..machine import LABEL, Instruction, MachineKernel

REACH = 3500
"""In instructions. Each, with the waits that it may yet be given, takes at most 36 bytes."""
_ISLANDS_APART = 3000


def label(cause: Instruction, number: int) -> Instruction:
    return Instruction(LABEL, [], [], {"id": number}, place=cause.place)


def branch(cause: Instruction, mnemonic: str, number: int) -> Instruction:
    instruction = cause.derive(mnemonic, [])
    instruction.modifiers["to"] = number
    return instruction


def destination(instruction: Instruction) -> int | None:
    """The label that an instruction may go to."""
    return instruction.number("to") if instruction.opcode.has(Trait.BRANCH) and "to" in instruction.modifiers else None


def label_positions(code: Sequence[Instruction]) -> dict[int, int]:
    return {instruction.number("id"): n for n, instruction in enumerate(code) if instruction.opcode is LABEL}


def loops(code: Sequence[Instruction]) -> dict[int, range]:
    """For each label that a later instruction branches to, the positions from there to the last that does."""
    positions = label_positions(code)
    found = {}
    for position, instruction in enumerate(code if positions else ()):
        if (number := destination(instruction)) is not None and positions[number] < position:
            found[number] = range(positions[number], position + 1)
    return found


def shorten_branches(kernel: MachineKernel) -> None:
    code = kernel.instructions
    if len(code) <= REACH:
        return
    real = [n for n, instruction in enumerate(code) if instruction.opcode.unit is not Unit.PSEUDO]
    # Skipping to the end only saves time, so a far skip is left out.
    far_skips = {code[n] for n in real[:-REACH] if code[n].branches_to_end}
    sites = [n - code[n - 1].paired for n in real[_ISLANDS_APART::_ISLANDS_APART]]
    positions = label_positions(code)
    fresh = count(max(positions, default=0) + 1)
    islands: dict[int, list[Instruction]] = {site: [] for site in sites}
    for position in real:
        number = destination(code[position])
        if number is None or abs(bisect_right(real, positions[number]) - bisect_right(real, position)) <= REACH:
            continue
        goal = positions[number]
        crossed = [site for site in sites if min(position, goal) < site <= max(position, goal)]
        for site in sorted(crossed, key=lambda site: abs(site - goal)):
            hop = next(fresh)
            islands[site] += label(code[position], hop), branch(code[position], "s_branch", number)
            number = hop
        code[position].modifiers["to"] = number
    kernel.instructions = []
    for position, instruction in enumerate(code):
        if hops := islands.get(position):
            beyond = next(fresh)
            kernel.instructions += branch(instruction, "s_branch", beyond), *hops, label(instruction, beyond)
        if instruction not in far_skips:
            kernel.instructions.append(instruction)
