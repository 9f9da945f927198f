"""`rr-compile` and `compile()`: from kernels to finished instructions."""

from collections.abc import Iterator
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ..amdgpu import machine
from ..amdgpu.arguments import MOST_PRELOADED
from ..amdgpu.assembly import print_module
from ..amdgpu.constant_arguments import pool_constants
from ..amdgpu.select.conversion import check_operations, select_kernel
from ..amdgpu.stages import finish
from ..core.errors import Error
from ..core.targets import Feature, Target, find_target
from ..graph.body import Launch
from ..graph.lift import kernels, lift_kernel
from ..graph.write import write_launch
from ..ops import KernelOp
from ..ops.parsing import as_module
from ..rewrites.optimize.steps import optimize
from .compiled import Compiled


def _compile_kernels(
    module: ModuleOp, target: Target, hoist: bool, preload: bool
) -> Iterator[tuple[KernelOp, Launch, machine.MachineKernel]]:
    found = list(kernels(module))
    if not found:
        raise Error("there is no rrexpr.kernel to compile")
    if preload and not target.has(Feature.KERNARG_PRELOAD):
        raise Error(f"{target} cannot preload kernel arguments")
    for op in found:
        body = lift_kernel(op)
        assert body.kernel is not None
        check_operations(body)
        optimize(body, target, hoist)
        instructions = select_kernel(body, target)
        if hoist:
            pool_constants(instructions, body.kernel)
        if preload:
            instructions.preload = min(body.kernel.kernarg_size // 4, MOST_PRELOADED)
        finish(instructions)
        yield op, body.kernel, instructions


def compile(source: str | ModuleOp, target: str, *, hoist: bool = True, preload: bool = False) -> Compiled:
    """Compiles every kernel of MLIR text, or of a module, which is left unchanged.

    With `hoist=False` each command argument is one kernel argument, and the host computes nothing.
    With `preload=True` the first kernel arguments arrive in SGPRs, on targets that can do that.
    """
    if not (isinstance(hoist, bool) and isinstance(preload, bool)):
        raise Error(f"hoist and preload must be True or False, not {hoist!r} and {preload!r}")
    return CompilePass(target, hoist, preload).compile(as_module(source))


@dataclass(frozen=True)
class CompilePass(ModulePass):
    """Compiles each kernel for `target`: optimises it, selects its instructions and finishes them.

    With `hoist=false` each command argument is one kernel argument, and the host computes nothing.
    With `preload=true` the first kernel arguments arrive in SGPRs, on targets that can do that.
    """

    name = "rr-compile"

    target: str
    hoist: bool = True
    preload: bool = False

    def compile(self, module: ModuleOp) -> Compiled:
        """What the pass and then `amdgpu-asm` give for a verified module, without the operations in between."""
        target = find_target(self.target)
        results = list(_compile_kernels(module, target, self.hoist, self.preload))
        listing = print_module([instructions for _, _, instructions in results])
        return Compiled(listing.text, target.name, [kernel for _, kernel, _ in results], listing.places)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        from ..amdgpu.dialect.bridge import (
            write_instructions,  # It loads the rrgpu dialect, which `compile` does without.
        )

        for kernel_op, kernel, instructions in list(
            _compile_kernels(op, find_target(self.target), self.hoist, self.preload)
        ):
            write_launch(kernel, kernel_op, {})
            write_instructions(instructions, kernel_op)
