"""Copies a body in order, so that a step can change its control flow and its effects.

`Body.map` keeps every effect and scope. A step that adds, drops, repeats or moves them subclasses `Rebuilder`:

    class UnrollTwice(Rebuilder):
        def visit_control(self, old, into):
            if not runs_twice(old):
                return self.copy_control(old, into)
            values = self.images_of(old.inits)
            for trip in range(2):
                values = self.inline(old.body, [constant(trip, UI32), *values], into)
            return values

    UnrollTwice(body).run()
"""

from collections.abc import Iterable, Sequence
from itertools import count

from .body import Body, Note
from .control import Control, For, If, Param, Region, Result, While
from .expr import TRUE, Expr, fold, postorder
from .nodes import Access, ForeignValue
from .place import Placement
from .regions import RegionBuilder
from .scopes import TOP, Scope


class Rebuilder:
    def __init__(self, body: Body) -> None:
        body.spread_notes()
        self.body = body
        self.placement = Placement(body)
        self.images: dict[Expr, Expr] = {expr: expr for expr in body.outer}
        """The latest copy of each old node."""
        self._results: dict[Expr, Sequence[Expr]] = {}
        self._notes: dict[Expr, Note] = {}
        self._positions = count(1)

    def run(self) -> None:
        top = RegionBuilder()
        self.copy_scope(TOP, top)
        self.finish(top)

    def finish(self, top: RegionBuilder) -> None:
        self.body.roots, self.body.notes = top.effects, self._notes

    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        """Builds what stands for a construct, and gives its results. What it reads from outside has been copied."""
        return self.copy_control(old, into)

    def visit(self, old: Expr, new: Expr, into: RegionBuilder) -> Expr:
        """Builds what stands for any other node. `new` has the copied operands, and is not yet placed."""
        return into.put(fold(new) or new)

    def images_of(self, old: Iterable[Expr]) -> list[Expr]:
        return [self.images[expr] for expr in old]

    def derived(self, value: Expr) -> Expr:
        """The image of an expression that is not in the body, but is made of nodes that are."""
        new: dict[Expr, Expr] = {}
        for expr in postorder([value], self.images):
            new[expr] = expr.with_args([new.get(arg) or self.images[arg] for arg in expr.args])
        return new.get(value) or self.images[value]

    def inline(self, region: Region, params: Sequence[Expr], into: RegionBuilder, guard: Expr = TRUE) -> list[Expr]:
        """Copies a region with these values for its parameters, and gives its yields.

        A `guard` is added to the condition of each access. The region may then hold no other kind of effect.
        """
        self.bind(region.params, params)
        self.copy_scope(region.inner, into, guard)
        return self.images_of(region.yields)

    def bind(self, params: Sequence[Param], values: Sequence[Expr]) -> None:
        for old, new in zip(params, values, strict=True):
            self.images[old] = new
            self.copy_note(old, new)

    def copy_scope(self, scope: Scope, into: RegionBuilder, guard: Expr = TRUE) -> None:
        for old in self.placement.order[scope]:
            self.copy(old, into, guard)

    def copy(self, old: Expr, into: RegionBuilder, guard: Expr = TRUE) -> None:
        """Copies one node of `placement.order`, whose operands have images."""
        if isinstance(old, Control):
            assert guard is TRUE
            self._results[old] = self.visit_control(old, into)
            if into.effects:
                self.copy_note(old, into.effects[-1])
            return
        if isinstance(old, Result):
            new = self._results[old.control][old.index]
        elif isinstance(old, ForeignValue):
            new = old.anchored(into.anchor)
        else:
            new = old.with_args(self.images_of(old.args))
            if guard is not TRUE and isinstance(new, Access):
                new = new.under(guard if new.condition is TRUE else guard & new.condition)
            new = self.visit(old, new, into)
        self.images[old] = new
        self.copy_note(old, new)

    def copy_control(self, old: Control, into: RegionBuilder) -> list[Expr]:
        """The same construct, of whose parameters as much is known."""
        operands = self.images_of(old.operands)
        if isinstance(old, For):
            start, stop, step, *inits = operands
            return into.add_for(start, stop, step, inits, self.copy_region(old.body, into.nested(is_loop=True))).results
        if isinstance(old, While):
            inner = into.nested(is_loop=True)
            test = self.copy_region(old.test, inner)
            return into.add_while(operands, test, self.copy_region(old.body, inner.nested())).results
        assert isinstance(old, If)
        then, otherwise = (self.copy_region(arm, into.nested()) for arm in old.regions)
        return into.add_if(operands[0], then, otherwise).results

    def copy_region(self, old: Region, into: RegionBuilder) -> Region:
        params = [each.moved(into.scope, each.index) for each in old.params]
        return into.region(params, self.inline(old, params, into))

    def copy_note(self, old: Expr, new: Expr) -> None:
        """Positions are given anew, since copies of one region must not share them."""
        if (note := self.body.notes.get(old)) is None:
            return
        if earlier := self._notes.get(new):
            self._notes[new] = earlier.with_comments(note.comments)
        else:
            self._notes[new] = note._replace(position=next(self._positions))
