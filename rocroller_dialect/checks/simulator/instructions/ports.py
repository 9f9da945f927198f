"""How each family of accesses finds its bytes: global, through a buffer descriptor, and in LDS.

A port takes the operands and modifiers of the address from a statement, and leaves those of the data. Data is a row
of bytes for each lane.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from ....core.errors import Error
from ..decoder import KINDS, Decoder, Unit
from ..fault import Fault
from ..lds import Use
from ..registers import M0
from ..syntax import Operand
from ..wave import Array, Wave

Update = Callable[[Array, Array], Array]
"""Gives the new bytes from the old ones, and from the numbers of the lanes that they belong to."""

_CACHE_BITS = {"gfx90a": ("glc", "slc"), "gfx942": ("sc0", "sc1", "nt"), "gfx950": ("sc0", "sc1", "nt")}
_SCOPES = ("SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS")
_OFF = Operand()


def immediate_offset(decoder: Decoder, allowed: range, name: str = "offset") -> int:
    offset = decoder.number(name)
    if offset not in allowed:
        raise Error(f"the offset {offset} does not fit in the instruction")
    return offset


def cache_scope(decoder: Decoder) -> int:
    """Takes the target's own cache bits. Gives how far a gfx12 access reaches: 0 for a CU, up to 3 for the system."""
    for name in _CACHE_BITS.get(decoder.target.name, ("th", "scope")):
        decoder.modifier(name)
    scope = decoder.statement.modifiers.get("scope", _SCOPES[0])
    if scope not in _SCOPES:
        raise Error(f"scope must be one of {', '.join(_SCOPES)}")
    return _SCOPES.index(scope)


def _take(decoder: Decoder, index: int) -> Operand:
    if not -len(decoder.operands) <= index < len(decoder.operands):
        raise Error(f"{decoder.statement.mnemonic} has too few operands")
    return decoder.operands.pop(index)


def _in_turn(data: Array, lanes: Array, indices: Array, update: Update) -> Array:
    """Updates the bytes of each lane, and gives the old ones. Lanes that share an address take turns."""
    old, waiting = np.empty(indices.shape, np.uint8), np.arange(len(lanes))
    while waiting.size:
        firsts = np.unique(indices[waiting, 0], return_index=True)[1]
        served, waiting = waiting[firsts], np.delete(waiting, firsts)
        old[served] = data[indices[served]]
        data[indices[served]] = update(old[served], lanes[served])
    return old


class Port(ABC):
    @abstractmethod
    def __init__(self, decoder: Decoder, results: int) -> None:
        """`results` is how many operands stand before the address in a global access."""

    @abstractmethod
    def load(self, wave: Wave, size: int) -> Array: ...

    @abstractmethod
    def store(self, wave: Wave, rows: Array) -> None: ...

    @abstractmethod
    def update(self, wave: Wave, size: int, update: Update) -> Array: ...


class _VectorMemoryPort(Port):
    offset: int

    def _begin(self, decoder: Decoder, offsets: range) -> None:
        decoder.instruction.unit = Unit.VECTOR_MEMORY
        self.scope, self.is_gfx12 = cache_scope(decoder), decoder.target.is_gfx12
        self.offset = immediate_offset(decoder, offsets)

    @abstractmethod
    def _pieces(self, wave: Wave, size: int, is_whole: bool) -> Iterator[tuple[Array, Array, slice]]:
        """The addresses, the lanes that go there, and the bytes of a row that this is for."""

    def _checked_pieces(self, wave: Wave, size: int, use: Use) -> Iterator[tuple[Array, Array, slice]]:
        for addresses, active, columns in self._pieces(wave, size, use is Use.ATOMIC):
            if self.is_gfx12 and use is not Use.ATOMIC:
                is_cached = use is Use.LOAD and self.scope == 0
                wave.group.check_fences(wave, addresses, active, columns.stop - columns.start, is_cached)
            elif self.is_gfx12 and self.scope < _SCOPES.index("SCOPE_DEV"):
                wave.group.check_unshared(addresses, active, size)
            wave.touch(addresses, active, columns.stop - columns.start)
            yield addresses, active, columns

    def load(self, wave: Wave, size: int) -> Array:
        pieces = self._checked_pieces(wave, size, Use.LOAD)
        parts = [wave.memory.load(addresses, active, part.stop - part.start) for addresses, active, part in pieces]
        return parts[0] if len(parts) == 1 else np.hstack(parts)

    def store(self, wave: Wave, rows: Array) -> None:
        for addresses, active, columns in self._checked_pieces(wave, rows.shape[1], Use.STORE):
            size, stamp = columns.stop - columns.start, wave.group.stamp(wave)
            for data, lanes, indices in wave.memory.claim(addresses, active, size, stamp, "store"):
                data[indices] = rows[lanes, columns]

    def update(self, wave: Wave, size: int, update: Update) -> Array:
        old = np.zeros((wave.lanes, size), np.uint8)
        for addresses, active, _ in self._checked_pieces(wave, size, Use.ATOMIC):
            for data, lanes, indices in wave.memory.claim(addresses, active, size, wave.group.stamp(wave), "atomic"):
                old[lanes] = _in_turn(data, lanes, indices, update)
        return old


class GlobalPort(_VectorMemoryPort):
    """A 64-bit address in each lane, or a scalar base and an unsigned 32-bit offset in each lane."""

    def __init__(self, decoder: Decoder, results: int) -> None:
        self._begin(decoder, range(-(2**23), 2**23) if decoder.target.is_gfx12 else range(-4096, 4096))
        base, vector = _take(decoder, -1), _take(decoder, results)
        self._read_lanes = decoder.bits_reader(vector, KINDS["u64" if base == _OFF else "u32"])
        self._read_base = decoder.scalar_reader(Operand(constant=0) if base == _OFF else base, KINDS["u64"])

    def _pieces(self, wave: Wave, size: int, is_whole: bool) -> Iterator[tuple[Array, Array, slice]]:
        base = np.uint64((self._read_base(wave) + self.offset) % 2**64)
        yield self._read_lanes(wave) + base, wave.active, slice(0, size)


class BufferPort(_VectorMemoryPort):
    """Plain bytes with a range check. Beyond the size, each dword of a load is 0, and of a store is dropped."""

    def __init__(self, decoder: Decoder, results: int) -> None:
        self._begin(decoder, range(2**23 if decoder.target.is_gfx12 else 4096))
        scalar, descriptor, vector = (_take(decoder, -1) for _ in range(3))
        if (vector == _OFF) != (decoder.modifier("offen") is None):
            raise Error("a buffer access has a VGPR offset and offen, or neither")
        self._read_lanes = decoder.bits_reader(Operand(constant=0) if vector == _OFF else vector)
        self._read_scalar = decoder.scalar_reader(scalar, KINDS["u32"])
        self._descriptor = decoder.read(descriptor, 4, vector=False)

    def _pieces(self, wave: Wave, size: int, is_whole: bool) -> Iterator[tuple[Array, Array, slice]]:
        low, high, length, flags = wave.scalars[self._descriptor : self._descriptor + 4]
        if high >> 16 or not _checks_plain_bytes(flags, self.is_gfx12):
            raise Fault(f"the descriptor is not that of plain bytes: its words 1 and 3 are {high:#x} and {flags:#x}")
        scalar = self._read_scalar(wave)
        offsets = (self._read_lanes(wave) + np.uint32(self.offset)).astype(np.uint64)
        addresses = offsets + np.uint64((high << 32 | low) + scalar)
        if (offsets[wave.active] + (size + scalar) <= length).all():
            yield addresses, wave.active, slice(0, size)
            return
        step = size if is_whole else min(size, 4)
        for start in range(0, size, step):
            inside = wave.active & (offsets + (start + step) <= length)
            if (disputed := inside & (offsets + (start + step + scalar) > length)).any():
                fault = Fault("a buffer access is in range only if soffset does not count, and GPUs differ in that")
                fault.lane = int(disputed.argmax())
                raise fault
            yield addresses + start, inside, slice(start, start + step)


def _checks_plain_bytes(flags: int, is_gfx12: bool) -> bool:
    """The last word of a descriptor needs some format. gfx12 also chooses the kind of range check there."""
    if is_gfx12:
        return flags >> 12 & 0x3F != 0 and flags >> 28 == 3
    return flags >> 15 & 0xF != 0 and flags >> 23 == 0


class LdsPort(Port):
    """A 32-bit address in each lane. `shift` is added to it."""

    def __init__(self, decoder: Decoder, results: int, has_offset: bool = True) -> None:
        decoder.instruction.unit = Unit.DATA_SHARE
        self._read = decoder.bits_reader(_take(decoder, results))
        self.shift = immediate_offset(decoder, range(2**16)) if has_offset else 0

    def _locate(self, wave: Wave, size: int, alignment: int = 1) -> tuple[Array, Array]:
        lanes, addresses = wave.active.nonzero()[0], self._read(wave) + np.uint32(self.shift)
        wave.touch(addresses, wave.active, size)
        return lanes, wave.group.lds.locate(addresses, lanes, size, alignment)

    def load(self, wave: Wave, size: int) -> Array:
        (lanes, indices), lds = self._locate(wave, size), wave.group.lds
        lds.note(wave.group.visit(wave), Use.LOAD, indices)
        rows = np.zeros((wave.lanes, size), np.uint8)
        rows[lanes] = lds.data[indices]
        return rows

    def store(self, wave: Wave, rows: Array) -> None:
        lanes, indices = self._locate(wave, rows.shape[1])
        _write_lds(wave, indices, rows[lanes])

    def update(self, wave: Wave, size: int, update: Update) -> Array:
        (lanes, indices), lds = self._locate(wave, size, size), wave.group.lds
        lds.note(wave.group.visit(wave), Use.ATOMIC, indices)
        old = np.zeros((wave.lanes, size), np.uint8)
        old[lanes] = _in_turn(lds.data, lanes, indices, update)
        return old


def _write_lds(wave: Wave, indices: Array, rows: Array, from_global: bool = False) -> None:
    lds = wave.group.lds
    lds.note(wave.group.visit(wave), Use.STORE, indices[lds.data[indices] != rows], from_global)
    lds.data[indices] = rows


def lds_writer(decoder: Decoder) -> Callable[[Wave, Array], None]:
    """Where a load straight to LDS puts its dwords: lane after lane from `m0` and the offset, 4 or 16 bytes apart."""
    read_start, offset = decoder.scalar_reader(Operand(M0, 1), KINDS["u32"]), decoder.number("offset")

    def write(wave: Wave, values: Array) -> None:
        rows, lanes = values.view(np.uint8), wave.active.nonzero()[0]
        addresses = (read_start(wave) + offset + np.arange(wave.lanes) * (4 if rows.shape[1] == 4 else 16)) % 2**32
        _write_lds(wave, wave.group.lds.locate(addresses, lanes, rows.shape[1]), rows[lanes], from_global=True)

    return write
