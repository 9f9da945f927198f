"""Sums as linear forms: *atoms*, which only the GPU knows, each times a polynomial that the host can compute.

With `n` and `base` known at launch, `(row * n + column) * 4 + base` is the form

    {(row, (n,)): 4,  (column, ()): 4,  (None, (base,)): 1}

All arithmetic is modulo 2^W, where regrouping is exact. Only a change of width needs ranges.
"""

from collections.abc import Callable

from ....core.datatypes import UI32, UI64, Type
from ....core.facts import Interval, products
from ....graph.expr import Expr, constant
from .widths import extended, tightest, truncated

Monomial = tuple[Expr, ...]
"""A product of launch-time values."""
LinearForm = dict[tuple[Expr | None, Monomial], int]
"""The constant factor of each term. A term with no atom is known at launch. A form is never changed."""

MOST_TERMS = 24
_HIGHEST_DEGREE = 8


def atom_form(atom: Expr, *factors: Expr) -> LinearForm:
    return {(atom, factors): 1}


def constant_form(value: int) -> LinearForm:
    return {(None, ()): value}


def constant_term(form: LinearForm) -> int:
    return form.get((None, ()), 0)


def added(a: LinearForm, b: LinearForm, t: Type, sign: int = 1) -> LinearForm:
    total = dict(a)
    for key, factor in b.items():
        if factor := (total.pop(key, 0) + sign * factor) & t.mask:
            total[key] = factor
    return total


def subtracted(a: LinearForm, b: LinearForm, t: Type) -> LinearForm:
    return added(a, b, t, sign=-1)


def terms_where(form: LinearForm, is_wanted: Callable[[Expr], bool]) -> LinearForm:
    """The terms that have an atom, and a wanted one."""
    return {(atom, monomial): factor for (atom, monomial), factor in form.items() if atom and is_wanted(atom)}


def launch_part(form: LinearForm) -> LinearForm:
    return {key: factor for key, factor in form.items() if key[0] is None}


def variable_part(form: LinearForm) -> LinearForm:
    return {key: factor for key, factor in form.items() if key[0] is not None}


def atoms(form: LinearForm) -> list[Expr]:
    return list(dict.fromkeys(atom for atom, _ in form if atom))


def launch_factors(form: LinearForm) -> list[Expr]:
    return [value for _, monomial in form for value in monomial]


def with_atoms(form: LinearForm, image: Callable[[Expr], Expr], t: Type) -> LinearForm:
    """The form with each atom replaced. Terms that become alike are joined."""
    total: LinearForm = {}
    for (atom, monomial), factor in form.items():
        key = atom and image(atom), monomial
        if factor := (total.pop(key, 0) + factor) & t.mask:
            total[key] = factor
    return total


def span(form: LinearForm, t: Type) -> Interval:
    """The range of an integer that is congruent to the form."""
    low = high = 0
    for (atom, monomial), factor in form.items():
        least = most = t.signed.wrap(factor)
        for value in (atom, *monomial) if atom else monomial:
            least, most = products((least, most), tightest(value))
        low, high = low + least, high + most
    return low, high


def _extended_factors(value: Expr) -> list[Expr]:
    """The factors of an extended product of words, if that did not wrap."""
    if value.op != "convert" or value.type is not UI64:
        return []
    word = value.args[0]
    if word.type is not UI32 or word.op not in ("mul", "shl"):
        return []
    a, b = word.args
    if word.op == "shl":
        if b.value is None:
            return []
        b = constant(1 << b.value % 32, UI32)
    return [extended(a), extended(b)] if 0 < a.high * b.high < 2**31 else []


def _factored(value: Expr) -> tuple[int, Monomial]:
    """A launch-time value as a constant times a few other values."""
    factors: list[Expr] = []
    scale, stack = 1, [value]
    while stack:
        item = stack.pop()
        has_room = len(factors) + len(stack) < _HIGHEST_DEGREE // 2
        if item.value is not None:
            scale *= item.value
        elif item.op == "mul" and has_room:
            stack += item.args
        elif item.op == "shl" and item.args[1].value is not None and scale < item.type.max:
            scale <<= item.args[1].value % item.type.bits
            stack.append(item.args[0])
        elif has_room and (parts := _extended_factors(item)):
            stack += parts
        else:
            factors.append(item)
    return scale & value.type.mask, tuple(factors)


class Algebra:
    """Operations that must order the factors of a monomial. The order is that in which they were first met."""

    def __init__(self) -> None:
        self._ranks: dict[Expr, int] = {}
        self._launch_forms: dict[Expr, LinearForm] = {}

    def _sorted(self, factors: Monomial) -> Monomial:
        if len(factors) < 2:
            return factors
        return tuple(sorted(factors, key=lambda factor: self._ranks.setdefault(factor, len(self._ranks))))

    def launch_form(self, value: Expr) -> LinearForm:
        """A launch-time value as one term. Products are taken apart, so that equal terms can cancel."""
        if value not in self._launch_forms:
            scale, factors = _factored(value)
            self._launch_forms[value] = {(None, self._sorted(factors)): scale} if scale else {}
        return self._launch_forms[value]

    def scaled(self, form: LinearForm, by: Expr) -> LinearForm | None:
        """The product with a launch-time value, unless that is too long."""
        product: LinearForm = {}
        for (_, extra), scale in self.launch_form(by).items():
            for (atom, monomial), factor in form.items():
                if len(monomial) + len(extra) > _HIGHEST_DEGREE:
                    return None
                if factor := factor * scale & by.type.mask:
                    product[atom, self._sorted(monomial + extra)] = factor
        return product

    def narrowed(self, form: LinearForm, form_of: Callable[[Expr], LinearForm]) -> LinearForm | None:
        """The form of the low word of a 64-bit form. `form_of` gives that of an atom's low word."""
        total: LinearForm = {}
        for (atom, monomial), factor in form.items():
            term = form_of(truncated(atom)) if atom else constant_form(1)
            for scale in (constant(factor, UI32), *map(truncated, monomial)):
                if (product := self.scaled(term, scale)) is None:
                    return None
                term = product
            total = added(total, term, UI32)
        return total
