"""One operation on one lane's values, exactly, in plain Python."""

import operator
from collections.abc import Sequence
from typing import Any

from ..datatypes import I1, Kind, Type
from . import floats
from .primitives import Primitives, on_primitives


class PythonPrimitives(Primitives[int]):
    def constant(self, value: int, t: Type) -> int:
        return value

    def cast(self, a: int, source: Type, t: Type) -> int:
        return t.wrap(a)

    def add(self, a: int, b: int, t: Type) -> int:
        return t.wrap(a + b)

    def sub(self, a: int, b: int, t: Type) -> int:
        return t.wrap(a - b)

    def mul(self, a: int, b: int, t: Type) -> int:
        return t.wrap(a * b)

    def mul_hi(self, a: int, b: int, t: Type) -> int:
        return (a * b) >> t.bits

    def div(self, a: int, b: int, t: Type) -> int:
        return t.wrap(truncated_quotient(a, b)) if b else 0

    def rem(self, a: int, b: int, t: Type) -> int:
        return a - truncated_quotient(a, b) * b if b else 0

    def div_wide(self, a: int, b: int, t: Type) -> int:
        return (a << t.bits) // b if a < b else 0

    def and_(self, a: int, b: int, t: Type) -> int:
        return a & b

    def or_(self, a: int, b: int, t: Type) -> int:
        return a | b

    def xor(self, a: int, b: int, t: Type) -> int:
        return a ^ b

    def shl(self, a: int, n: int, t: Type) -> int:
        return t.wrap(a << n)

    def shr(self, a: int, n: int, t: Type) -> int:
        return a >> n

    def bit_width(self, a: int, t: Type) -> int:
        return a.bit_length()

    def less(self, a: int, b: int, t: Type) -> int:
        return int(a < b)

    def equal(self, a: int, b: int, t: Type) -> int:
        return int(a == b)

    def select(self, condition: int, a: int, b: int, t: Type) -> int:
        return a if condition else b


PYTHON = PythonPrimitives()


def truncated_quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def compute(
    op: str, t: Type, operands: Sequence[int | None], types: Sequence[Type], attrs: Sequence[Any] = ()
) -> int | None:
    """The value of a pure operation that stays within a lane. `None` is the undefined value, here and there."""
    values = [operand or 0 for operand in operands]
    in_doubt = None in operands or op in ("div", "rem", "assume")
    if in_doubt and not PYTHON.defined(op, values, types, [int(operand is not None) for operand in operands], attrs):
        return None
    if on_primitives(op, t, types):
        return PYTHON.apply(op, t, values, types, attrs)
    if not t.is_vector:
        return _on_floats(op, t, values, types, attrs)
    columns = [s.split(value) if s.is_vector else [value] * t.count for value, s in zip(values, types)]
    elements = [compute(op, t.inner, row, [s.scalar for s in types], attrs) for row in zip(*columns)]
    return None if None in elements else t.join([element or 0 for element in elements])


def _on_floats(op: str, t: Type, values: list[int], types: Sequence[Type], attrs: Sequence[Any]) -> int:
    numbers = [floats.decode(value, s) if s.is_float else value for value, s in zip(values, types)]
    match op:
        case "convert" if t.is_float:
            return floats.encode(numbers[0], t, *attrs)
        case "convert":
            return int(numbers[0] != 0) if t is I1 else floats.to_integer(numbers[0], t)
        case "scaled_convert":
            scale = 1 / numbers[1] if t.kind is Kind.NARROW_FLOAT else numbers[1]
            return floats.encode(numbers[0] * scale, t, *attrs)
        case "bitfield_extract":
            return floats.encode(PYTHON.apply(op, types[0], values, types, attrs), t)
        case "sr_convert":
            return floats.stochastic_round(values[0], values[1], t)
        case "cmp":
            return int(getattr(operator, attrs[0])(*numbers))
        case "neg":
            return values[0] ^ (1 << (t.bits - 1))
        case "abs":
            return values[0] & (t.mask >> 1)
        case "mul_add":
            return floats.mul_add(numbers[0], numbers[1], numbers[2], t)
        case _:
            return floats.encode(floats.ARITHMETIC[op](*numbers), t)
