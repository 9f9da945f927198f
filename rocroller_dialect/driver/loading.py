"""A module that `rr-compile` has compiled, as a `Compiled` again, and the outputs that `-t` makes from that."""

from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.utils.target import Target

from ..amdgpu.assembly import print_module
from ..amdgpu.passes import finished_kernels
from ..core.errors import Error
from ..graph.lift import kernels, lift_launch
from ..ops.parsing import as_module
from .compiled import Compiled


def load(source: str | ModuleOp) -> Compiled:
    """What `compile` would have given, from a module that is already compiled."""
    module = as_module(source)
    finished = finished_kernels(module)
    listing = print_module(finished)
    launches = [lift_launch(op) for op in kernels(module)]
    kept = source if isinstance(source, str) else source.clone()
    return Compiled(listing.text, finished[0].target.name, launches, listing.places, lowered=kept)


class CodeObjectTarget(Target):
    """The code object that the HIP runtime loads. This needs LLVM's `llvm-mc` and `ld.lld`."""

    name = "hsaco"

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        binary = getattr(output, "buffer", None)
        if binary is None:
            raise Error("-t hsaco is binary, and this tool writes only text; use rr-opt")
        output.flush()
        binary.write(load(module).code_object())
