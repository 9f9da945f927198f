"""Global memory: the caller's buffers, far apart in a 64-bit address space."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.errors import Error
from .fault import Fault
from .wave import Array

MOST_BYTES = 1 << 30
"""The most that all buffers together may hold."""

# Buffer n lies across n << _SPACING, so an address that is off by 4 GiB reaches no other buffer.
_SPACING = 40
_HALF_WAY = 1 << (_SPACING - 1)
_KERNARG_SLOT = 1


@dataclass
class _Buffer:
    name: str
    start: int
    data: Array
    stored: Array | None = None
    """The stamp of the last store of this launch to each byte, or 0; None until there is any."""


class Memory:
    """The buffers that a kernel may touch."""

    def __init__(self) -> None:
        self._buffers: dict[int, _Buffer] = {}
        self._last_slot = _KERNARG_SLOT
        self._size = 0
        self.last_stamp = 0

    def add(self, name: str, array: Array, alignment: int = 16) -> int:
        """Maps `array`, which kernels then update in place, and gives its address.

        Where the size and the `alignment` (a power of two) allow, the buffer straddles a multiple of
        4 GiB, so that a lost carry shows.
        """
        if not isinstance(array, np.ndarray) or array.dtype != np.uint8 or array.ndim != 1:
            raise Error(f"buffer '{name}' must be a one-dimensional array of uint8")
        if self._size + array.size > MOST_BYTES:
            raise Error(f"with '{name}', the buffers pass the simulator's limit of {MOST_BYTES} bytes")
        self._size += array.size
        self._last_slot += 1
        below = max(alignment, (1 << array.size.bit_length()) // 4)
        start = (self._last_slot << _SPACING) - below
        self._buffers[self._last_slot] = _Buffer(name, start, array)
        return start

    def begin_launch(self, kernarg: bytes) -> int:
        """Maps the kernarg segment and gives its address. Loads may run on to a multiple of 16 bytes."""
        for buffer in self._buffers.values():
            buffer.stored = None
        self.last_stamp = 0
        data = np.frombuffer(kernarg + b"\xa5" * (-len(kernarg) % 16), np.uint8)
        start = (_KERNARG_SLOT << _SPACING) + 16
        self._buffers[_KERNARG_SLOT] = _Buffer("kernarg", start, data)
        return start

    def is_kernarg(self, address: int) -> bool:
        return address >> _SPACING == _KERNARG_SLOT

    def load_scalar(self, address: int, size: int) -> bytes:
        """The bytes that the scalar unit reads."""
        buffer = self._check(address, size, "scalar load", None)
        span = slice(address - buffer.start, address - buffer.start + size)
        if buffer.stored is not None and buffer.stored[span].any():
            raise _fault("a scalar load may not see what the kernel stored", address, buffer, None)
        return buffer.data[span].tobytes()

    def load(self, addresses: Array, active: Array, size: int) -> Array:
        """A row of `size` bytes for each lane; zeros for an inactive one."""
        rows = np.zeros((len(addresses), size), np.uint8)
        for buffer, lanes, indices in self._locate(addresses, active, size, "load"):
            rows[lanes] = buffer.data[indices]
        return rows

    def claim(
        self, addresses: Array, active: Array, size: int, stamp: int, access: str
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Stamps bytes that are about to be written. Gives each buffer's data, its lanes, and their bytes' indices."""
        for buffer, lanes, indices in self._locate(addresses, active, size, access):
            if not buffer.data.flags.writeable:
                raise _fault("a store to read-only memory", int(addresses[lanes[0]]), buffer, int(lanes[0]))
            if buffer.stored is None:
                buffer.stored = np.zeros(buffer.data.size, np.uint32)
            buffer.stored[indices] = stamp
            yield buffer.data, lanes, indices

    def stamps(self, addresses: Array, active: Array, size: int) -> Iterator[int]:
        """Those of the stores that last wrote these bytes. An address that is in no buffer has none."""
        for slot, buffer in self._buffers.items():
            if buffer.stored is not None and (reach := active & ((addresses + _HALF_WAY) >> _SPACING == slot)).any():
                indices = (addresses[reach] - np.uint64(buffer.start))[:, None] + np.arange(size, dtype=np.uint64)
                yield from filter(None, np.unique(buffer.stored[indices[indices < buffer.data.size]]).tolist())

    def _locate(
        self, addresses: Array, active: Array, size: int, access: str
    ) -> Iterator[tuple[_Buffer, Array, Array]]:
        """Each buffer that is reached, with the lanes that reach it and the indices of their bytes."""
        lanes = active.nonzero()[0]
        while lanes.size:
            buffer = self._check(int(addresses[lanes[0]]), size, access, int(lanes[0]))
            offsets = addresses[lanes] - np.uint64(buffer.start)
            inside = (offsets <= buffer.data.size - size) & (offsets % _alignment(size, access) == 0)
            yield buffer, lanes[inside], offsets[inside].view(np.int64)[:, None] + np.arange(size)
            lanes = lanes[~inside]

    def _check(self, address: int, size: int, access: str, lane: int | None) -> _Buffer:
        buffer = self._buffers.get((address + _HALF_WAY) >> _SPACING)
        if buffer is None or not 0 <= address - buffer.start <= buffer.data.size - size:
            raise _fault(f"a {size}-byte {access} is out of bounds", address, buffer, lane)
        if (address - buffer.start) % _alignment(size, access):
            raise _fault(f"a {size}-byte {access} is misaligned", address, buffer, lane)
        return buffer


def _alignment(size: int, access: str) -> int:
    return size if access == "atomic" else min(size, 4)


def _fault(what: str, address: int, buffer: _Buffer | None, lane: int | None) -> Fault:
    if buffer is None:
        fault = Fault(f"{what}: address {address:#x} is near no buffer")
    else:
        offset = address - buffer.start
        fault = Fault(f"{what}: byte {offset} of '{buffer.name}', which has {buffer.data.size} bytes")
        fault.buffer, fault.offset = buffer.name, offset
    fault.address, fault.lane = address, lane
    return fault
