"""Finds float operations that one packed instruction can do two of, and joins them.

Two `f16` operations are joined if their results are wanted in one word, and then so are their operands. The halves of
a pair of `f32` are registers of their own, so any two alike are joined if their operands need no moves.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from ...core.datatypes import F16, F32, vector
from ...core.operators import Level
from ...core.targets import Feature, Target
from ...graph.body import Body
from ...graph.expr import Expr, bare, concatenate, node, number
from ...graph.nodes import Load
from ...graph.place import Placement
from ...graph.scopes import TOP
from ..machine import ABS
from ..select.floats import EXTREMES, MIXABLE, unsigned, widened_half
from ..select.packed_converts import byte_floats_widened, difference, field_of, fields_as_halves, narrowed_together
from ..select.selector import locate

Pair = tuple[Expr, Expr]

_FROM_INTEGERS = ("v_cvt_f16_i16", "v_cvt_f16_u16")
_FROM_BYTE_FLOATS = ("v_cvt_f32_fp8", "v_cvt_f32_bf8")
_QUIETING = ("v_max_f16", "v_max_f32")
_KINDS = frozenset({*MIXABLE, *_FROM_INTEGERS, *_FROM_BYTE_FLOATS, *_QUIETING})
_FARTHEST = 200
"""Operations that are more nodes apart would hold their registers for too long."""


def _kind(expr: Expr) -> str | None:
    """What two operations must share to be joined."""
    kind = expr.attrs[0] if expr.op == "instruction" and len(expr.attrs) == 1 else expr.op
    return kind if kind in _KINDS and expr.type in (F16, F32) and expr.level is Level.LANE else None


class _Pairing:
    def __init__(self, nodes: list[Expr], target: Target) -> None:
        self.nodes, self.target = nodes, target
        self.pairs: dict[Expr, Pair] = {}
        self.ranks: dict[Expr, tuple[int, int]] = {}
        """The most candidates on a path to a node, and its latest load. Joining equal ranks cannot make a cycle."""
        for expr in nodes:
            below = [self.ranks[arg] for arg in expr.args] or [(0, 0)]
            depth, epoch = max(rank[0] for rank in below), max(rank[1] for rank in below)
            self.ranks[expr] = (
                depth + bool(_kind(expr)),
                max(epoch, expr.anchor.epoch) if isinstance(expr, Load) else epoch,
            )
        self._places: dict[Expr, Pair] = {}
        """The pair of registers that a value is to be computed in."""

    def _can_join(self, a: Expr, b: Expr) -> bool:
        is_alike = a is not b and a.type is b.type and _kind(a) == _kind(b) is not None
        return is_alike and self.ranks[a] == self.ranks[b] and a not in self.pairs and b not in self.pairs

    def _join(self, a: Expr, b: Expr) -> None:
        self.pairs[a] = self.pairs[b] = a, b

    def join_halves(self) -> None:
        wanted = [pair for expr in self.nodes if expr.op == "concatenate" for pair in _side_by_side(expr)]
        passed: set[Expr] = set()
        while wanted:
            a, b = wanted.pop()
            if a.type is F16 and a.op == b.op in EXTREMES and a not in passed and self.target.has(Feature.SDWA):
                passed.add(a)  # These stay apart, and read their halves where they are.
                wanted += _operands(a, b)
            if a.type is not F16 or not self._can_join(a, b):
                continue
            if _kind(a) in (*MIXABLE, *_QUIETING):
                self._join(a, b)
                wanted += _operands(a, b)
            elif all(field_of(expr.args[0], self.target) for expr in (a, b)):
                self._join(a, b)

    def join_byte_floats(self) -> None:
        found = {(e.attrs, *locate(e.args[0], 8)): e for e in self.nodes if _kind(e) in _FROM_BYTE_FLOATS}
        for (attrs, source, offset), low in found.items():
            high = found.get((attrs, source, offset + 8))
            if offset % 16 == 0 and high and source.type.bits % 16 == 0 and self._can_join(low, high):
                self._join(low, high)

    def join_singles(self) -> None:
        # An operation after a conversion from `f16` is better joined with that.
        candidates = [
            (position, expr)
            for position, expr in enumerate(self.nodes)
            if expr.type is F32 and _kind(expr) in (*MIXABLE, *_QUIETING)
            if not any(map(widened_half, expr.args))
        ]
        for whole in self.nodes:
            if whole.op == "concatenate":
                self._places |= {value: pair for pair in _side_by_side(whole) for value in pair}
        sharers = Counter(unsigned(arg)[0] for _, expr in candidates for arg in expr.args)
        waiting: dict[object, tuple[int, Expr]] = {}
        for position, b in sorted(candidates, key=lambda candidate: self.ranks[candidate[1]][0]):
            key = _kind(b), self.ranks[b]
            start, a = waiting.get(key, (position, b))
            if position - start < _FARTHEST and self._can_join(a, b) and self._moves(a, b, sharers) < 1:
                self._join(a, b)
                for pair in ((a, b), *_operands(a, b)):
                    self._places |= {value: pair for value in pair if value not in self._places}
            else:
                waiting[key] = position, b

    def _moves(self, a: Expr, b: Expr, sharers: Counter[Expr]) -> float:
        """What it costs to bring the operands and the results of two `f32` operations into pairs of registers."""
        operands = list(dict.fromkeys(_operands(a, b)))
        scalars = [pair for pair in operands if min(value.level for value in pair) < Level.LANE]
        if len(scalars) > self.target.constant_bus or any(unsigned(arg)[1] & ABS for arg in (*a.args, *b.args)):
            return 2
        cost = float(sum(self._places.get(value, (a, b)) != (a, b) for value in (a, b)))
        for x, y in operands:
            if (x, y) in scalars:
                cost += 2 / sharers[x] if x is y else 2
            elif x is not y and not self._lie_in_a_pair(x, y):
                cost += sum(value in self._places or locate(value, 32)[0].type.bits > 32 for value in (x, y))
        return cost

    def _lie_in_a_pair(self, x: Expr, y: Expr) -> bool:
        """Whether a packed instruction can read `x` for its low result and `y` for its high one."""
        orders = [(x, y)] if self.target.has(Feature.PACKED_F32_OP_SEL_BUG) else [(x, y), (y, x)]
        return any(self._places.get(x) == pair or _are_neighbours(*pair) for pair in orders)


def _operands(a: Expr, b: Expr) -> Iterator[Pair]:
    return ((unsigned(x)[0], unsigned(y)[0]) for x, y in zip(a.args, b.args))


def _side_by_side(whole: Expr) -> Iterator[Pair]:
    """The floats of a `concatenate` that lie as the two elements of a packed operation do."""
    starts = accumulate((part.type.bits for part in whole.args), initial=0)
    for start, (a, b) in zip(starts, pairwise(map(bare, whole.args))):
        if a.type is b.type and a.type in (F16, F32) and start % (2 * a.type.bits) == 0:
            yield a, b


def _are_neighbours(low: Expr, high: Expr) -> bool:
    source, offset = locate(low, 32)
    return offset % 64 == 0 and locate(high, 32) == (source, offset + 32)


def _packed(a: Expr, b: Expr, target: Target) -> Expr:
    kind, t = _kind(a), vector(2, a.type)
    if kind in _FROM_INTEGERS:
        return fields_as_halves(a.args[0], b.args[0], target)
    if kind in _FROM_BYTE_FLOATS:
        return byte_floats_widened(a)
    operands = [narrowed_together(concatenate(column, t), target) for column in zip(a.args, b.args)]
    if kind in _QUIETING:
        return operands[0] + concatenate([-number(0, a.type)] * 2, t)
    return (a.op == "sub" and difference(*operands)) or node(a.op, t, tuple(operands))


def pair_operations(body: Body, target: Target) -> None:
    """Runs on a lowered body. What it makes is selected as it stands."""
    if not any(expr.type.is_float and expr.op in ("instruction", *MIXABLE, *EXTREMES) for expr in body.nodes()):
        return
    pairing = _Pairing(Placement(body).order[TOP], target)
    pairing.join_halves()
    pairing.join_byte_floats()
    if target.has(Feature.PACKED_F32):
        pairing.join_singles()
    images: dict[Expr, Expr] = {}

    def rebuilt(expr: Expr) -> Expr:
        return expr.with_args([images[arg] for arg in expr.args])

    for old in sorted(pairing.nodes, key=lambda expr: (pairing.ranks[expr][0], not _kind(expr))):
        if pair := pairing.pairs.get(old):
            images[old] = _packed(rebuilt(pair[0]), rebuilt(pair[1]), target).element(pair.index(old))
        else:
            images[old] = narrowed_together(rebuilt(old), target) if old.op == "concatenate" else rebuilt(old)
    body.replace(images)
