"""Finds float operations that one packed instruction can do two of, and joins them.

    concatenate(a0 * b0, a1 * b1)      ->      concatenate(a0, a1) * concatenate(b0, b1)

Two `f16` operations are joined if their results are wanted in one word, and then so are their operands. The halves of
a pair of `f32` are registers of their own, so any two alike are joined if their operands need no moves.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...core.datatypes import F16, F32, vector
from ...core.operators import Level
from ...core.targets import Feature, Target
from ...graph.body import Body
from ...graph.control import Control
from ...graph.expr import Expr, bare, concatenate, node, number
from ...graph.nodes import MatrixMultiply
from ...graph.place import Placement
from ...graph.regions import is_effect
from ...graph.scopes import TOP, Scope
from ..machine import ABS
from .fields import locate
from .floats import EXTREMES, MIXABLE, widened_half, without_sign
from .instruction import plain_mnemonic
from .packed_converts import byte_floats_widened, difference, integers_as_halves, narrowed_together, small_integer

Pair = tuple[Expr, Expr]

_FROM_INTEGERS = ("v_cvt_f16_i16", "v_cvt_f16_u16")
_FROM_BYTE_FLOATS = ("v_cvt_f32_fp8", "v_cvt_f32_bf8")
_QUIETING = ("v_max_f16", "v_max_f32")
_ARITHMETIC = (*MIXABLE, *_QUIETING)
_KINDS = frozenset({*_ARITHMETIC, *_FROM_INTEGERS, *_FROM_BYTE_FLOATS})
_FARTHEST = 200
"""Operations that are more nodes apart would hold their registers for too long."""


def _kind(expr: Expr) -> str | None:
    """What two operations must share to be joined. A node that has none is no candidate."""
    if expr.type not in (F16, F32) or expr.level is not Level.LANE:
        return None
    kind = plain_mnemonic(expr) or expr.op
    is_true_maximum = kind in _QUIETING and expr.args[0] is not expr.args[1]
    return kind if kind in _KINDS and not is_true_maximum else None


class _Rank(NamedTuple):
    """Only equal ranks are joined. Neither can then depend on the other, so the graph gets no cycle."""

    depth: int
    """The most candidates on a path to the node."""
    home: Scope
    epoch: int
    """The first in which all that it needs from its own scope is there."""


class _Pairing:
    def __init__(self, placement: Placement, target: Target) -> None:
        self.nodes, self.target, self._home = list(_in_order(placement, TOP)), target, placement.home
        self.pairs: dict[Expr, Pair] = {}
        self.ranks: dict[Expr, _Rank] = {}
        for expr in self.nodes:
            self.ranks[expr] = self._rank(expr)
        self._places: dict[Expr, Pair] = {}
        """The pair of registers that a value is to be computed in."""

    def _rank(self, expr: Expr) -> _Rank:
        depth, home = 0, self._home[expr]
        epoch = expr.anchor.epoch + is_effect(expr) if expr.anchor else 0
        for arg in expr.args:
            below = self.ranks[arg]
            depth = max(depth, below.depth)
            if below.home is home:
                epoch = max(epoch, below.epoch)
        return _Rank(depth + 1 if _kind(expr) else depth, home, epoch)

    def _can_join(self, a: Expr, b: Expr) -> bool:
        if a is b or a in self.pairs or b in self.pairs or _kind(a) is None:
            return False
        return a.type is b.type and _kind(a) == _kind(b) and self.ranks[a] == self.ranks[b]

    def _join(self, a: Expr, b: Expr) -> None:
        self.pairs[a] = self.pairs[b] = a, b

    def _wanted_side_by_side(self) -> list[Pair]:
        return [pair for whole in self.nodes if whole.op == "concatenate" for pair in _side_by_side(whole)]

    def join_halves(self) -> None:
        wanted = self._wanted_side_by_side()
        passed: set[Expr] = set()
        while wanted:
            a, b = wanted.pop()
            if a.type is not F16:
                continue
            if a.op in EXTREMES and a.op == b.op and a not in passed and self.target.has(Feature.SDWA):
                passed.add(a)  # These stay apart, and read their halves where they are.
                wanted += _operands(a, b)
            elif not self._can_join(a, b):
                continue
            elif _kind(a) in _ARITHMETIC:
                self._join(a, b)
                wanted += _operands(a, b)
            elif all(small_integer(conversion.args[0], self.target) for conversion in (a, b)):
                self._join(a, b)

    def join_byte_floats(self) -> None:
        found = {(_kind(e), *locate(e.args[0], 8)): e for e in self.nodes if _kind(e) in _FROM_BYTE_FLOATS}
        for (kind, source, offset), low in found.items():
            high = found.get((kind, source, offset + 8))
            begins_a_half = offset % 16 == 0 and source.type.bits % 16 == 0
            if high and begins_a_half and self._can_join(low, high):
                self._join(low, high)

    def join_singles(self) -> None:
        """Each candidate is tried with the last one of its kind and rank that found no partner."""
        crowded = self._loops_with_matrix_products()
        positions = {
            expr: position
            for position, expr in enumerate(self.nodes)
            if _is_single_candidate(expr) and self._home[expr] not in crowded
        }
        self._places = {value: pair for pair in self._wanted_side_by_side() for value in pair}
        sharers = Counter(without_sign(arg)[0] for expr in positions for arg in expr.args)
        waiting: dict[tuple[str | None, _Rank], Expr] = {}
        for b in sorted(positions, key=lambda expr: self.ranks[expr].depth):
            key = _kind(b), self.ranks[b]
            a = waiting.get(key, b)
            is_near = positions[b] - positions[a] < _FARTHEST
            if is_near and self._can_join(a, b) and self._moves(a, b, sharers) < 1:
                self._join(a, b)
                for pair in ((a, b), *_operands(a, b)):
                    for value in pair:
                        self._places.setdefault(value, pair)
            else:
                waiting[key] = b

    def _loops_with_matrix_products(self) -> set[Scope]:
        """Plain arithmetic runs beneath a matrix product, but a packed `f32` instruction waits for its end."""
        homes = {self._home[expr] for expr in self.nodes if isinstance(expr, MatrixMultiply)}
        return {scope for home in homes for scope in home.outwards() if scope.loop_depth}

    def _moves(self, a: Expr, b: Expr, sharers: Counter[Expr]) -> float:
        """What it costs to bring the operands and the results of two `f32` operations into pairs of registers."""
        operands = list(dict.fromkeys(_operands(a, b)))
        scalars = [(x, y) for x, y in operands if min(x.level, y.level) < Level.LANE]
        has_magnitude = any(without_sign(arg)[1] & ABS for arg in (*a.args, *b.args))
        if len(scalars) > self.target.constant_bus or has_magnitude:
            return 2
        cost = float(sum(self._places.get(result, (a, b)) != (a, b) for result in (a, b)))
        for x, y in operands:
            if (x, y) in scalars:
                cost += 2 / sharers[x] if x is y else 2
            elif x is not y and not self._lie_in_a_pair(x, y):
                cost += self._has_another_place(x) + self._has_another_place(y)
        return cost

    def _has_another_place(self, value: Expr) -> bool:
        return value in self._places or locate(value, 32)[0].type.bits > 32

    def _lie_in_a_pair(self, x: Expr, y: Expr) -> bool:
        """Whether a packed instruction can read `x` for its low result and `y` for its high one."""
        orders = [(x, y)] if self.target.has(Feature.PACKED_F32_OP_SEL_BUG) else [(x, y), (y, x)]
        return any(self._places.get(x) == pair or _are_neighbours(*pair) for pair in orders)


def _in_order(placement: Placement, scope: Scope) -> Iterator[Expr]:
    """All nodes as they run, with each region after its contents and before its construct."""
    for expr in placement.order[scope]:
        for region in expr.regions if isinstance(expr, Control) else ():
            yield from region.params
            yield from _in_order(placement, region.inner)
            yield region
        yield expr


def _is_single_candidate(expr: Expr) -> bool:
    """An operation after a conversion from `f16` is better joined with that."""
    return expr.type is F32 and _kind(expr) in _ARITHMETIC and not any(map(widened_half, expr.args))


def _operands(a: Expr, b: Expr) -> Iterator[Pair]:
    return ((without_sign(x)[0], without_sign(y)[0]) for x, y in zip(a.args, b.args))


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
        return integers_as_halves(a.args[0], b.args[0], target)
    if kind in _FROM_BYTE_FLOATS:
        return byte_floats_widened(a)
    operands = [narrowed_together(concatenate(column, t), target) for column in zip(a.args, b.args)]
    if kind in _QUIETING:  # There is no packed maximum of `f32`, and adding -0 makes a NaN quiet too.
        return operands[0] + concatenate([-number(0, a.type)] * 2, t)
    if kind == "sub" and (shorter := difference(*operands)):
        return shorter
    return node(a.op, t, tuple(operands))


def pair_operations(body: Body, target: Target) -> None:
    """Runs on a lowered body. What it makes is selected as it stands."""
    if not any(expr.type.is_float and expr.op in ("instruction", *MIXABLE, *EXTREMES) for expr in body.nodes()):
        return
    pairing = _Pairing(Placement(body), target)
    pairing.join_halves()
    pairing.join_byte_floats()
    if target.has(Feature.PACKED_F32):
        pairing.join_singles()
    images: dict[Expr, Expr] = {}

    def rebuilt(expr: Expr) -> Expr:
        return expr.with_args([images[arg] for arg in expr.args])

    # In this order, the operands of both halves of a pair come before either half.
    for old in sorted(pairing.nodes, key=lambda expr: (pairing.ranks[expr].depth, _kind(expr) is None)):
        if pair := pairing.pairs.get(old):
            images[old] = _packed(rebuilt(pair[0]), rebuilt(pair[1]), target).element(pair.index(old))
        elif old.op == "concatenate":
            images[old] = narrowed_together(rebuilt(old), target)
        else:
            images[old] = rebuilt(old)
    body.replace(images)
