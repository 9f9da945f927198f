"""Launches through the HIP runtime. This is tested against a stand-in for it, and has not yet run on a GPU."""

import ctypes
import operator
import os
from collections.abc import Callable
from contextlib import suppress
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from functools import cache
from typing import Any

from ...core.errors import Error
from ...core.toolchain import rocm_path
from ...graph.body import Launch
from .packer import Grid

_LIBRARY_NAMES = ("libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5")
_PARAMETERS: dict[str, list[Any]] = {
    "hipGetDevice": [POINTER(c_int)],
    "hipModuleLoadData": [POINTER(c_void_p), c_char_p],
    "hipModuleGetFunction": [POINTER(c_void_p), c_void_p, c_char_p],
    "hipModuleLaunchKernel": [c_void_p, *[c_uint] * 7, c_void_p, POINTER(c_void_p), POINTER(c_void_p)],
}
_BUFFER_POINTER, _BUFFER_SIZE, _END = 1, 2, 3


class Runtime:
    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library
        self._modules: dict[tuple[int, bytes], c_void_p] = {}
        """They stay loaded, with their images: a launch may still be running when its `Compiled` is dropped."""
        self._functions: dict[tuple[int, bytes, str], c_void_p] = {}
        try:
            for name, parameters in _PARAMETERS.items():
                getattr(library, name).argtypes = parameters
            library.hipGetErrorString.restype = c_char_p
        except AttributeError as error:
            raise Error(f"this is not the HIP runtime: {error}") from None

    def _call(self, name: str, *arguments: Any) -> None:
        if status := getattr(self._library, name)(*arguments):
            raise Error(f"{name} failed: {self._library.hipGetErrorString(status).decode(errors='replace')} ({status})")

    def function(self, image: bytes, name: str) -> c_void_p:
        """A kernel of a code object, on the current device."""
        device = c_int()
        self._call("hipGetDevice", byref(device))
        key = device.value, image
        if (*key, name) not in self._functions:
            module, function = c_void_p(), c_void_p()
            if key not in self._modules:
                self._call("hipModuleLoadData", byref(module), image)
                self._modules[key] = module
            self._call("hipModuleGetFunction", byref(function), self._modules[key], name.encode())
            self._functions[*key, name] = function
        return self._functions[*key, name]

    def launch(self, function: c_void_p, grid: Grid, workgroup_size: Grid, kernarg: bytes, stream: int) -> None:
        size = c_size_t(len(kernarg))
        address = ctypes.cast(c_char_p(kernarg), c_void_p)
        extra = (c_void_p * 5)(_BUFFER_POINTER, address, _BUFFER_SIZE, ctypes.addressof(size), _END)
        self._call("hipModuleLaunchKernel", function, *grid, *workgroup_size, 0, stream, None, extra)


@cache
def _runtime(chosen: str | None) -> Runtime:
    # Streams and memory belong to one copy of the runtime, so one that PyTorch has loaded comes first.
    attempts = [(name, os.RTLD_NOLOAD) for name in _LIBRARY_NAMES]
    attempts += [(name, os.RTLD_LOCAL) for name in (str(rocm_path() / "lib" / _LIBRARY_NAMES[0]), *_LIBRARY_NAMES)]
    for name, mode in [(chosen, os.RTLD_LOCAL)] if chosen else attempts:
        with suppress(OSError):
            return Runtime(ctypes.CDLL(name, mode))
    raise Error(f"cannot load the HIP runtime {chosen or _LIBRARY_NAMES[0]}; install ROCm, or set RR_HIP_LIBRARY to it")


def launch(kernel: Launch, image: Callable[[], bytes], kernarg: bytes, grid: Grid, stream: Any) -> None:
    """Queues a kernel on a stream. An empty grid, which HIP would refuse, is no work."""
    handle = _stream_handle(stream)
    if all(grid):
        runtime = _runtime(os.environ.get("RR_HIP_LIBRARY"))
        runtime.launch(runtime.function(image(), kernel.name), grid, kernel.workgroup_size, kernarg, handle)


def _stream_handle(stream: Any) -> int:
    """PyTorch's streams have a `cuda_stream`, and CuPy's a `ptr`."""
    handle = 0 if stream is None else getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if isinstance(handle, bool) or not hasattr(handle, "__index__") or not 0 <= operator.index(handle) < 2**64:
        raise Error(f"stream must be a hipStream_t as an integer, or PyTorch's or CuPy's stream, not {stream!r}")
    return operator.index(handle)
