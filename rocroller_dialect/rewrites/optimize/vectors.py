"""Vectors taken apart, so that each element is optimised as a scalar. Selection pairs floats up again.

Bitwise operations become operations on words, and 16-bit integers stay in the pairs that instructions take.
So a sum of two `vector<4xf32>` is four sums and a `concatenate`, and a sum of two `vector<4xui16>` is two.
"""

from collections.abc import Callable

from ...core.datatypes import UI32, Type, vector
from ...core.operators import OPERATORS
from ...graph.expr import Expr, concatenate, node
from ..engine.driver import RuleSet
from ..engine.rule import rewrite

_BITWISE = ("and", "or", "xor", "not")
_SHIFTS = ("shl", "lshr", "ashr")
_ON_PAIRS = ("add", "sub", "mul", "mul_add", "min", "max", *_SHIFTS)


def _in_parts(expr: Expr, t: Type, count: int, part: Callable[[Expr, int], Expr]) -> Expr:
    """The same operation on each part of the operands, giving the type `t`."""
    results = [node(expr.op, t, tuple(part(arg, index) for arg in expr.args), expr.attrs) for index in range(count)]
    return concatenate(results, expr.type)


def _in_words(expr: Expr, word: Type) -> Expr:
    """The same operation on each word of the operands, read as the type `word`."""
    words = vector(expr.type.words, UI32)
    return _in_parts(expr, word, words.count, lambda arg, i: arg.reinterpret(words).element(i).reinterpret(word))


def _element(value: Expr, index: int) -> Expr:
    """A scalar stands for each element."""
    return value.element(index) if value.type.is_vector else value


def _in_pairs(expr: Expr) -> Expr | None:
    t, amount = expr.type, expr.args[-1]
    if amount.type.bits != t.bits or not amount.type.is_vector:
        amounts = [_element(amount, i).convert(t.inner) for i in range(t.count)]
        expr = expr.with_args((expr.args[0], concatenate(amounts, t)))
    return expr if t.count == 2 else _in_words(expr, vector(2, t.inner))


@rewrite("vector-by-element", *(name for name, row in OPERATORS.items() if row.elementwise and not row.effects))
def _by_element(expr: Expr) -> Expr | None:
    t = expr.type
    if not t.is_vector:
        return None
    if expr.op in _BITWISE and t.bits % 32 == 0:
        return _in_words(expr, UI32)
    if expr.op in _ON_PAIRS and t.inner.is_integer and t.inner.bits == 16 and t.count % 2 == 0:
        return _in_pairs(expr)
    return _in_parts(expr, t.inner, t.count, _element)


BY_ELEMENT = RuleSet(_by_element)
