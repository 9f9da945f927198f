"""Conversions to and from the 8-, 6- and 4-bit floats."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..decoder import KINDS, Decoder, Execute, Reader, Writer
from ..formats import pack, unpack, width_of
from ..registers import VGPR
from ..syntax import Operand
from ..wave import Array, Wave
from .vector import source_reader


class _Conversion(NamedTuple):
    """Converts `elements` values a lane.

    The operands are the result, `inputs` sources, which are interleaved, and as needed a seed and a scale.
    A scale's exponent multiplies what is widened, and divides what is narrowed.
    """

    result: str
    source: str
    elements: int
    inputs: int = 1
    scaled: bool = False
    stochastic: bool = False

    def decode(self, decoder: Decoder) -> Execute:
        destination, *operands = decoder.expect(1 + self.inputs + self.stochastic + self.scaled)
        target, share = decoder.target, self.elements // self.inputs
        readers = [self._reader(decoder, index, operands[index]) for index in range(self.inputs)]
        read_seed = decoder.bits_reader(operands[self.inputs]) if self.stochastic else None
        read_scale = source_reader(decoder, 2, operands[-1], KINDS["b32"]) if self.scaled else None
        write = self._writer(decoder, destination)
        widens = width_of(self.result) > width_of(self.source)
        decoder.instruction.narrows = self.result in ("fp8", "bf8", "fp4")
        decoder.instruction.flaw = self._flaw(decoder, operands)

        def execute(wave: Wave) -> None:
            parts = [unpack(read(wave), self.source, target)[:, :share] for read in readers]
            values = np.stack(parts, axis=2).reshape(wave.lanes, -1)
            if read_scale is not None:
                scales = scale_factors(read_scale(wave) >> 23)[:, None]
                values = values * scales if widens else values / scales
            seeds = None if read_seed is None else read_seed(wave)[:, None]
            write(wave, pack(values, self.result, target, seeds))

        return execute

    def _flaw(self, decoder: Decoder, operands: list[Operand]) -> str | None:
        target, (mnemonic, _, modifiers, _) = decoder.target.name, decoder.statement
        has_four_bytes = not (mnemonic.endswith(("_e64", "_sdwa")) or "src0_sel" in modifiers)
        if target == "gfx942" and self.elements == 1 and self.result == "f32" and has_four_bytes:
            return "on gfx942, the 4-byte encoding of this conversion is unreliable: use SDWA, with src0_sel"
        sources = operands[: self.inputs + self.stochastic]
        if target == "gfx950" and decoder.instruction.narrows and any(source.first < VGPR for source in sources):
            return "on gfx950, a narrowing to fp8 or fp4 takes its values and its seed from VGPRs only"
        return None

    def _reader(self, decoder: Decoder, index: int, operand: Operand) -> Reader:
        bits = width_of(self.source) * self.elements // self.inputs
        if bits > 32:
            return decoder.rows_reader(operand, bits // 32)
        op_sel = decoder.flags("op_sel")
        if bits == 8 and not self.stochastic:
            part = decoder.number("byte_sel") % 4 | op_sel[0] | op_sel[1] << 1
        else:
            part = op_sel[0] if bits == 16 else 0
        read = source_reader(decoder, index, operand, KINDS["b32"])
        return lambda wave: (read(wave) >> bits * part)[:, None]

    def _writer(self, decoder: Decoder, operand: Operand) -> Writer:
        bits = width_of(self.result) * self.elements
        if bits >= 32:
            return decoder.rows_writer(operand, bits // 32)
        op_sel = decoder.flags("op_sel")
        if bits == 8:
            part = decoder.number("byte_sel") % 4 | op_sel[2] | op_sel[3] << 1
        else:
            part = op_sel[len(decoder.operands) - 1] | operand.high_half
        write = decoder.field_writer(operand, bits * part, bits)
        return lambda wave, rows: write(wave, rows[:, 0])


def scale_factors(exponents: Array) -> Array:
    """The value of the E8M0 in the low byte of each number."""
    byte = (exponents & 255).astype(np.int32)
    return np.where(byte == 255, np.nan, np.ldexp(1.0, byte - 127))


def _conversions() -> Iterator[tuple[str, _Conversion]]:
    for byte in ("fp8", "bf8"):
        yield f"f32_{byte}", _Conversion("f32", byte, 1)
        yield f"pk_f32_{byte}", _Conversion("f32", byte, 2)
        yield f"pk_{byte}_f32", _Conversion(byte, "f32", 2, inputs=2)
        yield f"sr_{byte}_f32", _Conversion(byte, "f32", 1, stochastic=True)
    for wide in ("f32", "f16", "bf16"):
        inputs = 2 if wide == "f32" else 1
        for byte in ("fp8", "bf8"):
            yield f"scalef32_{wide}_{byte}", _Conversion(wide, byte, 1, scaled=True)
            yield f"scalef32_sr_{byte}_{wide}", _Conversion(byte, wide, 1, scaled=True, stochastic=True)
        for narrow in ("fp8", "bf8", "fp4"):
            yield f"scalef32_pk_{wide}_{narrow}", _Conversion(wide, narrow, 2, scaled=True)
            yield f"scalef32_pk_{narrow}_{wide}", _Conversion(narrow, wide, 2, inputs, scaled=True)
        for six in ("fp6", "bf6"):
            yield f"scalef32_pk32_{wide}_{six}", _Conversion(wide, six, 32, scaled=True)
            layout = "2xpk16" if wide == "f32" else "pk32"
            yield f"scalef32_{layout}_{six}_{wide}", _Conversion(six, wide, 32, inputs, scaled=True)


DECODERS: dict[str, Callable[[Decoder], Execute]] = {
    f"v_cvt_{name}": conversion.decode for name, conversion in _conversions()
}
