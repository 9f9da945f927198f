"""The calls of the HIP runtime that we use. They are tested against a stand-in, and have not yet run on a GPU."""

import ctypes
import os
import re
from contextlib import suppress
from ctypes import POINTER, byref, c_char_p, c_float, c_int, c_size_t, c_uint, c_void_p
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from ...core.errors import Error
from ...core.toolchain import rocm_path
from .packer import Grid

_LIBRARY_NAMES = ("libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5")
_PARAMETERS: dict[str, list[Any]] = {
    "hipGetDevice": [POINTER(c_int)],
    "hipGetDeviceProperties": [c_void_p, c_int],
    "hipModuleLoadData": [POINTER(c_void_p), c_char_p],
    "hipModuleGetFunction": [POINTER(c_void_p), c_void_p, c_char_p],
    "hipModuleLaunchKernel": [c_void_p, *[c_uint] * 7, c_void_p, POINTER(c_void_p), POINTER(c_void_p)],
    "hipMalloc": [POINTER(c_void_p), c_size_t],
    "hipFree": [c_void_p],
    "hipMemcpy": [c_void_p, c_void_p, c_size_t, c_int],
    "hipEventCreate": [POINTER(c_void_p)],
    "hipEventRecord": [c_void_p, c_void_p],
    "hipEventSynchronize": [c_void_p],
    "hipEventElapsedTime": [POINTER(c_float), c_void_p, c_void_p],
    "hipEventDestroy": [c_void_p],
}
_BUFFER_POINTER, _BUFFER_SIZE, _END = 1, 2, 3
_NO_DEVICE, _INVALID_DEVICE = 100, 101

_PROPERTIES_SIZE = 4096
"""More than any version's `hipDeviceProp_t`."""
_NAME_SIZE = 256
"""The name is its first member in every version. `gcnArchName` has moved, but it is the only other text."""


class Direction(IntEnum):
    """`hipMemcpyKind`."""

    TO_DEVICE = 1
    TO_HOST = 2
    WITHIN_DEVICE = 3


class Device(NamedTuple):
    name: str
    target: str
    """Such as `gfx942:sramecc+:xnack-`."""


class Runtime:
    """Everything happens on the calling thread's current device."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library
        self._library.hipGetErrorString.restype = c_char_p
        self._modules: dict[tuple[int, bytes], c_void_p] = {}
        """They stay loaded, with their images: a launch may still be running when its `Compiled` is dropped."""
        self._functions: dict[tuple[int, bytes, str], c_void_p] = {}

    def call(self, name: str, *arguments: Any) -> None:
        function = getattr(self._library, name)
        if function.argtypes is None:
            function.argtypes = _PARAMETERS[name]
        if status := function(*arguments):
            failure = f"{name} failed: {self._library.hipGetErrorString(status).decode(errors='replace')} ({status})"
            is_absent = name == "hipGetDevice" and status in (_NO_DEVICE, _INVALID_DEVICE)
            raise Error(f"HIP finds no GPU; {failure}" if is_absent else failure)

    def create(self, name: str, *arguments: Any) -> c_void_p:
        """What a call leaves in its first parameter."""
        handle = c_void_p()
        self.call(name, byref(handle), *arguments)
        return handle

    def device_number(self) -> int:
        number = c_int()
        self.call("hipGetDevice", byref(number))
        return number.value

    def device(self) -> Device:
        properties = ctypes.create_string_buffer(_PROPERTIES_SIZE)
        self.call("hipGetDeviceProperties", properties, self.device_number())
        name = properties.value.decode(errors="replace")
        target = re.search(rb"gfx[0-9a-f]+[a-z:+-]*(?=\0)", properties.raw[_NAME_SIZE:])
        if target is None:
            raise Error(f"HIP does not say which architecture its device '{name}' has")
        return Device(name, target[0].decode())

    def function(self, image: bytes, name: str) -> c_void_p:
        """A kernel of a code object."""
        key = self.device_number(), image
        if (*key, name) not in self._functions:
            if key not in self._modules:
                self._modules[key] = self.create("hipModuleLoadData", image)
            self._functions[*key, name] = self.create("hipModuleGetFunction", self._modules[key], name.encode())
        return self._functions[*key, name]

    def launch(self, function: c_void_p, grid: Grid, workgroup_size: Grid, kernarg: bytes, stream: int = 0) -> None:
        """An empty grid, which HIP would refuse, is no work."""
        size = c_size_t(len(kernarg))
        address = ctypes.cast(c_char_p(kernarg), c_void_p)
        extra = (c_void_p * 5)(_BUFFER_POINTER, address, _BUFFER_SIZE, ctypes.addressof(size), _END)
        if all(grid):
            self.call("hipModuleLaunchKernel", function, *grid, *workgroup_size, 0, stream, None, extra)


def runtime() -> Runtime:
    return _load(os.environ.get("RR_HIP_LIBRARY"))


@cache
def _load(chosen: str | None) -> Runtime:
    # Streams and memory belong to one copy of the runtime, so one that PyTorch has loaded comes first.
    attempts = [(name, os.RTLD_NOLOAD) for name in _LIBRARY_NAMES]
    attempts += [(name, os.RTLD_LOCAL) for name in (str(rocm_path() / "lib" / _LIBRARY_NAMES[0]), *_LIBRARY_NAMES)]
    for name, mode in [(chosen, os.RTLD_LOCAL)] if chosen else attempts:
        with suppress(OSError, AttributeError):
            return Runtime(ctypes.CDLL(name, mode))
    raise Error(f"cannot load the HIP runtime {chosen or _LIBRARY_NAMES[0]}; install ROCm, or set RR_HIP_LIBRARY to it")
