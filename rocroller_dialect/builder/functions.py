"""The leaves that need no kernel, and the operations that Python has no operator for."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from ..core.datatypes import Type
from ..core.errors import Error
from ..core.matrices import Product, find_product
from ..core.operators import FIELDS
from ..core.targets import find_target
from ..graph.expr import Expr, node, postorder
from ..graph.scopes import TOP, Anchor
from . import nodes, types
from .value import Operand, Value, build, notes_of


def _operation(op: str, t: Type | None, operands: Sequence[Any], attrs: tuple[Any, ...] = ()) -> Value:
    """No operand is converted. Without `t`, the result has the first one's type."""

    def make(*given: Any) -> Expr:
        args = tuple(map(nodes.typed, given))
        return nodes.checked(node(op, types.checked(t or args[0].type), args, attrs))

    return build(make, *operands)


def constant(number: bool | int | float | Sequence[int | float], t: Type) -> Value:
    """Needed only to fix a type: a plain number takes that of the value it meets."""
    return build(nodes.literal, number, types.checked(t))


def register(name: str, t: Type, range: tuple[int, int] | None = None) -> Value:
    """A value that is already in `v4`, `s[8:9]` and so on, for a fragment."""
    return _operation("register", t, (), (nodes.text(name, "a register"), range and nodes.promised_range(range)))


def tag(number: int, t: Type) -> Value:
    """The value that `define_tag` binds to this number."""
    return _operation("dataflow_tag", t, (), (nodes.whole_number(number, "a tag"),))


def positional(index: int, t: Type) -> Value:
    """A hole in a template, which `substitute` fills."""
    return _operation("positional_arg", t, (), (nodes.whole_number(index, "a position"),))


def substitute(template: Value, *arguments: Operand) -> Value:
    """The template, with `arguments[n]` for each `positional(n, ...)`. Its loads are made anew, now."""
    if not isinstance(template, Value):
        raise Error(f"a template is a value, not {type(template).__name__}", nodes.caller())
    notes, images = notes_of([template]), dict[Expr, Value]()
    scope = template._scope

    def fill(hole: Expr, *given: Any) -> Expr:
        if not given:
            raise Error(f"the template needs positional argument {hole.attrs[0]}, but got {len(arguments)}")
        if (filled := nodes.typed(given[0], hole.type)).type is not hole.type:
            raise Error(f"positional argument {hole.attrs[0]} must be {hole.type}, not {filled.type}")
        return filled

    def rebuild(old: Expr, *args: Expr) -> Expr:
        return node(
            old.op,
            old.type,
            args,
            (False, Anchor(TOP, len(scope.effects))) if scope and old.op == "load" else old.attrs,
        )

    for old in postorder([template._expr]):
        if old.op == "positional_arg":
            new = build(fill, old, *arguments[old.attrs[0] :][:1])
        else:
            new = build(rebuild, old, *(images[arg] for arg in old.args), scope=scope)
        images[old] = new._noted(comments=notes[old].comments) if old in notes else new
    return images[template._expr]


def lane_id() -> Value:
    return _operation("lane_id", types.ui32, ())


def wave_size() -> Value:
    return _operation("wave_size", types.ui32, ())


def lanes(target: str) -> int:
    """The target's wave size as a Python number, for loops that Python unrolls."""
    return find_target(target).wave_size


def select(condition: Value, a: Operand, b: Operand) -> Value:
    """`a` where the condition holds, else `b`. The sides are not converted."""

    def make(chosen: Any, *sides: Any) -> Expr:
        known = [side.type for side in sides if isinstance(side, Expr)]
        args = [nodes.typed(side, known[0]) for side in sides] if known else nodes.meet("or", sides)
        return nodes.checked(node("select", args[0].type, (nodes.typed(chosen), *args)))

    return build(make, condition, a, b)


def minimum(a: Operand, b: Operand) -> Value:
    return build(nodes.uniform, "min", a, b)


def maximum(a: Operand, b: Operand) -> Value:
    return build(nodes.uniform, "max", a, b)


def mul_hi(a: Operand, b: Operand) -> Value:
    return build(nodes.uniform, "mul_hi", a, b)


def mul_add(a: Operand, b: Operand, c: Operand) -> Value:
    """`a * b + c`, rounded once. The plain operators round twice."""
    return build(nodes.uniform, "mul_add", a, b, c)


def ceil_div(a: Value, b: Operand) -> Value:
    """How many runs of `b` cover `a`, for `a >= 0` and `b > 0`. The sum `a + b - 1` must not wrap."""
    return (a + (b - 1)) // b


def lshr(value: Operand, amount: Operand) -> Value:
    """A right shift that fills with zeros even if the value is signed."""
    return build(nodes.shift, "lshr", value, amount)


def _fused_shift(op: str, place: int, a: Operand, b: Operand, amount: Operand) -> Value:
    def make(*operands: Any) -> Expr:
        args = nodes.meet(op, operands[:2])
        args.insert(place, nodes.amount(operands[2]))
        return nodes.checked(node(op, args[0].type, tuple(args)))

    return build(make, a, b, amount)


def add_shl(a: Operand, b: Operand, amount: Operand) -> Value:
    return _fused_shift("add_shl", 2, a, b, amount)


def shl_add(a: Operand, amount: Operand, b: Operand) -> Value:
    return _fused_shift("shl_add", 1, a, b, amount)


def _unary(op: str, t: Type | None = None) -> Callable[[Operand], Value]:
    def function(value: Operand) -> Value:
        return _operation(op, t, [value])

    function.__name__ = function.__qualname__ = op
    return function


exp, exp2, log2 = _unary("exp"), _unary("exp2"), _unary("log2")
sqrt, rsqrt, rcp, trunc = _unary("sqrt"), _unary("rsqrt"), _unary("rcp"), _unary("trunc")
random_number, to_scalar, bit_width = _unary("random_number"), _unary("to_scalar"), _unary("bit_width", types.ui32)
magic_multiple, magic_shifts = _unary("magic_multiple"), _unary("magic_shifts", types.si32)
magic_shift_and_sign = _unary("magic_shift_and_sign", types.ui32)


def assume(value: Value, low: int, high: int) -> Value:
    """The value, promised to lie in a range. Outside it the result is undefined."""
    return _operation("assume", None, [value], (nodes.promised_range((low, high)),))


def sr_convert(value: Value, seed: Operand, t: Type) -> Value:
    """An `f32` as an 8-bit float, rounded stochastically."""
    return _operation("sr_convert", t, [value, seed])


def concatenate(parts: Sequence[Value], t: Type | None = None) -> Value:
    """The parts side by side, the first lowest. Without `t` they must have one element type, and make a vector."""
    if not isinstance(parts, list | tuple) or not parts or not all(isinstance(part, Value) for part in parts):
        raise Error("concatenate takes a list of values", nodes.caller())
    if t is None and len({part.type.scalar for part in parts}) > 1:
        raise Error("concatenate needs the result's type, because the parts' elements differ", nodes.caller())
    return _operation("concatenate", t or types.vector(sum(p.type.count for p in parts), parts[0].type.scalar), parts)


def shuffle(value: Value, lane: Operand) -> Value:
    """The value as another lane holds it, modulo the wave size."""
    return _operation("shuffle", None, [value, lane])


def wave_reduce(combiner: Literal["add", "min", "max"], value: Value) -> Value:
    """All of the wave's values combined, in every lane."""
    if combiner not in FIELDS["combiner"].choices:
        raise Error(f"wave_reduce combines by add, min or max, not {combiner!r}", nodes.caller())
    return _operation("wave_reduce", None, [value], (combiner,))


def _shape(shape: Sequence[int]) -> tuple[int, ...]:
    if not isinstance(shape, list | tuple) or len(shape) != 3:
        raise Error(f"a shape is M, N and K, not {shape!r}", nodes.caller())
    return tuple(nodes.whole_number(size, "a matrix's size", 1) for size in shape)


def matrix_product(shape: Sequence[int], a: Type, b: Type, c: Type, target: str) -> Product:
    """A product that the target has, on these element types, with the layout of each operand."""
    return find_product(_shape(shape), [types.checked(t) for t in (a, b, c)], find_target(target), place=nodes.caller())


def matrix_multiply(
    a: Value, b: Value, c: Value, shape: Sequence[int], scales: tuple[Value, Value] | None = None
) -> Value:
    """`a * b + c` across a wave, with each lane's vectors as `matrix_product` lays them out."""
    if not isinstance(c, Value) or not (scales is None or (isinstance(scales, tuple | list) and len(scales) == 2)):
        raise Error("matrix_multiply takes three vectors, and as scales a pair of values", nodes.caller())
    op = "matrix_multiply" if scales is None else "scaled_matrix_multiply"
    return _operation(op, c.type, [a, b, c, *(scales or ())], (_shape(shape),))
