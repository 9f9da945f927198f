"""The hazards of gfx1200 and gfx1201."""

from collections.abc import Iterator, Sequence

from ..decoder import Instruction, Unit
from ..registers import BOTH_VCC, NULL, lowest_name, span

_TRACKED = span(0, NULL)
_EVEN = sum(1 << number for number in range(0, NULL, 2))
_SALU_WROTE, _VALU_WROTE, _VALU_WROTE_VCC = "depctr_sa_sdst", "depctr_va_sdst", "depctr_va_vcc"


def _whole_pairs(registers: int) -> int:
    return 3 * ((registers | registers >> 1) & _EVEN)


def missing_alu_waits(path: Sequence[Instruction]) -> Iterator[tuple[int, str]]:
    """Once the VALU has read from a pair of SGPRs, each write to the pair must be awaited before a read."""
    exposed = 0
    unsettled = dict.fromkeys((_SALU_WROTE, _VALU_WROTE, _VALU_WROTE_VCC), 0)
    for position, instruction in enumerate(path):
        unit, reads = instruction.unit, instruction.reads & _TRACKED
        for counter, written in unsettled.items():
            if unit is Unit.SCALAR_MEMORY or instruction.awaits.get(counter) == 0:
                unsettled[counter] = 0
            elif written & reads and (unit is Unit.VALU or (unit is Unit.SALU and counter == _SALU_WROTE)):
                yield position, f"hazard on {lowest_name(written & reads)}: needs s_wait_alu {counter}(0)"
        writes = instruction.writes
        if unit is Unit.VALU:
            exposed |= _whole_pairs(reads)
            if writes & BOTH_VCC:
                unsettled[_SALU_WROTE] &= ~BOTH_VCC
            unsettled[_VALU_WROTE] |= writes & exposed & ~BOTH_VCC
            unsettled[_VALU_WROTE_VCC] |= writes & exposed & BOTH_VCC
        elif unit is Unit.SALU:
            # The scalar unit stalls by itself, until all the VALU's writes of that kind are done.
            if reads & ~BOTH_VCC:
                unsettled[_VALU_WROTE] = 0
            if (reads | writes) & BOTH_VCC:
                unsettled[_VALU_WROTE_VCC] = 0
            unsettled[_SALU_WROTE] |= writes & exposed


def missing_separators(path: Sequence[Instruction]) -> Iterator[tuple[int, str]]:
    """Finds a WMMA that multiplies the result of the last VALU instruction, a WMMA; and a hasty message."""
    product = 0
    for position, instruction in enumerate(path):
        is_wmma = instruction.name.startswith("v_wmma")
        if is_wmma and product & (instruction.operands[1] | instruction.operands[2]):
            yield position, "hazard: a WMMA multiplies the last WMMA's result with no v_nop between them"
        if instruction.unit is Unit.VALU:
            product = instruction.writes if is_wmma else 0
        if instruction.name == "s_sendmsg" and path[position - 1].name != "s_nop":
            yield position, "hazard: MSG_DEALLOC_VGPRS must follow an s_nop"
