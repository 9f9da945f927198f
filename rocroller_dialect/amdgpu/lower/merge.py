"""Neighbouring accesses become one. It need only be aligned as words are, which `rrexpr` could not say."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.datatypes import UI16, UI32, UI64, Type, integer, pointer, vector
from ...graph.body import Body
from ...graph.expr import Expr, bare, concatenate, fold, node

_MERGED_SIZES = (2, 4, 8, 12, 16)
_PART_SIZES = (1, 2, 4, 8)


class _Access(NamedTuple):
    """A load or a store of `size` bytes at `base + offset`."""

    expr: Expr
    base: Expr
    offset: int
    size: int
    condition: Expr

    @staticmethod
    def of(expr: Expr) -> "_Access":
        place, _, condition = expr.args[1:] if expr.op == "store" else expr.args[:3]
        address, offset = bare(place), 0
        if address.op == "add" and address.type is UI64 and (constant := address.args[1].value) is not None:
            address, offset = address.args[0], UI64.signed.wrap(constant)
        return _Access(expr, address.reinterpret(UI64), offset, place.type.inner.size, condition)

    @property
    def kind(self) -> tuple[Expr, int, Expr]:
        """Only accesses of one kind merge."""
        return self.base, self.size, self.condition


def _runs(group: list[_Access]) -> Iterator[list[_Access]]:
    """The runs, among accesses of one kind, that can each be a single instruction."""
    group = sorted(group, key=lambda access: access.offset)
    start = 0
    while start < len(group) - 1 and group[start].size in _PART_SIZES:
        first, length = group[start], 1
        alignment = max(first.size, 1 << (first.base + first.offset).facts.trailing_zeros)
        for before, access in enumerate(group[start : start + max(_MERGED_SIZES)]):
            size = (before + 1) * first.size
            if access.offset != first.offset + before * first.size:
                break
            if size in _MERGED_SIZES and alignment >= min(size, 4):
                length = before + 1
        if length > 1:
            yield group[start : start + length]
        start += length


def _merged_type(run: list[_Access]) -> Type:
    size = len(run) * run[0].size
    return UI16 if size == 2 else vector(size // 4, UI32)


def _start(run: list[_Access], base: Expr) -> Expr:
    return (base + run[0].offset if run[0].offset else base).reinterpret(pointer(_merged_type(run)))


def merge_accesses(body: Body) -> None:
    """Addresses must be in bytes already."""
    _merge_loads(body)
    _merge_stores(body)


def _merge_loads(body: Body) -> None:
    nodes = body.nodes()
    groups: dict[tuple[object, ...], list[_Access]] = {}
    for load in (_Access.of(expr) for expr in nodes if expr.op == "load" and expr.args[3].value is not None):
        groups.setdefault((*load.kind, load.expr.attrs), []).append(load)
    places = {load.expr: (run, n) for group in groups.values() for run in _runs(group) for n, load in enumerate(run)}
    if not places:
        return
    images: dict[Expr, Expr] = {}
    for old in nodes:
        new = old.with_args([images[arg] for arg in old.args])
        images[old] = _share_of_run(new, *places[old]) if old in places else new
    body.replace(images)


def _share_of_run(load: Expr, run: list[_Access], position: int) -> Expr:
    t = _merged_type(run)
    otherwise = fold(concatenate([part.expr.args[3] for part in run], t))
    assert otherwise is not None
    whole = node("load", t, (_start(run, _Access.of(load).base), *load.args[1:3], otherwise), load.attrs)
    unit = integer(min(load.type.bits, 32), signed=False)
    units, count = whole.reinterpret(vector(t.bits // unit.bits, unit)), load.type.words
    parts = [units.element(position * count + index) for index in range(count)]
    return concatenate(parts, load.type) if count > 1 else parts[0].reinterpret(load.type)


def _movable_stores(body: Body) -> Iterator[list[_Access]]:
    """Groups of stores whose order is free: of one kind, apart in memory, and with no other access among them."""
    load_epochs = {expr.attrs[-1] for expr in body.nodes() if expr.op == "load"}
    group: dict[int, _Access] = {}
    for root in body.roots:
        store, last = _Access.of(root) if root.op == "store" else None, next(reversed(group.values()), None)
        is_alike = store and last and store.kind == last.kind and (store.offset - last.offset) % store.size == 0
        if not (store and is_alike) or store.offset in group or root.attrs[-1] in load_epochs:
            yield list(group.values())
            group = {}
        if store:
            group[store.offset] = store
    yield list(group.values())


def _merge_stores(body: Body) -> None:
    merged: dict[Expr, Expr] = {}
    for run in (run for group in _movable_stores(body) for run in _runs(group)):
        stores = [store.expr for store in run]
        last = max(stores, key=lambda store: store.attrs[-1].epoch)
        value = concatenate([store.args[0] for store in stores], _merged_type(run))
        merged |= dict.fromkeys(stores, last.with_args((value, _start(run, run[0].base), *last.args[2:])))
    if merged:
        body.replace(merged)
        body.roots = sorted(dict.fromkeys(body.roots), key=lambda root: root.attrs[-1].epoch)
