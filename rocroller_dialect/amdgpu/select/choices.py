"""Takes the cheapest of the ways to compute a node.

For `(x << 2) + y`, `v_add_u32` costs 1. So does `v_lshl_add_u32`, but it saves the shift if nothing else needs that.
On gfx9 it may cost a move more, as it has no room for a literal.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ..isa.constants import inline_name
from ..isa.opcodes import OPCODES, Trait, Unit
from ..machine import SGPR, Modified, Modifier, Register
from .selector import Selector, Word

MOVE = 0.9
"""What a move to a VGPR costs. Moves are often shared, so they count a little less than other instructions."""
_SCALAR_MOVE = 0.4
_LARGEST_INLINE = 64
_MOST_SHARERS = 4


class Choice(NamedTuple):
    """One way to compute a node. `absorbs` are the operands whose instructions it does as well."""

    mnemonic: str
    operands: tuple[Expr | Word | Modified, ...]
    absorbs: tuple[Expr, ...] = ()
    modifiers: tuple[tuple[str, Modifier], ...] = ()


def operands_of(s: Selector, choice: Choice) -> list[Word | Modified]:
    return [s.operand(operand) if isinstance(operand, Expr) else operand for operand in choice.operands]


def cheapest(s: Selector, e: Expr, choices: Iterable[Choice]) -> Register:
    """Emits the choice that costs least, counting the moves that it needs and the instructions that it saves."""
    priced = [(_net_cost(s, e, choice), choice) for choice in choices if OPCODES[choice.mnemonic].exists_on(s.target)]
    s.net_costs[e], best = min(priced, key=lambda entry: entry[0])
    return s.emit_with(best.mnemonic, operands_of(s, best), dict(best.modifiers))[0]


def _net_cost(s: Selector, e: Expr, choice: Choice) -> float:
    cost = price(s, choice.mnemonic, operands_of(s, choice), bool(choice.modifiers), _sharers(s, choice))
    return cost - sum(_saving(s, e, bare(absorbed), choice) for absorbed in choice.absorbs)


def _sharers(s: Selector, choice: Choice) -> int:
    """How many instructions may share the moves of a choice's constants."""
    literals = [o for o in choice.operands if isinstance(o, Expr) and abs(o.value or 0) > _LARGEST_INLINE]
    return min((len(s.users.get(literal, ())) for literal in literals), default=1) or 1


def _saving(s: Selector, user: Expr, absorbed: Expr, choice: Choice) -> float:
    """A shared operand goes away only if all its users take it in, which those of one kind are likely to."""
    users = s.users[absorbed]
    if len(users) > _MOST_SHARERS or not s.runs_as_often(user, absorbed):
        return 0
    if any(other.op != user.op and other not in choice.absorbs for other in users):
        return 0
    return s.net_costs.get(absorbed, 1) / len(users)


def price(
    s: Selector, mnemonic: str, operands: Sequence[Word | Modified], has_modifiers: bool = False, sharers: int = 1
) -> float:
    """Issue cycles, with the moves that the operands need."""
    opcode = OPCODES[mnemonic]
    sgprs: set[Register] = set()
    literals: set[int] = set()
    for operand, kind in zip(operands, opcode.operands):
        plain = operand.operand if isinstance(operand, Modified) else operand
        if isinstance(plain, Register):
            if plain.file is SGPR:
                sgprs.add(plain)
        elif inline_name(plain % 2**kind.bits, kind) is None:
            literals.add(plain)
    if opcode.unit is Unit.SALU:
        return 1 + MOVE * max(len(literals) - 1, 0)
    takes_a_literal = s.has(Feature.GFX12_ENCODING) or (opcode.has(Trait.SHORT) and not has_modifiers)
    to_vgprs = max(len(sgprs) + len(literals) - s.target.constant_bus, 0)
    to_sgprs = max(len(literals) - takes_a_literal - to_vgprs, 0)
    return opcode.cycles(s.target) + (MOVE * to_vgprs + _SCALAR_MOVE * to_sgprs) / sharers
