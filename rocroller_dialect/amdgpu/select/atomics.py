"""Atomics that are one instruction. One whose old value nobody reads takes the form that does not return it."""

from ...core.datatypes import Space
from ...core.operators import Level
from ...core.targets import Feature
from ...graph.control import If, Param
from ...graph.expr import TRUE, Expr, postorder
from ...graph.nodes import Atomic, Compare, CompareAndSwap, Update
from ..lower.atomics import atomic_mnemonic
from ..machine import VGPR
from .addresses import address_of, emit_access
from .selector import Selector, Value, Word, selects
from .truth import on_masks


def _update(s: Selector, e: Update, mnemonic: str, *data: Word) -> Value | None:
    results = emit_access(s, e, mnemonic, address_of(s, e), *data, old=0 if e in s.users else None)
    return results[0] if results else None


@selects("any", "atomic")
def _atomic(s: Selector, e: Atomic) -> Value | None:
    if _is_one_sum_for_the_wave(s, e):
        return _once_for_the_wave(s, e)
    return _update(s, e, atomic_mnemonic(e, gives_old=e in s.users), s.operand(e.operand))


def _is_one_sum_for_the_wave(s: Selector, e: Atomic) -> bool:
    """Whether many lanes may add one number to one place, as they do to take a slot from a counter."""
    is_sum = e.update in ("add", "sub") and e.type.is_integer and e.type.bits == 32
    is_alike = e.pointer.level < Level.LANE and s.is_scalar(e.operand)
    return is_sum and is_alike and not any(map(_singles_out_a_lane, _tests_before(s, e)))


def _tests_before(s: Selector, e: Atomic) -> list[Expr]:
    branches = (each for each in s.placement.home if isinstance(each, If) and each.then.inner.encloses(e.scope))
    conditions = [e.condition, *(branch.condition for branch in branches)]
    return postorder(conditions, edges=lambda test: test.args if test.op == "and" else ())


def _singles_out_a_lane(test: Expr) -> bool:
    """As `item == 0` or `item % 64 == 0` does. This is a guess, and only speed depends on it."""
    if not isinstance(test, Compare) or test.predicate != "eq":
        return False
    return not any(part.anchor or isinstance(part, Param) for part in postorder([test]))


def _once_for_the_wave(s: Selector, e: Atomic) -> Value | None:
    """The first lane adds for all, where the memory would take them one by one. The others follow it in lane order."""
    bits, step = s.target.wave_size, s.word(e.operand)
    takers = on_masks(s, "and", s.kernel.active_lanes(), s.operand(e.condition))
    rank: Word = 0
    for half, word in zip(("lo", "hi"), takers.words()):
        rank = s.emit(f"v_mbcnt_{half}_u32_b32", word, rank)
    is_first = on_masks(s, "and", takers, s.emit("v_cmp_eq_u32", 0, rank))
    total = s.emit(f"s_bcnt1_i32_b{bits}", takers)
    total = total if step == 1 else s.emit("s_mul_i32", total, step)
    gives_old = e in s.users
    mnemonic, address = atomic_mnemonic(e, gives_old), address_of(s, e)
    results = emit_access(s, e, mnemonic, address, total, old=0 if gives_old else None, lanes=is_first)
    if not gives_old:
        return None
    first = s.emit("v_readlane_b32", results[0], s.emit(f"s_ff1_i32_b{bits}", takers))
    ahead = rank if step == 1 else s.emit("v_mul_lo_u32", rank, step)
    old = s.emit(f"v_{e.update}_u32", first, ahead)
    return old if e.condition is TRUE else s.emit("v_cndmask_b32", 0, old, s.register(e.condition))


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
