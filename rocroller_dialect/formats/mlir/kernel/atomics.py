"""`memref.atomic_rmw`."""

from collections.abc import Callable, Sequence

from xdsl.ir import Operation

from ....core.datatypes import pointer
from ....graph.expr import Expr, constant
from ....ops.foreign.formats import ATOMIC_KINDS
from ..properties import number_of
from ..signless import with_sign, with_type
from .constructs import while_loop
from .translator import Translator, converts
from .values import Refused, Value
from .vectors import combiner

_UPDATES = {
    **dict.fromkeys(("addf", "addi"), "add"),
    **dict.fromkeys(("maxnumf", "maxs", "maxu"), "max"),
    **dict.fromkeys(("minnumf", "mins", "minu"), "min"),
    "andi": "and",
    "ori": "or",
    "xori": "xor",
    "assign": "swap",
}


@converts("memref.atomic_rmw")
def _atomic(t: Translator, op: Operation) -> Sequence[Value]:
    kind = ATOMIC_KINDS[number_of(op, "kind", len(ATOMIC_KINDS))]
    (value,), memref = t.read(op.operands[:1]), t.memref(op.operands[1])
    if not isinstance(memref.base, Expr) or memref.element.bits not in (32, 64):
        raise Refused("it needs elements of 32 or 64 bits, in global or workgroup memory")
    value = with_sign(value, False) if kind in ("maxu", "minu") else with_type(value, memref.element)
    base = memref.base.reinterpret(pointer(value.type, memref.base.type.space))
    position = memref.position_inside(t.read(op.operands[2:]))
    if kind in _UPDATES:
        return [t.region.add("atomic", value.type, (value, base, position, t.guard), (_UPDATES[kind],))]
    combine = combiner(kind, value.type)
    return _by_swapping(t, op, base, position, lambda old: combine(old, value))


def _by_swapping(
    t: Translator, op: Operation, base: Expr, position: Expr, update: Callable[[Expr], Expr]
) -> list[Value]:
    """Tries until no other work-item came between. The first guess is zero, since a plain load would be a race."""
    element, guard = base.type.inner, t.guard

    def attempt(carried: Sequence[Value]) -> list[Value]:
        (guess,) = carried
        assert isinstance(guess, Expr)
        old = t.region.add("compare_and_swap", element, (guess, update(guess), base, position, guard))
        t.note(old, op)
        return [with_type(old, element.unsigned).compare("ne", with_type(guess, element.unsigned)), old]

    return while_loop(t, [constant(0, element)], attempt, list, arrays=())
