"""Vectors taken apart, so that each element is optimised as a scalar. Selection pairs floats up again.

Bitwise operations become operations on words, and 16-bit integers stay in the pairs that instructions take.
"""

from ...core.datatypes import UI32, Type, vector
from ...core.operators import OPERATORS
from ...graph.expr import Expr, concatenate, node
from ..engine.driver import RuleSet
from ..engine.rule import rewrite

_BITWISE = ("and", "or", "xor", "not")
_SHIFTS = ("shl", "lshr", "ashr")
_ON_PAIRS = ("add", "sub", "mul", "mul_add", "min", "max", *_SHIFTS)


def _in_words(expr: Expr, word: Type) -> Expr:
    """The same operation on each word of the operands, read as the type `word`."""
    words = vector(expr.type.words, UI32)
    columns = ([arg.reinterpret(words).element(i).reinterpret(word) for arg in expr.args] for i in range(words.count))
    return concatenate([node(expr.op, word, tuple(args), expr.attrs) for args in columns], expr.type)


def _in_pairs(expr: Expr) -> Expr | None:
    t, amount = expr.type, expr.args[-1]
    if amount.type.bits != t.bits or not amount.type.is_vector:
        amounts = [(amount.element(i) if amount.type.is_vector else amount).convert(t.inner) for i in range(t.count)]
        expr = expr.with_args((expr.args[0], concatenate(amounts, t)))
    return expr if t.count == 2 else _in_words(expr, vector(2, t.inner))


@rewrite("vector-by-element", *(name for name, row in OPERATORS.items() if row.elementwise))
def _by_element(expr: Expr) -> Expr | None:
    t = expr.type
    if not t.is_vector:
        return None
    if expr.op in _BITWISE and t.bits % 32 == 0:
        return _in_words(expr, UI32)
    if expr.op in _ON_PAIRS and t.inner.is_integer and t.inner.bits == 16 and t.count % 2 == 0:
        return _in_pairs(expr)
    columns = ([arg.element(index) if arg.type.is_vector else arg for arg in expr.args] for index in range(t.count))
    return concatenate([node(expr.op, t.inner, tuple(args), expr.attrs) for args in columns], t)


BY_ELEMENT = RuleSet(_by_element)
