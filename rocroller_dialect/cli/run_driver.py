"""What `rr-run` does with its options."""

import io
from argparse import Namespace
from collections.abc import Sequence

import numpy as np
from xdsl.ir import SSAValue

from ..checks.evaluator.arrays import Array
from ..checks.evaluator.kernel import KernelFault
from ..checks.evaluator.walker import MOST_TRIPS
from ..checks.run.buffers import as_array, as_bytes, portable
from ..checks.run.compare import expect
from ..checks.run.device_memory import TIMED_LAUNCHES
from ..checks.run.gpu import GpuRunner
from ..checks.run.launch import Invocation, Run, Runner
from ..checks.run.launches import arguments, counts, launch_lines, load_array, pairs
from ..checks.run.trace import find_values, item_number, trace
from ..core.datatypes import Type
from ..core.errors import Error, suggest
from ..core.files import STANDARD_INPUT, read_text, write_file
from ..ops.parsing import parse

_UNCHECKED = "too approximate to compare, or depend on the order of atomics"


def run_file(options: Namespace) -> None:
    if options.seed < 0:
        raise Error("--seed must be at least 0")
    text, file = read_text(options.file), STANDARD_INPUT if options.file == "-" else options.file
    max_trips = MOST_TRIPS if options.max_trips is None else options.max_trips
    kind = GpuRunner if options.gpu else Runner
    runner = kind(parse(text, file), options.target, options.kernel, options.hoist, max_trips, progress=True)
    types = {name: argument.type for name, argument in runner.arguments.items()}
    lines = [] if options.arg or options.workgroups else list(launch_lines(text, file))
    if not lines:
        grid = counts(options.workgroups) if options.workgroups else None
        _run(runner, runner.prepare(arguments(pairs(options.arg), types), grid, options.seed), options)
    for line in lines[:1] if options.save or options.expect or options.trace else lines:
        try:
            launch = runner.prepare(arguments(line.settings, types), line.workgroups, options.seed, line.origin)
        except Error as error:
            raise Error(error.message, error.place or line.place) from None
        _run(runner, launch, options)


def _run(runner: Runner, launch: Invocation, options: Namespace) -> None:
    pointees = {name: runner.arguments[name].type.inner for name in launch.buffers}
    saved, expected = (_files(words, pointees) for words in (options.save, options.expect))
    references = {name: _reference(path, pointees[name], options) for name, path in expected.items()}
    if options.trace:
        _trace(runner, launch, find_values(runner, options.trace), options)
    result = runner.run(launch)
    for name, reference in references.items():
        expect(name, result.buffers[name], reference, pointees[name], options.rtol, options.atol)
    for name, path in saved.items():
        contents = io.BytesIO()
        np.save(contents, portable(result.buffers[name], pointees[name]), allow_pickle=False)
        write_file(path, contents.getvalue())
    if "-" not in saved.values():
        print(_summary(runner, result, list(references)))


def _files(words: Sequence[str], pointees: dict[str, Type]) -> dict[str, str]:
    paths = pairs(words)
    for name in paths:
        if name not in pointees:
            raise Error(f"'{name}' is not a pointer argument{suggest(name, pointees)}")
    return paths


def _reference(path: str, pointee: Type, options: Namespace) -> Array:
    """Floats keep their own precision where there is a tolerance; all else is read as an argument is."""
    array = load_array(path)
    if array.dtype.kind == "f" and (options.rtol or options.atol):
        return array
    return as_array(as_bytes(path, array, pointee), pointee)


def _trace(runner: Runner, launch: Invocation, values: list[SSAValue], options: Namespace) -> None:
    workitem: Sequence[int] = counts(options.workitem or "0")
    workgroup: Sequence[int] = counts(options.workgroup) if options.workgroup else launch.origin
    if not (options.workitem or options.workgroup):
        try:
            runner.evaluate(launch)
        except KernelFault as fault:
            workitem, workgroup = fault.workitem or workitem, fault.workgroup or workgroup
    item = item_number(runner, launch, workitem, workgroup)
    print(f"work-item {(*workitem, 0, 0)[:3]} of workgroup {(*workgroup, 0, 0)[:3]}:")
    for line in trace(runner, launch, values, item):
        print(f"  {line}")


def _summary(runner: Runner, result: Run, expected: list[str]) -> str:
    place, machine, verb = str(runner.target), "simulator", "simulated"
    if isinstance(runner, GpuRunner):
        place, machine, verb = f"{runner.device.name} ({runner.target})", "GPU", "run"
    launch = f"@{runner.kernel.name} on {place}, workgroups {list(result.workgroups)}"
    findings = [
        f"{verb}, with no source to compare" if runner.is_lowered else f"the {machine} agrees with the evaluator",
        *([f"{result.unchecked} elements are {_UNCHECKED}"] if result.unchecked else []),
        *(f"'{name}' is as expected" for name in expected),
    ]
    if result.seconds is not None:
        findings.append(f"{result.seconds * 1e6:.1f} us, the median of {TIMED_LAUNCHES} launches")
    return f"{launch}: {'; '.join(findings)}"
