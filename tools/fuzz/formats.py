"""Moves on floats, vectors, bit fields and whole waves."""

from rocroller_dialect.core.datatypes import (
    BF16,
    BUFFER,
    E8M0,
    EIGHT_BIT_FLOATS,
    F16,
    F32,
    F64,
    FLOATS,
    FP4,
    I1,
    I32,
    INTEGERS,
    NARROW_FLOATS,
    SCALARS,
    UI32,
    Kind,
    Type,
    vector,
)
from rocroller_dialect.core.matrices import products
from rocroller_dialect.core.operators import Level
from rocroller_dialect.graph.expr import Expr, concatenate, node, select

from .arithmetic import amount
from .draft import Draft
from .operands import PREDICATES, loaded, operand, side

_SIZED = [t for t in SCALARS.values() if t is not I1]

_FUNCTIONS = ("floor", "ceil", "round", "roundeven", "log", "log1p", "expm1", "tanh", "erf", "sin", "cos")


def _float_type(d: Draft) -> Type:
    if (last := d.recent(Kind.FLOAT)) and d.chance(0.7):
        return last.type
    return d.one_of(F32, F32, F32, F16, BF16, F64)


def _vector_type(d: Draft) -> Type:
    if (last := d.recent(Kind.VECTOR)) and last.type.count <= 8 and d.chance(0.6):
        return last.type
    return vector(d.one_of(2, 2, 2, 4, 4, 1, 3, 8), d.one_of(F16, F16, BF16, F32, F32, F64, *INTEGERS))


def _float_step(d: Draft, a: Expr) -> Expr:
    t = a.type
    match d.rng.randrange(13):
        case 0 | 1:
            return a.apply(d.one_of("neg", "abs", "neg", "abs", "trunc"))
        case 6 if d.chance(0.6):
            return a.apply(d.one_of("minimum", "maximum", "minimum", "maximum", "fmod", "pow"), side(d, t))
        case 6:
            return a.apply(d.one_of(*_FUNCTIONS))
        case 2 | 3:
            return a.apply("mul_add", side(d, t), side(d, t))
        case 4:
            return a.apply(d.one_of("exp", "exp2", "log2", "sqrt", "rsqrt", "rcp"))
        case 5:
            low, high = d.one_of(a.like(0), a.like(-1), d.constant(t)), d.one_of(a.like(1), a.like(6), d.constant(t))
            return a.apply("max", low).apply("min", high)
    op, b = d.one_of("add", "add", "sub", "mul", "mul", "mul", "div", "min", "max"), side(d, t)
    return a.apply(op, b) if d.chance(0.7) else b.apply(op, a)


def float_arithmetic(d: Draft) -> list[Expr]:
    value = operand(d, _float_type(d))
    for _ in range(d.rng.randint(1, 3)):
        value = _float_step(d, value)
    return [value]


def float_comparison(d: Draft) -> list[Expr]:
    t = _float_type(d)
    a, b = operand(d, t), side(d, t)
    test = a.compare(d.one_of(*PREDICATES), b)
    return [d.one_of(test, ~test, select(test, a, b), select(test, b, -a))]


def conversion(d: Draft) -> list[Expr]:
    value = d.recent(Kind.SCALAR | Kind.VECTOR) if d.chance(0.7) else None
    if value is None or value.type.count > 8:
        scalar = d.one_of(*_SIZED)
        value = operand(d, vector(d.one_of(2, 4, 8), scalar) if d.chance(0.3) else scalar)
    for _ in range(d.rng.randint(1, 2)):
        u = d.one_of(F32, d.one_of(*FLOATS), d.one_of(*INTEGERS), d.one_of(*NARROW_FLOATS), d.one_of(*_SIZED))
        if value.type is F32 and d.chance(0.3):
            value = node("sr_convert", d.one_of(*EIGHT_BIT_FLOATS), (value, side(d, UI32)))
        elif value.type.is_vector:
            value = value.convert(vector(value.type.count, u), u.is_float and d.chance(0.3))
        else:
            value = value.convert(I1) if d.chance(0.05) else value.convert(u, u.is_float and d.chance(0.3))
    return [value]


def scaled_conversion(d: Draft) -> list[Expr]:
    """Through a narrow float, and perhaps back. A quotient by a scale means the same."""
    count, wide = d.one_of(1, 2, 8), d.one_of(F32, F32, F16, BF16)
    narrow = d.one_of(FP4, d.one_of(*(t for t in NARROW_FLOATS if t is not E8M0)))
    t, u = (each if count == 1 or count * narrow.bits % 8 else vector(count, each) for each in (wide, narrow))
    value, scale, saturate = operand(d, t), operand(d, E8M0), d.chance(0.5)
    if t is F32 and d.chance(0.5):
        return [(value / scale.convert(F32)).convert(u, saturate)]
    narrowed = node("scaled_convert", u, (value, scale), (saturate,))
    return [d.one_of(narrowed, node("scaled_convert", t, (narrowed, operand(d, E8M0)), (False,)))]


def vector_arithmetic(d: Draft) -> list[Expr]:
    value = operand(d, t := _vector_type(d))
    for _ in range(d.rng.randint(1, 2)):
        if t.inner.kind is Kind.FLOAT:
            value = _float_step(d, value)
        elif t.inner.kind in Kind.INT and d.chance(0.25):
            value = value.shift(d.one_of("shl", "lshr", "ashr"), d.one_of(amount(d, t.inner), side(d, t)))
        elif t.inner.kind in Kind.INT:
            op = d.one_of("add", "sub", "mul", "mul_hi", "min", "max", "and", "or", "xor", "div", "rem")
            value = value.apply(op, side(d, t) | 1 if op in ("div", "rem") else side(d, t))
    return [value]


def _same_size(d: Draft, bits: int) -> Type:
    scalar = d.rng.choice([t for t in _SIZED if bits % t.bits == 0 and bits // t.bits <= 32])
    return scalar if scalar.bits == bits else vector(bits // scalar.bits, scalar)


def rearrangement(d: Draft) -> list[Expr]:
    value = d.recent(Kind.SIZED) or d.item
    t = value.type
    if t.is_vector and (t.bits > 128 or d.chance(0.6)):
        parts = [value.element(d.rng.randrange(t.count)) for _ in range(d.one_of(1, 2, 2, 4))]
        return d.one_of(parts[:2], [concatenate(parts, vector(len(parts), t.inner))])
    if d.chance(0.4) or t.bits > 64:
        return [value.reinterpret(_same_size(d, t.bits))]
    parts = [value, *(side(d, t) for _ in range(d.one_of(1, 1, 2, 3)))]
    d.rng.shuffle(parts)
    alike = vector(t.count * len(parts), t.scalar)
    return [concatenate(parts, d.one_of(alike, _same_size(d, alike.bits)))]


def bit_field(d: Draft) -> list[Expr]:
    t, s = d.one_of(d.word, d.word, I32, BUFFER, *INTEGERS), d.one_of(d.word, I32, *INTEGERS, F32, F16)
    width = min(d.one_of(1, 4, 8, 16, 32, d.rng.randint(1, 64)), t.bits, s.bits)

    def offset(within: Type) -> int:
        return d.one_of(0, within.bits - width, d.rng.randint(0, within.bits - width))

    if s.is_float or d.chance(0.5):
        return [operand(d, t).extract(offset(t), width, s)]
    return [node("bitfield_combine", t, (operand(d, s), side(d, t)), (offset(s), offset(t), width))]


def across_wave(d: Draft) -> list[Expr]:
    value = d.recent(Kind.ANY) or d.item
    if value.type.bits > 128 or not d.whole_waves:
        return []
    if value.level < Level.LANE and d.chance(0.5):
        return [value.apply("to_scalar")]
    if value.type.scalar.kind in Kind.NUMBER and d.chance(0.5):
        return [node("wave_reduce", value.type, (value,), (d.one_of("add", "min", "max"),))]
    lane, step = node("lane_id", UI32), d.one_of(1, 2, 4, 8, 16, 32, d.rng.randrange(70))
    source = d.one_of(lane ^ step, lane ^ step, lane + step, lane - step, lane & ~step, lane.like(step), side(d, UI32))
    return [node("shuffle", value.type, (value, source))]


def first_lane(d: Draft) -> list[Expr]:
    """A value that is uniform, though only the promise says so."""
    if not d.whole_waves:
        return []
    return [loaded(d, d.one_of(d.word, *_SIZED), d.item / d.target.wave_size).apply("to_scalar")]


def matrix_product(d: Draft) -> list[Expr]:
    if not d.whole_waves:
        return []
    product = d.rng.choice(products(d.target))
    a, b, total = (side(d, t) if d.chance(0.2) else loaded(d, t, d.item) for t in product.operand_types)
    scales = (operand(d, E8M0), side(d, E8M0)) if product.takes_scales and d.chance(0.5) else ()
    for _ in range(d.one_of(1, 1, 2)):
        total = node("scaled_" * bool(scales) + "matrix_multiply", total.type, (a, b, total, *scales), (product.shape,))
    return [total if d.chance(0.6) else total.element(d.rng.randrange(total.type.count))]


MOVES = {
    float_arithmetic: 6,
    float_comparison: 2,
    conversion: 5,
    scaled_conversion: 0.8,
    vector_arithmetic: 3,
    rearrangement: 3,
    bit_field: 2,
    across_wave: 2.5,
    first_lane: 0.5,
    matrix_product: 1,
}
