"""Drops the instructions, and the values that constructs carry, that no effect depends on."""

from itertools import compress

from ..isa.opcodes import Trait, Unit
from ..machine import LIVE_OUT, LOOP, MARKERS, Instruction, Register
from ..nesting import Construct, Nest
from ..splicing import Code, splice


def has_effect(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    if opcode.has(Trait.STORE) or opcode.unit is Unit.CONTROL or opcode is LIVE_OUT or instruction.writes_exec:
        return True
    return instruction.tied and instruction.results[0].number is not None  # It updates a physical register.


def remove_dead_code(code: Code) -> None:
    """Comments are not lost: they pass to the next instruction that stays."""
    nest, live = Nest(code.instructions), set[Register]()
    while True:
        # A yield is needed if its parameter is, which a sweep from the end finds out too late.
        carried_before = [_needed(construct, live) for construct in nest.constructs]
        needed = _sweep(nest, live)
        carried = [_needed(construct, live) for construct in nest.constructs]
        if all(old == new or not c.is_loop for c, old, new in zip(nest.constructs, carried_before, carried)):
            break
    for construct, kept in zip(nest.constructs, carried):
        for marker in construct.markers:
            marker.operands, marker.results = (
                list(compress(marker.operands, kept)),
                list(compress(marker.results, kept)),
            )
    splice(code, {instruction: () for instruction in code.instructions if instruction not in needed})


def _needed(construct: Construct, live: set[Register]) -> list[bool]:
    """For each value that a construct carries, whether anything reads it."""
    opening = construct.markers[0]
    params = opening.results if opening.opcode is LOOP else construct.results
    return [param in live or result in live for param, result in zip(params, construct.results)]


def _sweep(nest: Nest, live: set[Register]) -> set[Instruction]:
    """The instructions that are needed. `live` gains what they read."""
    needed: set[Instruction] = set()
    scc_is_live = False
    for instruction in reversed(nest.code):
        opcode = instruction.opcode
        writes_scc = opcode.has(Trait.WRITES_SCC)
        if opcode in MARKERS:
            operands = [*compress(instruction.operands, _needed(nest.of[instruction], live)), instruction.guard]
            live.update([operand.whole for operand in operands if isinstance(operand, Register)])
        elif not live.isdisjoint(instruction.results) or (writes_scc and scc_is_live) or has_effect(instruction):
            live.update([register.whole for register in instruction.reads()])
        else:
            continue
        needed.add(instruction)
        scc_is_live = instruction.reads_scc or (scc_is_live and not writes_scc)
    return needed
