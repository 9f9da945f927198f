"""Lowers `scaled_convert` to a product in `f32` between two plain conversions, or to gfx950's instruction.

    scaled_convert %x, %scale : f32 to f4E2M1FN   ->   convert (%x * 2^(127 - scale's bits))

A power of two multiplies exactly, but for results that the last conversion takes to zero or beyond its largest anyway.
"""

from ...core.datatypes import E8M0, F32, FP4, I1, UI8, UI32, Kind
from ...core.semantics.floats import FORMATS
from ...core.targets import Feature, Target
from ...graph.expr import Expr, constant, select
from ...graph.nodes import ScaledConvert
from .instruction import instruction


def _inverse(scale: Expr) -> Expr:
    """The NaN, 255, wraps to itself."""
    return (constant(FORMATS[E8M0].largest, UI8) - scale.reinterpret(UI8)).reinterpret(E8M0)


def _to_nibble(value: Expr, scale: Expr) -> Expr:
    """The instruction reads the exponent of an `f32` as the scale. It is given no NaN, which must become 0."""
    is_number = instruction("v_cmp_o_f32", I1, value, scale.convert(F32))
    exponent = scale.reinterpret(UI8).convert(UI32).apply("min", FORMATS[E8M0].largest) << FORMATS[F32].fraction_bits
    value = select(is_number, value, 0)
    return instruction("v_cvt_scalef32_pk_fp4_f32", FP4, value, value, exponent.reinterpret(F32))


def lower_scaled_convert(target: Target, expr: Expr) -> Expr | None:
    assert isinstance(expr, ScaledConvert)
    if expr.type.is_vector:
        return None
    if expr.type is FP4 and target.has(Feature.SCALED_CONVERTS):
        return _to_nibble(expr.source.convert(F32), expr.scale)
    factor = _inverse(expr.scale) if expr.type.kind is Kind.NARROW_FLOAT else expr.scale
    return (expr.source.convert(F32) * factor.convert(F32)).convert(expr.type, expr.saturate)
