"""Reads text, and replaces files whole or not at all."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from .errors import Error, Place

LONGEST_INPUT = 64 << 20
"""In bytes."""
STANDARD_INPUT = "<stdin>"


def read_stream(stream: IO[bytes], name: str) -> str:
    """UTF-8 text, without a byte order mark and with every line ending as a line feed."""
    data = stream.read(LONGEST_INPUT + 1)
    if len(data) > LONGEST_INPUT:
        raise Error(f"{name} is longer than {LONGEST_INPUT >> 20} MiB")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].decode().split("\n")
        raise Error("this is not UTF-8 text", Place(name, len(lines), len(lines[-1]) + 1, lines[-1])) from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file, or of the standard input for `-`."""
    try:
        if path == "-":
            return read_stream(sys.stdin.buffer, STANDARD_INPUT)
        with open(path, "rb") as stream:
            return read_stream(stream, os.fspath(path))
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None


def write_file(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Replaces a file's contents, or leaves them as they were. `-` is the standard output."""
    write_files({path: data})


def write_files(contents: Mapping[str | os.PathLike[str], str | bytes]) -> None:
    """Replaces the contents of all these files, or of none.

    Whatever is likely to fail comes first: writing drafts, and writing to what is no regular file.
    """
    with ExitStack() as folders:
        drafts = {}
        for path, text in contents.items():
            data = text.encode() if isinstance(text, str) else text
            with _explaining(path):
                if path == "-" or _is_standard_output(path):
                    sys.stdout.flush()
                    sys.stdout.buffer.write(data)
                    sys.stdout.buffer.flush()
                elif os.path.exists(path) and not os.path.isfile(path):
                    Path(path).write_bytes(data)
                else:
                    drafts[path] = _Draft(Path(os.path.realpath(path)), data, folders)
        with ExitStack() as undoing:
            for path, draft in drafts.items():
                with _explaining(path):
                    if len(drafts) > 1:
                        undoing.callback(draft.back_up())
                    draft.publish()
            undoing.pop_all()


@contextmanager
def _explaining(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write {'the output' if path == '-' else path}: {error.strerror}") from None


def _is_standard_output(path: str | os.PathLike[str]) -> bool:
    """`/dev/stdout` may lead to a regular file, which the shell has open and may be appending to."""
    with suppress(OSError):
        return os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno()))
    return False


class _Draft:
    """The new contents of a file, beside it."""

    def __init__(self, path: Path, data: bytes, folders: ExitStack) -> None:
        from tempfile import TemporaryDirectory

        # A draft in a directory of its own gets the mode of any new file, which a named temporary file does not.
        folder = Path(folders.enter_context(TemporaryDirectory(prefix=".rr-", dir=path.parent)))
        self._path, self._new, self._old = path, folder / "new", folder / "old"
        self._new.write_bytes(data)
        # Opening the old file refuses one that the user may not write.
        with suppress(FileNotFoundError), open(path, "r+b") as old:
            self._new.chmod(stat.S_IMODE(os.fstat(old.fileno()).st_mode))

    def back_up(self) -> Callable[[], None]:
        """Gives the function that takes `publish` back, if that has happened."""
        from shutil import copy2

        with suppress(FileNotFoundError):
            copy2(self._path, self._old)
        return self._take_back

    def publish(self) -> None:
        self._new.replace(self._path)

    def _take_back(self) -> None:
        if self._new.exists():
            return
        if self._old.exists():
            self._old.replace(self._path)
        else:
            self._path.unlink()
