"""Splits the text of one instruction into its mnemonic, operands and modifiers."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ...core.errors import Error
from .registers import FILES, NAMED

_MNEMONIC = re.compile(r"[a-z][a-z0-9_]*(?=\s|$)")
_TOKEN = re.compile(r"[\s,&]*+((?:[^\s,&\[\]()]|\[[^\]]*+\]|\((?:[^()]|\([^()]*+\))*+\))++)")
_REGISTER = re.compile(r"(s|v|a|ttmp)(?:([0-9]{1,4})(\.[lh])?|\[ *([0-9]{1,4}) *(?:: *([0-9]{1,4}) *)?\])")
_INTEGER = re.compile(r"-?(?:0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0|[1-9][0-9]{0,19})")
_FLOAT = re.compile(r"-?[0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)")
_MODIFIER = re.compile(r"([a-z_][a-z0-9_]*)(?::(.+)|\((.*)\))?")
_WRAPPERS = {
    "negated": re.compile(r"-(?![0-9])(.+)|neg\((.+)\)"),
    "absolute": re.compile(r"\|(.+)\||abs\((.+)\)"),
    "sign_extended": re.compile(r"sext\((.+)\)"),
}
_FREE_FORM = re.compile(r"s_(c?branch.*|delay_alu|sendmsg)")
"""Instructions whose operand is a label or an expression of no consequence."""


class Operand(NamedTuple):
    """`length` registers from `first`, or a `constant`, or neither for `off`."""

    first: int = 0
    length: int = 0
    constant: int | float | None = None
    high_half: bool = False
    negated: bool = False
    absolute: bool = False
    sign_extended: bool = False


class Statement(NamedTuple):
    """One instruction as it is written. A modifier with no value has the empty string."""

    mnemonic: str
    operands: tuple[Operand, ...]
    modifiers: Mapping[str, str]
    free_text: str = ""


@lru_cache(maxsize=1 << 14)
def parse_instruction(text: str) -> tuple[Statement, ...]:
    """The statement on a line, or the two of a `v_dual_*` pair."""
    return tuple(_statement(part.strip()) for part in text.split("::", 1))


def parse_integer(text: str) -> int:
    """A decimal, hexadecimal or binary number."""
    if not _INTEGER.fullmatch(text):
        raise Error(f"expected an integer, not '{text}'")
    return int(text, 0)


def _statement(text: str) -> Statement:
    mnemonic = _MNEMONIC.match(text)
    if mnemonic is None:
        raise Error("expected an instruction")
    position = mnemonic.end()
    if _FREE_FORM.fullmatch(mnemonic[0]):
        return Statement(mnemonic[0], (), {}, text[position:].strip())
    operands: list[Operand] = []
    modifiers: dict[str, str] = {}
    while position < len(text):
        token = _TOKEN.match(text, position)
        if token is None:
            raise Error(f"cannot read '{text[position:].strip()}'")
        position = token.end()
        if (operand := _operand(token[1])) is not None:
            operands.append(operand)
        elif modifier := _MODIFIER.fullmatch(token[1]):
            modifiers[modifier[1]] = modifier[2] or modifier[3] or ""
        else:
            raise Error(f"'{token[1]}' is neither an operand nor a modifier")
    return Statement(mnemonic[0], tuple(operands), modifiers)


@lru_cache(maxsize=1 << 12)
def _operand(text: str) -> Operand | None:
    wrappers = {}
    for name, pattern in _WRAPPERS.items():
        wrapped = pattern.fullmatch(text)
        wrappers[name] = wrapped is not None
        if wrapped:
            text = wrapped[1] or wrapped[2]
    bare = _bare_operand(text)
    return bare and Operand(bare.first, bare.length, bare.constant, bare.high_half, **wrappers)


def _bare_operand(text: str) -> Operand | None:
    if register := _REGISTER.fullmatch(text):
        file, single, half, low, high = register.groups()
        start, end = FILES[file]
        first = start + int(single or low)
        last = start + int(high) if high else first
        if not first <= last < end:
            raise Error(f"there is no register {text}")
        return Operand(first, last - first + 1, high_half=half == ".h")
    if text in NAMED:
        return Operand(*NAMED[text])
    if _INTEGER.fullmatch(text):
        return Operand(constant=int(text, 0))
    if _FLOAT.fullmatch(text):
        return Operand(constant=float(text))
    return Operand() if text == "off" else None
