"""Orders a loop's body so that each carried value can be updated in its own registers.

    %next = s_add_u32 %i, 1             %x = v_add_u32 %i, %y
    %x = v_add_u32 %i, %y          =>   %next = s_add_u32 %i, 1
    repeat %next                        repeat %next

On the left `%i` and `%next` are live together, which costs a move on every trip.
"""

from collections import defaultdict

from ..machine import Register
from .graph import Follows, Node, comes_last, connect
from .runs import Successors

_SHORT_DELAY = 8
"""In instructions. If it would be held up for longer, a load is worth more early than in place."""


def sink_successors(nodes: list[Node], successors: Successors) -> Follows:
    """Moves what computes a yield below the readers of its parameter, and says which must stay above it."""
    if not successors:
        return {}
    connect(nodes, {})
    readers = _readers(nodes, {word.whole for words in successors.values() for word in words})
    follows: Follows = {}
    for node in list(nodes):
        words = [word for instruction in node.instructions for word in successors.get(instruction, ())]
        others = sorted({reader for word in words for reader in readers[word]} - {node}, key=lambda n: n.index)
        if not others or comes_last(node):
            continue
        distance = others[-1].index - node.index
        if distance > 0 and (not node.is_load or distance <= _SHORT_DELAY):
            _sink(nodes, node, others)
        earlier = [reader for reader in others if reader.index < node.index]
        follows[node.head] = [reader.head for reader in earlier]
        for reader in earlier:
            reader.users.append(node)
    return follows


def _readers(nodes: list[Node], params: set[Register]) -> dict[Register, list[Node]]:
    readers = defaultdict(list)
    for node in nodes:
        if not comes_last(node):
            for register in (r for instruction in node.instructions for r in instruction.reads() if r.whole in params):
                for word in register.words():
                    readers[word].append(node)
    return readers


def _sink(nodes: list[Node], node: Node, readers: list[Node]) -> None:
    """Moves a node, with what depends on it, to just after the last reader that does not."""
    first, dependents = node.index, {node}
    for later in nodes[first : readers[-1].index]:
        if later in dependents:
            dependents.update(later.users)
    last = max((reader.index for reader in readers if reader not in dependents), default=first)
    nodes[first : last + 1] = sorted(nodes[first : last + 1], key=lambda other: other in dependents)
    for index in range(first, last + 1):
        nodes[index].index = index
