"""The state of one wave."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .counters import Counters
from .registers import END, EXEC, VGPR

if TYPE_CHECKING:
    from .workgroup import Workgroup

Array = NDArray[Any]

JUNK_HALF = 0xA5C3
"""What stands in a half of a register that the hardware leaves undefined."""


class Touch(NamedTuple):
    """The memory that one instruction reached: `size` bytes from an address in each of these lanes."""

    lanes: Array
    addresses: Array
    size: int


class Wave:
    """Registers start as junk. `vectors` has a row for each VGPR and AGPR, and a column for each lane."""

    def __init__(self, lanes: int, workitems: range, group: "Workgroup", entry: int) -> None:
        self.lanes, self.workitems, self.number = lanes, workitems, workitems.start // lanes
        self.group, self.memory = group, group.memory
        self.next = entry
        """The index of the instruction after the one that is running."""
        self.path: list[int] = []
        """The index of each instruction that it has begun."""
        self.touches: dict[int, list[Touch]] | None = None
        """By position in the path, if they are wanted. Loads of kernel arguments are left out."""
        self.counters = Counters(is_gfx12=lanes == 32)
        self.signals = 0
        """How many barriers it has arrived at."""
        self.barriers_at_invalidation = 0
        """How many it had passed when it last invalidated its cache."""
        self.has_ended = False
        junk = _junk(lanes)
        self.scalars: list[int] = junk[:VGPR, 0].tolist()
        self.vectors = junk[VGPR:].copy()
        self.scc = 1
        self.write_scalar(EXEC, 2, (1 << len(workitems)) - 1)

    @property
    def exec(self) -> int:
        """The mask of the active lanes."""
        return self.read_scalar(EXEC, self.lanes // 32)

    def touch(self, addresses: Array, active: Array, size: int) -> None:
        if self.touches is not None:
            self.touches.setdefault(len(self.path) - 1, []).append(Touch(active.nonzero()[0], addresses[active], size))

    def read_scalar(self, first: int, count: int) -> int:
        """One scalar register or a pair, as an unsigned number."""
        scalars = self.scalars
        return scalars[first] if count == 1 else scalars[first] | scalars[first + 1] << 32

    def write_scalar(self, first: int, count: int, value: int) -> None:
        """Sets `count` scalar registers to the low bits of `value`."""
        for index in range(count):
            self.scalars[first + index] = (value >> 32 * index) & 0xFFFF_FFFF
        if first >= EXEC:
            self.active = mask_to_lanes(self.exec, self.lanes)
            self.all_active = self.exec == (1 << self.lanes) - 1

    def write_vector(self, rows: int | slice, values: Array) -> None:
        """Sets the active lanes of one row of `vectors`, or of several."""
        if self.all_active:
            self.vectors[rows] = values
        else:
            np.copyto(self.vectors[rows], values, where=self.active)


@lru_cache(maxsize=1024)
def mask_to_lanes(mask: int, lanes: int) -> Array:
    """A truth value for each bit of `mask`. The array is shared, and must not be changed."""
    packed = np.frombuffer(mask.to_bytes(8, "little"), np.uint8)
    return np.unpackbits(packed, count=lanes, bitorder="little").view(bool)


def lanes_to_mask(truths: Array) -> int:
    """A bit for each truth value."""
    return int.from_bytes(np.packbits(truths, bitorder="little").tobytes(), "little")


@cache
def _junk(lanes: int) -> Array:
    return np.random.default_rng(0).integers(1 << 32, size=(END, lanes), dtype=np.uint32)
