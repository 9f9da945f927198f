"""What is wrong with loops, branches and labels that were written by hand, if anything."""

from collections.abc import Iterator

from ...core.errors import Error
from ...core.targets import Target
from ..finish.labels import destination
from ..machine import ELSE, END_IF, IF, LABEL, LOOP, MARKERS, REPEAT, SGPR, Instruction, MachineKernel, Register
from ..nesting import Nest

_FOLLOWS = {REPEAT: LOOP, ELSE: IF, END_IF: ELSE}
"""For each marker that ends a body or an arm, the one that began it."""
_CONDITIONS = {LOOP: (0, 1), REPEAT: (1,), IF: (1,), ELSE: (0,), END_IF: (0,)}
"""How many conditions each marker may have."""

_Problem = tuple[Instruction, str]


def marker_complaints(marker: Instruction, target: Target) -> Iterator[str]:
    opcode, guard = marker.opcode, marker.guard
    if marker.tied or marker.flags or marker.modifiers.keys() - {"scc"} or (opcode is IF and marker.operands):
        yield "does not have its usual form"
    if (guard is not None) + marker.reads_scc not in _CONDITIONS[opcode]:
        yield "takes no condition" if opcode in (ELSE, END_IF) else "needs one condition: scc or a lane mask"
    if guard is not None and (guard.file, guard.width) != (SGPR, target.mask_words):
        yield "needs a lane mask as its condition"
    if len(marker.results) != (0 if opcode is ELSE else len(marker.operands)):
        yield "gives no results" if opcode is ELSE else "needs a result for each operand"
    if any(result.number is not None for result in marker.results):
        yield "gives only virtual registers"


def check_control_flow(kernel: MachineKernel) -> None:
    code = kernel.instructions
    for check in (_brackets, _carried_values, _labels):
        for instruction, problem in check(code):
            raise Error(f"rrgpu.{instruction.opcode} {problem}", instruction.place)


def misfiled_markers(kernel: MachineKernel) -> set[Instruction]:
    """Those that pass a vector register where a scalar one is carried."""
    return {
        marker
        for marker, construct in Nest(kernel.instructions).of.items()
        for operand, result in zip(marker.operands, construct.results)
        if isinstance(operand, Register) and result.file is SGPR and operand.file is not SGPR
    }


def _brackets(code: list[Instruction]) -> Iterator[_Problem]:
    """The markers must nest, and no value may be read beyond the body or arm that made it."""
    opened: list[Instruction] = []
    visible: list[set[Register]] = [set()]
    for instruction in code:
        opcode = instruction.opcode
        if any(all(register.whole not in values for values in visible) for register in instruction.reads()):
            yield instruction, "reads a value that is not defined here; only a result leaves a loop or an arm"
        if opcode in _FOLLOWS:
            if not opened or opened.pop().opcode is not _FOLLOWS[opcode]:
                yield instruction, f"has no rrgpu.{_FOLLOWS[opcode]} before it"
            visible.pop()
        if opcode in _FOLLOWS.values():
            opened.append(instruction)
            visible.append(set())
        visible[-1].update(instruction.results)
    for marker in opened:
        yield marker, "is never closed"


def _carried_values(code: list[Instruction]) -> Iterator[_Problem]:
    for construct in Nest(code).constructs:
        shapes = [(result.file, result.width) for result in construct.results]
        for marker in construct.markers[0 if construct.is_loop else 1 :]:
            if len(marker.operands) != len(shapes):
                yield marker, f"passes {len(marker.operands)} values, but there are {len(shapes)} results"
            if marker.results and [(result.file, result.width) for result in marker.results] != shapes:
                yield marker, "needs the same registers as the results have"
            if any(isinstance(o, Register) and o.width != width for o, (_, width) in zip(marker.operands, shapes)):
                yield marker, "needs each operand as wide as its result"


def _labels(code: list[Instruction]) -> Iterator[_Problem]:
    labels: set[int] = set()
    is_allocated = all(result.number is not None for instruction in code for result in instruction.results)
    has_markers = any(instruction.opcode in MARKERS for instruction in code)
    for label in (instruction for instruction in code if instruction.opcode is LABEL):
        if has_markers or not is_allocated:
            yield label, "needs allocated code; until then, write rrgpu.loop or rrgpu.if"
        if label.number("id") in labels:
            yield label, "repeats an id"
        labels.add(label.number("id"))
    for instruction in code:
        if (number := destination(instruction)) is not None and number not in labels:
            yield instruction, f"goes to label {number}, which is not there"
