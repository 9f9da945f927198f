"""How much a value grows from one trip of a loop to the next, where that is the same on every trip.

    for k in range(0, n, 2):        (row * n + k) * 4 has the stride 8, and k * n + row has 2 * n. k * k has none.

Sums wrap, so a stride holds modulo the width of its type. An extension keeps one only if its word cannot have wrapped.
"""

from ....core.datatypes import SI32, UI32, UI64, Type
from ....graph.control import For
from ....graph.expr import Expr, bare, constant, folded, is_copy
from .parts import changing_parts, is_invariant


def _is_whole_number(t: Type) -> bool:
    return (t.is_integer or t.is_pointer) and t.bits in (32, 64)


class Strides:
    def __init__(self, loop: For) -> None:
        self._loop = loop
        self._known: dict[tuple[Expr, Type], Expr | None] = {}

    def of(self, value: Expr) -> Expr | None:
        """A `ui32` or `ui64` that is computed before the loop. It holds with every `assume` taken as its operand."""
        return self._in_type(value, UI64 if value.type.bits == 64 else UI32)

    def of_low_word(self, value: Expr) -> Expr | None:
        """No extension or truncation changes the low word, so more values have such a stride."""
        return self._in_type(value, UI32)

    def _in_type(self, value: Expr, t: Type) -> Expr | None:
        if (value, t) not in self._known:
            for expr in changing_parts([value], self._loop):
                for width in (UI32, UI64):
                    if (expr, width) not in self._known:
                        has_room = _is_whole_number(expr.type) and width.bits <= expr.type.bits
                        stride = self._own(expr, width) if has_room else None
                        self._known[expr, width] = stride and folded(stride)
        return self._of_operand(value, t)

    def _is_invariant(self, value: Expr) -> bool:
        return is_invariant(value, self._loop.body.inner)

    def _of_operand(self, value: Expr, t: Type) -> Expr | None:
        return constant(0, t) if self._is_invariant(value) else self._known[value, t]

    def _own(self, expr: Expr, t: Type) -> Expr | None:
        if expr is self._loop.counter:
            return self._loop.step.convert(t)
        if expr.op == "convert" and expr.args[0].type.bits < t.bits:
            return self._of_extension(expr.args[0]) if t is UI64 else None
        if is_copy(expr) or expr.op == "convert":
            return self._of_operand(expr.args[0], t)
        if expr.op in ("mul", "shl"):
            return self._of_product(expr, t)
        if expr.op not in ("add", "sub", "neg"):
            return None
        strides = [self._of_operand(arg, t) for arg in expr.args]
        match expr.op, strides:
            case "neg", [Expr() as a]:
                return -a
            case "add" | "sub", [Expr() as a, Expr(value=0)]:
                return a
            case "add", [Expr(value=0), Expr() as b]:
                return b
            case "add" | "sub", [Expr() as a, Expr() as b]:
                return a.apply(expr.op, b)
        return None

    def _of_product(self, expr: Expr, t: Type) -> Expr | None:
        value, factor = expr.args
        if expr.op == "shl":
            factor = folded(constant(1, expr.type) << factor)
        elif self._is_invariant(value):
            value, factor = factor, value
        stride = self._of_operand(value, t)
        return stride * folded(factor.convert(t)) if stride and self._is_invariant(factor) else None

    def _of_extension(self, word: Expr) -> Expr | None:
        if not _is_whole_number(word.type) or (stride := self._of_operand(word, UI32)) is None:
            return None
        if bare(word) is self._loop.counter and self._loop.counter.low >= 0 and word.low >= 0 and word.is_total:
            return stride.convert(UI64)
        # Two values of a range this short differ by what their words do, read as signed.
        is_short = word.is_total and word.high - word.low < 2**31
        return folded(stride.convert(SI32)).convert(UI64) if is_short else None
