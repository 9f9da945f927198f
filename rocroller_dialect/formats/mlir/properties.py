"""Reads the properties of MLIR's operations, whether xDSL knows their kinds or they were kept as text."""

import re
from typing import Any

from xdsl.dialects.builtin import DenseArrayBase, IntegerAttr, UnitAttr, UnregisteredOp
from xdsl.ir import Operation, SSAValue

ILL_FORMED = (AttributeError, LookupError, StopIteration, TypeError, ValueError)
"""What comes of reading an operation whose parts are not those that its name implies. Nothing verifies a kept one."""


def name_of(op: Operation) -> str:
    return op.op_name.data if isinstance(op, UnregisteredOp) else op.name


def attribute_of(op: Operation, name: str) -> Any:
    """A property, wherever the text put it."""
    return op.properties.get(name, op.attributes.get(name))


def number_of(op: Operation, name: str, default: int = 0) -> int:
    found = attribute_of(op, name)
    return found.value.data if isinstance(found, IntegerAttr) else default


def numbers_of(op: Operation, name: str) -> list[int]:
    found = attribute_of(op, name)
    return [int(each) for each in found.get_values()] if isinstance(found, DenseArrayBase) else []


def is_set(op: Operation, name: str) -> bool:
    """Whether a unit property is there, or a truth value is true."""
    return isinstance(attribute_of(op, name), UnitAttr) or number_of(op, name) != 0


def keywords_of(op: Operation, name: str) -> list[str]:
    """`nsw` and `nuw` of `#arith.overflow<nsw, nuw>`; `xor` of `#gpu<shuffle_mode xor>`."""
    found = re.fullmatch(r"#\w+(?:<\w+ |\.\w+<)(.*)>", str(attribute_of(op, name)))
    return re.findall(r"\w+", found[1]) if found else []


def keyword_of(op: Operation, name: str) -> str:
    return "".join(keywords_of(op, name))


def segments_of(op: Operation) -> list[list[SSAValue]]:
    """The operands, in the groups whose sizes the operation records."""
    operands = iter(op.operands)
    return [[next(operands) for _ in range(size)] for size in numbers_of(op, "operandSegmentSizes")]
