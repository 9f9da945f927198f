"""`rr.run`: what a pointer may be given, and that a wrong result or a broken promise is caught."""

import re

import ml_dtypes
import numpy as np
import pytest
from support.kernels import ROOT, evaluated, kernel

import rocroller_dialect as rr
from rocroller_dialect import builder as rb
from rocroller_dialect.checks.evaluator.kernel import KernelFault
from rocroller_dialect.checks.run.compare import Mismatch
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.checks.simulator import read_assembly

TRANSPOSE = (ROOT / "examples/transpose.mlir").read_text()


def mapping(function, t=rb.f32, **promises):
    k = rb.Kernel("map", 64)
    src, dst = k.arg("src", rb.pointer(t), **promises), k.arg("dst", rb.pointer(t))
    dst[k.workitem_id.x] = function(src[k.workitem_id.x])
    k.workgroups(1)
    return k.module()


def tampered(module, old, new):
    runner = Runner(module, "gfx942")
    assembly, changes = re.subn(old, new, runner.compiled.assembly)
    assert changes == 1
    runner.program = read_assembly(assembly)
    return runner.run(runner.prepare({"src": np.arange(1, 65), "dst": "zeros:64"}))


def test_buffers_come_back_in_their_shape_and_the_given_ones_are_kept():
    src, dst = np.asfortranarray(np.arange(6.0).reshape(2, 3)), np.zeros((3, 2), np.float32)
    result = rr.run(TRANSPOSE, {"src": src, "dst": dst, "rows": 2, "cols": 3}, target="gfx1201")
    np.testing.assert_array_equal(result.buffers["dst"], src.T)
    assert (result.workgroups, result.unchecked) == ((1, 1, 1), 0) and not dst.any()


def test_a_wrong_element_is_named():
    with pytest.raises(Mismatch) as caught:
        tampered(mapping(lambda x: x * x, rb.ui32), "v_mul_lo_u32", "v_add_u32")
    assert str(caught.value) == "dst[0] is 2 in the simulator, but 1 in the evaluator (63 of 64 elements differ)"


def test_an_approximate_result_is_still_checked():
    module = mapping(lambda x: rb.exp2(x * 0.125) + 1)
    assert rr.run(module, {"src": "random:64", "dst": "zeros:64"}, target="gfx942").unchecked == 0
    with pytest.raises(Mismatch, match=r"dst\[0\] is 9.0\d* in the simulator, but between 2.0905\d+ and 2.0905\d+ in"):
        tampered(module, "v_exp_f32", "v_rcp_f32")


def test_what_cannot_be_compared_is_counted():
    module = mapping(lambda x: rb.exp2(x.reinterpret(rb.f32)).reinterpret(rb.ui32) ^ 1, rb.ui32)
    assert rr.run(module, {"src": "zeros:64", "dst": "zeros:64"}, target="gfx942").unchecked == 64


def test_an_approximate_value_that_decides_a_store_raises_no_alarm():
    k = rb.Kernel("k", 64)
    x, out = k.arg("x", rb.pointer(rb.f32))[k.workitem_id.x], k.arg("out", rb.pointer(rb.f32))
    out.store(k.workitem_id.x, x, when=rb.rcp(x) * x < 1)
    args = {"x": np.linspace(1, 2, 64), "out": "zeros:64"}
    assert rr.run(k.module(), args, target="gfx942", workgroups=1).unchecked == 64


def test_a_fault_of_the_simulator_names_the_source():
    with pytest.raises(KernelFault, match=r"in the simulator, .*dst\[64\]; work-item \(63, 0, 0\)") as caught:
        tampered(mapping(lambda x: x), r"global_store_dword [^;\n]*", r"\g<0> offset:4")
    assert "dst[k.workitem_id.x] =" in caught.value.place.text


def test_one_array_twice_is_one_buffer_unless_noalias_forbids_it():
    data = np.arange(64)
    for other in (data, "same:src"):
        buffers = rr.run(mapping(lambda x: x + 1, rb.si32), {"src": data, "dst": other}, target="gfx942").buffers
        np.testing.assert_array_equal(buffers["src"], data + 1)
        with pytest.raises(rr.Error, match="'src' is promised noalias, but 'dst' is the same buffer"):
            rr.run(mapping(lambda x: x, noalias=True), {"src": data, "dst": other}, target="gfx942")


@pytest.mark.parametrize("step", [12, 4096])
def test_a_pointer_gets_the_alignment_that_it_is_promised(step):
    launch = Runner(mapping(lambda x: x, multiple_of=step), "gfx942").prepare({"src": "zeros:64", "dst": "zeros:64"})
    assert launch.values["src"] % step == 0


def held(pointee, given):
    return evaluated(kernel(f'%p = rrexpr.command_arg "p" : !rrexpr.ptr<{pointee}>'), p=given)["p"]


@pytest.mark.parametrize(
    ("pointee", "given", "numbers"),
    [
        ("f32", np.array([1, 2], ">f8"), [1, 2]),
        ("ui64", [2**64 - 1, 1], [2**64 - 1, 1]),
        ("si64", np.array([2**63 - 1], np.uint64), [2**63 - 1]),
        ("si8", np.array([True, False]), [1, 0]),
        ("ui16", np.array([3.0]), [3]),
        ("i32", np.array([-1], np.int32), [2**32 - 1]),
        ("bf16", np.array([0x3F80], np.uint16), [1]),
        ("bf16", np.array([1.5], ml_dtypes.bfloat16).view("V2"), [1.5]),
        ("f16", np.array([1.5], ml_dtypes.float8_e5m2), [1.5]),
        ("f8E5M2", [1, 2.5], [1, 2.5]),
        ("vector<2xf4E2M1FN>", np.array([0x72], np.uint8), [1, 6]),
        ("vector<4xf6E2M3FN>", [0.5, 1, -2, 7.5], [0.5, 1, -2, 7.5]),
        ("vector<2xsi16>", "zeros:2", [0] * 4),
        ("f32", [], []),
        ("vector<2xf4E2M1FN>", "random:0", []),
    ],
)
def test_arrays_are_read_by_value(pointee, given, numbers):
    assert held(pointee, given).tolist() == numbers


def test_random_buffers_repeat_and_keep_their_limit():
    assert held("si32", "random:99").tolist() == held("si32", "random:99").tolist()
    assert set(held("vector<2xui8>", "below:3:99").tolist()) == {0, 1, 2}
    assert np.isfinite(held("f8E8M0FNU", "random:999").astype(float)).all()


@pytest.mark.parametrize(
    ("pointee", "given", "complaint"),
    [
        ("ui32", np.array([0, -1]), r"has -1 at \[1\], which does not fit ui32"),
        ("si32", [0.5], "does not fit si32"),
        ("si32", np.array([np.nan]), "does not fit si32"),
        ("f16", [1e6], "does not fit f16"),
        ("ui8", [10**400], "numbers that fit ui8"),
        ("f32", np.array([1j]), "holds complex128"),
        ("f32", np.array(["1"]), "holds <U1"),
        ("f32", [[1], [2, 3]], "a list of numbers"),
        ("f32", 4096, "is a pointer"),
        ("vector<4xf32>", [1, 2], "not a whole number"),
        ("f32", "below:3:4", "cannot hold the integers"),
        ("f32", "zeros:-1", "is not zeros:N"),
        ("f32", "zeros:99999999999", "limit of 256 MiB"),
        ("f32", "same:p", "a buffer of its own"),
    ],
)
def test_buffers_that_are_refused(pointee, given, complaint):
    with pytest.raises(rr.Error, match=complaint):
        held(pointee, given)
