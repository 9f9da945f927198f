"""Which nodes are sums, what they add up, and who uses them."""

from collections.abc import Iterable
from typing import NamedTuple

from ....core.datatypes import UI32, UI64
from ....core.operators import Level
from ....graph.expr import Expr, bare, constant, fold, is_copy
from ....graph.nodes import Access, AllocLds
from .widths import is_extension


def is_linear(expr: Expr) -> bool:
    """Whether a node is a sum of its operands, each perhaps times a launch-time value, or an extended word."""
    if expr.type not in (UI32, UI64) or expr.level <= Level.LAUNCH:
        return False
    match expr.op:
        case "add" | "sub" | "neg" | "remainder":
            return True
        case "mul":
            return min(arg.level for arg in expr.args) <= Level.LAUNCH
        case "shl":
            return expr.args[1].level <= Level.LAUNCH
        case "or":
            # Between per-lane values it is more likely a rotation or a packing, which a sum would hide.
            a, b = expr.args
            shared_bits = ~a.facts.zeros & ~b.facts.zeros & expr.type.mask
            return min(a.level, b.level) < Level.LANE and not shared_bits
    return is_extension(expr)


class Summand(NamedTuple):
    operand: Expr
    sign: int = 1
    factor: Expr | None = None
    """A launch-time value."""


def summands(expr: Expr) -> list[Summand]:
    """What a linear node adds up. An extension has no summands of its own width."""
    match expr.op:
        case "neg":
            return [Summand(expr.args[0], sign=-1)]
        case "sub":
            return [Summand(expr.args[0]), Summand(expr.args[1], sign=-1)]
        case "remainder":
            dividend, divisor, quotient = expr.args
            return [Summand(dividend), Summand(quotient, sign=-1, factor=divisor)]
        case "mul":
            factor, value = sorted(expr.args, key=lambda arg: arg.level)
            return [Summand(value, factor=factor)]
        case "shl":
            value, amount = expr.args
            power = constant(1, expr.type) << amount
            return [Summand(value, factor=fold(power) or power)]
    return [Summand(arg) for arg in expr.args]


def is_address_of(user: Expr, position: int) -> bool:
    """Whether the operand at this position is where an access goes."""
    return isinstance(user, Access) and position == len(user.data)


def is_allocation(value: Expr) -> bool:
    """Whether a value is where an array in LDS begins, which selection makes a constant."""
    return isinstance(bare(value), AllocLds)


class Uses:
    """How each value is used, seen through copies. This decides what pays, never what is right."""

    def __init__(self, nodes: Iterable[Expr]) -> None:
        self._counts: dict[Expr, int] = {}
        self.read: set[Expr] = set()
        """What something reads that is not a sum, and not as an address. These must be computed."""
        self.addresses: set[Expr] = set()
        self.extended: set[Expr] = set()
        for user in nodes:
            if not is_copy(user):
                self._note(user)

    def _note(self, user: Expr) -> None:
        is_sum = is_linear(user)
        for position, arg in enumerate(map(bare, user.args)):
            self._counts[arg] = self._counts.get(arg, 0) + 1
            if is_address_of(user, position):
                self.addresses.add(arg)
            elif not is_sum:
                self.read.add(arg)
            elif is_extension(user):
                self.extended.add(arg)

    def count(self, value: Expr) -> int:
        return self._counts.get(value, 1)
