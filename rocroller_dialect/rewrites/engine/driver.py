"""Applies rules to a graph until none applies, bottom-up and with a bound on the steps."""

from collections.abc import Container, Iterable, Iterator

from ...core.datatypes import Type
from ...core.operators import OPERATORS
from ...graph.body import Body
from ...graph.expr import Expr, count_uses, fold
from ...graph.nodes import Compare
from .matcher import Uses, Variant
from .rule import Rewrite, Rule

_STEPS_PER_NODE = 200
_COMMUTATIVE = frozenset(name for name, row in OPERATORS.items() if row.commutes) | {"eq", "ne"}


class RuleSet:
    """Rules in the order in which they are tried. Sets add. Calling one rewrites a body; constants fold first."""

    def __init__(self, *rules: "Rule | Rewrite | Iterable[Rule | Rewrite]") -> None:
        flat = (rule for item in rules for rule in ((item,) if isinstance(item, Rule | Rewrite) else item))
        self.rules = list(dict.fromkeys(flat))
        self._by_op: dict[str, list[Rule | Rewrite]] = {}
        for rule in self.rules:
            for op in rule.ops:
                self._by_op.setdefault(op, []).append(rule)
        self._index: dict[tuple[str, Type, tuple[str, ...]], list[Variant | Rewrite]] = {}

    def __iter__(self) -> Iterator[Rule | Rewrite]:
        return iter(self.rules)

    def __add__(self, other: "RuleSet") -> "RuleSet":
        return RuleSet(self, other)

    def step(self, expr: Expr, uses: Uses) -> Expr | None:
        """What the first rule that applies makes of one node."""
        if not expr.level and (folded := fold(expr)):
            return folded
        if expr.op not in self._by_op:
            return None
        key = expr.op, expr.type, tuple([arg.op for arg in expr.args])
        if (matchers := self._index.get(key)) is None:
            matchers = self._index[key] = [m for rule in self._by_op[expr.op] for m in rule.matchers(key[1], key[2])]
        for matcher in matchers:
            if (result := matcher.match(expr, uses)) is not None and result is not expr:
                return result
        return None

    def __call__(self, body: Body) -> None:
        Rewriter(self)(body)


class Rewriter:
    """Remembers what each node became, so that many expressions can be rewritten in linear time.

    The nodes in `fixed` are left as they are.
    """

    def __init__(self, rules: RuleSet, fixed: Container[Expr] = ()) -> None:
        self._rules, self._fixed = rules, fixed
        # What one node leaves is kept for the next: a rule at the root may have to travel down the whole graph.
        self._steps = 0
        self._done: dict[Expr, Expr] = {}
        self.uses: Uses = {}
        self._commutative: dict[tuple[str, Expr, Expr], Expr] = {}

    def __call__(self, body: Body) -> None:
        """Rewrites a body. What an earlier call has settled costs nothing."""
        nodes = body.nodes()
        uses, images, done = count_uses(nodes), {}, self._done
        new_uses: dict[Expr, int] = {}
        self.uses = new_uses
        for old in nodes:
            new = images[old] = done.get(old) or self.rewrite(old.with_args([done.get(arg, arg) for arg in old.args]))
            done[old] = new
            new_uses[new] = new_uses.get(new, 0) + uses.get(old, 0)
        body.replace(images)

    def rewrite(self, root: Expr, reach: int = 1) -> Expr:
        """`reach` is the number of nodes whose steps this may take."""
        done, fixed = self._done, self._fixed
        if root in done or root in fixed:
            return done.get(root, root)
        # A node waits here while its replacement is rewritten. Meeting it again means that rules form a cycle.
        waiting: dict[Expr, Expr] = {}
        stack, steps = [root], self._steps + _STEPS_PER_NODE * reach
        while stack:
            expr = stack[-1]
            if expr in done:
                stack.pop()
            elif expr in waiting:
                replacement = waiting.pop(expr)
                done[expr] = done.get(replacement, replacement)
            elif missing := [arg for arg in expr.args if arg not in done and arg not in waiting and arg not in fixed]:
                stack += reversed(missing)
                steps += 2 * len(missing) * (not waiting)
            else:
                new: Expr | None = expr.with_args([done.get(arg, arg) for arg in expr.args])
                if new is expr:
                    new = self._rules.step(expr, self.uses) if steps > 0 else None
                    steps -= new is not None
                if new is None:
                    done[expr] = self.first_spelling(expr)
                else:
                    waiting[expr] = new
                    if new not in waiting and new not in fixed:
                        stack.append(new)
        self._steps = steps
        return done[root]

    def first_spelling(self, expr: Expr) -> Expr:
        """`b + a` is the `a + b` that was met before."""
        op = expr.predicate if isinstance(expr, Compare) else expr.op
        if op not in _COMMUTATIVE:
            return expr
        a, b = expr.args
        return self._commutative.get((op, b, a)) or self._commutative.setdefault((op, a, b), expr)
