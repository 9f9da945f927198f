"""gfx12's `s_delay_alu`, which is only a hint."""

from ...core.costs import Rate
from ...core.targets import Feature
from ..isa.opcodes import OPCODES, Unit
from ..machine import LABEL, Instruction, MachineKernel, issues

_DELAY = OPCODES["s_delay_alu"]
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
        if opcode is LABEL:  # What came before depends on the path.
            settled, open_hint = dict(counts), None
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
