"""From a linear form back to an expression: a chain of multiply-adds, with the cheapest place for each term.

`4*n*row + 4*column + 4*tile + base`, where `row` is uniform, becomes

    ((column + tile) << 2) + (row * (n * 4) + base)

The host computes `n * 4`, the scalar unit the inner sum, and the two atoms with one factor share a shift.
Terms that do not change in a loop come before those that do, so that their sum is computed outside it.
"""

from enum import IntEnum
from itertools import groupby
from math import prod
from typing import NamedTuple

from ....core.datatypes import UI32, Type
from ....core.operators import Level
from ....graph.expr import Expr, constant
from .linear_form import LinearForm, launch_part, subtracted, variable_part


class _Scaling(IntEnum):
    """How an atom is scaled, in the order of summing. The first kinds can also read a scalar addend."""

    NONE = 0
    SHIFT = 1
    BY_CONSTANT = 2
    BY_ARGUMENT = 3
    NEGATION = 4

    @staticmethod
    def of(factor: Expr) -> "_Scaling":
        if factor.value is None:
            return _Scaling.BY_ARGUMENT
        if factor.value == 1:
            return _Scaling.NONE
        if factor.value == factor.type.mask:
            return _Scaling.NEGATION
        return _Scaling.SHIFT if factor.value.bit_count() == 1 else _Scaling.BY_CONSTANT


class _Group(NamedTuple):
    """Atoms that are added up before they are scaled."""

    loop_depth: int
    level: Level
    factor: Expr
    only_atom: Expr | None = None
    """Keeps an atom to itself, where sharing the factor would save nothing."""


def coefficients(form: LinearForm, t: Type) -> dict[Expr | None, Expr]:
    """The launch-time factor of each atom, and under `None` the launch-time rest."""
    sums: dict[Expr | None, Expr] = {}
    # Constants come last, where an address can take them as its immediate.
    for (atom, monomial), factor in sorted(form.items(), key=lambda term: not term[0][1]):
        is_subtracted = bool(monomial) and t.signed.wrap(factor) < 0
        size = constant(-factor if is_subtracted else factor, t)
        first, *others = monomial if monomial and size.value == 1 else (*monomial, size)
        term = prod(others, start=first)
        if atom in sums:
            sums[atom] = sums[atom] - term if is_subtracted else sums[atom] + term
        else:
            sums[atom] = -term if is_subtracted else term
    return sums


def _has_opposites(form: LinearForm) -> bool:
    """Whether two atoms of a 32-bit form may have factors that differ only in sign."""
    terms = {(monomial, factor) for (atom, monomial), factor in form.items() if atom}
    return any((monomial, -factor & UI32.mask) in terms for monomial, factor in terms if monomial or factor > 1)


def _groups(form: LinearForm, t: Type) -> dict[_Group, Expr]:
    """The sum of the atoms of each group. Only words share a factor: a wide sum costs as much as it saves."""
    negated = coefficients(subtracted({}, form, t), t) if t is UI32 and _has_opposites(form) else {}
    groups: dict[_Group, Expr] = {}
    for atom, factor in coefficients(form, t).items():
        assert atom is not None
        group = _Group(atom.scope.loop_depth, atom.level, factor)
        opposite = group._replace(factor=negated.get(atom, factor))
        if t is not UI32 or _Scaling.of(factor) in (_Scaling.NONE, _Scaling.NEGATION):
            groups[group._replace(only_atom=atom)] = atom
        elif group in groups:
            groups[group] += atom
        elif opposite in groups:
            groups[opposite] -= atom
        else:
            groups[group] = atom
    return groups


def _accumulated(total: Expr | None, value: Expr, factor: Expr) -> Expr:
    """`total + value * factor`."""
    match _Scaling.of(factor):
        case _Scaling.NEGATION:
            return -value if total is None else total - value
        case _Scaling.NONE:
            term = value
        case _Scaling.SHIFT:
            term = value << factor.facts.trailing_zeros
        case _:
            term = value * factor
    return term if total is None else term + total


def build(form: LinearForm, t: Type, rest_last: bool = False) -> Expr:
    """The launch-time rest, then the terms of each loop from the outside in, uniform ones before per-lane ones.

    With `rest_last`, other sums can share the terms.
    """
    rest = coefficients(launch_part(form), t).get(None)
    groups = _groups(variable_part(form), t)
    total = None if rest_last else rest
    ordered = sorted(groups, key=lambda group: (group.loop_depth, group.level, _Scaling.of(group.factor)))
    for (_, level), run in groupby(ordered, key=lambda group: (group.loop_depth, group.level)):
        # The uniform terms of a loop meet on the scalar unit, before they join a per-lane invariant.
        invariant = total if total and total.level > level else None
        total = None if invariant else total
        for group in run:
            total = _accumulated(total, groups[group], group.factor)
        if invariant and total:
            total += invariant
    if total is None:
        return rest or constant(0, t)
    return total + rest if rest and rest_last else total
