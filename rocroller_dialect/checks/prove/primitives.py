"""The primitives of `semantics.primitives` as formulas, which gives the solver the meaning that the evaluator has."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...core.datatypes import Type
from ...core.semantics.primitives import Primitives
from .exact import Exact, exact, where


def wrap(a: Exact, t: Type) -> Exact:
    return a.wrap(t.min, t.max)


class ExactPrimitives(Primitives[Exact]):
    def constant(self, value: int, t: Type) -> Exact:
        return exact(value)

    def number(self, value: int | Exact, t: Type) -> Exact:
        return wrap(exact(value), t)

    def cast(self, a: Exact, source: Type, t: Type) -> Exact:
        return wrap(a, t)

    def add(self, a: Exact, b: Exact, t: Type) -> Exact:
        return wrap(a + b, t)

    def sub(self, a: Exact, b: Exact, t: Type) -> Exact:
        return wrap(a - b, t)

    def mul(self, a: Exact, b: Exact, t: Type) -> Exact:
        return wrap(a * b, t)

    def mul_hi(self, a: Exact, b: Exact, t: Type) -> Exact:
        return (a * b) >> t.bits

    def div(self, a: Exact, b: Exact, t: Type) -> Exact:
        size = abs(a) // abs(b)
        return wrap(size.negated_if(a < 0).negated_if(b < 0), t)

    def rem(self, a: Exact, b: Exact, t: Type) -> Exact:
        size = abs(a) % abs(b)
        return wrap(size.negated_if(a < 0), t)

    def div_wide(self, a: Exact, b: Exact, t: Type) -> Exact:
        return wrap((a << t.bits) // b, t)

    def and_(self, a: Exact, b: Exact, t: Type) -> Exact:
        return a & b

    def or_(self, a: Exact, b: Exact, t: Type) -> Exact:
        return a | b

    def xor(self, a: Exact, b: Exact, t: Type) -> Exact:
        return a ^ b

    def shl(self, a: Exact, n: Exact, t: Type) -> Exact:
        return wrap(a << n, t)

    def shr(self, a: Exact, n: Exact, t: Type) -> Exact:
        return a >> n

    def bit_width(self, a: Exact, t: Type) -> Exact:
        return a.bit_length()

    def less(self, a: Exact, b: Exact, t: Type) -> Exact:
        return a < b

    def equal(self, a: Exact, b: Exact, t: Type) -> Exact:
        return a.equals(b)

    def select(self, condition: Exact, a: Exact, b: Exact, t: Type) -> Exact:
        return where(condition, a, b)


WORDS = ExactPrimitives()


class Symbol(NamedTuple):
    """A value of the IR. `value` means nothing where `defined` is false."""

    value: Exact
    defined: Exact
    type: Type


def apply(op: str, t: Type, operands: Sequence[Symbol], attrs: Sequence[Any] = ()) -> Symbol:
    """An operation for which `on_primitives` holds. Its numeric attributes may be formulas."""
    values, types = [operand.value for operand in operands], [operand.type for operand in operands]
    defined = WORDS.defined(op, values, types, [operand.defined for operand in operands], attrs)
    return Symbol(WORDS.apply(op, t, values, types, attrs), defined, t)
