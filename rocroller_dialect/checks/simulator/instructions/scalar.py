"""Instructions of the scalar ALU."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arithmetic import bits_of, flush
from ..decoder import KINDS, Decoder, Execute, Kind, Unit, signed
from ..registers import EXEC
from ..syntax import Operand
from ..wave import JUNK_HALF, Wave
from . import floats
from .compare import FLOAT_PREDICATES, ORDERINGS

_Writer = Callable[[Wave, int], None]


class _Row(NamedTuple):
    """As a VALU row, on Python integers or, for floats, arrays of one.

    `scc` and `exec` are not written in the text. The result `nonzero` is not the function's: it sets SCC
    to whether the last of the others is not zero.
    """

    signature: str
    function: Callable[..., Any]

    def decode(self, decoder: Decoder) -> Execute:
        decoder.instruction.unit = Unit.SALU
        results, sources = (side.split() for side in self.signature.split("="))
        operands = iter(decoder.expect(sum(name in KINDS for name in results + sources)))
        words = KINDS[next(name for name in results + sources if name in KINDS)].words
        exec_mask = Operand(EXEC, words)

        def writer(name: str) -> _Writer:
            if name == "scc":
                return _set_scc
            return decoder.scalar_writer(exec_mask, words) if name == "exec" else _writer(decoder, next(operands), name)

        def reader(name: str) -> Callable[[Wave], Any]:
            if name == "scc":
                return lambda wave: wave.scc
            if name == "exec":
                return _reader(decoder, exec_mask, KINDS[f"u{32 * words}"])
            return _reader(decoder, decoder.operands[0] if name[0] == "@" else next(operands), KINDS[name.lstrip("@")])

        writers = [writer(name) for name in results if name != "nonzero"]
        readers = [reader(name) for name in sources]
        function, sets_nonzero, all_ones = self.function, "nonzero" in results, (1 << 32 * words) - 1

        def execute(wave: Wave) -> None:
            outcome = function(*[read(wave) for read in readers])
            values = outcome if len(writers) > 1 else (outcome,)
            for write, value in zip(writers, values):
                write(wave, value)
            if sets_nonzero:
                _set_scc(wave, values[-1] & all_ones)

        return execute


def _set_scc(wave: Wave, truth: int) -> None:
    wave.scc = 1 if truth else 0


def _reader(decoder: Decoder, operand: Operand, kind: Kind) -> Callable[[Wave], Any]:
    read, mask = decoder.scalar_reader(operand, kind), (1 << kind.bits) - 1
    if kind.letter == "i":
        return lambda wave: signed(read(wave), kind.bits)
    if kind.letter != "f":
        return read if kind.bits > 16 else lambda wave: read(wave) & mask
    sign = 1 << (kind.bits - 1)
    kept, flipped = mask - sign * operand.absolute, sign * operand.negated
    adjust = flush if decoder.flushes_f32 and kind.bits == 32 else np.asarray
    return lambda wave: adjust(np.array([read(wave) & kept ^ flipped], f"u{kind.bits // 8}").view(kind.dtype))


def _writer(decoder: Decoder, operand: Operand, name: str) -> _Writer:
    kind = KINDS[name]
    write = decoder.scalar_writer(operand, kind.words)
    if kind.letter != "f":
        return write
    adjust = flush if decoder.flushes_f32 and kind.bits == 32 else np.asarray
    # Only the transcendental unit defines the upper half of a 16-bit result.
    upper = JUNK_HALF << 16 if kind.bits == 16 and not decoder.name.startswith("v_s_") else 0
    return lambda wave, value: write(wave, bits_of(adjust(np.asarray(value).astype(kind.dtype))).item() | upper)


def _with_carry(total: int) -> tuple[int, bool]:
    return total, not 0 <= total < 2**32


def _with_overflow(total: int) -> tuple[int, bool]:
    return total, total != signed(total, 32)


def _extract_field(bits: int, is_signed: bool) -> Callable[[int, int], int]:
    def extract(value: int, control: int) -> int:
        shifted, width = value >> control % bits, control >> 16 & 127
        return signed(shifted, width) if is_signed else shifted & ((1 << width) - 1)

    return extract


def _shift_and_add(amount: int) -> _Row:
    return _Row("u32 scc = u32 u32", lambda a, b: _with_carry((a << amount) + b))


def _save_exec(t: str, combine: Callable[[int, int], int]) -> _Row:
    return _Row(f"{t} exec nonzero = {t} exec", lambda mask, old: (old, combine(mask, old)))


_LOGIC: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "nand": lambda a, b: ~(a & b),
    "nor": lambda a, b: ~(a | b),
    "xnor": lambda a, b: ~(a ^ b),
    "andn1": lambda a, b: ~a & b,
    "andn2": lambda a, b: a & ~b,
    "orn1": lambda a, b: ~a | b,
    "orn2": lambda a, b: a | ~b,
}


def _of_each_width(n: int) -> dict[str, _Row]:
    u, i = f"u{n}", f"i{n}"
    return {
        **{f"s_{name}_b{n}": _Row(f"{u} nonzero = {u} {u}", logic) for name, logic in _LOGIC.items()},
        **{f"s_{name}_saveexec_b{n}": _save_exec(u, logic) for name, logic in _LOGIC.items()},
        f"s_mov_b{n}": _Row(f"{u} = {u}", lambda a: a),
        f"s_cmov_b{n}": _Row(f"{u} = {u} @{u} scc", lambda a, old, scc: a if scc else old),
        f"s_cselect_b{n}": _Row(f"{u} = {u} {u} scc", lambda a, b, scc: a if scc else b),
        f"s_not_b{n}": _Row(f"{u} nonzero = {u}", operator.invert),
        f"s_lshl_b{n}": _Row(f"{u} nonzero = {u} u32", lambda a, by: a << by % n),
        f"s_lshr_b{n}": _Row(f"{u} nonzero = {u} u32", lambda a, by: a >> by % n),
        f"s_ashr_{i}": _Row(f"{i} nonzero = {i} u32", lambda a, by: a >> by % n),
        f"s_bfe_{u}": _Row(f"{u} nonzero = {u} u32", _extract_field(n, is_signed=False)),
        f"s_bfe_{i}": _Row(f"{i} nonzero = {i} u32", _extract_field(n, is_signed=True)),
        f"s_bfm_b{n}": _Row(f"{u} = u32 u32", lambda width, offset: ((1 << width % n) - 1) << offset % n),
        f"s_brev_b{n}": _Row(f"{u} = {u}", lambda a: int(f"{a:0{n}b}"[::-1], 2)),
        f"s_bitset0_b{n}": _Row(f"{u} = u32 @{u}", lambda bit, old: old & ~(1 << bit % n)),
        f"s_bitset1_b{n}": _Row(f"{u} = u32 @{u}", lambda bit, old: old | 1 << bit % n),
        f"s_bitcmp0_b{n}": _Row(f"scc = {u} u32", lambda a, bit: ~a >> bit % n & 1),
        f"s_bitcmp1_b{n}": _Row(f"scc = {u} u32", lambda a, bit: a >> bit % n & 1),
        f"s_bcnt0_i32_b{n}": _Row(f"u32 nonzero = {u}", lambda a: n - a.bit_count()),
        f"s_bcnt1_i32_b{n}": _Row(f"u32 nonzero = {u}", int.bit_count),
        f"s_ff1_i32_b{n}": _Row(f"u32 = {u}", lambda a: (a & -a).bit_length() - 1),
        f"s_flbit_i32_b{n}": _Row(f"u32 = {u}", lambda a: n - a.bit_length() if a else -1),
        "s_flbit_i32" + "_i64" * (n == 64): _Row(
            f"u32 = {i}", lambda a: -1 if a in (0, -1) else n - max(a, ~a).bit_length()
        ),
    }


def _comparisons() -> Iterator[tuple[str, _Row]]:
    for name, predicate in {**ORDERINGS, "lg": operator.ne}.items():
        for s in "ui":
            yield f"s_cmp_{name}_{s}32", _Row(f"scc = {s}32 {s}32", predicate)
            yield f"s_cmpk_{name}_{s}32", _Row(f"scc = {s}32 {s}16", predicate)
    yield "s_cmp_eq_u64", _Row("scc = u64 u64", operator.eq)
    yield "s_cmp_lg_u64", _Row("scc = u64 u64", operator.ne)
    for name, predicate in FLOAT_PREDICATES.items():
        for t in ("f16", "f32"):
            yield f"s_cmp_{name}_{t}", _Row(f"scc = {t} {t}", predicate)


def _like_vector(name: str) -> _Row:
    """A scalar float instruction, which means what the VALU's does."""
    signature, function, *_ = floats.ROWS[f"v_{name}"]
    return _Row(signature, function if signature[0] == "f" else lambda *values: function(*values).item())


_FLOAT_OPERATIONS = "add sub mul fmac fmaak fmamk min_num max_num minimum maximum ceil floor trunc rndne"
_FLOAT_CONVERSIONS = "f32_i32 f32_u32 i32_f32 u32_f32 f16_f32 f32_f16 pkrtz_f16_f32"

_ROWS = {
    **_of_each_width(32),
    **_of_each_width(64),
    **dict(_comparisons()),
    **{f"s_lshl{amount}_add_u32": _shift_and_add(amount) for amount in range(1, 5)},
    **{f"s_{name}_{t}": _like_vector(f"{name}_{t}") for name in _FLOAT_OPERATIONS.split() for t in ("f16", "f32")},
    **{f"s_cvt_{name}": _like_vector(f"cvt_{name}") for name in _FLOAT_CONVERSIONS.split()},
    **{f"s_min_{t}": _Row(f"{t} scc = {t} {t}", lambda a, b: (min(a, b), a < b)) for t in ("u32", "i32")},
    **{f"s_max_{t}": _Row(f"{t} scc = {t} {t}", lambda a, b: (max(a, b), a >= b)) for t in ("u32", "i32")},
    **{f"s_mul_hi_{t}": _Row(f"{t} = {t} {t}", lambda a, b: a * b >> 32) for t in ("u32", "i32")},
    "s_cvt_hi_f32_f16": _Row("f32 = u32", lambda a: np.uint16(a >> 16).view(np.float16)),
    "s_add_u32": _Row("u32 scc = u32 u32", lambda a, b: _with_carry(a + b)),
    "s_sub_u32": _Row("u32 scc = u32 u32", lambda a, b: _with_carry(a - b)),
    "s_addc_u32": _Row("u32 scc = u32 u32 scc", lambda a, b, carry: _with_carry(a + b + carry)),
    "s_subb_u32": _Row("u32 scc = u32 u32 scc", lambda a, b, borrow: _with_carry(a - b - borrow)),
    "s_add_i32": _Row("i32 scc = i32 i32", lambda a, b: _with_overflow(a + b)),
    "s_sub_i32": _Row("i32 scc = i32 i32", lambda a, b: _with_overflow(a - b)),
    "s_mul_i32": _Row("i32 = i32 i32", operator.mul),
    "s_add_u64": _Row("u64 = u64 u64", operator.add),
    "s_sub_u64": _Row("u64 = u64 u64", operator.sub),
    "s_mul_u64": _Row("u64 = u64 u64", operator.mul),
    "s_movk_i32": _Row("i32 = i16", lambda a: a),
    "s_cmovk_i32": _Row("i32 = i16 @i32 scc", lambda a, old, scc: a if scc else old),
    "s_addk_i32": _Row("i32 scc = i16 @i32", lambda a, b: _with_overflow(a + b)),
    "s_mulk_i32": _Row("i32 = i16 @i32", operator.mul),
    "s_abs_i32": _Row("i32 nonzero = i32", abs),
    "s_absdiff_i32": _Row("i32 nonzero = i32 i32", lambda a, b: abs(signed(a - b, 32))),
    "s_sext_i32_i8": _Row("i32 = i32", lambda a: signed(a, 8)),
    "s_sext_i32_i16": _Row("i32 = i32", lambda a: signed(a, 16)),
    "s_pack_ll_b32_b16": _Row("u32 = u32 u32", lambda a, b: a & 0xFFFF | b << 16),
    "s_pack_lh_b32_b16": _Row("u32 = u32 u32", lambda a, b: a & 0xFFFF | b >> 16 << 16),
    "s_pack_hl_b32_b16": _Row("u32 = u32 u32", lambda a, b: a >> 16 | b << 16),
    "s_pack_hh_b32_b16": _Row("u32 = u32 u32", lambda a, b: a >> 16 | b >> 16 << 16),
}


def _transcendental(decoder: Decoder) -> Execute:
    """`v_s_exp_f32` and its kin, for which the VALU works on scalar registers."""
    execute = _like_vector(decoder.name.removeprefix("v_s_")).decode(decoder)
    decoder.instruction.unit = Unit.VALU
    return execute


DECODERS: dict[str, Callable[[Decoder], Execute]] = {
    **{name: row.decode for name, row in _ROWS.items()},
    **{f"v_s_{name}_{t}": _transcendental for name in floats.TRANSCENDENTALS for t in ("f16", "f32")},
}
