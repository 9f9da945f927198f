"""`convert-arith-to-rrexpr`."""

from xdsl.context import Context
from xdsl.dialects import vector
from xdsl.dialects.builtin import IndexType, ModuleOp, VectorType, i1
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ...core.datatypes import I1, Type
from ...graph.expr import Expr, constant, node, postorder
from ...graph.nodes import ForeignValue
from ...graph.scopes import START
from ...ops import OPERATIONS, ConstantOp
from ...ops.foreign.operations import kept_class
from ...ops.types import from_xdsl, to_xdsl
from .arith_meanings import CONSTANTS, NAMES, constant_of, translate
from .editing import Editor, blocks, sweep
from .elements import elements, from_elements, is_mask
from .properties import attribute_of, name_of
from .signless import carrier, cast_source, is_signless, signless

_FROM_ELEMENTS = "vector.from_elements"


class ArithToRrexpr(ModulePass):
    """Turns `arith`, `index`, `math` and `affine` arithmetic into `rrexpr`. What has no counterpart stays.

    `index` has 64 bits. Where a converted value meets other code it is cast, by `rrexpr.reinterpret` for `i32` and
    by `builtin.unrealized_conversion_cast` for other integers.
    """

    name = "convert-arith-to-rrexpr"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scaffolding: dict[Operation, None] = {}
        for block in blocks(op, into_kernels=True):
            _Converter(block, scaffolding).run()
        sweep(scaffolding)


class _Converter(Editor):
    def __init__(self, block: Block, scaffolding: dict[Operation, None]) -> None:
        super().__init__(scaffolding)
        self._operations = [op for op in block.ops if name_of(op) in NAMES and op.results]
        self._written: dict[Expr, SSAValue] = {}
        # Every change of sign stands between the rewrites and their patterns, so values start with the commoner one.
        endings = [name_of(op)[-2:] for op in self._operations]
        self._signed = endings.count("si") >= endings.count("ui")

    def run(self) -> None:
        for op in self._operations:
            self.current = op
            operands = [found for operand in op.operands if (found := self._read(operand))]
            types = [t for result in op.results if (t := self._carrier(result.type))]
            complete = (len(operands), len(types)) == (len(op.operands), len(op.results))
            if complete and (results := translate(op, operands, types)):
                self.replace([self._write_result(result) for result in results])

    def cast(self, value: SSAValue, t: Attribute) -> SSAValue:
        ours = from_xdsl(t)
        if ours is None or from_xdsl(value.type) in (ours, None):
            return super().cast(value, t)
        return self.temporary(OPERATIONS["reinterpret"].of([value], ours))

    def _carrier(self, t: Attribute) -> Type | None:
        """Nothing would cast a vector of `index` back."""
        is_of_indices = isinstance(t, VectorType) and isinstance(t.element_type, IndexType)
        return None if is_of_indices else carrier(t, self._signed)

    def _read(self, value: SSAValue) -> Expr | None:
        """A leaf for an operand: a constant, or the `rrexpr` value behind it, or else the operand itself."""
        t, op = self._carrier(value.type), value.owner
        if t is None:
            return None
        if (source := cast_source(value)) and not is_signless(source.type):
            self.bypass(value)
            return self._read(source)
        if isinstance(op, ConstantOp):
            return constant(op.attrs[0], t)
        literal = attribute_of(op, "value") if isinstance(op, Operation) and name_of(op) in CONSTANTS else None
        if found := constant_of(literal, t):
            self.bypass(value)
            return found
        if is_mask(t):
            return self._read_mask(value, t)
        return node("value", from_xdsl(value.type) or t, (), (value, START)).reinterpret(t)

    def _read_mask(self, mask: SSAValue, t: Type) -> Expr:
        op = mask.owner
        if isinstance(op, Operation) and name_of(op) == _FROM_ELEMENTS and len(op.operands) == t.count:
            self.bypass(mask)
            parts = list(op.operands)
        else:
            parts = [self.temporary(vector.ExtractOp(mask, [index], i1)) for index in range(t.count)]
        return from_elements([node("value", I1, (), (part, START)) for part in parts])

    def _write_result(self, result: Expr) -> SSAValue:
        if not is_mask(result.type):
            return self._write(result)
        parts = [self._write(part) for part in elements(result)]
        return self.temporary(kept_class(_FROM_ELEMENTS).create(operands=parts, result_types=[signless(result.type)]))

    def _write(self, root: Expr) -> SSAValue:
        for expr in postorder([root], self._written):
            if isinstance(expr, ForeignValue):
                self._written[expr] = self.cast(expr.ssa_value, to_xdsl(expr.type))
            else:
                operands = [self._written[arg] for arg in expr.args]
                self._written[expr] = self.insert(OPERATIONS[expr.op].of(operands, expr.type, expr.attrs))
        return self._written[root]
