"""The figures of a launch in the simulator, found alike for any compiler's code, by the compiler's own cost model."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rocroller_dialect.amdgpu.machine import MachineKernel
from rocroller_dialect.amdgpu.occupancy import allowed_workgroups
from rocroller_dialect.checks.simulator import Program
from rocroller_dialect.checks.simulator.decoder import Instruction, Unit
from rocroller_dialect.checks.simulator.instructions import decode
from rocroller_dialect.checks.simulator.launch import Trace
from rocroller_dialect.checks.simulator.wave import Touch
from rocroller_dialect.core.costs import CACHE_LINE, Rate
from rocroller_dialect.core.replay import Station, Work, lds_clocks, replay
from rocroller_dialect.core.targets import find_target

_HINTS = ("s_delay_alu", "s_clause")
"""These make code faster, so leaving them out must not count as a gain."""
_CONTROL = re.compile(r"s_(wait|barrier|c?branch|endpgm|nop|setprio|sendmsg)")
_RATES = {
    r"v_s_": Rate.SCALAR_TRANSCENDENTAL,
    r"v_(rcp|rsq|sqrt)_f64": Rate.DOUBLE_TRANSCENDENTAL,
    r"v_(rcp|rsq|sqrt|exp|log|sin|cos)_": Rate.TRANSCENDENTAL,
    r"v_cmpx_\w+_[iuf]64|v_cmp_\w+_[iu]64|v_\w+rev_[bi]64": Rate.WIDE,
    r"v_\w+_f64": Rate.DOUBLE,
    r"v_mul_(lo|hi)_[iu]32(_e64)?$|v_mad_(co_)?[iu]64_": Rate.MULTIPLY,
}
"""By mnemonic, since other compilers use instructions that ours has no row for."""
_COUNTERS_OF_GFX12 = {"SCALAR": "kmcnt", "LDS": "dscnt", "VECTOR": "loadcnt", "STORES": "storecnt"}
_COUNTERS_OF_GFX9 = {"SCALAR": "lgkmcnt", "LDS": "lgkmcnt", "VECTOR": "vmcnt"}
_MFMA_SLOTS_BEYOND_PASSES = 4


class Measures(NamedTuple):
    """Of the workgroup with the most cycles."""

    cycles: float
    """Issue cycles, summed over its waves."""
    time: float
    """Clocks that it takes alone on a compute unit."""
    loaded: float
    """Clocks for each workgroup on a full compute unit: a lower bound, by occupancy and by the busiest station."""


def rate_of(mnemonic: str) -> Rate:
    return next((rate for pattern, rate in _RATES.items() if re.match(pattern, mnemonic)), Rate.FULL)


def measure_launch(program: Program, name: str, size: Sequence[int], traces: list[list[Trace]]) -> Measures:
    model = _Model(program)
    busiest = max(traces, key=model.cycles)
    clocks, work = replay([list(model.work(trace)) for trace in busiest])
    return Measures(model.cycles(busiest), clocks, max(clocks / _resident(program, name, size), *work.values()))


def _resident(program: Program, name: str, size: Sequence[int]) -> int:
    fields, (x, y, z) = program.kernel(name).fields, size
    kernel = MachineKernel(name, find_target(program.target.name), (x, y, z))
    kernel.lds_size = fields.get("group_segment_fixed_size", 0)
    return min(allowed_workgroups(kernel, fields["next_free_vgpr"], fields["next_free_sgpr"]).values())


def _registers(mask: int) -> list[int]:
    return [index for index in range(mask.bit_length()) if mask >> index & 1]


class _Model:
    def __init__(self, program: Program) -> None:
        self._program, self._target = program, find_target(program.target.name)
        self._costs = self._target.costs
        self._rated = cache(self._rate)

    def cycles(self, waves: list[Trace]) -> int:
        return sum(self._rated(index)[0] for wave in waves for index in wave.path)

    def work(self, trace: Trace) -> Iterator[Work]:
        cached_lines: set[int] = set()
        for position, index in enumerate(trace.path):
            work, touches = self._rated(index)[1], trace.touches.get(position)
            if position + 1 < len(trace.path) and trace.path[position + 1] != index + 1:
                work = work._replace(issue=self._costs.taken_branch)
            elif touches and work.station is Station.LDS:
                work = work._replace(busy=max(sum(self._lds_clocks(index, touch) for touch in touches), 1))
            elif touches and work.station is Station.MEMORY:
                work = work._replace(busy=max(work.busy, len(_lines(touches))))
            elif touches and not _lines(touches) <= cached_lines:
                cached_lines |= _lines(touches)
                work = work._replace(latency=self._costs.memory_latency)
            yield work

    def _lds_clocks(self, index: int, touch: Touch) -> int:
        addresses = dict(zip(touch.lanes.tolist(), touch.addresses.tolist()))
        is_atomic = not re.match(r"ds_(read|write|load|store)", self._program.code[index].text)
        return lds_clocks(addresses, touch.size, self._target.lds_banks, is_atomic)

    def _rate(self, index: int) -> tuple[int, Work]:
        """An instruction's issue cycles, and its work but for what depends on addresses."""
        text, slot = self._program.code[index].text, self._costs.clocks_per_cycle
        instruction = decode(text, self._program.target, False)
        if text.startswith(_HINTS):
            return 0, Work(Station.NONE, 0)
        if _CONTROL.match(text):
            cycles, is_barrier = instruction.wait_states if text.startswith("s_nop") else 1, "s_barrier" in text
            signals, meets = is_barrier and "_wait" not in text, is_barrier and "_signal" not in text
            awaits, reads = dict(instruction.awaits.items()), _registers(instruction.reads)
            return cycles, Work(Station.NONE, slot * cycles, reads=reads, awaits=awaits, signals=signals, meets=meets)
        cycles, work = (
            self._computation(text, instruction) if instruction.traffic is None else self._access(instruction)
        )
        return cycles, work._replace(reads=_registers(instruction.reads), writes=_registers(instruction.writes))

    def _computation(self, text: str, instruction: Instruction) -> tuple[int, Work]:
        costs, slot = self._costs, self._costs.clocks_per_cycle
        if instruction.unit is not Unit.VALU:
            return 1, Work(Station.SCALAR, slot, slot, costs.scalar_latency)
        if text.startswith("v_wmma"):
            busy = costs.wmma_cycles if re.match(r"\w+f16\b", text) else costs.wmma_cycles // 2
            return 1, Work(Station.MATRIX, busy, busy, busy)
        if instruction.passes:
            busy = slot * instruction.passes
            return instruction.passes + _MFMA_SLOTS_BEYOND_PASSES, Work(Station.MATRIX, slot, busy, busy)
        cycles = costs.cycles(rate_of(text.split()[0]))
        return cycles, Work(Station.VECTOR, slot * cycles, slot * cycles, costs.vector_latency + slot * (cycles - 1))

    def _access(self, instruction: Instruction) -> tuple[int, Work]:
        assert instruction.traffic is not None
        costs, slot = self._costs, self._costs.clocks_per_cycle
        counter = (_COUNTERS_OF_GFX12 if self._program.target.is_gfx12 else _COUNTERS_OF_GFX9)[instruction.traffic.name]
        station, busy, latency = {
            Unit.SCALAR_MEMORY: (Station.SCALAR, slot, costs.scalar_load_latency),
            Unit.DATA_SHARE: (Station.LDS, self._target.wave_size // 32, costs.lds_latency),
            Unit.VECTOR_MEMORY: (Station.MEMORY, slot, costs.memory_latency),
        }[instruction.unit]
        return 1, Work(station, slot, busy, latency, counter=counter)


def _lines(touches: list[Touch]) -> set[int]:
    ends = ((touch.addresses, touch.addresses + (touch.size - 1)) for touch in touches)
    return {line for pair in ends for addresses in pair for line in (addresses // CACHE_LINE).tolist()}


def vector_registers(program: Program) -> int:
    """The highest VGPR that the code names, plus one; and likewise the AGPRs."""
    code = "\n".join(line.text for line in program.code)
    return sum(max(map(int, re.findall(rf"\b{file}(?:\[\d+:)?(\d+)\b", code)), default=-1) + 1 for file in ("v", "a"))
