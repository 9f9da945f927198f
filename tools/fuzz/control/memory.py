"""Accesses within control flow. An array is never written, or has slots for each work-item, or is behind barriers."""

from rocroller_dialect.core.datatypes import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    SI32,
    SI64,
    UI8,
    UI16,
    UI32,
    UI64,
    Space,
    Type,
    pointer,
    vector,
)
from rocroller_dialect.graph.expr import TRUE, Expr, constant, node

from ..operands import operand, side
from .nest import Nest, Together

_ELEMENTS = (UI32, UI32, UI32, F32, UI64, UI16, UI8, F16, vector(2, F16), vector(4, UI32), vector(2, F32))
_WORDS = (UI32, UI32, SI32, UI64, SI64)
_FLOATS = (F32, F32, F64, vector(2, F16), vector(2, BF16))
_COMMUTING = ("add", "add", "sub", "min", "max", "and", "or", "xor")
_OWN_BYTES = 16
_BINS = 8


def _guard(d: Nest) -> Expr:
    return operand(d, I1) if d.chance(0.25) else TRUE


def _lds(d: Nest, t: Type, count: int) -> Expr:
    number = d.rng.getrandbits(64)  # It only tells allocations apart.
    return node("alloc_lds", pointer(t, Space.LDS), (), (count, d.one_of(1, 16), number))


def _wants_lds(d: Nest) -> bool:
    return not d.is_fragment and d.chance(0.55)


def table(d: Nest) -> list[Expr]:
    """Loads from an array that nothing writes, at an index that follows the counters, or that is any."""
    t, wide = d.one_of(*_ELEMENTS), d.integer_type()
    if d.chance(0.25):
        return [d.load(d.buffer(t, 64), d.varying(d.any_company()) & 63, _guard(d))]
    index, most = d.one_of(d.item, d.item, d.group).convert(wide), d.items
    for offset in d.place.offsets:
        stride = d.one_of(1, 1, 2, 5, d.items if offset.most < 50 else 1)
        factor = constant(stride, wide) if d.chance(0.5) else d.argument(wide, stride)
        position = d.one_of(*[offset.value] * 4, offset.value / 3, offset.value % 3)
        index, most = index + position.convert(wide) * factor, most + offset.most * stride
    guard, count = _guard(d), d.one_of(1, 1, 1, 2)
    if d.chance(0.25):  # The array ends where a bounds check says.
        most = d.rng.randint(1, most)
        guard = index.compare("lt", d.argument(wide, most))
    base = d.buffer(t, most + count)
    return [d.load(base, index + n if n else index, guard) for n in range(count)]


def _own_memory(d: Nest) -> list[Expr]:
    """Mostly one that other code uses too. LDS gets its first contents before every construct."""
    if d.own_memories and d.chance(0.8):
        return d.rng.choice(d.own_memories)
    whole = vector(_OWN_BYTES // 4, UI32)
    if _wants_lds(d) and not d.own_memories and not d.here.scope.depth:
        bases = [_lds(d, whole, d.size)]
        d.store(d.load(d.buffer(whole, d.items), d.item), bases[0], d.local_item)
    else:
        is_shared = d.chance(0.3)
        owner = d.buffer(UI32, whole.count * d.items, may_be_noalias=not is_shared)
        bases = [owner, d.alias(owner)] if is_shared else [owner]
    d.own_memories.append(bases)
    return bases


def _own_place(d: Nest, t: Type) -> tuple[Expr, Expr]:
    """A pointer and an index that no other work-item has."""
    base, count = d.rng.choice(_own_memory(d)), _OWN_BYTES // t.size
    slot = d.varying(d.any_company()) & count - 1 if d.chance(0.3) else d.one_of(0, 0, d.rng.randrange(count))
    owner = d.local_item if base.type.space is Space.LDS else d.item
    return base.reinterpret(pointer(t, base.type.space)), owner * count + slot


def own_slots(d: Nest) -> list[Expr]:
    """A load, a store, or a load and a store that feeds the next trip's."""
    t = d.one_of(UI32, UI32, UI32, UI32, UI8, UI16, UI64, vector(4, UI32))
    base, index = _own_place(d, t)
    if d.chance(0.25):
        d.store(side(d, t), base, index, _guard(d))
        return []
    old = d.load(base, index, _guard(d))
    if d.chance(0.6):
        d.store(old + side(d, t) if d.chance(0.7) else side(d, t), base, index, _guard(d))
    return [old]


def own_atomic(d: Nest) -> list[Expr]:
    """Nothing contends, so the old value is known."""
    t = d.one_of(*_WORDS)
    base, index = _own_place(d, t)
    if d.chance(0.25):
        expected = d.load(base, index) ^ d.up_to(1, Together.NONE, t)
        return [d.here.add("compare_and_swap", t, (expected, side(d, t), base, index, _guard(d)))]
    old = d.here.add("atomic", t, (side(d, t), base, index, _guard(d)), (d.one_of(*_COMMUTING, "swap"),))
    return [old] if d.chance(0.7) else []


def float_atomic(d: Nest) -> list[Expr]:
    """Most targets need a loop for some of these. The sums are checked in memory, within their bounds."""
    t, update = d.one_of(*_FLOATS), d.one_of("add", "add", "sub", "min", "max")
    index = d.item if d.chance(0.7) else d.item / 2
    amount = d.load(d.buffer(t, d.items), d.item)
    d.here.add("atomic", t, (amount, d.buffer(t, d.items), index, _guard(d)), (update,))
    return []


def _barrier(d: Nest, base: Expr) -> None:
    d.here.barrier(lds_only=base.type.space is Space.LDS and d.chance(0.5))


def _shared_array(d: Nest, t: Type, count: int) -> tuple[Expr, Expr]:
    """So many elements for each workgroup: a pointer, and the index of the first."""
    if _wants_lds(d) or d.chance(0.4):
        return _lds(d, t, count), constant(0, UI32)
    return d.buffer(t, count * d.items // d.size), d.group * count


def exchange(d: Nest) -> list[Expr]:
    """Each work-item writes an element, and after a barrier reads another's."""
    if d.place.together is not Together.WORKGROUP or d.is_fragment:
        return []
    t = d.one_of(*_ELEMENTS)
    base, first = _shared_array(d, t, d.size)
    d.store(operand(d, t), base, first + d.local_item)
    _barrier(d, base)
    if d.chance(0.3):
        d.make_moves(1)
    mirrored = constant(d.size - 1, UI32) - d.local_item
    places = [d.one_of(mirrored, d.up_to(d.size - 1, d.any_company())) for _ in range(d.one_of(1, 1, 2))]
    seen = [d.load(base, first + place) for place in places]
    if d.in_loop:
        _barrier(d, base)
    return seen


def histogram(d: Nest) -> list[Expr]:
    """Contended updates of one kind, which leave the same integers in any order."""
    t, update = d.one_of(*_WORDS), d.one_of(*_COMMUTING)
    is_read_back = d.place.together is Together.WORKGROUP and not d.is_fragment and d.chance(0.5)
    base, first = _shared_array(d, t, _BINS) if is_read_back else (d.buffer(t, _BINS), constant(0, UI32))
    bins = min(_BINS, d.size)
    if is_read_back:
        d.store(d.constant(t), base, first + d.local_item, d.local_item.compare("lt", bins))
        _barrier(d, base)
    d.here.add("atomic", t, (side(d, t), base, first + d.up_to(bins - 1, d.any_company()), _guard(d)), (update,))
    if not is_read_back:
        return []
    _barrier(d, base)
    total = d.load(base, first + d.up_to(bins - 1, d.any_company()))
    if d.in_loop:
        _barrier(d, base)
    return [total]
