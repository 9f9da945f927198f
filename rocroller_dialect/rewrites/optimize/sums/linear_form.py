"""Sums as linear forms: values that only the GPU knows, each times a polynomial that the host can compute.

All arithmetic is modulo 2^W, where regrouping is exact. Only a change of width needs ranges.
"""

from collections.abc import Callable

from ....core.datatypes import SI32, UI32, UI64, Type
from ....core.facts import Interval, products
from ....core.operators import Level
from ....graph.expr import Expr, constant, node, with_range_of

Monomial = tuple[Expr, ...]
"""A product of launch-time values."""
Form = dict[tuple[Expr | None, Monomial], int]
"""The constant factor of each term. A term with no atom is known at launch. A form is never changed."""

MOST_TERMS = 24
_HIGHEST_DEGREE = 8


def remainder(rem: Expr, quotient: Expr) -> Expr:
    """A `rem` from its quotient. An unsigned one keeps its own node, which says that the difference cannot wrap."""
    dividend, divisor = rem.args
    if rem.type.is_signed:
        return with_range_of(dividend - quotient * divisor, rem)
    return node("remainder", rem.type, (dividend, divisor, quotient))


def atom_form(atom: Expr) -> Form:
    return {(atom, ()): 1}


def added(a: Form, b: Form, t: Type, sign: int = 1) -> Form:
    total = dict(a)
    for key, factor in b.items():
        if factor := (total.pop(key, 0) + sign * factor) & t.mask:
            total[key] = factor
    return total


def launch_part(form: Form) -> Form:
    return {key: factor for key, factor in form.items() if key[0] is None}


def variable_part(form: Form) -> Form:
    return {key: factor for key, factor in form.items() if key[0] is not None}


def tightest(value: Expr) -> Interval:
    """The narrower of a value's signed and unsigned ranges."""
    facts = value.facts
    return (facts.umin, facts.umax) if facts.umax - facts.umin <= facts.smax - facts.smin else (facts.smin, facts.smax)


def span(form: Form, t: Type) -> Interval:
    """The range of an integer that is congruent to the form."""
    low = high = 0
    for (atom, monomial), factor in form.items():
        least = most = t.signed.wrap(factor)
        for value in (atom, *monomial) if atom else monomial:
            least, most = products((least, most), tightest(value))
        low, high = low + least, high + most
    return low, high


def extended(word: Expr) -> Expr:
    """A word as the `ui64` whose range `tightest` gives."""
    if word.value is not None:
        return constant(tightest(word)[0], UI64)
    if word.op == "convert" and word.args[0].type.is_integer and word.args[0].type.bits >= 32:
        source = word.args[0]
        if source.type.bits == 32 or tightest(source) == tightest(word):
            word = source
    if word.type.bits == 64:
        return word.convert(UI64)
    return word.convert(SI32 if tightest(word)[0] < 0 else UI32).convert(UI64)


def truncated(wide: Expr) -> Expr:
    """The low word of a `ui64`."""
    if wide.value is not None:
        return constant(wide.value, UI32)
    is_extension = wide.op == "convert" and wide.args[0].type.is_integer
    word = wide.args[0] if is_extension else wide
    is_signed_view = word.op == "convert" and word.type is SI32 and word.args[0].type is UI32
    return word.args[0] if is_signed_view else word.convert(UI32)


def _extended_factors(value: Expr) -> list[Expr]:
    """The factors of an extended product of words, if that did not wrap."""
    word = value.args[0] if value.op == "convert" and value.type is UI64 else value
    if word is value or word.type is not UI32 or word.op not in ("mul", "shl"):
        return []
    a, b = word.args
    if word.op == "shl":
        b = constant(0 if b.value is None else 1 << b.value % 32, UI32)
    return [extended(a), extended(b)] if 0 < a.high * b.high < 2**31 else []


class Algebra:
    """Operations that must order the factors of a monomial. The order is that in which they were first met."""

    def __init__(self) -> None:
        self._ranks: dict[Expr, int] = {}
        self._launch: dict[Expr, Form] = {}

    def _sorted(self, factors: Monomial) -> Monomial:
        if len(factors) < 2:
            return factors
        return tuple(sorted(factors, key=lambda factor: self._ranks.setdefault(factor, len(self._ranks))))

    def launch_form(self, value: Expr) -> Form:
        """A launch-time value as one term. Products are taken apart, so that equal terms can cancel."""
        if value not in self._launch:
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
            scale &= value.type.mask
            self._launch[value] = {(None, self._sorted(tuple(factors))): scale} if scale else {}
        return self._launch[value]

    def scaled(self, form: Form, by: Expr) -> Form | None:
        """The product with a launch-time value, unless that is too long."""
        product: Form = {}
        for (_, extra), scale in self.launch_form(by).items():
            for (atom, monomial), factor in form.items():
                if len(monomial) + len(extra) > _HIGHEST_DEGREE:
                    return None
                if factor := factor * scale & by.type.mask:
                    product[atom, self._sorted(monomial + extra)] = factor
        return product

    def narrowed(self, form: Form, form_of: Callable[[Expr], Form]) -> Form | None:
        """The form of the low word. `form_of` gives that of an atom's low word."""
        total: Form = {}
        for (atom, monomial), factor in form.items():
            term: Form | None = form_of(truncated(atom)) if atom else {(None, ()): 1}
            for scale in (constant(factor, UI32), *map(truncated, monomial)):
                term = term and self.scaled(term, scale)
            if term is None:
                return None
            total = added(total, term, UI32)
        return total


def coefficients(form: Form, t: Type) -> dict[Expr | None, Expr]:
    """The launch-time factor of each atom, and under `None` the launch-time rest."""
    sums: dict[Expr | None, Expr] = {}
    # Constants come last, where an address can take them as its immediate.
    for (atom, monomial), factor in sorted(form.items(), key=lambda term: not term[0][1]):
        term = monomial[0] if monomial else constant(factor, t)
        for value in monomial[1:]:
            term *= value
        is_subtracted = bool(monomial) and t.signed.wrap(factor) < 0
        if monomial and (size := -factor & t.mask if is_subtracted else factor) != 1:
            term *= size
        if atom in sums:
            sums[atom] = sums[atom] - term if is_subtracted else sums[atom] + term
        else:
            sums[atom] = -term if is_subtracted else term
    return sums


def _has_opposites(form: Form) -> bool:
    """Whether two atoms of a 32-bit form may have factors that differ only in sign."""
    terms = {(monomial, factor) for (atom, monomial), factor in form.items() if atom}
    return any((monomial, -factor & UI32.mask) in terms for monomial, factor in terms if monomial or factor > 1)


def _times(atom: Expr, factor: Expr) -> Expr:
    if factor.value is None or factor.value & (factor.value - 1):
        return atom * factor
    return atom << factor.value.bit_length() - 1 if factor.value > 1 else atom


def build(form: Form, t: Type, rest_last: bool = False) -> Expr:
    """A form as a chain of multiply-adds: the launch-time rest, then uniform terms, then per-lane ones.

    Terms with small factors come first, since those can also read a scalar addend.
    """
    factors = coefficients(form, t)
    rest = factors.pop(None, None)
    opposites = coefficients(added({}, variable_part(form), t, -1), t) if t is UI32 and _has_opposites(form) else {}
    groups: dict[tuple[Level, Expr, Expr | None], Expr] = {}
    for atom, factor in factors.items():
        assert atom is not None
        shares_factor = t is UI32 and factor.value not in (1, t.mask)
        key = atom.level, factor, None if shares_factor else atom
        if key not in groups and shares_factor and (other := (atom.level, opposites.get(atom, factor), None)) in groups:
            groups[other] -= atom
        else:
            groups[key] = groups[key] + atom if key in groups else atom

    def rank(key: tuple[Level, Expr, Expr | None]) -> tuple[int, int]:
        level, factor = key[0], key[1].value
        if factor == t.mask:
            return level, 4
        return level, 3 if factor is None else 0 if factor == 1 else 1 if factor.bit_count() == 1 else 2

    total = None if rest_last else rest
    for key in sorted(groups, key=rank):
        if total is not None and key[1].value == t.mask:
            total -= groups[key]
        else:
            term = -groups[key] if key[1].value == t.mask else _times(groups[key], key[1])
            total = term if total is None else term + total
    if total is None:
        return rest or constant(0, t)
    return total + rest if rest and rest_last else total
