"""Every integer operation with concrete types and attributes, and the values at which such operations go wrong."""

from typing import NamedTuple

from rocroller_dialect.core.datatypes import I1, I32, INTEGERS, SI32, UI8, UI32, Type, integer

PREDICATES = ("lt", "le", "gt", "ge", "eq", "ne")
BINARY = ("add", "sub", "mul", "mul_hi", "div", "rem", "min", "max", "and", "or", "xor")


class Operation(NamedTuple):
    op: str
    type: Type
    types: tuple
    attrs: tuple = ()


def operations(t):
    """Those whose first operand has the integer type `t`, and `select`."""
    bits, half = t.bits, t.bits // 2
    found = [Operation(op, t, (t, t)) for op in BINARY]
    found += [Operation(op, t, (t,)) for op in ("neg", "abs", "not", "to_scalar")]
    found += [Operation(op, t, (t, n)) for op in ("shl", "lshr", "ashr") for n in (UI8, SI32, t)]
    found += [Operation("cmp", I1, (t, t), (predicate,)) for predicate in PREDICATES]
    found += [Operation("convert", u, (t,), (False,)) for u in (*INTEGERS, I32, I1)]
    found += [Operation("reinterpret", u, (t,)) for u in (t.signed, t.unsigned)]
    found += [
        Operation("mul_add", t, (t, t, t)),
        Operation("add_shl", t, (t, t, UI32)),
        Operation("shl_add", t, (t, UI32, t)),
        Operation("select", t, (I1, t, t)),
        Operation("assume", t, (t,), ((t.min // 2, t.max // 3),)),
        Operation("concatenate", integer(2 * bits, True), (t, t.signed)),
        Operation("bitfield_extract", I1, (t,), (half, 1)),
    ]
    for offset, width in ((0, bits), (0, half), (half, half), (1, 2), (bits - 1, 1)):
        found += [Operation("bitfield_extract", u, (t,), (offset, width)) for u in (t, integer(64, not t.is_signed))]
        found += [Operation("bitfield_combine", t, (t.signed, t), (bits - width, offset, width))]
    found += [Operation("bitfield_combine", integer(64, False), (t, integer(64, False)), (1, 30, bits - 1))]
    found += [Operation("magic_multiple", t, (t,))]
    if t.is_signed:
        found += [Operation("magic_shift_and_sign", UI32, (t,))]
    else:
        found += [Operation("magic_shifts", SI32, (t,)), Operation("bit_width", UI32, (t,))]
    return [*found, Operation("random_number", t, (t,))] if t is UI32 else found


def sample(t, rng):
    """A value of `t`: near a power of two, small, or of any length."""
    power = 1 << rng.randrange(t.bits + 1)
    size = rng.choice([power + rng.randint(-2, 2), rng.randrange(power), rng.randrange(4), rng.getrandbits(t.bits)])
    return t.wrap(rng.choice([size, size, -size]))
