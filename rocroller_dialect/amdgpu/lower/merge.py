"""Neighbouring accesses become one. In global memory it need only be aligned as words are, which `rrexpr` cannot say.

    a, b = load(p + 4), load(p + 8)      ->      a, b = the elements of one load of 8 bytes at p + 4

Loads merge at the place of the first, and stores at the place of the last. So nothing between them may touch the
same memory, but for a load between loads.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.datatypes import UI16, UI32, Space, Type, integer, pointer, vector
from ...graph.aliases import Aliases, Area
from ...graph.body import Body
from ...graph.expr import Expr, bare, concatenate, fold, node
from ...graph.nodes import Access, Load, Store
from .effects import drop_effects, find_events

_PART_SIZES = (1, 2, 4, 8)
_ALIGNMENTS = {Space.GLOBAL: {2: 2, 4: 4, 8: 4, 12: 4, 16: 4}, Space.LDS: {2: 2, 4: 4, 8: 8, 16: 16}}
"""The sizes of merged accesses, and the alignment that each needs. In LDS less would be slow."""
_MOST_PARTS = 16


class _Kind(NamedTuple):
    """Only accesses of one kind merge."""

    base: Expr
    size: int
    condition: Expr
    nontemporal: bool
    is_load: bool


class _Part(NamedTuple):
    """An access at `offset` from the base of its kind."""

    access: Load | Store
    kind: _Kind
    offset: int

    @staticmethod
    def of(access: Load | Store) -> "_Part":
        t = integer(access.pointer.type.bits, signed=False)
        address, offset = bare(access.pointer), 0
        if address.op == "add" and address.type is t and (constant := address.args[1].value) is not None:
            address, offset = bare(address.args[0]), t.signed.wrap(constant)
        size, is_load = access.pointer.type.inner.size, isinstance(access, Load)
        return _Part(access, _Kind(address.reinterpret(t), size, access.condition, access.nontemporal, is_load), offset)


Run = list[_Part]
"""Parts that follow each other in memory, and can be a single instruction."""


def _longest_run(parts: list[_Part]) -> Run:
    """The run that begins with the first of these sorted parts."""
    first, length = parts[0], 1
    alignment = max(first.kind.size, 1 << first.access.pointer.facts.trailing_zeros)
    needed = _ALIGNMENTS[first.access.pointer.type.space]
    for before, part in enumerate(parts):
        if part.offset != first.offset + before * first.kind.size:
            break
        size = (before + 1) * first.kind.size
        if size in needed and alignment >= needed[size]:
            length = before + 1
    return parts[:length]


def _runs(group: list[_Part]) -> Iterator[Run]:
    """The runs of two or more, among parts of one kind."""
    group = sorted(group, key=lambda part: part.offset)
    start = 0
    while start < len(group) - 1:
        run = _longest_run(group[start : start + _MOST_PARTS])
        if len(run) > 1:
            yield run
        start += len(run)


class _Groups:
    """Gathers the accesses of one scope into groups within which the order is free."""

    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._open: dict[tuple[Area, bool], dict[_Kind, dict[int, _Part]]] = {}
        """By their area and whether they are loads, then by their kind; and the parts of each by their offsets."""
        self.all: list[dict[int, _Part]] = []

    def see(self, event: Expr) -> None:
        if not isinstance(event, Access):
            self._open.clear()
            return
        area, is_load = self._aliases.area(event), isinstance(event, Load)
        part = _Part.of(event) if _may_merge(event) and isinstance(event, Load | Store) else None
        group = self._open.get((area, is_load), {}).get(part.kind) if part else None
        for other_area, of_loads in list(self._open):
            if other_area.overlaps(area) and not (is_load and of_loads):
                del self._open[other_area, of_loads]
        if part is None:
            return
        if group is None or not _is_apart(part, group):
            group = {}
            self.all.append(group)
        group[part.offset] = part
        self._open.setdefault((area, is_load), {})[part.kind] = group


def _may_merge(access: Access) -> bool:
    has_constant_else = not isinstance(access, Load) or access.otherwise.value is not None
    return access.pointer.type.inner.size in _PART_SIZES and has_constant_else


def _is_apart(part: _Part, group: dict[int, _Part]) -> bool:
    """Whether it overlaps none of a group, where that matters."""
    is_in_step = (part.offset - next(iter(group))) % part.kind.size == 0
    return part.kind.is_load or (is_in_step and part.offset not in group)


def merge_accesses(body: Body) -> None:
    """Addresses must be in bytes already."""
    runs: list[Run] = []
    aliases = Aliases(body)
    for events in find_events(body).values():
        groups = _Groups(aliases)
        for event in events:
            groups.see(event)
        runs += [run for group in groups.all for run in _runs(list(group.values()))]
    if runs:
        _Merger(runs).apply(body)


def _epoch(part: _Part) -> int:
    return part.access.anchor.epoch


class _Merger:
    def __init__(self, runs: list[Run]) -> None:
        self._runs: dict[Expr, Run] = {part.access: run for run in runs for part in run}
        self._stored: dict[Expr, Expr] = {}
        """The rebuilt value of each old store."""
        self._replaced: set[Expr] = set()

    def apply(self, body: Body) -> None:
        body.map_from(self._merged)
        if self._replaced:
            drop_effects(body, self._replaced)

    def _merged(self, old: Expr, new: Expr) -> Expr | None:
        if (run := self._runs.get(old)) is None:
            return None
        position = next(index for index, part in enumerate(run) if part.access is old)
        if isinstance(new, Load):
            return _share_of_load(new, run, position)
        assert isinstance(new, Store)
        self._stored[old] = new.stored
        if old is not max(run, key=_epoch).access:
            self._replaced.add(new)
            return None
        value = concatenate([self._stored[part.access] for part in run], _merged_type(run))
        return new.with_args((value, _start(run, new), new.index, new.condition))


def _merged_type(run: Run) -> Type:
    size = len(run) * run[0].kind.size
    return UI16 if size == 2 else vector(size // 4, UI32)


def _start(run: Run, member: Load | Store) -> Expr:
    """The pointer to a run, from one of its accesses as that has been rebuilt."""
    base = _Part.of(member).kind.base
    address = base + run[0].offset if run[0].offset else base
    return address.reinterpret(pointer(_merged_type(run), member.pointer.type.space))


def _share_of_load(load: Load, run: Run, position: int) -> Expr:
    t = _merged_type(run)
    otherwise = fold(concatenate([part.access.otherwise for part in run if isinstance(part.access, Load)], t))
    assert otherwise is not None
    attrs = min(run, key=_epoch).access.attrs
    whole = node("load", t, (_start(run, load), load.index, load.condition, otherwise), attrs)
    unit = integer(min(load.type.bits, 32), signed=False)
    units, count = whole.reinterpret(vector(t.bits // unit.bits, unit)), load.type.words
    share = [units.element(position * count + index) for index in range(count)]
    return concatenate(share, load.type) if count > 1 else share[0].reinterpret(load.type)
