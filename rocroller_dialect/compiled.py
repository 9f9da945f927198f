"""What the compiler hands back: the assembly, and for each kernel what the host needs to launch it."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from .errors import Place
from .graph.body import Kernel
from .host.packer import Arguments, Grid, make_grid, make_pack
from .host.signature import Argument


class CompiledKernel:
    """One kernel's signature and launch region."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.name = kernel.name
        self.workgroup_size = kernel.workgroup_size
        self.max_workgroups = kernel.max_workgroups

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """The command arguments in order, each with its `name`, `type`, `range`, `multiple_of` and `noalias`."""
        return tuple(map(Argument.of, self.kernel.signature.values()))

    @property
    def kernarg_size(self) -> int:
        """The length of what `pack` gives."""
        return self.kernel.kernarg_size

    def pack(self, args: Arguments) -> bytes:
        """The kernarg segment for command arguments given by name, once they keep every promise."""
        return self._pack(args)

    def grid(self, args: Arguments) -> Grid:
        """The number of workgroups in x, y and z that the kernel's `rrexpr.workgroups` asks for."""
        return self._grid(args)

    @cached_property
    def _pack(self) -> Callable[[Arguments], bytes]:
        return make_pack(self.kernel)

    @cached_property
    def _grid(self) -> Callable[[Arguments], Grid]:
        return make_grid(self.kernel)

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledKernel, (self.kernel,)

    def __repr__(self) -> str:
        return (
            f"<kernel {self.name}({', '.join(map(repr, self.arguments))}) workgroup_size {list(self.workgroup_size)}>"
        )


class Compiled:
    """A compiled module."""

    def __init__(self, assembly: str, target: str, kernels: Iterable[Kernel], places: Mapping[int, Place]) -> None:
        self.assembly = assembly
        self.target = target
        self.kernels = {kernel.name: CompiledKernel(kernel) for kernel in kernels}
        self.places = places
        """Where each line of the assembly comes from."""

    def __repr__(self) -> str:
        return f"<compiled for {self.target}: {', '.join(self.kernels)}>"
