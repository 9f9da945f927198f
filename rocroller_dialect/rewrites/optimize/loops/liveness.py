"""Which values of a body matter. A carried value that only feeds itself does not, nor a construct with no effect."""

from collections.abc import Sequence

from ....graph.body import Body
from ....graph.control import Control, For, If, Param, Result, While, all_effects
from ....graph.expr import Expr, bare, postorder
from .parts import Carried, carried_values, controls, is_invariant, loops


class Liveness:
    def __init__(self, body: Body) -> None:
        self._carried = {each.param: each for loop in loops(body) for each in carried_values(loop)}
        self.same_as: dict[Expr, Expr] = {old: each.first for old, each in self._carried.items() if _stays(each)}
        """The parameters and results that always equal a value from before their construct."""
        for control in controls(body):
            for index, result in enumerate(control.results):
                if value := self._fixed_result(control, index):
                    self.same_as[result] = value
        self.live = set(postorder(filter(_does_something, all_effects(body.roots)), edges=self._needs))

    def is_kept(self, value: Expr) -> bool:
        """Whether a construct must still hold this parameter or result."""
        return value in self.live and value not in self.same_as

    def _fixed_result(self, control: Control, index: int) -> Expr | None:
        if isinstance(control, For):
            return self.same_as.get(control.carried[index])
        value, *others = control.sources_of(index)
        is_fixed = all(other is value for other in others) and is_invariant(value, control.regions[0].inner)
        return value if is_fixed else None

    def _needs(self, expr: Expr) -> Sequence[Expr]:
        if expr in self.same_as:
            return [self.same_as[expr]]
        match expr:
            case Param() if expr in self._carried:
                return [self._carried[expr].first, self._carried[expr].following]
            case Result(control=For() as loop):
                return [loop, loop.carried[expr.index]]
            case Result():
                return [expr.control, *expr.sources]
            case For():
                return [expr.start, expr.stop, expr.step]
            case While() | If():
                return [expr.condition]
        return expr.args


def _stays(carried: Carried) -> bool:
    return bare(carried.following) is carried.param or carried.following is carried.first


def _does_something(effect: Expr) -> bool:
    return any(not isinstance(each, Control) for each in all_effects([effect]))
