"""The assembly of a whole code object: code, kernel descriptors and metadata.

Users' text stays text. A comment is printed line by line after `;`, with nothing in it that could end the
line, and a name is escaped for the assembler or for YAML.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..core.errors import Error, Place, shorten
from ..core.targets import Feature, Target
from .arguments import FIRST_PRELOADED_SGPR, preload_loads
from .finish.labels import destination
from .isa.opcodes import Unit
from .isa.syntax import format_issue
from .legalize.operands import is_wide_shift
from .machine import AGPR, KERNARG_ALIGNMENT, LABEL, SGPR, VCC, VGPR, File, Instruction, MachineKernel, Register, issues
from .occupancy import RESERVED_SGPRS

_Line = str | tuple[str, Place | None]

_TRIPLE = "amdgcn-amd-amdhsa--"
_TYPED_IN_YAML = re.compile(
    r"(?i)true|false|yes|no|on|off|y|n|null|\s*[-+]?(|[.\d][-+.\da-fopx]*|inf|infinity|nan(\(\w*\))?)"
)
_UNSAFE_IN_METADATA = re.compile(r"[^\w ()\[\]<>+\-*/%&|^~?:=!,.]|(?<=/)[/*]", re.ASCII)
_LONGEST_COMMENT = 400
_FIRST_LOCAL_LABEL = 7000
"""Far from the numbers that the code around a fragment is likely to use."""


class Listing(NamedTuple):
    text: str
    places: dict[int, Place]
    """The source of the instruction on each line of `text`. Lines count from 1."""


def print_module(kernels: Sequence[MachineKernel], source_lines: bool = False) -> Listing:
    """The code object of finished kernels, which are all for one target."""
    target = kernels[0].target
    _check_names(kernels)
    lines: list[_Line] = [f'\t.amdgcn_target "{_TRIPLE}{target.name}"', "\t.amdhsa_code_object_version 5"]
    counts = [{file: register_count(kernel, file) for file in File} for kernel in kernels]
    for number, (kernel, count) in enumerate(zip(kernels, counts)):
        if kernel.target is not target:
            raise Error(f"one code object cannot hold kernels for both {target.name} and {kernel.target.name}")
        lines += _with_source_lines(_code(kernel, number)) if source_lines else _code(kernel, number)
        lines += _descriptor(kernel, count)
    # Instruction prefetch reads past the last kernel.
    padding = (7, 96, 0xBF9F0000) if target.has(Feature.GFX12_ENCODING) else (6, 256, 0xBF800000)
    lines += ["", "\t.text", "\t.p2alignl {0}, {2:#x}".format(*padding), "\t.fill {1}, 4, {2:#x}".format(*padding)]
    lines += ["", "\t.amdgpu_metadata", "---", "amdhsa.version: [1, 2]", f"amdhsa.target: {_TRIPLE}{target.name}"]
    lines.append("amdhsa.kernels:")
    for kernel, count in zip(kernels, counts):
        lines += _metadata(kernel, count)
    return _listing([*lines, "...", "\t.end_amdgpu_metadata"])


def print_instructions(kernel: MachineKernel) -> Listing:
    """The bare instructions of a fragment."""
    return _listing(list(_instructions(kernel.instructions, kernel.comments, kernel.target, None)))


def _with_source_lines(lines: Iterable[_Line]) -> Iterator[_Line]:
    """Puts a comment wherever the instructions pass from one line of the source to another."""
    last = None
    for line in lines:
        if isinstance(line, tuple) and (place := line[1]) is not None and (place.file, place.line) != last:
            last = place.file, place.line
            yield from comment_lines(f"{place.file}:{place.line}  {shorten(place.text.strip(), _LONGEST_COMMENT)}")
        yield line


def _listing(lines: list[_Line]) -> Listing:
    places = {n: line[1] for n, line in enumerate(lines, 1) if isinstance(line, tuple) and line[1] is not None}
    return Listing("".join(f"{line if isinstance(line, str) else line[0]}\n" for line in lines), places)


def register_count(kernel: MachineKernel, file: File) -> int:
    """How many registers of a file the wave needs, those that the launch sets included."""
    target = kernel.target
    if file is not SGPR:
        count = int(file is VGPR)
    else:
        ids = 0 if target.has(Feature.WORKGROUP_IDS_IN_TTMP) else len(kernel.workgroup_ids)
        count = FIRST_PRELOADED_SGPR + kernel.preload + ids
    for instruction in kernel.instructions:
        for result in instruction.results:
            if result.file is file and (file is not SGPR or result.first < VCC):
                count = max(count, result.first + result.width)
        if file is VGPR and target.has(Feature.LAST_VGPR_SHIFT_BUG) and is_wide_shift(instruction):
            amount = instruction.operands[0]
            if isinstance(amount, Register) and amount.file is VGPR and amount.first % 8 == 7:
                count = max(count, amount.first + 2)
    return count


def vector_register_count(vgprs: int, agprs: int) -> int:
    """What a wave takes of the one file that holds both."""
    return _first_agpr(vgprs) + agprs if agprs else vgprs


def _first_agpr(vgprs: int) -> int:
    return (vgprs + 3) & ~3


def _check_names(kernels: Sequence[MachineKernel]) -> None:
    names = {kernel.name: kernel for kernel in reversed(kernels)}
    for kernel in kernels:
        name = kernel.name
        # The linker takes what follows an `@` for a version.
        if not name.isprintable() or not re.fullmatch(r'[^."\\@][^"\\@]*', name):
            problem = "it must be printable, have no quote, backslash or @, and not start with a dot"
            raise Error(f"{name!r} cannot name a symbol of a code object: {problem}", kernel.place)
        if names[name] is not kernel:
            raise Error(f"one code object cannot hold two kernels that are both named '{name}'", kernel.place)
        if unfit := [slot.name for slot in kernel.slots if "\0" in slot.name]:
            raise Error(f"{unfit[0]!r} cannot name an argument in a code object: it holds a NUL", kernel.place)
        if f"{name}.kd" in names:
            raise Error(f"'{name}.kd' names both a kernel and the descriptor of '{name}'", kernel.place)


def _symbol(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) else f'"{name}"'


def comment_lines(text: str) -> Iterator[str]:
    for line in text.splitlines():
        yield "\t; " + "".join(c if c.isprintable() else " " for c in line).rstrip()


def _instructions(
    instructions: Sequence[Instruction], last_comments: Sequence[str], target: Target, kernel_number: int | None
) -> Iterator[_Line]:
    """A fragment has no `kernel_number`. Its labels are bare numbers, which the assembler lets a file repeat."""
    passed: set[int] = set()

    def name(number: int) -> str:
        return str(_FIRST_LOCAL_LABEL + number) if kernel_number is None else f".L{kernel_number}_{number}"

    def reference(instruction: Instruction) -> str:
        if (number := destination(instruction)) is None:
            return f".Lend{kernel_number}"
        direction = "b" if number in passed else "f"
        return name(number) + (direction if kernel_number is None else "")

    for issue in issues(instructions):
        head = issue[0]
        for half in issue:
            for comment in half.comments:
                yield from comment_lines(comment)
        if head.opcode is LABEL:
            passed.add(head.number("id"))
            yield f"{name(head.number('id'))}:"
        elif head.opcode.unit is not Unit.PSEUDO:
            yield "\t" + format_issue(issue, target, reference(head)), head.place
    for comment in last_comments:
        yield from comment_lines(comment)


def _code(kernel: MachineKernel, number: int) -> Iterator[_Line]:
    symbol = _symbol(kernel.name)
    yield from ("", "\t.text", f"\t.globl {symbol}", "\t.p2align 8", f"\t.type {symbol},@function", f"{symbol}:")
    if kernel.preload:  # Firmware that preloads enters 256 bytes on.
        yield from _instructions(list(preload_loads(kernel)), (), kernel.target, number)
        yield from ("\ts_waitcnt lgkmcnt(0)", f"\ts_branch .Lbody{number}", "\t.p2align 8", f".Lbody{number}:")
    yield from _instructions(kernel.instructions, kernel.comments, kernel.target, number)
    if any(instruction.branches_to_end for instruction in kernel.instructions):
        yield f".Lend{number}:"
    yield from ("\ts_endpgm", f"\t.size {symbol}, .-{symbol}")


def _descriptor(kernel: MachineKernel, counts: dict[File, int]) -> Iterator[str]:
    fields = {"kernarg_size": kernel.kernarg_size, "user_sgpr_kernarg_segment_ptr": 1}
    if kernel.lds_size:
        fields["group_segment_fixed_size"] = kernel.lds_size
    if kernel.preload:
        fields["user_sgpr_kernarg_preload_length"] = kernel.preload
    for dimension, axis in enumerate("xyz"):
        fields[f"system_sgpr_workgroup_id_{axis}"] = int(dimension in kernel.workgroup_ids)
    fields["system_vgpr_workitem_id"] = kernel.last_workitem_id
    fields |= {"next_free_vgpr": vector_register_count(counts[VGPR], counts[AGPR]), "next_free_sgpr": counts[SGPR]}
    if kernel.target.has(Feature.ACCUMULATOR_REGISTERS):
        fields["accum_offset"] = _first_agpr(counts[VGPR])
    else:
        fields["wavefront_size32"] = int(kernel.target.wave_size == 32)
    fields["float_denorm_mode_32"] = 3  # The default flushes subnormals.
    yield from ("", "\t.rodata", "\t.p2align 6", f"\t.amdhsa_kernel {_symbol(kernel.name)}")
    yield from (f"\t\t.amdhsa_{name} {value}" for name, value in fields.items())
    yield "\t.end_amdhsa_kernel"


def _yaml_string(text: str) -> str:
    """Plain where it can be. LLVM takes even a quoted `true` or `12` for what it looks like, unless it is tagged."""
    looks_typed = _TYPED_IN_YAML.fullmatch(text) is not None
    if not looks_typed and re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.]*", text):
        return text
    escaped = re.sub(r"[^A-Za-z0-9_. ]", lambda match: f"\\U{ord(match[0]):08X}", text)
    return f'!str "{escaped}"' if looks_typed else f'"{escaped}"'


def _yaml_comment(text: str) -> str:
    """The assembler lexes the metadata before YAML does, so nothing here may open a string or a comment of its own."""
    return text and "  # " + _UNSAFE_IN_METADATA.sub("_", shorten(text, _LONGEST_COMMENT))


def _metadata(kernel: MachineKernel, counts: dict[File, int]) -> Iterator[str]:
    target = kernel.target
    fields = {
        "symbol": _yaml_string(f"{kernel.name}.kd"),
        "kernarg_segment_size": kernel.kernarg_size,
        "kernarg_segment_align": KERNARG_ALIGNMENT,
        "group_segment_fixed_size": kernel.lds_size,
        "private_segment_fixed_size": 0,
        "wavefront_size": target.wave_size,
        "sgpr_count": counts[SGPR] + (RESERVED_SGPRS if target.has(Feature.GFX9_ENCODING) else 2),
        "vgpr_count": vector_register_count(counts[VGPR], counts[AGPR]),
        **({"agpr_count": counts[AGPR]} if counts[AGPR] else {}),
        "max_flat_workgroup_size": math.prod(kernel.workgroup_size),
        "reqd_workgroup_size": list(kernel.workgroup_size),
    }
    yield f"  - .name: {_yaml_string(kernel.name)}"
    yield from (f"    .{name}: {value}" for name, value in fields.items())
    if kernel.slots:
        yield "    .args:"
    for slot in sorted(kernel.slots, key=lambda slot: slot.offset):
        yield f"      - .name: {_yaml_string(slot.name)}{_yaml_comment(slot.meaning)}"
        yield from (f"        .offset: {slot.offset}", f"        .size: {slot.size}")
        yield f"        .value_kind: {'global_buffer' if slot.is_pointer else 'by_value'}"
        if slot.is_pointer:
            yield "        .address_space: global"
