"""The types of `rrexpr`, free of xDSL. They are interned, so `is` compares them.

A *value* of a type is a Python integer: the number itself for an integer type, and the bits for any other.
"""

from enum import Enum, Flag, auto
from typing import Any

LONGEST_VECTOR = 256


class Kind(Flag):
    BOOL = auto()
    SIGNED = auto()
    UNSIGNED = auto()
    RAW = auto()
    FLOAT = auto()
    NARROW_FLOAT = auto()
    VECTOR = auto()
    POINTER = auto()
    VOID = auto()

    INT = SIGNED | UNSIGNED
    WORD = INT | RAW
    NUMBER = INT | FLOAT
    SCALAR = BOOL | WORD | FLOAT | NARROW_FLOAT
    SIZED = WORD | FLOAT | NARROW_FLOAT | VECTOR | POINTER
    ANY = SIZED | BOOL


class Space(Enum):
    """The memory that a pointer points into."""

    GLOBAL = "global"
    LDS = "lds"


_ADDRESS_BITS = {Space.GLOBAL: 64, Space.LDS: 32}


class Type:
    """Get one from this module's constants and functions, never by calling the class."""

    def __init__(self, name: str, kind: Kind, bits: int, inner: "Type | None" = None, count: int = 1) -> None:
        self.name = name
        self.kind = kind
        self.bits = bits
        self.count = count
        """How many elements a vector has; 1 for any other type."""
        self.inner: Type = inner or self
        """A vector's element, what a pointer points to, or else the type itself."""
        self.is_vector = kind is Kind.VECTOR
        self.is_pointer = kind is Kind.POINTER
        self.space = Space.LDS if self.is_pointer and bits == _ADDRESS_BITS[Space.LDS] else Space.GLOBAL
        """Where a pointer points. It is `GLOBAL` for any other type."""
        self.is_signed = kind is Kind.SIGNED
        self.is_float = kind in (Kind.FLOAT, Kind.NARROW_FLOAT)
        self.is_integer = kind in (Kind.SIGNED, Kind.UNSIGNED, Kind.RAW, Kind.BOOL)
        self.scalar: Type = self.inner if self.is_vector else self
        """A vector's element, or else the type itself."""
        self.size = (bits + 7) // 8
        self.words = (bits + 31) // 32
        self.mask = (1 << bits) - 1
        self.min = -(1 << (bits - 1)) if self.is_signed else 0
        self.max = self.min + self.mask

    def wrap(self, number: int) -> int:
        """The value that has the low bits of `number`."""
        return ((number - self.min) & self.mask) + self.min

    @property
    def unsigned(self) -> "Type":
        return integer(self.bits, signed=False)

    @property
    def signed(self) -> "Type":
        return integer(self.bits, signed=True)

    def split(self, value: int) -> list[int]:
        """A vector's elements, lowest first."""
        return [self.scalar.wrap(value >> (i * self.scalar.bits)) for i in range(self.count)]

    def join(self, elements: list[int]) -> int:
        """The inverse of `split`."""
        return self.wrap(sum((e & self.scalar.mask) << (i * self.scalar.bits) for i, e in enumerate(elements)))

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _intern, (
            self.name,
            self.kind,
            self.bits,
            None if self.inner is self else self.inner,
            self.count,
        )


_INTERNED: dict[str, Type] = {}


def _intern(name: str, kind: Kind, bits: int, inner: Type | None = None, count: int = 1) -> Type:
    return _INTERNED.get(name) or _INTERNED.setdefault(name, Type(name, kind, bits, inner, count))


def integer(bits: int, signed: bool) -> Type:
    """An integer type. Only 8, 16, 32 and 64 bits can appear in IR."""
    return _intern(f"si{bits}", Kind.SIGNED, bits) if signed else _intern(f"ui{bits}", Kind.UNSIGNED, bits)


def vector(count: int, element: Type) -> Type:
    return _intern(f"vector<{count}x{element}>", Kind.VECTOR, count * element.bits, element, count)


def pointer(pointee: Type, space: Space = Space.GLOBAL) -> Type:
    suffix = "" if space is Space.GLOBAL else f", {space.value}"
    return _intern(f"!rrexpr.ptr<{pointee}{suffix}>", Kind.POINTER, _ADDRESS_BITS[space], pointee)


VOID = _intern("()", Kind.VOID, 0)
I1 = _intern("i1", Kind.BOOL, 1)
I32 = _intern("i32", Kind.RAW, 32)
SI8, SI16, SI32, SI64 = (integer(bits, signed=True) for bits in (8, 16, 32, 64))
UI8, UI16, UI32, UI64 = (integer(bits, signed=False) for bits in (8, 16, 32, 64))
F16 = _intern("f16", Kind.FLOAT, 16)
BF16 = _intern("bf16", Kind.FLOAT, 16)
F32 = _intern("f32", Kind.FLOAT, 32)
F64 = _intern("f64", Kind.FLOAT, 64)
FP8 = _intern("f8E4M3FN", Kind.NARROW_FLOAT, 8)
BF8 = _intern("f8E5M2", Kind.NARROW_FLOAT, 8)
FP8_FNUZ = _intern("f8E4M3FNUZ", Kind.NARROW_FLOAT, 8)
BF8_FNUZ = _intern("f8E5M2FNUZ", Kind.NARROW_FLOAT, 8)
FP6 = _intern("f6E2M3FN", Kind.NARROW_FLOAT, 6)
BF6 = _intern("f6E3M2FN", Kind.NARROW_FLOAT, 6)
FP4 = _intern("f4E2M1FN", Kind.NARROW_FLOAT, 4)
E8M0 = _intern("f8E8M0FNU", Kind.NARROW_FLOAT, 8)
BUFFER = vector(4, I32)

INTEGERS = (SI8, UI8, SI16, UI16, SI32, UI32, SI64, UI64)
FLOATS = (F16, BF16, F32, F64)
EIGHT_BIT_FLOATS = (FP8, BF8, FP8_FNUZ, BF8_FNUZ)
NARROW_FLOATS = (*EIGHT_BIT_FLOATS, FP6, BF6, FP4, E8M0)
SCALARS = {type_.name: type_ for type_ in (I1, I32, *INTEGERS, *FLOATS, *NARROW_FLOATS)}
