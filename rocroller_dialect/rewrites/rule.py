"""Rules as data, and the Python function that each becomes. The prover reads the same objects."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Any

from ..datatypes import Type
from ..graph.expr import Expr, constant, node
from ..operators import OPERATORS
from .terms import ANY, Number, Operand, T, Term, Twin, TypeTerm, TypeVariable, typed

Matcher = Callable[[Expr, Mapping[Expr, int]], Expr | None]
"""Takes a node and the use counts. Gives the replacement, if the rule applies."""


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

    @cached_property
    def _variants(self) -> list["_Variant"]:
        swappable = list(dict.fromkeys(term for term in subterms(self.before) if _commutes(term)))
        choices = product((False, True), repeat=len(swappable))
        return [_Variant(self, {t for t, swap in zip(swappable, choice) if swap}) for choice in choices]

    def matchers(self, t: Type, operands: tuple[str, ...]) -> list[Matcher]:
        """Those that could match a node of the type `t`, whose operands have these operators."""
        root = self.before.type
        if (isinstance(root, TypeVariable) and t not in self.domain(root)) or (
            isinstance(root, Type) and t is not root
        ):
            return []
        return [variant.function for variant in self._variants if variant.could_match(operands)]


class Rewrite:
    """A rewrite in plain code, for what the notation cannot say. It needs a test in place of a proof."""

    def __init__(self, name: str, ops: tuple[str, ...], function: Callable[[Expr], Expr | None]) -> None:
        self.name, self.ops, self.function = name, ops, function

    def matchers(self, t: Type, operands: tuple[str, ...]) -> list[Matcher]:
        return [lambda expr, uses: self.function(expr)]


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


_FUNCTIONS = {
    "not": "(not {0})",
    "bits": "{0}.bits",
    "is_signed": "{0}.is_signed",
    "least": "{0}.min",
    "greatest": "{0}.max",
    "low": "{0}.low",
    "high": "{0}.high",
    **{name: f"{{0}}.facts.{name}" for name in ("umin", "umax", "smin", "smax", "zeros", "ones")},
    "length": "({0}).bit_length()",
    "wrap": "{1}.wrap({0})",
    "where": "({1} if {0} else {2})",
    "min": "min({0}, {1})",
    "max": "max({0}, {1})",
    "once": "(uses.get({0}, 1) <= 1)",
    "total": "{0}.is_total",
    "level": "{0}.level",
    "pays": "{0}({1})",
}


class _Variant:
    """A rule with the order of each commutative operator fixed. Matching is the optimiser's inner loop, so it
    is written out as straight-line Python, the first time that it could apply."""

    def __init__(self, rule: Rule, swapped: set[Term]) -> None:
        self._rule, self._swapped = rule, swapped
        self._lines: list[str] = []
        self._later: list[tuple[str, Any]] = []
        self._names: dict[object, str] = {}
        self._globals: dict[str, Any] = {"node": node, "constant": constant}

    def _args(self, term: Term) -> tuple[Term, ...]:
        return term.args[::-1] if term in self._swapped else term.args

    def could_match(self, operands: tuple[str, ...]) -> bool:
        wanted = [{"number": "constant", "amount": "constant"}.get(a.op, a.op) for a in self._args(self._rule.before)]
        return len(wanted) == len(operands) and all(want in ("variable", op) for want, op in zip(wanted, operands))

    @cached_property
    def function(self) -> Matcher:
        self._match(self._rule.before, "e")
        for found, expected in self._later:
            self._require(f"{found} == {self._code(expected)}")
        if self._rule.when is not None:
            self._require(self._code(self._rule.when))
        result = self._build(self._rule.after)
        lines = [*self._lines, f"return {result}"]
        source = "def match(e, uses):" + "".join(f"\n {line}" for line in lines)
        exec(compile(source, f"<rule {self._rule.name}>", "exec"), self._globals)
        matcher: Matcher = self._globals["match"]
        return matcher

    def _require(self, condition: str) -> None:
        self._lines.append(f"if not ({condition}): return None")

    def _global(self, thing: object) -> str:
        name = f"g{len(self._globals)}"
        self._globals[name] = thing
        return name

    def _match(self, term: Term, name: str, parent: str = "") -> None:
        if term in self._names:
            self._require(f"{name} is {self._names[term]}")
            return
        self._names[term] = name
        if term.op in ("number", "amount"):
            self._require(f"{name}.value is not None")
            if term.op == "amount":
                self._bind(term.attrs[0], f"({name}.value % {parent}.type.bits)")
                return
            pattern = term.attrs[0]
            fresh = isinstance(pattern, Number) and pattern.op == "variable" and pattern not in self._names
            self._bind(pattern if fresh else Number("wrap", pattern, term.type), f"{name}.value")
        elif term.op != "variable":
            self._require(f"{name}.op == {term.op!r} and len({name}.args) == {len(term.args)}")
            for index, attribute in enumerate(term.attrs):
                self._bind(attribute, f"{name}.attrs[{index}]")
            for index, arg in enumerate(self._args(term)):
                self._lines.append(f"{name}{index} = {name}.args[{index}]")
                self._match(arg, f"{name}{index}", name)
        self._bind_type(term.type, f"{name}.type")

    def _bind(self, pattern: Any, found: str) -> None:
        if isinstance(pattern, tuple):
            for index, part in enumerate(pattern):
                self._bind(part, f"{found}[{index}]")
        elif isinstance(pattern, Number) and pattern.op == "variable" and pattern not in self._names:
            self._names[pattern] = f"k_{pattern.args[0]}"
            self._lines.append(f"{self._names[pattern]} = {found}")
        else:
            self._later.append((found, pattern))

    def _bind_type(self, t: TypeTerm, found: str) -> None:
        if isinstance(t, TypeVariable) and t not in self._names:
            self._names[t] = t.name
            self._lines.append(f"{t.name} = {found}")
            if (domain := self._rule.domain(t)) is not ANY:
                self._require(f"{t.name} in {self._global(frozenset(domain))}")
        else:
            self._later.append((found, t))

    def _code(self, thing: Any) -> str:
        """Python for a number, a type, an attribute or a matched term."""
        if isinstance(thing, Twin):
            return f"{self._code(thing.base)}.{thing.sign}"
        if isinstance(thing, Term | TypeVariable) or (isinstance(thing, Number) and thing.op == "variable"):
            return self._names[thing]
        if isinstance(thing, Number):
            return _FUNCTIONS.get(thing.op, f"({{0}} {thing.op} {{1}})").format(*map(self._code, thing.args))
        if isinstance(thing, tuple):
            return f"({''.join(f'{self._code(part)}, ' for part in thing)})"
        return self._global(thing) if isinstance(thing, Type) or callable(thing) else repr(thing)

    def _build(self, term: Term) -> str:
        if term not in self._names:
            t, args = self._code(term.type), [self._build(arg) for arg in term.args]
            if term.op in ("number", "amount"):
                code = f"constant({self._code(term.attrs[0])}, {t})"
            elif term.op in ("convert", "reinterpret"):
                code = f"{args[0]}.{term.op}({t})"
            else:
                code = f"node({term.op!r}, {t}, ({', '.join(args)},), {self._code(term.attrs)})"
            self._names[term] = f"new{len(self._names)}"
            self._lines.append(f"{self._names[term]} = {code}")
        return self._names[term]
