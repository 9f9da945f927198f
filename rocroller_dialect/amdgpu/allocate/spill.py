"""Keeps the live SGPRs under a limit, giving up the value whose next use is furthest away.

Kernel arguments are loaded again and constants made again. Anything else waits in the lanes of a VGPR.
None of that touches SCC or depends on `exec`, so it may stand anywhere.
"""

from collections import defaultdict
from dataclasses import replace

from ..isa.opcodes import OPCODES, Unit, available, dwords
from ..legalize.simplify import remove_dead_code
from ..machine import KERNARG_ALIAS, SGPR, VGPR, Instruction, MachineKernel, Register

_MOVES = (OPCODES["s_mov_b32"], OPCODES["s_mov_b64"])


def spill_scalars(kernel: MachineKernel, limit: int) -> None:
    kernel.instructions = _Spiller(kernel, limit).run()
    remove_dead_code(kernel)


class _Spiller:
    def __init__(self, kernel: MachineKernel, limit: int) -> None:
        self.kernel, self.limit = kernel, limit
        self.output: list[Instruction] = []
        self.uses: defaultdict[Register, list[int]] = defaultdict(list)
        """The positions still to come at which each register, whole or slice, is read; the nearest last."""
        self.definers: dict[Register, Instruction] = {}
        self.resident: dict[Register, Register] = {}
        """The values in SGPRs, each with the register that holds it now."""
        self.lanes: dict[Register, list[int]] = {}
        self.free_lanes: list[int] = []
        self.shelves: list[Register] = []
        """The latest value of each VGPR whose lanes hold SGPRs."""
        for position in reversed(range(len(kernel.instructions))):
            for register in self._scalar_reads(kernel.instructions[position]):
                for key in {register: None, register.whole: None}:
                    self.uses[key].append(position)

    @staticmethod
    def _scalar_reads(instruction: Instruction) -> list[Register]:
        return [r for r in instruction.reads() if r.file is SGPR and r.whole.number is None]

    def run(self) -> list[Instruction]:
        for instruction in self.kernel.instructions:
            reads = self._scalar_reads(instruction)
            results = [r for r in instruction.results if r.file is SGPR and r.number is None]
            missing = [r for r in dict.fromkeys(reads) if r.whole not in self.resident and r not in self.resident]
            self._make_room(sum(r.width for r in missing + results), reads, instruction)
            for register in missing:
                self.resident[register] = self._reload(register, instruction)
            holders = {r: r if self.resident.get(r.whole) is r.whole else self._holder(r) for r in reads}
            instruction.operands = [holders.get(o, o) if isinstance(o, Register) else o for o in instruction.operands]
            self.output.append(instruction)
            for register in reads:
                for key in {register: None, register.whole: None}:
                    self.uses[key].pop()
                    if not self.uses[key]:
                        self.resident.pop(key, None)
                        self.free_lanes += self.lanes.pop(key, [])
            for result in results:
                self.definers[result] = instruction
                if self.uses[result]:
                    self.resident[result] = result
        return self.output

    def _holder(self, register: Register) -> Register:
        if register in self.resident:
            return self.resident[register]
        return self.resident[register.whole].slice(register.start, register.width)

    def _make_room(self, words: int, needed: list[Register], cause: Instruction) -> None:
        excess = sum(register.width for register in self.resident) + words - self.limit
        if excess <= 0:
            return
        keep = {*needed, *(register.whole for register in needed)}
        for victim in sorted(self.resident, key=lambda register: -self.uses[register][-1]):
            if excess > 0 and victim not in keep:
                if self.resident.pop(victim) is victim and not self._can_be_remade(victim):
                    self.lanes[victim] = [self._shelve(word, cause) for word in victim.words()]
                excess -= victim.width

    def _can_be_remade(self, register: Register) -> bool:
        definer = self.definers[register]
        return definer.alias == KERNARG_ALIAS or (definer.opcode in _MOVES and not definer.reads())

    def _shelve(self, word: Register, cause: Instruction) -> int:
        wave_size = self.kernel.target.wave_size
        if not self.free_lanes:
            self.free_lanes = list(range(len(self.shelves) * wave_size, (len(self.shelves) + 1) * wave_size))[::-1]
            self.shelves.append(Register(VGPR))
            self.output.append(cause.derive("tuple", [self.shelves[-1]], None))
        lane = self.free_lanes.pop()
        shelf = lane // wave_size
        write = cause.derive("v_writelane_b32", [Register(VGPR)], word, lane % wave_size, self.shelves[shelf])
        write.tied, self.shelves[shelf] = True, write.results[0]
        self.output.append(write)
        return lane

    def _reload(self, register: Register, cause: Instruction) -> Register:
        definer, target = self.definers[register.whole], self.kernel.target
        result = Register(SGPR, register.width)
        if register.whole in self.lanes:
            words = [Register(SGPR) for _ in range(register.width)]
            for word, lane in zip(words, self.lanes[register.whole][register.start :]):
                shelf, index = divmod(lane, target.wave_size)
                self.output.append(cause.derive("v_readlane_b32", [word], self.shelves[shelf], index))
            self.output.append(cause.derive("tuple", [result], *words))
        elif definer.opcode.unit is Unit.SMEM and available(f"s_load_{dwords(register.width)}", target):
            load = cause.derive(f"s_load_{dwords(register.width)}", [result], *definer.operands)
            load.modifiers, load.alias = {"offset": definer.number("offset") + 4 * register.start}, KERNARG_ALIAS
            self.output.append(load)
        else:
            whole = Register(SGPR, register.whole.width)
            self.output.append(replace(definer, results=[whole], operands=list(definer.operands), comments=()))
            self.output.append(cause.derive("tuple", [result], whole.slice(register.start, register.width)))
        return result
