"""rocRoller's `FastArithmetic`: a list of transformations that callers may read, change and run."""

from collections.abc import Iterable
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ..ops.parsing import new_context
from .combine_shifts import CombineShifts
from .convert_propagation import ConvertPropagation
from .engine.base import find_pass
from .fast_division import FastDivision
from .fast_multiplication import FastMultiplication
from .fuse_associative import FuseAssociative
from .fuse_ternary import FuseTernary
from .launch_time_sub_expressions import LaunchTimeSubExpressions
from .lower_bitfield_combine import LowerBitfieldCombine
from .lower_exponential import LowerExponential
from .lower_unsigned_arithmetic_shift_r import LowerUnsignedArithmeticShiftR
from .simplify import Simplify
from .split_bitfield_combine import SplitBitfieldCombine


def get_transforms() -> list[ModulePass]:
    """A new list of the passes of `rr-fast-arithmetic`, in order."""
    return [
        SplitBitfieldCombine(),
        LowerBitfieldCombine(),
        FastDivision(),  # Before narrowing, which would change a divisor and so hide its magic arguments.
        ConvertPropagation(),
        Simplify(),
        LowerExponential(),
        FastMultiplication(shift_add=False),
        LowerUnsignedArithmeticShiftR(),
        FuseAssociative(),
        CombineShifts(),
        FuseAssociative(),  # Merges the new masks with their neighbours.
        Simplify(),
        FuseTernary(),
        FastMultiplication(),
        LaunchTimeSubExpressions(),
        ConvertPropagation(),
        Simplify(),
    ]


def apply_transforms(module: ModuleOp, transforms: Iterable[ModulePass | str]) -> None:
    """Runs each once, in order and in place. A string names a transformation, with or without its `rr-`."""
    context = new_context()
    for step in [given if isinstance(given, ModulePass) else find_pass(given)() for given in transforms]:
        step.apply(context, module)


@dataclass(frozen=True)
class FastArithmetic(ModulePass):
    """Lowers bit fields, division and `exp`, narrows, merges shifts and constants, fuses, and hoists.

    It runs the list of `get_transforms()` once. `transforms=simplify,fast-division` runs another list instead.
    """

    name = "rr-fast-arithmetic"

    transforms: tuple[str, ...] | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        apply_transforms(op, get_transforms() if self.transforms is None else self.transforms)
