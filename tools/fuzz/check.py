"""The check that a case must pass."""

import traceback
from collections.abc import Sequence
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from rocroller_dialect.checks.evaluator.kernel import KernelFault
from rocroller_dialect.checks.run.compare import Mismatch
from rocroller_dialect.checks.run.launch import Invocation, Runner
from rocroller_dialect.checks.simulator import Fault, simulate
from rocroller_dialect.checks.steps import check_steps
from rocroller_dialect.cli.specs import build_passes
from rocroller_dialect.core.errors import Error
from rocroller_dialect.core.toolchain import run_tool
from rocroller_dialect.driver.compile import compile
from rocroller_dialect.driver.loading import load
from rocroller_dialect.ops.parsing import new_context, parse

from .case import Case
from .fragments.check import check_fragment
from .mutants import check_mutants
from .outcome import Failure, Outcome, count_changes, prepare


def check(case: Case) -> Outcome:
    """Compiles a case, and compares the simulator with the evaluator on each launch that is sound."""
    outcome = Outcome()
    try:
        (check_fragment if case.pasting else _check_kernel)(case, outcome)
    except (Mismatch, Fault) as error:
        outcome.failure = Failure(type(error).__name__.lower(), str(error))
    except KernelFault as error:
        outcome.failure = Failure("unsound", error.message)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}"
        outcome.failure = Failure(where, str(error))
    return outcome


def _check_kernel(case: Case, outcome: Outcome) -> None:
    module = case.module()
    runner = Runner(module, case.target)
    sound = []
    for settings in case.launches:
        launch = prepare(runner, case, settings)
        try:
            sound.append((launch, runner.evaluate(launch)))
        except KernelFault:
            if not sound:
                raise
    for step in build_passes(",".join(case.passes)):
        step.apply(new_context(), module)
    if "steps" in case.audits:
        _check_steps(case, module, [launch for launch, _ in sound])
    if "mutants" in case.audits:
        check_mutants(case)
    runner.compiled = compile(module, case.target, hoist=case.compiler.hoist, preload=case.compiler.preload)
    outcome.assembly = runner.compiled.assembly
    kernel = runner.compiled.kernels[case.op.sym_name]
    for launch, expected in sound:
        changed = count_changes(launch, expected)
        kernarg = kernel.pack(launch.given | {name: buffer.address for name, buffer in launch.buffers.items()})
        grid, size = launch.workgroups, kernel.workgroup_size
        simulate(runner.program, kernel.name, grid, kernarg, launch.memory, size, origin=launch.origin)
        outcome.compare(launch, expected, changed)
    if "passes-in-turn" in case.audits:
        _passes_in_turn(case, module.clone(), outcome)


def _check_steps(case: Case, module: ModuleOp, launches: Sequence[Invocation]) -> None:
    for comparison in check_steps(Runner(module, case.target, hoist=case.compiler.hoist), launches, effort=0):
        if comparison.verdict == "different":
            raise Error(str(comparison))


def _passes_in_turn(case: Case, module: ModuleOp, outcome: Outcome) -> None:
    """They give the same bytes as the compiler, and what they leave can be printed and read."""
    for step in case.compiler.passes():
        step.apply(new_context(), module)
    if load(parse(str(module))).assembly != outcome.assembly:
        raise Error("the passes in turn give other assembly than rr-compile")


def assemble(assemblies: Sequence[str], target: str) -> Failure | None:
    """What `llvm-mc` has against some kernels, whose names must differ."""
    options = ("-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", "--fatal-warnings", "-o", "-")
    together = "".join(text.replace(".L", f".L{number}_") for number, text in enumerate(assemblies))
    try:
        run_tool("llvm-mc", *options, stdin=together.encode())
    except Error as error:
        return Failure("llvm-mc", error.message)
    return None
