"""`!rrexpr.ptr`, and the translation between xDSL's types and attributes and ours."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, TypeAlias

from xdsl.dialects import builtin
from xdsl.dialects.builtin import ArrayAttr, FloatAttr, IntegerAttr, IntegerType, Signedness, StringAttr, VectorType
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..core.datatypes import I1, LONGEST_VECTOR, SCALARS, Kind, Space, Type, pointer, vector
from ..core.errors import Error
from ..core.semantics import floats

AnyType: TypeAlias = Attribute | Type
"""A type as xDSL has it, or as the builder does."""

_SPACES = {space.value: space for space in Space}


@irdl_attr_definition
class PointerType(ParametrizedAttribute, TypeAttribute):
    """A 64-bit address in global memory, `!rrexpr.ptr<f32>`, or a 32-bit one in LDS, `!rrexpr.ptr<f32, lds>`."""

    name = "rrexpr.ptr"
    pointee: Attribute
    space: StringAttr

    def __init__(self, pointee: Attribute, space: str = "global") -> None:
        super().__init__(pointee, StringAttr(space))

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            pointee = parser.parse_attribute()
            has_space = parser.parse_optional_punctuation(",")
            return pointee, StringAttr(parser.parse_identifier() if has_space else "global")

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.pointee)
            if self.space.data != "global":
                printer.print_string(f", {self.space.data}")

    def verify(self) -> None:
        pointee = from_xdsl(self.pointee)
        if pointee is None or pointee.bits % 8:
            raise VerifyException(f"cannot point to {self.pointee}: it must be an rrexpr type of whole bytes")
        if self.space.data not in _SPACES:
            raise VerifyException(f"a pointer's address space is global or lds, not {self.space.data}")


_SIGNS = {Kind.SIGNED: Signedness.SIGNED, Kind.UNSIGNED: Signedness.UNSIGNED}


@cache
def to_xdsl(t: Type) -> Any:
    """xDSL's type for one of ours."""
    if t.is_vector:
        return VectorType(to_xdsl(t.inner), [t.count])
    if t.is_pointer:
        return PointerType(to_xdsl(t.inner), t.space.value)
    if t.is_integer:
        return IntegerType(t.bits, _SIGNS.get(t.kind, Signedness.SIGNLESS))
    return getattr(builtin, t.name)


_SCALARS = {to_xdsl(t): t for t in SCALARS.values()}


@lru_cache(maxsize=1024)
def from_xdsl(attribute: Attribute) -> Type | None:
    """Our type for one of xDSL's, if `rrexpr` has it."""
    if isinstance(attribute, PointerType):
        pointee = from_xdsl(attribute.pointee)
        return pointee and pointer(pointee, _SPACES[attribute.space.data])
    if isinstance(attribute, VectorType):
        element, shape = _SCALARS.get(attribute.element_type), attribute.get_shape()
        fixed = len(shape) == 1 and not attribute.get_num_scalable_dims()
        return vector(shape[0], element) if element and element is not I1 and fixed and _fits(shape[0]) else None
    return _SCALARS.get(attribute)


def our_type(t: AnyType) -> Type:
    if found := t if isinstance(t, Type) else from_xdsl(t):
        return found
    raise Error(f"{t} is not an rrexpr type")


def _fits(count: int) -> bool:
    return 1 <= count <= LONGEST_VECTOR


@lru_cache(maxsize=4096)
def constant_attribute(value: int, t: Type) -> Attribute:
    """A constant's value as an attribute. A float that a `FloatAttr` might not tell apart is kept as bits."""
    if t.is_vector:
        return ArrayAttr(constant_attribute(element, t.inner) for element in t.split(value))
    if t.is_integer:
        return IntegerAttr(value, to_xdsl(t))
    if t.kind is Kind.FLOAT and math.isfinite(number := floats.decode(value, t)) and (number or not value):
        return FloatAttr(number, to_xdsl(t))
    return IntegerAttr(value, IntegerType(t.bits))


def constant_value(attribute: Attribute | None, t: Type) -> int | None:
    """The inverse of `constant_attribute`, or `None` if the attribute is no constant of this type."""
    if t.is_vector:
        if not isinstance(attribute, ArrayAttr) or len(attribute) != t.count:
            return None
        elements = [constant_value(element, t.inner) for element in attribute]
        return None if None in elements else t.join([element or 0 for element in elements])
    if isinstance(attribute, FloatAttr):
        return floats.encode(attribute.value.data, t) if from_xdsl(attribute.type) is t else None
    if isinstance(attribute, IntegerAttr) and isinstance(attribute.type, IntegerType):
        return t.wrap(attribute.value.data) if attribute.type.bitwidth == t.bits else None
    return None
