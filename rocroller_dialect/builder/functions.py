"""The leaves that need no kernel, and the operations that Python has no operator for."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from ..core.datatypes import Type
from ..core.errors import Error
from ..core.matrices import Product, find_product
from ..core.operators import FIELDS
from ..core.targets import find_target
from ..graph.control import Result
from ..graph.expr import Expr, node, postorder
from ..graph.nodes import Load, PositionalArg
from ..graph.regions import is_effect
from . import mixing, nodes, types
from .caller import caller
from .recorder import notes_of
from .value import Operand, Value, build


def _operation(op: str, t: Type | None, operands: Sequence[Any], attrs: tuple[Any, ...] = ()) -> Value:
    """No operand is converted. Without `t`, the result has the first one's type."""

    def make(*given: Any) -> Expr:
        args = tuple(map(nodes.typed, given))
        return nodes.checked(node(op, types.checked(t or args[0].type), args, attrs))

    return _in_its_place(build(make, *operands))


def _in_its_place(value: Value) -> Value:
    """What reads memory or other lanes must stay where it was written."""
    is_held = value._expr.is_convergent or isinstance(value._expr, Load)
    return value._owner.put(value) if is_held and value._owner else value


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
        raise Error(f"a template is a value, not {type(template).__name__}", caller())
    template = template._noted()
    notes, images = notes_of([template]), dict[Expr, Value]()

    def fill(hole: PositionalArg, *given: Any) -> Expr:
        if not given:
            raise Error(f"the template needs positional argument {hole.index}, but got {len(arguments)}")
        if (filled := nodes.typed(given[0], hole.type)).type is not hole.type:
            raise Error(f"positional argument {hole.index} must be {hole.type}, not {filled.type}")
        return filled

    def remade(old: Expr) -> Sequence[Expr]:
        """An atomic, a loop or a branch has happened, and is not made again."""
        return () if isinstance(old, Result) or is_effect(old) else old.args

    for old in postorder([template._expr], edges=remade):
        if isinstance(old, PositionalArg):
            new = build(fill, old, *arguments[old.index : old.index + 1])
        elif args := [images[arg] for arg in remade(old)]:
            new = _in_its_place(build(lambda each, *given: each.with_args(given), old, *args, owner=template._owner))
        else:
            new = build(nodes.typed, old, owner=template._owner)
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
        args = [nodes.typed(side, known[0]) for side in sides] if known else mixing.meet("or", sides)
        return nodes.checked(node("select", args[0].type, (nodes.typed(chosen), *args)))

    return build(make, condition, a, b)


def minimum(a: Operand, b: Operand) -> Value:
    return build(mixing.arithmetic, "min", a, b)


def maximum(a: Operand, b: Operand) -> Value:
    return build(mixing.arithmetic, "max", a, b)


def mul_hi(a: Operand, b: Operand) -> Value:
    return build(mixing.arithmetic, "mul_hi", a, b)


def mul_add(a: Operand, b: Operand, c: Operand) -> Value:
    """`a * b + c`, rounded once. The plain operators round twice."""
    return build(mixing.arithmetic, "mul_add", a, b, c)


def pow(base: Operand, exponent: Operand) -> Value:
    """On floats, with the special cases of C's `pow`."""
    return build(mixing.arithmetic, "pow", base, exponent)


def fmod(a: Operand, b: Operand) -> Value:
    """The exact remainder of floats, with the sign of `a`."""
    return build(mixing.arithmetic, "fmod", a, b)


def ceil_div(a: Value, b: Operand) -> Value:
    """How many runs of `b` cover `a`, for `a >= 0` and `b > 0`. The sum `a + b - 1` must not wrap."""
    return (a + (b - 1)) // b


def lshr(value: Operand, amount: Operand) -> Value:
    """A right shift that fills with zeros even if the value is signed."""
    return build(mixing.shift, "lshr", value, amount)


def _fused_shift(op: str, place: int, a: Operand, b: Operand, amount: Operand) -> Value:
    def make(*operands: Any) -> Expr:
        args = mixing.meet(op, operands[:2])
        args.insert(place, mixing.amount(operands[2]))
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
floor, ceil, round, roundeven = _unary("floor"), _unary("ceil"), _unary("round"), _unary("roundeven")
log, log1p, expm1 = _unary("log"), _unary("log1p"), _unary("expm1")
tanh, erf, sin, cos = _unary("tanh"), _unary("erf"), _unary("sin"), _unary("cos")
random_number, to_scalar, bit_width = _unary("random_number"), _unary("to_scalar"), _unary("bit_width", types.ui32)
magic_multiple, magic_shifts = _unary("magic_multiple"), _unary("magic_shifts", types.si32)
magic_shift_and_sign = _unary("magic_shift_and_sign", types.ui32)


def assume(value: Value, low: int, high: int) -> Value:
    """The value, promised to lie in a range. Outside it the result is undefined."""
    return _operation("assume", None, [value], (nodes.promised_range((low, high)),))


def scaled_convert(value: Value, scale: Operand, t: Type, saturate: bool = False) -> Value:
    """`value / scale` as a narrow float, or a narrow `value * scale`. A vector may be given its elements' new type."""

    def make(source: Any, factor: Any) -> Expr:
        args, result = (nodes.typed(source), nodes.typed(factor, types.f8E8M0FNU)), types.checked(t)
        if args[0].type.is_vector and not result.is_vector:
            result = types.vector(args[0].type.count, result)
        return nodes.checked(node("scaled_convert", result, args, (bool(saturate),)))

    return build(make, value, scale)


def sr_convert(value: Value, seed: Operand, t: Type) -> Value:
    """An `f32` as an 8-bit float, rounded stochastically."""
    return _operation("sr_convert", t, [value, seed])


def concatenate(parts: Sequence[Value], t: Type | None = None) -> Value:
    """The parts side by side, the first lowest. Without `t` they must have one element type, and make a vector."""
    if not isinstance(parts, list | tuple) or not parts or not all(isinstance(part, Value) for part in parts):
        raise Error("concatenate takes a list of values", caller())

    def make(*args: Expr) -> Expr:
        if t is None and len({arg.type.scalar for arg in args}) > 1:
            raise Error("concatenate needs the result's type, because the parts' elements differ")
        whole = t or types.vector(sum(arg.type.count for arg in args), args[0].type.scalar)
        return nodes.checked(node("concatenate", types.checked(whole), args))

    return build(make, *(part._now()._as_usual() if t is None else part for part in parts))


def shuffle(value: Value, lane: Operand) -> Value:
    """The value as another lane holds it, modulo the wave size."""
    return _operation("shuffle", None, [value, lane])


def wave_reduce(combiner: Literal["add", "min", "max"], value: Value) -> Value:
    """All of the wave's values combined, in every lane."""
    if combiner not in FIELDS["combiner"].choices:
        raise Error(f"wave_reduce combines by add, min or max, not {combiner!r}", caller())
    return _operation("wave_reduce", None, [value], (combiner,))


def _shape(shape: Sequence[int]) -> tuple[int, ...]:
    if not isinstance(shape, list | tuple) or len(shape) != 3:
        raise Error(f"a shape is M, N and K, not {shape!r}", caller())
    return tuple(nodes.whole_number(size, "a matrix's size", 1) for size in shape)


def matrix_product(shape: Sequence[int], a: Type, b: Type, c: Type, target: str) -> Product:
    """A product that the target has, on these element types, with the layout of each operand."""
    return find_product(_shape(shape), [types.checked(t) for t in (a, b, c)], find_target(target), place=caller())


def matrix_multiply(
    a: Value, b: Value, c: Value, shape: Sequence[int], scales: tuple[Value, Value] | None = None
) -> Value:
    """`a * b + c` across a wave, with each lane's vectors as `matrix_product` lays them out."""
    if not isinstance(c, Value) or not (scales is None or (isinstance(scales, tuple | list) and len(scales) == 2)):
        raise Error("matrix_multiply takes three vectors, and as scales a pair of values", caller())
    op = "matrix_multiply" if scales is None else "scaled_matrix_multiply"
    return _operation(op, c.type, [a, b, c, *(scales or ())], (_shape(shape),))
