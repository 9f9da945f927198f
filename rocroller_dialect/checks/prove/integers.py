"""Formulas over the integers, with wrapping written out: the way to prove things of products and quotients.

The conditions are taken in turn, and each is simplified under those before it. A wrap that cannot happen is dropped,
and a choice is decided or else split into two cases, so that what reaches the solver is little but polynomials.
"""

from collections.abc import Sequence
from itertools import groupby

from .arithmetic import FALSE, TRUE, Arithmetic, negation, positive, zero
from .exact import Exact, Model, walk
from .polynomial import Polynomial, polynomial
from .smt import Answer, Solver

_MOST_CASES = 200
_LARGEST = 250
"""In long chains of products, z3 meets numbers so large that its count of steps no longer limits it."""
_DEEPEST = 120
"""The encoding recurses, so that it never looks at the side of a choice that is not taken."""


def solve_by_cases(conditions: Sequence[Exact], solver: Solver, steps: int, thorough: bool = False) -> Model | Answer:
    if _depth(conditions) > _DEEPEST or len(walk(conditions)) > _LARGEST:
        return Answer.UNKNOWN
    # Each case is encoded from the start. The solver remembers its answers, so the shared part costs little.
    pending: list[list[bool]] = [[]]
    for _ in range(_MOST_CASES):
        choices = pending.pop()
        case = _Case(Arithmetic(solver, steps, thorough), choices)
        if (found := case.solve(conditions)) is not Answer.IMPOSSIBLE:
            return found
        pending += [[*case.choices[:index], False] for index in range(len(choices), len(case.choices))]
        if not pending:
            return found
    return Answer.UNKNOWN


def solve(conditions: Sequence[Exact], solver: Solver, steps: int) -> Model | Answer:
    """In one query. Enough for linear claims, and for identities of polynomials."""
    return Answer.UNKNOWN if _depth(conditions) > _DEEPEST else _Encoding(Arithmetic(solver, steps)).solve(conditions)


def _depth(roots: Sequence[Exact]) -> int:
    depths: dict[Exact, int] = {}
    for node in walk(roots):
        depths[node] = 1 + max((depths[arg] for arg in node.args), default=0)
    return max(depths.values(), default=0)


class _Encoding:
    def __init__(self, known: Arithmetic) -> None:
        self.known = known
        self._values: dict[Exact, Polynomial] = {}
        self._truths: dict[Exact, str] = {}
        self._calls: dict[tuple[str, tuple[Polynomial, ...]], Polynomial] = {}

    def solve(self, conditions: Sequence[Exact]) -> Model | Answer:
        for condition in conditions:
            if self.truth(condition) == FALSE:
                return Answer.IMPOSSIBLE
            self.assume(condition, True)
        found = self.known.check()
        if isinstance(found, Answer):
            return found
        return {(name, ()): found[a.text] for (name, args), a in self._calls.items() if not args and a.text in found}

    def assume(self, node: Exact, holds: bool) -> None:
        self.known.assume(self.truth(node) if holds else negation(self.truth(node)))

    def truth(self, node: Exact) -> str:
        if node not in self._truths:
            self._truths[node] = self._truth(node)
        return self._truths[node]

    def _truth(self, node: Exact) -> str:
        match node.op:
            case "not":
                return negation(self.truth(node.args[0]))
            case "and" | "or":
                decisive, neutral = (FALSE, TRUE) if node.op == "and" else (TRUE, FALSE)
                if (a := self.truth(node.args[0])) == decisive or (b := self.truth(node.args[1])) == decisive:
                    return decisive
                if neutral in (a, b):
                    return b if a == neutral else a
                return self._short(f"({node.op} {a} {b})")
            case "<":
                return positive(self.known.reduce(self.value(node.args[1]) - self.value(node.args[0])))
            case "==":
                return zero(self.difference(node))
        return positive(self.value(node))

    def _short(self, truth: str) -> str:
        """A long truth gets a name, so that shared ones are not written out again and again."""
        return truth if len(truth) < 2000 else positive(self.known.atom(truth, f"(= (>= # 1) {truth})"))

    def difference(self, equality: Exact) -> Polynomial:
        """Zero just where the two sides are equal."""
        return self.known.reduce(self.value(equality.args[0]) - self.value(equality.args[1]))

    def decide(self, node: Exact) -> str:
        """A truth that a value depends on."""
        return self.truth(node)

    def modulo(self, a: Polynomial, size: int) -> Polynomial:
        return a - self.known.floor(a, polynomial(size)) * size

    def value(self, node: Exact) -> Polynomial:
        if node not in self._values:
            self._values[node] = self._value(node)
        return self._values[node]

    def _value(self, node: Exact) -> Polynomial:
        known = self.known
        match node.op:
            case "constant":
                return polynomial(node.low)
            case "unknown":
                return self._unknown(node)
            case "<" | "==" | "and" | "or" | "not" | "where":
                condition, *sides = node.args if node.op == "where" else (node,)
                if (truth := self.decide(condition)) in (TRUE, FALSE):
                    return self.value(sides[truth == FALSE]) if sides else polynomial(int(truth == TRUE))
                yes, no = map(self.value, sides) if sides else (1, 0)
                return known.atom((truth, yes, no), f"(= # (ite {truth} {yes} {no}))")
            case "length":
                return self.length(node)
        a, b = self.value(node.args[0]), self.value(node.args[-1])
        match node.op:
            case "+":
                return a + b
            case "-":
                return a - b
            case "*":
                return a * b
            case "//":
                return known.floor(a, b)
            case "%":
                return a - known.floor(a, b) * b
            case "<<":
                return a * known.power(b)
            case ">>":
                return known.floor(a, known.power(b))
            case "wrap":
                return self.modulo(a - node.low, node.high - node.low + 1) + node.low
        both = self._and(a, b)
        return {"&": both, "|": a + b - both, "^": a + b - both * 2}[node.op]

    def length(self, node: Exact) -> Polynomial:
        a = self.value(node.args[0])
        at_least_one = self.known.atom(("at least 1", a), f"(= # (ite {zero(a)} 1 {a}))")
        log = self.known.logarithm(at_least_one)
        return self.known.atom(("length", a), f"(= # (ite {zero(a)} 0 {log + 1}))")

    def _unknown(self, node: Exact) -> Polynomial:
        key = node.name, tuple(map(self.value, node.args))
        if key not in self._calls:
            facts = [f"(<= {polynomial(node.low)} # {polynomial(node.high)})"]
            for (name, args), result in self._calls.items():
                if name == node.name:
                    facts.append(f"(=> (and {' '.join(zero(a - b) for a, b in zip(args, key[1]))}) (= # {result}))")
            self._calls[key] = self.known.atom(key, *facts)
        return self._calls[key]

    def _and(self, a: Polynomial, b: Polynomial) -> Polynomial:
        a, b = sorted((a, b), key=lambda side: (side.is_constant, side.terms))
        if not b.is_constant:
            for x, mask in ((a, b), (b, a)):
                if self.known.is_power(mask + 1):
                    return x - self.known.floor(x, mask + 1) * (mask + 1)
                if self.known.is_power(mask * -1):
                    return self.known.floor(x, mask * -1) * mask * -1
            facts = [f"(= (< # 0) (and (< {a} 0) (< {b} 0)))"]
            for x, y in ((a, b), (b, a)):
                facts += [f"(=> (or (>= {x} 0) (< {y} 0)) (<= # {x}))", f"(=> (= {x} (- 1)) (= # {y}))"]
            return self.known.atom(("&", a, b), *facts)
        # Each run of ones in the mask keeps the difference of two remainders.
        kept, start, ones = polynomial(0), 0, b.offset
        for bit, run in groupby(ones >> k & 1 for k in range(ones.bit_length() + 1)):
            end = start + len(list(run))
            if bit:
                kept += a if end > ones.bit_length() else self.modulo(a, 1 << end)
                kept -= self.modulo(a, 1 << start) if start else 0
            start = end
        return kept


class _Case(_Encoding):
    """One case. It follows `choices` as far as they go, and then takes each open condition as true."""

    def __init__(self, known: Arithmetic, choices: list[bool]) -> None:
        super().__init__(known)
        self.choices, self._made = list(choices), 0
        self._divisions: list[Polynomial] = []

    def assume(self, node: Exact, holds: bool) -> None:
        if node.op == "not":
            self.assume(node.args[0], not holds)
        elif node.op == ("and" if holds else "or"):
            for arg in node.args:
                self.assume(arg, holds)
        elif node.op == "==" and holds:
            self.known.assume_zero(self.difference(node))
        else:
            super().assume(node, holds)
        self._truths[node] = TRUE if holds else FALSE

    def _choose(self) -> bool:
        if self._made == len(self.choices):
            self.choices.append(True)
        self._made += 1
        return self.choices[self._made - 1]

    def decide(self, node: Exact) -> str:
        truth = self.truth(node)
        if truth in (TRUE, FALSE):
            return truth
        if self.known.entails(negation(truth)):
            holds = False
        elif self.known.entails(truth):
            holds = True
        else:
            holds = self._choose()
            self.assume(node, holds)
        self._truths[node] = TRUE if holds else FALSE
        return self._truths[node]

    def difference(self, equality: Exact) -> Polynomial:
        left, right = equality.args
        if left.op == "&" and right.is_constant and not right.low:
            a, b = map(self.value, left.args)
            if a == b + 1 and self.known.entails(positive(a)):
                return self.known.reduce(a - self.known.power(self.known.logarithm(a)))
        difference = super().difference(equality)
        return polynomial(0) if self.known.quotients_cancel(difference) else difference

    def modulo(self, a: Polynomial, size: int) -> Polynomial:
        a, divisor = self.known.reduce(a), polynomial(size)
        rest = a.divide(divisor)[1]
        if rest.is_constant:
            return polynomial(rest.offset % size)
        nearest = Polynomial.of((m, (scale + size // 2) % size - size // 2 if m else scale) for m, scale in rest.terms)
        for candidate in {c - c.offset: c for c in (a, rest, nearest)}.values():
            if (quotient := self.known.only_quotient(candidate, divisor)) is not None:
                return candidate - quotient * size
        return super().modulo(a, size)

    def length(self, node: Exact) -> Polynomial:
        is_zero = self.decide(node.args[0] < 1) == TRUE
        return polynomial(0) if is_zero else self.known.logarithm(self.value(node.args[0])) + 1

    def _value(self, node: Exact) -> Polynomial:
        if node.op == ">>" and node.args[1].is_constant and node.high == node.low + 1:
            return polynomial(node.high - (self.decide(node.args[0] < node.high << node.args[1].low) == TRUE))
        if node.op == "*":
            estimate, divisor = map(self.value, node.args)
            if (quotient := self.known.estimated(estimate, divisor)) is not None:
                self.known.assume_zero(quotient - self._choose() - estimate)
            for factor in (estimate, divisor) if self.known.thorough else ():
                if not self.known.reduce(factor).is_constant and (values := self.known.few_values(factor)):
                    self.known.assume_zero(factor - next((v for v in values[:-1] if self._choose()), values[-1]))
        value = super()._value(node)
        if node.op == "//":
            self._divisions.append(value)
        elif node.op == ">>" and self.known.thorough:
            # A shift may be the last step of a division that was met before, or of its negation.
            earlier = (same for q in self._divisions for same in (q, q * -1 - 1))
            return next((same for same in earlier if self.known.quotients_cancel(value - same)), value)
        return value
