"""`rr.run` on what is compiled already, and the progress of `rr-run`."""

import io
import pickle
import sys

import numpy as np
import pytest
from support.kernels import ROOT
from support.passes import run_passes

import rocroller_dialect as rr
from rocroller_dialect.checks.run import progress
from rocroller_dialect.cli.run import main

TRANSPOSE = ROOT / "examples/transpose.mlir"
ARGS = {"rows": 2, "cols": 3, "src": np.arange(6).reshape(2, 3), "dst": np.zeros((3, 2))}


@pytest.mark.parametrize(
    "make",
    [
        lambda text: rr.compile(text, "gfx1201", hoist=False),
        lambda text: rr.compile(rr.parse(text), "gfx942", preload=True),
        lambda text: rr.load(run_passes(text, "rr-compile{target=gfx950}")),
    ],
)
def test_a_compiled_module_needs_no_target(make):
    compiled = make(TRANSPOSE.read_text())
    for each in (compiled, pickle.loads(pickle.dumps(compiled))):
        assert (rr.run(each, ARGS).buffers["dst"] == ARGS["src"].T).all()
    with pytest.raises(rr.Error, match=f"compiled for {compiled.target}, not for gfx90a"):
        rr.run(compiled, ARGS, target="gfx90a")


def test_its_own_assembly_is_what_runs():
    compiled = rr.compile(TRANSPOSE.read_text(), "gfx942")
    compiled.assembly = compiled.assembly.replace("global_store_dword", "; ")
    with pytest.raises(rr.Error, match=r"dst\[1\] is 0.0 in the simulator"):
        rr.run(compiled, ARGS)


@pytest.mark.parametrize(
    ("is_terminal", "silence", "is_shown"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_long_work_shows_progress_on_a_terminal(is_terminal, silence, is_shown, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "SECONDS_OF_SILENCE", silence)
    assert main([str(TRANSPOSE), "--target=gfx942"]) == 0
    assert [step in stream.getvalue() for step in ("evaluating",)] == [is_shown]
