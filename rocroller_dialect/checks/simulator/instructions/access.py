"""Loads and stores: scalar, global, through a buffer descriptor, and in LDS."""

import copy
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..decoder import KINDS, Decoder, Execute, Unit
from ..fault import Fault
from ..syntax import Operand
from ..wave import JUNK_HALF, Wave
from .ports import BufferPort, GlobalPort, LdsPort, Port, cache_scope, immediate_offset, lds_writer

_FAMILIES: dict[str, type[Port]] = {"global": GlobalPort, "buffer": BufferPort, "ds": LdsPort}
_SMALL_LOADS = {"ubyte": "u1", "sbyte": "i1", "ushort": "u2", "sshort": "i2"}
_HALF_LOADS = {"ubyte": "u1", "sbyte": "i1", "short": "u2"}
_DWORDS = {"dword": 1, **{f"dwordx{count}": count for count in (2, 3, 4, 8, 16)}}
_LOADS = {name: (t, 1) for name, t in _SMALL_LOADS.items()} | {name: ("u4", n) for name, n in _DWORDS.items() if n <= 4}
"""The type and the number of the elements of each vector load."""


def _scalar_load(size: int, is_signed: bool, decoder: Decoder) -> Execute:
    instruction, target = decoder.instruction, decoder.target
    instruction.unit = Unit.SCALAR_MEMORY
    if target.is_gfx12:
        cache_scope(decoder)
    else:
        decoder.modifier("glc")
    offset = immediate_offset(decoder, range(-(2**23), 2**23) if target.is_gfx12 else range(2**20))
    if len(decoder.operands) == 2:
        decoder.operands.append(Operand(constant=0))
    destination, base, extra = decoder.expect(3)
    read_base, read_extra = decoder.scalar_reader(base, KINDS["u64"]), decoder.scalar_reader(extra, KINDS["u32"])
    write = decoder.scalar_writer(destination, max(1, size // 4))
    is_replayed_in_part = target.replays and not target.is_gfx12 and instruction.reads & instruction.writes

    def execute(wave: Wave) -> None:
        parts = (read_base(wave), read_extra(wave), offset)
        address = sum(parts) % 2**64
        data = wave.memory.load_scalar(address, size)
        if wave.touches is not None and not wave.memory.is_kernarg(address):
            wave.touch(np.array([address], np.uint64), np.array([True]), size)
        if any(part % min(size, 4) for part in parts):
            raise Fault("a part of a scalar load's address is misaligned: the hardware drops the low bits of each")
        if is_replayed_in_part and address % size and wave.group.checks_hazards:
            raise Fault("hazard: a scalar load overwrites its address, and is not aligned to its whole size (XNACK)")
        write(wave, int.from_bytes(data, "little", signed=is_signed))

    return execute


def _load(family: type[Port], element: str, count: int, decoder: Decoder) -> Execute:
    goes_to_lds = family is not LdsPort and (decoder.modifier("lds") is not None or "_lds_" in decoder.name)
    port = family(decoder, 0 if goes_to_lds else 1)
    destinations = decoder.expect(0 if goes_to_lds else 1)
    write = lds_writer(decoder) if goes_to_lds else decoder.rows_writer(destinations[0], count)
    size = np.dtype(element).itemsize * count
    return lambda wave: write(wave, port.load(wave, size).view(element).astype(np.uint32))


def _load_half(family: type[Port], element: str, offset: int, decoder: Decoder) -> Execute:
    port, (destination,) = family(decoder, 1), decoder.expect(1)
    write, write_other = (decoder.field_writer(destination, at, 16) for at in (offset, 16 - offset))
    size, junk = np.dtype(element).itemsize, np.full(decoder.lanes, JUNK_HALF)
    keeps_other_half = decoder.target.is_gfx12  # With SRAM ECC, gfx9 may clear it.

    def execute(wave: Wave) -> None:
        write(wave, port.load(wave, size).view(element)[:, 0])
        if not keeps_other_half:
            write_other(wave, junk)

    return execute


def _store(family: type[Port], first_byte: int, size: int, decoder: Decoder) -> Execute:
    port, (data,) = family(decoder, 0), decoder.expect(1)
    read, stored = decoder.data_reader(data, max(1, size // 4)), slice(first_byte, first_byte + size)
    return lambda wave: port.store(wave, read(wave)[:, stored])


def _two_ports(decoder: Decoder, results: int, stride: int) -> list[LdsPort]:
    """`offset0` and `offset1` count in strides."""
    first = LdsPort(decoder, results, has_offset=False)
    ports = [first, copy.copy(first)]
    for index, port in enumerate(ports):
        port.shift = stride * immediate_offset(decoder, range(256), f"offset{index}")
    return ports


def _load_two(size: int, stride: int, decoder: Decoder) -> Execute:
    ports = _two_ports(decoder, 1, stride)
    write = decoder.rows_writer(decoder.expect(1)[0], size // 2)
    return lambda wave: write(wave, np.hstack([port.load(wave, size) for port in ports]))


def _store_two(size: int, stride: int, decoder: Decoder) -> Execute:
    ports = _two_ports(decoder, 0, stride)
    readers = [decoder.data_reader(data, size // 4) for data in decoder.expect(2)]

    def execute(wave: Wave) -> None:
        for port, read in zip(ports, readers):
            port.store(wave, read(wave))

    return execute


def _load_transposed(size: int, width: int, decoder: Decoder) -> Execute:
    """Each 16 lanes address a matrix of 16 columns, row after row, and each lane gets a column."""
    port, count = LdsPort(decoder, 1), 8 * size // width
    write = decoder.rows_writer(decoder.expect(1)[0], size // 4)

    def execute(wave: Wave) -> None:
        if not wave.all_active:
            raise Fault("a transposed read needs every lane active")
        bits = np.unpackbits(port.load(wave, size), axis=1, bitorder="little").reshape(-1, count, 16, width)
        write(wave, np.packbits(bits.transpose(0, 2, 1, 3).reshape(wave.lanes, -1), axis=1, bitorder="little"))

    return execute


def _decoders() -> Iterator[tuple[str, Callable[[Decoder], Execute]]]:
    for name, count in _DWORDS.items():
        yield f"s_load_{name}", partial(_scalar_load, 4 * count, False)
    for name, t in _SMALL_LOADS.items():
        yield f"s_load_{name}", partial(_scalar_load, int(t[1]), t[0] == "i")
    for prefix, family in _FAMILIES.items():
        for name, (t, count) in _LOADS.items():
            yield f"{prefix}_load_{name}", partial(_load, family, t, count)
            if t == "u4":
                yield f"{prefix}_store_{name}", partial(_store, family, 0, 4 * count)
        for name, t in _HALF_LOADS.items():
            yield f"{prefix}_load_{name}_d16", partial(_load_half, family, t, 0)
            yield f"{prefix}_load_{name}_d16_hi", partial(_load_half, family, t, 16)
        for name, size in (("byte", 1), ("short", 2)):
            yield f"{prefix}_store_{name}", partial(_store, family, 0, size)
            yield f"{prefix}_store_{name}_d16_hi", partial(_store, family, 2, size)
    for name, (t, count) in _LOADS.items():
        yield f"global_load_lds_{name}", partial(_load, GlobalPort, t, count)
    for size in (4, 8):
        for form, stride in (("2addr", size), ("2addr_stride64", 64 * size)):
            yield f"ds_load_{form}_b{8 * size}", partial(_load_two, size, stride)
            yield f"ds_store_{form}_b{8 * size}", partial(_store_two, size, stride)
    for size, width in ((8, 16), (8, 8), (8, 4), (12, 6)):
        yield f"ds_load_b{8 * size}_tr_b{width}", partial(_load_transposed, size, width)


DECODERS = dict(_decoders())
