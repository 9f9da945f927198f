"""Between the machine IR and an `rrexpr.kernel` whose body is `rrgpu` operations."""

from xdsl.ir import SSAValue

from ...graph.lift import lift_launch
from ...graph.write import clear
from ...ops import KernelOp
from ...ops.base import invalid
from ..arguments import slots_of
from ..machine import MachineKernel, Register
from .attributes import modifier_attribute, modifier_value
from .ops import TARGET, InstructionOp, target_of
from .verify import check_kernel

_PRELOAD, _WORKGROUP_IDS, _WORKITEM_ID, _LDS_SIZE, _COMMENT = (
    f"rrgpu.{name}" for name in ("preload", "workgroup_ids", "last_workitem_id", "lds_size", "comment")
)


def write_instructions(kernel: MachineKernel, op: KernelOp) -> None:
    """Replaces the body of `op`. Its launch region must already describe the kernel's slots."""
    settings = {
        TARGET: kernel.target.name,
        _PRELOAD: kernel.preload,
        _WORKGROUP_IDS: tuple(sorted(kernel.workgroup_ids)),
        _WORKITEM_ID: kernel.last_workitem_id,
        _LDS_SIZE: kernel.lds_size,
        _COMMENT: "\n".join(kernel.comments),
    }
    for name, value in settings.items():
        op.attributes.pop(name, None)
        if value:
            op.attributes[name] = modifier_attribute(value)
    values: dict[Register, SSAValue] = {}
    clear(op.body.block)
    op.body.block.add_ops(InstructionOp.of(instruction, values) for instruction in kernel.instructions)


def read_instructions(op: KernelOp) -> MachineKernel:
    """The machine IR of a verified kernel."""
    target = target_of(op)
    if target is None:
        raise invalid(op, f"@{op.sym_name} is not compiled; run -p 'rr-compile{{target=gfx942}}' or the like first")
    launch = lift_launch(op)
    kernel = MachineKernel(op.sym_name, target, op.workgroup_size, slots_of(launch), place=launch.place)
    settings = {name: modifier_value(attribute) for name, attribute in op.attributes.items()}
    match settings.get(_PRELOAD, 0), settings.get(_WORKGROUP_IDS, ()), settings.get(_WORKITEM_ID, 0):
        case int(preload), tuple(ids), int(last) if {*ids, last} <= {0, 1, 2}:
            kernel.preload, kernel.workgroup_ids, kernel.last_workitem_id = int(preload), set(ids), int(last)
        case _:
            raise invalid(op, f"needs a count as {_PRELOAD}, and 0, 1 or 2 in {_WORKGROUP_IDS} and {_WORKITEM_ID}")
    lds_size = settings.get(_LDS_SIZE, 0)
    if not isinstance(lds_size, int) or not 0 <= lds_size <= target.lds_limit:
        raise invalid(op, f"needs 0 to {target.lds_limit} bytes as {_LDS_SIZE} on {target}")
    kernel.lds_size = int(lds_size)
    if isinstance(comment := settings.get(_COMMENT), str):
        kernel.comments.append(comment)
    registers: dict[SSAValue, Register] = {}
    for inner in op.body.block.ops:
        if not isinstance(inner, InstructionOp):
            raise invalid(inner, "stands among instructions; only rrgpu operations may")
        kernel.instructions.append(inner.instruction(registers))
    check_kernel(kernel)
    return kernel
