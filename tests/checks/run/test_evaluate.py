"""`rr.evaluate`."""

import math

import numpy as np
import pytest

import rocroller_dialect as rr


def function(parameters, body, results):
    """`results` maps each result's name to its type."""
    types = ", ".join(results.values())
    return rr.parse(
        f"func.func @f({parameters}) -> ({types}) {{\n{body}\nfunc.return {', '.join(results)} : {types}\n}}"
    )


DIVIDE = function(
    "%a: si32, %b: si32",
    """%n = rrexpr.command_arg "n" in [1, 9] : si32
    %q = rrexpr.div %a, %b : si32
    %s = rrexpr.add %q, %n : si32
    %less = rrexpr.cmp lt, %a, %b : si32""",
    {"%s": "si32", "%less": "i1"},
)


def test_results_are_python_numbers():
    assert repr(rr.evaluate(DIVIDE, "f", [-7, np.int32(2)], command_args={"n": 7, "unused": 0})) == "[4, True]"


def test_vectors_floats_and_raw_bits():
    body = """%w = rrexpr.reinterpret %v : vector<2xf16> to i32
        %n = rrexpr.neg %v : vector<2xf16>"""
    module = function("%v: vector<2xf16>", body, {"%w": "i32", "%n": "vector<2xf16>"})
    assert rr.evaluate(module, "f", [[0.1, -math.inf]]) == [0xFC00_2E66, [-float(np.float16(0.1)), math.inf]]


def test_an_undefined_result_names_its_origin():
    with pytest.raises(rr.Error, match="result 0 is undefined") as caught:
        rr.evaluate(DIVIDE, "f", [1, 0], command_args={"n": 1})
    assert "rrexpr.div" in caught.value.place.text


def test_kernel_arguments_tags_and_bindings():
    body = """%r = rrexpr.register "v4" : ui32
        %i = rrexpr.workitem_id x : ui32
        %t = rrexpr.dataflow_tag 1 : ui32
        rrexpr.define_arg "k" = %a : ui32
        %k = rrexpr.kernel_arg "k" : ui32
        rrexpr.define_tag 1 = %k : ui32
        %x = rrexpr.mul_add %r, %i, %t : ui32"""
    module = function("%a: ui32", body, {"%x": "ui32"})
    assert rr.evaluate(module, "f", [5], bindings={"v4": 10, "workitem_id x": 3}) == [35]
    with pytest.raises(rr.Error, match="'workitem_id x' has no value"):
        rr.evaluate(module, "f", [5], bindings={"v4": 10})


def test_a_tag_that_is_its_own_definition():
    body = "%t = rrexpr.dataflow_tag 1 : ui32\nrrexpr.define_tag 1 = %t : ui32"
    with pytest.raises(rr.Error, match="in terms of itself"):
        rr.evaluate(function("", body, {"%t": "ui32"}), "f")


def test_signless_integers_pass_through_casts():
    body = """%s = builtin.unrealized_conversion_cast %a : i16 to si16
        %n = rrexpr.abs %s : si16
        %r = builtin.unrealized_conversion_cast %n : si16 to i16"""
    assert rr.evaluate(function("%a: i16", body, {"%r": "i16"}), "f", [0xFFFE]) == [2]


def test_a_wave():
    body = """%l = rrexpr.lane_id : ui32
        %sum = rrexpr.wave_reduce add, %l : ui32
        %moved = rrexpr.shuffle %x, %sum : f32"""
    module = function("%x: f32", body, {"%sum": "ui32", "%moved": "f32"})
    assert rr.evaluate(module, "f", [1.5], target="gfx942") == [2016, 1.5]
    assert rr.evaluate(module, "f", [np.arange(32)], target="gfx1200") == [[496] * 32, [16.0] * 32]
    with pytest.raises(rr.Error, match="needs a target"):
        rr.evaluate(module, "f", [1.5])


def test_a_broken_to_scalar():
    module = function("%x: ui8", "%s = rrexpr.to_scalar %x : ui8", {"%s": "ui8"})
    assert rr.evaluate(module, "f", [3]) == [3]
    with pytest.raises(rr.Error, match=r"lane 31\b"):
        rr.evaluate(module, "f", [[0] * 31 + [1]], target="gfx1201")


def test_a_matrix_product():
    types = "vector<4xf16>, vector<4xf16>, vector<4xf32>"
    body = f"%d = rrexpr.matrix_multiply %a, %a, %c shape [16, 16, 16] : {types}"
    module = function("%a: vector<4xf16>, %c: vector<4xf32>", body, {"%d": "vector<4xf32>"})
    assert rr.evaluate(module, "f", [[1, 2, 3, 4], [0, 0, 0, 1]], target="gfx90a") == [[120, 120, 120, 121]]
    with pytest.raises(rr.UnsupportedError, match="it is on gfx90a, gfx942, gfx950"):
        rr.evaluate(module, "f", [[0] * 4] * 2, target="gfx1201")


@pytest.mark.parametrize(
    ("name", "args", "options", "complaint"),
    [
        ("ff", [1, 1], {}, "did you mean 'f'"),
        ("f", [1], {}, "list of 2 arguments"),
        ("f", 3, {}, "list of 2 arguments"),
        ("f", [1, 2**31], {}, "'b' is 2147483648, which does not fit si32"),
        ("f", [1, 0.5], {}, "must be an integer"),
        ("f", [1, 1], {}, "'n' has no value"),
        ("f", [1, 1], {"command_args": {"n": 10}}, "outside its range"),
        ("f", [1, 1], {"command_args": [7]}, "expected a dict"),
        ("f", [1, [1, 2]], {"target": "gfx942"}, "a list of 64"),
        ("f", [1, 1], {"target": "gfx94"}, "unknown target"),
    ],
)
def test_mistakes(name, args, options, complaint):
    with pytest.raises(rr.Error, match=complaint):
        rr.evaluate(DIVIDE, name, args, **options)
