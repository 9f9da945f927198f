"""Times our code and the other compiler's on a real GPU. Only a stand-in for the HIP runtime has run this."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from statistics import geometric_mean

import rocroller_dialect as rr
from rocroller_dialect.checks.evaluator.buffer import Buffer
from rocroller_dialect.checks.run.device_memory import TIMED_LAUNCHES, Dispatch
from rocroller_dialect.checks.run.gpu import GpuRunner, current_device
from rocroller_dialect.core.toolchain import code_object

from .contest import Build, Contest, Trial, check_buffers, our_build
from .tables import progress, table


def gpu_table(contests: Sequence[Contest]) -> str:
    """A kernel that fails has its reason in place of a time, since that is what a report should tell."""
    device, rows, ratios = current_device(), [], []
    for contest in progress(contests, device.name):
        runner = GpuRunner(contest.source)
        trial = (contest.large_trials() or contest.trials())[0]
        expected = {} if trial.wrong_buffers else runner.evaluate(runner.prepare(trial.arguments, trial.workgroups))
        sides = [our_build(contest, device.target)], contest.rivals(device.target)
        ours, theirs = (_fastest(builds, runner, trial, expected) for builds in sides)
        if isinstance(ours, float) and isinstance(theirs, float):
            ratios.append(ours / theirs)
            rows.append([contest.name, f"{1e6 * ours:.1f}", f"{1e6 * theirs:.1f}", f"{ratios[-1]:.2f}"])
        else:
            rows.append([contest.name, *(each if isinstance(each, str) else "right" for each in (ours, theirs)), "-"])
    if ratios:
        rows.append([f"geometric mean of {len(ratios)}", "", "", f"{geometric_mean(ratios):.2f}"])
    method = f"Each time is the median of {TIMED_LAUNCHES} launches, after one whose results were checked."
    header = ["kernel", "ours, µs", "the other's best build, µs", "ratio"]
    machine = f"{device.name} ({device.target}), rocroller-dialect {version('rocroller-dialect')}."
    return f"{machine} {method}\n\n{table(header, rows)}"


def _fastest(builds: Sequence[Build], runner: GpuRunner, trial: Trial, expected: Mapping[str, Buffer]) -> float | str:
    try:
        return min(_seconds(build, runner, trial, expected) for build in builds)
    except rr.Error as error:
        return f"FAILED: {error.message.splitlines()[0]}"


def _seconds(build: Build, runner: GpuRunner, trial: Trial, expected: Mapping[str, Buffer]) -> float:
    launch = runner.prepare(trial.arguments, trial.workgroups)
    size = build.tiling.workgroup_size if build.tiling else runner.kernel.workgroup_size
    grid = build.tiling.grid(launch.numbers) if build.tiling else launch.workgroups
    code = code_object(build.assembly, runner.target.name)
    done = runner.run_code(Dispatch(code, runner.kernel.name, grid, size, build.pack(launch)), launch, expected)
    check_buffers(trial, done.buffers)
    assert done.seconds is not None
    return done.seconds
