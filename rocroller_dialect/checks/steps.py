"""Checks the optimiser itself: after each step, the kernel must do what it did before.

Single work-items run on edge and random inputs, the evaluator runs whole launches, and z3 looks for an input on which
the two differ. A step passes unless one of them finds a difference, so passing is not a proof.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from importlib.util import find_spec

from xdsl.dialects.builtin import ModuleOp

from ..core.errors import Error
from ..core.targets import Target, find_target
from ..graph.body import Body
from ..graph.lift import kernels, lift_kernel
from ..graph.write import write_kernel
from ..ops import KernelOp
from ..ops.places import place_of
from ..rewrites.data_flow_tag_propagation import without_tags
from ..rewrites.optimize.quotients import spelled_out
from ..rewrites.optimize.steps import optimize
from .prove.equivalence.launches import Outcome, guessed_outcomes, repeat
from .prove.equivalence.program import Program
from .prove.equivalence.reader import read_kernel
from .prove.equivalence.verdict import Judge
from .run.launch import Invocation, Runner

_SHARE_OF_TRIALS, _QUICK_SHARE = 0.2, 0.01
_EFFORT = 0.1
_LAUNCHES = 3


class WrongStep(Error):
    """A step of the optimiser has changed what a kernel does. This is a bug in the compiler."""

    step = ""


def check_module(module: ModuleOp, target: str, hoist: bool) -> None:
    """Raises `WrongStep` for the first step that changes one of the kernels."""
    for kernel in kernels(module):
        _Checker(without_tags(kernel), find_target(target), (), quick=False).run(hoist)


def check_launch(runner: Runner, launch: Invocation, quick: bool = False) -> None:
    """The same for a runner's kernel, with this launch among the tests. Call it before the launch is simulated.

    `quick` leaves out the solver and the guessed launches, and tries fewer work-items.
    """
    outcome = Outcome(launch, runner.evaluate(launch), runner.target, runner.max_trips)
    _Checker(runner.op, runner.target, [outcome], quick).run(runner.hoist)


class _Checker:
    def __init__(self, kernel: KernelOp, target: Target, outcomes: Sequence[Outcome], quick: bool) -> None:
        self._kernel, self._target, self._quick = kernel, target, quick
        self._body = lift_kernel(kernel)
        self._roots = list(self._body.roots)
        self._program = self._read(self._body)
        self._outcomes = list(outcomes)
        if not quick:
            self._outcomes += guessed_outcomes(kernel, self._program.inputs, target, _LAUNCHES)

    def run(self, hoist: bool) -> None:
        optimize(self._body, self._target, hoist, self._after_step)

    def _read(self, body: Body) -> Program:
        program = read_kernel(self._kernel.sym_name, body)
        if wave := program.inputs.get("wave_size"):
            program.inputs["wave_size"] = wave._replace(low=self._target.wave_size, high=self._target.wave_size)
        return program

    def _after_step(self, step: str, body: Body) -> None:
        if body.roots == self._roots:
            return
        self._roots = list(body.roots)
        snapshot = replace(body, roots=list(body.roots), notes=dict(body.notes), kernel=copy(body.kernel))
        snapshot.map(spelled_out)
        judge = Judge(self._program, self._read(snapshot))
        self._program = judge.after
        judge.test_work_items(_QUICK_SHARE if self._quick else _SHARE_OF_TRIALS)
        if not self._quick or not judge.runs_alone:
            self._evaluate(snapshot, judge)
        if not self._quick and find_spec("z3"):
            judge.prove(_EFFORT)
        comparison = judge.verdict()
        if comparison.verdict == "different":
            inputs = "".join(f"\n  {name} = {value}" for name, value in comparison.inputs.items())
            what = f"the optimiser's step '{step}' changed @{comparison.name}, which is a bug in the compiler"
            error = WrongStep(f"{what}: {comparison.reason}{inputs}", place_of(self._kernel))
            error.step = step
            raise error

    def _evaluate(self, snapshot: Body, judge: Judge) -> None:
        """Earlier steps have passed these launches, so a difference from the source's buffers is this step's."""
        kernel = self._kernel
        written = KernelOp.of(kernel.sym_name, kernel.workgroup_size, kernel.max_workgroups)
        write_kernel(snapshot, written)
        judge.weigh(repeat(outcome, written) for outcome in self._outcomes)
