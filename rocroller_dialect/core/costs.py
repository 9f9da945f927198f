"""The cost model, which the optimiser, the scheduler, the report and the benchmarks all read. None of it is a timing.

A *cycle* is one issue slot of a wave, and latencies are in *clocks*. The figures are those of LLVM's scheduling models
unless a comment names another source. `Target.costs` is a target's model, and `Opcode` applies it to an instruction.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto

SIMDS = 4
"""In a compute unit. Each has a scalar, a vector and a matrix unit. They share a pipe to LDS, and one to memory."""
CACHE_LINE = 64
"""The bytes that the pipe to memory moves in a clock."""


class Rate(StrEnum):
    """Vector instructions that take the same time on every target."""

    FULL = auto()
    MULTIPLY = auto()
    WIDE = auto()
    TRANSCENDENTAL = auto()
    SCALAR_TRANSCENDENTAL = auto()
    DOUBLE = auto()
    DOUBLE_TRANSCENDENTAL = auto()


@dataclass(frozen=True)
class CostModel:
    clocks_per_cycle: int
    slower: Mapping[Rate, int]
    """The cycles for which an instruction holds its SIMD, where that is more than 1."""
    vector_latency: int
    """Of a full-rate instruction. A slower one adds its further cycles."""
    scalar_latency: int
    wmma_cycles: int = 0
    """For how long a WMMA of 16-bit inputs holds its SIMD; 8-bit ones take half. An MFMA has a unit of its own."""
    memory_latency: int = 320
    """Also that of a wave's first scalar load from a line of a buffer."""
    lds_latency: int = 20
    scalar_load_latency: int = 20
    taken_branch: int = 32

    def cycles(self, rate: Rate) -> int:
        return self.slower.get(rate, 1)

    def in_cycles(self, clocks: int) -> int:
        """How many instructions a wave can issue in this time."""
        return clocks // self.clocks_per_cycle


# LLVM charges a conversion 4 cycles. Measurements of earlier gfx9 chips show 1, and that is taken here.
CDNA = CostModel(
    clocks_per_cycle=4,
    slower={Rate.TRANSCENDENTAL: 4, Rate.DOUBLE_TRANSCENDENTAL: 4},
    vector_latency=4,
    scalar_latency=4,
)
# AMD's papers on CDNA 4 double the rate of transcendentals.
CDNA4 = replace(CDNA, slower={**CDNA.slower, Rate.TRANSCENDENTAL: 2})
# The rate of transcendentals is that of Mesa's model.
RDNA4 = CostModel(
    clocks_per_cycle=1,
    slower={
        Rate.MULTIPLY: 4,
        Rate.WIDE: 2,
        Rate.TRANSCENDENTAL: 4,
        Rate.SCALAR_TRANSCENDENTAL: 3,
        Rate.DOUBLE: 34,
        Rate.DOUBLE_TRANSCENDENTAL: 36,
    },
    vector_latency=5,
    scalar_latency=2,
    wmma_cycles=16,
)
