"""The Python function that finds a rule's pattern in a graph, and builds its replacement."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from ...core.datatypes import Type
from ...graph.expr import Expr, constant, node
from .notation import ANY, Number, Term, Twin, TypeTerm, TypeVariable

if TYPE_CHECKING:
    from .rule import Rule


class Uses(Protocol):
    """How many users each node has."""

    def get(self, expr: Expr, default: int, /) -> int: ...


Matcher = Callable[[Expr, Uses], Expr | None]
"""Takes a node and the use counts. Gives the replacement, if the rule applies."""

_TRIES_BEFORE_WRITING = 50
_OUTLINES = {"variable": None, "number": "constant", "amount": "constant"}
"""The operator that each leaf of a pattern needs."""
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


class Variant:
    """A rule with the order of each commutative operator fixed.

    Matching is the optimiser's inner loop, so `match` is written out as straight-line Python. That takes as long
    as hundreds of calls, so it waits until the pattern's outline fits a node, or has been tried often.
    """

    def __init__(self, rule: "Rule", swapped: set[Term]) -> None:
        self.rule, self._swapped, self._tries = rule, swapped, 0
        self.match: Matcher = self._first_tries
        self._operands = [_OUTLINES.get(arg.op, arg.op) for arg in self.args(rule.before)]

    def args(self, term: Term) -> tuple[Term, ...]:
        return term.args[::-1] if term in self._swapped else term.args

    def could_match(self, operands: tuple[str, ...]) -> bool:
        for wanted, op in zip(self._operands, operands):
            if wanted and wanted != op:
                return False
        return len(operands) == len(self._operands)

    def _first_tries(self, expr: Expr, uses: Uses) -> Expr | None:
        self._tries += 1
        if self._tries < _TRIES_BEFORE_WRITING and not self._has_outline(self.rule.before, expr):
            return None
        self.match = _Writer(self).function()
        return self.match(expr, uses)

    def _has_outline(self, term: Term, expr: Expr) -> bool:
        """False only if the term cannot match."""
        if not self.rule.admits(term.type, expr.type) and term.op != "amount":
            return False
        if term.op in _OUTLINES:
            literal = term.attrs[0] if term.op == "number" else None
            is_other = isinstance(literal, int) and expr.value != expr.type.wrap(literal)
            return term.op == "variable" or not (expr.value is None or is_other)
        if term.op != expr.op or (term.op == "cmp" and term.attrs != expr.attrs):
            return False
        return all(map(self._has_outline, self.args(term), expr.args))


class _Writer:
    def __init__(self, variant: Variant) -> None:
        self._rule, self._args = variant.rule, variant.args
        self._lines: list[str] = []
        self._later: list[tuple[str, Any]] = []
        self._names: dict[object, str] = {}
        self._globals: dict[str, Any] = {"node": node, "constant": constant}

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
        elif found != self._names.get(t):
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
