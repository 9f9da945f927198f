"""The `rrexpr` dialect: its operations, its pointer type, and the signed and unsigned types that xDSL does not name."""

from xdsl.dialect_interfaces.constant_materialization import ConstantMaterializationInterface
from xdsl.ir import Attribute, Dialect, Operation

from ..core.datatypes import INTEGERS
from .arithmetic import (
    AbsOp,
    AddOp,
    AddShlOp,
    AndOp,
    AshrOp,
    AssumeOp,
    CmpOp,
    DivOp,
    LshrOp,
    MaxOp,
    MinOp,
    MulAddOp,
    MulHiOp,
    MulOp,
    NegOp,
    NotOp,
    OrOp,
    RemOp,
    SelectOp,
    ShlAddOp,
    ShlOp,
    SubOp,
    XorOp,
)
from .base import OPERATIONS, ExpressionOp
from .control import ForOp, YieldOp
from .conversions import (
    BitfieldCombineOp,
    BitfieldExtractOp,
    ConcatenateOp,
    ConvertOp,
    ElementOp,
    ReinterpretOp,
    SrConvertOp,
)
from .functions import (
    BitWidthOp,
    Exp2Op,
    ExpOp,
    Log2Op,
    MagicMultipleOp,
    MagicShiftAndSignOp,
    MagicShiftsOp,
    RandomNumberOp,
    RcpOp,
    RsqrtOp,
    SqrtOp,
    TruncOp,
)
from .kernel import KernelOp
from .leaves import (
    CommandArgOp,
    ConstantOp,
    DataflowTagOp,
    DefineArgOp,
    DefineTagOp,
    KernelArgOp,
    LoadKernargOp,
    PositionalArgOp,
    RegisterOp,
    WorkgroupIdOp,
    WorkgroupsOp,
    WorkitemIdOp,
)
from .memory import AllocLdsOp, AtomicOp, BarrierOp, CompareAndSwapOp, LoadOp, StoreOp
from .shapes import BinaryOperation, ShiftOperation, UnaryOperation
from .types import PointerType, constant_value, from_xdsl, to_xdsl
from .waves import (
    LaneIdOp,
    MatrixMultiplyOp,
    ScaledMatrixMultiplyOp,
    ShuffleOp,
    ToScalarOp,
    WaveReduceOp,
    WaveSizeOp,
    WorkgroupReduceOp,
)

__all__ = [
    "OPERATIONS",
    "RREXPR",
    "AbsOp",
    "AddOp",
    "AddShlOp",
    "AllocLdsOp",
    "AndOp",
    "AshrOp",
    "AssumeOp",
    "AtomicOp",
    "BarrierOp",
    "BinaryOperation",
    "BitWidthOp",
    "BitfieldCombineOp",
    "BitfieldExtractOp",
    "CmpOp",
    "CommandArgOp",
    "CompareAndSwapOp",
    "ConcatenateOp",
    "ConstantOp",
    "ConvertOp",
    "DataflowTagOp",
    "DefineArgOp",
    "DefineTagOp",
    "DivOp",
    "ElementOp",
    "Exp2Op",
    "ExpOp",
    "ExpressionOp",
    "ForOp",
    "KernelArgOp",
    "KernelOp",
    "LaneIdOp",
    "LoadKernargOp",
    "LoadOp",
    "Log2Op",
    "LshrOp",
    "MagicMultipleOp",
    "MagicShiftAndSignOp",
    "MagicShiftsOp",
    "MatrixMultiplyOp",
    "MaxOp",
    "MinOp",
    "MulAddOp",
    "MulHiOp",
    "MulOp",
    "NegOp",
    "NotOp",
    "OrOp",
    "PointerType",
    "PositionalArgOp",
    "RandomNumberOp",
    "RcpOp",
    "RegisterOp",
    "ReinterpretOp",
    "RemOp",
    "RsqrtOp",
    "ScaledMatrixMultiplyOp",
    "SelectOp",
    "ShiftOperation",
    "ShlAddOp",
    "ShlOp",
    "ShuffleOp",
    "SqrtOp",
    "SrConvertOp",
    "StoreOp",
    "SubOp",
    "ToScalarOp",
    "TruncOp",
    "UnaryOperation",
    "WaveReduceOp",
    "WaveSizeOp",
    "WorkgroupIdOp",
    "WorkgroupReduceOp",
    "WorkgroupsOp",
    "WorkitemIdOp",
    "XorOp",
    "YieldOp",
    "si8",
    "si16",
    "si32",
    "si64",
    "ui8",
    "ui16",
    "ui32",
    "ui64",
]

si8, ui8, si16, ui16, si32, ui32, si64, ui64 = map(to_xdsl, INTEGERS)


class _Materializer(ConstantMaterializationInterface):
    def materialize_constant(self, value: Attribute, type: Attribute) -> Operation | None:
        t = from_xdsl(type)
        number = t and constant_value(value, t)
        return None if t is None or number is None else ConstantOp.of((), t, [number])


RREXPR = Dialect("rrexpr", [KernelOp, ForOp, YieldOp, *OPERATIONS.values()], [PointerType], [_Materializer()])
