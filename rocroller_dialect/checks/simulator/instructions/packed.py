"""VALU instructions that work on the halves of their operands, and those that a table of truths defines."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..arithmetic import bits_of, clamp, flush, fma
from ..decoder import KINDS, Decoder, Execute, Kind, Reader
from ..registers import VGPR
from ..syntax import Operand
from ..wave import Array, Wave
from . import floats, integer
from .vector import Row, clamped, source_reader


def _half_reader(decoder: Decoder, index: int, operand: Operand, kind: Kind, high: int) -> Reader:
    """Reads one half of a register, or for a 32-bit type one register of a pair."""
    if kind.bits == 16:
        return source_reader(decoder, index, operand, kind, high)
    if operand.constant is not None:
        return source_reader(decoder, index, operand._replace(constant=0) if high else operand, kind)
    decoder.read(operand, 2, vector=operand.first >= VGPR)
    return source_reader(decoder, index, operand._replace(first=operand.first + high, length=1), kind)


def _packed(row: Row, decoder: Decoder) -> Execute:
    result, _, *sources = row.signature.replace("@", "").split()
    if "@" in row.signature:
        decoder.operands.append(decoder.expect(len(sources))[0])
    destination, *operands = decoder.expect(1 + len(sources))
    function = row.function if decoder.modifier("clamp") is None else clamped(row, result)
    op_sel_hi = decoder.flags("op_sel_hi", default=1)
    decoder.instruction.places_result = bool(op_sel_hi[0]) and "@" not in row.signature
    halves = [
        [
            _half_reader(decoder, index, operand._replace(negated=bool(negate[index])), KINDS[name], select[index])
            for index, (name, operand) in enumerate(zip(sources, operands))
        ]
        for select, negate in (
            (decoder.flags("op_sel"), decoder.flags("neg_lo")),
            (op_sel_hi, decoder.flags("neg_hi")),
        )
    ]
    if decoder.target.name == "gfx950" and result == "f32" and any(decoder.flags("op_sel")):
        decoder.instruction.flaw = "on gfx950, v_pk_*_f32 with an op_sel bit now and then loses a product"
    kind = KINDS[result]
    write = decoder.rows_writer(destination, kind.bits // 16)
    flushes = decoder.flushes_f32 and result == "f32"

    def execute(wave: Wave) -> None:
        pairs = np.empty((wave.lanes, 2), kind.dtype)
        for column, readers in enumerate(halves):
            pairs[:, column] = function(*[read(wave) for read in readers])
        write(wave, flush(pairs) if flushes else pairs)

    return execute


def _move_pair(decoder: Decoder) -> Execute:
    destination, *operands = decoder.expect(3)
    op_sel = decoder.flags("op_sel")
    decoder.instruction.places_result = bool(decoder.flags("op_sel_hi", default=1)[0])
    readers = [_half_reader(decoder, i, operand, KINDS["u32"], op_sel[i]) for i, operand in enumerate(operands)]
    write = decoder.rows_writer(destination, 2)
    return lambda wave: write(wave, np.stack([read(wave) for read in readers], axis=1))


def _mixed(half_offset: int | None, decoder: Decoder) -> Execute:
    """An f32 fma of which any source, and with a `half_offset` the result, is an f16. It rounds once."""
    destination, *operands = decoder.expect(4)
    op_sel, is_half = decoder.flags("op_sel"), decoder.flags("op_sel_hi")
    readers = [
        source_reader(decoder, index, operand, KINDS["f16" if is_half[index] else "f32"], op_sel[index])
        for index, operand in enumerate(operands)
    ]
    dtype = np.float32 if half_offset is None else np.float16
    write = (
        decoder.rows_writer(destination, 1)
        if half_offset is None
        else decoder.field_writer(destination, half_offset, 16)
    )
    decoder.instruction.places_result = bool(is_half[0])
    clamps = decoder.modifier("clamp") is not None

    def execute(wave: Wave) -> None:
        a, b, c = (read(wave).astype(np.float32) for read in readers)
        result = fma(a, b, c, dtype=dtype)
        write(wave, bits_of(clamp(result) if clamps else result))

    return execute


def _dot(element: type[np.generic], total: str, accumulates: bool = False) -> Callable[[Decoder], Execute]:
    """The dot product of the elements of two registers, plus a third operand."""
    wide = np.float64 if total == "f32" else np.int64

    def function(a: Array, b: Array, c: Array) -> Array:
        products = a.copy().view(element).astype(wide) * b.copy().view(element)
        return np.asarray(products.reshape(len(c), -1).sum(axis=1) + c)

    return Row(f"{total} = u32 u32 {'@' * accumulates}{total}", function).decode


def _truth_table(t: str, decoder: Decoder) -> Execute:
    table = decoder.number("bitop3")

    def function(a: Array, b: Array, c: Array) -> Array:
        result = np.zeros_like(a)
        for case in range(8):
            if table >> case & 1:
                result |= (a if case & 4 else ~a) & (b if case & 2 else ~b) & (c if case & 1 else ~c)
        return result

    return Row(f"{t} = {t} {t} {t}", function, keeps_high_half=True).decode(decoder)


_ROWS = integer.ROWS | floats.ROWS
_PACKABLE = (
    "add_f16 mul_f16 fma_f16 fmac_f16 min_f16 max_f16 min_num_f16 max_num_f16 minimum_f16 maximum_f16 "
    "minimum3_f16 maximum3_f16 add_f32 mul_f32 fma_f32 add_u16 add_i16 sub_u16 sub_i16 mul_lo_u16 mad_u16 "
    "mad_i16 min_u16 min_i16 max_u16 max_i16 lshlrev_b16 lshrrev_b16 ashrrev_i16"
)

DECODERS: dict[str, Callable[[Decoder], Execute]] = {
    **{f"v_pk_{name}": partial(_packed, _ROWS[f"v_{name}"]) for name in _PACKABLE.split()},
    "v_pk_mov_b32": _move_pair,
    "v_fma_mix_f32": partial(_mixed, None),
    "v_fma_mixlo_f16": partial(_mixed, 0),
    "v_fma_mixhi_f16": partial(_mixed, 16),
    "v_dot2_f32_f16": _dot(np.float16, "f32"),
    "v_dot2c_f32_f16": _dot(np.float16, "f32", accumulates=True),
    "v_dot2_u32_u16": _dot(np.uint16, "u32"),
    "v_dot2_i32_i16": _dot(np.int16, "i32"),
    "v_dot4_u32_u8": _dot(np.uint8, "u32"),
    "v_dot4_i32_i8": _dot(np.int8, "i32"),
    "v_dot4c_i32_i8": _dot(np.int8, "i32", accumulates=True),
    "v_bitop3_b32": partial(_truth_table, "u32"),
    "v_bitop3_b16": partial(_truth_table, "u16"),
}
