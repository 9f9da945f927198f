"""Measures the compiler against LLVM, and prints the figures as Markdown tables."""

import os
import platform
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from rocroller_dialect.cli import boundary
from rocroller_dialect.core.files import read_text, write_file
from rocroller_dialect.core.toolchain import run_tool

from . import chart, generated_code, host_time
from .cases import KERNELS, Case, read_case
from .scaling import scaling
from .tables import replace_sections

_DOCS = Path(__file__).parents[1] / "docs"
_TARGETS = ("gfx942", "gfx1201")
_DOCUMENTED_TARGETS = ("gfx942", "gfx950", "gfx90a", "gfx1201")
_TIMINGS: dict[str, Callable[[Sequence[Case], str], str]] = {
    "compile-time": host_time.compile_time,
    "pack": host_time.pack_time,
    "start-up": host_time.start_up_time,
    "scaling": lambda cases, target: scaling(target),
}


def _parser() -> boundary.ArgumentParser:
    parser = boundary.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "what",
        nargs="?",
        default="code",
        choices=["code", *_TIMINGS, "docs"],
        help="code, the default, compares the generated code; docs runs everything and rewrites docs/performance.md",
    )
    parser.add_argument("--target", action="append", help=f"may be repeated; default: {' and '.join(_TARGETS)}")
    parser.add_argument("--kernels", nargs="+", type=Path, metavar="FILE", help="default: benchmarks/kernels/*.mlir")
    parser.add_argument("--chart", type=Path, default=Path("build/cycles.svg"), help="default: %(default)s")
    return parser


def _compare_code(cases: Sequence[Case], targets: Sequence[str], chart_path: Path) -> dict[str, str]:
    results = {target: generated_code.measure_all(cases, target) for target in targets}
    chart.draw(results, chart_path)
    tables = [generated_code.kernel_table(target, rows) for target, rows in results.items()]
    return {"kernels": "\n\n".join(tables), "summary": generated_code.summary_table(results)}


def _machine() -> str:
    llvm = re.findall(r"LLVM version (\S+)", run_tool("llc", "--version").decode())[0]
    system = f"{os.cpu_count()} {platform.machine()} cores under {platform.system()}"
    return f"Measured with LLVM {llvm} and Python {platform.python_version()}, on {system}."


def _run(arguments: Sequence[str] | None) -> None:
    options = _parser().parse_args(arguments)
    cases = [read_case(path) for path in options.kernels or sorted(KERNELS.glob("*.mlir"))]
    targets = options.target or (_DOCUMENTED_TARGETS if options.what == "docs" else _TARGETS)
    if options.what == "code":
        sections = _compare_code(cases, targets, options.chart) | {"chart": f"The chart is in {options.chart}."}
    elif options.what == "docs":
        sections = {name: timing(cases, targets[0]) for name, timing in _TIMINGS.items()}
        sections |= _compare_code(cases, targets, _DOCS / "cycles.svg") | {"machine": _machine()}
        page = _DOCS / "performance.md"
        write_file(page, replace_sections(read_text(page), sections))
    else:
        sections = {target: f"{target}:\n{_TIMINGS[options.what](cases, target)}" for target in targets}
    print("\n\n".join(sections.values()))


def main(arguments: Sequence[str] | None = None) -> int:
    return boundary.run(lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
