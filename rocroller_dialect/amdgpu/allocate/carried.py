"""Gives what a construct carries registers of its own, with copies in and out.

    %p = loop %x                %x2 = tuple %x
        ...                     %p2 = loop %x2
    %r = repeat %y        =>        %p = tuple %p2
                                    ...
                                    %y2 = tuple %y
                                %r = repeat %y2

`%x2`, `%p2`, `%y2` and `%r` are never live together, so they can always share registers, and a marker moves nothing.
Coalescing then removes each copy that it can. What is left is the parallel copy: where two values swap places, one
parameter keeps its copy, and that breaks the cycle.
"""

from ..machine import LOOP, Instruction, MachineKernel, Operand, Register
from ..nesting import Nest


def isolate_carried_values(kernel: MachineKernel) -> None:
    nest = Nest(kernel.instructions)
    output: list[Instruction] = []
    for instruction in kernel.instructions:
        if instruction not in nest.of:
            output.append(instruction)
            continue
        marker, results = instruction, nest.of[instruction].results
        for index, (operand, result) in enumerate(zip(marker.operands, results)):
            marker.operands[index] = copy = Register(result.file, result.width)
            output.append(marker.derive("tuple", [copy], *_parts(operand, result.width)))
        output.append(marker)
        for index, param in enumerate(marker.results if marker.opcode is LOOP else ()):
            marker.results[index] = Register(param.file, param.width)
            output.append(marker.derive("tuple", [param], marker.results[index]))
    kernel.instructions = output


def _parts(operand: Operand, width: int) -> list[Operand]:
    if isinstance(operand, Register):
        return [operand]
    return [None if operand is None else operand >> 32 * word & 0xFFFFFFFF for word in range(width)]
