"""Ranges from conditions.

A value that is used only where `i < n` holds may take `i` to be below the largest `n`. The operand is wrapped
in `assume`, which is undefined elsewhere, so every later rule stays local and provable.
"""

from ...core.datatypes import I1, Kind
from ...core.operators import ACROSS_LANES, Level
from ...graph.body import Body
from ...graph.expr import Expr, bare, node
from ..identities.logic import MIRRORED

Context = frozenset[Expr]
"""The comparisons that hold wherever a value matters."""

_NONE: Context = frozenset()
_MOST_CONDITIONS = 16


def assume_guards(body: Body) -> None:
    nodes = body.nodes()
    positions = {expr: position for position, expr in enumerate(nodes)}
    implied = _implied_comparisons(nodes)
    if not implied:
        return
    contexts = dict.fromkeys(body.roots, _NONE)
    edges: dict[Expr, list[Context]] = {}
    for user in reversed(nodes):
        edges[user] = _operand_contexts(user, contexts[user], implied, positions)
        for arg, context in zip(user.args, edges[user]):
            contexts[arg] = contexts[arg] & context if arg in contexts else context
    # A quotient and its remainder must keep the same operands, to share their work.
    for expr in nodes:
        if expr.op == "rem" and (quotient := node("div", expr.type, expr.args)) in edges:
            edges[expr] = edges[quotient] = [contexts[expr] & contexts[quotient]] * 2

    bounded = {bare(side) for tests in implied.values() for test in tests for side in test.args}
    images: dict[Expr, Expr] = {}
    for user in nodes:
        images[user] = user.with_args(
            _bounded(arg, context, images, positions) if context and bare(arg) in bounded else images.get(arg, arg)
            for arg, context in zip(user.args, edges[user])
        )
    body.replace(images)


def _implied_comparisons(nodes: list[Expr]) -> dict[Expr, Context]:
    """For each truth value, the comparisons of integers that hold when it does."""
    implied: dict[Expr, Context] = {}
    for expr in nodes:
        if expr.op == "cmp" and expr.args[0].type.kind in Kind.INT and expr.attrs[0] != "ne":
            implied[expr] = frozenset({expr})
        elif expr.op == "and" and expr.type is I1:
            implied[expr] = _joined(implied.get(expr.args[0], _NONE), implied.get(expr.args[1], _NONE))
    return implied


def _joined(known: Context, more: Context) -> Context:
    return known | more if len(known) + len(more) <= _MOST_CONDITIONS else known


def _operand_contexts(
    user: Expr, context: Context, implied: dict[Expr, Context], positions: dict[Expr, int]
) -> list[Context]:
    args = user.args
    match user.op:
        # An access happens whether or not its result matters, so only its own condition protects it.
        case "load":
            guard = implied.get(args[2], _NONE)
            return [guard, guard, _NONE, context]
        case "store":
            return [implied.get(args[3], _NONE)] * 3 + [_NONE]
        case "select":
            return [context, _joined(context, implied.get(args[0], _NONE)), context]
        case "and" if user.type is I1:
            first = min(args, key=lambda arg: positions.get(arg, 0))
            # Where the first is undefined, the second still decides if it is false.
            guard = implied.get(first, _NONE) if first.is_total else _NONE
            return [context if arg is first else _joined(context, guard) for arg in args]
    return [_NONE if user.op in ACROSS_LANES else context] * len(args)


def _bounded(value: Expr, context: Context, images: dict[Expr, Expr], positions: dict[Expr, int]) -> Expr:
    result = images.get(value, value)
    if value.level <= Level.LAUNCH or value.type.kind not in Kind.INT:
        return result
    for test in sorted(context, key=positions.__getitem__):
        relation = test.attrs[0]
        for (side, other), predicate in ((test.args, relation), (test.args[::-1], MIRRORED[relation])):
            if bare(side) is bare(value):
                seen = result.convert(side.type)
                low = other.low + (predicate == "gt") if predicate in ("gt", "ge", "eq") else seen.low
                high = other.high - (predicate == "lt") if predicate in ("lt", "le", "eq") else seen.high
                if _is_worth_knowing(seen, low, high):
                    result = seen.assume(low, high).convert(value.type)
    return result


def _is_worth_knowing(value: Expr, low: int, high: int) -> bool:
    """`assume` hides its operand from rules, so it must settle a sign or cut the top of a natural number."""
    return (low >= 0 > value.low) or (max(low, value.low) >= 0 and high < value.high)
