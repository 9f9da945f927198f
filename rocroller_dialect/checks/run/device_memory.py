"""Buffers on a real GPU, and timed launches on them."""

from contextlib import ExitStack, suppress
from ctypes import byref, c_float, c_void_p
from statistics import median
from typing import NamedTuple
from weakref import finalize

import numpy as np

from ...core.errors import Error
from ...driver.host import hip
from ...driver.host.hip import Direction
from ...driver.host.packer import Grid
from ..evaluator.arrays import Array

TIMED_LAUNCHES = 11


class Dispatch(NamedTuple):
    """All that HIP needs for a launch."""

    code_object: bytes
    kernel: str
    workgroups: Grid
    workgroup_size: Grid
    kernarg: bytes


class _Mirrored(NamedTuple):
    host: Array
    address: int


class DeviceMemory:
    """Serves as the simulator's `Memory` does: a launch updates the arrays that were added."""

    def __init__(self) -> None:
        self._hip = hip.runtime()
        self._buffers: list[_Mirrored] = []
        self._overwritten: list[_Mirrored] = []
        """What the buffers that the launch changed held before it."""

    def add(self, name: str, array: Array, alignment: int = 16) -> int:
        """The address that the bytes of `array` have on the device."""
        start = self._allocate(array.size + alignment)
        self._buffers.append(_Mirrored(array, start + -start % alignment))
        return self._buffers[-1].address

    def run(self, dispatch: Dispatch) -> None:
        """Copies the arrays to the device, launches, and copies them back."""
        before = [_Mirrored(host.copy(), address) for host, address in self._buffers]
        for host, address in before:
            self._upload(host, address)
        self._launch(dispatch)
        for host, address in self._buffers:  # This waits for the kernel.
            self._hip.call("hipMemcpy", host.ctypes.data, address, host.size, Direction.TO_HOST)
        self._overwritten = [old for old, new in zip(before, self._buffers) if not np.array_equal(old.host, new.host)]

    def time(self, dispatch: Dispatch) -> float:
        """The median seconds of more launches after `run`.

        Each starts from the same contents, since a kernel that works in place may be unsound on its own results.
        All are queued before any is awaited, so that the GPU waits for the host as little as it can.
        """
        backups = [self._upload(host, self._allocate(host.size)) for host, _ in self._overwritten]
        with ExitStack() as events:
            pairs = [(self._event(events), self._event(events)) for _ in range(TIMED_LAUNCHES)]
            for start, stop in pairs:
                for (host, address), backup in zip(self._overwritten, backups):
                    self._hip.call("hipMemcpy", address, backup, host.size, Direction.WITHIN_DEVICE)
                self._hip.call("hipEventRecord", start, None)
                self._launch(dispatch)
                self._hip.call("hipEventRecord", stop, None)
            return median([self._seconds(start, stop) for start, stop in pairs])

    def _upload(self, host: Array, address: int) -> int:
        self._hip.call("hipMemcpy", address, host.ctypes.data, host.size, Direction.TO_DEVICE)
        return address

    def _launch(self, dispatch: Dispatch) -> None:
        function = self._hip.function(dispatch.code_object, dispatch.kernel)
        self._hip.launch(function, dispatch.workgroups, dispatch.workgroup_size, dispatch.kernarg)

    def _seconds(self, start: c_void_p, stop: c_void_p) -> float:
        milliseconds = c_float()
        self._hip.call("hipEventSynchronize", stop)
        self._hip.call("hipEventElapsedTime", byref(milliseconds), start, stop)
        return milliseconds.value / 1000

    def _event(self, owner: ExitStack) -> c_void_p:
        event = self._hip.create("hipEventCreate")
        owner.callback(_release, self._hip, "hipEventDestroy", event)
        return event

    def _allocate(self, size: int) -> int:
        pointer = self._hip.create("hipMalloc", size)
        finalize(self, _release, self._hip, "hipFree", pointer)
        return pointer.value or 0


def _release(runtime: hip.Runtime, call: str, handle: c_void_p) -> None:
    """After a fault of the GPU every call fails, and the first failure is the one to report."""
    with suppress(Error):
        runtime.call(call, handle)
