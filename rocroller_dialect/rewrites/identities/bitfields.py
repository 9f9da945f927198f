"""Fields that are read from, or written over, other fields."""

from typing import Any

from ...core.datatypes import BUFFER, Type
from ...graph.expr import Expr
from ..engine.notation import (
    SIGNED,
    WORDS,
    Number,
    T,
    Term,
    TypeVariable,
    U,
    V,
    W,
    a,
    b,
    bits,
    c,
    combine,
    convert,
    d,
    extract,
    is_signed,
    m,
    n,
    once,
    pays,
    reinterpret,
    signed,
    u,
    unsigned,
    value,
    x,
)
from ..engine.rule import Rule

HOLDERS = (*WORDS, BUFFER)
"""The types that have bit fields."""
_LONGEST_SEARCH = 128

_DOMAINS: dict[TypeVariable, tuple[Type, ...]] = {T: HOLDERS, U: WORDS, V: WORDS}


def _look_through(
    name: str, source: Term, offset: Number, when: Any, domains: dict[TypeVariable, tuple[Type, ...]]
) -> list[Rule]:
    """The field (n, m) of `source`, a `T`, is read from `u` at `offset`. It must still extend by the sign of `T`."""
    before, alike = extract(source, n, m, V), is_signed(T) == is_signed(U)
    rules = [Rule(name, before, extract(u, offset, m, V), when & (alike | (m == bits(V))), domains=domains)]
    if source.op in ("bitfield_extract", "bitfield_combine"):
        for suffix, twin, types, others in (
            ("signed", signed, SIGNED, _UNSIGNED),
            ("unsigned", unsigned, _UNSIGNED, SIGNED),
        ):
            after = extract(reinterpret(u, twin(U)), offset, m, V)
            rules.append(
                Rule(f"{name}-{suffix}", before, after, when & once(source), domains=domains | {T: types, U: others})
            )
    return rules


def _apart(offset: Number, width: Number, other: Number, other_width: Number) -> Any:
    return (offset + width <= other) | (other + other_width <= offset)


def _within(offset: Number, width: Number, outer: Number, outer_width: Number) -> Any:
    return (outer <= offset) & (offset + width <= outer + outer_width)


def _gains_by_sinking(link: Expr) -> bool:
    """Whether a combine, moved down past the links that it misses, meets one that it covers, or folds."""
    source, below = link.args
    _, start, width = link.attrs
    for _ in range(_LONGEST_SEARCH):
        if below.op != "bitfield_combine":
            return source.value is not None and below.value is not None
        _, other, other_width = below.attrs
        if other < start + width and start < other + other_width:
            return bool(start <= other and other + other_width <= start + width)
        below = below.args[1]
    return False


_UNSIGNED = tuple(t for t in WORDS if not t.is_signed)
_inner = combine(u, x, a, b, c)
_later = value("later", V)
_outer = combine(_later, _inner, d, n, m)

RULES = [
    Rule("extract-all", extract(x, 0, W, U), reinterpret(x, U), bits(U) == W, domains=_DOMAINS | {T: WORDS}),
    Rule("extract-all-wider", extract(x, 0, W, U), convert(x, U), bits(U) > W, domains=_DOMAINS | {T: WORDS}),
    Rule("extract-beside-combine", extract(_inner, n, m, V), extract(x, n, m, V), _apart(n, m, b, c), domains=_DOMAINS),
    *_look_through("extract-inside-combine", _inner, a + n - b, _within(n, m, b, c), _DOMAINS),
    *_look_through("extract-extract", extract(u, a, c, T), a + n, n + m <= c, {T: WORDS, U: HOLDERS, V: WORDS}),
    *_look_through("extract-reinterpret", reinterpret(u, T), n, bits(U) == W, _DOMAINS | {T: WORDS}),
    *_look_through("extract-widened", convert(u, T), n, (n + m <= bits(U)) & (bits(U) <= W), _DOMAINS | {T: WORDS}),
    Rule("combine-all", combine(u, x, a, 0, W), extract(u, a, W, T), domains=_DOMAINS | {T: WORDS}),
    Rule("combine-self", combine(x, x, a, a, c), x, on=WORDS),
    Rule("combine-covers", _outer, combine(_later, x, d, n, m), _within(b, c, n, m), domains=_DOMAINS),
    Rule(
        "combine-sinks",
        _outer,
        combine(u, combine(_later, x, d, n, m), a, b, c),
        _apart(n, m, b, c) & once(_inner) & pays(_gains_by_sinking, _outer) & ~pays(_gains_by_sinking, _inner),
        domains=_DOMAINS,
    ),
]
