"""Replaces operations one at a time, for the conversions that leave the rest of a block in place."""

from collections.abc import Iterator, Sequence

from xdsl.dialects.builtin import UnrealizedConversionCastOp
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.rewriter import Rewriter

from ...ops import KernelOp


def blocks(op: Operation, into_kernels: bool) -> Iterator[Block]:
    """Every block under an operation, outer ones first."""
    for region in op.regions if into_kernels or not isinstance(op, KernelOp) else ():
        for block in region.blocks:
            yield block
            for inner in [inner for inner in block.ops if inner.regions]:
                yield from blocks(inner, into_kernels)


class Editor:
    """Inserts operations before `current`, the one that is being replaced."""

    current: Operation

    def __init__(self, scaffolding: dict[Operation, None]) -> None:
        self.scaffolding = scaffolding
        """Casts and constants, which `sweep` removes if they end up with no use."""

    def insert(self, op: Operation) -> SSAValue:
        assert self.current.parent is not None
        self.current.parent.insert_op_before(op, self.current)
        op.location = self.current.location
        return op.results[-1]

    def cast(self, value: SSAValue, t: Attribute) -> SSAValue:
        """The same bits, as another dialect types them."""
        return value if value.type == t else self.temporary(UnrealizedConversionCastOp.get([value], [t]))

    def temporary(self, op: Operation) -> SSAValue:
        self.scaffolding[op] = None
        return self.insert(op)

    def bypass(self, value: SSAValue) -> None:
        """Notes that we looked through the cast or constant that gives `value`."""
        if isinstance(value.owner, Operation):
            self.scaffolding[value.owner] = None

    def replace(self, values: Sequence[SSAValue]) -> None:
        """`values` take the place of the current operation's results, and their names and comment if they are new."""
        old = self.current
        for result, value in zip(old.results, values):
            if isinstance(new := value.owner, Operation) and new.location is old.location:
                value.name_hint = value.name_hint or result.name_hint
                if "comment" in old.attributes:
                    new.attributes.setdefault("comment", old.attributes["comment"])
            result.replace_all_uses_with(self.cast(value, result.type))
        Rewriter.erase_op(old)


def sweep(scaffolding: dict[Operation, None]) -> None:
    pending = list(scaffolding)
    while pending:
        op = pending.pop()
        if op.parent is not None and not any(result.first_use for result in op.results):
            pending += [
                owner
                for operand in op.operands
                if isinstance(owner := operand.owner, Operation) and owner in scaffolding
            ]
            Rewriter.erase_op(op)
