"""A stand-in for the HIP runtime, which disassembles the code object that it is given and simulates that.

It refuses what HIP's source refuses. Its addresses mean nothing to the host, and its clock counts instructions.
"""

import ctypes
import math
import re
import shutil
import struct
import subprocess
from ctypes import POINTER, c_char_p, c_size_t, c_uint64, memmove, string_at
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import yaml

from rocroller_dialect.checks.simulator import Fault, Memory, read_assembly, simulate
from rocroller_dialect.core.toolchain import rocm_path, run_tool

from .tools import missing, require

HIP_OPTIONS = ("-D__HIP_PLATFORM_AMD__", "-isystem", rocm_path() / "include", "-Wall", "-Werror")
MILLISECONDS_PER_INSTRUCTION = 2**-10
INVALID_VALUE, NO_DEVICE, NO_BINARY, INVALID_HANDLE, NOT_FOUND, NOT_READY, FAILURE = 1, 100, 209, 400, 500, 600, 719

_Handler = ctypes.CFUNCTYPE(ctypes.c_int, c_char_p, POINTER(c_uint64), c_size_t)


class Refusal(Exception):
    """Its argument is the `hipError_t`."""


def _require(condition, status):
    if not condition:
        raise Refusal(status)


class Launched(NamedTuple):
    kernel: str
    grid: tuple
    block: tuple
    stream: int
    kernarg: bytes


def _disassemble(path):
    """The program, and the metadata of each kernel."""
    notes = run_tool("llvm-readelf", "--notes", str(path)).decode()
    metadata = yaml.safe_load(re.search(r"(?s)---\n.*?\n\.\.\.", notes)[0])
    code = run_tool("llvm-objdump", "-d", "--symbolize-operands", "--no-leading-addr", str(path)).decode()
    code = re.sub(r"(?m)^<(.*)>:$", r"\1:", code.partition("section .text:")[2])
    data = run_tool("llvm-objdump", "-D", "-j", ".rodata", str(path)).decode()
    descriptors = "\n".join(re.findall(r"(?s)\.amdhsa_kernel .*?\.end_amdhsa_kernel", data))
    if "gfx12" in metadata["amdhsa.target"]:  # Its waves have all the SGPRs, and its descriptors do not count them.
        descriptors = re.sub(r"next_free_sgpr \d+", "next_free_sgpr 106", descriptors)
    program = read_assembly(f'.amdgcn_target "{metadata["amdhsa.target"]}"\n{code}\n{descriptors}')
    return program, {kernel[".name"]: kernel for kernel in metadata["amdhsa.kernels"]}


class StandIn:
    def __init__(self, path):
        self.path, self.device, self.target = path, 0, "gfx942:sramecc+:xnack-"
        self.executes = True
        """Whether launches are simulated, or only recorded."""
        self.images, self.launches, self.crashes = [], [], []
        self.allocations, self.events, self._objects, self._handles = {}, {}, {}, count(1 << 32, 16)
        self._memory, self._now, self._awaited, self._has_faulted = Memory(), 0, 0, False
        self._handler = _Handler(self._handle)
        library = ctypes.CDLL(path)
        ctypes.c_void_p.in_dll(library, "handler").value = ctypes.cast(self._handler, ctypes.c_void_p).value

    def _handle(self, name, arguments, length):
        try:
            _require(self.device is not None, NO_DEVICE)
            getattr(self, name.decode())(*arguments[:length])
        except Refusal as refusal:
            return refusal.args[0]
        except Exception as error:  # It cannot pass through C.
            self.crashes.append(error)
            return INVALID_VALUE
        return 0

    def _give(self, pointer, table, thing):
        c_uint64.from_address(pointer).value = handle = next(self._handles)
        table[handle] = thing

    def allocate(self, data):
        address = self._memory.add("hipMalloc", data, 256)
        self.allocations[address] = data
        return address

    def _bytes(self, address, size, is_on_device):
        if not is_on_device:
            _require(address < 1 << 48 and not any(0 <= address - at < 1 << 30 for at in self.allocations), FAILURE)
            return np.ctypeslib.as_array(ctypes.cast(address, POINTER(ctypes.c_uint8)), (size,))
        for start, data in self.allocations.items():
            if 0 <= address - start <= data.size - size:
                return data[address - start :][:size]
        raise Refusal(INVALID_VALUE)

    def hipGetDevice(self, device):
        ctypes.c_int.from_address(device).value = self.device

    def hipGetDeviceProperties(self, name, architecture, device):
        _require(device == self.device, INVALID_VALUE)
        for member, text in ((name, b"Stand-in gfx000\0"), (architecture, f"{self.target}\0".encode())):
            memmove(member, text, len(text))

    def hipModuleLoad(self, module, path):
        self.hipModuleLoadData(module, ctypes.cast(Path(string_at(path).decode()).read_bytes(), c_char_p))

    def hipModuleLoadData(self, module, image):
        headers, sections = struct.unpack_from("<Q12xH", string_at(image, 64), 0x28)  # They end an ELF file.
        self.images.append(string_at(image, headers + 64 * sections))
        (file := self.path.with_name("loaded.hsaco")).write_bytes(self.images[-1])
        program, kernels = _disassemble(file)
        _require(program.target.name == self.target.partition(":")[0], NO_BINARY)
        self._give(module, self._objects, (program, kernels))

    def hipModuleUnload(self, module):
        del self._objects[module]

    def hipModuleGetFunction(self, function, module, name):
        (program, kernels), name = self._objects[module], string_at(name).decode()
        _require(name in kernels, NOT_FOUND)
        self._give(function, self._objects, (program, kernels[name]))

    def hipModuleLaunchKernel(self, function, gx, gy, gz, bx, by, bz, stream, kernarg, size):
        (program, kernel), grid, block = self._objects[function], (gx, gy, gz), (bx, by, bz)
        _require(all(grid) and gx < 2**31 and max(gy, gz) <= 2**16, INVALID_VALUE)
        _require(0 < math.prod(block) <= kernel[".max_flat_workgroup_size"], FAILURE)
        given = string_at(kernarg, size)
        self.launches.append(Launched(kernel[".name"], grid, block, stream, given))
        segment = bytearray(b"\xa5" * kernel[".kernarg_segment_size"])
        for argument in kernel.get(".args", ()):  # HIP copies only what the metadata declares.
            span = slice(argument[".offset"], argument[".offset"] + argument[".size"])
            if not argument[".value_kind"].startswith("hidden"):
                _require(span.stop <= size, INVALID_VALUE)
                segment[span] = given[span]
        try:
            if self.executes:
                done = simulate(program, kernel[".name"], grid, segment, self._memory, block, check_hazards=False)
                self._now += done.instructions
        except Fault:
            self._has_faulted = True  # A launch does not wait, so a later call reports it.

    def hipMalloc(self, pointer, size):
        c_uint64.from_address(pointer).value = self.allocate(np.full(size, 0xA5, np.uint8)) if size else 0

    def hipFree(self, address):
        _require(not address or self.allocations.pop(address, None) is not None, INVALID_VALUE)

    def hipMemcpy(self, to, source, size, is_to_device, is_from_device):
        _require(not self._has_faulted, FAILURE)
        if size:
            self._bytes(to, size, is_to_device)[:] = self._bytes(source, size, is_from_device)
            self._now += size

    def hipEventCreate(self, event):
        self._give(event, self.events, None)

    def hipEventRecord(self, event, stream):
        _require(event in self.events, INVALID_HANDLE)
        self.events[event] = self._now

    def hipEventSynchronize(self, event):
        self._awaited = max(self._awaited, self.events[event])

    def hipEventElapsedTime(self, milliseconds, start, stop):
        times = self.events.get(start), self.events.get(stop)
        _require(None not in times, INVALID_HANDLE)
        _require(max(times) <= self._awaited, NOT_READY)
        ctypes.c_float.from_address(milliseconds).value = (times[1] - times[0]) * MILLISECONDS_PER_INSTRUCTION

    def hipEventDestroy(self, event):
        del self.events[event]


@cache
def _library(directory):
    if not any((root / "include/hip/hip_runtime_api.h").exists() for root in (Path("/usr"), rocm_path())):
        missing("hip/hip_runtime_api.h")
    for tool in ("llvm-mc", "ld.lld", "llvm-objdump", "llvm-readelf"):
        require(tool)
    library, source = directory / "stand_in.so", Path(__file__).with_name("hip_stand_in.c")
    subprocess.run([require("gcc"), *HIP_OPTIONS, "-shared", "-fPIC", source, "-o", library], check=True)
    return library


_EVER_MADE = []
"""A library is never unloaded, and may be called to free memory after its test."""


@pytest.fixture
def hip(tmp_path_factory, monkeypatch):
    """A runtime with nothing loaded, for which each test has its own copy of the library."""
    stand_in = StandIn(Path(shutil.copy(_library(tmp_path_factory.getbasetemp()), tmp_path_factory.mktemp("hip"))))
    _EVER_MADE.append(stand_in)
    monkeypatch.setenv("RR_HIP_LIBRARY", str(stand_in.path))
    yield stand_in
    assert stand_in.crashes == []
