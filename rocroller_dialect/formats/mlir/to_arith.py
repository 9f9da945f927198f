"""`convert-rrexpr-to-arith`."""

import math
from collections.abc import Sequence
from typing import Any

from xdsl.context import Context
from xdsl.dialects import arith, vector
from xdsl.dialects import math as math_dialect
from xdsl.dialects.builtin import (
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IndexType,
    IntegerType,
    ModuleOp,
    UnrealizedConversionCastOp,
    VectorType,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ...core.datatypes import EIGHT_BIT_FLOATS, F32, I1, Kind, Type
from ...core.datatypes import vector as vector_of
from ...core.operators import FOLDABLE
from ...core.semantics import floats
from ...core.semantics.primitives import on_primitives
from ...graph.expr import Expr, node, postorder
from ...graph.lift import Lifter
from ...graph.nodes import Compare, Convert, Element
from ...graph.scopes import START
from ...ops import ExpressionOp
from ...ops.foreign.attributes import exact_floats
from ...ops.types import to_xdsl
from .arith_primitives import BINARY, DIVISIONS, ArithPrimitives, Value
from .editing import Editor, blocks, sweep
from .signless import cast_source, is_signless, signless

_ON_FLOATS: dict[str, Any] = {
    "add": arith.AddfOp,
    "sub": arith.SubfOp,
    "mul": arith.MulfOp,
    "div": arith.DivfOp,
    "neg": arith.NegfOp,
    "min": arith.MinnumfOp,
    "max": arith.MaxnumfOp,
    "minimum": arith.MinimumfOp,
    "maximum": arith.MaximumfOp,
    "abs": math_dialect.AbsFOp,
    "mul_add": math_dialect.FmaOp,
    "exp": math_dialect.ExpOp,
    "exp2": math_dialect.Exp2Op,
    "log2": math_dialect.Log2Op,
    "sqrt": math_dialect.SqrtOp,
    "rsqrt": math_dialect.RsqrtOp,
    "trunc": math_dialect.TruncOp,
    "floor": math_dialect.FloorOp,
    "ceil": math_dialect.CeilOp,
    "round": math_dialect.RoundOp,
    "roundeven": math_dialect.RoundEvenOp,
    "log": math_dialect.LogOp,
    "log1p": math_dialect.Log1pOp,
    "expm1": math_dialect.ExpM1Op,
    "tanh": math_dialect.TanhOp,
    "erf": math_dialect.ErfOp,
    "sin": math_dialect.SinOp,
    "cos": math_dialect.CosOp,
    "pow": math_dialect.PowFOp,
}
_WITHOUT_COUNTERPART = ("scaled_convert", "sr_convert", "to_scalar", "fmod")
_SHIFTS: dict[str, Any] = {"shl": arith.ShLIOp, "lshr": arith.ShRUIOp, "ashr": arith.ShRSIOp}


class RrexprToArith(ModulePass):
    """Turns `rrexpr` arithmetic outside kernels into `arith`, `math` and `vector`, with the same results.

    Shift amounts are masked, divisors kept from trapping and floats clamped before they become integers, wherever
    the ranges do not show that there is no need. Leaves, pointers, memory and operations across lanes stay.
    """

    name = "convert-rrexpr-to-arith"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        scaffolding: dict[Operation, None] = {}
        # Ranges come from the graph, which needs the enclosing blocks as they were.
        for converter in [_Converter(block, scaffolding) for block in blocks(op, into_kernels=False)]:
            converter.run()
        sweep(scaffolding)


def _has_counterpart(expr: Expr) -> bool:
    t = expr.type.scalar
    if any(value.type.is_pointer for value in (expr, *expr.args)) or expr.op in _WITHOUT_COUNTERPART:
        return False
    if isinstance(expr, Convert) and expr.saturate:
        return False
    if expr.op in ("convert", "bitfield_extract") and t.kind is Kind.NARROW_FLOAT:
        return t in EIGHT_BIT_FLOATS and expr.args[0].type.scalar.kind is Kind.FLOAT
    return expr.op == "constant" or expr.op in FOLDABLE


class _Converter(Editor):
    def __init__(self, block: Block, scaffolding: dict[Operation, None]) -> None:
        super().__init__(scaffolding)
        lifter = Lifter()
        lifter.block(block)
        ours = [op for op in block.ops if isinstance(op, ExpressionOp) and op.results]
        # An `assume` may fail where its value goes unused, and `arith` would trap there all the same.
        plain: dict[Expr, Expr] = {}
        for expr in postorder(lifter.nodes.values()):
            args = [plain[arg].args[0] if arg.op == "assume" else plain[arg] for arg in expr.args]
            plain[expr] = expr.with_args(args)
        self._operations = [(op, expr) for op in ours if _has_counterpart(expr := plain[lifter.nodes[op.result]])]
        self._casts = [op for op in block.ops if isinstance(op, UnrealizedConversionCastOp) and op.results]
        self._words = ArithPrimitives(self.temporary)

    def run(self) -> None:
        for op, expr in self._operations:
            self.current = op
            operands = [self._read(operand, arg) for operand, arg in zip(op.operands, expr.args)]
            self.replace([self._typed(self._lower(expr, operands), expr.type)])
        for cast in self._casts:
            self._shorten(cast)

    def _shorten(self, cast: UnrealizedConversionCastOp) -> None:
        """A cast back to a signless type can take the value from before it had a sign."""
        signed = cast_source(cast.results[0])
        if (
            signed
            and (source := cast_source(signed))
            and is_signless(source.type)
            and is_signless(cast.results[0].type)
        ):
            self.current = cast
            self.bypass(signed)
            self.replace([source])

    def cast(self, value: SSAValue, t: Attribute) -> SSAValue:
        if isinstance(value.type, IndexType) != isinstance(t, IndexType) and is_signless(t) and is_signless(value.type):
            return self.temporary(arith.IndexCastOp(value, t))
        return super().cast(value, t)

    def _read(self, value: SSAValue, expr: Expr) -> Value:
        """An operand as MLIR types it, or the number of a constant integer."""
        if expr.value is not None and expr.type.is_integer:
            return expr.value
        if (source := cast_source(value)) and is_signless(source.type):
            self.bypass(value)
            value = source
        return self.cast(value, signless(expr.type))

    def _lower(self, expr: Expr, operands: Sequence[Value]) -> Value:
        op, t, types = expr.op, expr.type, [arg.type for arg in expr.args]
        if expr.value is not None:
            return expr.value
        if op == "assume" or (op == "reinterpret" and signless(t) == signless(types[0])):
            return operands[0]
        if op == "select":
            return self.temporary(arith.SelectOp(*map(self._typed, operands, types)))
        if isinstance(expr, Element):
            return self._elements(operands[0], types[0])[expr.index]
        if t.scalar.is_float and op in _ON_FLOATS:
            return self.temporary(_ON_FLOATS[op](*operands))
        if op in BINARY and (t.is_vector or op in ("min", "max")):
            return self.temporary(BINARY[op][t.scalar.is_signed](*map(self._typed, operands, types)))
        if not on_primitives(op, t, types):
            return self._each_element(expr, operands) if t.is_vector else self._on_floats(expr, operands)
        bits = [self._bits(operand, s) for operand, s in zip(operands, types)]
        return self._direct(expr, bits) or self._words.apply(op, t, bits, types, expr.attrs)

    def _direct(self, expr: Expr, operands: Sequence[Value]) -> SSAValue | None:
        """One `arith` operation, where the ranges show that it means the same."""
        op, t, words = expr.op, expr.args[0].type, self._words
        if isinstance(expr, Compare):
            return words.compare(expr.predicate, operands[0], operands[1], t)
        if op in DIVISIONS:
            a, b = expr.args
            if b.low > 0 or b.high < -1 or (b.high < 0 and a.low > t.min):
                return words.binary(DIVISIONS[op], operands[0], operands[1], t)
        if op in _SHIFTS and expr.args[1].low >= 0 and expr.args[1].high < t.bits:
            cls = _SHIFTS["lshr" if op == "ashr" and not t.is_signed else op]
            return words.binary((cls, cls), operands[0], words.cast(operands[1], expr.args[1].type, t), t)
        return None

    def _on_floats(self, expr: Expr, operands: Sequence[Value]) -> Value:
        op, t, source = expr.op, expr.type, expr.args[0].type
        values = [self._typed(operand, arg.type) for operand, arg in zip(operands, expr.args)]
        if isinstance(expr, Compare):
            return self._compare("une" if expr.predicate == "ne" else f"o{expr.predicate}", *values)
        if op == "rcp":
            return self.temporary(arith.DivfOp(self._number(1, t), values[0]))
        if op == "bitfield_extract":
            values = [self._typed(self._words.apply(op, source, values, [source], expr.attrs), source)]
        if source.is_integer:
            return self.temporary((arith.SIToFPOp if source.is_signed else arith.UIToFPOp)(values[0], to_xdsl(t)))
        if source is not t and (source.bits == t.bits < 32 or source.kind is Kind.NARROW_FLOAT):
            values, source = [self.temporary(arith.ExtFOp(values[0], to_xdsl(F32)))], F32
        if t.is_integer:
            return self._to_integer(values[0], source, t)
        cls = arith.ExtFOp if t.bits > source.bits else arith.TruncFOp
        return values[0] if source is t else self.temporary(cls(values[0], to_xdsl(t)))

    def _to_integer(self, value: SSAValue, source: Type, t: Type) -> Value:
        if t is I1:
            return self._compare("une", value, self._number(0, source))
        result: Value = self.temporary((arith.FPToSIOp if t.is_signed else arith.FPToUIOp)(value, IntegerType(t.bits)))
        # The limits are powers of two, so they are exact or infinite in every float type.
        for predicate, limit, clamped in (("oge", t.max + 1, t.max), ("ole", t.min, t.min), ("uno", 0, 0)):
            result = self._words.select(
                self._compare(predicate, value, self._number(limit, source)), clamped, result, t
            )
        return result

    def _compare(self, predicate: str, a: SSAValue, b: SSAValue) -> SSAValue:
        return self.temporary(arith.CmpfOp(a, b, predicate))

    def _number(self, number: int, t: Type) -> SSAValue:
        return self._typed(floats.encode(number, t), t)

    def _each_element(self, expr: Expr, operands: Sequence[Value]) -> Value:
        t = expr.type
        columns = [
            self._elements(operand, arg.type) if arg.type.is_vector else [operand] * t.count
            for operand, arg in zip(operands, expr.args)
        ]
        unknown = tuple(node("value", arg.type.scalar, (), (None, START)) for arg in expr.args)
        result = self._typed(0, t)
        for index, row in enumerate(zip(*columns)):
            element = self._typed(self._lower(node(expr.op, t.inner, unknown, expr.attrs), row), t.inner)
            result = self.temporary(vector.InsertOp(element, result, [index]))
        return result

    def _elements(self, value: Value, t: Type) -> list[SSAValue]:
        whole = self._typed(value, t)
        return [self.temporary(vector.ExtractOp(whole, [index], signless(t.inner))) for index in range(t.count)]

    def _bits(self, value: Value, t: Type) -> Value:
        """Any value as one integer."""
        bits = IntegerType(t.bits)
        if isinstance(value, int) or t.is_integer:
            return value
        if not t.is_vector:
            return self.temporary(arith.BitcastOp(value, bits))
        return self.temporary(
            vector.ExtractOp(self.temporary(vector.BitcastOp(value, VectorType(bits, [1]))), [0], bits)
        )

    def _typed(self, value: Value, t: Type) -> SSAValue:
        """A value of the type `t`, from itself or from its bits."""
        wanted = signless(t)
        if isinstance(value, int) and (literal := _literal(value, t)):
            return self.temporary(arith.ConstantOp(literal))
        if isinstance(value, int) and t.is_vector and t.inner.bits >= 8:
            elements = vector_of(t.count, t.inner.unsigned)
            return self.temporary(arith.BitcastOp(self._typed(value, elements), wanted))
        value = self._words.ssa(value, t)
        if value.type == wanted:
            return value
        if not t.is_vector:
            return self.temporary(arith.BitcastOp(value, wanted))
        return self.temporary(
            vector.BitcastOp(self.temporary(vector.BroadcastOp(value, VectorType(IntegerType(t.bits), [1]))), wanted)
        )


def _literal(value: int, t: Type) -> Any:
    """The attribute for a float or a vector, unless xDSL's might lose some of its bits."""
    element, xdsl_type = t.scalar, signless(t)
    if t.is_integer or element.kind is Kind.NARROW_FLOAT:
        return None
    numbers = [
        floats.decode(bits, element) if element.is_float else element.signed.wrap(bits) for bits in t.split(value)
    ]
    if any(map(math.isnan, numbers)):
        return None
    if isinstance(xdsl_type, VectorType):
        dense = DenseIntOrFPElementsAttr.from_list(xdsl_type, numbers)
        # xDSL prints some floats in hexadecimal, which its own parser misreads inside `dense`.
        is_safe = not element.is_float or ("0x" not in str(dense) and exact_floats(dense) is dense)
        return dense if is_safe else None
    return FloatAttr(numbers[0], to_xdsl(t))
