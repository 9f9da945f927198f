"""An estimate of the cycles that an expression adds to a kernel, given what the kernel computes anyway.

`(a << 2) + b` costs 1, since the machine fuses the two, and nothing once it is committed. If `b` changes in a loop and
`a` does not, it costs 1 for the shift and a whole loop's worth for the sum.
"""

from collections.abc import Iterable

from ....core.costs import Rate
from ....core.datatypes import UI64, Type
from ....core.operators import Level
from ....core.targets import LDS_OFFSETS, Feature, Target
from ....graph.expr import Expr, bare, constant
from .linear_nodes import is_address_of, is_allocation

_ARGUMENT_WORD = 1 / 16
"""One scalar load brings sixteen."""
_REGISTER = 0.1
"""One more VGPR, which only breaks ties."""
_WITH_CARRY = 2.3
"""Two instructions, and now and then a wait between them."""
_HIGH_WORD_SUM = 0.7
"""Adding cross terms to a high word, which the products of one sum share."""
_MOST_NODES = 200
TRIPS = 8
"""What a loop is taken to run."""

_Step = tuple[float, Iterable[Expr]]
"""The cycles of a node with all that fuses into it, and the operands that are left to pay for."""


def short_factors(a: Expr, b: Expr) -> str | None:
    """`u` or `i`, if both fit the 24 bits that the fast multiplier reads."""
    return _common_sign(24, a, b)


def word_sign(*values: Expr) -> str | None:
    """`u` or `i`, if all are their low words extended in that way."""
    return _common_sign(32, *values)


def _common_sign(bits: int, *values: Expr) -> str | None:
    facts, half = [value.facts for value in values], 1 << (bits - 1)
    if all(known.umax < 2 * half for known in facts):
        return "u"
    return "i" if all(-half <= known.smin and known.smax < half for known in facts) else None


def _is_inline(value: Expr) -> bool:
    return value.value is not None and -16 <= value.type.signed.wrap(value.value) <= 64


class Costs:
    def __init__(self, target: Target) -> None:
        self._bus, self._offsets = target.constant_bus, target.global_offsets
        self._multiply = target.costs.cycles(Rate.MULTIPLY)
        self._wide_shift = target.costs.cycles(Rate.WIDE)
        self._has_wide_add = target.has(Feature.LSHL_ADD_U64)
        self._has_wide_scalars = target.has(Feature.SCALAR_64_BIT_ARITHMETIC)
        self._needed: set[Expr] = set()
        self._shares: dict[Expr, float] = {}

    def share(self, value: Expr, cost: float) -> None:
        """From now on, each use pays `cost` for `value`, which is computed only if some use wants it."""
        self._shares[bare(value)] = cost

    def commit(self, value: Expr) -> None:
        """From now on, `value` and all under it are free."""
        stack = [value]
        while stack:
            expr = stack.pop()
            if expr not in self._needed:
                self._needed.add(expr)
                for position, arg in enumerate(expr.args):
                    stack += self.address_parts(arg) if is_address_of(expr, position) else [arg]

    def of(self, value: Expr) -> float:
        total, seen, stack = 0.0, set[Expr](), [value]
        while stack and len(seen) < _MOST_NODES:
            expr = bare(stack.pop())
            if expr in seen or expr in self._needed or expr.value is not None or is_allocation(expr):
                continue
            seen.add(expr)
            if expr.level <= Level.LAUNCH:
                total += _ARGUMENT_WORD * expr.type.words
            elif expr in self._shares:
                total += self._shares[expr]
            else:
                cost, operands = self._own(expr)
                total += cost * TRIPS**expr.scope.loop_depth
                stack += operands
        return total

    def of_address(self, address: Expr) -> float:
        parts = self.address_parts(address)
        return sum(map(self.of, parts)) - (2 * _REGISTER if len(parts) > 1 else 0)

    def immediates(self, address: Type) -> range:
        return LDS_OFFSETS if address.bits == 32 else self._offsets

    def address_parts(self, address: Expr) -> list[Expr]:
        """What must be computed. For nothing, an access adds an immediate, and an allocation or a scalar base."""
        whole, is_in_lds = bare(address), address.type.bits == 32
        immediate = whole.args[1].value if whole.op == "add" else None
        if immediate is not None and whole.type.signed.wrap(immediate) in self.immediates(address.type):
            whole = bare(whole.args[0])
        if is_in_lds:
            return [whole.args[0] if whole.op == "add" and is_allocation(whole.args[1]) else whole]
        for base, offset in _addends(whole):
            is_word = offset.op == "convert" and word_sign(offset) == "u"
            if is_word and base.level < Level.LANE and offset.level > Level.LAUNCH:
                return [base, offset.args[0]]
        return [whole]

    def _is_new(self, expr: Expr, user: Expr, *ops: str) -> bool:
        """Whether a node is one of these operations, and would be computed only for this user, in the same loop."""
        is_beside = expr.level > Level.LAUNCH and expr.scope.loop_depth == user.scope.loop_depth
        return expr.op in ops and is_beside and expr not in self._needed and expr not in self._shares

    def _is_plain_sum(self, expr: Expr, user: Expr) -> bool:
        """Whether a node is a new sum that has no better instruction to be part of."""
        has_product = any(self._is_new(bare(arg), user, "mul", "shl") for arg in expr.args)
        return self._is_new(expr, user, "add") and not has_product

    def _moves(self, *operands: Expr) -> int:
        scalars = {bare(operand) for operand in operands if operand.level < Level.LANE and not _is_inline(operand)}
        return max(len(scalars) - self._bus, 0)

    def _own(self, expr: Expr) -> _Step:
        if expr.op == "convert":
            return float(expr.type.bits == 64 and expr.args[0].low < 0), expr.args
        if expr.level < Level.LANE:
            return self._scalar_wide(expr) if expr.type.bits == 64 else self._scalar_word(expr)
        return self._wide(expr) if expr.type.bits == 64 else self._word(expr)

    def _scalar_word(self, expr: Expr) -> _Step:
        for first, other in _addends(expr):
            shift = bare(first)
            if self._is_new(shift, expr, "shl") and shift.args[1].value in (1, 2, 3, 4):
                return 1, (shift.args[0], other)
        return 1, expr.args

    def _scalar_wide(self, expr: Expr) -> _Step:
        if expr.op == "mul" and word_sign(*expr.args):
            return 2, map(_word_of, expr.args)
        if expr.op == "mul":
            in_words = 4 if any(word_sign(arg) == "u" for arg in expr.args) else 6
            return 1.5 if self._has_wide_scalars else in_words, expr.args
        if expr.op == "shl":
            return 2 if word_sign(expr.args[0]) else 1, (_word_of(expr.args[0]),)
        return 1.2 if self._has_wide_scalars else 2, expr.args

    def _word(self, expr: Expr) -> _Step:
        if expr.op == "mul":
            return 1 if short_factors(*expr.args) else self._multiply, expr.args
        if expr.op == "shl" and self._is_plain_sum(bare(expr.args[0]), expr):
            return 1, bare(expr.args[0]).args
        for op in ("mul", "shl", "add"):
            for first, other in _addends(expr):
                if fused := self._fused_with_sum(op, bare(first), other, expr):
                    return fused
        return 1, expr.args

    def _fused_with_sum(self, op: str, inner: Expr, addend: Expr, user: Expr) -> _Step | None:
        """One instruction multiplies, shifts or adds two words, and adds a third."""
        if not (self._is_plain_sum(inner, user) if op == "add" else self._is_new(inner, user, op)):
            return None
        moves = self._moves(*inner.args, addend)
        if moves and inner.level < Level.LANE:
            return None
        is_long = op == "mul" and not short_factors(*inner.args)
        return (self._multiply + _REGISTER if is_long else 1) + moves, (*inner.args, addend)

    def _wide(self, expr: Expr) -> _Step:
        if expr.op == "mul":
            return self._product(expr)
        if expr.op == "shl":
            return (2, (_word_of(expr.args[0]),)) if word_sign(expr.args[0]) else (self._wide_shift, expr.args)
        if expr.op != "add":
            return _WITH_CARRY, expr.args
        for first, other in _addends(expr):
            if first.level is Level.LANE and (fused := self._scaled_and_added(bare(first), other, expr)):
                return fused
        if self._multiply == 1 and any(word_sign(arg) and arg.level is Level.LANE for arg in expr.args):
            return 2 if all(map(word_sign, expr.args)) else 1, map(_word_of, expr.args)
        if self._has_wide_add:
            return 1, expr.args
        # The carry takes the constant bus, so a scalar high word may have to move.
        return _WITH_CARRY + (self._bus < 2 and any(arg.level < Level.LANE for arg in expr.args)), expr.args

    def _scaled_and_added(self, scaled: Expr, addend: Expr, user: Expr) -> _Step | None:
        zero_above = float(addend.level is Level.LANE and word_sign(addend) == "u")
        if self._is_new(scaled, user, "mul"):
            cost, operands = self._product(scaled)
            return cost + zero_above + self._moves(*scaled.args, addend), (*operands, addend)
        if not self._is_new(scaled, user, "shl") or (amount := scaled.args[1].value) is None:
            return None
        if word_sign(scaled.args[0]) and amount < 31:
            moves = self._moves(constant(1 << amount, UI64), addend)
            return self._multiply + zero_above + moves, (_word_of(scaled.args[0]), addend)
        return (1 + zero_above, (scaled.args[0], addend)) if amount <= 4 and self._has_wide_add else None

    def _product(self, expr: Expr) -> _Step:
        """One product of words, and one more for each factor that is not a word."""
        if word_sign(*expr.args):
            return self._multiply, map(_word_of, expr.args)
        for factor, other in (expr.args, expr.args[::-1]):
            if word_sign(factor) == "u" or (word_sign(factor) and other.level <= Level.LAUNCH):
                return 2 * self._multiply + _HIGH_WORD_SUM, map(_word_of, expr.args)
        return 3 * self._multiply + _HIGH_WORD_SUM, expr.args


def _addends(expr: Expr) -> tuple[tuple[Expr, ...], ...]:
    """The operands of a sum in both orders."""
    return (expr.args, expr.args[::-1]) if expr.op == "add" else ()


def _word_of(value: Expr) -> Expr:
    """The word that `value` extends, where it is an extension: an instruction that reads only that skips it."""
    return value.args[0] if value.op == "convert" and value.type.bits == 64 else value
