"""Copies `exec` where a later instruction wants it as it was.

`live_in exec` gives the lanes that are active where it stands. The register itself serves a reader in the same run,
which the scheduler keeps clear of guards. A guard, and a reader beyond a marker, need a copy.
"""

from ..machine import LIVE_IN, MARKERS, SGPR, Instruction, MachineKernel, Register


def copy_exec(kernel: MachineKernel) -> None:
    if not any(instruction.opcode is LIVE_IN and instruction.results[0].is_exec for instruction in kernel.instructions):
        return
    copies: dict[Register, Register] = {}
    in_this_run: set[Register] = set()
    for instruction in kernel.instructions:
        if instruction.opcode in MARKERS:
            in_this_run.clear()
        for register in instruction.reads():
            whole = register.whole
            if whole.is_exec and (whole not in in_this_run or register is instruction.guard):
                copies.setdefault(whole, Register(SGPR, whole.width))
        if instruction.opcode is LIVE_IN:
            in_this_run.update(instruction.results)
    output: list[Instruction] = []
    for instruction in kernel.instructions:
        instruction.replace_reads(copies)
        output.append(instruction)
        if instruction.opcode is LIVE_IN and (copy := copies.get(instruction.results[0])):
            output.append(instruction.derive(f"s_mov_b{32 * copy.width}", [copy], instruction.results[0]))
    kernel.instructions = output
