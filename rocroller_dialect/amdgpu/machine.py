"""The machine IR: one kernel as a list of instructions, in SSA form.

A selector emits what it means. Any operand may be an SGPR, a VGPR or an immediate, and `stages.finish`
commutes, moves, merges equal instructions and drops unused ones:

    kernel = MachineKernel("scale", target, (256, 1, 1), [Slot("p", 0, 8, True), Slot("n", 8, 4, False)])
    pointer, n, item = kernel.kernarg(0), kernel.kernarg(8), kernel.workitem_ids(0)
    i = kernel.emit("v_lshl_add_u32", kernel.workgroup_id(0), 8, item)
    inside = kernel.emit("v_cmp_lt_u32", i, n)
    offset = kernel.emit("v_lshlrev_b32", 2, i)
    x = kernel.emit("global_load_dword", offset, pointer, guard=inside, old=0, offset=16)
    y = kernel.emit("v_mul_f32", negated(x), 0x40490FDB)
    kernel.emit_all("global_store_dword", offset, y, pointer, guard=inside)

- Operands stand in the assembler's order. An immediate is the operand's bits, and may be negative.
  `None` is an absent base (`off`), an absent scalar offset, or a value that does not matter.
- A lane mask is an SGPR value of `target.mask_words`, with anything in the lanes that were not launched.
- Selectors never touch `exec`. A vector access names its `guard`, and the scheduler narrows `exec` around
  it, or for good. It follows `s_and` of masks to see which guards imply which, and drops a load's `old`
  value where only guarded lanes are ever used.
- An instruction that reads SCC directly follows the one that sets it, or another reader.
- Selectors name no AGPR. The allocator uses those when the VGPRs do not suffice.

Loops and branches nest as brackets in the list, so a pass that only asks who reads what needs no case for them.
The brackets are *markers*, which `constructs.py` emits:

    params = loop inits [condition]         if condition
        ...                                     ...
    results = repeat yields condition       else then_yields
                                                ...
                                            results = end_if else_yields

A marker's condition is SCC, or its `guard`, which makes the construct divergent. The instructions between two
markers are a *run*. A value is visible to the end of the body or arm that made it, and SCC to the end of its run.
Once registers are allocated, labels and branches replace the markers.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.errors import Place, UnsupportedError
from ..core.targets import Target, kernarg_segment_size
from .isa.opcodes import OPCODES, Opcode, Trait, Unit
from .isa.opcodes import File as File

SGPR, VGPR, AGPR = File.SGPR, File.VGPR, File.AGPR

# The scalar registers with names, by their numbers in the encoding.
VCC, TTMP0, NULL, EXEC = 106, 108, 124, 126
FIRST_VGPR = 256
_FIRST_LOCATIONS = {SGPR: 0, VGPR: FIRST_VGPR, AGPR: 2 * FIRST_VGPR}
"""Among `Register.locations`."""

KERNARG_ALIAS = -1
"""The alias class of the kernarg segment, which nothing writes."""
KERNARG_ALIGNMENT = 16

TUPLE, KERNARG, LIVE_IN, LIVE_OUT = (OPCODES[name] for name in ("tuple", "kernarg", "live_in", "live_out"))
LOOP, REPEAT, IF, ELSE, END_IF, LABEL = (OPCODES[name] for name in ("loop", "repeat", "if", "else", "end_if", "label"))
MARKERS = frozenset({LOOP, REPEAT, IF, ELSE, END_IF})
SDWA_MODIFIERS = frozenset({"dst_sel", "dst_unused", "src0_sel", "src1_sel"})
DPP_CONTROLS = frozenset(
    {"quad_perm", "row_mirror", "row_half_mirror", "row_bcast", "row_newbcast", "row_share", "row_xmask"}
    | {"row_shl", "row_shr", "row_ror", "wave_shl", "wave_shr", "wave_rol", "wave_ror"}
)


class Register:
    """A value in `width` consecutive registers, or a slice of one: `width` words of `whole` from `start`.

    Slices are interned, so `is` compares registers. `number` is the first physical register of a whole one.
    """

    __slots__ = ("_slices", "file", "number", "start", "whole", "width")

    def __init__(self, file: File, width: int = 1, number: int | None = None) -> None:
        self.file = file
        self.width = width
        self.number = number
        self.whole = self
        self.start = 0
        self._slices: dict[tuple[int, int], Register] | None = None

    def slice(self, start: int, width: int = 1) -> "Register":
        assert start >= 0 and start + width <= self.width
        if width == self.width:
            return self
        whole, start = self.whole, self.start + start
        if whole._slices is None:
            whole._slices = {}
        part = whole._slices.get((start, width))
        if part is None:
            part = whole._slices[start, width] = Register(self.file, width)
            part.whole, part.start = whole, start
        return part

    def words(self) -> list["Register"]:
        return [self.slice(index) for index in range(self.width)]

    @property
    def first(self) -> int:
        """The physical register of the lowest word, once there is one."""
        number = self.whole.number
        assert number is not None
        return number + self.start

    @property
    def is_exec(self) -> bool:
        return self.number in (EXEC, EXEC + 1) and self.file is SGPR

    def locations(self) -> range:
        """Its physical registers, numbered so that the files do not meet."""
        first = self.first + _FIRST_LOCATIONS[self.file]
        return range(first, first + self.width)


Operand = Register | int | None
Modifier = bool | int | str | tuple[int, ...]
"""Printed as `clamp`, `offset:16`, `src0_sel:WORD_1` or `op_sel:[0,1]`."""

NEG, ABS, SEXT = 1, 2, 4


def is_vgpr(operand: Operand) -> bool:
    return isinstance(operand, Register) and operand.file is VGPR


class Modified(NamedTuple):
    """An operand with source modifiers, as `emit` takes it. `ABS` applies before `NEG`."""

    operand: Register | int
    flags: int


def negated(operand: Register | int | Modified) -> Modified:
    if isinstance(operand, Modified):
        return Modified(operand.operand, operand.flags ^ NEG)
    return Modified(operand, NEG)


def absolute(operand: Register | int | Modified) -> Modified:
    return Modified(operand.operand if isinstance(operand, Modified) else operand, ABS)


def sign_extended(operand: Register) -> Modified:
    """For SDWA: the selected byte or word is extended by its sign."""
    return Modified(operand, SEXT)


_MEMORY_UNITS = frozenset({Unit.SMEM, Unit.VMEM, Unit.LDS})


@dataclass(slots=True, eq=False)
class Instruction:
    opcode: Opcode
    results: list[Register]
    operands: list[Operand]
    modifiers: dict[str, Modifier] = field(default_factory=dict)
    flags: list[int] | None = None
    """`NEG`, `ABS` and `SEXT` for each operand, if any has one."""
    tied: bool = False
    """The last operand is not printed: it is what the first result's register holds beforehand."""
    guard: Register | None = None
    """The lanes in which an access happens, until the scheduler has turned that into writes of `exec`."""
    alias: int | None = None
    """Accesses of different classes never overlap. `None` may overlap anything."""
    comments: tuple[str, ...] = ()
    place: Place | None = None
    paired: bool = False
    """Issues together with the next instruction, as `v_dual_*`."""

    @property
    def is_sdwa(self) -> bool:
        return not SDWA_MODIFIERS.isdisjoint(self.modifiers)

    @property
    def is_dpp(self) -> bool:
        return not DPP_CONTROLS.isdisjoint(self.modifiers)

    @property
    def is_load(self) -> bool:
        """Whether its result arrives later, and must be waited for."""
        return self.opcode.unit in _MEMORY_UNITS and bool(self.results)

    @property
    def branches_to_end(self) -> bool:
        """A branch that names no label goes to the end of the kernel."""
        return self.opcode.has(Trait.BRANCH) and "to" not in self.modifiers

    @property
    def crosses_lanes(self) -> bool:
        return self.opcode.has(Trait.CROSS_LANE) or self.is_dpp

    @property
    def reads_exec(self) -> bool:
        """Whether `exec` is an operand."""
        return any(isinstance(operand, Register) and operand.whole.is_exec for operand in self.operands)

    @property
    def reads_scc(self) -> bool:
        return self.opcode.has(Trait.READS_SCC) or "scc" in self.modifiers

    @property
    def writes_exec(self) -> bool:
        return self.opcode.has(Trait.WRITES_EXEC) or (bool(self.results) and self.results[0].is_exec)

    def number(self, modifier: str) -> int:
        """The value of a modifier that is known to be a number."""
        value = self.modifiers[modifier]
        assert isinstance(value, int)
        return value

    def reads(self) -> list[Register]:
        registers = [operand for operand in self.operands if isinstance(operand, Register)]
        return registers if self.guard is None else [*registers, self.guard]

    def operand_words(self) -> list[Operand]:
        """A tuple's parts, word by word."""
        return [word for part in self.operands for word in (part.words() if isinstance(part, Register) else [part])]

    def replace_reads(self, wholes: Mapping[Register, Register]) -> None:
        """Reads the same words of other values."""
        for index, operand in enumerate(self.operands):
            if isinstance(operand, Register) and operand.whole in wholes:
                self.operands[index] = wholes[operand.whole].slice(operand.start, operand.width)
        if self.guard is not None and self.guard.whole in wholes:
            self.guard = wholes[self.guard.whole].slice(self.guard.start, self.guard.width)

    def derive(self, mnemonic: str, results: list[Register], *operands: Operand) -> "Instruction":
        """A new instruction that this one needs, and that is charged to the same source line."""
        return Instruction(OPCODES[mnemonic], results, list(operands), place=self.place)


def issues(instructions: Sequence[Instruction]) -> Iterator[Sequence[Instruction]]:
    """The instructions as they issue: alone, or as the two halves of a pair."""
    index = 0
    while index < len(instructions):
        size = 2 if instructions[index].paired else 1
        yield instructions[index : index + size]
        index += size


class Surroundings(NamedTuple):
    """What the code around a fragment allows it."""

    free: Mapping[File, Sequence[int]]
    """The registers that it may overwrite, beside its results."""
    kernarg_pointer: int | None
    """The first of the two SGPRs that point to its arguments."""
    kernarg_offset: int
    keeps_vcc: bool = False
    """Whether some of `vcc` is an input."""


class Slot(NamedTuple):
    """A kernel argument's bytes in the kernarg segment."""

    name: str
    offset: int
    size: int
    is_pointer: bool
    meaning: str = ""
    """The expression that the host computes for it, unless it is a command argument as it was given."""


@dataclass(eq=False)
class MachineKernel:
    name: str
    target: Target
    workgroup_size: tuple[int, int, int]
    slots: list[Slot] = field(default_factory=list)
    preload: int = 0
    """How many words from the start of the kernarg segment arrive in SGPRs; at most 14."""
    instructions: list[Instruction] = field(default_factory=list)
    workgroup_ids: set[int] = field(default_factory=set)
    """The dimensions that the launch must supply."""
    last_workitem_id: int = 0
    lds_size: int = 0
    """The bytes of LDS that a workgroup needs."""
    surroundings: Surroundings | None = None
    """Set for a fragment, which is pasted into other code and has no launch of its own."""
    place: Place | None = None
    """Where the instructions that are emitted next come from. Selectors set it as they go."""
    comments: list[str] = field(default_factory=list)
    """Users' comments, which the next instruction to be emitted takes."""
    _sizes: dict[int, int] = field(default_factory=dict, init=False)

    @property
    def kernarg_size(self) -> int:
        return kernarg_segment_size(max((slot.offset + slot.size for slot in self.slots), default=0))

    @property
    def vgpr_budget(self) -> int:
        """The most VGPRs that it may use."""
        if self.surroundings is not None:
            return len(self.surroundings.free[VGPR])
        return self.target.vgpr_budget(math.prod(self.workgroup_size))

    @property
    def agpr_budget(self) -> int:
        """The most AGPRs that it may use."""
        return self.target.agpr_budget(math.prod(self.workgroup_size)) if self.surroundings is None else 0

    def emit_all(
        self,
        mnemonic: str,
        *operands: Operand | Modified,
        old: Operand = None,
        guard: Register | None = None,
        alias: int | None = None,
        **modifiers: Modifier,
    ) -> list[Register]:
        """Appends an instruction and gives its results.

        `old` is what the result keeps where the instruction does not write it: idle lanes of a load or of
        DPP, the other bytes of a convert, the accumulator of `fmac`. A `dst_sel` or `src0_sel` modifier
        makes the instruction SDWA, and one such as `quad_perm` or `row_shr` makes it DPP.
        """
        opcode, target = OPCODES[mnemonic], self.target
        assert opcode.exists_on(target) and len(operands) == len(opcode.operands), mnemonic
        results = [Register(VGPR if kind.vgpr else SGPR, kind.words(target)) for kind in opcode.results]
        plain = [o.operand if isinstance(o, Modified) else o for o in operands]
        instruction = Instruction(opcode, results, plain, modifiers, None, old is not None, guard, alias)
        if any(isinstance(o, Modified) for o in operands):
            instruction.flags = [o.flags if isinstance(o, Modified) else 0 for o in operands]
        if old is not None:
            plain.append(old)
        self._append(instruction)
        return results

    def emit(
        self,
        mnemonic: str,
        *operands: Operand | Modified,
        old: Operand = None,
        guard: Register | None = None,
        alias: int | None = None,
        **modifiers: Modifier,
    ) -> Register:
        """`emit_all`, for an instruction of which only the first result is wanted."""
        return self.emit_all(mnemonic, *operands, old=old, guard=guard, alias=alias, **modifiers)[0]

    def gather(self, file: File, parts: Sequence[Operand]) -> Register:
        """The parts in consecutive registers, lowest first. An immediate or `None` fills one word.

        This costs no move where the allocator can compute a part in place. Take a VGPR into SGPRs only if
        it is uniform.
        """
        width = sum(part.width if isinstance(part, Register) else 1 for part in parts)
        result = Register(file, width)
        self._append(Instruction(TUPLE, [result], list(parts)))
        return result

    def copy(self, file: File, value: Register | int) -> Register:
        """A register or one immediate word, in `file`."""
        return value if isinstance(value, Register) and value.file is file else self.gather(file, [value])

    def kernarg(self, offset: int) -> Register:
        """The SGPRs that hold the slot at `offset`, which is a multiple of 4.

        Above a slot of one or two bytes is whatever the packer put there.
        """
        assert offset % 4 == 0
        if len(self._sizes) != len(self.slots):
            self._sizes = {slot.offset: slot.size for slot in self.slots}
        result = Register(SGPR, (self._sizes[offset] + 3) // 4)
        self._append(Instruction(KERNARG, [result], [], {"offset": offset}))
        return result

    def live_in(self, file: File, number: int, width: int = 1) -> Register:
        """What physical registers hold on entry."""
        result = Register(file, width, number)
        self._append(Instruction(LIVE_IN, [result], []))
        return result

    def active_lanes(self) -> Register:
        """`exec`, as an operand of the next instruction: the lanes that run the body or arm in which that stands."""
        return self.live_in(SGPR, EXEC, self.target.mask_words)

    def allocate_lds(self, size: int, alignment: int) -> int:
        """The address of `size` more bytes of LDS."""
        address = -(-self.lds_size // alignment) * alignment
        self.lds_size = address + size
        if self.lds_size > self.target.lds_limit:
            need = f"@{self.name} needs {self.lds_size} bytes of LDS with these {size}"
            raise UnsupportedError(f"{need}, but a workgroup on {self.target} has {self.target.lds_limit}", self.place)
        return address

    def workitem_ids(self, last_dimension: int) -> Register:
        """The ids in 10 bits each, x lowest. The bits above the last dimension that anyone asks for are 0."""
        self.last_workitem_id = max(self.last_workitem_id, last_dimension)
        return self.live_in(VGPR, 0)

    def workgroup_id(self, dimension: int) -> Register:
        """The id in x, y or z (0, 1 or 2), in an SGPR."""
        self.workgroup_ids.add(dimension)
        result = Register(SGPR)
        self._append(Instruction(LIVE_IN, [result], [], {"workgroup_id": dimension}))
        return result

    def _append(self, instruction: Instruction) -> None:
        instruction.place = self.place
        if self.comments:
            instruction.comments = tuple(self.comments)
            self.comments.clear()
        self.instructions.append(instruction)
