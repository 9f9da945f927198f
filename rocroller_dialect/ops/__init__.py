"""The `rrexpr` dialect. `operators.py` has the table that these classes are made from."""

from xdsl.dialect_interfaces.constant_materialization import ConstantMaterializationInterface
from xdsl.ir import Attribute, Dialect, Operation

from .base import OPERATIONS, ConcatenateOp, ConstantOp, ExpressionOp, define
from .control import ForOp, YieldOp
from .kernel import KernelOp
from .types import PointerType, constant_value, from_xdsl

__all__ = ["OPERATIONS", "RREXPR", "ConcatenateOp", "ConstantOp", "ExpressionOp", "KernelOp", "PointerType"]

CommandArgOp = define("command_arg")
KernelArgOp = define("kernel_arg")
LoadKernargOp = define("load_kernarg")
WorkitemIdOp = define("workitem_id")
WorkgroupIdOp = define("workgroup_id")
LaneIdOp = define("lane_id")
WaveSizeOp = define("wave_size")
RegisterOp = define("register")
PositionalArgOp = define("positional_arg")
DataflowTagOp = define("dataflow_tag")
DefineTagOp = define("define_tag")
DefineArgOp = define("define_arg")
WorkgroupsOp = define("workgroups")
AddOp = define("add")
SubOp = define("sub")
MulOp = define("mul")
MulHiOp = define("mul_hi")
DivOp = define("div")
RemOp = define("rem")
MinOp = define("min")
MaxOp = define("max")
NegOp = define("neg")
AbsOp = define("abs")
TruncOp = define("trunc")
MulAddOp = define("mul_add")
AddShlOp = define("add_shl")
ShlAddOp = define("shl_add")
AndOp = define("and")
OrOp = define("or")
XorOp = define("xor")
NotOp = define("not")
ShlOp = define("shl")
LshrOp = define("lshr")
AshrOp = define("ashr")
CmpOp = define("cmp")
SelectOp = define("select")
AssumeOp = define("assume")
ConvertOp = define("convert")
ReinterpretOp = define("reinterpret")
SrConvertOp = define("sr_convert")
BitfieldExtractOp = define("bitfield_extract")
BitfieldCombineOp = define("bitfield_combine")
ElementOp = define("element")
ExpOp = define("exp")
Exp2Op = define("exp2")
Log2Op = define("log2")
SqrtOp = define("sqrt")
RsqrtOp = define("rsqrt")
RcpOp = define("rcp")
BitWidthOp = define("bit_width")
MagicMultipleOp = define("magic_multiple")
MagicShiftsOp = define("magic_shifts")
MagicShiftAndSignOp = define("magic_shift_and_sign")
RandomNumberOp = define("random_number")
ToScalarOp = define("to_scalar")
ShuffleOp = define("shuffle")
WaveReduceOp = define("wave_reduce")
MatrixMultiplyOp = define("matrix_multiply")
ScaledMatrixMultiplyOp = define("scaled_matrix_multiply")
LoadOp = define("load")
StoreOp = define("store")
AtomicOp = define("atomic")
CompareAndSwapOp = define("compare_and_swap")
AllocLdsOp = define("alloc_lds")
BarrierOp = define("barrier")
WorkgroupReduceOp = define("workgroup_reduce")


class _Materializer(ConstantMaterializationInterface):
    def materialize_constant(self, value: Attribute, type: Attribute) -> Operation | None:
        t = from_xdsl(type)
        number = t and constant_value(value, t)
        return None if t is None or number is None else ConstantOp.of((), t, [number])


RREXPR = Dialect("rrexpr", [KernelOp, ForOp, YieldOp, *OPERATIONS.values()], [PointerType], [_Materializer()])
