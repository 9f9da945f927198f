"""Operations across a wave: `lane_id`, `shuffle` and `wave_reduce`."""

import math
from functools import cache, partial

from ...core.datatypes import BF16, F16, F32, I1, SI32, UI32, Type, integer
from ...core.errors import Error
from ...core.operators import ACROSS_LANES, Level
from ...core.targets import Feature, Target
from ...graph.body import Body
from ...graph.expr import Expr, bare, concatenate, constant
from ...rewrites.engine.driver import RuleSet
from ...rewrites.engine.rule import Rewrite, rewrite
from ..lower.float_functions import quieted
from ..machine import Modifier, Register
from .integers import binary
from .selector import Selector, Value, Word, instruction, selects

Control = dict[str, Modifier]
"""A DPP modifier, which makes an instruction read its first operand in another lane."""

_ROW = 16
_EXCHANGES: dict[int, Control] = {
    **{mask: {"quad_perm": tuple(lane ^ mask for lane in range(4))} for mask in (1, 2, 3)},
    7: {"row_half_mirror": True},
    8: {"row_ror": 8},
    15: {"row_mirror": True},
}
"""How lane `l` reads lane `l xor mask`."""
_SAME_COLUMN = (0x7654_3210, 0xFEDC_BA98)
_WITH_DPP = {F16: "f16", F32: "f32", SI32: "i32", UI32: "u32"}


def check_whole_waves(body: Body, target: Target) -> None:
    """Refuses a kernel in which some lanes that another reads would not exist."""
    size = math.prod(body.kernel.workgroup_size) if body.kernel else 0
    for expr in body.nodes() if size % target.wave_size else ():
        if expr.op in ACROSS_LANES and expr.op != "to_scalar":
            wanted = f"on {target}, a workgroup of a multiple of {target.wave_size} work-items"
            raise Error(f"rrexpr.{expr.op} needs whole waves: {wanted}, not {size}", body.place(expr))


def _is_in_lane_order(s: Selector) -> bool:
    """Whether the work-item's x, modulo the wave size, is its lane."""
    x, y, z = s.kernel.workgroup_size
    return s.kernel.surroundings is None and (x % s.target.wave_size == 0 or y * z == 1)


@selects("any", "lane_id")
def _lane_id(s: Selector, e: Expr) -> Value:
    size = s.target.wave_size
    if _is_in_lane_order(s):
        ids = s.kernel.workitem_ids(s.dimensions)
        return ids if s.kernel.workgroup_size[0] <= size and not s.dimensions else binary(s, "and", size - 1, ids)
    low = s.emit("v_mbcnt_lo_u32_b32", -1, 0)
    return s.emit("v_mbcnt_hi_u32_b32", -1, low) if size == 64 else low


def _exchange_mask(s: Selector, lane: Expr) -> int | None:
    """The constant, if `lane` is each lane's own number xor that."""
    source = bare(lane)
    if source.op != "xor" or source.args[1].value is None:
        return None
    own = bare(source.args[0])
    is_own = own.op == "lane_id" or (own.op == "workitem_id" and own.attrs[0] == "x" and _is_in_lane_order(s))
    return source.args[1].value % s.target.wave_size if is_own else None


def _shuffle_word(s: Selector, word: Word, lane: Expr) -> Word:
    mask, has_row_masks = _exchange_mask(s, lane), s.has(Feature.GFX12_ENCODING)
    if s.is_scalar(word) or mask == 0:
        return word
    if s.is_scalar(lane):
        number = s.word(lane)
        return s.emit("v_readlane_b32", word, number if isinstance(number, Register) else number % s.target.wave_size)
    if mask is None or mask >= 2 * _ROW:
        return s.emit("ds_bpermute_b32", binary(s, "shl", s.word(lane), 2), word)
    if mask in _EXCHANGES or (has_row_masks and mask < _ROW):
        return s.emit_with("v_mov_b32", [word], _EXCHANGES.get(mask, {"row_xmask": mask}))[0]
    if has_row_masks and mask == _ROW:
        return s.emit("v_permlanex16_b32", word, *_SAME_COLUMN)
    return s.emit("ds_swizzle_b32", word, offset=mask << 10 | 31)


@selects("any", "shuffle")
def _shuffle(s: Selector, e: Expr) -> Value:
    return tuple(_shuffle_word(s, word, e.args[1]) for word in s.words(e.args[0]))


@rewrite("wave-shuffle-truth", "shuffle")
def _shuffle_truth(expr: Expr) -> Expr | None:
    value, lane = expr.args
    return value.convert(UI32).apply("shuffle", lane).compare("ne", 0) if value.type is I1 else None


def _each_word(value: Expr, mnemonic: str, *others: Expr, **modifiers: Modifier) -> Expr:
    """A value moved between lanes, by one instruction a word."""
    t = value.type
    if t.words == 1:
        return instruction(mnemonic, t, value, *others, **modifiers)
    bits = value.reinterpret(t.unsigned)
    words = (bits.convert(UI32), (bits >> 32).convert(UI32))
    return concatenate([instruction(mnemonic, UI32, word, *others, **modifiers) for word in words], t)


def _lane(value: Expr, number: int) -> Expr:
    return _each_word(value, "v_readlane_b32", constant(number, UI32)).apply("to_scalar")


def _combine(combiner: str, value: Expr, control: Control) -> Expr:
    t: Type = value.type
    if t not in _WITH_DPP:
        return value.apply(combiner, _each_word(value, "v_mov_b32", **control))
    suffix = "u32" if combiner == "add" and t.is_integer else _WITH_DPP[t]
    return instruction(f"v_{combiner}_{suffix}", t, value, value, **control)


def _reduce(target: Target, expr: Expr) -> Expr | None:
    (value,), (combiner,), t = expr.args, expr.attrs, expr.type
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
        value = _combine(combiner, value, _EXCHANGES[mask])
    if target.wave_size == 2 * _ROW:
        return _lane(value, 0).apply(combiner, _lane(value, _ROW)).apply("to_scalar").convert(t)
    for last in (15, 31):
        value = _combine(combiner, value, {"row_bcast": last})
    return _lane(value.convert(t) if t is BF16 else value, 63).convert(t)


@cache
def wave_rules(target: Target) -> RuleSet:
    return RuleSet(_shuffle_truth, Rewrite("wave-reduce-by-rows", ("wave_reduce",), partial(_reduce, target)))
