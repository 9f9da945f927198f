"""The kernels of `benchmarks/whole`, converted and evaluated, against their own `expect` lines."""

import pytest

from benchmarks.whole_cases import FILES, WholeKernel
from rocroller_dialect.checks.run.launch import Runner


def evaluated(runner, case):
    shared = {name: f"same:{view.other}" for name, view in case.views.items()}
    launch = runner.prepare(case.scalars | case.buffers | shared, case.workgroups)
    for name, view in case.views.items():
        launch.values[name] += view.first * case.buffers[view.other].itemsize
    return runner.arrays(launch, runner.evaluate(launch))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_converted_kernel_gives_what_its_file_expects(path):
    """The launches that are measured are long, and add no path. Waves of 64 and of 32 take turns."""
    kernel = WholeKernel(path)
    runners = [Runner(kernel.module, target) for target in (kernel.targets[0], kernel.targets[-1])]
    cases = [case for case in kernel.cases() if not case.is_measured] or [next(kernel.cases())]
    for number, case in enumerate(cases):
        assert kernel.wrong_buffers(case, evaluated(runners[number % 2], case)) == []
