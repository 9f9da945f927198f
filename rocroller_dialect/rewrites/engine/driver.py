"""Applies rules to a graph until none applies, bottom-up and with a bound on the steps."""

from collections.abc import Iterable, Iterator

from ...core.datatypes import Type
from ...core.operators import OPERATORS
from ...graph.body import Body
from ...graph.expr import Expr, count_uses, fold
from .matcher import Variant
from .rule import Rewrite, Rule

_STEPS_PER_NODE = 200
_MOST_SWEEPS = 4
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

    def step(self, expr: Expr, uses: dict[Expr, int]) -> Expr | None:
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
        Rewriter(self, body.outer)(body)

    def settle(self, body: Body) -> None:
        """Sweeps again while the body changes: what one sweep erases may leave another value with a single use."""
        for _ in range(_MOST_SWEEPS):
            roots = body.roots
            self(body)
            if body.roots == roots:
                return


class Rewriter:
    """Remembers what each node became, so that many expressions can be rewritten in linear time."""

    def __init__(self, rules: RuleSet, fixed: Iterable[Expr] = ()) -> None:
        self._rules = rules
        # What one node leaves is kept for the next: a rule at the root may have to travel down the whole graph.
        self._steps = 0
        self._done: dict[Expr, Expr] = {expr: expr for expr in fixed}
        self.uses: dict[Expr, int] = {}
        self._commutative: dict[tuple[str, Expr, Expr], Expr] = {}

    def __call__(self, body: Body) -> None:
        """Rewrites a body. What an earlier call has settled costs nothing."""
        nodes = body.nodes()
        uses, images, done = count_uses(nodes), {}, self._done
        # An enclosing block's node stays whatever becomes of its users here, so it never counts as used once.
        self.uses = dict.fromkeys(body.outer, 2)
        for old in nodes:
            new = images[old] = done.get(old) or self.rewrite(old.with_args([done.get(arg, arg) for arg in old.args]))
            done[old] = new
            self.uses[new] = self.uses.get(new, 0) + uses.get(old, 0)
        body.replace(images)

    def rewrite(self, root: Expr) -> Expr:
        done = self._done
        if root in done:
            return done[root]
        # A node waits here while its replacement is rewritten. Meeting it again means that rules form a cycle.
        waiting: dict[Expr, Expr] = {}
        stack, steps = [root], self._steps + _STEPS_PER_NODE
        while stack:
            expr = stack[-1]
            if expr in done:
                stack.pop()
            elif expr in waiting:
                replacement = waiting.pop(expr)
                done[expr] = done.get(replacement, replacement)
            elif missing := [arg for arg in expr.args if arg not in done and arg not in waiting]:
                stack += reversed(missing)
                steps += 2 * len(missing) * (not waiting)
            else:
                new: Expr | None = expr.with_args([done.get(arg, arg) for arg in expr.args])
                if new is expr:
                    new = self._rules.step(expr, self.uses) if steps > 0 else None
                    steps -= new is not None
                if new is None:
                    done[expr] = self._first_spelling(expr)
                else:
                    waiting[expr] = new
                    if new not in waiting:
                        stack.append(new)
        self._steps = steps
        return done[root]

    def _first_spelling(self, expr: Expr) -> Expr:
        """`b + a` is the `a + b` that was met before."""
        op = expr.attrs[0] if expr.op == "cmp" else expr.op
        if op not in _COMMUTATIVE:
            return expr
        a, b = expr.args
        return self._commutative.get((op, b, a)) or self._commutative.setdefault((op, a, b), expr)
