"""Compiles a kernel twice, and lets the host choose at each launch.

    for k in range(0, n):               if all offsets are below 2 GiB, and c is apart from a:      the host's test
        c[i] += a[i * n + k]     ->         the same, with offsets and n in 32 bits, and c as `noalias`
                                        else:
                                            the same

The host finds the largest offset from each pointer by `bounds.py`, so the user promises nothing and calls nothing.
The general version stays right for every launch. It is kept small: no step unrolls or pipelines its loops.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

from ....core.datatypes import SI32, UI32, UI64, Kind, Space
from ....core.operators import Effect, Level
from ....graph.body import Body
from ....graph.control import For, all_effects
from ....graph.expr import FALSE, TRUE, Expr, bare, node, postorder
from ....graph.nodes import Access, CommandArg, Foreign
from ....graph.rebuild import Rebuilder
from ....graph.regions import RegionBuilder
from ....graph.scopes import TOP
from ...engine.driver import Rewriter
from ..conditions import Conditions, both
from ..sums.costs import word_sign
from ..work import work_of
from .bounds import LIMIT, Bound, Bounds
from .parts import counted_loops
from .strides import Strides

_MOST_WORK = 256
"""In a larger kernel, addresses are too small a part to be worth twice the code. Only aliasing is."""
_FEWEST_PRODUCTS = 3
"""With no loop, it takes so many products of 64 bits to make a second version worth it."""
_MOST_ADDENDS = 8
_ARITHMETIC = ("add", "sub", "mul", "div", "shl", "min", "max", "convert")


class _Place(NamedTuple):
    """Where an access goes: an argument plus a number of bytes."""

    pointer: CommandArg
    offset: Expr
    bound: Bound | None


class _Plan(NamedTuple):
    """What the fast version may take for granted."""

    places: dict[Access, _Place]
    """The accesses whose offsets fit a word."""
    sizes: list[CommandArg]
    """The wide arguments that fit one."""
    apart: list[CommandArg]
    """The pointers whose memory no other one reaches."""
    test: Expr


def add_fast_version(body: Body, clean: Rewriter) -> None:
    loops = list(counted_loops(body).values())
    if not loops and sum(map(_is_wide_product, body.nodes())) < _FEWEST_PRODUCTS:
        return
    if any(isinstance(effect, Foreign) for effect in all_effects(body.roots)):
        return
    plan = _Planner(body, loops).plan()
    if plan and (test := clean.rewrite(plan.test, reach=len(postorder([plan.test])))) is not FALSE:
        _Versions(body, plan._replace(test=test)).run()


def _is_wide_product(expr: Expr) -> bool:
    """Whether each lane multiplies by a stride of 64 bits."""
    if expr.op != "mul" or expr.type is not UI64 or expr.level is not Level.LANE:
        return False
    return any(factor.level is Level.LAUNCH and word_sign(factor) is None for factor in expr.args)


def _from_argument(address: Expr, depth: int = _MOST_ADDENDS) -> tuple[CommandArg, Expr] | None:
    """The pointer that an address starts from, and the rest."""
    address = bare(address)
    if isinstance(address, CommandArg) and address.type.is_pointer:
        return address, address.like(0).reinterpret(UI64)
    if address.op == "add" and depth:
        for first, other in (address.args, address.args[::-1]):
            if found := _from_argument(first, depth - 1):
                pointer, offset = found
                return pointer, other if bare(offset).value == 0 else offset + other
    return None


def _size_of(access: Access) -> int:
    return access.pointer.type.inner.size


class _Planner:
    def __init__(self, body: Body, loops: list[For]) -> None:
        self._conditions, self._loops = Conditions(body), loops
        self._bounds = Bounds(self._conditions)
        accesses = (expr for expr in self._conditions.nodes if isinstance(expr, Access))
        self._accesses = [access for access in accesses if access.pointer.type.space is Space.GLOBAL]
        self._places = {access: place for access in self._accesses if (place := self._place(access))}

    def _place(self, access: Access) -> _Place | None:
        if (found := _from_argument(access.pointer)) is None:
            return None
        pointer, offset = found
        context = self._conditions.of_operands[access][len(access.data)]
        return _Place(pointer, offset, self._bounds.of(offset, context) if offset.type is UI64 else None)

    def plan(self) -> _Plan | None:
        bounds = {access: place.bound for access, place in self._places.items() if place.bound}
        wide = {access: place for access, place in self._places.items() if place.bound and place.offset.high >= 2**32}
        counts = [bound for loop in self._loops if (bound := self._bound_of_wide_counter(loop))]
        apart = self._pointers_to_part()
        is_small = sum(map(work_of, self._conditions.nodes)) <= _MOST_WORK
        if not (apart or (is_small and (counts or any(map(self._is_dear, wide))))):
            return None
        used = [*counts, *(bound for access, bound in bounds.items() if apart or access in wide)]
        premises = list(dict.fromkeys(premise for bound in used for premise in bound.premises))
        sizes = _wide_arguments(premises)
        numbers = [*premises, *(size.convert(UI64) for size in sizes)]
        all_fit = reduce(or_, numbers).compare("lt", LIMIT) if numbers else TRUE
        return _Plan(wide, sizes, apart, reduce(both, self._disjoint(apart), all_fit))

    def _bound_of_wide_counter(self, loop: For) -> Bound | None:
        return self._bounds.of(loop.stop, frozenset()) if loop.stop.high >= 2**32 else None

    def _is_dear(self, access: Access) -> bool:
        """Whether a wide address costs work that matters, and that immediate offsets would not save."""
        around = [loop for loop in self._loops if loop.body.inner.encloses(access.scope)]
        if not around:
            return not self._loops
        if len(around) > 1:
            return True
        stride = Strides(around[-1]).of_low_word(access.pointer)
        return stride is None or stride.value is None

    def _pointers_to_part(self) -> list[CommandArg]:
        """The written pointers, if a loop reads what they might reach, and the host can tell how far each goes."""
        if len(self._places) < len(self._accesses):
            return []
        unpromised = {access: place for access, place in self._places.items() if not place.pointer.noalias}
        if not all(place.bound and place.bound.is_natural for place in unpromised.values()):
            return []
        written = {place.pointer: None for access, place in unpromised.items() if access.has(Effect.WRITES)}
        for loop in self._loops:
            inside = [access for access in unpromised if loop.body.inner.encloses(access.scope)]
            read = {unpromised[access].pointer for access in inside if access.has(Effect.READS)}
            changed = {unpromised[access].pointer for access in inside if access.has(Effect.WRITES)}
            if read and changed and len(read | changed) > 1:
                return list(written)
        return []

    def _disjoint(self, apart: list[CommandArg]) -> Iterator[Expr]:
        """A test for each two pointers with no promise, of which one is to be apart."""
        extents: dict[CommandArg, Expr] = {}
        for access, (pointer, _, bound) in self._places.items():
            if bound and not pointer.noalias:
                end = bound.above + _size_of(access)
                extents[pointer] = end if extents.get(pointer, end) is end else extents[pointer].apply("max", end)
        for a, b in combinations(extents, 2):
            if a in apart or b in apart:
                distance = b.reinterpret(UI64) - a.reinterpret(UI64)
                yield distance.compare("ge", extents[a]) & (-distance).compare("ge", extents[b])


def _wide_arguments(premises: list[Expr]) -> list[CommandArg]:
    """Those that are sizes or strides. One that passes through a hash or a remainder may well be huge."""
    parts = postorder(premises, edges=lambda expr: expr.args if expr.op in _ARITHMETIC else ())
    arguments = (part for part in parts if isinstance(part, CommandArg) and part.type.kind in Kind.INT)
    return [argument for argument in arguments if argument.type.bits == 64 and argument.facts.umax >= LIMIT]


class _Versions(Rebuilder):
    def __init__(self, body: Body, plan: _Plan) -> None:
        super().__init__(body)
        self._plan, self._is_fast = plan, True

    def run(self) -> None:
        top = RegionBuilder()
        if self._plan.test is TRUE:
            self.copy_scope(TOP, top)
        else:
            fast, general = top.nested(), top.nested()
            self.copy_scope(TOP, fast)
            self._is_fast = False
            self.copy_scope(TOP, general)
            top.add_if(self._plan.test, fast.region(), general.region())
            self.body.has_versions = True
        self.finish(top)

    def visit(self, old: Expr, new: Expr, into: RegionBuilder) -> Expr:
        if self._is_fast and old in self._plan.sizes:
            self.copy_note(old, old)
            # Unlike `assume`, this is defined everywhere, and so is all that is computed from it.
            return old.convert(UI32).apply("min", LIMIT - 1).convert(old.type)
        if self._is_fast and old in self._plan.apart:
            self.copy_note(old, old)
            return node("assume_noalias", old.type, (old,))
        if self._is_fast and isinstance(new, Access) and old in self._plan.places:
            assert isinstance(old, Access)
            new = new.at(self._short_address(self._plan.places[old]).reinterpret(new.pointer.type), new.index)
        return super().visit(old, new, into)

    def _short_address(self, place: _Place) -> Expr:
        assert place.bound is not None
        word = self.derived(place.offset).convert(UI32)
        word = word.assume(0, LIMIT - 1) if place.bound.is_natural else word.convert(SI32)
        return self.images[place.pointer].reinterpret(UI64) + word.convert(UI64)
