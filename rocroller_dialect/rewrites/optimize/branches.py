"""Makes a branch of a uniform condition that guards much work. It is the opposite of `flatten.py`.

    y = q[i] if c else 0                       t = if c:
    z = a long computation on y        ->              z = the computation on q[i];  q[i] = z;  yield z
    q[i] = z if c                                  else:
    t = select(c, z, x)                                yield x

The branch takes a *span*: accesses and selects on the condition, with no other access or effect between them.
What only they need follows them into it, since a node is computed in the innermost branch that its users allow.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from ...core.datatypes import I1
from ...core.operators import Level
from ...graph.body import Body
from ...graph.expr import TRUE, Expr, constant, postorder, select
from ...graph.nodes import Access, Load, Select
from ...graph.rebuild import Rebuilder
from ...graph.regions import RegionBuilder
from ...graph.scopes import Scope
from .conditions import Conditions, both, conjuncts
from .flatten import MOST_UNIFORM_WORK
from .loops.slim import slim_constructs
from .work import work_of


class _Span(NamedTuple):
    test: Expr
    nodes: list[Expr]
    """In order, from the first that is on the test to the last."""


def branch_on_uniform_guards(body: Body) -> None:
    if any(map(_uniform_tests, body.nodes())):
        brancher = _Brancher(body)
        if brancher.spans:
            brancher.run()
            slim_constructs(body)


def _uniform_tests(expr: Expr) -> list[Expr]:
    """Those without which an access does nothing, or a select takes its second side. A branch needs them defined."""
    if not isinstance(expr, Access | Select) or expr.condition.type is not I1:
        return []
    tests = conjuncts(expr.condition)
    return [test for test in tests if Level.CONSTANT < test.level < Level.LANE and test.is_total]


def _spans_of(order: Sequence[Expr]) -> Iterator[_Span]:
    start = 0
    while start < len(order):
        spans = [_span_from(order, start, test) for test in _uniform_tests(order[start])]
        longest = max(spans, key=lambda span: len(span.nodes), default=None)
        if longest:
            yield longest
        start += len(longest.nodes) if longest else 1


def _span_from(order: Sequence[Expr], start: int, test: Expr) -> _Span:
    last = start
    for position in range(start + 1, len(order)):
        if test in _uniform_tests(order[position]):
            last = position
        elif order[position].anchor or order[position].is_convergent:
            break
    return _Span(test, list(order[start : last + 1]))


class _Brancher(Rebuilder):
    def __init__(self, body: Body) -> None:
        super().__init__(body)
        self._conditions = Conditions(body)
        found = (span for order in self.placement.order.values() for span in _spans_of(order))
        self.spans = {span.nodes[0]: span for span in found if self._pays(span)}

    def _pays(self, span: _Span) -> bool:
        members = [expr for expr in span.nodes if span.test in _uniform_tests(expr)]
        if all(isinstance(member, Load) for member in members):
            return False  # Loads gain more by being in flight with others.
        effects = [root for root in self.body.roots if root.op != "workgroups"]
        if effects[-1] in members:
            return False  # A wave leaves the kernel once its guards have no lane left.
        holds, home = self._conditions.parts(span.test), self.placement.home

        def guarded_operands(expr: Expr) -> list[Expr]:
            own = (arg for arg in expr.args if home[arg] is home[members[0]] and not arg.anchor)
            return [arg for arg in own if holds <= self._conditions.of_node[arg]]

        return sum(map(work_of, postorder(members, edges=guarded_operands))) > MOST_UNIFORM_WORK

    def copy_scope(self, scope: Scope, into: RegionBuilder, guard: Expr = TRUE) -> None:
        order, position = self.placement.order[scope], 0
        while position < len(order):
            if span := self.spans.get(order[position]):
                self._as_branch(span, into)
            else:
                self.copy(order[position], into, guard)
            position += len(span.nodes) if span else 1

    def _as_branch(self, span: _Span, into: RegionBuilder) -> None:
        """The other nodes of the span are pure, and are built in each arm and after both. Unused ones vanish."""
        test = self.images[span.test]
        valued = [expr for expr in span.nodes if span.test in _uniform_tests(expr) and expr.type.bits]
        then, otherwise = into.nested(), into.nested()
        for old in span.nodes:
            if span.test in _uniform_tests(old):
                self._copy_where_true(old, span.test, then)
            else:
                self.copy(old, then)
        taken = then.region(yields=self.images_of(valued))
        self._rebuild_pure(span, dict.fromkeys(valued), otherwise)
        branch = into.add_if(test, taken, otherwise.region(yields=self.images_of(valued)))
        self.copy_note(span.nodes[-1], branch)
        self._rebuild_pure(span, dict(zip(valued, branch.results)), into)

    def _copy_where_true(self, old: Expr, test: Expr, then: RegionBuilder) -> None:
        assert isinstance(old, Access | Select)
        rest = reduce(both, self.images_of(each for each in conjuncts(old.condition) if each is not test), TRUE)
        new = old.with_args(self.images_of(old.args))
        self.images[old] = then.put(new.under(rest) if isinstance(new, Access) else select(rest, *new.args[1:]))
        self.copy_note(old, self.images[old])

    def _rebuild_pure(self, span: _Span, values: dict[Expr, Expr | None], into: RegionBuilder) -> None:
        """`values` has what stands for each access and select, or None for what it gives where the test fails."""
        for old in span.nodes:
            if old in values:
                self.images[old] = values[old] or self._where_false(old)
            elif not old.anchor:
                self.copy(old, into)

    def _where_false(self, old: Expr) -> Expr:
        return self.images[old.otherwise] if isinstance(old, Load | Select) else constant(0, old.type)
