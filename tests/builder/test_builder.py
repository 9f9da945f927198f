"""The builder: its operators mean what the docs say, and its mistakes are errors with the caller's line."""

import math
import re

import numpy as np
import pytest
from support.kernels import evaluated

import rocroller_dialect as rr
from rocroller_dialect import builder as rb
from rocroller_dialect.checks.evaluator.kernel import KernelFault


def call(expression, *typed_args, **options):
    """The type and the value of an expression over parameters, after a trip through the text form."""
    f = rb.Function("f")
    result = expression(*(f.parameter(f"p{i}", t) for i, (t, _) in enumerate(typed_args)))
    f.returns(result)
    return result.type, rr.evaluate(str(f), "f", [value for _, value in typed_args], **options)[0]


@pytest.mark.parametrize(
    ("expression", "t", "value"),
    [
        (lambda x: x // 2, rb.si32, -3),
        (lambda x: x / 2, rb.si32, -3),
        (lambda x: x % 2, rb.si32, -1),
        (lambda x: 100 - x * 2 + 1, rb.si32, 115),
        (lambda x: 100 // x + 100 % x, rb.si32, -12),
        (lambda x: x >> 1, rb.si32, -4),
        (lambda x: rb.lshr(x, 28), rb.si32, 15),
        (lambda x: x.convert(rb.ui8) >> 1, rb.ui8, 124),
        (lambda x: x.convert(rb.ui8) & ~8, rb.ui8, 241),
        (lambda x: 1 << abs(x), rb.ui32, 128),
        (lambda x: (~x | 1) ^ -x, rb.si32, 0),
        (lambda x: (x < 0) & (x != 3) & ~(x >= 5), rb.i1, True),
        (lambda x: 0 > x, rb.i1, True),  # noqa: SIM300
        (lambda x: (x == -7) + 1, rb.ui32, 2),
        (lambda x: np.int64(2) * x, rb.si32, -14),
        (lambda x: rb.select(x > 0, 1, -1), rb.si32, -1),
        (lambda x: rb.select(x < 0, 1, 0.5), rb.f32, 1.0),
        (lambda x: rb.select(x < 0, 5, x), rb.si32, 5),
        (lambda x: rb.minimum(x, 3) * rb.maximum(x, 3), rb.si32, -21),
        (lambda x: rb.mul_add(x, 2, x.convert(rb.si64)), rb.si64, -21),
        (lambda x: rb.add_shl(x, 8, 4) + rb.shl_add(x, 1, 2) + rb.mul_hi(x, 1), rb.si32, 3),
        (lambda x: rb.ceil_div(-x, 2), rb.si32, 4),
        (lambda x: rb.sqrt(2 - x.convert(rb.f16)) / 2, rb.f16, 1.5),
        (lambda x: rb.magic_shift_and_sign(x), rb.ui32, 194),
        (lambda x: rb.sr_convert(x.convert(rb.f32) * 1.1, 0, rb.f8E4M3FN), rb.f8E4M3FN, -7.5),
        (lambda x: (x.convert(rb.f32) * 100).convert(rb.fp8("gfx942"), saturate=True), rb.f8E4M3FNUZ, -240.0),
    ],
)
def test_operators_on_minus_seven(expression, t, value):
    assert call(expression, (rb.si32, -7)) == (t, value)


@pytest.mark.parametrize(
    ("left", "right", "result"),
    [
        (rb.si32, rb.ui32, rb.ui32),
        (rb.ui32, rb.si32, rb.ui32),
        (rb.si64, rb.ui32, rb.si64),
        (rb.ui8, rb.si16, rb.si16),
        (rb.i32, rb.si32, rb.si32),
        (rb.i1, rb.ui8, rb.ui8),
        (rb.f16, rb.f32, rb.f32),
    ],
)
def test_promotion(left, right, result):
    assert call(lambda a, b: a + b, (left, 1), (right, 2)) == (result, 3)


def test_pointers_count_in_elements():
    floats = rb.pointer(rb.f32)
    assert call(lambda p: p - 2, (floats, 64)) == (floats, 56)
    assert call(lambda p, q: (p + 1) - q, (floats, 64), (floats, 80)) == (rb.si64, -3)
    assert call(lambda p, q: p < q, (floats, 64), (floats, 80)) == (rb.i1, True)


def test_vectors_take_scalars_and_have_views():
    halves = (rb.vector(4, rb.f16), [1, 2, 3, 4])
    assert call(lambda v, s: v * s + 1, halves, (rb.f32, 2)) == (rb.vector(4, rb.f32), [3, 5, 7, 9])
    assert call(lambda v: v[1:3].convert(rb.si8), halves) == (rb.vector(2, rb.si8), [2, 3])
    assert call(lambda v: rb.concatenate([v[-1], v[:2]]), halves) == (rb.vector(3, rb.f16), [4, 1, 2])
    assert call(sum, halves) == (rb.f16, 10)


def test_views_of_bits():
    word = (rb.si32, 0x3C00_C5F0)
    assert call(lambda x: x.bits(4, 4), word) == (rb.si32, -1)
    assert call(lambda x: x.bits(16, 16, rb.f16), word) == (rb.f16, 1.0)
    assert call(lambda x: x.bits(8, 4, rb.f4E2M1FN), word) == (rb.f4E2M1FN, 3.0)
    assert call(lambda x: x.bits(8, 6, rb.f6E2M3FN), word) == (rb.f6E2M3FN, 0.625)
    assert call(lambda x: x.bits(23, 8), (rb.f32, 1.0)) == (rb.ui32, 127)
    assert call(lambda x: x.with_bits(4, 24, 1), word) == (rb.si32, 0x3000_0010)


def test_templates_and_tags():
    template = (rb.positional(0, rb.ui32) * rb.positional(1, rb.ui32)).comment("area") + rb.tag(7, rb.ui32)
    f = rb.Function("f")
    x = f.parameter("x", rb.ui32)
    f.define_tag(7, f.arg("n", rb.ui32))
    f.returns(rb.substitute(template, x, 3), rb.substitute(template, x + 1, x), 5)
    assert rr.evaluate(f.module(), "f", [4], command_args={"n": 100}) == [112, 120, 5]
    assert str(f).count('comment = "area"') == 2


def test_registers_and_waves():
    assert call(lambda: rb.register("v4", rb.ui32, (0, 9)) + 1, bindings={"v4": 2}) == (rb.ui32, 3)
    total = call(lambda: rb.wave_reduce("add", rb.shuffle(rb.lane_id(), 3)) + rb.wave_size(), target="gfx1201")
    assert total == (rb.ui32, 128)


def test_values_print_as_infix():
    k = rb.Kernel("k", 64)
    i, cols, odd = k.workitem_id.x, k.arg("cols", rb.ui32), k.arg("a b\n", rb.pointer(rb.f32))
    assert repr((i // cols) << 2) == "(workitem_id.x / cols) << 2 : ui32"
    assert str(cols - (cols - 1) * 2 - (i + 1)) == "cols - (cols - 1) * 2 - (workitem_id.x + 1)"
    assert str(rb.select((cols & 1) == 0, -(cols + 1), 3)) == "(cols & 1) == 0 ? -(cols + 1) : 3"
    assert str((cols + 1) * (cols + 1)) == "t1 * t1 where t1 = cols + 1"
    assert str(rb.exp(odd[0]).convert(rb.f16)) == "f16(exp('a b\\n'[0]))"


def test_deep_and_shared_expressions_stay_linear():
    f = rb.Function("f")
    chain = doubled = f.parameter("x", rb.ui64)
    for _ in range(3000):
        chain = chain + 1
    for _ in range(60):
        doubled = doubled + doubled
    f.returns(chain, doubled)
    assert rr.evaluate(f.module(), "f", [1]) == [3001, 2**60]
    assert len(str(chain)) == 2 + 4 * 3000 and len(str(doubled)) < 2000


def test_accesses_keep_their_order_and_their_conditions():
    k = rb.Kernel("k", 4)
    p, i = k.arg("p", rb.pointer(rb.si32)), k.workitem_id.x
    before, reload = p[i], p[rb.positional(0, rb.ui32)]
    with k.when(i > 0):
        p[i] = 10
        with k.when(i != 2):
            p.store(i, p[i] + 1, when=i < 3, comment="only item 1")
        p[i + 4] = p.load(i, when=i > 1, otherwise=-1)
    p[i + 8] = before * 100 + rb.substitute(reload, i)
    assert evaluated(k.module(), p=[1, 2, 3, 4] + [0] * 8)["p"].tolist() == [
        1,
        11,
        10,
        10,
        0,
        -1,
        10,
        10,
        101,
        211,
        310,
        410,
    ]
    assert 'comment = "only item 1"' in str(k) and str(k) == str(k)


def test_a_fault_points_to_the_python_line():
    k = rb.Kernel("k", 4)
    k.arg("p", rb.pointer(rb.f32))[k.workitem_id.x.named("item")] = math.pi
    with pytest.raises(KernelFault) as caught:
        evaluated(k.module(), p="zeros:3")
    assert caught.value.place.file == __file__ and "math.pi" in caught.value.place.text
    assert "%item = rrexpr.workitem_id" in str(k)


def test_the_signature_keeps_its_order_and_its_unused_arguments():
    k = rb.Kernel("k", (8, 2), max_workgroups=4)
    k.arg("lda", rb.ui32, range=(4, 64), multiple_of=4)
    k.arg("p", rb.pointer(rb.f32))[0] = k.arg("x", rb.f32)
    k.arg("late", rb.ui8)
    k.workgroups(k.arg("n", rb.ui32))
    assert re.findall(r'command_arg "(\w+)"', str(k)) == ["lda", "x", "p", "late", "n"]
    assert 'rrexpr.command_arg "lda" in [4, 64] multiple_of 4 : ui32' in str(k)
    assert "workgroup_size [8, 2, 1] max_workgroups [4, 1, 1]" in str(k)


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda k, i, x, p: 1 if i else 0, "no truth until the kernel runs"),
        (lambda k, i, x, p: 0 < i < 5, "no truth"),
        (lambda k, i, x, p: i + x, "cannot combine ui32 with f32"),
        (lambda k, i, x, p: i * 0.5, "must be an integer"),
        (lambda k, i, x, p: i < -1, "-1, which does not fit ui32"),
        (lambda k, i, x, p: i + 2**32, "does not fit ui32"),
        (lambda k, i, x, p: i + 10**400, "does not fit"),
        (lambda k, i, x, p: 10**400 << i, "does not fit"),
        (lambda k, i, x, p: i + "1", "expected a value or a number"),
        (lambda k, i, x, p: i + rb.constant(1, rb.i32), "bits and no number"),
        (lambda k, i, x, p: x // 2, "// is for integers"),
        (lambda k, i, x, p: x % 2, "rem is not defined on f32"),
        (lambda k, i, x, p: i << x, "cannot shift by f32"),
        (lambda k, i, x, p: p + p, "not defined"),
        (lambda k, i, x, p: -p, "not defined"),
        (lambda k, i, x, p: p.store(0, i), "store has ui32 where it needs f32"),
        (lambda k, i, x, p: p.load(0, when=i), "must be a value of i1"),
        (lambda k, i, x, p: list(p), "no elements"),
        (lambda k, i, x, p: i[0], "cannot be indexed"),
        (lambda k, i, x, p: rb.concatenate([i, i])[2], "outside vector<2xui32>"),
        (lambda k, i, x, p: i.bits(30, 4), "does not fit"),
        (lambda k, i, x, p: i.reinterpret(rb.f16), "cannot make f16"),
        (lambda k, i, x, p: i.convert(float), "expected a type"),
        (lambda k, i, x, p: i.named("a b"), "cannot name"),
        (lambda k, i, x, p: i.comment("\ud800"), "must be text"),
        (lambda k, i, x, p: rb.select(i > 0, i, x), "select has f32 where it needs ui32"),
        (lambda k, i, x, p: rb.substitute(rb.positional(1, rb.f32), x), "needs positional argument 1"),
        (lambda k, i, x, p: rb.substitute(rb.positional(0, rb.f32), i), "must be f32"),
        (lambda k, i, x, p: rb.matrix_product((16, 16, 4), rb.f32, rb.f32, rb.f32, "gfx1201"), "it is on gfx90a"),
        (lambda k, i, x, p: k.arg("x", rb.f16), "declared with another type"),
        (lambda k, i, x, p: k.arg("n", rb.ui8, range=(0, 256)), "does not fit ui8"),
        (lambda k, i, x, p: (k.workgroups(i), k.module()), "known at launch"),
        (lambda k, i, x, p: rb.Kernel("other", 64).workitem_id.x + i, "different kernels"),
        (lambda k, i, x, p: rb.Kernel("big", 2048), "1 to 1024 work-items"),
        (lambda k, i, x, p: rb.pointer(rb.f4E2M1FN), "whole bytes"),
    ],
)
def test_mistakes(mistake, complaint):
    k = rb.Kernel("k", 64)
    with pytest.raises(rr.Error, match=complaint):
        mistake(k, k.workitem_id.x, k.arg("x", rb.f32), k.arg("p", rb.pointer(rb.f32)))
