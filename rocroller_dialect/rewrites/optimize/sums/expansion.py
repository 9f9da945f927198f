"""The linear forms of a graph's sums, each at three degrees of opening up its shared operands."""

from enum import IntEnum

from ....core.datatypes import SI32, UI32, UI64
from ....core.facts import Interval, products
from ....core.operators import Level
from ....graph.expr import Expr, bare, constant
from .linear_form import (
    MOST_TERMS,
    Algebra,
    Form,
    added,
    atom_form,
    build,
    extended,
    launch_part,
    tightest,
    variable_part,
)

_DEEPEST_WIDENING = 16


class Reach(IntEnum):
    """Which operands a form opens up."""

    PRIVATE = 0
    """Those with no other use."""
    AVOIDABLE = 1
    """Also those that only sums use, and those with a single term."""
    ALL = 2


def is_extension(expr: Expr) -> bool:
    return expr.op == "convert" and expr.type is UI64 and expr.args[0].type in (UI32, SI32)


def is_linear(expr: Expr) -> bool:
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
            return min(a.level, b.level) < Level.LANE and not ~a.facts.zeros & ~b.facts.zeros & expr.type.mask
    return is_extension(expr)


def _summands(expr: Expr) -> list[tuple[int, Expr, Expr | None]]:
    """A linear node as a sum of operands, each with a sign and perhaps a launch-time factor."""
    args = expr.args
    match expr.op:
        case "neg":
            return [(-1, args[0], None)]
        case "remainder":
            return [(1, args[0], None), (-1, args[2], args[1])]
        case "mul":
            return [(1, args[0], args[1]) if args[1].level <= Level.LAUNCH else (1, args[1], args[0])]
        case "shl":
            amount = args[1].value
            power = (
                constant(1, expr.type) << args[1]
                if amount is None
                else constant(1 << amount % expr.type.bits, expr.type)
            )
            return [(1, args[0], power)]
    return [(1, args[0], None), (-1 if expr.op == "sub" else 1, args[1], None)]


def _pins(integers: Interval, values: Interval) -> bool:
    """Whether an integer in the first range that is congruent modulo 2^32 to one in the second must equal it."""
    return integers[0] > values[1] - 2**32 and integers[1] < values[0] + 2**32


class Forms:
    def __init__(self) -> None:
        self.algebra = Algebra()
        self._known: dict[Expr, tuple[Reach, Expr, list[Form]]] = {}
        """For each bare value that may be opened: from which reach on, the linear node it stands for, and its forms."""
        self._wide: dict[tuple[Expr, Reach], tuple[Form, Interval] | None] = {}

    def __contains__(self, value: Expr) -> bool:
        return bare(value) in self._known

    def remember(self, value: Expr, reach: Reach, expr: Expr, forms: list[Form]) -> None:
        """`value` is how the linear node `expr` will be computed."""
        inner = bare(value)
        if inner.level > Level.LAUNCH and all(atom is None or bare(atom) is not inner for f in forms for atom, _ in f):
            self._known.setdefault(inner, (reach, expr, forms))

    def _opened(self, operand: Expr, reach: Reach) -> tuple[Reach, Expr, list[Form]] | None:
        known = self._known.get(bare(operand))
        return known if known and known[0] <= reach else None

    def of_operand(self, operand: Expr, reach: Reach) -> Form:
        if operand.level <= Level.LAUNCH:
            return self.algebra.launch_form(operand)
        known = self._opened(operand, reach)
        return known[2][reach] if known else atom_form(operand)

    def of(self, expr: Expr, reach: Reach) -> Form:
        """The form of a linear node whose operands have been remembered."""
        if is_extension(expr):
            return self._of_extension(expr.args[0], reach) or atom_form(expr)
        total: Form = {}
        for sign, operand, factor in _summands(expr):
            form = self.of_operand(operand, reach)
            if factor is not None:
                scaled = self.algebra.scaled(form, factor)
                form = {(operand, (factor,)): 1} if scaled is None else scaled
            total = added(total, form, expr.type, sign)
        return total if len(total) <= MOST_TERMS else self._unopened(expr)

    def _unopened(self, expr: Expr) -> Form:
        total: Form = {}
        for sign, operand, factor in _summands(expr):
            term = self.algebra.launch_form(operand) if operand.level <= Level.LAUNCH else atom_form(operand)
            total = added(total, term if factor is None else {(operand, (factor,)): 1}, expr.type, sign)
        return total

    def _of_extension(self, word: Expr, reach: Reach) -> Form | None:
        known = self._opened(word, reach)
        if known is None:
            return None
        if reach is Reach.AVOIDABLE and (peeled := self._peeled(word, known[2][reach])):
            return peeled
        form, integers = self._widened(word, reach, _DEEPEST_WIDENING)
        return form if _pins(integers, (word.low, word.high)) else None

    def _peeled(self, word: Expr, form: Form) -> Form | None:
        """The variable terms stay in a word, and only the launch-time rest moves out, where it can join a pointer."""
        rest, variable = launch_part(form), variable_part(form)
        if not rest or not variable:
            return None
        offset, inner = build(rest, UI32), build(variable, UI32)
        (least, most), (low, high) = tightest(offset), tightest(inner)
        if not _pins((low + least, high + most), (word.low, word.high)):
            low, high = word.low - most, word.high - least
            view = SI32 if low < 0 else UI32
            if low < view.min or high > view.max:
                return None
            inner = inner.convert(view).assume(low, high).convert(UI64)
        else:
            inner = extended(inner)
        return added(atom_form(inner), self.algebra.launch_form(extended(offset)), UI64)

    def _widened(self, word: Expr, reach: Reach, depth: int) -> tuple[Form, Interval]:
        """A 64-bit form of an integer whose low word is `word`, and the range of that integer."""
        values = tightest(word)
        known = self._opened(word, reach) if depth and word.level > Level.LAUNCH else None
        if known:
            key = known[1], reach
            if key not in self._wide:
                self._wide[key] = self._widened_sum(known[1], reach, depth - 1)
            if (found := self._wide[key]) and _pins(found[1], values):
                return found[0], values
        wide = extended(word)
        return self.algebra.launch_form(wide) if word.level <= Level.LAUNCH else atom_form(wide), values

    def _widened_sum(self, expr: Expr, reach: Reach, depth: int) -> tuple[Form, Interval] | None:
        total: Form = {}
        low = high = 0
        for sign, operand, factor in _summands(expr):
            form, integers = self._widened(operand, reach, depth)
            if factor is not None:
                scaled = self.algebra.scaled(form, extended(factor))
                if scaled is None:
                    return None
                form, integers = scaled, products(integers, tightest(factor))
            least, most = products(integers, (sign, sign))
            total, low, high = added(total, form, UI64, sign), low + least, high + most
        if expr.op == "remainder" and all(tightest(arg)[0] >= 0 for arg in expr.args):
            low, high = expr.low, expr.high
        return (total, (low, high)) if len(total) <= MOST_TERMS else None
