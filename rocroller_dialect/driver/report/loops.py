"""What a trip of each loop costs in the model, and what bounds it.

Every wave is taken to go the same way: into each first arm, and once through each inner loop. Accesses to global
memory are taken to be coalesced.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...amdgpu.finish.labels import destination, label_positions, loops
from ...amdgpu.finish.wait_syntax import awaited_counts
from ...amdgpu.isa.opcodes import Trait, Unit
from ...amdgpu.machine import Instruction, MachineKernel, issues
from ...amdgpu.occupancy import waves_in_workgroup
from ...core.errors import Place
from ...core.replay import Station, Work, replay
from ...core.targets import Target
from .banks import Conflicts
from .wording import counted, whole_line

_STATIONS = {
    Unit.SALU: Station.SCALAR,
    Unit.SMEM: Station.SCALAR,
    Unit.VALU: Station.VECTOR,
    Unit.LDS: Station.LDS,
    Unit.VMEM: Station.MEMORY,
}
_COUNTED = {Station.MATRIX: "matrix product", Station.MEMORY: "global access", Station.LDS: "LDS access"}
_SATURATED = 0.7
"""A station that works for this share of a trip bounds it."""
_WARM_UP_TRIPS, _MEASURED_TRIPS = 2, 2


class Trip(NamedTuple):
    """One trip of a loop as it is compiled, which may be several of the source's."""

    place: Place | None
    depth: int
    clocks: int
    contents: str
    bound: str


def trips(kernel: MachineKernel, conflicts: Conflicts) -> Iterator[Trip]:
    code = kernel.instructions
    # A conditional branch ends a loop. Any other that goes back is an island on the way of one.
    spans = sorted(loops(code).values(), key=lambda span: span.start)
    spans = [span for span in spans if code[span[-1]].opcode.mnemonic != "s_branch"]
    for span in spans:
        path = [issue[0] for issue in issues(list(_way_through(code, span)))]
        body = [_work(instruction, kernel.target, conflicts) for instruction in path]
        body[-1] = body[-1]._replace(issue=kernel.target.costs.taken_branch)
        depth = sum(span.start in other for other in spans) - 1
        clocks, bound = _steady_state(body, waves_in_workgroup(kernel))
        yield Trip(code[span.start].place, depth, clocks, _contents(body), bound)


def _way_through(code: Sequence[Instruction], span: range) -> Iterator[Instruction]:
    positions, resume_at = label_positions(code), span.start
    for position in span:
        instruction = code[position]
        if position < resume_at or instruction.opcode.unit is Unit.PSEUDO:
            continue
        if instruction.opcode.mnemonic == "s_branch" and (label := destination(instruction)) is not None:
            resume_at = min(positions[label], span[-1])
        if instruction.opcode.mnemonic != "s_delay_alu":
            yield instruction


def _work(instruction: Instruction, target: Target, conflicts: Conflicts) -> Work:
    opcode, slot = instruction.opcode, target.costs.clocks_per_cycle
    if opcode.unit is Unit.CONTROL:
        name, awaits = opcode.mnemonic, awaited_counts(instruction)
        states = 1 + instruction.operands[0] if name == "s_nop" and isinstance(instruction.operands[0], int) else 1
        signals, meets = name in ("s_barrier", "s_barrier_signal"), name in ("s_barrier", "s_barrier_wait")
        return Work(Station.NONE, slot * states, awaits=dict(awaits.items()), signals=signals, meets=meets)
    station = Station.MATRIX if opcode.has(Trait.MATRIX) else _STATIONS[opcode.unit]
    busy = opcode.busy_clocks(target)
    if station is Station.LDS:
        busy = round(opcode.pipe_clocks(target) * (conflicts.get(whole_line(instruction.place)) or 1))
    elif station is Station.MEMORY:
        busy = max(opcode.pipe_clocks(target), slot)
    reads = [location for register in instruction.reads() for location in register.locations()]
    writes = [location for register in instruction.results for location in register.locations()]
    return Work(station, opcode.issue_clocks(target), busy, opcode.latency(target), reads, writes, opcode.counter)


def _steady_state(body: list[Work], waves: int) -> tuple[int, str]:
    early, late = (replay([body * count] * waves) for count in (_WARM_UP_TRIPS, _WARM_UP_TRIPS + _MEASURED_TRIPS))
    clocks = (late.clocks - early.clocks) // _MEASURED_TRIPS
    shares = {station: (work - early.work[station]) / _MEASURED_TRIPS / clocks for station, work in late.work.items()}
    station = max(shares, key=shares.__getitem__)
    busiest = f"{station.value} works for {min(shares[station], 1):.0%} of it"
    if shares[station] >= _SATURATED:
        return clocks, f"bound by throughput: {busiest}"
    is_waiting = sum(work.issue for work in body) < _SATURATED * clocks
    return clocks, f"bound by {'latency' if is_waiting else 'issuing in order'}; as the busiest unit, {busiest}"


def _contents(body: list[Work]) -> str:
    counts = Counter(work.station for work in body)
    kinds = [counted(counts[station], noun) for station, noun in _COUNTED.items() if counts[station]]
    return counted(len(body), "instruction") + f" with {', '.join(kinds)}" * bool(kinds)
