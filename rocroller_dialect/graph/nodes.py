"""The kinds of node that have more to say than an operator and operands, with a name for each part.

`node` picks the class by the operator, so `isinstance(expr, Load)` and `case Compare(predicate="eq")` both work.
"""

from typing import Any, Generic, TypeVar

from ..core.datatypes import VOID
from ..core.facts import Facts, Interval, anything, facts_from, transfer
from ..core.operators import Level
from .expr import TRUE, Expr, constant, node
from .scopes import Anchor

_T = TypeVar("_T")
_LAST_LDS_ADDRESS = 2**30
"""Far beyond any real one. A range may end up in an `assume`, and the evaluator sets allocations wide apart."""


class Attribute(Generic[_T]):
    """Names one of a node's `attrs`."""

    def __init__(self, position: int) -> None:
        self._position = position

    def __get__(self, expr: Expr, _: object = None) -> _T:
        value: _T = expr.attrs[self._position]
        return value


class Operand:
    """Names one of a node's `args`."""

    def __init__(self, position: int) -> None:
        self._position = position

    def __get__(self, expr: Expr, _: object = None) -> Expr:
        return expr.args[self._position]


class CommandArg(Expr, ops="command_arg"):
    name = Attribute[str](0)
    range = Attribute[Interval | None](1)
    multiple_of = Attribute[int](2)
    noalias = Attribute[bool](3)

    def own_facts(self) -> Facts:
        low, high = self.range or (self.type.min, self.type.max)
        step = self.multiple_of
        multiples = (-(-low // step) * step, high // step * step)
        return facts_from(self.type.bits, multiples, zeros=(step & -step) - 1)


class KernelArgument(Expr):
    """A read of what the host has computed."""

    definition = Attribute[Expr | None](1)
    """None outside a kernel, where nothing defines it."""

    @property
    def inputs(self) -> tuple[Expr, ...]:
        return () if self.definition is None else (self.definition,)

    def own_facts(self) -> Facts:
        return anything(self.type.bits) if self.definition is None else self.definition.facts


class KernelArg(KernelArgument, ops="kernel_arg"):
    name = Attribute[str](0)


class LoadKernarg(KernelArgument, ops="load_kernarg"):
    offset = Attribute[int](0)


class Id(Expr):
    axis = Attribute[str](0)
    count = Attribute[int](1)
    """How many ids there are at most."""

    @property
    def dimension(self) -> int:
        return "xyz".index(self.axis)

    def own_facts(self) -> Facts:
        return facts_from(self.type.bits, (0, self.count - 1))


class WorkitemId(Id, ops="workitem_id"):
    pass


class WorkgroupId(Id, ops="workgroup_id"):
    pass


class LaneId(Expr, ops="lane_id"):
    def own_facts(self) -> Facts:
        return facts_from(self.type.bits, (0, 63))


class WaveSize(Expr, ops="wave_size"):
    def own_facts(self) -> Facts:
        return facts_from(self.type.bits, (32, 64), zeros=31)


class InRegister(Expr, ops="register"):
    register = Attribute[str](0)
    range = Attribute[Interval | None](1)

    def own_level(self) -> Level:
        # A truth value in SGPRs is a mask, with a bit for each lane.
        is_per_lane = self.register.startswith(("v", "a")) or self.type.bits == 1
        return Level.LANE if is_per_lane else Level.UNIFORM

    def own_facts(self) -> Facts:
        return facts_from(self.type.bits, self.range) if self.range else anything(self.type.bits)


class Unknown(Expr):
    """A value that something else supplies, and that may be undefined."""

    def own_totality(self) -> bool:
        return False


class PositionalArg(Unknown, ops="positional_arg"):
    index = Attribute[int](0)


class DataflowTag(Unknown, ops="dataflow_tag"):
    tag = Attribute[int](0)


class ForeignValue(Unknown, ops="value"):
    """An SSA value that `rrexpr` did not define. Its anchor is the place from which on it exists."""

    ssa_value = Attribute[Any](0)
    anchor: Anchor


class Anchored(Expr):
    anchor: Anchor


class Foreign(Anchored, ops="foreign"):
    """An operation of another dialect. Its operands are those of our values that it uses, in its regions too."""

    operation = Attribute[Any](0)
    ssa_operands = Attribute[tuple[Any, ...]](1)


class DefineTag(Anchored, ops="define_tag"):
    tag = Attribute[int](0)
    bound = Operand(0)


class DefineArg(Anchored, ops="define_arg"):
    name = Attribute[str](0)
    offset = Attribute[int | None](1)
    definition = Operand(0)


class Compare(Expr, ops="cmp"):
    predicate = Attribute[str](0)
    lhs, rhs = Operand(0), Operand(1)


class Select(Expr, ops="select"):
    condition, then, otherwise = Operand(0), Operand(1), Operand(2)


class Division(Expr, ops="div rem"):
    dividend, divisor = Operand(0), Operand(1)

    def own_totality(self) -> bool:
        may_be_by_zero = self.type.scalar.is_integer and (self.type.is_vector or self.divisor.facts.umin == 0)
        return super().own_totality() and not may_be_by_zero


class Remainder(Expr, ops="remainder"):
    """An unsigned `rem` that knows its quotient. It exists only until regrouping."""

    dividend, divisor, quotient = Operand(0), Operand(1), Operand(2)

    def own_facts(self) -> Facts:
        return transfer("rem", self.type, (self.dividend.facts, self.divisor.facts), (self.type, self.type), ())


class Unary(Expr):
    source = Operand(0)


class Assume(Unary, ops="assume"):
    bounds = Attribute[Interval](0)

    def own_totality(self) -> bool:
        return False


class Convert(Unary, ops="convert"):
    saturate = Attribute[bool](0)


class ScaledConvert(Expr, ops="scaled_convert"):
    source, scale = Operand(0), Operand(1)
    saturate = Attribute[bool](0)


class Extract(Unary, ops="bitfield_extract"):
    offset, width = Attribute[int](0), Attribute[int](1)


class Combine(Expr, ops="bitfield_combine"):
    source, destination = Operand(0), Operand(1)
    src_offset, dst_offset, width = Attribute[int](0), Attribute[int](1), Attribute[int](2)


class Element(Unary, ops="element"):
    index = Attribute[int](0)


class ToScalar(Unary, ops="to_scalar"):
    def own_level(self) -> Level:
        """Within a region it is anchored, and so cannot go to the host."""
        return Level.UNIFORM if self.anchor else min(self.source.level, Level.UNIFORM)

    def own_facts(self) -> Facts:
        return self.source.facts


class Shuffle(Unary, ops="shuffle"):
    lane = Operand(1)

    def own_facts(self) -> Facts:
        return self.source.facts


class Reduction(Unary, ops="wave_reduce workgroup_reduce"):
    combiner = Attribute[str](0)

    def own_level(self) -> Level:
        return Level.UNIFORM

    def own_facts(self) -> Facts:
        return anything(self.type.bits) if self.combiner == "add" else self.source.facts


class MatrixMultiply(Expr, ops="matrix_multiply scaled_matrix_multiply"):
    shape = Attribute[tuple[int, int, int]](0)


class AllocLds(Expr, ops="alloc_lds"):
    count = Attribute[int](0)
    promised_alignment = Attribute[int](1)
    number = Attribute[int](2)
    """Tells the allocations of a kernel apart."""

    @property
    def size(self) -> int:
        return self.count * self.type.inner.size

    @property
    def alignment(self) -> int:
        element = self.type.inner.size
        return max(self.promised_alignment, element & -element)

    def own_facts(self) -> Facts:
        return facts_from(self.type.bits, (0, _LAST_LDS_ADDRESS), zeros=self.alignment - 1)


class Barrier(Anchored, ops="barrier"):
    lds_only = Attribute[bool](0)


class Access(Anchored):
    """Touches `pointer[index]` in the lanes where `condition` holds. A node has all the operands of its form."""

    pointer, index, condition = Operand(-3), Operand(-2), Operand(-1)

    @property
    def data(self) -> tuple[Expr, ...]:
        """The operands that go to memory, or are compared with it."""
        return self.args[:-3]

    def at(self, pointer: Expr, index: Expr) -> Expr:
        """The same access to another place."""
        return self.with_args((*self.data, pointer, index, *self.args[len(self.data) + 2 :]))

    def under(self, condition: Expr) -> Expr:
        """The same access, with another condition."""
        return self.with_args((*self.data, self.pointer, self.index, condition, *self.args[len(self.data) + 3 :]))


class Load(Access, ops="load"):
    pointer, index, condition, otherwise = Operand(0), Operand(1), Operand(2), Operand(3)
    nontemporal = Attribute[bool](0)

    @property
    def data(self) -> tuple[Expr, ...]:
        return ()


class Store(Access, ops="store"):
    stored = Operand(0)
    nontemporal = Attribute[bool](0)


class Update(Access):
    """An atomic: an effect that also has a value, the old contents."""

    operand = Operand(-4)


class Atomic(Update, ops="atomic"):
    update = Attribute[str](0)


class CompareAndSwap(Update, ops="compare_and_swap"):
    expected = Operand(0)


def load(
    pointer: Expr,
    index: Expr,
    anchor: Anchor,
    condition: Expr = TRUE,
    otherwise: Expr | None = None,
    nontemporal: bool = False,
) -> Expr:
    t = pointer.type.inner
    return node("load", t, (pointer, index, condition, otherwise or constant(0, t)), (nontemporal, anchor))


def store(
    value: Expr, pointer: Expr, index: Expr, anchor: Anchor, condition: Expr = TRUE, nontemporal: bool = False
) -> Expr:
    return node("store", VOID, (value, pointer, index, condition), (nontemporal, anchor))
