"""Compiles many sources at once, on any executor, and carries on past the bad ones."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor, as_completed
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple, TypeVar

from xdsl.dialects.builtin import ModuleOp

from ..core.errors import Error
from ..core.files import read_text
from ..core.targets import find_target
from ..ops.parsing import parse
from .compile import compile
from .compiled import Compiled

Result = TypeVar("Result")


class Source(NamedTuple):
    """A file is read where the batch starts, so workers need not see it."""

    text: str
    name: str | None = None

    def compile(self, **options: Any) -> Compiled:
        return compile(self.text if self.name is None else parse(self.text, self.name), **options)


def compile_batch(
    sources: Iterable[str | os.PathLike[str] | ModuleOp],
    target: str,
    *,
    hoist: bool = True,
    preload: bool = False,
    executor: Executor | None = None,
    progress: bool = False,
) -> list[Compiled | Error]:
    """For each source, in order, what `compile` gives or the error that it raises.

    A source is MLIR text, a `pathlib.Path` or a module. The default executor is a pool of one process for each
    core. `progress` draws a bar on the standard error.
    """
    if isinstance(sources, str) or not isinstance(sources, Iterable):
        raise Error(f"compile_batch takes a list of sources, not {type(sources).__name__}")
    if not isinstance(executor, Executor | None):
        raise Error(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}")
    find_target(target)
    work = partial(Source.compile, target=target, hoist=hoist, preload=preload)
    results = dict(run_each(work, [read_source(source) for source in sources], executor, progress))
    return [results[index] for index in range(len(results))]


def read_source(source: str | os.PathLike[str] | ModuleOp) -> Source | Error:
    if isinstance(source, str | ModuleOp):
        return Source(str(source))
    if not isinstance(source, os.PathLike):
        return Error(f"expected MLIR text, a path or a module, not {type(source).__name__}")
    return _attempt(lambda: Source(read_text(source), os.fspath(source)))


def process_pool(workers: int | None = None) -> Executor:
    """By default it has a process for each core that this one may use. Ctrl-C is left to the parent."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    return ProcessPoolExecutor(workers or cores, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))


def run_each(
    work: Callable[[Source], Result], sources: Sequence[Source | Error], executor: Executor | None, progress: bool
) -> Iterator[tuple[int, Result | Error]]:
    """The index and the outcome of each source, as they finish."""
    from tqdm import tqdm

    tasks: dict[Future[Result | Error], int] = {}
    with nullcontext(executor) if executor else process_pool() as running:
        try:
            for index, source in enumerate(sources):
                tasks[_submit(running, work, source)] = index
            # The bar starts a thread, so it comes after the pool has forked.
            for task in tqdm(as_completed(tasks), total=len(sources), unit="file", disable=not progress):
                yield tasks.pop(task), _attempt(task.result)
        finally:
            for task in tasks:
                task.cancel()


def _submit(executor: Executor, work: Callable[[Source], Result], source: Source | Error) -> Future[Result | Error]:
    if isinstance(source, Source):
        try:
            return executor.submit(_attempt, partial(work, source))
        except RuntimeError as error:  # It is broken, or shut down. What it has finished still counts.
            source = Error(f"the executor took no more work: {error}")
    refused: Future[Result | Error] = Future()
    refused.set_result(source)
    return refused


def _attempt(step: Callable[[], Result]) -> Result | Error:
    """Not even a fault of the compiler, or a worker that died, may cost the other sources their results."""
    try:
        return step()
    except Error as error:
        return error.with_traceback(None)
    except CancelledError:
        return Error("the task was cancelled")
    except Exception as error:
        return Error(f"internal error, {type(error).__name__}: {error}")
