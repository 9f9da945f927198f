"""The kernels of `benchmarks/whole`, converted, evaluated and simulated, against their own `expect` lines."""

import pytest

from benchmarks.whole_cases import FILES, WholeKernel
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.checks.simulator import simulate


def prepared(runner, case):
    """The launch, and the bytes by which each memref lies within another."""
    shared = {name: f"same:{view.other}" for name, view in case.views.items()}
    shifts = {name: view.first * case.buffers[view.other].itemsize for name, view in case.views.items()}
    return runner.prepare(case.scalars | case.buffers | shared, case.workgroups), shifts


def evaluated(runner, case):
    launch, shifts = prepared(runner, case)
    for name, shift in shifts.items():
        launch.values[name] += shift
    return runner.arrays(launch, runner.evaluate(launch))


def simulated(runner, case):
    launch, shifts = prepared(runner, case)
    [kernel] = runner.compiled.kernels.values()
    kernarg = kernel.pack(launch.numbers | {name: launch.numbers[name] + shift for name, shift in shifts.items()})
    simulate(runner.program, kernel.name, launch.workgroups, kernarg, launch.memory)
    return runner.arrays(launch, launch.buffers)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_converted_kernel_gives_what_its_file_expects(path):
    """The launches that are measured are long, and add no path. Waves of 64 and of 32 take turns."""
    kernel = WholeKernel(path)
    runners = [Runner(kernel.module, target) for target in (kernel.targets[0], kernel.targets[-1])]
    cases = [case for case in kernel.cases() if not case.is_measured] or [next(kernel.cases())]
    for number, case in enumerate(cases):
        assert kernel.wrong_buffers(case, evaluated(runners[number % 2], case)) == []
        assert kernel.wrong_buffers(case, simulated(runners[1 - number % 2], case)) == []
