"""Two values differ only if some bit of them does. Following that one bit through shifts and masks turns a claim
about words into a linear one about positions, which costs the same at every width."""

from collections.abc import Iterator, Sequence

from . import integers
from .exact import FALSE, TRUE, Exact, Model, exact, implies, minimum, negation, unknown, walk, where
from .smt import Answer, Solver

_MOST_BITS = 2000

Bit = tuple[Exact, Exact]
"""A formula and a position in it."""


def solve(conditions: Sequence[Exact], solver: Solver, steps: int) -> Model | Answer:
    """Proves the conditions impossible or gives up, since it forgets how the bits of a sum come about."""
    *premises, last = conditions
    if last.op != "not" or last.args[0].op != "==":
        return Answer.UNKNOWN
    a, b = last.args[0].args
    at = unknown("bit position", 0, max(_length(a), _length(b)) - (min(a.low, b.low) >= 0))
    bits = _Bits()
    differ = _differ(bits.of(a, at), bits.of(b, at))
    kept = [premise for premise in premises if all(map(_is_linear, walk([premise])))]
    for position in list(bits.positions):
        kept += [implies(position >= 0, fact) for fact in _consequences(premises, bits, position)]
    found = integers.solve([*kept, differ], solver, steps)
    return found if found is Answer.IMPOSSIBLE else Answer.UNKNOWN


def _consequences(premises: list[Exact], bits: "_Bits", at: Exact) -> Iterator[Exact]:
    """What equalities, and bounds that are powers of two, say of the bits at a position."""
    at_most = [premise.args[0].args[::-1] for premise in premises if premise.op == "not" and premise.args[0].op == "<"]
    for premise in premises:
        if premise.op == "==" and not all(map(_is_linear, premise.args)):
            yield negation(_differ(*(bits.of(side, at) for side in premise.args)))
        elif premise.op == "<" and (exponent := _exponent(premise.args[1])) is not None:
            for small in (a for a, b in at_most if b is premise.args[0]):
                yield implies((at >= exponent) & (small >= 0), negation(bits.of(small, at)))


def _is_linear(node: Exact) -> bool:
    return (
        node.args[1].is_constant
        if node.op in ("*", ">>")
        else node.op not in ("&", "|", "^", "<<", "//", "%", "length")
    )


def _length(node: Exact) -> int:
    return max(~node.low, node.high).bit_length()


def _differ(a: Exact, b: Exact) -> Exact:
    return FALSE if a is b else where(a, negation(b), b)


def _exponent(node: Exact) -> Exact | None:
    """Of a power of two."""
    if node.is_constant and node.low > 0 and node.low.bit_count() == 1:
        return exact(node.low.bit_length() - 1)
    return node.args[1] if node.op == "<<" and node.args[0] is TRUE else None


def _left_shift(node: Exact) -> Exact | None:
    """The count, if `node` shifts its first operand left."""
    return _exponent(node.args[1]) if node.op == "*" else node.args[1] if node.op == "<<" else None


def _is_complement(node: Exact) -> bool:
    """Whether `node` takes its second operand from a row of ones that covers it."""
    if node.op != "-" or not node.args[0].is_constant:
        return False
    ones, taken = node.args[0].low, node.args[1]
    return ones == -1 or (ones & (ones + 1) == 0 and 0 <= taken.low <= taken.high <= ones)


class _Bits:
    """A bit at a negative position is worked out like any other, but nothing depends on it."""

    def __init__(self) -> None:
        self.positions: dict[Exact, None] = {}
        """Those at which a bit is unknown."""
        self._bits: dict[Bit, Exact] = {}
        self._names: dict[Exact, str] = {}

    def of(self, root: Exact, at: Exact) -> Exact:
        stack = [(root, at)]
        while stack:
            sources = _sources(*stack[-1])
            if missing := [source for source in sources if source not in self._bits]:
                stack += missing
            elif (bit := stack.pop()) not in self._bits:
                self._bits[bit] = self._bit(*bit, [self._bits[source] for source in sources])
            if len(self._bits) + len(stack) > _MOST_BITS:
                raise OverflowError
        return self._bits[root, at]

    def _bit(self, node: Exact, at: Exact, sources: list[Exact]) -> Exact:
        if (count := _left_shift(node)) is not None:
            return (at >= count) & sources[0]
        match node.op, sources:
            case "constant", _:
                bit = exact(node.low < 0)
                for k in reversed(range(_length(node))):
                    if (node.low >> k ^ node.low >> (k + 1)) & 1:
                        bit = where(at <= k, node.low >> k & 1, bit)
                return bit
            case "wrap", [a] if node.low == 0:
                return (at < _length(node)) & a
            case _, [a]:
                return a
            case "where", [a, b]:
                return where(node.args[0], a, b)
            case op, [a, b]:
                return a & b if op == "&" else a | b if op == "|" else _differ(a, b)
            case "+", _ if node.args[1] is exact(-1) and (count := _exponent(node.args[0])) is not None:
                return at < count
            case "-", _ if node.args[0] is FALSE and (count := _exponent(node.args[1])) is not None:
                return at >= count
        if node.is_truth:
            return at.equals(0) & node
        name = self._names.setdefault(node, f"bit of {len(self._names)}")
        self.positions[at] = None
        if node.low < 0:
            return unknown(name, 0, 1, minimum(at, _length(node)))
        return (at < _length(node)) & unknown(name, 0, 1, at)


def _sources(node: Exact, at: Exact) -> list[Bit]:
    if (count := _left_shift(node)) is not None:
        return [(node.args[0], at - count)]
    if node.op == ">>":
        return [(node.args[0], at + node.args[1])]
    if node.op == "wrap":
        return [(node.args[0], minimum(at, _length(node)) if node.low < 0 else at)]
    return [(arg, at) for arg in node.args[-2:]] if node.op in ("&", "|", "^", "where") or _is_complement(node) else []
