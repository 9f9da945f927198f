"""Affine maps and sets, and division that rounds down or up. In them a divisor is positive by definition."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce

from xdsl.dialects.builtin import DYNAMIC_INDEX
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineMap,
    AffineSet,
    AffineSymExpr,
)

from ...core.datatypes import Type
from ...graph.expr import TRUE, Expr, constant
from .signless import with_sign, with_type


def _is_power_of_two(b: Expr) -> bool:
    return b.value is not None and b.value > 0 and b.value.bit_count() == 1


def floor_by_positive(a: Expr, b: Expr) -> Expr:
    if _is_power_of_two(b):
        return a >> (b.low.bit_length() - 1)
    # For a negative dividend, ~a is not negative and floor(a / b) is ~(~a / b).
    sign = a >> (a.type.bits - 1)
    quotient = with_type(with_sign(a if a.low >= 0 else a ^ sign, False) / with_sign(b, False), a.type)
    return quotient if a.low >= 0 else quotient ^ sign


def _modulo_positive(a: Expr, b: Expr) -> Expr:
    if _is_power_of_two(b):
        return a & (b.low - 1)
    if a.low >= 0:
        return with_type(with_sign(a, False) % with_sign(b, False), a.type)
    return a - floor_by_positive(a, b) * b


def ceiling_by_positive(a: Expr, b: Expr) -> Expr:
    if a.low > a.type.min:
        return floor_by_positive(a - 1, b) + 1
    return a / b + (a % b).compare("gt", 0).convert(a.type)


_OPERATIONS: dict[AffineBinaryOpKind, Callable[[Expr, Expr], Expr]] = {
    AffineBinaryOpKind.Add: operator.add,
    AffineBinaryOpKind.Mul: operator.mul,
    AffineBinaryOpKind.Mod: _modulo_positive,
    AffineBinaryOpKind.FloorDiv: floor_by_positive,
    AffineBinaryOpKind.CeilDiv: ceiling_by_positive,
}


def apply_map(affine_map: AffineMap, operands: Sequence[Expr], t: Type) -> list[Expr]:
    """The results of an affine map, in the signed type `t`."""
    values = [with_type(operand, t) for operand in operands]
    stack: list[Expr] = []
    for part in (part for result in affine_map.results for part in result.post_order()):
        match part:
            case AffineBinaryOpExpr():
                stack[-2:] = [_OPERATIONS[part.kind](*stack[-2:])]
            case AffineDimExpr():
                stack.append(values[part.position])
            case AffineSymExpr():
                stack.append(values[affine_map.num_dims + part.position])
            case AffineConstantExpr():
                stack.append(constant(part.value, t))
    return stack


def combined(op: str, values: Sequence[Expr]) -> Expr:
    return reduce(lambda a, b: a.apply(op, b), values)


def is_in_set(affine_set: AffineSet, operands: Sequence[Expr], t: Type) -> Expr:
    sides = tuple(side for each in affine_set.constraints for side in (each.lhs, each.rhs))
    values = apply_map(AffineMap(affine_set.num_dims, affine_set.num_symbols, sides), operands, t)
    pairs = zip(affine_set.constraints, values[::2], values[1::2])
    return combined("and", [lhs.compare(each.kind.name, rhs) for each, lhs, rhs in pairs] or [TRUE])


def merged(static: Sequence[int], dynamic: Sequence[Expr], t: Type) -> list[Expr]:
    """A list such as `[%a, 4]`, which MLIR holds as its numbers and its operands."""
    operands = iter(dynamic)
    return [with_type(next(operands), t) if each == DYNAMIC_INDEX else constant(each, t) for each in static]


def delinearized(linear: Expr, basis: Sequence[Expr], count: int) -> list[Expr]:
    """The first result takes all that is left, whether or not the basis has an entry for it."""
    results: list[Expr] = []
    for size in list(reversed(basis))[: count - 1]:
        results.insert(0, _modulo_positive(linear, size))
        linear = floor_by_positive(linear, size)
    return [linear, *results]


def linearized(indices: Sequence[Expr], basis: Sequence[Expr]) -> Expr:
    total = indices[0]
    for index, size in zip(indices[1:], basis[len(basis) - len(indices) + 1 :], strict=True):
        total = total * size + index
    return total
