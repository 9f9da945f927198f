"""A rule, at one assignment of types, as formulas. It follows what the matcher of `rewrites.rule` does."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from ...core.datatypes import I1, Type
from ...core.operators import Level, complaint
from ...core.semantics.primitives import on_primitives
from ...ops.syntax import form_of
from ...rewrites.engine.notation import Number, Term, Twin, TypeTerm, TypeVariable
from ...rewrites.engine.rule import Rule, subterms
from .exact import (
    AS_IN_PYTHON,
    FALSE,
    LONGEST_SHIFT,
    TRUE,
    Exact,
    every,
    exact,
    implies,
    maximum,
    minimum,
    negation,
    unknown,
    where,
)
from .primitives import Symbol, apply, wrap

Types = Mapping[TypeVariable, Type]


class MalformedRuleError(Exception):
    """The rule's matcher would fail, or would build an operation that the verifier refuses."""


_PURE: dict[str, Callable[..., Exact]] = {
    **AS_IN_PYTHON,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": Exact.equals,
    "!=": lambda a, b: negation(a.equals(b)),
    "not": lambda a: a.equals(0),
    "length": Exact.bit_length,
    "min": minimum,
    "max": maximum,
}
# What the second operand must be, or Python raises an exception or runs out of memory.
_SAFE: dict[str, Callable[[Exact], Exact]] = {
    **dict.fromkeys(("//", "%"), lambda b: negation(b.equals(0))),
    "<<": lambda b: b.between(0, LONGEST_SHIFT),
    ">>": lambda b: b >= 0,
}
_OF_TYPES = {"bits": "bits", "is_signed": "is_signed", "least": "min", "greatest": "max"}
_SIMPLEST = {"bounds": (0, 0), "width": 1, "offset": 0, "src_offset": 0, "dst_offset": 0, "index": 0}
"""Numeric attributes that are valid whatever the types."""
_ARITHMETIC = ("mul", "mul_hi", "mul_add", "div", "rem")


def assignments(rule: Rule) -> Iterator[Types]:
    """Each choice of types for which the pattern is well-typed, the narrowest first."""
    terms = list(dict.fromkeys(subterms(rule.before)))
    variables = list(dict.fromkeys(term.type for term in terms if isinstance(term.type, TypeVariable)))
    if len({variable.name for variable in variables}) < len(variables):
        raise MalformedRuleError("two type variables have one name")
    for choice in sorted(product(*map(rule.domain, variables)), key=lambda ts: sum(t.bits for t in ts)):
        types = dict(zip(variables, choice))
        if not any(type_error(term, types) for term in terms):
            yield types


def type_of(t: TypeTerm, types: Types) -> Type:
    if isinstance(t, Twin):
        base = type_of(t.base, types)
        return base.signed if t.sign == "signed" else base.unsigned
    if isinstance(t, TypeVariable) and t not in types:
        raise MalformedRuleError(f"the pattern does not bind the type {t.name}")
    return t if isinstance(t, Type) else types[t]


def type_error(term: Term, types: Types) -> str | None:
    """What the verifier has against an operation, apart from its numeric attributes."""
    if not term.args:
        return None
    form, t, operands = form_of(term.op), type_of(term.type, types), [type_of(arg.type, types) for arg in term.args]
    letters = {"T": t} if term.op == "concatenate" else form.bind(operands, t)
    if term.op != "concatenate":
        expected = [form.type_of(letter, letters) for letter in (*form.operands, form.result)]
        if expected != [*operands, t] or len(form.fields) != len(term.attrs):
            return f"{term.op} does not make {t} from {operands} and {len(term.attrs)} attributes"
    attrs = {field: _SIMPLEST.get(field, attribute) for field, attribute in zip(form.fields, term.attrs)}
    problem = complaint(term.op, letters, operands, attrs)
    return problem and f"{term.op} {problem}"


def valid_attributes(op: str, t: Type, operands: Sequence[Type], numbers: Sequence[Exact]) -> Exact:
    """What the verifier asks of an operation's numeric attributes."""

    def field(holder: Type, offset: Exact, width: Exact) -> Exact:
        return (offset >= 0) & (width > 0) & (offset + width <= holder.bits)

    match op, numbers:
        case "bitfield_extract", [offset, width]:
            return field(operands[0], offset, width) & (width <= t.bits)
        case "bitfield_combine", [source_offset, offset, width]:
            return field(operands[0], source_offset, width) & field(t, offset, width)
        case "element", [index]:
            return index.between(0, operands[0].count - 1)
        case "assume", [low, high]:
            return low.between(t.min, high) & (high <= t.max)
    return TRUE


def attribute_numbers(attrs: Sequence[Any]) -> list[Any]:
    """Attributes, with a range as its two ends."""
    return [part for attribute in attrs for part in (attribute if isinstance(attribute, tuple) else [attribute])]


class Reading:
    """`matches` and `guard` say when the rule applies. Evaluating them is `safe` if Python raises nothing."""

    def __init__(self, rule: Rule, types: Types) -> None:
        self.types = types
        self.symbols: dict[Term, Symbol] = {}
        """Of the terms of the pattern."""
        self.built: dict[Term, Symbol] = {}
        """Of the other terms of the replacement."""
        self.attributes: dict[Term, tuple[Any, ...]] = {}
        self.facts: dict[tuple[Term, str], Exact] = {}
        self._bound: dict[Number, Exact] = {}
        self._numbers: dict[Number, tuple[Exact, Exact]] = {}
        self._premises: list[Exact] = []
        self._sound: list[Exact] = []
        self._valid: list[Exact] = []
        self._safe: list[Exact] = []
        # Where no arithmetic is hindered by it, a value is its bits, so that signs that do not matter drop out.
        terms = [*subterms(rule.before), *subterms(rule.after)]
        self._as_bits = len(types) > 1 and not any(term.op in _ARITHMETIC for term in terms)

        for term in subterms(rule.before):
            self._bind(term)
        self.before = self._match(rule.before)
        self.guard, guard_is_safe = self._number(True if rule.when is None else rule.when)
        self.guard = _truth(self.guard)
        pattern_is_safe, self._safe = every(self._safe), []
        self.after = self.before if self.guard is FALSE else self._build(rule.after)
        if self.after.type is not self.before.type:
            raise MalformedRuleError(f"it turns {self.before.type} into {self.after.type}")
        self.matches = every(self._premises) & every(self._sound)
        self.safe = pattern_is_safe & guard_is_safe & implies(self.guard, every(self._safe))
        self.valid = every(self._valid)

    def equal(self) -> Exact:
        t = self.before.type.unsigned if self._as_bits else self.before.type
        return wrap(self.before.value, t).equals(wrap(self.after.value, t))

    def _unknown(self, name: str, t: Type) -> Exact:
        return wrap(unknown(name, 0, t.mask), t) if self._as_bits else unknown(name, t.min, t.max)

    def _bind(self, term: Term) -> None:
        """Gives an unknown to each number that the term has as a constant or an attribute."""
        for pattern in attribute_numbers(term.attrs):
            if isinstance(pattern, Number) and pattern.op == "variable" and pattern not in self._bound:
                name = pattern.args[0]
                if any(name == other.args[0] for other in self._bound):
                    raise MalformedRuleError(f"two numbers are named {name}")
                if term.op in ("number", "assume"):
                    t = type_of(term.type, self.types)
                    self._bound[pattern] = unknown(name, t.min, t.max)
                else:
                    self._bound[pattern] = unknown(name, 0, LONGEST_SHIFT)

    def _match(self, term: Term, parent: Type = I1) -> Symbol:
        if term in self.symbols:
            return self.symbols[term]
        t = type_of(term.type, self.types)
        if term.op == "variable":
            name = term.attrs[0]
            name += "'" * sum(other.op == "variable" and other.attrs[0] == name for other in self.symbols)
            symbol = Symbol(self._unknown(name, t), unknown(f"{name} is defined", 0, 1), t)
        elif term.op in ("number", "amount"):
            (pattern,) = term.attrs
            value = self._attribute(pattern)
            if term.op == "amount":
                self._premises.append(value.between(0, parent.bits - 1))
            symbol = Symbol(wrap(value, t), TRUE, t)
        else:
            symbol = self._operation(term, [self._match(arg, t) for arg in term.args], self._premises)
        self.symbols[term] = symbol
        return symbol

    def _build(self, term: Term) -> Symbol:
        if term in self.symbols or term in self.built:
            return self.symbols.get(term) or self.built[term]
        t, operands = type_of(term.type, self.types), [self._build(arg) for arg in term.args]
        if term.op == "variable":
            raise MalformedRuleError(f"the pattern does not bind {term.attrs[0]}")
        if term.op in ("number", "amount"):
            symbol = Symbol(wrap(self._attribute(term.attrs[0]), t), TRUE, t)
        elif term.op in ("convert", "reinterpret") and operands[0].type is t:
            symbol = operands[0]
        elif problem := type_error(term, self.types):
            # A guard may rule these types out in a way that does not fold.
            self._valid.append(FALSE)
            symbol = Symbol(unknown(problem, t.min, t.max), TRUE, t)
        else:
            symbol = self._operation(term, operands, self._valid)
        self.built[term] = symbol
        return symbol

    def _operation(self, term: Term, operands: list[Symbol], validity: list[Exact]) -> Symbol:
        t, types = type_of(term.type, self.types), [operand.type for operand in operands]
        if not on_primitives(term.op, t, types):
            raise NotImplementedError(f"the solver has no meaning for {term.op} on {types[0]}")
        fields = form_of(term.op).fields
        attrs = tuple(self._attribute(a) if field in _SIMPLEST else a for field, a in zip(fields, term.attrs))
        self.attributes[term] = attrs
        validity.append(valid_attributes(term.op, t, types, attribute_numbers(attrs)))
        return apply(term.op, t, operands, attrs)

    def _attribute(self, pattern: Any) -> Any:
        if isinstance(pattern, tuple):
            return tuple(map(self._attribute, pattern))
        value, safe = self._number(pattern)
        self._safe.append(safe)
        return value

    def _number(self, number: Number | int) -> tuple[Exact, Exact]:
        """Its value, and whether Python computes that without an exception."""
        if not isinstance(number, Number):
            return exact(number), TRUE
        if number not in self._numbers:
            self._numbers[number] = self._compute(number)
        return self._numbers[number]

    def _compute(self, number: Number) -> tuple[Exact, Exact]:
        op, args = number.op, number.args
        if op == "variable":
            if number not in self._bound:
                raise MalformedRuleError(f"the pattern does not bind {args[0]}")
            return self._bound[number], TRUE
        if op in _OF_TYPES:
            return exact(getattr(type_of(args[0], self.types), _OF_TYPES[op])), TRUE
        if isinstance(args[-1], Term):
            return self._fact(args[-1], op if op != "pays" else args[0].__name__), TRUE
        a, a_safe = self._number(args[0])
        if op == "wrap":
            return wrap(a, type_of(args[1], self.types)), a_safe
        if op in ("and", "or", "where"):
            condition = _truth(a)
            yes, no = {"and": (args[1], args[0]), "or": args, "where": args[1:]}[op]
            if condition.is_constant:
                value, safe = self._number(yes if condition.low else no)
                return value, a_safe & safe
            (b, b_safe), (c, c_safe) = self._number(yes), self._number(no)
            if op == "where" or not (b.is_truth and c.is_truth):
                return where(condition, b, c), a_safe & where(condition, b_safe, c_safe)
            if op == "and":
                return a & b, a_safe & implies(a, b_safe)
            return a | c, a_safe & (a | c_safe)
        if len(args) == 1:
            return _PURE[op](a), a_safe
        b, b_safe = self._number(args[1])
        return _PURE[op](a, b), a_safe & b_safe & (_SAFE[op](b) if op in _SAFE else TRUE)

    def _fact(self, term: Term, name: str) -> Exact:
        """Any answer that the analyses could give about a term."""
        if term not in self.symbols:
            raise MalformedRuleError(f"it asks for {name} of a term that is not in the pattern")
        value, defined, t = self.symbols[term]
        if name in ("low", "high"):
            name = ("s" if t.is_signed else "u") + ("min" if name == "low" else "max")
        if (term, name) in self.facts:
            return self.facts[term, name]
        view = t.signed if name in ("smin", "smax") else t.unsigned
        value, label = wrap(value, view), f"{name}({self._label(term)})"
        if name not in ("umin", "umax", "smin", "smax", "zeros", "ones"):
            fact = unknown(label, 0, int(Level.LANE) if name == "level" else 1)
            if name == "total":
                self._sound.append(implies(fact, defined))
        elif term.op == "number":
            fact = value ^ t.mask if name == "zeros" else value
        else:
            fact = unknown(label, view.min, view.max)
            holds = {"zeros": (value & fact).equals(0), "ones": (value & fact).equals(fact)}.get(name)
            if holds is None:
                holds = fact <= value if name.endswith("min") else value <= fact
                if (other := self.facts.get((term, name[0] + ("max" if name.endswith("min") else "min")))) is not None:
                    self._premises.append(fact <= other if name.endswith("min") else other <= fact)
            self._sound.append(implies(defined, holds))
        self.facts[term, name] = fact
        return fact

    def _label(self, term: Term) -> str:
        index = list(self.symbols).index(term)
        repeated = sum(other.op == term.op == "variable" and other.attrs == term.attrs for other in self.symbols) > 1
        return term.attrs[0] if term.op == "variable" and not repeated else f"{term.op} #{index}"


def _truth(a: Exact) -> Exact:
    return negation(a.equals(0))
