"""Our code beside LLVM's: both are run in the simulator, checked against the evaluator and measured alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from statistics import geometric_mean, mean
from typing import NamedTuple

import rocroller_dialect as rr
from rocroller_dialect.checks.run.compare import compare
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.checks.simulator import Program, read_assembly, simulate
from rocroller_dialect.checks.simulator.launch import Step
from rocroller_dialect.core.targets import Feature, find_target

from . import baseline
from .cases import Case, LaunchLine
from .measures import finishing_time, issue_cycles, valu_cycles, vector_registers
from .tables import progress, table

OURS, NOT_HOISTED, LLVM = "ours", "not hoisted", "LLVM"
OURS_PRELOADED, LLVM_PRELOADED = "ours, preloaded", "LLVM, preloaded"


class Code(NamedTuple):
    assembly: str
    pack: Callable[[dict[str, float]], bytes]
    is_ours: bool


class Figures(NamedTuple):
    """The first two are of the busiest wave, averaged over the kernel's launches."""

    cycles: int
    finishing_time: int
    vgprs: int
    kernarg_bytes: int


Results = dict[str, dict[str, Figures]]
"""On one target, by kernel and then by contestant."""


def compile_ours(case: Case, target: str, **options: bool) -> Code:
    compiled = rr.compile(case.text, target=target, **options)
    return Code(compiled.assembly, compiled.kernels[case.kernel.name].pack, is_ours=True)


def compile_llvm(case: Case, target: str, preload: bool = False) -> Code:
    assembly = baseline.compile_ir(baseline.emit(case.body), target, preload)
    return Code(assembly, partial(baseline.pack, case.body), is_ours=False)


def measure_all(cases: Sequence[Case], target: str) -> Results:
    """Raises an `Error` if anyone's code gives a wrong result."""
    compilers: dict[str, Callable[[Case, str], Code]] = {
        OURS: compile_ours,
        NOT_HOISTED: partial(compile_ours, hoist=False),
        LLVM: compile_llvm,
    }
    if Feature.KERNARG_PRELOAD in find_target(target).features:
        compilers[OURS_PRELOADED] = partial(compile_ours, preload=True)
        compilers[LLVM_PRELOADED] = partial(compile_llvm, preload=True)
    results: Results = {}
    for case in progress(cases, target):
        row = results[case.kernel.name] = {}
        for name, compiler in compilers.items():
            try:
                row[name] = measure(case, compiler(case, target), target)
            except rr.Error as error:
                raise rr.Error(f"{case.kernel.name} on {target} ({name}): {error.message}", error.place) from None
    return results


def measure(case: Case, code: Code, target: str) -> Figures:
    program, runner = read_assembly(code.assembly), Runner(case.text, target)
    paths = [_busiest_path(code, program, runner, launch) for launch in case.launches]
    valu = valu_cycles((step.text for path in paths for step in path), target)
    return Figures(
        round(mean(issue_cycles(path, valu) for path in paths)),
        round(mean(finishing_time(path, valu, target) for path in paths)),
        vector_registers(program),
        program.kernel(case.kernel.name).fields.get("kernarg_size", 0),
    )


def _busiest_path(code: Code, program: Program, runner: Runner, given: LaunchLine) -> list[Step]:
    launch = runner.prepare(given.arguments, given.workgroups)
    expected = runner.evaluate(launch)
    kernarg = code.pack(launch.given | {name: buffer.address for name, buffer in launch.buffers.items()})
    # LLVM looks only five instructions back for one hazard, which the simulator checks over any distance.
    done = simulate(program, runner.kernel.name, launch.workgroups, kernarg, launch.memory, check_hazards=code.is_ours)
    for name, buffer in expected.items():
        compare(buffer, launch.buffers[name].data)
    return max(done.paths, key=len)


class _Ratio(NamedTuple):
    title: str
    figure: str
    contestant: str = OURS
    base: str = LLVM

    def of(self, row: Mapping[str, Figures]) -> float:
        ours, theirs = (max(1, int(getattr(row[name], self.figure))) for name in (self.contestant, self.base))
        return ours / theirs

    def summarize(self, rows: Iterable[Mapping[str, Figures]]) -> str:
        ratios = [self.of(row) for row in rows if self.contestant in row]
        return f"{geometric_mean(ratios):.3f} ({max(ratios):.2f})" if ratios else "-"


CYCLES = _Ratio("modelled cycles", "cycles")
CYCLES_NOT_HOISTED = _Ratio("modelled cycles, `hoist=False`", "cycles", NOT_HOISTED)
_RATIOS = (
    CYCLES,
    CYCLES_NOT_HOISTED,
    _Ratio("modelled cycles, both with kernarg preload", "cycles", OURS_PRELOADED, LLVM_PRELOADED),
    _Ratio("finishing time of one wave", "finishing_time"),
    _Ratio("VGPRs", "vgprs"),
    _Ratio("kernarg bytes", "kernarg_bytes"),
)


def summary_table(results: Mapping[str, Results]) -> str:
    """Each ratio on each target."""
    rows = ([ratio.title, *(ratio.summarize(rows.values()) for rows in results.values())] for ratio in _RATIOS)
    return table(["ours / LLVM: geometric mean (worst kernel)", *results], rows)


def kernel_table(target: str, results: Results) -> str:
    """Each kernel on one target."""

    def pair(ratio: _Ratio, row: Mapping[str, Figures]) -> str:
        if ratio.contestant not in row:
            return "-"
        return " / ".join(f"{getattr(row[name], ratio.figure):3}" for name in (ratio.contestant, ratio.base))

    titles = ("cycles", "not hoisted", "preloaded", "finishing time", "VGPRs", "kernarg bytes")
    rows = ([name, f"{CYCLES.of(row):.2f}", *(pair(ratio, row) for ratio in _RATIOS)] for name, row in results.items())
    return table([f"{target}: ours / LLVM", "ratio", *titles], rows)
