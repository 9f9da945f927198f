"""Evaluates a graph for one lane, exactly."""

from collections.abc import Callable, Iterable

from ..core.operators import FOLDABLE
from ..core.semantics.scalar import compute
from .expr import INPUTS, Expr, definition, postorder


def evaluate(
    roots: Iterable[Expr], leaf: Callable[[Expr], int | None], known: dict[Expr, int | None] | None = None
) -> dict[Expr, int | None]:
    """The value of every node under `roots`, with `None` for undefined. `leaf` gives those that are not computed.

    The values are added to those that are `known` already.
    """
    values = {} if known is None else known
    for expr in postorder(roots, values):
        if expr.op in FOLDABLE:
            operands, types = [values[arg] for arg in expr.args], [arg.type for arg in expr.args]
            values[expr] = compute(expr.op, expr.type, operands, types, expr.attrs)
        else:
            values[expr] = leaf(expr) if expr.value is None else expr.value
    return values


def restore(roots: Iterable[Expr], restored: dict[Expr, Expr] | None = None) -> dict[Expr, Expr]:
    """Each node under `roots` in terms of command arguments: kernel arguments give way to their definitions."""
    restored = {} if restored is None else restored
    for expr in postorder(roots, restored, INPUTS):
        inputs = [restored[each] for each in expr.inputs]
        restored[expr] = inputs[0] if definition(expr) else expr.with_args(inputs)
    return restored
