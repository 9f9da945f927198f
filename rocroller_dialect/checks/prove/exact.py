"""Formulas over exact integers, in which every claim is stated before it is encoded for the solver.

A truth value is 0 or 1. Formulas are interned, know an interval that holds their value, and fold as they are built.
Every operation is total: a divisor or a shift count that Python would refuse is replaced by the nearest that it takes.
"""

import operator
from collections.abc import Callable, Container, Iterable, Mapping
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

LONGEST_SHIFT = 200
"""The largest count of a left shift, beyond the width of the shifted value's type."""

Model = dict[tuple[str, tuple[int, ...]], int]
"""The value of each unknown, by its name and arguments."""


class Exact:
    """`op` is `constant`, `unknown`, or a key of `_MEANINGS`. An unknown with arguments is an unknown function."""

    __slots__ = ("__weakref__", "args", "high", "is_constant", "is_truth", "low", "name", "op")

    def __init__(self, op: str, args: tuple["Exact", ...], low: int, high: int, name: str) -> None:
        self.op, self.args, self.low, self.high, self.name = op, args, low, high, name
        self.is_constant, self.is_truth = low == high, low >= 0 and high <= 1

    def __add__(self, other: "Value") -> "Exact":
        a, b = _constant_last(self, other)
        if b.is_constant and a.op == "+" and a.args[1].is_constant:
            a, b = a.args[0], a.args[1] + b
        return a if b is FALSE else _node("+", (a, b), a.low + b.low, a.high + b.high)

    def __sub__(self, other: "Value") -> "Exact":
        b = exact(other)
        if b.is_constant:
            return self + -b.low
        return FALSE if b is self else _node("-", (self, b), self.low - b.high, self.high - b.low)

    def __rsub__(self, other: int) -> "Exact":
        return exact(other) - self

    def __neg__(self) -> "Exact":
        return 0 - self

    def __invert__(self) -> "Exact":
        return -1 - self

    def __mul__(self, other: "Value") -> "Exact":
        a, b = _constant_last(self, other)
        return a if b is TRUE else _monotonic("*", a, b)

    def __floordiv__(self, other: "Value") -> "Exact":
        b = exact(other)
        a, size = self.negated_if(b < 0), maximum(abs(b), 1)
        if size.is_constant and size.low.bit_count() == 1:
            return a >> (size.low.bit_length() - 1)
        return _monotonic("//", a, size)

    def __mod__(self, other: "Value") -> "Exact":
        b = exact(other)
        a, size = self.negated_if(b < 0), maximum(abs(b), 1)
        if size.is_constant and size.low.bit_count() == 1:
            rest = a & (size.low - 1)
        else:
            rest = _node("%", (a, size), 0, min(size.high - 1, a.high) if a.low >= 0 else size.high - 1)
        return rest.negated_if(b < 0)

    def __lshift__(self, other: "Value") -> "Exact":
        count = maximum(other, 0)
        if count.is_constant and count.low < 1 << 16:
            return self * (1 << count.low)
        return _monotonic("<<", self, minimum(count, LONGEST_SHIFT))

    def __rlshift__(self, other: int) -> "Exact":
        return exact(other) << self

    def __rshift__(self, other: "Value") -> "Exact":
        count = maximum(other, 0)
        return self if count is FALSE else _monotonic(">>", self, count)

    def __and__(self, other: "Value") -> "Exact":
        a, b = _constant_last(self, other)
        if b is FALSE:
            return b
        if a is b or (b.is_constant and b.low & (b.low + 1) == 0 and (b.low < 0 or 0 <= a.low <= a.high <= b.low)):
            return a
        for sign, other in ((a, b), (b, a)):
            if (sign.low, sign.high) == (-1, 0):
                return where(sign < 0, other, 0)
        limits = [side.high for side in (a, b) if side.low >= 0]
        return _node(
            "and" if a.is_truth and b.is_truth else "&", (a, b), *((0, min(limits)) if limits else _span(a, b))
        )

    def __or__(self, other: "Value") -> "Exact":
        a, b = _constant_last(self, other)
        if a is b or b is FALSE:
            return a
        if a.is_truth and b.is_truth:
            return TRUE if a is negation(b) else _node("or", (a, b), b.low, 1)
        return _node("|", (a, b), *_span(a, b))

    def __xor__(self, other: "Value") -> "Exact":
        a, b = _constant_last(self, other)
        if a.is_truth and b is TRUE:
            return negation(a)
        if b.is_constant and b.low in (0, -1):
            return ~a if b.low else a
        for sign, other in ((a, b), (b, a)):
            if (sign.low, sign.high) == (-1, 0):
                return where(sign < 0, ~other, other)
        return _node("^", (a, b), *_span(a, b))

    def __abs__(self) -> "Exact":
        return self if self.low >= 0 else where(self < 0, -self, self, (0, max(-self.low, self.high)))

    def negated_if(self, condition: "Exact") -> "Exact":
        return self if condition is FALSE else where(condition, -self, self)

    def __lt__(self, other: "Value") -> "Exact":
        b = exact(other)
        return FALSE if b is self else _node("<", (self, b), int(self.high < b.low), int(self.low < b.high))

    def __gt__(self, other: "Value") -> "Exact":
        return exact(other) < self

    def __le__(self, other: "Value") -> "Exact":
        return negation(self > other)

    def __ge__(self, other: "Value") -> "Exact":
        return negation(self < other)

    def equals(self, other: "Value") -> "Exact":
        a, b = _constant_last(self, other)
        if a.is_truth and b.is_truth and b.is_constant:
            return a if b.low else negation(a)
        return TRUE if a is b else _node("==", (a, b), 0, int(a.low <= b.high and b.low <= a.high))

    def between(self, low: "Value", high: "Value") -> "Exact":
        return (self >= low) & (self <= high)

    def bit_length(self) -> "Exact":
        size = abs(self)
        return _node("length", (size,), size.low.bit_length(), size.high.bit_length())

    def wrap(self, low: int, high: int) -> "Exact":
        """The number from `low` to `high` that has the same low bits. They are the limits of a type."""
        a = self.args[0] if self.op == "wrap" and self.high - self.low >= high - low else self
        if low <= self.low and self.high <= high:
            return self
        if a.is_constant:
            return exact(((a.low - low) & (high - low)) + low)
        return a if low <= a.low and a.high <= high else _node("wrap", (a,), low, high)

    def __bool__(self) -> bool:
        raise TypeError("a formula has no truth until it is solved")


Value = Exact | int

AS_IN_PYTHON: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
}
_MEANINGS: dict[str, Callable[..., Any]] = {
    **AS_IN_PYTHON,
    "==": lambda a, b: a == b if isinstance(a, int) else a.equals(b),
    "and": operator.and_,
    "or": operator.or_,
    "not": lambda a: a ^ 1,
    "length": lambda a: a.bit_length(),
}

_NODES: WeakValueDictionary[tuple[Any, ...], Exact] = WeakValueDictionary()


def _node(op: str, args: tuple[Exact, ...], low: int, high: int, name: str = "") -> Exact:
    if op in _MEANINGS and args[0].is_constant and args[-1].is_constant:
        return exact(_MEANINGS[op](*[arg.low for arg in args]))
    if low == high and op != "constant":
        return exact(low)
    key = op, args, low, high, name
    found = _NODES.get(key)
    return _NODES.setdefault(key, Exact(*key)) if found is None else found


def exact(value: Value) -> Exact:
    return value if isinstance(value, Exact) else _constant(int(value))


@lru_cache(maxsize=1024)
def _constant(value: int) -> Exact:
    return _node("constant", (), value, value)


FALSE, TRUE = exact(0), exact(1)


def unknown(name: str, low: int, high: int, *args: Exact) -> Exact:
    return _node("unknown", args, low, high, name)


def _constant_last(a: Exact, b: Value) -> tuple[Exact, Exact]:
    return (exact(b), a) if a.is_constant else (a, exact(b))


def _monotonic(op: str, a: Exact, b: Exact) -> Exact:
    corners = [_MEANINGS[op](x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return _node(op, (a, b), min(corners), max(corners))


def _span(a: Exact, b: Exact) -> tuple[int, int]:
    """An interval that bitwise operations on the two cannot leave."""
    limit = 1 << max(~a.low, a.high, ~b.low, b.high).bit_length()
    return -limit if min(a.low, b.low) < 0 else 0, limit - 1


def negation(a: Exact) -> Exact:
    return a.args[0] if a.op == "not" else _node("not", (a,), 0, 1)


def implies(a: Exact, b: Exact) -> Exact:
    return negation(a) | b


def every(truths: Iterable[Exact]) -> Exact:
    result = TRUE
    for truth in truths:
        result &= truth
    return result


def where(condition: Exact, yes: Value, no: Value, bounds: tuple[int, int] | None = None) -> Exact:
    """`bounds` holds the result, for a caller that knows more than the two sides' intervals show."""
    a, b = exact(yes), exact(no)
    if condition.is_constant or a is b:
        return a if condition.low else b
    low, high = min(a.low, b.low), max(a.high, b.high)
    if bounds and bounds[0] <= high and low <= bounds[1]:
        low, high = max(low, bounds[0]), min(high, bounds[1])
    if a.is_truth and b.is_truth and low < high:
        return (condition & a) | (negation(condition) & b)
    return _node("where", (condition, a, b), low, high)


def minimum(first: Value, second: Value) -> Exact:
    a, b = exact(first), exact(second)
    return a if a.high <= b.low else where(b < a, b, a, (min(a.low, b.low), min(a.high, b.high)))


def maximum(first: Value, second: Value) -> Exact:
    a, b = exact(first), exact(second)
    return a if a.low >= b.high else where(a < b, b, a, (max(a.low, b.low), max(a.high, b.high)))


def walk(roots: Iterable[Exact], skip: Container[Exact] = ()) -> list[Exact]:
    """Each formula under `roots` once, operands first. It does not enter those in `skip`."""
    order: dict[Exact, None] = {}
    stack = list(roots)[::-1]
    while stack:
        node = stack[-1]
        if node in order or node in skip:
            stack.pop()
        elif missing := [arg for arg in node.args if arg not in order and arg not in skip]:
            stack += reversed(missing)
        else:
            order[stack.pop()] = None
    return list(order)


def rebuild(node: Exact, args: list[Exact]) -> Exact:
    """The same operation on other operands, which have the same values wherever it matters."""
    match node.op:
        case "unknown":
            return unknown(node.name, node.low, node.high, *args)
        case "wrap":
            return args[0].wrap(node.low, node.high)
        case "where":
            return where(args[0], args[1], args[2], (node.low, node.high))
    return exact(_MEANINGS[node.op](*args))


def evaluate(nodes: Iterable[Exact], leaf: Callable[[Exact, tuple[int, ...]], int]) -> Mapping[Exact, int]:
    """The value of each of `nodes`, which come from `walk`. `leaf` gives an unknown from its arguments' values."""
    values: dict[Exact, int] = {}
    for node in nodes:
        args = [values[arg] for arg in node.args]
        if (meaning := _MEANINGS.get(node.op)) is not None:
            values[node] = int(meaning(*args))
        elif node.op == "wrap":
            values[node] = ((args[0] - node.low) & (node.high - node.low)) + node.low
        elif node.op == "where":
            values[node] = args[1] if args[0] else args[2]
        else:
            values[node] = leaf(node, tuple(args)) if node.op == "unknown" else node.low
    return values


def in_model(roots: Iterable[Exact], model: Model) -> Mapping[Exact, int]:
    """The values under `roots`. An unknown that the model leaves open is as near to 0 as it can be."""
    return evaluate(walk(roots), lambda node, args: model.get((node.name, args), min(max(node.low, 0), node.high)))
