"""Takes `x / (a * b)` from an `x / a` that is there anyway, and finds the quotients that are equal.

A chain has smaller dividends, and so cheaper multipliers.
"""

from collections import Counter
from math import prod
from typing import NamedTuple

from ...core.datatypes import Type
from ...core.operators import Level
from ...graph.body import Body
from ...graph.expr import Expr, constant
from .quotients import remainder
from .ranges import UNSIGNED_WORDS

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
        return self.factors.total(), self.scale

    def divide(self, dividend: Expr) -> Expr:
        factors = [*self.factors.elements(), *[constant(self.scale, dividend.type)] * (self.scale > 1)]
        return dividend / prod(factors[1:], start=factors[0]) if factors else dividend


class _Quotients:
    def __init__(self) -> None:
        self._families: dict[Expr, list[tuple[_Product, Expr]]] = {}
        """For each dividend that is no quotient itself, what it has been divided by, with the results."""
        self._origins: dict[Expr, tuple[Expr, _Product]] = {}

    def visit(self, expr: Expr) -> Expr | None:
        if expr.op not in ("div", "rem") or expr.type not in UNSIGNED_WORDS or expr.level <= Level.LAUNCH:
            return None
        dividend, divisor = expr.args
        if divisor.level > Level.LAUNCH or divisor.high == 0:
            return None
        quotient = self._quotient(dividend, divisor)
        if expr.op == "div":
            return quotient
        return None if quotient is dividend / divisor else remainder(expr, quotient)

    def _quotient(self, dividend: Expr, divisor: Expr) -> Expr:
        root, earlier = self._origins.get(dividend, (dividend, _Product(1, Counter())))
        shortest, quotient = _Product.of(divisor), dividend / divisor
        whole, family = earlier.times(shortest), self._families.setdefault(root, [])
        for product, other in family:
            if (rest := whole.over(product, divisor.type)) and rest.size < shortest.size:
                shortest, quotient = rest, rest.divide(other)
        if len(family) < _MOST_RELATED and quotient not in self._origins and whole.size[0] < _MOST_FACTORS:
            family.append((whole, quotient))
            self._origins[quotient] = root, whole
        return quotient


def chain_quotients(body: Body) -> None:
    body.map(_Quotients().visit)
