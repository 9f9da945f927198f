"""Tests two programs with the evaluator, on whole workgroups or waves: this follows loops, LDS and other lanes.

Nobody says which launches a kernel is meant for, so they are guessed. One on which the first kernel faults says
nothing, and the next guess is tried.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ....core.errors import Error
from ....core.operators import APPROXIMATE
from ....core.targets import Target
from ....driver.host.signature import Argument
from ....ops import ExpressionOp, KernelOp
from ...evaluator.buffer import Buffer
from ...evaluator.function import evaluate
from ...evaluator.kernel import Job, KernelFault, evaluate_kernel
from ...run.compare import Mismatch, compare
from ...run.launch import Invocation, Runner
from .program import Input, Program, definitions
from .trial import LENGTHS, Difference, Finding, draw, python_value

_TRIPS_OF_A_GUESS = 300
_SLOWER_AT_MOST = 20
"""How many times more trips the second program may make. Then it is not known to be wrong, only slow."""
_SIZES = (64, 5, 33, 16, 2, 100)
_ELEMENTS = (1 << 14, 1 << 19)
_FUNCTION_TRIALS = 64


class Outcome(NamedTuple):
    """A launch, and the buffers that a kernel leaves."""

    launch: Invocation
    buffers: dict[str, Buffer]
    target: Target
    most_trips: int


def _near(size: int, promise: Input) -> int:
    step = promise.multiple_of
    first, last = -(-promise.low // step), promise.high // step
    return min(max(-(-size // step), first), last) * step


def _guess(promise: Input, rng: Random, size: int | None, elements: int) -> Any:
    """With a `size`, all integers are that, which suits most relations between extents and strides."""
    t = promise.type
    if t.is_pointer:
        is_index = t.inner.scalar.is_integer and (size is not None or rng.random() < 0.5)
        return f"below:{min(size or 9, t.inner.scalar.max)}:{elements}" if is_index else f"random:{elements}"
    if t.is_float:
        return rng.choice((1.0, 0.5, rng.uniform(-2, 2)))
    if t.is_integer and size is not None:
        return _near(size, promise)
    return python_value(draw(promise, rng, rng.choice((2, 4, 6, 6, 64))), t)


def guessed_outcomes(kernel: KernelOp, inputs: Mapping[str, Input], target: Target, most: int) -> list[Outcome]:
    """Up to `most` launches on which the kernel has a meaning."""
    runner, rng = Runner(ModuleOp([kernel.clone()]), target.name, max_trips=_TRIPS_OF_A_GUESS), Random(0)
    # The other kernel may have more arguments.
    extra = {key[1:-1]: Argument(key[1:-1], promise.type) for key, promise in inputs.items() if key[0] == '"'}
    runner.arguments = extra | runner.arguments
    sizes = [size for fixed in _SIZES for size in (fixed, None)]
    outcomes: list[Outcome] = []
    for seed, (elements, size) in enumerate(product(_ELEMENTS, sizes)):
        if len(outcomes) == most or (elements > _ELEMENTS[0] and len(outcomes) > 1):
            break
        args = {key[1:-1]: _guess(promise, rng, size, elements) for key, promise in inputs.items() if key[0] == '"'}
        grid = [min(rng.choice((1, 1, 2)), limit) for limit in kernel.max_workgroups]
        for workgroups in [grid] if prod(grid) == 1 else [grid, [1, 1, 1]]:
            try:
                launch = runner.prepare(args, workgroups, seed)
                outcomes.append(Outcome(launch, runner.evaluate(launch), target, runner.max_trips))
                break
            except Error:
                continue
    return outcomes


def repeat(outcome: Outcome, kernel: KernelOp) -> Finding:
    """Runs another kernel, whose tags are resolved, on the same launch."""
    launch = outcome.launch
    shown = {f'"{name}"': given for name, given in launch.given.items() if not hasattr(given, "shape")}
    shown |= {"workgroups": list(launch.workgroups), "target": outcome.target.name}
    copies = {buffer.name: buffer.copy() for buffer in dict.fromkeys(launch.buffers.values())}
    most_trips = _SLOWER_AT_MOST * outcome.most_trips
    job = Job(kernel, launch.workgroups, launch.values, outcome.target, launch.origin, most_trips)
    try:
        evaluate_kernel(job, list(copies.values()))
        for name, buffer in copies.items():
            if not (buffer.data == outcome.buffers[name].data).all():
                compare(outcome.buffers[name], buffer.data, ("after", "before"))
    except Mismatch as mismatch:
        return Finding(Difference(mismatch.message), shown)
    except Error as error:
        return Finding(_failure(error, is_fault=isinstance(error, KernelFault)), shown)
    return Finding(None, shown)


def _failure(error: Error, is_fault: bool) -> Difference:
    text = f"after, {error.message.splitlines()[0]}"
    is_sure = is_fault and "max_trips=" not in error.message
    return Difference(text, "" if is_sure else "that may be a limit of the test")


def function_findings(
    before: Operation, after: Operation, program: Program, inputs: Mapping[str, Input], target: Target
) -> Iterator[Finding]:
    """One for each wave on which the first function has a meaning. In every other one, all lanes are alike."""
    modules, rng = [ModuleOp([op.clone()]) for op in (before, after)], Random(0)
    names = (op.OPERATOR.name for module in modules for op in module.walk() if isinstance(op, ExpressionOp))
    doubt = next((f"{name} is only approximate" for name in names if name in APPROXIMATE), "")
    for index in range(_FUNCTION_TRIALS):
        longest, is_varied = LENGTHS[index // 2 % len(LENGTHS)], index % 2 == 0
        values = {}
        for key, promise in inputs.items():
            count = target.wave_size if is_varied and not promise.is_uniform else 1
            lanes = [python_value(draw(promise, rng, longest), promise.type) for _ in range(count)]
            values[key] = lanes if count > 1 else lanes[0]
        try:
            old = _call(modules[0], program, values, target, _TRIPS_OF_A_GUESS)
        except Error:
            continue
        shown = {program.parameters.get(key, key): value for key, value in values.items()} | {"target": target.name}
        try:
            new = _call(modules[1], program, values, target, _SLOWER_AT_MOST * _TRIPS_OF_A_GUESS)
        except Error as error:
            yield Finding(_failure(error, is_fault=True), shown)
        else:
            yield Finding(_first_difference(old, new, doubt), shown)


def _call(module: ModuleOp, program: Program, values: Mapping[str, Any], target: Target, trips: int) -> list[Any]:
    (name,) = definitions(module)
    return evaluate(
        module,
        name,
        [values[key] for key in program.parameters],
        command_args={key[1:-1]: value for key, value in values.items() if key[0] == '"'},
        bindings={key.removeprefix("register "): value for key, value in values.items()},
        target=target.name,
        max_trips=trips,
    )


def _first_difference(old: list[Any], new: list[Any], doubt: str) -> Difference | None:
    """Text tells -0.0 from 0.0, and takes all NaNs alike."""
    for index, (a, b) in enumerate(zip(old, new)):
        if str(a) != str(b):
            return Difference(f"result {index} is {a} before, and {b} after", doubt)
    return None
