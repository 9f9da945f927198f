"""Scalar loads, and global loads and stores."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ....core.errors import Error
from ..decoder import KINDS, Decoder, Execute, Reader, Unit
from ..syntax import Operand
from ..wave import JUNK_HALF, Wave

_CACHE_POLICIES = ("glc", "slc", "sc0", "sc1", "nt", "th", "scope")
_SMALL_LOADS = {"ubyte": "u1", "sbyte": "i1", "ushort": "u2", "sshort": "i2"}
_HALF_LOADS = {"ubyte": "u1", "sbyte": "i1", "short": "u2"}
_DWORDS = {"dword": 1, **{f"dwordx{count}": count for count in (2, 3, 4, 8, 16)}}


def _begin(decoder: Decoder, unit: Unit, gfx9_offsets: range) -> int:
    """Gives the instruction's immediate offset."""
    decoder.instruction.unit = unit
    for policy in _CACHE_POLICIES:
        decoder.modifier(policy)
    offset = decoder.number("offset")
    if offset not in (range(-(2**23), 2**23) if decoder.target.is_gfx12 else gfx9_offsets):
        raise Error(f"the offset {offset} does not fit in the instruction")
    return offset


def _scalar_load(size: int, is_signed: bool, decoder: Decoder) -> Execute:
    offset = _begin(decoder, Unit.SCALAR_MEMORY, range(2**20))
    if len(decoder.operands) == 2:
        decoder.operands.append(Operand(constant=0))
    destination, base, extra = decoder.expect(3)
    read_base, read_extra = (
        decoder.scalar_reader(base, KINDS["u64"]),
        decoder.scalar_reader(extra, KINDS["u32"]),
    )
    write = decoder.scalar_writer(destination, max(1, size // 4))

    def execute(wave: Wave) -> None:
        data = wave.memory.load_scalar((read_base(wave) + read_extra(wave) + offset) % 2**64, size)
        write(wave, int.from_bytes(data, "little", signed=is_signed))

    return execute


def _address_reader(decoder: Decoder, vector: Operand, base: Operand) -> Reader:
    offset = _begin(decoder, Unit.VECTOR_MEMORY, range(-4096, 4096)) % 2**64
    if base == Operand():
        read_address = decoder.bits_reader(vector, KINDS["u64"])
        return lambda wave: read_address(wave) + np.uint64(offset)
    read_base, read_lanes = decoder.scalar_reader(base, KINDS["u64"]), decoder.bits_reader(vector)
    return lambda wave: read_lanes(wave) + np.uint64((read_base(wave) + offset) % 2**64)


def _load(element: str, count: int, decoder: Decoder) -> Execute:
    destination, vector, base = decoder.expect(3)
    read_addresses, write = _address_reader(decoder, vector, base), decoder.rows_writer(destination, count)
    size = np.dtype(element).itemsize * count
    return lambda wave: write(
        wave, wave.memory.load(read_addresses(wave), wave.active, size).view(element).astype(np.uint32)
    )


def _load_half(element: str, offset: int, decoder: Decoder) -> Execute:
    destination, vector, base = decoder.expect(3)
    read_addresses = _address_reader(decoder, vector, base)
    write, write_other = (decoder.field_writer(destination, at, 16) for at in (offset, 16 - offset))
    size, junk = np.dtype(element).itemsize, np.full(decoder.lanes, JUNK_HALF)
    keeps_other_half = decoder.target.is_gfx12  # With SRAM ECC, gfx9 may clear it.

    def execute(wave: Wave) -> None:
        write(wave, wave.memory.load(read_addresses(wave), wave.active, size).view(element)[:, 0])
        if not keeps_other_half:
            write_other(wave, junk)

    return execute


def _store(first_byte: int, size: int, decoder: Decoder) -> Execute:
    vector, data, base = decoder.expect(3)
    read_addresses, read_data = (
        _address_reader(decoder, vector, base),
        decoder.rows_reader(data, max(1, size // 4)),
    )
    stored = slice(first_byte, first_byte + size)
    return lambda wave: wave.memory.store(read_addresses(wave), wave.active, read_data(wave).view(np.uint8)[:, stored])


DECODERS: dict[str, Callable[[Decoder], Execute]] = {
    **{f"s_load_{name}": partial(_scalar_load, 4 * count, False) for name, count in _DWORDS.items()},
    **{f"s_load_{name}": partial(_scalar_load, int(t[1]), t[0] == "i") for name, t in _SMALL_LOADS.items()},
    **{f"global_load_{name}": partial(_load, "u4", count) for name, count in _DWORDS.items() if count <= 4},
    **{f"global_load_{name}": partial(_load, t, 1) for name, t in _SMALL_LOADS.items()},
    **{f"global_load_{name}_d16": partial(_load_half, t, 0) for name, t in _HALF_LOADS.items()},
    **{f"global_load_{name}_d16_hi": partial(_load_half, t, 16) for name, t in _HALF_LOADS.items()},
    **{f"global_store_{name}": partial(_store, 0, 4 * count) for name, count in _DWORDS.items() if count <= 4},
    "global_store_byte": partial(_store, 0, 1),
    "global_store_short": partial(_store, 0, 2),
    "global_store_byte_d16_hi": partial(_store, 2, 1),
    "global_store_short_d16_hi": partial(_store, 2, 2),
}
