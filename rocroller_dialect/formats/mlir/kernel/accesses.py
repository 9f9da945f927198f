"""Loads and stores.

An access of `rrexpr` is naturally aligned, and one of MLIR's need not be. So a vector goes in pieces that are as wide
as its `alignment` allows. Eight `f16` are one piece if it is 16, two if it is 8, and eight if there is none.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineDimExpr

from ....core.datatypes import I1, UI8, Type, integer, pointer, vector
from ....graph.expr import FALSE, TRUE, Expr, concatenate, constant, select
from ..affine import apply_map
from ..arith_meanings import alike
from ..elements import elements, from_elements, is_mask
from ..properties import attribute_of, is_set, name_of, number_of, segments_of
from ..signless import with_type
from .translator import Translator, converts
from .values import Memref, PrivateArray, Refused, Value, plus
from .vectors import picked, replaced


def _piece_of(t: Type, alignment: int) -> Type:
    if alignment >= t.size & -t.size:
        return t
    if 8 * alignment % t.scalar.bits:
        return integer(8 * alignment, signed=False)
    count = 8 * alignment // t.scalar.bits
    return vector(count, t.scalar) if count > 1 else t.scalar


def _split(value: Expr, piece: Type) -> list[Expr]:
    if piece is value.type:
        return [value]
    unit = piece.scalar
    parts = elements(with_type(value, vector(value.type.bits // unit.bits, unit)))
    if not piece.is_vector:
        return parts
    return [from_elements(parts[start : start + piece.count]) for start in range(0, len(parts), piece.count)]


@dataclass
class _Place:
    """An element of a memref, at which an access starts."""

    translator: Translator
    op: Operation
    memref: Memref
    position: Expr
    alignment: int = 0
    """In bytes. Without one, it is that of the memref's elements."""

    def load(self, t: Type, condition: Expr = TRUE, otherwise: Expr | None = None) -> Expr:
        base, translator = self.memref.base, self.translator
        if isinstance(base, PrivateArray):
            parts = [picked(translator.arrays[base], position) for position in self._positions(t)]
            value = parts[0] if t is self.memref.element else from_elements(parts)
            return select(condition, *alike(value, otherwise)) if otherwise else value
        if t is I1:
            return self.load(UI8, condition, otherwise and otherwise.convert(UI8)).compare("ne", 0)
        piece, places = self._pieces(base, t)
        defaults = _split(with_type(otherwise or constant(0, t), t), piece)
        guard, nontemporal = translator.under_guard(condition), is_set(self.op, "nontemporal")
        parts = [translator.region.load(*at, guard, default, nontemporal) for at, default in zip(places, defaults)]
        return parts[0] if piece is t else concatenate(parts, t)

    def store(self, t: Type, value: Expr, condition: Expr = TRUE) -> None:
        base, translator = self.memref.base, self.translator
        value, guard = with_type(value, t), translator.under_guard(condition)
        if isinstance(base, PrivateArray):
            for position, part in zip(self._positions(t), [value] if t is self.memref.element else elements(value)):
                translator.arrays[base] = tuple(replaced(translator.arrays[base], position, part, guard))
        elif t is I1:
            self.store(UI8, value.convert(UI8), condition)
        else:
            piece, places = self._pieces(base, t)
            for part, at in zip(_split(value, piece), places):
                translator.region.store(part, *at, guard, is_set(self.op, "nontemporal"))

    def _positions(self, t: Type) -> list[Expr]:
        return [plus(self.position, self.position.like(n)) for n in range(t.bits // self.memref.element.bits)]

    def _pieces(self, base: Expr, t: Type) -> tuple[Type, list[tuple[Expr, Expr]]]:
        """The type of the pieces, and the pointer and the index of each."""
        stored = base.type.inner
        if is_mask(t):
            raise Refused("MLIR packs the bits of a mask in memory, and rrexpr does not")
        piece = _piece_of(t, self.alignment or stored.size)
        numbers = [self.position.like(n) for n in range(t.size // piece.size)]
        if piece is stored:
            return piece, [(base, plus(self.position, n)) for n in numbers]
        # Only the sum is known to be aligned: neither the base nor the position need be.
        address = base.type.unsigned
        start = base.reinterpret(address) + self.position.convert(address) * stored.size
        return piece, [(start.reinterpret(pointer(piece, base.type.space)), n) for n in numbers]


def _indices(t: Translator, op: Operation, operands: Sequence[SSAValue]) -> list[Expr]:
    indices = [with_type(index, t.index) for index in t.read(operands)]
    return apply_map(attribute_of(op, "map").data, indices, t.index) if name_of(op).startswith("affine.") else indices


def _place(t: Translator, op: Operation, operands: Sequence[SSAValue]) -> _Place:
    memref = t.memref(operands[0])
    return _Place(t, op, memref, memref.position_inside(_indices(t, op, operands[1:])), number_of(op, "alignment"))


@converts("memref.load", "affine.load", "vector.load", "affine.vector_load")
def _load(t: Translator, op: Operation) -> Sequence[Value]:
    return [_place(t, op, op.operands).load(t.type_of(op.results[0].type))]


@converts("memref.store", "affine.store", "vector.store", "affine.vector_store")
def _store(t: Translator, op: Operation) -> Sequence[Value]:
    _place(t, op, op.operands[1:]).store(t.type_of(op.operands[0].type), t.read(op.operands[:1])[0])
    return []


@dataclass
class _Run:
    """Elements that are accessed one by one, each under its own condition."""

    places: list[_Place]
    conditions: list[Expr]

    def load(self, defaults: Sequence[Expr]) -> Expr:
        parts = [
            default if inside is FALSE else at.load(at.memref.element, inside, None if inside is TRUE else default)
            for at, inside, default in zip(self.places, self.conditions, defaults, strict=True)
        ]
        return from_elements(parts)

    def store(self, values: Sequence[Expr]) -> None:
        for at, inside, value in zip(self.places, self.conditions, values, strict=True):
            if inside is not FALSE:
                at.store(at.memref.element, value, inside)


def _along(indices: Sequence[Expr], axis: int | None, distance: int) -> list[Expr]:
    return [plus(index, index.like(distance)) if n == axis else index for n, index in enumerate(indices)]


def _masked(t: Translator, op: Operation) -> tuple[_Run, list[Expr]]:
    """Of both masked accesses the last operands are the mask and a vector."""
    memref, indices = t.memref(op.operands[0]), _indices(t, op, op.operands[1:-2])
    mask, values = map(elements, t.read(op.operands[-2:]))
    # It may run on into the next row, so it promises nothing of its indices.
    positions = [memref.position(_along(indices, len(indices) - 1, n)) for n in range(len(mask))]
    alignment = min(number_of(op, "alignment"), memref.element.size)
    return _Run([_Place(t, op, memref, position, alignment) for position in positions], mask), values


@converts("vector.maskedload")
def _masked_load(t: Translator, op: Operation) -> Sequence[Value]:
    run, defaults = _masked(t, op)
    return [run.load(defaults)]


@converts("vector.maskedstore")
def _masked_store(t: Translator, op: Operation) -> Sequence[Value]:
    run, values = _masked(t, op)
    run.store(values)
    return []


def _transfer(t: Translator, op: Operation, where: Sequence[SSAValue], mask: Sequence[SSAValue], count: int) -> _Run:
    memref, indices = t.memref(where[0]), _indices(t, op, where[1:])
    (result,) = attribute_of(op, "permutation_map").data.results
    if memref.element.is_vector or not isinstance(result, AffineDimExpr | AffineConstantExpr):
        raise Refused("it must run along one axis of a memref of scalars")
    axis = result.position if isinstance(result, AffineDimExpr) else None
    subscripts = [_along(indices, axis, n) for n in range(count)]
    conditions = elements(t.read(mask)[0]) if mask else [TRUE] * count
    if axis is not None and not attribute_of(op, "in_bounds").data[0].value.data:
        inside = [each[axis].compare("lt", memref.sizes[axis]) for each in subscripts]
        conditions = [a if b is TRUE else a & b for a, b in zip(inside, conditions)]
    return _Run([_Place(t, op, memref, memref.position_inside(each)) for each in subscripts], conditions)


@converts("vector.transfer_read")
def _transfer_read(t: Translator, op: Operation) -> Sequence[Value]:
    (source, indices, padding, mask), count = segments_of(op), t.type_of(op.results[0].type).count
    return [_transfer(t, op, source + indices, mask, count).load(t.read(padding) * count)]


@converts("vector.transfer_write")
def _transfer_write(t: Translator, op: Operation) -> Sequence[Value]:
    value, target, indices, mask = segments_of(op)
    values = elements(t.read(value)[0])
    _transfer(t, op, target + indices, mask, len(values)).store(values)
    return []
