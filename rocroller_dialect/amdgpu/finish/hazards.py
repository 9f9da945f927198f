"""The wait states that gfx9 needs between instructions, and the pass that pads them with `s_nop`."""

from collections import defaultdict
from collections.abc import Iterator

from ...core.targets import Feature, Rate, Target
from ..isa.opcodes import OPCODES, Trait, Unit
from ..machine import FIRST_VGPR, SGPR, VGPR, Instruction, MachineKernel, Register

_LONGEST_NOP = 16
_HORIZON = 20
"""No rule reaches further."""
_VGPR_HORIZON = 3
"""Nor does any rule on a VGPR that no MFMA wrote."""
_TRANSCENDENTAL = (Rate.TRANSCENDENTAL, Rate.DOUBLE_TRANSCENDENTAL)
_LANE_READS = (OPCODES["v_readlane_b32"], OPCODES["v_readfirstlane_b32"])
_LANE_SELECTS = (OPCODES["v_readlane_b32"], OPCODES["v_writelane_b32"])
_DOUBLE_FMA = OPCODES["v_fma_f64"]
# By the passes of an f64 MFMA: the wait states before its result is read by VALU, and partly accumulated.
_DOUBLE_MFMA = {8: (11, 9), 16: (19, 17)}
_DOUBLE_MFMA_TO_MEMORY = 18
_DOUBLE_MFMA_TO_FMA = 2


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


def _write_distance(writer: Instruction, overwriter: Instruction, target: Target) -> int:
    """The wait states between two writes of one VGPR."""
    if writer.opcode.mfma:
        return 0 if overwriter.opcode.mfma else _result_distance(writer, Unit.VALU, target)
    if writer.opcode.has(Trait.DOT):
        return 0 if writer.opcode is overwriter.opcode else target.wait_states.dot_product
    if _blocks_next_write(writer, target):
        return 1
    return target.wait_states.forwarding if overwriter.opcode.unit is Unit.VALU and _is_shifted(writer) else 0


def _blocks_next_write(writer: Instruction, target: Target) -> bool:
    return writer.opcode.has(Trait.NARROWS) and target.has(Feature.NARROWING_WAIT_STATE)


def late_read(instruction: Instruction, target: Target) -> tuple[Register, int] | None:
    """An operand that is still being read after issue, and for how many wait states."""
    opcode = instruction.opcode
    if opcode.has(Trait.STORE):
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


def _is_double(instruction: Instruction) -> bool:
    return instruction.opcode.mfma is not None and instruction.opcode.mfma[0] == "f64"


def _result_distance(mfma: Instruction, unit: Unit, target: Target) -> int:
    passes = _passes(mfma, target)
    if _is_double(mfma):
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
    if _is_double(first):
        return _DOUBLE_MFMA[passes][1]
    return passes + target.wait_states.matrix_overlap + (not _is_xdl(second, target))


def pad_hazards(kernel: MachineKernel) -> None:
    if any(kernel.target.wait_states):
        kernel.instructions = list(_Padder(kernel).run())


class _Padder:
    def __init__(self, kernel: MachineKernel) -> None:
        self.kernel, self.target = kernel, kernel.target
        self.now = 0
        """The wait states so far."""
        self.writes: defaultdict[int, list[tuple[Instruction, int]]] = defaultdict(list)
        """For each register, its recent writers and the times just after them."""
        self.read_until: dict[int, int] = {}
        self.stored_until = self.double_fma_from = 0
        self.run_unit: Unit | None = None
        """The unit of the current run of memory instructions, with what it reads and writes."""
        self.run_reads: set[int] = set()
        self.run_writes: set[int] = set()

    def run(self) -> Iterator[Instruction]:
        is_fragment = self.kernel.surroundings is not None
        is_first = is_fragment
        for instruction in self.kernel.instructions:
            unit = instruction.opcode.unit
            if unit is not Unit.PSEUDO:
                needed = int(self._breaks_run(instruction) or (is_first and self._is_replayed(unit)))
                if unit in (Unit.VALU, Unit.VMEM, Unit.LDS):
                    needed = max(needed, self._ready_at(instruction) - self.now)
                    if is_fragment:
                        needed = max(needed, self._after_unknown_code(instruction) - self.now)
                yield from self._nops(needed, instruction)
                self._record(instruction)
                is_first = False
            yield instruction
        if is_fragment and not is_first:
            yield from self._nops(self._settled_at() - self.now, self.kernel.instructions[-1])

    def _nops(self, count: int, cause: Instruction) -> Iterator[Instruction]:
        for left in range(count, 0, -_LONGEST_NOP):
            self.now += min(left, _LONGEST_NOP)
            self.run_unit = None
            yield cause.derive("s_nop", [], min(left, _LONGEST_NOP) - 1)

    def _ready_at(self, instruction: Instruction) -> int:
        target, writes, opcode = self.target, self.writes, instruction.opcode
        ready = self.double_fma_from if opcode is _DOUBLE_FMA else 0
        recent = self.now - max(target.wait_states)
        reads = list(instruction.operands)
        if not instruction.tied and (instruction.is_dpp or opcode.has(Trait.TIED)):
            reads.append(instruction.results[0])
        for index, operand in enumerate(reads):
            if isinstance(operand, Register):
                for location in operand.locations():
                    for writer, time in writes.get(location, ()):
                        if time > recent or writer.opcode.mfma:
                            ready = max(ready, time + read_distance(writer, instruction, index, target))
        if instruction.results and instruction.results[0].file is VGPR:
            for location in instruction.results[0].locations():
                for writer, time in writes.get(location, ()):
                    if time > recent or writer.opcode.mfma:
                        ready = max(ready, time + _write_distance(writer, instruction, target))
                if not opcode.mfma:
                    ready = max(ready, self.read_until.get(location, 0))
                elif location in self.read_until:
                    ready = max(ready, min(self.read_until[location], self.stored_until))
        return ready

    def _is_replayed(self, unit: Unit) -> bool:
        return unit in (Unit.SMEM, Unit.VMEM) and self.target.has(Feature.XNACK_REPLAY)

    def _breaks_run(self, instruction: Instruction) -> bool:
        """A page fault replays a whole run, so one with a load may neither store nor overwrite an input."""
        if instruction.opcode.unit is not self.run_unit or not self.run_writes:
            return False
        reads, writes = _explicit_reads(instruction), _writes(instruction)
        return not writes or not (writes | self.run_writes).isdisjoint(reads | self.run_reads)

    def _record(self, instruction: Instruction) -> None:
        opcode = instruction.opcode
        self.now += 1
        if opcode is OPCODES["s_nop"]:
            assert isinstance(instruction.operands[0], int)
            self.now += instruction.operands[0]
        now = self.now
        if opcode.unit in (Unit.VALU, Unit.VMEM, Unit.LDS):
            for result in instruction.results:
                for location in result.locations():
                    recent = [w for w in self.writes[location] if _outlasts(w, instruction, now)]
                    self.writes[location] = [*recent, (instruction, now)]
            if late := late_read(instruction, self.target):
                for location in late[0].locations():
                    self.read_until[location] = max(self.read_until.get(location, 0), now + late[1])
                if not opcode.mfma:
                    self.stored_until = now + late[1]
            if _is_double(instruction):
                self.double_fma_from = now + _DOUBLE_MFMA_TO_FMA
        if not self._is_replayed(opcode.unit):
            self.run_unit = None
            return
        if self.run_unit is not opcode.unit:
            self.run_unit, self.run_reads, self.run_writes = opcode.unit, set(), set()
        self.run_reads |= _explicit_reads(instruction)
        self.run_writes |= _writes(instruction)

    def _after_unknown_code(self, instruction: Instruction) -> int:
        """When a fragment's instruction may issue, if any VALU instruction or store came just before it."""
        states, opcode = self.target.wait_states, instruction.opcode
        if opcode.unit is Unit.VMEM or instruction.is_dpp or opcode.has(Trait.CROSS_LANE):
            return states.sgpr_to_memory  # `v_cmpx` may have written `exec`.
        return max(states.dot_product, states.wide_store, states.sgpr_to_valu)

    def _settled_at(self) -> int:
        """When any instruction at all may follow."""
        states = self.target.wait_states
        ready = max(self.double_fma_from, *self.read_until.values(), self.now + (self.run_unit is not None))
        for location, writers in self.writes.items():
            for writer, time in writers:
                if writer.opcode.mfma:
                    distance = max(_result_distance(writer, unit, self.target) for unit in (Unit.VALU, Unit.VMEM))
                elif location < FIRST_VGPR:
                    distance = states.sgpr_to_memory
                else:
                    distance = states.dot_product if writer.opcode.has(Trait.DOT) else states.vgpr_to_dpp
                ready = max(ready, time + distance)
        return ready


def _outlasts(write: tuple[Instruction, int], later: Instruction, now: int) -> bool:
    """Whether a write may still matter after a later one to the same register."""
    writer, time = write
    return now - time < (_HORIZON if writer.opcode.mfma and not later.opcode.mfma else _VGPR_HORIZON)


def _explicit_reads(instruction: Instruction) -> set[int]:
    operands = instruction.operands[: len(instruction.opcode.operands)]
    return {location for o in operands if isinstance(o, Register) for location in o.locations()}


def _writes(instruction: Instruction) -> set[int]:
    return {location for result in instruction.results for location in result.locations()}
