"""Pairs of simple VALU instructions that gfx12 issues as one: `v_dual_a ... :: v_dual_b ...`.

Before allocation, independent instructions are brought together and marked, so that the allocator picks
banks that suit them. After it, a mark stays only if the registers allow.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, zip_longest

from ..core.targets import Feature, Target
from .isa.constants import inline_name
from .isa.opcodes import OPCODES, Unit
from .isa.opcodes.vector import SECOND_IN_PAIR
from .legalize.operands import commute
from .machine import LABEL, SGPR, TUPLE, VCC, VGPR, Instruction, MachineKernel, Operand, Register, is_vgpr, issues
from .nesting import Nest
from .schedule.runs import find_successors

_REACH = 32
"""How far an instruction moves to meet its partner."""
_FMA, _FMAC, _FMAMK, _SELECT = (OPCODES[f"v_{n}"] for n in ("fma_f32", "fmac_f32", "fmamk_f32", "cndmask_b32"))


def _can_be_half(instruction: Instruction) -> bool:
    opcode, operands = instruction.opcode, instruction.operands
    if not (opcode.dual or opcode is _FMA) or instruction.modifiers or instruction.flags:
        return False
    return len(operands) == 1 or is_vgpr(operands[2 if opcode is _FMAMK else 1])


def _can_pair(first: Instruction, second: Instruction, target: Target) -> bool:
    """Whether two independent instructions could be a pair, given the right VGPRs."""
    if first.opcode.mnemonic in SECOND_IN_PAIR and second.opcode.mnemonic in SECOND_IN_PAIR:
        return False
    sgprs: set[Register] = set()
    masks: set[Register] = set()
    literals = set()
    for instruction in (first, second):
        for operand, kind in zip(instruction.operands, instruction.opcode.operands):
            if isinstance(operand, Register) and operand.file is SGPR:
                (masks if kind.is_mask else sgprs).add(operand)
            elif isinstance(operand, int) and inline_name(operand, kind) is None:
                literals.add(operand)
    return len(literals) <= 1 and len(masks) <= 1 and len(sgprs) + len(masks) + len(literals) <= target.constant_bus


def can_issue_together(first: Instruction, second: Instruction, target: Target) -> bool:
    """Whether neighbours are a valid pair, as far as their registers are known."""
    halves = (first, second)
    if not target.has(Feature.DUAL_ISSUE) or not all(half.opcode.dual and _can_be_half(half) for half in halves):
        return False
    if second.paired or not _can_pair(first, second, target):
        return False
    if any(register.whole.number is None for half in halves for register in (*half.results, *half.reads())):
        return all(register.whole is not first.results[0] for register in second.reads())
    if any(half.opcode is _SELECT and half.reads()[-1].first != VCC for half in halves):
        return False
    written = first.results[0].locations()[0]
    if any(written in register.locations() for register in second.reads()):
        return False
    return all((one.first - other.first) % banks for one, other, banks in bank_conflicts(first, second))


def bank_conflicts(first: Instruction, second: Instruction) -> Iterator[tuple[Register, Register, int]]:
    """VGPRs of the two halves whose numbers must differ, modulo the third item."""
    yield first.results[0], second.results[0], 2
    for one, other, banks in zip(_ports(first), _ports(second), (4, 4, 2)):
        if isinstance(one, Register) and isinstance(other, Register) and one.file is other.file is VGPR:
            yield one, other, banks


def _ports(instruction: Instruction) -> list[Operand]:
    """What it reads through each of the three ports."""
    third = instruction.results if instruction.opcode in (_FMA, _FMAC) else instruction.operands[2:3]
    return [*instruction.operands[:2], *third]


def _either_way_round(halves: tuple[Instruction, Instruction], fits: Callable[[], bool]) -> bool:
    """Whether a pair fits as it is, or with the VGPRs of one half exchanged. If so it is left that way."""
    if fits():
        return True
    for half in halves:
        if half.opcode.swapped and _can_be_half(half) and is_vgpr(half.operands[0]):
            commute(half)
            if fits():
                return True
            commute(half)
    return False


def propose_pairs(kernel: MachineKernel) -> None:
    if kernel.target.has(Feature.DUAL_ISSUE):
        kernel.instructions = list(_with_accumulators(_Matcher(kernel).run()))


class _Matcher:
    def __init__(self, kernel: MachineKernel) -> None:
        self.code, self.target = kernel.instructions, kernel.target
        uses = Counter(register.whole for instruction in self.code for register in instruction.reads())
        nest = Nest(self.code)
        ranges = nest.live_ranges()
        self.loaded = {result for instruction in self.code if instruction.is_load for result in instruction.results}
        self.candidates: set[Instruction] = set()
        self.successors = find_successors(nest)
        self.homes: dict[Register, tuple[Register, int]] = {}
        """The tuple, and the word of it, in which each value will probably be computed."""
        for position, instruction in reversed(list(enumerate(self.code))):
            if instruction.opcode is TUPLE:
                whole, word = self._home(instruction.results[0])
                for part in instruction.operands:
                    if isinstance(part, Register):
                        self.homes[part.whole] = whole, word - part.start
                    word += part.width if isinstance(part, Register) else 1
            elif _can_be_half(instruction):
                # `v_fma_f32` pairs as `v_fmac_f32`, which overwrites its addend.
                addend = instruction.operands[-1]
                if instruction.opcode is not _FMA:
                    self.candidates.add(instruction)
                elif isinstance(addend, Register) and is_vgpr(addend) and uses[addend] == 1:
                    self.candidates.update([instruction] if ranges[addend].end == position else ())

    def _home(self, register: Register) -> tuple[Register, int]:
        whole, word = self.homes.get(register.whole, (register.whole, 0))
        return whole, word + register.start

    def _banks_may_differ(self, first: Instruction, second: Instruction) -> bool:
        homes = ((self._home(one), self._home(other), banks) for one, other, banks in bank_conflicts(first, second))
        return all(a[0] is not b[0] or (a[1] - b[1]) % banks for a, b, banks in homes)

    def _stays_in_place(self, moved: list[Instruction], passed: list[Instruction]) -> bool:
        """Whether no yield of a loop would be computed ahead of a reader of its parameter."""
        params = {word for instruction in moved for word in self.successors.get(instruction, ())}
        return not params or all(params.isdisjoint(r.words()) for instruction in passed for r in instruction.reads())

    def run(self) -> list[Instruction]:
        index = 0
        while index < len(self.code):
            if not (self.code[index] in self.candidates and self._find_partner(index)):
                index += 1
        return self.code

    def _find_partner(self, index: int) -> bool:
        """Rearranges the code from `index` to a partner: what the partner needs, the pair, and then the rest."""
        code = self.code
        first = code[index]
        dependent = set(first.results)
        passes_load = False
        for end in range(index + 1, min(index + _REACH, len(code))):
            second = code[end]
            if second.writes_exec or second.opcode.unit is Unit.CONTROL:
                break
            if not dependent.isdisjoint([register.whole for register in second.reads()]):
                dependent.update(second.results)
            elif second in self.candidates and _can_pair(first, second, self.target):
                between = code[index + 1 : end]
                needed = _needed(second, between)
                moved = [*needed, second]
                # A wait must not rise above a load, and a pair that is already made stays whole.
                waits = passes_load and any(r.whole in self.loaded and is_vgpr(r) for i in moved for r in i.reads())
                splits = any(one.paired and (one in needed) != (other in needed) for one, other in pairwise(between))
                can_move = not waits and not splits and all(map(_is_movable, needed))
                can_move = can_move and self._stays_in_place(moved, [i for i in between if i not in needed])
                if can_move and _either_way_round((first, second), partial(self._banks_may_differ, first, second)):
                    first.paired = True
                    self.candidates -= {first, second}
                    code[index : end + 1] = [*needed, first, second, *(i for i in between if i not in needed)]
                    return True
            passes_load = passes_load or second.is_load
        return False


def _needed(user: Instruction, between: list[Instruction]) -> list[Instruction]:
    needed, reads = [], {register.whole for register in user.reads()}
    for instruction in reversed(between):
        if not reads.isdisjoint(instruction.results):
            needed.append(instruction)
            reads.update(register.whole for register in instruction.reads())
    return needed[::-1]


def _is_movable(instruction: Instruction) -> bool:
    """SCC is not in the way of these."""
    opcode = instruction.opcode
    return opcode.unit is Unit.VALU or opcode is TUPLE or opcode.mnemonic.startswith("s_mov")


def _with_accumulators(code: list[Instruction]) -> Iterator[Instruction]:
    for issue in issues(code):
        for instruction in issue:
            if len(issue) == 2 and instruction.opcode is _FMA:
                addend = Register(VGPR)
                yield instruction.derive("tuple", [addend], instruction.operands[2])
                instruction.opcode, instruction.tied, instruction.operands[2] = _FMAC, True, addend
        yield from issue


def settle_pairs(kernel: MachineKernel) -> None:
    """Keeps the proposed pairs that the registers allow, and pairs any other neighbours that fit."""
    if not kernel.target.has(Feature.DUAL_ISSUE):
        return
    output: list[Instruction] = []
    first: Instruction | None = None  # the last real instruction, while it may still take a partner
    after: list[Instruction] = []  # the tuples that depend on it
    for instruction, following in zip_longest(kernel.instructions, kernel.instructions[1:]):
        was_proposed, instruction.paired = instruction.paired, False
        if first is not None:
            held = {result for earlier in (first, *after) for result in earlier.results}
            is_free = held.isdisjoint([register.whole for register in instruction.reads()])
            if instruction.opcode.unit is Unit.PSEUDO and instruction.opcode is not LABEL:
                (output if is_free else after).append(instruction)
                continue
            is_spoken_for = was_proposed and _fit(instruction, following, kernel.target)
            is_taken = first.paired = is_free and not is_spoken_for and _fit(first, instruction, kernel.target)
            output += [first, instruction, *after] if is_taken else [first, *after]
            first, after = None, []
            if is_taken:
                continue
        if instruction.opcode.dual:
            first = instruction
        else:
            output.append(instruction)
    kernel.instructions = output if first is None else [*output, first, *after]


def _fit(first: Instruction, second: Instruction, target: Target) -> bool:
    return bool(second.opcode.dual) and _either_way_round(
        (first, second), partial(can_issue_together, first, second, target)
    )
