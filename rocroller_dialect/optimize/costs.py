"""An estimate of the cycles that an expression adds to a kernel, given what the kernel computes anyway."""

from collections.abc import Iterable

from ..datatypes import UI64
from ..graph.expr import Expr, bare, postorder
from ..operators import Level
from ..targets import Feature, Rate, Target

_ARGUMENT_WORD = 1 / 16
"""One scalar load brings sixteen."""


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
        self._bus = target.constant_bus
        self._multiply = target.cycles.get(Rate.MULTIPLY, 1)
        self._wide_shift = target.cycles.get(Rate.WIDE, 1)
        self._wide_add = 1 if target.has(Feature.LSHL_ADD_U64) else 2.3
        self._scalar_wide = target.has(Feature.SCALAR_64_BIT_ARITHMETIC)
        self._needed: set[Expr] = set()
        self.shares: dict[Expr, float] = {}
        """What each use pays of a value that is computed only if some use wants it."""

    def commit(self, value: Expr) -> None:
        """From now on, `value` and all under it are free."""
        self._needed.update(postorder([value], self._needed))

    def of(self, value: Expr) -> float:
        total, seen, stack = 0.0, set[Expr](), [value]
        while stack and len(seen) < 200:
            expr = bare(stack.pop())
            if expr in seen or expr in self._needed or expr.value is not None:
                continue
            seen.add(expr)
            if expr.level <= Level.LAUNCH:
                total += _ARGUMENT_WORD * expr.type.words
            elif expr in self.shares:
                total += self.shares[expr]
            else:
                cost, operands = self._own(expr)
                total += cost
                stack += operands
        return total

    def of_address(self, address: Expr, offsets: range) -> float:
        """An access adds an immediate, and a scalar base to a lane's word, for nothing."""
        whole = bare(address)
        if whole.op == "add" and whole.args[1].value is not None and UI64.signed.wrap(whole.args[1].value) in offsets:
            whole = bare(whole.args[0])
        for base, lane in (whole.args, whole.args[::-1]) if whole.op == "add" else ():
            if (
                base.level < Level.LANE
                and lane.level > Level.LAUNCH
                and lane.op == "convert"
                and word_sign(lane) == "u"
            ):
                return self.of(base) + self.of(lane.args[0]) - 0.2  # It also saves a register.
        return self.of(whole)

    def _is_new(self, expr: Expr, *ops: str) -> bool:
        return expr.op in ops and expr.level > Level.LAUNCH and expr not in self._needed and expr not in self.shares

    def _fuses(self, add: Expr) -> bool:
        return any(self._is_new(bare(arg), "mul", "shl") for arg in add.args)

    def _moves(self, *operands: Expr) -> int:
        scalars = {bare(operand) for operand in operands if operand.level < Level.LANE and not _is_inline(operand)}
        return max(len(scalars) - self._bus, 0)

    def _own(self, expr: Expr) -> tuple[float, Iterable[Expr]]:
        """The cycles of a node with what it fuses, and the operands that are left."""
        if expr.op == "convert":
            return float(expr.type.bits == 64 and expr.args[0].low < 0), expr.args
        if expr.level < Level.LANE:
            return self._scalar(expr)
        return self._wide(expr) if expr.type.bits == 64 else self._word(expr)

    def _scalar(self, expr: Expr) -> tuple[float, Iterable[Expr]]:
        if expr.type.bits < 64:
            for first, other in (expr.args, expr.args[::-1]) if expr.op == "add" else ():
                if self._is_new(shift := bare(first), "shl") and shift.args[1].value in (1, 2, 3, 4):
                    return 1, (shift.args[0], other)
            return 1, expr.args
        if expr.op == "mul":
            if word_sign(*expr.args):
                return 2, map(_word_of, expr.args)
            return 1.5 if self._scalar_wide else 6 - 2 * any(word_sign(arg) == "u" for arg in expr.args), expr.args
        if expr.op == "shl":
            return 1 + bool(word_sign(expr.args[0])), (_word_of(expr.args[0]),)
        return 1.2 if self._scalar_wide else 2, expr.args

    def _word(self, expr: Expr) -> tuple[float, Iterable[Expr]]:
        if expr.op == "mul":
            return 1 if short_factors(*expr.args) else self._multiply, expr.args
        for ops in (("mul",), ("shl",), ("add",)) if expr.op == "add" else ():
            for first, other in (expr.args, expr.args[::-1]):
                inner = bare(first)
                if not self._is_new(inner, *ops) or (
                    (moves := self._moves(*inner.args, other)) and inner.level < Level.LANE
                ):
                    continue
                if inner.op == "mul":
                    # The long multiply-add takes a pair of registers.
                    return (1 if short_factors(*inner.args) else self._multiply + 0.1) + moves, (*inner.args, other)
                if inner.op == "shl" or not self._fuses(inner):
                    return 1 + moves, (*inner.args, other)
        if expr.op == "shl" and self._is_new(inner := bare(expr.args[0]), "add") and not self._fuses(inner):
            return 1, inner.args
        return 1, expr.args

    def _wide(self, expr: Expr) -> tuple[float, Iterable[Expr]]:
        if expr.op == "mul":
            return self._product(expr)
        if expr.op == "shl":
            return (2, (_word_of(expr.args[0]),)) if word_sign(expr.args[0]) else (self._wide_shift, expr.args)
        if expr.op != "add":
            return 2.5, expr.args
        for first, other in (expr.args, expr.args[::-1]):
            inner, pairing = bare(first), float(other.level is Level.LANE and word_sign(other) == "u")
            if inner.level is not Level.LANE:
                continue
            if self._is_new(inner, "mul"):
                cost, operands = self._product(inner)
                return cost + pairing + self._moves(*inner.args, other), (*operands, other)
            if self._is_new(inner, "shl") and (amount := inner.args[1].value) is not None:
                if word_sign(inner.args[0]) and amount < 31:
                    moves = amount > 6 and other.level < Level.LANE and self._bus < 2
                    return self._multiply + pairing + moves, (_word_of(inner.args[0]), other)
                if amount <= 4 and self._wide_add == 1:
                    return 1 + pairing, (inner.args[0], other)
        if any(word_sign(arg) and arg.level is Level.LANE for arg in expr.args) and self._multiply == 1:
            return 1 + all(map(word_sign, expr.args)), map(_word_of, expr.args)
        return self._wide_add + (
            self._wide_add > 1 and self._bus < 2 and min(a.level for a in expr.args) < Level.LANE
        ), expr.args

    def _product(self, expr: Expr) -> tuple[float, Iterable[Expr]]:
        if word_sign(*expr.args):
            return self._multiply, map(_word_of, expr.args)
        is_short = [
            word_sign(arg) == "u" or (word_sign(arg) and other.level <= Level.LAUNCH)
            for arg, other in (expr.args, expr.args[::-1])
        ]
        return self._multiply * (2 if any(is_short) else 3) + 0.7, map(_word_of, expr.args) if any(
            is_short
        ) else expr.args


def _word_of(value: Expr) -> Expr:
    """The word that `value` extends, where it is an extension: an instruction that reads only that skips it."""
    return value.args[0] if value.op == "convert" and value.type.bits == 64 else value
