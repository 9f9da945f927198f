"""Moves instructions ahead, into the time in which the wave would only wait.

    a = ds_read; c = mfma a, c          a = ds_read; b = ds_read
    b = ds_read; c = mfma b, c    =>    c = mfma a, c
    x = v_exp y                         x = v_exp y                     beneath the product
                                        c = mfma b, c

It follows one wave through the cost model. At each moment it takes the most urgent instruction that can issue, unless
that would need more VGPRs than are allowed. The given order breaks ties, and its next instruction is always allowed,
so the result never needs more than the given order or the allowance.
"""

from bisect import insort
from collections import Counter
from enum import IntEnum
from itertools import accumulate

from ...core.costs import SIMDS
from ...core.targets import Target
from ..isa.opcodes import Trait, Unit
from ..machine import Instruction
from .graph import Node, comes_first, comes_last

_MOST_CANDIDATES = 24
"""Of each urgency. Those that stand further on can wait."""
_LDS_MARGIN = 3
"""The model's latency is that of an idle pipe. AMD's chips were measured at up to this many times as much."""


class _Urgency(IntEnum):
    PRODUCT = 0
    """The matrix unit should never be idle."""
    ACCESS = 1
    GLOBAL_LOAD = 2
    OTHER = 3


def _urgency(node: Node) -> _Urgency:
    opcode = node.head.opcode
    if opcode.has(Trait.MATRIX):
        return _Urgency.PRODUCT
    if node.is_load and opcode.unit is not Unit.LDS:
        return _Urgency.GLOBAL_LOAD
    return _Urgency.ACCESS if opcode.unit is Unit.LDS or opcode.has(Trait.SYNCHRONISES) else _Urgency.OTHER


def hide_latency(order: list[Node], target: Target, waves: int, allowance: int) -> list[Node]:
    """`waves` is the size of the workgroup, whose waves share the pipes to memory and to LDS."""
    return _Scheduler(order, _Clock(target, waves), allowance).run()


class _Clock:
    """When things happen to one wave."""

    def __init__(self, target: Target, waves: int) -> None:
        self._target, self._waves = target, waves
        self.now = 0
        self._free: Counter[object] = Counter()
        """When each unit takes another instruction. A pipe has one at work, and one waiting."""
        self._pipe_free: Counter[Unit] = Counter()
        self._done: dict[Node, int] = {}
        self._operands_ready: dict[Node, int] = {}

    def earliest(self, node: Node) -> int:
        """All that the node follows has issued."""
        if node not in self._operands_ready:
            self._operands_ready[node] = max((self._done[each] for each in _awaited(node)), default=0)
        opcode = node.head.opcode
        unit = Trait.MATRIX if opcode.has(Trait.MATRIX) else opcode.unit
        # An access that only queues for its pipe would hold up the other waves' more urgent ones.
        return max(self.now, self._operands_ready[node], self._free[unit])

    def issue(self, node: Node) -> None:
        self.now = done = self.earliest(node)
        for instruction in node.instructions:
            opcode = instruction.opcode
            if opcode.unit is not Unit.PSEUDO:
                done = self._result_time(instruction)
                self.now += opcode.issue_clocks(self._target)
        self._done[node] = done

    def _result_time(self, instruction: Instruction) -> int:
        opcode, target = instruction.opcode, self._target
        latency = opcode.latency(target)
        if opcode.has(Trait.MATRIX):
            self._free[Trait.MATRIX] = self.now + opcode.busy_clocks(target) * -(-self._waves // SIMDS)
        elif opcode.unit in (Unit.LDS, Unit.VMEM):
            done = max(self._pipe_free[opcode.unit], self.now) + self._waves * opcode.pipe_clocks(target)
            self._free[opcode.unit], self._pipe_free[opcode.unit] = self._pipe_free[opcode.unit], done
            return done + latency * (_LDS_MARGIN if opcode.unit is Unit.LDS else 1)
        return self.now + latency


def _awaited(node: Node) -> list[Node]:
    """The inputs that must have finished. The others need only have issued."""
    if node.head.opcode.has(Trait.SYNCHRONISES):
        return node.inputs
    read = {register.whole for instruction in node.instructions for register in instruction.reads()}
    return [each for each in node.inputs if any(result in read for i in each.instructions for result in i.results)]


class _Scheduler:
    def __init__(self, order: list[Node], clock: _Clock, allowance: int) -> None:
        self._order, self._clock = order, clock
        self._position = {node: position for position, node in enumerate(order)}
        self._readers: dict[Node, list[int]] = {node: [] for node in order}
        """The positions of those that have yet to read each node's VGPRs."""
        for position, node in enumerate(order):
            for source in node.vgprs_read:
                self._readers[source].append(position)
        changes = [0] * (len(order) + 1)
        for position, node in enumerate(order):
            changes[position] += node.vgprs
            changes[max(self._readers[node], default=position + 1)] -= node.vgprs
        self._live = list(accumulate(changes))
        """The VGPRs after each position, if all that is left goes in the given order."""
        self._allowance = max(allowance, *self._live)
        self._next = 0
        """The first position that is left."""
        self._missing = {node: len(node.inputs) for node in order}
        self._urgencies = _urgencies(order)
        self._ready: dict[_Urgency, list[int]] = {urgency: [] for urgency in _Urgency}
        self._result: dict[Node, None] = {}

    def run(self) -> list[Node]:
        for node in self._order:
            if not node.inputs:
                self._offer(node)
        for node in filter(comes_first, self._order):
            self._place(node)
        while self._next < len(self._order):
            self._place(self._choose())
        return list(self._result)

    def _offer(self, node: Node) -> None:
        insort(self._ready[self._urgencies[node]], self._position[node])

    def _choose(self) -> Node:
        best, start = self._order[self._next], None
        for ready in self._ready.values():
            for position in ready[:_MOST_CANDIDATES]:
                node = self._order[position]
                time = self._clock.earliest(node)
                if (start is None or time < start) and self._is_allowed(node, position):
                    best, start = node, time
                    if time == self._clock.now:
                        return node
        return best

    def _is_allowed(self, node: Node, position: int) -> bool:
        if position == self._next:
            return True
        if comes_last(node):
            return False
        freed = sum(source.vgprs for source in node.vgprs_read if len(self._readers[source]) == 1)
        return node.vgprs <= freed or max(self._live[self._next : position]) + node.vgprs - freed <= self._allowance

    def _place(self, node: Node) -> None:
        position = self._position[node]
        self._ready[self._urgencies[node]].remove(position)
        self._result[node] = None
        self._clock.issue(node)
        self._add_to_live(self._next, position, node.vgprs)
        for source in node.vgprs_read:
            readers = self._readers[source]
            readers.remove(position)
            self._add_to_live(readers[-1] if readers else self._next, position, -source.vgprs)
        for user in node.users:
            self._missing[user] -= 1
            if not self._missing[user]:
                self._offer(user)
        while self._next < len(self._order) and self._order[self._next] in self._result:
            self._next += 1

    def _add_to_live(self, start: int, stop: int, words: int) -> None:
        if words and start < stop:
            self._live[start:stop] = [live + words for live in self._live[start:stop]]


def _urgencies(order: list[Node]) -> dict[Node, _Urgency]:
    """What computes the address of an access is as urgent as that."""
    urgencies = {node: _urgency(node) for node in order}
    for node in reversed(order):
        urgency = urgencies[node]
        if urgency in (_Urgency.GLOBAL_LOAD, _Urgency.ACCESS) and not node.head.opcode.has(Trait.STORE):
            for source in node.inputs:
                if urgencies[source] is _Urgency.OTHER:
                    urgencies[source] = urgency
    return urgencies
