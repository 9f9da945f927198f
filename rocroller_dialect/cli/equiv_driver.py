"""What `rr-equiv` does with its options."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from ..checks.prove.equivalence.compare import check_equivalence, check_solver
from ..checks.prove.equivalence.verdict import Comparison
from ..checks.run.launch import Runner
from ..checks.run.launches import launch_lines, prepare_line
from ..checks.steps import check_steps
from ..core.errors import Error
from ..core.files import STANDARD_INPUT, read_text
from ..graph.lift import kernels
from ..ops.parsing import new_context, parse
from .specs import apply_pass, build_passes


def comparisons(options: Namespace) -> Iterable[Comparison]:
    first, second = (name and name.removeprefix("@") for name in (options.before, options.after))
    text, file = _read(options.file)
    if options.steps is not None:
        return _of_steps(text, file, first, options)
    before, after = parse(text, file), None if options.other is None else parse(*_read(options.other))
    if options.passes is not None:
        after, context = before.clone(), new_context()
        for step in build_passes(options.passes):
            apply_pass(step, context, after)
    return check_equivalence(before, after, before_name=first, after_name=second, effort=options.effort)


def _read(path: str) -> tuple[str, str]:
    return read_text(path), STANDARD_INPUT if path == "-" else path


def _of_steps(text: str, file: str, only: str | None, options: Namespace) -> Iterator[Comparison]:
    check_solver(options.effort)
    module = parse(text, file)
    names = [op.sym_name for op in kernels(module)]
    if not names:
        raise Error("there is no rrexpr.kernel to optimise")
    for name in [only] if only else names:
        runner = Runner(module, options.steps, name, options.hoist)
        if runner.is_lowered:
            raise Error(f"@{name} is compiled already", runner.kernel.place)
        # A comment does not say which kernel it launches.
        launches = [prepare_line(runner, line) for line in launch_lines(text, file)] if len(names) == 1 else []
        yield from check_steps(runner, launches, options.effort)
