"""Neighbouring accesses become one. It need only be aligned as words are, which `rrexpr` could not say."""

from ...datatypes import UI16, UI32, UI64, Type, integer, pointer, vector
from ...graph.body import Body
from ...graph.expr import Expr, bare, concatenate, fold, node

_WIDEST_ACCESS = 16


def _split(access: Expr) -> tuple[Expr, int]:
    """An access's address as a value and a constant."""
    address = bare(access.args[access.op == "store"])
    if address.op == "add" and address.args[1].value is not None:
        return address.args[0], UI64.signed.wrap(address.args[1].value)
    return address.reinterpret(UI64), 0


def _type(access: Expr) -> Type:
    return access.args[access.op == "store"].type.inner


def _runs(group: list[Expr]) -> list[list[Expr]]:
    """Accesses at one base, cut into runs that can each be a single instruction."""
    group = sorted(group, key=lambda access: _split(access)[1])
    runs, start = [], 0
    while start < len(group):
        base, first = _split(group[start])
        size, length = 0, 1
        for count, access in enumerate(group[start : start + _WIDEST_ACCESS], start=1):
            if _split(access)[1] != first + size:
                break
            size += _type(access).size
            alignment = max(
                _type(group[start]).size & -_type(group[start]).size, 1 << (base + first).facts.trailing_zeros
            )
            # Words need only be aligned as words.
            if size in (2, 4, 8, 12, _WIDEST_ACCESS) and alignment >= min(size, 4):
                length = count
        if length > 1 and _type(group[start]).size in (1, 2, 4, 8):
            runs.append(group[start : start + length])
        start += length
    return runs


def _merged_type(run: list[Expr]) -> Type:
    size = sum(_type(access).size for access in run)
    return UI16 if size == 2 else vector(size // 4, UI32)


def _pointer_to(run: list[Expr], member: Expr) -> Expr:
    """The start of a run, from the rewritten form of any one of its members."""
    base, offset = _split(member)[0], _split(run[0])[1]
    return (base + offset if offset else base).reinterpret(pointer(_merged_type(run)))


def merge_accesses(body: Body) -> None:
    """Addresses must be in bytes already."""
    _merge_loads(body)
    _merge_stores(body)


def _merge_loads(body: Body) -> None:
    nodes = body.nodes()
    groups: dict[tuple[object, ...], list[Expr]] = {}
    for load in nodes:
        if load.op == "load" and load.args[3].value is not None:
            groups.setdefault((_split(load)[0], load.args[2], load.attrs, load.type.size), []).append(load)
    runs = {load: run for group in groups.values() if len(group) > 1 for run in _runs(group) for load in run}
    if not runs:
        return
    images: dict[Expr, Expr] = {}
    for old in nodes:
        new = old.with_args([images[arg] for arg in old.args])
        if run := runs.get(old):
            t = _merged_type(run)
            otherwise = fold(concatenate([load.args[3] for load in run], t))
            assert otherwise is not None
            whole = node("load", t, (_pointer_to(run, new), *new.args[1:3], otherwise), new.attrs)
            unit = integer(min(old.type.bits, 32), signed=False)
            units, count = whole.reinterpret(vector(t.bits // unit.bits, unit)), old.type.bits // unit.bits
            parts = [units.element(run.index(old) * count + index) for index in range(count)]
            new = concatenate(parts, old.type) if count > 1 else parts[0].reinterpret(old.type)
        images[old] = new
    body.replace(images)


def _merge_stores(body: Body) -> None:
    """Stores merge only if they follow each other, with no other access between them."""
    load_epochs = {expr.attrs[-1] for expr in body.nodes() if expr.op == "load"}
    groups: list[list[Expr]] = []
    previous, offsets = None, set[int]()
    for store in body.roots:
        key, offset = (
            ((_split(store)[0], store.args[3], _type(store).size), _split(store)[1])
            if store.op == "store"
            else (None, 0)
        )
        size = key[2] if key else 1
        if (
            key is None
            or key != previous
            or store.attrs[-1] in load_epochs
            or offset in offsets
            or (offset - min(offsets, default=offset)) % size
        ):
            groups.append([])
            offsets.clear()
        groups[-1].append(store)
        offsets.add(offset)
        previous = key
    merged: dict[Expr, Expr] = {}
    for run in (run for group in groups if len(group) > 1 for run in _runs(group)):
        last = max(run, key=lambda store: store.attrs[-1])
        value = concatenate([store.args[0] for store in run], _merged_type(run))
        merged |= dict.fromkeys(run, last.with_args((value, _pointer_to(run, last), *last.args[2:])))
    if merged:
        body.replace(merged)
        body.roots = sorted(dict.fromkeys(body.roots), key=lambda root: root.attrs[-1])
