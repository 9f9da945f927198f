"""The matrix products that each target has, and which element of a matrix each lane holds."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple, TypeVar

from .datatypes import BF6, BF8, BF8_FNUZ, BF16, F16, F32, F64, FP4, FP6, FP8, FP8_FNUZ, SI8, SI32, UI8, Type, vector
from .errors import Place, UnsupportedError
from .targets import TARGETS, Feature, Target

SCALE_BLOCK = 32
"""How many consecutive values of k share a scale."""

Shape = tuple[int, int, int]
Lane = TypeVar("Lane", bound=Any)
"""A lane's number: an integer, an array of them, or a value of the builder."""


class Layout(NamedTuple):
    """How a matrix lies across a wave.

    Lane `l` holds `length` elements of line `l % lines`: a row of A, or a column of B and C. The lanes that share
    a line take turns along it, `run` elements at a time.
    """

    lines: int
    lanes: int
    length: int
    run: int
    lines_are_rows: bool

    def place(self, lane: Lane, element: int = 0) -> tuple[Lane, Lane]:
        """The row and the column of one of a lane's elements."""
        turn, within = divmod(element, self.run)
        line = lane % self.lines
        along = lane // self.lines * self.run + (turn * self.run * (self.lanes // self.lines) + within)
        return (line, along) if self.lines_are_rows else (along, line)


class Product(NamedTuple):
    """`A * B + C` in one instruction. The shape is M, N, K; the types are the elements'; `needs` names the family."""

    shape: Shape
    a: Type
    b: Type
    c: Type
    needs: Feature
    lanes: int

    @property
    def takes_scales(self) -> bool:
        """Whether `scaled_matrix_multiply` has this form too."""
        return self.needs is Feature.MFMA_F8F6F4

    @property
    def a_layout(self) -> Layout:
        return self._factor_layout(self.a, lines_are_rows=True)

    @property
    def b_layout(self) -> Layout:
        return self._factor_layout(self.b, lines_are_rows=False)

    @property
    def c_layout(self) -> Layout:
        size = self.shape[0]
        length = size * size // self.lanes
        run = length if self.needs is Feature.WMMA else 1 if self.c is F64 else 4
        return Layout(size, self.lanes, length, run, lines_are_rows=False)

    @property
    def a_scale_layout(self) -> Layout:
        """Of the M by K / 32 scales of A. They need not belong to the elements that the lane itself holds."""
        return Layout(self.shape[0], self.lanes, 1, 1, lines_are_rows=True)

    @property
    def b_scale_layout(self) -> Layout:
        """Of the K / 32 by N scales of B."""
        return self.a_scale_layout._replace(lines_are_rows=False)

    @property
    def operand_types(self) -> tuple[Type, Type, Type]:
        """The vectors that one lane holds of A, B and C."""
        length = self.a_layout.length
        return vector(length, self.a), vector(length, self.b), vector(self.c_layout.length, self.c)

    def _factor_layout(self, element: Type, lines_are_rows: bool) -> Layout:
        size, _, depth = self.shape
        length = size * depth // self.lanes
        in_halves = (self.needs, element.bits) in ((Feature.MFMA_F8F6F4, 8), (Feature.WMMA, 16))
        return Layout(size, self.lanes, length, length // 2 if in_halves else length, lines_are_rows)


def _families(target: Target) -> Iterator[tuple[Feature, tuple[int, ...], int, Sequence[Type], Type]]:
    """What is needed, the sizes M, the depth K where M is 16, the factors' types in any pair, and the sum's type."""
    eight_bits = (FP8_FNUZ, BF8_FNUZ) if target.fp8 == "fnuz" else (FP8, BF8)
    yield Feature.MFMA, (16, 32), 4, [F32], F32
    yield Feature.MFMA, (16,), 4, [F64], F64
    for half in (F16, BF16):
        yield Feature.MFMA, (16, 32), 16, [half], F32
        yield Feature.MFMA_DOUBLE_K, (16, 32), 32, [half], F32
        yield Feature.WMMA, (16,), 16, [half], F32
        yield Feature.WMMA, (16,), 16, [half], half
    yield Feature.MFMA_I8_K16, (16, 32), 16, [SI8], SI32
    yield Feature.MFMA_8_BIT_K32, (16, 32), 32, [SI8], SI32
    yield Feature.MFMA_8_BIT_K32, (16, 32), 32, eight_bits, F32
    yield Feature.MFMA_DOUBLE_K, (16, 32), 64, [SI8], SI32
    yield Feature.MFMA_F8F6F4, (16, 32), 128, [FP8, BF8, FP6, BF6, FP4], F32
    yield Feature.WMMA, (16,), 16, eight_bits, F32
    yield Feature.WMMA, (16,), 16, [SI8, UI8], SI32


@cache
def products(target: Target) -> tuple[Product, ...]:
    """Every product that the target has."""
    return tuple(
        Product((size, size, depth * 16 // size), a, b, total, needs, target.wave_size)
        for needs, sizes, depth, factors, total in _families(target)
        if target.has(needs)
        for size, a, b in product(sizes, factors, factors)
    )


def find_product(
    shape: Sequence[int], types: Sequence[Type], target: Target, scaled: bool = False, place: Place | None = None
) -> Product:
    """The product of this shape on the types of A, B and C, which are the elements' or the lanes' vectors."""

    def among(candidates: Sequence[Product]) -> Product | None:
        for found in candidates:
            same_types = tuple(types[:3]) in (found.operand_types, (found.a, found.b, found.c))
            if same_types and found.shape == tuple(shape) and (found.takes_scales or not scaled):
                return found
        return None

    if found := among(products(target)):
        return found
    others = [name for name, other in TARGETS.items() if among(products(other))]
    what = f"{'scaled_' * scaled}matrix_multiply of shape {list(shape)} on {types[0]}, {types[1]} and {types[2]}"
    where = f"it is on {', '.join(others)}" if others else "no target has it"
    raise UnsupportedError(f"{target} has no {what}; {where}", place)
