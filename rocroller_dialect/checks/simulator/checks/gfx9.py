"""The hazards of gfx90a, gfx942 and gfx950: pairs of instructions that need wait states between them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..decoder import Instruction, Unit
from ..program import Target
from ..registers import BOTH_EXEC, BOTH_VCC, M0, SCALARS, VECTORS, lowest_name, span

_Registers = Callable[[Instruction], int]
"""The registers through which an instruction takes part in a rule."""

_COLUMNS = ("gfx90a", "gfx942", "gfx950")
_TRANSCENDENTAL = re.compile(r"v_(exp|log|rcp|rsq|sqrt|sin|cos)_")
_LANE_ACCESS = ("v_readlane", "v_readfirstlane", "v_writelane")


def _valu_reads(i: Instruction) -> int:
    return i.reads if i.unit is Unit.VALU else 0


def _valu_writes(i: Instruction) -> int:
    return i.writes if i.unit is Unit.VALU else 0


def _scalar_result(i: Instruction) -> int:
    return _valu_writes(i) & SCALARS


def _vector_result(i: Instruction) -> int:
    return 0 if i.passes else _valu_writes(i) & VECTORS


def _wide_store_data(i: Instruction) -> int:
    return i.stored if i.unit is Unit.VECTOR_MEMORY and i.stored.bit_count() > 2 else 0


def _vector_memory_reads(i: Instruction) -> int:
    return i.reads | BOTH_EXEC if i.unit is Unit.VECTOR_MEMORY else 0


def _memory_reads(i: Instruction) -> int:
    return i.reads if i.unit in (Unit.VECTOR_MEMORY, Unit.DATA_SHARE) else 0


def _when(prefixes: str | tuple[str, ...], registers: _Registers) -> _Registers:
    return lambda i: registers(i) if i.name.startswith(prefixes) else 0


class _Rule(NamedTuple):
    """`second` needs `wait_states` (on gfx90a, gfx942, gfx950) after a `first` with a register in common."""

    what: str
    wait_states: tuple[int, int, int]
    first: _Registers
    second: _Registers


# fmt: off
_RULES = (
    _Rule("a VALU read of a scalar that the VALU wrote", (0, 2, 2), _scalar_result, _valu_reads),
    _Rule("v_div_fmas after the VALU wrote vcc", (4, 4, 4),
          _scalar_result, _when("v_div_fmas", lambda i: BOTH_VCC)),
    _Rule("a lane selector that the VALU wrote", (4, 4, 4),
          _scalar_result, _when(("v_readlane", "v_writelane"), lambda i: i.operands[2])),
    _Rule("a global access through a scalar that the VALU wrote", (5, 5, 5),
          _scalar_result, _vector_memory_reads),
    _Rule("an MFMA after the VALU wrote exec", (4, 4, 4),
          _scalar_result, _when("v_mfma", lambda i: BOTH_EXEC)),
    _Rule("DPP after the VALU wrote exec", (5, 5, 5), _scalar_result, lambda i: BOTH_EXEC * i.uses_dpp),
    _Rule("a lane access after the VALU wrote exec", (0, 4, 4),
          _scalar_result, _when((*_LANE_ACCESS, "v_permlane"), lambda i: BOTH_EXEC)),
    _Rule("an MFMA's read of a VALU result", (2, 2, 2), _vector_result, _when("v_mfma", _valu_reads)),
    _Rule("a DPP read of a VALU result", (2, 2, 2), _vector_result, lambda i: i.reads * i.uses_dpp),
    _Rule("a lane read of a VALU result", (0, 1, 1), _vector_result, _when(_LANE_ACCESS, _valu_reads)),
    _Rule("a v_permlane's read of a VALU result", (0, 0, 2),
          _vector_result, _when("v_permlane", _valu_reads)),
    _Rule("a read of a transcendental's result", (0, 1, 1),
          lambda i: i.writes if _TRANSCENDENTAL.match(i.name) else 0,
          lambda i: 0 if _TRANSCENDENTAL.match(i.name) else _valu_reads(i)),
    _Rule("a use of a result that was shifted into place", (0, 1, 1),
          lambda i: _vector_result(i) * i.places_result, lambda i: _valu_reads(i) | _valu_writes(i)),
    _Rule("a write after a narrowing to fp8 or fp4", (0, 1, 1), lambda i: i.writes * i.narrows, _valu_writes),
    _Rule("a load straight to LDS after a write of m0", (1, 1, 1),
          lambda i: i.writes & span(M0, 1), _vector_memory_reads),
    _Rule("overwriting a wide store's data", (1, 2, 2), _wide_store_data, _valu_writes),
)
# fmt: on


class _Threat(NamedTuple):
    """Until the time `until`, no instruction may have any of `registers` among its `exposed` ones."""

    what: str
    until: int
    registers: int
    exposed: _Registers


@lru_cache(maxsize=1 << 14)
def _threats(first: Instruction, target: str) -> tuple[_Threat, ...]:
    """What an instruction forbids, with times counted from the instruction after it."""
    column = _COLUMNS.index(target)
    threats = [_Threat(rule.what, rule.wait_states[column], rule.first(first), rule.second) for rule in _RULES]
    if first.passes:
        threats += _after_mfma(first, column)
    if first.name.startswith("v_dot"):

        def touched(i: Instruction) -> int:
            return i.operands[1] | i.operands[2] if i.name == first.name else i.reads | i.writes

        threats.append(_Threat("a use of a dot product", 3, first.writes, touched))
    return tuple(threat for threat in threats if threat.until and threat.registers)


def _after_mfma(mfma: Instruction, column: int) -> list[_Threat]:
    passes, result = mfma.passes, mfma.writes
    if mfma.name.endswith("_f64"):
        read, partly_added = (19, 17) if passes == 16 else (11, 9)
        overwritten, stored, addend_overwritten = 11, 18, 0
    elif mfma.name.endswith("_f32") and column:
        read = overwritten = stored = passes + 2
        partly_added, addend_overwritten = passes, 0
    else:
        read = overwritten = stored = passes + (3, 3, 4)[column]
        partly_added, addend_overwritten = passes + column, passes - 1

    def reads(i: Instruction) -> int:
        return i.operands[1] | i.operands[2] | sum(set(i.operands[4:])) if i.passes else _valu_reads(i)

    def writes(i: Instruction) -> int:
        return 0 if i.passes else i.writes

    def other_addend(i: Instruction) -> int:
        if not i.passes:
            return 0
        is_chained = i.operands[3] == result and (i.name, i.formats) == (mfma.name, mfma.formats)
        return 0 if is_chained else i.operands[3]

    return [
        _Threat("a read of an MFMA's result", read, result, reads),
        _Threat("a memory read of an MFMA's result", stored, result, _memory_reads),
        _Threat("overwriting an MFMA's result", overwritten, result, writes),
        _Threat("adding to an MFMA's result in part, or by another instruction,", partly_added, result, other_addend),
        _Threat("overwriting an MFMA's C operand", addend_overwritten, mfma.operands[3], writes),
    ]


def missing_wait_states(path: Sequence[Instruction], target: Target) -> Iterator[tuple[int, str]]:
    """Finds instructions that follow another too closely."""
    now = 0
    live: list[_Threat] = []
    for position, instruction in enumerate(path):
        for threat in live:
            if shared := threat.registers & threat.exposed(instruction):
                missing = threat.until - now
                yield (
                    position,
                    f"hazard on {lowest_name(shared)}: {threat.what} needs {missing} more wait state(s)",
                )
        now += instruction.wait_states
        live = [threat for threat in live if threat.until > now]
        for what, wait_states, registers, exposed in _threats(instruction, target.name):
            live.append(_Threat(what, now + wait_states, registers, exposed))


def unsafe_replays(path: Sequence[Instruction], target: Target) -> Iterator[tuple[int, str]]:
    """Finds runs of memory instructions that would go wrong if a page fault ran them again."""
    unit, reads, writes = Unit.SALU, 0, 0
    for position, instruction in enumerate(path if target.replays else ()):
        if instruction.unit is not unit or unit not in (Unit.SCALAR_MEMORY, Unit.VECTOR_MEMORY):
            unit, reads, writes = instruction.unit, 0, 0
        follows_load = writes != 0
        reads, writes = reads | instruction.reads, writes | instruction.writes
        if follows_load and instruction.stored:
            yield position, "hazard: a store directly after a load cannot be replayed (XNACK)"
        if follows_load and reads & writes:
            yield (
                position,
                f"hazard: a run of loads overwrites its input {lowest_name(reads & writes)} (XNACK)",
            )


def shifts_by_last_register(path: Sequence[Instruction], last: int) -> Iterator[tuple[int, str]]:
    """gfx90a misreads the amount of a 64-bit shift from the `last` VGPR of the allocation."""
    for position, instruction in enumerate(path):
        is_shift = instruction.name in ("v_lshlrev_b64", "v_lshrrev_b64", "v_ashrrev_i64")
        if is_shift and instruction.operands[1] == last:
            yield position, f"hazard: a 64-bit shift by {lowest_name(last)}, the last register allocated"
