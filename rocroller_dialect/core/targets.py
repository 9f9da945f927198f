"""The GPUs that we compile for, as data. Code asks what a target has, never for its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from .costs import CDNA, CDNA4, RDNA4, CostModel, Rate
from .errors import Error, suggest

LDS_OFFSETS = range(2**16)
"""What an LDS access can add to its address, on every target."""


class Feature(StrEnum):
    """Something that only some targets have: a group of instructions, or a rule of the hardware."""

    GFX9_ENCODING = auto()
    """SDWA, literals only in 4-byte encodings, `s_waitcnt`, and instructions that gfx12 dropped."""
    GFX12_ENCODING = auto()
    """A literal in any instruction, gfx12's mnemonics and counters, and the instructions that it added."""
    SDWA = auto()
    DUAL_ISSUE = auto()
    KERNARG_PRELOAD = auto()
    WORKGROUP_IDS_IN_TTMP = auto()
    ACCUMULATOR_REGISTERS = auto()
    XNACK_REPLAY = auto()
    """A page fault replays a whole run of memory instructions."""
    ALU_WAITS = auto()
    """`s_wait_alu` and `s_delay_alu` stand in for wait states."""
    CHEAP_COMPARE_TO_EXEC = auto()
    """`v_cmpx` needs no wait states after it."""
    LAST_VGPR_SHIFT_BUG = auto()
    """A 64-bit shift misreads an amount in the last VGPR of the allocation."""
    SHORT_FP8_WIDENING_BUG = auto()
    """The 4-byte encoding of `v_cvt_f32_fp8` and `_bf8` is unreliable (LLVM's feature `cvt-fp8-vop1-bug`)."""
    PACKED_F32_OP_SEL_BUG = auto()
    """`v_pk_fma_f32` with `op_sel:[0,1,0]` now and then loses its low product (rocMLIR, pull request 2459).

    Which other forms do is unknown, so no `v_pk_*_f32` has an `op_sel` bit.
    """
    NARROWING_READS_ONLY_VGPRS = auto()
    """A conversion to a float of 8 or 4 bits takes no SGPR and no constant (AMD's CDNA 4 guide)."""
    NARROWING_WAIT_STATE = auto()
    """After such a conversion, its register may not be written at once (AMD's CDNA 3 and 4 guides)."""
    MFMA_FORWARDS_ONLY_TO_ITSELF = auto()
    """A result is the next MFMA's C with no wait only if both are one instruction (LLVM, pull request 218363)."""
    SCALAR_LOADS_REPLAY_IN_PARTS = auto()
    """A scalar load may be replayed after some of its words have landed (AMD's CDNA 3 and 4 guides, 8.2.1.1)."""
    SCALAR_FLOAT = auto()
    SCALAR_64_BIT_ARITHMETIC = auto()
    SCALAR_SUBWORD_LOADS = auto()
    """Scalar loads of 1, 2 and 12 bytes."""
    MOVE_B64 = auto()
    LSHL_ADD_U64 = auto()
    PACKED_F32 = auto()
    FMA_WITH_LITERAL = auto()
    FP8_CONVERTS = auto()
    SCALED_CONVERTS = auto()
    BF16_CONVERTS = auto()
    MINIMUM3 = auto()
    """`v_minimum3_f32` and `v_maximum3_f32`, which keep a NaN."""
    BITOP3 = auto()
    PRNG = auto()
    PERMLANE_SWAP = auto()
    MFMA = auto()
    MFMA_I8_K16 = auto()
    MFMA_8_BIT_K32 = auto()
    MFMA_DOUBLE_K = auto()
    MFMA_F8F6F4 = auto()
    MFMA_TERSE_NAMES = auto()
    WMMA = auto()
    F64_ATOMICS = auto()
    """Atomic sums of `f64`, and its minimum and maximum in global memory."""
    GLOBAL_F32_MIN_MAX_ATOMICS = auto()
    PACKED_HALF_ATOMICS = auto()
    """Atomic sums of two `bf16`, and of two `f16` in LDS as well as in global memory."""
    GLOBAL_F32_ATOMIC_FLUSHES = auto()
    """`global_atomic_add_f32` flushes subnormals, whatever the mode (AMD's CDNA 2 guide, and LLVM's AMDGPU usage)."""


class WaitStates(NamedTuple):
    """How many instructions must stand between a write and a later access."""

    sgpr_to_valu: int = 0
    sgpr_to_lane_select: int = 0
    """Also `vcc` to `v_div_fmas`."""
    sgpr_to_memory: int = 0
    vgpr_to_dpp: int = 0
    """Also to an MFMA."""
    vgpr_to_lane_read: int = 0
    vgpr_to_permlane: int = 0
    forwarding: int = 0
    """After a transcendental, and after a result that is shifted into place."""
    wide_store: int = 0
    dot_product: int = 0
    matrix_result: int = 0
    """Added to an MFMA's passes before its result may be touched."""
    matrix_overlap: int = 0
    """Added to its passes before part of the result may be the next one's accumulator."""


class CacheBits(NamedTuple):
    """What follows a global access in assembly. Atomics are whole across the device."""

    nontemporal_load: str
    nontemporal_store: str
    atomic: str
    returning_atomic: str


@dataclass(frozen=True, eq=False, repr=False)
class Target:
    """One GPU."""

    name: str
    features: frozenset[Feature]
    wave_size: int
    fp8: Literal["fnuz", "ocp"] | None
    """The form of 8-bit float that its instructions read and write."""
    sgprs: int
    vgprs: int
    agprs: int
    vgpr_alignment: int
    """Where a tuple of VGPRs may start."""
    vgpr_file: int
    """The VGPRs that one lane of a SIMD shares among its waves, handed out `vgpr_granule` at a time."""
    vgpr_granule: int
    waves_per_simd: int
    constant_bus: int
    """How many different SGPRs and literals one VALU instruction may read."""
    global_offsets: range
    scalar_offsets: range
    buffer_offsets: range
    buffer_flags: int
    """The last word of a buffer descriptor, for plain bytes with a range check."""
    cache_bits: CacheBits
    lds_limit: int
    """The most bytes of LDS that one workgroup may have."""
    lds_pool: int
    """The bytes that the workgroups on four SIMDs share, handed out `lds_granule` at a time."""
    lds_granule: int
    lds_banks: int
    costs: CostModel
    wait_states: WaitStates
    matrix_passes: Mapping[str, int]
    """The passes of a 16x16 MFMA by the kind of its inputs; 32x32 takes twice as many."""

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return find_target, (self.name,)

    def has(self, feature: Feature) -> bool:
        return feature in self.features

    @property
    def has_fast_doubles(self) -> bool:
        """Whether `f64` arithmetic issues as fast as any other."""
        return self.costs.cycles(Rate.DOUBLE) == 1

    @property
    def vector_load_latency(self) -> int:
        """In cycles."""
        return self.costs.in_cycles(self.costs.memory_latency)

    @property
    def mask_words(self) -> int:
        """The SGPRs that a lane mask fills."""
        return self.wave_size // 32

    def vgpr_budget(self, work_items: int) -> int:
        """The most VGPRs with which a workgroup of this size still fits its four SIMDs."""
        waves = -(-work_items // (4 * self.wave_size))
        return min(self.vgprs, self.vgpr_file // waves // self.vgpr_granule * self.vgpr_granule)

    def agpr_budget(self, work_items: int) -> int:
        """AGPRs come out of one file with the VGPRs, so there are some only for one wave a SIMD."""
        return self.agprs if work_items <= 4 * self.wave_size else 0

    def occupancy(self, vgprs: int) -> int:
        """How many waves with this many VGPRs a SIMD holds."""
        granules = -(-max(vgprs, 1) // self.vgpr_granule)
        return min(self.waves_per_simd, self.vgpr_file // (granules * self.vgpr_granule))


_CDNA = frozenset(
    {
        Feature.GFX9_ENCODING,
        Feature.SDWA,
        Feature.KERNARG_PRELOAD,
        Feature.ACCUMULATOR_REGISTERS,
        Feature.XNACK_REPLAY,
        Feature.SCALAR_LOADS_REPLAY_IN_PARTS,
        Feature.MFMA_FORWARDS_ONLY_TO_ITSELF,
        Feature.PACKED_F32,
        Feature.MFMA,
        Feature.F64_ATOMICS,
    }
)

_GFX90A = Target(
    name="gfx90a",
    features=_CDNA
    | {Feature.LAST_VGPR_SHIFT_BUG, Feature.MFMA_I8_K16, Feature.MFMA_TERSE_NAMES, Feature.GLOBAL_F32_ATOMIC_FLUSHES},
    wave_size=64,
    fp8=None,
    sgprs=102,
    vgprs=256,
    agprs=256,
    vgpr_alignment=2,
    vgpr_file=512,
    vgpr_granule=8,
    waves_per_simd=8,
    constant_bus=1,
    global_offsets=range(-(2**12), 2**12),
    scalar_offsets=range(2**20),
    buffer_offsets=range(2**12),
    buffer_flags=0x00027000,
    cache_bits=CacheBits("glc slc", "glc slc", "", "glc"),
    lds_limit=64 * 1024,
    lds_pool=64 * 1024,
    lds_granule=512,
    lds_banks=32,
    costs=CDNA,
    wait_states=WaitStates(
        sgpr_to_lane_select=4, sgpr_to_memory=5, vgpr_to_dpp=2, wide_store=1, dot_product=3, matrix_result=3
    ),
    matrix_passes={"f32": 8, "f64": 8, "narrow": 8},
)

_GFX942 = replace(
    _GFX90A,
    name="gfx942",
    features=_CDNA
    | {
        Feature.MOVE_B64,
        Feature.NARROWING_WAIT_STATE,
        Feature.LSHL_ADD_U64,
        Feature.FMA_WITH_LITERAL,
        Feature.FP8_CONVERTS,
        Feature.MFMA_8_BIT_K32,
        Feature.PACKED_HALF_ATOMICS,
        Feature.SHORT_FP8_WIDENING_BUG,
    },
    fp8="fnuz",
    cache_bits=CacheBits("nt", "nt", "", "sc0"),
    wait_states=_GFX90A.wait_states._replace(
        sgpr_to_valu=2, vgpr_to_lane_read=1, forwarding=1, wide_store=2, matrix_overlap=1
    ),
    matrix_passes={"f32": 8, "f64": 8, "narrow": 4},
)

_GFX950 = replace(
    _GFX942,
    name="gfx950",
    features=(_GFX942.features - {Feature.SHORT_FP8_WIDENING_BUG})
    | {
        Feature.PACKED_F32_OP_SEL_BUG,
        Feature.NARROWING_READS_ONLY_VGPRS,
        Feature.SCALED_CONVERTS,
        Feature.BF16_CONVERTS,
        Feature.MINIMUM3,
        Feature.BITOP3,
        Feature.PRNG,
        Feature.PERMLANE_SWAP,
        Feature.MFMA_DOUBLE_K,
        Feature.MFMA_F8F6F4,
    },
    fp8="ocp",
    lds_limit=160 * 1024,
    lds_pool=160 * 1024,
    lds_granule=1280,
    lds_banks=64,
    costs=CDNA4,
    wait_states=_GFX942.wait_states._replace(vgpr_to_permlane=2, matrix_result=4, matrix_overlap=2),
    matrix_passes={"f32": 8, "f64": 16, "narrow": 4},
)

_GFX1200 = Target(
    name="gfx1200",
    features=frozenset(
        {
            Feature.GFX12_ENCODING,
            Feature.DUAL_ISSUE,
            Feature.WORKGROUP_IDS_IN_TTMP,
            Feature.ALU_WAITS,
            Feature.CHEAP_COMPARE_TO_EXEC,
            Feature.SCALAR_FLOAT,
            Feature.SCALAR_64_BIT_ARITHMETIC,
            Feature.SCALAR_SUBWORD_LOADS,
            Feature.FMA_WITH_LITERAL,
            Feature.FP8_CONVERTS,
            Feature.WMMA,
            Feature.GLOBAL_F32_MIN_MAX_ATOMICS,
            Feature.PACKED_HALF_ATOMICS,
        }
    ),
    wave_size=32,
    fp8="ocp",
    sgprs=106,
    vgprs=256,
    agprs=0,
    vgpr_alignment=1,
    vgpr_file=1536,
    vgpr_granule=24,
    waves_per_simd=16,
    constant_bus=2,
    global_offsets=range(-(2**23), 2**23),
    scalar_offsets=range(2**23),
    buffer_offsets=range(2**23),
    buffer_flags=0x31027000,
    cache_bits=CacheBits("th:TH_LOAD_NT", "th:TH_STORE_NT", "scope:SCOPE_DEV", "th:TH_ATOMIC_RETURN scope:SCOPE_DEV"),
    lds_limit=64 * 1024,
    lds_pool=128 * 1024,
    lds_granule=1024,
    lds_banks=32,
    costs=RDNA4,
    wait_states=WaitStates(),
    matrix_passes={},
)

TARGETS = {t.name: t for t in (_GFX90A, _GFX942, _GFX950, _GFX1200, replace(_GFX1200, name="gfx1201"))}


def kernarg_segment_size(end: int) -> int:
    """The bytes of a segment whose last argument ends at `end`.

    Scalar loads have 8 or 16 words but not 12, so room for one wide load is left where it would save a second.
    """
    return -(-end // 64) * 64 if 32 < end % 64 <= 48 else -(-end // 4) * 4


def find_target(spelling: str) -> Target:
    """The target named as ROCm's tools name it: `gfx942`, or `amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-`.

    Our code is right with either setting of XNACK and SRAM ECC, so the settings change nothing.
    """
    if not isinstance(spelling, str):
        raise Error(f"a target is a name such as 'gfx942', not {type(spelling).__name__}")
    name, *settings = spelling.removeprefix("amdgcn-amd-amdhsa--").split(":")
    if name not in TARGETS:
        raise Error(f"unknown target '{name}' (the targets are {', '.join(TARGETS)}){suggest(name, TARGETS)}")
    for setting in settings:
        if not re.fullmatch(r"(sramecc|xnack)[+-]", setting):
            raise Error(f"unknown setting '{setting}' of {name}; use sramecc+, sramecc-, xnack+ or xnack-")
    return TARGETS[name]
