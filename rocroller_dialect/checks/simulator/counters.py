"""A wave's accesses in flight. A register must be left alone until a wait proves that its load has arrived."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from .fault import Fault
from .registers import lowest_name


class Traffic(Enum):
    """Accesses that are counted together. All but the scalar ones finish in order."""

    SCALAR = auto()
    LDS = auto()
    VECTOR = auto()
    STORES = auto()
    """Only gfx12 counts them apart."""


_GFX9_COUNTERS = {Traffic.SCALAR: "lgkmcnt", Traffic.LDS: "lgkmcnt", Traffic.VECTOR: "vmcnt"}
_GFX12_COUNTERS = {Traffic.SCALAR: "kmcnt", Traffic.LDS: "dscnt", Traffic.VECTOR: "loadcnt", Traffic.STORES: "storecnt"}


@dataclass(slots=True)
class Visit:
    """An access to memory that other waves share."""

    wave: int
    instruction: int
    """Its index in the code."""
    barriers_before: int
    published_by: float = inf
    """The number, from 1, of the first barrier that the wave signals after it has awaited the access."""


class Counters:
    def __init__(self, is_gfx12: bool) -> None:
        self._names = _GFX12_COUNTERS if is_gfx12 else _GFX9_COUNTERS
        # A load may follow another into the same register where the results land in order.
        self._lands_in_order = (Traffic.LDS,) if is_gfx12 else (Traffic.LDS, Traffic.VECTOR)
        self._queues: dict[Traffic, deque[tuple[int, list[Visit]]]] = {traffic: deque() for traffic in self._names}
        self.pending = 0
        """The registers that loads have yet to fill."""
        self.visits: list[Visit] = []
        """Those of the instruction that is running."""

    def issue(self, traffic: Traffic, registers: int) -> None:
        self._queues[traffic].append((registers, self.visits))
        self.pending |= registers
        self.visits = []

    def wait(self, limits: Mapping[str, int], next_barrier: int) -> None:
        """Retires all but as many accesses as each counter's limit."""
        unordered = self._names[Traffic.SCALAR] if self._queues[Traffic.SCALAR] else None
        self.pending = 0
        for traffic, queue in self._queues.items():
            name = self._names[traffic]
            limit = limits.get(name, inf)
            while len(queue) > limit and (limit == 0 or name != unordered):
                for visit in queue.popleft()[1]:
                    visit.published_by = next_barrier
            for registers, _ in queue if traffic is not Traffic.STORES else ():
                self.pending |= registers

    def drain(self, next_barrier: int) -> None:
        self.wait(dict.fromkeys(self._names.values(), 0), next_barrier)

    def check(self, reads: int, writes: int, issues: Traffic | None) -> None:
        """Faults if an instruction uses a register too early."""
        for traffic, queue in self._queues.items():
            may_overwrite = traffic is issues and traffic in self._lands_in_order
            for registers, _ in queue:
                if early := registers & (reads if may_overwrite else reads | writes):
                    verb = "read" if early & reads else "overwritten"
                    name = lowest_name(early & reads or early)
                    raise Fault(f"{name} is {verb} before its load was awaited ({self._names[traffic]})")
