"""Turns the guards of ordered accesses into the fewest writes of `exec`."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, permutations
from typing import NamedTuple

from ...core.targets import Target
from ..isa.opcodes import OPCODES, Trait, Unit, available
from ..machine import EXEC, LIVE_IN, SGPR, Instruction, Operand, Register
from .demanded_lanes import Lanes
from .graph import Node, comes_last
from .runs import Run

_SKIP_CYCLES = 96
"""A wave with no live lane branches to the end if this much is left. Every other wave pays a cycle for it."""


def _plan(order: list[Node], definers: dict[Register, Node], lanes: Lanes) -> dict[int, Register | None]:
    """The mask that `exec` becomes before each position where it changes."""
    positions = {node: position for position, node in enumerate(order)}

    def is_ready(mask: Register, position: int) -> bool:
        return positions[definers[mask.whole]] < position

    def all_run(mask: Register | None, start: int, stop: int) -> bool:
        return all(lanes.can_run(order[position].head, mask) for position in range(start, stop))

    changes: dict[int, Register | None] = {}
    current: Register | None = None
    start = 0
    for end in [*(position for position, node in enumerate(order) if node.head.guard), len(order)]:
        guard = order[end].head.guard if end < len(order) else None
        if not all_run(current, start, min(end + 1, len(order))):
            early = end
            while guard and early > start and is_ready(guard, early - 1) and all_run(guard, early - 1, early):
                early -= 1
            misfit = next((p for p in range(start, early) if not all_run(current, p, p + 1)), None)
            if misfit is not None:
                wider = lanes.main_guard
                current = wider if wider and is_ready(wider, misfit) and all_run(wider, misfit, early) else None
                changes[misfit] = current
            if guard is not None and guard is not current:
                changes[early] = current = guard
        start = end + 1
    return changes


def write_exec(
    run: Run, order: list[Node], definers: dict[Register, Node], lanes: Lanes
) -> dict[Instruction, Register | None]:
    """Sets the run's instructions, and gives the mask that `exec` is after each write to it."""
    changes = _plan(order, definers, lanes)
    if not run.ends_kernel and changes and changes[max(changes)] is not None:
        changes[len(order) - comes_last(order[-1])] = None
    writer = _ExecWriter(run.target, order, definers, lanes, list(changes.values()))
    skip = _where_to_skip(run, order, changes, lanes)
    for position, node in enumerate(order):
        if position in changes:
            writer.change(changes[position], node.head)
        if position == skip:
            writer.output.append(node.head.derive("s_cbranch_execz", []))
        writer.output += node.instructions
    if len(order) in changes:
        writer.change(None, order[-1].head)
    run.instructions = writer.output
    return writer.states


def _where_to_skip(run: Run, order: list[Node], changes: dict[int, Register | None], lanes: Lanes) -> int | None:
    """The first change to a mask that guards all later stores, if enough work follows it."""
    if not run.ends_kernel or lanes.main_guard is None:
        return None
    common, cycles, found = lanes.implied(lanes.main_guard), 0, None
    for position in reversed(range(len(order))):
        head = order[position].head
        if head.opcode.has(Trait.STORE) or head.opcode.has(Trait.SYNCHRONISES):
            if head.guard is None:
                break
            common &= lanes.implied(head.guard)
        cycles += head.opcode.cycles(run.target) if head.opcode.unit is not Unit.PSEUDO else 0
        if cycles >= _SKIP_CYCLES and changes.get(position) in common:
            found = position
    return found


class _Change(NamedTuple):
    """A way to change `exec`, and how many other instructions it makes needless."""

    writes: list[Instruction]
    replaced: int


class _ExecWriter:
    def __init__(
        self,
        target: Target,
        order: list[Node],
        definers: dict[Register, Node],
        lanes: Lanes,
        masks: list[Register | None],
    ) -> None:
        self.target, self.definers, self.lanes = target, definers, lanes
        self.bits = f"b{target.wave_size}"
        self.exec = Register(SGPR, target.mask_words, EXEC)
        self.output = [Instruction(LIVE_IN, [self.exec], [])] if masks else []
        self.states: dict[Instruction, Register | None] = {}
        self.current: Register | None = None
        self.saved: Register | None = None
        self.uses = Counter(mask for mask in masks if mask is not None)
        self.clean: set[Register] = set()
        """The masks that are false in every lane that is not active as the run begins."""
        for node in order if masks else ():
            for instruction in node.instructions:
                self.uses.update([o.whole for o in instruction.operands if isinstance(o, Register)])
                if self._is_clean(instruction):
                    self.clean.add(instruction.results[-1])
        # LLVM keeps `v_permlane*` away from `v_cmpx`. The two are rare enough together to do without the latter.
        self.compares_to_exec = not any(node.head.opcode.mnemonic.startswith("v_permlane") for node in order)
        self.must_save = any(
            mask is None or (mask not in self.clean and not self._narrows(before, mask))
            for before, mask in pairwise(masks)
        )

    def _is_clean(self, instruction: Instruction) -> bool:
        opcode = instruction.opcode
        if opcode.unit is Unit.VALU:
            return opcode.mnemonic.startswith("v_cmp_")
        if not opcode.has(Trait.BITWISE) or instruction.reads_exec or not opcode.mnemonic.endswith(self.bits):
            return False
        clean = [operand == 0 or operand in self.clean for operand in instruction.operands]
        operation = opcode.mnemonic.split("_")[1]
        if operation in ("or", "xor", "cselect", "mov"):
            return all(clean)
        return any(clean) if operation == "and" else operation == "andn2" and clean[0]

    def _narrows(self, before: Register | None, after: Register) -> bool:
        return before is None or before in self.lanes.implied(after)

    def change(self, mask: Register | None, user: Instruction) -> None:
        if mask is None:
            writes = [self._write(user, "s_mov", self.saved)]
        elif self.must_save and self.saved is None:
            self.saved = Register(SGPR, self.exec.width)
            writes = [user.derive(f"s_and_saveexec_{self.bits}", [self.saved], mask)]
        else:
            options = [self._at_once(mask, user)]
            if self._narrows(self.current, mask):
                options.append(self._by_parts(mask, user))
            writes = min(options, key=lambda option: len(option.writes) - option.replaced).writes
        self.current = mask
        self.output += writes
        self.states.update(dict.fromkeys(writes, mask))

    def _at_once(self, mask: Register, user: Instruction) -> _Change:
        if mask not in self.clean:
            bound = self.exec if self._narrows(self.current, mask) else self.saved
            return _Change([self._write(user, "s_and", bound, mask)], 0)
        definer = self.definers[mask.whole]
        if self.uses[mask] == 1 and definer.head.opcode.has(Trait.BITWISE) and len(definer.instructions) == 1:
            for uniform, other in permutations(self.lanes.conjuncts.get(mask, ()), 2):
                if other in self.clean and (writes := self._if_uniform(uniform, other, user)):
                    return _Change(writes, len(writes) + 1)
            operation = definer.head.opcode.mnemonic.rpartition("_")[0]
            return _Change([self._write(user, operation, *definer.head.operands)], 1)
        return _Change([self._write(user, "s_mov", mask)], 0)

    def _by_parts(self, mask: Register, user: Instruction) -> _Change:
        """Applies the conjuncts in turn. A comparison that only `exec` needs may write it directly."""
        known = self.lanes.implied(self.current) if self.current else frozenset()
        writes, replaced, work = [], 0, [mask]
        while work:
            part = work.pop()
            if part in known:
                continue
            source, is_private = self.definers[part.whole].head, self.uses[part] == 1
            direct = source.opcode.mnemonic.replace("v_cmp_", "v_cmpx_")
            if is_private and part in self.lanes.conjuncts:
                work += reversed(self.lanes.conjuncts[part])
                replaced += 1
            elif is_private and self.compares_to_exec and "v_cmpx_" in direct and available(direct, self.target):
                writes.append(replace(source, opcode=OPCODES[direct], results=[], comments=()))
                replaced += 1
            elif selected := self._if_uniform(part, self.exec, user):
                writes += selected
                replaced += len(selected)
            else:
                writes.append(self._write(user, "s_and", self.exec, part))
        return _Change(writes or [self._write(user, "s_and", self.exec, mask)], replaced if writes else 0)

    def _if_uniform(self, mask: Register, lanes: Register, user: Instruction) -> list[Instruction]:
        """If only `exec` needs `mask`, and that is all or nothing by a scalar comparison: the same for `lanes`."""
        *tests, select = self.definers[mask.whole].instructions
        is_all_or_nothing = select.operands == [2**self.target.wave_size - 1, 0] and select.results == [mask]
        if self.uses[mask] != 1 or len(tests) != 1 or tests[0].results or not is_all_or_nothing:
            return []
        if not select.opcode.mnemonic.startswith("s_cselect"):
            return []
        return [replace(tests[0], comments=()), self._write(user, "s_cselect", lanes, 0)]

    def _write(self, user: Instruction, operation: str, *operands: Operand) -> Instruction:
        return user.derive(f"{operation}_{self.bits}", [Register(SGPR, self.exec.width, EXEC)], *operands)
