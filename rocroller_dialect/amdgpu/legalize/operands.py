"""Makes every operand one that its instruction can encode, by commuting or else with the fewest moves."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...core.targets import Feature, Target
from ..isa.constants import inline_name, literal
from ..isa.opcodes import OPCODES, Kind, Trait, Unit
from ..machine import AGPR, MARKERS, SGPR, TUPLE, VGPR, File, Instruction, MachineKernel, Operand, Register, is_vgpr
from ..nesting import Nest
from .dead_code import remove_dead_code

_Value = Register | tuple[int, int]
"""What a move can carry: a register, or an immediate's bits and words."""

_WORD_MASK = 0xFFFFFFFF
_REUSE_DISTANCE = 200
"""A copy that nobody has read for this many instructions is made again, rather than kept in a register."""
_FMA = OPCODES["v_fma_f32"]
_WIDE_SHIFTS = (OPCODES["v_lshlrev_b64"], OPCODES["v_lshrrev_b64"], OPCODES["v_ashrrev_i64"])
_PAIR = OPCODES["s_mov_b64"].operands[0]


def alignment(register: Register, target: Target) -> int:
    """Its first physical register must be a multiple of this."""
    if register.width == 1:
        return 1
    return target.vgpr_alignment if register.file is not SGPR else 2 if register.width == 2 else 4


def is_wide_shift(instruction: Instruction) -> bool:
    return instruction.opcode in _WIDE_SHIFTS


def legalize(kernel: MachineKernel) -> None:
    legalizer = _Legalizer(kernel.target)
    for instruction in kernel.instructions:
        legalizer.prepare(instruction)
    legalizer.plan(kernel.instructions)
    # A fragment's inputs and results may be the last VGPRs of the kernel around it. The allocator avoids those.
    moves_amounts = kernel.surroundings is not None and kernel.target.has(Feature.LAST_VGPR_SHIFT_BUG)
    nest = Nest(kernel.instructions)
    for position, instruction in enumerate(kernel.instructions):
        legalizer.position, legalizer.scope_end = position, nest.scope_end(position)
        if instruction.opcode in MARKERS:
            legalizer.bring_to_sgprs(instruction, nest.of[instruction].results)
        elif moves_amounts and is_wide_shift(instruction) and is_vgpr(amount := instruction.operands[0]):
            instruction.operands[0] = copy = Register(VGPR)
            legalizer.output.append(instruction.derive("v_mov_b32", [copy], amount))
        legalizer.rewrite(instruction)
    kernel.instructions = legalizer.output
    remove_dead_code(kernel)


def needs_moves(instruction: Instruction, target: Target) -> bool:
    """Whether an instruction has an operand that it cannot encode as it stands."""
    opcode, operands = instruction.opcode, instruction.operands
    if opcode.unit in (Unit.PSEUDO, Unit.CONTROL):
        return opcode is TUPLE and any(part.file is not instruction.results[0].file for part in instruction.reads())
    if instruction.tied and not (
        isinstance(operands[-1], Register) and operands[-1].file is instruction.results[0].file
    ):
        return True
    if any(isinstance(o, int) and (o < 0 or o >> (kind.bits or 64)) for o, kind in zip(operands, opcode.operands)):
        return True
    legalizer = _Legalizer(target)
    legalizer.rewrite(replace(instruction, operands=operands[: len(opcode.operands)], tied=False))
    return len(legalizer.output) > 1


def commute(instruction: Instruction) -> None:
    """Exchanges the first two operands of an instruction with no modifiers."""
    assert instruction.opcode.swapped is not None
    instruction.opcode = OPCODES[instruction.opcode.swapped]
    instruction.operands[:2] = instruction.operands[1::-1]


class _Copy(NamedTuple):
    register: Register
    scope_end: int
    last_use: int
    """A position in the output."""


class _Legalizer:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.literal_anywhere = target.has(Feature.GFX12_ENCODING)
        self.output: list[Instruction] = []
        self.position, self.scope_end = 0, 0
        """Where the instruction at hand stood, and where its body or arm ends."""
        self.copies: dict[tuple[File, _Value], _Copy] = {}
        self.in_vgprs: set[_Value] = set()
        """The scalar values that get a copy in VGPRs in any case, so that using the copy is free."""
        self.contested: Counter[_Value] = Counter()

    def prepare(self, instruction: Instruction) -> None:
        """Brings an instruction to the form that needs the fewest moves."""
        opcode, operands = instruction.opcode, instruction.operands
        for index, (operand, kind) in enumerate(zip(operands, opcode.operands)):
            if isinstance(operand, int):
                operands[index] = operand & (1 << (kind.bits or 32 * self._words(instruction, index))) - 1
        if opcode.unit is Unit.VMEM and not opcode.has(Trait.BUFFER):
            address, base = operands[0], len(opcode.operands) - 1
            if operands[base] is None and not is_vgpr(address):
                operands[0], operands[base] = 0, address
        elif opcode.has(Trait.PACKED):
            _broadcast_constants(instruction)
        elif opcode.unit is Unit.VALU and not instruction.modifiers and not instruction.flags:
            if opcode.swapped and is_vgpr(operands[0]) and not is_vgpr(operands[1]):
                commute(instruction)
            if opcode is _FMA and not self.literal_anywhere:
                self._fma_with_literal(instruction)

    def _fma_with_literal(self, fma: Instruction) -> None:
        a, b, c = fma.operands
        is_literal = [isinstance(x, int) and inline_name(x, _FMA.operands[0]) is None for x in (a, c)]
        if is_literal[0] and is_vgpr(b) and is_vgpr(c):
            if self.target.has(Feature.FMA_WITH_LITERAL):
                fma.opcode, fma.operands = OPCODES["v_fmamk_f32"], [b, a, c]
            else:
                fma.opcode, fma.tied = OPCODES["v_fmac_f32"], True
        elif is_literal[1] and is_vgpr(a) and is_vgpr(b) and self.target.has(Feature.FMA_WITH_LITERAL):
            fma.opcode = OPCODES["v_fmaak_f32"]

    def _words(self, instruction: Instruction, index: int) -> int:
        kinds = instruction.opcode.operands
        if words := kinds[index].words(self.target):
            return words
        return 2 if instruction.operands[len(kinds) - 1] is None else 1  # An address, with or without a base.

    def _reads_only_vgprs(self, instruction: Instruction) -> bool:
        if instruction.opcode.has(Trait.NARROWS):
            return self.target.has(Feature.NARROWING_READS_ONLY_VGPRS)
        return instruction.is_dpp

    def _scalar_operands(self, instruction: Instruction) -> Iterator[tuple[int, _Value, Kind]]:
        """The operands that are neither VGPRs nor inline constants."""
        for index, (operand, kind) in enumerate(zip(instruction.operands, instruction.opcode.operands)):
            if isinstance(operand, Register):
                if operand.file is SGPR:
                    yield index, operand, kind
            elif operand is not None and (
                self._reads_only_vgprs(instruction)
                or inline_name(operand, kind, floats=not instruction.is_sdwa) is None
            ):
                yield index, (operand, self._words(instruction, index)), kind

    def plan(self, instructions: list[Instruction]) -> None:
        """Decides which scalar values get a VGPR: first those that must, then the most contested."""
        crowded = []
        for instruction in instructions:
            if instruction.opcode is TUPLE:
                if instruction.results[0].file is VGPR:
                    self.in_vgprs.update(r for r in instruction.reads() if r.file is SGPR)
            elif instruction.opcode.unit not in (Unit.SALU, Unit.SMEM):
                scalars = list(self._scalar_operands(instruction))
                self.in_vgprs.update(value for _, value, kind in scalars if kind.vgpr and not kind.sgpr)
                if len(scalars) > 1:
                    self.contested.update(value for _, value, _ in scalars)
                    crowded.append(instruction)
        for instruction in crowded:
            self.in_vgprs.update(value for _, value, file in self._moves(instruction) if file is VGPR)

    def _moves(self, instruction: Instruction) -> list[tuple[int, _Value, File]]:
        """The scalar operands of a vector instruction that must move, and where to."""
        opcode = instruction.opcode
        scalars = list(self._scalar_operands(instruction))
        if len(scalars) > 1:  # Those that have the least to gain from a VGPR claim the constant bus first.
            scalars.sort(key=lambda s: (s[2].vgpr, s[1] in self.in_vgprs, self.contested[s[1]], type(s[1]) is tuple))
        room = 1 if is_wide_shift(instruction) else self.target.constant_bus
        on_bus: list[_Value] = []
        the_literal: _Value | None = None
        moves = []
        for index, value, kind in scalars:
            is_full = opcode.unit is Unit.VALU and len(on_bus) >= room and value not in on_bus
            if kind.vgpr and (is_full or not kind.sgpr or self._reads_only_vgprs(instruction)):
                moves.append((index, value, VGPR))
                continue
            if isinstance(value, tuple):
                if the_literal in (None, value) and self._takes_literal(instruction, index, value[0], kind):
                    the_literal = value
                elif kind.vgpr and value in self.in_vgprs:
                    moves.append((index, value, VGPR))
                    continue
                else:
                    moves.append((index, value, SGPR))
            if kind.number == "vcc":  # It may have to be copied there, so no other operand shares its slot.
                room -= 1
            elif value not in on_bus:
                on_bus.append(value)
        return moves

    def _takes_literal(self, instruction: Instruction, index: int, bits: int, kind: Kind) -> bool:
        if literal(bits, kind) is None:
            return False
        if self.literal_anywhere or not kind.sgpr:
            return True
        # A result that is a mask must then be in vcc. The allocator sees to that, or moves the literal.
        opcode, operands = instruction.opcode, instruction.operands
        is_plain = opcode.has(Trait.SHORT) and not instruction.modifiers and not instruction.flags
        if not is_plain or index != 0 or bits in operands[1 : len(opcode.operands)]:
            return False
        return len(opcode.operands) == 1 or is_vgpr(operands[1]) or self._will_be_vgpr(instruction, 1)

    def _will_be_vgpr(self, instruction: Instruction, index: int) -> bool:
        """Whether the operand needs the constant bus, which the first operand has taken."""
        return any(position == index for position, _, _ in self._scalar_operands(instruction))

    def bring_to_sgprs(self, marker: Instruction, results: list[Register]) -> None:
        """Reads the uniform VGPRs that a construct is to carry in SGPRs. The allocator makes every other move."""
        for index, (operand, result) in enumerate(zip(marker.operands, results)):
            if isinstance(operand, Register) and operand.file is VGPR and result.file is SGPR:
                marker.operands[index] = self._copy(marker, SGPR, operand)

    def rewrite(self, instruction: Instruction) -> None:
        opcode, operands = instruction.opcode, instruction.operands
        if instruction.guard is not None and not self._is_aligned(instruction.guard):
            instruction.guard = self._copy(instruction, SGPR, instruction.guard)
        if opcode is TUPLE:
            # A fragment's result in AGPRs comes from VGPRs, by moves that the allocator makes.
            file = VGPR if instruction.results[0].file is AGPR else instruction.results[0].file
            instruction.operands = self._parts(instruction, file, operands)
        elif opcode.unit not in (Unit.PSEUDO, Unit.CONTROL):
            for index, (operand, kind) in enumerate(zip(operands, opcode.operands)):
                if isinstance(operand, Register) and operand.file is VGPR and not kind.vgpr:
                    operands[index] = self._copy(instruction, SGPR, operand)
            if opcode.unit in (Unit.SALU, Unit.SMEM):
                self._one_literal(instruction)
            else:
                for index, value, file in self._moves(instruction):
                    operands[index] = self._copy(instruction, file, value)
            for index, operand in enumerate(operands[: len(opcode.operands)]):
                if isinstance(operand, Register) and operand.width > 1 and not self._is_aligned(operand):
                    operands[index] = self._copy(instruction, operand.file, operand)
            if instruction.tied:
                # The old value gets registers of its own. The allocator drops the copy if the value dies here.
                old, result = operands[-1], instruction.results[0]
                assert old is not None
                private = old if isinstance(old, Register) else (old, result.width)
                operands[-1] = self._fresh_copy(instruction, result.file, private, shares=False)
        self.output.append(instruction)

    def _is_aligned(self, register: Register) -> bool:
        return ((register.whole.number or 0) + register.start) % alignment(register, self.target) == 0

    def _one_literal(self, instruction: Instruction) -> None:
        the_literal = None
        for index, value, kind in sorted(self._scalar_operands(instruction), key=lambda scalar: scalar[2].sgpr):
            if isinstance(value, tuple):
                if the_literal in (None, value) and literal(value[0], kind) is not None:
                    the_literal = value
                else:
                    instruction.operands[index] = self._copy(instruction, SGPR, value)

    def _copy(self, user: Instruction, file: File, value: _Value) -> Register:
        """A register in `file` that holds the value: a recent one, or else a new one."""
        copy = self.copies.get((file, value))
        if copy is None or copy.scope_end < self.position or len(self.output) - copy.last_use > _REUSE_DISTANCE:
            copy = _Copy(self._fresh_copy(user, file, value, shares=True), self.scope_end, 0)
        self.copies[file, value] = copy._replace(last_use=len(self.output))
        return copy.register

    def _fresh_copy(self, user: Instruction, file: File, value: _Value, *, shares: bool) -> Register:
        if isinstance(value, Register):
            width = value.width
            parts: list[Operand] = [value]
            single: Operand = value if value.file is not file else None
        else:
            bits, width = value
            single = bits & (1 << 32 * width) - 1
            parts = [bits >> 32 * word & _WORD_MASK for word in range(width)]
        result = Register(file, width)
        if single is not None and (mnemonic := self._move(file, single, width)):
            self.output.append(user.derive(mnemonic, [result], single))
        else:
            self.output.append(user.derive("tuple", [result], *self._parts(user, file, parts, shares)))
        return result

    def _move(self, file: File, source: Register | int, width: int) -> str | None:
        """The instruction that copies a constant, or a register of the other file, if one does."""
        if isinstance(source, Register):
            if file is SGPR:
                return "v_readfirstlane_b32" if width == 1 else None
            fits = self._is_aligned(source)
        else:
            fits = inline_name(source, _PAIR) is not None or source < 2**31
        if width == 1 or (width == 2 and fits and (file is SGPR or self.target.has(Feature.MOVE_B64))):
            return f"{file}_mov_b{32 * width}"
        return None

    def _parts(self, user: Instruction, file: File, parts: list[Operand], shares: bool = True) -> list[Operand]:
        """A tuple's parts, each moved to `file`, two words at a time where that is possible."""
        words: list[Operand] = []
        for part in parts:
            words += part.words() if isinstance(part, Register) else [part and part & _WORD_MASK]
        moved: list[Operand] = []
        seen: set[_Value] = set()
        index = 0
        while index < len(words):
            word, value = words[index], None
            if index % 2 == 0 and index + 1 < len(words):
                value = self._pair(file, word, words[index + 1])
            index += 2 if value else 1
            if word is None or (isinstance(word, Register) and word.file is file):
                moved.append(word)
                continue
            value = value or (word if isinstance(word, Register) else (word, 1))
            if shares and value not in seen:
                moved.append(self._copy(user, file, value))
            else:
                moved.append(self._fresh_copy(user, file, value, shares=False))
            seen.add(value)
        return moved

    def _pair(self, file: File, low: Operand, high: Operand) -> _Value | None:
        """The two words as one value, if one move can bring both."""
        if isinstance(low, int) and isinstance(high, int):
            return (high << 32 | low, 2) if self._move(file, high << 32 | low, 2) else None
        if isinstance(low, Register) and isinstance(high, Register) and low.file is not file:
            is_pair = high.whole is low.whole and high.start == low.start + 1
            if is_pair and self._move(file, pair := low.whole.slice(low.start, 2), 2):
                return pair
        return None


def _broadcast_constants(instruction: Instruction) -> None:
    """A constant with equal halves may be inline, if both halves read its low one."""
    kinds = instruction.opcode.operands
    for index, (operand, kind) in enumerate(zip(instruction.operands, kinds)):
        if not isinstance(operand, int) or kind.number not in ("pkf16", "pkb16") or not operand:
            continue
        low = operand & 0xFFFF
        if operand >> 16 == low and inline_name(low, kind) is not None and not instruction.opcode.has(Trait.DOT):
            instruction.operands[index] = low
            for name, default in (("op_sel", 0), ("op_sel_hi", 1)):
                selects = instruction.modifiers.get(name, (default,) * len(kinds))
                assert isinstance(selects, tuple)
                if selects[index]:
                    instruction.modifiers[name] = (*selects[:index], 0, *selects[index + 1 :])
