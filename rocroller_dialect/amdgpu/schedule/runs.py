"""Cuts a kernel at its markers, into runs that can each be scheduled as if they were all there is.

Stand-ins close a run off: a `live_in` for each value that comes from outside, and in the marker's place a
`live_out` of each value that is needed afterwards.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...core.targets import Target
from ..machine import LIVE_IN, LIVE_OUT, MARKERS, TUPLE, VGPR, Instruction, MachineKernel, Operand, Register
from ..nesting import Nest

Successors = dict[Instruction, set[Register]]
"""The instructions that compute a loop's yields, each with the words of parameters whose place its result takes."""


@dataclass(eq=False)
class Run:
    target: Target
    instructions: list[Instruction]
    vgpr_budget: int
    """What is left beside the values that only pass through."""
    ends_kernel: bool
    """Whether nothing follows, so that `exec` may be left narrowed."""
    marker: Instruction | None = None
    passing_vgprs: int = 0
    is_in_loop: bool = False
    inputs: set[Instruction] = field(default_factory=set)
    successors: Successors = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)

    def opened(self) -> list[Instruction]:
        """Its instructions without the stand-ins."""
        code = [instruction for instruction in self.instructions if instruction not in self.inputs]
        if self.marker is not None:
            assert code[-1].opcode is LIVE_OUT
            self.marker.comments = code.pop().comments + self.marker.comments
            code.append(self.marker)
        return code


def runs(kernel: MachineKernel) -> Iterator[Run]:
    code, nest = kernel.instructions, Nest(kernel.instructions)
    is_whole = kernel.surroundings is None
    if not nest.constructs:
        yield Run(kernel.target, code, kernel.vgpr_budget, ends_kernel=is_whole)
        return
    ranges, successors = nest.live_ranges(), find_successors(nest)
    pressure = nest.pressure(ranges, VGPR)
    start = 0
    for end in [*(position for position, instruction in enumerate(code) if instruction.opcode in MARKERS), len(code)]:
        body, marker = code[start:end], code[end] if end < len(code) else None
        read = dict.fromkeys(
            register.whole for instruction in code[start : end + 1] for register in instruction.reads()
        )
        inputs = [register for register in read if ranges[register].start < start]
        passing = (pressure[start - 1] if start else 0) - sum(r.width for r in inputs if r.file is VGPR)
        stand_ins = [Instruction(LIVE_IN, [register], []) for register in inputs]
        run = Run(kernel.target, stand_ins + body, kernel.vgpr_budget - passing, is_whole and not marker, marker)
        run.passing_vgprs, run.is_in_loop = passing, nest.weight(end) > 1
        run.inputs, run.successors = set(stand_ins), {i: successors[i] for i in body if i in successors}
        if marker is not None:
            values = [result for instruction in run.instructions for result in instruction.results]
            outputs: list[Operand] = [value for value in values if ranges[value].end >= end]
            run.instructions.append(Instruction(LIVE_OUT, [], outputs, dict(marker.modifiers), place=marker.place))
        yield run
        start = end + 1


def find_successors(nest: Nest) -> Successors:
    definers = {result: instruction for instruction in nest.code for result in instruction.results}

    def origin(word: Operand) -> Instruction | None:
        while isinstance(word, Register) and definers[word.whole].opcode is TUPLE:
            word = definers[word.whole].operand_words()[word.start]
        return definers[word.whole] if isinstance(word, Register) else None

    successors: Successors = defaultdict(set)
    for loop in nest.constructs:
        for param, yielded in zip(loop.markers[0].results, loop.markers[1].operands):
            for old, new in zip(param.words(), yielded.words() if isinstance(yielded, Register) else ()):
                if definer := origin(new):
                    successors[definer].add(old)
    return successors
