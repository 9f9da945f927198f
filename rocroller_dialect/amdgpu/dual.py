"""Pairs of simple VALU instructions that gfx12 issues as one: `v_dual_a ... :: v_dual_b ...`.

Before allocation, independent instructions are brought together and marked, so that the allocator picks
banks that suit them. After it, a mark stays only if the registers allow.
"""

from collections.abc import Callable, Iterator

from ..targets import Feature, Target
from .constants import inline_name
from .machine import SGPR, TUPLE, VCC, VGPR, Instruction, Kernel, Register, issues
from .opcodes import OPCODES, Unit
from .opcodes.vector import SECOND_IN_PAIR

_REACH = 24
"""How far an instruction moves to meet its partner."""
_FMA, _FMAC, _FMAMK, _SELECT = (OPCODES[f"v_{n}"] for n in ("fma_f32", "fmac_f32", "fmamk_f32", "cndmask_b32"))


def _is_vgpr(operand: object) -> bool:
    return isinstance(operand, Register) and operand.file is VGPR


def _can_be_half(instruction: Instruction) -> bool:
    opcode, operands = instruction.opcode, instruction.operands
    if not (opcode.dual or opcode is _FMA) or instruction.modifiers or instruction.flags:
        return False
    return len(operands) == 1 or _is_vgpr(operands[2 if opcode is _FMAMK else 1])


def _can_pair(first: Instruction, second: Instruction, target: Target) -> bool:
    """Whether two independent instructions could be a pair, given the right VGPRs."""
    if first.opcode.mnemonic in SECOND_IN_PAIR and second.opcode.mnemonic in SECOND_IN_PAIR:
        return False
    sgprs, literals, masks = set(), set(), set()
    for instruction in (first, second):
        for operand, kind in zip(instruction.operands, instruction.opcode.operands):
            if isinstance(operand, Register) and operand.file is SGPR:
                sgprs.add(operand)
                masks.update([operand] if kind.is_mask else [])
            elif isinstance(operand, int) and inline_name(operand, kind) is None:
                literals.add(operand)
    return len(literals) <= 1 and len(masks) <= 1 and len(sgprs) + len(literals) <= target.constant_bus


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
    for port, (one, other) in enumerate(zip(_ports(first), _ports(second))):
        if isinstance(one, Register) and isinstance(other, Register) and one.file is other.file is VGPR:
            yield one, other, 4 if port < 2 else 2


def _ports(instruction: Instruction) -> list[object]:
    """What it reads through each of the three ports."""
    third = instruction.results if instruction.opcode in (_FMA, _FMAC) else instruction.operands[2:3]
    return [*instruction.operands[:2], *third]


def propose_pairs(kernel: Kernel) -> None:
    if not kernel.target.has(Feature.DUAL_ISSUE) or kernel.surroundings is not None:
        return
    code = kernel.instructions
    uses: dict[Register, int] = {}
    for instruction in code:
        for register in instruction.reads():
            uses[register.whole] = uses.get(register.whole, 0) + 1
    loaded = {result for instruction in code if instruction.is_load for result in instruction.results}

    def is_candidate(instruction: Instruction) -> bool:
        if instruction.paired or not _can_be_half(instruction) or instruction.results[0].number is not None:
            return False
        addend = instruction.operands[-1]  # `v_fma_f32` pairs as `v_fmac_f32`, which overwrites it.
        return instruction.opcode is not _FMA or (
            isinstance(addend, Register) and addend.whole is addend and _is_vgpr(addend) and uses[addend] == 1
        )

    index = 0
    while index < len(code):
        first = code[index]
        if not first.paired and is_candidate(first):
            _find_partner(code, index, is_candidate, loaded, kernel.target)
        index += 2 if code[index].paired else code[index] is first
    kernel.instructions = list(_with_accumulators(code))


def _find_partner(
    code: list[Instruction],
    index: int,
    is_candidate: Callable[[Instruction], bool],
    loaded: set[Register],
    target: Target,
) -> None:
    """Rearranges the code from `index` to a partner: what the partner needs, the pair, and then the rest."""
    first = code[index]
    dependent = set(first.results)
    passes_load = False
    for end in range(index + 1, min(index + _REACH, len(code))):
        second = code[end]
        if second.writes_exec or second.opcode.unit is Unit.CONTROL or second.paired:
            return
        reads = [register.whole for register in second.reads()]
        if not dependent.isdisjoint(reads):
            dependent.update(second.results)
        elif is_candidate(second) and _can_pair(first, second, target):
            if any(one is other for one, other, _ in bank_conflicts(first, second)):
                continue
            between = code[index + 1 : end]
            needed = _needed(between, set(reads))
            moves_wait = passes_load and any(
                r.whole in loaded and r.file is VGPR for i in (*needed, second) for r in i.reads()
            )
            if not moves_wait and all(_is_movable(instruction) for instruction in needed):
                first.paired = True
                code[index : end + 1] = [*needed, first, second, *(i for i in between if i not in needed)]
                return
        passes_load = passes_load or second.is_load


def _needed(between: list[Instruction], reads: set[Register]) -> list[Instruction]:
    needed = []
    for instruction in reversed(between):
        if not reads.isdisjoint(instruction.results):
            needed.append(instruction)
            reads.update(register.whole for register in instruction.reads())
    return needed[::-1]


def _is_movable(instruction: Instruction) -> bool:
    return instruction.opcode.unit is Unit.VALU or instruction.opcode is TUPLE


def _with_accumulators(code: list[Instruction]) -> Iterator[Instruction]:
    for issue in issues(code):
        for instruction in issue:
            if len(issue) == 2 and instruction.opcode is _FMA:
                addend = Register(VGPR)
                yield instruction.derive("tuple", [addend], instruction.operands[2])
                instruction.opcode, instruction.tied, instruction.operands[2] = _FMAC, True, addend
        yield from issue


def settle_pairs(kernel: Kernel) -> None:
    """Keeps the proposed pairs that the registers allow, and pairs any other neighbours that fit."""
    if not kernel.target.has(Feature.DUAL_ISSUE):
        return
    output: list[Instruction] = []
    first: Instruction | None = None  # the last real instruction, while it may still take a partner
    after: list[Instruction] = []  # the tuples that depend on it
    for instruction in kernel.instructions:
        instruction.paired = False
        if first is not None:
            held = {result for earlier in (first, *after) for result in earlier.results}
            is_free = held.isdisjoint([register.whole for register in instruction.reads()])
            if instruction.opcode.unit is Unit.PSEUDO:
                (output if is_free else after).append(instruction)
                continue
            first.paired = is_free and can_issue_together(first, instruction, kernel.target)
            output += [first, instruction, *after] if first.paired else [first, *after]
            is_taken, first, after = first.paired, None, []
            if is_taken:
                continue
        if instruction.opcode.dual:
            first = instruction
        else:
            output.append(instruction)
    kernel.instructions = output if first is None else [*output, first, *after]
