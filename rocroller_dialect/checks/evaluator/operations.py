"""The operations that stay within a lane, on whole values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.datatypes import BUFFER, Type
from ...core.semantics import scalar
from . import exact, tolerance
from .arrays import Array, from_integers, to_integers
from .primitives import ARRAYS
from .value import NOWHERE, Value, concatenate


def compute(op: str, t: Type, operands: Sequence[Value], attrs: Sequence[Any] = (), nearest: bool = False) -> Value:
    """Use it under `np.errstate(all="ignore")`. With `nearest`, no other result than the nearest is allowed for."""
    if op in ("reinterpret", "concatenate"):
        result = concatenate(operands, t)
    elif op == "element":
        result = operands[0].rearranged(lambda array: array[:, attrs[0], None], t)
    elif op.startswith("bitfield") and any(operand.type is BUFFER for operand in operands):
        result = _row_by_row(op, t, operands, attrs)
    else:
        types = [operand.type.scalar for operand in operands]
        data = exact.compute(op, t.scalar, [operand.data for operand in operands], types, attrs)
        result = Value(t, data) if nearest else tolerance.propagate(op, Value(t, data), operands, attrs)
    if op == "select":
        result = _chosen(result, *operands)
    return result._replace(undefined=_undefined(op, operands, attrs))


def _chosen(result: Value, condition: Value, a: Value, b: Value) -> Value:
    """A sure condition moves a side as it is, a NaN's bits too. An unsure one may take an undefined side."""
    if result.tolerance:
        result = result.within(result.tolerance.unless(~condition.loose, b.bounds.unless(condition.data, a.bounds)))
    return result.unknown_where(condition.loose & (a.undefined | b.undefined))


def _row_by_row(op: str, t: Type, operands: Sequence[Value], attrs: Sequence[Any]) -> Value:
    """For bit fields of 128 bits, which no array holds."""
    types = [operand.type for operand in operands]
    columns = np.broadcast_arrays(*(np.array(to_integers(value.data, value.type), object) for value in operands))
    result = Value(t, from_integers([scalar.compute(op, t, row, types, attrs) or 0 for row in zip(*columns)], t))
    for operand in operands:
        result = result.unknown_where(operand.loose.max(axis=1, keepdims=True))
    return result


def _undefined(op: str, operands: Sequence[Value], attrs: Sequence[Any]) -> Array:
    if op not in ("div", "rem", "assume") and all(operand.undefined is NOWHERE for operand in operands):
        return NOWHERE
    known = [(~operand.undefined).view(np.uint8) for operand in operands]
    types = [operand.type.scalar for operand in operands]
    defined = ARRAYS.defined(op, [operand.data for operand in operands], types, known, attrs)
    return NOWHERE if defined.all() else np.asarray(~defined.all(axis=1, keepdims=True))
