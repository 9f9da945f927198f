"""What xDSL's own passes may do with an operation, as its operator's row says."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import (
    Commutative,
    ConstantLike,
    HasCanonicalizationPatternsTrait,
    HasFolder,
    MemoryReadEffect,
    MemoryWriteEffect,
    OpTrait,
    Pure,
)

from ..core.operators import FOLDABLE, Effect, Operator
from ..core.semantics.scalar import compute
from .types import constant_attribute

if TYPE_CHECKING:
    from xdsl.pattern_rewriter import RewritePattern

    from .base import ExpressionOp


def _constant_value(value: SSAValue) -> int | None:
    if isinstance(value.owner, Operation) and value.owner.name == "rrexpr.constant":
        return cast(int, cast("ExpressionOp", value.owner).attrs[0])
    return None


class _Folder(HasFolder):
    @classmethod
    def fold(cls, op: Operation) -> Sequence[SSAValue | Attribute] | None:
        op = cast("ExpressionOp", op)
        if op.OPERATOR.name == "constant":
            return [op.properties["value"]]
        values = [_constant_value(operand) for operand in op.operands]
        if op.OPERATOR.name == "select" and values[0] is not None:
            return [op.operands[1 if values[0] else 2]]
        # An unknown operand is as good as an undefined one: a result that ignores it is constant.
        value = compute(op.OPERATOR.name, op.type, values, op.types, op.attrs)
        return None if value is None else [constant_attribute(value, op.type)]


class _Identities(HasCanonicalizationPatternsTrait):
    @classmethod
    def get_canonicalization_patterns(cls) -> tuple["RewritePattern", ...]:
        from ..rewrites.simplify import canonical_pattern

        return (canonical_pattern(),)


_EFFECTS: dict[Effect, list[OpTrait]] = {
    Effect.NONE: [Pure()],
    Effect.READS: [MemoryReadEffect()],
    Effect.WRITES: [MemoryWriteEffect()],
    Effect.MEMORY: [MemoryReadEffect(), MemoryWriteEffect()],
}


def traits_of(row: Operator) -> list[OpTrait]:
    """xDSL never moves, merges or erases an operation that has no trait for its effects, such as a convergent one."""
    traits = [] if row.convergent else list(_EFFECTS.get(row.effects, ()))
    if row.commutes:
        traits.append(Commutative())
    if row.name == "constant":
        traits += [ConstantLike(), _Folder()]
    elif row.name in FOLDABLE:
        traits += [_Folder(), _Identities()]
    return traits
