"""What the waves of a workgroup share: LDS, barriers, and a view of each other's stores."""

from .counters import Visit
from .fault import Fault
from .lds import Lds
from .memory import Memory
from .wave import Array, Wave


class Workgroup:
    """A store to global memory leaves a *stamp* on its bytes, which leads back to its `Visit`."""

    def __init__(self, memory: Memory, lds_size: int, spans_two_caches: bool, checks_hazards: bool) -> None:
        self.memory, self.lds, self.checks_hazards = memory, Lds(lds_size), checks_hazards
        self.barriers = 0
        """How many its waves have passed."""
        self._spans_two_caches = spans_two_caches
        self._first_stamp = memory.last_stamp + 1
        self._stores: list[Visit] = []

    def pass_barrier(self) -> None:
        self.barriers += 1
        self.lds.pass_barrier(self.barriers)

    def visit(self, wave: Wave) -> Visit:
        """For the instruction that a wave is running. The wave's waits will publish it."""
        visit = Visit(wave.number, wave.next - 1, self.barriers)
        wave.counters.visits.append(visit)
        return visit

    def stamp(self, wave: Wave) -> int:
        self._stores.append(self.visit(wave))
        self.memory.last_stamp += 1
        return self.memory.last_stamp

    def check_fences(self, wave: Wave, addresses: Array, active: Array, size: int, is_cached: bool) -> None:
        """On gfx12 a barrier alone does not order global memory, for what another wave stored before it."""
        for stamp in self.memory.stamps(addresses, active, size) if self.barriers else ():
            store = self._stores[stamp - self._first_stamp] if stamp >= self._first_stamp else None
            if store is None or store.wave == wave.number or store.barriers_before == self.barriers:
                continue
            if store.published_by > self.barriers:
                fault = Fault(f"wave {store.wave} stored these bytes, but did not await that before the barrier")
            elif is_cached and self._spans_two_caches and store.published_by > wave.barriers_at_invalidation:
                fault = Fault(f"wave {store.wave} stored these bytes, and no global_inv has come since the barrier")
            else:
                continue
            fault.other_instruction = store.instruction
            raise fault

    def check_unshared(self, addresses: Array, active: Array, size: int) -> None:
        """For an atomic on gfx12 whose scope is less than the device."""
        if any(stamp < self._first_stamp for stamp in self.memory.stamps(addresses, active, size)):
            raise Fault("another workgroup writes these bytes too, so the atomic needs scope:SCOPE_DEV")
