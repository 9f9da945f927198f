"""Checks the optimiser itself: after each step, a kernel must do what it did before that step.

Single work-items run on edge and random inputs, z3 tries to prove the step, and the evaluator runs whole launches.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from ..graph.body import Body
from ..graph.lift import lift_kernel
from ..graph.write import write_kernel
from ..ops import KernelOp
from ..rewrites.optimize.quotients import spelled_out
from ..rewrites.optimize.steps import steps
from .prove.equivalence.launches import Outcome, guessed_outcomes, repeat
from .prove.equivalence.program import Program
from .prove.equivalence.reader import read_kernel
from .prove.equivalence.verdict import Comparison, Judge
from .run.launch import Invocation, Runner

_SHARE_OF_TRIALS, _QUICK_SHARE = 0.2, 0.01
_SHARE_OF_EFFORT = 0.1
_GUESSED_LAUNCHES = 3


def check_steps(runner: Runner, launches: Sequence[Invocation] = (), effort: float = 1) -> Iterator[Comparison]:
    """A verdict on each step that changes the runner's kernel, up to the first that is `different`.

    `launches` are among the tests, and must not have been simulated. With an `effort` of 0 the check is quick:
    it does without the solver and without guessed launches, and tries few work-items.
    """
    body = lift_kernel(runner.op)
    before = _read(body, runner)
    outcomes = [Outcome(launch, runner.evaluate(launch), runner.target, runner.max_trips) for launch in launches]
    if effort:
        outcomes += guessed_outcomes(runner.op, before.inputs, runner.target, _GUESSED_LAUNCHES)
    for step in steps(runner.target, runner.hoist):
        roots = list(body.roots)
        step.run(body)
        if body.roots == roots:
            continue
        after = _snapshot(body)
        judge = Judge(before, _read(after, runner))
        judge.test_work_items(_SHARE_OF_TRIALS if effort else _QUICK_SHARE)
        if effort:
            judge.prove(effort * _SHARE_OF_EFFORT)
        if not judge.is_settled:
            # Earlier steps have passed these launches, so a difference from the source's buffers is this step's.
            written = _written(after, runner.op)
            judge.weigh(repeat(outcome, written) for outcome in outcomes)
        comparison = judge.verdict()
        yield replace(comparison, name=f"{comparison.name}, step '{step.name}'")
        if comparison.verdict == "different":
            return
        before = judge.after


def _snapshot(body: Body) -> Body:
    """A copy that has only operations of the dialect, and that can be written without changing the original."""
    copied = replace(body, roots=list(body.roots), notes=dict(body.notes), kernel=copy(body.kernel))
    copied.map(spelled_out)
    return copied


def _read(body: Body, runner: Runner) -> Program:
    program, size = read_kernel(runner.op.sym_name, body), runner.target.wave_size
    if wave := program.inputs.get("wave_size"):
        program.inputs["wave_size"] = wave._replace(low=size, high=size)
    return program


def _written(body: Body, source: KernelOp) -> KernelOp:
    kernel = KernelOp.of(source.sym_name, source.workgroup_size, source.max_workgroups)
    write_kernel(body, kernel)
    return kernel
