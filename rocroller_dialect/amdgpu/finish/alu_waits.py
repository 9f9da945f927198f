"""What gfx12 needs in place of wait states: `s_wait_alu` for SGPRs, and a gap between some matrix products."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...core.targets import Feature
from ..isa.opcodes import OPCODES, Trait, Unit
from ..machine import FIRST_VGPR, NULL, SGPR, VCC, Instruction, MachineKernel, Register
from .flow import insert_on_every_path

_WAIT = OPCODES["s_wait_alu"]
_SALU_WRITE, _VALU_WRITE, _VCC_WRITE = "depctr_sa_sdst", "depctr_va_sdst", "depctr_va_vcc"
_EXPOSED = "a pair that VALU has read"
_WRITTEN = "an SGPR that this code has written"
_OWN_PRODUCT, _FOREIGN_PRODUCT = "a VGPR that the last VALU instruction, a WMMA, wrote", "one that it may have"

_Fact = tuple[str, int]
"""One of the names above, and a register or a pair of which it holds. Facts here do not age."""

_UNKNOWN = {
    _EXPOSED: range(NULL // 2),
    _SALU_WRITE: range(NULL),
    _VALU_WRITE: range(VCC),
    _VCC_WRITE: range(VCC, VCC + 2),
    _FOREIGN_PRODUCT: range(FIRST_VGPR, 2 * FIRST_VGPR),
}
"""Before a fragment, any pair may have been read and any register just written."""


def insert_alu_waits(kernel: MachineKernel) -> None:
    if kernel.target.has(Feature.ALU_WAITS):
        code = [instruction for instruction in kernel.instructions if instruction.opcode is not _WAIT]
        unknown = kernel.surroundings and {(name, n): 0 for name, numbers in _UNKNOWN.items() for n in numbers}
        kernel.instructions = insert_on_every_path(code, _Interlocks, unknown)


def _sgprs(registers: Sequence[Register]) -> list[int]:
    return [
        n for register in registers if register.file is SGPR and register.first < NULL for n in register.locations()
    ]


class _Interlocks:
    """Once VALU has read an SGPR pair, the hardware no longer holds up a read for an earlier write to it."""

    def __init__(self, facts: Mapping[_Fact, int]) -> None:
        self.sets: defaultdict[str, set[int]] = defaultdict(set)
        for name, number in facts:
            self.sets[name].add(number)
        self.exposed = self.sets[_EXPOSED]
        self.unsettled = {name: self.sets[name] for name in (_SALU_WRITE, _VALU_WRITE, _VCC_WRITE)}

    def facts(self) -> dict[_Fact, int]:
        return {(name, number): 0 for name, numbers in self.sets.items() for number in numbers}

    def step(self, issue: Sequence[Instruction]) -> Iterator[Instruction]:
        head, unit = issue[0], issue[0].opcode.unit
        if unit is Unit.SMEM:
            for registers in self.unsettled.values():
                registers.clear()
        if unit not in (Unit.SALU, Unit.VALU):
            return
        reads = _sgprs([register for half in issue for register in half.reads()])
        # The scalar unit stalls by itself for what VALU wrote.
        watched = self.unsettled.values() if unit is Unit.VALU else [self.unsettled[_SALU_WRITE]]
        if any(not registers.isdisjoint(reads) for registers in watched):
            yield self._wait(head)
        if unit is Unit.VALU:
            self.exposed.update(location // 2 for location in reads)
            yield from self._separate_products(head)
        for location in _sgprs(head.results):
            self.sets[_WRITTEN].add(location)
            if location // 2 in self.exposed:
                by_valu = _VCC_WRITE if location // 2 == VCC // 2 else _VALU_WRITE
                self.unsettled[by_valu if unit is Unit.VALU else _SALU_WRITE].add(location)

    def settle(self, last: Instruction) -> Iterator[Instruction]:
        if self.sets[_WRITTEN] and any(self.unsettled.values()):
            yield self._wait(last)
        if self.sets[_OWN_PRODUCT]:
            yield last.derive("v_nop", [])

    def _wait(self, user: Instruction) -> Instruction:
        wait = user.derive("s_wait_alu", [])
        for field, registers in self.unsettled.items():
            if registers:
                wait.modifiers[field] = 0
                registers.clear()
        return wait

    def _separate_products(self, instruction: Instruction) -> Iterator[Instruction]:
        """A WMMA whose A or B is the last WMMA's result needs a VALU instruction between them."""
        last_result = self.sets.pop(_OWN_PRODUCT, set()) | self.sets.pop(_FOREIGN_PRODUCT, set())
        if instruction.opcode.has(Trait.MATRIX):
            if any(not last_result.isdisjoint(factor.locations()) for factor in instruction.reads()[:2]):
                yield instruction.derive("v_nop", [])
            self.sets[_OWN_PRODUCT] = set(instruction.results[0].locations())
