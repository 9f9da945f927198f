"""Takes `x / (a * b)` from an `x / a` that is there anyway, and finds the quotients that are equal.

A chain has smaller dividends, and so cheaper multipliers. To split an index into coordinates, a source may have

    line = i / w        plane = i / (w * h)        image = line / h

`plane` becomes `line / h`, which is `image`. Each quotient is known as a *root* over an exact product of divisors.
"""

from collections import Counter
from math import prod
from typing import NamedTuple

from ...core.datatypes import Type
from ...graph.body import Body
from ...graph.expr import Expr, constant
from .division import is_by_launch_value
from .quotients import remainder

_MOST_RELATED = 16
"""Quotients of one dividend that are compared with each other."""
_MOST_FACTORS = 8


class _Product(NamedTuple):
    """A constant times launch-time values, in exact integers."""

    scale: int
    factors: Counter[Expr]

    @staticmethod
    def of(divisor: Expr) -> "_Product":
        scale, factors, stack = 1, Counter[Expr](), [divisor]
        while stack:
            part = stack.pop()
            is_exact = part.op == "mul" and part.args[0].high * part.args[1].high <= part.type.max
            if part.value:
                scale *= part.value
            elif is_exact and factors.total() + len(stack) < _MOST_FACTORS:
                stack += part.args
            else:
                factors[part] += 1
        return _Product(scale, factors)

    def times(self, other: "_Product") -> "_Product":
        return _Product(self.scale * other.scale, self.factors + other.factors)

    def over(self, other: "_Product", t: Type) -> "_Product | None":
        """What is left without `other`, if that divides this and the rest cannot wrap in `t`."""
        if self.scale % other.scale or not other.factors <= self.factors:
            return None
        rest = _Product(self.scale // other.scale, self.factors - other.factors)
        return rest if rest.scale * prod(factor.high for factor in rest.factors.elements()) <= t.max else None

    @property
    def size(self) -> tuple[int, int]:
        """Orders products by how much dividing is left."""
        return self.factors.total(), self.scale

    def divide(self, dividend: Expr) -> Expr:
        factors = list(self.factors.elements())
        if self.scale > 1:
            factors.append(constant(self.scale, dividend.type))
        return dividend / prod(factors[1:], start=factors[0]) if factors else dividend


class _Quotient(NamedTuple):
    """`value` is `root / divisor`, wherever `value` is defined. A root is no quotient itself."""

    value: Expr
    root: Expr
    divisor: _Product


class _Quotients:
    def __init__(self) -> None:
        self._by_value: dict[Expr, _Quotient] = {}
        self._by_root: dict[Expr, list[_Quotient]] = {}

    def visit(self, expr: Expr) -> Expr | None:
        if not is_by_launch_value(expr) or expr.type.is_signed:
            return None
        dividend, divisor = expr.args
        quotient = self._quotient(dividend, divisor)
        if expr.op == "div":
            return quotient
        return None if quotient is dividend / divisor else remainder(expr, quotient)

    def _quotient(self, dividend: Expr, divisor: Expr) -> Expr:
        earlier = self._by_value.get(dividend) or _Quotient(dividend, dividend, _Product(1, Counter()))
        shortest, value = _Product.of(divisor), dividend / divisor
        whole = earlier.divisor.times(shortest)
        family = self._by_root.setdefault(earlier.root, [])
        for relative in family:
            rest = whole.over(relative.divisor, divisor.type)
            if rest and rest.size < shortest.size:
                shortest, value = rest, rest.divide(relative.value)
        has_room = len(family) < _MOST_RELATED and whole.factors.total() < _MOST_FACTORS
        if has_room and value not in self._by_value:
            self._by_value[value] = _Quotient(value, earlier.root, whole)
            family.append(self._by_value[value])
        return value


def chain_quotients(body: Body) -> None:
    body.map(_Quotients().visit)
