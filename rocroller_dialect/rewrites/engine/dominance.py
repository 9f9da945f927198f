"""Which operations are sure to have run before another, in a program that is being rewritten."""

from collections.abc import Iterator
from itertools import count
from math import inf

from xdsl.ir import Block, Operation, Region
from xdsl.irdl.dominance import DominanceInfo
from xdsl.traits import IsolatedFromAbove


class Dominance:
    """xDSL compares two operations by walking their block, which would make a pass quadratic. This numbers them."""

    def __init__(self) -> None:
        self._positions: dict[Operation, tuple[float, ...]] = {}
        self._numbers = count()
        self._regions: dict[Region, DominanceInfo] = {}

    def forget(self, op: Operation) -> None:
        """Call this when an operation is inserted or erased."""
        self._positions.pop(op, None)
        if op.successors:
            self._regions.clear()

    def precedes(self, earlier: Operation, later: Operation | None) -> bool:
        """For two operations of one block. `None` is its end."""
        return later is None or self._position(earlier) < self._position(later)

    def blocks_before(self, block: Block, op: Operation | None) -> Iterator[tuple[Block, Operation | None]]:
        """The blocks whose values `op` may use, nearest first, each with the operation at which that ends."""
        while True:
            yield block, op
            region, op = block.parent, block.parent_op()
            if region and block is not region.first_block:
                yield from ((other, None) for other in self._dominators(block, region))
            if op is None or op.parent is None or op.has_trait(IsolatedFromAbove):
                return
            block = op.parent

    def _dominators(self, block: Block, region: Region) -> list[Block]:
        if region not in self._regions:
            self._regions[region] = DominanceInfo(region)
        return [other for other in region.blocks if self._regions[region].strictly_dominates(other, block)]

    def _position(self, op: Operation) -> tuple[float, ...]:
        """New operations before (7, inf) are (7, 8, inf), (7, 9, inf) and so on, so that no number has to change."""
        if op not in self._positions:
            first = op
            while first.prev_op and first.prev_op not in self._positions:
                first = first.prev_op
            run = [first]
            while (following := run[-1].next_op) and following not in self._positions:
                run.append(following)
            prefix = self._positions[following][:-1] if following else ()
            self._positions.update({new: (*prefix, next(self._numbers), inf) for new in run})
        return self._positions[op]
