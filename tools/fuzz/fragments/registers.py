"""Chooses a fragment's inputs and results, and the registers of each."""

from collections.abc import Mapping
from random import Random

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from rocroller_dialect.amdgpu.isa.syntax import register_name
from rocroller_dialect.amdgpu.machine import SGPR, VGPR, File, Register
from rocroller_dialect.core.datatypes import I1, UI32
from rocroller_dialect.core.operators import FOLDABLE
from rocroller_dialect.core.targets import Target
from rocroller_dialect.ops import (
    CommandArgOp,
    ConstantOp,
    ConvertOp,
    ExpressionOp,
    KernelOp,
    LoadOp,
    StoreOp,
    WorkgroupIdOp,
    WorkitemIdOp,
)

from ..case import Pasting, argument_name

MARK = "register"
REGISTERS = 64
"""Of each file, those below this are the fragment's or bystanders."""
_MOST_TAKEN = 24
"""Words of a file, for inputs and results."""
_MAY_BE_UNDEFINED = ("div", "rem", "assume")


def mark_of(op: Operation) -> str | None:
    mark = op.attributes.get(MARK)
    return mark.data if isinstance(mark, StringAttr) else None


def result_of(store: StoreOp) -> SSAValue:
    """The value that a marked store stands for. A truth value was stored as a number."""
    source = store.value.owner
    is_truth = isinstance(source, ConvertOp) and source.types[0] is I1 and not mark_of(source)
    return source.operands[0] if is_truth and isinstance(source, Operation) else store.value


def choose_registers(
    kernel: KernelOp, settings: Mapping[str, str], active: int, target: Target, rng: Random
) -> Pasting:
    """Marks the kernel's operations."""
    chooser = _Chooser(settings, active, target, rng)
    kernarg = chooser.take(SGPR, 2, aligned=True) if rng.random() < 0.7 else None
    for op in [op for op in kernel.walk() if isinstance(op, WorkitemIdOp | WorkgroupIdOp)]:
        Rewriter.insert_op(first := op.clone(), InsertPoint.at_start(kernel.body.block))
        Rewriter.replace_op(op, [], first.results)
    for op in kernel.body.block.ops:
        if isinstance(op, StoreOp):
            chooser.consider_result(op)
        elif isinstance(op, ExpressionOp) and op.results:
            chooser.consider_input(op)
    return Pasting(active, chooser.free(), kernarg)


class _Chooser:
    def __init__(self, settings: Mapping[str, str], active: int, target: Target, rng: Random) -> None:
        self._settings, self._active, self._target, self._rng = settings, active, target, rng
        self._taken: dict[File, set[int]] = {SGPR: set(), VGPR: set()}
        self._has_vcc = False
        self._steady: set[SSAValue] = set()
        """The values that are exact, defined, and the same for both copies."""
        self._uniform: set[SSAValue] = set()
        """The values that the compiler can tell to be uniform."""

    def take(self, file: File, width: int, aligned: bool = False) -> str | None:
        """Some registers that nothing has yet. Callers need not align their values, but mostly do."""
        step = min(width & -width, 4) if aligned or self._rng.random() < 0.85 else 1
        firsts = range(0, self._rng.choice((_MOST_TAKEN, REGISTERS)) - width + 1, step)
        firsts_left = [n for n in firsts if self._taken[file].isdisjoint(range(n, n + width))]
        if not firsts_left:
            return None
        first = self._rng.choice(firsts_left)
        self._taken[file].update(range(first, first + width))
        return register_name(Register(file, width, first))

    def free(self) -> tuple[str, ...]:
        """Runs of four, so that tuples fit; sometimes few."""
        share, names = self._rng.choice((0.5, 0.8, 0.9)), []
        for file, taken in self._taken.items():
            for first in range(0, REGISTERS, 4):
                run = [n for n in range(first, first + 4) if n not in taken]
                if self._rng.random() < share:
                    names += [f"{file}[{first}:{first + 3}]"] if len(run) == 4 else [f"{file}{n}" for n in run]
        return tuple(names)

    def consider_input(self, op: ExpressionOp) -> None:
        is_steady = self._is_steady(op)
        if is_steady:
            self._steady.add(op.result)
        name = self._input_register(op) if is_steady else None
        if name:
            op.attributes[MARK] = StringAttr(name)
            is_uniform = name.startswith("s") and op.type is not I1
        else:
            follows_operands = op.OPERATOR.name in FOLDABLE or isinstance(op, ConstantOp | CommandArgOp | LoadOp)
            is_uniform = follows_operands and self._uniform.issuperset(op.operands)
        if is_uniform:
            self._uniform.add(op.result)

    def _is_steady(self, op: ExpressionOp) -> bool:
        if not self._steady.issuperset(op.operands) or (op.type.bits % 8 and op.type is not I1):
            return False
        if isinstance(op, LoadOp):
            return self._is_read_only(op.pointer)
        is_exact = op.OPERATOR.name in FOLDABLE and all(t.is_integer for t in (op.type, *op.types))
        return not op.operands or (is_exact and op.OPERATOR.name not in _MAY_BE_UNDEFINED)

    def _is_read_only(self, pointer: SSAValue) -> bool:
        if not isinstance(pointer.owner, CommandArgOp):
            return False
        name = argument_name(pointer.owner)
        is_shared = self._settings[name].startswith("same:") or f"same:{name}" in self._settings.values()
        return not is_shared and all(isinstance(use.operation, LoadOp) for use in pointer.uses)

    def _input_register(self, op: ExpressionOp) -> str | None:
        t, chance = op.type, self._rng.random
        if isinstance(op, WorkgroupIdOp):
            return self.take(SGPR, 1)
        if isinstance(op, WorkitemIdOp):  # With no register it becomes the lane's id.
            return None if op.axis.data == "x" and chance() < 0.4 else self.take(VGPR, 1)
        if name := self._exec(op):
            return name
        if t is I1 and not isinstance(op, ConstantOp) and chance() < 0.7:
            return self._mask()
        if isinstance(op, CommandArgOp | LoadOp) and t is not I1 and chance() < 0.5:
            file = SGPR if isinstance(op, CommandArgOp) and chance() < 0.85 else VGPR
            return self._take_if_room(file, t.words)
        return None

    def _exec(self, op: ExpressionOp) -> str | None:
        """An argument may be read from `exec` if it happens to have that value."""
        setting = self._settings[argument_name(op)] if isinstance(op, CommandArgOp) else None
        if op.type is UI32 and setting == str(self._active & UI32.max):
            return "exec_lo"
        return self._whole("exec") if op.type is I1 and setting == "1" and self._rng.random() < 0.7 else None

    def _whole(self, stem: str) -> str:
        return stem if self._target.wave_size == 64 else f"{stem}_lo"

    def _mask(self) -> str | None:
        if self._has_vcc or self._rng.random() < 0.5:
            return self._take_if_room(SGPR, self._target.mask_words)
        self._has_vcc = True
        return self._whole("vcc")

    def _take_if_room(self, file: File, width: int) -> str | None:
        return self.take(file, width) if len(self._taken[file]) + width <= _MOST_TAKEN else None

    def consider_result(self, store: StoreOp) -> None:
        """The value of a store that has a condition may be undefined where that is false."""
        value, t = result_of(store), store.types[0]
        is_output = all(isinstance(use.operation, StoreOp) for use in store.pointer.uses)
        if store.condition is not None or not is_output or self._rng.random() < 0.3:
            return
        if value is not store.value:
            file, width = self._rng.choice(((SGPR, self._target.mask_words), (VGPR, 1)))
        else:
            file, width = SGPR if value in self._uniform and self._rng.random() < 0.7 else VGPR, t.words
        if name := self._take_if_room(file, width):
            store.attributes[MARK] = StringAttr(name)
