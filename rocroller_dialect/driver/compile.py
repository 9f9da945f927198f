"""`rr-compile` and `compile()`: from kernels to finished instructions.

`CompilePass.passes` is the pipeline. `_compile_kernel` takes the same steps, and saves writing operations after each
only to read them back.
"""

from dataclasses import dataclass
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ..amdgpu.arguments import preload_arguments
from ..amdgpu.assembly import print_module
from ..amdgpu.constant_arguments import pool_constants
from ..amdgpu.machine import MachineKernel
from ..amdgpu.select.conversion import check_operations, select_kernel
from ..amdgpu.stages import STAGES, finish
from ..core.collector import seldom_collecting
from ..core.errors import Error
from ..core.targets import find_target
from ..graph.body import Body, Launch, Note
from ..graph.lift import lift_kernel, required_kernels
from ..graph.place import Placement
from ..graph.write import write_launch
from ..ops import KernelOp
from ..ops.parsing import as_module
from ..rewrites.data_flow_tag_propagation import without_tags
from ..rewrites.optimize.steps import optimize
from ..universe import UNIVERSE
from .compiled import Compiled


class _Result(NamedTuple):
    op: KernelOp
    launch: Launch
    code: MachineKernel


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

    def passes(self) -> list[ModulePass]:
        """The passes that give the same code when they run in turn."""
        target = find_target(self.target).name
        steps: dict[str, dict[str, str | bool]] = {
            "rr-optimize": {"target": target, "hoist": self.hoist},
            "convert-rrexpr-to-rrgpu": {"target": target},
        }
        if self.hoist:
            steps["rrgpu-constant-arguments"] = {}
        if self.preload:
            steps["rrgpu-preload-arguments"] = {}
        steps |= {f"rrgpu-{stage}": {} for stage in STAGES}
        return [UNIVERSE.all_passes[name]()(**options) for name, options in steps.items()]

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        # This loads the rrgpu dialect, which `compile` does without.
        from ..amdgpu.dialect.bridge import write_instructions

        for result in _compile_kernels(op, self):
            write_launch(result.launch, result.op, {})
            write_instructions(result.code, result.op)


@seldom_collecting()
def compile(
    source: str | ModuleOp, target: str, *, hoist: bool = True, preload: bool = False, source_lines: bool = False
) -> Compiled:
    """Compiles every kernel of MLIR text, or of a module, which is left unchanged.

    With `hoist=False` each command argument is one kernel argument, and the host computes nothing.
    With `preload=True` the first kernel arguments arrive in SGPRs, on targets that can do that.
    With `source_lines=True` comments in the assembly show the line that each instruction comes from.
    """
    if not (isinstance(hoist, bool) and isinstance(preload, bool)):
        raise Error(f"hoist and preload must be True or False, not {hoist!r} and {preload!r}")
    results = _compile_kernels(as_module(source), CompilePass(target, hoist, preload))
    listing = print_module([result.code for result in results], source_lines)
    launches = [result.launch for result in results]
    kept = source if isinstance(source, str) else source.clone()
    return Compiled(listing.text, find_target(target).name, launches, listing.places, kept)


def _compile_kernels(module: ModuleOp, options: CompilePass) -> list[_Result]:
    find_target(options.target)
    return [_compile_kernel(op, options) for op in required_kernels(module, "compile")]


def _compile_kernel(op: KernelOp, options: CompilePass) -> _Result:
    target, body = find_target(options.target), lift_kernel(without_tags(op))
    assert body.kernel is not None
    check_operations(body)
    optimize(body, target, options.hoist)
    _note_as_if_written(body)
    code = select_kernel(body, target)
    if options.hoist:
        pool_constants(code, body.kernel)
    if options.preload:
        preload_arguments(code)
    finish(code)
    return _Result(op, body.kernel, code)


def _note_as_if_written(body: Body) -> None:
    """Selection follows the order of the notes, so they become what writing and lifting the body would leave."""
    body.spread_notes()
    notes = {}
    for position, expr in enumerate(Placement(body).in_order(), start=1):
        note = body.notes.get(expr, Note())
        comments = ("; ".join(note.comments),) if note.comments else ()
        notes[expr] = note._replace(position=position, comments=comments)
    body.notes = notes
