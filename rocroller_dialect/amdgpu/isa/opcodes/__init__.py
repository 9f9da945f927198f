"""The instruction table. It feeds the verifier, the printer, the allocator, the hazards and the costs."""

from ....core.targets import Target
from . import atomics, control, matrix, memory, scalar, vector
from .memory import dwords
from .row import Counter, File, Kind, Opcode, Space, Trait, Unit, rows

__all__ = ["OPCODES", "Counter", "File", "Kind", "Opcode", "Space", "Trait", "Unit", "available", "cycles", "dwords"]

# `tuple` gathers any number of operands into consecutive registers, so with one it is a copy.
# `kernarg` is a kernel argument, `live_in` a register that is set on entry, and `live_out` reads the
# registers that a fragment leaves to the code after it. `machine.py` describes the rest.
_PSEUDO = (
    *rows(Unit.PSEUDO, "tuple kernarg live_in", "any <-"),
    *rows(Unit.PSEUDO, "live_out label", "<-"),
    *rows(Unit.CONTROL, "loop repeat if else end_if", "<-"),
)

_FAMILIES = (scalar.ROWS, vector.ROWS, matrix.ROWS, memory.ROWS, atomics.ROWS, control.ROWS, _PSEUDO)

OPCODES = {row.mnemonic: row for family in _FAMILIES for row in family}


def available(mnemonic: str, target: Target) -> bool:
    """Whether the target has this instruction."""
    return mnemonic in OPCODES and OPCODES[mnemonic].exists_on(target)


def cycles(mnemonic: str, target: Target) -> int:
    """The modelled issue cycles of this instruction."""
    return OPCODES[mnemonic].cycles(target)
