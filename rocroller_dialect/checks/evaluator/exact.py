"""Operations on single elements, exactly: `semantics.scalar` for arrays of any shapes that broadcast."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.datatypes import Type
from ...core.semantics.float_operations import Floats
from ...core.semantics.primitives import on_primitives
from . import floats
from .arrays import Array
from .primitives import ARRAYS


class _ArrayFloats(Floats[Array]):
    integers = ARRAYS
    decode = staticmethod(floats.decode)
    encode = staticmethod(floats.encode)
    to_integer = staticmethod(floats.to_integer)
    mul_add = staticmethod(floats.mul_add)
    stochastic_round = staticmethod(floats.stochastic_round)

    def truth(self, holds: Array) -> Array:
        return np.asarray(holds).view(np.uint8)

    def call(self, function: Callable[..., Array], numbers: Sequence[Array]) -> Array:
        return function(*numbers)


_ARRAY_FLOATS = _ArrayFloats()


def compute(op: str, t: Type, operands: Sequence[Array], types: Sequence[Type], attrs: Sequence[Any] = ()) -> Array:
    """No type is a vector. An approximate operation gives the nearest value."""
    domain = ARRAYS if on_primitives(op, t, types) else _ARRAY_FLOATS
    return domain.apply(op, t, operands, types, attrs)


def as_numbers(data: Array, t: Type) -> Array:
    return floats.decode(data, t) if t.is_float else data


def is_nan(data: Array, t: Type) -> Array:
    return np.asarray(np.isnan(floats.decode(data, t))) if t.is_float else np.zeros(data.shape, bool)
