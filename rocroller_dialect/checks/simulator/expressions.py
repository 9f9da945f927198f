"""The assembler's arithmetic on 64-bit integers, with its own order of precedence: `1 + 2 & 4` is `1 + (2 & 4)`."""

import operator
import re
from collections.abc import Callable

from ...core.errors import Error

INTEGER = re.compile(r"-?(?:0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0|[1-9][0-9]{0,19})")
_TOKEN = re.compile(r"\w+|<<|>>|[<>=!]=|&&|\|\||\S")
_DEEPEST = 64


def _divide(a: int, b: int) -> int:
    if b == 0:
        raise Error("the expression divides by zero")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _comparison(test: Callable[[int, int], bool]) -> Callable[[int, int], int]:
    return lambda a, b: -test(a, b)


_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda a, b: int(bool(a or b))},
    {"&&": lambda a, b: int(bool(a and b))},
    {symbol: _comparison(getattr(operator, name)) for symbol, name in _COMPARISONS.items()},
    {"+": operator.add, "-": operator.sub},
    {"|": operator.or_, "&": operator.and_, "^": operator.xor},
    {
        "*": operator.mul,
        "/": _divide,
        "%": lambda a, b: a - b * _divide(a, b),
        "<<": lambda a, b: a << b % 64,
        ">>": lambda a, b: a % 2**64 >> b % 64,
    },
)
"""From the loosest to the tightest."""
_BINARY = {symbol: (level, function) for level, row in enumerate(_LEVELS) for symbol, function in row.items()}
_UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "!": lambda a: int(not a),
}


def parse_integer(text: str) -> int:
    """A decimal, hexadecimal or binary number, or an expression of them."""
    if INTEGER.fullmatch(text):
        return int(text, 0)
    parser = _Parser(text)
    value = parser.expression(0, 0)
    if parser.tokens:
        raise parser.refusal()
    return value


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, _TOKEN.findall(text)[::-1]

    def refusal(self) -> Error:
        return Error(f"expected an integer, not '{self.text}'")

    def expression(self, least_level: int, depth: int) -> int:
        value = self._operand(depth)
        while self.tokens and self.tokens[-1] in _BINARY and _BINARY[self.tokens[-1]][0] >= least_level:
            level, function = _BINARY[self.tokens.pop()]
            value = _wrapped(function(value, self.expression(level + 1, depth + 1)))
        return value

    def _operand(self, depth: int) -> int:
        token = self.tokens.pop() if self.tokens and depth < _DEEPEST else ""
        if token in _UNARY:
            return _wrapped(_UNARY[token](self._operand(depth + 1)))
        if INTEGER.fullmatch(token):
            return _wrapped(int(token, 0))
        if token == "(":
            value = self.expression(0, depth + 1)
            if self.tokens and self.tokens.pop() == ")":
                return value
        raise self.refusal()


def _wrapped(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63
