"""Takes out of loops the moves that selection and legalising put there. The optimiser has seen to all other work.

loop                                %c = s_mov_b32 0x12345
    %c = s_mov_b32 0x12345     =>   loop
    %y = v_mul_lo_u32 %x, %c            %y = v_mul_lo_u32 %x, %c
"""

from collections import Counter, defaultdict
from collections.abc import Hashable

from ..isa.opcodes import OPCODES
from ..machine import SGPR, TUPLE, VGPR, File, Instruction, MachineKernel, Register
from ..nesting import Construct, Nest

_SHUFFLE_ADDRESS = OPCODES["v_lshlrev_b32"]
_MOVES = frozenset({TUPLE, _SHUFFLE_ADDRESS, *(OPCODES[f"{file}_mov_b{bits}"] for file in "sv" for bits in (32, 64))})


def hoist_moves(kernel: MachineKernel) -> None:
    nest = Nest(kernel.instructions)
    if not any(construct.is_loop for construct in nest.constructs):
        return
    # What is hoisted keeps its registers throughout the loop.
    room = {SGPR: kernel.target.sgprs // 3, VGPR: kernel.vgpr_budget // 16}
    if kernel.surroundings is not None:
        room[SGPR] = len(kernel.surroundings.free[SGPR]) // 8
    taken: Counter[tuple[Construct, File]] = Counter()
    overwritten = _overwritten(kernel.instructions)
    hoisted: defaultdict[Instruction, dict[Hashable, Instruction]] = defaultdict(dict)  # by the loop's marker
    defined: dict[Register, int] = {}
    replaced: dict[Register, Register] = {}
    staying = []
    for position, instruction in enumerate(kernel.instructions):
        instruction.replace_reads(replaced)
        defined.update(dict.fromkeys(instruction.results, position))
        loop = None
        if _is_plain_move(instruction) and instruction.results[0] not in overwritten:
            loop = nest.outermost_loop(max((defined[r.whole] for r in instruction.reads()), default=-1), position)
        if loop is None:
            staying.append(instruction)
            continue
        [result], before_loop = instruction.results, hoisted[loop.markers[0]]
        key = (instruction.opcode, result.file, *instruction.operands)
        if key in before_loop:
            replaced[result] = before_loop[key].results[0]
            before_loop[key].comments += instruction.comments
        elif taken[loop, result.file] + result.width <= room[result.file]:
            taken[loop, result.file] += result.width
            before_loop[key], defined[result] = instruction, loop.opening - 1
        else:
            staying.append(instruction)
    kernel.instructions = [each for stayer in staying for each in (*hoisted.get(stayer, {}).values(), stayer)]


def _is_plain_move(instruction: Instruction) -> bool:
    if instruction.opcode not in _MOVES or instruction.results[0].number is not None:
        return False
    return not (instruction.modifiers or instruction.flags or instruction.tied or instruction.reads_exec)


def _overwritten(code: list[Instruction]) -> set[Register]:
    """The values whose registers an instruction takes over, so that each trip needs them anew."""
    overwritten: set[Register] = set()
    for instruction in reversed(code):
        if instruction.tied and isinstance(old := instruction.operands[-1], Register):
            overwritten.add(old.whole)
        elif instruction.opcode is TUPLE and instruction.results[0] in overwritten:
            overwritten.update(part.whole for part in instruction.reads())
    return overwritten
