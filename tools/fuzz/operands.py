"""Operands of a wanted type: values that are there already, conversions of them, or new leaves."""

from rocroller_dialect.core.datatypes import I1, UI8, UI16, UI32, Kind, Type, integer, vector
from rocroller_dialect.graph.expr import Expr, concatenate, constant, node

from . import values
from .draft import Draft

PREDICATES = ("lt", "le", "gt", "ge", "eq", "ne")


def operand(d: Draft, t: Type) -> Expr:
    if (found := d.recent(t)) and d.chance(0.7):
        return found
    if t is I1:
        return condition(d)
    if not t.is_vector and (other := d.recent(Kind.WORD if t.is_integer else Kind.SCALAR)) and d.chance(0.4):
        return other.convert(t)
    d.pool.insert(len(d.pool) // 2, new := leaf(d, t))
    return new


def side(d: Draft, t: Type) -> Expr:
    """A second operand, which is often known early."""
    return d.constant(t) if d.chance(0.3) else early(d, t) if d.chance(0.25) else operand(d, t)


def early(d: Draft, t: Type) -> Expr:
    """A command argument."""
    known = [arg for arg in d.adjustable if arg.type is t or (t.kind in Kind.INT and arg.type.kind in Kind.INT)]
    return d.rng.choice(known).convert(t) if known and d.chance(0.5) else d.argument(t)


def leaf(d: Draft, t: Type) -> Expr:
    if t.kind in Kind.INT and d.chance(0.55):
        return _natural(d).convert(t)
    if d.chance(0.25):
        return d.argument(t)
    return loaded(d, t, d.group if d.chance(0.25) else d.item)


def loaded(d: Draft, t: Type, index: Expr) -> Expr:
    if t.bits % 8:
        whole = loaded(d, vector(4 * t.count, t.scalar), index)
        parts = [whole.element(i + t.count) for i in range(t.count)]
        return concatenate(parts, t) if t.is_vector else parts[0]
    if t.scalar.is_float and d.chance(0.35):
        # Random floats are tame. Random bits have infinities, NaNs and subnormals.
        unit = integer(min(t.bits & -t.bits, 64), signed=False)
        return loaded(d, vector(t.bits // unit.bits, unit), index).reinterpret(t)
    return d.load(d.buffer(t, d.items), index)


def _natural(d: Draft) -> Expr:
    """A value on the GPU whose range the compiler knows."""
    axis = d.one_of(0, 0, 0, 1, 2)
    match d.rng.randrange(9):
        case 0 | 1 | 2:
            return d.item
        case 3 | 4:
            return node("workitem_id", UI32, (), ("xyz"[axis], d.kernel.workgroup_size[axis]))
        case 5:
            return node("workgroup_id", UI32, (), ("xyz"[axis], d.kernel.max_workgroups[axis]))
        case 6:
            return node(d.one_of("lane_id", "lane_id", "wave_size"), UI32)
        case 7:
            return loaded(d, d.one_of(UI8, UI16, UI8.signed, UI16.signed), d.item)
    t = d.integer_type()
    return loaded(d, t, d.one_of(d.item, d.group)) & values.power(d.rng, t) - 1


def threshold(d: Draft, value: Expr) -> Expr:
    """A constant or an argument that is near one work-item's value, so that a comparison goes both ways."""
    t, numbers = value.type, [number or 0 for number in d.numbers(value)]
    seen = d.one_of(d.rng.choice(numbers), min(d.rng.choices(numbers, k=4), key=abs))
    near = min(max(seen + d.one_of(0, 0, 1, 1, -1), t.min), t.max)
    return constant(near, t) if d.chance(0.35) else d.argument(t, near)


def comparison(d: Draft, value: Expr) -> Expr:
    """A test of an integer, as guards are written."""
    t = value.type
    if d.chance(0.2):
        return value.compare(d.one_of(*PREDICATES), side(d, t))
    limit = threshold(d, value)
    if d.chance(0.3):
        tests = [
            value.compare("ge", threshold(d, value) if d.chance(0.3) else 0),
            value.compare(d.one_of("lt", "le"), limit),
        ]
        if outer := d.chance(0.3) and d.recent(I1):
            tests.insert(0, outer)
        elif d.chance(0.3):
            tests.reverse()
        return tests[0] & tests[1] & tests[2] if len(tests) > 2 else tests[0] & tests[1]
    predicate = d.one_of("lt", "lt", "le", *PREDICATES)
    return value.compare(predicate, limit) if d.chance(0.8) else limit.compare(predicate, value)


def condition(d: Draft) -> Expr:
    if d.chance(0.1):
        return d.argument(I1)
    d.pool.insert(len(d.pool) // 2, test := comparison(d, operand(d, d.integer_type())))
    return test
