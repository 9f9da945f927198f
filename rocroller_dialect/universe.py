"""The plug-in that gives `xdsl-opt` and `rr-opt` our dialects, passes, outputs and importers.

Every run of an xDSL tool imports this module, so it names things without loading them.
"""

from xdsl.universe import Universe

from .amdgpu.passes import PASSES as MACHINE_PASSES
from .lazy import lazy
from .optimize.passes import PASSES as OPTIMIZER_PASSES
from .rewrites.passes import PASSES as REWRITE_PASSES

UNIVERSE = Universe(
    all_dialects={
        "rrexpr": lazy("ops", "RREXPR"),
        "rrgpu": lazy("amdgpu.ops", "RRGPU"),
    },
    all_passes={
        "rr-compile": lazy("pipeline", "CompilePass"),
        **REWRITE_PASSES,
        **OPTIMIZER_PASSES,
        "convert-rrexpr-to-rrgpu": lazy("amdgpu.stage_passes", "ConvertToRrgpu"),
        **MACHINE_PASSES,
        "convert-arith-to-rrexpr": lazy("conversions.from_arith", "ArithToRrexpr"),
        "convert-rrexpr-to-arith": lazy("conversions.to_arith", "RrexprToArith"),
        "convert-gpu-to-rrexpr": lazy("conversions.from_gpu", "GpuToRrexpr"),
    },
    all_targets={
        "dot": lazy("dot", "DotTarget"),
        "rocroller": lazy("rocroller.formats", "RocRollerTarget"),
        "amdgpu-fragment": lazy("fragment", "FragmentOutput"),
        "report": lazy("report", "ReportOutput"),
        "amdgpu-asm": lazy("amdgpu.stage_passes", "AssemblyTarget"),
        "c-header": lazy("loading", "CHeaderTarget"),
        "hsaco": lazy("loading", "CodeObjectTarget"),
    },
    all_frontends={"rocroller": lazy("rocroller.formats", "RocRollerFrontend")},
)
