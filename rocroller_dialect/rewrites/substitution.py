"""Fills holes, such as tags and positional arguments, with expressions that may have holes of their own."""

from collections.abc import Callable

from ..core.errors import Error
from ..graph.body import Body
from ..graph.expr import Expr


def substitute(body: Body, op: str, noun: str, lookup: Callable[[Expr], Expr]) -> dict[Expr, Expr]:
    """The image of each node of `body` once every leaf `op` has given way to what `lookup` finds for it."""
    images: dict[Expr, Expr] = {expr: expr for expr in body.outer}
    entered: set[Expr] = set()
    stack = body.roots[::-1]
    while stack:
        expr = stack[-1]
        inputs = (lookup(expr),) if expr.op == op else expr.args
        if expr in images:
            stack.pop()
        elif missing := [arg for arg in inputs if arg not in images]:
            if expr in entered:
                hole = next(waiting for waiting in reversed(stack) if waiting.op == op and waiting in entered)
                raise Error(f"{noun} {hole.attrs[0]} is defined in terms of itself", body.place(hole))
            entered.add(expr)
            stack += reversed(missing)
        elif expr.op != op:
            images[expr] = expr.with_args([images[arg] for arg in inputs])
        elif inputs[0].type is expr.type:
            images[expr] = images[inputs[0]]
        else:
            raise Error(f"{noun} {expr.attrs[0]} is read as {expr.type}, but is {inputs[0].type}", body.place(expr))
    _check_order(body, images, noun)
    return images


def _check_order(body: Body, images: dict[Expr, Expr], noun: str) -> None:
    """A load, or another dialect's result, cannot move up past an effect to where it is wanted."""
    ready: dict[Expr, int] = {}
    for old, new in images.items():
        ready[new] = max([0, *(ready.get(arg, 0) for arg in new.args)])
        if new.anchor and new.op in ("load", "store", "foreign", "value"):
            if ready[new] > new.anchor.epoch:
                raise Error(f"this reads a {noun} before its value is computed", body.place(old))
            ready[new] = new.anchor.epoch
