"""What MLIR prints is read, and means the same to MLIR when it is printed back."""

from pathlib import Path

import pytest
from support.mlir import PRINTINGS, mlir_opt
from support.passes import run_passes
from xdsl.parser import Parser

import rocroller_dialect as rr
from rocroller_dialect.ops.foreign.forms import FORMS
from rocroller_dialect.ops.parsing import new_context

EVERY_FORM = (Path(__file__).parent / "forms.mlir").read_text()


def as_mlir_sees_it(text):
    return mlir_opt(text, "--allow-unregistered-dialect", "--mlir-print-local-scope").splitlines()


@pytest.mark.parametrize("printing", PRINTINGS)
def test_each_form_is_read_and_printed_back(printing):
    printed = str(rr.parse(mlir_opt(EVERY_FORM, *PRINTINGS[printing])))
    assert as_mlir_sees_it(printed) == as_mlir_sees_it(EVERY_FORM)
    assert str(rr.parse(printed)) == printed


def test_each_form_has_an_example():
    found = {op.name for op in rr.parse(EVERY_FORM).walk()}
    assert {form.text for form in FORMS.values()} == {FORMS[name].text for name in found & FORMS.keys()}


@pytest.mark.parametrize(
    "attribute",
    [
        "dense<0xFF800000> : vector<2xf32>",
        "dense<[0x4996B438, 1.5]> : vector<2xf32>",
        "dense<[[0x7C00], [0x7C01]]> : tensor<2x1xf16>",
        "dense<[0.0, -0.0]> : vector<2xf32>",
        "dense<0x7FF0000000000001> : vector<2xf64>",
        "dense<0x7F> : vector<4xf8E4M3FN>",
        "dense<[0x10, -0x10]> : vector<2xi32>",
        "dense<(0x7F800000, 0x3F800000)> : tensor<2xcomplex<f32>>",
        'dense<"0x05"> : vector<4xi1>',
        'dense<["a", "b>"]> : tensor<2x!some.string>',
        "0x7F800001 : f32",
        "0xFE01 : f16",
        "1.5 : f80",
        "array<f32: 0x7F800000, 1.0>",
        "sparse<[[0]], [1.0]> : tensor<4xf32>",
        "distinct[0]<[1]>",
        '"typed" : i32',
        '#some.thing<"a>b", (i32) -> i32, #map> : i64',
        '#some<"opaque">',
        "#gpu<all_reduce_op minui>",
        '#rocdl.target<chip = "gfx942">',
        "tuple<!some.type<[1]>, memref<4xf32, #gpu.address_space<workgroup>>>",
        "affine_set<(d0)[s0] : (d0 * s0 - 1 >= 0)>",
    ],
)
def test_an_attribute_keeps_its_meaning(attribute):
    text = '#map = affine_map<(d0) -> (d0)>\n"some.op"() {a = %s} : () -> ()'
    expected = as_mlir_sees_it(text % attribute.replace("#map>", "affine_map<(d0) -> (d0)>>"))
    assert as_mlir_sees_it(str(rr.parse(text % attribute))) == expected


@pytest.mark.parametrize("bits", [(0xFF800000, 0xFF800000), (0x4996B438, 0), (0x7F800001, 1), (0, 0x80000000)])
def test_the_bits_of_dense_floats_survive_both_ways(bits):
    text = f"""func.func @f() -> vector<2xf32> {{
      %x = arith.constant dense<[{bits[0]:#x}, {bits[1]:#010x}]> : vector<2xf32>
      %y = arith.negf %x : vector<2xf32>
      return %y : vector<2xf32>
    }}"""
    printed = str(run_passes(text, "convert-arith-to-rrexpr,convert-rrexpr-to-arith"))
    by_xdsl_alone = str(Parser(new_context(), printed).parse_module())
    returned = run_passes(by_xdsl_alone, "convert-arith-to-rrexpr")
    (constant,) = (op for op in returned.walk() if op.name == "rrexpr.constant")
    assert constant.attrs[0] == bits[0] | bits[1] << 32


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"rrexpr.barier"() : () -> ()', "unknown operation 'rrexpr.barier'; did you mean"),
        ("nvvm.barrier0", "unknown operation 'nvvm.barrier0'.*--mlir-print-op-generic"),
        ("gpu.launch blocks()", "--mlir-print-op-generic"),
        ("%x = arith.constant dense<0x1FF800000> : vector<2xf32>\n%y = arith.negf %x : f32", "is used as f32"),
        ('"some.op"() : () -> vector<2x!rrexpr.ptr<i1>>', "cannot point to i1"),
    ],
)
def test_a_mistake_is_still_reported(text, message):
    with pytest.raises(rr.Error, match=message):
        rr.parse(text)
