"""The assembly around a fragment. It gives every register a known value, and afterwards shows them all."""

from dataclasses import dataclass
from random import Random
from typing import Self

import numpy as np

from rocroller_dialect.amdgpu.isa.syntax import parse_register
from rocroller_dialect.amdgpu.machine import VGPR
from rocroller_dialect.checks.evaluator.arrays import Array
from rocroller_dialect.core.targets import Target

from .registers import REGISTERS

NAME = "wrapper"
KERNARG_OFFSET = 16
"""Of the fragment's arguments. The wrapper's own is the address of the two states."""
_SPECIAL = ("vcc_lo", "vcc_hi", "exec_lo", "exec_hi", "scc")
_SCALARS = (*(f"s{n}" for n in range(REGISTERS)), *_SPECIAL, "kernarg_lo", "kernarg_hi")
_SCALAR_ROWS = 128
_WORDS = 64 * REGISTERS + _SCALAR_ROWS
# The wrapper's own registers lie above the fragment's.
_STATE, _KERNARG, _FLAGS = "s[64:65]", "s[66:67]", ("s68", "s69", "s70")
_ROW, _WORD, _SPARE = "v64", "v65", "v66"


@dataclass
class State:
    """A wave's registers, as they lie in memory."""

    words: Array

    @classmethod
    def random(cls, rng: Random) -> Self:
        return cls(np.frombuffer(rng.randbytes(4 * _WORDS), np.uint32).copy())

    @classmethod
    def pair(cls, memory: Array) -> tuple[Self, Self]:
        return cls(memory[:_WORDS]), cls(memory[_WORDS:])

    def __getitem__(self, name: str) -> Array:
        """A view of the words of `v[4:5]`, `vcc` or the like: a row for each lane, or one row for SGPRs."""
        vectors, scalars = self.words[: 64 * REGISTERS].reshape(64, REGISTERS), self.words[64 * REGISTERS :][None]
        register = parse_register(name)
        if register is not None and register.first < REGISTERS:
            return (vectors if register.file is VGPR else scalars)[:, register.first :][:, : register.width]
        first, width = (_SCALARS.index(name), 1) if name in _SCALARS else (_SCALARS.index(f"{name}_lo"), 2)
        return scalars[:, first : first + width]


def every_register(target: Target) -> list[str]:
    special = [name for name in _SPECIAL if target.wave_size == 64 or name != "exec_hi"]
    return [*(f"{file}{n}" for file in "sv" for n in range(REGISTERS)), *special]


def wrap(fragment: str, target: Target, state: State, kernarg: str | None, last_write: str, first_read: str) -> str:
    """The VALU writes `last_write` just before the two copies, and reads `first_read` just after them."""
    is_wide = target.wave_size == 64
    wait = ["s_waitcnt 0"] if is_wide else ["s_wait_kmcnt 0", "s_wait_loadcnt 0"]
    settle = ["s_nop 4"] if is_wide else ["s_wait_alu 0"]
    masks = ["vcc_lo", "vcc_hi", "exec_lo", "exec_hi"][: 4 if is_wide else 3]
    scalars_at, after_at = 4 * 64 * REGISTERS, 4 * _WORDS
    is_scalar_write = last_write.startswith("s")

    code = [f"s_mov_b64 {_KERNARG}, s[0:1]", f"s_load_dwordx2 {_STATE}, s[0:1], 0", *wait]
    code += [f"v_lshlrev_b32 {_WORD}, 2, v0", f"v_mul_u32_u24 {_ROW}, {4 * REGISTERS}, v0"]
    code += [f"global_load_dwordx4 v[{n}:{n + 3}], {_ROW}, {_STATE} offset:{4 * n}" for n in range(0, REGISTERS, 4)]
    code += [f"s_load_dwordx16 s[{n}:{n + 15}], {_STATE}, {scalars_at + 4 * n}" for n in range(0, REGISTERS, 16)]
    code += [*wait, *settle, *([f"s_mov_b64 {kernarg}, {_KERNARG}"] if kernarg else [])]
    code += [f"s_mov_b32 {name}, {state[name].item():#x}" for name in masks]
    code += [f"s_cmp_eq_u32 1, {state['scc'].item()}", *settle, f"v_mov_b32 {_SPARE}, {last_write}", *settle]
    code += [f"{'v_readfirstlane_b32' if is_scalar_write else 'v_mov_b32'} {last_write}, {_SPARE}"]
    code += [fragment, fragment]
    code += [f"v_mov_b32 {_SPARE}, {first_read}" if first_read[0] == "s" else f"v_readfirstlane_b32 s71, {first_read}"]
    code += [*settle, "s_mov_b64 s[68:69], exec", f"s_cselect_b32 {_FLAGS[2]}, 1, 0"]
    code += [f"s_mov_b{target.wave_size} {'exec' if is_wide else 'exec_lo'}, -1", *settle]
    code += [f"v_add_u32 {_ROW}, {after_at}, {_ROW}", f"v_add_u32 {_WORD}, {after_at + scalars_at}, {_WORD}"]
    code += [f"global_store_dwordx4 {_ROW}, v[{n}:{n + 3}], {_STATE} offset:{4 * n}" for n in range(0, REGISTERS, 4)]
    sources = [*_SCALARS[: REGISTERS + 2], *_FLAGS, "s66", "s67"]
    for first in range(0, len(sources), target.wave_size):
        row = sources[first : first + target.wave_size]
        code += [f"v_mov_b32 {_SPARE}, 0", *(f"v_writelane_b32 {_SPARE}, {name}, {n}" for n, name in enumerate(row))]
        code += [f"global_store_dword {_WORD}, {_SPARE}, {_STATE} offset:{4 * first}"]
    return _code_object(code, target)


def _code_object(code: list[str], target: Target) -> str:
    fields = {"user_sgpr_kernarg_segment_ptr": 1, "kernarg_size": 0, "float_denorm_mode_32": 3}
    fields |= {"next_free_vgpr": 68, "next_free_sgpr": 72}
    fields |= {"accum_offset": 68} if target.wave_size == 64 else {"wavefront_size32": 1}
    descriptor = [
        f".amdhsa_kernel {NAME}",
        *(f".amdhsa_{name} {n}" for name, n in fields.items()),
        ".end_amdhsa_kernel",
    ]
    return "\n".join([f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"', f"{NAME}:", *code, "s_endpgm", *descriptor, ""])
