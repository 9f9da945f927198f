"""What every command shares: however it fails, the user gets one short message and a non-zero status."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from ..core.collector import seldom_collecting
from ..core.errors import Error, suggest

FAILED, INTERNAL_ERROR, INTERRUPTED, BROKEN_PIPE = 1, 70, 130, 141


class ArgumentParser(argparse.ArgumentParser):
    """Reports a bad command line as it does any other error, without the usage text."""

    def error(self, message: str) -> NoReturn:
        unknown = message.partition("unrecognized arguments: ")[2].partition(" ")[0]
        hint = suggest(unknown, self._option_string_actions) if unknown.startswith("-") else ""
        raise Error(f"{message}{hint or f'; see {self.prog} --help'}")


@seldom_collecting()
def run(command: Callable[[], int | None]) -> int:
    """The exit status of a command. Import heavy modules inside `command`, so that Ctrl-C is caught there too."""
    atexit.register(gc.freeze)  # There is no use in looking for cycles at exit.
    try:
        status = command() or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        _drop_output()
        return BROKEN_PIPE
    except KeyboardInterrupt:
        return _fail(Error("interrupted"), INTERRUPTED)
    except Exception as error:
        if os.environ.get("RR_TRACEBACK"):
            raise
        return _fail(*_explain(error))


def _explain(error: Exception) -> tuple[Error, int]:
    if isinstance(error, Error):
        return error, FAILED
    if isinstance(error, OSError):
        return Error(f"{error.filename}: {error.strerror}" if error.filename else str(error)), FAILED
    if isinstance(error, MemoryError):
        return Error("out of memory"), FAILED
    reason = str(error).partition("\n")[0]
    return Error(f"internal error, {type(error).__name__}: {reason} (RR_TRACEBACK=1 shows where)"), INTERNAL_ERROR


def _fail(error: Error, status: int) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _drop_output()
    print(error.report(), file=sys.stderr)
    return status


def _drop_output() -> None:
    """Python flushes the standard output at exit, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
