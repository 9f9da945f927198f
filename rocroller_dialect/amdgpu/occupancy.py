"""How many waves of a kernel a SIMD holds at once. With more of them, one can run while others wait."""

import math

from ..core.costs import SIMDS
from ..core.targets import Feature
from .machine import MachineKernel

RESERVED_SGPRS = 6
"""gfx9 keeps `vcc`, the XNACK mask and the scratch base above a kernel's own."""
_SGPR_FILE, _SGPR_GRANULE = 800, 8
"""On gfx9. On gfx12 every wave has all its SGPRs."""


def waves_in_workgroup(kernel: MachineKernel) -> int:
    return -(-math.prod(kernel.workgroup_size) // kernel.target.wave_size)


def allowed_workgroups(kernel: MachineKernel, vgprs: int, sgprs: int = 0) -> dict[str, int]:
    """How many a compute unit would hold, by each resource alone. `vgprs` includes the AGPRs."""
    target, together = kernel.target, waves_in_workgroup(kernel)
    waves = {"the hardware": target.waves_per_simd, "VGPRs": target.occupancy(vgprs)}
    if target.has(Feature.GFX9_ENCODING):
        waves["SGPRs"] = _SGPR_FILE // _rounded_up(sgprs + RESERVED_SGPRS, _SGPR_GRANULE)
    allowed = {resource: max(count * SIMDS // together, 1) for resource, count in waves.items()}
    if kernel.lds_size:
        allowed["LDS"] = target.lds_pool // _rounded_up(kernel.lds_size, target.lds_granule)
    return allowed


def allowed_waves(kernel: MachineKernel, vgprs: int, sgprs: int = 0) -> dict[str, int]:
    """The same, as the waves of the fullest SIMD."""
    allowed, together = allowed_workgroups(kernel, vgprs, sgprs), waves_in_workgroup(kernel)
    return {resource: -(-workgroups * together // SIMDS) for resource, workgroups in allowed.items()}


def vgprs_for_free(kernel: MachineKernel, needed: int) -> int:
    """The most VGPRs with which as many waves fit as with those that are `needed`."""
    granule, waves = kernel.target.vgpr_granule, min(allowed_waves(kernel, needed).values())
    vgprs = _rounded_up(needed, granule)
    while vgprs < kernel.vgpr_budget and min(allowed_waves(kernel, vgprs + granule).values()) == waves:
        vgprs += granule
    return min(vgprs, kernel.vgpr_budget)


def _rounded_up(count: int, granule: int) -> int:
    return -(-count // granule) * granule
