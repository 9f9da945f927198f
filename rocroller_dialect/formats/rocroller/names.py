"""rocRoller's names for types and operators."""

from functools import cache

from ...core import datatypes
from ...core.datatypes import Type, vector

BINARY = {
    "Add": "add",
    "Subtract": "sub",
    "Multiply": "mul",
    "MultiplyHigh": "mul_hi",
    "Divide": "div",
    "Modulo": "rem",
    "BitwiseAnd": "and",
    "BitwiseOr": "or",
    "BitwiseXor": "xor",
}
SHIFTS = {"ShiftL": "shl", "LogicalShiftR": "lshr", "ArithmeticShiftR": "ashr"}
LOGICAL = {"LogicalAnd": "and", "LogicalOr": "or", "LogicalNot": "not"}
COMPARISONS = {
    "LessThan": "lt",
    "LessThanEqual": "le",
    "GreaterThan": "gt",
    "GreaterThanEqual": "ge",
    "Equal": "eq",
    "NotEqual": "ne",
}
UNARY = {
    "Negate": "neg",
    "BitwiseNegate": "not",
    "Exponential": "exp",
    "Exponential2": "exp2",
    "MagicMultiple": "magic_multiple",
    "MagicShifts": "magic_shifts",
    "MagicShiftAndSign": "magic_shift_and_sign",
    "RandomNumber": "random_number",
    "ToScalar": "to_scalar",
}
TERNARY = {"Conditional": "select", "MultiplyAdd": "mul_add", "AddShiftL": "add_shl", "ShiftLAdd": "shl_add"}

ONE_OPERAND, TWO_OPERANDS, THREE_OPERANDS = ("arg",), ("lhs", "rhs"), ("lhs", "r1hs", "r2hs")
BUFFER_WORDS = ("desc0", "desc1", "desc2", "desc3")

_PACKINGS = {
    "Half": 2,
    "BFloat16": 2,
    "FP8": 4,
    "BF8": 4,
    "FP6": 16,
    "BF6": 16,
    "FP4": 8,
    "Int8": 4,
    "UInt8": 4,
    "E8M0": 4,
}


@cache
def data_types(fnuz: bool) -> dict[str, Type]:
    """Which pair of formats FP8 and BF8 are is a setting of rocRoller's, which its files do not record."""
    scalars = {
        **{f"{'' if t.is_signed else 'U'}Int{t.bits}": t for t in datatypes.INTEGERS},
        **dict.fromkeys(("Bool", "Bool32", "Bool64"), datatypes.I1),
        "Raw32": datatypes.I32,
        "Half": datatypes.F16,
        "BFloat16": datatypes.BF16,
        "Float": datatypes.F32,
        "Double": datatypes.F64,
        "FP8": datatypes.FP8_FNUZ if fnuz else datatypes.FP8,
        "BF8": datatypes.BF8_FNUZ if fnuz else datatypes.BF8,
        "FP6": datatypes.FP6,
        "BF6": datatypes.BF6,
        "FP4": datatypes.FP4,
        "E8M0": datatypes.E8M0,
    }
    return scalars | {f"{name}x{count}": vector(count, scalars[name]) for name, count in _PACKINGS.items()}


def pointee(name: str, fnuz: bool) -> Type:
    """What we point to in place of a data type that is not whole bytes."""
    t = data_types(fnuz)[name]
    if t is datatypes.I1:
        return datatypes.integer(int(name.removeprefix("Bool") or 8), signed=False)
    return vector(_PACKINGS[name], t) if t.bits % 8 else t
