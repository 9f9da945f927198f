"""Lowers `wave_reduce` to DPP and lane reads.

Each step combines a lane with one of the group beside its own, so the groups that agree double: 2, 4, 8 and 16 lanes.
Two broadcasts then bring the four rows of a wave64 to its last lane, and `v_readlane` leaves the result in an SGPR.
"""

import math
from functools import cache, partial

from ...core.datatypes import BF16, F16, F32, I1, SI32, UI32, UI64, integer
from ...core.errors import Error
from ...core.operators import Level
from ...core.targets import Target
from ...graph.body import Body
from ...graph.expr import Expr, concatenate, constant
from ...graph.nodes import Barrier, Reduction, ToScalar
from ...rewrites.engine.driver import RuleSet
from ...rewrites.engine.rule import Rewrite, rewrite
from ..machine import Modifier
from .fields import low_and_high
from .float_functions import quieted
from .instruction import instruction

Dpp = dict[str, Modifier]
"""A modifier that makes an instruction read its first operand in another lane."""

ROW = 16
EXCHANGES: dict[int, Dpp] = {
    **{mask: {"quad_perm": tuple(lane ^ mask for lane in range(4))} for mask in (1, 2, 3)},
    7: {"row_half_mirror": True},
    8: {"row_ror": 8},
    15: {"row_mirror": True},
}
"""How lane `l` reads lane `l xor mask`."""
_WITH_DPP = {F16: "f16", F32: "f32", SI32: "i32", UI32: "u32"}


def check_whole_waves(body: Body, target: Target) -> None:
    """Refuses a kernel in which some lanes that another reads would not exist."""
    size = math.prod(body.kernel.workgroup_size) if body.kernel else 0
    if size % target.wave_size == 0:
        return
    for expr in body.nodes():
        if expr.is_convergent and not isinstance(expr, ToScalar | Barrier):
            wanted = f"on {target}, a workgroup of a multiple of {target.wave_size} work-items"
            raise Error(f"rrexpr.{expr.op} needs whole waves: {wanted}, not {size}", body.place(expr))


@rewrite("wave-shuffle-truth", "shuffle")
def _shuffle_truth(expr: Expr) -> Expr | None:
    value, lane = expr.args
    return value.convert(UI32).apply("shuffle", lane).compare("ne", 0) if value.type is I1 else None


def _each_word(value: Expr, mnemonic: str, *others: Expr, **modifiers: Modifier) -> Expr:
    """A value moved between lanes, by one instruction a word."""
    t = value.type
    if t.words == 1:
        return instruction(mnemonic, t, value, *others, **modifiers)
    words = low_and_high(value.reinterpret(UI64))
    return concatenate([instruction(mnemonic, UI32, word, *others, **modifiers) for word in words], t)


def _in_lane(value: Expr, number: int) -> Expr:
    return _each_word(value, "v_readlane_b32", constant(number, UI32)).apply("to_scalar")


def _combine(combiner: str, value: Expr, dpp: Dpp) -> Expr:
    t = value.type
    if t not in _WITH_DPP:
        return value.apply(combiner, _each_word(value, "v_mov_b32", **dpp))
    suffix = "u32" if combiner == "add" and t.is_integer else _WITH_DPP[t]
    return instruction(f"v_{combiner}_{suffix}", t, value, value, **dpp)


def _reduce(target: Target, expr: Expr) -> Expr | None:
    assert isinstance(expr, Reduction)
    value, combiner, t = expr.source, expr.combiner, expr.type
    if t.is_vector:
        return None
    if value.level <= Level.UNIFORM:  # Each step of a sum doubles it, which is exact.
        return value * target.wave_size if combiner == "add" else value
    if t.is_integer and t.bits < 32:
        value = value.convert(integer(32, t.is_signed))
    elif combiner != "add":
        value = quieted(value.convert(F32) if t is BF16 else value, target)
    # Once the lanes of a group agree, any of them stands for its group: a mirror does the work of `xor 4` and `xor 8`.
    for mask in (1, 2, 7, 15):
        value = _combine(combiner, value, EXCHANGES[mask])
    if target.wave_size == 2 * ROW:
        return _in_lane(value, 0).apply(combiner, _in_lane(value, ROW)).apply("to_scalar").convert(t)
    for last in (15, 31):
        value = _combine(combiner, value, {"row_bcast": last})
    return _in_lane(value.convert(t) if t is BF16 else value, 63).convert(t)


@cache
def wave_rules(target: Target) -> RuleSet:
    return RuleSet(_shuffle_truth, Rewrite("wave-reduce-by-rows", ("wave_reduce",), partial(_reduce, target)))
