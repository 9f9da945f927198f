"""Replaces instructions without losing the comments on them."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from .machine import Instruction


class Code(Protocol):
    instructions: list[Instruction]
    comments: list[str]
    """Those that follow the last instruction."""


def splice(code: Code, replacements: Mapping[Instruction, Sequence[Instruction]]) -> None:
    """The comments of a replaced instruction pass to whatever comes next."""
    if not replacements:
        return
    output = []
    comments: tuple[str, ...] = ()
    for old in code.instructions:
        if old in replacements:
            comments += old.comments
        for new in replacements.get(old, (old,)):
            if comments:
                new.comments, comments = comments + new.comments, ()
            output.append(new)
    code.instructions = output
    code.comments[:0] = comments
