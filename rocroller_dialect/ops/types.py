"""`!rrexpr.ptr`, and the translation between xDSL's types and attributes and ours."""

import math
from functools import cache, lru_cache
from typing import Any

from xdsl.dialects import builtin
from xdsl.dialects.builtin import ArrayAttr, FloatAttr, IntegerAttr, IntegerType, Signedness, VectorType
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.utils.exceptions import VerifyException

from ..core.datatypes import I1, LONGEST_VECTOR, SCALARS, Kind, Type, pointer, vector
from ..core.semantics import floats


@irdl_attr_definition
class PointerType(ParametrizedAttribute, TypeAttribute):
    """A 64-bit address in global memory."""

    name = "rrexpr.ptr"
    pointee: Attribute

    def verify(self) -> None:
        pointee = from_xdsl(self.pointee)
        if pointee is None or pointee.bits % 8:
            raise VerifyException(f"cannot point to {self.pointee}: it must be an rrexpr type of whole bytes")


_SIGNS = {Kind.SIGNED: Signedness.SIGNED, Kind.UNSIGNED: Signedness.UNSIGNED}

# Hashing an xDSL type is slow, so those that `to_xdsl` made are kept alive and known by identity.
_BY_IDENTITY: dict[int, tuple[Type, Attribute]] = {}


@cache
def to_xdsl(t: Type) -> Any:
    result: Attribute
    if t.is_vector:
        result = VectorType(to_xdsl(t.inner), [t.count])
    elif t.is_pointer:
        result = PointerType(to_xdsl(t.inner))
    elif t.is_integer:
        result = IntegerType(t.bits, _SIGNS.get(t.kind, Signedness.SIGNLESS))
    else:
        result = getattr(builtin, t.name)
    _BY_IDENTITY[id(result)] = t, result
    return result


_SCALARS = {to_xdsl(t): t for t in SCALARS.values()}


def from_xdsl(attribute: Attribute) -> Type | None:
    """Our type for one of xDSL's, if `rrexpr` has it."""
    if known := _BY_IDENTITY.get(id(attribute)):
        return known[0]
    if isinstance(attribute, PointerType):
        pointee = from_xdsl(attribute.pointee)
        return pointee and pointer(pointee)
    if isinstance(attribute, VectorType):
        element, shape = _SCALARS.get(attribute.element_type), attribute.get_shape()
        fixed = len(shape) == 1 and not attribute.get_num_scalable_dims()
        return vector(shape[0], element) if element and element is not I1 and fixed and _fits(shape[0]) else None
    return _SCALARS.get(attribute) if isinstance(attribute, TypeAttribute) else None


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
