"""One kernel with its launches and options, and the check that it must pass."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp

from rocroller_dialect.checks.evaluator.arrays import Array
from rocroller_dialect.checks.evaluator.kernel import KernelFault
from rocroller_dialect.checks.run.compare import Mismatch, compare
from rocroller_dialect.checks.run.launch import Invocation, Runner
from rocroller_dialect.checks.run.launches import arguments
from rocroller_dialect.checks.simulator import Fault, simulate
from rocroller_dialect.cli.specs import build_passes
from rocroller_dialect.core.errors import Error
from rocroller_dialect.core.toolchain import run_tool
from rocroller_dialect.driver.compile import compile
from rocroller_dialect.graph.body import Body, Launch
from rocroller_dialect.graph.expr import Expr, postorder
from rocroller_dialect.graph.write import write_block
from rocroller_dialect.ops import KernelOp
from rocroller_dialect.ops.parsing import new_context


@dataclass(frozen=True)
class Case:
    kernel: Launch
    roots: tuple[Expr, ...]
    workgroups: tuple[int, int, int]
    launches: tuple[dict[str, str], ...]
    """The settings of each launch. The first is sound; another counts only if the evaluator finds it so."""
    target: str
    hoist: bool = True
    preload: bool = False
    passes: tuple[str, ...] = ()
    """These run before `rr-compile`, but not before the evaluator."""

    def signature(self) -> list[Expr]:
        """The arguments that are used, and the owners of their buffers, in the order of the settings."""
        used = {expr.attrs[0] for expr in postorder(self.roots) if expr.op == "command_arg"}
        used |= {self.launches[0][name].removeprefix("same:") for name in used}
        return [expr for name, expr in self.kernel.signature.items() if name in used]

    def module(self) -> ModuleOp:
        op = KernelOp.of(self.kernel.name, self.kernel.workgroup_size, self.kernel.max_workgroups)
        write_block(Body(list(self.roots), declared=self.signature()), op.body.block)
        return ModuleOp([op])

    def text(self) -> str:
        """A file for `rr-run`."""
        options = f"target={self.target}" + " hoist=false" * (not self.hoist) + " preload=true" * self.preload
        lines = [f"// passes: {','.join([*self.passes, f'rr-compile{{{options}}}'])}"]
        for settings in self.launches:
            pairs = [f"{arg.attrs[0]}={settings[arg.attrs[0]]}" for arg in self.signature()]
            lines.append(" ".join([f"// launch: workgroups={','.join(map(str, self.workgroups))}", *pairs]))
        return "\n".join([*lines, str(self.module().body.block.first_op), ""])


class Failure(NamedTuple):
    kind: str
    """Failures of one kind are taken to be one fault while shrinking."""
    message: str


@dataclass
class Outcome:
    failure: Failure | None = None
    assembly: str = ""
    launches: int = 0
    compared: int = 0
    """Elements that a launch changed, less all those for which any value would have passed."""
    unchecked: int = 0


def check(case: Case) -> Outcome:
    """Compiles a case, and compares the simulator with the evaluator on each launch that is sound."""
    outcome = Outcome()
    try:
        _check(case, outcome)
    except (Mismatch, Fault) as error:
        outcome.failure = Failure(type(error).__name__.lower(), str(error))
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}"
        outcome.failure = Failure(where, str(error))
    return outcome


def _check(case: Case, outcome: Outcome) -> None:
    module = case.module()
    runner = Runner(module, case.target)
    types = {name: argument.type for name, argument in runner.arguments.items()}
    sound = []
    for settings in case.launches:
        launch = runner.prepare(arguments({name: settings[name] for name in types}, types), case.workgroups)
        try:
            sound.append((launch, runner.evaluate(launch)))
        except KernelFault:
            if not sound:
                raise
    for step in build_passes(",".join(case.passes)):
        step.apply(new_context(), module)
    runner.compiled = compile(module, case.target, hoist=case.hoist, preload=case.preload)
    outcome.assembly = runner.compiled.assembly
    for launch, expected in sound:
        changed = sum(_changed(launch, buffer.name, buffer.data) for buffer in dict.fromkeys(expected.values()))
        addresses = {name: buffer.address for name, buffer in launch.buffers.items()}
        kernel = runner.compiled.kernels[case.kernel.name]
        kernarg = kernel.pack(launch.given | addresses)
        simulate(runner.program, case.kernel.name, case.workgroups, kernarg, launch.memory, case.kernel.workgroup_size)
        unchecked = sum(compare(one, launch.buffers[one.name].data) for one in dict.fromkeys(expected.values()))
        outcome.launches += 1
        outcome.compared += max(changed - unchecked, 0)
        outcome.unchecked += unchecked


def _changed(launch: Invocation, name: str, after: Array) -> int:
    before = launch.buffers[name]
    return int((before.data != after).reshape(-1, before.pointee.size).any(axis=1).sum())


def assemble(assemblies: Sequence[str], target: str) -> Failure | None:
    """What `llvm-mc` has against some kernels, whose names must differ."""
    options = ("-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", "--fatal-warnings", "-o", "-")
    together = "".join(text.replace(".L", f".L{number}_") for number, text in enumerate(assemblies))
    try:
        run_tool("llvm-mc", *options, stdin=together.encode())
    except Error as error:
        return Failure("llvm-mc", error.message)
    return None
