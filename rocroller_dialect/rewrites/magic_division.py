"""rocRoller's `getMagicDivisionParams` and `enableDivideBy`, on xDSL values."""

from typing import NamedTuple

from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.rewriter import InsertPoint

from ..core.datatypes import INTEGERS, SI32, UI32
from ..core.errors import Error
from ..core.operators import Level
from ..graph.expr import Expr, node
from ..ops.places import place_of
from .engine.driver import Rewriter, RuleSet
from .engine.view import View, is_on_host, kernel_around
from .fast_division import FAST_DIVISION
from .kernel_arguments import Arguments, write_arguments


class MagicDivisionParams(NamedTuple):
    """The terms of the formulas that divide by a value of the type `T`."""

    multiplier: SSAValue
    """Has the type `T`."""
    shift: SSAValue
    """An `si32` if `T` is unsigned, and a `ui32` if it is signed."""
    sign: SSAValue | None
    """If `T` is signed: -1 for a negative divisor, else 0."""
    marker: SSAValue | None
    """If `T` is unsigned: a `ui32` that is 0 unless the divisor is 1, where the quotient is the dividend."""


def _defining_operation(divisor: SSAValue) -> Operation:
    if not isinstance(divisor, SSAValue):
        raise Error(f"the divisor must be an xDSL value, not {type(divisor).__name__}")
    if not isinstance(op := divisor.owner, Operation):
        raise Error("the divisor must be known at launch", place_of(op.parent_op()))
    if is_on_host(op):
        raise Error("the divisor must be a value of the kernel's body, not of its launch region", place_of(op))
    return op


def _magic_constants(divisor: SSAValue, rewriter: PatternRewriter) -> list[Expr]:
    """The multiplier and the shift, as kernel arguments where they can be."""
    op, view = _defining_operation(divisor), View.of(rewriter)
    d, kernel, place = view.node(divisor), kernel_around(op), place_of(op)
    if d.type not in INTEGERS or d.type.bits < 32:
        raise Error(f"the divisor must be a signed or unsigned integer of 32 or 64 bits, not {divisor.type}", place)
    if d.level > Level.LAUNCH:
        raise Error("the divisor must be known at launch", place)

    shift = node("magic_shift_and_sign", UI32, (d,)) if d.type.is_signed else node("magic_shifts", SI32, (d,))
    constants = [d.apply("magic_multiple"), shift]
    if d.level is Level.CONSTANT or kernel:
        # This folds, and spells a divisor that holds divisions as `rr-fast-division` will.
        constants = list(map(Rewriter(FAST_DIVISION).rewrite, constants))
    if d.level is Level.LAUNCH and kernel:
        launch = view.launch(kernel)
        constants = list(map(Arguments(launch).add, constants))
        write_arguments(kernel, launch, rewriter)
    return constants


def enable_divide_by(divisor: SSAValue) -> None:
    """Gives the kernel around a launch-time divisor the two arguments that divide by it. A constant needs none."""
    _magic_constants(divisor, PatternRewriter(_defining_operation(divisor)))


def get_magic_division_params(divisor: SSAValue) -> MagicDivisionParams:
    """Inserts the magic constants of a divisor after its definition.

    They are constants if it is one, else kernel arguments in a kernel, and else computed in place.
    """
    op = _defining_operation(divisor)
    rewriter = PatternRewriter(op)
    multiplier, shift = _magic_constants(divisor, rewriter)
    t = multiplier.type
    if t.is_signed:
        terms = [multiplier, shift & (t.bits - 1), shift.reinterpret(SI32).extract(7, 1, t)]
    else:
        terms = [multiplier, shift, shift.convert(UI32) & 2**31]
    view, point = View.of(rewriter), InsertPoint.after(op)
    folder = Rewriter(RuleSet(), fixed={view.node(divisor)})
    first, second, third = (view.write(folder.rewrite(term), rewriter, point, op) for term in terms)
    return MagicDivisionParams(first, second, *((third, None) if t.is_signed else (None, third)))
