"""A workgroup's LDS, which faults on a race between waves.

Two waves' accesses are in order if the first was awaited before a barrier that the second comes after. Only bytes that
a store changes count as stored, and a load does not race with an atomic: a compare-and-swap loop begins with one.
"""

from enum import Enum
from functools import cache
from math import inf
from typing import NamedTuple

import numpy as np

from .counters import Visit
from .fault import Fault
from .wave import Array


class Use(Enum):
    LOAD = "loads"
    STORE = "stores"
    ATOMIC = "updates"


_RIVALS = {Use.LOAD: (Use.STORE,), Use.STORE: tuple(Use), Use.ATOMIC: (Use.STORE,)}
_EVERY_WAVE = 0xFFFF_FFFF


class _Record(NamedTuple):
    visit: Visit
    use: Use
    indices: Array
    from_global: bool
    """A load straight to LDS, which even its own wave must await."""


class Lds:
    def __init__(self, size: int) -> None:
        self.data = _junk(size).copy()
        self._records: list[_Record] = []
        self._waves: dict[Use, Array] = {}
        """For each byte, a bit for each wave in the records, which so need a search only when a race is likely."""

    def locate(self, addresses: Array, lanes: Array, size: int, alignment: int = 1) -> Array:
        """The indices of the bytes that these lanes reach."""
        starts = addresses[lanes].astype(np.int64)
        for is_wrong, what in ((starts > len(self.data) - size, "out of bounds"), (starts % alignment, "misaligned")):
            if is_wrong.any():
                row = is_wrong.nonzero()[0][0]
                fault = Fault(f"a {size}-byte LDS access is {what}: byte {starts[row]} of {len(self.data)}")
                fault.lane, fault.address = int(lanes[row]), int(starts[row])
                raise fault
        return starts[:, None] + np.arange(size)

    def note(self, visit: Visit, use: Use, indices: Array, from_global: bool = False) -> None:
        """Checks an access to these bytes against those that no barrier has published, and adds it to them."""
        others = np.uint32(_EVERY_WAVE ^ 1 << visit.wave)
        for rival in _RIVALS[use]:
            if rival in self._waves and (self._waves[rival][indices] & others).any():
                self._search(visit, use, indices)
        self._add(_Record(visit, use, indices, from_global))

    def pass_barrier(self, number: int) -> None:
        unpublished = [record for record in self._records if record.visit.published_by > number]
        self._records, self._waves = [], {}
        for record in unpublished:
            self._add(record)

    def _add(self, record: _Record) -> None:
        if record.use not in self._waves:
            self._waves[record.use] = np.zeros(len(self.data), np.uint32)
        self._waves[record.use][record.indices] |= np.uint32(
            _EVERY_WAVE if record.from_global else 1 << record.visit.wave
        )
        self._records.append(record)

    def _search(self, visit: Visit, use: Use, indices: Array) -> None:
        for earlier, earlier_use, reached, from_global in self._records:
            is_own = earlier.wave == visit.wave
            if earlier_use not in _RIVALS[use] or (is_own and not (from_global and earlier.published_by == inf)):
                continue
            if (common := np.intersect1d(reached, indices)).size:
                if is_own:
                    gap = "with no wait between"
                elif earlier.barriers_before < visit.barriers_before:
                    gap = "and did not await that before the barrier"
                else:
                    gap = "with no barrier between"
                what = f"wave {visit.wave} {use.value} byte {common[0]}, which wave {earlier.wave} {earlier_use.value}"
                fault = Fault(f"a race on LDS: {what}, {gap}")
                fault.address, fault.other_instruction = int(common[0]), earlier.instruction
                raise fault


@cache
def _junk(size: int) -> Array:
    return np.random.default_rng(1).integers(256, size=size, dtype=np.uint8)
