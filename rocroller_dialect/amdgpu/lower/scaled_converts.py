"""Lowers `scaled_convert` to a product in `f32` between two plain conversions.

    scaled_convert %x, %scale : f32 to f4E2M1FN   ->   convert (%x * 2^(127 - scale's bits))

A power of two multiplies exactly, but for results that the last conversion takes to zero or beyond its largest anyway.
"""

from ...core.datatypes import E8M0, F32, UI8, Kind
from ...core.semantics.floats import FORMATS
from ...graph.expr import Expr, constant
from ...graph.nodes import ScaledConvert
from ...rewrites.engine.rule import rewrite


def _inverse(scale: Expr) -> Expr:
    """The NaN, 255, wraps to itself."""
    return (constant(FORMATS[E8M0].largest, UI8) - scale.reinterpret(UI8)).reinterpret(E8M0)


@rewrite("float-scaled-convert", "scaled_convert")
def scaled_by_product(expr: Expr) -> Expr | None:
    assert isinstance(expr, ScaledConvert)
    if expr.type.is_vector:
        return None
    factor = _inverse(expr.scale) if expr.type.kind is Kind.NARROW_FLOAT else expr.scale
    return (expr.source.convert(F32) * factor.convert(F32)).convert(expr.type, expr.saturate)
