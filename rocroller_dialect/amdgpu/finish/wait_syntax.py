"""How each target spells a wait for its counters."""

from collections.abc import Mapping

from ...core.targets import Feature, Target
from ..isa.opcodes import Counter
from ..machine import Instruction

_GFX9_FIELDS = {Counter.LOAD: "vmcnt", Counter.SCALAR: "lgkmcnt", Counter.LDS: "lgkmcnt"}
_GFX12_WAITS = {
    "s_wait_loadcnt_dscnt": (Counter.LOAD, Counter.LDS),
    "s_wait_storecnt_dscnt": (Counter.STORE, Counter.LDS),
    "s_wait_loadcnt": (Counter.LOAD,),
    "s_wait_storecnt": (Counter.STORE,),
    "s_wait_kmcnt": (Counter.SCALAR,),
    "s_wait_dscnt": (Counter.LDS,),
}
"""The counters of each, one a byte of its operand, the highest first."""


def largest_count(counter: Counter, target: Target) -> int:
    """One more would fill the field, which means no wait."""
    return 14 if counter is Counter.LDS and target.has(Feature.GFX9_ENCODING) else 62


def spell_waits(counts: Mapping[Counter, int], user: Instruction, target: Target) -> list[Instruction]:
    """The fewest instructions that wait until at most so many accesses are in flight."""
    if target.has(Feature.GFX9_ENCODING):
        wait = user.derive("s_waitcnt", [])
        for counter, name in _GFX9_FIELDS.items():
            if counter in counts:
                wait.modifiers.setdefault(name, counts[counter])
        return [wait]
    waits, left = [], dict(counts)
    for mnemonic, counters in _GFX12_WAITS.items():
        if all(counter in left for counter in counters):
            waits.append(user.derive(mnemonic, [], int.from_bytes(bytes(map(left.pop, counters)))))
    return waits


def awaited_counts(control: Instruction) -> dict[Counter, int]:
    """The inverse of `spell_waits`, for one instruction."""
    if counters := _GFX12_WAITS.get(control.opcode.mnemonic):
        [operand] = control.operands
        assert isinstance(operand, int)
        return dict(zip(counters, divmod(operand, 256) if len(counters) == 2 else [operand]))
    fields = {counter: control.modifiers.get(name) for counter, name in _GFX9_FIELDS.items()}
    return {counter: count for counter, count in fields.items() if isinstance(count, int)}
