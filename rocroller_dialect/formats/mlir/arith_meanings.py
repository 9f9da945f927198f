"""What the operations of `arith`, `math` and `affine` compute, as graphs.

Where MLIR leaves a result open (a shift by the width or more, a float that does not fit an integer), ours is
one of those that it allows.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from xdsl.dialects.arith import CMPF_COMPARISON_OPERATIONS, CMPI_COMPARISON_OPERATIONS
from xdsl.dialects.builtin import (
    AffineMapAttr,
    DenseIntOrFPElementsAttr,
    FloatAttr,
    IntegerAttr,
    UnregisteredOp,
)
from xdsl.ir import Attribute, Operation
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineMap,
    AffineSymExpr,
)

from ...core.datatypes import I1, Kind, Type, integer
from ...graph.expr import FALSE, TRUE, Expr, constant, node, number, select
from ...ops.foreign.attributes import FloatBits
from .signless import resized, with_sign, with_type

_Meaning = Callable[..., Expr]


def name_of(op: Operation) -> str:
    return op.op_name.data if isinstance(op, UnregisteredOp) else op.name


def attribute_of(op: Operation, name: str) -> Any:
    return op.properties.get(name, op.attributes.get(name))


def alike(*values: Expr) -> list[Expr]:
    """Operands whose sign does not matter, all in the type of the first that is not a constant."""
    t = next((value for value in values if value.value is None), values[0]).type
    return [with_type(value, t) for value in values]


def _either_sign(op: str) -> _Meaning:
    def meaning(a: Expr, b: Expr) -> Expr:
        if a.type is I1 and op not in ("and", "or", "xor"):
            a, b = with_sign(a, False), with_sign(b, False)
        a, b = alike(a, b)
        return a.apply(op, b)

    return meaning


def _plain(op: str) -> _Meaning:
    return lambda first, *rest: first.apply(op, *rest)


def _signed(meaning: _Meaning, signed: bool = True) -> _Meaning:
    return lambda *values: meaning(*(with_sign(value, signed) for value in values))


def _unsigned(meaning: _Meaning) -> _Meaning:
    return _signed(meaning, False)


def _shift(op: str, signed: bool | None) -> _Meaning:
    def meaning(a: Expr, amount: Expr) -> Expr:
        if a.type is I1:
            return a
        a = a if signed is None else with_sign(a, signed)
        return a.shift(op, amount if amount.value is None else with_type(amount, a.type))

    return meaning


def _is_power_of_two(b: Expr) -> bool:
    return b.value is not None and b.value > 0 and b.value.bit_count() == 1


def _floor_by_positive(a: Expr, b: Expr) -> Expr:
    if _is_power_of_two(b):
        return a >> (b.low.bit_length() - 1)
    # For a negative dividend, ~a is not negative and floor(a / b) is ~(~a / b).
    sign = a >> (a.type.bits - 1)
    quotient = with_type(with_sign(a if a.low >= 0 else a ^ sign, False) / with_sign(b, False), a.type)
    return quotient if a.low >= 0 else quotient ^ sign


def _modulo_positive(a: Expr, b: Expr) -> Expr:
    if _is_power_of_two(b):
        return a & (b.low - 1)
    if a.low >= 0:
        return with_type(with_sign(a, False) % with_sign(b, False), a.type)
    return a - _floor_by_positive(a, b) * b


def _ceiling_by_positive(a: Expr, b: Expr) -> Expr:
    if a.low > a.type.min:
        return _floor_by_positive(a - 1, b) + 1
    return a / b + (a % b).compare("gt", 0).convert(a.type)


def _floor(a: Expr, b: Expr) -> Expr:
    if b.low > 0:
        return _floor_by_positive(a, b)
    return a / b - ((a % b).compare("ne", 0) & (a ^ b).compare("lt", 0)).convert(a.type)


def _ceiling(a: Expr, b: Expr) -> Expr:
    if b.low > 0:
        return _ceiling_by_positive(a, b)
    return a / b + ((a % b).compare("ne", 0) & (a ^ b).compare("ge", 0)).convert(a.type)


def _ceiling_unsigned(a: Expr, b: Expr) -> Expr:
    return select(a.compare("ne", 0), (a - 1) / b + 1, 0)


def _unordered(a: Expr, b: Expr) -> Expr:
    return a.compare("ne", a) | b.compare("ne", b)


def _keeping_nan(op: str, on_zeros: str) -> _Meaning:
    """IEEE 754's minimum and maximum: NaN wins, and -0 is below 0."""

    def meaning(a: Expr, b: Expr) -> Expr:
        bits = a.reinterpret(a.type.unsigned).apply(on_zeros, b.reinterpret(a.type.unsigned))
        return select(_unordered(a, b), a + b, select(a.compare("eq", b), bits.reinterpret(a.type), a.apply(op, b)))

    return meaning


def _copy_sign(a: Expr, b: Expr) -> Expr:
    bits = a.type.unsigned
    place = bits.bits - 1
    return node("bitfield_combine", bits, (b.reinterpret(bits), a.reinterpret(bits)), (place, place, 1)).reinterpret(
        a.type
    )


def _leading_zeros(a: Expr) -> Expr:
    return constant(a.type.bits, a.type) - node("bit_width", integer(32, False), (a,)).convert(a.type)


ELEMENTWISE: dict[str, _Meaning] = {
    **{f"arith.{op}i": _either_sign(op) for op in ("add", "sub", "mul", "and", "or", "xor")},
    **{f"arith.{op}si": _signed(_plain(op)) for op in ("div", "rem", "min", "max")},
    **{f"arith.{op}ui": _unsigned(_plain(op)) for op in ("div", "rem", "min", "max")},
    **{f"arith.{op}f": _plain(op) for op in ("add", "sub", "mul", "div", "neg")},
    **{f"math.{op}": _plain(op) for op in ("exp", "exp2", "log2", "sqrt", "rsqrt", "trunc")},
    "arith.shli": _shift("shl", None),
    "arith.shrui": _shift("lshr", False),
    "arith.shrsi": _shift("ashr", True),
    "arith.minnumf": _plain("min"),
    "arith.maxnumf": _plain("max"),
    "math.fma": _plain("mul_add"),
    "math.absf": _plain("abs"),
    "math.absi": _signed(_plain("abs")),
}
"""Operations whose operands and result have one type, which may be a vector."""

SCALAR: dict[str, _Meaning] = {
    "arith.floordivsi": _signed(_floor),
    "arith.ceildivsi": _signed(_ceiling),
    "arith.ceildivui": _unsigned(_ceiling_unsigned),
    "arith.minimumf": _keeping_nan("min", "or"),
    "arith.maximumf": _keeping_nan("max", "and"),
    "math.copysign": _copy_sign,
    "math.ctlz": lambda a: ~a if a.type is I1 else _leading_zeros(with_sign(a, False)),
}

_CASTS: dict[str, Callable[[Expr, Type], Expr]] = {
    **dict.fromkeys(("arith.extsi", "arith.index_cast"), lambda a, t: resized(with_sign(a, True), t)),
    **dict.fromkeys(("arith.extui", "arith.index_castui"), lambda a, t: resized(with_sign(a, False), t)),
    **dict.fromkeys(("arith.extf", "arith.truncf"), Expr.convert),
    "arith.trunci": resized,
    "arith.sitofp": lambda a, t: with_sign(a, True).convert(t),
    "arith.uitofp": lambda a, t: with_sign(a, False).convert(t),
    "arith.fptosi": lambda a, t: resized(a.convert(integer(max(t.bits, 8), True)), t),
    "arith.fptoui": lambda a, t: resized(a.convert(integer(max(t.bits, 8), False)), t),
    "arith.bitcast": with_type,
}

_TWO_RESULTS: dict[str, Callable[[Expr, Expr], list[Expr]]] = {
    "arith.addui_extended": lambda a, b: [a + b, (a + b).compare("lt", a)],
    "arith.mului_extended": lambda a, b: [a * b, a.apply("mul_hi", b)],
    "arith.mulsi_extended": lambda a, b: [a * b, a.apply("mul_hi", b)],
}

_AFFINE: dict[AffineBinaryOpKind, _Meaning] = {
    AffineBinaryOpKind.Add: operator.add,
    AffineBinaryOpKind.Mul: operator.mul,
    AffineBinaryOpKind.Mod: _modulo_positive,
    AffineBinaryOpKind.FloorDiv: _floor_by_positive,
    AffineBinaryOpKind.CeilDiv: _ceiling_by_positive,
}
_AFFINE_COMBINERS = {"affine.apply": "add", "affine.min": "min", "affine.max": "max"}
_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}

NAMES = frozenset(
    {*ELEMENTWISE, *SCALAR, *_CASTS, *_TWO_RESULTS, *_AFFINE_COMBINERS, "arith.cmpi", "arith.cmpf", "arith.select"}
)
"""The operations that `translate` knows."""


def constant_of(attribute: Attribute | None, t: Type) -> Expr | None:
    """The value of an `arith.constant`."""
    if isinstance(attribute, IntegerAttr | FloatAttr):
        return number(attribute.value.data, t)
    if isinstance(attribute, DenseIntOrFPElementsAttr | FloatBits):
        data = attribute.data.data
        size = len(data) // t.count
        return constant(t.join([int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]), t)
    return None


def apply_map(affine_map: AffineMap, operands: Sequence[Expr], t: Type) -> list[Expr]:
    """The results of an affine map, in the signed type `t`. A divisor there is positive by definition."""
    values = [with_type(operand, t) for operand in operands]
    stack: list[Expr] = []
    for part in (part for result in affine_map.results for part in result.post_order()):
        match part:
            case AffineBinaryOpExpr():
                stack[-2:] = [_AFFINE[part.kind](*stack[-2:])]
            case AffineDimExpr():
                stack.append(values[part.position])
            case AffineSymExpr():
                stack.append(values[affine_map.num_dims + part.position])
            case AffineConstantExpr():
                stack.append(constant(part.value, t))
    return stack


def _compare_integers(predicate: str, a: Expr, b: Expr) -> Expr:
    a, b = alike(a, b) if len(predicate) == 2 else (with_sign(value, predicate[0] == "s") for value in (a, b))
    return a.compare(predicate[-2:], b)


def _compare_floats(predicate: str, a: Expr, b: Expr) -> Expr:
    match predicate:
        case "true" | "false":
            return TRUE if predicate == "true" else FALSE
        case "uno" | "ord":
            return _unordered(a, b) if predicate == "uno" else ~_unordered(a, b)
        case "one" | "ueq":
            differ = a.compare("lt", b) | a.compare("gt", b)
            return differ if predicate == "one" else ~differ
        case _ if predicate[0] == "o" or predicate == "une":
            return a.compare(predicate[1:], b)
        case _:
            return ~a.compare(_OPPOSITES[predicate[1:]], b)


def translate(op: Operation, operands: Sequence[Expr], types: Sequence[Type]) -> list[Expr] | None:
    """The results of an operation of `NAMES`, each as wide as its entry of `types`; `None` if we lack it on these."""
    name, t = name_of(op), types[0]
    involved = [*types, *(operand.type for operand in operands)]
    if name == "arith.select":
        return [select(operands[0], *alike(*operands[1:]))] if operands[0].type is I1 else None
    if name in _CASTS:
        on_vectors = name in ("arith.extf", "arith.truncf", "arith.bitcast")
        exact = attribute_of(op, "roundingmode") is None
        return [_CASTS[name](operands[0], t)] if exact and (on_vectors or not t.is_vector) else None
    if any(s.scalar.kind is Kind.NARROW_FLOAT or (s.is_vector and name not in ELEMENTWISE) for s in involved):
        return None
    if meaning := ELEMENTWISE.get(name) or SCALAR.get(name):
        return [resized(meaning(*operands), t)]
    if name in _TWO_RESULTS:
        return None if t is I1 else _TWO_RESULTS[name](*(with_sign(value, "si" in name) for value in operands))
    if isinstance(affine_map := attribute_of(op, "map"), AffineMapAttr) and name in _AFFINE_COMBINERS:
        results = apply_map(affine_map.data, operands, t.signed)
        return [reduce(_plain(_AFFINE_COMBINERS[name]), results)] if results else None
    predicates = CMPI_COMPARISON_OPERATIONS if name == "arith.cmpi" else CMPF_COMPARISON_OPERATIONS
    if isinstance(code := attribute_of(op, "predicate"), IntegerAttr) and 0 <= code.value.data < len(predicates):
        compare = _compare_integers if name == "arith.cmpi" else _compare_floats
        return [compare(predicates[code.value.data], *operands)]
    return None
