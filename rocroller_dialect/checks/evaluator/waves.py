"""The operations across a wave. Consecutive rows make whole waves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.errors import Place
from ...core.matrices import find_product
from ...core.targets import Target
from .arrays import Array
from .operations import compute
from .products import multiply
from .value import LaneFault, Value, first_row


def across_wave(
    op: str, operands: Sequence[Value], attrs: Sequence[Any], target: Target, rows: int, place: Place | None
) -> Value:
    """A `shuffle`, the part of a reduction that stays within a wave, or a matrix product."""
    lanes, value = target.wave_size, operands[0]
    if op == "shuffle":
        source = operands[1]
        moved = value.rows(np.arange(rows) // lanes * lanes + source.data[:, 0] % lanes)
        return moved._replace(undefined=moved.undefined | source.undefined).unknown_where(source.loose)
    if op in ("wave_reduce", "workgroup_reduce"):
        for step in range(lanes.bit_length() - 1):
            value = compute(attrs[0], value.type, [value, value.rows(np.arange(rows) ^ (1 << step))])
        return value
    types = [operand.type for operand in operands]
    return multiply(find_product(attrs[0], types, target, op == "scaled_matrix_multiply", place), operands, rows)


def across_waves(combiner: str, value: Value, lanes: int, group_size: int, rows: int) -> Value:
    """Combines the values of a workgroup's waves in order. Each wave's lanes agree."""
    first_rows = np.arange(rows) // group_size * group_size
    total = value.rows(first_rows)
    for start in range(lanes, group_size, lanes):
        total = compute(combiner, value.type, [total, value.rows(first_rows + start)])
    return total


def to_scalar(value: Value, first_rows: Array, items: Array, active: Array) -> Value:
    """Checks the promise that each row holds what the first row of its wave holds."""
    first = value.rows(first_rows)
    undefined = value.undefined | first.undefined
    differs = (value.data != first.data) & active[:, None] & ~(undefined | value.loose | first.loose)
    if differs.any():
        raise LaneFault("to_scalar is given another value than in the wave's first lane", items[first_row(differs)])
    return first._replace(undefined=undefined)
