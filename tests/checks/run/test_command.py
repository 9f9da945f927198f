"""`rr-run`."""

import numpy as np
import pytest
from support.kernels import ROOT

from rocroller_dialect.cli import opt
from rocroller_dialect.cli.run import main

TRANSPOSE = str(ROOT / "examples/transpose.mlir")
SOURCE = np.arange(990, dtype=np.float32).reshape(30, 33)
LAUNCH = "--target gfx942 --arg rows=30 --arg cols=33 --arg src=in.npy --arg dst=zeros:990"


@pytest.fixture
def rr_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.save("in.npy", SOURCE)
    return lambda words, file=TRANSPOSE: (main([file, *words.split()]), *capsys.readouterr())


def test_save_and_expect(rr_run):
    np.save("ref.npy", SOURCE.T * (1 + 1e-4))
    status, out, _ = rr_run(f"{LAUNCH} --workgroups 4 --save dst=out --expect dst=ref.npy --rtol 1e-3")
    assert (status, out) == (
        0,
        "@transpose on gfx942, workgroups [4, 1, 1]: the simulator agrees with the evaluator; 'dst' is as expected\n",
    )
    np.testing.assert_array_equal(np.load("out"), SOURCE.T.ravel())


def test_a_failed_expectation_names_the_element_and_saves_nothing(rr_run, tmp_path):
    np.save("ref.npy", np.where(SOURCE == 40, 41, SOURCE).T)
    (tmp_path / "out.npy").write_text("old")
    status, _, err = rr_run(f"{LAUNCH} --save dst=out.npy --expect dst=ref.npy --rtol 1e-3")
    assert (status, err) == (1, "error: dst[211] is 40.0, but 41.0 is expected (1 of 990 elements differ)\n")
    assert (tmp_path / "out.npy").read_text() == "old"


def test_the_file_s_launch_lines_are_the_default(rr_run):
    status, out, _ = rr_run("--target gfx1201 --no-hoist", str(ROOT / "tests/kernels/guarded_division.mlir"))
    assert (status, out.count("agrees")) == (0, 2)


def test_a_narrow_float_is_saved_as_bits_and_read_back(rr_run, tmp_path):
    (tmp_path / "k.mlir").write_text("""rrexpr.kernel @k workgroup_size [1, 1, 1] {
        %p = rrexpr.command_arg "p" : !rrexpr.ptr<vector<2xf4E2M1FN>>
        %v = rrexpr.command_arg "v" : vector<2xf4E2M1FN>
        %i = rrexpr.command_arg "i" : si32
        rrexpr.store %v, %p[%i] : !rrexpr.ptr<vector<2xf4E2M1FN>>, si32 }""")
    common = "--target gfx950 --workgroups 1 --arg v=1,6 --arg i=0x1"
    assert rr_run(f"{common} --arg p=zeros:2 --save p=p.npy", "k.mlir")[0] == 0
    assert np.load("p.npy").tolist() == [0, 0x72]
    assert rr_run(f"{common} --arg p=p.npy --expect p=p.npy", "k.mlir")[0] == 0


def test_trace(rr_run):
    _, out, _ = rr_run(f"{LAUNCH} --trace %row --workitem 7 --workgroup 2")
    assert out.startswith("work-item (7, 0, 0) of workgroup (2, 0, 0):\n")
    assert "%i = 519 : ui32\n  line 15: %row = 15 : ui32\n" in out and "%col " not in out


def test_trace_follows_the_work_item_that_faults(rr_run):
    status, out, err = rr_run(LAUNCH.replace("990", "989") + " --trace j")
    assert status == 1 and "%j = 989 : ui32" in out
    assert "transpose.mlir:19:3: error: store of dst[989] is out of bounds" in err
    assert "work-item (221, 0, 0) of workgroup (3, 0, 0)" in err


def test_a_compiled_module(rr_run):
    assert opt.main([TRANSPOSE, "-p", "rr-compile{target=gfx942}", "-o", "lowered.mlir"]) == 0
    np.save("ref.npy", SOURCE.T)
    status, out, _ = rr_run(LAUNCH.removeprefix("--target gfx942") + " --expect dst=ref.npy", "lowered.mlir")
    assert status == 0 and "no source to compare; 'dst' is as expected" in out
    assert "compiled for gfx942, not for gfx950" in rr_run(LAUNCH.replace("942", "950"), "lowered.mlir")[2]
    err = rr_run(LAUNCH.replace("990", "989"), "lowered.mlir")[2]
    assert err.startswith("lowered.mlir:") and "dst[989]; work-item (221, 0, 0)" in err


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("rows=30", "row=30", "no argument 'row'; did you mean 'rows'?"),
        ("--arg rows=30", "", "needs a value for 'rows' (ui32)"),
        ("rows=30", "rows=5000", "outside its range [1, 4096]"),
        ("rows=30", "rows=3.5", "not a value of ui32"),
        ("rows=30", "rows", "expected NAME=VALUE"),
        ("rows=30", "cols=30", "'cols' is given twice"),
        ("in.npy", "none.npy", "cannot read none.npy"),
        ("in.npy", "ones:5", "a pointer takes FILE.npy"),
        ("in.npy", "pickled.npy", "not a .npy file of numbers"),
        ("in.npy", "short.npy", "not a .npy file of numbers"),
        ("--target gfx942", "", "a target is needed"),
        ("gfx942", "gfx942 --workgroups 65537", "beyond its max_workgroups"),
        ("gfx942", "gfx942 --workgroups 4x4", "one to three numbers"),
        ("gfx942", "gfx942 --kernel transposed", "did you mean 'transpose'?"),
        ("gfx942", "gfx942 --save rows=x.npy", "not a pointer argument"),
        ("gfx942", "gfx942 --trace %roww", "did you mean '%row'?"),
        ("gfx942", "gfx942 --trace i --workitem 256", "there is no work-item (256, 0, 0)"),
        ("gfx942", "gfx942 --rtol nan", "at least 0"),
    ],
)
def test_mistakes(old, new, complaint, rr_run, tmp_path):
    np.save("pickled.npy", np.array([{}], object))
    (tmp_path / "short.npy").write_bytes((tmp_path / "in.npy").read_bytes()[:200])
    status, out, err = rr_run(LAUNCH.replace(old, new))
    assert (status, out) == (1, "") and complaint in err and err.count("\n") == 1
