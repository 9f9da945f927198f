"""Most lines of a kernel differ from an earlier one only in their values' names, and need not be parsed again."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, Operation, SSAValue

from .base import ExpressionOp

_NAME = re.compile(r"%(\d++|[\w$.-]++)")
_PLAIN_LINE = re.compile(
    rf"(?:{_NAME.pattern} = )?"
    r"(rrexpr\.(?:[\w %,:.<>()\[\]-]|!rrexpr\.ptr){1,200}+)\n"  # No string, attribute or alias.
    r"(?=(?://[^\n]*+|\s++)*+(?:[%}]|rrexpr\.))"  # What follows is no type or location of this operation.
)
_MOST_REMEMBERED = 4096


class _Parsed(NamedTuple):
    kind: type[ExpressionOp]
    operand_types: Sequence[Attribute]
    result_types: Sequence[Attribute]
    properties: Mapping[str, Attribute]


_PARSED: dict[str, _Parsed] = {}


class Line(NamedTuple):
    """One operation on a line of its own."""

    result: str | None
    operands: list[str]
    shape: str
    """Its text without the names."""
    end: int

    @staticmethod
    def at(text: str, position: int) -> "Line | None":
        found = _PLAIN_LINE.match(text, position)
        if found is None:
            return None
        parts = _NAME.split(found[2])
        return Line(found[1], parts[1::2], "%".join(parts[::2]), found.end())

    def remember(self, op: Operation) -> None:
        if isinstance(op, ExpressionOp) and len(op.operands) == len(self.operands) and len(_PARSED) < _MOST_REMEMBERED:
            _PARSED[self.shape] = _Parsed(type(op), op.operand_types, op.result_types, dict(op.properties))

    def repeat(self, values: Mapping[str, Sequence[SSAValue]]) -> Operation | None:
        """The operation, if its like was parsed before and all is well with its operands. Errors are the parser's."""
        parsed = _PARSED.get(self.shape)
        if parsed is None or len(parsed.result_types) != (self.result is not None):
            return None
        operands = [values[name][0] for name in self.operands if name in values]
        if tuple([operand.type for operand in operands]) != parsed.operand_types:
            return None
        return parsed.kind.create(operands=operands, result_types=parsed.result_types, properties=parsed.properties)
