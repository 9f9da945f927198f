"""Measures of the instructions that a wave executed, the same for either compiler's code."""

import re
from collections.abc import Iterable, Mapping, Sequence

from rocroller_dialect.checks.simulator import Program
from rocroller_dialect.checks.simulator.launch import Step
from rocroller_dialect.core.toolchain import run_tool

_HINTS = ("s_delay_alu", "s_clause")
"""These make code faster, so leaving them out must not count as a gain."""

_GFX9_MEMORY = {"s_load": ("lgkmcnt", 5), "ds_": ("lgkmcnt", 5), "global_": ("vmcnt", 80)}
_GFX12_MEMORY = {"s_load": ("kmcnt", 20), "ds_": ("dscnt", 20), "global_load": ("loadcnt", 320)}
"""How each memory instruction starts, with its counter and its latency in LLVM's scheduling model."""


def valu_cycles(texts: Iterable[str], target: str) -> dict[str, int]:
    """Each VALU instruction costs 1, and as much more as its latency in `llvm-mca` exceeds a move's."""
    valu = list(dict.fromkeys(text for text in texts if text.startswith("v_")))
    options = "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-instruction-tables", "-resource-pressure=false"
    table = run_tool("llvm-mca", *options, stdin="\n".join(["v_mov_b32 v0, v1", *valu]).encode()).decode()
    move, *latencies = map(int, re.findall(r"(?m)^ *\d+ +(\d+) +\d+\.\d+ .*\bv_", table))
    return {text: 1 + max(latency - move, 0) for text, latency in zip(valu, latencies, strict=True)}


def _cost(text: str, valu: Mapping[str, int]) -> int:
    if text.startswith("s_nop"):
        return int(text.split()[1], 0) + 1
    return 0 if text.startswith(_HINTS) else valu.get(text, 1)


def issue_cycles(path: Sequence[Step], valu: Mapping[str, int]) -> int:
    """The headline measure. A wait costs 1, however early it stands."""
    return sum(_cost(step.text, valu) for step in path)


def finishing_time(path: Sequence[Step], valu: Mapping[str, int], target: str) -> int:
    """`issue_cycles`, and at each wait the rest of the latency of what it awaits."""
    memory = _GFX12_MEMORY if target.startswith("gfx12") else _GFX9_MEMORY
    arrivals: dict[str, list[int]] = {counter: [] for counter, _ in memory.values()}
    now = 0
    for step in path:
        for counter, times in arrivals.items():
            if len(times) > step.awaits.get(counter, len(times)):
                now = max(now, times[-1 - step.awaits[counter]])
        for start, (counter, latency) in memory.items():
            if step.text.startswith(start):
                arrivals[counter].append(now + latency)
        now += _cost(step.text, valu)
    return now


def vector_registers(program: Program) -> int:
    """The highest VGPR that the code names, plus one; and likewise the AGPRs."""
    code = "\n".join(line.text for line in program.code)
    return sum(max(map(int, re.findall(rf"\b{file}(?:\[\d+:)?(\d+)\b", code)), default=-1) + 1 for file in ("v", "a"))
