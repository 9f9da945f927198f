"""Rules as data. The rewriter and the prover read the same objects."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Any

from ...core.datatypes import Type
from ...core.operators import OPERATORS
from ...graph.expr import Expr
from .matcher import Uses, Variant
from .notation import Number, Operand, T, Term, Twin, TypeTerm, TypeVariable, typed


class Rule:
    """`before` may become `after` `when` a guard holds. Commutative operators match in either order.

    `on` is the domain of the type `T`, and `domains` gives those of other type variables.
    A `convert` or `reinterpret` in `after` that does not change the type is left out.
    """

    def __init__(
        self,
        name: str,
        before: Term,
        after: Operand,
        when: Any = None,
        on: tuple[Type, ...] | None = None,
        domains: Mapping[TypeVariable, tuple[Type, ...]] | None = None,
    ) -> None:
        self.name, self.before, self.after = name, before, typed(after, before.type)
        self.when: Number | None = when
        self.domains = {**({T: on} if on else {}), **(domains or {})}
        self.ops = (before.op,)

    def domain(self, variable: TypeVariable) -> tuple[Type, ...]:
        return self.domains.get(variable, variable.domain)

    def admits(self, pattern: TypeTerm, t: Type) -> bool:
        """False only if a type of the pattern cannot be `t`."""
        return t in self.domain(pattern) if type(pattern) is TypeVariable else pattern is t or type(pattern) is Twin

    @cached_property
    def _variants(self) -> list[Variant]:
        swappable = list(dict.fromkeys(term for term in subterms(self.before) if _commutes(term)))
        choices = product((False, True), repeat=len(swappable))
        return [Variant(self, {t for t, swap in zip(swappable, choice) if swap}) for choice in choices]

    def matchers(self, t: Type, operands: tuple[str, ...]) -> list[Variant]:
        """Those that could match a node of the type `t`, whose operands have these operators."""
        if not self.admits(self.before.type, t):
            return []
        return [variant for variant in self._variants if variant.could_match(operands)]


class Rewrite:
    """A rewrite in plain code, for what the notation cannot say. It needs a test in place of a proof."""

    def __init__(self, name: str, ops: tuple[str, ...], function: Callable[[Expr], Expr | None]) -> None:
        self.name, self.ops, self.function = name, ops, function

    def matchers(self, t: Type, operands: tuple[str, ...]) -> list["Rewrite"]:
        return [self]

    def match(self, expr: Expr, uses: Uses) -> Expr | None:
        return self.function(expr)


def rewrite(name: str, *ops: str) -> Callable[[Callable[[Expr], Expr | None]], Rewrite]:
    """Makes a function, which sees nodes of these operators, into a `Rewrite`."""
    return lambda function: Rewrite(name, ops, function)


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args:
        yield from subterms(arg)


def _commutes(term: Term) -> bool:
    if term.op == "cmp":
        return term.attrs[0] in ("eq", "ne")
    return term.op in OPERATORS and OPERATORS[term.op].commutes and term.args[0] is not term.args[1]
