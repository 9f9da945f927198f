"""Finds values that make a formula true, or proves that there are none, by trying one method after another."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from . import bitvectors, integers, single_bit
from .exact import FALSE, TRUE, Exact, Model, exact, in_model, negation, rebuild, unknown, walk
from .smt import Answer, OutOfStepsError, Solver

_MOST_VALUES = 201


class Method(NamedTuple):
    solve: Callable[[Sequence[Exact], Solver, int], Model | Answer]
    steps: int
    """z3's `rlimit` for each query."""
    enumerated: int = 0
    """How many shift counts and bit lengths are given each of their values in turn."""


_BIT_VECTORS = Method(bitvectors.solve, 500_000)
_INTEGERS = Method(integers.solve, 100_000)
_BY_CASES = Method(integers.solve_by_cases, 500_000)
_THOROUGH = Method(partial(integers.solve_by_cases, thorough=True), 500_000)
_ENUMERATING = Method(bitvectors.solve, 1_000_000, enumerated=1)
_METHODS = {
    "products": (_INTEGERS._replace(steps=10_000), _BY_CASES, _THOROUGH, _BIT_VECTORS, _ENUMERATING),
    "shifts": (Method(single_bit.solve, 300_000), _BIT_VECTORS, _ENUMERATING, _BY_CASES, _THOROUGH),
    "masks": (_BIT_VECTORS, _INTEGERS, _BY_CASES),
    "sums": (_INTEGERS, _BIT_VECTORS, _BY_CASES),
}
"""By the hardest thing in a problem."""


class Problem(NamedTuple):
    """Conditions that must all hold, and a value for each unknown that they have narrowed, should it drop out."""

    conditions: tuple[Exact, ...]
    fixed: Model


class Search:
    """For a series of like formulas: it remembers its answers, and first tries the method that worked last.

    `budget` is the number of z3's steps for them all.
    """

    def __init__(self, budget: int) -> None:
        self._solver = Solver(budget)
        self._last_resorts = (_BY_CASES._replace(enumerated=1), Method(bitvectors.solve, budget // 10))
        self._answers: dict[Exact, Model | Answer] = {FALSE: Answer.IMPOSSIBLE}
        self._favourites: dict[tuple[str, str], Method] = {}

    def satisfy(self, formula: Exact, kind: str = "") -> Model | Answer:
        """A model is checked by evaluation. Formulas of one `kind` are likely to yield to one method."""
        if formula not in self._answers:
            try:
                self._answers[formula] = self._satisfy(formula, kind)
            except OutOfStepsError:
                return Answer.UNKNOWN
        return self._answers[formula]

    def _satisfy(self, formula: Exact, kind: str) -> Model | Answer:
        problem = _simplify([formula], {})
        if problem is None:
            return Answer.IMPOSSIBLE
        nodes = walk(problem.conditions)
        hardest = _hardest(nodes)
        favourite = self._favourites.get((kind, hardest))
        for method in sorted([*_METHODS[hardest], *self._last_resorts], key=lambda method: method != favourite):
            if method.enumerated and _count(nodes) is None:
                continue
            found = self._try(method, problem)
            if found is Answer.IMPOSSIBLE or (isinstance(found, dict) and in_model([formula], found)[formula]):
                self._favourites[kind, hardest] = method
                return found
        return Answer.UNKNOWN

    def _try(self, method: Method, problem: Problem) -> Model | Answer:
        for case in _cases(problem, method.enumerated):
            try:
                found = method.solve(case.conditions, self._solver, method.steps) if case.conditions else {}
            except OverflowError:
                return Answer.UNKNOWN
            if found is not Answer.IMPOSSIBLE:
                return found if isinstance(found, Answer) else case.fixed | found
        return Answer.IMPOSSIBLE


def _hardest(nodes: list[Exact]) -> str:
    by_unknown = {node.op for node in nodes if node.args and not node.args[-1].is_constant}
    ops = {node.op for node in nodes}
    if ops & {"//", "%"} or "*" in by_unknown:
        return "products"
    return "shifts" if by_unknown & {"<<", ">>"} else "masks" if ops & {"&", "|", "^", ">>", "length"} else "sums"


def _count(nodes: list[Exact]) -> Exact | None:
    """A bit length or a shift count that is worth enumerating, or the small unknown from which one is computed."""
    for node in nodes:
        if node.op == "length":
            return node
        if node.op in ("<<", ">>") and not node.args[1].is_constant:
            sources = (source for source in walk(node.args[1:]) if source.op == "unknown" or source is node.args[1])
            if (found := next((s for s in sources if 1 < s.high - s.low < _MOST_VALUES), None)) is not None:
                return found
    return None


def _cases(problem: Problem, depth: int) -> Iterator[Problem]:
    count = _count(walk(problem.conditions)) if depth else None
    if count is None:
        yield problem
        return
    for value in range(count.low, count.high + 1):
        if count.op == "length":
            premise = count.args[0].between((1 << value) >> 1, (1 << value) - 1)
        else:
            premise = count.equals(value)
        conditions = _substitute(problem.conditions, {count: exact(value)})
        if case := _simplify([premise, *conditions], problem.fixed):
            yield from _cases(case, depth - 1)


def _conjuncts(conditions: Sequence[Exact]) -> list[Exact]:
    found: dict[Exact, None] = {}
    stack = list(conditions)[::-1]
    while stack:
        node = stack.pop()
        if node not in found:
            found[node] = None
            stack += reversed(_parts(node))
    return [node for node in found if not _parts(node) and node is not TRUE]


def _parts(node: Exact) -> Sequence[Exact]:
    if node.op == "not" and node.args[0].op == "or":
        return [negation(arg) for arg in node.args[0].args]
    return node.args if node.op == "and" else ()


def _substitute(roots: Sequence[Exact], images: dict[Exact, Exact], keep_roots: bool = False) -> list[Exact]:
    """With `keep_roots`, an image replaces a node only where that is an operand within a root."""
    inner: dict[Exact, Exact] = {}
    for node in walk(roots):
        args = [images.get(arg, inner[arg]) for arg in node.args]
        inner[node] = node if all(a is b for a, b in zip(args, node.args)) else rebuild(node, args)
    if not keep_roots:
        return [images.get(root, inner[root]) for root in roots]
    return [negation(inner[root.args[0]]) if root.op == "not" else inner[root] for root in roots]


def _bound(literal: Exact, holds: bool) -> tuple[Exact, int, int] | None:
    """The interval to which a truth confines a formula."""
    if literal.op == "unknown":
        return literal, int(holds), int(holds)
    if literal.op not in ("<", "=="):
        return None
    a, b = literal.args
    if literal.op == "==" and b.is_constant:
        return (a, b.low, b.low) if holds else (a, a.low + (a.low == b.low), a.high - (a.high == b.low))
    if b.is_constant:
        return (a, a.low, b.low - 1) if holds else (a, b.low, a.high)
    if a.is_constant:
        return (b, a.low + 1, b.high) if holds else (b, b.low, a.low)
    return None


def _simplify(conditions: list[Exact], fixed: Model) -> Problem | None:
    """Puts what each condition says into the others, and narrows the unknowns. `None` if they cannot all hold."""
    fixed, before = dict(fixed), None
    while (conditions := _conjuncts(conditions)) != before:
        before = conditions
        if any(condition is FALSE for condition in conditions):
            return None
        literals = [(c.args[0], False) if c.op == "not" else (c, True) for c in conditions]
        narrowed: dict[Exact, Exact] = {}
        for a, low, high in filter(None, (_bound(*literal) for literal in literals)):
            if a.op == "unknown" and not a.args:
                low, high = max(low, narrowed.get(a, a).low), min(high, narrowed.get(a, a).high)
                if low > high:
                    return None
                if (low, high) != (a.low, a.high):
                    narrowed[a] = unknown(a.name, low, high)
                    fixed[a.name, ()] = min(max(0, low), high)
        if narrowed:
            conditions = _substitute(conditions, narrowed)
        else:
            conditions = _substitute(conditions, {node: exact(holds) for node, holds in literals}, keep_roots=True)
    return Problem(tuple(conditions), fixed)
