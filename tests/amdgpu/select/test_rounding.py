"""Conversions and arithmetic at the values where rounding decides, against NumPy and ml_dtypes."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from support.kernels import check, kernel

from rocroller_dialect.core.datatypes import BF16, E8M0, F16, F32, NARROW_FLOATS, vector
from rocroller_dialect.core.semantics.floats import FORMATS, decode

ONE_OF_EACH = ("gfx90a", "gfx942", "gfx950", "gfx1201")
SIZE = 256


def dtype(t):
    names = {F16: "float16", BF16: "bfloat16", F32: "float32"}
    return np.dtype(names.get(t) or getattr(ml_dtypes, f"float{t.bits}_{t.name[2:].lower()}"))


def apply(body, target, types, result, *columns, **args):
    """`%r` for each row of the columns, which the body knows as `%a`, `%b` and `%c`."""
    count = len(columns[0])
    groups = -(-count // SIZE)
    lines = [
        "%g = rrexpr.workgroup_id x : ui32",
        f"%size = rrexpr.constant {SIZE} : ui32",
        "%at = rrexpr.mul_add %g, %size, %i : ui32",
        f'%out = rrexpr.command_arg "out" : !rrexpr.ptr<{result}>',
    ]
    for name, t, column in zip("abc", types, columns):
        lines.append(f'%{name}p = rrexpr.command_arg "{name}" : !rrexpr.ptr<{t}>')
        lines.append(f"%{name} = rrexpr.load %{name}p[%at] : !rrexpr.ptr<{t}>, ui32")
        args[name] = np.resize(column, (groups * SIZE, *column.shape[1:]))
    lines += [body, f"rrexpr.store %r, %out[%at] : !rrexpr.ptr<{result}>, ui32"]
    out = check(kernel("\n".join(lines), SIZE), target, workgroups=groups, out=f"zeros:{groups * SIZE}", **args)["out"]
    return out.reshape(groups * SIZE, -1)[:count].squeeze()


def with_neighbours(values):
    with np.errstate(over="ignore"):
        beside = [np.nextafter(values, values.dtype.type(end)) for end in (-np.inf, np.inf)]
    return np.concatenate([values, *beside, -values, *(-side for side in beside)])


def boundaries(t, kind=np.float32, step=1):
    """Each number of a type, the ties between them, the tie beyond the largest, and what lies beside those."""
    codes = np.arange(0, FORMATS[t].largest + 1)
    numbers = np.array([decode(int(code), t) for code in codes])
    above = np.append(numbers[1:], 2 * numbers[-1] - numbers[-2] if t is not E8M0 else 2 * numbers[-1])
    chosen = (codes % step == 0) | (codes < 4) | (codes > codes[-4])
    values = np.concatenate([numbers[chosen], ((numbers + above) / 2)[chosen], [0, 1e-45, 3e38, np.inf, np.nan]])
    return with_neighbours(values.astype(kind))


def same(got, wanted):
    got, wanted = (np.asarray(side).astype(np.float64).ravel() for side in (got, wanted))
    is_nan = np.isnan(wanted)
    np.testing.assert_array_equal(got, wanted)
    np.testing.assert_array_equal(np.signbit(got[~is_nan]), np.signbit(wanted[~is_nan]))


def unpack(data, t):
    bits = np.unpackbits(np.ascontiguousarray(data).view(np.uint8).ravel(), bitorder="little").reshape(-1, t.bits)
    return np.packbits(bits, axis=1, bitorder="little").ravel().view(dtype(t))


def numbers_of(data, t):
    return unpack(data, t) if data.dtype == np.uint8 else data.ravel()


@pytest.mark.parametrize("target", ONE_OF_EACH)
@pytest.mark.parametrize("t", NARROW_FLOATS, ids=str)
def test_narrow_floats_agree_with_ml_dtypes(t, target):
    count = 32 if (t.bits, target) == (6, "gfx950") else 8 if t.bits == 4 else 4
    narrow, wide = vector(count, t), vector(count, F32)
    codes = np.arange(256, dtype=np.uint8) & t.mask
    bits = np.unpackbits(codes[:, None], axis=1, bitorder="little")[:, : t.bits]
    packed = np.packbits(bits.ravel(), bitorder="little").reshape(-1, narrow.size)
    widened = apply(f"%r = rrexpr.convert %a : {narrow} to {wide}", target, [narrow], wide, packed)
    same(widened, codes.view(dtype(t)))

    values = boundaries(t)
    values = np.resize(values, -(-len(values) // count) * count)
    got = apply(f"%r = rrexpr.convert %a : {wide} to {narrow}", target, [wide], narrow, values.reshape(-1, count))
    with np.errstate(invalid="ignore"):
        wanted = values.astype(dtype(t)).astype(np.float64)
    # The one difference: in a type with no NaN we take one to 0, and ml_dtypes to a zero of the opposite sign.
    if t.bits < 8:
        wanted[np.isnan(values)] = 0
    same(numbers_of(got, t), wanted)


@pytest.mark.parametrize("target", ["gfx942", "gfx950", "gfx1201"])
@pytest.mark.parametrize("t", [F16, BF16], ids=str)
def test_halves_agree_with_numpy(t, target):
    values = boundaries(t, step=509)
    got = apply(f"%r = rrexpr.convert %a : f32 to {t}", target, [F32], t, values)
    with np.errstate(over="ignore"):
        same(got.view(dtype(t)), values.astype(dtype(t)))


def nearest(exact, t):
    """The positive number of `t` nearest to a fraction, found by search and not by the evaluator's arithmetic."""
    low, high = 0, FORMATS[t].largest
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if decode(middle, t) <= exact else (low, middle)
    return decode(min((low, high), key=lambda code: (abs(Fraction(decode(code, t)) - exact), code % 2)), t)


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("t", [F16, BF16], ids=str)
def test_a_double_is_rounded_once(t, target):
    values = boundaries(t, np.float64, step=509)
    got = apply(f"%r = rrexpr.convert %a : f64 to {t}", target, ["f64"], t, values).view(dtype(t))
    inside = (values > 0) & (values <= decode(FORMATS[t].largest, t))
    same(got[inside], [nearest(Fraction(value), t) for value in values[inside]])


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("t", [BF16, F32], ids=str)
@pytest.mark.parametrize("source", ["int32", "uint32", "int64", "uint64"])
def test_an_integer_is_rounded_once(source, t, target):
    limits, digits = np.iinfo(source), FORMATS[t].fraction_bits + 1
    ties = [((1 << digits) + odd) << shift for odd in (1, 3) for shift in range(limits.bits - digits)]
    numbers = [sign * (tie + step) for tie in ties for step in (-1, 0, 1) for sign in (1, -1)]
    numbers = [n for n in (*numbers, limits.min, limits.max) if limits.min <= n <= limits.max]
    name = f"{'s' if limits.min else 'u'}i{limits.bits}"
    got = apply(f"%r = rrexpr.convert %a : {name} to {t}", target, [name], t, np.array(numbers, source))
    same(got.view(dtype(t)), [math.copysign(nearest(abs(n), t), n) for n in numbers])


def test_a_bf16_mul_add_is_rounded_once():
    # The products are ties, or nearly; the addends range from outweighing them to vanishing beside them.
    rng = np.random.default_rng(0)
    a = (129 + 2 * rng.integers(0, 40, 1024)) * 2.0 ** rng.integers(-75, 50, 1024)
    b = rng.choice([1.5, 1.25, 255 / 128, 0.75], 1024) * 2.0 ** rng.integers(-66, 1, 1024)
    c = a * b * rng.choice([1, -1], 1024) * 2.0 ** rng.integers(-60, 10, 1024)
    a, b, c = (column.astype(ml_dtypes.bfloat16) for column in (a, b, c))
    got = apply("%r = rrexpr.mul_add %a, %b, %c : bf16", "gfx942", [BF16] * 3, BF16, a, b, c).view(dtype(BF16))
    exact = [Fraction(float(x)) * Fraction(float(y)) + Fraction(float(z)) for x, y, z in zip(a, b, c)]
    wanted = [math.copysign(nearest(abs(total), BF16), total) for total in exact]
    assert (np.array([float(total) for total in exact], np.float32).astype(dtype(BF16)) != wanted).sum() > 50
    same(got, wanted)


@pytest.mark.parametrize("t", [F16, BF16, F32], ids=str)
def test_division_agrees_with_numpy(t):
    # Small odd numbers give ties among the subnormals.
    rng = np.random.default_rng(1)
    a, b = rng.integers(0, 1 << t.bits, (2, 2048)).astype(f"u{t.size}").view(dtype(t))
    b[:512] = rng.choice([6, 10, 14, 98], 512)
    a[:512] = (b[:512].astype(np.float64) / 2 * rng.integers(1, 5, 512) * decode(1, t)).astype(dtype(t))
    got = apply(f"%r = rrexpr.div %a, %b : {t}", "gfx942", [t, t], t, a, b).view(dtype(t))
    with np.errstate(all="ignore"):
        same(got, a / b)


@pytest.mark.parametrize("divisor", [6.0, 98.0, -0.1, 1e-45, 3.4e38, 0.0, math.inf, math.nan, 1 - 2.0**-24])
def test_division_by_what_the_host_knows(divisor):
    a = np.random.default_rng(2).integers(0, 2**32, 512).astype(np.uint32).view(np.float32)
    a[:200] = np.outer([3, 49], np.arange(100)).ravel() * 2.0**-149
    a[200:205] = [np.inf, -np.inf, np.nan, -0.0, 1]
    body = '%d = rrexpr.command_arg "d" : f32\n%r = rrexpr.div %a, %d : f32'
    with np.errstate(all="ignore"):
        same(apply(body, "gfx942", [F32], F32, a, d=divisor), a / np.float32(divisor))


FUNCTIONS = {"sqrt": np.sqrt, "rsqrt": lambda x: 1 / np.sqrt(x), "rcp": np.reciprocal, "log2": np.log2, "exp2": np.exp2}


@pytest.mark.parametrize("op", FUNCTIONS)
@pytest.mark.parametrize("t", ["f32", "f64"])
def test_functions_are_within_four_epsilons_on_subnormal_operands_too(op, t):
    info, rng = np.finfo(f"float{t[1:]}"), np.random.default_rng(3)
    powers = np.append(rng.uniform(info.minexp, info.maxexp - 2, 412), info.minexp - rng.uniform(0, 1.9, 50))
    powers = np.append(powers, rng.uniform(-1, 1, 50))
    values = (powers.clip(info.minexp + 1) if op == "exp2" else np.exp2(powers)).astype(info.dtype)
    got = apply(f"%r = rrexpr.{op} %a : {t}", "gfx942", [t], t, values)
    wanted = FUNCTIONS[op](values.astype(np.longdouble))
    assert np.all(abs(got - wanted) <= 4 * info.eps * np.maximum(abs(wanted), op == "log2"))
