"""Loops and branches: the calls by which a selector emits them. `machine.py` describes what they leave.

    total, i = Carried(VGPR), Carried(SGPR)
    kernel.emit_all("s_cmp_lg_u32", n, 0)
    loop = Loop(kernel, [total, i], inits=[0, 0], enter=SCC)
    total, i = loop.params
    total, i = kernel.emit("v_add_f32", total, x), kernel.emit("s_add_u32", i, 1)
    kernel.emit_all("s_cmp_lt_u32", i, n)
    total, _ = loop.end(yields=[total, i], again=SCC)

    branch = If(kernel, [Carried(VGPR)], kernel.emit("v_cmp_lt_f32", total, 0))
    branch.otherwise(then_yields=[kernel.emit("v_exp_f32", total)])
    [y] = branch.end(else_yields=[total])

A condition is `SCC`, as the last instruction that set it left it, or a lane mask, which makes the construct
divergent. `set_scc_if_any` brings a uniform condition that is only in a mask to SCC.

A selector need not think about what leaves a divergent construct. Ask for the registers that suit a value inside:
a uniform one leaves in VGPRs, and a lane mask leaves as a mask that is right in every lane that came in.
"""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from .isa.opcodes import Opcode
from .machine import ELSE, END_IF, IF, LOOP, REPEAT, SGPR, VGPR, File, Instruction, MachineKernel, Operand, Register


class Flag(Enum):
    SCC = "scc"


SCC = Flag.SCC
Condition = Flag | Register

Given = Operand | tuple[Register | int, ...]
"""A first or yielded value: registers of any file, all the bits of a constant, its words, or `None` for any."""


class Carried(NamedTuple):
    """The registers of a value that a construct carries or gives."""

    file: File
    width: int = 1
    is_mask: bool = False


def set_scc_if_any(kernel: MachineKernel, mask: Register) -> None:
    """Sets SCC if the mask is true in any active lane."""
    kernel.emit(f"s_and_b{kernel.target.wave_size}", mask, kernel.active_lanes())


class Loop:
    """A loop that is tested at the bottom. Where `enter` is false it runs no trip, and its results are its inits."""

    def __init__(
        self,
        kernel: MachineKernel,
        carried: Sequence[Carried],
        inits: Sequence[Given],
        enter: Condition | None = None,
    ) -> None:
        self._kernel, self._carried = kernel, carried
        self.params = [Register(value.file, value.width) for value in carried]
        self._opening = _mark(kernel, LOOP, list(self.params), _operands(kernel, inits), enter)
        self._position = len(kernel.instructions) - 1

    def end(self, yields: Sequence[Given], again: Condition) -> list[Register]:
        """The results, which are each lane's last yields."""
        kernel, operands = self._kernel, _operands(self._kernel, yields)
        results = [Register(value.file, value.width) for value in self._carried]
        if again is SCC and self._opening.guard is None:
            _mark(kernel, REPEAT, list(results), operands, again)
            return results
        # Lanes leave on different trips, so whatever is in SGPRs is carried a second time, in VGPRs.
        leaving = list(results)
        for index, value in enumerate(self._carried):
            if value.file is SGPR:
                self._opening.operands.append(self._first_in_lanes(index))
                self._opening.results.append(_lane_register(value))
                operands.append(_in_lanes(kernel, value, operands[index]))
                leaving[index] = _lane_register(value)
                results.append(leaving[index])
        _mark(kernel, REPEAT, results, operands, again)
        return [_from_lanes(kernel, value, register) for value, register in zip(self._carried, leaving)]

    def _first_in_lanes(self, index: int) -> Operand:
        """What a lane that runs no trip is left with. Any instruction for it goes before the loop."""
        if self._opening.guard is None and not self._opening.reads_scc:
            return None
        code = self._kernel.instructions
        length = len(code)
        first = _in_lanes(self._kernel, self._carried[index], self._opening.operands[index])
        if len(code) > length:
            code.insert(self._position, code.pop())
            self._position += 1
        return first


class If:
    """Two arms, of which each lane runs one. Either may be empty."""

    def __init__(self, kernel: MachineKernel, carried: Sequence[Carried], condition: Condition) -> None:
        self._kernel, self._carried, self._is_divergent = kernel, carried, condition is not SCC
        _mark(kernel, IF, [], [], condition)

    def otherwise(self, then_yields: Sequence[Given]) -> None:
        """Ends the first arm, and begins the second."""
        _mark(self._kernel, ELSE, [], self._yielded(then_yields))

    def end(self, else_yields: Sequence[Given]) -> list[Register]:
        """The results."""
        kernel, carried = self._kernel, self._carried
        results = [_lane_register(c) if self._is_divergent else Register(c.file, c.width) for c in carried]
        _mark(kernel, END_IF, list(results), self._yielded(else_yields))
        return [_from_lanes(kernel, *pair) for pair in zip(carried, results)] if self._is_divergent else results

    def _yielded(self, yields: Sequence[Given]) -> list[Operand]:
        operands = _operands(self._kernel, yields)
        if not self._is_divergent:
            return operands
        return [_in_lanes(self._kernel, *pair) for pair in zip(self._carried, operands, strict=True)]


def _mark(
    kernel: MachineKernel,
    opcode: Opcode,
    results: list[Register],
    operands: list[Operand],
    condition: Condition | None = None,
) -> Instruction:
    marker = Instruction(opcode, results, operands, place=kernel.place)
    if isinstance(condition, Register):
        marker.guard = condition
    elif condition is SCC:
        marker.modifiers["scc"] = True
    kernel.instructions.append(marker)
    return marker


def _operands(kernel: MachineKernel, values: Sequence[Given]) -> list[Operand]:
    return [_joined(kernel, value) if isinstance(value, tuple) else value for value in values]


def _joined(kernel: MachineKernel, words: tuple[Register | int, ...]) -> Operand:
    constants = [word & 0xFFFFFFFF for word in words if isinstance(word, int)]
    if len(constants) == len(words):
        return sum(word << 32 * index for index, word in enumerate(constants))
    is_scalar = all(isinstance(word, int) or word.file is SGPR for word in words)
    return words[0] if len(words) == 1 else kernel.gather(SGPR if is_scalar else VGPR, words)


def _lane_register(value: Carried) -> Register:
    return Register(VGPR, 1 if value.is_mask else value.width)


def _in_lanes(kernel: MachineKernel, value: Carried, operand: Operand) -> Operand:
    """A mask as 0 or 1 in each lane. That is one instruction, where merging masks under `exec` takes three."""
    if not value.is_mask or operand is None:
        return operand
    return int(operand != 0) if isinstance(operand, int) else kernel.emit("v_cndmask_b32", 0, 1, operand)


def _from_lanes(kernel: MachineKernel, value: Carried, register: Register) -> Register:
    return kernel.emit("v_cmp_ne_u32", 0, register) if value.is_mask else register
