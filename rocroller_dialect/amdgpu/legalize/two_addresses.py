"""Joins two accesses to LDS that have one address register, and are not neighbours, into one instruction.

    %a = ds_read_b32 %p offset:0            %both = ds_read2_b32 %p offset0:0 offset1:33
    %b = ds_read_b32 %p offset:132     =>   %a, %b = the halves of %both

Reads join at the place of the first, and writes at that of the second.
"""

from ..isa.opcodes import OPCODES, Space, Trait
from ..machine import MARKERS, VGPR, Instruction, MachineKernel, Modifier, Register
from ..splicing import splice

_SIZES = {OPCODES[f"ds_{access}_b{8 * size}"]: size for access in ("read", "write") for size in (4, 8)}
_STRIDES = {"2": 1, "2st64": 64}
_MOST_ELEMENTS = 255
_MOST_WAITING = 8
"""An access that is joined with one much further on would hold its registers for long."""


def join_lds_accesses(kernel: MachineKernel) -> None:
    pieces: dict[Instruction, list[Instruction]] = {}
    waiting: list[Instruction] = []
    for access in kernel.instructions:
        if access.opcode in MARKERS or access.opcode.has(Trait.SYNCHRONISES):
            waiting = []
        if access.opcode.space is not Space.LDS:
            continue
        joined = next(filter(None, (_joined(first, access) for first in reversed(waiting))), {})
        pieces |= joined
        waiting = [each for each in waiting[-_MOST_WAITING:] if each not in joined and _may_pass(each, access)]
        if not joined and access.opcode in _SIZES and not access.tied:
            waiting.append(access)
    splice(kernel, pieces)


def _may_pass(first: Instruction, second: Instruction) -> bool:
    """A read that waits would have a later one rise above `second`, and a write would sink below it."""
    are_reads = not (first.opcode.has(Trait.STORE) or second.opcode.has(Trait.STORE))
    return are_reads or (first.alias != second.alias and None not in (first.alias, second.alias))


def _joined(first: Instruction, second: Instruction) -> dict[Instruction, list[Instruction]]:
    """What stands for each of the two, if they can be joined."""
    kinds = [(each.opcode, each.operands[0], each.guard, each.alias, each.tied) for each in (first, second)]
    if kinds[0] != kinds[1] or (form := _form(first, second)) is None:
        return {}
    mnemonic, offsets = form
    results = [Register(VGPR, 2 * result.width) for result in first.results]
    both = first.derive(mnemonic, results, *first.operands, *second.operands[1:])
    both.modifiers, both.guard, both.alias = offsets, first.guard, first.alias
    if not results:
        return {first: [], second: [both]}
    width = first.results[0].width
    low = first.derive("tuple", first.results, results[0].slice(0, width))
    high = second.derive("tuple", second.results, results[0].slice(width, width))
    return {first: [both, low], second: [high]}


def _form(first: Instruction, second: Instruction) -> tuple[str, dict[str, Modifier]] | None:
    """The mnemonic, and the two offsets, which count in elements or in 64 of them."""
    offsets = [each.number("offset") if "offset" in each.modifiers else 0 for each in (first, second)]
    for name, stride in _STRIDES.items():
        unit = stride * _SIZES[first.opcode]
        if offsets[0] != offsets[1] and all(each % unit == 0 and each // unit <= _MOST_ELEMENTS for each in offsets):
            mnemonic = first.opcode.mnemonic.replace("_b", f"{name}_b")
            return mnemonic, {"offset0": offsets[0] // unit, "offset1": offsets[1] // unit}
    return None
