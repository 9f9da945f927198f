"""Matrix products, MFMA and WMMA: `D = A B + C` over a whole wave, summed in float64 and rounded once."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ....core.errors import Error
from ..decoder import KINDS, Decoder, Execute, Reader, constant_bits
from ..fault import Fault
from ..formats import pack, unpack, width_of
from ..program import Target
from ..syntax import Operand
from ..wave import Array, Wave
from .narrow import scale_factors

_F8F6F4_FORMATS = ("fp8", "bf8", "fp6", "bf6", "fp4")
_SCALE_BLOCK = 32


class _Product(NamedTuple):
    """A is `size` by `depth`, and B the reverse. `f8f6f4` leaves a factor's type to a modifier."""

    result: str
    size: int
    depth: int
    factors: tuple[str, str]
    scaled: bool = False

    def decode(self, decoder: Decoder) -> Execute:
        destination, *operands = decoder.expect(6 if self.scaled else 4)
        target, types = decoder.target, self._factor_types(decoder)
        if not target.is_gfx12:
            decoder.instruction.passes, decoder.instruction.formats = self._passes(types, target), tuple(types)
        read_a, read_b = (self._factor_reader(decoder, side, types[side], operands) for side in (0, 1))
        count = self.size**2 // decoder.lanes
        words = count * width_of(self.result) // 32
        read_c, write = (
            self._addend_reader(decoder, operands[2], words),
            decoder.rows_writer(destination, words),
        )
        saturates = self.result == "i32" and decoder.modifier("clamp") is not None
        flushes = target.name == "gfx90a" and types[0] in ("f16", "bf16")
        column, group, element = self._places(count, target)
        row = self._result_rows(group, element, target)

        def execute(wave: Wave) -> None:
            if not wave.all_active:
                raise Fault("a matrix product needs every lane active")
            a, b, c = read_a(wave), read_b(wave), read_c(wave)
            if flushes:
                a, b, c = _flushed(a, types[0]), _flushed(b, types[1]), _flushed(c, "f32")
            total = (a @ b.T)[row, column] + c
            if flushes:
                total = _flushed(total, "f32")
            if self.result == "i32":
                write(wave, (total.clip(-(2**31), 2**31 - 1) if saturates else total).astype(np.int32))
            else:
                write(wave, pack(total, self.result, target))

        return execute

    def _factor_types(self, decoder: Decoder) -> list[str]:
        if self.factors[0] == "iu8":
            return ["i8" if is_signed else "u8" for is_signed in decoder.flags("neg_lo")[:2]]
        if self.factors[0] != "f8f6f4":
            return list(self.factors)
        codes = [decoder.number("cbsz"), decoder.number("blgp")]
        if not all(0 <= code < len(_F8F6F4_FORMATS) for code in codes):
            raise Error("cbsz and blgp must be between 0 and 4")
        return [_F8F6F4_FORMATS[code] for code in codes]

    def _passes(self, types: list[str], target: Target) -> int:
        if self.result == "f64":
            return 16 if target.name == "gfx950" else 8
        has_bytes = self.factors[0] == "f8f6f4" and any(width_of(name) == 8 for name in types)
        return self.size // (2 if has_bytes or types[0] == "f32" or target.name == "gfx90a" else 4)

    def _places(self, count: int, target: Target) -> tuple[Array, Array, Array]:
        """Each lane's row of A (its column of B, C and D), its group, and the numbers of its elements."""
        group, line = np.divmod(np.arange(target.lanes)[:, None], self.size)
        return line, group, np.arange(count)

    def _result_rows(self, group: Array, element: Array, target: Target) -> Array:
        if target.is_gfx12:
            return np.asarray(8 * group + element)
        return np.asarray(4 * element + group) if self.result == "f64" else _in_fours(group, element)

    def _factor_reader(self, decoder: Decoder, side: int, name: str, operands: list[Operand]) -> Reader:
        """Reads A, or the transpose of B."""
        target, count, width = decoder.target, self.size * self.depth // decoder.lanes, width_of(name)
        read = decoder.rows_reader(operands[side], count * width // 32)
        line, group, element = self._places(count, target)
        if self.factors[0] == "f8f6f4" and width == 8:
            k = self.depth // 2 * (element // 16) + 16 * group + element % 16
        elif target.is_gfx12 and width == 16:
            k = _in_fours(group, element)
        else:
            k = count * group + element
        read_scales = self._scale_reader(decoder, side, operands[3 + side]) if self.scaled else None

        def read_matrix(wave: Wave) -> Array:
            values = _values(read(wave), name, target)
            matrix = np.empty((self.size, self.depth), values.dtype)
            matrix[line, k] = values
            return matrix if read_scales is None else matrix * read_scales(wave)

        return read_matrix

    def _scale_reader(self, decoder: Decoder, side: int, operand: Operand) -> Reader:
        read = decoder.bits_reader(operand)
        byte = decoder.flags("op_sel")[side] + 2 * decoder.flags("op_sel_hi")[side]
        return lambda wave: scale_factors(read(wave) >> 8 * byte).reshape(-1, self.size).T.repeat(_SCALE_BLOCK, 1)

    def _addend_reader(self, decoder: Decoder, operand: Operand, words: int) -> Reader:
        if operand.constant is None:
            read = decoder.rows_reader(operand, words)
            return lambda wave: _values(read(wave), self.result, decoder.target)
        if self.result == "bf16" and isinstance(operand.constant, float):
            value = np.array([[operand.constant]])
        else:
            bits = constant_bits(operand.constant, KINDS[self.result.replace("bf", "u")])
            value = _values(np.array([[bits]], np.uint64).view(np.uint32), self.result, decoder.target)[:, :1]
        return lambda wave: value


def _flushed(values: Array, name: str) -> Array:
    """With zeros for the subnormals of a type, as on gfx90a whatever the mode."""
    return np.where(np.abs(values) < (2.0**-14 if name == "f16" else 2.0**-126), values * 0, values)


def _in_fours(group: Array, element: Array) -> Array:
    """The groups of lanes take turns, four elements at a time."""
    return np.asarray(8 * (element // 4) + 4 * group + element % 4)


def _values(rows: Array, name: str, target: Target) -> Array:
    if name[0] in "iu":
        return rows.view(f"{name[0]}{width_of(name) // 8}").astype(np.int64)
    return unpack(rows, name, target)


_BYTE_PAIRS = [(a, b) for a in ("fp8", "bf8") for b in ("fp8", "bf8")]
_MFMA_DEPTHS = {
    "f32": (4,),
    "f64": (4,),
    "f16": (16, 32),
    "bf16": (16, 32),
    "i8": (16, 32, 64),
    "f8f6f4": (128,),
}
"""The depths of the 16 by 16 products of each type. A 32 by 32 product is half as deep."""


def _products() -> Iterator[tuple[str, _Product]]:
    for size in (16, 32):
        for factor, depths in _MFMA_DEPTHS.items():
            result = {"i8": "i32", "f64": "f64"}.get(factor, "f32")
            for depth in (full * 16 // size for full in depths if (size, factor) != (32, "f64")):
                name = f"{result}_{size}x{size}x{depth}_{factor}"
                yield f"v_mfma_{name}", _Product(result, size, depth, (factor, factor))
                if factor == "f8f6f4":
                    yield f"v_mfma_scale_{name}", _Product(result, size, depth, (factor, factor), scaled=True)
        for a, b in _BYTE_PAIRS:
            yield (
                f"v_mfma_f32_{size}x{size}x{512 // size}_{a}_{b}",
                _Product("f32", size, 512 // size, (a, b)),
            )
    for result, factor in (("f32", "f16"), ("f32", "bf16"), ("f16", "f16"), ("bf16", "bf16"), ("i32", "iu8")):
        yield f"v_wmma_{result}_16x16x16_{factor}", _Product(result, 16, 16, (factor, factor))
    for a, b in _BYTE_PAIRS:
        yield f"v_wmma_f32_16x16x16_{a}_{b}", _Product("f32", 16, 16, (a, b))


DECODERS: dict[str, Callable[[Decoder], Execute]] = {name: product.decode for name, product in _products()}
