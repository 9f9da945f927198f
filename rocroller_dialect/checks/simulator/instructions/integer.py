"""VALU instructions on integers and bits."""

import operator
from collections.abc import Callable

import numpy as np

from ..wave import Array
from .vector import Row


def _wide(values: Array) -> Array:
    return values.astype(np.int64)


def _low24(values: Array) -> Array:
    """The low 24 bits, extended by the sign of the type."""
    return _wide(values << 8 >> 8)


def _with_carry(total: Array) -> tuple[Array, Array]:
    return total, total >> 32 != 0


def _multiply_add_64(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """`a * b + c`, and bit 64 of it."""
    product = a.astype(c.dtype) * b
    total = product + c
    carry = total.view(np.uint64) < c.view(np.uint64)
    return total, carry ^ (product < 0) ^ (c < 0)


def _amount(amounts: Array, values: Array) -> Array:
    return (amounts & (8 * values.itemsize - 1)).astype(values.dtype)


def _extract_field(values: Array, offset: Array, width: Array) -> Array:
    size = 1 << _wide(width & 31)
    field = values >> _amount(offset, values) & size - 1
    return np.asarray(field - 2 * (field & size >> 1) if values.dtype == np.int32 else field)


def _joined(high: Array, low: Array) -> Array:
    return np.asarray(high.astype(np.uint64) << 32 | low)


def _permute_bytes(high: Array, low: Array, selectors: Array) -> Array:
    data = _joined(high, low).view(np.uint8).reshape(-1, 8)
    signs = (data[:, 1::2] >> 7) * np.uint8(255)
    choices = np.hstack([data, signs, np.zeros_like(data[:, :1]), np.full_like(data[:, :1], 255)])
    indices = np.minimum(selectors.copy().view(np.uint8).reshape(-1, 4), 13)
    return np.take_along_axis(choices, indices, axis=1).view(np.uint32)[:, 0]


def _leading_zeros(values: Array) -> Array:
    return np.where(values == 0, -1, 32 - np.frexp(values)[1])


def _reverse_bits(values: Array) -> Array:
    return np.packbits(np.unpackbits(values.byteswap().view(np.uint8)), bitorder="little").view(np.uint32)


def _count_lanes_below(first_lane: int) -> Callable[[Array, Array], Array]:
    def count(mask: Array, addend: Array) -> Array:
        below = (1 << (np.arange(len(mask)) - first_lane).clip(0, 32)) - 1
        return np.asarray(np.bitwise_count(mask & below) + addend)

    return count


def _median(a: Array, b: Array, c: Array) -> Array:
    return np.asarray(np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c)))


def _shift_and_pack(low: int, high: int) -> Callable[[Array, Array, Array], Array]:
    return lambda a, b, n: (a >> (n & 31)).clip(low, high) & 255 | (b >> (n & 31)).clip(low, high) << 8


def _pack_saturated(low: int, high: int) -> Callable[[Array, Array], Array]:
    return lambda a, b: a.clip(low, high) & 0xFFFF | b.clip(low, high) << 16


def _unary(function: Callable[..., Array]) -> Row:
    return Row("u32 = u32", function)


def _binary(function: Callable[..., Array]) -> Row:
    return Row("u32 = u32 u32", function)


def _ternary(function: Callable[..., Array]) -> Row:
    return Row("u32 = u32 u32 u32", function)


def _of_each_type(t: str) -> dict[str, Row]:
    two, three = f"{t} = {t} {t}", f"{t} = {t} {t} {t}"
    return {
        f"v_add_{t}": Row(two, operator.add, saturates=True, keeps_high_half=t == "i16"),
        f"v_sub_{t}": Row(two, operator.sub, saturates=True, keeps_high_half=t == "i16"),
        f"v_subrev_{t}": Row(two, lambda a, b: b - a, saturates=True),
        f"v_min_{t}": Row(two, np.minimum),
        f"v_max_{t}": Row(two, np.maximum),
        f"v_min3_{t}": Row(three, lambda a, b, c: np.minimum(np.minimum(a, b), c), keeps_high_half=True),
        f"v_max3_{t}": Row(three, lambda a, b, c: np.maximum(np.maximum(a, b), c), keeps_high_half=True),
        f"v_med3_{t}": Row(three, _median, keeps_high_half=True),
        f"v_minmax_{t}": Row(three, lambda a, b, c: np.maximum(np.minimum(a, b), c)),
        f"v_maxmin_{t}": Row(three, lambda a, b, c: np.minimum(np.maximum(a, b), c)),
    }


def _products(s: str) -> dict[str, Row]:
    """The multiplications of one sign, `u` or `i`."""
    two, halves = f"{s}32 = {s}32 {s}32", f"{s}16 = {s}16 {s}16 {s}16"
    return {
        f"v_mul_hi_{s}32": Row(two, lambda a, b: _wide(a) * b >> 32),
        f"v_mul_{s}32_{s}24": Row(two, lambda a, b: _low24(a) * _low24(b)),
        f"v_mul_hi_{s}32_{s}24": Row(two, lambda a, b: _low24(a) * _low24(b) >> 32),
        f"v_mad_{s}32_{s}24": Row(f"{two} {s}32", lambda a, b, c: _low24(a) * _low24(b) + c),
        f"v_mad_{s}32_{s}16": Row(f"{s}32 = {s}16 {s}16 {s}32", lambda a, b, c: _wide(a) * b + c, saturates=True),
        f"v_mad_{s}16": Row(halves, lambda a, b, c: a * b + c, saturates=True, keeps_high_half=True),
        f"v_mad_legacy_{s}16": Row(halves, lambda a, b, c: a * b + c, saturates=True),
        f"v_mad_{s}64_{s}32": Row(f"{s}64 mask = {s}32 {s}32 {s}64", _multiply_add_64),
    }


def _of_each_width(n: int) -> dict[str, Row]:
    amount, two = f"u{min(n, 32)}", f"u{n} = u{n} u{n}"
    return {
        f"v_mov_b{n}": Row(f"u{n} = u{n}", lambda a: a),
        f"v_lshlrev_b{n}": Row(f"u{n} = {amount} u{n}", lambda by, a: a << _amount(by, a)),
        f"v_lshrrev_b{n}": Row(f"u{n} = {amount} u{n}", lambda by, a: a >> _amount(by, a)),
        f"v_ashrrev_i{n}": Row(f"i{n} = {amount} i{n}", lambda by, a: a >> _amount(by, a)),
        f"v_and_b{n}": Row(two, operator.and_),
        f"v_or_b{n}": Row(two, operator.or_),
        f"v_xor_b{n}": Row(two, operator.xor),
        f"v_not_b{n}": Row(f"u{n} = u{n}", operator.invert),
        f"v_mul_lo_u{n}": Row(two, operator.mul),
        f"v_cndmask_b{n}": Row(f"b{n} = b{n} b{n} mask", lambda a, b, mask: np.where(mask, b, a)),
    }


_CARRY_OUT, _CARRY_THROUGH = "u32 mask = u32 u32", "u32 mask = u32 u32 mask"

ROWS = {
    **{name: row for t in ("u16", "i16", "u32", "i32") for name, row in _of_each_type(t).items()},
    **{name: row for n in (16, 32, 64) for name, row in _of_each_width(n).items()},
    **_products("u"),
    **_products("i"),
    "v_add_co_u32": Row(_CARRY_OUT, lambda a, b: _with_carry(_wide(a) + b)),
    "v_sub_co_u32": Row(_CARRY_OUT, lambda a, b: _with_carry(_wide(a) - b)),
    "v_subrev_co_u32": Row(_CARRY_OUT, lambda a, b: _with_carry(_wide(b) - a)),
    "v_addc_co_u32": Row(_CARRY_THROUGH, lambda a, b, carry: _with_carry(_wide(a) + b + carry)),
    "v_subb_co_u32": Row(_CARRY_THROUGH, lambda a, b, borrow: _with_carry(_wide(a) - b - borrow)),
    "v_subbrev_co_u32": Row(_CARRY_THROUGH, lambda a, b, borrow: _with_carry(_wide(b) - a - borrow)),
    # A shift beyond 4 assembles, and acts as 0.
    "v_lshl_add_u64": Row("u64 = u64 u32 u64", lambda a, n, b: (a << np.where(n & 7 > 4, 0, n & 7)) + b),
    "v_add3_u32": _ternary(lambda a, b, c: a + b + c),
    "v_lshl_add_u32": _ternary(lambda a, n, b: (a << (n & 31)) + b),
    "v_add_lshl_u32": _ternary(lambda a, b, n: (a + b) << (n & 31)),
    "v_lshl_or_b32": _ternary(lambda a, n, b: a << (n & 31) | b),
    "v_and_or_b32": _ternary(lambda a, b, c: a & b | c),
    "v_or3_b32": _ternary(lambda a, b, c: a | b | c),
    "v_xor3_b32": _ternary(lambda a, b, c: a ^ b ^ c),
    "v_xad_u32": _ternary(lambda a, b, c: (a ^ b) + c),
    "v_sad_u32": _ternary(lambda a, b, c: np.maximum(a, b) - np.minimum(a, b) + c),
    "v_bfi_b32": _ternary(lambda mask, a, b: mask & a | ~mask & b),
    "v_bfe_u32": _ternary(_extract_field),
    "v_bfe_i32": Row("i32 = i32 u32 u32", _extract_field),
    "v_perm_b32": _ternary(_permute_bytes),
    "v_alignbit_b32": _ternary(lambda high, low, n: _joined(high, low) >> (n & 31)),
    "v_alignbyte_b32": _ternary(lambda high, low, n: _joined(high, low) >> 8 * (n & 3)),
    "v_xnor_b32": _binary(lambda a, b: ~(a ^ b)),
    "v_bfm_b32": _binary(lambda width, offset: ((1 << (width & 31)) - 1) << (offset & 31)),
    "v_bcnt_u32_b32": _binary(lambda a, b: np.bitwise_count(a) + b),
    "v_mbcnt_lo_u32_b32": _binary(_count_lanes_below(0)),
    "v_mbcnt_hi_u32_b32": _binary(_count_lanes_below(32)),
    "v_cvt_pk_u16_u32": _binary(_pack_saturated(0, 0xFFFF)),
    "v_cvt_pk_i16_i32": Row("i32 = i32 i32", _pack_saturated(-0x8000, 0x7FFF)),
    "v_ashr_pk_u8_i32": Row("u16 = i32 i32 u32", _shift_and_pack(0, 255), keeps_high_half=True),
    "v_ashr_pk_i8_i32": Row("u16 = i32 i32 u32", _shift_and_pack(-128, 127), keeps_high_half=True),
    "v_cvt_u32_u16": Row("u32 = u16", lambda a: a),
    "v_cvt_i32_i16": Row("i32 = i16", lambda a: a),
    "v_bfrev_b32": _unary(_reverse_bits),
    "v_ffbh_u32": _unary(_leading_zeros),
    "v_ffbh_i32": Row("i32 = i32", lambda a: _leading_zeros(a ^ a >> 31)),
    "v_ffbl_b32": _unary(lambda a: np.frexp(a & -a)[1] - 1),
    "v_prng_b32": _unary(lambda a: a << 1 ^ (a >> 31) * 197),
    **{f"v_accvgpr_{move}_b32": _unary(lambda a: a) for move in ("read", "write", "mov")},
}
