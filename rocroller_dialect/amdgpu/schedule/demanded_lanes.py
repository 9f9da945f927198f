"""In which lanes is each value needed? That decides under which `exec` an instruction may run.

`exec` is always either the run's own or one guard. A set of masks stands for the lanes in which all of them
are true, so the empty set is every lane. An instruction may run under any mask of its set, since it is
needed in no lane that the mask leaves out.
"""

from ..isa.opcodes import OPCODES, Trait, Unit
from ..machine import TUPLE, VGPR, Instruction, Register
from .graph import Node, is_vector

Masks = frozenset[Register]

_EVERY_LANE: Masks = frozenset()
_MOST_MASKS = 32
"""Forgetting a mask is always safe, and keeps the analysis linear."""
_SELECT = OPCODES["v_cndmask_b32"]


class Lanes:
    """The analysis. Making it also drops old values that no lane needs, and guards loads that can be."""

    def __init__(self, nodes: list[Node], mask_bits: int) -> None:
        self._and, self._and_not, self._or = (OPCODES[f"s_{name}_b{mask_bits}"] for name in ("and", "andn2", "or"))
        self.conjuncts: dict[Register, tuple[Register, Register]] = {}
        """The two masks that each `s_and` joins. The second is needed only where the first is true."""
        self.allowed: dict[Instruction, Masks] = {}
        self.main_guard: Register | None = None
        """The mask that all stores are within, or else the last store's. It is right in every lane."""
        self.dropped_values = False
        self._implied: dict[Register, Masks] = {}
        self._factors: dict[Register, Masks] = {}
        """Masks that are all true exactly where an `s_and` is."""
        if any(node.head.guard for node in nodes):
            self._find_implications(nodes)
            self._find_demands(nodes)
        self._guards = {node.head: node.head.guard for node in nodes if node.head.guard is not None}

    def implied(self, mask: Register) -> Masks:
        """The guards, and parts of guards, that are true wherever `mask` is. A guard implies itself."""
        return self._implied.get(mask, _EVERY_LANE)

    def can_run(self, instruction: Instruction, mask: Register | None) -> bool:
        """Whether it may run while `exec` is `mask`, or the run's own if that is None."""
        guard = self._guards.get(instruction)
        if mask is None:
            return guard is None
        allowed = self.allowed.get(instruction)
        return allowed is None or (self._holds(mask, allowed) and (guard is None or guard in self.implied(mask)))

    def _holds(self, mask: Register, lanes: Masks) -> bool:
        """Whether `mask` is true in all of these lanes."""
        return mask in lanes or (mask in self._factors and self._factors[mask] <= lanes)

    def _find_implications(self, nodes: list[Node]) -> None:
        guards = {node.head.guard for node in nodes if node.head.guard is not None}
        logic = [
            (node.head, node.head.results[0], node.head.reads())
            for node in nodes
            if node.head.opcode in (self._and, self._and_not, self._or)
            and len(node.instructions) == 1
            and len(node.head.reads()) == 2
            and not node.head.reads_exec
        ]
        parts = set(guards)
        for _, mask, operands in reversed(logic):
            parts.update(operands if mask in parts else ())
        self._implied = {part: frozenset([part]) for part in parts}
        positions = {r: n for n, node in enumerate(nodes) for member in node.instructions for r in member.results}
        outer: dict[Register, Register] = {}
        for instruction, mask, (a, b) in logic:
            if instruction.opcode is self._and:
                # A guard is computed for every lane in any case, so the other mask may rely on it.
                a, b = sorted((a, b), key=lambda m: (guards.isdisjoint(self.implied(m)), positions[m.whole]))
                self.conjuncts[mask] = a, b
                factors = self._factors.get(a, frozenset([a])) | self._factors.get(b, frozenset([b]))
                self._factors[mask] = factors if len(factors) <= _MOST_MASKS else frozenset([a, b])
                inherited = _narrowed(self.implied(a), self.implied(b))
            else:
                inherited = self.implied(a) & self.implied(b) if instruction.opcode is self._or else self.implied(a)
            self._implied[mask] = _narrowed(self.implied(mask), inherited)
            if instruction.opcode is not self._or:
                outer[mask] = a

        stores = [node.head.guard for node in nodes if node.head.opcode.has(Trait.STORE)]
        if stores:
            common = frozenset.intersection(*(self.implied(guard) if guard else _EVERY_LANE for guard in stores))
            wider = stores[-1]
            while wider is not None and wider not in common:
                wider = outer.get(wider)
            self.main_guard = wider or stores[-1]

    def _find_demands(self, nodes: list[Node]) -> None:
        demands: dict[Register, Masks] = {}
        guardable = self._guardable_loads(nodes)
        for node in reversed(nodes):
            head = node.head
            wanted = [demands[result] for result in head.results if result in demands]
            demand = frozenset.intersection(*wanted) if wanted else _EVERY_LANE
            if head in guardable and self.main_guard in demand:
                head.guard = self.main_guard
            if head.crosses_lanes or head.reads_exec or len(node.instructions) > 1:
                demand = _EVERY_LANE
            if head.guard is not None and head.tied and self._holds(head.guard, demand):
                head.tied, self.dropped_values = False, True
                head.operands.pop()
            if len(node.instructions) > 1:
                needs = [(r, _EVERY_LANE) for instruction in node.instructions for r in instruction.reads()]
            else:
                needs = self._needs(head, demand)
            if any(map(is_vector, node.instructions)):
                # An atomic has its effect whether or not its result is needed.
                lanes = _EVERY_LANE if head.opcode.has(Trait.STORE) else demand
                self.allowed[head] = lanes if head.guard is None else lanes | self.implied(head.guard)
            for register, need in needs:
                earlier = demands.get(register.whole)
                demands[register.whole] = need if earlier is None or earlier is need else earlier & need

    def _guardable_loads(self, nodes: list[Node]) -> set[Instruction]:
        """The unguarded loads that could run under the main guard without waiting longer."""
        guard, loads = self.main_guard, set()
        loaded: set[Register] = set()  # whatever depends on a vector load
        is_defined = False
        for node in nodes if guard else ():
            for instruction in node.instructions:
                is_late = any(register.whole in loaded for register in instruction.reads())
                is_load = instruction.opcode.unit is Unit.VMEM and bool(instruction.results)
                is_plain = is_load and instruction.guard is None and not instruction.opcode.has(Trait.ATOMIC)
                if is_plain and is_defined and (is_late or guard not in loaded):
                    loads.add(instruction)
                if is_late or is_load:
                    loaded.update(instruction.results)
                is_defined = is_defined or guard in instruction.results
        return loads

    def _needs(self, instruction: Instruction, demand: Masks) -> list[tuple[Register, Masks]]:
        """The lanes in which each operand is needed."""
        opcode, reads = instruction.opcode, instruction.reads()
        if opcode.space is not None:  # An address must be right in every lane that may touch memory.
            guard = instruction.guard
            inside = _EVERY_LANE if guard is None else self.implied(guard)
            needs = [(r, inside) for r in instruction.operands[: len(opcode.operands)] if isinstance(r, Register)]
            if instruction.tied and isinstance(old := instruction.operands[-1], Register):
                needs.append((old, demand))
            return needs if guard is None else [*needs, (guard, _EVERY_LANE)]
        if opcode in (self._and, self._and_not) and len(reads) == 2:
            first, second = self.conjuncts.get(instruction.results[0], reads)
            return [(first, demand), (second, _narrowed(demand, self.implied(first)))]
        if opcode.has(Trait.BITWISE) or (opcode is TUPLE and instruction.results[0].file is VGPR):
            return [(register, demand) for register in reads]
        if opcode.unit is not Unit.VALU:
            return [(register, _EVERY_LANE) for register in reads]
        needs = []
        for index, operand in enumerate(instruction.operands):
            if isinstance(operand, Register):
                is_lanewise = operand.file is VGPR or opcode.operands[index].is_mask
                need = demand if is_lanewise else _EVERY_LANE
                if opcode is _SELECT and index == 1 and is_lanewise and not instruction.is_dpp:
                    mask = instruction.operands[2]
                    assert isinstance(mask, Register)
                    need = _narrowed(need, self.implied(mask))
                needs.append((operand, need))
        return needs


def _narrowed(masks: Masks, more: Masks) -> Masks:
    return masks | more if more and len(masks) + len(more) <= _MOST_MASKS else masks
