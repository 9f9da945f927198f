"""The meaning of every operation on integers and bits, written over a few primitives.

The folder, the lane evaluator, the range analysis, the prover, `pack()` and the C header each supply the
primitives, so none of them can drift from the others. `i1` is an unsigned integer of one bit, and the bit
operations take a float, a vector or a pointer as an unsigned integer of its size.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from ..datatypes import I1, SI32, UI32, Type

V = TypeVar("V")


class Primitives(ABC, Generic[V]):
    """The primitives. Operands and result have the type `t`, results wrap, and nothing ever traps."""

    @abstractmethod
    def constant(self, value: int, t: Type) -> V:
        """`value` lies in the range of `t`."""

    @abstractmethod
    def cast(self, a: V, source: Type, t: Type) -> V:
        """Extends by the sign of `source`, or truncates."""

    @abstractmethod
    def add(self, a: V, b: V, t: Type) -> V: ...

    @abstractmethod
    def sub(self, a: V, b: V, t: Type) -> V: ...

    @abstractmethod
    def mul(self, a: V, b: V, t: Type) -> V: ...

    @abstractmethod
    def mul_hi(self, a: V, b: V, t: Type) -> V: ...

    @abstractmethod
    def div(self, a: V, b: V, t: Type) -> V:
        """Truncates toward zero. Any value will do where `b` is 0."""

    @abstractmethod
    def rem(self, a: V, b: V, t: Type) -> V:
        """Has the sign of `a`. Any value will do where `b` is 0."""

    @abstractmethod
    def div_wide(self, a: V, b: V, t: Type) -> V:
        """`(a << t.bits) / b`, unsigned. Any value will do unless `a < b`."""

    @abstractmethod
    def and_(self, a: V, b: V, t: Type) -> V: ...

    @abstractmethod
    def or_(self, a: V, b: V, t: Type) -> V: ...

    @abstractmethod
    def xor(self, a: V, b: V, t: Type) -> V: ...

    @abstractmethod
    def shl(self, a: V, n: V, t: Type) -> V:
        """`n` is a `ui32` below `t.bits`."""

    @abstractmethod
    def shr(self, a: V, n: V, t: Type) -> V:
        """Fills by the sign of `t`. `n` is a `ui32` below `t.bits`."""

    @abstractmethod
    def bit_width(self, a: V, t: Type) -> V:
        """How many bits the unsigned `a` needs, as a `ui32`."""

    @abstractmethod
    def less(self, a: V, b: V, t: Type) -> V:
        """Gives an `i1`."""

    @abstractmethod
    def equal(self, a: V, b: V, t: Type) -> V:
        """Gives an `i1`."""

    @abstractmethod
    def select(self, condition: V, a: V, b: V, t: Type) -> V: ...

    def number(self, value: int, t: Type) -> V:
        """The constant that has the low bits of `value`."""
        return self.constant(t.wrap(value), t)

    def apply(self, op: str, t: Type, operands: Sequence[V], types: Sequence[Type], attrs: Sequence[Any] = ()) -> V:
        """The result, of type `t`, of an operation for which `on_primitives` holds."""
        words = [Word(self, operand, type_) for operand, type_ in zip(operands, types)]
        result: Word[V] = _MEANINGS[op](t, *words, *attrs)
        return result.to(t).value

    def defined(
        self,
        op: str,
        operands: Sequence[V],
        types: Sequence[Type],
        known: Sequence[V],
        attrs: Sequence[Any] = (),
    ) -> V:
        """Whether the result is defined, as an `i1`; `known` says the same of each operand."""
        words = [Word(self, operand, type_) for operand, type_ in zip(operands, types)]
        flags = [Word(self, flag, I1) for flag in known]
        result = Word(self, self.constant(1, I1), I1)
        for flag in flags:
            result &= flag
        if op == "select":
            result = flags[0] & words[0].choose(flags[1], flags[2])
        elif op in ("div", "rem") and types[0].is_integer:
            result &= ~words[1].equals(0)
        elif op == "assume":
            low, high = attrs[0]
            result &= ~(words[0] < low) & ~(words[0] > high)
        elif op in ("and", "or") and types[0] is I1:
            for word, flag in zip(words, flags):
                result |= flag & word.equals(op == "or")
        return result.value


class Word(Generic[V]):
    """A value with its type, so that meanings read as arithmetic."""

    __slots__ = ("type", "value", "words")

    def __init__(self, words: Primitives[V], value: V, type_: Type) -> None:
        self.words, self.value, self.type = words, value, type_

    def like(self, other: "Word[V] | int", t: Type | None = None) -> "Word[V]":
        """`other` in the type `t`, which defaults to this word's."""
        t = t or self.type
        return other if isinstance(other, Word) else Word(self.words, self.words.number(other, t), t)

    def combine(self, primitive: Callable[[V, V, Type], V], other: "Word[V] | int", t: Type | None = None) -> "Word[V]":
        return Word(self.words, primitive(self.value, self.like(other).value, self.type), t or self.type)

    def to(self, t: Type) -> "Word[V]":
        return self if t is self.type else Word(self.words, self.words.cast(self.value, self.type, t), t)

    @property
    def bits(self) -> "Word[V]":
        return self.to(self.type.unsigned)

    def __add__(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.add, other)

    def __sub__(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.sub, other)

    def __mul__(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.mul, other)

    def __and__(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.and_, other)

    def __or__(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.or_, other)

    def __xor__(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.xor, other)

    def __neg__(self) -> "Word[V]":
        return self.like(0) - self

    def __invert__(self) -> "Word[V]":
        return self ^ -1

    def __lt__(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.less, other, I1)

    def __gt__(self, other: "Word[V] | int") -> "Word[V]":
        return self.like(other) < self

    def equals(self, other: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.equal, other, I1)

    def _amount(self, n: "Word[V] | int") -> "Word[V]":
        """A shift amount is taken modulo the width."""
        return n.to(UI32) & (self.type.bits - 1) if isinstance(n, Word) else self.like(n, UI32)

    def __lshift__(self, n: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.shl, self._amount(n))

    def __rshift__(self, n: "Word[V] | int") -> "Word[V]":
        return self.combine(self.words.shr, self._amount(n))

    def choose(self, a: "Word[V]", b: "Word[V] | int") -> "Word[V]":
        return Word(self.words, self.words.select(self.value, a.value, a.like(b).value, a.type), a.type)

    def magnitude(self) -> "Word[V]":
        return ((self < 0).choose(-self, self) if self.type.is_signed else self).bits

    def bit_width(self) -> "Word[V]":
        return Word(self.words, self.words.bit_width(self.bits.value, self.type.unsigned), UI32)


def _extract(t: Type, a: Word[V], offset: int, width: int) -> Word[V]:
    if a.type.is_signed:
        return (a << (a.type.bits - offset - width)) >> (a.type.bits - width)
    return (a >> offset) & ((1 << width) - 1)


def _combine(t: Type, source: Word[V], into: Word[V], source_offset: int, offset: int, width: int) -> Word[V]:
    field = ((1 << width) - 1) << offset
    return (((source.bits >> source_offset).to(t) << offset) & field) | (into & ~field)


def _concatenate(t: Type, first: Word[V], *rest: Word[V]) -> Word[V]:
    whole, offset = first.bits.to(t), first.type.bits
    for part in rest:
        whole |= part.bits.to(t) << offset
        offset += part.type.bits
    return whole


def _is_power_of_two(d: Word[V]) -> Word[V]:
    return (d & (d - 1)).equals(0)


def _magic_multiple(t: Type, d: Word[V]) -> Word[V]:
    """One more than 2^(W + l) / |d|, with l = floor(log2 |d|) if signed and l + 1 if not, less its top bit."""
    size = d.magnitude()
    power = size.like(1) << (size.bit_width() - 1)
    fraction = power if t.is_signed else power + power - size
    multiple = (fraction.combine(d.words.div_wide, size) + 1).to(t)
    return d.equals(0).choose(d.like(t.max >> 1), _is_power_of_two(size).choose(d.like(0), multiple))


def _magic_shifts(t: Type, d: Word[V]) -> Word[V]:
    shift = (d - 1).bit_width() - 1
    return d.equals(0).choose(shift.like(0), d.equals(1).choose(shift.like(SI32.min), shift))


def _magic_shift_and_sign(t: Type, d: Word[V]) -> Word[V]:
    size = d.magnitude()
    log = size.bit_width() - 1
    flags = _is_power_of_two(size).choose(log.like(0), 64) + (d < 0).choose(log.like(128), 0)
    return d.equals(0).choose(log.like(0), log + flags)


_COMPARISONS: dict[str, Callable[..., Any]] = {
    "lt": lambda a, b: a < b,
    "le": lambda a, b: ~(b < a),
    "gt": lambda a, b: b < a,
    "ge": lambda a, b: ~(a < b),
    "eq": lambda a, b: a.equals(b),
    "ne": lambda a, b: ~a.equals(b),
}

# Each takes the result's type, the operands and the attributes. Its result is then cast to that type.
_MEANINGS: dict[str, Callable[..., Any]] = {
    "add": lambda t, a, b: a + b,
    "sub": lambda t, a, b: a - b,
    "mul": lambda t, a, b: a * b,
    "mul_hi": lambda t, a, b: a.combine(a.words.mul_hi, b),
    "div": lambda t, a, b: a.combine(a.words.div, b),
    "rem": lambda t, a, b: a.combine(a.words.rem, b),
    "min": lambda t, a, b: (a < b).choose(a, b),
    "max": lambda t, a, b: (a < b).choose(b, a),
    "neg": lambda t, a: -a,
    "abs": lambda t, a: a.magnitude(),
    "and": lambda t, a, b: a & b,
    "or": lambda t, a, b: a | b,
    "xor": lambda t, a, b: a ^ b,
    "not": lambda t, a: ~a,
    "shl": lambda t, a, n: a << n,
    "lshr": lambda t, a, n: a.bits >> n,
    "ashr": lambda t, a, n: a >> n,
    "cmp": lambda t, a, b, predicate: _COMPARISONS[predicate](a, b),
    "mul_add": lambda t, a, b, c: a * b + c,
    "add_shl": lambda t, a, b, n: (a + b) << n,
    "shl_add": lambda t, a, n, b: (a << n) + b,
    "convert": lambda t, a, saturate: ~a.equals(0) if t is I1 else a,
    "bitfield_extract": lambda t, *rest: ~_extract(t, *rest).equals(0) if t is I1 else _extract(t, *rest),
    "bit_width": lambda t, a: a.bit_width(),
    "magic_multiple": _magic_multiple,
    "magic_shifts": _magic_shifts,
    "magic_shift_and_sign": _magic_shift_and_sign,
    "random_number": lambda t, a: (a << 1) ^ (a.to(SI32) < 0).choose(a.like(197), 0),
    "assume": lambda t, a, bounds: a,
    # These move bits, whatever their types.
    "select": lambda t, c, a, b: c.choose(a, b),
    "reinterpret": lambda t, a: a,
    "assume_noalias": lambda t, a: a,
    "to_scalar": lambda t, a: a,
    "bitfield_combine": _combine,
    "concatenate": _concatenate,
    "element": lambda t, a, index: a >> (index * t.bits),
}
_ON_ANY_BITS = {"select", "reinterpret", "assume_noalias", "to_scalar", "bitfield_combine", "concatenate", "element"}


def on_primitives(op: str, t: Type, types: Sequence[Type]) -> bool:
    """Whether `Primitives.apply` gives the meaning of `op` on operands of these types, with the result type `t`."""
    if op in _ON_ANY_BITS:
        return True
    return op in _MEANINGS and t.is_integer and (types[0].is_integer or op == "bitfield_extract")
