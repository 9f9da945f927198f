"""`rr-run --gpu` and `rr.run(gpu=True)`, on a stand-in for HIP that executes the code object."""

import gc

import numpy as np
import pytest
from support.hip import MILLISECONDS_PER_INSTRUCTION
from support.kernels import ROOT

import rocroller_dialect as rr
from rocroller_dialect import builder as rb
from rocroller_dialect.checks.run.device_memory import TIMED_LAUNCHES
from rocroller_dialect.cli.run import main
from rocroller_dialect.core.targets import TARGETS

TRANSPOSE = ROOT / "examples/transpose.mlir"
ARGS = {"rows": 2, "cols": 3, "src": np.arange(6).reshape(2, 3), "dst": np.zeros((3, 2))}


def in_place():
    """On its own results it would leave `table`. It also stores an address, which the evaluator must share."""
    k = rb.Kernel("step", workgroup_size=4)
    indices, table = k.arg("indices", rb.pointer(rb.ui32)), k.arg("table", rb.pointer(rb.ui64), multiple_of=1536)
    table[indices[k.workitem_id.x]] = table.reinterpret(rb.ui64)
    indices[k.workitem_id.x] += 1000
    k.workgroups(1)
    return k.module()


@pytest.mark.parametrize("target", TARGETS)
def test_the_device_gives_the_target_and_the_time(target, hip):
    hip.target = target
    result = rr.run(TRANSPOSE.read_text(), ARGS, gpu=True)
    assert (result.buffers["dst"] == ARGS["src"].T).all()
    instructions = rr.run(TRANSPOSE.read_text(), ARGS, target=target).instructions
    assert result.seconds == pytest.approx(instructions * MILLISECONDS_PER_INSTRUCTION / 1000)
    assert len(hip.launches) == 1 + TIMED_LAUNCHES
    gc.collect()
    assert (hip.allocations, hip.events) == ({}, {})


def test_each_timed_launch_starts_from_the_same_buffers(hip):
    result = rr.run(in_place(), {"indices": [3, 2, 1, 0], "table": "zeros:4"}, gpu=True)
    assert result.buffers["indices"].tolist() == [1003, 1002, 1001, 1000]
    assert result.buffers["table"][0] % 1536 == 0 < result.buffers["table"][0]


def test_a_kernel_with_a_fault_never_reaches_the_gpu(hip):
    with pytest.raises(rr.Error, match=r"table\[4\] is out of bounds"):
        rr.run(in_place(), {"indices": [4, 2, 1, 0], "table": "zeros:4"}, gpu=True)
    assert hip.launches == []


def test_a_wrong_result_is_reported(hip):
    hip.executes = False
    with pytest.raises(rr.Error, match=r"dst\[1\] is 0.0 on the GPU, but 3.0 in the evaluator \(5 of 6"):
        rr.run(TRANSPOSE.read_text(), ARGS, gpu=True)


def test_the_command(hip, capsys, tmp_path):
    np.save(tmp_path / "src.npy", np.arange(6))
    words = ["--arg=rows=2", "--arg=cols=3", f"--arg=src={tmp_path}/src.npy", "--arg=dst=zeros:6"]
    assert main([str(TRANSPOSE), "--gpu", *words, f"--save=dst={tmp_path}/dst.npy"]) == 0
    assert np.load(tmp_path / "dst.npy").tolist() == [0, 3, 1, 4, 2, 5]
    start, time = capsys.readouterr().out.split("; ")
    assert start == "@transpose on Stand-in gfx000 (gfx942), workgroups [1, 1, 1]: the GPU agrees with the evaluator"
    assert time.endswith(" us, the median of 11 launches\n") and float(time.split()[0]) > 0


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        ({"device": None}, [], "HIP finds no GPU; hipGetDevice failed: no device (100)"),
        ({"target": "gfx1100"}, [], "is a gfx1100, and the targets are gfx90a"),
        ({"target": ""}, [], "does not say which architecture"),
        ({}, ["--target=gfx950"], "is a gfx942, not a gfx950"),
    ],
)
def test_what_cannot_run_says_so_in_one_line(change, words, message, hip, capsys):
    vars(hip).update(change)
    assert main([str(TRANSPOSE), "--gpu", *words]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_without_hip(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("RR_HIP_LIBRARY", str(tmp_path / "absent.so"))
    assert main([str(TRANSPOSE), "--gpu"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "cannot load the HIP runtime" in line


def test_a_compiled_module_must_be_for_the_device(hip):
    assert rr.run(rr.compile(TRANSPOSE.read_text(), "gfx942"), ARGS, gpu=True).seconds > 0
    with pytest.raises(rr.Error, match="compiled for gfx950, not for gfx942"):
        rr.run(rr.compile(TRANSPOSE.read_text(), "gfx950"), ARGS, gpu=True)
