"""The kernels of `kernels/` and of `whole/`, as contests with LLVM."""

from functools import cache, partial
from pathlib import Path

from rocroller_dialect.checks.run.launch import Invocation

from . import baseline
from .baseline.mlir import TUNINGS, LoweredKernel
from .cases import LaunchLine, read_case
from .contest import Build, Contest, Trial
from .whole_cases import WholeKernel


def straight_line(path: Path) -> Contest:
    case = read_case(path)

    def trials(lines: list[LaunchLine]) -> list[Trial]:
        return [Trial(line.arguments, line.workgroups) for line in lines]

    def rivals(target: str) -> list[Build]:
        assembly = baseline.compile_ir(baseline.emit(case.body), target)
        return [Build(assembly, lambda launch: baseline.pack(case.body, launch.numbers))]

    return Contest(path.stem, case.text, partial(trials, case.launches), partial(trials, case.large_launches), rivals)


def whole(kernel: WholeKernel) -> Contest:
    def rivals(target: str) -> list[Build]:
        lowered = LoweredKernel(kernel.text, target, kernel.index_bits)

        def pack(launch: Invocation) -> bytes:
            return lowered.pack(launch.numbers | dict(zip(("grid_x", "grid_y", "grid_z"), launch.workgroups)))

        return [Build(baseline.compile_ir(lowered.llvm_ir, target, tuning), pack) for tuning in TUNINGS]

    small, large = (cache(partial(whole_trials, kernel, key)) for key in ("launch", "gpu"))
    return Contest(kernel.path.stem, kernel.module, small, large, rivals)


def whole_trials(kernel: WholeKernel, key: str) -> list[Trial]:
    return [
        Trial(case.scalars | case.buffers, case.workgroups, partial(kernel.wrong_buffers, case))
        for case in kernel.cases([key])
    ]
