"""What is known in one case of a proof over the integers: premises, and the atoms that stand for all but + and *.

An atom comes with facts that hold of what it stands for. They need not pin it down, so a query that has no solution
proves something, while a solution must be checked.
"""

import re
from collections.abc import Hashable
from itertools import combinations
from math import gcd
from typing import NamedTuple

from .polynomial import Polynomial, atom, polynomial
from .smt import Answer, Solver

TRUE, FALSE = "true", "false"
_ATOM = re.compile(r"\ba(\d+)")
_MOST_ROUNDS = 8
_LANDMARKS = (1, 2, 7, 8, 15, 16, 23, 24, 30, 31, 32, 33, 62, 63, 64)
"""Exponents at which the solver is told how large a power of two is."""


class Quotient(NamedTuple):
    """Rounded down. The denominator is positive."""

    numerator: Polynomial
    denominator: Polynomial


def negation(truth: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(truth, f"(not {truth})")


def positive(a: Polynomial) -> str:
    return (TRUE if a.offset > 0 else FALSE) if a.is_constant else f"(>= {a} 1)"


def zero(a: Polynomial) -> str:
    return (FALSE if a.offset else TRUE) if a.is_constant else f"(= {a} 0)"


def below(a: Polynomial, limit: Polynomial) -> str:
    """`0 <= a < limit`."""
    return f"(and {positive(a + 1)} {positive(limit - a)})"


class Arithmetic:
    """A `thorough` one asks more questions, and writes a dividend by its quotient and remainder."""

    def __init__(self, solver: Solver, steps: int, thorough: bool = False) -> None:
        self._solver, self._steps, self.thorough = solver, steps, thorough
        self._premises: list[str] = []
        self._facts: list[list[str]] = []
        self._atoms: dict[Hashable, Polynomial] = {}
        self._quotients: dict[Polynomial, Quotient] = {}
        self._powers: dict[Polynomial, Polynomial] = {}
        self._complements: dict[tuple[Polynomial, Polynomial], Polynomial] = {}
        """A constant power of two over an unknown one, where that is a known power too."""
        self._reductions: dict[Polynomial, Polynomial] = {}

    def atom(self, key: Hashable, *facts: str) -> Polynomial:
        """The atom of a key. `#` stands for it in the facts."""
        if key not in self._atoms:
            new = self._atoms[key] = atom(len(self._facts))
            self._facts.append([fact.replace("#", new.text) for fact in facts])
        return self._atoms[key]

    def assume(self, truth: str) -> None:
        self._premises.append(truth)

    def assume_zero(self, a: Polynomial) -> None:
        """Also solves for the newest atom, where that is easy."""
        self.assume(zero(a))
        a = self.reduce(a)
        if a.atoms:
            scale, rest = a.divide(newest := atom(a.atoms[-1]))
            if scale.is_constant and abs(scale.offset) == 1:
                self._reductions[newest] = rest * -scale.offset

    def check(self, *truths: str) -> dict[str, int] | Answer:
        """A solution of the premises and `truths`. Atoms that they do not lead to are left out."""
        asserted = [*self._premises, *truths]
        needed: set[int] = set()
        pending = list(asserted)
        while pending:
            for index in map(int, _ATOM.findall(pending.pop())):
                if index not in needed:
                    needed.add(index)
                    pending += self._facts[index]
        lines = [f"(declare-const a{index} Int)" for index in sorted(needed)]
        facts = [fact for index in sorted(needed) for fact in self._facts[index]]
        return self._solver.check([*lines, *(f"(assert {truth})" for truth in facts + asserted)], (), self._steps)

    def entails(self, truth: str) -> bool:
        return truth == TRUE or (truth != FALSE and self.check(negation(truth)) is Answer.IMPOSSIBLE)

    def reduce(self, a: Polynomial) -> Polynomial:
        """`a` with solved atoms replaced, and with a quotient times its denominator written by its remainder."""
        for _ in range(_MOST_ROUNDS):
            before = a
            for product, replacement in self._reductions.items():
                whole, rest = a.divide(product)
                a = whole * replacement + rest if whole.terms else a
            if a is before:
                break
        return a

    def floor(self, numerator: Polynomial, denominator: Polynomial) -> Polynomial:
        """The quotient by a positive denominator. Nested quotients become one."""
        numerator, denominator = self.reduce(numerator), self.reduce(denominator)
        if denominator.is_constant and (numerator.is_constant or denominator.offset < 1):
            return polynomial(numerator.offset // max(denominator.offset, 1))
        if (numerator + 1, denominator) in self._complements:
            return self._complements[numerator + 1, denominator] - 1
        whole, rest = numerator.divide(denominator)
        if not rest.terms:
            return whole
        if inner := [q for q, scale in self._linear_quotients(rest) if scale == 1]:
            top, bottom = self._quotients[inner[-1]]
            return whole + self.floor(top + (rest - inner[-1]) * bottom, bottom * denominator)
        common = polynomial(gcd(*(scale for _, scale in rest.terms + denominator.terms)))
        return whole + self._quotient(Quotient(rest.divide(common)[0], denominator.divide(common)[0]))

    def _quotient(self, key: Quotient) -> Polynomial:
        if key in self._atoms:
            return self._atoms[key]
        numerator, denominator = key
        if (mirrored := Quotient(numerator * -1 - 1, denominator)) in self._atoms:
            return self._atoms[mirrored] * -1 - 1
        q = self.atom(key)
        self._quotients[q] = key
        remainder = numerator - q * denominator
        if not denominator.is_constant and [abs(scale) for _, scale in denominator.terms] == [1]:
            named = self.atom((key, "remainder"), f"(= # {remainder})")
            if self.thorough and numerator in map(atom, numerator.atoms):
                self._reductions[numerator] = q * denominator + named
            else:
                self._reductions[q * denominator] = numerator - named
            remainder = named
        signs = f"(= {positive(q + 1)} {positive(numerator + 1)})"
        self._facts[q.atoms[0]] += [below(remainder, denominator), signs]
        return q

    def _linear_quotients(self, a: Polynomial) -> list[tuple[Polynomial, int]]:
        """The quotients that are terms of `a`, oldest first, with their coefficients."""
        return [(q, scale) for m, scale in a.terms if len(m) == 1 and (q := atom(m[0])) in self._quotients]

    def only_quotient(self, numerator: Polynomial, denominator: Polynomial) -> int | None:
        """The quotient, if the premises leave it just one value."""
        if self.entails(below(numerator, denominator)):
            return 0
        probe = self.atom(("probe", numerator, denominator))
        found = self.check(below(numerator - probe * denominator, denominator))
        guess = 0 if isinstance(found, Answer) else found.get(probe.text, 0)
        if guess and self.entails(below(numerator - denominator * guess, denominator)):
            return guess
        # Multiplying through by a divisor can cancel its reciprocal.
        for scale in dict.fromkeys(q.denominator for q in self._quotients.values()) if self.thorough else ():
            if not scale.is_constant and self.entails(below(self.reduce(numerator * scale), denominator * scale)):
                return 0
        return None

    def few_values(self, a: Polynomial) -> list[int] | None:
        """All that `a` can be, if that is no more than a sign can be."""
        probe, values = self.atom(("probe", a)), list[int]()
        while len(values) <= 3:
            found = self.check(zero(probe - a), *(negation(zero(probe - value)) for value in values))
            if isinstance(found, Answer):
                return sorted(values) if found is Answer.IMPOSSIBLE else None
            values.append(found.get(probe.text, 0))
        return None

    def quotients_cancel(self, difference: Polynomial) -> bool:
        """Whether `difference` is zero because it sets two quotients against each other that are close enough.

        If a/b <= c/d < (a + 1)/b, no integer lies between the two. Division by a rounded-up reciprocal rests on this.
        """
        difference = difference.divide(difference.common_factor())[0]
        units = [(q, scale) for q, scale in self._linear_quotients(difference) if abs(scale) == 1]
        for (first, first_sign), (second, second_sign) in combinations(units[-3:], 2):
            a, b = self._signed_quotient(first, -first_sign)
            c, d = self._signed_quotient(second, second_sign)
            gap = self.reduce((c + (difference - first * first_sign - second * second_sign) * d) * b - a * d)
            if self.entails(below(gap, d)) or self.entails(below(gap * -1, b)):
                return True
        return False

    def estimated(self, estimate: Polynomial, divisor: Polynomial) -> Polynomial | None:
        """If `estimate` is some x times a reciprocal of `divisor`, and at most 1 short: the quotient of x."""
        if estimate in self._quotients:
            product, scale = self._quotients[estimate]
            for reciprocal in [q for q, (_, denominator) in self._quotients.items() if denominator == divisor]:
                x, rest = product.divide(reciprocal)
                if not rest.terms and self.entails(below(self.reduce(x * scale - product * divisor), divisor * scale)):
                    return self.floor(x, divisor)
        return None

    def _signed_quotient(self, q: Polynomial, sign: int) -> Quotient:
        numerator, denominator = self._quotients[q]
        return Quotient(numerator if sign > 0 else denominator - 1 - numerator, denominator)

    def power(self, exponent: Polynomial) -> Polynomial:
        """Two to a power that is not negative."""
        exponent = self.reduce(exponent)
        if exponent.is_constant:
            return polynomial(1 << max(exponent.offset, 0))
        for other, power in self._powers.items():
            if (rest := exponent - other).is_constant and rest.offset >= 0:
                return power * (1 << rest.offset)
        facts = ["(>= # 1)", f"(= (= # 1) {zero(exponent)})"]
        for k in _LANDMARKS:
            facts.append(f"(and (= (<= {exponent} {k}) (<= # {1 << k})) (= (>= {exponent} {k}) (>= # {1 << k})))")
        for other, power in self._powers.items():
            facts.append(f"(ite (< {other} {exponent}) (<= {power * 2} #) (<= # {power}))")
            facts.append(f"(ite (< {exponent} {other}) (<= (* 2 #) {power}) (<= {power} #))")
            facts.append(f"(=> {zero(exponent + 1 - other)} (= (* 2 #) {power}))")
            facts.append(f"(=> {zero(exponent - 1 - other)} (= # {power * 2}))")
            if (rest := other - exponent).is_constant:
                facts.append(f"(= {power} (* {1 << rest.offset} #))")
        new = self.atom(("power", exponent), *facts)
        for other, power in self._powers.items():
            if (total := other + exponent).is_constant and total.offset >= 0:
                self._complements[polynomial(1 << total.offset), new] = power
                self._facts[new.atoms[0]].append(zero(new * power - (1 << total.offset)))
        self._powers[exponent] = new
        return new

    def is_power(self, a: Polynomial) -> bool:
        return self.reduce(a) in map(self.reduce, self._powers.values())

    def logarithm(self, a: Polynomial) -> Polynomial:
        """Of a positive number, rounded down."""
        a = self.reduce(a)
        if a.is_constant:
            return polynomial(max(a.offset, 1).bit_length() - 1)
        if ("logarithm", a) not in self._atoms:
            for exponent, power in self._powers.items():
                if self.entails(below(a - power, power)):
                    return self._atoms.setdefault(("logarithm", a), exponent)
            exponent = self.atom(("logarithm", a), "(>= # 0)")
            power = self.power(exponent)
            self._facts[exponent.atoms[0]].append(below(a - power, power))
        return self._atoms["logarithm", a]
