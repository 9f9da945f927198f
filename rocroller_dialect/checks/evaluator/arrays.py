"""Values as arrays, with a row for each work-item and a column for each element of a vector.

An integer is held as its number, and anything else as its bits, one element to an array item.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ...core.datatypes import Type

Array = np.ndarray[Any, np.dtype[Any]]


@cache
def storage(t: Type) -> np.dtype[Any]:
    return np.dtype(f"<{'i' if t.scalar.is_signed else 'u'}{t.scalar.size}")


def from_integers(values: Sequence[int], t: Type) -> Array:
    """A row for each value, as `datatypes` defines values."""
    return np.array([t.split(value) for value in values], storage(t))


def to_integers(data: Array, t: Type) -> list[int]:
    return [t.join(row) for row in data.tolist()]


def to_bytes(data: Array, t: Type) -> Array:
    """Each row as it lies in memory. `t` need only have the right element."""
    if t.scalar.bits % 8:
        return np.packbits(_to_bits(data, t), axis=1, bitorder="little")
    return np.ascontiguousarray(data).view(np.uint8)


def from_bytes(rows: Array, t: Type) -> Array:
    if t.scalar.bits % 8:
        return _from_bits(np.unpackbits(rows, axis=1, count=t.bits, bitorder="little"), t)
    return np.ascontiguousarray(rows).view(storage(t))


def joined(parts: Sequence[Array], types: Sequence[Type], t: Type) -> Array:
    """The bits of the parts, the first lowest, read as `t`."""
    if any(s.bits % 8 for s in types):
        return _from_bits(side_by_side([_to_bits(part, s) for part, s in zip(parts, types)]), t)
    return from_bytes(side_by_side([to_bytes(part, s) for part, s in zip(parts, types)]), t)


def side_by_side(parts: Sequence[Array]) -> Array:
    rows = max(map(len, parts))
    return np.hstack([np.broadcast_to(part, (rows, part.shape[1])) for part in parts])


def any_in_row(flags: Array) -> Array:
    """A column of flags."""
    return np.asarray(flags.any(axis=1, keepdims=True))


def all_ones(flags: Array, t: Type) -> Array:
    """Elements with every bit set where the flag is, so that flags can be moved as values are."""
    return np.where(flags, t.scalar.wrap(-1), np.zeros(1, storage(t)))


def _to_bits(data: Array, t: Type) -> Array:
    elements = np.ascontiguousarray(data).view(np.uint8).reshape(*data.shape, t.scalar.size)
    bits = np.unpackbits(elements, axis=2, count=t.scalar.bits, bitorder="little")
    return bits.reshape(len(data), data.shape[1] * t.scalar.bits)


def _from_bits(bits: Array, t: Type) -> Array:
    elements = np.packbits(bits.reshape(len(bits), t.count, t.scalar.bits), axis=2, bitorder="little")
    return elements.view(storage(t))[:, :, 0]
