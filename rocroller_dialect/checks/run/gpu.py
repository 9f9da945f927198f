"""A kernel run on the evaluator and on a real GPU. Only a stand-in for the HIP runtime has run this."""

from collections.abc import Mapping

from xdsl.dialects.builtin import ModuleOp

from ...core.errors import Error
from ...core.targets import TARGETS, find_target
from ...driver.compiled import Compiled
from ...driver.host import hip
from ..evaluator.buffer import Buffer
from ..evaluator.walker import MOST_TRIPS
from .compare import compare
from .device_memory import DeviceMemory, Dispatch
from .launch import Invocation, Run, Runner


def current_device() -> hip.Device:
    """HIP's current device, with our name for its target."""
    device = hip.runtime().device()
    if (name := device.target.partition(":")[0]) not in TARGETS:
        raise Error(f"the GPU, {device.name}, is a {name}, and the targets are {', '.join(TARGETS)}")
    return device._replace(target=name)


class GpuRunner(Runner):
    """The evaluator goes first, so a kernel in which it finds a fault never reaches the GPU."""

    def __init__(
        self,
        source: str | ModuleOp | Compiled,
        target: str | None = None,
        kernel: str | None = None,
        hoist: bool = True,
        max_trips: int = MOST_TRIPS,
        progress: bool = False,
    ) -> None:
        self.device = current_device()
        if target is not None and find_target(target).name != self.device.target:
            raise Error(f"the GPU, {self.device.name}, is a {self.device.target}, not a {target}")
        super().__init__(source, self.device.target, kernel, hoist, max_trips, progress)

    def new_memory(self) -> DeviceMemory:
        return DeviceMemory()

    def run(self, launch: Invocation) -> Run:
        kernarg = self.compiled.kernels[self.kernel.name].pack(launch.numbers)
        name, size = self.kernel.name, self.kernel.workgroup_size
        dispatch = Dispatch(self.compiled.code_object(), name, launch.workgroups, size, kernarg)
        return self.run_code(dispatch, launch, self.expected(launch))

    def run_code(self, dispatch: Dispatch, launch: Invocation, expected: Mapping[str, Buffer]) -> Run:
        """Runs any compiler's code for the kernel, compares the buffers with `expected`, and then times it."""
        if any(launch.origin):
            raise Error("a GPU starts its workgroups at 0, so a launch on it can have no first-workgroup")
        memory = launch.memory
        assert isinstance(memory, DeviceMemory)
        memory.run(dispatch)
        sources = "on the GPU", "in the evaluator"
        buffers = dict.fromkeys(expected.values())
        unchecked = sum(compare(buffer, launch.buffers[buffer.name].data, sources) for buffer in buffers)
        return Run(self.arrays(launch, launch.buffers), launch.workgroups, 0, unchecked, memory.time(dispatch))
