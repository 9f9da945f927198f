"""One kernel, run on the evaluator and on the simulator from the same buffers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from ...amdgpu.dialect.ops import target_of
from ...amdgpu.passes import module_assembly
from ...core.errors import Error, suggest
from ...core.targets import TARGETS, Target, find_target
from ...driver.compiled import Compiled, made_from
from ...driver.host.packer import Grid, given_grid, make_grid
from ...driver.host.signature import Argument, check_names
from ...graph.lift import lift_kernel, required_kernels
from ...ops import CommandArgOp, DataflowTagOp, KernelOp
from ...ops.parsing import as_module, new_context
from ...ops.places import place_of
from ...rewrites.data_flow_tag_propagation import DataFlowTagPropagation
from ..evaluator.arrays import Array
from ..evaluator.buffer import Buffer, alignment
from ..evaluator.kernel import Job, KernelFault, Watcher, evaluate_kernel
from ..evaluator.survey import accessed_types
from ..evaluator.walker import MOST_TRIPS, checked_trips
from ..simulator import Fault, Memory, Program, read_assembly, simulate
from ..simulator.launch import MOST_REPEATED_STEPS, MOST_STEPS
from .buffers import as_array, as_bytes, check_size
from .compare import compare
from .device_memory import DeviceMemory
from .progress import showing_progress

_LEAST_ALIGNMENT = 16


@dataclass(frozen=True)
class Run:
    """What a launch left."""

    buffers: dict[str, Array]
    """For each pointer, a new array of its element type, in the shape of the array that was given."""
    workgroups: Grid
    instructions: int
    """How many the simulator executed, in all waves; 0 on a GPU."""
    unchecked: int
    """How many elements may be anything: they depend too much on an approximate value, or on the order of atomics."""
    seconds: float | None = None
    """On a GPU, the median time of the launch."""


class Invocation(NamedTuple):
    """Checked arguments. `buffers` are those in `memory`, and a pointer's value is an address there."""

    workgroups: Grid
    values: dict[str, int]
    given: dict[str, Any]
    buffers: dict[str, Buffer]
    memory: Memory | DeviceMemory
    origin: Grid = (0, 0, 0)

    @property
    def numbers(self) -> dict[str, Any]:
        """The arguments as `pack` takes them."""
        return self.given | {name: buffer.address for name, buffer in self.buffers.items()}


def run(
    source: str | ModuleOp | Compiled,
    args: Mapping[str, Any],
    *,
    target: str | None = None,
    kernel: str | None = None,
    workgroups: int | Sequence[int] | None = None,
    hoist: bool = True,
    max_trips: int = MOST_TRIPS,
    gpu: bool = False,
) -> Run:
    """Compiles a kernel, simulates one launch, and raises an `Error` if the evaluator's buffers differ.

    A pointer takes an array, which is left as it was, or `"zeros:N"`, `"random:N"`, `"below:LIMIT:N"` or
    `"same:NAME"`. `workgroups` defaults to the kernel's own grid. A loop of more than `max_trips` trips is a fault.
    A `Compiled` is run as it is, and needs no `target`. With `gpu=True` HIP's current device replaces the simulator,
    and gives the target.
    """
    from .gpu import GpuRunner

    runner = (GpuRunner if gpu else Runner)(source, target, kernel, hoist, max_trips)
    return runner.run(runner.prepare(args, workgroups))


class Runner:
    """A kernel for a target. It is compiled once, when it is first simulated."""

    def __init__(
        self,
        source: str | ModuleOp | Compiled,
        target: str | None,
        kernel: str | None = None,
        hoist: bool = True,
        max_trips: int = MOST_TRIPS,
        progress: bool = False,
    ) -> None:
        self.max_trips, self._shows_progress = checked_trips(max_trips), progress
        self.op = _only_kernel(as_module(made_from(source) if isinstance(source, Compiled) else source), kernel)
        lowered_for = target_of(self.op)
        self.is_lowered = lowered_for is not None
        """Whether the kernel is instructions already, so that there is nothing to evaluate."""
        if isinstance(source, Compiled):
            self.compiled, lowered_for = source, find_target(source.target)
        self.target, self.hoist = _agreed_target(target, lowered_for), hoist
        if any(isinstance(op, DataflowTagOp) for op in self.op.walk()):
            module = ModuleOp([self.op.clone()])
            DataFlowTagPropagation().apply(new_context(), module)
            self.op = _only_kernel(module, kernel)
        body = lift_kernel(self.op)
        assert body.kernel is not None
        self.kernel = body.kernel
        """What the host does for a launch. The evaluator takes nothing else from the compiler's graph."""
        self.arguments = {name: Argument.of(expr) for name, expr in self.kernel.signature.items()}

    @cached_property
    def compiled(self) -> Compiled:
        from ...driver.compile import compile

        module = ModuleOp([self.op.clone()])
        if not self.is_lowered:
            return compile(module, target=self.target.name, hoist=self.hoist)
        listing = module_assembly(module)
        return Compiled(listing.text, self.target.name, [self.kernel], listing.places)

    @cached_property
    def program(self) -> Program:
        return read_assembly(self.compiled.assembly)

    def new_memory(self) -> Memory | DeviceMemory:
        return Memory()

    def prepare(
        self,
        args: Mapping[str, Any],
        workgroups: int | Sequence[int] | None = None,
        seed: int = 0,
        origin: Sequence[int] = (),
    ) -> Invocation:
        """Makes the buffers, and checks every promise about the arguments and the grid.

        `origin` is the id of the first workgroup, so that a few workgroups can stand for the far corner of a grid.
        """
        given = check_names(self.kernel.name, list(self.arguments.values()), args)
        memory = self.new_memory()
        buffers = self._allocate(given, memory, seed)
        numbers = given | {name: buffer.address for name, buffer in buffers.items()}
        values = {name: argument.value(numbers[name]) for name, argument in self.arguments.items()}
        if workgroups is None and self.kernel.grid is None:
            raise Error(f"@{self.kernel.name} has no rrexpr.workgroups, so the launch must give its workgroups")
        grid = make_grid(self.kernel)(numbers) if workgroups is None else given_grid(self.kernel, workgroups)
        x, y, z = (*origin, 0, 0, 0)[:3]
        if origin:
            given_grid(self.kernel, (x + grid[0], y + grid[1], z + grid[2]))
        return Invocation(grid, values, given, buffers, memory, (x, y, z))

    def evaluate(self, launch: Invocation, watch: Watcher | None = None) -> dict[str, Buffer]:
        """The evaluator's buffers after the launch, which is left as it was."""
        copies = {buffer: buffer.copy() for buffer in dict.fromkeys(launch.buffers.values())}
        with showing_progress("evaluating", launch.workgroups, self._shows_progress) as progress:
            job = Job(self.op, launch.workgroups, launch.values, self.target, launch.origin, self.max_trips, progress)
            evaluate_kernel(job, list(copies.values()), watch)
        return {name: copies[buffer] for name, buffer in launch.buffers.items()}

    def expected(self, launch: Invocation) -> dict[str, Buffer]:
        """What the launch must leave; nothing is known of a kernel that is instructions already."""
        return {} if self.is_lowered else self.evaluate(launch)

    def run(self, launch: Invocation) -> Run:
        """This uses the launch up: the simulator writes to its buffers."""
        name = self.kernel.name
        kernarg, expected = self.compiled.kernels[name].pack(launch.numbers), self.expected(launch)
        assert isinstance(launch.memory, Memory)
        try:
            with showing_progress("simulating", launch.workgroups, self._shows_progress) as progress:
                done = simulate(
                    self.program,
                    name,
                    launch.workgroups,
                    kernarg,
                    launch.memory,
                    self.kernel.workgroup_size,
                    origin=launch.origin,
                    most_repeated_steps=self._most_repeated_steps(),
                    progress=progress,
                )
        except Fault as fault:
            raise self._explain(fault, launch) from None
        unchecked = sum(
            compare(buffer, launch.buffers[buffer.name].data) for buffer in dict.fromkeys(expected.values())
        )
        return Run(self.arrays(launch, launch.buffers), launch.workgroups, done.instructions, unchecked)

    def _most_repeated_steps(self) -> int:
        """The evaluator has passed the loops already, so this need only stop code that is wrong."""
        return min(max(MOST_REPEATED_STEPS, self.max_trips * len(self.program.code)), MOST_STEPS)

    def arrays(self, launch: Invocation, buffers: Mapping[str, Buffer]) -> dict[str, Array]:
        """The buffers as the caller sees them."""
        arrays = {}
        for name, buffer in buffers.items():
            array, given = as_array(buffer.data, self.arguments[name].type.inner), launch.given[buffer.name]
            keeps_shape = isinstance(given, np.ndarray) and given.size == array.size
            arrays[name] = array.reshape(given.shape) if keeps_shape else array
        return arrays

    def _allocate(self, given: Mapping[str, Any], memory: Memory | DeviceMemory, seed: int) -> dict[str, Buffer]:
        pointers = {name: argument for name, argument in self.arguments.items() if argument.type.is_pointer}
        sharers: dict[str, list[Argument]] = {}
        for name, argument in pointers.items():
            sharers.setdefault(_owner(name, given, pointers), []).append(argument)
        widest = max([_LEAST_ALIGNMENT, *map(alignment, accessed_types(self.op))])
        buffers: dict[str, Buffer] = {}
        total = 0
        for owner, users in sharers.items():
            self._check_shared(users)
            pointee = pointers[owner].type.inner
            data = as_bytes(owner, given[owner], pointee, seed)
            if uneven := [user for user in users if len(data) % user.type.inner.size]:
                raise Error(f"'{owner}' does not hold a whole number of {uneven[0].type.inner}")
            # The simulator aligns to powers of two; any other multiple is reached by skipping some bytes.
            step = lcm(widest, alignment(pointee), *(user.multiple_of for user in users))
            spare = step - (step & -step)
            check_size(total := total + len(data) + spare)
            room = np.zeros(len(data) + spare, np.uint8)
            start = memory.add(owner, room, step & -step)
            skipped = -start % step
            buffer = Buffer(owner, pointee, start + skipped, room[skipped : skipped + len(data)])
            buffer.data[:] = data
            buffers |= dict.fromkeys((user.name for user in users), buffer)
        return buffers

    def _check_shared(self, users: Sequence[Argument]) -> None:
        for user in users:
            if user.noalias and len(users) > 1:
                other = next(other for other in users if other is not user)
                promise = next(op for op in self.op.walk() if isinstance(op, CommandArgOp) and op.key == user.name)
                raise Error(
                    f"'{user.name}' is promised noalias, but '{other.name}' is the same buffer", place_of(promise)
                )

    def _explain(self, fault: Fault, launch: Invocation) -> KernelFault:
        """A fault of the simulator, told in terms of the source."""
        details = []
        if fault.buffer in launch.buffers and fault.address is not None:
            buffer = launch.buffers[fault.buffer]
            details.append(buffer.element(fault.address - buffer.address))
        if fault.workgroup:
            details.append(f"work-item {fault.workitem} of " * bool(fault.workitem) + f"workgroup {fault.workgroup}")
        if fault.place:
            details.append(f"line {fault.line} of the assembly: {fault.place.text.strip()}")
        message = f"in the simulator, {fault.message}" + f" ({'; '.join(details)})" * bool(details)
        error = KernelFault(message, self.compiled.places.get(fault.line or 0, self.kernel.place))
        error.workitem, error.workgroup = fault.workitem, fault.workgroup
        return error


def _owner(name: str, given: Mapping[str, Any], pointers: Mapping[str, Argument]) -> str:
    """The argument whose buffer `name` points to: one array that is given twice is one buffer."""
    value = given[name]
    if isinstance(value, str) and value.startswith("same:"):
        name = value.removeprefix("same:")
        if name not in pointers or (isinstance(given[name], str) and given[name].startswith("same:")):
            raise Error(f"'{value}' must name a pointer that has a buffer of its own{suggest(name, pointers)}")
    if isinstance(given[name], np.ndarray):
        return next(other for other in pointers if given[other] is given[name])
    return name


def _agreed_target(name: str | None, lowered_for: Target | None) -> Target:
    target = lowered_for if name is None else find_target(name)
    if target is None:
        raise Error(f"a target is needed: one of {', '.join(TARGETS)}")
    if lowered_for not in (None, target):
        raise Error(f"the kernel is compiled for {lowered_for}, not for {target}")
    return target


def _only_kernel(module: ModuleOp, name: str | None) -> KernelOp:
    found = {op.sym_name: op for op in required_kernels(module, "run")}
    if name is None and len(found) > 1:
        raise Error(f"there are {len(found)} kernels, so name one of them: {', '.join(found)}")
    if name is not None and (not isinstance(name, str) or name not in found):
        raise Error(f"there is no kernel @{name}{suggest(str(name), found)}")
    return found[name] if name else next(iter(found.values()))
