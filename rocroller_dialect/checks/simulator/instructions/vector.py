"""How a row of the VALU tables becomes an instruction: modifiers, SDWA, `op_sel`, DPP and dual issue."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ....core.errors import Error
from ..arithmetic import bits_of, clamp, flush
from ..decoder import KINDS, Decoder, Execute, Kind, Reader, Writer
from ..registers import EXEC
from ..syntax import Operand
from ..wave import Array, Wave
from .dpp import Dpp, decode_dpp

_SELECTIONS = {
    **{f"BYTE_{index}": (8 * index, 8) for index in range(4)},
    **{f"WORD_{index}": (16 * index, 16) for index in range(2)},
    "DWORD": (0, 32),
}
"""The offset and width of each part of a register that SDWA names."""


class Row(NamedTuple):
    """A VALU instruction that works lane by lane.

    The `signature` gives the types of the results and of the sources, as in `u32 mask = u32 u32`. A source
    `@f32` is the destination's old value and `vcc` is not written in the text; nor is the result `exec`.
    """

    signature: str
    function: Callable[..., Any]
    saturates: bool = False
    """With `clamp`, the function works on wide integers, and its result is held to the type's range."""
    keeps_high_half: bool = False
    """A 16-bit result leaves the other half alone on gfx9 too, as all do on gfx12."""

    def decode(self, decoder: Decoder) -> Execute:
        compute, write = _decode(self, decoder)
        return lambda wave: write(wave, compute(wave))


def decode_pair(rows: Mapping[str, Row], first: Decoder, second: Decoder) -> Execute:
    """`v_dual_a :: v_dual_b`, which reads all its sources before it writes."""
    second.instruction = first.instruction
    (compute_first, write_first), (compute_second, write_second) = (
        _decode(rows[half.name], half) for half in (first, second)
    )

    def execute(wave: Wave) -> None:
        held = np.copy(compute_second(wave))
        write_first(wave, compute_first(wave))
        write_second(wave, held)

    return execute


def _decode(row: Row, decoder: Decoder) -> tuple[Reader, Writer]:
    results, sources = (side.split() for side in row.signature.split("="))
    destinations, operands = _match_operands(decoder, results, sources)
    dpp = decode_dpp(decoder)
    op_sel = decoder.flags("op_sel")
    readers = [
        decoder.mask_reader(operand)
        if name in ("mask", "vcc")
        else source_reader(decoder, index, operand, KINDS[name.lstrip("@")], op_sel[index], dpp)
        for index, (name, operand) in enumerate(zip(sources, operands))
    ]
    to_high_half = bool(op_sel[min(len(sources), 3)])
    writers = [
        decoder.mask_writer(operand)
        if name in ("mask", "exec")
        else _result_writer(decoder, operand, KINDS[name], row, to_high_half)
        for name, operand in zip(results, destinations)
    ]
    if dpp is not None:
        writers[0] = dpp.restrict(writers[0], decoder.write(destinations[0], 1, vector=True))
    function = row.function if decoder.modifier("clamp") is None else clamped(row, results[0])
    if len(writers) == 1:
        return lambda wave: function(*[read(wave) for read in readers]), writers[0]

    def write_each(wave: Wave, values: Array) -> None:
        for write, value in zip(writers, values):
            write(wave, value)

    return lambda wave: function(*[read(wave) for read in readers]), write_each


def _match_operands(decoder: Decoder, results: list[str], sources: list[str]) -> tuple[list[Operand], list[Operand]]:
    """The operand of each result and of each source, the implicit ones included."""
    names = [name for name in results + sources if name not in ("vcc", "exec") and name[0] != "@"]
    if results == ["mask", "exec"] and decoder.target.is_gfx12:
        decoder.operands.insert(0, Operand(EXEC, 1))
    elif "mask" in names and len(decoder.operands) == len(names) - 1:
        decoder.operands.insert(names.index("mask"), decoder.vcc)
    written = iter(decoder.expect(len(names)))
    implicit = {"vcc": decoder.vcc, "exec": Operand(EXEC, decoder.lanes // 32), "@": decoder.operands[0]}
    matched = [implicit.get("@" if name[0] == "@" else name) or next(written) for name in results + sources]
    return matched[: len(results)], matched[len(results) :]


def clamped(row: Row, result: str) -> Callable[..., Array]:
    """The function of a row under the modifier `clamp`."""
    if result[0] == "f" and "mask =" not in row.signature:
        return lambda *values: clamp(row.function(*values))
    if not row.saturates:
        raise Error("the simulator does not know 'clamp' on this instruction")
    dtype = KINDS[result].dtype
    limits = np.iinfo(dtype)
    return lambda *values: (
        row.function(*(value.astype(np.int64) for value in values)).clip(limits.min, limits.max).astype(dtype)
    )


def source_reader(
    decoder: Decoder, index: int, operand: Operand, kind: Kind, high_half: int = 0, dpp: Dpp | None = None
) -> Reader:
    """Reads source number `index` as values of its type, through everything that modifies it."""
    read = decoder.bits_reader(operand, kind)
    if dpp is not None and index == 0:
        read = dpp.permute(read)
    offset, width = _selection(decoder, f"src{index}_sel", kind)
    if kind.bits == 16 and (high_half or operand.high_half):
        offset, width = 16, 16
    if width < 32:
        read = _then(read, lambda bits: _extract(bits, offset, width, operand.sign_extended))
    if kind.bits == 16:
        read = _then(read, lambda bits: bits.astype(np.uint16))
    if operand.absolute or operand.negated:
        if kind.letter not in "fb":
            raise Error("neg and abs apply only to floats")
        sign = 1 << (kind.bits - 1)
        kept, flipped = 2 * sign - 1 - sign * operand.absolute, sign * operand.negated
        read = _then(read, lambda bits: bits & kept ^ flipped)
    if kind.letter in "if":
        read = _then(read, lambda bits: bits.view(kind.dtype))
    return _then(read, flush) if decoder.flushes_f32 and kind is KINDS["f32"] else read


def _then(read: Reader, change: Callable[[Array], Array]) -> Reader:
    return lambda wave: change(read(wave))


def _extract(bits: Array, offset: int, width: int, sign_extended: bool) -> Array:
    at_top = bits << (32 - offset - width)
    return ((at_top.view(np.int32) if sign_extended else at_top) >> (32 - width)).view(np.uint32)


def _selection(decoder: Decoder, modifier: str, kind: Kind) -> tuple[int, int]:
    name = (decoder.modifier(modifier) if kind.bits < 64 else None) or "DWORD"
    if name not in _SELECTIONS:
        raise Error(f"{modifier} must be one of {', '.join(_SELECTIONS)}")
    return _SELECTIONS[name]


def _result_writer(decoder: Decoder, operand: Operand, kind: Kind, row: Row, to_high_half: bool) -> Writer:
    write = _bits_writer(decoder, operand, kind, row, to_high_half or operand.high_half)
    dtype = kind.dtype
    if decoder.flushes_f32 and kind is KINDS["f32"]:
        return lambda wave, values: write(wave, flush(values.astype(dtype, copy=False)))
    return lambda wave, values: write(wave, values.astype(dtype, copy=False))


def _bits_writer(decoder: Decoder, operand: Operand, kind: Kind, row: Row, to_high_half: bool) -> Writer:
    offset, width = _selection(decoder, "dst_sel", kind)
    rest = decoder.modifier("dst_unused") or "UNUSED_PRESERVE"
    if kind.bits == 16 and (row.keeps_high_half or decoder.target.is_gfx12):
        offset, width = 16 * to_high_half, 16
    if kind.bits >= 32 and width == 32:
        return decoder.rows_writer(operand, kind.words)
    decoder.instruction.places_result |= "dst_sel" in decoder.statement.modifiers and width < 32
    if rest == "UNUSED_PRESERVE" and width < 32:
        write_field = decoder.field_writer(operand, offset, width)
        return lambda wave, values: write_field(wave, bits_of(values))
    write, extends = decoder.rows_writer(operand, 1), rest == "UNUSED_SEXT"
    return lambda wave, values: write(wave, _extract(bits_of(values).astype(np.uint32), 0, width, extends) << offset)
