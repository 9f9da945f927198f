"""Selection and each stage after it as an xDSL pass, and the `amdgpu-asm` output."""

from dataclasses import dataclass
from typing import IO, ClassVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.utils.target import Target

from ..core.errors import Error
from ..core.targets import find_target
from ..graph.body import Body, Launch
from ..graph.lift import kernels, lift_kernel, lift_launch
from ..graph.write import write_launch
from ..ops import KernelOp
from ..rewrites.data_flow_tag_propagation import without_tags
from ..rewrites.optimize.hoist import pass_arguments
from ..rewrites.optimize.steps import resolve
from ..rewrites.replace_kernel_args import replace_kernel_args
from .arguments import has_loaded_arguments, preload_arguments
from .assembly import Listing, print_module
from .constant_arguments import pool_constants
from .dialect.bridge import read_instructions, write_instructions
from .dialect.verify import Progress, unfinished
from .machine import LIVE_IN, MachineKernel
from .select.conversion import check_operations, select_kernel
from .stages import STAGES


def _pass_name(progress: Progress) -> str:
    return "rrgpu-" + progress.name.lower().replace("_", "-")


def _read(op: KernelOp, progress: Progress) -> MachineKernel:
    """The kernel, which must have come this far, and not so far that the stage would break it."""
    kernel = read_instructions(op)
    if first := min(unfinished(kernel), key=lambda item: item[0], default=None):
        needed, instruction, reason = first
        if needed < progress:
            raise Error(f"rrgpu.{instruction.opcode} {reason}; run {_pass_name(needed)} first", instruction.place)
    for instruction in kernel.instructions if progress < Progress.INSERT_WAITS else ():
        if instruction.opcode is LIVE_IN:
            continue
        is_placed = any(result.number is not None and not result.is_exec for result in instruction.results)
        if is_placed or (progress < Progress.ALLOCATE_REGISTERS and (instruction.writes_exec or instruction.paired)):
            state = "has its registers" if is_placed else "is scheduled"
            raise Error(
                f"it is too late for {_pass_name(progress)}: rrgpu.{instruction.opcode} {state}", instruction.place
            )
    return kernel


def _run(stage: str, kernel: MachineKernel) -> None:
    for step in STAGES[stage]:
        step(kernel)


def _declare_signature(body: Body, launch: Launch) -> None:
    """The comments on command arguments head the assembly, even once they have moved to the launch region."""
    body.declared = list(launch.signature.values())
    body.notes = {arg: launch.notes[arg] for arg in body.declared if arg in launch.notes} | body.notes


@dataclass(frozen=True)
class ConvertToRrgpu(ModulePass):
    """Selects the instructions of each kernel for `target`, in virtual registers.

    It optimises only locally. A command argument that the body still reads becomes a kernel argument.
    """

    name = "convert-rrexpr-to-rrgpu"

    target: str

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target = find_target(self.target)
        for kernel_op in list(kernels(op)):
            body = lift_kernel(without_tags(kernel_op))
            assert body.kernel is not None
            check_operations(body)
            _declare_signature(body, body.kernel)
            resolve(body, target)
            pass_arguments(body, only_used=True)
            replace_kernel_args(body)
            machine = select_kernel(body, target)
            write_launch(body.kernel, kernel_op, {})
            write_instructions(machine, kernel_op)


class ConstantArguments(ModulePass):
    """Makes kernel arguments of the constants that no instruction can hold, where a load costs less than moves."""

    name = "rrgpu-constant-arguments"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for kernel_op in kernels(op):
            kernel, launch = _read(kernel_op, Progress.LOAD_ARGUMENTS), lift_launch(kernel_op)
            pool_constants(kernel, launch)
            write_launch(launch, kernel_op, {})
            write_instructions(kernel, kernel_op)


class PreloadArguments(ModulePass):
    """Has the first kernel arguments arrive in SGPRs, on targets that can do that. It comes before they are loaded."""

    name = "rrgpu-preload-arguments"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for kernel_op in kernels(op):
            kernel = _read(kernel_op, Progress.LOAD_ARGUMENTS)
            if has_loaded_arguments(kernel):
                raise Error(f"it is too late for {self.name}: run it before rrgpu-load-arguments", kernel.place)
            preload_arguments(kernel)
            write_instructions(kernel, kernel_op)


class _StagePass(ModulePass):
    NEEDS: ClassVar[Progress]

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for kernel_op in kernels(op):
            kernel = _read(kernel_op, self.NEEDS)
            _run(self.name.removeprefix("rrgpu-"), kernel)
            write_instructions(kernel, kernel_op)


class LoadArguments(_StagePass):
    """Merges the reads of kernel arguments into the fewest scalar loads, and finds the workgroup ids."""

    name = "rrgpu-load-arguments"
    NEEDS = Progress.LOAD_ARGUMENTS


class Legalize(_StagePass):
    """Merges equal instructions, and commutes or moves the operands that an instruction cannot encode."""

    name = "rrgpu-legalize"
    NEEDS = Progress.LEGALIZE


class Schedule(_StagePass):
    """Moves loads ahead, turns guards into writes of `exec`, and fills wait states with work."""

    name = "rrgpu-schedule"
    NEEDS = Progress.SCHEDULE


class AllocateRegisters(_StagePass):
    """Gives each value its registers, with aligned tuples and few moves."""

    name = "rrgpu-allocate-registers"
    NEEDS = Progress.ALLOCATE_REGISTERS


class InsertWaits(_StagePass):
    """Waits for loads before their registers are used."""

    name = "rrgpu-insert-waits"
    NEEDS = Progress.INSERT_WAITS


class PadHazards(_StagePass):
    """Adds the `s_nop` that gfx9 needs, or gfx12's `s_wait_alu` and `s_delay_alu`."""

    name = "rrgpu-pad-hazards"
    NEEDS = Progress.INSERT_WAITS


def finished_kernels(module: ModuleOp) -> list[MachineKernel]:
    """The kernels of a compiled module. Any wait or wait state that a hand-made pipeline left out is added."""
    finished = [_read(op, Progress.INSERT_WAITS) for op in kernels(module)]
    if not finished:
        raise Error("the module has no rrexpr.kernel")
    for kernel in finished:
        _run("insert-waits", kernel)
        _run("pad-hazards", kernel)
    return finished


def module_assembly(module: ModuleOp, source_lines: bool = False) -> Listing:
    """The code object of a compiled module."""
    return print_module(finished_kernels(module), source_lines)


@dataclass(frozen=True)
class AssemblyTarget(Target):
    """A whole code object, as `llvm-mc` assembles it.

    With `source_lines=true`, comments show the line of the source that each instruction comes from.
    """

    name = "amdgpu-asm"

    source_lines: bool = False

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        output.write(module_assembly(module, self.source_lines).text)
