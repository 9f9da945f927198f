"""`convert-gpu-to-rrexpr`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Operation
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from ...core.datatypes import UI32
from ...core.errors import Error, UnsupportedError
from ...graph.body import Body, Launch
from ...graph.expr import constant
from ...graph.write import write_kernel
from ...ops import KernelOp
from ...ops.places import place_of
from .kernel import accesses, atomics, launches, subgroups  # noqa: F401  They enter their conversions.
from .kernel.blocks import run_region
from .kernel.identifiers import grid_arguments
from .kernel.launches import HostLaunch
from .kernel.signature import arguments_of, declare, largest_grid
from .kernel.symbols import find, symbol_of, unused_symbol
from .kernel.translator import Translator
from .kernel.values import Refused
from .properties import ILL_FORMED, attribute_of, is_set, name_of, numbers_of


@dataclass(frozen=True)
class GpuToRrexpr(ModulePass):
    """Turns each `gpu.func` kernel into an `rrexpr.kernel`, or refuses it by the name of what stands in the way.

    `workgroup_size` serves kernels that have neither a `known_block_size` nor a launch that gives one.
    `index_bitwidth=32` makes `index` 32 bits wide, which gives shorter code and is right while every offset fits.
    """

    name = "convert-gpu-to-rrexpr"

    workgroup_size: tuple[int, ...] = ()
    index_bitwidth: Literal[32, 64] = 64

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        functions = [inner for inner in op.walk() if _is_kernel(inner)]
        names = [symbol_of(function) for function in functions]
        launched = [inner for inner in op.walk() if name_of(inner) == "gpu.launch_func"]
        targets = {launch: find(launch, attribute_of(launch, "kernel")) for launch in launched}
        for function, name in zip(functions, names):
            try:
                own = [HostLaunch.of(launch) for launch in launched if targets[launch] is function]
                self._replace(function, own, is_unique=names.count(name) == 1)
            except (Refused, *ILL_FORMED) as error:
                reason = error if isinstance(error, Refused) else "it, or a launch of it, is not well formed"
                raise UnsupportedError(f"cannot convert @{name}: {reason}", place_of(function)) from error

    def _replace(self, function: Operation, own: Sequence[HostLaunch], is_unique: bool) -> None:
        container, name = function.parent_op(), symbol_of(function)
        table = container and container.parent_op()
        if container is None or table is None or name is None or name_of(container) != "gpu.module":
            raise Refused("it needs a name, and must stand in a gpu.module")
        if not is_unique or any(symbol_of(op) == name for op in table.regions[0].ops if op is not container):
            name = unused_symbol(table, f"{symbol_of(container)}_{name}")
        kernel = self._convert(function, own, name)
        Rewriter.insert_op(kernel, InsertPoint.before(container))
        Rewriter.erase_op(function)
        if container.regions[0].block.is_empty:
            Rewriter.erase_op(container)
        elif symbol_of(container) == name:
            container.properties["sym_name"] = StringAttr(unused_symbol(table, f"{name}_module"))
        launches.replace_by_calls(own, kernel, name)

    def _convert(self, function: Operation, own: Sequence[HostLaunch], name: str) -> KernelOp:
        size = _known(function, "known_block_size") or launches.workgroup_size(own) or self.workgroup_size
        if not size or len(self.workgroup_size) > 3:
            hint = f"give it a known_block_size, or use {self.name}{{workgroup_size=256,1,1}}"
            raise Error(f"the workgroup size of @{name} is not known: {hint}", place_of(function))
        grid = _known(function, "known_grid_size")
        result = KernelOp.of(name, (*size, 1, 1)[:3], grid or largest_grid(function))
        result.location = function.location
        result.check()
        kernel = Launch(name, result.workgroup_size, result.max_workgroups)
        kernel.grid = tuple(constant(count, UI32) for count in grid) if grid else None
        write_kernel(self._body(function, own, kernel), result)
        return result

    def _body(self, function: Operation, own: Sequence[HostLaunch], kernel: Launch) -> Body:
        t = Translator(kernel, self.index_bitwidth)
        arguments = arguments_of(t, function)
        kernel.grid = kernel.grid or launches.grid(own, arguments, self.index_bitwidth)
        run_region(t, function.regions[0], arguments)
        t.body.roots = t.region.effects
        # A kernel that reads a grid which nothing gives takes it as arguments, and is launched by them.
        if not set(t.body.nodes()).isdisjoint(grid_arguments(kernel)):
            kernel.grid = tuple(declare(t, each) for each in grid_arguments(kernel))
        return t.body


def _is_kernel(op: Operation) -> bool:
    return name_of(op) == "gpu.func" and (is_set(op, "gpu.kernel") or is_set(op, "kernel"))


def _known(function: Operation, name: str) -> tuple[int, ...]:
    return tuple(numbers_of(function, name) or numbers_of(function, f"gpu.{name}"))
