"""The integer primitives on arrays."""

import numpy as np

from ...core.datatypes import Type
from ...core.semantics.primitives import Primitives
from .arrays import Array, storage


class ArrayPrimitives(Primitives[Array]):
    """For types of up to 64 bits. Use it under `np.errstate(all="ignore")`."""

    def constant(self, value: int, t: Type) -> Array:
        return np.array([value], storage(t))

    def cast(self, a: Array, source: Type, t: Type) -> Array:
        return a.astype(storage(t)) & t.mask if t.bits % 8 else a.astype(storage(t))

    def add(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a + b)

    def sub(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a - b)

    def mul(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a * b)

    def mul_hi(self, a: Array, b: Array, t: Type) -> Array:
        wide = object if t.bits == 64 else np.int64 if t.is_signed else np.uint64
        return np.asarray(a.astype(wide) * b.astype(wide) >> t.bits).astype(storage(t))

    def div(self, a: Array, b: Array, t: Type) -> Array:
        # NumPy rounds down, so the remainder is taken away first.
        return np.asarray((a - np.fmod(a, b)) // b)

    def rem(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(np.fmod(a, b))

    def div_wide(self, a: Array, b: Array, t: Type) -> Array:
        quotient = (a.astype(object) << t.bits) // np.maximum(b, 1).astype(object)
        return np.asarray(quotient & t.mask).astype(storage(t))

    def and_(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a & b)

    def or_(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a | b)

    def xor(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a ^ b)

    def shl(self, a: Array, n: Array, t: Type) -> Array:
        return np.asarray(a << n.astype(a.dtype))

    def shr(self, a: Array, n: Array, t: Type) -> Array:
        return np.asarray(a >> n.astype(a.dtype))

    def bit_width(self, a: Array, t: Type) -> Array:
        powers = np.array([1 << n for n in range(t.bits)], a.dtype)
        return np.searchsorted(powers, a, side="right").astype(np.uint32)

    def less(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a < b).view(np.uint8)

    def equal(self, a: Array, b: Array, t: Type) -> Array:
        return np.asarray(a == b).view(np.uint8)

    def select(self, condition: Array, a: Array, b: Array, t: Type) -> Array:
        return np.where(condition, a, b)


ARRAYS = ArrayPrimitives()
