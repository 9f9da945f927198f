"""Evaluates a graph for one lane, exactly."""

from collections.abc import Callable, Iterable

from ..core.semantics.scalar import compute
from .expr import FOLDABLE, Expr, definition, node, postorder


def evaluate(roots: Iterable[Expr], leaf: Callable[[Expr], int | None]) -> dict[Expr, int | None]:
    """The value of every node under `roots`, with `None` for undefined. `leaf` gives those that are not computed."""
    values: dict[Expr, int | None] = {}
    for expr in postorder(roots):
        if expr.op in FOLDABLE:
            operands, types = [values[arg] for arg in expr.args], [arg.type for arg in expr.args]
            values[expr] = compute(expr.op, expr.type, operands, types, expr.attrs)
        else:
            values[expr] = leaf(expr) if expr.value is None else expr.value
    return values


def restore(roots: Iterable[Expr], restored: dict[Expr, Expr] | None = None) -> dict[Expr, Expr]:
    """Each node under `roots` in terms of command arguments: kernel arguments give way to their definitions."""
    restored = {} if restored is None else restored
    stack = list(roots)[::-1]
    while stack:
        expr = stack[-1]
        inputs = (defined,) if (defined := definition(expr)) else expr.args
        if missing := [arg for arg in inputs if arg not in restored]:
            stack += reversed(missing)
        elif stack.pop() not in restored:
            args = tuple(restored[arg] for arg in inputs)
            restored[expr] = args[0] if defined else node(expr.op, expr.type, args, expr.attrs)
    return restored
