"""Walks the operations of a kernel in order, and hands each to the function that converts it."""

from collections.abc import Callable, Sequence
from itertools import count

from xdsl.dialects.builtin import MemRefType
from xdsl.ir import Attribute, Block, Operation, SSAValue

from ....core.datatypes import Type, integer
from ....core.errors import UnsupportedError
from ....graph.body import Body, Launch, Note
from ....graph.expr import TRUE, Expr, fold
from ....graph.fastmath import FastMath
from ....graph.regions import RegionBuilder
from ....ops.attributes import text_of
from ....ops.places import place_of
from ..elements import is_mask
from ..properties import ILL_FORMED, name_of
from ..signless import carrier, signless
from .values import Memref, PrivateArray, Refused, Value

MOST_OPERATIONS = 200_000
"""In a kernel, once its calls are inlined."""

Conversion = Callable[["Translator", Operation], Sequence[Value]]
CONVERSIONS: dict[str, Conversion] = {}


def converts(*names: str) -> Callable[[Conversion], Conversion]:
    """Enters a function that gives the results of the operations of these names."""

    def enter(conversion: Conversion) -> Conversion:
        CONVERSIONS.update(dict.fromkeys(names, conversion))
        return conversion

    return enter


class Translator:
    def __init__(self, kernel: Launch, index_bits: int) -> None:
        self.kernel, self.body = kernel, Body(kernel=kernel)
        self.index = integer(index_bits, signed=True)
        self.values: dict[SSAValue, Value] = {}
        self.region = RegionBuilder()
        """Where the next operation goes."""
        self.guard = TRUE
        """The lanes that the source runs here, where all lanes of the region run for the sake of a subgroup."""
        self.arrays: dict[PrivateArray, tuple[Expr, ...]] = {}
        """What each private array holds at this point."""
        self.globals: dict[Operation, Memref] = {}
        self.callers: list[Operation] = []
        self.allocations = count()
        self.fastmath = FastMath()
        self._position = 0

    def type_of(self, t: Attribute) -> Type:
        if found := carrier(t, True, self.index.bits):
            return found
        raise Refused(f"rrexpr has no type for {t}")

    def get(self, operands: Sequence[SSAValue]) -> list[Value]:
        if any(operand not in self.values for operand in operands):
            raise Refused("an operand is not defined before it")
        return [self.values[operand] for operand in operands]

    def read(self, operands: Sequence[SSAValue]) -> list[Expr]:
        nodes = [value for value in self.get(operands) if isinstance(value, Expr)]
        if len(nodes) < len(operands):
            raise Refused("an operand is a memref")
        return nodes

    def memref(self, operand: SSAValue) -> Memref:
        (value,) = self.get([operand])
        if not isinstance(value, Memref):
            raise Refused(f"{operand.type} is not a memref")
        return value

    def under_guard(self, condition: Expr) -> Expr:
        return condition if self.guard is TRUE else self.guard if condition is TRUE else self.guard & condition

    def run(self, block: Block, arguments: Sequence[Value] = ()) -> Operation:
        """Converts a block but for its terminator, which it gives."""
        if block.last_op is None:
            raise Refused("a block has no terminator")
        self.bind(block.args, arguments, block.parent_op())
        for op in block.ops:
            if op is not block.last_op:
                self.convert(op)
        return block.last_op

    def yielded(self, block: Block, arguments: Sequence[Value] = ()) -> list[Value]:
        """Converts a block, and gives the operands of its terminator."""
        terminator = self.run(block, arguments)
        if not name_of(terminator).endswith((".yield", ".condition")):
            raise Refused(f"its region ends in {name_of(terminator)}")
        return self.get(terminator.operands)

    def convert(self, op: Operation) -> None:
        self._position += 1
        earlier_effects = len(self.region.effects)
        try:
            if self._position > MOST_OPERATIONS:
                raise Refused(f"the kernel would have more than {MOST_OPERATIONS:,} operations")
            if name_of(op) not in CONVERSIONS:
                raise Refused("rrexpr has no such operation")
            self.bind(op.results, CONVERSIONS[name_of(op)](self, op), op)
        except (Refused, *ILL_FORMED) as error:
            reason = error if isinstance(error, Refused) else "its operands, results or properties do not fit its name"
            raise UnsupportedError(f"cannot convert {name_of(op)}: {reason}", place_of(op)) from error
        for effect in self.region.effects[earlier_effects:]:
            self.note(effect, op)

    def bind(self, names: Sequence[SSAValue], values: Sequence[Value], op: Operation | None) -> None:
        for name, value in zip(names, values, strict=True):
            if isinstance(value, Memref):
                if not isinstance(name.type, MemRefType):
                    raise Refused(f"{name.type} is not a memref of known rank")
                self.values[name] = value.refined(name.type)
                continue
            if signless(value.type) != signless(self.type_of(name.type)):
                raise Refused(f"it gives {signless(value.type)}, not {name.type}")
            expr = self.values[name] = value if is_mask(value.type) else fold(value) or value
            self.note(expr, op, name.name_hint)

    def note(self, expr: Expr, op: Operation | None, name: str | None = None) -> None:
        comment = op and text_of(op.attributes.get("comment"))
        self.body.notes.setdefault(expr, Note(self._position, place_of(op), name, (comment,) if comment else ()))
