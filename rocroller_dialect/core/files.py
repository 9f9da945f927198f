"""Reads text, and replaces files whole or not at all."""

import io
import os
import stat
import sys
from contextlib import suppress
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
    data = data.encode() if isinstance(data, str) else data
    try:
        if path == "-" or _is_standard_output(path):
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write {'the output' if path == '-' else path}: {error.strerror}") from None


def _is_standard_output(path: str | os.PathLike[str]) -> bool:
    """`/dev/stdout` may lead to a regular file, which the shell has open and may be appending to."""
    with suppress(OSError):
        return os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno()))
    return False


def _replace(path: Path, data: bytes) -> None:
    from tempfile import TemporaryDirectory

    # A draft in a directory of its own gets the mode of any new file, which a named temporary file does not.
    with TemporaryDirectory(prefix=".rr-", dir=path.parent) as directory:
        draft = Path(directory, "draft")
        draft.write_bytes(data)
        # Opening the old file refuses one that the user may not write.
        with suppress(FileNotFoundError), open(path, "r+b") as old:
            draft.chmod(stat.S_IMODE(os.fstat(old.fileno()).st_mode))
        draft.replace(path)
