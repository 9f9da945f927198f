"""The primitives of `semantics.primitives` as `arith` operations, which gives every integer operation a lowering."""

from collections.abc import Callable
from typing import Any

from xdsl.dialects import arith, math
from xdsl.dialects.builtin import IntegerAttr, IntegerType
from xdsl.ir import Operation, SSAValue

from ...core.datatypes import I1, UI32, Type, integer
from ...core.semantics.primitives import Primitives
from ...core.semantics.scalar import PYTHON

Value = SSAValue | int
"""A constant stays a number until an operation needs it."""

# For unsigned and for signed operands.
BINARY: dict[str, tuple[Any, Any]] = {
    "add": (arith.AddiOp, arith.AddiOp),
    "sub": (arith.SubiOp, arith.SubiOp),
    "mul": (arith.MuliOp, arith.MuliOp),
    "and": (arith.AndIOp, arith.AndIOp),
    "or": (arith.OrIOp, arith.OrIOp),
    "xor": (arith.XOrIOp, arith.XOrIOp),
    "min": (arith.MinUIOp, arith.MinSIOp),
    "max": (arith.MaxUIOp, arith.MaxSIOp),
}
DIVISIONS: dict[str, tuple[Any, Any]] = {
    "div": (arith.DivUIOp, arith.DivSIOp),
    "rem": (arith.RemUIOp, arith.RemSIOp),
}


class ArithPrimitives(Primitives[Value]):
    """A value of any type is a signless integer of its size."""

    def __init__(self, insert: Callable[[Operation], SSAValue]) -> None:
        self._insert = insert
        self._constants: dict[tuple[int, int], SSAValue] = {}

    def ssa(self, a: Value, t: Type) -> SSAValue:
        if not isinstance(a, int):
            return a
        key = (t.signed.wrap(a), t.bits)
        if key not in self._constants:
            self._constants[key] = self._insert(arith.ConstantOp(IntegerAttr(*key)))
        return self._constants[key]

    def binary(self, classes: tuple[Any, Any], a: Value, b: Value, t: Type) -> SSAValue:
        return self._insert(classes[t.is_signed](self.ssa(a, t), self.ssa(b, t)))

    def compare(self, predicate: str, a: Value, b: Value, t: Type) -> SSAValue:
        sign = "" if predicate in ("eq", "ne") else "s" if t.is_signed else "u"
        return self._insert(arith.CmpiOp(self.ssa(a, t), self.ssa(b, t), sign + predicate))

    def _folding(self, op: str, a: Value, b: Value, t: Type) -> Value:
        if isinstance(a, int) and isinstance(b, int):
            return PYTHON.apply(op, t, [a, b], [t, t])
        return self.binary(BINARY[op], a, b, t)

    def constant(self, value: int, t: Type) -> Value:
        return value

    def cast(self, a: Value, source: Type, t: Type) -> Value:
        if isinstance(a, int):
            return t.wrap(a)
        if source.bits == t.bits:
            return a
        cls = arith.TruncIOp if t.bits < source.bits else arith.ExtSIOp if source.is_signed else arith.ExtUIOp
        return self._insert(cls(a, IntegerType(t.bits)))

    def add(self, a: Value, b: Value, t: Type) -> Value:
        return self._folding("add", a, b, t)

    def sub(self, a: Value, b: Value, t: Type) -> Value:
        return self._folding("sub", a, b, t)

    def mul(self, a: Value, b: Value, t: Type) -> Value:
        return self._folding("mul", a, b, t)

    def and_(self, a: Value, b: Value, t: Type) -> Value:
        return self._folding("and", a, b, t)

    def or_(self, a: Value, b: Value, t: Type) -> Value:
        return self._folding("or", a, b, t)

    def xor(self, a: Value, b: Value, t: Type) -> Value:
        return self._folding("xor", a, b, t)

    def mul_hi(self, a: Value, b: Value, t: Type) -> Value:
        return self.binary((arith.MulUIExtendedOp, arith.MulSIExtendedOp), a, b, t)

    def div(self, a: Value, b: Value, t: Type) -> Value:
        return self.binary(DIVISIONS["div"], a, self._harmless_divisor(a, b, t), t)

    def rem(self, a: Value, b: Value, t: Type) -> Value:
        return self.binary(DIVISIONS["rem"], a, self._harmless_divisor(a, b, t), t)

    def _harmless_divisor(self, a: Value, b: Value, t: Type) -> Value:
        """`arith` may trap on x / 0 and MIN / -1. Dividing by 1 there gives what `rrexpr` asks for."""
        if not t.is_signed:
            return self.binary(BINARY["max"], b, 1, t)
        overflows = self.and_(self.equal(a, t.min, t), self.equal(b, -1, t), I1)
        return self.select(self.or_(self.equal(b, 0, t), overflows, I1), 1, b, t)

    def div_wide(self, a: Value, b: Value, t: Type) -> Value:
        wide = integer(2 * t.bits, signed=False)
        return self.cast(self.div(self.shl(self.cast(a, t, wide), t.bits, wide), self.cast(b, t, wide), wide), wide, t)

    def shl(self, a: Value, n: Value, t: Type) -> Value:
        return a if n == 0 else self.binary((arith.ShLIOp, arith.ShLIOp), a, self.cast(n, UI32, t), t)

    def shr(self, a: Value, n: Value, t: Type) -> Value:
        return a if n == 0 else self.binary((arith.ShRUIOp, arith.ShRSIOp), a, self.cast(n, UI32, t), t)

    def bit_width(self, a: Value, t: Type) -> Value:
        zeros = self._insert(math.CountLeadingZerosOp(self.ssa(a, t)))
        return self.sub(t.bits, self.cast(zeros, t, UI32), UI32)

    def less(self, a: Value, b: Value, t: Type) -> Value:
        return self.compare("lt", a, b, t)

    def equal(self, a: Value, b: Value, t: Type) -> Value:
        return self.compare("eq", a, b, t)

    def select(self, condition: Value, a: Value, b: Value, t: Type) -> Value:
        return self._insert(arith.SelectOp(self.ssa(condition, I1), self.ssa(a, t), self.ssa(b, t)))
