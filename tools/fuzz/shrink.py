"""Makes a failing case small, by changes that keep it sound and keep the kind of its failure."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from rocroller_dialect.graph.body import Body
from rocroller_dialect.graph.expr import Expr, constant, postorder

from .case import Case

_MOST_TRIALS = 400


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    """Each round goes on from where the last change was found, so that few trials are repeated."""
    trials, position, changed = 0, 0, False
    while trials < _MOST_TRIALS:
        changes = list(_changes(case))
        if position >= len(changes):
            if not changed:
                break
            position, changed = 0, False
            continue
        trials += 1
        if fails(smaller := changes[position]()):
            case, changed = smaller, True
        else:
            position += 1
    return case


def _changes(case: Case) -> Iterator[Callable[[], Case]]:
    for launch in case.launches if len(case.launches) > 1 else ():
        yield partial(replace, case, launches=(launch,))
    for name in case.passes:
        yield partial(replace, case, passes=tuple(other for other in case.passes if other != name))
    if case.preload:
        yield partial(replace, case, preload=False)
    for root in case.roots if len(case.roots) > 1 else ():
        yield partial(replace, case, roots=tuple(other for other in case.roots if other is not root))
    for expr in reversed(postorder(case.roots)):
        for simpler in _simpler(expr):
            yield partial(_substituted, case, expr, simpler)


def _simpler(expr: Expr) -> list[Expr]:
    """What might stand for a value: its operands, theirs, or a constant."""
    if expr.op in ("store", "constant", "command_arg", "workitem_id"):
        return []
    near = [*expr.args, *(inner for arg in expr.args for inner in arg.args)]
    alike = [other for other in dict.fromkeys(near) if other.type is expr.type and other.value is None]
    return alike[:3] if expr.type.is_pointer else [constant(1, expr.type), *alike[:3]]


def _substituted(case: Case, old: Expr, new: Expr) -> Case:
    body = Body(list(case.roots))
    body.map(lambda expr: new if expr is old else None)
    return replace(case, roots=tuple(body.roots))
