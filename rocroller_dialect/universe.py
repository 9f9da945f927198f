"""The plug-in that gives `xdsl-opt` and `rr-opt` our dialects, passes, outputs and importers.

Every run of an xDSL tool imports this module, so it names things without loading them.
"""

from xdsl.universe import Universe

from .lazy import lazy
from .rewrites.passes import PASSES as REWRITE_PASSES

UNIVERSE = Universe(
    all_dialects={
        "rrexpr": lazy("ops", "RREXPR"),
        "rrgpu": lazy("amdgpu.dialect.ops", "RRGPU"),
    },
    all_passes={
        "rr-compile": lazy("driver.compile", "CompilePass"),
        **REWRITE_PASSES,
        "rr-optimize": lazy("rewrites.optimize.steps", "Optimize"),
        "convert-rrexpr-to-rrgpu": lazy("amdgpu.passes", "ConvertToRrgpu"),
        "rrgpu-constant-arguments": lazy("amdgpu.passes", "ConstantArguments"),
        "rrgpu-preload-arguments": lazy("amdgpu.passes", "PreloadArguments"),
        "rrgpu-load-arguments": lazy("amdgpu.passes", "LoadArguments"),
        "rrgpu-legalize": lazy("amdgpu.passes", "Legalize"),
        "rrgpu-schedule": lazy("amdgpu.passes", "Schedule"),
        "rrgpu-allocate-registers": lazy("amdgpu.passes", "AllocateRegisters"),
        "rrgpu-insert-waits": lazy("amdgpu.passes", "InsertWaits"),
        "rrgpu-pad-hazards": lazy("amdgpu.passes", "PadHazards"),
        "convert-arith-to-rrexpr": lazy("formats.mlir.from_arith", "ArithToRrexpr"),
        "convert-rrexpr-to-arith": lazy("formats.mlir.to_arith", "RrexprToArith"),
        "convert-gpu-to-rrexpr": lazy("formats.mlir.from_gpu", "GpuToRrexpr"),
    },
    all_targets={
        "dot": lazy("formats.dot", "DotTarget"),
        "rocroller": lazy("formats.rocroller.formats", "RocRollerTarget"),
        "amdgpu-fragment": lazy("driver.fragment", "FragmentOutput"),
        "report": lazy("driver.report", "ReportOutput"),
        "amdgpu-asm": lazy("amdgpu.passes", "AssemblyTarget"),
        "c-header": lazy("driver.fragment", "CHeaderOutput"),
        "hsaco": lazy("driver.loading", "CodeObjectTarget"),
    },
    all_frontends={"rocroller": lazy("formats.rocroller.formats", "RocRollerFrontend")},
)
