"""Keeps in a register what a loop would read, or write, at one place on every trip.

    for k in range(0, n):               if 0 < n:
        c[i] += a[k] * s[i]      ->         scale, total = s[i], c[i]
                                            for k in range(0, n): total += a[k] * scale
                                            c[i] = total

Nothing else in the loop may write the place, nor read it if the loop writes it. In a nest of loops this alternates
with `unswitch.py`, which takes the new branch out of the next loop, and so the place moves out one loop a round.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....core.operators import Effect
from ....core.targets import Target
from ....graph.aliases import Aliases
from ....graph.body import Body
from ....graph.control import Control, For, carried_params, counter
from ....graph.expr import TRUE, Expr, constant, select
from ....graph.nodes import Access, Load, Store
from ....graph.rebuild import Rebuilder
from ....graph.regions import RegionBuilder
from ...engine.driver import Rewriter
from ..flatten import flatten
from ..sums.distances import are_apart
from .parts import contents, counted_loops, has_a_trip, is_invariant, spare_words, synchronises
from .unswitch import unswitch

_MOST_WORDS = 16
"""Of registers for one loop."""
_MOST_ROUNDS = 8


class _Place(NamedTuple):
    pointer: Expr
    condition: Expr


def promote_places(body: Body, target: Target, clean: Rewriter) -> None:
    for _ in range(_MOST_ROUNDS):
        if unswitch(body):
            clean(body)
            flatten(body, only_decided=True)
        elif places := _find_places(body, target):
            _Promoter(body, places).run()
        else:
            return


def _find_places(body: Body, target: Target) -> dict[For, dict[_Place, list[Access]]]:
    loops = counted_loops(body).values()
    if not loops:
        return {}
    aliases = Aliases(body)
    writes = [expr for expr in body.nodes() if isinstance(expr, Access) and expr.has(Effect.WRITES)]
    # A place's address may take as many registers as its value.
    rooms = {loop: min(_MOST_WORDS, spare_words(loop, body, target) // 2) for loop in loops}
    return {loop: places for loop in loops if (places := _places_of(loop, aliases, writes, rooms[loop]))}


def _places_of(loop: For, aliases: Aliases, all_writes: list[Access], room: int) -> dict[_Place, list[Access]]:
    accesses = [expr for expr in contents(loop) if isinstance(expr, Access)]
    candidates: dict[_Place, list[Access]] = {}
    for access in accesses:
        is_fixed = all(is_invariant(part, loop.body.inner) for part in (access.pointer, access.condition))
        if is_fixed and isinstance(access, Load | Store) and access.scope is loop.body.inner:
            candidates.setdefault(_Place(access.pointer, access.condition), []).append(access)

    def is_alone(own: list[Access]) -> bool:
        area, is_written = aliases.area(own[0]), any(isinstance(access, Store) for access in own)
        if synchronises(loop):
            # Other waves may then write it between two trips, from anywhere in the kernel.
            return not any(area.overlaps(aliases.area(write)) for write in all_writes)
        rivals = (other for other in accesses if other not in own and (is_written or other.has(Effect.WRITES)))
        return all(not area.overlaps(aliases.area(other)) or are_apart(own[0], other) for other in rivals)

    places = {}
    for place, own in candidates.items():
        words = place.pointer.type.inner.words
        if words <= room and is_alone(own):
            places[place], room = own, room - words
    return places


class _Promoter(Rebuilder):
    def __init__(self, body: Body, places: dict[For, dict[_Place, list[Access]]]) -> None:
        super().__init__(body)
        self._places = places
        self._place_of = {each: (loop, place) for loop in places for place, own in places[loop].items() for each in own}
        self._held: dict[tuple[For, _Place], Expr] = {}
        """What each place holds at this point of the trip."""

    def visit(self, old: Expr, new: Expr, into: RegionBuilder) -> Expr:
        if not isinstance(old, Access) or old not in self._place_of:
            return super().visit(old, new, into)
        key = self._place_of[old]
        if isinstance(new, Store):
            self._held[key] = new.stored
            return new
        assert isinstance(new, Load)
        return self._held[key] if new.condition is TRUE else select(new.condition, self._held[key], new.otherwise)

    def visit_control(self, old: Control, into: RegionBuilder) -> Sequence[Expr]:
        if not isinstance(old, For) or old not in self._places:
            return self.copy_control(old, into)
        start, stop, step, *inits = self.images_of(old.operands)
        test = has_a_trip(start, stop)
        around = into if test is TRUE else into.nested()
        if start.value is not None:
            stop = stop.assume(start.value + 1, stop.high)
        stores = self._load_before(old, around)
        firsts = [*inits, *(self._held[old, place] for place in stores)]

        trip = around.nested(is_loop=True)
        params = [counter(trip.scope, start, stop, step)]
        params += carried_params(trip.scope, firsts)
        own_count = len(old.body.params)
        self._held.update(zip(((old, place) for place in stores), params[own_count:]))
        following = self.inline(old.body, params[:own_count], trip)
        following += [self._held[old, place] for place in stores]
        loop = around.add_for(start, stop, step, firsts, trip.region(params, following))
        self.copy_note(old, loop)

        results = loop.results
        for store, last in zip(stores.values(), results[len(inits) :]):
            self.copy_note(store, around.put(store.with_args([last, *self.images_of(store.args[1:])])))
        results = results[: len(inits)]
        return results if test is TRUE else into.add_if_else(test, around, results, inits)

    def _load_before(self, loop: For, into: RegionBuilder) -> dict[_Place, Store]:
        """Gives each place its first value. The result has a store for each that the loop writes."""
        stores = {}
        for place, own in self._places[loop].items():
            first = min(own, key=lambda access: (access.anchor.epoch, isinstance(access, Store)))
            if isinstance(first, Load):
                pointer, index, condition = self.images_of([first.pointer, first.index, first.condition])
                self._held[loop, place] = into.load(pointer, index, condition, nontemporal=first.nontemporal)
                self.copy_note(first, self._held[loop, place])
            else:
                self._held[loop, place] = constant(0, place.pointer.type.inner)
            if store := next((access for access in own if isinstance(access, Store)), None):
                stores[place] = store
        return stores
