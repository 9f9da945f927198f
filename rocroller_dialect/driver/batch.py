"""Compiles many sources at once, on any executor, and carries on past the bad ones."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor, as_completed
from contextlib import closing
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
_Tasks = Generator[tuple[int, Future[Result | Error]], None, None]
"""The index and the task of each source, as they finish."""


class Source(NamedTuple):
    """A file is read where the batch starts, so workers need not see it."""

    text: str
    name: str | None = None

    def compile(self, **options: Any) -> Compiled:
        compiled = compile(self.text if self.name is None else parse(self.text, self.name), **options)
        compiled.source = self.text
        return compiled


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


def run_each(
    work: Callable[[Source], Result],
    sources: Sequence[Source | Error],
    executor: Executor | None,
    progress: bool,
    processes: int | None = None,
) -> Iterator[tuple[int, Result | Error]]:
    """The index and the outcome of each source, as they finish.

    With no executor they run on so many processes, by default one for each core that this one may use.
    """
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # A process that forks should have no other thread.

    numbered = dict(enumerate(sources))
    if executor is None:
        finished = _on_processes(work, numbered, processes or _cores())
    else:
        finished = _on_executor(work, numbered, executor)
    with closing(finished):
        for index, task in Bar(finished, total=len(sources), unit="file", disable=not progress):
            yield index, _attempt(task.result)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _on_processes(work: Callable[[Source], Result], left: dict[int, Source | Error], processes: int) -> _Tasks[Result]:
    """A worker that dies takes its pool along. What was running then is tried again alone, and the rest together."""
    while left:
        with _process_pool(processes) as pool, closing(_on_executor(work, dict(left), pool)) as finished:
            for index, task in finished:
                if not isinstance(task.exception(), BrokenExecutor):
                    del left[index]
                    yield index, task
        for index in list(left)[:processes]:
            with _process_pool(1) as pool:
                yield from _on_executor(work, {index: left.pop(index)}, pool)


def _process_pool(processes: int) -> Executor:
    return ProcessPoolExecutor(processes, initializer=_start_worker)


def _start_worker() -> None:
    """Ctrl-C is left to the parent. However the parent ends, even by SIGKILL, the worker ends too."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow_parent() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _on_executor(
    work: Callable[[Source], Result], sources: dict[int, Source | Error], executor: Executor
) -> _Tasks[Result]:
    indices: dict[Future[Result | Error], int] = {}
    try:
        for index, source in sources.items():
            indices[_submit(executor, work, source)] = index
        for task in as_completed(indices):
            yield indices.pop(task), task
    finally:
        for task in indices:
            task.cancel()


def _submit(executor: Executor, work: Callable[[Source], Result], source: Source | Error) -> Future[Result | Error]:
    refused: Future[Result | Error] = Future()
    if isinstance(source, Error):
        refused.set_result(source)
        return refused
    try:
        return executor.submit(_attempt, partial(work, source))
    except BrokenExecutor as error:
        refused.set_exception(error)
    except RuntimeError as error:  # It is shut down. What it has finished still counts.
        refused.set_result(Error(f"the executor took no more work: {error}"))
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
