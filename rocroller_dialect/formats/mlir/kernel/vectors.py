"""The operations of `vector` that touch no memory."""

from collections.abc import Callable, Sequence
from functools import reduce

from xdsl.ir import Operation

from ....core.datatypes import Type
from ....graph.expr import FALSE, TRUE, Expr, constant, select
from ..affine import merged
from ..arith_meanings import ELEMENTWISE, SCALAR, alike
from ..elements import elements, from_elements, is_mask
from ..properties import attribute_of, keyword_of, numbers_of
from ..signless import resized, with_type
from .translator import Translator, converts
from .values import Refused, Value


def combiner(kind: str, t: Type) -> Callable[[Expr, Expr], Expr]:
    """How a reduction such as `add` or `maxsi` combines two values, in their own type."""
    suffix = "f" if t.scalar.is_float else "i"
    name = f"arith.{kind}" if len(kind) > 3 else f"arith.{kind}{suffix}"
    meaning = ELEMENTWISE.get(name) or (None if t.is_vector else SCALAR.get(name))
    if meaning is None or not name.endswith(suffix):
        raise Refused(f"'{kind}' is not defined on {t}")
    return lambda a, b: with_type(resized(meaning(a, b), t), t)


def picked(items: Sequence[Expr], index: Expr) -> Expr:
    """`items[index]`. Where the index is outside them, any will do."""
    first, last = (min(max(end, 0), len(items) - 1) for end in (index.low, index.high))
    result = items[first]
    for position in range(first + 1, last + 1):
        result = select(index.compare("eq", position), *alike(items[position], result))
    return result


def replaced(items: Sequence[Expr], index: Expr, value: Expr, condition: Expr = TRUE) -> list[Expr]:
    """`items`, with `value` at `index` where the condition holds."""
    result = list(items)
    for position in range(max(index.low, 0), min(index.high + 1, len(items))):
        is_here = TRUE if index.value is not None else index.compare("eq", position)
        is_here = condition if is_here is TRUE else is_here if condition is TRUE else is_here & condition
        result[position] = value if is_here is TRUE else select(is_here, *alike(value, items[position]))
    return result


def _position(t: Translator, op: Operation, dynamic: Sequence[Expr]) -> Expr | None:
    """None stands for the whole vector."""
    return next(iter(merged(numbers_of(op, "static_position"), dynamic, t.index)), None)


def _first(op: Operation, name: str) -> int:
    number: int = attribute_of(op, name).data[0].value.data
    return number


@converts("vector.extract")
def _extract(t: Translator, op: Operation) -> Sequence[Value]:
    whole, *dynamic = t.read(op.operands)
    position = _position(t, op, dynamic)
    part = picked(elements(whole), position) if position else whole
    is_wrapped = t.type_of(op.results[0].type).is_vector and not part.type.is_vector
    return [from_elements([part]) if is_wrapped else part]


@converts("vector.insert")
def _insert(t: Translator, op: Operation) -> Sequence[Value]:
    part, whole, *dynamic = t.read(op.operands)
    position = _position(t, op, dynamic)
    return [from_elements(replaced(elements(whole), position, part)) if position else part]


@converts("vector.broadcast", "vector.splat")
def _broadcast(t: Translator, op: Operation) -> Sequence[Value]:
    (source,), count = t.read(op.operands), t.type_of(op.results[0].type).count
    parts = elements(source) if source.type.is_vector else [source]
    return [from_elements(parts * count) if len(parts) == 1 else source]


@converts("vector.from_elements")
def _from_elements(t: Translator, op: Operation) -> Sequence[Value]:
    return [from_elements(t.read(op.operands))]


@converts("vector.to_elements")
def _to_elements(t: Translator, op: Operation) -> Sequence[Value]:
    return elements(t.read(op.operands)[0])


@converts("vector.extract_strided_slice")
def _extract_slice(t: Translator, op: Operation) -> Sequence[Value]:
    start = _first(op, "offsets")
    return [from_elements(elements(t.read(op.operands)[0])[start : start + _first(op, "sizes")])]


@converts("vector.insert_strided_slice")
def _insert_slice(t: Translator, op: Operation) -> Sequence[Value]:
    part, whole = map(elements, t.read(op.operands))
    start = _first(op, "offsets")
    return [from_elements([*whole[:start], *part, *whole[start + len(part) :]])]


@converts("vector.shuffle")
def _shuffle(t: Translator, op: Operation) -> Sequence[Value]:
    both = [element for operand in t.read(op.operands) for element in elements(operand)]
    return [from_elements([both[position] for position in numbers_of(op, "mask")])]


@converts("vector.bitcast", "vector.shape_cast")
def _bitcast(t: Translator, op: Operation) -> Sequence[Value]:
    (source,), result = t.read(op.operands), t.type_of(op.results[0].type)
    if is_mask(source.type) != is_mask(result):
        raise Refused("the bits of a mask have no order in rrexpr")
    return [with_type(source, result)]


@converts("vector.fma")
def _fma(t: Translator, op: Operation) -> Sequence[Value]:
    return [ELEMENTWISE["math.fma"](*t.read(op.operands))]


@converts("vector.reduction")
def _reduction(t: Translator, op: Operation) -> Sequence[Value]:
    whole, *start = t.read(op.operands)
    element = whole.type.inner
    parts = [with_type(part, element) for part in (*start, *elements(whole))]
    return [reduce(combiner(keyword_of(op, "kind"), element), parts)]


@converts("vector.step")
def _step(t: Translator, op: Operation) -> Sequence[Value]:
    return [from_elements([constant(n, t.index) for n in range(t.type_of(op.results[0].type).count)])]


@converts("vector.create_mask", "vector.constant_mask")
def _mask(t: Translator, op: Operation) -> Sequence[Value]:
    (size,) = t.read(op.operands) or [constant(n, t.index) for n in numbers_of(op, "mask_dim_sizes")]
    size = with_type(size, t.index)

    def is_inside(n: int) -> Expr:
        return TRUE if n < size.low else FALSE if n >= size.high else size.compare("gt", n)

    return [from_elements([is_inside(n) for n in range(t.type_of(op.results[0].type).count)])]
