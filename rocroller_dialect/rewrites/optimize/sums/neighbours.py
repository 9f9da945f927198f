"""Lets accesses whose indices differ by a launch-time amount share one offset.

    p[extend(i)]                    (p)[extend(i)]
    p[extend(i + n)]         ->     (p + n)[extend(i)]          the host adds n, and the lanes compute nothing more

Regrouping does this too, but only where the ranges of `i` and `n` show that `i + n` cannot wrap. Here it is enough
that both *indices* lie in short ranges, as they do once they are known to be in bounds: two such words differ by just
what their sums do. The first must be defined wherever the second is used, so it has to run whenever that does.
"""

from dataclasses import dataclass
from functools import cached_property

from ....core.datatypes import UI32, UI64
from ....core.operators import Level
from ....graph.body import Body
from ....graph.expr import Expr, is_copy, postorder
from ....graph.nodes import Access
from ..conditions import conjuncts
from .building import build
from .distances import open_forms
from .expansion import pins
from .linear_form import LinearForm, launch_part, subtracted, variable_part
from .linear_nodes import is_linear
from .widths import extended, is_extension, tightest


@dataclass(frozen=True)
class _Index:
    """The part of an address that is `word`, extended and shifted left."""

    access: Access
    extension: Expr
    word: Expr
    shift: int

    @cached_property
    def tests(self) -> frozenset[Expr]:
        return frozenset(conjuncts(self.access.condition))

    def can_lead(self, other: "_Index") -> bool:
        """Whether this access is made wherever another of its scope is."""
        return self.tests <= other.tests


def share_offsets(body: Body) -> None:
    if not body.has_control_flow:
        return
    accesses = (expr for expr in body.nodes() if isinstance(expr, Access) and expr.pointer.type.bits == 64)
    indices = [index for access in accesses if (index := _index_of(access))]
    forms = open_forms(index.word for index in indices)
    leaders: dict[tuple[object, ...], list[_Index]] = {}
    shared: dict[Expr, tuple[_Index, _Index, Expr]] = {}
    for index in sorted(indices, key=lambda index: (index.access.anchor.epoch, len(index.tests))):
        variables = frozenset(variable_part(forms[index.word]).items())
        alike = leaders.setdefault((index.access.scope, index.shift, variables), [])
        for leader in alike:
            if leader.can_lead(index) and (distance := _distance(leader, index, forms)):
                shared[index.access] = index, leader, distance
                break
        else:
            alike.append(index)
    _readdress(body, shared)


def _sum_parts(address: Expr) -> list[Expr]:
    """The nodes of a wide sum, down to the words that it extends."""

    def operands(expr: Expr) -> tuple[Expr, ...]:
        return expr.args if is_copy(expr) or (is_linear(expr) and not is_extension(expr)) else ()

    return postorder([address], edges=operands)


def _index_of(access: Access) -> _Index | None:
    extensions = [part for part in _sum_parts(access.pointer) if is_extension(part) and part.level > Level.LAUNCH]
    if len(extensions) != 1:
        return None
    word, shift = extensions[0].args[0], 0
    if word.op == "shl" and (amount := word.args[1].value) and word.args[0].high << amount <= UI32.max:
        word, shift = word.args[0], amount
    return _Index(access, extensions[0], word, shift)


def _distance(leader: _Index, index: _Index, forms: dict[Expr, LinearForm]) -> Expr | None:
    """What the host adds to the leader's extension to get the other's."""
    words = build(subtracted(launch_part(forms[index.word]), launch_part(forms[leader.word]), UI32), UI32)
    least, most = tightest(words)
    if most - least > 2**31:
        words = words.convert(UI32.signed)
        least, most = words.low, words.high
        wide = words.convert(UI64)
    else:
        wide = extended(words)
    is_exact = pins((leader.word.low + least, leader.word.high + most), (index.word.low, index.word.high))
    return wide << index.shift if is_exact else None


def _readdress(body: Body, shared: dict[Expr, tuple[_Index, _Index, Expr]]) -> None:
    images: dict[Expr, Expr] = {}

    def image(value: Expr) -> Expr:
        """The leader may stand later in the graph's order, and so have no image yet."""
        for old in postorder([value], images, lambda expr: (*expr.args, *needs.get(expr, ()))):
            images[old] = rebuilt(old)
        return images[value]

    def rebuilt(old: Expr) -> Expr:
        new = old.with_args([images[arg] for arg in old.args])
        if old not in shared:
            return new
        assert isinstance(old, Access) and isinstance(new, Access)
        index, leader, distance = shared[old]
        parts = {index.extension: images[leader.extension] + distance}
        for part in _sum_parts(old.pointer):
            if part not in parts:
                parts[part] = part.with_args([parts.get(arg) or images[arg] for arg in part.args])
        return new.at(parts[old.pointer], new.index)

    needs = {access: [leader.extension] for access, (_, leader, _) in shared.items()}
    if shared:
        for root in body.roots:
            image(root)
        body.replace(images)
