"""Operations on single elements, exactly: `semantics.scalar` for arrays of any shapes that broadcast."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.datatypes import I1, Kind, Type
from ...core.semantics.primitives import on_primitives
from . import floats
from .arrays import Array
from .primitives import ARRAYS


def compute(op: str, t: Type, operands: Sequence[Array], types: Sequence[Type], attrs: Sequence[Any] = ()) -> Array:
    """No type is a vector. An approximate operation gives the nearest value."""
    if on_primitives(op, t, types):
        return ARRAYS.apply(op, t, operands, types, attrs)
    numbers = [as_numbers(operand, s) for operand, s in zip(operands, types)]
    match op:
        case "convert" if t.is_float:
            return floats.encode(numbers[0], t, *attrs)
        case "convert":
            return np.asarray(numbers[0] != 0).view(np.uint8) if t is I1 else floats.to_integer(numbers[0], t)
        case "scaled_convert":
            scale = 1 / numbers[1] if t.kind is Kind.NARROW_FLOAT else numbers[1]
            return floats.encode(numbers[0] * scale, t, *attrs)
        case "bitfield_extract":
            return floats.encode(ARRAYS.apply(op, types[0], operands, types, attrs), t)
        case "sr_convert":
            return floats.stochastic_round(operands[0], operands[1], t)
        case "cmp":
            return np.asarray(getattr(operator, attrs[0])(*numbers)).view(np.uint8)
        case "neg":
            return operands[0] ^ (1 << (t.bits - 1))
        case "abs":
            return operands[0] & (t.mask >> 1)
        case "mul_add":
            return floats.mul_add(numbers[0], numbers[1], numbers[2], t)
        case _:
            return floats.encode(floats.ARITHMETIC[op](*numbers), t)


def as_numbers(data: Array, t: Type) -> Array:
    return floats.decode(data, t) if t.is_float else data


def is_nan(data: Array, t: Type) -> Array:
    return np.asarray(np.isnan(floats.decode(data, t))) if t.is_float else np.zeros(data.shape, bool)
