"""VALU instructions on f16, bf16, f32 and f64."""

import operator
from collections.abc import Callable

import numpy as np

from .. import division
from ..arithmetic import approximate, bits_of, extremum, flush, fma, ldexp, to_f16_toward_zero, to_integer
from ..decoder import KINDS
from ..formats import BF16
from ..wave import Array
from .vector import Row

TRANSCENDENTALS: dict[str, Callable[[Array], Array]] = {
    "rcp": lambda a: 1 / a,
    "rsq": lambda a: 1 / np.sqrt(a),
    "sqrt": np.sqrt,
    "exp": np.exp2,
    "log": np.log2,
    "sin": lambda turns: np.sin(2 * np.pi * np.fmod(turns, 1)),
    "cos": lambda turns: np.cos(2 * np.pi * np.fmod(turns, 1)),
}


def _fraction(values: Array) -> Array:
    return np.asarray(np.minimum(values - np.floor(values), 1 - np.finfo(values.dtype).epsneg))


def _unfused(a: Array, b: Array, c: Array) -> Array:
    """The old multiply-add, which rounds twice and knows no subnormals."""
    return flush(flush(flush(a) * flush(b)) + flush(c))


def _pair(low: Array, high: Array) -> Array:
    return bits_of(low).astype(np.uint32) | bits_of(high).astype(np.uint32) << 16


def _extrema(t: str, low_name: str, high_name: str, suffix: str, spreads: str) -> dict[str, Row]:
    low, high = extremum(False, spreads), extremum(True, spreads)

    def median(a: Array, b: Array, c: Array) -> Array:
        has_nan = np.isnan(a) | np.isnan(b) | np.isnan(c)
        return np.where(has_nan, low(low(a, b), c), high(low(a, b), low(high(a, b), c)))

    of_three: dict[str, Callable[..., Array]] = {
        f"{low_name}3": lambda a, b, c: low(low(a, b), c),
        f"{high_name}3": lambda a, b, c: high(high(a, b), c),
        f"{low_name}{high_name}": lambda a, b, c: high(low(a, b), c),
        f"{high_name}{low_name}": lambda a, b, c: low(high(a, b), c),
        **({} if spreads == "all" else {"med3": median}),
    }
    return {
        f"v_{low_name}{suffix}_{t}": Row(f"{t} = {t} {t}", low),
        f"v_{high_name}{suffix}_{t}": Row(f"{t} = {t} {t}", high),
        **{
            f"v_{name}{suffix}_{t}": Row(f"{t} = {t} {t} {t}", function, keeps_high_half=True)
            for name, function in of_three.items()
        },
    }


def _of_each_type(t: str) -> dict[str, Row]:
    one, two, three = f"{t} = {t}", f"{t} = {t} {t}", f"{t} = {t} {t} {t}"
    exponent = "i16" if t == "f16" else "i32"
    return {
        **_extrema(t, "min", "max", "", spreads="signalling"),
        **_extrema(t, "min", "max", "_num", spreads="none"),
        **_extrema(t, "minimum", "maximum", "", spreads="all"),
        **{f"v_{name}_{t}": Row(one, approximate(function)) for name, function in TRANSCENDENTALS.items()},
        f"v_add_{t}": Row(two, operator.add),
        f"v_sub_{t}": Row(two, operator.sub),
        f"v_subrev_{t}": Row(two, lambda a, b: b - a),
        f"v_mul_{t}": Row(two, operator.mul),
        f"v_fma_{t}": Row(three, fma, keeps_high_half=True),
        f"v_fmac_{t}": Row(f"{two} @{t}", fma),
        f"v_fmaak_{t}": Row(three, fma),
        f"v_fmamk_{t}": Row(three, fma),
        f"v_trunc_{t}": Row(one, np.trunc),
        f"v_floor_{t}": Row(one, np.floor),
        f"v_ceil_{t}": Row(one, np.ceil),
        f"v_rndne_{t}": Row(one, np.rint),
        f"v_fract_{t}": Row(one, _fraction),
        f"v_ldexp_{t}": Row(f"{one} {exponent}", ldexp),
        f"v_frexp_mant_{t}": Row(one, lambda a: np.frexp(a)[0]),
        f"v_frexp_exp_{exponent}_{t}": Row(f"{exponent} = {t}", lambda a: np.frexp(a)[1] * np.isfinite(a)),
        f"v_div_fixup_{t}": Row(three, division.fix_up, keeps_high_half=True),
    }


def _conversions(wide: str, other: str) -> dict[str, Row]:
    """Both ways between a float and another type. Writing a result casts it, which rounds to nearest."""
    back = (lambda a: a) if other[0] == "f" else to_integer(KINDS[other].dtype.type)
    return {
        f"v_cvt_{wide}_{other}": Row(f"{wide} = {other}", lambda a: a),
        f"v_cvt_{other}_{wide}": Row(f"{other} = {wide}", back),
    }


def _byte(index: int) -> Row:
    return Row("f32 = u32", lambda a: a >> 8 * index & 255)


_CONVERTIBLE = {"f16": ("u16", "i16"), "f32": ("u32", "i32", "f16"), "f64": ("u32", "i32", "f32")}

ROWS = {
    **{name: row for t in _CONVERTIBLE for name, row in _of_each_type(t).items()},
    **{
        name: row
        for wide, others in _CONVERTIBLE.items()
        for other in others
        for name, row in _conversions(wide, other).items()
    },
    **{f"v_div_scale_{t}": Row(f"{t} mask = {t} {t} {t}", division.scale) for t in ("f32", "f64")},
    **{f"v_div_fmas_{t}": Row(f"{t} = {t} {t} {t} vcc", division.fma_and_scale_back) for t in ("f32", "f64")},
    **{f"v_{name}_f32": Row("f32 = f32 f32 f32", _unfused) for name in ("mad", "madak", "madmk")},
    **{f"v_cvt_f32_ubyte{index}": _byte(index) for index in range(4)},
    "v_mac_f32": Row("f32 = f32 f32 @f32", _unfused),
    "v_fma_legacy_f16": Row("f16 = f16 f16 f16", fma),
    "v_rcp_iflag_f32": Row("f32 = f32", approximate(TRANSCENDENTALS["rcp"])),
    "v_pack_b32_f16": Row("u32 = f16 f16", _pair),
    "v_cvt_pk_f16_f32": Row("u32 = f32 f32", lambda a, b: _pair(a.astype(np.float16), b.astype(np.float16))),
    "v_cvt_pkrtz_f16_f32": Row("u32 = f32 f32", lambda a, b: _pair(*map(to_f16_toward_zero, (a, b)))),
    "v_cvt_pk_bf16_f32": Row("u32 = f32 f32", lambda a, b: _pair(BF16.encode(a), BF16.encode(b))),
    "v_cvt_f32_bf16": Row("u32 = b16", lambda a: a.astype(np.uint32) << 16),
}
