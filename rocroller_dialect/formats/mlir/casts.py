"""What the casts of `arith` and `index` compute."""

from collections.abc import Callable

from ...core.datatypes import Type, integer
from ...graph.expr import FALSE, Expr, select
from .signless import resized, with_sign, with_type


def _signed(a: Expr, t: Type) -> Expr:
    return resized(with_sign(a, True), t)


def _unsigned(a: Expr, t: Type) -> Expr:
    return resized(with_sign(a, False), t)


CASTS: dict[str, Callable[[Expr, Type], Expr]] = {
    **dict.fromkeys(("arith.extsi", "arith.index_cast", "index.casts"), _signed),
    **dict.fromkeys(("arith.extui", "arith.index_castui", "index.castu"), _unsigned),
    **dict.fromkeys(("arith.extf", "arith.truncf"), Expr.convert),
    "arith.trunci": resized,
    "arith.sitofp": lambda a, t: with_sign(a, True).convert(t),
    "arith.uitofp": lambda a, t: with_sign(a, False).convert(t),
    "arith.fptosi": lambda a, t: resized(a.convert(integer(max(t.bits, 8), True)), t),
    "arith.fptoui": lambda a, t: resized(a.convert(integer(max(t.bits, 8), False)), t),
    "arith.bitcast": with_type,
}

ON_WHOLE_VECTORS = frozenset(CASTS) - {"arith.fptosi", "arith.fptoui"}


def rounded(a: Expr, t: Type, mode: str) -> Expr:
    """`a` as the narrower float `t`: the nearest one, moved a step where that lies on the wrong side."""
    bits = a.convert(t).reinterpret(t.unsigned)

    def size_of(narrow: Expr) -> Expr:
        return narrow.reinterpret(t).convert(a.type).apply("abs")

    exact, nearest = a.apply("abs"), size_of(bits)
    grew, shrank = nearest.compare("gt", exact), nearest.compare("lt", exact)
    if mode == "to_nearest_away":
        is_tie = (exact - nearest).compare("eq", size_of(bits + 1) - exact)
        return select(shrank & is_tie, bits + 1, bits).reinterpret(t)
    outwards = {"upward": a.compare("gt", 0), "downward": a.compare("lt", 0), "toward_zero": FALSE}[mode]
    return select(outwards & shrank, bits + 1, select(~outwards & grew, bits - 1, bits)).reinterpret(t)
