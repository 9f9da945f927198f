"""The dependences between instructions, as a graph whose nodes the scheduler moves."""

from collections.abc import Iterable
from itertools import takewhile

from ..isa.opcodes import Space, Trait, Unit
from ..machine import KERNARG_ALIAS, LIVE_IN, LIVE_OUT, TUPLE, VGPR, Instruction, Register


class Node:
    """One instruction, or a run from a write of SCC to its last reader. `head` is the first."""

    __slots__ = ("head", "index", "inputs", "instructions", "is_load", "level", "users", "vgprs", "vgprs_read")

    def __init__(self, instructions: list[Instruction]) -> None:
        self.instructions = instructions
        self.head = instructions[0]
        self.index = 0
        self.inputs: list[Node] = []
        self.users: list[Node] = []
        self.is_load = self.head.is_load
        self.level = 0
        """How many loads, one after another, it must wait for."""
        self.vgprs = sum([result.width for result in self.head.results if result.file is VGPR])
        self.vgprs_read: list[Node] = []
        """The inputs whose VGPRs it reads."""


Follows = dict[Instruction, list[Instruction]]
"""Instructions that are to stay after some others, though they read nothing of theirs."""


def is_vector(instruction: Instruction) -> bool:
    """Whether what it does depends on `exec`."""
    if instruction.opcode.unit in (Unit.VALU, Unit.VMEM, Unit.LDS):
        return True
    return (instruction.opcode is TUPLE and instruction.results[0].file is VGPR) or instruction.reads_exec


def glue(instructions: Iterable[Instruction]) -> list[Node]:
    """Nodes with no edges yet. Whatever stands between a write of SCC and its reader moves ahead, if it can."""
    runs: list[list[Instruction]] = []
    writer = 0
    for instruction in instructions:
        if instruction.reads_scc:
            run, between = runs[writer], runs[writer + 1 :]
            del runs[writer:]
            defined = {result for member in run for result in member.results}
            for [other] in between:
                if any(register.whole in defined for register in other.reads()):
                    run.append(other)
                    defined.update(other.results)
                else:
                    runs.append([other])
            writer = len(runs)
            runs.append([*run, instruction])
        else:
            if instruction.opcode.has(Trait.WRITES_SCC):
                writer = len(runs)
            runs.append([instruction])
    return [Node(run) for run in runs]


def connect(nodes: list[Node], follows: Follows) -> dict[Register, Node]:
    """Adds the edges for values and for memory, and says which node defines each register."""
    definers: dict[Register, Node] = {}
    memories = {space: _MemoryOrder() for space in Space}
    node_of: dict[Instruction, Node] = {}
    for index, node in enumerate(nodes):
        inputs: dict[Node, bool] = {}  # whether it reads a VGPR of each
        for instruction in node.instructions:
            for register in instruction.reads():
                source = definers[register.whole]
                if source is not node:
                    inputs[source] = inputs.get(source, False) or register.file is VGPR
            for result in instruction.results:
                definers[result] = node
        node.vgprs_read = [source for source, is_vgpr in inputs.items() if is_vgpr]
        level = max([source.level + source.is_load for source in inputs], default=0)
        predecessors = [earlier for space in _spaces(node.head) for earlier in memories[space].add(node)]
        predecessors += [node_of[earlier] for earlier in follows.get(node.head, ()) if earlier in node_of]
        for earlier in predecessors:
            inputs.setdefault(earlier, False)
            level = max(level, earlier.level)
        node_of[node.head] = node
        node.index, node.level, node.inputs, node.users = index, level, list(inputs), []
        for source in inputs:
            source.users.append(node)
    return definers


def _spaces(instruction: Instruction) -> list[Space]:
    """The memories in whose order of accesses an instruction has a place."""
    opcode = instruction.opcode
    if opcode.has(Trait.SYNCHRONISES):
        # Barriers keep their order among themselves through LDS.
        return list(Space) if "global_memory" in instruction.modifiers else [Space.LDS]
    return [] if opcode.space is None or instruction.alias == KERNARG_ALIAS else [opcode.space]


def comes_first(node: Node) -> bool:
    """Whether it belongs at the very start: a register that is set on entry, or a load of arguments."""
    return node.head.opcode is LIVE_IN or node.head.alias == KERNARG_ALIAS


def comes_last(node: Node) -> bool:
    return node.instructions[-1].opcode is LIVE_OUT


class _MemoryOrder:
    """For each alias class, the last store and the loads since. An atomic or a barrier counts as a store."""

    def __init__(self) -> None:
        self.stores: dict[int | None, Node] = {}
        self.loads: dict[int | None, list[Node]] = {}

    def add(self, access: Node) -> list[Node]:
        """The earlier accesses that this one must follow."""
        alias = access.head.alias
        classes = list({**self.stores, **self.loads}) if alias is None else [alias, None]
        earlier = [self.stores[key] for key in classes if key in self.stores]
        if access.is_load and not access.head.opcode.has(Trait.STORE):
            self.loads.setdefault(alias, []).append(access)
            return earlier
        if alias is None:
            earlier += [load for loads in self.loads.values() for load in loads]
            self.stores, self.loads = {}, {}
        else:
            # The class's last store already follows the unclassed loads before it.
            last = self.stores[alias].index if alias in self.stores else -1
            earlier += self.loads.pop(alias, [])
            earlier += takewhile(lambda load: load.index > last, reversed(self.loads.get(None, [])))
        self.stores[alias] = access
        return earlier
