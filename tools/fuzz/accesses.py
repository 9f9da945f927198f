"""Moves that load and store. Buffers are sized, and pointers moved, to suit the indices of the launch."""

from functools import reduce
from operator import add

from rocroller_dialect.core.datatypes import F16, F32, I1, INTEGERS, UI8, UI16, UI32, UI64, Type, pointer, vector
from rocroller_dialect.graph.expr import TRUE, Expr, concatenate, constant, postorder, select

from .arithmetic import derived, siblings, sum_of_products
from .draft import Draft
from .operands import comparison, loaded, operand, side

_MOST_ELEMENTS = 4096
_TO_ANOTHER_BUFFER = range(1 << 39, 1 << 48)
"""A pointer that is moved so many bytes may land in another buffer, and must then stay in that one."""
_SLOTS = 4
_ELEMENTS = (*INTEGERS, UI32, UI32, F32, F16, vector(2, F16), vector(4, UI32), vector(3, UI32), vector(3, UI8))


def _guard(d: Draft, probability: float) -> Expr:
    test = operand(d, I1) if d.chance(probability) else TRUE
    return TRUE if None in d.numbers(test) else test


def _indices(d: Draft) -> tuple[list[Expr], Expr]:
    """Some indices that lie near each other, and the condition of their accesses."""
    guard = _guard(d, 0.2)
    if d.chance(0.15):
        return siblings(d), guard
    index = sum_of_products(d)[0] if d.chance(0.4) else operand(d, d.integer_type())
    if d.chance(0.4):
        test = comparison(d, index)
        guard, index = test if guard is TRUE else guard & test, derived(d, index) if d.chance(0.6) else index
    if d.chance(0.6):
        return [index], guard
    count, first = d.one_of(2, 2, 3, 4), d.one_of(0, 0, 1, -1, -2, 1023, 2047)
    base = index * d.one_of(1, count, 4)
    return [base + first + step for step in d.rng.sample(range(count), count)], guard


def _reach(d: Draft, t: Type, indices: list[Expr], guard: Expr, distinct: bool) -> tuple[Expr, Expr] | None:
    """A pointer and a condition under which these indices are in bounds, and, if asked, belong to one work-item.

    Indices that are spread too far are left to one work-item, by a test that says nothing about them.
    """
    taken, columns = d.numbers(guard), [d.numbers(index) for index in indices]
    if None in taken or any(None in column for column in columns):
        return None
    rows = {item: [column[item] or 0 for column in columns] for item in range(d.items) if taken[item]}
    reached = [number for row in rows.values() for number in set(row)]
    if rows and (max(reached) - min(reached) >= _MOST_ELEMENTS or (distinct and len(set(reached)) < len(reached))):
        item = d.one_of(min(rows), max(rows), max(rows, key=rows.__getitem__), min(rows, key=rows.__getitem__))
        alone = d.item.compare("eq", d.argument(UI32, item, (0, UI32.max)))
        guard, reached = alone if guard is TRUE else d.one_of(guard & alone, alone & guard), rows[item]
    low, high = min(reached, default=0), max(reached, default=0)
    if high - low >= _MOST_ELEMENTS:
        return None
    if low >= 0 and high < _MOST_ELEMENTS:
        return d.buffer(t, high + 1), guard
    if abs(UI64.signed.wrap(low * t.size)) in _TO_ANOTHER_BUFFER:
        return None
    start = d.buffer(t, high - low + 1).reinterpret(UI64)
    return (start - d.argument(UI64, UI64.wrap(low * t.size), (0, UI64.max))).reinterpret(pointer(t)), guard


def gather(d: Draft) -> list[Expr]:
    t, (indices, guard) = d.one_of(d.word, *_ELEMENTS), _indices(d)
    if (found := _reach(d, t, indices, guard, distinct=False)) is None:
        return indices
    base, guard = found
    otherwise = side(d, t) if guard is not TRUE and d.chance(0.3) else None
    loads = [d.load(base, index, guard, otherwise) for index in indices]
    if d.chance(0.15):
        return [select(guard, load, d.constant(t)) for load in loads]
    return loads if len(loads) == 1 or d.chance(0.3) else [concatenate(loads, vector(t.count * len(loads), t.scalar))]


def scatter(d: Draft) -> list[Expr]:
    t, (indices, guard) = d.one_of(d.word, *_ELEMENTS), _indices(d)
    if (found := _reach(d, t, indices, guard, distinct=True)) is None:
        return indices
    for index in indices:
        d.store(d.one_of(operand, operand, side)(d, t), found[0], index, found[1])
    return []


def reuse_memory(d: Draft) -> list[Expr]:
    """Stores and loads of several sizes, under several conditions, on 16 bytes that belong to the work-item."""
    shared = d.chance(0.4)
    owner = d.buffer(UI32, _SLOTS * d.items, may_be_noalias=not shared)
    bases, guard = [owner, d.alias(owner) if shared else owner], _guard(d, 0.4)
    loads: list[Expr] = []
    for _ in range(d.rng.randint(3, 6)):
        t = d.one_of(UI32, UI32, UI32, UI32, UI8, UI16, UI64, vector(4, UI32))
        count, base = 4 * _SLOTS // t.size, d.one_of(*bases).reinterpret(pointer(t))
        slot = operand(d, UI32) & count - 1 if d.chance(0.2) else constant(d.rng.randrange(count), UI32)
        if None in d.numbers(slot):
            continue
        index, guard = d.item * count + slot, guard if d.chance(0.7) else _guard(d, 0.5)
        if d.chance(0.55):
            stored = d.rng.choice(loads) if loads and d.chance(0.3) else None
            d.reread.append(d.store(stored if stored and stored.type is t else side(d, t), base, index, guard))
        else:
            loads.append(d.load(base, index, guard))
    return loads


def uniform_memory(d: Draft) -> list[Expr]:
    """A load at a uniform address around a store to it. Only one work-item makes them, so there is no race."""
    t, alone = d.one_of(UI32, UI64, UI16), d.item.compare("eq", 0) if d.items > 1 else TRUE
    base, index = d.buffer(t, 4), d.one_of(constant(1, UI32), d.group)
    before = d.load(base, index, alone)
    d.reread.append(d.store(side(d, t), base, index, alone))
    return [before, d.load(base, index, alone)]


def counter_in_memory(d: Draft) -> list[Expr]:
    """A lone work-item adds to a word. A fragment's second copy must see what its first has stored."""
    if d.items > 1:
        return []
    base, index = d.buffer(UI32, 1), constant(0, UI32)
    d.reread.append(d.store((old := d.load(base, index)) + side(d, UI32), base, index))
    return [old]


def regrouped_under_guard(d: Draft) -> list[Expr]:
    """One sum in two groupings, under a guard on a part of it and outside. The guard's range must not get out."""
    t = d.one_of(UI32, UI32, UI32, d.word)
    first = d.one_of(d.local_item, d.local_item, d.item, operand(d, UI32) & 63).convert(t)
    terms, cancels = [loaded(d, t, d.item)], d.chance(0.5)
    if d.chance(0.2 if cancels else 0.9):
        # A costly term makes it worth while to take one sum from the other.
        terms.append((terms[0] ^ first) * d.rng.randrange(1001, 1 << 24, 2))
    whole = first + reduce(add, terms)
    guard = whole.compare("lt", d.argument(t, bounds=(0, d.one_of(100, 300, 4000))))
    # A sum that may wrap has no range to lose, so what is added is small, and at least what is taken away again.
    least = min(first.high, 4000)
    extra, shift = (d.argument(t, bounds=(least, least + 200)) for _ in range(2))
    if cancels:
        inside, rest = whole + extra - first, [*terms, extra]
    else:
        inside, rest = whole + first * extra, [*terms, first, first * extra, shift]
    if d.chance(0.3 if cancels else 0.8):
        d.rng.shuffle(rest)
    outside = reduce(add, rest)
    if None in d.numbers(guard):
        return [outside]
    stored = inside if d.chance(0.85) else derived(d, inside)
    if stored is inside and d.chance(0.8 if cancels else 0.2) and (found := _reach(d, UI8, [inside], guard, True)):
        d.store(constant(1, UI8), found[0], inside, found[1])
    else:
        d.store(stored, d.buffer(stored.type, d.items), d.item, guard)
    factor = d.argument(t, bounds=(1, 4096))
    return d.rng.sample([outside * factor, outside >> 16, outside.convert(UI64) * 4, derived(d, outside)], 2)


def pressure(d: Draft) -> list[Expr]:
    """Many values that are all live at once: loads, arguments or lane masks, combined in both orders."""
    t, count, kind = d.one_of(UI32, UI32, UI64), d.rng.randint(8, 60 if d.items <= 256 else 30), d.rng.randrange(4)
    base, seed = d.buffer(t, d.items * count), operand(d, t)
    if kind == 0:
        parts = [d.argument(t) for _ in range(count)]
    elif kind == 1:
        parts = [(seed + n).compare("lt", seed * (n + 2)) for n in range(count)]
    else:
        parts = [d.load(base, (d.item if kind == 2 else d.group) + n * d.items) for n in range(count)]
    for part in [*parts, *reversed(parts)]:
        seed = select(part, seed * 3, seed >> 1) if part.type is I1 else (seed ^ part) * 5
    return [seed]


def store_results(d: Draft, guarded: float = 0.3) -> None:
    """Stores each value that nothing uses, and a few that something does."""
    used = {arg for expr in postorder([*d.pool, *d.here.effects]) for arg in expr.args}
    by_type: dict[Type, list[Expr]] = {}
    for value in dict.fromkeys(d.pool):
        if value not in used or d.chance(0.08):
            value = _in_whole_bytes(d, value)
            by_type.setdefault(value.type, []).append(value)
    guard = _guard(d, guarded)
    for t, results in by_type.items():
        base, adjacent = d.buffer(t, d.items * len(results), d.one_of("zeros", "random")), d.chance(0.5)
        for slot, value in enumerate(results):
            index = d.item * len(results) + slot if adjacent else d.item + slot * d.items
            guard = _guard(d, 0.5) if d.chance(guarded / 2) else guard
            d.store(value, base, index if len(results) > 1 else d.item, guard if any(d.numbers(guard)) else TRUE)


def _in_whole_bytes(d: Draft, value: Expr) -> Expr:
    t = value.type
    if t is I1:
        return value.convert(d.one_of(UI8, d.word))
    return concatenate([value] * 4, vector(4 * t.count, t.scalar)) if t.bits % 8 else value


MOVES = {gather: 6, scatter: 3, reuse_memory: 2, uniform_memory: 0.4, regrouped_under_guard: 2, pressure: 0.15}
