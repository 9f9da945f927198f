"""How an immediate is encoded: as an inline constant, which is free, or as a 32-bit literal."""

import struct

from .opcodes import Kind

_INLINE_FLOATS = (0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0)


def _float_names(code: str) -> dict[int, str]:
    return {int.from_bytes(struct.pack(f">{code}", value)): str(value) for value in _INLINE_FLOATS}


_HALF, _SINGLE, _DOUBLE = map(_float_names, "efd")
_FLOATS = {"f16": _HALF, "pkf16": _HALF, "b32": _SINGLE, "i32": _SINGLE, "f32": _SINGLE}
_FLOATS |= dict.fromkeys(("b64", "i64", "f64"), _DOUBLE)


def inline_name(bits: int, kind: Kind, *, floats: bool = True) -> str | None:
    """How the inline constant with these bits is written, if the operand can be one."""
    if bits == 0 and kind.vgpr and kind.sgpr:
        return "0"
    if not kind.inline or (kind.bits > 64 and bits):
        return None
    if bits <= 64:
        return str(bits)
    if -16 <= (negative := bits - (1 << kind.bits)) < 0:
        return str(negative)
    return _FLOATS[kind.number].get(bits) if floats and kind.number in _FLOATS else None


def literal(bits: int, kind: Kind) -> int | None:
    """The 32-bit literal that stands for these bits, if one does."""
    if not kind.literal or kind.bits > 64:
        return None
    if kind.number == "f64":
        return None if bits & 0xFFFFFFFF else bits >> 32
    return bits if bits < (2**31 if kind.number == "i64" else 2**32) else None
