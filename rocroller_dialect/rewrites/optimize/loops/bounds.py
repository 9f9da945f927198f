"""Bounds on an index that the host can compute, from the guards and the loops around its use.

    if row < m:
        for k in range(0, n):
            a[row * n + k]              the index is at most (m - 1) * n + (n - 1), and not negative

A bound is worked out as if nothing wrapped. So it has *premises*: the launch-time values that it was made of, on the
way too, must all be below `LIMIT`. Then nothing wraps in 32 bits, neither in the index nor in its bound.
"""

from collections.abc import Callable
from typing import NamedTuple

from ....core.datatypes import UI64, Kind
from ....core.operators import Level
from ....graph.expr import Expr, bare, constant, fold
from ..conditions import Conditions, Context, Relation

LIMIT = 2**31
_FEW = 4096
"""A range that is longer than this says little of the values that occur, and would make a uselessly large bound."""
_DEEPEST = 48

ZERO = constant(0, UI64)


class Bound(NamedTuple):
    """A value, read as signed, lies between `-below` and `above`. Both are `ui64`s that the host knows."""

    above: Expr
    below: Expr = ZERO
    premises: tuple[Expr, ...] = ()

    @property
    def is_natural(self) -> bool:
        return self.below is ZERO


def _made_of(above: Expr, below: Expr, *parts: Bound) -> Bound:
    above, below = fold(above) or above, fold(below) or below
    inherited = (premise for part in parts for premise in part.premises)
    return Bound(above, below, tuple(dict.fromkeys((*inherited, above, below))))


def _plus(a: Expr, b: Expr) -> Expr:
    return b if a is ZERO else a if b is ZERO else a + b


def _times(a: Expr, b: Expr) -> Expr:
    return ZERO if ZERO in (a, b) else a * b


def sum_of(a: Bound, b: Bound) -> Bound:
    return _made_of(_plus(a.above, b.above), _plus(a.below, b.below), a, b)


def _negated(a: Bound) -> Bound:
    return a._replace(above=a.below, below=a.above)


def _product(a: Bound, b: Bound) -> Bound | None:
    if not (a.is_natural or b.is_natural):
        return None
    below = _plus(_times(a.below, b.above), _times(a.above, b.below))
    return _made_of(_times(a.above, b.above), below, a, b)


def _either(a: Bound, b: Bound) -> Bound:
    return _made_of(a.above.apply("max", b.above), _plus(a.below, b.below), a, b)


def _one_less(a: Bound) -> Bound:
    return _made_of(a.above.apply("max", 1) - 1, ZERO, a)


def _of_naturals(combine: Callable[[Bound, Bound], Bound]) -> Callable[[Bound, Bound], Bound | None]:
    return lambda a, b: combine(a, b) if a.is_natural and b.is_natural else None


_OF_BOTH: dict[str, Callable[[Bound, Bound], Bound | None]] = {
    "add": sum_of,
    "sub": lambda a, b: sum_of(a, _negated(b)),
    "mul": _product,
    "or": _of_naturals(sum_of),
    "xor": _of_naturals(sum_of),
    "min": _either,
    "max": _either,
    "select": _either,
}
"""These follow from the bounds of the last two operands."""


class Bounds:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._found: dict[tuple[Expr, Context], Bound | None] = {}
        self._depth = 0

    def of(self, value: Expr, context: Context) -> Bound | None:
        """It holds wherever the value is defined and the context's conditions hold."""
        if (value, context) not in self._found:
            self._found[value, context] = None  # Guards may bound two values by each other.
            if value.type.kind in Kind.INT and value.type.bits >= 32 and self._depth < _DEEPEST:
                self._depth += 1
                found = self._exactly(value) or self._by_guards(value, context) or self._by_parts(value, context)
                self._depth -= 1
                if found and value.facts.smin >= 0:
                    found = found._replace(below=ZERO)
                self._found[value, context] = found or _by_range(value)
        return self._found[value, context]

    def _exactly(self, value: Expr) -> Bound | None:
        """A launch-time value is its own bound. If it turns out negative, the premises fail."""
        if value.value is not None:
            number = value.type.signed.wrap(value.value)
            size = _made_of(constant(abs(number), UI64), ZERO)
            return None if abs(number) >= LIMIT else size if number >= 0 else _negated(size)
        if value.level <= Level.LAUNCH and value.is_total:
            return _made_of(value.convert(value.type.unsigned).convert(UI64), ZERO)
        return None

    def _by_guards(self, value: Expr, context: Context) -> Bound | None:
        for relation in self._conditions.relations_of(value, context):
            if relation.predicate in ("lt", "le") and (limit := self._upper_limit(relation, context)):
                return _one_less(limit) if relation.predicate == "lt" else limit
        return None

    def _upper_limit(self, relation: Relation, context: Context) -> Bound | None:
        """That of the right side, if it also shows that the left is a natural number."""
        limit = self.of(relation.rhs, context) if relation.lhs.low >= 0 else None
        if limit is None or not (limit.is_natural or relation.rhs.type.is_signed):
            return None
        return limit._replace(below=ZERO)

    def _by_parts(self, value: Expr, context: Context) -> Bound | None:
        if bare(value) is not value or value.op == "convert":
            return self._converted(value, context)
        if not value.args or value.anchor:
            return None
        if value.op in ("and", "min", "rem") and (smaller := self._no_larger_than_operand(value, context)):
            return smaller
        if value.op in ("shl", "lshr", "div"):
            return self._scaled(value, context)
        if value.op not in _OF_BOTH:
            return None
        a, b = (self.of(arg, context) for arg in value.args[-2:])
        return _OF_BOTH[value.op](a, b) if a and b else None

    def _converted(self, value: Expr, context: Context) -> Bound | None:
        source = value.args[0]
        found = self.of(source, context)
        fills_with_zeros = source.type.bits < value.type.bits and not source.type.is_signed
        return None if found is None or (fills_with_zeros and not found.is_natural) else found

    def _no_larger_than_operand(self, value: Expr, context: Context) -> Bound | None:
        if value.type.is_signed:
            return None
        for operand in value.args[1:] if value.op == "rem" else value.args[::-1]:
            if (found := self.of(operand, context)) and found.is_natural:
                return _one_less(found) if value.op == "rem" else found
        return None

    def _scaled(self, value: Expr, context: Context) -> Bound | None:
        found, by = self.of(value.args[0], context), value.args[1]
        if found is None:
            return None
        amount = by.value if value.op != "div" and by.value is not None and 0 <= by.value < 31 else None
        if value.op == "shl":
            return None if amount is None else _product(found, Bound(constant(1 << amount, UI64)))
        if not found.is_natural or value.type.is_signed:
            return None
        if amount is not None:
            return _made_of(found.above >> amount, ZERO, found)
        if value.op == "div" and by.level <= Level.LAUNCH and by.is_total:
            return _made_of(found.above / by.convert(UI64).apply("max", 1), ZERO, found)
        return found


def _by_range(value: Expr) -> Bound | None:
    is_short = value.type.is_integer and value.facts.smin >= 0 and value.facts.umax < _FEW
    return Bound(constant(value.facts.umax, UI64)) if is_short else None
