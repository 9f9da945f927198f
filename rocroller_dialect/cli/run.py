"""`rr-run`: compiles a kernel, simulates a launch, and compares the buffers with the evaluator's."""

import argparse
from collections.abc import Sequence

from . import boundary

_EPILOG = """\
A pointer takes FILE.npy, zeros:N, random:N, below:LIMIT:N, or same:NAME for another pointer's buffer.
With no --arg and no --workgroups, the file's "// launch:" comments give the launches."""


def _tolerance(text: str) -> float:
    if not 0 <= float(text) < float("inf"):
        raise argparse.ArgumentTypeError("must be a number that is at least 0")
    return float(text)


def _parser() -> argparse.ArgumentParser:
    parser = boundary.ArgumentParser("rr-run", description=__doc__.partition(": ")[2], epilog=_EPILOG)
    add = parser.add_argument
    add("file", help="a kernel, or one that rr-compile has lowered; - for the standard input")
    add("--target", help="the GPU, such as gfx942; a lowered kernel knows its own")
    add("--gpu", action="store_true", help="run and time it on the real GPU, which gives the target")
    add("--kernel", metavar="NAME", help="which kernel, if the file has several")
    add("--workgroups", metavar="X[,Y[,Z]]", help="the grid, if not the kernel's own")
    add("--arg", action="append", default=[], metavar="NAME=VALUE", help="a command argument")
    add("--seed", type=int, default=0, help="for random:N and below:LIMIT:N")
    add("--no-hoist", dest="hoist", action="store_false", help="compute nothing on the host")
    add("--max-trips", type=int, metavar="N", help="the most trips that a loop may make; 100000 by default")
    add("--save", action="append", default=[], metavar="NAME=FILE.npy", help="write a buffer after the launch")
    add("--expect", action="append", default=[], metavar="NAME=FILE.npy", help="compare a buffer with a reference")
    add("--rtol", type=_tolerance, default=0.0, help="the relative error that --expect allows")
    add("--atol", type=_tolerance, default=0.0, help="the absolute error that --expect allows")
    add("--trace", action="append", default=[], metavar="%NAME", help="show a value and those that it comes from")
    add("--workitem", metavar="X[,Y[,Z]]", help="whose values --trace shows: by default the one that faults, or 0")
    add("--workgroup", metavar="X[,Y[,Z]]", help="the workgroup of that work-item")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    def command() -> None:
        options = _parser().parse_args(arguments)
        from .run_driver import run_file

        run_file(options)

    return boundary.run(command)
