"""The errors that callers see, and the places in source text that they point to."""

from collections.abc import Iterable
from typing import NamedTuple

_LONGEST_MESSAGE = 900
_LONGEST_EXCERPT = 160


class Place(NamedTuple):
    """A position in a file. `line` and `column` count from 1; `text` is that line, where it is known."""

    file: str
    line: int
    column: int
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """The source line, cut to the part around the column, over a caret."""
        start = max(0, self.column - 1 - _LONGEST_EXCERPT // 2)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : start + _LONGEST_EXCERPT])
        return f"{shown.rstrip()}\n{' ' * (self.column - 1 - start)}^"


class Error(Exception):
    """Anything that a caller can get wrong. `str()` gives the whole message, with its place."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        # A name that a message quotes must not steer the terminal.
        shown = (c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in shorten(message, _LONGEST_MESSAGE))
        self.message = shorten("".join(shown), _LONGEST_MESSAGE)
        self.place = place

    def __str__(self) -> str:
        return self.report() if self.place else self.message

    def report(self) -> str:
        """The message as a command prints it."""
        if self.place is None:
            return f"error: {self.message}"
        excerpt = f"\n{self.place.excerpt()}" if self.place.text else ""
        return f"{shorten(str(self.place), 250)}: error: {self.message}{excerpt}"


class UnsupportedError(Error):
    """The program is valid, but the target cannot run it."""


def shorten(text: str, limit: int) -> str:
    """`text`, with its middle left out if it is longer than `limit`."""
    return text if len(text) <= limit else f"{text[: limit // 2]} ... {text[-(limit // 2 - 5) :]}"


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `name`: the nearest known one, if any is near."""
    import difflib

    nearest = difflib.get_close_matches(name[:200], list(known), n=1)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
