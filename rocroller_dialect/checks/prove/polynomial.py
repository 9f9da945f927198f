"""Polynomials with integer coefficients over numbered atoms, in a normal form: equal ones compare equal."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

_LARGEST_PRODUCT = 3000
"""Repeated products grow exponentially."""

Monomial = tuple[int, ...]
"""The atoms of a product, in rising order."""


@dataclass(frozen=True)
class Polynomial:
    terms: tuple[tuple[Monomial, int], ...] = ()

    @staticmethod
    def of(terms: Iterable[tuple[Monomial, int]]) -> "Polynomial":
        sums: dict[Monomial, int] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums.get(monomial, 0) + coefficient
        return Polynomial(tuple(sorted(term for term in sums.items() if term[1])))

    @property
    def offset(self) -> int:
        return self.terms[0][1] if self.terms and not self.terms[0][0] else 0

    @property
    def is_constant(self) -> bool:
        return not (self.terms and self.terms[-1][0])

    @property
    def atoms(self) -> list[int]:
        return sorted({atom for monomial, _ in self.terms for atom in monomial})

    def __add__(self, other: "Polynomial | int") -> "Polynomial":
        return Polynomial.of(self.terms + polynomial(other).terms)

    def __sub__(self, other: "Polynomial | int") -> "Polynomial":
        return self + other * -1

    def __mul__(self, other: "Polynomial | int") -> "Polynomial":
        terms = polynomial(other).terms
        if sum(len(m) + 1 for m, _ in self.terms) * sum(len(n) + 1 for n, _ in terms) > _LARGEST_PRODUCT:
            raise OverflowError
        return Polynomial.of((tuple(sorted(m + n)), a * b) for m, a in self.terms for n, b in terms)

    def divide(self, divisor: "Polynomial") -> tuple["Polynomial", "Polynomial"]:
        """`q` and `r` with `self == q * divisor + r`. Only a divisor of one term takes anything out."""
        if len(divisor.terms) != 1:
            return Polynomial(), self
        ((factor, scale),) = divisor.terms
        whole = Polynomial.of(
            (rest, abs(coefficient) // abs(scale) * (1 if coefficient * scale > 0 else -1))
            for monomial, coefficient in self.terms
            if (rest := _without(monomial, factor)) is not None
        )
        return whole, self - whole * divisor if whole.terms else self

    def common_factor(self) -> "Polynomial":
        """The largest monomial that divides every term."""
        shared = (a for a in self.atoms if all(a in monomial for monomial, _ in self.terms))
        return Polynomial(((tuple(shared), 1),))

    @cached_property
    def text(self) -> str:
        """In SMT-LIB."""
        products = [_join("*", [_literal(c)] * (c != 1 or not m) + [f"a{atom}" for atom in m]) for m, c in self.terms]
        return _join("+", products or ["0"])

    def __str__(self) -> str:
        return self.text


def polynomial(value: Polynomial | int) -> Polynomial:
    return value if isinstance(value, Polynomial) else Polynomial((((), int(value)),) if value else ())


def atom(index: int) -> Polynomial:
    return Polynomial((((index,), 1),))


def _without(monomial: Monomial, factor: Monomial) -> Monomial | None:
    rest = list(monomial)
    for index in factor:
        if index not in rest:
            return None
        rest.remove(index)
    return tuple(rest)


def _literal(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"


def _join(op: str, parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({op} {' '.join(parts)})"
