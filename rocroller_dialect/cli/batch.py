"""`rr-batch`: compiles many files, on this machine's cores or on a Dask cluster."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import Error
from . import boundary

if TYPE_CHECKING:
    from ..driver.batch import Source

_SUFFIXES = {"amdgpu-asm": ".s", "c-header": ".h", "hsaco": ".hsaco"}


def main(arguments: Sequence[str] | None = None) -> int:
    return boundary.run(lambda: _run(_parser().parse_args(arguments)))


def _parser() -> argparse.ArgumentParser:
    parser = boundary.ArgumentParser("rr-batch", description="Compiles many files, and carries on past the bad ones.")
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, help="files, or directories to search for *.mlir")
    add("--target", required=True, help="the GPU, such as gfx942")
    add("-o", dest="directory", required=True, type=Path, help="the directory for the outputs")
    add(
        "-t", dest="formats", action="append", choices=_SUFFIXES, help="an output; may be repeated (default amdgpu-asm)"
    )
    add("--no-hoist", dest="hoist", action="store_false", help="compute nothing on the host")
    add("--preload", action="store_true", help="have kernel arguments preloaded into SGPRs")
    add("-q", "--quiet", action="store_true", help="print only errors")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-j", dest="jobs", type=int, help="how many processes (default one for each core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler, in place of local processes")
    return parser


def _run(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..core.targets import find_target
    from ..driver.batch import read_source, run_each

    find_target(options.target)
    if options.jobs is not None and options.jobs < 1:
        raise Error("-j needs at least one process")
    files = _find_files(options.inputs)
    paths, stems = list(files.values()), [options.directory / stem for stem in files]
    formats = options.formats or ["amdgpu-asm"]
    work = partial(_outputs, formats, target=options.target, hoist=options.hoist, preload=options.preload)
    failures = 0
    progress = not options.quiet and sys.stderr.isatty()
    with nullcontext() if options.scheduler is None else _dask(options.scheduler) as executor:
        for index, outcome in run_each(work, [read_source(path) for path in paths], executor, progress, options.jobs):
            if error := outcome if isinstance(outcome, Error) else _write(outcome, stems[index]):
                failures += 1
                tqdm.write(error.report() if error.place else f"{paths[index]}: {error.report()}", file=sys.stderr)
    if not options.quiet:
        print(f"compiled {len(paths) - failures} of {len(paths)} files for {options.target}", file=sys.stderr)
    return boundary.FAILED if failures else 0


def _find_files(inputs: Sequence[Path]) -> dict[Path, Path]:
    """Each input, by the name that its outputs take. A directory's files keep their places below it."""
    files: dict[Path, Path] = {}
    for given in inputs:
        root, paths = (given, sorted(given.rglob("*.mlir"))) if os.path.isdir(given) else (given.parent, [given])
        if not paths:
            raise Error(f"{given} has no .mlir files")
        for path in paths:
            stem = path.relative_to(root).with_suffix("")
            if files.setdefault(stem, path) != path:
                raise Error(f"{files[stem]} and {path} would write the same outputs; name a directory that holds both")
    return files


@contextmanager
def _dask(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise Error("--scheduler needs Dask: install rocroller-dialect[dask]") from None
    connect: Any = Client
    try:
        client = connect(scheduler)
    except (OSError, ValueError) as error:
        raise Error(f"cannot reach the scheduler {scheduler}: {error}") from None
    with client:
        yield client.get_executor()


def _outputs(formats: Sequence[str], source: "Source", **options: Any) -> dict[str, str | bytes]:
    compiled = source.compile(**options)
    makers: dict[str, Callable[[], str | bytes]]
    makers = {"amdgpu-asm": lambda: compiled.assembly, "c-header": compiled.c_header, "hsaco": compiled.code_object}
    return {_SUFFIXES[name]: makers[name]() for name in formats}


def _write(outputs: dict[str, str | bytes], stem: Path) -> Error | None:
    from ..core.files import write_files

    try:
        stem.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        return Error(f"cannot make the directory {stem.parent}: {error.strerror}")
    try:
        with _deferring_sigterm():
            write_files({f"{stem}{suffix}": contents for suffix, contents in outputs.items()})
    except Error as error:
        return error
    return None


@contextmanager
def _deferring_sigterm() -> Iterator[None]:
    """It ends the process with no clean-up, so it must not fall between the outputs of one source."""
    received = []
    previous = signal.signal(signal.SIGTERM, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
        if received:
            signal.raise_signal(signal.SIGTERM)
