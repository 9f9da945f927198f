"""Carries a sum that grows with a loop's counter, where one addition is cheaper than working it out.

                                        at = column * 4
    for k in range(0, n):        ->     for k in range(0, n):
        p[k * stride + column * 4]          p[at];  at += stride

It runs after regrouping, which has split each address into a scalar base and an offset: either may be carried. Inner
loops come first, since where their sums start grows with the loops around them.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ....core.datatypes import UI32, UI64
from ....core.targets import Target
from ....graph.body import Body
from ....graph.control import For, Param, param, region
from ....graph.expr import Expr, bare, fold, postorder, with_range_of
from ..sums.costs import Costs
from ..sums.linear_nodes import is_address_of
from .parts import changing_parts, contents, counted_loops, trips
from .strides import Strides

_MOST_SUMS = 16
"""For one loop."""
_FEWEST_TRIPS = 3
_START = 1
"""The copy that gives a carried value its first one."""


class _Sum(NamedTuple):
    value: Expr
    param: Param
    first: Expr
    stride: Expr


def carry_sums(body: Body, target: Target) -> None:
    depths = {scope.loop_depth for scope in counted_loops(body)}
    for depth in sorted(depths, reverse=True):
        loops = [loop for scope, loop in counted_loops(body).items() if scope.loop_depth == depth]
        if sums := {loop: found for loop in loops if (found := _worth_carrying(loop, target))}:
            _carry(body, sums)


def _worth_carrying(loop: For, target: Target) -> list[_Sum]:
    if trips(loop)[-1] < _FEWEST_TRIPS:
        return []
    strides, costs, sums = Strides(loop), Costs(target), list[_Sum]()
    costs.commit(loop.counter)
    for value in _needed_sums(loop, strides, costs):
        stride = strides.of(value)
        assert stride is not None
        first = _on_first_trip(value, loop)
        index = len(loop.body.params) + len(sums)
        carried = param(loop.body.inner, index, value.type, max(first.level, stride.level))
        costs.commit(carried)
        stepping = costs.of(carried + stride) + costs.of(first) + _START
        if stepping < costs.of(value) and len(sums) < _MOST_SUMS:
            sums.append(_Sum(value, carried, first, stride))
        costs.commit(value)
    return sums


def _needed_sums(loop: For, strides: Strides, costs: Costs) -> list[Expr]:
    """The values with a stride that something reads which has none, in the order in which they are computed."""
    nodes = contents(loop)
    inside = set(nodes)

    def has_stride(value: Expr) -> bool:
        return value in inside and value.scope is loop.body.inner and strides.of(value) is not None

    def read_by(user: Expr) -> Iterator[Expr]:
        if user in inside and not has_stride(user):
            for position, arg in enumerate(user.args):
                yield from costs.address_parts(arg) if is_address_of(user, position) else [arg]

    reached = postorder(loop.body.args, edges=lambda user: list(read_by(user)))
    needed = {_without_extension(value) for value in reached if has_stride(value)}
    return [expr for expr in nodes if expr in needed and expr is not loop.counter and expr.type in (UI32, UI64)]


def _without_extension(value: Expr) -> Expr:
    value = bare(value)
    return bare(value.args[0]) if value.op == "convert" and value.type.bits > value.args[0].type.bits else value


def _on_first_trip(value: Expr, loop: For) -> Expr:
    """What is assumed of a value may hold only on the trips that use it, so that is left out."""
    images: dict[Expr, Expr] = {loop.counter: loop.start}
    for old in changing_parts([value], loop):
        if old is not loop.counter:
            new = old.with_args([images.get(arg, arg) for arg in old.args])
            images[old] = new.args[0] if new.op == "assume" else fold(new) or new
    return images[value]


def _carry(body: Body, sums: dict[For, list[_Sum]]) -> None:
    params = {each.value: each.param for found in sums.values() for each in found}
    images: dict[Expr, Expr] = {}

    def image(value: Expr) -> Expr:
        for old in postorder([value], images):
            images[old] = old.with_args([images[arg] for arg in old.args])
        return images[value]

    def visit(old: Expr, new: Expr) -> Expr:
        if old in params:
            new = with_range_of(params[old], old)
        elif isinstance(old, For) and old in sums:
            assert isinstance(new, For)
            added, trip = sums[old], new.body
            following = [each.param + image(each.stride) for each in added]
            all_params = [*trip.params, *(each.param for each in added)]
            trip = region(trip.inner, all_params, trip.effects, [*trip.yields, *following])
            new = new.with_args([*new.operands, *(image(each.first) for each in added), trip])
        images[old] = new
        return new

    body.map_from(visit)
