"""What MLIR's `fastmath` flags allow, applied as an operation is built. So the evaluator sees what the GPU will do.

a * b + c       contract on both       mul_add(a, b, c)
a / b           arcp                   a * (1 / b), if b is known earlier; with afn, a * rcp(b)
maximum(a, b)   nnan and nsz           max(a, b)
"""

from collections.abc import Iterable

from ..core.errors import Error, suggest
from ..core.operators import Level
from .expr import Expr, fold

FLAGS = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")


def flags_named(names: Iterable[str]) -> frozenset[str]:
    """`fast` stands for all of them."""
    wanted = frozenset(names) - {"none"}
    if unknown := sorted(map(str, wanted - {*FLAGS, "fast"})):
        raise Error(f"there is no fastmath flag '{unknown[0]}'{suggest(unknown[0], FLAGS)}")
    return frozenset(FLAGS) if "fast" in wanted else wanted


class FastMath:
    def __init__(self) -> None:
        self._products: dict[Expr, bool] = {}
        """Whether each may be contracted. Equal products are one node, so all of them must allow it."""

    def relaxed(self, expr: Expr, flags: frozenset[str]) -> Expr:
        if not expr.type.scalar.is_float:
            return expr
        if expr.op == "div" and "arcp" in flags:
            expr = _by_reciprocal(expr, is_approximate="afn" in flags)
        if expr.op == "mul":
            self._products[expr] = self._products.get(expr, True) and "contract" in flags
        if expr.op in ("add", "sub") and "contract" in flags:
            return self._contracted(expr)
        if expr.op in ("minimum", "maximum") and flags >= {"nnan", "nsz"}:
            return expr.args[0].apply(expr.op[:3], expr.args[1])
        return expr

    def _contracted(self, total: Expr) -> Expr:
        (a, b), is_difference = total.args, total.op == "sub"
        if self._products.get(b):
            return (-b.args[0] if is_difference else b.args[0]).apply("mul_add", b.args[1], a)
        if self._products.get(a):
            return a.args[0].apply("mul_add", a.args[1], -b if is_difference else b)
        return total


def _by_reciprocal(quotient: Expr, is_approximate: bool) -> Expr:
    a, b = quotient.args
    if is_approximate and b.level > Level.LAUNCH:
        return a * b.apply("rcp")
    inverse = b.like(1) / b
    is_earlier = b.level < a.level or b.scope.loop_depth < a.scope.loop_depth
    return a * (fold(inverse) or inverse) if is_earlier else quotient
