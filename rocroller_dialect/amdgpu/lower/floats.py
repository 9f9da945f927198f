"""What lowering and selection both ask of a float expression."""

from collections.abc import Sequence

from ...graph.expr import Expr, bare, number
from ..machine import ABS, NEG
from .instruction import plain_mnemonic

MIXABLE = ("add", "sub", "mul", "mul_add")
"""The operators that a multiply-add can do, with the same rounding."""
EXTREMES = ("min", "max")


def fma(a: Expr, b: Expr | float, c: Expr | float) -> Expr:
    return a.apply("mul_add", *(x if isinstance(x, Expr) else number(x, a.type) for x in (b, c)))


def polynomial(x: Expr, coefficients: Sequence[float]) -> Expr:
    """By Horner's rule. The constant term comes first."""
    total = number(coefficients[-1], x.type)
    for coefficient in coefficients[-2::-1]:
        total = fma(x, total, coefficient)
    return total


def without_sign(value: Expr) -> tuple[Expr, int]:
    """A float without the negations and magnitudes around it, and the source modifiers that do the same."""
    flags = 0
    while (inner := bare(value)).op in ("neg", "abs") and inner.type is value.type and value.type.scalar.is_float:
        if not flags & ABS:  # Within a magnitude, no sign matters.
            flags ^= ABS if inner.op == "abs" else NEG
        value = inner.args[0]
    return value, flags


def widened_half(value: Expr) -> Expr | None:
    """The `f16` of which an `f32` is the conversion, but for its sign."""
    plain, _ = without_sign(value)
    return plain.args[0] if plain_mnemonic(plain) == "v_cvt_f32_f16" else None
