"""Register allocation. Afterwards every `tuple` finds its parts in place, so the code is still in SSA form."""

from collections.abc import Iterator

from ...core.errors import UnsupportedError
from ...core.targets import Feature
from ..isa.opcodes import available
from ..legalize.operands import is_wide_shift
from ..machine import SGPR, TUPLE, VGPR, File, Instruction, MachineKernel, Operand, Register
from .groups import Groups
from .lifetimes import Lifetimes
from .placement import Placement
from .spill import spill_scalars
from .vcc import assign_vcc

__all__ = ["allocate_registers"]


def allocate_registers(kernel: MachineKernel) -> None:
    assign_vcc(kernel)
    usable = _usable_registers(kernel)
    # Tuples leave gaps that are too small to use, so a limit that should do may not.
    spill_limits = [len(usable[SGPR]) * eighths // 8 for eighths in (2, 4, 6, 7)]
    while True:
        lifetimes, placements = _place(kernel, usable)
        if placements[SGPR].failed is None or not spill_limits:
            break
        spill_scalars(kernel, spill_limits.pop())
    for file, placement in placements.items():
        if placement.failed is not None:
            raise _does_not_fit(kernel, file, len(usable[file]), placement.failed.start // 2)
        for register, number in placement.numbers.items():
            register.number = number
    kernel.instructions = list(_with_moves(kernel, lifetimes))


def _usable_registers(kernel: MachineKernel) -> dict[File, set[int]]:
    if kernel.surroundings is None:
        usable = {SGPR: set(range(kernel.target.sgprs)), VGPR: set(range(kernel.vgpr_budget))}
    else:
        usable = {file: set(kernel.surroundings.free[file]) for file in (SGPR, VGPR)}
    if kernel.target.has(Feature.LAST_VGPR_SHIFT_BUG) and any(map(is_wide_shift, kernel.instructions)):
        # The descriptor can always ask for one more VGPR, unless this is the last that there is.
        usable[VGPR] -= {number for number in usable[VGPR] if number % 8 == 7 and number + 1 not in usable[VGPR]}
    return usable


def _place(kernel: MachineKernel, usable: dict[File, set[int]]) -> tuple[Lifetimes, dict[File, Placement]]:
    """Gives up on saving waits, and then on saving moves, only if the registers do not suffice."""
    for avoid_waits, coalesce in ((True, True), (False, True), (False, False)):
        lifetimes = Lifetimes(kernel, avoid_waits)
        groups = Groups(lifetimes, usable, kernel.target)
        if coalesce:
            groups.coalesce(kernel.instructions)
        placements = {}
        for file in (SGPR, VGPR):
            best = Placement(kernel, groups, file, wide_first=False, choosy=avoid_waits)
            if best.failed or (file is VGPR and any(len(group.words) > 1 for group in groups.floating(file))):
                other = Placement(kernel, groups, file, wide_first=True, choosy=avoid_waits and not best.failed)
                best = min(best, other, key=lambda placement: (placement.failed is not None, placement.top))
            placements[file] = best
        if not any(placement.failed for placement in placements.values()):
            break
    return lifetimes, placements


def _does_not_fit(kernel: MachineKernel, file: File, count: int, position: int) -> UnsupportedError:
    place = next((i.place for i in kernel.instructions[max(position, 0) :] if i.place), None)
    problem = f"@{kernel.name} needs more than {count} {file.name}s here"
    if kernel.surroundings is not None:
        return UnsupportedError(f"{problem}; list more free registers (tuples must be aligned)", place)
    size = "x".join(map(str, kernel.workgroup_size))
    advice = "use a smaller workgroup, or keep" if file is VGPR and count < kernel.target.vgprs - 1 else "keep"
    limit = f"the most that a workgroup of {size} can have on {kernel.target.name}"
    return UnsupportedError(f"{problem}, {limit}; {advice} fewer values live at once", place)


def _with_moves(kernel: MachineKernel, lifetimes: Lifetimes) -> Iterator[Instruction]:
    for instruction in kernel.instructions:
        if instruction.opcode is TUPLE:
            result = instruction.results[0]
            sources: list[Operand] = []
            for part in instruction.operands:
                sources += part.words() if isinstance(part, Register) else [part]
            words = [source if end >= 0 else None for source, end in zip(sources, lifetimes.ends[result])]
            instruction.operands = []
            index = 0
            while index < len(words):
                source, number, width = words[index], result.first + index, 1
                if source is not None and not (isinstance(source, Register) and source.first == number):
                    if index + 1 < len(words) and (
                        pair := _pair(kernel, result.file, number, source, words[index + 1])
                    ):
                        source, width = pair, 2
                    moved = Register(result.file, width, number)
                    yield instruction.derive(f"{result.file}_mov_b{32 * width}", [moved], source)
                    source = moved
                instruction.operands.append(source)
                index += width
        yield instruction


def _pair(kernel: MachineKernel, file: File, number: int, low: Operand, high: Operand) -> Register | None:
    """Two words that one 64-bit move can bring to `number`."""
    if not (isinstance(low, Register) and isinstance(high, Register) and available(f"{file}_mov_b64", kernel.target)):
        return None
    is_pair = high.whole is low.whole and high.start == low.start + 1
    return low.whole.slice(low.start, 2) if is_pair and number % 2 == 0 and low.first % 2 == 0 else None
