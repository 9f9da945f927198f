"""What the compiler hands back: the assembly, and for each kernel what the host needs to launch it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from ..core.errors import Error, Place, suggest
from ..graph.body import Launch
from .host.packer import Arguments, Grid, given_grid, make_grid, make_pack
from .host.signature import Argument


class _Code:
    """A module's assembly, which its kernels share, so that it is assembled once."""

    def __init__(self, assembly: str, target: str) -> None:
        self.assembly, self.target = assembly, target
        self._object: bytes | None = None

    def object(self) -> bytes:
        if self._object is None:
            from ..core.toolchain import code_object

            self._object = code_object(self.assembly, self.target)
        return self._object


class CompiledKernel:
    """One kernel, as its callers see it."""

    def __init__(self, kernel: Launch, code: _Code | None = None) -> None:
        self._kernel, self._code = kernel, code
        self.name = kernel.name
        self.workgroup_size = kernel.workgroup_size
        self.max_workgroups = kernel.max_workgroups

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """The command arguments in order, each with its `name`, `type`, `range`, `multiple_of` and `noalias`."""
        return tuple(map(Argument.of, self._kernel.signature.values()))

    @property
    def kernarg_size(self) -> int:
        """The length of what `pack` gives."""
        return self._kernel.kernarg_size

    def pack(self, args: Arguments) -> bytes:
        """The kernarg segment for command arguments given by name, if they keep every promise."""
        return self._pack(args)

    def grid(self, args: Arguments) -> Grid:
        """The number of workgroups in x, y and z that the kernel's `rrexpr.workgroups` asks for."""
        return self._grid(args)

    def launch(self, args: Arguments, grid: int | Sequence[int] | None = None, stream: Any = None) -> None:
        """Queues the kernel on a HIP stream of the current device. This has not yet been run on a GPU.

        `grid` counts workgroups, and defaults to `self.grid(args)`. The stream defaults to PyTorch's current one if
        an argument is its tensor, and otherwise to the null stream.
        """
        from .host.launching import launch

        if self._code is None:
            raise Error(f"@{self.name} is not part of a code object, so it cannot be launched")
        counts = self.grid(args) if grid is None else given_grid(self._kernel, grid)
        launch(self._kernel, self._code.object, args, self.pack(args), counts, stream)

    @cached_property
    def _pack(self) -> Callable[[Arguments], bytes]:
        return make_pack(self._kernel)

    @cached_property
    def _grid(self) -> Callable[[Arguments], Grid]:
        return make_grid(self._kernel)

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledKernel, (self._kernel, self._code)

    def __repr__(self) -> str:
        arguments = ", ".join(map(repr, self.arguments))
        return f"<kernel {self.name}({arguments}) workgroup_size {list(self.workgroup_size)}>"


class UnknownKernelError(Error, KeyError):
    """Both what a caller's mistake raises, and what a dict does."""


class _Kernels(dict[str, CompiledKernel]):
    def __missing__(self, name: str) -> CompiledKernel:
        raise UnknownKernelError(f"there is no kernel @{name}{suggest(str(name), self)}")


class Compiled:
    """A compiled module."""

    def __init__(
        self,
        assembly: str,
        target: str,
        kernels: Iterable[Launch],
        places: Mapping[int, Place],
        source: str | ModuleOp | None = None,
        lowered: str | ModuleOp | None = None,
    ) -> None:
        self.source = source
        """The text that was compiled, or a copy of the module. A module that was loaded as instructions has none."""
        self._lowered = lowered
        self.assembly = assembly
        self.target = target
        self.places = places
        """Where each line of the assembly comes from."""
        self._code, self._launch_regions = _Code(assembly, target), list(kernels)
        self.kernels: dict[str, CompiledKernel] = _Kernels(
            (kernel.name, CompiledKernel(kernel, self._code)) for kernel in self._launch_regions
        )

    def c_header(self) -> str:
        """C and C++ functions that check and pack each kernel's arguments, and compute its grid."""
        from .host.c_header import c_header

        return c_header(self._launch_regions)

    def code_object(self) -> bytes:
        """The contents of a `.hsaco` file. This needs LLVM's `llvm-mc` and `ld.lld`."""
        return self._code.object()

    def __getstate__(self) -> dict[str, Any]:
        """Pickling a module would recurse once for each operation."""
        return vars(self) | {name: vars(self)[name] and str(vars(self)[name]) for name in ("source", "_lowered")}

    def __repr__(self) -> str:
        return f"<compiled for {self.target}: {', '.join(self.kernels)}>"


def made_from(compiled: Compiled) -> str | ModuleOp:
    """Its source, or else the instructions that it was loaded from."""
    origin = compiled.source or compiled._lowered
    assert origin is not None
    return origin
