"""What the operations of `arith`, `math` and `affine` compute, as graphs.

Where MLIR leaves a result open (a shift by the width or more, a float that does not fit an integer), ours is
one of those that it allows.
"""

import math
from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import DenseIntOrFPElementsAttr, FloatAttr, IntegerAttr
from xdsl.ir import Attribute, Operation

from ...core.datatypes import I1, Kind, Type, integer
from ...graph.expr import FALSE, TRUE, Expr, constant, node, number, select
from ...ops.foreign.attributes import FloatBits
from ...ops.foreign.formats import FLOAT_PREDICATES, INTEGER_PREDICATES, ROUNDING_MODES
from .affine import apply_map, ceiling_by_positive, combined, delinearized, floor_by_positive, linearized, merged
from .casts import CASTS, ON_WHOLE_VECTORS, rounded
from .elements import each_element, is_mask
from .properties import ILL_FORMED, attribute_of, keyword_of, name_of, number_of, numbers_of
from .signless import resized, signless, with_sign, with_type

_Meaning = Callable[..., Expr]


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


def _floor(a: Expr, b: Expr) -> Expr:
    if b.low > 0:
        return floor_by_positive(a, b)
    return a / b - ((a % b).compare("ne", 0) & (a ^ b).compare("lt", 0)).convert(a.type)


def _ceiling(a: Expr, b: Expr) -> Expr:
    if b.low > 0:
        return ceiling_by_positive(a, b)
    return a / b + ((a % b).compare("ne", 0) & (a ^ b).compare("ge", 0)).convert(a.type)


def _ceiling_unsigned(a: Expr, b: Expr) -> Expr:
    return select(a.compare("ne", 0), (a - 1) / b + 1, 0)


def _unordered(a: Expr, b: Expr) -> Expr:
    return a.compare("ne", a) | b.compare("ne", b)


def _copy_sign(a: Expr, b: Expr) -> Expr:
    bits = a.type.unsigned
    place = bits.bits - 1
    return node("bitfield_combine", bits, (b.reinterpret(bits), a.reinterpret(bits)), (place, place, 1)).reinterpret(
        a.type
    )


def _leading_zeros(a: Expr) -> Expr:
    return constant(a.type.bits, a.type) - node("bit_width", integer(32, False), (a,)).convert(a.type)


def _trailing_zeros(a: Expr) -> Expr:
    return node("bit_width", integer(32, False), (~a & (a - 1),)).convert(a.type)


ELEMENTWISE: dict[str, _Meaning] = {
    **{f"arith.{op}i": _either_sign(op) for op in ("add", "sub", "mul", "and", "or", "xor")},
    **{f"arith.{op}si": _signed(_plain(op)) for op in ("div", "rem", "min", "max")},
    **{f"arith.{op}ui": _unsigned(_plain(op)) for op in ("div", "rem", "min", "max")},
    **{f"arith.{op}f": _plain(op) for op in ("add", "sub", "mul", "div", "neg")},
    **{f"math.{op}": _plain(op) for op in ("exp", "exp2", "log2", "sqrt", "rsqrt", "trunc")},
    **{f"math.{op}": _plain(op) for op in ("floor", "ceil", "round", "roundeven")},
    **{f"math.{op}": _plain(op) for op in ("log", "log1p", "expm1", "tanh", "erf", "sin", "cos")},
    "math.powf": _plain("pow"),
    "math.log10": lambda a: a.apply("log") * number(math.log10(math.e), a.type),
    "arith.remf": _plain("fmod"),
    "arith.shli": _shift("shl", None),
    "arith.shrui": _shift("lshr", False),
    "arith.shrsi": _shift("ashr", True),
    "arith.minnumf": _plain("min"),
    "arith.maxnumf": _plain("max"),
    "arith.minimumf": _plain("minimum"),
    "arith.maximumf": _plain("maximum"),
    "math.fma": _plain("mul_add"),
    "math.absf": _plain("abs"),
    "math.absi": _signed(_plain("abs")),
}
"""Operations whose operands and result have one type, which may be a vector."""

SCALAR: dict[str, _Meaning] = {
    "arith.floordivsi": _signed(_floor),
    "arith.ceildivsi": _signed(_ceiling),
    "arith.ceildivui": _unsigned(_ceiling_unsigned),
    "math.copysign": _copy_sign,
    "math.ctlz": lambda a: ~a if a.type is I1 else _leading_zeros(with_sign(a, False)),
    "math.cttz": lambda a: ~a if a.type is I1 else _trailing_zeros(with_sign(a, False)),
    "math.isnan": lambda a: a.compare("ne", a),
    "math.isinf": lambda a: a.apply("abs").compare("eq", number(math.inf, a.type)),
    "math.isfinite": lambda a: a.apply("abs").compare("lt", number(math.inf, a.type)),
    "math.clampf": lambda a, low, high: select(a.compare("lt", low), low, select(a.compare("gt", high), high, a)),
}
"""Operations that are done on each element of a vector in turn."""

_TWO_RESULTS: dict[str, Callable[[Expr, Expr], list[Expr]]] = {
    "arith.addui_extended": lambda a, b: [a + b, (a + b).compare("lt", a)],
    "arith.mului_extended": lambda a, b: [a * b, a.apply("mul_hi", b)],
    "arith.mulsi_extended": lambda a, b: [a * b, a.apply("mul_hi", b)],
}

_AS_IN_ARITH = {
    **{f"index.{op}": f"arith.{op}i" for op in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    **{f"index.{op}{s}": f"arith.{op}{s}i" for op in ("div", "ceildiv", "rem", "min", "max", "shr") for s in "su"},
    "index.floordivs": "arith.floordivsi",
}
_AFFINE_COMBINERS = {"affine.apply": "add", "affine.min": "min", "affine.max": "max"}
_AFFINE = {*_AFFINE_COMBINERS, "affine.delinearize_index", "affine.linearize_index"}
_COMPARISONS = {"arith.cmpi", "arith.cmpf", "index.cmp"}
_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}

CONSTANTS = frozenset({"arith.constant", "index.constant", "index.bool.constant"})
NAMES = frozenset(
    {*ELEMENTWISE, *SCALAR, *CASTS, *_TWO_RESULTS, *_AS_IN_ARITH, *_AFFINE, *_COMPARISONS, "arith.select"}
)
"""The operations that `translate` knows."""


def constant_of(attribute: Attribute | None, t: Type) -> Expr | None:
    """The value of an `arith.constant`."""
    if isinstance(attribute, FloatAttr) and math.isnan(attribute.value.data) and t.bits >= 16:
        return constant(int.from_bytes(attribute.type.pack([attribute.value.data]), "little"), t)  # With its payload.
    if isinstance(attribute, IntegerAttr | FloatAttr):
        return number(attribute.value.data, t)
    if isinstance(attribute, DenseIntOrFPElementsAttr | FloatBits):
        data = attribute.data.data
        size = len(data) // t.count
        return constant(t.join([int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]), t)
    return None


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


def _predicate(op: Operation) -> str:
    names = FLOAT_PREDICATES if name_of(op) == "arith.cmpf" else INTEGER_PREDICATES
    return keyword_of(op, "pred") or names[number_of(op, "predicate", len(names))]


def _affine(op: Operation, operands: Sequence[Expr], t: Type) -> list[Expr]:
    name, basis = name_of(op), numbers_of(op, "static_basis")
    if name in _AFFINE_COMBINERS:
        return [combined(_AFFINE_COMBINERS[name], apply_map(attribute_of(op, "map").data, operands, t))]
    values = [with_type(operand, t) for operand in operands]
    if name == "affine.delinearize_index":
        return delinearized(values[0], merged(basis, values[1:], t), len(op.results))
    count = numbers_of(op, "operandSegmentSizes")[0]
    return [linearized(values[:count], merged(basis, values[count:], t))]


def _rounding_mode(op: Operation) -> str | None:
    """None for the usual one."""
    code = number_of(op, "roundingmode")
    return ROUNDING_MODES[code] if code else None


def _is_whole(op: Operation, name: str, types: Sequence[Type]) -> bool:
    """Whether `rrexpr` does it on a whole vector at once."""
    if any(is_mask(t) for t in types) or _rounding_mode(op):
        return False
    return name in ELEMENTWISE or name in ON_WHOLE_VECTORS or name == "arith.select"


def _is_defined(op: Operation, name: str, operands: Sequence[Type], t: Type) -> bool:
    if name in CASTS or name == "arith.select":
        return not _rounding_mode(op) or t.kind is Kind.FLOAT
    on_integers = name.endswith(("i", "_extended", "tz", "lz")) or name.startswith(("index.", "affine."))
    return all(each.is_integer if on_integers else each.kind is Kind.FLOAT for each in operands)


def _results(op: Operation, name: str, operands: Sequence[Expr], t: Type) -> list[Expr]:
    if name == "arith.select":
        return [select(operands[0], *alike(*operands[1:]))]
    if mode := _rounding_mode(op):
        return [rounded(operands[0], t, mode)]
    if name in CASTS:
        return [CASTS[name](operands[0], t)]
    if name in _COMPARISONS:
        compare = _compare_floats if name == "arith.cmpf" else _compare_integers
        return [compare(_predicate(op), *operands)]
    if name in _AFFINE:
        return _affine(op, operands, t.signed)
    if name in _TWO_RESULTS and t is I1:
        a, b = operands
        return [a ^ b, a & b] if name == "arith.addui_extended" else [a & b, FALSE]
    if name in _TWO_RESULTS:
        return _TWO_RESULTS[name](*(with_sign(value, "si" in name) for value in operands))
    return [resized((ELEMENTWISE.get(name) or SCALAR[name])(*operands), t)]


def translate(op: Operation, operands: Sequence[Expr], types: Sequence[Type]) -> list[Expr] | None:
    """The results of an operation of `NAMES`, each as wide as its entry of `types`; `None` if we lack it on these."""
    name, t = _AS_IN_ARITH.get(name_of(op), name_of(op)), types[0]
    operand_types = [operand.type for operand in operands]
    try:
        if not _is_defined(op, name, [each.scalar for each in operand_types], t.scalar):
            return None
        if t.is_vector and not _is_whole(op, name, [*types, *operand_types]):
            results = each_element(lambda *row: _results(op, name, row, t.inner), operands, t.count)
        else:
            results = _results(op, name, operands, t)
    except ILL_FORMED:
        return None
    return results if [signless(each.type) for each in results] == [signless(each) for each in types] else None
