"""One kernel as several compilers build it. Each build is run and checked before it is measured."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import mean
from typing import Any, NamedTuple

from xdsl.dialects.builtin import ModuleOp

import rocroller_dialect as rr
from rocroller_dialect.checks.evaluator.arrays import Array
from rocroller_dialect.checks.run.compare import compare
from rocroller_dialect.checks.run.launch import Invocation, Runner
from rocroller_dialect.checks.simulator import Memory, Program, read_assembly, simulate
from rocroller_dialect.driver.host.packer import Grid

from .measures import Measures, measure_launch, vector_registers


class Tiling(NamedTuple):
    workgroup_size: Grid
    grid: Callable[[Mapping[str, Any]], Grid]


class Build(NamedTuple):
    assembly: str
    pack: Callable[[Invocation], bytes]
    is_ours: bool = False
    tiling: Tiling | None = None
    """Of a build that chooses its own tiles. Its figures are then those of the whole grid."""


class Trial(NamedTuple):
    arguments: Mapping[str, Any]
    workgroups: Sequence[int] | None
    wrong_buffers: Callable[[Mapping[str, Array]], list[str]] | None = None
    """Without it, the evaluator is the judge."""


class Contest(NamedTuple):
    name: str
    source: str | ModuleOp
    trials: Callable[[], list[Trial]]
    large_trials: Callable[[], list[Trial]]
    """Those that fill a GPU."""
    rivals: Callable[[str], list[Build]]
    """For a target, each way in which the other compiler builds it."""
    chooses_tiles: bool = False


class Figures(NamedTuple):
    """`Measures`, averaged over the trials."""

    cycles: int
    time: int
    loaded: int
    vgprs: int
    instructions: int


def our_build(contest: Contest, target: str, hoist: bool = True) -> Build:
    compiled = rr.compile(contest.source, target, hoist=hoist)
    [kernel] = compiled.kernels.values()
    tiling = Tiling(kernel.workgroup_size, kernel.grid) if contest.chooses_tiles else None
    return Build(compiled.assembly, lambda launch: kernel.pack(launch.numbers), True, tiling)


def best_figures(contest: Contest, builds: Sequence[Build], target: str) -> Figures:
    """Those of the build with the least product of the three measures."""
    different = {build.assembly: build for build in builds}.values()
    figures = [measure(contest, build, target) for build in different]
    return min(figures, key=lambda each: each.cycles * each.time * each.loaded)


def measure(contest: Contest, build: Build, target: str) -> Figures:
    """Raises an `Error` if the code gives a wrong result."""
    program, runner = read_assembly(build.assembly), Runner(contest.source, target)
    try:
        measured = [_simulated(program, build, runner, trial) for trial in contest.trials()]
    except rr.Error as error:
        whose = "our" if build.is_ours else "the other"
        raise rr.Error(f"{contest.name} on {target}, in {whose} code: {error.message}", error.place) from None
    cycles, time, loaded = (round(mean(column)) for column in zip(*measured))
    return Figures(cycles, time, loaded, vector_registers(program), len(program.code))


def _simulated(program: Program, build: Build, runner: Runner, trial: Trial) -> Measures:
    launch, name = runner.prepare(trial.arguments, trial.workgroups), runner.kernel.name
    expected = {} if trial.wrong_buffers else runner.evaluate(launch)
    size = build.tiling.workgroup_size if build.tiling else runner.kernel.workgroup_size
    grid = build.tiling.grid(launch.numbers) if build.tiling else launch.workgroups
    assert isinstance(launch.memory, Memory)
    # LLVM looks only five instructions back for one hazard, which the simulator checks over any distance.
    done = simulate(
        program, name, grid, build.pack(launch), launch.memory, size, check_hazards=build.is_ours, keep_traces=True
    )
    for buffer in expected.values():
        compare(buffer, launch.buffers[buffer.name].data)
    check_buffers(trial, runner.arrays(launch, launch.buffers))
    count = math.prod(grid) if build.tiling else 1
    return Measures(*(count * figure for figure in measure_launch(program, name, size, done.traces)))


def check_buffers(trial: Trial, after: Mapping[str, Array]) -> None:
    if trial.wrong_buffers and (wrong := trial.wrong_buffers(after)):
        raise rr.Error(f"'{wrong[0]}' is not what NumPy gives")
