"""The few identities that IEEE 754 leaves: they hold for infinities, NaNs and both zeros."""

from ...core.datatypes import BF16, F16, F32, F64
from ...graph.expr import Expr, number
from ...graph.nodes import Compare, Convert
from ..engine.rule import rewrite
from .logic import MIRRORED

_NEUTRAL = {"mul": 1.0, "div": 1.0, "sub": 0.0, "add": -0.0}
_EXACT_WIDENINGS = {(F16, F32), (F16, F64), (BF16, F32), (BF16, F64), (F32, F64)}


@rewrite("float-constant-right", "add", "mul", "min", "max", "cmp")
def _constant_right(expr: Expr) -> Expr | None:
    a, b = expr.args
    if a.value is None or not a.type.scalar.is_float:
        return None
    return b.compare(MIRRORED[expr.predicate], a) if isinstance(expr, Compare) else b.apply(expr.op, a)


@rewrite("float-neutral", *_NEUTRAL)
def _neutral(expr: Expr) -> Expr | None:
    a, b = expr.args
    return a if b.value is not None and a.type.scalar.is_float and b is number(_NEUTRAL[expr.op], a.type) else None


@rewrite("float-neg-neg", "neg")
def _neg_neg(expr: Expr) -> Expr | None:
    (inner,) = expr.args
    return inner.args[0] if inner.op == "neg" and expr.type.scalar.is_float else None


@rewrite("float-widen-then-convert", "convert")
def _widen_then_convert(expr: Expr) -> Expr | None:
    (inner,) = expr.args
    if (
        not isinstance(inner, Convert)
        or inner.saturate
        or (inner.args[0].type.scalar, inner.type.scalar) not in _EXACT_WIDENINGS
    ):
        return None
    return inner.args[0].convert(expr.type, *expr.attrs)


RULES = [_constant_right, _neutral, _neg_neg, _widen_then_convert]
