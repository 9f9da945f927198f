"""How much sooner two cores compile a batch than one: `python -m benchmarks.batch`."""

import itertools
import os
import re
import sys
import time
from collections.abc import Callable, Sequence

import rocroller_dialect as rr
from rocroller_dialect.cli import boundary
from rocroller_dialect.core.files import read_text

from .cases import KERNELS
from .tables import progress, table

_Job = Callable[[], Sequence[rr.Compiled | rr.Error]]


def _sources(count: int) -> list[str]:
    """The benchmark kernels over and over, each time under a new name."""
    texts = itertools.cycle([read_text(path) for path in sorted(KERNELS.glob("*.mlir"))])
    return [re.sub(r"(rrexpr\.kernel @\w+)", rf"\1_{n}", text) for n, text in zip(range(count), texts)]


def _timed(job: _Job, cores: Sequence[int]) -> tuple[float, list[str]]:
    """The seconds that a job and its workers take on these cores, and the assembly."""
    os.sched_setaffinity(0, cores)
    start = time.perf_counter()
    results = job()
    seconds = time.perf_counter() - start
    if errors := [result for result in results if isinstance(result, rr.Error)]:
        raise errors[0]
    return seconds, [result.assembly for result in results if isinstance(result, rr.Compiled)]


def _run() -> None:
    parser = boundary.ArgumentParser(prog="python -m benchmarks.batch", description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="how many kernels; default: %(default)s")
    parser.add_argument("--target", default="gfx942")
    options = parser.parse_args()
    cores, sources, target = sorted(os.sched_getaffinity(0)), _sources(options.count), options.target
    if len(cores) < 2:
        raise rr.Error("this needs two cores")
    rr.compile(sources[0], target=target)  # Imports are not part of any run.
    runs: dict[str, tuple[_Job, list[int]]] = {
        "`rr.compile_batch`, 2 cores": (lambda: rr.compile_batch(sources, target), cores[:2]),
        "`rr.compile_batch`, 1 core": (lambda: rr.compile_batch(sources, target), cores[:1]),
        "a loop of `rr.compile`, 1 core": (lambda: [rr.compile(text, target=target) for text in sources], cores[:1]),
    }
    times, outputs = zip(*(_timed(*run) for run in progress(list(runs.values()), "runs")))
    if any(output != outputs[0] for output in outputs):
        raise rr.Error("the runs gave different assembly")
    rows = [[title, f"{seconds:.1f}", f"{seconds / times[0]:.2f}"] for title, seconds in zip(runs, times)]
    print(table([f"{options.count:,} kernels for {target}", "seconds", "ratio"], rows))


if __name__ == "__main__":
    sys.exit(boundary.run(_run))
