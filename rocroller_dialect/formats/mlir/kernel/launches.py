"""What `gpu.launch_func` says of its kernel, and what takes its place once the kernel is no `gpu.func`."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects import func
from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ....core.datatypes import UI32
from ....core.errors import Error
from ....graph.body import Launch
from ....graph.expr import Expr, constant, fold
from ....ops.foreign.operations import kept_class
from ..arith_meanings import CONSTANTS, NAMES
from ..properties import name_of, segments_of
from ..signless import with_sign
from .symbols import unused_symbol
from .translator import Translator
from .values import Memref, Refused, Value

_ON_THE_HOST = NAMES | CONSTANTS | {"memref.dim"}


class HostLaunch(NamedTuple):
    op: Operation
    awaited: list[SSAValue]
    grid: list[SSAValue]
    block: list[SSAValue]
    arguments: list[SSAValue]

    @staticmethod
    def of(op: Operation) -> "HostLaunch":
        awaited, *sizes, _bytes, arguments, queue = segments_of(op)
        counts = [value for each in sizes for value in each]
        if len(counts) != 6 or queue:
            raise Refused("it is launched with clusters, or on a queue of its own")
        return HostLaunch(op, awaited, counts[:3], counts[3:], arguments)


def _is_constant(value: SSAValue) -> bool:
    """A constant stays one, even where the host also passes it or uses it as a size."""
    return isinstance(value.owner, Operation) and name_of(value.owner) in CONSTANTS


def _know_sizes(t: Translator, memref: SSAValue) -> None:
    """Where the host allocates a memref that it passes, the sizes that it asks for are the memref's."""
    op, passed = memref.owner, t.values[memref]
    is_allocated = isinstance(op, Operation) and name_of(op) in ("memref.alloc", "memref.alloca", "gpu.alloc")
    if is_allocated and isinstance(passed, Memref) and isinstance(memref.type, MemRefType):
        assert isinstance(op, Operation)
        sizes = [size for size, known in zip(passed.sizes, memref.type.get_shape()) if known == DYNAMIC_INDEX]
        for operand, size in zip(segments_of(op)[-2], sizes):
            if not _is_constant(operand):
                t.values.setdefault(operand, size)


def _computed(t: Translator, wanted: Sequence[SSAValue]) -> list[Expr] | None:
    """Values of the host, if they follow by arithmetic from those that `t` has."""
    pending, entered = list(wanted), set()
    while pending:
        value = pending[-1]
        if value in t.values:
            pending.pop()
            continue
        op = value.owner
        if not isinstance(op, Operation) or name_of(op) not in _ON_THE_HOST:
            return None
        missing = [operand for operand in op.operands if operand not in t.values]
        if missing and op in entered:
            return None
        entered.add(op)
        pending += missing
        if not missing:
            try:
                t.convert(op)
            except Error:
                return None
    return t.read(wanted)


def _host(index_bits: int) -> Translator:
    return Translator(Launch("", (1, 1, 1)), index_bits)


def workgroup_size(launches: Sequence[HostLaunch]) -> tuple[int, ...] | None:
    """If all launches have one that is constant."""
    found = {tuple(size.value for size in _computed(_host(64), launch.block) or ()) for launch in launches}
    sizes = tuple(size for size in next(iter(found), ()) if size is not None)
    return sizes if len(found) == 1 and len(sizes) == 3 else None


def _grid_of(launch: HostLaunch, parameters: Sequence[Value], index_bits: int) -> tuple[Expr, ...] | None:
    t = _host(index_bits)
    for operand, parameter in zip(launch.arguments, parameters):
        if not _is_constant(operand):
            t.values.setdefault(operand, parameter)
    for operand in list(t.values):
        _know_sizes(t, operand)
    counts = _computed(t, launch.grid)
    return (counts and tuple(map(_as_count, counts))) or None


def _as_count(value: Expr) -> Expr:
    """One that is too large stays so, for packing to refuse."""
    value = with_sign(value, False)
    count = (value if value.high <= UI32.max else value.apply("min", UI32.max)).convert(UI32)
    return constant(value.low, UI32) if value.value is not None and value.high <= UI32.max else fold(count) or count


def grid(launches: Sequence[HostLaunch], parameters: Sequence[Value], index_bits: int) -> tuple[Expr, ...] | None:
    """If all launches find it in one way from what they pass to the kernel."""
    found = {_grid_of(launch, parameters, index_bits) for launch in launches}
    return found.pop() if len(found) == 1 else None


def replace_by_calls(launches: Sequence[HostLaunch], kernel: Operation, name: str) -> None:
    """Each becomes a call, with the grid and then the arguments, of a function `name_launch` that is only declared."""
    table, declared = kernel.parent_op(), dict[object, str]()
    assert table is not None
    for launch in launches:
        operands = [*launch.grid, *launch.arguments]
        types = tuple(operand.type for operand in operands)
        if types not in declared:
            declared[types] = unused_symbol(table, f"{name}_launch")
            Rewriter.insert_op(func.FuncOp.external(declared[types], types, []), InsertPoint.before(kernel))
        wait = kept_class("gpu.wait")
        steps = [wait.create(operands=launch.awaited)] if launch.awaited else []
        steps.append(func.CallOp(declared[types], operands, []))
        if launch.op.results:
            steps.append(wait.create(result_types=launch.op.result_types))
        for step in steps:
            step.location = launch.op.location
        Rewriter.replace_op(launch.op, steps, steps[-1].results)
