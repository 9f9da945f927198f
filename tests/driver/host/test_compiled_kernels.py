"""Real kernels, compiled: the header agrees with `pack()`, and a module saved as text loads again."""

import random
from pathlib import Path

import pytest
from support.launch_regions import check_same_bytes, sample_arguments

import rocroller_dialect as rr
from rocroller_dialect.cli import opt

ROOT = Path(__file__).parents[3]
KERNELS = sorted([*ROOT.glob("benchmarks/kernels/*.mlir"), *ROOT.glob("tests/kernels/*.mlir")])


def test_the_header_of_every_benchmark_kernel(tmp_path):
    assert len(KERNELS) > 30
    check_same_bytes([rr.compile(path.read_text(), target="gfx942") for path in KERNELS], 100, tmp_path)


@pytest.mark.parametrize("name", ["examples/transpose", "tests/kernels/mixed_arguments", "benchmarks/kernels/saxpy"])
def test_a_saved_module_loads(name, tmp_path):
    source, saved, header = ROOT / f"{name}.mlir", tmp_path / "saved.mlir", tmp_path / "saved.h"
    assert opt.main([str(source), "-p", "rr-compile{target=gfx1201}", "-o", str(saved)]) == 0
    assert opt.main([str(saved), "-t", "c-header", "-o", str(header)]) == 0
    loaded, compiled = rr.load(saved.read_text()), rr.compile(source.read_text(), target="gfx1201")
    assert (loaded.target, loaded.assembly) == ("gfx1201", compiled.assembly)
    assert header.read_text() == compiled.c_header()
    for key, kernel in compiled.kernels.items():
        args = sample_arguments(kernel, random.Random(0))
        assert loaded.kernels[key].pack(args) == kernel.pack(args)


def test_a_module_that_is_not_compiled_does_not_load():
    with pytest.raises(rr.Error, match="@transpose is not compiled"):
        rr.load((ROOT / "examples/transpose.mlir").read_text())
