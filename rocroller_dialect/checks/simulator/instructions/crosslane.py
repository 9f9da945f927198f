"""Instructions that move values between lanes, or between a lane and a scalar register."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ....core.errors import Error
from ..decoder import KINDS, Decoder, Execute, Unit
from ..expressions import parse_integer
from ..wave import Array, Wave

_U32 = KINDS["u32"]


def _read_first_lane(decoder: Decoder) -> Execute:
    destination, source = decoder.expect(2)
    write, read = decoder.scalar_writer(destination, 1), decoder.bits_reader(source)
    return lambda wave: write(wave, int(read(wave)[wave.active.argmax()]))


def _read_lane(decoder: Decoder) -> Execute:
    destination, source, selector = decoder.expect(3)
    write, read = decoder.scalar_writer(destination, 1), decoder.bits_reader(source)
    read_lane = decoder.scalar_reader(selector, _U32)
    return lambda wave: write(wave, int(read(wave)[read_lane(wave) % wave.lanes]))


def _write_lane(decoder: Decoder) -> Execute:
    destination, source, selector = decoder.expect(3)
    row = decoder.write(destination, 1, vector=True)
    read, read_lane = decoder.scalar_reader(source, _U32), decoder.scalar_reader(selector, _U32)

    def execute(wave: Wave) -> None:
        wave.vectors[row, read_lane(wave) % wave.lanes] = read(wave)

    return execute


def _permute_rows(flip: int, decoder: Decoder) -> Execute:
    """Each lane reads one of its own row of 16, or with `flip` one of the neighbouring row."""
    destination, source, *selectors = decoder.expect(4)
    write, read = decoder.rows_writer(destination, 1), decoder.bits_reader(source)
    read_low, read_high = (decoder.scalar_reader(selector, _U32) for selector in selectors)
    read_old = decoder.bits_reader(destination)
    reads_inactive, reads_zero, *_ = map(bool, decoder.flags("op_sel"))
    lane = np.arange(decoder.lanes, dtype=np.uint64)

    def execute(wave: Wave) -> None:
        nibbles = np.uint64(read_high(wave) << 32 | read_low(wave))
        sources = (lane - lane % 16 ^ flip) + (nibbles >> lane % 16 * 4 & 15)
        has_source = wave.active[sources] | reads_inactive
        write(wave, np.where(has_source, read(wave)[sources], 0 if reads_zero else read_old(wave)))

    return execute


def _swap_rows(size: int, decoder: Decoder) -> Execute:
    """Exchanges the odd runs of `size` lanes in the first register with the even runs in the second."""
    readers = [decoder.bits_reader(operand) for operand in decoder.expect(2)]
    write_first, write_second = (decoder.rows_writer(operand, 1) for operand in decoder.operands)
    lane = np.arange(decoder.lanes)
    is_odd, partner = lane & size != 0, (lane ^ size) % decoder.lanes

    def execute(wave: Wave) -> None:
        first, second = (read(wave).copy() for read in readers)
        write_first(wave, np.where(is_odd, second[partner], first))
        write_second(wave, np.where(is_odd, readers[1](wave), first[partner]))

    return execute


def _swap(decoder: Decoder) -> Execute:
    readers = [decoder.rows_reader(operand, 1) for operand in decoder.expect(2)]
    writers = [decoder.rows_writer(operand, 1) for operand in reversed(decoder.operands)]

    def execute(wave: Wave) -> None:
        for write, values in zip(writers, [read(wave) for read in readers]):
            write(wave, values)

    return execute


def _gather(wave: Wave, values: Array, sources: Array) -> Array:
    """What the data share delivers: zero from an inactive lane."""
    return np.where(wave.active[sources], values[sources], 0)


def _backward_permute(decoder: Decoder) -> Execute:
    decoder.instruction.unit = Unit.DATA_SHARE
    destination, address, source = decoder.expect(3)
    read_address, read = decoder.bits_reader(address), decoder.bits_reader(source)
    write, offset = decoder.rows_writer(destination, 1), decoder.number("offset") % 2**16
    return lambda wave: write(wave, _gather(wave, read(wave), (read_address(wave) + offset) // 4 % wave.lanes))


def _swizzle(decoder: Decoder) -> Execute:
    decoder.instruction.unit = Unit.DATA_SHARE
    destination, source = decoder.expect(2)
    write, read = decoder.rows_writer(destination, 1), decoder.bits_reader(source)
    pattern, lane = _swizzle_pattern(decoder.modifier("offset") or "0"), np.arange(decoder.lanes)
    if pattern >= 0xC000:
        raise Error("the simulator does not know the FFT and rotate modes of ds_swizzle_b32")
    if pattern & 0x8000:
        sources = lane & ~3 | pattern >> 2 * (lane & 3) & 3
    else:
        sources = (lane & (32 | pattern & 31) | pattern >> 5 & 31) ^ pattern >> 10
    return lambda wave: write(wave, _gather(wave, read(wave), sources))


def _swizzle_pattern(text: str) -> int:
    """The 16 bits of the offset: two for each lane of a quad, or five each to and, or and xor a lane with."""
    match text.removeprefix("swizzle(").removesuffix(")").replace(" ", "").split(","):
        case [number]:
            pattern = parse_integer(number)
        case ["QUAD_PERM", *lanes]:
            pattern = 0x8000 | sum(parse_integer(lane) << 2 * index for index, lane in enumerate(lanes))
        case ["SWAP", size]:
            pattern = 31 | parse_integer(size) << 10
        case ["REVERSE", size]:
            pattern = 31 | (parse_integer(size) - 1) << 10
        case ["BROADCAST", size, lane]:
            pattern = 32 - parse_integer(size) | parse_integer(lane) << 5
        case ["BITMASK_PERM", letters]:
            effects = {"1": 1 << 5, "p": 1, "i": 1 | 1 << 10}
            pattern = sum(effects.get(letter, 0) << bit for bit, letter in enumerate(letters.strip('"')[::-1]))
        case _:
            raise Error(f"the simulator does not know the pattern {text}")
    return pattern % 2**16


DECODERS: dict[str, Callable[[Decoder], Execute]] = {
    "v_readfirstlane_b32": _read_first_lane,
    "v_readlane_b32": _read_lane,
    "v_writelane_b32": _write_lane,
    "v_permlane16_b32": partial(_permute_rows, 0),
    "v_permlanex16_b32": partial(_permute_rows, 16),
    "v_permlane16_swap_b32": partial(_swap_rows, 16),
    "v_permlane32_swap_b32": partial(_swap_rows, 32),
    "v_swap_b32": _swap,
    "ds_bpermute_b32": _backward_permute,
    "ds_swizzle_b32": _swizzle,
}
