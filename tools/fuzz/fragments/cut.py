"""From a marked kernel, the fragment's function, and the kernel that says what pasting it twice must do."""

from typing import NamedTuple

from xdsl.dialects import func, scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.rewriter import Rewriter

from rocroller_dialect.core.datatypes import I1, SI32, UI32, UI64, Type, pointer
from rocroller_dialect.ops import (
    CommandArgOp,
    ConvertOp,
    ExpressionOp,
    KernelOp,
    LaneIdOp,
    LoadOp,
    RegisterOp,
    ReinterpretOp,
    StoreOp,
    WorkitemIdOp,
)
from rocroller_dialect.ops.types import our_type

from .registers import mark_of, result_of

FUNCTION = "fragment"
ACTIVE = "active"
"""The reference's argument that says which lanes run."""


class Port(NamedTuple):
    """An input or a result. The reference stores its value in each lane to a buffer."""

    register: str
    type: Type
    is_result: bool
    buffer: str

    @property
    def stored_type(self) -> Type:
        """A fragment extends a narrow integer that is a result, and takes any bits above one that is an input."""
        t = self.type
        if t is I1 or (self.is_result and t.is_integer and t.bits < 32):
            return SI32 if t.is_signed else UI32
        return UI64 if t.is_pointer else t


def _marked(block: Block) -> list[tuple[Operation, SSAValue, Port]]:
    found: list[tuple[Operation, SSAValue, Port]] = []
    for op in block.ops:
        if register := mark_of(op):
            value = result_of(op) if isinstance(op, StoreOp) else op.results[0]
            port = Port(register, our_type(value.type), isinstance(op, StoreOp), f"{register} {len(found)}")
            found.append((op, value, port))
    return found


def ports(kernel: KernelOp) -> list[Port]:
    return [port for _, _, port in _marked(kernel.body.block)]


def function_of(kernel: KernelOp) -> ModuleOp:
    body = kernel.body.clone()
    marked = _marked(body.block)
    returned = func.ReturnOp(*(value for _, value, port in marked if port.is_result))
    body.block.add_op(returned)
    for op, _, port in marked:
        promised = op.attrs[1] if isinstance(op, CommandArgOp) else None
        Rewriter.replace_op(op, [] if port.is_result else RegisterOp(port.register, port.type, promised))
    for op in [op for op in body.block.ops if isinstance(op, WorkitemIdOp)]:
        Rewriter.replace_op(op, LaneIdOp())
    return ModuleOp([func.FuncOp(FUNCTION, ((), returned.operand_types), body)])


def reference_of(kernel: KernelOp) -> ModuleOp:
    lane, flags = LaneIdOp(), CommandArgOp(ACTIVE, pointer(UI32))
    flag = LoadOp(flags, lane)
    is_active = ConvertOp(flag, I1)
    copies = [scf.IfOp(is_active, [], _showing_ports(kernel, lane)) for _ in range(2)]
    body = Region(Block([lane, flags, flag, is_active, *copies]))
    return ModuleOp([KernelOp.of(kernel.sym_name, kernel.workgroup_size, kernel.max_workgroups, body=body)])


def _showing_ports(kernel: KernelOp, lane: ExpressionOp) -> Region:
    body = kernel.body.clone()
    for op, value, port in _marked(body.block):
        buffer, t = CommandArgOp(port.buffer, pointer(port.stored_type)), port.stored_type
        shown = ReinterpretOp(value, t) if port.type.is_pointer or t is port.type else ConvertOp(value, t)
        body.block.add_ops([buffer, shown, StoreOp(shown, buffer, lane)])
        if port.is_result:
            Rewriter.erase_op(op)
    body.block.add_op(scf.YieldOp())
    return body
