"""What xDSL's own passes may do with an instruction.

`dce` erases an unused operation that only reads. `cse` merges two such operations if nothing between them writes.
So no instruction is pure: each *reads* the state of the wave, which is `exec`, SCC, memory and the arm or loop that
it is in. Whatever changes one of these *writes*, and no value is reused across it.

Once registers are allocated, the order of instructions carries values that SSA does not show. Then all of them write.
"""

from collections.abc import Set
from typing import TYPE_CHECKING, cast

from xdsl.ir import Operation, SSAValue
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind

from ..isa.opcodes import Trait
from ..legalize.dead_code import has_effect
from ..machine import MARKERS

if TYPE_CHECKING:
    from .ops import InstructionOp

_READS = frozenset({EffectInstance(MemoryEffectKind.READ)})
_WRITES = _READS | {EffectInstance(MemoryEffectKind.WRITE)}


class InstructionEffects(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        return _WRITES if _must_stay(cast("InstructionOp", op)) else _READS


def _must_stay(op: "InstructionOp") -> bool:
    instruction = op.instruction({})
    if op.OPCODE in MARKERS or not op.results or has_effect(instruction):
        return True
    if any(result.number is not None for result in instruction.results):
        return True
    is_half_of_a_pair = instruction.paired or (op.prev_op is not None and "paired" in op.prev_op.properties)
    return is_half_of_a_pair or _sets_scc_for_another(op) or any(map(_is_overwritten, op.results))


def _sets_scc_for_another(op: "InstructionOp") -> bool:
    if not op.OPCODE.has(Trait.WRITES_SCC):
        return False
    later = op
    while later.next_op is not None:
        later = cast("InstructionOp", later.next_op)
        if later.instruction({}).reads_scc:
            return True
        if later.OPCODE.has(Trait.WRITES_SCC):
            break
    return False


def _is_overwritten(value: SSAValue) -> bool:
    """Legalising gives an instruction its own copy of an `old` value, which no other may share."""
    return any(cast("InstructionOp", use.operation).old is value for use in value.uses)
