"""Two values differ only if some bit of them does. Following that one bit through shifts and masks turns a claim
about words into a linear one about positions, which costs the same at every width."""

from collections.abc import Sequence

from . import integers
from .exact import FALSE, Exact, Model, exact, minimum, negation, unknown, walk, where
from .smt import Answer, Solver

_MOST_POSITIONS = 2000


def solve(conditions: Sequence[Exact], solver: Solver, steps: int) -> Model | Answer:
    """Proves the conditions impossible or gives up, since it forgets how the bits of a sum come about."""
    *premises, last = conditions
    if last.op != "not" or last.args[0].op != "==":
        return Answer.UNKNOWN
    sides = last.args[0].args
    signed = min(side.low for side in sides) < 0
    position = unknown("bit position", 0, max(_length(side) for side in sides) - (not signed))
    bits = _follow(sides, position)
    if bits is None:
        return Answer.UNKNOWN
    found = integers.solve([*premises, _differ(*bits)], solver, steps)
    return found if found is Answer.IMPOSSIBLE else Answer.UNKNOWN


def _length(node: Exact) -> int:
    return max(~node.low, node.high).bit_length()


def _differ(a: Exact, b: Exact) -> Exact:
    return FALSE if a is b else where(a, negation(b), b)


def _follow(roots: Sequence[Exact], position: Exact) -> list[Exact] | None:
    nodes = walk(roots)
    wanted: dict[Exact, dict[Exact, list[tuple[Exact, Exact]]]] = {root: {position: []} for root in roots}
    for node in reversed(nodes):
        for at, sources in wanted.get(node, {}).items():
            sources += _sources(node, at)
            for source, source_at in sources:
                wanted.setdefault(source, {}).setdefault(source_at, [])
        if len(wanted.get(node, ())) * len(nodes) > _MOST_POSITIONS:
            return None
    bits: dict[tuple[Exact, Exact], Exact] = {}
    for index, node in enumerate(nodes):
        for at, sources in wanted.get(node, {}).items():
            bits[node, at] = _bit(node, f"bit of {index}", at, [bits[source] for source in sources])
    return [bits[root, position] for root in roots]


def _left_shift(node: Exact) -> Exact | None:
    """The count, if `node` shifts its first operand left."""
    if node.op == "*" and node.args[1].is_constant and node.args[1].low > 0 and node.args[1].low.bit_count() == 1:
        return exact(node.args[1].low.bit_length() - 1)
    return node.args[1] if node.op == "<<" else None


def _sources(node: Exact, at: Exact) -> list[tuple[Exact, Exact]]:
    """The bits that a bit depends on. One at a negative position is never looked at."""
    if (count := _left_shift(node)) is not None:
        return [(node.args[0], at - count)]
    match node.op:
        case ">>":
            return [(node.args[0], at + node.args[1])]
        case "wrap":
            return [(node.args[0], minimum(at, _length(node)) if node.low < 0 else at)]
        case "&" | "|" | "^" | "where":
            return [(arg, at) for arg in node.args[-2:]]
        case "-" if node.args[0] is exact(-1):
            return [(node.args[1], at)]
    return []


def _bit(node: Exact, name: str, at: Exact, sources: list[Exact]) -> Exact:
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
        case "-", [a]:
            return negation(a)
        case _, [a]:
            return a
        case "where", [a, b]:
            return where(node.args[0], a, b)
        case op, [a, b]:
            return a & b if op == "&" else a | b if op == "|" else _differ(a, b)
        case "+", _ if node.args[1] is exact(-1) and node.args[0].op == "<<" and node.args[0].args[0] is exact(1):
            return at < node.args[0].args[1]
    if node.is_truth:
        return at.equals(0) & node
    if node.low < 0:
        return unknown(name, 0, 1, minimum(at, _length(node)))
    return (at < _length(node)) & unknown(name, 0, 1, at)
