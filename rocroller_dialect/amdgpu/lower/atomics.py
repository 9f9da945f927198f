"""Names the instruction of each atomic, and makes a loop of those that the target has none for.

    old = atomic max, x, p[i]      ->      seen = 0
                                           repeat: expected = seen; seen = compare_and_swap(expected, max(expected, x))
                                           while seen != expected

The first trip is the load: it guesses zero, and learns what is there. Bits are compared, so a NaN ends the loop too.
"""

from typing import cast

from ...core.datatypes import Space, Type, integer, pointer
from ...core.targets import Feature, Target
from ...graph.body import Body
from ...graph.control import all_effects, param
from ...graph.expr import Expr, constant, node
from ...graph.nodes import Atomic
from ...graph.rebuild import Rebuilder
from ...graph.regions import RegionBuilder
from ..isa.opcodes import available
from .float_functions import quieted
from .floats import EXTREMES


def _in_global_memory(update: str, t: Type) -> str:
    if update != "swap" and t.scalar.is_float:
        return f"pk_{update}_{t.scalar}" if t.is_vector else f"{update}_{t}"
    sign = ("s" if t.is_signed else "u") if update in EXTREMES else ""
    return f"{sign}{update}_x2" if t.bits == 64 else f"{sign}{update}"


def _in_lds(update: str, t: Type, returns: str) -> str:
    if update == "swap":
        return f"wrxchg_rtn_b{t.bits}"
    if t.scalar.is_float:
        return f"pk_{update}{returns}_{t.scalar}" if t.is_vector else f"{update}{returns}_{t}"
    if update in ("and", "or", "xor"):
        return f"{update}{returns}_b{t.bits}"
    return f"{update}{returns}_{'i' if update in EXTREMES and t.is_signed else 'u'}{t.bits}"


def atomic_mnemonic(atomic: Atomic, gives_old: bool) -> str:
    """What the instruction would be called. No target has them all."""
    returns = "_rtn" if gives_old else ""
    if atomic.pointer.type.space is Space.LDS:
        return f"ds_{_in_lds(atomic.update, atomic.type, returns)}"
    return f"global_atomic_{_in_global_memory(atomic.update, atomic.type)}{returns}"


def _has_instruction(atomic: Atomic, target: Target) -> bool:
    mnemonic = atomic_mnemonic(atomic, gives_old=False)
    flushes = mnemonic == "global_atomic_add_f32" and target.has(Feature.GLOBAL_F32_ATOMIC_FLUSHES)
    return available(mnemonic, target) and not flushes


def lower_atomics(body: Body, target: Target) -> None:
    """Only atomics on floats need it."""
    if any(isinstance(effect, Atomic) and effect.type.scalar.is_float for effect in all_effects(body.roots)):
        _Atomics(body, target).run()


class _Atomics(Rebuilder):
    def __init__(self, body: Body, target: Target) -> None:
        super().__init__(body)
        self._target = target

    def visit(self, old: Expr, new: Expr, into: RegionBuilder) -> Expr:
        if not isinstance(new, Atomic) or not new.type.scalar.is_float:
            return super().visit(old, new, into)
        if new.update == "sub":
            new = _with(new, "add", -new.operand)
        elif new.update in EXTREMES:
            new = _with(new, new.update, quieted(new.operand, self._target))
        return into.put(new) if _has_instruction(new, self._target) else _by_compare_and_swap(new, into)


def _with(atomic: Atomic, update: str, operand: Expr) -> Atomic:
    return cast(Atomic, node("atomic", atomic.type, (operand, *atomic.args[1:]), (update, atomic.anchor)))


def _by_compare_and_swap(atomic: Atomic, into: RegionBuilder) -> Expr:
    """Where the condition is false the swap gives zero, as was guessed, so those lanes leave at once."""
    t, bits = atomic.type, integer(atomic.type.bits, signed=False)
    place = atomic.pointer.reinterpret(pointer(bits, atomic.pointer.type.space))
    trip = into.nested(is_loop=True)
    expected = param(trip.scope, 0, bits)
    updated = expected.reinterpret(t).apply(atomic.update, atomic.operand).reinterpret(bits)
    seen = trip.add("compare_and_swap", bits, (expected, updated, place, atomic.index, atomic.condition))
    test = trip.region([expected], [seen.compare("ne", expected), seen])
    loop = into.add_while([constant(0, bits)], test, trip.nested().region(yields=[seen]))
    return loop.result(0).reinterpret(t)
