"""Matrix products across waves, with the tolerance that summing in any order, and the loss of subnormals, gives."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...core.datatypes import BF16, F16, F32, Type
from ...core.matrices import SCALE_BLOCK, Layout, Product
from . import floats
from .arrays import Array, storage
from .exact import as_numbers
from .sums import finite_size, is_exact_sum, lowest_bit, radius_of, sum_bounds
from .value import NOWHERE, Value


class _Matrices(NamedTuple):
    """One matrix for each wave, and how far each element may be off."""

    numbers: Array
    radius: Array
    size: Array
    """What each element counts for in the rounding error of a sum."""

    def scaled(self, scales: "_Matrices", axis: int) -> "_Matrices":
        factor, doubt = scales.numbers.repeat(SCALE_BLOCK, axis), scales.radius.repeat(SCALE_BLOCK, axis)
        radius = self.radius * (finite_size(factor) + doubt) + finite_size(self.numbers) * doubt
        return _Matrices(self.numbers * factor, radius, self.size * finite_size(factor))

    def flushable(self, t: Type) -> "_Matrices":
        """Allows for subnormals that are read as zero."""
        size = finite_size(self.numbers)
        may_flush = size - self.radius < floats.smallest_normal(t)
        return self._replace(radius=np.where(may_flush, np.maximum(self.radius, size), self.radius))


def multiply(product: Product, operands: Sequence[Value], rows: int) -> Value:
    layouts = (product.a_layout, product.b_layout, product.c_layout, product.a_scale_layout, product.b_scale_layout)
    a, b, c, *scales = (_gather(operand, layout, rows) for operand, layout in zip(operands, layouts))
    flushes = product.a in (F16, BF16)
    if flushes:
        a, b = a.flushable(product.a), b.flushable(product.b)
        c = c.flushable(F32)
    if scales:
        a, b = a.scaled(scales[0], axis=2), b.scaled(scales[1], axis=1)

    def scatter(matrices: Array) -> Array:
        return matrices[:, *_places(product.c_layout)].reshape(rows, -1)

    undefined = np.zeros((rows, 1), bool)
    for operand in operands:
        undefined |= operand.undefined
    undefined = undefined.reshape(-1, product.lanes).any(axis=1).repeat(product.lanes)[:, None]
    result = Value(operands[2].type, NOWHERE, undefined)
    total, t = scatter(_times(a.numbers, b.numbers) + c.numbers), product.c
    inherited = (
        _times(finite_size(a.numbers) + a.radius, b.radius) + _times(a.radius, finite_size(b.numbers)) + c.radius
    )
    if t.is_integer:
        return result._replace(data=total.astype(storage(t))).unknown_where(scatter(inherited) != 0)

    size = _times(a.size, b.size) + c.size + inherited
    # Each step of the sum may lose an epsilon of what has been added so far, and a subnormal's last place or all of it.
    least_loss = floats.epsilon(t) * floats.smallest_normal(t) + flushes * floats.smallest_normal(F32)
    rounding = (product.shape[2] + 1) * (floats.epsilon(t) * size + least_loss)
    error = scatter(np.where((inherited == 0) & _is_exact(a, b, c, size, t), 0.0, inherited + rounding))
    return result._replace(data=floats.encode(total, t)).within(sum_bounds(total, error, scatter(size), t))


@cache
def _places(layout: Layout) -> Array:
    """The rows, and the columns, of each lane's elements."""
    return np.stack([layout.place(np.arange(layout.lanes), element) for element in range(layout.length)], axis=2)


def _gather(value: Value, layout: Layout, rows: int) -> _Matrices:
    t, places = value.type.scalar, _places(layout)
    numbers = as_numbers(value.data, t).astype(np.float64 if t.is_float else np.int64)
    size = _aligned_size(numbers, t) if t.is_float else np.abs(numbers)

    def arrange(array: Array) -> Array:
        matrices = np.empty((rows // layout.lanes, *(places.max(axis=(1, 2)) + 1)), array.dtype)
        matrices[:, *places] = np.broadcast_to(array, (rows, layout.length)).reshape(-1, layout.lanes, layout.length)
        return matrices

    return _Matrices(arrange(numbers), arrange(radius_of(value, numbers)), arrange(size))


def _times(a: Array, b: Array) -> Array:
    return np.asarray(a @ b)


def _aligned_size(numbers: Array, t: Type) -> Array:
    """The hardware aligns products by their encoded exponents, so a subnormal weighs as much as the least normal."""
    size = finite_size(numbers)
    return np.where(size == 0, 0.0, np.maximum(size, floats.smallest_normal(t)))


def _is_exact(a: _Matrices, b: _Matrices, c: _Matrices, size: Array, t: Type) -> Array:
    """Where every partial sum is a multiple of one unit, and a small enough one for `t` to hold."""
    unit = lowest_bit(a.numbers).min(axis=2, keepdims=True) * lowest_bit(b.numbers).min(axis=1, keepdims=True)
    unit = np.minimum(unit, lowest_bit(c.numbers))
    return is_exact_sum(size, unit, t)
