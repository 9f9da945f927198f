"""Prints the coefficients of `amdgpu/lower/polynomials.py`: weighted least squares at Chebyshev's points."""

import math
from collections.abc import Callable
from decimal import Decimal, getcontext
from typing import NamedTuple

getcontext().prec = 120
POINTS = 200
Function = Callable[[Decimal], Decimal]


def series(term: Callable[[int], Decimal]) -> Decimal:
    return sum(map(term, range(250)), Decimal(0))


PI = series(lambda n: Decimal(6 * math.comb(2 * n, n)) / 2 ** (4 * n + 1) / (2 * n + 1))  # 6 asin(1/2)


def sin(x: Decimal) -> Decimal:
    return series(lambda n: x * (-x * x) ** n / math.factorial(2 * n + 1))


def tanh(x: Decimal) -> Decimal:
    return 1 - 2 / ((2 * x).exp() + 1)


def erf(x: Decimal) -> Decimal:
    return 2 / PI.sqrt() * series(lambda n: x * (-x * x) ** n / math.factorial(n) / (2 * n + 1))


class Fit(NamedTuple):
    function: Function
    low: float
    high: float
    terms: int
    weight: Function = lambda _: Decimal(1)

    def coefficients(self) -> list[float]:
        middle, radius = (self.low + self.high) / 2, (self.high - self.low) / 2
        points = [Decimal(middle + radius * math.cos(math.pi * (n + 0.5) / POINTS)) for n in range(POINTS)]
        samples = [(self.weight(x) ** 2, [*(x**n for n in range(self.terms)), self.function(x)]) for x in points]
        rows = [[sum(w * s[i] * s[j] for w, s in samples) for j in range(self.terms + 1)] for i in range(self.terms)]
        for i in range(self.terms):  # Gauss and Jordan's elimination.
            pivot = [entry / Decimal(rows[i][i]) for entry in rows[i]]
            rows = [pivot if n == i else [a - row[i] * b for a, b in zip(row, pivot)] for n, row in enumerate(rows)]
        return [float(row[-1]) for row in rows]


def odd(function: Function, limit: float, terms: int) -> Fit:
    """`P` of `x + x^3 P(x^2)`."""
    return Fit(lambda z: (function(z.sqrt()) / z.sqrt() - 1) / z, 0, limit**2, terms, weight=lambda z: z)


def erf_tail(limit: float, terms: int) -> Fit:
    """The weight is what an error costs, and enough more that the far end still rounds to 1."""
    floor = 100 * (1 - erf(Decimal(limit)))
    return Fit(lambda x: (1 - erf(x + 1)).ln() / Decimal(2).ln(), 0, limit - 1, terms, lambda x: 1 - erf(x + 1) + floor)


FITS = {
    "SIN": [odd(sin, math.pi / 2, terms) for terms in (4, 8)],
    "TANH": [odd(tanh, 0.625, terms) for terms in (5, 11)],
    "EXPM1": [Fit(lambda x: (x.exp() - 1 - x) / (x * x), -0.5, 0.5, terms) for terms in (6, 12)],
    "ERF": [Fit(lambda z: erf(z.sqrt()) / z.sqrt() - 1, 0, 1, terms) for terms in (7, 12)],
    "ERF_TAIL": [erf_tail(4, 7), erf_tail(6, 18)],
}

if __name__ == "__main__":
    for name, (single, double) in FITS.items():
        rounded = ", ".join(f"{coefficient:.9g}" for coefficient in single.coefficients())
        print(f"{name} = {{\n    F32: ({rounded}),\n    F64: {tuple(double.coefficients())},\n}}")
