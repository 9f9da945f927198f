"""Moving a value between one word and two, with no conversion that the graph already has undone."""

from ....core.datatypes import SI32, UI32, UI64
from ....core.facts import Interval
from ....graph.expr import Expr, constant


def tightest(value: Expr) -> Interval:
    """The narrower of a value's signed and unsigned ranges."""
    facts = value.facts
    return (facts.umin, facts.umax) if facts.umax - facts.umin <= facts.smax - facts.smin else (facts.smin, facts.smax)


def is_extension(expr: Expr) -> bool:
    return expr.op == "convert" and expr.type is UI64 and expr.args[0].type in (UI32, SI32)


def _converted_integer(expr: Expr) -> Expr | None:
    return expr.args[0] if expr.op == "convert" and expr.args[0].type.is_integer else None


def extended(word: Expr) -> Expr:
    """A word as the `ui64` whose range `tightest` gives."""
    if word.value is not None:
        return constant(tightest(word)[0], UI64)
    source = _converted_integer(word)
    if source and source.type.bits == 64 and tightest(source) == tightest(word):
        return source.convert(UI64)
    if source and source.type.bits == 32:
        word = source
    return word.convert(SI32 if tightest(word)[0] < 0 else UI32).convert(UI64)


def truncated(wide: Expr) -> Expr:
    """The low word of a `ui64`."""
    if wide.value is not None:
        return constant(wide.value, UI32)
    word = _converted_integer(wide) or wide
    is_signed_view = word.op == "convert" and word.type is SI32 and word.args[0].type is UI32
    return word.args[0] if is_signed_view else word.convert(UI32)
