"""Neighbouring accesses become one. It need only be aligned as words are, which `rrexpr` could not say.

    a, b = load(p + 4), load(p + 8)      ->      a, b = the elements of one load of 8 bytes at p + 4

Loads merge if no effect lies between them. Stores merge at the place of the last, if nothing between could tell.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.datatypes import UI16, UI32, UI64, Type, integer, pointer, vector
from ...graph.body import Body
from ...graph.expr import Expr, bare, concatenate, fold, node
from ...graph.nodes import Access, Load, Store

_MERGED_SIZES = (2, 4, 8, 12, 16)
_PART_SIZES = (1, 2, 4, 8)


class _Part(NamedTuple):
    """An access of `size` bytes at `base + offset`."""

    access: Access
    base: Expr
    offset: int
    size: int

    @staticmethod
    def of(access: Access) -> "_Part":
        address, offset = bare(access.pointer), 0
        if address.op == "add" and address.type is UI64 and (constant := address.args[1].value) is not None:
            address, offset = address.args[0], UI64.signed.wrap(constant)
        return _Part(access, address.reinterpret(UI64), offset, access.pointer.type.inner.size)

    @property
    def kind(self) -> tuple[Expr, int, Expr]:
        """Only accesses of one kind merge."""
        return self.base, self.size, self.access.condition


Run = list[_Part]
"""Parts that follow each other in memory, and can be a single instruction."""


def _longest_run(parts: list[_Part]) -> Run:
    """The run that begins with the first of these sorted parts."""
    first, length = parts[0], 1
    alignment = max(first.size, 1 << (first.base + first.offset).facts.trailing_zeros)
    for before, part in enumerate(parts):
        if part.offset != first.offset + before * first.size:
            break
        size = (before + 1) * first.size
        if size in _MERGED_SIZES and alignment >= min(size, 4):
            length = before + 1
    return parts[:length]


def _runs(group: list[_Part]) -> Iterator[Run]:
    """The runs of two or more, among parts of one kind."""
    group = sorted(group, key=lambda part: part.offset)
    start = 0
    while start < len(group) - 1 and group[start].size in _PART_SIZES:
        run = _longest_run(group[start : start + max(_MERGED_SIZES)])
        if len(run) > 1:
            yield run
        start += len(run)


def _merged_type(run: Run) -> Type:
    size = len(run) * run[0].size
    return UI16 if size == 2 else vector(size // 4, UI32)


def _start(run: Run, base: Expr) -> Expr:
    address = base + run[0].offset if run[0].offset else base
    return address.reinterpret(pointer(_merged_type(run)))


def merge_accesses(body: Body) -> None:
    """Addresses must be in bytes already."""
    _merge_loads(body)
    _merge_stores(body)


def _merge_loads(body: Body) -> None:
    groups: dict[tuple[object, ...], list[_Part]] = {}
    for load in body.nodes():
        if isinstance(load, Load) and load.otherwise.value is not None:
            part = _Part.of(load)
            groups.setdefault((*part.kind, load.anchor), []).append(part)
    places: dict[Expr, tuple[Run, int]] = {}
    for group in groups.values():
        for run in _runs(group):
            places |= {part.access: (run, position) for position, part in enumerate(run)}
    if places:
        body.map_from(lambda old, new: _share_of_run(new, *places[old]) if old in places else None)


def _share_of_run(load: Expr, run: Run, position: int) -> Expr:
    assert isinstance(load, Load)
    t = _merged_type(run)
    otherwise = fold(concatenate([part.access.otherwise for part in run if isinstance(part.access, Load)], t))
    assert otherwise is not None
    whole = node("load", t, (_start(run, _Part.of(load).base), load.index, load.condition, otherwise), load.attrs)
    unit = integer(min(load.type.bits, 32), signed=False)
    units, count = whole.reinterpret(vector(t.bits // unit.bits, unit)), load.type.words
    share = [units.element(position * count + index) for index in range(count)]
    return concatenate(share, load.type) if count > 1 else share[0].reinterpret(load.type)


def _may_join(part: _Part, group: dict[int, _Part]) -> bool:
    """Whether a store is of the same kind as those before it, and apart from them in memory."""
    last = next(reversed(group.values()), part)
    return part.kind == last.kind and (part.offset - last.offset) % part.size == 0 and part.offset not in group


def _movable_stores(body: Body) -> Iterator[list[_Part]]:
    """Groups of stores whose order is free, with no other access among them."""
    after_loads = {expr.anchor for expr in body.nodes() if isinstance(expr, Load)}
    group: dict[int, _Part] = {}
    for effect in body.roots:
        part = _Part.of(effect) if isinstance(effect, Store) else None
        if part is None or effect.anchor in after_loads or not _may_join(part, group):
            yield list(group.values())
            group = {}
        if part is not None:
            group[part.offset] = part
    yield list(group.values())


def _merge_stores(body: Body) -> None:
    merged: dict[Expr, Expr] = {}
    for group in _movable_stores(body):
        for run in _runs(group):
            stores = [part.access for part in run]
            last = max(stores, key=lambda store: store.anchor.epoch)
            value = concatenate([store.data[0] for store in stores], _merged_type(run))
            whole = last.with_args((value, _start(run, run[0].base), last.index, last.condition))
            merged |= dict.fromkeys(stores, whole)
    if merged:
        body.replace(merged)
        body.roots = sorted(dict.fromkeys(body.roots), key=lambda root: root.anchor.epoch if root.anchor else 0)
