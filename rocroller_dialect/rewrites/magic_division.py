"""rocRoller's `getMagicDivisionParams` and `enableDivideBy`, on xDSL values."""

from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from ..core.datatypes import INTEGERS, SI32, UI32
from ..core.errors import Error
from ..core.operators import Level
from ..graph.expr import Expr, node, postorder
from ..graph.lift import Lifter, lift_launch
from ..graph.write import write_launch
from ..ops import OPERATIONS, KernelOp
from ..ops.places import place_of
from .engine import driver
from .fast_division import FAST_DIVISION
from .launch_time_sub_expressions import Arguments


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


def _surroundings(value: SSAValue) -> tuple[KernelOp | None, list[Block]]:
    """The kernel around a value, if any, and the blocks from there down to the value's own."""
    blocks: list[Block] = []
    owner: Operation | Block | None = value.owner
    while owner is not None and not isinstance(owner, KernelOp):
        if isinstance(owner, Block):
            blocks.insert(0, owner)
        owner = owner.parent_op() if isinstance(owner, Block) else owner.parent
    return owner, blocks


def _magic_constants(divisor: SSAValue) -> tuple[Expr, Expr, dict[Expr, SSAValue]]:
    """The multiplier and the shift, as kernel arguments where they can be, and the divisor's node with its value."""
    if not isinstance(divisor, SSAValue):
        raise Error(f"the divisor must be an xDSL value, not {type(divisor).__name__}")
    op, blocks = _surroundings(divisor)
    place = place_of(divisor.owner) if isinstance(divisor.owner, Operation) else None
    if op and blocks[0].parent is op.launch:
        raise Error("the divisor must be a value of the kernel's body, not of its launch region", place)
    kernel = lift_launch(op) if op else None
    lifter = Lifter(kernel)
    for block in blocks:
        lifter.block(block)
    d = lifter.value(divisor)
    if d.type not in INTEGERS or d.type.bits < 32:
        raise Error(f"the divisor must be a signed or unsigned integer of 32 or 64 bits, not {divisor.type}", place)
    if d.level > Level.LAUNCH:
        raise Error("the divisor must be known at launch", place)

    shift = node("magic_shift_and_sign", UI32, (d,)) if d.type.is_signed else node("magic_shifts", SI32, (d,))
    constants = [d.apply("magic_multiple"), shift]
    if d.level is Level.CONSTANT or kernel:
        # This folds, and spells a divisor that holds divisions as `rr-fast-division` will.
        constants = list(map(driver.Rewriter(FAST_DIVISION).rewrite, constants))
    if d.level is Level.LAUNCH and op and kernel:
        constants = list(map(Arguments(kernel).add, constants))
        write_launch(kernel, op, {})
    return constants[0], constants[1], {d: divisor}


def enable_divide_by(divisor: SSAValue) -> None:
    """Gives the kernel around a launch-time divisor the two arguments that divide by it. A constant needs none."""
    _magic_constants(divisor)


def get_magic_division_params(divisor: SSAValue) -> MagicDivisionParams:
    """Inserts the magic constants of a divisor after its definition.

    They are constants if it is one, else kernel arguments in a kernel, and else computed in place.
    """
    multiplier, shift, values = _magic_constants(divisor)
    t = multiplier.type
    if t.is_signed:
        terms = [multiplier, shift & (t.bits - 1), shift.reinterpret(SI32).extract(7, 1, t)]
    else:
        terms = [multiplier, shift, shift.convert(UI32) & 2**31]
    terms = list(map(driver.Rewriter(driver.RuleSet(), values).rewrite, terms))
    written = []
    for expr in postorder(terms, values):
        written.append(OPERATIONS[expr.op].of([values[arg] for arg in expr.args], expr.type, expr.attrs))
        values[expr] = written[-1].result
    assert isinstance(divisor.owner, Operation)
    Rewriter.insert_op(written, InsertPoint.after(divisor.owner))
    first, second, third = (values[term] for term in terms)
    return MagicDivisionParams(first, second, *((third, None) if t.is_signed else (None, third)))
