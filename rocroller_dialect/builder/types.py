"""The types, as the text form spells them."""

from ..core import datatypes
from ..core.datatypes import LONGEST_VECTOR, Kind, Space, Type
from ..core.errors import Error
from ..core.targets import find_target

i1, i32 = datatypes.I1, datatypes.I32
si8, ui8, si16, ui16, si32, ui32, si64, ui64 = datatypes.INTEGERS
f16, bf16, f32, f64 = datatypes.FLOATS
f8E4M3FN, f8E5M2, f8E4M3FNUZ, f8E5M2FNUZ = datatypes.EIGHT_BIT_FLOATS
f6E2M3FN, f6E3M2FN, f4E2M1FN, f8E8M0FNU = datatypes.FP6, datatypes.BF6, datatypes.FP4, datatypes.E8M0


def checked(t: Type) -> Type:
    if not isinstance(t, Type):
        raise Error(f"expected a type of the builder, such as ui32 or f32, not {t!r}")
    return t


def vector(count: int, element: Type) -> Type:
    """`vector<count x element>`: that many values in one lane."""
    if checked(element).kind not in Kind.SCALAR or element is i1:
        raise Error(f"a vector holds numbers, not {element}")
    if type(count) is not int or not 1 <= count <= LONGEST_VECTOR:
        raise Error(f"a vector has 1 to {LONGEST_VECTOR} elements, not {count!r}")
    return datatypes.vector(count, element)


def pointer(pointee: Type, space: str = "global") -> Type:
    """`!rrexpr.ptr<pointee>`, or with the space `"lds"`, `!rrexpr.ptr<pointee, lds>`."""
    if checked(pointee).bits % 8:
        raise Error(f"cannot point to {pointee}: it must have whole bytes")
    if space not in [each.value for each in Space]:
        raise Error(f"a pointer's space is 'global' or 'lds', not {space!r}")
    return datatypes.pointer(pointee, Space(space))


def fp8(target: str) -> Type:
    """rocRoller's FP8: the form of E4M3 that the target's instructions use."""
    return f8E4M3FNUZ if find_target(target).fp8 == "fnuz" else f8E4M3FN


def bf8(target: str) -> Type:
    """rocRoller's BF8: the form of E5M2 that the target's instructions use."""
    return f8E5M2FNUZ if find_target(target).fp8 == "fnuz" else f8E5M2
