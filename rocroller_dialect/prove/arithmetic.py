"""What is known in one case of a proof over the integers: premises, and the atoms that stand for all but + and *.

An atom comes with facts that hold of what it stands for. They need not pin it down, so a query that has no solution
proves something, while a solution must be checked.
"""

import re
from collections.abc import Hashable
from itertools import combinations
from typing import NamedTuple

from .polynomial import Polynomial, atom, polynomial
from .smt import Answer, Solver

TRUE, FALSE = "true", "false"
_ATOM = re.compile(r"\ba(\d+)")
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
    def __init__(self, solver: Solver, steps: int) -> None:
        self._solver, self._steps = solver, steps
        self._premises: list[str] = []
        self._facts: list[list[str]] = []
        self._atoms: dict[Hashable, Polynomial] = {}
        self._quotients: dict[Polynomial, Quotient] = {}
        self._powers: dict[Polynomial, Polynomial] = {}
        self._remainders: dict[Polynomial, Polynomial] = {}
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
        if a in self._remainders and (product := self._remainders[a]) in self._reductions:
            # An exact division is more use the other way round: the numerator is a product.
            numerator = self._reductions[product] + a
            if (
                numerator == atom(numerator.atoms[0] if numerator.atoms else 0)
                and numerator.atoms[0] not in product.atoms
            ):
                del self._reductions[product]
                self._reductions[numerator] = product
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
        before = None
        while a != before:
            before = a
            for product, replacement in self._reductions.items():
                whole, rest = a.divide(product)
                a = whole * replacement + rest if whole.terms else a
        return a

    def floor(self, numerator: Polynomial, denominator: Polynomial) -> Polynomial:
        """The quotient by a positive denominator. Nested quotients become one."""
        numerator, denominator = self.reduce(numerator), self.reduce(denominator)
        if denominator.is_constant and (numerator.is_constant or denominator.offset < 1):
            return polynomial(numerator.offset // max(denominator.offset, 1))
        whole, rest = numerator.divide(denominator)
        if not rest.terms:
            return whole
        if inner := [q for q, scale in self._linear_quotients(rest) if scale == 1]:
            top, bottom = self._quotients[inner[-1]]
            return whole + self.floor(top + (rest - inner[-1]) * bottom, bottom * denominator)
        return whole + self._quotient(Quotient(rest, denominator))

    def _quotient(self, key: Quotient) -> Polynomial:
        if key in self._atoms:
            return self._atoms[key]
        numerator, denominator = key
        q = self.atom(key)
        self._quotients[q] = key
        remainder = numerator - q * denominator
        if not denominator.is_constant and [abs(scale) for _, scale in denominator.terms] == [1]:
            named = self.atom((key, "remainder"), f"(= # {remainder})")
            self._remainders[named] = q * denominator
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
        return guess if guess and self.entails(below(numerator - denominator * guess, denominator)) else None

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

    def estimated(self, estimate: Polynomial, denominator: Polynomial) -> Polynomial | None:
        """A quotient by `denominator` that is the quotient `estimate`, or one more."""
        if estimate in self._quotients:
            c, d = self._quotients[estimate]
            for q, (a, b) in self._quotients.items():
                related = q != estimate and b == denominator and set(a.atoms) & set(c.atoms)
                if related and self.entails(below(self.reduce(a * d - c * b), b * d + 1)):
                    return q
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
            if (total := other + exponent).is_constant and total.offset >= 0:
                facts.append(f"(= (* # {power}) {1 << total.offset})")
        self._powers[exponent] = self.atom(("power", exponent), *facts)
        return self._powers[exponent]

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
