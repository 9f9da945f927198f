"""How long a workgroup takes in the cost model, alone on a compute unit.

Wave `w` runs on SIMD `w mod 4`. It issues in order, each instruction once its operands and its station are ready.
The report replays the body of a loop, and the benchmarks replay what the simulator executed.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from .costs import SIMDS

_WORD = 4


class Station(Enum):
    NONE = "nothing"
    """Waits and branches hold up only their own wave."""
    SCALAR = "the scalar ALU"
    VECTOR = "the vector ALU"
    MATRIX = "the matrix unit"
    LDS = "the pipe to LDS"
    MEMORY = "the pipe to memory"

    @property
    def is_shared(self) -> bool:
        """Whether a compute unit has just one, and not one for each SIMD."""
        return self in (Station.LDS, Station.MEMORY)


class Work(NamedTuple):
    """What one instruction asks of the machine. Times are in clocks."""

    station: Station
    issue: int
    """Until its wave can issue another."""
    busy: int = 0
    """For how long it holds its station."""
    latency: int = 0
    """Until its result is there. That of an access counts from when its pipe is done with it."""
    reads: Collection[int] = ()
    writes: Collection[int] = ()
    counter: Hashable = None
    """That in which an access counts until it is done."""
    awaits: Mapping[Hashable, int] | None = None
    """How many accesses may stay in flight in each counter."""
    signals: bool = False
    """It tells the other waves that this one has come to a barrier."""
    meets: bool = False
    """It waits until they have all done so."""


class Timing(NamedTuple):
    clocks: int
    work: dict[Station, float]
    """For how many clocks each station worked, as a mean over those of its kind."""


def replay(waves: Sequence[Sequence[Work]]) -> Timing:
    return _ComputeUnit(waves).run()


@dataclass
class _Wave:
    number: int
    left: list[Work]
    """What it has yet to issue, the last first."""
    signals: int = 0
    written: dict[int, int] = field(default_factory=dict)
    in_flight: defaultdict[Hashable, list[int]] = field(default_factory=lambda: defaultdict(list))


class _ComputeUnit:
    def __init__(self, waves: Sequence[Sequence[Work]]) -> None:
        self._waves = [_Wave(number, list(reversed(work))) for number, work in enumerate(waves)]
        self._free: Counter[tuple[Station, int]] = Counter()
        self._work: Counter[Station] = Counter()
        self._queue = [(0, 0, wave.number) for wave in self._waves if wave.left]
        """When each wave can go on at the earliest, and since when it has waited: the longest wait goes first."""
        self._at_barrier: dict[int, int] = {}

    def run(self) -> Timing:
        end = 0
        while self._queue:
            now, since, number = heapq.heappop(self._queue)
            wave = self._waves[number]
            if (start := self._earliest(wave, wave.left[-1])) > now:
                heapq.heappush(self._queue, (start, since, number))
                continue
            work = wave.left.pop()
            self._issue(wave, work, now)
            end = max(end, after := now + work.issue)
            if wave.left and work.meets:
                self._at_barrier[number] = after
            elif wave.left:
                heapq.heappush(self._queue, (after, after, number))
            if self._at_barrier and (work.signals or work.meets or not wave.left):
                self._open_barrier(after)
        work_of_each = {station: clocks / (1 if station.is_shared else SIMDS) for station, clocks in self._work.items()}
        return Timing(max([end, *self._free.values()]), work_of_each)

    def _earliest(self, wave: _Wave, work: Work) -> int:
        times = [wave.written.get(register, 0) for register in work.reads]
        for counter, allowed in (work.awaits or {}).items():
            latest = wave.in_flight[counter] = sorted(wave.in_flight[counter])[-allowed - 1 :]
            if len(latest) > allowed:
                times.append(latest[0])
        if not work.station.is_shared:
            times.append(self._free[work.station, wave.number % SIMDS])
        if work.station is Station.MATRIX:
            times.append(self._free[Station.VECTOR, wave.number % SIMDS])
        return max(times, default=0)

    def _issue(self, wave: _Wave, work: Work, now: int) -> None:
        wave.signals += work.signals
        if work.station is Station.NONE:
            return
        served = self._occupy(work.station, wave, now, work.busy)
        if work.station is Station.MATRIX:
            self._occupy(Station.VECTOR, wave, now, work.issue)
        done = (served if work.station.is_shared else now) + work.latency
        if work.counter is None:
            wave.written.update(dict.fromkeys(work.writes, done))
        else:
            wave.in_flight[work.counter].append(done)

    def _occupy(self, station: Station, wave: _Wave, now: int, clocks: int) -> int:
        which = station, 0 if station.is_shared else wave.number % SIMDS
        self._work[station] += clocks
        self._free[which] = max(self._free[which], now) + clocks
        return self._free[which]

    def _open_barrier(self, now: int) -> None:
        all_came_to = min(wave.signals for wave in self._waves if wave.left)
        for number in [number for number in self._at_barrier if self._waves[number].signals <= all_came_to]:
            since = self._at_barrier.pop(number)
            heapq.heappush(self._queue, (max(since, now), since, number))


def lds_clocks(addresses: Mapping[int, int], size: int, banks: int, is_atomic: bool = False) -> int:
    """For how long an access holds the pipe to LDS, given the address of each active lane.

    As many neighbouring lanes as could fill the banks go at once, and a bank serves one word a clock. Lanes that want
    the same word share it, unless they update it.
    """
    width = 1 << (size - 1).bit_length()
    if any(address % width for address in addresses.values()):
        return len(addresses)
    wanted: defaultdict[int, list[int]] = defaultdict(list)
    for lane, address in addresses.items():
        wanted[lane // (banks * _WORD // max(width, _WORD))] += range(address // _WORD, -(-(address + size) // _WORD))
    return sum(_deepest_bank(words if is_atomic else set(words), banks) for words in wanted.values())


def _deepest_bank(words: Iterable[int], banks: int) -> int:
    return max(Counter(word % banks for word in words).values())
