"""Names a hoisted value by what it is: `rows_times_cols`, `cols_magic`, `n_minus_1`."""

import re

from ...graph.expr import Expr, postorder
from ...graph.nodes import CommandArg, Compare, KernelArg

_LONGEST_NAME = 40
_DEEPEST_PHRASE, _MOST_SOURCES = 4, 3
_WORDS = {"add": "plus", "sub": "minus", "mul": "times", "div": "over", "rem": "mod", "and": "and", "or": "or"}
_SHIFTS = {"shl": "times", "lshr": "over", "ashr": "over"}
_SAME_NUMBER = ("convert", "reinterpret", "assume", "assume_noalias")
_ROLES = {"magic_multiple": "magic", "magic_shifts": "shift", "magic_shift_and_sign": "shift"}
_RESULTS = {"add": "sum", "sub": "difference", "mul": "product", "shl": "product", "div": "quotient", "abs": "abs"}
_LARGEST_WORD = 2**31 - 1


def descriptive_name(expr: Expr) -> str:
    """The expression in words if that is short, and else its arguments and what it is for."""
    inner = _stripped(expr)
    if inner.op in ("lshr", "ashr") and inner.args[1].value == 32:
        return f"{descriptive_name(inner.args[0])}_high"
    if inner.op == "neg":
        return f"minus_{descriptive_name(inner.args[0])}"
    phrase = _phrase(expr, _DEEPEST_PHRASE)
    if phrase is not None and len(phrase) <= _LONGEST_NAME and not phrase[0].isdigit():
        return phrase
    nodes = postorder([expr])
    sources = list(dict.fromkeys(_leaf_name(each) for each in nodes if isinstance(each, CommandArg | KernelArg)))
    if len(sources) > _MOST_SOURCES:
        sources[_MOST_SOURCES - 1 :] = ["etc"]
    return "_".join([*sources, _role(expr, nodes)])


def _leaf_name(leaf: Expr) -> str:
    return re.sub(r"^(?=\d)|\W", "_", leaf.key) or "_"


def _role(expr: Expr, nodes: list[Expr]) -> str:
    if expr.type.bits == 1:
        return "test"
    if any(_is_reciprocal(each) for each in nodes):
        return "reciprocal" if expr.type.is_float else "magic"
    if any(each.op == "bit_width" or _ROLES.get(each.op) == "shift" for each in nodes):
        return "shift"
    return _RESULTS.get(_stripped(expr).op, "value")


def _is_reciprocal(expr: Expr) -> bool:
    """Whether it divides by a value of the launch what is nearly a constant: a power of two that suits the divisor."""
    if expr.op != "div":
        return _ROLES.get(expr.op) == "magic"
    dividend, divisor = expr.args
    is_scale = dividend.value is not None or any(each.op == "bit_width" for each in postorder([dividend]))
    return is_scale and divisor.value is None


def _stripped(expr: Expr) -> Expr:
    """Without the conversions and the clamp to a word, which leave ordinary sizes as they are."""
    while expr.op in _SAME_NUMBER or (expr.op == "min" and expr.args[1].value == _LARGEST_WORD):
        expr = expr.args[0]
    return expr


def _phrase(expr: Expr, depth: int) -> str | None:
    expr = _stripped(expr)
    if isinstance(expr, CommandArg | KernelArg):
        return _leaf_name(expr)
    if expr.value is not None:
        return str(expr.value) if expr.type.is_integer and expr.value >= 0 else None
    if not depth or len(expr.args) != 2:
        return None
    left, right = (_phrase(arg, depth - 1) for arg in expr.args)
    word, number = expr.predicate if isinstance(expr, Compare) else _WORDS.get(expr.op), expr.args[1].value
    if expr.op in _SHIFTS and number is not None:
        word, right = _SHIFTS[expr.op], str(1 << number % expr.type.bits)
    elif expr.op == "add" and number is not None and expr.type.is_integer and expr.type.signed.wrap(number) < 0:
        word, right = "minus", str(-expr.type.signed.wrap(number))
    if left is None or right is None or _is_reciprocal(expr):
        return None
    if expr.op in ("min", "max"):
        return f"{expr.op}_{left}_{right}"
    return word and f"{left}_{word}_{right}"
