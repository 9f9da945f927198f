"""Loads, stores and atomics, LDS, and the barrier."""

from xdsl.dialects.builtin import IntegerAttr, StringAttr, UnitAttr
from xdsl.ir import SSAValue
from xdsl.irdl import operand_def, opt_operand_def, opt_prop_def, prop_def, result_def, var_operand_def

from ..core.datatypes import Type
from ..core.errors import Error
from .base import ExpressionOp, Input, expression_op, type_of
from .shapes import LeafOperation, T
from .types import AnyType, PointerType, our_type, to_xdsl


def _pointee(pointer: Input) -> Type:
    return our_type(type_of(pointer)).inner


@expression_op
class LoadOp(ExpressionOp):
    """`pointer[index]`. Where `condition` is false it touches no memory, and gives `otherwise` or zero."""

    name = "rrexpr.load"

    pointer = operand_def(PointerType)
    index = operand_def()
    guard = var_operand_def()
    """Nothing, the `condition`, or that and `otherwise`."""
    nontemporal = opt_prop_def(UnitAttr)
    result = result_def()

    def __init__(
        self,
        pointer: Input,
        index: Input,
        condition: Input | None = None,
        otherwise: Input | None = None,
        nontemporal: bool = False,
    ) -> None:
        if condition is None and otherwise is not None:
            raise Error(f"{self.name} takes an 'otherwise' only with a condition")
        guard = [operand for operand in (condition, otherwise) if operand is not None]
        super().__init__([pointer, index, guard], _pointee(pointer), nontemporal=nontemporal)

    @property
    def condition(self) -> SSAValue | None:
        return self.guard[0] if self.guard else None

    @property
    def otherwise(self) -> SSAValue | None:
        return self.guard[1] if len(self.guard) > 1 else None


@expression_op
class StoreOp(ExpressionOp):
    """`pointer[index] = value`, where `condition` holds."""

    name = "rrexpr.store"

    value = operand_def()
    pointer = operand_def(PointerType)
    index = operand_def()
    condition = opt_operand_def()
    nontemporal = opt_prop_def(UnitAttr)

    def __init__(
        self, value: Input, pointer: Input, index: Input, condition: Input | None = None, nontemporal: bool = False
    ) -> None:
        super().__init__([value, pointer, index, condition], None, nontemporal=nontemporal)


@expression_op
class AtomicOp(ExpressionOp):
    """Updates `pointer[index]` with `value` in one step. It gives the old element, or zero where `condition` is false.

    The `update` is `add`, `sub`, `min`, `max`, `and`, `or`, `xor` or `swap`.
    """

    name = "rrexpr.atomic"

    update = prop_def(StringAttr)
    value = operand_def(T)
    pointer = operand_def(PointerType)
    index = operand_def()
    condition = opt_operand_def()
    result = result_def(T)

    def __init__(self, update: str, value: Input, pointer: Input, index: Input, condition: Input | None = None) -> None:
        super().__init__([value, pointer, index, condition], _pointee(pointer), update=update)


@expression_op
class CompareAndSwapOp(ExpressionOp):
    """An `atomic` that writes `value` if the element has the bits of `expected`."""

    name = "rrexpr.compare_and_swap"

    expected = operand_def(T)
    value = operand_def(T)
    pointer = operand_def(PointerType)
    index = operand_def()
    condition = opt_operand_def()
    result = result_def(T)

    def __init__(
        self, expected: Input, value: Input, pointer: Input, index: Input, condition: Input | None = None
    ) -> None:
        super().__init__([expected, value, pointer, index, condition], _pointee(pointer))


@expression_op
class AllocLdsOp(LeafOperation):
    """A pointer to `count` elements of LDS, which belong to the workgroup and start undefined. `align` counts bytes."""

    name = "rrexpr.alloc_lds"

    count = prop_def(IntegerAttr)
    align = opt_prop_def(IntegerAttr)

    def __init__(self, count: int, element_type: AnyType, align: int = 1) -> None:
        super().__init__([], PointerType(to_xdsl(our_type(element_type)), "lds"), count=count, align=align)


@expression_op
class BarrierOp(ExpressionOp):
    """Waits for the whole workgroup, and orders its accesses to LDS and, unless `lds_only`, to global memory."""

    name = "rrexpr.barrier"

    lds_only = opt_prop_def(UnitAttr)

    def __init__(self, lds_only: bool = False) -> None:
        super().__init__([], None, lds_only=lds_only)
