"""The meaning of each operation to or from floats, once, for one value and for arrays of them."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from ..datatypes import I1, Kind, Type
from .primitives import Primitives

Bits = TypeVar("Bits")
Number = Any
"""An integer or a double, or an array of them: whatever `decode` gives."""


class Floats(ABC, Generic[Bits]):
    """The primitives are how a number is held and rounded."""

    integers: Primitives[Bits]

    @abstractmethod
    def decode(self, bits: Bits, t: Type) -> Number: ...

    @abstractmethod
    def encode(self, number: Number, t: Type, saturate: bool = False, /) -> Bits: ...

    @abstractmethod
    def to_integer(self, number: Number, t: Type, /) -> Bits: ...

    @abstractmethod
    def truth(self, holds: Any) -> Bits: ...

    @abstractmethod
    def call(self, function: Callable[..., Number], numbers: Sequence[Number]) -> Number:
        """One of `FUNCTIONS`."""

    @abstractmethod
    def mul_add(self, a: Number, b: Number, c: Number, t: Type) -> Bits: ...

    @abstractmethod
    def stochastic_round(self, bits: Bits, seed: Bits, t: Type, /) -> Bits: ...

    def apply(self, op: str, t: Type, values: Sequence[Any], types: Sequence[Type], attrs: Sequence[Any]) -> Bits:
        """No type is a vector. An approximate operation gives the nearest value."""
        numbers = [self.decode(value, s) if s.is_float else value for value, s in zip(values, types)]
        match op:
            case "convert" if t.is_float:
                return self.encode(numbers[0], t, *attrs)
            case "convert":
                return self.truth(numbers[0] != 0) if t is I1 else self.to_integer(numbers[0], t)
            case "scaled_convert":
                scale = 1 / numbers[1] if t.kind is Kind.NARROW_FLOAT else numbers[1]
                return self.encode(numbers[0] * scale, t, *attrs)
            case "bitfield_extract":
                return self.encode(self.integers.apply(op, types[0], values, types, attrs), t)
            case "sr_convert":
                return self.stochastic_round(values[0], values[1], t)
            case "cmp":
                return self.truth(getattr(operator, attrs[0])(*numbers))
            case "neg" | "abs":
                sign = 1 << (t.bits - 1)
                bits: Bits = values[0] ^ sign if op == "neg" else values[0] & (sign - 1)
                return bits
            case "mul_add":
                return self.mul_add(numbers[0], numbers[1], numbers[2], t)
        from .functions import FUNCTIONS  # NumPy is slow to load, and most compilations fold no float.

        return self.encode(self.call(FUNCTIONS[op], numbers), t)
