"""This package's passes by name. Every run of `xdsl-opt` imports this module, so the passes load on first use."""

from collections.abc import Callable

from xdsl.passes import ModulePass

from ..lazy import lazy

PASSES: dict[str, Callable[[], type[ModulePass]]] = {
    "rrgpu-load-arguments": lazy("amdgpu.stage_passes", "LoadArguments"),
    "rrgpu-legalize": lazy("amdgpu.stage_passes", "Legalize"),
    "rrgpu-schedule": lazy("amdgpu.stage_passes", "Schedule"),
    "rrgpu-allocate-registers": lazy("amdgpu.stage_passes", "AllocateRegisters"),
    "rrgpu-insert-waits": lazy("amdgpu.stage_passes", "InsertWaits"),
    "rrgpu-pad-hazards": lazy("amdgpu.stage_passes", "PadHazards"),
}
