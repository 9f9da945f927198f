"""Arguments as text: `rows=30` on a command line, and the `// launch:` comments of a file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.datatypes import I1, Type
from ...core.errors import Error, Place, shorten, suggest
from ..evaluator.arrays import Array
from .buffers import check_size, is_recipe
from .launch import Invocation, Runner

_LAUNCH = re.compile(r"\s*//\s*launch:(.*)")
_ORIGIN = "first-workgroup"
"""With a hyphen, so that it is not taken for an argument that is called so."""
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}


class LaunchLine(NamedTuple):
    """A comment such as `// launch: workgroups=4,1,1 rows=30 src=random:990`."""

    place: Place
    workgroups: list[int] | None
    settings: dict[str, str]
    origin: Sequence[int] = ()


def launch_lines(text: str, file: str) -> Iterator[LaunchLine]:
    for number, line in enumerate(text.split("\n"), start=1):
        if found := _LAUNCH.match(line):
            place = Place(file, number, line.index("//") + 1, line)
            try:
                settings = pairs(found[1].split())
                grid = counts(settings.pop("workgroups")) if "workgroups" in settings else None
                origin = counts(settings.pop(_ORIGIN)) if _ORIGIN in settings else ()
            except Error as error:
                raise Error(error.message, place) from None
            yield LaunchLine(place, grid, settings, origin)


def prepare_line(runner: Runner, line: LaunchLine, seed: int = 0) -> Invocation:
    types = {name: argument.type for name, argument in runner.arguments.items()}
    try:
        return runner.prepare(arguments(line.settings, types), line.workgroups, seed, line.origin)
    except Error as error:
        raise Error(error.message, error.place or line.place) from None


def pairs(words: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or not value:
            raise Error(f"expected NAME=VALUE, not '{shorten(word, 80)}'")
        if name in found:
            raise Error(f"'{name}' is given twice")
        found[name] = value
    return found


def counts(text: str) -> list[int]:
    """`4`, `4,2` or `4,2,1`."""
    if not re.fullmatch(r"\d{1,20}(,\s*\d{1,20}){0,2}", text, re.ASCII):
        raise Error(f"expected one to three numbers such as 4,2,1, not '{shorten(text, 80)}'")
    return [int(count) for count in text.split(",")]


def arguments(settings: Mapping[str, str], types: Mapping[str, Type]) -> dict[str, Any]:
    """What `run` takes. A pointer is a recipe, a `.npy` file, or `same:NAME` for another pointer's buffer."""
    found: dict[str, Any] = {}
    for name, text in settings.items():
        t = types.get(name)
        if t is None:
            found[name] = text
        elif t.is_pointer:
            found[name] = text if is_recipe(text) or text.startswith("same:") else _file_for(name, text)
        else:
            numbers = [_number(name, part, t.scalar) for part in text.strip("[]").split(",")]
            found[name] = numbers if t.is_vector or len(numbers) > 1 else numbers[0]
    return found


def _file_for(name: str, path: str) -> Array:
    try:
        return load_array(path)
    except Error as error:
        hint = "" if path.endswith(".npy") else "; a pointer takes FILE.npy, zeros:N, random:N or below:LIMIT:N"
        raise Error(f"argument '{name}': {error.message}{hint}") from None


def _number(name: str, text: str, t: Type) -> bool | int | float:
    try:
        if t is I1:
            return _TRUTHS[text.lower()]
        return float(text) if t.is_float else int(text, 16 if "x" in text.lower() else 10)
    except (KeyError, ValueError):
        hint = suggest(text, ("true", "false")) if t is I1 else ""
        raise Error(f"argument '{name}' is '{shorten(text, 80)}', which is not a value of {t}{hint}") from None


def load_array(path: str) -> Array:
    """A `.npy` file. It is mapped, so a header cannot claim more than the file holds, and nothing is unpickled."""
    try:
        array: Array = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise Error(f"cannot read {shorten(path, 200)}: {error.strerror}") from None
    except Exception as error:  # The header is Python source, and NumPy lets its parser's many errors escape.
        raise Error(f"{shorten(path, 200)} is not a .npy file of numbers: {error}") from None
    check_size(array.size)
    return array
