"""Why is my kernel this slow? Its cycles, loops, occupancy and bank conflicts, and what a promise would save."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target as Output

from ...amdgpu.assembly import register_count, vector_register_count
from ...amdgpu.isa.opcodes import Unit
from ...amdgpu.machine import AGPR, SGPR, VGPR, MachineKernel
from ...amdgpu.occupancy import allowed_waves
from ...amdgpu.passes import finished_kernels
from ...core.errors import Place, shorten
from ...graph.infix import infix
from ...graph.lift import kernels, lift_launch, required_kernels
from ...ops import KernelOp
from ...ops.parsing import as_module
from ..compile import CompilePass
from .banks import Conflicts, bank_conflicts
from .hints import compile_copy, hints, issue_cycles
from .loops import trips
from .wording import WIDEST_LINE, counted, source_line, whole_line

_UNITS = {
    Unit.VALU: "vector ALU",
    Unit.SALU: "scalar ALU",
    Unit.VMEM: "vector memory",
    Unit.SMEM: "scalar memory",
    Unit.LDS: "LDS and lane exchange",
    Unit.CONTROL: "waits and branches",
}
_LINES_SHOWN = 5


def explain(source: str | ModuleOp, target: str, *, hoist: bool = True, preload: bool = False) -> str:
    """The report on each kernel of MLIR text or of a module, compiled as `compile` would."""
    compiler = CompilePass(target, hoist, preload)
    sections = []
    for op in required_kernels(as_module(source), "report on"):
        compiled, kernel = compile_copy(op, compiler)
        conflicts = bank_conflicts(op, kernel.target, hoist)
        sections.append([*_describe(compiled, kernel, conflicts), *hints(op, compiler, kernel)])
    return _joined(sections)


def _joined(sections: list[list[str]]) -> str:
    return "\n".join("".join(f"{_printable(line)}\n" for line in lines) for lines in sections)


def _printable(line: str) -> str:
    return "".join(c if c.isprintable() else " " for c in line).rstrip()


def _describe(op: KernelOp, kernel: MachineKernel, conflicts: Conflicts | None = None) -> Iterator[str]:
    costs = list(issue_cycles(kernel))
    by_unit: Counter[Unit] = Counter()
    by_line: Counter[Place | None] = Counter()
    for instruction, cycles in costs:
        by_unit[instruction.opcode.unit] += cycles
        if instruction.place is not None:
            by_line[whole_line(instruction.place)] += cycles
    total, instructions = counted(by_unit.total(), "modelled cycle"), counted(len(costs), "instruction")
    yield f"@{kernel.name} on {kernel.target.name}: {total} in {instructions}"
    yield from (f"  {by_unit[unit]:5}  {name}" for unit, name in _UNITS.items() if by_unit[unit])
    yield from _occupancy(kernel)
    yield from _loops(kernel, conflicts or {})
    if kernel.lds_size and conflicts is not None:
        yield from _conflicts(conflicts)

    hoisted = {name: value for name, value in lift_launch(op).arguments.items() if value.op != "command_arg"}
    yield f"kernel arguments: {kernel.kernarg_size} bytes; the host computes {len(hoisted)} of {len(kernel.slots)}"
    yield from (f"  {name} = {shorten(infix(value), 3 * WIDEST_LINE)}" for name, value in hoisted.items())

    if by_line:
        yield "costliest source lines, in cycles:"
    yield from (f"  {cycles:5}  {source_line(place)}" for place, cycles in by_line.most_common(_LINES_SHOWN))


def _occupancy(kernel: MachineKernel) -> Iterator[str]:
    vgprs, agprs, sgprs = (register_count(kernel, file) for file in (VGPR, AGPR, SGPR))
    allowed, most = allowed_waves(kernel, vector_register_count(vgprs, agprs), sgprs), kernel.target.waves_per_simd
    registers = counted(vgprs, "VGPR") + f", {counted(agprs, 'AGPR')}" * bool(agprs) + f" and {counted(sgprs, 'SGPR')}"
    by_registers = min(waves for resource, waves in allowed.items() if resource != "LDS")
    yield f"registers: {registers}, which allow {by_registers} of {most} waves a SIMD"
    if kernel.lds_size:
        yield f"LDS: {kernel.lds_size} bytes, which allow {min(allowed['LDS'], most)} of {most} waves a SIMD"
    if (waves := min(allowed.values())) < allowed["the hardware"]:
        limits = " and ".join(resource for resource in allowed if allowed[resource] == waves)
        yield f"occupancy: held down to {counted(waves, 'wave')} a SIMD by {limits}"


def _loops(kernel: MachineKernel, conflicts: Conflicts) -> Iterator[str]:
    found = list(trips(kernel, conflicts))
    if found:
        yield "loops, in modelled clocks for a trip of one workgroup:"
    for trip in found:
        indent = "  " * trip.depth
        yield f"  {trip.clocks:5}  {indent}{source_line(trip.place)}"
        yield f"         {indent}{trip.contents}; {trip.bound}"


def _conflicts(conflicts: Conflicts) -> Iterator[str]:
    slowed = sorted((item for item in conflicts.items() if item[1] != 1), key=lambda item: -(item[1] or 0))
    yield "LDS bank conflicts, as times the clocks of an access with none:" if slowed else "no LDS bank conflicts"
    for place, factor in slowed:
        yield f"  {'?' if factor is None else f'{factor:.3g}':>5}  {source_line(place)}"


@dataclass(frozen=True)
class ReportOutput(Output):
    """Each kernel's cycles, loops, occupancy and hoisted values.

    With a `target` it compiles the kernels itself, and adds bank conflicts and hints. With none, they must be compiled
    already.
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
