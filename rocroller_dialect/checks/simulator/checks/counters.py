"""A register must be left alone until a wait proves that its load has arrived."""

from collections import deque
from collections.abc import Iterator, Sequence

from ..decoder import Instruction, Unit
from ..program import Target
from ..registers import lowest_name

_GFX9_COUNTERS = {Unit.SCALAR_MEMORY: "lgkmcnt", Unit.DATA_SHARE: "lgkmcnt", Unit.VECTOR_MEMORY: "vmcnt"}
_GFX12_COUNTERS = {Unit.SCALAR_MEMORY: "kmcnt", Unit.DATA_SHARE: "dscnt", Unit.VECTOR_MEMORY: "loadcnt"}


class _Queue:
    """One unit's operations in flight, oldest first, each as the registers that it will fill."""

    def __init__(self, counter: str, in_order: bool) -> None:
        self.counter = counter
        self.in_order = in_order
        self.operations: deque[int] = deque()
        self.pending = 0

    def issue(self, registers: int) -> None:
        self.operations.append(registers)
        self.pending |= registers

    def wait(self, outstanding: int) -> None:
        if outstanding and not self.in_order:
            return
        while len(self.operations) > outstanding:
            self.operations.popleft()
        self.pending = 0
        for registers in self.operations:
            self.pending |= registers


def unawaited_loads(path: Sequence[Instruction], target: Target) -> Iterator[tuple[int, str]]:
    """Finds reads and writes of a register that a load has yet to fill."""
    counters = _GFX12_COUNTERS if target.is_gfx12 else _GFX9_COUNTERS
    queues = {unit: _Queue(counter, unit is not Unit.SCALAR_MEMORY) for unit, counter in counters.items()}
    # A load may follow another into the same register where the results land in order.
    lands_in_order = (Unit.DATA_SHARE,) if target.is_gfx12 else (Unit.DATA_SHARE, Unit.VECTOR_MEMORY)
    for position, instruction in enumerate(path):
        for unit, queue in queues.items():
            if queue.counter in instruction.awaits:
                queue.wait(instruction.awaits[queue.counter])
            if early := queue.pending & instruction.reads:
                yield position, f"{lowest_name(early)} is read before its load was awaited ({queue.counter})"
            early = queue.pending & instruction.writes
            if early and not (instruction.unit is unit and unit in lands_in_order):
                yield (
                    position,
                    f"{lowest_name(early)} is overwritten before its load was awaited ({queue.counter})",
                )
        # gfx12 counts stores apart.
        if instruction.unit in queues and (instruction.writes or not target.is_gfx12):
            queues[instruction.unit].issue(instruction.writes)
