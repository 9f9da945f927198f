"""The linear forms of a graph's sums, each at three degrees of opening up its operands.

Say `i = row * n + column` is also compared with a bound, so that it is computed anyway. Then `i * 4 + base` is

    4*i + base                          at `Reach.PRIVATE` and `Reach.AVOIDABLE`
    4*n*row + 4*column + base           at `Reach.ALL`

A form is worked out from one node and what lies under it, and filed under that very node. So it holds wherever that
node is defined, which is all that a user of the node may ask. Nothing is ever filed under what regrouping builds: a
guarded sum can come out as an expression that unguarded code has too, and its forms hold only under the guard.
"""

from enum import IntEnum
from typing import NamedTuple

from ....core.datatypes import SI32, UI32, UI64
from ....core.facts import Interval, products
from ....core.operators import Level
from ....graph.expr import Expr, bare, postorder
from .building import build
from .linear_form import (
    MOST_TERMS,
    Algebra,
    LinearForm,
    added,
    atom_form,
    atoms,
    launch_factors,
    launch_part,
    variable_part,
)
from .linear_nodes import Uses, is_linear, summands
from .widths import extended, is_extension, tightest

_DEEPEST_WIDENING = 16


class Reach(IntEnum):
    """Which operands a form opens up."""

    PRIVATE = 0
    """Those with no other use."""
    AVOIDABLE = 1
    """Also those that only sums use, and those with a single atom."""
    ALL = 2


class _Expansion(NamedTuple):
    forms: list[LinearForm]
    """One for each reach."""
    opens_at: Reach
    """The least reach at which a user takes this sum apart."""


class _Widened(NamedTuple):
    """An integer whose low word is that of a sum of words: its 64-bit form, and its range."""

    form: LinearForm
    integers: Interval


def pins(integers: Interval, values: Interval) -> bool:
    """Whether an integer in the first range that is congruent modulo 2^32 to one in the second must equal it."""
    return integers[0] > values[1] - 2**32 and integers[1] < values[0] + 2**32


class Expansions:
    def __init__(self, nodes: list[Expr], uses: Uses) -> None:
        self.algebra = Algebra()
        self._expansions: dict[Expr, _Expansion] = {}
        self._widened_sums: dict[tuple[Expr, Reach], _Widened | None] = {}
        self._uses = uses
        self._expand_all(nodes)

    def _expand_all(self, nodes: list[Expr]) -> None:
        for expr in nodes:
            if is_linear(expr) and expr not in self._expansions:
                forms = [self._expanded(expr, reach) for reach in Reach]
                self._expansions[expr] = _Expansion(forms, _reach_needed_to_open(expr, forms, self._uses))

    def forms(self, linear: Expr) -> list[LinearForm]:
        """The form of a linear node at each reach."""
        return self._expansions[linear].forms

    def of_operand(self, operand: Expr, reach: Reach) -> LinearForm:
        """What any value adds to the form of a sum that uses it."""
        linear = self._opened(operand, reach)
        return self.forms(linear)[reach] if linear else self._closed(operand)

    def _opened(self, operand: Expr, reach: Reach) -> Expr | None:
        """The sum that an operand copies, if this reach opens it. That is defined wherever the operand is."""
        linear = bare(operand)
        expansion = self._expansions.get(linear)
        return linear if expansion and expansion.opens_at <= reach else None

    def _closed(self, operand: Expr) -> LinearForm:
        return self.algebra.launch_form(operand) if operand.level <= Level.LAUNCH else atom_form(operand)

    def _expanded(self, expr: Expr, reach: Reach) -> LinearForm:
        if is_extension(expr):
            return self._of_extension(expr.args[0], reach) or atom_form(expr)
        total: LinearForm = {}
        for operand, sign, factor in summands(expr):
            form = self.of_operand(operand, reach)
            if factor is not None:
                scaled = self.algebra.scaled(form, factor)
                form = atom_form(operand, factor) if scaled is None else scaled
            total = added(total, form, expr.type, sign)
        return total if len(total) <= MOST_TERMS else self._unopened(expr)

    def _unopened(self, expr: Expr) -> LinearForm:
        total: LinearForm = {}
        for operand, sign, factor in summands(expr):
            term = self._closed(operand) if factor is None else atom_form(operand, factor)
            total = added(total, term, expr.type, sign)
        return total

    def _of_extension(self, word: Expr, reach: Reach) -> LinearForm | None:
        """An extended sum is the sum of its extended terms, if the ranges show that it did not wrap."""
        linear = self._opened(word, reach)
        if linear is None:
            return None
        if reach is Reach.AVOIDABLE and (peeled := self._peeled(word, self.forms(linear)[reach])):
            return peeled
        form, integers = self._widened(word, reach, _DEEPEST_WIDENING)
        return form if pins(integers, (word.low, word.high)) else None

    def _peeled(self, word: Expr, form: LinearForm) -> LinearForm | None:
        """The variable terms stay in a word, and only the launch-time rest moves out, where it can join a pointer."""
        rest, variable = launch_part(form), variable_part(form)
        if not rest or not variable:
            return None
        offset, inner = build(rest, UI32), build(variable, UI32)
        self._expand_all(postorder([inner], skip={*atoms(variable), *launch_factors(variable)}))
        (least, most), (low, high) = tightest(offset), tightest(inner)
        if pins((low + least, high + most), (word.low, word.high)):
            inner = extended(inner)
        else:
            # The terms alone might wrap, but the range of the whole bounds them.
            low, high = word.low - most, word.high - least
            view = SI32 if low < 0 else UI32
            if low < view.min or high > view.max:
                return None
            inner = inner.convert(view).assume(low, high).convert(UI64)
        return added(atom_form(inner), self.algebra.launch_form(extended(offset)), UI64)

    def _widened(self, word: Expr, reach: Reach, depth: int) -> _Widened:
        """The value of a word, in the range that `tightest` gives."""
        values = tightest(word)
        if depth and (linear := self._opened(word, reach)):
            if (linear, reach) not in self._widened_sums:
                self._widened_sums[linear, reach] = self._widened_sum(linear, reach, depth - 1)
            found = self._widened_sums[linear, reach]
            if found and pins(found.integers, values):
                return _Widened(found.form, values)
        return _Widened(self._closed(extended(word)), values)

    def _widened_sum(self, expr: Expr, reach: Reach, depth: int) -> _Widened | None:
        total: LinearForm = {}
        low = high = 0
        for operand, sign, factor in summands(expr):
            form, integers = self._widened(operand, reach, depth)
            if factor is not None:
                scaled = self.algebra.scaled(form, extended(factor))
                if scaled is None:
                    return None
                form, integers = scaled, products(integers, tightest(factor))
            least, most = products(integers, (sign, sign))
            total, low, high = added(total, form, UI64, sign), low + least, high + most
        if expr.op == "remainder" and all(tightest(arg)[0] >= 0 for arg in expr.args):
            low, high = expr.low, expr.high
        return _Widened(total, (low, high)) if len(total) <= MOST_TERMS else None


def _reach_needed_to_open(expr: Expr, forms: list[LinearForm], uses: Uses) -> Reach:
    """How eager a later sum must be to take this one apart. Opening a value that is computed anyway repeats work."""
    if expr not in uses.read:
        return Reach.PRIVATE if uses.count(expr) == 1 else Reach.AVOIDABLE
    return Reach.AVOIDABLE if len(atoms(forms[Reach.AVOIDABLE])) <= 1 else Reach.ALL
