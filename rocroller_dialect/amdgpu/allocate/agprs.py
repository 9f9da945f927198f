"""Relieves the VGPRs by keeping some values in AGPRs, which doubles the registers of gfx9.

Matrix products, loads and stores work on AGPRs as they are. Any other instruction needs a move before it reads one
or after it writes one. Values that must share a file form a *web*, such as all the states of an accumulator, and
the webs that cost the fewest moves for the most relief go first. So accumulators go before anything is spilled.

    %x = v_add_f32 %a, %b               %t = v_add_f32 %a, %b
    ...                            =>   %x = tuple %t                   in an AGPR
    %y = v_mul_f32 %x, %c               ...
                                        %u = tuple %x
                                        %y = v_mul_f32 %u, %c
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from ..isa.constants import inline_name
from ..isa.opcodes import OPCODES, Trait
from ..machine import AGPR, MARKERS, TUPLE, VGPR, Instruction, MachineKernel, Operand, Register, is_vgpr
from ..nesting import LiveRange, Nest

_WRITE_SOURCE = OPCODES["v_accvgpr_write_b32"].operands[0]

_Web = list[Register]


def move_to_agprs(kernel: MachineKernel, vgpr_limit: int, agpr_limit: int) -> None:
    """Moves values until at most `vgpr_limit` VGPRs are live, or `agpr_limit` AGPRs."""
    nest = Nest(kernel.instructions)
    ranges = nest.live_ranges()
    vgprs, agprs = nest.pressure(ranges, VGPR), nest.pressure(ranges, AGPR)
    homes: dict[Register, Register] = {}
    for web in _best_first(nest, ranges, [live > vgpr_limit for live in vgprs]):
        lives = [(register.width, slice(*ranges[register])) for register in web]
        if not any(max(vgprs[life], default=0) > vgpr_limit for _, life in lives):
            continue
        if all(max(agprs[life], default=0) + width <= agpr_limit for width, life in lives):
            for width, life in lives:
                vgprs[life] = [live - width for live in vgprs[life]]
                agprs[life] = [live + width for live in agprs[life]]
            homes.update((register, Register(AGPR, register.width)) for register in web)
    kernel.instructions = [new for instruction in kernel.instructions for new in _rewritten(instruction, homes)]


def _reads_agprs(instruction: Instruction, index: int) -> bool:
    opcode = instruction.opcode
    if opcode is TUPLE or opcode in MARKERS:
        return True
    return AGPR in opcode.operands[index].files if index < len(opcode.operands) else _writes_agprs(instruction)


def _writes_agprs(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    return opcode is TUPLE or opcode in MARKERS or (bool(opcode.results) and AGPR in opcode.results[0].files)


def _sharing_a_file(nest: Nest) -> Iterator[tuple[Operand, ...]]:
    for construct in nest.constructs:
        yield from construct.carried()
    for instruction in nest.code:
        operands = instruction.operands
        if instruction.tied:
            yield instruction.results[0], operands[-1]
        elif instruction.opcode.has(Trait.MATRIX):
            yield instruction.results[0], operands[2]
        elif instruction.opcode is TUPLE and operands == [part.whole for part in instruction.reads()[:1]]:
            yield instruction.results[0], operands[0]  # A plain copy need not, but is free only if it does.


def _webs(nest: Nest) -> dict[Register, _Web]:
    webs = {result: [result] for instruction in nest.code for result in instruction.results if result.file is VGPR}
    for operands in _sharing_a_file(nest):
        wholes = [operand.whole for operand in operands if isinstance(operand, Register) and is_vgpr(operand)]
        for other in wholes[1:]:
            smaller, larger = sorted((webs[wholes[0]], webs[other]), key=len)
            if smaller is not larger:
                larger += smaller
                webs.update(dict.fromkeys(smaller, larger))
    return webs


def _best_first(nest: Nest, ranges: dict[Register, LiveRange], is_crowded: list[bool]) -> list[_Web]:
    webs, moves, fixed = _webs(nest), Counter[Register](), set[Register]()
    for position, instruction in enumerate(nest.code):
        weight = nest.weight(position)
        for register in _moved(instruction, webs):
            moves[register.whole] += weight * register.width
        for result in instruction.results:
            # A move under a guard would lose the old value in the other lanes.
            if result.number is not None or (instruction.tied and not _writes_agprs(instruction)):
                fixed.add(result)
    crowded_before = [0, *accumulate(is_crowded)]

    def relief(web: _Web) -> int:
        return sum(r.width * (crowded_before[ranges[r].end] - crowded_before[ranges[r].start]) for r in web)

    def cost(web: _Web) -> int:
        """Even with no move it is something, so that a long life goes before a short one."""
        return nest.weight(min(ranges[register].start for register in web)) + sum(moves[r] for r in web)

    distinct = [web for register, web in webs.items() if web[0] is register and fixed.isdisjoint(web) and relief(web)]
    return sorted(distinct, key=lambda web: cost(web) / relief(web))


def _moved(instruction: Instruction, webs: dict[Register, _Web]) -> Iterator[Register]:
    """The operands and results that would need a move here, if their web alone were in AGPRs."""
    operands = [(index, o) for index, o in enumerate(instruction.operands) if isinstance(o, Register) and is_vgpr(o)]
    results = [result for result in instruction.results if result.file is VGPR]
    if instruction.opcode is TUPLE:
        for _, part in operands:
            if results and webs[part.whole] is not webs[results[0]]:
                yield from (part, results[0].slice(0, part.width))
        return
    yield from (operand for index, operand in operands if not _reads_agprs(instruction, index))
    yield from () if _writes_agprs(instruction) else results


def _rewritten(instruction: Instruction, homes: dict[Register, Register]) -> Iterator[Instruction]:
    instruction.replace_reads(homes)
    results = instruction.results
    takes_constants = not (instruction.opcode is TUPLE and results[0] in homes)
    copies: dict[Register | int, Register] = {}
    for index, operand in enumerate(instruction.operands):
        if isinstance(operand, Register):
            needs_vgpr = operand.file is AGPR and not _reads_agprs(instruction, index)
        else:
            needs_vgpr = operand is not None and not takes_constants and inline_name(operand, _WRITE_SOURCE) is None
        if needs_vgpr and operand is not None:
            if operand not in copies:
                copies[operand] = Register(VGPR, operand.width if isinstance(operand, Register) else 1)
                yield instruction.derive("tuple", [copies[operand]], operand)
            instruction.operands[index] = copies[operand]
    yield instruction
    if _writes_agprs(instruction):
        instruction.results = [homes.get(result, result) for result in results]
    else:
        yield from (instruction.derive("tuple", [homes[result]], result) for result in results if result in homes)
