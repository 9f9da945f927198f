"""Finds what holds of a loop's parameters on every trip: their ranges, and whether the lanes agree on them.

    for i in range(0, n, 4):        i is uniform, a multiple of 4, and below the largest n
        at = (at + 8) & 1023        at starts as 0: it is uniform, a multiple of 8, and below 1024
        total += p[at + item]       total starts uniform, but does not stay so

A carried value is first taken to be just like its initial value. Each round works out the body from that, and adds
what the next trip would get. When a round adds nothing, what was taken holds by induction. Bounds that keep moving
are widened, and one last round wins back what the body itself bounds.

Nothing that a parameter claimed before is used, so a body gives the same result after it was written and lifted again.
"""

from collections.abc import Callable
from typing import NamedTuple

from ....core.facts import Facts, anything, either, widened
from ....core.operators import Level
from ....graph.body import Body
from ....graph.control import For, Param, counter, param
from ....graph.expr import Expr
from .parts import carried_values, loops

_EXACT_ROUNDS = 2
_MOST_ROUNDS = 16
"""News may travel one carried value a round. After so many, nothing is claimed of any."""


class _Claim(NamedTuple):
    level: Level
    facts: Facts
    is_total: bool

    @staticmethod
    def of(value: Expr) -> "_Claim":
        facts = value.facts if value.type.is_integer else anything(value.type.bits)
        return _Claim(max(value.level, Level.UNIFORM), facts, value.is_total)

    def joined(self, value: Expr) -> "_Claim":
        """What holds of `value` too."""
        other = _Claim.of(value)
        facts = self.facts if self.facts == other.facts else either(self.facts, other.facts, value.type.bits)
        return _Claim(max(self.level, other.level), facts, self.is_total and other.is_total)


def infer_carried(body: Body) -> None:
    if loops(body):
        body.replace(_Inference(body).run())


class _Inference:
    def __init__(self, body: Body) -> None:
        self._nodes = body.nodes()
        self._counters = {loop.counter: loop for loop in loops(body) if isinstance(loop, For)}
        self._carried = {each.param: each for loop in loops(body) for each in carried_values(loop)}
        self._claims: dict[Param, _Claim] = {}
        self._images: dict[Expr, Expr] = {}

    def run(self) -> dict[Expr, Expr]:
        for round_number in range(_MOST_ROUNDS):
            self._work_out(self._with_first_value)
            may_widen = round_number >= _EXACT_ROUNDS
            if not self._add_following_values(may_widen):
                break
        else:
            self._work_out(lambda old: _Claim(Level.LANE, anything(old.type.bits), is_total=False))
        exact = {old: self._of_both_values(old) for old in self._carried}
        if exact != self._claims:
            self._work_out(exact.__getitem__)
        return self._images

    def _work_out(self, claim: Callable[[Param], _Claim]) -> None:
        """Rebuilds the body on these claims. A loop's operands come before its parameters."""
        images = self._images = {}
        for old in self._nodes:
            if not isinstance(old, Param):
                images[old] = old.with_args([images[arg] for arg in old.args])
            elif loop := self._counters.get(old):
                images[old] = counter(old.home, images[loop.start], images[loop.stop], images[loop.step])
            else:
                self._claims[old] = claim(old)
                images[old] = param(old.home, old.index, old.type, *self._claims[old])

    def _with_first_value(self, old: Param) -> _Claim:
        first = self._images[self._carried[old].first]
        return self._claims[old].joined(first) if old in self._claims else _Claim.of(first)

    def _add_following_values(self, may_widen: bool) -> bool:
        """Says whether any claim had to give way."""
        before = dict(self._claims)
        for old, claim in before.items():
            joined = claim.joined(self._images[self._carried[old].following])
            if may_widen and joined.facts != claim.facts:
                joined = joined._replace(facts=widened(claim.facts, joined.facts, old.type.bits))
            self._claims[old] = joined
        return self._claims != before

    def _of_both_values(self, old: Param) -> _Claim:
        _, first, following = self._carried[old]
        return _Claim.of(self._images[first]).joined(self._images[following])
