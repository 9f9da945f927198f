"""rocRoller's operations on graphs, where they differ from ours: mixed types, shift amounts and bit fields."""

from ...core.datatypes import BUFFER, I1, I32, SI32, UI32, UI64, Kind, Type, integer, vector
from ...core.errors import Error
from ...core.operators import Level
from ...graph.expr import Expr, concatenate, constant, node, postorder, select
from ...graph.nodes import DataflowTag, PositionalArg
from ...graph.promotion import arithmetic, cast, common_type, compare, promote


def binary(op: str, left: Expr, right: Expr) -> Expr:
    for t in (left.type, right.type):
        if t.is_pointer and t.inner.scalar.bits < 8:
            raise Error(f"cannot count in elements of {t.inner.scalar}, which are smaller than a byte")
    return arithmetic(op, left, right)


def unary(op: str, value: Expr) -> Expr:
    if op == "magic_shifts" and value.type.is_signed:
        # Before `MagicShiftAndSign`, this served signed divisors too.
        return (unary("magic_shift_and_sign", value) & (value.type.bits - 1)).convert(SI32)
    return node(op, {"magic_shifts": SI32, "magic_shift_and_sign": UI32}.get(op, value.type), (value,))


def _is_outside(amount: Expr, t: Type) -> bool:
    return amount.level is Level.CONSTANT and (amount.high < 0 or amount.low >= t.bits)


def _is_inside(amount: Expr, t: Type) -> bool:
    return amount.low >= 0 and amount.high < t.bits


def shift(op: str, value: Expr, amount: Expr) -> Expr:
    t, amount = value.type, amount.convert(UI32) if amount.type is I1 else amount
    op = "lshr" if op == "ashr" and t is I32 else op
    if t.kind in Kind.INT and t.bits < 32 and not _is_inside(amount, t):
        # A narrow value is shifted in a 32-bit register.
        wide = (value.reinterpret(t.unsigned) if op == "lshr" else value).convert(integer(32, t.is_signed))
        return wide.shift(op, amount).convert(t)
    return (
        constant(0, t) if op != "ashr" and t.kind in Kind.WORD and _is_outside(amount, t) else value.shift(op, amount)
    )


def ternary(op: str, a: Expr, b: Expr, c: Expr) -> Expr:
    if op == "select":
        return select(truth(a), *promote(b, c))
    if op == "mul_add":
        t = common_type(common_type(a.type, b.type), c.type)
        return node(op, t, tuple(cast(value, t) for value in (*promote(a, b), c)))
    (left, right), amount = (promote(a, b), c) if op == "add_shl" else (promote(a, c), b)
    if left.type.bits < 32 and not _is_inside(amount, left.type):
        return shift("shl", left + right, amount) if op == "add_shl" else shift("shl", left, amount) + right
    return node(op, left.type, (left, right, amount) if op == "add_shl" else (left, amount, right))


def truth(value: Expr) -> Expr:
    return convert(value, I1)


def comparison(predicate: str, left: Expr, right: Expr) -> Expr:
    """False is less than true."""
    if left.type is right.type is I1 and predicate not in ("eq", "ne"):
        left, right = left.convert(UI32), right.convert(UI32)
    return compare(predicate, left, right)


def convert(value: Expr, t: Type) -> Expr:
    if t.is_vector and not value.type.is_vector:
        value = concatenate([_element(value, index, t.count) for index in range(t.count)], vector(t.count, value.type))
    return (value.reinterpret(UI64) if value.type.is_pointer else value).convert(t)


def _element(value: Expr, index: int, count: int) -> Expr:
    """One of the values that a conversion packs. A tag then stands for a register with so many of its type."""
    images: dict[Expr, Expr] = {}
    for expr in postorder([value]):
        if isinstance(expr, DataflowTag | PositionalArg) and expr.type.kind in Kind.SCALAR and expr.type is not I1:
            images[expr] = node(expr.op, vector(count, expr.type), (), expr.attrs).element(index)
        else:
            images[expr] = expr.with_args(images[arg] for arg in expr.args)
    return images[value]


def _as_word(value: Expr) -> Expr:
    """The bits of a value, in a type that has bit fields."""
    t = value.type
    if t.kind in Kind.WORD or t is BUFFER:
        return value
    if t is I1:
        return value.convert(UI32)
    if t.bits not in (8, 16, 32, 64):
        raise Error(f"cannot take the bits of {t}")
    return value.reinterpret(t.unsigned)


def extract(value: Expr, t: Type, offset: int, width: int) -> Expr:
    whole, is_element = value.type, width == t.bits and offset % width == 0
    if is_element and whole.is_vector and whole.inner is t:
        return value.element(offset // width)
    if t.is_integer:
        value = _as_word(value)
        # The GPU extends by the sign of the result, and the host by that of the source.
        if value.level is not Level.CONSTANT and value.type.is_signed != t.is_signed and whole is not BUFFER:
            value = value.reinterpret(integer(whole.bits, t.is_signed))
        return value.extract(offset, width, t)
    if t.bits in (8, 16, 32, 64):
        value = _as_word(value)
        value = value.reinterpret(value.type.unsigned) if value.type.is_signed else value
        return value.extract(offset, width, t.unsigned).reinterpret(t)
    if is_element and whole.bits % width == 0 and not t.is_vector:
        return value.reinterpret(vector(whole.bits // width, t)).element(offset // width)
    raise Error(f"a field of {t} must be one whole, aligned element")


def combine(source: Expr, into: Expr, source_offset: int, offset: int, width: int) -> Expr:
    if width == 0:
        return into
    word = _as_word(into)
    result = node("bitfield_combine", word.type, (_as_word(source), word), (source_offset, offset, width))
    return result.reinterpret(into.type)


def join(parts: list[Expr], t: Type) -> Expr:
    """Each operand of a `Concatenate` takes whole registers."""

    def register(part: Expr) -> Expr:
        word = _as_word(part)
        return word.reinterpret(word.type.unsigned).convert(UI32)

    return concatenate([register(part) if part.type.bits < 32 else part for part in parts], t)
