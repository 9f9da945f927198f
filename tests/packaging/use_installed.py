"""Uses an installed package as a newcomer would. `check.sh` runs this beside a copy of `transpose.mlir`."""

import contextlib
import io
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
from xdsl.xdsl_opt_main import xDSLOptMain

import rocroller_dialect as rr
from rocroller_dialect.universe import UNIVERSE

COMPILE = "rr-compile{target=gfx942}"


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def xdsl_opt(*arguments):
    """Stock xdsl-opt, without a process for each pass."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        xDSLOptMain(args=arguments).run()
    return output.getvalue()


def check_the_package():
    assert Path(rr.__file__).is_relative_to(sys.prefix), rr.__file__
    assert files(rr).joinpath("py.typed").is_file()
    for name in rr.__all__:
        getattr(rr, name)
    for factories in (UNIVERSE.all_dialects, UNIVERSE.all_targets, UNIVERSE.all_frontends):
        assert all(factory() for factory in factories.values())


def check_the_commands():
    compiled = rr.compile(Path("transpose.mlir").read_text(), target="gfx942")
    for program in ("rr-opt", "xdsl-opt"):
        assert run(program, "transpose.mlir", "-p", COMPILE, "-t", "amdgpu-asm") == compiled.assembly
    run("rr-batch", "transpose.mlir", "--target", "gfx942", "-t", "c-header", "-o", "out", "--quiet")
    assert Path("out/transpose.h").read_text() == compiled.c_header()

    matrix = np.arange(30 * 33, dtype=np.float32).reshape(30, 33)
    np.save("in.npy", matrix)
    arguments = [f"--arg={pair}" for pair in ("rows=30", "cols=33", "src=in.npy", "dst=zeros:990")]
    run("rr-run", "transpose.mlir", "--target", "gfx942", *arguments, "--save", "dst=out.npy")
    assert np.array_equal(np.load("out.npy").ravel(), matrix.T.ravel())


def check_every_pass():
    """Each runs on the first stage of the compiler that it accepts."""
    stages = ["", "rr-fast-division,rr-launch-time-sub-expressions,rr-replace-kernel-args,"]
    stages.append(f"{stages[-1]}convert-rrexpr-to-rrgpu{{target=gfx942}},")
    for name, factory in UNIVERSE.all_passes.items():
        spelt = f"{name}{{target=gfx942}}" if "target" in factory().required_fields() else name
        if name.startswith("rrgpu-"):
            stages.append(f"{stages[-1]}{spelt},")
            pipeline = stages[-1][:-1]
        else:
            pipeline = stages[name == "convert-rrexpr-to-rrgpu"] + spelt
        assert "builtin.module" in xdsl_opt("transpose.mlir", "-p", pipeline), name


check_the_package()
check_the_commands()
check_every_pass()
