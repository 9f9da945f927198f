"""The `rrgpu` dialect, and the way between it and the machine IR.

Each instruction is a class here, with the name of its mnemonic on gfx942:

    from rocroller_dialect.amdgpu import dialect as rrgpu

    total = rrgpu.v_add_u32(x, 1)
    assert isinstance(total, rrgpu.v_add_u32) and total.sources == [x, 1]
"""

from ...core.errors import suggest
from ..isa.opcodes import OPCODES
from ..machine import ABS, NEG, SEXT
from .attributes import RegisterType
from .ops import OPERATIONS, RRGPU, InstructionOp, Part

__all__ = ["ABS", "NEG", "RRGPU", "SEXT", "InstructionOp", "Part", "RegisterType"]


def __getattr__(name: str) -> type[InstructionOp]:
    if name not in OPCODES:
        raise AttributeError(f"rrgpu has no instruction {name!r}{suggest(name, OPCODES)}")
    return OPERATIONS[OPCODES[name]]
