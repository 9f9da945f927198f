"""Vectors as their elements.

`rrexpr` has no vector of truth values. Here such a *mask* is a `concatenate` that is only ever taken apart again.
"""

from collections.abc import Callable, Sequence

from ...core.datatypes import I1, Type, vector
from ...graph.expr import Expr, concatenate, constant
from .signless import with_type


def is_mask(t: Type) -> bool:
    return t.is_vector and t.inner is I1


def elements(value: Expr) -> list[Expr]:
    t = value.type
    if value.value is not None:
        return [constant(element, t.inner) for element in t.split(value.value)]
    if value.op == "concatenate" and all(part.type is t.inner for part in value.args):
        return list(value.args)
    return [value.element(index) for index in range(t.count)]


def from_elements(parts: Sequence[Expr]) -> Expr:
    """The elements may differ in their signs."""
    t = vector(len(parts), parts[0].type)
    values = [part.value for part in parts if part.value is not None]
    if len(values) == len(parts):
        return constant(t.join(values), t)
    return concatenate([with_type(part, t.inner) for part in parts], t)


def each_element(function: Callable[..., Sequence[Expr]], operands: Sequence[Expr], count: int) -> list[Expr]:
    """The results of `function` on vectors. An operand that is no vector serves every element."""
    columns = [elements(operand) if operand.type.is_vector else [operand] * count for operand in operands]
    return [from_elements(results) for results in zip(*(function(*row) for row in zip(*columns, strict=True)))]
