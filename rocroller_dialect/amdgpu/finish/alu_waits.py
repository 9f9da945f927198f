"""What gfx12 has in place of wait states: `s_wait_alu`, which it needs, and `s_delay_alu`, which is a hint."""

from collections.abc import Iterator, Sequence

from ...core.targets import Feature, Rate
from ..isa.opcodes import OPCODES, Trait, Unit
from ..machine import NULL, SGPR, VCC, VGPR, File, Instruction, MachineKernel, Register, issues

_SALU_WRITE, _VALU_WRITE, _VCC_WRITE = "depctr_sa_sdst", "depctr_va_sdst", "depctr_va_vcc"
_WAIT, _DELAY = OPCODES["s_wait_alu"], OPCODES["s_delay_alu"]


def _locations(registers: Sequence[Register], file: File) -> list[int]:
    return [n for r in registers if r.file is file and (file is VGPR or r.first < NULL) for n in r.locations()]


def insert_alu_waits(kernel: MachineKernel) -> None:
    """Once VALU has read an SGPR pair, the hardware no longer holds up a read for an earlier write to it."""
    if kernel.target.has(Feature.ALU_WAITS):
        kernel.instructions = list(_separate_products(kernel, list(_with_alu_waits(kernel))))


def _with_alu_waits(kernel: MachineKernel) -> Iterator[Instruction]:
    is_fragment = kernel.surroundings is not None
    # Around a fragment, any pair may have been read and any register just written.
    exposed = set(range(NULL // 2)) if is_fragment else set()
    unsettled: dict[str, set[int]] = {_SALU_WRITE: set(), _VALU_WRITE: set(), _VCC_WRITE: set()}
    if is_fragment:
        unsettled = {_SALU_WRITE: set(range(NULL)), _VALU_WRITE: set(range(VCC)), _VCC_WRITE: {VCC, VCC + 1}}

    def wait(user: Instruction) -> Instruction:
        instruction = user.derive("s_wait_alu", [])
        for field, registers in unsettled.items():
            if registers:
                instruction.modifiers[field] = 0
                registers.clear()
        return instruction

    for issue in issues([i for i in kernel.instructions if i.opcode is not _WAIT]):
        unit = issue[0].opcode.unit
        if unit is Unit.SMEM:
            for registers in unsettled.values():
                registers.clear()
        elif unit in (Unit.SALU, Unit.VALU):
            reads = _locations([register for half in issue for register in half.reads()], SGPR)
            # The scalar unit stalls by itself for what VALU wrote.
            watched = unsettled.values() if unit is Unit.VALU else [unsettled[_SALU_WRITE]]
            if any(not registers.isdisjoint(reads) for registers in watched):
                yield wait(issue[0])
            if unit is Unit.VALU:
                exposed.update(location // 2 for location in reads)
            for location in _locations(issue[0].results, SGPR):
                if location // 2 in exposed:
                    is_vcc = location // 2 == VCC // 2
                    field = _SALU_WRITE if unit is Unit.SALU else _VCC_WRITE if is_vcc else _VALU_WRITE
                    unsettled[field].add(location)
        yield from issue
    written = [result for i in kernel.instructions if i.opcode.unit is not Unit.PSEUDO for result in i.results]
    if is_fragment and _locations(written, SGPR) and any(unsettled.values()):
        yield wait(kernel.instructions[-1])


def _separate_products(kernel: MachineKernel, instructions: list[Instruction]) -> Iterator[Instruction]:
    """A WMMA whose A or B is the last WMMA's result needs a VALU instruction between them."""
    is_fragment = kernel.surroundings is not None
    product: range | None = range(2**16) if is_fragment else None
    last = None
    for instruction in instructions:
        if instruction.opcode.unit is Unit.VALU:
            is_product = instruction.opcode.has(Trait.MATRIX)
            if is_product and product and any(n in product for n in _locations(instruction.reads()[:2], VGPR)):
                yield instruction.derive("v_nop", [])
            product, last = instruction.results[0].locations() if is_product else None, instruction
        yield instruction
    if is_fragment and product and last:
        yield last.derive("v_nop", [])


_VALU_DEPTH, _TRANSCENDENTAL_DEPTH = 4, 3
_LONGEST_SKIP = 5
_TRANSCENDENTAL = (Rate.TRANSCENDENTAL, Rate.SCALAR_TRANSCENDENTAL)


def insert_delays(kernel: MachineKernel) -> None:
    """Tells the hardware which recent result an instruction needs, so that another wave issues meanwhile."""
    if not kernel.target.has(Feature.ALU_WAITS):
        return
    output: list[Instruction] = []
    # For each register that an ALU wrote: the name of its pipe, and its place there.
    writers: dict[int, tuple[str, int]] = {}
    counts = {"VALU": 0, "TRANS32": 0, "SALU": 0}
    settled = dict(counts)
    open_hint: tuple[Instruction, int] | None = None  # one with room for a second dependence
    time = 0
    for issue in issues([i for i in kernel.instructions if i.opcode is not _DELAY]):
        opcode = issue[0].opcode
        if opcode.unit is Unit.VALU:
            sources = [writers[n] for half in issue for r in half.reads() for n in r.locations() if n in writers]
            for pipe, depth in (("TRANS32", _TRANSCENDENTAL_DEPTH), ("VALU", _VALU_DEPTH), ("SALU", 1)):
                place = max([place for name, place in sources if name == pipe], default=0)
                if place > max(settled[pipe], counts[pipe] - depth):
                    settled[pipe] = place
                    name = "SALU_CYCLE_1" if pipe == "SALU" else f"{pipe}_DEP_{counts[pipe] - place + 1}"
                    if open_hint and time - open_hint[1] <= _LONGEST_SKIP:
                        skip = time - open_hint[1]
                        open_hint[0].modifiers["instskip"] = ("SAME", "NEXT")[skip] if skip < 2 else f"SKIP_{skip - 1}"
                        open_hint[0].modifiers["instid1"], open_hint = name, None
                    elif not output or output[-1].opcode is not _DELAY:
                        open_hint = issue[0].derive("s_delay_alu", []), time
                        open_hint[0].modifiers["instid0"] = name
                        output.append(open_hint[0])
        output += issue
        if opcode.unit is Unit.PSEUDO:
            continue
        time += 1
        counts["SALU"] += 1  # A scalar result is ready after any one instruction.
        written = [n for half in issue for result in half.results for n in result.locations()]
        if opcode.unit in (Unit.VALU, Unit.SALU):
            pipe = "SALU" if opcode.unit is Unit.SALU else "TRANS32" if opcode.rate in _TRANSCENDENTAL else "VALU"
            counts[pipe] += pipe != "SALU"
            writers.update(dict.fromkeys(written, (pipe, counts[pipe])))
        else:  # A memory instruction waits for VALU, and whatever follows a wait is long after.
            settled, open_hint = dict(counts), None
    kernel.instructions = output
