"""LLVM's code is known to work on the hardware, so it must give NumPy's results here, with no fault."""

import ml_dtypes
import numpy as np
import pytest
from support.waves import compiled_by_llvm, lanes_of, launch

TARGETS = ("gfx90a", "gfx942", "gfx950", "gfx1201")
FLOATS = {"half": np.float16, "float": np.float32, "double": np.float64}
COUNT = 512

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def check(target, body, types, inputs, expected, **options):
    result = np.zeros_like(expected)
    assembly = compiled_by_llvm(target, body, *types)
    launch(assembly, *inputs, result, workgroups=[len(result) // lanes_of(target)], **options)
    if result.dtype.kind in "fV":
        result, expected = result.astype(np.float64), expected.astype(np.float64)
        np.testing.assert_array_equal(np.signbit(result[result == 0]), np.signbit(expected[result == 0]))
    np.testing.assert_array_equal(result, expected)


def samples(dtype, seed, count=COUNT):
    """Random bits, with small integers, or special floats, among them."""
    random = np.random.default_rng(seed)
    size = np.dtype(dtype).itemsize
    values = np.frombuffer(random.bytes(count * size), dtype)
    if values.dtype.kind != "f":
        return values >> random.integers(8 * size, size=count).astype(dtype)
    info = np.finfo(dtype)
    special = np.array([0, 1, 3, np.inf, np.nan, info.max, info.max / 3, info.tiny, info.smallest_subnormal * 5], dtype)
    return np.where(random.random(count) < 0.3, random.choice(np.concatenate([special, -special]), count), values)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", FLOATS)
def test_ieee_division_and_square_root(target, name):
    a, b = samples(FLOATS[name], 1, 4 * COUNT), samples(FLOATS[name], 2, 4 * COUNT)
    # The hardest quotient for Newton's iteration: a power of two over a significand of all ones.
    a[:8], b[:8] = 1, np.nextafter(np.exp2(np.arange(8)).astype(b.dtype), b.dtype.type(0))
    check(target, f"%r = fdiv {name} %a, %b", [name] * 3, [a, b], a / b)
    check(target, f"%r = call {name} @llvm.sqrt({name} %a)", [name] * 2, [a], np.sqrt(a))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_integer_division_has_the_margin_for_an_inexact_reciprocal(target, bits):
    # A quotient is most at risk where the divisor's reciprocal is just under a whole number.
    tight = [max(1, (2**bits // k + step) % 2**bits) for k in range(1, 257) for step in (1, 2)]
    b = np.concatenate([np.maximum(samples(f"u{bits // 8}", 3), 1), np.array(tight, f"u{bits // 8}")])
    a = ~samples(b.dtype, 4, len(b))
    check(target, f"%r = udiv i{bits} %a, %b", [f"i{bits}"] * 3, [a, b], a // b)


def each(function, *arrays):
    return np.array([function(*map(int, values)) for values in zip(*arrays)], object).astype(arrays[0].dtype)


INTRINSICS = {
    "ctpop({t} %a)": lambda n, a, b: a.bit_count(),
    "ctlz({t} %a, i1 false)": lambda n, a, b: n - a.bit_length(),
    "cttz({t} %a, i1 false)": lambda n, a, b: (a & -a).bit_length() - 1 if a else n,
    "bitreverse({t} %a)": lambda n, a, b: int(f"{a:0{n}b}"[::-1], 2),
    "bswap({t} %a)": lambda n, a, b: int.from_bytes(a.to_bytes(n // 8, "big"), "little"),
    "fshr({t} %a, {t} %b, {t} 5)": lambda n, a, b: (a << n | b) >> 5 & (1 << n) - 1,
    "uadd.sat({t} %a, {t} %b)": lambda n, a, b: min(a + b, (1 << n) - 1),
    "usub.sat({t} %a, {t} %b)": lambda n, a, b: max(a - b, 0),
    "umin({t} %a, {t} %b)": lambda n, a, b: min(a, b),
}


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize(
    ("bits", "form"), [(16, "packed"), (32, "lane"), (64, "lane"), (32, "uniform"), (64, "uniform")]
)
def test_integer_intrinsics(target, bits, form):
    a, b = samples(f"u{bits // 8}", 5), ~samples(f"u{bits // 8}", 6)
    t, inputs = f"i{bits}", [a, b]
    lines = [f"%sum0 = xor {t} %a, %b"]
    expected = a ^ b
    for n, (call, meaning) in enumerate(INTRINSICS.items()):
        lines += [f"%x{n} = call {t} @llvm.{call.format(t=t)}", f"%m{n} = mul {t} %sum{n}, 5"]
        lines += [f"%sum{n + 1} = add {t} %m{n}, %x{n}"]
        expected = expected * 5 + each(lambda a, b, meaning=meaning: meaning(bits, a, b), a, b)
    body = "\n".join(lines).replace(f"%sum{len(INTRINSICS)}", "%r")
    if form == "packed":
        body, t = body.replace(t, "<2 x i16>").replace(" 5", " splat (i16 5)"), "<2 x i16>"
        inputs, expected = [array.view(np.uint32) for array in inputs], expected.view(np.uint32)
    if form == "uniform":
        first = "".join(f"%u{x} = call {t} @llvm.amdgcn.readfirstlane({t} %{x})\n" for x in "ab")
        body = first + body.replace("%a", "%ua").replace("%b", "%ub")
        expected = expected[:: lanes_of(target)].repeat(lanes_of(target))
    check(target, body, [t] * 3, inputs, expected)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", FLOATS)
def test_minimum_ignores_signalling_nans_and_rounding_is_to_even(target, name):
    a, b = samples(FLOATS[name], 7), np.abs(samples(FLOATS[name], 8)) + FLOATS[name](1)
    body = f"%m = call {name} @llvm.minimumnum({name} %a, {name} %b)\n%r = call {name} @llvm.roundeven({name} %m)"
    check(target, body, [name] * 3, [a, b], np.rint(np.where(np.isnan(b) | (a < b), a, b)))


@pytest.mark.parametrize("target", TARGETS)
def test_narrowing_to_bf16(target):
    a = samples(np.float32, 9)
    check(target, "%r = fptrunc float %a to bfloat", ["float", "bfloat"], [a], a.astype(ml_dtypes.bfloat16))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("strategy", ["DPP", "Iterative"])
def test_wave_sums(target, strategy):
    """Before an atomic, LLVM sums the lanes below each lane. With 0 for the old value, that is the result."""
    body = '%old = atomicrmw add ptr addrspace(1) %r.all, i32 %a syncscope("wavefront") monotonic\n%r = add i32 %old, 0'
    assembly = compiled_by_llvm(target, body, "i32", "i32", options=[f"-amdgpu-atomic-optimizer-strategy={strategy}"])
    a = samples(np.uint32, 10, lanes_of(target))
    result = np.zeros_like(a)
    launch(assembly, a, result)
    np.testing.assert_array_equal(result, np.cumsum(a, dtype=np.uint32) - a)


@pytest.mark.parametrize(
    ("target", "dtype"), [("gfx942", "float8_e4m3fnuz"), ("gfx950", "float8_e4m3fn"), ("gfx1201", "float8_e4m3fn")]
)
def test_the_byte_selectors_of_fp8_conversions(target, dtype):
    codes = np.arange(1, 4 * 128 + 1, dtype=np.uint32).astype(np.uint8).reshape(-1, 4) % 120
    body = """
        %x = call float @llvm.amdgcn.cvt.f32.fp8(i32 %a, i32 1)
        %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %a, i1 true)
        %y = extractelement <2 x float> %pair, i32 0
        %z = extractelement <2 x float> %pair, i32 1
        %high = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %z, float %x, i32 %a, i1 true)
        %r = call i32 @llvm.amdgcn.cvt.sr.fp8.f32(float %y, i32 0, i32 %high, i32 1)"""
    # LLVM gives the seed as a constant, which gfx950's guide rules out.
    expected = codes[:, [0, 2, 3, 1]].copy().view(np.uint32)
    check(target, body, ["i32"] * 2, [codes], expected, check_hazards=target != "gfx950")
    values = codes[:, 2].view(getattr(ml_dtypes, dtype)).astype(np.float32)
    check(target, "%r = call float @llvm.amdgcn.cvt.f32.fp8(i32 %a, i32 2)", ["i32", "float"], [codes], values)


@pytest.mark.parametrize("byte", range(4))
def test_the_byte_selectors_of_scaled_conversions(byte):
    codes = np.random.default_rng(11).integers(256, size=(64, 4), dtype=np.uint8)
    body = f"""
        %pair = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp4(i32 %a, float 4.0, i32 {byte})
        %x = extractelement <2 x float> %pair, i32 0
        %y = extractelement <2 x float> %pair, i32 1
        %r = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 %a, float %y, float %x, float 4.0, i32 {3 - byte})"""
    expected = codes.copy()
    expected[:, 3 - byte] = codes[:, byte] << 4 | codes[:, byte] >> 4
    check("gfx950", body, ["i32"] * 2, [codes], expected.view(np.uint32))
    body = f"%r = call float @llvm.amdgcn.cvt.scalef32.f32.bf8(i32 %a, float 0.5, i32 {byte})"
    check("gfx950", body, ["i32", "float"], [codes], codes[:, byte].view(ml_dtypes.float8_e5m2).astype(np.float32) / 2)
