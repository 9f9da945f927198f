"""What a kernel's descriptor means: the registers that it owns, and what they hold at the start."""

import math

import numpy as np

from ...core.errors import Error
from .fault import Fault, Triple
from .program import Kernel, Program
from .registers import AGPR, END, TTMP, VCC, VGPR, span
from .wave import JUNK_HALF, Wave

_DEFAULTS = {
    "system_sgpr_workgroup_id_x": 1,
    "float_denorm_mode_16_64": 3,
    "ieee_mode": 1,
    "dx10_clamp": 1,
    "workgroup_processor_mode": 1,
}
_FIXED_MODES = (
    "float_round_mode_32",
    "float_round_mode_16_64",
    "float_denorm_mode_16_64",
    "fp16_overflow",
    "ieee_mode",
    "dx10_clamp",
)
"""Fields of which the simulator follows only the default."""
_USER_SGPRS = {
    "private_segment_buffer": 4,
    "dispatch_ptr": 2,
    "queue_ptr": 2,
    "kernarg_segment_ptr": 2,
    "dispatch_id": 2,
    "flat_scratch_init": 2,
    "private_segment_size": 1,
}
"""In order, with their lengths. All but the kernarg pointer are left as junk."""
_MOST_USER_SGPRS = 16
_SIMDS = 4
"""Among which a workgroup's waves are dealt."""


class Descriptor:
    """The launch state of one kernel."""

    def __init__(self, program: Program, kernel: Kernel) -> None:
        self._kernel = kernel
        self._is_gfx12 = program.target.is_gfx12
        self._check_modes()
        self.flushes_f32 = self._field("float_denorm_mode_32") == 0
        self.kernarg_size = self._field("kernarg_size")
        self.spans_two_caches = self._is_gfx12 and bool(self._field("workgroup_processor_mode"))
        self.lds_size = self._field("group_segment_fixed_size")
        most_lds = (160 if program.target.name == "gfx950" else 64) * 1024
        if self.lds_size > most_lds:
            raise Fault(f"the descriptor asks for {self.lds_size} bytes of LDS, but there are {most_lds}", kernel.place)

        self._pointer_register: int | None = None
        self._preload_register = 0
        for name, length in _USER_SGPRS.items():
            if self._field(f"user_sgpr_{name}"):
                if name == "kernarg_segment_ptr":
                    self._pointer_register = self._preload_register
                self._preload_register += length
        self.preload_length = self._field("user_sgpr_kernarg_preload_length")
        user_sgprs = max(self._field("user_sgpr_count"), self._preload_register + self.preload_length)
        if user_sgprs > _MOST_USER_SGPRS * (1 + self._is_gfx12):
            raise Fault(f"the descriptor asks for {user_sgprs} user SGPRs, which is too many", kernel.place)
        self._first_id_register = user_sgprs
        self._id_axes = [axis for axis in range(3) if self._field(f"system_sgpr_workgroup_id_{'xyz'[axis]}")]

        vector_count = self._field("next_free_vgpr")
        vgprs = min(vector_count, 256 if self._is_gfx12 else self._field("accum_offset"), 256)
        agprs = 0 if self._is_gfx12 else min(vector_count - vgprs, 256)
        sgprs = min(self._field("next_free_sgpr"), VCC)
        owned = span(0, sgprs) | span(VCC, VGPR - VCC) | span(VGPR, vgprs) | span(AGPR, agprs)
        self.unallocated = span(0, END) & ~owned
        self.last_vgpr = span(VGPR + (min(vector_count, 512) - 1 | 7), 1)

    def _field(self, name: str) -> int:
        value = self._kernel.fields.get(name, _DEFAULTS.get(name, 0))
        if value < 0:
            raise Error(f".amdhsa_{name} is negative", self._kernel.place)
        return value

    def _check_modes(self) -> None:
        allowed: dict[str, tuple[int, ...]] = {name: (_DEFAULTS.get(name, 0),) for name in _FIXED_MODES}
        allowed |= {"float_denorm_mode_32": (0, 3), "wavefront_size32": (int(self._is_gfx12),)}
        for name, values in allowed.items():
            if self._kernel.fields.get(name, values[0]) not in values:
                raise Fault(f"the simulator does not support .amdhsa_{name} {self._field(name)}", self._kernel.place)

    def check_fit(self, waves: int) -> None:
        """All waves of a workgroup must have their registers at once."""
        granule, available = (24, 1536) if self._is_gfx12 else (8, 512)
        simds = _SIMDS // 2 if self._is_gfx12 and not self.spans_two_caches else _SIMDS
        asked = self._field("next_free_vgpr")
        if math.ceil(waves / simds) * math.ceil(asked / granule) * granule > available:
            raise Fault(f"a workgroup of {waves} waves cannot have {asked} VGPRs in each", self._kernel.place)

    def set_arguments(self, wave: Wave, kernarg_address: int, preload: bool) -> None:
        """Sets the kernarg pointer, and with `preload` the arguments that the descriptor asks for."""
        if self._pointer_register is not None:
            wave.write_scalar(self._pointer_register, 2, kernarg_address)
        if preload:
            start = kernarg_address + 4 * self._field("user_sgpr_kernarg_preload_offset")
            data = wave.memory.load_scalar(start, 4 * self.preload_length)
            wave.write_scalar(self._preload_register, self.preload_length, int.from_bytes(data, "little"))

    def set_ids(self, wave: Wave, workgroup: Triple, size: Triple) -> None:
        """Sets the ids of the workgroup and of the wave's work-items, which are numbered x fastest."""
        if self._is_gfx12:
            x, y, z = (workgroup[axis] if axis in self._id_axes else JUNK_HALF for axis in range(3))
            wave.write_scalar(TTMP + 9, 1, x)
            wave.write_scalar(TTMP + 7, 1, y & 0xFFFF | (z << 16 if 2 in self._id_axes else 0))
        else:
            for register, axis in enumerate(self._id_axes, self._first_id_register):
                wave.write_scalar(register, 1, workgroup[axis])
        workitems = wave.workitems
        ids = np.unravel_index(np.arange(workitems.start, workitems.stop), size, order="F")
        enabled = ids[: self._field("system_vgpr_workitem_id") + 1]
        wave.vectors[0, : len(workitems)] = sum(values << 10 * axis for axis, values in enumerate(enabled))
