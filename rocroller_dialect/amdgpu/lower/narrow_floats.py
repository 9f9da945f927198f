"""Between `f32` and the floats of 8 bits or fewer: by an instruction where there is one, and else in integers."""

import math

from ...core.datatypes import (
    BF6,
    BF8,
    BF8_FNUZ,
    BF16,
    E8M0,
    F16,
    F32,
    FP4,
    FP6,
    FP8,
    FP8_FNUZ,
    UI8,
    UI16,
    UI32,
    Type,
    vector,
)
from ...core.semantics.floats import FORMATS
from ...core.targets import Feature, Target
from ...graph.body import Body
from ...graph.expr import Expr, concatenate, constant, number, select
from ...graph.nodes import Element
from .fields import locate, word_at
from .instruction import instruction

_BYTE_NAMES = {"fnuz": {FP8_FNUZ: "fp8", BF8_FNUZ: "bf8"}, "ocp": {FP8: "fp8", BF8: "bf8"}, None: {}}
SIX_BIT_NAMES = {FP6: "fp6", BF6: "bf6"}
UNSCALED = number(1.0, F32)
LOW_BITS = "v_mov_b32"
"""Copies between a word and a float of 4 or 6 bits, which no integer matches in size. It is selected as nothing."""

_FRACTION_BITS, _BIAS = FORMATS[F32][:2]
_SIGN = 1 << 31


def byte_name(t: Type, target: Target) -> str | None:
    """What the target's instructions call an 8-bit float, if they have it."""
    return _BYTE_NAMES[target.fp8].get(t)


def _code(value: Expr) -> Expr:
    """The bits of a narrow float, as a word."""
    t = value.type
    if t.bits == 8:
        return value.reinterpret(UI8).convert(UI32)
    return instruction(LOW_BITS, UI32, value) & t.mask


def _from_code(code: Expr, t: Type) -> Expr:
    return code.convert(UI8).reinterpret(t) if t.bits == 8 else instruction(LOW_BITS, t, code)


def _widen_nibble(value: Expr) -> Expr:
    """The instruction converts both halves of any byte of a word, so neighbours share it."""
    source, offset = locate(value, 4)
    word = None if offset % 4 else word_at(source, offset)
    place = offset % 32 // 4 if word else 0
    selector = (place >> 1 & 1, place >> 2, 0)
    pair = instruction("v_cvt_scalef32_pk_f32_fp4", vector(2, F32), word or value, UNSCALED, op_sel=selector)
    return pair.element(place & 1)


def widen(value: Expr, target: Target) -> Expr:
    """A narrow float as an `f32`."""
    t = value.type
    if name := byte_name(t, target):
        return instruction(f"v_cvt_f32_{name}", F32, value)
    if target.has(Feature.SCALED_CONVERTS):
        if t is FP4:
            return _widen_nibble(value)
        if t in SIX_BIT_NAMES and isinstance(value, Element) and value.source.type.count == 32:
            mnemonic = f"v_cvt_scalef32_pk32_f32_{SIX_BIT_NAMES[t]}"
            return instruction(mnemonic, vector(32, F32), value.source, UNSCALED).element(value.index)
    code, form = _code(value), FORMATS[t]
    if t is BF8:
        return (code << 8).convert(UI16).reinterpret(F16).convert(F32)
    magnitude = code & t.mask >> 1
    if t is E8M0:
        plain = (code << _FRACTION_BITS).apply("max", 1 << (_FRACTION_BITS - 1)).reinterpret(F32)
    else:
        # With the fields in their places, only the bias is wrong, for subnormals too.
        placed = magnitude << (_FRACTION_BITS - form.fraction_bits) | code << (32 - t.bits) & _SIGN
        plain = placed.reinterpret(F32) * number(2.0 ** (_BIAS - form.bias), F32)
    if form.nan is None:
        return plain
    return select((magnitude if t is FP8 else code).compare("eq", form.nan), number(math.nan, F32), plain)


def without_nan(value: Expr) -> Expr:
    return select(value.compare("eq", value), value, 0)


def narrow(value: Expr, t: Type, target: Target) -> Expr:
    """An `f32` rounded to a narrow float."""
    if name := byte_name(t, target):
        return instruction(f"v_cvt_pk_{name}_f32", t, value, value)
    if t is FP4 and target.has(Feature.SCALED_CONVERTS):
        return instruction("v_cvt_scalef32_pk_fp4_f32", t, without_nan(value), without_nan(value), UNSCALED)
    bits, form = value.reinterpret(UI32), FORMATS[t]
    if t is E8M0:
        return _from_code(_nearest_power_of_two(bits), t)
    magnitude, dropped, least_normal = bits & ~_SIGN, _FRACTION_BITS - form.fraction_bits, _BIAS + 1 - form.bias
    rebiased = magnitude - ((least_normal - 1) << _FRACTION_BITS)
    normal = (rebiased + ((1 << (dropped - 1)) - 1) + (bits >> dropped & 1)) >> dropped
    # The last place of this number is the least subnormal, so adding it rounds.
    anchor = constant((least_normal + dropped) << _FRACTION_BITS, F32)
    subnormal = (value.apply("abs") + anchor).reinterpret(UI32) - anchor.reinterpret(UI32)
    return _finish(select(magnitude.compare("lt", least_normal << _FRACTION_BITS), subnormal, normal), value, t)


def narrow_six_bit_blocks(body: Body, target: Target) -> None:
    """The instruction for 6-bit floats converts 32 at once, so it must be found before they are lowered one by one."""

    def block(whole: Expr) -> Expr | None:
        t = whole.args[0].type if whole.op == "concatenate" and len(whole.args) == 32 else F32
        if t not in SIX_BIT_NAMES or any(part.op != "convert" or part.type is not t for part in whole.args):
            return None
        if not all(part.args[0].type in (F16, BF16, F32) for part in whole.args):
            return None
        values = [without_nan(part.args[0].convert(F32)) for part in whole.args]
        even, odd = (concatenate(values[start::2], vector(16, F32)) for start in (0, 1))
        return instruction(f"v_cvt_scalef32_2xpk16_{SIX_BIT_NAMES[t]}_f32", whole.type, even, odd, UNSCALED)

    if target.has(Feature.SCALED_CONVERTS) and any(expr.type in SIX_BIT_NAMES for expr in body.nodes()):
        body.map(block)


def narrow_stochastically(value: Expr, seed: Expr, t: Type, target: Target) -> Expr:
    if name := byte_name(t, target):
        return instruction(f"v_cvt_sr_{name}_f32", t, value, seed)
    form, magnitude = FORMATS[t], value.reinterpret(UI32) & ~_SIGN
    dropped, least_normal = _FRACTION_BITS - form.fraction_bits, _BIAS + 1 - form.bias
    exponent = (magnitude >> _FRACTION_BITS).apply("min", least_normal)
    shift = (exponent.like(least_normal) - exponent).apply("min", 31)
    aligned = (magnitude - ((exponent - 1) << _FRACTION_BITS)) >> shift
    return _finish((aligned + (seed >> (32 - dropped))) >> dropped, value, t)


def _nearest_power_of_two(bits: Expr) -> Expr:
    """The E8M0 code. Zero and negative numbers have none, and become NaN."""
    half = 1 << (_FRACTION_BITS - 1)
    code = select(bits.compare("ge", 3 * half // 2), (bits + half) >> _FRACTION_BITS, 0)
    return select((bits - 1).compare("lt", FORMATS[F32].largest), code, FORMATS[E8M0].largest + 1)


def _finish(magnitude: Expr, value: Expr, t: Type) -> Expr:
    """A rounded magnitude with the sign of `value`, and with overflow and NaN as `t` has them."""
    form, sign = FORMATS[t], value.reinterpret(UI32) >> 31 << (t.bits - 1)
    # In every 8-bit type, the code after the largest is what an overflow becomes.
    code = magnitude.apply("min", form.largest + (form.nan is not None)) | sign
    if form.nan == 1 << (t.bits - 1):
        code = select(magnitude.compare("ne", 0), code, 0)
    if form.nan != form.largest + 1:
        code = select(value.compare("eq", value), code, form.nan or 0)
    return _from_code(code, t)
