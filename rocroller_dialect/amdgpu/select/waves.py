"""Selects `lane_id`, `shuffle` and `to_scalar`."""

from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ...graph.nodes import LaneId, Shuffle, ToScalar, WorkitemId
from ..lower.waves import EXCHANGES, ROW
from ..machine import Register
from .selector import Selector, Value, Word, selects
from .words import binary

_SAME_COLUMN = (0x7654_3210, 0xFEDC_BA98)


def _is_in_lane_order(s: Selector) -> bool:
    """Whether the work-item's x, modulo the wave size, is its lane."""
    x, y, z = s.kernel.workgroup_size
    return s.kernel.surroundings is None and (x % s.target.wave_size == 0 or y * z == 1)


@selects("any", "lane_id")
def _lane_id(s: Selector, e: Expr) -> Value:
    size = s.target.wave_size
    if _is_in_lane_order(s):
        ids = s.kernel.workitem_ids(s.last_dimension)
        holds_only_the_lane = s.kernel.workgroup_size[0] <= size and s.last_dimension == 0
        return ids if holds_only_the_lane else binary(s, "and", size - 1, ids)
    low = s.emit("v_mbcnt_lo_u32_b32", -1, 0)
    return s.emit("v_mbcnt_hi_u32_b32", -1, low) if size == 64 else low


def _is_own_lane(s: Selector, e: Expr) -> bool:
    """Modulo the wave size."""
    return isinstance(e, LaneId) or (isinstance(e, WorkitemId) and e.axis == "x" and _is_in_lane_order(s))


def _exchange_mask(s: Selector, lane: Expr) -> int | None:
    """The constant, if `lane` is each lane's own number xor that."""
    source = bare(lane)
    if source.op != "xor" or source.args[1].value is None or not _is_own_lane(s, bare(source.args[0])):
        return None
    return source.args[1].value % s.target.wave_size


def _exchange(s: Selector, word: Word, mask: int) -> Register:
    """Lane `l` reads lane `l xor mask`, within two rows."""
    has_row_masks = s.has(Feature.GFX12_ENCODING)
    if mask in EXCHANGES:
        return s.emit_with("v_mov_b32", [word], EXCHANGES[mask])[0]
    if has_row_masks and mask < ROW:
        return s.emit("v_mov_b32", word, row_xmask=mask)
    if has_row_masks and mask == ROW:
        return s.emit("v_permlanex16_b32", word, *_SAME_COLUMN)
    return s.emit("ds_swizzle_b32", word, offset=mask << 10 | 31)


def _shuffle_word(s: Selector, word: Word, lane: Expr) -> Word:
    mask = _exchange_mask(s, lane)
    if s.is_scalar(word) or mask == 0:
        return word
    if s.is_scalar(lane):
        number = s.word(lane)
        return s.emit("v_readlane_b32", word, number if isinstance(number, Register) else number % s.target.wave_size)
    if mask is not None and mask < 2 * ROW:
        return _exchange(s, word, mask)
    return s.emit("ds_bpermute_b32", binary(s, "shl", s.word(lane), 2), word)


@selects("any", "shuffle")
def _shuffle(s: Selector, e: Shuffle) -> Value:
    return tuple(_shuffle_word(s, word, e.lane) for word in s.words(e.source))


@selects("any", "to_scalar")
def _to_scalar(s: Selector, e: ToScalar) -> Value:
    return tuple(word if s.is_scalar(word) else s.emit("v_readfirstlane_b32", word) for word in s.words(e.source))
