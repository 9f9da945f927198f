"""A first order: loads early and in batches, accesses grouped by guard, and few VGPRs live at once."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from ..isa.opcodes import Trait, Unit
from ..machine import Register
from .demanded_lanes import Lanes
from .graph import Node, comes_first, comes_last

_BATCH_WORDS = (48, 24, 12, 6)
"""The most registers that loads fill ahead of their turn: the first of these that there is room for."""
_EARLY_GUARDS = 16


def thriftiest_order(nodes: list[Node]) -> list[Node]:
    """Neither the source's order nor that of demand always needs fewer VGPRs."""
    body = [node for node in nodes if not comes_last(node)]
    last = [node for node in nodes if comes_last(node)]
    return min(_by_demand(body) + last, _as_written(body) + last, key=peak_vgprs)


def batch_loads(plain: list[Node], definers: dict[Register, Node], lanes: Lanes, budget: int) -> list[Node]:
    body = [node for node in plain if not comes_last(node)]
    # Alignment wastes some registers.
    room = max(budget * 7 // 8, peak_vgprs(plain))
    for words in _BATCH_WORDS:
        orders = [_Batcher(lanes, definers, eager).run(body, words) + plain[len(body) :] for eager in (True, False)]
        peak, best = min(((peak_vgprs(order), order) for order in orders), key=lambda pair: pair[0])
        if peak <= room:
            return best
    return plain


def peak_vgprs(order: list[Node]) -> int:
    seen: set[Node] = set()
    live = peak = 0
    for node in reversed(order):
        if node in seen:
            live -= node.vgprs
        for source in node.vgprs_read:
            if source not in seen:
                seen.add(source)
                live += source.vgprs
        if live > peak:
            peak = live
    return peak


class _Sequence:
    """An order in the making."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.order = [node for node in nodes if comes_first(node)]
        self.placed = set(self.order)

    def pull(self, root: Node, rank: Callable[[Node], int]) -> None:
        """Places `root` after whatever it needs, taking the inputs of lowest rank first."""
        placed, stack = self.placed, [root]
        while stack:
            node = stack[-1]
            if node in placed:
                stack.pop()
            elif missing := [source for source in node.inputs if source not in placed]:
                stack += sorted(missing, key=rank, reverse=True) if len(missing) > 1 else missing
            else:
                self.place(stack.pop())

    def place(self, node: Node) -> None:
        self.placed.add(node)
        self.order.append(node)


class _ThriftySequence(_Sequence):
    """Also places, as soon as it can, whatever frees as many VGPRs as it fills."""

    def __init__(self, nodes: list[Node]) -> None:
        super().__init__(nodes)
        self.readers: dict[Node, dict[Node, None]] = {node: {} for node in nodes}
        for node in nodes:
            for source in node.vgprs_read:
                self.readers[source][node] = None

    def place(self, node: Node) -> None:
        placed, readers = self.placed, self.readers
        work = [node]
        while work:
            node = work.pop()
            if node in placed:
                continue
            super().place(node)
            candidates = list(node.users)
            for source in node.vgprs_read:
                del readers[source][node]
                if len(readers[source]) == 1:
                    candidates += readers[source]
            for user in reversed(candidates):
                if user in readers and user.vgprs_read and placed.issuperset(user.inputs):
                    freed = sum([source.vgprs for source in user.vgprs_read if len(readers[source]) == 1])
                    if freed and freed >= user.vgprs:
                        work.append(user)


def _by_demand(nodes: list[Node]) -> list[Node]:
    """Each value just before its first use, and the longest chain first."""
    depths: dict[Node, int] = {}
    for node in nodes:
        depths[node] = min([depths[source] for source in node.inputs], default=0) - (node.vgprs > 0)
    sequence = _ThriftySequence(nodes)
    for node in nodes:
        if all(map(comes_last, node.users)):
            sequence.pull(node, depths.__getitem__)
    return sequence.order


def _as_written(nodes: list[Node]) -> list[Node]:
    """The source's order, but that what reads no VGPR waits for its first use."""
    sequence = _Sequence(nodes)
    for node in nodes:
        if node.vgprs_read or all(map(comes_last, node.users)):
            sequence.pull(node, lambda source: source.index)
    return sequence.order


def _batches(order: list[Node], most_words: int) -> Iterator[list[Node]]:
    start = words = 0
    for index, node in enumerate(order):
        if node.is_load and not comes_first(node):
            words += node.head.results[0].width
            if words > most_words:
                yield order[start:index]
                start, words = index, node.head.results[0].width
    yield order[start:]


class _Batcher:
    """Moves loads ahead, so that those which do not depend on each other share one wait."""

    def __init__(self, lanes: Lanes, definers: dict[Register, Node], eager: bool) -> None:
        self.lanes = lanes
        self.definers = definers
        self.eager = eager
        """Whether work that needs no load goes ahead of work that waits for one."""

    def run(self, order: list[Node], most_words: int) -> list[Node]:
        self.sequence = _Sequence(order)
        self.rank = {node: position for position, node in enumerate(order)}.__getitem__
        for batch in _batches(order, most_words):
            loads = sorted((n for n in batch if n.is_load and not comes_first(n)), key=lambda n: n.level)
            for level, group in groupby(loads, key=lambda load: load.level):
                accesses = list(group)
                self._prepare(accesses, batch, level)
                self._pull(_grouped_by_guard(accesses))
            stores = [node for node in batch if node.head.opcode.has(Trait.STORE)]
            self._prepare(stores, batch, max((store.level for store in stores), default=0))
            self._pull(sorted(batch, key=lambda node: node.level) if self.eager else batch)
        return self.sequence.order

    def _pull(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if node not in self.sequence.placed:
                self.sequence.pull(node, self.rank)

    def _prepare(self, accesses: list[Node], batch: list[Node], level: int) -> None:
        """Places first whatever would otherwise make `exec` change back and forth."""
        lanes, placed = self.lanes, self.sequence.placed
        guarded = [(access, access.head.guard) for access in accesses if access.head.guard is not None]
        if not guarded:
            return
        last = lanes.main_guard
        if (
            last
            and any(last in lanes.implied(guard) for _, guard in guarded)
            and self.definers[last.whole].level <= level
        ):
            unguarded = (node for node in batch if node.level <= level and node.head.guard is None)
            self._pull([self.definers[last.whole], *(node for node in unguarded if not lanes.can_run(node.head, last))])
        outside: list[Node] = []
        seen: set[Node] = set()
        for access, guard in guarded:
            work = [access]
            while work:
                for source in work.pop().inputs:
                    if source not in placed and source not in seen:
                        seen.add(source)
                        is_inside = source.head.guard is not None or lanes.can_run(source.head, guard)
                        (work if is_inside else outside).append(source)
        self._pull(sorted(outside, key=self.rank))
        # With the next guard ready, `exec` can go straight to it.
        self._pull(list(dict.fromkeys(self.definers[guard.whole] for _, guard in guarded))[:_EARLY_GUARDS])


def _grouped_by_guard(loads: list[Node]) -> list[Node]:
    """Scalar loads, then the unguarded, then each guard's in the order of their first."""
    groups: dict[Register | None, list[Node]] = {None: []}
    for load in sorted(loads, key=lambda load: load.head.opcode.unit is not Unit.SMEM):
        groups.setdefault(load.head.guard, []).append(load)
    return [load for group in groups.values() for load in group]
