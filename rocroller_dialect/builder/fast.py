"""`rb.fastmath`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..core.errors import Error
from ..graph.expr import Expr
from ..graph.fastmath import FastMath, flags_named
from .caller import caller

_IN_FORCE: ContextVar[tuple[FastMath, frozenset[str]] | None] = ContextVar("fastmath", default=None)


@contextmanager
def fastmath(*flags: str) -> Iterator[None]:
    """Gives MLIR's `fastmath` flags, by default all of them, to the arithmetic that the block builds."""
    try:
        token = _IN_FORCE.set((FastMath(), flags_named(flags or ["fast"])))
    except Error as error:
        raise Error(error.message, caller()) from None
    try:
        yield
    finally:
        _IN_FORCE.reset(token)


def relaxed(expr: Expr) -> Expr:
    in_force = _IN_FORCE.get()
    return in_force[0].relaxed(expr, in_force[1]) if in_force else expr
