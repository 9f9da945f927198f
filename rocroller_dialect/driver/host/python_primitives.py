"""The primitives as Python source.

Each value carries bounds, so that wrapping, sign handling and tests for zero are written only where they can
matter. These are not the optimiser's facts, which hold only where a value is defined: they follow from the
checked signature alone, so that nothing traps on an undefined value either.
"""

import math
import operator
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...core.datatypes import F16, F32, F64, I1, Type
from ...core.semantics import floats
from ...core.semantics.scalar import compute
from ...graph.expr import Expr
from ...graph.nodes import Compare, Convert
from .program import Program

NATIVE_FLOATS = {F16: "eH", F32: "fI", F64: "dQ"}
"""The types that `struct` can round to: its letters for the number and for the bits."""


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


_ON_PYTHON_FLOATS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": _divide}
"""These give what `FUNCTIONS` does, with no call to NumPy at each launch."""


class Value(NamedTuple):
    """A variable or a literal."""

    text: str
    low: int
    high: int


def largest(t: Type) -> float:
    return floats.decode(floats.FORMATS[t].largest, t)


def _literal(value: int) -> Value:
    return Value(f"({value:#x})" if value < 0 else f"{value:#x}", value, value)


def _corners(function: Callable[[int, int], int], a: Value, b: Value) -> tuple[int, int]:
    results = [function(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return min(results), max(results)


class PythonProgram(Program[Value]):
    def __init__(self) -> None:
        super().__init__()
        self.globals: dict[str, Any] = {}
        self._numbers: dict[tuple[str, Type], str] = {}

    def share(self, thing: Any) -> str:
        """The name under which the code finds an object."""
        name = f"g{len(self.globals)}"
        self.globals[name] = thing
        return name

    def _exact(self, template: str, operands: Sequence[Value], low: int, high: int) -> Value:
        if low == high:
            return _literal(low)
        return Value(self.assign(template, *(operand.text for operand in operands)), low, high)

    def _wrapped(self, template: str, operands: Sequence[Value], low: int, high: int, t: Type) -> Value:
        """The value of `template`, which lies between `low` and `high`, wrapped to `t`."""
        if t.min <= low and high <= t.max:
            return self._exact(template, operands, low, high)
        if (excess := low - t.wrap(low)) == high - t.wrap(high):
            return self._exact(f"({template}) - {excess:#x}", operands, low - excess, high - excess)
        if t.is_signed:
            # Most values fit, and comparing is cheaper than three operations on long integers.
            number = self._exact(template, operands, low, high)
            wrapped = f"({{0}} + {-t.min:#x} & {t.mask:#x}) - {-t.min:#x}"
            return self._exact(f"{{0}} if {t.min} <= {{0}} <= {t.max} else {wrapped}", [number], t.min, t.max)
        return self._exact(f"({template}) & {t.mask:#x}", operands, t.min, t.max)

    def constant(self, value: int, t: Type) -> Value:
        return _literal(value)

    def cast(self, a: Value, source: Type, t: Type) -> Value:
        return a if t.min <= a.low and a.high <= t.max else self._wrapped("{}", [a], a.low, a.high, t)

    def add(self, a: Value, b: Value, t: Type) -> Value:
        if b.low == b.high:  # The optimiser spells `a - 1` as an unsigned sum that wraps.
            b = _literal(t.signed.wrap(b.low))
        return self._wrapped("{} + {}", [a, b], a.low + b.low, a.high + b.high, t)

    def sub(self, a: Value, b: Value, t: Type) -> Value:
        return self._wrapped("{} - {}", [a, b], a.low - b.high, a.high - b.low, t)

    def mul(self, a: Value, b: Value, t: Type) -> Value:
        return self._wrapped("{} * {}", [a, b], *_corners(operator.mul, a, b), t)

    def mul_hi(self, a: Value, b: Value, t: Type) -> Value:
        low, high = _corners(operator.mul, a, b)
        return self._exact(f"{{}} * {{}} >> {t.bits}", [a, b], low >> t.bits, high >> t.bits)

    def div(self, a: Value, b: Value, t: Type) -> Value:
        if a.low >= 0 and b.low >= 0:
            low = a.low // b.high if b.low else 0
            return self._unless_zero("{0} // {1}", a, b, low, a.high // max(b.low, 1), t)
        size = max(-a.low, a.high)
        return self._unless_zero("{0} // {1} if {0} ^ {1} >= 0 else -(-{0} // {1})", a, b, -size, size, t)

    def rem(self, a: Value, b: Value, t: Type) -> Value:
        limit = max(-b.low - 1, b.high - 1, 0)
        template = "{0} % {1}" if a.low >= 0 and b.low >= 0 else "{0} % {1} if {0} ^ {1} >= 0 else -(-{0} % {1})"
        return self._unless_zero(template, a, b, max(min(a.low, 0), -limit), min(max(a.high, 0), limit), t)

    def _unless_zero(self, template: str, a: Value, b: Value, low: int, high: int, t: Type) -> Value:
        return self._wrapped(
            f"({template}) if {{1}} else 0" if b.low <= 0 <= b.high else template, [a, b], low, high, t
        )

    def div_wide(self, a: Value, b: Value, t: Type) -> Value:
        return self._exact(f"({{0}} << {t.bits}) // {{1}} if {{0}} < {{1}} else 0", [a, b], 0, t.max)

    def and_(self, a: Value, b: Value, t: Type) -> Value:
        for value, mask in ((a, b), (b, a)):
            if mask.low == mask.high and not mask.low & (mask.low + 1) and 0 <= value.low <= value.high <= mask.low:
                return value
        if limits := [value.high for value in (a, b) if value.low >= 0]:
            return self._exact("{} & {}", [a, b], 0, min(limits))
        return self._bitwise("{} & {}", a, b)

    def or_(self, a: Value, b: Value, t: Type) -> Value:
        return self._bitwise("{} | {}", a, b)

    def xor(self, a: Value, b: Value, t: Type) -> Value:
        if a.low == a.high and b.low == b.high:
            return _literal(a.low ^ b.low)
        return self._bitwise("{} ^ {}", a, b)

    def _bitwise(self, template: str, a: Value, b: Value) -> Value:
        limit = 1 << max(~a.low, a.high, ~b.low, b.high).bit_length()
        return self._exact(template, [a, b], -limit if min(a.low, b.low) < 0 else 0, limit - 1)

    def shl(self, a: Value, n: Value, t: Type) -> Value:
        return self._wrapped("{} << {}", [a, n], *_corners(operator.lshift, a, n), t) if n.high else a

    def shr(self, a: Value, n: Value, t: Type) -> Value:
        return self._exact("{} >> {}", [a, n], *_corners(operator.rshift, a, n)) if n.high else a

    def bit_width(self, a: Value, t: Type) -> Value:
        return self._exact("{}.bit_length()", [a], a.low.bit_length(), a.high.bit_length())

    def less(self, a: Value, b: Value, t: Type) -> Value:
        return self._exact("{} < {}", [a, b], int(a.high < b.low), int(a.low < b.high))

    def equal(self, a: Value, b: Value, t: Type) -> Value:
        always = a.low == a.high == b.low == b.high
        return self._exact("{} == {}", [a, b], int(always), int(a.low <= b.high and b.low <= a.high))

    def select(self, condition: Value, a: Value, b: Value, t: Type) -> Value:
        if condition.low == condition.high:
            return a if condition.low else b
        return self._exact("{1} if {0} else {2}", [condition, a, b], min(a.low, b.low), max(a.high, b.high))

    def on_floats(self, expr: Expr, operands: Sequence[Value]) -> Value:
        op, t, types = expr.op, expr.type, [arg.type for arg in expr.args]
        holes = ", ".join(["{}"] * len(operands))
        # An integer must not be rounded twice, to a Python float and then to its own type.
        rounds_once = t is F64 or max(-operands[0].low, operands[0].high) <= 2**53
        if all(s in NATIVE_FLOATS or (s.is_integer and rounds_once) for s in types):
            numbers = [self._number(a, s) for a, s in zip(operands, types)]
            if isinstance(expr, Compare):
                return Value(self.assign(f"{self.share(getattr(operator, expr.predicate))}({holes})", *numbers), 0, 1)
            if op in _ON_PYTHON_FLOATS:
                return self._rounded(self.assign(f"{self.share(_ON_PYTHON_FLOATS[op])}({holes})", *numbers), t)
            if isinstance(expr, Convert) and t in NATIVE_FLOATS and not expr.saturate:
                return self._rounded(self.assign("float({})", *numbers), t)
            if op == "convert" and t.is_integer and t is not I1:
                template = f"int({{0}}) if {t.min} < {{0}} < {t.max} else {self.share(floats.to_integer)}({{0}}, {{1}})"
                return Value(self.assign(template, *numbers, self.share(t)), t.min, t.max)
        general = self.share(lambda *values: compute(op, t, values, types, expr.attrs))
        return self._exact(f"{general}({holes})", operands, t.min, t.max)

    def reinterpreted(self, text: str, letters: str) -> str:
        """An expression for `text` written in one of `struct`'s formats and read in another."""
        write, read = (struct.Struct(f"<{letter}") for letter in letters)
        self.globals |= {f"write_{letters[0]}": write.pack, f"read_{letters[1]}": read.unpack}
        return f"read_{letters[1]}(write_{letters[0]}({text}))[0]"

    def _number(self, a: Value, t: Type) -> str:
        """The variable that holds `a` as a Python number."""
        if t.is_integer:
            return a.text
        if a.low == a.high:
            return self.share(floats.decode(a.low, t))
        return self._numbers.get((a.text, t)) or self.assign(self.reinterpreted("{}", NATIVE_FLOATS[t][::-1]), a.text)

    def _rounded(self, number: str, t: Type) -> Value:
        """The bits nearest to a Python float. If only more arithmetic uses them, they are never computed."""
        ordinary, letters = f"{-largest(t)} <= {{0}} <= {largest(t)}", NATIVE_FLOATS[t]
        encoded = f"{self.share(lambda unusual: floats.encode(unusual, t))}({{0}})"
        bits = self.assign(f"{self.reinterpreted('{0}', letters)} if {ordinary} else {encoded}", number)
        rounded, decoded = self.reinterpreted("{0}", letters[0] * 2), self.reinterpreted(encoded, letters[::-1])
        self._numbers[bits, t] = number if t is F64 else self.assign(f"{rounded} if {ordinary} else {decoded}", number)
        return Value(bits, t.min, t.max)
