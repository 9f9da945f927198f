"""Register allocation. Afterwards every `tuple` finds its parts in place, and labels have replaced the markers."""

from itertools import accumulate

from ...core.errors import UnsupportedError
from ...core.targets import Feature
from ..finish.linearize import linearize
from ..legalize.operands import is_wide_shift
from ..machine import AGPR, SGPR, VGPR, File, MachineKernel
from .agprs import move_to_agprs
from .carried import isolate_carried_values
from .groups import Groups
from .lifetimes import Lifetimes, is_special
from .moves import insert_moves
from .placement import Placement
from .spill import spill_scalars
from .vcc import assign_vcc

__all__ = ["allocate_registers"]

_Usable = dict[File, set[int]]

# Tuples leave gaps that are too small to use, so a limit that should do may not. These are tried in turn.
_SGPR_EIGHTHS = (7, 6, 4, 2)
_SPARE_VGPRS_AND_AGPRS = ((8, 8), (8, 0), (32, 0))

# Whether to spend registers on avoiding waits, and on avoiding moves.
_AMBITIONS = ((True, True), (False, True), (False, False))


def allocate_registers(kernel: MachineKernel) -> None:
    isolate_carried_values(kernel)
    assign_vcc(kernel)
    usable = _usable_registers(kernel)
    sgpr_limits = [len(usable[SGPR]) * eighths // 8 for eighths in _SGPR_EIGHTHS]
    margins = list(_SPARE_VGPRS_AND_AGPRS) if kernel.agpr_budget else []
    while True:
        placements = _place(kernel, usable, has_agprs_left=bool(margins))
        if placements[SGPR].failed and sgpr_limits:
            spill_scalars(kernel, sgpr_limits.pop(0), usable[VGPR])
        elif placements[VGPR].failed and margins:
            spare_vgprs, spare_agprs = margins.pop(0)
            move_to_agprs(kernel, len(usable[VGPR]) - spare_vgprs, len(usable[AGPR]) - spare_agprs)
        else:
            break
    for file, placement in placements.items():
        if placement.failed:
            raise _does_not_fit(kernel, placement.lifetimes, file, usable)
    for placement in placements.values():
        for register, number in placement.numbers.items():
            register.number = number
    insert_moves(kernel, {file: placement.lifetimes for file, placement in placements.items()})
    linearize(kernel, placements[SGPR].lifetimes.saved_exec)


def _usable_registers(kernel: MachineKernel) -> _Usable:
    if kernel.surroundings is None:
        counts = {SGPR: kernel.target.sgprs, VGPR: kernel.vgpr_budget, AGPR: kernel.agpr_budget}
        usable = {file: set(range(count)) for file, count in counts.items()}
    else:
        usable = {file: set(kernel.surroundings.free[file]) for file in File}
    if kernel.target.has(Feature.LAST_VGPR_SHIFT_BUG) and any(map(is_wide_shift, kernel.instructions)):
        # The descriptor can always ask for one more VGPR, unless this is the last that there is.
        usable[VGPR] -= {number for number in usable[VGPR] if number % 8 == 7 and number + 1 not in usable[VGPR]}
    return usable


def _place(kernel: MachineKernel, usable: _Usable, has_agprs_left: bool) -> dict[File, Placement]:
    """In each file, gives up on saving waits, and then on saving moves, only if the registers do not suffice."""
    placements: dict[File, Placement] = {}
    unplaced = list(File)
    for avoid_waits, coalesce in _AMBITIONS:
        if not coalesce and has_agprs_left and VGPR in unplaced:
            unplaced.remove(VGPR)
        if not unplaced:
            break
        groups = Groups(Lifetimes(kernel, avoid_waits), usable, kernel.target)
        if coalesce:
            groups.coalesce()
        placements |= {file: _best_placement(kernel, groups, file, choosy=avoid_waits) for file in unplaced}
        unplaced = [file for file in unplaced if placements[file].failed]
    return placements


def _best_placement(kernel: MachineKernel, groups: Groups, file: File, choosy: bool) -> Placement:
    in_order = Placement(kernel, groups, file, wide_first=False, choosy=choosy)
    has_tuples = file is not SGPR and any(len(group.words) > 1 for group in groups.floating(file))
    if not (in_order.failed or has_tuples):
        return in_order
    wide_first = Placement(kernel, groups, file, wide_first=True, choosy=choosy and not in_order.failed)
    return min(in_order, wide_first, key=lambda placement: (placement.failed, placement.top))


def _does_not_fit(kernel: MachineKernel, lifetimes: Lifetimes, file: File, usable: _Usable) -> UnsupportedError:
    files = [SGPR] if file is SGPR else [each for each in (VGPR, AGPR) if each is VGPR or usable[each]]
    live, position = _peak(kernel, lifetimes, files)
    place = next((i.place for i in kernel.instructions[position:] if i.place), kernel.place)
    available = " and ".join(f"{len(usable[each])} {each.name}s" for each in files)
    problem = f"@{kernel.name} keeps {live} words live here, and so needs more than {available}"
    if kernel.surroundings is not None:
        return UnsupportedError(f"{problem}; list more free registers (tuples must be aligned)", place)
    target, size = kernel.target, "x".join(map(str, kernel.workgroup_size))
    is_cut_down = file is not SGPR and kernel.vgpr_budget + kernel.agpr_budget < target.vgprs + target.agprs
    advice = "use a smaller workgroup, or keep" if is_cut_down else "keep"
    limit = f"the most that a workgroup of {size} can have on {target}"
    return UnsupportedError(f"{problem}, {limit}; {advice} fewer values live at once", place)


def _peak(kernel: MachineKernel, lifetimes: Lifetimes, files: list[File]) -> tuple[int, int]:
    """The most words that are live in these files, and the first position at which they are."""
    changes = [0] * (2 * len(kernel.instructions) + 2)
    for register in lifetimes.starts:
        is_callers = kernel.surroundings is not None and lifetimes.starts[register] < 0
        if register.file in files and not is_special(register) and not is_callers:
            for span in (span for timeline in lifetimes.timelines(register) for span in timeline.spans):
                changes[max(span.start, 0)] += 1
                changes[span.end + 1] -= 1
    after_each = list(accumulate(changes))[1::2]
    return max(after_each), after_each.index(max(after_each))
