"""Lowers the extremes that keep a NaN: `minimum`, `maximum`, and the clamp of a saturating conversion.

Where the target has no such instruction, the plain one serves for numbers, since it too puts -0 below 0.
"""

import math

from ...core.datatypes import BF16, F32, I1
from ...core.targets import Feature, Target
from ...graph.expr import Expr, number, select
from ..isa.opcodes import available
from .instruction import instruction
from .narrow_floats import LOW_BITS


def keeping_nan(target: Target, expr: Expr) -> Expr | None:
    (a, b), t = expr.args, expr.type
    if t.is_vector or t is BF16:
        return None
    if available(f"v_{expr.op}_{t}", target):
        return instruction(f"v_{expr.op}_{t}", t, a, b)
    if t is F32 and target.has(Feature.MINIMUM3):
        return instruction(f"v_{expr.op}3_f32", t, a, b, b)
    of_numbers = instruction(f"v_{expr.op[:3]}_{t}", t, a, b)
    return select(instruction(f"v_cmp_o_{t}", I1, a, b), of_numbers, number(math.nan, t))


def clamped(value: Expr, largest: Expr, target: Target) -> Expr:
    """Between `-largest` and `largest`, or NaN."""
    if value.type is not F32:
        return select(value.compare("gt", largest), largest, select(value.compare("lt", -largest), -largest, value))
    # A negation is a source modifier, so one register serves for both ends.
    largest = instruction(LOW_BITS, F32, largest)
    least = -largest
    if available("v_maximumminimum_f32", target):
        return instruction("v_maximumminimum_f32", F32, value, least, largest)
    if target.has(Feature.MINIMUM3):
        return value.apply("maximum", least).apply("minimum", largest)
    return select(value.compare("eq", value), instruction("v_med3_f32", F32, value, least, largest), value)
