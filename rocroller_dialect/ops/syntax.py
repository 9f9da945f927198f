"""An operator's form, read once into the pieces that parsing, printing and verifying walk."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..core.datatypes import VOID, Type
from ..core.operators import FIXED_TYPES, OPERATORS


class Form(NamedTuple):
    items: list[str]
    """What stands before the colon: operands, attributes and punctuation."""
    written: list[str]
    """What stands after it: letters, `,` and `to`."""
    operands: list[str]
    """The type letter of each operand."""
    required: int
    """How many operands cannot be left out."""
    fields: list[str]
    result: str

    def type_of(self, letter: str, letters: dict[str, Type]) -> Type:
        if letter == "E":
            return letters["T"].inner
        return VOID if letter == "()" else FIXED_TYPES.get(letter) or letters[letter]

    def bind(self, operands: Sequence[Type], result: Type) -> dict[str, Type]:
        """The type that each written letter stands for."""
        return {self.result: result} | dict(reversed(list(zip(self.operands, operands))))


OPTIONAL_KEYWORDS = ("if", "else")


@cache
def form_of(op: str) -> Form:
    before, _, after = OPERATORS[op].form.partition(":")
    written, _, result = after.partition("->")
    items, letters = re.findall(r"[$#]?\w+|\S", before), re.findall(r"\w+|,", written)
    operands = [item[1:] for item in items if item[0] == "$"]
    required = len(operands) - sum(keyword in items for keyword in OPTIONAL_KEYWORDS)
    fields = [item[1:] for item in items if item[0] == "#"]
    return Form(items, letters, operands, required, fields, result.strip() or (letters[-1] if letters else "()"))
