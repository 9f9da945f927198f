"""Measures the compiler against LLVM and Triton, and prints the figures as Markdown tables."""

import argparse
import os
import platform
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rocroller_dialect.checks.run.gpu import current_device
from rocroller_dialect.cli import boundary
from rocroller_dialect.core.errors import Error
from rocroller_dialect.core.files import read_text, write_file
from rocroller_dialect.core.toolchain import run_tool

from . import chart, duels, host_time, suites
from .cases import KERNELS, read_case
from .contest import Contest
from .generated_code import Results, Series, kernel_tables, measure_all, summary_table
from .gpu import gpu_table
from .scaling import scaling
from .tables import replace_sections
from .whole_cases import FILES, WholeKernel

_ROOT = Path(__file__).parents[1]
_TARGETS = ("gfx942", "gfx1201")
_DOCUMENTED_TARGETS = ("gfx942", "gfx950", "gfx1201")
_SUITES = ("whole", "straight", "duels")


class _Kernels:
    """The files that were chosen, by kind."""

    def __init__(self, paths: Sequence[Path] | None) -> None:
        self.are_all = paths is None
        paths = paths or [*sorted(KERNELS.glob("*.mlir")), *FILES]
        self.whole = [WholeKernel(path) for path in paths if "gpu.func" in read_text(path)]
        self.straight = [path for path in paths if "gpu.func" not in read_text(path)]

    def series(self, wanted: Sequence[str], target: str) -> Iterator[tuple[Series, list[Contest]]]:
        if "whole" in wanted and (whole := [suites.whole(each) for each in self.whole if target in each.targets]):
            yield Series("whole kernels", "tuned LLVM", target), whole
        if "straight" in wanted and self.straight:
            yield Series("straight-line kernels", "LLVM", target), list(map(suites.straight_line, self.straight))
        if "duels" in wanted and self.are_all and target == duels.TARGET and duels.has_triton():
            yield from ((Series(contest.name, "Triton", target), [contest]) for contest in duels.duels())


_TIMINGS: dict[str, Callable[[_Kernels, str], str]] = {
    "compile-time": lambda kernels, target: host_time.compile_time(
        list(map(read_case, kernels.straight)), kernels.whole, target
    ),
    "pack": lambda kernels, target: host_time.pack_time(list(map(read_case, kernels.straight)), target),
    "start-up": lambda kernels, target: host_time.start_up_time(list(map(read_case, kernels.straight)), target),
    "scaling": lambda _, target: scaling(target),
}


def _parser() -> boundary.ArgumentParser:
    parser = boundary.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "what",
        nargs="?",
        default="code",
        choices=["code", *_SUITES, "gpu", *_TIMINGS, "docs"],
        help="code, the default, models the code of all three suites; gpu times it; docs rewrites the manual's figures",
    )
    parser.add_argument("--target", action="append", help=f"may be repeated; default: {' and '.join(_TARGETS)}")
    parser.add_argument("--kernels", nargs="+", type=Path, metavar="FILE", help="default: all under benchmarks/")
    parser.add_argument("--no-hoist", action="store_true", help="model our code with no work moved to the host")
    parser.add_argument("--chart", type=Path, default=Path("build/cycles.svg"), help="default: %(default)s")
    return parser


def _model(kernels: _Kernels, wanted: Sequence[str], targets: Sequence[str], hoist: bool = True) -> Results:
    return {
        series: measure_all(contests, target, hoist)
        for suite in wanted
        for target in targets
        for series, contests in kernels.series([suite], target)
    }


def _code(kernels: _Kernels, options: argparse.Namespace) -> list[str]:
    wanted = _SUITES if options.what == "code" else [options.what]
    results = _model(kernels, wanted, options.target or _TARGETS, not options.no_hoist)
    if not results:
        raise Error(f"there is nothing to measure; the duels are on {duels.TARGET}, and need the extra 'triton'")
    chart.draw(results, options.chart)
    return [
        kernel_tables(results),
        summary_table(results),
        f"All figures are modelled. The chart is in {options.chart}.",
    ]


def _machine() -> str:
    llvm = re.findall(r"LLVM version (\S+)", run_tool("llc", "--version").decode())[0]
    system = f"{os.cpu_count()} {platform.machine()} cores under {platform.system()}"
    return f"Measured with LLVM {llvm} and Python {platform.python_version()}, on {system}."


def _docs(kernels: _Kernels, targets: Sequence[str]) -> list[str]:
    sections = {name: timing(kernels, targets[0]) for name, timing in _TIMINGS.items()}
    results = _model(kernels, _SUITES, targets)
    chart.draw(results, _ROOT / "docs/cycles.svg")
    pages = {
        "docs/performance.md": sections | {"summary": summary_table(results), "machine": _machine()},
        "benchmarks/README.md": {"kernels": kernel_tables(results)},
        "README.md": {
            "summary": summary_table({key: rows for key, rows in results.items() if key.target == targets[0]})
        },
    }
    for name, own_sections in pages.items():
        write_file(_ROOT / name, replace_sections(read_text(_ROOT / name), own_sections))
    return list(pages["docs/performance.md"].values())


def _run(arguments: Sequence[str] | None) -> None:
    options = _parser().parse_args(arguments)
    kernels = _Kernels(options.kernels)
    if options.what == "gpu":
        all_series = kernels.series(_SUITES, current_device().target)
        sections = [gpu_table([contest for _, contests in all_series for contest in contests])]
    elif options.what == "docs":
        sections = _docs(kernels, options.target or _DOCUMENTED_TARGETS)
    elif options.what in _TIMINGS:
        sections = [f"{target}:\n{_TIMINGS[options.what](kernels, target)}" for target in options.target or _TARGETS]
    else:
        sections = _code(kernels, options)
    print("\n\n".join(sections))


def main(arguments: Sequence[str] | None = None) -> int:
    return boundary.run(lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
