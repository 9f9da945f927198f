"""Matrix products across waves, with the tolerance that summing in any order gives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.datatypes import Type
from ...core.matrices import SCALE_BLOCK, Layout, Product
from . import floats
from .arrays import Array, storage
from .bounds import anything, spanning
from .exact import as_numbers
from .value import NOWHERE, Value


class _Matrices(NamedTuple):
    """One matrix for each wave, and how far each element may be off."""

    numbers: Array
    radius: Array

    def scaled(self, scales: "_Matrices", axis: int) -> "_Matrices":
        factor, doubt = (part.repeat(SCALE_BLOCK, axis) for part in scales)
        return _Matrices(self.numbers * factor, self.radius * (_size(factor) + doubt) + _size(self.numbers) * doubt)


def multiply(product: Product, operands: Sequence[Value], rows: int) -> Value:
    layouts = (product.a_layout, product.b_layout, product.c_layout, product.a_scale_layout, product.b_scale_layout)
    a, b, c, *scales = (_gather(operand, layout, rows) for operand, layout in zip(operands, layouts))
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
    inherited = _times(_size(a.numbers) + a.radius, b.radius) + _times(a.radius, _size(b.numbers)) + c.radius
    if t.is_integer:
        return result._replace(data=total.astype(storage(t))).unknown_where(scatter(inherited) != 0)

    size = _times(_size(a.numbers), _size(b.numbers)) + _size(c.numbers) + inherited
    # Each step of the sum may lose an epsilon of what has been added so far, or a subnormal's last place.
    rounding = (product.shape[2] + 1) * floats.epsilon(t) * (size + floats.smallest_normal(t))
    error = scatter(np.where((inherited == 0) & _is_exact(a, b, c, size, t), 0.0, inherited + rounding))
    data = floats.encode(total, t)
    # Written so that an exact zero may have either sign.
    ends = [np.where(np.isfinite(total), end, total) for end in (-(error - total), total + error)]
    bounds = spanning([floats.encode(end, t) for end in ends], t)
    may_overflow = ~(scatter(size) + error <= floats.largest(t))
    return result._replace(data=data).within(bounds.unless(may_overflow, anything(t)))


def _places(layout: Layout) -> Array:
    """The rows, and the columns, of each lane's elements."""
    return np.stack([layout.place(np.arange(layout.lanes), element) for element in range(layout.length)], axis=2)


def _gather(value: Value, layout: Layout, rows: int) -> _Matrices:
    t, places = value.type.scalar, _places(layout)
    numbers = as_numbers(value.data, t).astype(np.float64 if t.is_float else np.int64)
    low, high = (as_numbers(end, t).astype(np.float64) for end in value.bounds.ends(t))
    radius = np.where(value.bounds.low < value.bounds.high, np.maximum(numbers - low, high - numbers), 0.0)
    radius = np.where(value.bounds.nan & (value.bounds.low <= value.bounds.high), np.inf, radius)

    def arrange(array: Array) -> Array:
        matrices = np.empty((rows // layout.lanes, *(places.max(axis=(1, 2)) + 1)), array.dtype)
        matrices[:, *places] = np.broadcast_to(array, (rows, layout.length)).reshape(-1, layout.lanes, layout.length)
        return matrices

    return _Matrices(arrange(numbers), arrange(radius))


def _times(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("wik,wkj->wij", a, b))


def _size(numbers: Array) -> Array:
    """Infinities and NaNs decide a sum whatever its order, so they add nothing to its error."""
    return np.where(np.isfinite(numbers), abs(numbers), 0.0)


def _is_exact(a: _Matrices, b: _Matrices, c: _Matrices, size: Array, t: Type) -> Array:
    """Where every partial sum is a multiple of one unit, and a small enough one for `t` to hold."""
    unit = _lowest_bit(a.numbers).min(axis=2, keepdims=True) * _lowest_bit(b.numbers).min(axis=1, keepdims=True)
    unit = np.minimum(unit, _lowest_bit(c.numbers))
    return np.asarray((size < 2 * unit / floats.epsilon(t)) & (unit >= floats.smallest_normal(t)))


def _lowest_bit(numbers: Array) -> Array:
    fraction, exponent = np.frexp(_size(numbers))
    significand = np.ldexp(fraction, 53).astype(np.int64)
    return np.where(significand == 0, np.inf, np.ldexp((significand & -significand).astype(np.float64), exponent - 53))
