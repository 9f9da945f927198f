"""Splits the text of one instruction into its mnemonic, operands and modifiers."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ...core.errors import Error
from .expressions import INTEGER, parse_integer
from .registers import FILES, NAMED

_MNEMONIC = re.compile(r"[a-z][a-z0-9_]*(?=\s|$)")
_BRACKETS = r"\[[^\]]*+\]|\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_TOKEN = re.compile(rf"[\s,&]*+((?:[^\s,&\[\]()]|&(?=[\d(~])|{_BRACKETS})++)")
_SPACED_OPERATOR = re.compile(r"(?<=[\d)])\s++([-+*/%&|^]|<<|>>)\s++(?=[\d(~-])")
_ARITHMETIC = re.compile(r"[-+~!(]*+\d[\dA-Fa-fXx()~!<=>*/%&|^+\s-]*+")
_REGISTER = re.compile(r"(s|v|acc|a|ttmp)(?:([0-9]{1,4})|\[([^:\]]++)(?::([^\]]++))?\])(\.[lh])?")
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


def _statement(text: str) -> Statement:
    mnemonic = _MNEMONIC.match(text)
    if mnemonic is None:
        raise Error("expected an instruction")
    position = mnemonic.end()
    if _FREE_FORM.fullmatch(mnemonic[0]):
        return Statement(mnemonic[0], (), {}, text[position:].strip())
    text = _SPACED_OPERATOR.sub(r"\1", text)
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
    if _ARITHMETIC.fullmatch(text) and not _FLOAT.fullmatch(text):
        return Operand(constant=parse_integer(text))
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
        file, single, low, high, half = register.groups()
        start, end = FILES[file[0] if file == "acc" else file]
        first = start + (int(single) if single else parse_integer(low))
        last = start + parse_integer(high) if high else first
        if not start <= first <= last < end:
            raise Error(f"there is no register {text}")
        return Operand(first, last - first + 1, high_half=half == ".h")
    if text in NAMED:
        return Operand(*NAMED[text])
    if INTEGER.fullmatch(text):
        return Operand(constant=int(text, 0))
    if _FLOAT.fullmatch(text):
        return Operand(constant=float(text))
    return Operand() if text == "off" else None
