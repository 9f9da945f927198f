"""Uses the conditions under which a value matters: for its operands' ranges, and to decide tests that repeat them.

    if i < n:                          if i < n:                            n is at most 1000
        q[i / 10] = i < n      ->          q[assume(i, 0, 999) / 10] = true

`assume` is undefined outside its range, so every later rule stays local and provable. A guard, a `select`, either
arm of a branch and the test of a loop all count (`conditions.py`).
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.datatypes import I1, Kind
from ...core.operators import Level
from ...graph.body import Body
from ...graph.control import Region
from ...graph.expr import FALSE, TRUE, Expr, bare, node
from ...graph.nodes import Compare
from ..identities.logic import MIRRORED, OPPOSITE
from .conditions import Condition, Conditions, Context


class _Relation(NamedTuple):
    """A comparison of integers that holds."""

    lhs: Expr
    predicate: str
    rhs: Expr

    @property
    def bounds(self) -> tuple[int, int]:
        """Those of the left side."""
        t, other = self.lhs.type, self.rhs
        low = {"gt": other.low + 1, "ge": other.low, "eq": other.low}.get(self.predicate, t.min)
        high = {"lt": other.high - 1, "le": other.high, "eq": other.high}.get(self.predicate, t.max)
        return low, high

    @property
    def on_bits(self) -> tuple[object, ...]:
        """What it says of the bits of its sides, however they are typed."""
        reads_sign = min(self.lhs.low, self.rhs.low) < 0
        return bare(self.lhs), self.predicate, bare(self.rhs), reads_sign


def _relations(condition: Condition) -> Iterator[_Relation]:
    """A comparison of integers, with each of its sides on the left."""
    test = condition.test
    if isinstance(test, Compare) and test.lhs.type.kind in Kind.INT:
        predicate = test.predicate if condition.holds else OPPOSITE[test.predicate]
        yield _Relation(test.lhs, predicate, test.rhs)
        yield _Relation(test.rhs, MIRRORED[predicate], test.lhs)


def assume_guards(body: Body) -> None:
    body.map_from(_Guards(body).visit)


class _Guards:
    def __init__(self, body: Body) -> None:
        self._conditions = conditions = Conditions(body)
        self._relations: dict[Context, dict[Expr, list[_Relation]]] = {}
        self._contexts = dict(conditions.of_operands)
        # A quotient and its remainder must keep the same operands, to share their work.
        for expr in conditions.nodes:
            if expr.op == "rem" and (quotient := node("div", expr.type, expr.args)) in self._contexts:
                common = conditions.of_node[expr] & conditions.of_node[quotient]
                self._contexts[expr] = self._contexts[quotient] = [common, common]

    def visit(self, old: Expr, new: Expr) -> Expr:
        args = list(new.args)
        first_value = len(old.params) + len(old.effects) if isinstance(old, Region) else 0
        for index in range(first_value, len(args)):
            operand, context = old.args[index], self._contexts[old][index]
            if context and operand.type is I1:
                args[index] = self._decided(operand, context) or args[index]
            elif context and operand.type.kind in Kind.INT and operand.level > Level.LAUNCH:
                args[index] = self._bounded(operand, args[index], context)
        return new.with_args(args)

    def _relations_of(self, value: Expr, context: Context) -> list[_Relation]:
        """What a context says of the bits of a value."""
        if context not in self._relations:
            by_side = self._relations[context] = {}
            for condition in sorted(context, key=lambda each: (self._conditions.positions[each.test], each.holds)):
                for relation in _relations(condition):
                    by_side.setdefault(bare(relation.lhs), []).append(relation)
        return self._relations[context].get(bare(value), [])

    def _decided(self, test: Expr, context: Context) -> Expr | None:
        for holds, answer in ((True, TRUE), (False, FALSE)):
            if all(self._follows(part, context) for part in self._conditions.parts(test, holds)):
                return answer
        return None

    def _follows(self, condition: Condition, context: Context) -> bool:
        return condition in context or any(
            known.on_bits == wanted.on_bits
            for wanted in _relations(condition)
            for known in self._relations_of(wanted.lhs, context)
        )

    def _bounded(self, value: Expr, image: Expr, context: Context) -> Expr:
        for relation in self._relations_of(value, context):
            seen, (low, high) = image.convert(relation.lhs.type), relation.bounds
            if _is_worth_knowing(seen, low, high):
                image = seen.assume(low, high).convert(value.type)
        return image


def _is_worth_knowing(value: Expr, low: int, high: int) -> bool:
    """`assume` hides its operand from rules, so it must settle a sign or cut the top of a natural number."""
    return (low >= 0 > value.low) or (max(low, value.low) >= 0 and high < value.high)
