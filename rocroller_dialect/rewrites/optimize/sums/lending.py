"""Sums that are computed already, from which a sum with the same variable terms can start.

Once `4*i + a` is there, `4*i + b` is that plus `b - a`, which the host computes.

A sum is found by its variable terms, so it must be right wherever *they* are defined, for anyone who has them. Its
source may be defined in fewer places: `assume(i + 1) * 4` has the term `4*i`, but stands under a guard. So all that
is offered comes with its *premises*, the values that must be defined for it to be right, and it is filed only if the
terms have those premises themselves. Nor may it need a scope that they do not.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ....core.datatypes import Type
from ....graph.expr import Expr, is_copy, postorder
from .linear_form import LinearForm, atoms, launch_factors, launch_part, variable_part
from .widths import is_extension

_MOST_PREMISES = 32
_WRAPPING = ("add", "sub", "neg", "mul", "shl")


class Loan(NamedTuple):
    value: Expr
    rest: LinearForm
    """What the value has beside the variable terms."""


class Lender:
    def __init__(self) -> None:
        self._loans: dict[tuple[Type, frozenset[object]], Loan] = {}
        self._premises: dict[Expr, frozenset[Expr]] = {}

    def find(self, form: LinearForm, t: Type) -> Loan | None:
        return self._loans.get(_key(form, t))

    def offer(self, value: Expr, form: LinearForm, given: Iterable[Expr]) -> None:
        """`value` equals `form` wherever the form's own values and all of `given` are defined."""
        rest, terms = launch_part(form), variable_part(form)
        needed = self._premises_of([*given, *launch_factors(rest)])
        if _exists_beside(value, atoms(terms)) and needed <= self._premises_of([*atoms(terms), *launch_factors(terms)]):
            self._loans.setdefault(_key(form, value.type), Loan(value, rest))

    def _premises_of(self, values: list[Expr]) -> frozenset[Expr]:
        """Nodes that are all defined just where `values` all are."""
        for expr in postorder(values, self._premises):
            self._premises[expr] = self._own_premises(expr)
        return frozenset().union(*(self._premises[value] for value in values))

    def _own_premises(self, expr: Expr) -> frozenset[Expr]:
        if expr.is_total:
            return frozenset()
        if expr.op in _WRAPPING or is_copy(expr) or is_extension(expr):
            inherited = frozenset().union(*(self._premises[arg] for arg in expr.args))
            if len(inherited) < _MOST_PREMISES:
                return inherited | {expr} if expr.op == "assume" else inherited
        return frozenset({expr})


def _exists_beside(value: Expr, others: list[Expr]) -> bool:
    """Whether all who have the other values can use this one, and be no less uniform for it."""
    is_visible = any(value.scope.encloses(other.scope) for other in others)
    return is_visible and any(value.level <= other.level for other in others)


def _key(form: LinearForm, t: Type) -> tuple[Type, frozenset[object]]:
    return t, frozenset(variable_part(form).items())
