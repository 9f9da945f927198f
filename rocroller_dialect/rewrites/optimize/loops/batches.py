"""Decides how many trips of an innermost loop run as one batch, and which of their loads can go first.

A load takes as long as some eighty instructions, so a loop that waits for one on every trip is mostly idle. With the
loads of eight trips in flight together it waits an eighth as often, and neighbours merge into wide accesses.
A batch loads at most 32 words, which costs an ordinary kernel no occupancy, and is kept short in code.
"""

from enum import Enum, auto
from typing import NamedTuple

from ....core.datatypes import Kind, Space
from ....core.operators import Effect, Level
from ....graph.aliases import Aliases
from ....graph.control import Control, For, Loop, Param
from ....graph.expr import Expr, bare
from ....graph.nodes import Access, Compare, Load, ToScalar
from ..sums.linear_nodes import is_linear
from ..work import work_of
from .counting import Counting
from .parts import changing_parts, contents, is_invariant, synchronises, trips
from .strides import Strides

_SIZES = (8, 4, 2)
_MOST_LOADED_WORDS = 32
_MOST_BASES = 16
"""An access whose stride is no constant takes two SGPRs for each trip of the batch."""
_MOST_WORK = 320
_LARGEST_WITHOUT_LATENCY = 4
_SHORT_TRIP = 24
"""Work that may stand several times in the rest."""
_FARTHEST_CHECK = 2
"""In steps. A test that looks further ahead would leave too many trips to the rest."""


class Rest(Enum):
    """How the trips run that make no whole batch."""

    CASES = auto()
    """Scalar branches choose among straight runs."""
    GUARDED = auto()
    """In small batches, whose trips are masked."""
    ROLLED = auto()


class Batch(NamedTuple):
    size: int
    rest: Rest
    early_loads: list[Load]
    """These can be made before all else of the earlier trips."""
    checks: list[Expr]
    """Tests of the form `counter + something < stop`, which hold on all trips but the last few."""
    reach: int
    """How far those look ahead."""


def plan_batch(loop: For, aliases: Aliases) -> Batch | None:
    nodes = contents(loop)
    if any(isinstance(expr, Loop) for expr in nodes) or synchronises(loop):
        return None
    # Lanes would reach these on different trips.
    if loop.is_divergent and any(expr.is_convergent or isinstance(expr, ToScalar) for expr in nodes):
        return None
    strides = Strides(loop)
    accesses = [expr for expr in nodes if isinstance(expr, Access)]
    early = _early_loads(loop, accesses, aliases, strides)
    if not early and any(isinstance(access, Load) for access in accesses):
        return None
    work = sum(work_of(expr) for expr in nodes if not is_linear(expr))
    size = _size(loop, early, work, _count_bases(accesses, strides))
    if size == 1:
        return None
    checks = {expr: reach for expr in nodes if (reach := _reach_of_check(expr, loop)) is not None}
    has_branch = any(isinstance(expr, Control) for expr in nodes)
    if checks or work > _SHORT_TRIP or has_branch:
        rest = Rest.ROLLED
    else:
        rest = Rest.GUARDED if loop.is_divergent else Rest.CASES
    return Batch(size, rest, early, list(checks), max(checks.values(), default=0))


def _size(loop: For, early: list[Load], work: int, bases: int) -> int:
    words = sum(load.type.words for load in early)
    has_latency = any(load.pointer.type.space is Space.GLOBAL for load in early)
    largest = _SIZES[0] if has_latency else _LARGEST_WITHOUT_LATENCY if work <= _SHORT_TRIP else 1
    for size in _SIZES:
        fits = size * words <= _MOST_LOADED_WORDS and size * bases <= _MOST_BASES and size * work <= _MOST_WORK
        is_reached = size <= trips(loop)[-1] // (1 if has_latency else 4)
        if size <= largest and fits and is_reached and Counting.can_count(loop.start, loop.step, size):
            return size
    return 1


def _count_bases(accesses: list[Access], strides: Strides) -> int:
    steps = (strides.of_low_word(access.pointer) for access in accesses if access.pointer.type.space is Space.GLOBAL)
    return min(sum(step is not None and step.level is Level.LAUNCH for step in steps), _MOST_BASES // 4)


def _early_loads(loop: For, accesses: list[Access], aliases: Aliases, strides: Strides) -> list[Load]:
    writes = [access for access in accesses if access.has(Effect.WRITES)]
    early: list[Load] = []

    def is_ready(part: Expr) -> bool:
        is_pure = not (part.anchor or part.is_convergent or isinstance(part, Param) or part.op == "region")
        return is_pure or part is loop.counter or part in early

    for load in accesses:
        if isinstance(load, Load) and load.scope is loop.body.inner:
            rivals = [write for write in writes if aliases.area(write).overlaps(aliases.area(load))]
            is_free = all(_is_update_in_place(load, write, strides) for write in rivals)
            if is_free and all(map(is_ready, changing_parts(load.args, loop))):
                early.append(load)
    return early


def _is_update_in_place(load: Load, write: Access, strides: Strides) -> bool:
    """Whether a trip writes just the place that it has read, and no other trip of a batch touches that."""
    is_after = write.scope is load.scope and load.anchor.epoch <= write.anchor.epoch
    stride = strides.of_low_word(load.pointer)
    if write.pointer is not load.pointer or not is_after or stride is None:
        return False
    return stride.low >= load.type.size and stride.high * _SIZES[0] < 2**32


def _reach_of_check(test: Expr, loop: For) -> int | None:
    if not isinstance(test, Compare) or test.predicate != "lt" or test.lhs.type.kind not in Kind.INT:
        return None
    total = bare(test.lhs)
    is_natural = loop.counter.low >= 0 and loop.stop.high <= loop.stop.type.signed.max
    orders_alike = test.rhs.type is loop.stop.type or is_natural
    if bare(test.rhs) is not bare(loop.stop) or total.op != "add" or not orders_alike:
        return None
    for counter, offset in (total.args, total.args[::-1]):
        is_near = offset.facts.umax <= _FARTHEST_CHECK * loop.step.low
        if bare(counter) is loop.counter and is_invariant(offset, loop.body.inner) and is_near:
            return offset.facts.umax
    return None
