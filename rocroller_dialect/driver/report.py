"""Why is my kernel this long? Its cycles, registers and hoisted values, and what a promise would save."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, Any, NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target as Output

from ..amdgpu import machine
from ..amdgpu.assembly import register_count
from ..amdgpu.isa.opcodes import OPCODES, Unit
from ..amdgpu.machine import SGPR, VGPR, Instruction, issues
from ..amdgpu.passes import finished_kernels
from ..core.datatypes import Kind
from ..core.errors import Error, Place, shorten
from ..core.targets import Feature
from ..graph.body import LARGEST_GRID
from ..graph.infix import infix
from ..graph.lift import kernels, lift_kernel, lift_launch
from ..ops import OPERATIONS, KernelOp
from ..ops.parsing import as_module
from .compile import CompilePass

_UNITS = {
    Unit.VALU: "vector ALU",
    Unit.SALU: "scalar ALU",
    Unit.VMEM: "vector memory",
    Unit.SMEM: "scalar memory",
    Unit.LDS: "lane exchange",
    Unit.CONTROL: "waits and branches",
}
_LINES_SHOWN = 5
_WIDEST_LINE = 100
_MOST_WORK = 20_000
"""Each hint compiles the kernel again. They stop when that has taken this many operations."""
_TRIED_RANGE = (1, 65536)
_TRIED_GRID = (65536, 65536, 65536)


def explain(source: str | ModuleOp, target: str, *, hoist: bool = True, preload: bool = False) -> str:
    """The report on each kernel of MLIR text or of a module, compiled as `compile` would."""
    compiler = CompilePass(target, hoist, preload)
    found = list(kernels(as_module(source)))
    if not found:
        raise Error("there is no rrexpr.kernel to report on")
    sections = []
    for op in found:
        compiled, kernel = _compile(op, compiler)
        sections.append([*_describe(compiled, kernel), *_hints(op, compiler, kernel)])
    return _joined(sections)


def _joined(sections: list[list[str]]) -> str:
    return "\n".join("".join(f"{_printable(line)}\n" for line in lines) for lines in sections)


def _printable(line: str) -> str:
    return "".join(c if c.isprintable() else " " for c in line).rstrip()


def _compile(
    op: KernelOp, compiler: CompilePass, change: Callable[[KernelOp], None] | None = None
) -> tuple[KernelOp, machine.MachineKernel]:
    copy = op.clone()
    if change is not None:
        change(copy)
    module = ModuleOp([copy])
    compiler.apply(Context(), module)
    return copy, finished_kernels(module)[0]


def _costs(kernel: machine.MachineKernel) -> Iterator[tuple[Instruction, int]]:
    """The modelled issue cycles of each instruction or pair. Hints cost none."""
    for instruction, *_ in issues(kernel.instructions):
        opcode = instruction.opcode
        if opcode.mnemonic == "s_nop":
            assert isinstance(instruction.operands[0], int)
            yield instruction, instruction.operands[0] + 1
        elif opcode.unit is not Unit.PSEUDO and opcode.mnemonic != "s_delay_alu":
            yield instruction, opcode.cycles(kernel.target)
    yield Instruction(OPCODES["s_endpgm"], [], []), 1


def _cycles(kernel: machine.MachineKernel) -> int:
    return sum(cycles for _, cycles in _costs(kernel))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _describe(op: KernelOp, kernel: machine.MachineKernel) -> Iterator[str]:
    target, costs = kernel.target, list(_costs(kernel))
    by_unit: Counter[Unit] = Counter()
    by_line: Counter[Place] = Counter()
    for instruction, cycles in costs:
        by_unit[instruction.opcode.unit] += cycles
        if instruction.place is not None:
            by_line[instruction.place] += cycles
    total, instructions = _count(by_unit.total(), "modelled cycle"), _count(len(costs), "instruction")
    yield f"@{kernel.name} on {target.name}: {total} in {instructions}"
    yield from (f"  {by_unit[unit]:5}  {name}" for unit, name in _UNITS.items() if by_unit[unit])

    vgprs, sgprs = register_count(kernel, VGPR), register_count(kernel, SGPR)
    waves = f"{target.occupancy(vgprs)} of {target.waves_per_simd} waves a SIMD"
    yield f"registers: {_count(vgprs, 'VGPR')} and {_count(sgprs, 'SGPR')}, which allow {waves}"

    hoisted = {name: value for name, value in lift_launch(op).arguments.items() if value.op != "command_arg"}
    yield f"kernel arguments: {kernel.kernarg_size} bytes; the host computes {len(hoisted)} of {len(kernel.slots)}"
    yield from (f"  {name} = {shorten(infix(value), 3 * _WIDEST_LINE)}" for name, value in hoisted.items())

    if by_line:
        yield "costliest source lines, in cycles:"
    for place, cycles in by_line.most_common(_LINES_SHOWN):
        yield f"  {cycles:5}  {place.file}:{place.line}  {shorten(place.text.strip(), _WIDEST_LINE)}"


class _Trial(NamedTuple):
    advice: str
    compiler: CompilePass
    change: Callable[[KernelOp], None] | None = None


def _hints(op: KernelOp, compiler: CompilePass, kernel: machine.MachineKernel) -> Iterator[str]:
    trials = list(_trials(op, compiler, kernel))
    affordable = trials[: _MOST_WORK // sum(1 for _ in op.walk())]
    savings = []
    for advice, trial_compiler, change in affordable:
        try:
            savings.append((_cycles(kernel) - _cycles(_compile(op, trial_compiler, change)[1]), advice))
        except Error:  # Such as a promise that leaves too few registers.
            continue
    useful = sorted((saving for saving in savings if saving[0] > 0), key=lambda saving: -saving[0])
    tried = f"{len(affordable)} of {len(trials)} changes tried, each alone"
    yield f"hints ({tried}):" if useful else f"no hints ({tried})"
    yield from (f"  {advice} would save {_count(saved, 'cycle')}" for saved, advice in useful)


def _trials(op: KernelOp, compiler: CompilePass, kernel: machine.MachineKernel) -> Iterator[_Trial]:
    launch = lift_kernel(op).kernel
    assert launch is not None
    arguments = launch.signature
    if not compiler.hoist:
        yield _Trial("hoisting", replace(compiler, hoist=True))
    if not compiler.preload and kernel.target.has(Feature.KERNARG_PRELOAD):
        yield _Trial("kernarg preload", replace(compiler, preload=True))
    is_unbounded = op.max_workgroups == (LARGEST_GRID,) * 3
    if is_unbounded:
        yield _Trial(f"max_workgroups {list(_TRIED_GRID)}", compiler, _bound_grid)
    pointers = [name for name, e in arguments.items() if e.type.is_pointer and not e.attrs[_NOALIAS]]
    if len(pointers) > 1:
        yield _Trial("noalias on every pointer", compiler, partial(_promise, pointers, _NOALIAS, True))
    integers = {name: e for name, e in arguments.items() if e.type.kind in Kind.INT and e.type.bits >= 32}
    unranged = [
        name for name, e in integers.items() if e.attrs[_RANGE] is None and e.attrs[_MULTIPLE] <= _TRIED_RANGE[1]
    ]
    if len(unranged) + is_unbounded > 1:

        def bound_all(copy: KernelOp) -> None:
            _promise(unranged, _RANGE, _TRIED_RANGE, copy)
            if is_unbounded:
                _bound_grid(copy)

        what = "every integer that has none" + " and on the grid" * is_unbounded
        yield _Trial(f"a range such as {list(_TRIED_RANGE)} on {what}", compiler, bound_all)
    for name in unranged:
        advice = f"a range such as {list(_TRIED_RANGE)} on {name!r}"
        yield _Trial(advice, compiler, partial(_promise, [name], _RANGE, _TRIED_RANGE))
    for name, e in integers.items():
        if e.attrs[_MULTIPLE] == 1 and e.high - e.low >= 4:
            yield _Trial(f"multiple_of 4 on {name!r}", compiler, partial(_promise, [name], _MULTIPLE, 4))


# The positions of a `command_arg`'s promises among its attributes.
_RANGE, _MULTIPLE, _NOALIAS = 1, 2, 3


def _promise(names: list[str], position: int, value: Any, op: KernelOp) -> None:
    for declaration in op.expressions():
        if declaration.OPERATOR.name == "command_arg" and declaration.attrs[0] in names:
            attrs = list(declaration.attrs)
            attrs[position] = value
            declaration.properties = OPERATIONS["command_arg"].of((), declaration.type, attrs).properties


def _bound_grid(op: KernelOp) -> None:
    op.properties = KernelOp.of(op.sym_name, op.workgroup_size, _TRIED_GRID).properties


@dataclass(frozen=True)
class ReportOutput(Output):
    """Each kernel's cycles, registers and hoisted values.

    With a `target` it compiles the kernels itself, and adds hints. With none, they must be compiled already.
    """

    name = "report"

    target: str | None = None
    hoist: bool = True
    preload: bool = False

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        if self.target is not None:
            output.write(explain(module, self.target, hoist=self.hoist, preload=self.preload))
        else:
            pairs = zip(kernels(module), finished_kernels(module))
            output.write(_joined([list(_describe(op, kernel)) for op, kernel in pairs]))
