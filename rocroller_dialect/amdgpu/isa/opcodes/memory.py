"""Memory accesses, and the instructions that wait for them or steer the wave."""

from collections.abc import Iterator

from ....core.targets import Feature
from .row import Opcode, Trait, Unit, rows

_SUBWORD = (("ubyte", "u8"), ("sbyte", "i8"), ("ushort", "u16"), ("sshort", "i16"))


def dwords(count: int) -> str:
    """The end of the mnemonic of an access to this many words."""
    return "dword" if count == 1 else f"dwordx{count}"


def _accesses() -> Iterator[Opcode]:
    # The address is a 64-bit VGPR with no base, or a 32-bit VGPR offset and an SGPR base.
    def load(name: str, gfx12: str, bits: int) -> Iterator[Opcode]:
        return rows(Unit.VMEM, f"global_load_{name}=global_load_{gfx12}", f"b{bits} <- v:any r:b64")

    def store(name: str, bits: int, gfx12: str = "") -> Iterator[Opcode]:
        mnemonic = f"global_store_{name}=global_store_{gfx12 or f'b{bits}'}"
        return rows(Unit.VMEM, mnemonic, f"<- v:any v:b{bits} r:b64", Trait.STORE)

    def scalar(name: str, gfx12: str, bits: int, needs: Feature | None) -> Iterator[Opcode]:
        return rows(Unit.SMEM, f"s_load_{name}=s_load_{gfx12}", f"b{bits} <- r:b64 r:b32", needs=needs)

    for name, gfx12 in _SUBWORD:
        yield from load(name, gfx12, 32)
        yield from scalar(name, gfx12, 32, Feature.SCALAR_SUBWORD_LOADS)
    yield from store("byte", 8)
    yield from store("short", 16)
    yield from store("byte_d16_hi", 32, "d16_hi_b8")
    yield from store("short_d16_hi", 32, "d16_hi_b16")
    for count in (1, 2, 3, 4):
        yield from load(dwords(count), f"b{32 * count}", 32 * count)
        yield from store(dwords(count), 32 * count)
    for count in (1, 2, 3, 4, 8, 16):
        needs = Feature.SCALAR_SUBWORD_LOADS if count == 3 else None
        yield from scalar(dwords(count), f"b{32 * count}", 32 * count, needs)
    yield from rows(Unit.LDS, "ds_bpermute_b32", "b32 <- v:b32 v:b32", Trait.CROSS_LANE)
    yield from rows(Unit.LDS, "ds_swizzle_b32", "b32 <- v:b32", Trait.CROSS_LANE)


def _control() -> Iterator[Opcode]:
    yield from rows(Unit.CONTROL, "s_endpgm s_cbranch_execz", "<-")
    yield from rows(Unit.CONTROL, "s_nop", "<- k:b16")
    yield from rows(Unit.CONTROL, "s_waitcnt", "<-", needs=Feature.GFX9_ENCODING)
    counters = "s_wait_loadcnt s_wait_kmcnt s_wait_dscnt"
    yield from rows(Unit.CONTROL, counters, "<- k:b16", needs=Feature.GFX12_ENCODING)
    yield from rows(Unit.CONTROL, "s_wait_alu s_delay_alu", "<-", needs=Feature.ALU_WAITS)


ROWS = (*_accesses(), *_control())
