"""One operation on one lane's values, exactly, in plain Python."""

from collections.abc import Callable, Sequence
from typing import Any

from ..datatypes import Type
from . import floats
from .float_operations import Floats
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


class PythonFloats(Floats[int]):
    integers = PYTHON
    decode = staticmethod(floats.decode)
    encode = staticmethod(floats.encode)
    to_integer = staticmethod(floats.to_integer)
    mul_add = staticmethod(floats.mul_add)
    stochastic_round = staticmethod(floats.stochastic_round)

    def truth(self, holds: bool) -> int:
        return int(holds)

    def call(self, function: Callable[..., float], numbers: Sequence[float]) -> float:
        import numpy as np

        with np.errstate(all="ignore"):
            return float(function(*map(np.float64, numbers)))


PYTHON_FLOATS = PythonFloats()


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
        return PYTHON_FLOATS.apply(op, t, values, types, attrs)
    columns = [s.split(value) if s.is_vector else [value] * t.count for value, s in zip(values, types)]
    elements = [compute(op, t.inner, row, [s.scalar for s in types], attrs) for row in zip(*columns)]
    return None if None in elements else t.join([element or 0 for element in elements])
