"""Runs a kernel over a grid: a workgroup at a time, and each of its waves in turn to its next barrier."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core.errors import Error
from .checks import gfx9, gfx12
from .decoder import Instruction
from .descriptor import Descriptor
from .fault import Fault, Triple
from .instructions import decode
from .memory import Memory
from .program import Program
from .registers import lowest_name
from .wave import Touch, Wave
from .workgroup import Workgroup

MOST_REPEATED_STEPS = 200_000
"""How many more instructions a wave may execute than the program holds, unless the caller allows more."""
MOST_STEPS = 100_000_000
"""How many instructions a launch may execute, if every wave is as long as its longest so far."""
_STEPS_TO_START_A_WAVE = 20
_MOST_WORKITEMS = 1024


class Step(NamedTuple):
    """An executed instruction: its line and text, and the limit that it awaits of each counter."""

    line: int
    text: str
    awaits: dict[str, int]


class Trace(NamedTuple):
    """What one wave did: the index in the code of each instruction, and the memory touched at each position."""

    path: list[int]
    touches: dict[int, list[Touch]]


@dataclass
class Statistics:
    """What a launch executed. `paths` has each different sequence of instructions that a wave ran."""

    waves: int = 0
    instructions: int = 0
    paths: list[list[Step]] = field(default_factory=list)
    traces: list[list[Trace]] = field(default_factory=list)
    """For each workgroup and wave, if they were asked for."""


def simulate(
    program: Program,
    kernel_name: str,
    workgroups: Sequence[int],
    kernarg: bytes,
    memory: Memory,
    workgroup_size: Sequence[int] | None = None,
    *,
    check_hazards: bool = True,
    preload: bool = True,
    origin: Triple = (0, 0, 0),
    most_repeated_steps: int = MOST_REPEATED_STEPS,
    progress: Callable[[int], None] | None = None,
    keep_traces: bool = False,
) -> Statistics:
    """Runs a kernel on `memory`, or raises a `Fault`.

    `workgroup_size` defaults to the metadata's. `preload=False` acts as firmware that ignores a
    descriptor's request to preload arguments. `origin` is the id of the first workgroup.
    `progress` is told often how many workgroups are done.
    """
    grid = _triple("workgroups", workgroups)
    size = _triple("workgroup_size", workgroup_size or program.workgroup_size(kernel_name))
    if not 1 <= math.prod(size) <= _MOST_WORKITEMS:
        raise Error(f"a workgroup holds 1 to {_MOST_WORKITEMS} work-items, not {math.prod(size)}")
    launch = _Launch(program, kernel_name, bytes(kernarg), memory, check_hazards, preload)
    launch.most_repeated_steps, launch.progress, launch.keeps_traces = most_repeated_steps, progress, keep_traces
    with np.errstate(all="ignore"):
        return launch.run(grid, size, origin)


def _triple(name: str, counts: Sequence[int]) -> Triple:
    if not 1 <= len(counts) <= 3 or not all(isinstance(n, int | np.integer) and n >= 0 for n in counts):
        raise Error(f"{name} must be one to three counts")
    x, y, z, *_ = (*map(int, counts), 1, 1)
    return x, y, z


class _Launch:
    most_repeated_steps: int
    progress: Callable[[int], None] | None
    keeps_traces: bool

    def __init__(
        self, program: Program, name: str, kernarg: bytes, memory: Memory, check_hazards: bool, preload: bool
    ) -> None:
        self.program = program
        self.kernel = program.kernel(name)
        self.descriptor = Descriptor(program, self.kernel)
        if len(kernarg) < self.descriptor.kernarg_size:
            needed = self.descriptor.kernarg_size
            raise Fault(f"'{name}' takes {needed} kernarg bytes, but got {len(kernarg)}", self.kernel.place)
        self.memory = memory
        self.kernarg_address = memory.begin_launch(kernarg)
        self.check_hazards = check_hazards
        self.preload = preload and self.descriptor.preload_length > 0
        self.entry = self._entry()
        self.decoded: dict[int, Instruction] = {}
        self.steps: dict[int, Step] = {}

    def _entry(self) -> int:
        """Firmware that preloads arguments skips the first 256 bytes, which load them otherwise."""
        entry = self.program.labels[self.kernel.name]
        if not self.preload:
            return entry
        for start in self.program.page_starts:
            if start > entry:
                return start
        raise Fault("a kernel that preloads arguments needs .p2align 8 after its prologue", self.kernel.place)

    def run(self, grid: Triple, size: Triple, origin: Triple) -> Statistics:
        lanes, workitems = self.program.target.lanes, range(math.prod(size))
        waves = [workitems[first : first + lanes] for first in workitems[::lanes]]
        wave_count = math.prod(grid) * len(waves)
        statistics = Statistics(wave_count)
        checked: set[tuple[int, ...]] = set()
        self._check_length(wave_count, 0)
        self.descriptor.check_fit(len(waves))
        ids = [range(first, first + count) for first, count in zip(origin, grid)]
        for done, (z, y, x) in enumerate(itertools.product(*reversed(ids)) if wave_count else ()):
            ended = self._run_workgroup((x, y, z), waves, size, done)
            if self.keeps_traces:
                statistics.traces.append([Trace(wave.path, wave.touches or {}) for wave in ended])
            for path in (tuple(wave.path) for wave in ended):
                statistics.instructions += len(path)
                # Hazards depend on nothing but the path, which most waves share.
                if path not in checked:
                    checked.add(path)
                    self._check_path(path, (x, y, z))
                    self._check_length(wave_count, len(path))
                    statistics.paths.append([self.steps[index] for index in path])
        return statistics

    def _check_length(self, wave_count: int, steps: int) -> None:
        if wave_count * (steps + _STEPS_TO_START_A_WAVE) > MOST_STEPS:
            raise Fault(f"{wave_count} waves would pass the simulator's limit of {MOST_STEPS} steps a launch")

    def _run_workgroup(self, ids: Triple, members: list[range], size: Triple, done: int) -> list[Wave]:
        descriptor = self.descriptor
        group = Workgroup(self.memory, descriptor.lds_size, descriptor.spans_two_caches, self.check_hazards)
        waves = running = [Wave(self.program.target.lanes, workitems, group, self.entry) for workitems in members]
        while running:
            for wave in running:
                if self.progress:
                    self.progress(done)
                try:
                    if not wave.path:
                        wave.touches = {} if self.keeps_traces else None
                        descriptor.set_arguments(wave, self.kernarg_address, self.preload)
                        descriptor.set_ids(wave, ids, size)
                    self._execute(wave)
                except Error as error:
                    raise self._explain(error, wave, ids, size) from None
            group.pass_barrier()
            running = [wave for wave in running if not wave.has_ended]
        return waves

    def _explain(self, error: Error, wave: Wave, workgroup: Triple, size: Triple) -> Fault:
        fault, code = error if isinstance(error, Fault) else Fault(error.message), self.program.code
        fault.workgroup = workgroup
        if fault.lane is not None:
            number = wave.workitems[fault.lane % len(wave.workitems)]
            x, y, z = map(int, np.unravel_index(number, size, order="F"))
            fault.workitem = x, y, z
        if fault.other_instruction is not None:
            fault.other_place = code[fault.other_instruction].place
            fault.message += f" (the other access is at line {fault.other_place.line})"
        return fault.at(code[wave.path[-1]].place if wave.path else self.kernel.place)

    def _execute(self, wave: Wave) -> None:
        """Runs to `s_endpgm`, or to a wait at a barrier."""
        decoded, path, counters, end = self.decoded, wave.path, wave.counters, len(self.program.code)
        for _ in range(end + self.most_repeated_steps - len(path)):
            index = wave.next
            if index >= end:
                raise Fault("the wave runs past the end of the code")
            path.append(index)
            wave.next = index + 1
            instruction = decoded.get(index) or self._decode(index)
            if counters.pending and counters.pending & (instruction.reads | instruction.writes):
                counters.check(instruction.reads, instruction.writes, instruction.traffic)
            if instruction.execute(wave):
                if instruction.label is None:
                    return
                wave.next = self.program.labels[instruction.label]
            elif instruction.traffic:
                counters.issue(instruction.traffic, instruction.writes)
        raise Fault(f"the wave passes the simulator's limit of {self.most_repeated_steps} repeated steps")

    def _decode(self, index: int) -> Instruction:
        text, place = self.program.code[index]
        instruction = decode(text, self.program.target, self.descriptor.flushes_f32)
        if outside := (instruction.reads | instruction.writes) & self.descriptor.unallocated:
            raise Fault(f"{lowest_name(outside)} is beyond the registers that the descriptor allocates")
        if instruction.label is not None and instruction.label not in self.program.labels:
            raise Fault(f"there is no label '{instruction.label}'")
        if instruction.flaw and self.check_hazards:
            raise Fault(f"hazard: {instruction.flaw}")
        self.decoded[index], self.steps[index] = instruction, Step(place.line, text, dict(instruction.awaits))
        return instruction

    def _check_path(self, path: tuple[int, ...], workgroup: Triple) -> None:
        for position, message in self._violations([self.decoded[index] for index in path]):
            fault = Fault(message, self.program.code[path[position]].place)
            fault.workgroup = workgroup
            raise fault

    def _violations(self, path: list[Instruction]) -> Iterator[tuple[int, str]]:
        target = self.program.target
        if not self.check_hazards:
            return
        if target.is_gfx12:
            yield from gfx12.missing_alu_waits(path)
            yield from gfx12.missing_separators(path)
        else:
            yield from gfx9.missing_wait_states(path, target)
            yield from gfx9.unsafe_replays(path, target)
        if target.name == "gfx90a":
            yield from gfx9.shifts_by_last_register(path, self.descriptor.last_vgpr)
