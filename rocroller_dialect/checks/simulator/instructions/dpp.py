"""Data-parallel primitives: modifiers that make an instruction take its first source from another lane."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....core.errors import Error
from ..decoder import Decoder, Reader, Writer
from ..expressions import parse_integer
from ..wave import Array, Wave

_NO_LANE = -1


def _within_row(lane: Array, column: Array | int) -> Array:
    return np.where((column >= 0) & (column < 16), (lane & ~15) + column, _NO_LANE)


def _broadcast(lane: Array, last: int) -> Array:
    """Lane 15 of each row goes to the next row, or lane 31 to the upper half."""
    return np.where(lane > last, (lane & ~last) - 1, _NO_LANE)


_PATTERNS: dict[str, Callable[[Array, int], Array]] = {
    "row_shl": lambda lane, n: _within_row(lane, lane % 16 + n),
    "row_shr": lambda lane, n: _within_row(lane, lane % 16 - n),
    "row_ror": lambda lane, n: _within_row(lane, (lane - n) % 16),
    "row_share": _within_row,
    "row_newbcast": _within_row,
    "row_xmask": lambda lane, n: _within_row(lane, lane % 16 ^ n),
    "row_mirror": lambda lane, _: lane ^ 15,
    "row_half_mirror": lambda lane, _: lane ^ 7,
    "row_bcast": _broadcast,
    "wave_shl": lambda lane, _: np.where(lane + 1 < len(lane), lane + 1, _NO_LANE),
    "wave_shr": lambda lane, _: lane - 1,
    "wave_rol": lambda lane, _: (lane + 1) % len(lane),
    "wave_ror": lambda lane, _: (lane - 1) % len(lane),
}
"""The lane that each lane reads, given the modifier's number."""
_GROUP_SIZES = {"quad_perm": 4, "dpp8": 8}


class Dpp(NamedTuple):
    """A lane whose source is missing or inactive reads zero if `reads_zero`, and otherwise does not write."""

    sources: Array
    enabled: Array
    reads_zero: bool
    reads_inactive: bool

    def _has_source(self, wave: Wave) -> Array:
        return np.asarray((self.sources != _NO_LANE) & (wave.active[self.sources] | self.reads_inactive))

    def permute(self, read: Reader) -> Reader:
        """`read`, from each lane's source."""
        return lambda wave: np.where(self._has_source(wave), read(wave)[self.sources], 0)

    def restrict(self, write: Writer, row: int) -> Writer:
        """`write`, for only the lanes that take part."""

        def restricted(wave: Wave, values: Array) -> None:
            before = wave.vectors[row].copy()
            write(wave, values)
            takes_part = self.enabled & (self._has_source(wave) | self.reads_zero)
            np.copyto(wave.vectors[row], before, where=~takes_part)

        return restricted


def decode_dpp(decoder: Decoder) -> Dpp | None:
    """The instruction's DPP modifiers, if it has any."""
    name = next((name for name in decoder.statement.modifiers if name in _PATTERNS or name in _GROUP_SIZES), None)
    if name is None:
        return None
    decoder.instruction.uses_dpp = True
    lane, text = np.arange(decoder.lanes), decoder.modifier(name) or "0"
    if name in _GROUP_SIZES:
        size = _GROUP_SIZES[name]
        choices = [parse_integer(choice.strip()) % size for choice in text[1:-1].split(",")]
        if len(choices) != size:
            raise Error(f"{name} takes {size} lanes")
        sources = lane - lane % size + np.array(choices)[lane % size]
    else:
        sources = _PATTERNS[name](lane, parse_integer(text) % 32)
    rows, banks = decoder.number("row_mask", 15) & 15, decoder.number("bank_mask", 15) & 15
    enabled = (rows >> lane // 16) & (banks >> lane // 4 % 4) & 1 == 1
    # The assembler sets the bit for bound_ctrl:0 as well as for bound_ctrl:1.
    reads_zero = decoder.modifier("bound_ctrl") is not None or name == "dpp8"
    return Dpp(sources, enabled, reads_zero, bool(decoder.number("fi")))
