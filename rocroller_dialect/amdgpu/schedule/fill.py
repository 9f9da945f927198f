"""Fills with real work the wait states that hazards need, so that `s_nop` is rare.

The given order is kept wherever it does not stall. A forward sweep fills a stall with later work, and a
backward sweep with earlier work.
"""

import heapq
from itertools import pairwise

from ...core.targets import Feature, Target
from ..finish.hazards import read_distance
from ..isa.opcodes import Unit
from ..machine import TUPLE, Instruction, Register
from .demanded_lanes import Lanes
from .graph import Follows, Node, comes_first, comes_last, connect, glue

_Edges = list[dict[int, int]]
"""For each node, its neighbours on one side, with the wait states that must lie between."""

_REACH = 48
"""How far a filler may move. Farther would keep its registers for long."""
_REGIONS = 4
"""How many changes of `exec` it may cross."""


def fill_stalls(
    instructions: list[Instruction],
    follows: Follows,
    states: dict[Instruction, Register | None],
    lanes: Lanes,
    target: Target,
) -> list[Instruction]:
    if not any(target.wait_states):
        return instructions
    nodes = glue(instructions)
    before = _hazard_edges(nodes, follows, target)
    costs = [sum([i.opcode.unit is not Unit.PSEUDO for i in node.instructions]) for node in nodes]
    order = list(range(len(nodes)))
    fewest = _stalls(order, before, costs)
    if not fewest:
        return instructions
    _pin(nodes, before, states, lanes)
    after: _Edges = [{} for _ in nodes]
    for node, sources in enumerate(before):
        for source, distance in sources.items():
            after[source][node] = distance
    best = order
    for is_forward in (True, False, True, False):
        order = _sweep(order, before, after, costs) if is_forward else _sweep(order[::-1], after, before, costs)[::-1]
        stalls = _stalls(order, before, costs)
        if stalls < fewest:
            best, fewest = order, stalls
        if not fewest:
            break
    ordered = [nodes[index] for index in best]
    ordered.sort(key=lambda node: comes_last(node) - comes_first(node))
    return [instruction for node in ordered for instruction in node.instructions]


def _hazard_edges(nodes: list[Node], follows: Follows, target: Target) -> _Edges:
    definers = connect(nodes, follows)
    edges = [dict.fromkeys([source.index for source in node.inputs], 0) for node in nodes]
    last_access: Node | None = None
    last_load: Node | None = None
    for node, sources in zip(nodes, edges):
        head = node.head
        if head.opcode.unit in (Unit.VALU, Unit.VMEM, Unit.LDS):
            for index, operand in enumerate(head.operands):
                if isinstance(operand, Register):
                    writer = definers[operand.whole]
                    for source in writer.inputs if writer.head.opcode is TUPLE else (writer,):
                        if distance := read_distance(source.head, head, index, target):
                            sources[source.index] = max(sources.get(source.index, 0), distance)
        # Accesses keep their order, and no wait rises above a load that was meant to precede it.
        if last_load and any(source.is_load and not comes_first(source) for source in node.inputs):
            sources.setdefault(last_load.index, 0)
        if head.opcode.unit in (Unit.VMEM, Unit.SMEM):
            if last_access is not None:
                ends_run = last_access.is_load and not node.is_load and last_access not in node.vgprs_read
                is_replayed = target.has(Feature.XNACK_REPLAY) and last_access.head.opcode.unit is Unit.VMEM
                sources[last_access.index] = max(sources.get(last_access.index, 0), ends_run and is_replayed)
            last_access = node
            last_load = node if node.is_load else last_load
    return edges


def _pin(nodes: list[Node], before: _Edges, states: dict[Instruction, Register | None], lanes: Lanes) -> None:
    """Keeps each node between the writes of `exec` that it may not cross."""
    changes = [node for node in nodes if node.head in states]
    masks = [None, *(states[change.head] for change in changes)]
    for earlier, later in pairwise(changes):
        before[later.index].setdefault(earlier.index, 0)
    region = 0
    for node in nodes:
        head = node.head
        if head in states:
            region += 1
        elif head.opcode.unit is Unit.CONTROL or head in lanes.allowed:
            reach = 0 if head.opcode.unit is Unit.CONTROL else _REGIONS
            first = last = region
            while first > max(region - reach, 0) and lanes.can_run(head, masks[first - 1]):
                first -= 1
            while last < min(region + reach, len(changes)) and lanes.can_run(head, masks[last + 1]):
                last += 1
            if first > 0:
                before[node.index].setdefault(changes[first - 1].index, 0)
            if last < len(changes):
                before[changes[last].index].setdefault(node.index, 0)


def _stalls(order: list[int], before: _Edges, costs: list[int]) -> int:
    finished = [0] * len(order)
    now = 0
    for node in order:
        for source, distance in before[node].items():
            if distance and finished[source] + distance > now:
                now = finished[source] + distance
        finished[node] = now = now + costs[node]
    return now - sum(costs)


def _sweep(order: list[int], before: _Edges, after: _Edges, costs: list[int]) -> list[int]:
    """List scheduling: takes the first node in `order` that is ready and need not wait."""
    ranks = [0] * len(order)
    for rank, node in enumerate(order):
        ranks[node] = rank
    missing = [len(sources) for sources in before]
    earliest = [0] * len(order)
    ready = [rank for rank, node in enumerate(order) if not missing[node]]
    result: list[int] = []
    now = 0
    while ready:
        stalled = [heapq.heappop(ready)]
        while earliest[order[stalled[-1]]] > now and ready and ready[0] < stalled[0] + _REACH:
            stalled.append(heapq.heappop(ready))
        chosen = stalled[0] if len(stalled) == 1 else min(stalled, key=lambda rank: max(earliest[order[rank]], now))
        for rank in stalled:
            if rank != chosen:
                heapq.heappush(ready, rank)
        node = order[chosen]
        result.append(node)
        now = max(now, earliest[node]) + costs[node]
        for user, distance in after[node].items():
            earliest[user] = max(earliest[user], now + distance)
            missing[user] -= 1
            if not missing[user]:
                heapq.heappush(ready, ranks[user])
    return result
