"""The operations across a wave. Consecutive rows make whole waves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.datatypes import Type
from ...core.errors import Error, Place
from ...core.matrices import find_product
from ...core.targets import Target
from .arrays import Array, to_integers
from .operations import compute
from .products import multiply
from .value import LaneFault, Value, first_row


def across_wave(
    op: str, operands: Sequence[Value], attrs: Sequence[Any], target: Target, rows: int, place: Place | None
) -> Value:
    """A `shuffle`, a `wave_reduce` or a matrix product."""
    lanes, value = target.wave_size, operands[0]
    if op == "shuffle":
        source = operands[1]
        moved = value.rows(np.arange(rows) // lanes * lanes + source.data[:, 0] % lanes)
        return moved._replace(undefined=moved.undefined | source.undefined).unknown_where(source.loose)
    if op == "wave_reduce":
        for step in range(lanes.bit_length() - 1):
            value = compute(attrs[0], value.type, [value, value.rows(np.arange(rows) ^ (1 << step))])
        return value
    types = [operand.type for operand in operands]
    return multiply(find_product(attrs[0], types, target, op == "scaled_matrix_multiply", place), operands, rows)


def to_scalar(value: Value, first_rows: Array, items: Array) -> Value:
    """Checks the promise that each row holds what the first row of its wave holds."""
    first = value.rows(first_rows)
    undefined = value.undefined | first.undefined
    differs = (value.data != first.data) & ~(undefined | value.loose | first.loose)
    if differs.any():
        raise LaneFault("to_scalar is given another value than in the wave's first lane", items[first_row(differs)])
    return first._replace(undefined=undefined)


def in_one_wave(
    op: str,
    operands: Sequence[Sequence[int | None]],
    types: Sequence[Type],
    attrs: Sequence[Any],
    target: Target,
    place: Place | None,
) -> list[int | None]:
    """Any of these operations on plain values, given for each lane or once for all. None is undefined."""
    lanes = np.arange(target.wave_size)
    values = [Value.of(operand, t) for operand, t in zip(operands, types)]
    try:
        with np.errstate(all="ignore"):
            if op == "to_scalar":
                result = to_scalar(values[0], lanes * 0, lanes)
            else:
                result = across_wave(op, values, attrs, target, len(lanes), place)
    except LaneFault as fault:
        raise Error(f"{fault} (lane {fault.item})", place) from None
    data, undefined = np.broadcast_arrays(result.data, result.undefined)
    return [None if flag else value for value, flag in zip(to_integers(data, result.type), undefined[:, 0])]
