"""Fragments: a function over registers, compiled to bare instructions for pasting into other assembly."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target as Output

from ..amdgpu import machine
from ..amdgpu.arguments import slots_of
from ..amdgpu.assembly import comment_lines, print_instructions
from ..amdgpu.isa.opcodes import Trait, Unit
from ..amdgpu.isa.syntax import register_name
from ..amdgpu.legalize.operands import alignment
from ..amdgpu.machine import (
    KERNARG,
    LIVE_IN,
    LIVE_OUT,
    SGPR,
    TUPLE,
    VCC,
    File,
    Instruction,
    Operand,
    Register,
    Slot,
)
from ..amdgpu.select.conversion import select_into
from ..amdgpu.select.selector import Selector, selects
from ..amdgpu.stages import finish
from ..core.datatypes import I1, SI32, UI32
from ..core.errors import Error, Place, UnsupportedError
from ..core.operators import Level
from ..core.targets import Target, find_target
from ..graph.body import LARGEST_WORKGROUP, Body, Launch
from ..graph.expr import Expr, node
from ..graph.infix import infix
from ..graph.lift import Lifter
from ..graph.nodes import Foreign, InRegister
from ..ops.lookup import find_function
from ..ops.parsing import as_module
from ..ops.places import place_of
from ..rewrites.data_flow_tag_propagation import without_tags
from ..rewrites.optimize.steps import steps
from .compiled import CompiledKernel
from .host.packer import Arguments
from .loading import load
from .register_names import RegisterNames

_NEEDS_A_KERNEL = {
    **dict.fromkeys(
        ("workitem_id", "workgroup_id", "workgroups", "kernel_arg", "load_kernarg", "define_arg"),
        "use rrexpr.register or rrexpr.command_arg",
    ),
    "alloc_lds": "pass the address of your own LDS in an rrexpr.register",
    "barrier": "put the barrier in your own code, between two fragments",
    "workgroup_reduce": "it would need LDS, and the size of the workgroup",
}
"""What a fragment cannot hold, with advice."""

_SPEND_REGISTERS = ("versions", "promote", "unroll", "prefetch")
"""These steps trade registers for time, and a fragment has only the few that its caller can spare."""

_Place = tuple[File, int]
"""One physical register."""


class Fragment:
    """Instructions that can be pasted more than once, and what the code around them must know."""

    def __init__(self, assembly: str, clobbers: Iterable[str], launch: Launch, arguments: dict[str, str]) -> None:
        self.assembly = assembly
        self.clobbers = tuple(clobbers)
        """What it overwrites beside its results: free registers one by one, `vcc` and `scc`."""
        self.arguments = arguments
        """With no kernarg pointer, the SGPRs in which the caller must put each kernel argument."""
        self.offsets = dict(sorted(launch.offsets.items(), key=lambda item: item[1]))
        """Where each kernel argument lies in what `pack` gives."""
        self.definitions = {name: infix(launch.arguments[name]) for name in self.offsets}
        """What the host computes for each kernel argument."""
        self.kernarg_size = launch.kernarg_size
        self._launch, self._host = launch, CompiledKernel(launch)

    def pack(self, args: Arguments) -> bytes:
        """The `kernarg_size` bytes of its kernel arguments, which belong at its `kernarg_offset`."""
        return self._host.pack(args)

    def c_header(self) -> str:
        """C and C++ functions that check and pack its arguments, as `pack` does."""
        from .host.c_header import c_header

        return c_header([self._launch], with_grids=False)


def compile_fragment(
    source: str | ModuleOp,
    function: str,
    target: str,
    *,
    results: Sequence[str],
    free: Sequence[str] = (),
    kernarg: str | None = None,
    kernarg_offset: int = 0,
    hoist: bool = True,
    symbols: Mapping[str, int] | None = None,
) -> Fragment:
    """Compiles `func.func @function`, whose leaves are `rrexpr.register`s and command arguments.

    Its values go to the registers that `results` names, and it may overwrite those that `free` lists.
    What the host computes is loaded from `kernarg_offset` bytes after the pointer in the SGPRs `kernarg`.
    With no such pointer it is expected in some of the free SGPRs, which the fragment's `arguments` names.
    With `hoist=False` the host computes nothing. `symbols` has the numbers behind names such as `v[vgprTmp+1]`.
    """
    if not isinstance(hoist, bool):
        raise Error(f"hoist must be True or False, not {hoist!r}")
    gpu = find_target(target)
    names = RegisterNames(gpu, symbols or {})
    outputs, scratch = names.listed("results", results), names.listed("free", free)
    pointer = None if kernarg is None else _kernarg_pointer(kernarg, names)
    body = _lift(as_module(source), function)
    launch = body.kernel
    assert launch is not None
    inputs = _take_inputs(body, names)
    _check_apart(outputs, scratch, [*inputs, pointer] if pointer else inputs, launch.place)
    _fit_results(body, outputs, gpu)
    for step in steps(gpu, hoist):
        if step.name not in _SPEND_REGISTERS:
            step.run(body)
    _check_uniform(body, outputs)

    last_offset = gpu.scalar_offsets.stop - launch.kernarg_size
    if type(kernarg_offset) is not int or kernarg_offset not in range(0, last_offset, 4):
        raise Error(f"kernarg_offset must be a multiple of 4 from 0 to below {last_offset}, not {kernarg_offset!r}")
    kernel = machine.MachineKernel(function, gpu, launch.workgroup_size, slots_of(launch), place=launch.place)
    results_words = {word for register in outputs for word in _places(register)}
    spare = {word for register in scratch for word in _places(register)} - results_words
    homes = _take_argument_registers(kernel, spare) if pointer is None else {}
    usable = {file: sorted(number for other, number in spare | results_words if other is file) for file in File}
    # Selection must know that no launch has set any register, and that other code has written memory.
    keeps_vcc = any(VCC in register.locations() or VCC + 1 in register.locations() for register in inputs)
    kernel.surroundings = machine.Surroundings(usable, pointer.first if pointer else None, kernarg_offset, keeps_vcc)
    _deliver(select_into(kernel, body), outputs)
    if pointer is None:
        _read_arguments_from(homes, kernel)
    finish(kernel)
    arguments = {slot.name: names.spelled(register_name(home)) for slot, home in homes.items()}
    lines = print_instructions(kernel).text.splitlines(keepends=True)
    assembly = "".join(line if line.startswith("\t;") else names.spelled(line) for line in lines)
    return Fragment(assembly, map(names.spelled, _clobbers(kernel, spare, keeps_vcc)), launch, arguments)


def _places(register: Register) -> list[_Place]:
    return [(register.file, register.first + word) for word in range(register.width)]


def _take_inputs(body: Body, names: RegisterNames) -> list[Register]:
    """Leaves each `rrexpr.register` with a plain name."""
    leaves = [expr for expr in body.notes if isinstance(expr, InRegister)]
    inputs = {leaf: names.input(leaf.register, body.place(leaf)) for leaf in leaves}
    renamed: dict[Expr, Expr] = {
        leaf: node(leaf.op, leaf.type, (), (register_name(register), leaf.range)) for leaf, register in inputs.items()
    }
    body.map(renamed.get)
    return list(inputs.values())


def _kernarg_pointer(name: str, names: RegisterNames) -> Register:
    [pointer] = names.listed("kernarg", [name])
    if pointer.file is not SGPR or pointer.width != 2 or pointer.first % 2:
        raise Error(f"kernarg must be an aligned pair of SGPRs such as s[0:1], not {name}")
    return pointer


def _lift(module: ModuleOp, function: str) -> Body:
    if not isinstance(function, str):
        raise Error(f"a fragment is chosen by the name of a func.func, not by {function!r}")
    block = find_function(module, function)
    if owner := block.parent_op():
        block = without_tags(owner).regions[0].block
    place = place_of(block.parent_op())
    if block.args:
        raise Error(f"@{function} has parameters; a fragment reads rrexpr.register and rrexpr.command_arg", place)
    body = Lifter(Launch(function, (LARGEST_WORKGROUP, 1, 1), place=place), into_regions=True).block(block)
    for expr in body.nodes():
        if expr.op in _NEEDS_A_KERNEL:
            message = f"rrexpr.{expr.op} has no value in a fragment; {_NEEDS_A_KERNEL[expr.op]}"
            raise UnsupportedError(message, body.place(expr))
        if isinstance(expr, Foreign) and expr.operation.name != "func.return":
            allowed = "a fragment may hold only rrexpr operations, scf.if and scf.while"
            message = f"{expr.operation.name} cannot be compiled: {allowed}"
            raise UnsupportedError(message, body.place(expr))
    return body


def _check_apart(outputs: list[Register], free: list[Register], inputs: list[Register], place: Place | None) -> None:
    kept = {word for register in inputs for word in _places(register)}
    for what, registers in (("a result", outputs), ("free", free)):
        for file, number in (word for register in registers for word in _places(register) if word in kept):
            raise Error(f"{file}{number} cannot be {what}: it is an input, and a fragment keeps its inputs", place)
    written = [word for register in outputs for word in _places(register)]
    if len(set(written)) < len(written):
        raise Error("the results overlap each other", place)


def _fit_results(body: Body, outputs: list[Register], target: Target) -> None:
    """Makes the `func.return` read one value for each output, as wide as its registers."""
    root = _return_of(body)
    by_value = dict(zip(root.ssa_operands, root.args))
    returned = [by_value[operand] for operand in root.operation.operands]
    if len(returned) != len(outputs):
        message = f"results names {len(outputs)} registers, but {len(returned)} values are returned"
        raise Error(message, body.place(root))
    values = []
    for value, register in zip(returned, outputs):
        t, is_mask = value.type, _is_mask(value, register)
        words = target.mask_words if is_mask else t.words
        if register.width != words:
            message = f"{register_name(register)} cannot hold {t} on {target.name}: that takes {words} registers"
            raise Error(message, body.place(root))
        is_narrow = t.is_integer and t.bits < 32 and not is_mask
        values.append(value.convert(SI32 if t.is_signed else UI32) if is_narrow else value)
    body.replace({root: root.with_args(values)})


def _return_of(body: Body) -> Foreign:
    root = body.roots[-1]
    assert isinstance(root, Foreign)
    return root


def _is_mask(value: Expr, register: Register) -> bool:
    return value.type is I1 and register.file is SGPR


def _check_uniform(body: Body, outputs: list[Register]) -> None:
    """It comes after the optimiser, which finds out whether what a loop carries is uniform."""
    for value, register in zip(_return_of(body).args, outputs):
        if register.file is SGPR and value.level > Level.UNIFORM and not _is_mask(value, register):
            advice = "put it in VGPRs, or promise that it does not with rrexpr.to_scalar"
            raise Error(f"the value for {register_name(register)} differs between lanes; {advice}", body.place(value))


@selects("any", "foreign")
def _return(selector: Selector, root: Expr) -> None:
    """The `func.return` is no instruction: `_deliver` moves its values."""


def _deliver(selector: Selector, outputs: list[Register]) -> None:
    kernel = selector.kernel
    for value, register in zip(_return_of(selector.body).args, outputs):
        parts: list[Operand] = list(selector.words(value))
        kernel.instructions.append(Instruction(TUPLE, [register], parts, place=kernel.place))
    kernel.instructions.append(Instruction(LIVE_OUT, [], list(outputs), place=kernel.place))


def _take_argument_registers(kernel: machine.MachineKernel, spare: set[_Place]) -> dict[Slot, Register]:
    """Gives each kernel argument SGPRs of its own, which are no longer spare."""
    homes: dict[Slot, Register] = {}
    for slot in sorted(kernel.slots, key=lambda slot: slot.offset):
        width = (slot.size + 3) // 4
        candidates = (Register(SGPR, width, number) for number in range(kernel.target.sgprs))
        aligned = (home for home in candidates if home.first % alignment(home, kernel.target) == 0)
        home = next((home for home in aligned if spare.issuperset(_places(home))), None)
        if home is None:
            advice = "list more of them, or give a kernarg pointer"
            raise Error(f"the free SGPRs cannot hold the argument '{slot.name}'; {advice}", kernel.place)
        homes[slot] = home
        spare.difference_update(_places(home))
    return homes


def _read_arguments_from(homes: dict[Slot, Register], kernel: machine.MachineKernel) -> None:
    first_sgprs = {slot.offset: home.first for slot, home in homes.items()}
    for read in kernel.instructions:
        if read.opcode is KERNARG:
            read.results[0].number = first_sgprs[read.number("offset")]
            read.opcode, read.modifiers = LIVE_IN, {}


def _clobbers(kernel: machine.MachineKernel, spare: Iterable[_Place], keeps_vcc: bool) -> Iterator[str]:
    code = [instruction for instruction in kernel.instructions if instruction.opcode.unit is not Unit.PSEUDO]
    written = {place for instruction in code for result in instruction.results for place in _places(result)}
    yield from (f"{file}{number}" for file, number in sorted(written.intersection(spare)))
    if (SGPR, VCC) in written and not keeps_vcc:
        yield "vcc"
    if any(instruction.opcode.has(Trait.WRITES_SCC) for instruction in code):
        yield "scc"


@dataclass(frozen=True)
class FragmentOutput(Output):
    """The bare instructions of one function, after comments on what they need and overwrite."""

    name = "amdgpu-fragment"

    function: str
    target: str
    results: tuple[str, ...] = ()
    free: tuple[str, ...] = ()
    kernarg: str | None = None
    kernarg_offset: int = 0
    hoist: bool = True
    symbols: tuple[str, ...] = ()

    def compile(self, module: ModuleOp) -> Fragment:
        settings = [re.fullmatch(r"(\w+)=([0-9]{1,3})", setting) for setting in self.symbols]
        if None in settings:
            raise Error(f'each of symbols must be like "vgprTmp=10", but they are {", ".join(self.symbols)}')
        options = asdict(self)
        options["symbols"] = {setting[1]: int(setting[2]) for setting in settings if setting}
        return compile_fragment(module, **options)

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        fragment = self.compile(module)
        notes = [f"clobbers: {', '.join(fragment.clobbers) or 'nothing'}"]
        for name, offset in fragment.offsets.items():
            home = fragment.arguments.get(name) or f"kernarg offset {self.kernarg_offset + offset}"
            notes.append(f"needs in {home}: {fragment.definitions[name]}")
        output.writelines(f"{line}\n" for note in notes for line in comment_lines(note))
        output.write(fragment.assembly)


@dataclass(frozen=True)
class CHeaderOutput(FragmentOutput):
    """C and C++ functions that check and pack each compiled kernel's arguments, and compute its grid.

    With the options of `amdgpu-fragment`, those that pack that fragment's arguments.
    """

    name = "c-header"

    function: str = ""
    target: str = ""

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        if self.target and not self.function:
            raise Error("the options of c-header are for a fragment, so it needs function=NAME too")
        output.write((self.compile(module) if self.function else load(module)).c_header())
