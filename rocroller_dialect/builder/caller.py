"""The line of the user's program that is building, for errors, warnings and the places of operations."""

import linecache
import sys
import warnings
from types import FrameType

from ..core.errors import Place

_OURS = (f"{__name__.partition('.')[0]}.", "contextlib")


def user_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OURS):
        frame = frame.f_back
    return frame


def caller() -> Place:
    """The line that is building, so that later errors and faults can point to it."""
    frame = user_frame()
    text = linecache.getline(frame.f_code.co_filename, frame.f_lineno).rstrip()
    return Place(frame.f_code.co_filename, frame.f_lineno, len(text) - len(text.lstrip()) + 1, text)


def warn(message: str) -> None:
    frame = user_frame()
    seen = frame.f_globals.setdefault("__warningregistry__", {})
    warnings.warn_explicit(message, UserWarning, frame.f_code.co_filename, frame.f_lineno, registry=seen)
