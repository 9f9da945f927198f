"""The instructions, a family a module. Each module's `DECODERS` maps mnemonics to what decodes them."""

from functools import lru_cache

from ....core.errors import Error
from ..counters import Traffic
from ..decoder import Decoder, Instruction, Unit
from ..program import Target
from ..syntax import parse_instruction
from . import access, atomics, compare, control, crosslane, floats, integer, matrix, narrow, packed, scalar, vector
from .spellings import common_spelling

_ROWS = integer.ROWS | floats.ROWS | compare.ROWS
_DECODERS = {
    **{name: row.decode for name, row in _ROWS.items()},
    **access.DECODERS,
    **atomics.DECODERS,
    **control.DECODERS,
    **crosslane.DECODERS,
    **matrix.DECODERS,
    **narrow.DECODERS,
    **packed.DECODERS,
    **scalar.DECODERS,
}


@lru_cache(maxsize=1 << 14)
def decode(text: str, target: Target, flushes_f32: bool) -> Instruction:
    """The instruction on one line."""
    if text.startswith("."):
        raise Error(f"the wave runs into the directive {text}")
    decoders = [
        Decoder(common_spelling(statement.mnemonic, target.is_gfx12), statement, target, flushes_f32)
        for statement in parse_instruction(text)
    ]
    for decoder in decoders:
        if decoder.name not in (_DECODERS if len(decoders) == 1 else _ROWS):
            raise Error(f"the simulator does not know the instruction {decoder.statement.mnemonic}")
    first, *others = decoders
    if others:
        first.instruction.execute = vector.decode_pair(_ROWS, first, others[0])
    else:
        first.instruction.execute = _DECODERS[first.name](first)
    for decoder in decoders:
        if decoder.unused_modifiers:
            raise Error(f"the simulator does not know '{min(decoder.unused_modifiers)}' on this instruction")
    first.instruction.traffic = first.instruction.traffic or _traffic(first.instruction, target)
    return first.instruction


def _traffic(instruction: Instruction, target: Target) -> Traffic | None:
    if instruction.unit is Unit.VECTOR_MEMORY:
        only_stores = instruction.stored and not instruction.writes
        return Traffic.STORES if target.is_gfx12 and only_stores else Traffic.VECTOR
    return {Unit.SCALAR_MEMORY: Traffic.SCALAR, Unit.DATA_SHARE: Traffic.LDS}.get(instruction.unit)
