"""Atomics that are one instruction. One whose old value nobody reads takes the form that does not return it."""

from ...core.datatypes import Space
from ...core.targets import Feature
from ...graph.nodes import Atomic, CompareAndSwap, Update
from ..lower.atomics import atomic_mnemonic
from ..machine import VGPR
from .addresses import address_of, emit_access
from .selector import Selector, Value, Word, selects


def _update(s: Selector, e: Update, mnemonic: str, *data: Word) -> Value | None:
    results = emit_access(s, e, mnemonic, address_of(s, e), *data, old=0 if e in s.users else None)
    return results[0] if results else None


@selects("any", "atomic")
def _atomic(s: Selector, e: Atomic) -> Value | None:
    return _update(s, e, atomic_mnemonic(e, gives_old=e in s.users), s.operand(e.operand))


@selects("any", "compare_and_swap")
def _compare_and_swap(s: Selector, e: CompareAndSwap) -> Value | None:
    bits, returns = e.type.bits, "_rtn" if e in s.users else ""
    if e.pointer.type.space is Space.GLOBAL:
        both = s.kernel.gather(VGPR, [*s.words(e.operand), *s.words(e.expected)])
        return _update(s, e, f"global_atomic_cmpswap{'_x2' if bits == 64 else ''}{returns}", both)
    new, expected = s.operand(e.operand), s.operand(e.expected)
    if s.has(Feature.GFX12_ENCODING):
        return _update(s, e, f"ds_cmpstore{returns}_b{bits}", new, expected)
    return _update(s, e, f"ds_cmpst{returns}_b{bits}", expected, new)
