"""The node with which lowering names a machine instruction, and so says what `rrexpr` cannot."""

from ...core.datatypes import Type
from ...graph.expr import Expr, node
from ...graph.nodes import Attribute
from ..isa.opcodes import OPCODES, Trait
from ..machine import DPP_CONTROLS, Modifier


class NamedInstruction(Expr, ops="instruction"):
    mnemonic = Attribute[str](0)

    @property
    def modifiers(self) -> dict[str, Modifier]:
        return dict(self.attrs[1:])

    @property
    def is_convergent(self) -> bool:
        return OPCODES[self.mnemonic].has(Trait.CROSS_LANE) or not DPP_CONTROLS.isdisjoint(self.modifiers)

    @property
    def sources(self) -> tuple[Expr, ...]:
        return self.args[: len(OPCODES[self.mnemonic].operands)]

    @property
    def old(self) -> Expr | None:
        """What the result's register keeps where the instruction does not write it."""
        return self.args[-1] if len(self.args) > len(OPCODES[self.mnemonic].operands) else None


def instruction(mnemonic: str, t: Type, *args: Expr, **modifiers: Modifier) -> Expr:
    """One operand more than the instruction has is the `old` value. With the type `i1`, the result is its mask."""
    return node("instruction", t, args, (mnemonic, *modifiers.items()))


def plain_mnemonic(expr: Expr) -> str | None:
    """The instruction that a node names, if it has no modifiers."""
    return expr.mnemonic if isinstance(expr, NamedInstruction) and not expr.modifiers else None
