"""A block as a graph: its effects in order, what the source said about each node, and the kernel around it.

    %x = load %p[%i] {comment = "old"}         roots: [store(x + x, p, i)]
    %y = add %x, %x                      =>    notes: {x: line 1, "old"; x + x: line 2, %y; the store: line 3}
    store %y, %p[%i]

Nodes never change, so a step builds new ones, and `Body.replace` moves the roots and the notes over to them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple

from ..core.errors import Place
from ..core.operators import LARGEST_GRID as LARGEST_GRID
from ..core.operators import LARGEST_WORKGROUP as LARGEST_WORKGROUP
from ..core.targets import kernarg_segment_size
from .control import Control, If
from .expr import Expr, as_rows, from_rows, node, postorder
from .nodes import ForeignValue


class Note(NamedTuple):
    """What the source said about a node. It stays out of the node, so that it cannot change the code."""

    position: int = 0
    place: Place | None = None
    name: str | None = None
    comments: tuple[str, ...] = ()
    attributes: tuple[tuple[str, Any], ...] = ()

    def with_comments(self, more: tuple[str, ...]) -> "Note":
        return self._replace(comments=tuple(dict.fromkeys(self.comments + more))) if more else self


@dataclass
class Launch:
    """Everything about a kernel but the work of its lanes."""

    name: str
    workgroup_size: tuple[int, int, int]
    max_workgroups: tuple[int, int, int] = (LARGEST_GRID,) * 3
    place: Place | None = None
    signature: dict[str, Expr] = field(default_factory=dict)
    """The `command_arg` of each name, in order."""
    arguments: dict[str, Expr] = field(default_factory=dict)
    """The definition of each kernel argument, in order."""
    offsets: dict[str, int] = field(default_factory=dict)
    """Where each kernel argument lies, once the layout is fixed."""
    grid: tuple[Expr, ...] | None = None
    notes: dict[Expr, Note] = field(default_factory=dict)
    """The notes of the nodes that the host computes."""
    _names: dict[Expr, str] = field(default_factory=dict)

    @property
    def kernarg_size(self) -> int:
        """In bytes: the end of the last argument, with padding where that saves a load."""
        ends = (self.offsets[name] + 4 * value.type.words for name, value in self.arguments.items())
        return kernarg_segment_size(max(ends, default=0))

    def argument(self, name: str) -> Expr:
        return node("kernel_arg", self.arguments[name].type, (), (name, self.arguments[name]))

    def define(self, name: str, value: Expr) -> None:
        self.arguments[name] = value
        self._names.setdefault(value, name)

    def add_argument(self, value: Expr, base: str, is_numbered: bool = True) -> Expr:
        """The first `kernel_arg` that holds `value`. A new one is named `base`, with a number if asked or needed."""
        if self.arguments.get(self._names.get(value, "")) is not value:
            numbered = (f"{base}_{number}" for number in count(len(self.arguments)))
            name = next(name for name in chain([] if is_numbered else [base], numbered) if name not in self.arguments)
            self.arguments[name] = value
            self._names[value] = name
        return self.argument(self._names[value])

    def __getstate__(self) -> dict[str, Any]:
        """All graphs go into one table: one by one, each would repeat what they share."""
        rows, numbers = as_rows([*self.signature.values(), *self.arguments.values(), *(self.grid or ()), *self.notes])
        return self._with_nodes(numbers.__getitem__) | {"rows": rows}

    def __setstate__(self, state: dict[str, Any]) -> None:
        nodes = from_rows(state.pop("rows"))
        vars(self).update(state)
        vars(self).update(self._with_nodes(nodes.__getitem__))

    def _with_nodes(self, image: Callable[[Any], Any]) -> dict[str, Any]:
        arguments = {name: image(value) for name, value in self.arguments.items()}
        return vars(self) | {
            "signature": {name: image(value) for name, value in self.signature.items()},
            "arguments": arguments,
            "grid": self.grid and tuple(map(image, self.grid)),
            "notes": {image(expr): note for expr, note in self.notes.items()},
            "_names": {value: name for name, value in reversed(arguments.items())},
        }


@dataclass
class Body:
    roots: list[Expr] = field(default_factory=list)
    """The effects of the top scope, in order: stores, definitions, constructs, other dialects' operations."""
    notes: dict[Expr, Note] = field(default_factory=dict)
    kernel: Launch | None = None
    declared: list[Expr] = field(default_factory=list)
    """The block's `command_arg`s, which stay even with no use."""
    outer: dict[Expr, Any] = field(default_factory=dict)
    """The nodes that an enclosing block computes, with their SSA values. Rules may look into them."""

    has_versions: bool = False
    """Whether the last root is the branch between a fast version and the general one, which seldom runs."""

    def is_in_general_version(self, expr: Expr) -> bool:
        branch = self.roots[-1]
        return self.has_versions and isinstance(branch, If) and branch.otherwise.inner.encloses(expr.scope)

    def nodes(self) -> list[Expr]:
        """Every live node, those of regions too, operands first. `Placement` has the order in which they run."""
        return postorder(self.roots, self.outer)

    def place(self, expr: Expr) -> Place | None:
        """The source of a node. One that a rewrite made takes its user's."""
        if expr not in self.notes:
            self.spread_notes()
        note = self.notes.get(expr)
        return (note and note.place) or (self.kernel.place if self.kernel else None)

    def spread_notes(self) -> None:
        """Gives each node that has no note the position and place of its first user."""
        inherited: dict[Expr, Note] = {}
        for user in reversed(self.nodes()):
            if note := self.notes.get(user) or inherited.get(user):
                only_place = Note(note.position, note.place)
                for arg in user.args:
                    inherited[arg] = only_place
        self.notes = inherited | self.notes

    def map(self, function: Callable[[Expr], Expr | None]) -> None:
        """Rebuilds bottom-up: `function` sees each node with its operands replaced, and `None` keeps it."""
        self.map_from(lambda _, rebuilt: function(rebuilt))

    def map_from(self, function: Callable[[Expr, Expr], Expr | None]) -> None:
        """`map`, for a function that is given the old node as well, and first."""
        images: dict[Expr, Expr] = {}
        for old in self.nodes():
            rebuilt = old.with_args([images.get(arg, arg) for arg in old.args]) if old.args else old
            images[old] = function(old, rebuilt) or rebuilt
        self.replace(images)

    @property
    def has_control_flow(self) -> bool:
        return any(isinstance(root, Control) for root in self.roots)

    def replace(self, images: Mapping[Expr, Expr]) -> None:
        """Takes the images of the roots as the new roots, and moves each note to its node's image.

        `images` has every old node that has an image, operands first.
        """
        old_roots, old_notes = self.roots, self.notes
        self.roots = [images.get(root, root) for root in old_roots]
        if self.roots == old_roots:
            return
        notes = self.notes = {expr: old_notes[expr] for expr in self.declared if expr in old_notes}
        commented = False
        for old, note in old_notes.items():
            commented |= bool(note.comments)
            notes.setdefault(images.get(old, old), note)
        if commented:
            self._carry_comments(old_roots, old_notes, images)

    def _carry_comments(self, old_roots: list[Expr], old_notes: dict[Expr, Note], images: Mapping[Expr, Expr]) -> None:
        """The comments of a node that is gone pass to its first user, inner first."""
        live = {expr for expr in (*self.nodes(), *self.declared) if not isinstance(expr, ForeignValue)}
        homeless: dict[Expr, list[str]] = {}
        gathered: dict[Expr, list[str]] = {}
        for old in postorder([*self.declared, *old_roots], self.outer):
            comments: list[str] = []
            for arg in old.args:
                if inner := homeless.pop(arg, None):
                    comments = comments + inner if comments else inner
            comments += old_notes[old].comments if old in old_notes else ()
            new = images.get(old, old)
            if comments and new in live and new in self.notes:
                gathered.setdefault(new, []).extend(comments)
            elif comments:
                homeless[old] = comments
        for new, comments in gathered.items():
            self.notes[new] = self.notes[new]._replace(comments=tuple(dict.fromkeys(comments)))
