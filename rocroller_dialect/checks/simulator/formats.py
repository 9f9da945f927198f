"""Float formats that NumPy lacks, and dense packing of their codes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .program import Target
from .wave import Array


@dataclass(frozen=True)
class Format:
    """A binary float. Codes above `largest`, signs aside, are `infinity` or NaN."""

    bits: int
    mantissa_bits: int
    bias: int
    largest: int
    nan: int | None = None
    """The code that a NaN becomes. A format without one saturates."""
    infinity: int | None = None

    @property
    def sign(self) -> int:
        return 1 << (self.bits - 1)

    @cached_property
    def values(self) -> Array:
        """The float64 that each code stands for."""
        codes = np.arange(self.sign)
        exponent, mantissa = np.divmod(codes, 1 << self.mantissa_bits)
        significand = mantissa + ((exponent > 0) << self.mantissa_bits)
        magnitudes = np.ldexp(significand.astype(float), np.maximum(exponent, 1) - self.bias - self.mantissa_bits)
        magnitudes[codes > self.largest] = np.nan
        if self.infinity is not None:
            magnitudes[self.infinity] = np.inf
        values = np.concatenate([magnitudes, -magnitudes])
        if self.nan is not None:
            values[self.nan] = np.nan
        return values

    def encode(self, values: Array, seeds: Array | None = None) -> Array:
        """The nearest codes, with ties to even; or with `seeds`, stochastic rounding from float32."""
        finite = np.isfinite(values)
        magnitude = np.where(finite, np.abs(values), 0).astype(np.float64)
        lowest = 1 - self.bias
        exponent = np.frexp(np.maximum(magnitude, 2.0**lowest))[1] - 1
        steps = np.ldexp(magnitude, self.mantissa_bits - exponent)
        if seeds is None:
            steps = np.rint(steps)
        else:
            dropped = 23 - self.mantissa_bits
            steps = (np.floor(np.ldexp(steps, dropped)) + (seeds >> (32 - dropped))) // 2**dropped
        codes = ((exponent - lowest) << self.mantissa_bits) + steps.astype(np.int64)
        codes = np.where(finite & (codes <= self.largest), codes, self.infinity or self.nan or self.largest)
        codes = np.where(np.isnan(values), self.nan or self.largest, codes)
        has_sign = np.signbit(values) & ((codes != 0) | (self.nan != self.sign))
        return np.asarray(codes | has_sign * self.sign, np.uint32)


_FORMATS = {
    "f16": Format(16, 10, 15, largest=0x7BFF, nan=0x7E00, infinity=0x7C00),
    "bf16": Format(16, 7, 127, largest=0x7F7F, nan=0x7FC0, infinity=0x7F80),
    "fp8": Format(8, 3, 7, largest=0x7E, nan=0x7F),
    "bf8": Format(8, 2, 15, largest=0x7B, nan=0x7E, infinity=0x7C),
    "fp6": Format(6, 3, 1, largest=0x1F),
    "bf6": Format(6, 2, 3, largest=0x1F),
    "fp4": Format(4, 1, 1, largest=0x7),
}
_FNUZ = {"fp8": Format(8, 3, 8, largest=0x7F, nan=0x80), "bf8": Format(8, 2, 16, largest=0x7F, nan=0x80)}
BF16 = _FORMATS["bf16"]


def format_named(name: str, target: Target) -> Format:
    """What a part of a mnemonic, such as `fp8`, means on a target."""
    return _FNUZ[name] if target.name == "gfx942" and name in _FNUZ else _FORMATS[name]


def width_of(name: str) -> int:
    """The bits of a type that a mnemonic names."""
    return int(name.lstrip("bfipu"))


def unpack(rows: Array, name: str, target: Target) -> Array:
    """The floats, as float64, that lie densely in each row of registers."""
    if name in ("f32", "f64"):
        return rows.view(f"f{width_of(name) // 8}").astype(np.float64)
    width = width_of(name)
    if width % 8 == 0:
        return np.asarray(format_named(name, target).values[rows.view(f"u{width // 8}")])
    bits = np.unpackbits(rows.view(np.uint8), axis=1, bitorder="little").reshape(len(rows), -1, width)
    return np.asarray(format_named(name, target).values[bits @ (1 << np.arange(width))])


def pack(values: Array, name: str, target: Target, seeds: Array | None = None) -> Array:
    """Each row of floats, rounded and laid densely in a row of registers, with zeros after the last."""
    if name in ("f32", "f64"):
        return np.ascontiguousarray(values, f"f{width_of(name) // 8}").view(np.uint32)
    codes = format_named(name, target).encode(values, seeds)
    bits = (codes[:, :, None] >> np.arange(width_of(name)) & 1).reshape(len(values), -1)
    padded = np.zeros((len(values), -(-bits.shape[1] // 32) * 32), np.uint8)
    padded[:, : bits.shape[1]] = bits
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint32)
