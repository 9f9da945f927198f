"""rocRoller's `splitBitfieldCombine`."""

from collections.abc import Iterator

from xdsl.pattern_rewriter import RewritePattern

from ..core.datatypes import BUFFER, I32, SI64, UI64, Type
from .engine.base import RulePass, first_of
from .engine.driver import RuleSet
from .engine.notation import WORDS, T, U, a, b, combine, concatenate, extract, maximum, minimum, n, u, x
from .engine.rule import Rule
from .simplify import Simplify

_WIDE = (SI64, UI64)
_combine = combine(u, x, a, b, n)


def _split(name: str, types: tuple[Type, ...]) -> Iterator[Rule]:
    """A rule for each run of words that a field of at most 64 bits can touch."""
    count = types[0].words
    for first in range(count):
        for last in range(first, min(first + 3, count)):
            words = [extract(x, 32 * index, 32, I32) for index in range(count)]
            for index in range(first, last + 1):
                start, end = maximum(b, 32 * index), minimum(b + n, 32 * index + 32)
                words[index] = combine(u, words[index], a + start - b, start - 32 * index, end - start)
            touches = (b // 32 == first) & ((b + n - 1) // 32 == last)
            after = concatenate(T, *words)
            yield Rule(f"split-{name}-words-{first}-to-{last}", _combine, after, touches, on=types, domains={U: WORDS})


SPLIT_BUFFER = RuleSet(_split("buffer", (BUFFER,)))
SPLIT_BITFIELD_COMBINE = RuleSet(
    _split("pair", _WIDE),
    SPLIT_BUFFER,
    Rule(
        "split-wide-source",
        _combine,
        combine(extract(u, a, n, I32), x, 0, b, n),
        domains={T: tuple(t for t in WORDS if t.bits <= 32), U: _WIDE},
    ),
)


class SplitBitfieldCombine(RulePass):
    """Turns a `bitfield_combine` of more than 32 bits into a `concatenate` of 32-bit ones, then simplifies."""

    name = "rr-split-bitfield-combine"
    rules = SPLIT_BITFIELD_COMBINE

    def pattern(self) -> RewritePattern:
        return first_of(super().pattern(), Simplify().pattern())
