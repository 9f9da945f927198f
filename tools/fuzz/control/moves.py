"""How often each move is made in a kernel with control flow."""

from rocroller_dialect.graph.expr import Expr

from .. import arithmetic
from . import constructs, memory, waves
from .carried import exact_floats
from .nest import Move, Nest

_CONSTRUCTS: dict[Move, float] = {constructs.counted_loop: 6, constructs.conditional_loop: 3, constructs.branch: 4}

MOVES: dict[Move, float] = {
    **_CONSTRUCTS,
    constructs.walking_pointer: 0.4,
    constructs.crowded_loop: 0.15,
    memory.table: 5,
    memory.own_slots: 7,
    memory.own_atomic: 1.5,
    memory.float_atomic: 0.7,
    memory.exchange: 5,
    memory.histogram: 1.5,
    waves.reduction: 2.5,
    waves.shuffle: 1,
    waves.first_lane: 0.5,
    waves.matrix_loop: 0.4,
    waves.more_than_the_vgprs: 0.03,
    exact_floats: 1.5,
    arithmetic.sum_of_products: 1.5,
    arithmetic.division: 1,
    arithmetic.guarded_use: 1,
    arithmetic.brink: 1.5,
    arithmetic.any_integer: 1,
    arithmetic.logic: 1,
    arithmetic.choice: 0.5,
}


def fill(d: Nest) -> None:
    """There is at least one construct, with code before or after it."""
    if d.chance(0.4):
        d.pool += d.one_of(memory.own_slots, memory.own_slots, memory.table)(d)
    results: list[Expr] = d.rng.choices(list(_CONSTRUCTS), list(_CONSTRUCTS.values()))[0](d)
    d.pool += results
    d.make_moves()
    if d.own_memories:  # What is left in LDS shows only if it is read.
        d.pool += memory.own_slots(d)
