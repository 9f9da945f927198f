"""Where an operation came from, kept in its xDSL location, and what its result was called."""

import re
from functools import lru_cache

from xdsl.dialects.builtin import FileLineColLoc, IntAttr, StringAttr
from xdsl.ir import Operation, SSAValue

from ..core.errors import Place

_file = lru_cache(maxsize=16)(StringAttr)
_number = lru_cache(maxsize=4096)(IntAttr)
_NUMBERED = re.compile(r"(?:_\d+){1,16}$")


def set_place(op: Operation, place: Place | None) -> None:
    if place is not None:
        op.location = FileLineColLoc(_file(place.file), _number(place.line), _number(place.column))
        # A location has no room for the line's text, which messages quote; clones share the attribute.
        vars(op.location)["place"] = place


def set_name(value: SSAValue, name: str) -> None:
    """Keeps as much of a name as prints well: MLIR reads only ASCII, and xDSL adds `_1` to tell namesakes apart."""
    stem = _NUMBERED.sub("", name) if name[-1].isdigit() else name
    value.name_hint = stem if stem and stem.isascii() else None


def place_of(op: Operation | None) -> Place | None:
    """The place of `op`, or else of the nearest operation around it that has one."""
    while op is not None:
        if isinstance(location := op.location, FileLineColLoc):
            place: Place | None = vars(location).get("place")
            return place or Place(location.filename.data, location.line.data, location.column.data)
        op = op.parent_op()
    return None
