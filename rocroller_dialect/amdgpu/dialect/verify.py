"""What is wrong with an instruction or a kernel that was written by hand, if anything."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum

from ...core.errors import Error
from ...core.targets import LDS_OFFSETS, Feature, Target
from ..arguments import MOST_PRELOADED
from ..dual import can_issue_together
from ..isa.opcodes import Kind, Opcode, Trait, Unit
from ..legalize.operands import alignment, needs_moves
from ..machine import (
    AGPR,
    DPP_CONTROLS,
    EXEC,
    KERNARG,
    LABEL,
    LIVE_IN,
    LIVE_OUT,
    MARKERS,
    SDWA_MODIFIERS,
    SGPR,
    TUPLE,
    VCC,
    VGPR,
    Instruction,
    MachineKernel,
    Operand,
    Register,
)
from .control_flow import check_control_flow, marker_complaints, misfiled_markers

_VALU_MODIFIERS = {"op_sel", "op_sel_hi", "neg_lo", "neg_hi", "cbsz", "abid", "blgp", "clamp", "mul", "div"}
_VALU_MODIFIERS |= {"bitop3", "byte_sel", "row_mask", "bank_mask", "bound_ctrl", "fi", *SDWA_MODIFIERS, *DPP_CONTROLS}
MODIFIERS = {
    Unit.SALU: set(),
    Unit.VALU: _VALU_MODIFIERS,
    Unit.SMEM: {"offset"},
    Unit.VMEM: {"offset", "nontemporal"},
    Unit.LDS: {"offset", "offset0", "offset1"},
    Unit.CONTROL: {"vmcnt", "lgkmcnt", "instid0", "instskip", "instid1", "to", "lds", "global_memory", "scope"}
    | {"depctr_sa_sdst", "depctr_va_sdst", "depctr_va_vcc"},
    Unit.PSEUDO: {"offset", "workgroup_id", "id"},
}
"""The modifiers that each unit's instructions may have."""
_SMALL_NUMBERS = {"offset0": range(256), "offset1": range(256), "id": range(2**31), "to": range(2**31)}


def complaints(instruction: Instruction, target: Target) -> Iterator[str]:
    """The ends of sentences that start with the instruction's name. Only the first is sure to make sense."""
    opcode = instruction.opcode
    if not opcode.exists_on(target):
        yield f"does not exist on {target.name}"
    if opcode in MARKERS:
        yield from marker_complaints(instruction, target)
        return
    yield from _pseudo(instruction) if opcode.unit is Unit.PSEUDO else _shape(instruction, target)
    for register in instruction.results:
        if register.number is not None:
            counts = {VGPR: target.vgprs, AGPR: target.agprs, SGPR: target.sgprs if register.number < VCC else EXEC + 2}
            if register.number + register.width > counts[register.file]:
                yield f"names a register that {target.name} does not have"
            if opcode.unit is not Unit.PSEUDO and register.number % alignment(register, target):
                yield f"needs its result at a multiple of {alignment(register, target)}"
    for name, value in instruction.modifiers.items():
        if name not in MODIFIERS[opcode.unit]:
            yield f"takes no modifier '{name}'"
        if isinstance(value, str) and not re.fullmatch(r"\w+", value, re.ASCII):
            yield f"needs a number or a word for '{name}'"
    for name, allowed in (("offset", _offsets(opcode, target)), *_SMALL_NUMBERS.items()):
        number = instruction.modifiers.get(name, 0)
        if not isinstance(number, int) or number not in allowed:
            what = "an offset" if name == "offset" else f"as '{name}' a number"
            yield f"needs {what} from {allowed[0]} to {allowed[-1]} on {target.name}"
    if opcode.mnemonic == "global_inv" and "scope" not in instruction.modifiers:
        yield "needs a scope"
    if "to" in instruction.modifiers and not opcode.has(Trait.BRANCH):
        yield "is no branch, and takes no modifier 'to'"
    if instruction.is_sdwa and not (opcode.has(Trait.SDWA) and target.has(Feature.SDWA)):
        yield f"has no SDWA form on {target.name}"
    guard = instruction.guard
    is_vector_access = opcode.space is not None and opcode.unit is not Unit.SMEM
    if guard and not (is_vector_access and guard.file is SGPR and guard.width == target.mask_words):
        yield "can have a guard only if it is a vector access and the guard is a lane mask"


def _offsets(opcode: Opcode, target: Target) -> range:
    if opcode.has(Trait.BUFFER):
        return target.buffer_offsets
    by_unit = {Unit.VMEM: target.global_offsets, Unit.SMEM: target.scalar_offsets, Unit.LDS: LDS_OFFSETS}
    return by_unit.get(opcode.unit, range(2**31))


def _pseudo(instruction: Instruction) -> Iterator[str]:
    opcode, operands = instruction.opcode, instruction.operands
    if len(instruction.results) != len(opcode.results) or instruction.tied or instruction.flags:
        yield "does not have its usual form"
    if bool(operands) != (opcode in (TUPLE, LIVE_OUT)):
        yield "takes no operands" if operands else "needs operands"
    if opcode is LABEL and "id" not in instruction.modifiers:
        yield "needs an id"
    if not opcode.results:
        return
    [result] = instruction.results
    if opcode is TUPLE and sum(o.width if isinstance(o, Register) else 1 for o in operands) != result.width:
        yield f"needs parts that add up to {result.width} words"
    if opcode is KERNARG and (result.file is not SGPR or "offset" not in instruction.modifiers):
        yield "needs an offset, and gives SGPRs"
    is_id = instruction.modifiers.get("workgroup_id") in (0, 1, 2) and (result.file, result.width) == (SGPR, 1)
    if opcode is LIVE_IN and not (is_id if instruction.modifiers else result.number is not None):
        yield "needs a physical register, or workgroup_id(0), (1) or (2) and one SGPR"


def _shape(instruction: Instruction, target: Target) -> Iterator[str]:
    opcode, operands, results = instruction.opcode, instruction.operands, instruction.results
    if len(operands) - instruction.tied != len(opcode.operands) or len(results) != len(opcode.results):
        yield f"takes {len(opcode.operands)} operands and gives {len(opcode.results)} results"
    for result, kind in zip(results, opcode.results):
        if result.file not in kind.files or result.width != kind.words(target):
            expected = _count(kind.words(target), kind.files[0].name)
            yield f"gives {expected}, not {_count(result.width, result.file.name)}"
    is_access = opcode.unit in (Unit.VMEM, Unit.SMEM)
    for index, (operand, kind) in enumerate(zip(operands, opcode.operands)):
        words = kind.words(target)
        if opcode.unit is Unit.VMEM and not opcode.has(Trait.BUFFER) and index == 0:
            words = 2 if operands[len(opcode.operands) - 1] is None else 1
        is_absent = operand is None and is_access and index == len(opcode.operands) - 1
        if not is_absent and not _fits(operand, kind, words):
            yield f"needs {_count(words, 'register') if words else 'registers'} as operand {index + 1}"
    if instruction.tied:
        old = operands[-1]
        if opcode.unit is Unit.VALU and not (results and results[0].file is VGPR):
            yield "can have an old value only if it gives VGPRs"
        if not results or old is None or (isinstance(old, Register) and old.width != results[0].width):
            yield "needs an old value as wide as its result"
    if instruction.flags and opcode.unit is not Unit.VALU:
        yield "takes no source modifiers"


def _count(number: int, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number} {noun}s"


def _fits(operand: Operand, kind: Kind, words: int) -> bool:
    if isinstance(operand, Register):
        can_be_moved = operand.file is not AGPR and (kind.sgpr or kind.vgpr)
        return (can_be_moved or operand.file in kind.files) and words in (0, operand.width)
    return operand is not None and words > 0


class Progress(IntEnum):
    """How far a kernel has come. Each is named for the stage that it needs next."""

    LOAD_ARGUMENTS = 0
    LEGALIZE = 1
    SCHEDULE = 2
    ALLOCATE_REGISTERS = 3
    INSERT_WAITS = 4


def unfinished(kernel: MachineKernel) -> Iterator[tuple[Progress, Instruction, str]]:
    """What the stages have yet to do, each with an instruction that shows it, and the reason."""
    target, misfiled = kernel.target, misfiled_markers(kernel)
    uses = Counter(register.whole for instruction in kernel.instructions for register in instruction.reads())
    for instruction in kernel.instructions:
        if instruction.opcode is KERNARG or (instruction.opcode is LIVE_IN and instruction.modifiers):
            yield Progress.LOAD_ARGUMENTS, instruction, "has no registers yet"
        elif instruction.opcode in MARKERS:
            if instruction in misfiled:
                yield Progress.LEGALIZE, instruction, "carries a VGPR in SGPRs"
            yield Progress.ALLOCATE_REGISTERS, instruction, "is not yet labels and branches"
        elif needs_moves(instruction, target):
            yield Progress.LEGALIZE, instruction, "has operands that it cannot encode"
        elif instruction.tied and instruction.results[0].number is None and not _is_private(instruction, uses):
            yield Progress.LEGALIZE, instruction, "would overwrite a value that has other uses"
        elif instruction.guard is not None:
            yield Progress.SCHEDULE, instruction, "still has a guard"
        elif any(result.number is None for result in instruction.results):
            yield Progress.ALLOCATE_REGISTERS, instruction, "has no registers yet"
        elif not _is_in_place(instruction):
            yield Progress.ALLOCATE_REGISTERS, instruction, "needs a value that is not in its result's registers"


def _is_private(instruction: Instruction, uses: Counter[Register]) -> bool:
    old = instruction.operands[-1]
    assert isinstance(old, Register)
    return old.whole is old and old.number is None and uses[old] == 1


def _is_in_place(instruction: Instruction) -> bool:
    if instruction.opcode is not TUPLE and not instruction.tied:
        return True
    locations = instruction.results[0].locations()
    for part in instruction.operands[-1:] if instruction.tied else instruction.operands:
        if part is not None and (not isinstance(part, Register) or part.whole.number is None):
            return False
        if part is not None and part.locations()[0] != locations[0]:
            return False
        locations = locations[1 if part is None else part.width :]
    return True


def check_kernel(kernel: MachineKernel) -> None:
    """Raises an `Error` for what is wrong between instructions that are each well formed."""
    most = MOST_PRELOADED if kernel.target.has(Feature.KERNARG_PRELOAD) else 0
    if not 0 <= kernel.preload <= min(most, kernel.kernarg_size // 4):
        raise Error(f"@{kernel.name} cannot preload {kernel.preload} words on {kernel.target.name}", kernel.place)
    check_control_flow(kernel)
    words = {slot.offset: (slot.size + 3) // 4 for slot in kernel.slots if slot.offset % 4 == 0}
    has_scc = False
    for instruction, following in zip(kernel.instructions, [*kernel.instructions[1:], None]):
        opcode, problem = instruction.opcode, None
        if instruction.reads_scc and not has_scc:
            problem = "reads SCC, which nothing has set"
        elif opcode is KERNARG and words.get(instruction.number("offset")) != instruction.results[0].width:
            problem = "matches no define_arg of the launch region in offset and size"
        elif instruction.paired and not (following and can_issue_together(instruction, following, kernel.target)):
            problem = "cannot be paired with what follows it"
        if problem:
            raise Error(f"rrgpu.{opcode.mnemonic} {problem}", instruction.place)
        has_scc = opcode.has(Trait.WRITES_SCC) or (has_scc and opcode not in MARKERS)
