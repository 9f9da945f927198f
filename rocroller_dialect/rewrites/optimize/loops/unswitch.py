"""Takes a test out of a loop that does nothing where the test fails.

    for k in range(0, n):                   if row < m:
        if row < m and p[k] > 0:     ->         for k in range(0, n):
            q[row, k] = 1                           if p[k] > 0: q[row, k] = 1

Lanes that have no work then skip the whole loop, and the accesses in it lose a guard.
"""

from collections.abc import Sequence
from functools import reduce

from ....graph.body import Body
from ....graph.control import Control, For, If, Result
from ....graph.expr import TRUE, Expr, bare
from ....graph.nodes import Access, Select
from ....graph.rebuild import Rebuilder
from ....graph.regions import RegionBuilder
from ..conditions import both, conjuncts
from ..guards import decide_tests
from .parts import Carried, carried_values, contents, counted_loops, is_invariant


def unswitch(body: Body) -> bool:
    """Says whether it changed anything."""
    tests = {loop: found for loop in counted_loops(body).values() if (found := _common_tests(loop))}
    if tests:
        _Unswitcher(body, tests).run()
        decide_tests(body)
    return bool(tests)


def _common_tests(loop: For) -> list[Expr]:
    """The invariant tests without which no effect happens, and no carried value changes."""
    needs = [*map(_guard_of_effect, loop.body.effects), *map(_guard_of_change, carried_values(loop))]
    if not needs:
        return []
    first, *others = map(conjuncts, needs)
    common = [test for test in first if all(test in other for other in others)]
    common = [test for test in common if test.is_total and is_invariant(test, loop.body.inner)]
    needs_all_lanes = common and any(expr.is_convergent and expr.scope is loop.body.inner for expr in contents(loop))
    return [] if needs_all_lanes else common


def _guard_of_effect(effect: Expr) -> Expr:
    if isinstance(effect, Access) or (isinstance(effect, If) and not effect.otherwise.effects):
        return effect.condition
    return TRUE


def _guard_of_change(carried: Carried) -> Expr:
    match bare(carried.following):
        case Select() as choice if bare(choice.otherwise) is carried.param:
            return choice.condition
        case Result(control=If() as branch) as result if bare(result.sources[1]) is carried.param:
            return branch.condition
    return TRUE


class _Unswitcher(Rebuilder):
    def __init__(self, body: Body, tests: dict[For, list[Expr]]) -> None:
        super().__init__(body)
        self._tests = tests

    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        if not isinstance(old, For) or old not in self._tests:
            return self.copy_control(old, into)
        test = reduce(both, self.images_of(self._tests[old]))
        then, inits = into.nested(), self.images_of(old.inits)
        results = self.copy_control(old, then)
        self.copy_note(old, then.effects[-1])
        return into.add_if_else(test, then, results, inits)
