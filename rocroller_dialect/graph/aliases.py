"""Which accesses cannot overlap, by the pointers that they start from.

A pointer argument that is `noalias` has an area of memory to itself, and so has each allocation of LDS. An address
belongs to an area if it is such a pointer plus something. That holds through loops too:

    q = p; for ...: load(q); q = q + 4        # `q` starts in the area of `p`, and each trip keeps it there
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..core.datatypes import Space
from ..core.operators import Effect
from .body import Body
from .control import For, Loop, Param, Result
from .expr import INPUTS, Expr, bare, definition, is_copy, node, postorder
from .nodes import Access, AllocLds, CommandArg, KernelArgument, Select


class Area(NamedTuple):
    """A part of memory. One with no number may be any of its space."""

    space: Space
    number: int | None

    def overlaps(self, other: "Area") -> bool:
        return self.space is other.space and (self.number == other.number or None in (self.number, other.number))


class _Unnamed(Enum):
    NO_POINTER = auto()
    ANY_POINTER = auto()


_Origin = Expr | _Unnamed
"""The pointer argument or the allocation that a value is an offset from."""
NO_POINTER, ANY_POINTER = _Unnamed


def pointers_apart(body: Body) -> list[Expr]:
    """The pointers whose memory no other one reaches."""
    signature = body.kernel.signature.values() if body.kernel else ()
    promised: list[Expr] = [arg for arg in signature if isinstance(arg, CommandArg) and arg.noalias]
    assumed = (_assumed_apart(expr) for expr in postorder(body.roots, edges=INPUTS) if expr.op == "assume_noalias")
    return promised + [pointer for pointer in dict.fromkeys(assumed) if pointer]


def _assumed_apart(promise: Expr) -> Expr | None:
    """One node for all that make this promise of one argument, whether the host or the GPU computes them."""
    pointer = bare(promise.args[0])
    while defined := definition(pointer):
        pointer = bare(defined)
    return node(promise.op, pointer.type, (pointer,)) if isinstance(pointer, CommandArg) else None


class Aliases:
    def __init__(self, body: Body) -> None:
        signature = body.kernel.signature.values() if body.kernel else ()
        self._numbers: dict[_Origin, int] = {}
        apart = pointers_apart(body)
        if apart:
            # The arguments with no promise share the number 0.
            self._numbers = dict.fromkeys(signature, 0)
            self._numbers.update((pointer, number) for number, pointer in enumerate(apart, start=1))
        self._first_allocation = len(apart) + 1
        self._origins: dict[Expr, _Origin] = {}
        self._firsts: dict[Expr, Sequence[Expr]] = {}
        """What each parameter of a loop is taken to start from."""
        if body.has_control_flow:
            self._follow_loops([expr for expr in body.nodes() if isinstance(expr, Loop)])

    def area(self, access: Access) -> Area:
        """The access need not be one of the body."""
        space = access.pointer.type.space
        if space is Space.GLOBAL and not self._numbers:
            return Area(space, None)
        origin = self._origin(access.pointer)
        if space is Space.LDS:
            return Area(space, self._first_allocation + origin.number if isinstance(origin, AllocLds) else None)
        return Area(space, self._numbers.get(origin))

    def _follow_loops(self, loops: list[Loop]) -> None:
        """Supposes that each carried value keeps the origin that it starts with, and gives up those that do not."""
        nexts: dict[Expr, Expr] = {}
        for loop in loops:
            if isinstance(loop, For):
                self._firsts[loop.counter] = (loop.start,)
            for carried, init, following in zip(loop.carried, loop.inits, loop.next_values, strict=True):
                self._firsts[carried], nexts[carried] = (init,), following
        while changing := [
            each for each in nexts if self._origin(each) not in (self._origin(nexts[each]), ANY_POINTER)
        ]:
            for each in changing:
                del self._firsts[each], nexts[each]
            self._origins.clear()

    def _origin(self, value: Expr) -> _Origin:
        for expr in postorder([value], self._origins, self._sources):
            self._origins[expr] = self._from_sources(expr, [self._origins[each] for each in self._sources(expr)])
        return self._origins[value]

    def _sources(self, expr: Expr) -> Sequence[Expr]:
        """The values whose origins decide that of a node."""
        match expr:
            case Param():
                return self._firsts.get(expr, ())
            case Result():
                return expr.sources
            case Select():
                return expr.then, expr.otherwise
        return () if expr.has(Effect.READS) else expr.inputs

    def _from_sources(self, expr: Expr, origins: list[_Origin]) -> _Origin:
        """A pointer may only be added to. One that is loaded or otherwise computed could be any."""
        if expr.op == "assume_noalias":
            return _assumed_apart(expr) or ANY_POINTER
        if isinstance(expr, AllocLds | CommandArg) and expr.type.is_pointer:
            return expr
        if not origins:
            return ANY_POINTER if expr.type.is_pointer or isinstance(expr, Param) else NO_POINTER
        if isinstance(expr, Param | Result | Select | KernelArgument) or is_copy(expr):
            return origins[0] if len(set(origins)) == 1 else ANY_POINTER
        pointers = [origin for origin in origins if origin is not NO_POINTER]
        if not pointers:
            return NO_POINTER
        is_offset = expr.op == "add" or (expr.op == "sub" and origins[1] is NO_POINTER)
        return pointers[0] if is_offset and len(pointers) == 1 else ANY_POINTER
