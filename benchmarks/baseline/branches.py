"""Arranges a kernel's accesses into nested `if` blocks, as few as their order allows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rocroller_dialect.core.datatypes import I1
from rocroller_dialect.graph.expr import TRUE, Expr, postorder

Guard = frozenset[Expr]
"""Conditions that all hold."""

_CONDITION = {"load": 2, "store": 3}
"""Which operand of an access is its condition."""


class Branch(NamedTuple):
    guard: Guard
    accesses: list[Expr]
    """Those of the body, at any depth."""
    body: list["Expr | Branch"]


def is_access(expr: Expr) -> bool:
    return expr.op in _CONDITION


def operands_of(expr: Expr) -> tuple[Expr, ...]:
    """The operands, less an access's condition and what follows it."""
    return expr.args[: _CONDITION.get(expr.op)]


def guard_of(access: Expr) -> Guard:
    """The terms of an access's condition."""
    terms, pending = set(), [access.args[_CONDITION[access.op]]]
    while pending:
        term = pending.pop()
        if term.op == "and":
            pending += term.args
        elif term is not TRUE:
            terms.add(term)
    return frozenset(terms)


def arrange(accesses: list[Expr]) -> list[Expr | Branch]:
    """Any two pointers may overlap, so only loads pass each other."""
    guards = {access: guard_of(access) for access in accesses}
    predecessors = {
        access: {*postorder(access.args), *(first for first in accesses[:n] if "store" in (first.op, access.op))}
        for n, access in enumerate(accesses)
    }

    def runnable(pending: list[Expr], wanted: list[Expr]) -> list[Expr]:
        """Those of `wanted` that need not wait for any other pending access."""
        waiting = set(pending)
        for access in wanted:
            if not predecessors[access] & waiting:
                waiting.remove(access)
        return [access for access in wanted if access not in waiting]

    def best_branch(pending: list[Expr], known: Guard) -> Branch:
        """One that leaves nothing under its guard for later if there is one, and the fullest."""
        choices = []
        for guard in dict.fromkeys(guards[access] - known for access in pending):
            wanted = [access for access in pending if guard <= guards[access]]
            ready = runnable(pending, wanted)
            if guard and any(guards[access] - known == guard for access in ready):
                choices.append((len(ready) == len(wanted), len(ready), guard, ready))
        *_, guard, taken = max(choices, key=lambda choice: choice[:2])
        return Branch(guard, taken, block(taken, known | guard))

    def block(pending: list[Expr], known: Guard) -> list[Expr | Branch]:
        body: list[Expr | Branch] = []
        while pending:
            taken = runnable(pending, [access for access in pending if guards[access] <= known])
            body += taken
            if not taken:
                branch = best_branch(pending, known)
                body.append(branch)
                taken = branch.accesses
            pending = [access for access in pending if access not in taken]
        return body

    return block(accesses, frozenset())


def must_be_defined(nodes: Sequence[Expr]) -> dict[Expr, set[Guard]]:
    """For each value, the guards under which it would be an error for it to be undefined."""
    under: dict[Expr, set[Guard]] = defaultdict(set)
    for expr in reversed(nodes):
        if is_access(expr):
            under[expr] = {guard_of(expr)}
            under[expr.args[_CONDITION[expr.op]]].add(frozenset())
        if not (expr.op in ("and", "or") and expr.type is I1):
            for operand in expr.args[:1] if expr.op == "select" else operands_of(expr):
                under[operand] |= under[expr]
    return under
