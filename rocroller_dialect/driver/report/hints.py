"""Compiles a kernel again with one more promise or option at a time, and says what each would save."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from ...amdgpu.isa.opcodes import OPCODES, Unit
from ...amdgpu.machine import Instruction, MachineKernel, issues
from ...amdgpu.passes import finished_kernels
from ...core.datatypes import Kind
from ...core.errors import Error
from ...core.facts import Interval
from ...core.targets import Feature
from ...graph.body import LARGEST_GRID
from ...graph.lift import lift_kernel
from ...graph.nodes import CommandArg
from ...ops import CommandArgOp, KernelOp
from ..compile import CompilePass
from .wording import counted

_MOST_WORK = 20_000
"""Each hint compiles the kernel again. They stop when that has taken this many operations or instructions."""
_TRIED_RANGE = (1, 65536)
_TRIED_GRID = (65536, 65536, 65536)

_Change = Callable[[KernelOp], None]


class _Trial(NamedTuple):
    advice: str
    compiler: CompilePass
    change: _Change | None = None


def compile_copy(op: KernelOp, compiler: CompilePass, change: _Change | None = None) -> tuple[KernelOp, MachineKernel]:
    copy = op.clone()
    if change is not None:
        change(copy)
    module = ModuleOp([copy])
    compiler.apply(Context(), module)
    return copy, finished_kernels(module)[0]


def issue_cycles(kernel: MachineKernel) -> Iterator[tuple[Instruction, int]]:
    """The modelled issue cycles of each instruction or pair. Hints to the hardware cost none."""
    for instruction, *_ in issues(kernel.instructions):
        opcode = instruction.opcode
        if opcode.mnemonic == "s_nop":
            assert isinstance(instruction.operands[0], int)
            yield instruction, instruction.operands[0] + 1
        elif opcode.unit is not Unit.PSEUDO and opcode.mnemonic != "s_delay_alu":
            yield instruction, opcode.cycles(kernel.target)
    yield Instruction(OPCODES["s_endpgm"], [], []), 1


def _cycles(kernel: MachineKernel) -> int:
    return sum(cycles for _, cycles in issue_cycles(kernel))


def hints(op: KernelOp, compiler: CompilePass, kernel: MachineKernel) -> Iterator[str]:
    trials = list(_trials(op, compiler, kernel))
    affordable = trials[: _MOST_WORK // max(sum(1 for _ in op.walk()), len(kernel.instructions))]
    before = _cycles(kernel)
    savings = []
    for advice, trial_compiler, change in affordable:
        try:
            savings.append((before - _cycles(compile_copy(op, trial_compiler, change)[1]), advice))
        except Error:  # Such as a promise that leaves too few registers.
            continue
    useful = sorted((saving for saving in savings if saving[0] > 0), key=lambda saving: -saving[0])
    tried = f"{len(affordable)} of {len(trials)} changes tried, each alone"
    yield f"hints ({tried}):" if useful else f"no hints ({tried})"
    yield from (f"  {advice} would save {counted(saved, 'cycle')}" for saved, advice in useful)


def _trials(op: KernelOp, compiler: CompilePass, kernel: MachineKernel) -> Iterator[_Trial]:
    launch = lift_kernel(op).kernel
    assert launch is not None
    arguments = [argument for argument in launch.signature.values() if isinstance(argument, CommandArg)]
    if not compiler.hoist:
        yield _Trial("hoisting", replace(compiler, hoist=True))
    if not compiler.preload and kernel.target.has(Feature.KERNARG_PRELOAD):
        yield _Trial("kernarg preload", replace(compiler, preload=True))
    is_unbounded = op.max_workgroups == (LARGEST_GRID,) * 3
    if is_unbounded:
        yield _Trial(f"max_workgroups {list(_TRIED_GRID)}", compiler, _bound_grid)
    pointers = [argument for argument in arguments if argument.type.is_pointer and not argument.noalias]
    if len(pointers) > 1:
        yield _Trial("noalias on every pointer", compiler, partial(_promise, pointers, noalias=True))
    integers = [argument for argument in arguments if argument.type.kind in Kind.INT and argument.type.bits >= 32]
    unranged = [argument for argument in integers if argument.range is None and argument.multiple_of <= _TRIED_RANGE[1]]
    if len(unranged) + is_unbounded > 1:

        def bound_all(copy: KernelOp) -> None:
            _promise(unranged, copy, bounds=_TRIED_RANGE)
            if is_unbounded:
                _bound_grid(copy)

        what = "every integer that has none" + " and on the grid" * is_unbounded
        yield _Trial(f"a range such as {list(_TRIED_RANGE)} on {what}", compiler, bound_all)
    for argument in unranged:
        advice = f"a range such as {list(_TRIED_RANGE)} on {argument.name!r}"
        yield _Trial(advice, compiler, partial(_promise, [argument], bounds=_TRIED_RANGE))
    for argument in integers:
        if argument.multiple_of == 1 and argument.high - argument.low >= 4:
            yield _Trial(f"multiple_of 4 on {argument.name!r}", compiler, partial(_promise, [argument], multiple_of=4))


def _promise(
    arguments: list[CommandArg],
    op: KernelOp,
    bounds: Interval | None = None,
    multiple_of: int | None = None,
    noalias: bool = False,
) -> None:
    """Adds to what these arguments promise already."""
    by_name = {argument.name: argument for argument in arguments}
    for declaration in op.expressions():
        if isinstance(declaration, CommandArgOp) and (old := by_name.get(declaration.key)):
            promises = old.name, bounds or old.range, multiple_of or old.multiple_of, noalias or old.noalias
            declaration.properties = CommandArgOp.of((), old.type, promises).properties


def _bound_grid(op: KernelOp) -> None:
    op.properties = KernelOp.of(op.sym_name, op.workgroup_size, _TRIED_GRID).properties
