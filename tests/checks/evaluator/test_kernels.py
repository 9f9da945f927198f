"""Whole kernels on the evaluator: what they compute, and the faults that it reports."""

import numpy as np
import pytest
from support.kernels import KERNEL_FILES, ROOT, evaluated, kernel, launches

import rocroller_dialect as rr
from rocroller_dialect.checks.evaluator.kernel import KernelFault
from rocroller_dialect.cli.specs import apply_pass, build_passes
from rocroller_dialect.ops.parsing import new_context

TRANSPOSE = (ROOT / "examples/transpose.mlir").read_text()
OUT = """%out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
    %c0 = rrexpr.constant 0 : ui32
    %c1 = rrexpr.constant 1 : ui32
    """


def storing(body, size=64):
    return kernel(f"{OUT}{body}\nrrexpr.store %v, %out[%i] : !rrexpr.ptr<ui32>, ui32", size)


def fault(text, **args):
    with pytest.raises(KernelFault) as caught:
        evaluated(text, **args)
    return caught.value


@pytest.mark.parametrize("pipeline", ["", "rr-fast-division,rr-launch-time-sub-expressions,rr-replace-kernel-args"])
def test_transpose_over_several_batches_of_workgroups(pipeline):
    module = rr.parse(TRANSPOSE)
    for step in build_passes(pipeline):
        apply_pass(step, new_context(), module)
    assert ("load_kernarg" in str(module)) == bool(pipeline)
    src = np.arange(150 * 133, dtype=np.float32).reshape(150, 133)
    result = evaluated(module, src=src, dst=np.zeros((133, 150), np.float32), rows=150, cols=133)
    np.testing.assert_array_equal(result["dst"], src.T)


@pytest.mark.parametrize("path", KERNEL_FILES, ids=lambda path: path.stem)
def test_the_first_launch_of_each_kernel_file_is_sound_and_stores(path):
    runner, (launch, *_) = launches(path)
    after = runner.evaluate(launch)
    assert any((after[name].data != buffer.data).any() for name, buffer in launch.buffers.items())


def test_an_access_out_of_bounds_names_its_line_work_item_and_index():
    error = fault(TRANSPOSE, src="zeros:900", dst="zeros:990", rows=30, cols=33)
    assert error.message == (
        "load of src[900] is out of bounds: 'src' has 900 elements (work-item (132, 0, 0) of workgroup (3, 0, 0))"
    )
    assert "rrexpr.load" in error.place.text


def test_an_index_extends_by_its_own_sign():
    body = "%n = rrexpr.constant -1 : si32\n%v = rrexpr.load %out[%n] : !rrexpr.ptr<ui32>, si32"
    assert "out[-1] is out of bounds" in fault(storing(body), out="zeros:64").message
    unsigned = body.replace("-1", "4294967295").replace("si32", "ui32")
    assert "out[4294967295] is out" in fault(storing(unsigned), out="zeros:64").message


def test_a_misaligned_access():
    body = """%a = rrexpr.reinterpret %out : !rrexpr.ptr<ui32> to ui64
        %two = rrexpr.constant 2 : ui64
        %b = rrexpr.add %a, %two : ui64
        %p = rrexpr.reinterpret %b : ui64 to !rrexpr.ptr<ui32>
        %v = rrexpr.load %p[%c0] : !rrexpr.ptr<ui32>, ui32"""
    assert "load of ui32 at byte 2 of 'out' is misaligned" in fault(storing(body), out="zeros:64").message


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("rrexpr.store %i, %out[%c0] : !rrexpr.ptr<ui32>, ui32\n%v = rrexpr.constant 0 : ui32", "given another value"),
        (
            "%w = rrexpr.load %out[%c1] : !rrexpr.ptr<ui32>, ui32\n%v = rrexpr.add %w, %i : ui32",
            "stored here and loaded by another",
        ),
        (
            "rrexpr.store %i, %out[%i] : !rrexpr.ptr<ui32>, ui32\n%v = rrexpr.load %out[%c1] : !rrexpr.ptr<ui32>, ui32",
            "loaded here and stored by another",
        ),
    ],
)
def test_races(body, complaint):
    assert complaint in fault(storing(body), out=np.arange(64)).message


def test_a_race_between_workgroups_that_run_in_different_batches():
    body = """%g = rrexpr.workgroup_id x : ui32
        %c16 = rrexpr.constant 16 : ui32
        %v = rrexpr.div %g, %c16 : ui32"""
    assert fault(storing(body, 1024), workgroups=17, out="zeros:1024").workgroup == (16, 0, 0)


def test_work_items_may_store_one_value_to_one_place():
    text = kernel(f"{OUT}rrexpr.store %c1, %out[%c0] : !rrexpr.ptr<ui32>, ui32")
    assert evaluated(text, workgroups=3, out="zeros:2")["out"].tolist() == [1, 0]


def test_an_undefined_value_faults_only_where_it_matters():
    divide = "%q = rrexpr.div %c1, %i : ui32\n%some = rrexpr.cmp ne, %i, %c0 : ui32\n"
    error = fault(storing(divide + "%v = rrexpr.add %q, %c1 : ui32"), out="zeros:64")
    assert "reaches a store" in error.message and error.workitem == (0, 0, 0)
    assert (
        "an address"
        in fault(storing(divide + "%v = rrexpr.load %out[%q] : !rrexpr.ptr<ui32>, ui32"), out="zeros:64").message
    )
    chosen = evaluated(storing(divide + "%v = rrexpr.select %some, %q, %c1 : ui32"), out="zeros:64")
    assert chosen["out"].tolist() == [1, 1] + [0] * 62


def test_a_false_condition_touches_no_memory_and_gives_the_else_value():
    body = """%src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
        %first = rrexpr.cmp lt, %i, %c1 : ui32
        %v = rrexpr.load %src[%i] if %first else %i : !rrexpr.ptr<ui32>, ui32"""
    assert evaluated(storing(body), src=[9], out="zeros:64")["out"].tolist() == [9, *range(1, 64)]


def test_to_scalar_is_checked_for_each_wave():
    text = storing("%c32 = rrexpr.constant 32 : ui32\n%h = rrexpr.div %i, %c32 : ui32\n%v = rrexpr.to_scalar %h : ui32")
    assert evaluated(text, "gfx1201", out="zeros:64")["out"].tolist() == [0] * 32 + [1] * 32
    assert fault(text, out="zeros:64").workitem == (32, 0, 0)


@pytest.mark.parametrize(("target", "lanes"), [("gfx942", 64), ("gfx1201", 32)])
def test_operations_across_a_wave(target, lanes):
    waves = np.arange(128).reshape(-1, lanes)
    summed = evaluated(storing("%v = rrexpr.wave_reduce add, %i : ui32", 128), target, out="zeros:128")
    np.testing.assert_array_equal(summed["out"], waves.sum(axis=1).repeat(lanes))
    body = "%l = rrexpr.lane_id : ui32\n%next = rrexpr.add %l, %c1 : ui32\n%v = rrexpr.shuffle %i, %next : ui32"
    shuffled = evaluated(storing(body, 128), target, out="zeros:128")
    np.testing.assert_array_equal(shuffled["out"], np.roll(waves, -1, axis=1).ravel())
    with pytest.raises(rr.Error, match="needs whole waves"):
        evaluated(storing(body, 48), target, out="zeros:48")


def test_tags_are_followed_and_registers_have_no_value():
    tagged = storing("%v = rrexpr.dataflow_tag 3 : ui32\nrrexpr.define_tag 3 = %i : ui32")
    assert evaluated(tagged, out="zeros:64")["out"].tolist() == list(range(64))
    with pytest.raises(rr.Error, match="v4 has no value in a launch"):
        evaluated(storing('%v = rrexpr.register "v4" : ui32'), out="zeros:64")


def test_a_launch_that_is_too_long_is_refused_at_once():
    with pytest.raises(rr.Error, match="limit"):
        evaluated(storing("%v = rrexpr.constant 1 : ui32"), workgroups=[2**20, 2**10], out="zeros:64")
