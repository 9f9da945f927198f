"""Arrays in LDS, the memory that a workgroup shares."""

from __future__ import annotations

import numbers
from math import prod
from typing import Any

from ..core.datatypes import Space, Type
from ..core.errors import Error
from . import types
from .caller import caller
from .value import Operand, Update, Value

Index = Any
"""An integer or a value for each axis: one alone, or a tuple."""


class LdsArray:
    """Get one from `k.lds`. It is row-major. Fewer indices than it has axes give the part that they select."""

    def __init__(self, pointer: Value, shape: tuple[int, ...], chosen: tuple[Operand, ...] = ()) -> None:
        self._pointer, self._shape, self._chosen = pointer, shape, chosen

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape[len(self._chosen) :]

    @property
    def type(self) -> Type:
        """That of an element."""
        return self._pointer.type.inner

    @property
    def pointer(self) -> Value:
        """To the first element."""
        return self._pointer + self._offset((0,) * len(self.shape)) if self._chosen else self._pointer

    def __repr__(self) -> str:
        return f"<LDS array of {' x '.join(map(str, self.shape))} {self.type}>"

    def view(self, t: Type) -> LdsArray:
        """The same memory with elements of another type, such as vectors. The last axis then counts in those."""
        pointer = self._pointer.reinterpret(types.pointer(t, Space.LDS.value))
        length, rest = divmod(self._shape[-1] * self.type.size, t.size)
        if rest:
            raise Error(f"a row of {self._shape[-1]} {self.type} is not a whole number of {t}", caller())
        return LdsArray(pointer, (*self._shape[:-1], length), self._chosen)

    def __getitem__(self, index: Index) -> Any:
        indices = self._indices(index)
        if len(indices) < len(self.shape):
            return LdsArray(self._pointer, self._shape, self._chosen + indices)
        return self.load(indices)

    def __setitem__(self, index: Index, value: Operand) -> None:
        self.store(index, value)

    def __iter__(self) -> Any:
        return (self[index] for index in range(self.shape[0]))

    def load(self, index: Index, when: Value | None = None, otherwise: Operand | None = None) -> Value:
        return self._pointer.load(self._offset(index), when, otherwise)

    def store(self, index: Index, value: Operand, when: Value | None = None) -> None:
        self._pointer.store(self._offset(index), value, when)

    def atomic(self, update: Update, index: Index, value: Operand, when: Value | None = None) -> Value:
        return self._pointer.atomic(update, self._offset(index), value, when)

    def compare_and_swap(self, index: Index, expected: Operand, value: Operand, when: Value | None = None) -> Value:
        return self._pointer.compare_and_swap(self._offset(index), expected, value, when)

    def _indices(self, index: Index) -> tuple[Operand, ...]:
        given = index if isinstance(index, tuple) else (index,)
        if len(given) > len(self.shape):
            raise Error(f"{self!r} cannot take {len(given)} indices", caller())
        return tuple(map(_checked_index, given, self.shape))

    def _offset(self, index: Index) -> Operand:
        """In elements, from the start of the whole array."""
        indices = self._chosen + self._indices(index)
        if len(indices) < len(self._shape):
            raise Error(f"{self!r} needs an index for each axis", caller())
        strides = [prod(self._shape[axis + 1 :]) for axis in range(len(indices))]
        terms = [each if stride == 1 else each * stride for each, stride in zip(indices, strides)]
        fixed = sum(term for term in terms if not isinstance(term, Value))
        varying = [term for term in terms if isinstance(term, Value)]
        if not varying:
            return fixed
        total = sum(varying[1:], varying[0])
        return total + fixed if fixed else total


def _checked_index(index: Any, extent: int) -> Operand:
    if isinstance(index, Value) and index.type.is_integer:
        # A narrower index would wrap when it is scaled.
        return index.convert(types.ui32)
    if not isinstance(index, numbers.Integral):
        hint = ": take view(rb.vector(n, t)) for runs of elements" if isinstance(index, slice) else ""
        shown = index.type if isinstance(index, Value) else type(index).__name__
        raise Error(f"an LDS array cannot be indexed by {shown}{hint}", caller())
    if not 0 <= int(index) < extent:
        raise Error(f"{index} is outside an axis of {extent} elements", caller())
    return int(index)
