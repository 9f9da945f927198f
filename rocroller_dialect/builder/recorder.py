"""What a kernel or a function has been given so far: its open blocks, their effects, and what its variables hold.

A variable is no part of the IR. Each block knows the value that it last gave to each variable, and a read looks
outwards from the innermost block. One that passes a loop on the way makes a carried value of that loop:

    total = k.var(0.0)                  %zero = rrexpr.constant 0.0
    for i in k.range(n):        ->      rrexpr.for %i = ... iter_args(%total = %zero)
        total += p[i]                       rrexpr.yield %sum
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..core.errors import Error, Place
from ..graph.body import Body, Note
from ..graph.control import param
from ..graph.expr import Expr, postorder
from ..graph.regions import RegionBuilder
from .caller import caller
from .value import Value

if TYPE_CHECKING:
    from .variables import Variable

_BREAK_ADVICE = (
    "to stop early, write `with k.while_(lambda: condition):`, or put the rest under `with k.if_(condition):`"
)


@dataclass(eq=False)
class Block:
    """The top level, the body of a loop, or an arm of a branch."""

    region: RegionBuilder
    place: Place = field(default_factory=caller)
    condition: Value | None = None
    """What the `when` blocks around the present line ask."""
    assigned: dict[Variable, Value] = field(default_factory=dict)
    """What the block has given to variables."""
    entered: dict[Variable, Value] = field(default_factory=dict)
    """In a loop, what variables hold when a trip begins."""
    is_open: bool = True

    @property
    def kind(self) -> str:
        return "loop" if self.region.scope.is_loop else "block"


class Mark(NamedTuple):
    """A moment of building. Two are equal if nothing was built between them, and no block began or ended."""

    actions: int
    block: Block
    condition: int


class Recorder:
    def __init__(self) -> None:
        self.blocks = [Block(RegionBuilder())]
        self.actions = 0
        """How many values have been built or assigned."""
        self.kept: list[Value] = []
        """The effects of all blocks, and other values whose notes the body needs."""
        self.unfinished: Place | None = None
        """A loop that Python has left before its end."""
        self.has_variables = False
        self._invariants: dict[Expr, Expr] = {}

    @property
    def block(self) -> Block:
        """The innermost open one."""
        if self.unfinished is not None:
            message = (
                f"this loop was left by break, return or an exception, which the GPU cannot follow: {_BREAK_ADVICE}"
            )
            raise Error(message, self.unfinished)
        return self.blocks[-1]

    @property
    def mark(self) -> Mark:
        return Mark(self.actions, self.block, id(self.block.condition))

    def open(self, is_loop: bool = False, condition: Value | None = None) -> Block:
        self.blocks.append(Block(self.block.region.nested(is_loop), condition=condition))
        return self.blocks[-1]

    def close(self, block: Block) -> None:
        if self.block is not block:
            raise Error("loops must end in the reverse of the order in which they began: nest them", block.place)
        self.blocks.pop().is_open = False

    def put(self, value: Value) -> Value:
        """Fixes a new access, effect or operation across lanes at the present place."""
        value._expr = self.block.region.put(value._expr)
        self.kept.append(value)
        return value

    def read(self, variable: Variable) -> Value:
        """What the variable holds here."""
        self._check_reach(variable)
        for block in reversed(self.blocks):
            if variable in block.assigned:
                return block.assigned[variable]
            if block.region.scope.is_loop:
                return self.at_entry(block, variable)
        raise AssertionError("the block that declares a variable assigns it")

    def write(self, variable: Variable, value: Value) -> None:
        self._check_reach(variable)
        self.actions += 1
        self.block.assigned[variable] = value

    def at_entry(self, loop: Block, variable: Variable) -> Value:
        """What the variable holds when a trip of the loop begins."""
        if variable not in loop.entered:
            carried = param(loop.region.scope, len(loop.entered) + 1, variable.type)
            loop.entered[variable] = variable.hinted(Value(carried, (), self, loop))
        return loop.entered[variable]

    def note_invariants(self, loop: Block, carried: list[Variable]) -> None:
        """A variable that a closed loop has only read holds there what it held before."""
        changed = set(carried)
        for variable, entry in loop.entered.items():
            if variable not in changed:
                self.kept.append(before := self.read(variable))
                self._invariants[entry._expr] = before._expr

    def resolve_invariants(self, body: Body) -> None:
        def inputs(expr: Expr) -> tuple[Expr, ...]:
            return (self._invariants[expr],) if expr in self._invariants else expr.args

        images: dict[Expr, Expr] = {}
        for old in postorder(body.roots, edges=inputs) if self._invariants else ():
            new = [images[each] for each in inputs(old)]
            images[old] = new[0] if old in self._invariants else old.with_args(new)
        body.replace(images)

    def _check_reach(self, variable: Variable) -> None:
        if not variable.home.is_open:
            where = f"{variable.home.kind} of line {variable.home.place.line}"
            raise Error(f"this variable was declared inside the {where}: call k.var before that", caller())


def with_sources(roots: Iterable[Value]) -> list[Value]:
    """These values, and all that they were built from."""
    reached = {id(root): root for root in roots}
    waiting = list(reached.values())
    while waiting:
        for source in waiting.pop()._sources:
            if id(source) not in reached:
                reached[id(source)] = source
                waiting.append(source)
    return list(reached.values())


def notes_of(roots: Iterable[Value]) -> dict[Expr, Note]:
    """What was said about each node under the roots: its first place and name, and all its comments."""
    notes: dict[Expr, Note] = {}
    for value in sorted(with_sources(roots), key=lambda value: value._note.position):
        note, first = value._note, notes.get(value._expr, value._note)
        notes[value._expr] = first.with_comments(note.comments)._replace(name=note.name or first.name)
    return notes
