"""Work on floats that can be done exactly, and more cheaply, in integers or on the host.

Dropout tests `f32(bits >> 8) * 2^-24 < p`. The product is exact, so the host can find the least integer that
fails the test, and the GPU compares `bits >> 8` with that. No result changes in any bit.
"""

import math

from ...core.datatypes import BF16, E8M0, F16, F32, F64, I1, SI32, UI64, Kind, Type
from ...core.operators import Level
from ...core.semantics.floats import FORMATS, decode, to_integer
from ...core.targets import Target
from ...graph.body import Body
from ...graph.expr import Expr, constant, count_uses, node, number, select
from ...graph.nodes import Compare, Convert, Load, Select
from ..identities.logic import MIRRORED


def _number(expr: Expr) -> float:
    """A constant's value. Anything else gives NaN."""
    return math.nan if expr.value is None else decode(expr.value, expr.type)


def _is_power_of_two(value: float) -> bool:
    return abs(math.frexp(value)[0]) == 0.5


def _bound(expr: Expr) -> float | None:
    """The constant of a `min` or `max`, which therefore is never NaN."""
    bound = _number(expr.args[1]) if expr.op in ("min", "max") else math.nan
    return None if math.isnan(bound) else bound


def _is_number(expr: Expr, numbers: set[Expr]) -> bool:
    """Whether a float is never NaN, given the `numbers` before it that are not."""
    if expr.op in ("min", "max"):
        return not numbers.isdisjoint(expr.args)
    return not math.isnan(_number(expr))


def _exact_integer(expr: Expr, t: Type) -> Expr | None:
    """The integer of which a float is the conversion, if `t` holds all its values."""
    if not isinstance(expr, Convert) or expr.source.type.kind not in Kind.INT:
        return None
    largest_exact = min(2 << FORMATS[t].fraction_bits, 2**30)
    return expr.source.convert(SI32) if max(-expr.source.low, expr.source.high) <= largest_exact else None


def _clamp_afterwards(expr: Expr, shared: set[Expr]) -> Expr:
    """Conversion to an integer keeps order, so it may come before a `min` or `max`, unless that is to remove a NaN."""
    (value,), t = expr.args, expr.type
    clamps = []
    while (bound := _bound(value)) is not None and value not in shared:
        limit, pick = to_integer(bound, t), min if value.op == "min" else max
        may_meet_nan = _bound(value.args[0]) is None
        if may_meet_nan and pick(0, limit) != limit:  # A NaN converts to 0, which the clamp must turn into its limit.
            break
        clamps.append((value.op, limit))
        value = value.args[0]
    result = value.convert(t)
    if bound is not None:
        limit = to_integer(bound, t)
        result = result.assume(t.min, limit) if value.op == "min" else result.assume(limit, t.max)
    for op, limit in reversed(clamps):
        result = result.apply(op, limit)
    return result


def _compare_integers(expr: Compare) -> Expr | None:
    """`n * 2^k` against a float that the host knows is `n` against a threshold that the host finds."""
    scaled, other, predicate, t = expr.lhs, expr.rhs, expr.predicate, expr.lhs.type
    if scaled.level <= Level.LAUNCH:
        scaled, other, predicate = other, scaled, MIRRORED[predicate]
    converted, scale = (scaled.args[0], _number(scaled.args[1])) if scaled.op == "mul" else (scaled, 1.0)
    whole = _exact_integer(converted, t)
    if whole is None or other.level > Level.LAUNCH or predicate in ("eq", "ne"):
        return None
    if not (_is_power_of_two(scale) and 2.0**-100 < scale <= 1):
        return None
    limit = other.convert(F64) * number(1 / scale, F64)
    near = limit.convert(SI32).apply("max", whole.low).apply("min", whole.high)
    # The least integer for which `lt` or `le` fails, and so `ge` or `gt` holds.
    threshold = near + near.convert(F64).compare("lt" if predicate in ("lt", "ge") else "le", limit).convert(SI32)
    is_below = predicate in ("lt", "le")
    threshold = select(limit.compare("eq", limit), threshold, whole.low if is_below else whole.high + 1)
    return whole.compare("lt" if is_below else "ge", threshold)


def _divide_by_known(expr: Expr, target: Target) -> Expr | None:
    (dividend, divisor), t = expr.args, expr.type
    known = _number(divisor)
    if _is_power_of_two(known):
        inverse = number(1 / known, t)
        if _number(inverse) * known == 1:
            return dividend * inverse
    if t is not F32 or not target.has_fast_doubles or not divisor.level <= Level.LAUNCH < dividend.level:
        return None
    # This product is up to 6 units of its last place too large, and a quotient of two `f32` is either a tie or over
    # 16 of them from one. So with 3 bits cleared it rounds as the quotient does.
    product = dividend.convert(F64) * (number(1 + 2.0**-51, F64) / divisor.convert(F64))
    return (product.reinterpret(UI64) & constant(~7, UI64)).reinterpret(F64).convert(F32)


def _subtract_integers(expr: Expr, shared: set[Expr]) -> Expr | None:
    a, b = (_exact_integer(arg, expr.type) for arg in expr.args)
    if a is None or b is None or not shared.isdisjoint(expr.args):
        return None
    return (a - b).convert(expr.type)


def _narrow_before_choosing(expr: Convert, shared: set[Expr]) -> Expr | None:
    """Next to the arithmetic, a conversion to `f16` costs nothing."""
    choice = expr.source
    if not isinstance(choice, Select) or choice in shared:
        return None
    if choice.then.value is None and choice.otherwise.value is None:
        return None
    return select(choice.condition, expr.with_args([choice.then]), expr.with_args([choice.otherwise]))


def _load_nan_instead(choice: Select, shared: set[Expr], numbers: set[Expr]) -> Expr | None:
    """`min` and `max` pass over a NaN. So to skip an element that is not loaded, let the load give one."""
    combined = choice.then
    if combined.op not in ("min", "max") or choice.otherwise not in numbers or combined in shared:
        return None
    for kept, load in (combined.args, combined.args[::-1]):
        is_skipped_load = isinstance(load, Load) and load.condition is choice.condition
        if kept is choice.otherwise and is_skipped_load and load not in shared:
            nan = constant(-1, load.type)
            return kept.apply(combined.op, load.with_args((*load.args[:-1], nan)))
    return None


def _scale_while_narrowing(expr: Convert) -> Expr | None:
    """A quotient by a power of two is exact, but where the narrow float is zero or beyond its largest anyway."""
    if expr.source.op != "div" or not isinstance(divisor := expr.source.args[1], Convert):
        return None
    is_scale = divisor.source.type is E8M0 and divisor.type is F32 and expr.type is not E8M0
    return node("scaled_convert", expr.type, (expr.source.args[0], divisor.source), expr.attrs) if is_scale else None


def _cheaper(expr: Expr, shared: set[Expr], numbers: set[Expr], target: Target) -> Expr | None:
    match expr:
        case Select():
            return _load_nan_instead(expr, shared, numbers)
        case Convert() if expr.type.kind in Kind.INT:
            return _clamp_afterwards(expr, shared)
        case Convert() if (expr.source.type, expr.type) == (F32, F16):
            return _narrow_before_choosing(expr, shared)
        case Convert() if expr.type.kind is Kind.NARROW_FLOAT:
            return _scale_while_narrowing(expr)
        case Compare() if expr.lhs.type in (F32, F64) and expr.type is I1:
            return _compare_integers(expr)
        case Expr(op="div"):
            return _divide_by_known(expr, target)
        case Expr(op="sub") if expr.type in (BF16, F32):  # Selection does better on pairs of `f16`.
            return _subtract_integers(expr, shared)
    return None


def simplify_floats(body: Body, target: Target) -> None:
    """Constants must stand on the right already."""
    nodes = body.nodes()
    if not any(expr.type.is_float for expr in nodes):
        return
    uses = count_uses(nodes)
    shared: set[Expr] = set()
    numbers: set[Expr] = set()

    def visit(old: Expr, new: Expr) -> Expr:
        if new.args and new.args[-1].type.kind is Kind.FLOAT:
            new = _cheaper(new, shared, numbers, target) or new
        if new.type.kind is Kind.FLOAT and _is_number(new, numbers):
            numbers.add(new)
        if uses.get(old, 0) > 1:
            shared.add(new)
        return new

    body.map_from(visit)
