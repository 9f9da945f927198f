"""Operands of different types give the number that arithmetic does, or a warning at the user's line."""

import itertools
import math
import operator

import pytest
from support.kernels import evaluated

import rocroller_dialect as rr
from rocroller_dialect import builder as rb

pytestmark = pytest.mark.filterwarnings("error")

COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


def results(expressions, **typed_args):
    f = rb.Function("f")
    f.returns(*expressions(*(f.arg(name, t) for name, (t, _) in typed_args.items())))
    return rr.evaluate(f.module(), "f", [], command_args={name: value for name, (_, value) in typed_args.items()})


def test_f16_and_bf16_meet_in_f32():
    sums = results(lambda h, b: [h + b, b + h, b + 1 + h / 4 > b], h=(rb.f16, 1.0), b=(rb.bf16, 131072.0))
    assert sums == [131073.0, 131073.0, True]


def test_a_shifted_number_is_as_wide_as_its_amount_needs():
    assert results(lambda n: [(1 << n) - 1, 256 >> n, -1 << n], n=(rb.ui64, 40)) == [2**40 - 1, 0, -(2**40)]
    assert (1 << rb.lane_id()).type is rb.ui64 and (1 << rb.lane_id() % 32).type is rb.ui32


@pytest.mark.parametrize(("signed", "unsigned"), [(rb.si8, rb.ui32), (rb.si32, rb.ui32), (rb.si64, rb.ui64)], ids=str)
def test_comparisons_of_mixed_signs(signed, unsigned):
    def all_ways(s, u):
        return [compare(*pair) for compare in COMPARISONS for pair in ((s, u), (u, s))]

    for s, u in itertools.product((signed.min, -1, 0, 5), (0, 5, unsigned.max)):
        assert results(all_ways, s=(signed, s), u=(unsigned, u)) == all_ways(s, u)


@pytest.mark.parametrize(("s", "u"), [(-7, 2), (-7, 2**32 - 1), (9, 4)])
def test_quotients_and_extremes_of_mixed_signs(s, u):
    got = results(lambda s, u: [s // u, s % u, rb.minimum(s, u), rb.maximum(u, s)], s=(rb.si32, s), u=(rb.ui32, u))
    assert got == [math.trunc(s / u), math.fmod(s, u), min(s, u), max(s, u)]


def test_ranges_keep_the_type_narrow():
    k = rb.Kernel("k", 64)
    i, n = k.workitem_id.x.convert(rb.si32), k.arg("n", rb.ui32, range=(1, 4096))
    assert ((i // n).type, ((i - 3) // n).type) == (rb.ui32, rb.si32)


def test_a_widened_value_is_still_taken_where_its_usual_type_is_needed():
    k = rb.Kernel("k", 1)
    halves, words = k.arg("halves", rb.pointer(rb.vector(2, rb.f16))), k.arg("words", rb.pointer(rb.ui32))
    total = k.arg("h", rb.f16) + k.arg("b", rb.bf16)
    with pytest.warns(UserWarning, match="is converted to") as caught:
        halves[0] = rb.concatenate([total, total * 2])
        words[0] = (1 << k.arg("n", rb.ui64)) - 1
        words[1] = total.bits(0, 16)
    assert [each.filename for each in caught] == [__file__] * 4
    stored = evaluated(k.module(), halves="zeros:1", words="zeros:2", h=1, b=2, n=40)
    assert stored["halves"].ravel().tolist() == [3, 6] and stored["words"].tolist() == [2**32 - 1, 0x4200]


@pytest.mark.parametrize(
    ("expression", "warning"),
    [
        (lambda arg: arg(rb.si64) // arg(rb.ui64), "reads a negative operand as a large ui64"),
        (lambda arg: rb.mul_hi(arg(rb.si32), arg(rb.ui32)), "reads a negative operand"),
        (lambda arg: arg(rb.ui64) & ((1 << arg(rb.ui32)) - 1), "this mask has only 32 bits"),
        (lambda arg: arg(rb.ui64) & ~(1 << arg(rb.ui32) % 8), "this mask has only 32 bits"),
        (lambda arg: arg(rb.ui32) << 32, "this one is by 0"),
        (lambda arg: arg(rb.f16) + 1e-8, "too small for f16"),
    ],
)
def test_warnings(expression, warning):
    f = rb.Function("f")
    with pytest.warns(UserWarning, match=warning) as caught:
        expression(lambda t: f.arg(t.name, t))
    assert (caught[0].filename, caught[0].lineno) == (__file__, expression.__code__.co_firstlineno)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (range, r"k.range\(n\)"),
        (int, "convert"),
        (lambda n: [1, 2][n], "rb.select"),
        (math.sqrt, "rb.sqrt"),
        (round, "rb.trunc"),
        (lambda n: 2**n, "1 << n"),
        (lambda n: min(n, 3), "rb.minimum"),
    ],
)
def test_python_s_own_functions_are_refused_with_advice(mistake, advice):
    with pytest.raises(rr.Error, match=advice):
        mistake(rb.Function("f").arg("n", rb.ui32))


@pytest.mark.parametrize("mask", [lambda u: ~(u - 1), lambda u: -u])
def test_a_short_mask_of_any_value_gets_a_warning(mask):
    f = rb.Function("f")
    with pytest.warns(UserWarning, match="only 32 bits"):
        f.parameter("w", rb.ui64) & mask(f.parameter("u", rb.ui32))


def test_a_loop_needs_a_type_that_holds_its_bounds():
    f = rb.Function("f")
    with pytest.raises(rr.Error, match="no type holds both"):
        next(iter(f.range(f.parameter("a", rb.si32), f.parameter("b", rb.ui64))))


def test_a_widened_value_still_serves_as_a_grid_and_in_a_vector():
    k = rb.Kernel("k", workgroup_size=64)
    tiles = k.arg("n", rb.si32) // k.arg("tile", rb.ui32)
    with pytest.warns(UserWarning, match="converted to ui32"):
        k.workgroups(tiles)
        assert rb.concatenate([tiles, tiles]).type is rb.vector(2, rb.ui32)
    assert rr.compile(k.module(), "gfx942").kernels["k"].grid({"n": 640, "tile": 64}) == (10, 1, 1)
