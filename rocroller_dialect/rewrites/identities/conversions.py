"""Chains of `convert` and `reinterpret`."""

from ...core.datatypes import I1
from ..engine.notation import ANY, LOGICAL, WORDS, T, U, V, bits, concatenate, convert, greatest, least, reinterpret, x
from ..engine.rule import Rule

_INTEGERS = {T: LOGICAL, U: WORDS, V: WORDS}
_SIZED = {T: WORDS, U: WORDS, V: WORDS}
_keeps_low_bits = bits(V) <= bits(U)
_keeps_value = (least(U) <= least(T)) & (greatest(T) <= greatest(U))

INTEGER_CHAINS = [
    Rule(
        "convert-convert", convert(convert(x, U), V), convert(x, V), _keeps_low_bits | _keeps_value, domains=_INTEGERS
    ),
    Rule(
        "convert-reinterpret",
        convert(reinterpret(x, U), V),
        convert(x, V),
        _keeps_low_bits | _keeps_value,
        domains=_SIZED,
    ),
]

RULES = [
    Rule("convert-same", convert(x, T), x, on=ANY),
    Rule("reinterpret-same", reinterpret(x, T), x, on=ANY),
    *INTEGER_CHAINS,
    Rule("convert-then-test", convert(convert(x, U), I1), convert(x, I1), bits(T) <= bits(U), domains=_INTEGERS),
    Rule("reinterpret-convert", reinterpret(convert(x, U), V), convert(x, V), domains=_INTEGERS),
    Rule(
        "reinterpret-reinterpret",
        reinterpret(reinterpret(x, U), V),
        reinterpret(x, V),
        domains={T: ANY, U: ANY, V: ANY},
    ),
    Rule("concatenate-one", concatenate(U, x), reinterpret(x, U), domains={T: ANY, U: ANY}),
]
