"""Uses the conditions under which a value matters: for its operands' ranges, and to decide tests that repeat them.

    if i < n:                          if i < n:                            n is at most 1000
        q[i / 10] = i < n      ->          q[assume(i, 0, 999) / 10] = true

`assume` is undefined outside its range, so every later rule stays local and provable. A guard, a `select`, either
arm of a branch and the test of a loop all count (`conditions.py`).
"""

from ...core.datatypes import I1, Kind
from ...core.operators import Level
from ...graph.body import Body
from ...graph.control import Region
from ...graph.expr import FALSE, TRUE, Expr, node
from .conditions import Condition, Conditions, Context, relations


def assume_guards(body: Body) -> None:
    body.map_from(_Guards(body, bounds_values=True).visit)


def decide_tests(body: Body) -> None:
    """Only decides the tests that repeat a condition."""
    if body.has_control_flow:
        body.map_from(_Guards(body, bounds_values=False).visit)


class _Guards:
    def __init__(self, body: Body, bounds_values: bool) -> None:
        self._bounds_values = bounds_values
        self._conditions = conditions = Conditions(body)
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
            elif context and self._bounds_values and operand.type.kind in Kind.INT and operand.level > Level.LAUNCH:
                args[index] = self._bounded(operand, args[index], context)
        return new.with_args(args)

    def _decided(self, test: Expr, context: Context) -> Expr | None:
        for holds, answer in ((True, TRUE), (False, FALSE)):
            if all(self._follows(part, context) for part in self._conditions.parts(test, holds)):
                return answer
        return None

    def _follows(self, condition: Condition, context: Context) -> bool:
        return condition in context or any(
            known.on_bits == wanted.on_bits
            for wanted in relations(condition)
            for known in self._conditions.relations_of(wanted.lhs, context)
        )

    def _bounded(self, value: Expr, image: Expr, context: Context) -> Expr:
        for relation in self._conditions.relations_of(value, context):
            seen, (low, high) = image.convert(relation.lhs.type), relation.bounds
            if _is_worth_knowing(seen, low, high):
                image = seen.assume(low, high).convert(value.type)
        return image


def _is_worth_knowing(value: Expr, low: int, high: int) -> bool:
    """`assume` hides its operand from rules, so it must settle a sign or cut the top of a natural number."""
    return (low >= 0 > value.low) or (max(low, value.low) >= 0 and high < value.high)
