"""Loads and stores: global, through a buffer descriptor, scalar, and in LDS."""

from collections.abc import Iterator

from ....core.targets import Feature
from .row import Opcode, Trait, Unit, rows

# How an access's mnemonic ends on gfx9 and on gfx12, and the bits of its data.
_WORDS = [("dword", "b32", 32), ("dwordx2", "b64", 64), ("dwordx3", "b96", 96), ("dwordx4", "b128", 128)]
_PART_LOADS = [("ubyte", "u8", 32), ("sbyte", "i8", 32), ("ushort", "u16", 32), ("sshort", "i16", 32)]
_PART_STORES = [("byte", "b8", 8), ("short", "b16", 16)]
_HIGH_STORES = [("byte_d16_hi", "d16_hi_b8", 32), ("short_d16_hi", "d16_hi_b16", 32)]


def dwords(count: int) -> str:
    """The end of the mnemonic of an access to this many words."""
    return "dword" if count == 1 else f"dwordx{count}"


def _vector_accesses(family: str, address: str, base: str, traits: Trait) -> Iterator[Opcode]:
    for gfx9, gfx12, bits in _PART_LOADS + _WORDS:
        names = f"{family}_load_{gfx9}={family}_load_{gfx12}"
        yield from rows(Unit.VMEM, names, f"d:b{bits} <- {address} {base}", traits | Trait.LOAD)
    for gfx9, gfx12, bits in _PART_STORES + _HIGH_STORES + _WORDS:
        names = f"{family}_store_{gfx9}={family}_store_{gfx12}"
        yield from rows(Unit.VMEM, names, f"<- {address} d:b{bits} {base}", traits | Trait.STORE)


def _scalar_loads() -> Iterator[Opcode]:
    for gfx9, gfx12, bits in [*_PART_LOADS, *_WORDS, ("dwordx8", "b256", 256), ("dwordx16", "b512", 512)]:
        is_everywhere = gfx9.startswith("dword") and bits != 96
        needs = None if is_everywhere else Feature.SCALAR_SUBWORD_LOADS
        yield from rows(Unit.SMEM, f"s_load_{gfx9}=s_load_{gfx12}", f"b{bits} <- r:b64 r:b32", Trait.LOAD, needs=needs)


def _lds_accesses() -> Iterator[Opcode]:
    for _, name, bits in _PART_LOADS + _WORDS:
        yield from rows(Unit.LDS, f"ds_read_{name}=ds_load_{name}", f"d:b{bits} <- v:b32", Trait.LOAD)
    stores = [(name, bits) for _, name, bits in _PART_STORES + _WORDS] + [("b8_d16_hi", 32), ("b16_d16_hi", 32)]
    for name, bits in stores:
        yield from rows(Unit.LDS, f"ds_write_{name}=ds_store_{name}", f"<- v:b32 d:b{bits}", Trait.STORE)
    # Two elements, at `offset0` and `offset1` elements from one address; with `st64`, at 64 times as many.
    for gfx9, gfx12 in (("2", "_2addr"), ("2st64", "_2addr_stride64")):
        for bits in (32, 64):
            b = f"b{bits}"
            yield from rows(Unit.LDS, f"ds_read{gfx9}_{b}=ds_load{gfx12}_{b}", f"d:b{2 * bits} <- v:b32", Trait.LOAD)
            yield from rows(Unit.LDS, f"ds_write{gfx9}_{b}=ds_store{gfx12}_{b}", f"<- v:b32 v:{b} v:{b}", Trait.STORE)
    yield from rows(Unit.LDS, "ds_bpermute_b32", "b32 <- v:b32 v:b32", Trait.CROSS_LANE)
    yield from rows(Unit.LDS, "ds_swizzle_b32", "b32 <- v:b32", Trait.CROSS_LANE)


ROWS = (
    # The address is a 64-bit VGPR with no base, or a 32-bit VGPR offset and an SGPR base.
    *_vector_accesses("global", "v:any", "r:b64", Trait.NONE),
    *_vector_accesses("buffer", "v:b32", "r:b128 r:b32", Trait.BUFFER),
    *_scalar_loads(),
    *_lds_accesses(),
)
