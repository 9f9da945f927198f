"""A rough count of instructions, for decisions about whole regions."""

from ...core.operators import Level
from ...graph.expr import Expr, is_copy
from ...graph.nodes import Access, Division, MatrixMultiply

_FREE = ("element", "concatenate", "result", "param", "region")
_DIVISION = 12
_ACCESS = 2
_MATRIX_PRODUCT = 4


def work_of(expr: Expr) -> int:
    """That of the node alone. A construct's contents are not counted."""
    if expr.level <= Level.LAUNCH or not expr.args or is_copy(expr) or expr.op in _FREE:
        return 0
    match expr:
        case Access():
            return _ACCESS
        case MatrixMultiply():
            return _MATRIX_PRODUCT
        case Division():
            return _DIVISION if expr.divisor.level > Level.LAUNCH or expr.type.is_float else 3
    return 1
