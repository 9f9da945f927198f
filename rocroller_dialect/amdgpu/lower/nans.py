"""What is known about the NaNs that a lowered float may hold. Each question looks at a bounded part of the graph."""

from collections.abc import Callable, Sequence

from ...core.datatypes import BF16, F32
from ...core.semantics.floats import FORMATS
from ...graph.expr import Expr
from ...graph.nodes import MatrixMultiply

_MOST_VISITS = 64
_ARITHMETIC = ("add", "sub", "mul", "mul_add", "div", "min", "max", "trunc", "instruction")


def _holds(value: Expr, rests_on: Callable[[Expr], Sequence[Expr] | None]) -> bool:
    """`rests_on` gives the nodes of which a property must hold for it to hold of a node, or `None` if it may not."""
    seen, stack = {value}, [value]
    while stack:
        expr = stack.pop()
        copied = expr.args[-2:] if expr.op in ("select", "neg", "abs", "to_scalar") else rests_on(expr)
        if copied is None or len(seen) > _MOST_VISITS:
            return False
        stack += [arg for arg in copied if arg not in seen]
        seen.update(copied)
    return True


def is_quiet(value: Expr) -> bool:
    """Whether it cannot be a signalling NaN. Arithmetic never gives one."""

    def rests_on(expr: Expr) -> Sequence[Expr] | None:
        if expr.value is not None:
            form = FORMATS[expr.type]
            return None if form.largest + 1 < expr.value & expr.type.mask >> 1 < (form.nan or 0) else ()
        if expr.op == "instruction" and expr.args[0].type is BF16:  # This is only a shift.
            return None
        if expr.op == "shuffle":
            return expr.args[:1]
        is_product = expr.op == "element" and isinstance(expr.args[0], MatrixMultiply)
        return () if is_product or expr.op in _ARITHMETIC else None

    return _holds(value, rests_on)


def has_short_nans(value: Expr) -> bool:
    """Whether an `f32` that is NaN has a low half of zero. A result's payload is an operand's, or else empty."""

    def rests_on(expr: Expr) -> Sequence[Expr] | None:
        if expr.type is not F32:
            return () if expr.type is BF16 or expr.type.is_integer else None
        if expr.value is not None:
            return None if expr.value & 0xFFFF and expr.value & 0x7FFF_FFFF > 0x7F80_0000 else ()
        return expr.args if expr.op in _ARITHMETIC else None

    return _holds(value, rests_on)
