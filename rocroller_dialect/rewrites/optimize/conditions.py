"""The conditions that hold wherever a value matters.

    if a < b:
        q[i] = select(c or d, x, y) if e          the store's address matters only where a < b and e,
                                                  and y only where c and d are false as well

A node's *context* is what all its uses have in common. It says nothing of the node's value elsewhere, so it may
change only the node's operands, and so make another node: nothing is ever recorded about the node itself.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.datatypes import I1, Kind
from ...graph.body import Body
from ...graph.control import Control, For, If, Region, While
from ...graph.expr import TRUE, Expr, bare, postorder
from ...graph.nodes import Access, Compare, Load, Select
from ...graph.scopes import TOP, Scope
from ..identities.logic import MIRRORED, OPPOSITE


class Condition(NamedTuple):
    test: Expr
    holds: bool


Context = frozenset[Condition]
"""Truth values that are defined, and known."""

NO_CONDITIONS: Context = frozenset()
_MOST_CONDITIONS = 16


def conjuncts(test: Expr) -> list[Expr]:
    """The truth values that `and` joins in a test."""
    parts = postorder([test], edges=lambda expr: expr.args if expr.op == "and" else ())
    return [part for part in parts if part.op != "and" and part is not TRUE]


def both(first: Expr, second: Expr) -> Expr:
    if first is TRUE or second is TRUE:
        return second if first is TRUE else first
    return first & second


def _joined(known: Context, more: Context) -> Context:
    return known | more if len(known) + len(more) <= 2 * _MOST_CONDITIONS else known


class Relation(NamedTuple):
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


def relations(condition: Condition) -> Iterator[Relation]:
    """A comparison of integers, with each of its sides on the left."""
    test = condition.test
    if isinstance(test, Compare) and test.lhs.type.kind in Kind.INT:
        predicate = test.predicate if condition.holds else OPPOSITE[test.predicate]
        yield Relation(test.lhs, predicate, test.rhs)
        yield Relation(test.rhs, MIRRORED[predicate], test.lhs)


class Conditions:
    def __init__(self, body: Body) -> None:
        self.nodes = body.nodes()
        self.positions = {expr: position for position, expr in enumerate(self.nodes)}
        self._parts: dict[Condition, Context] = {}
        self._relations: dict[Context, dict[Expr, list[Relation]]] = {}
        for expr in self.nodes:
            if expr.type is I1 and expr.op in ("and", "or", "not"):
                self._take_apart(expr)
        self._of_scope: dict[Scope, Context] = {TOP: NO_CONDITIONS}
        self.of_node: dict[Expr, Context] = dict.fromkeys(body.roots, NO_CONDITIONS)
        self.of_operands: dict[Expr, Sequence[Context]] = {}
        """For each node, what holds wherever it needs each of its operands."""
        for user in reversed(self.nodes):
            self.of_operands[user] = self._operand_contexts(user)
            for arg, context in zip(user.args, self.of_operands[user]):
                known = self.of_node.setdefault(arg, context)
                if known is not context:
                    self.of_node[arg] = known & context

    def parts(self, test: Expr, holds: bool = True) -> Context:
        """Simple conditions that all hold just where a truth value is as given."""
        if test is TRUE and holds:
            return NO_CONDITIONS
        whole = Condition(test, holds)
        return self._parts.get(whole) or frozenset({whole})

    def relations_of(self, value: Expr, context: Context) -> list[Relation]:
        """What a context says of the bits of a value."""
        if context not in self._relations:
            by_side = self._relations[context] = {}
            for condition in sorted(context, key=lambda each: (self.positions[each.test], each.holds)):
                for relation in relations(condition):
                    by_side.setdefault(bare(relation.lhs), []).append(relation)
        return self._relations[context].get(bare(value), [])

    def _take_apart(self, expr: Expr) -> None:
        if expr.op == "not":
            for holds in (True, False):
                self._parts[Condition(expr, holds)] = self.parts(expr.args[0], not holds)
            return
        holds = expr.op == "and"
        parts = self.parts(expr.args[0], holds) | self.parts(expr.args[1], holds)
        if len(parts) <= _MOST_CONDITIONS:
            self._parts[Condition(expr, holds)] = parts

    def _given(self, context: Context, test: Expr, holds: bool = True) -> Context:
        return _joined(context, self.parts(test, holds))

    def _operand_contexts(self, user: Expr) -> Sequence[Context]:
        context = self.of_node[user]
        if isinstance(user, Region):
            return [self._of_scope[user.inner]] * len(user.args)
        if isinstance(user, Select) and user.condition.type is I1:
            return [context, self._given(context, user.condition), self._given(context, user.condition, holds=False)]
        if user.type is I1 and user.op in ("and", "or"):
            return self._short_circuit(user, context)
        if not (user.anchor or user.is_convergent):
            return [context] * len(user.args)
        # The rest happen whether or not their results matter, so only their own place protects them.
        here = self._of_scope[user.scope]
        if isinstance(user, Control):
            self._enter(user, here)
        if not isinstance(user, Access):
            return [here] * len(user.args)
        guarded = self._given(here, user.condition)
        contexts = [guarded] * (len(user.data) + 2) + [here]
        return [*contexts, context] if isinstance(user, Load) else contexts

    def _short_circuit(self, user: Expr, context: Context) -> list[Context]:
        """The later operand of `and` matters only where the earlier is true, or else undefined."""
        first = min(user.args, key=self.positions.__getitem__)
        undecided = self._given(context, first, holds=user.op == "and") if first.is_total else context
        return [context if arg is first else undecided for arg in user.args]

    def _enter(self, control: Control, outside: Context) -> None:
        match control:
            case If(condition=test):
                contexts = [self._given(outside, test), self._given(outside, test, holds=False)]
            case While(condition=test):
                contexts = [outside, self._given(outside, test)]
            case For():
                test = control.counter.compare("lt", control.stop)
                self.positions.setdefault(test, self.positions[control.counter])
                contexts = [self._given(outside, test)]
        self._of_scope.update(zip((region.inner for region in control.regions), contexts))
