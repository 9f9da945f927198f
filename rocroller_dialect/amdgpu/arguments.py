"""Finds what the launch supplies: kernel arguments by the fewest scalar loads, and workgroup ids."""

from collections.abc import Iterator

from ..core.errors import Error
from ..core.targets import Feature, Target
from ..graph.body import Launch as Launch
from ..graph.expr import Expr
from ..graph.infix import infix
from ..graph.nodes import CommandArg
from .isa.opcodes import OPCODES, available, dwords
from .legalize.dead_code import remove_dead_code
from .machine import (
    END_IF,
    KERNARG,
    KERNARG_ALIAS,
    LIVE_IN,
    SGPR,
    TTMP0,
    TUPLE,
    Instruction,
    MachineKernel,
    Register,
    Slot,
)
from .nesting import Nest

FIRST_PRELOADED_SGPR = 2
"""After the kernarg pointer."""

MOST_PRELOADED = 14
"""A launch sets at most 16 SGPRs from the kernel's own data."""

_LOAD_WORDS = (1, 2, 3, 4, 8, 16)


def slots_of(launch: Launch) -> list[Slot]:
    """The kernel arguments, once they are laid out."""
    if missing := [name for name in launch.arguments if name not in launch.offsets]:
        raise Error(f"the kernel argument '{missing[0]}' has no offset; run rr-replace-kernel-args", launch.place)
    return [_slot(name, launch.offsets[name], value) for name, value in launch.arguments.items()]


def _slot(name: str, offset: int, value: Expr) -> Slot:
    meaning = "" if isinstance(value, CommandArg) else infix(value)
    return Slot(name, offset, (value.type.bits + 7) // 8, value.type.is_pointer, meaning)


def preload_arguments(kernel: MachineKernel) -> None:
    """Has the launch put the first words of the kernarg segment in SGPRs."""
    if not kernel.target.has(Feature.KERNARG_PRELOAD):
        raise Error(f"{kernel.target} cannot preload kernel arguments")
    kernel.preload = min(kernel.kernarg_size // 4, MOST_PRELOADED)


def has_loaded_arguments(kernel: MachineKernel) -> bool:
    """Whether `load_arguments` has fixed which SGPRs the launch sets."""
    reads = (instruction.results[0] for instruction in kernel.instructions if instruction.opcode is LIVE_IN)
    return any(register.file is SGPR and register.number is not None for register in reads)


def load_arguments(kernel: MachineKernel) -> None:
    remove_dead_code(kernel)
    body, kernel.instructions = kernel.instructions, []
    comments, kernel.comments, kernel.place = kernel.comments, [], None
    late = _read_in_last_arm(body)
    _supply(kernel, [instruction for instruction in body if instruction.opcode is KERNARG and instruction not in late])
    if late:
        early, kernel.instructions = kernel.instructions, []
        _supply(kernel, late)
        loads, kernel.instructions = kernel.instructions, early
        body = [instruction for instruction in body if instruction not in late]
        start = Nest(body).of[body[-1]].middle + 1
        body[start:start] = [*loads, *late]

    id_reads = [i for i in body if i.opcode is LIVE_IN and i.modifiers]
    if id_reads or kernel.workgroup_ids:
        kernel.workgroup_ids = {read.number("workgroup_id") for read in id_reads}
    ids = _workgroup_ids(kernel)
    for read in id_reads:
        read.opcode, read.operands, read.modifiers = TUPLE, [ids[read.number("workgroup_id")]], {}
    # What the launch sets is there from the start, whichever body or arm first asked for it.
    kernel.instructions += sorted(body, key=lambda i: i.opcode is not LIVE_IN or i.results[0].is_exec)
    kernel.comments = comments


def _read_in_last_arm(code: list[Instruction]) -> list[Instruction]:
    """The arguments that only a general version reads: the second arm of a uniform branch that ends the kernel."""
    if not code or code[-1].opcode is not END_IF or (branch := Nest(code).of[code[-1]]).is_divergent:
        return []
    read_before = {register.whole for each in code[: branch.middle + 1] for register in each.reads()}
    return [each for each in code if each.opcode is KERNARG and each.results[0] not in read_before]


def _supply(kernel: MachineKernel, reads: list[Instruction]) -> None:
    """Emits the loads for some arguments, and makes each read a copy of what is loaded."""
    words = _fetch(kernel, {(_first_word(read), read.results[0].width) for read in reads})
    for read in reads:
        first = _first_word(read)
        read.operands = [words[first + index] for index in range(read.results[0].width)]
        read.opcode, read.modifiers = TUPLE, {}


def _first_word(read: Instruction) -> int:
    return read.number("offset") // 4


def _fetch(kernel: MachineKernel, slots: set[tuple[int, int]]) -> dict[int, Register]:
    """The SGPR that holds each word of the slots, which are given by their first words and widths."""
    words: dict[int, Register] = {}
    if kernel.preload:
        words.update(enumerate(kernel.live_in(SGPR, FIRST_PRELOADED_SGPR, kernel.preload).words()))
    wanted = sorted({first + index for first, width in slots for index in range(width)} - words.keys())
    if not wanted:
        return words
    if kernel.surroundings is None:  # The segment is aligned to 16 bytes, so reading that far cannot fault.
        number, offset, end = 0, 0, (kernel.kernarg_size + 15) // 16 * 4
    else:
        assert kernel.surroundings.kernarg_pointer is not None
        number, offset = kernel.surroundings.kernarg_pointer, kernel.surroundings.kernarg_offset
        end = kernel.kernarg_size // 4
    pointer = kernel.live_in(SGPR, number, 2)
    for first, count in _cover(wanted, {first for first, width in slots if width > 1}, end, kernel.target):
        mnemonic = f"s_load_{dwords(count)}"
        loaded = kernel.emit(mnemonic, pointer, None, alias=KERNARG_ALIAS, offset=offset + 4 * first)
        words.update(enumerate(loaded.words(), first))
    return words


def _cover(wanted: list[int], pairs: set[int], end: int, target: Target) -> Iterator[tuple[int, int]]:
    """The first words and sizes of loads that cover `wanted`, stop by `end`, and keep `pairs` aligned."""
    sizes = [size for size in _LOAD_WORDS if available(f"s_load_{dwords(size)}", target)]
    index = 0
    while index < len(wanted):
        first = wanted[index]
        if first % 2 and not pairs.isdisjoint(range(first, first + sizes[-1])):
            first -= 1
        # Near the end of the segment, a wider load fits if it starts earlier.
        choices = [(min(first, (end - size) & ~1) if first + size > end else first, size) for size in sizes]
        ahead = wanted[index : index + sizes[-1]]
        covered, first, size = max(
            (
                (sum(word < start + size for word in ahead), start, size)
                for start, size in choices
                if start >= 0 and start + size - 1 not in pairs
            ),
            key=lambda choice: choice[0],
        )
        yield first, size
        index += covered


def _workgroup_ids(kernel: MachineKernel) -> dict[int, Register]:
    dimensions = sorted(kernel.workgroup_ids)
    if not kernel.target.has(Feature.WORKGROUP_IDS_IN_TTMP):
        first = FIRST_PRELOADED_SGPR + kernel.preload
        return {dimension: kernel.live_in(SGPR, first + n) for n, dimension in enumerate(dimensions)}
    ids = {0: kernel.live_in(SGPR, TTMP0 + 9), 1: kernel.live_in(SGPR, TTMP0 + 7)}
    if 2 in dimensions:  # It shares a register with y.
        ids[2] = kernel.emit("s_lshr_b32", ids[1], 16)
        ids[1] = kernel.emit("s_and_b32", ids[1], 0xFFFF)
    return ids


def preload_loads(kernel: MachineKernel) -> Iterator[Instruction]:
    """The loads that stand in for preloading, where the firmware does not do it."""
    done = 0
    while done < kernel.preload:
        number = FIRST_PRELOADED_SGPR + done
        size = next(n for n in (8, 4, 2, 1) if n <= kernel.preload - done and number % min(n, 4) == 0)
        opcode, result = OPCODES[f"s_load_{dwords(size)}"], Register(SGPR, size, number)
        yield Instruction(opcode, [result], [Register(SGPR, 2, 0), None], {"offset": 4 * done})
        done += size
