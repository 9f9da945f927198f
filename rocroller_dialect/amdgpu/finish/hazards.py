"""The wait states that gfx9 needs between instructions."""

from ...core.costs import Rate
from ...core.targets import Feature, Target
from ..isa.opcodes import OPCODES, Trait, Unit
from ..machine import SGPR, Instruction, Register

_TRANSCENDENTAL = (Rate.TRANSCENDENTAL, Rate.DOUBLE_TRANSCENDENTAL)
_LANE_READS = (OPCODES["v_readlane_b32"], OPCODES["v_readfirstlane_b32"])
_LANE_SELECTS = (OPCODES["v_readlane_b32"], OPCODES["v_writelane_b32"])
# By the passes of an f64 MFMA: the wait states before its result is read by VALU, and partly accumulated.
_DOUBLE_MFMA = {8: (11, 9), 16: (19, 17)}
_DOUBLE_MFMA_TO_MEMORY = 18


def read_distance(writer: Instruction, reader: Instruction, index: int, target: Target) -> int:
    """The wait states between `writer` and a vector instruction that reads its result as operand `index`."""
    first, second, states = writer.opcode, reader.opcode, target.wait_states
    operand = reader.operands[index] if index < len(reader.operands) else reader.results[0]
    assert isinstance(operand, Register)
    if operand.file is SGPR:
        if first.unit is not Unit.VALU:
            return 0
        if second.unit is not Unit.VALU:
            return states.sgpr_to_memory
        selects = second.operands[index].number == "vcc" or (index == 1 and second in _LANE_SELECTS)
        return states.sgpr_to_lane_select if selects else states.sgpr_to_valu
    if first.mfma:
        if second.mfma and index == 2:
            return _accumulator_distance(writer, reader, target)
        return _result_distance(writer, second.unit, target)
    if first.has(Trait.DOT):
        return 0 if first is second and index == 2 else states.dot_product
    if index == len(second.operands) and _blocks_next_write(writer, target):
        return 1
    if second.unit is not Unit.VALU or first.unit is Unit.PSEUDO:
        return 0
    if reader.is_dpp or (second.mfma and first.unit is Unit.VALU):
        return states.vgpr_to_dpp
    if first.unit is not Unit.VALU:
        return 0
    if second.mnemonic.startswith("v_permlane"):
        return states.vgpr_to_permlane
    if (first.rate in _TRANSCENDENTAL and second.rate not in _TRANSCENDENTAL) or _is_shifted(writer):
        return states.forwarding
    return states.vgpr_to_lane_read if second in _LANE_READS and index == 0 else 0


def write_distance(writer: Instruction, overwriter: Instruction, target: Target) -> int:
    """The wait states between two writes of one VGPR."""
    if writer.opcode.mfma:
        return 0 if overwriter.opcode.mfma else _result_distance(writer, Unit.VALU, target)
    if writer.opcode.has(Trait.DOT):
        return 0 if writer.opcode is overwriter.opcode else target.wait_states.dot_product
    if _blocks_next_write(writer, target):
        return 1
    return target.wait_states.forwarding if overwriter.opcode.unit is Unit.VALU and _is_shifted(writer) else 0


def longest_distance(writer: Instruction, result: Register, target: Target) -> int:
    """The wait states after which any instruction at all may touch a result."""
    if writer.opcode.mfma:
        return max(_result_distance(writer, unit, target) for unit in (Unit.VALU, Unit.VMEM))
    if result.file is SGPR:
        return target.wait_states.sgpr_to_memory
    return target.wait_states.dot_product if writer.opcode.has(Trait.DOT) else target.wait_states.vgpr_to_dpp


def _blocks_next_write(writer: Instruction, target: Target) -> bool:
    return writer.opcode.has(Trait.NARROWS) and target.has(Feature.NARROWING_WAIT_STATE)


def late_read(instruction: Instruction, target: Target) -> tuple[Register, int] | None:
    """An operand that is still being read after issue, and for how many wait states."""
    opcode = instruction.opcode
    if opcode.has(Trait.STORE) and opcode.unit is Unit.VMEM:
        data = instruction.operands[1]
        if isinstance(data, Register) and data.width > 2 and target.wait_states.wide_store:
            return data, target.wait_states.wide_store
    elif opcode.mfma and isinstance(accumulator := instruction.operands[2], Register) and _is_xdl(instruction, target):
        return accumulator, _passes(instruction, target) - 1
    return None


def _is_shifted(instruction: Instruction) -> bool:
    """Whether the result is moved into place on its way to the register, as LLVM judges it."""
    opcode, modifiers = instruction.opcode, instruction.modifiers
    high = modifiers.get("op_sel_hi")
    if opcode.has(Trait.PACKED) or (high is not None and not opcode.mfma):
        return not isinstance(high, tuple) or high[0] == 1
    if opcode.mnemonic == "v_fma_mixhi_f16":
        return True
    selects = modifiers.get("op_sel")
    if isinstance(selects, tuple) and not opcode.mfma:
        return any(selects[2 if opcode.has(Trait.TIED) else len(opcode.operands) :])
    return modifiers.get("dst_sel", "DWORD") != "DWORD"


def _passes(mfma: Instruction, target: Target) -> int:
    passes = mfma.opcode.passes(target)
    if mfma.opcode.needs is Feature.MFMA_F8F6F4:  # Formats 0 and 1 have 8 bits, and take twice as long.
        return passes * (2 if any(mfma.modifiers.get(name, 0) in (0, 1) for name in ("cbsz", "blgp")) else 1)
    return passes


def _is_xdl(mfma: Instruction, target: Target) -> bool:
    """Whether it runs on the pipe for narrow types. f64 never does, nor f32 where it takes more passes."""
    assert mfma.opcode.mfma
    inputs = mfma.opcode.mfma[0]
    return inputs != "f64" and target.matrix_passes[inputs] == target.matrix_passes["narrow"]


def is_double_mfma(instruction: Instruction) -> bool:
    return instruction.opcode.mfma is not None and instruction.opcode.mfma[0] == "f64"


def _result_distance(mfma: Instruction, unit: Unit, target: Target) -> int:
    passes = _passes(mfma, target)
    if is_double_mfma(mfma):
        return _DOUBLE_MFMA[passes][0] if unit is Unit.VALU else _DOUBLE_MFMA_TO_MEMORY
    return passes + (target.wait_states.matrix_result if _is_xdl(mfma, target) else 2)


def _accumulator_distance(first: Instruction, second: Instruction, target: Target) -> int:
    result, accumulator = first.results[0], second.operands[2]
    assert isinstance(accumulator, Register)
    is_allocated = result.number is not None and accumulator.whole.number is not None
    is_whole = result.locations() == accumulator.locations() if is_allocated else result.width == accumulator.width
    is_same_instruction = first.opcode is second.opcode and first.modifiers == second.modifiers
    if is_whole and (is_same_instruction or not target.has(Feature.MFMA_FORWARDS_ONLY_TO_ITSELF)):
        return 0
    passes = _passes(first, target)
    if is_double_mfma(first):
        return _DOUBLE_MFMA[passes][1]
    return passes + target.wait_states.matrix_overlap + (not _is_xdl(second, target))
