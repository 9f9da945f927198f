"""The table of operators: text form, types, algebra and weight. The dialect and its manual are made from it.

In a form, `$T` is an operand of the type `T`, `#name` is an attribute of `FIELDS`, and `->` marks the
result's type where the text does not end with it. After the colon, letters are the types as written.
`B` is always `i1` and `W` is always `ui32`.
"""

from collections.abc import Callable, Sequence
from enum import Flag, IntEnum, auto
from typing import Any, NamedTuple

from .datatypes import BF16, BUFFER, E8M0, EIGHT_BIT_FLOATS, F16, F32, I1, SI32, UI32, VOID, Kind, Space, Type


class Level(IntEnum):
    """The earliest and cheapest place in which a value can be computed."""

    CONSTANT = 0
    LAUNCH = 1
    UNIFORM = 2
    LANE = 3


class Effect(Flag):
    """What an operation does beside giving a value."""

    NONE = 0
    READS = auto()
    WRITES = auto()
    SYNCHRONISES = auto()
    ALLOCATES = auto()
    """No two such operations are the same, however alike."""
    DECLARES = auto()
    """It says something of the kernel, so no pass may remove it."""

    MEMORY = READS | WRITES


LARGEST_GRID = 2**31 - 1
LARGEST_WORKGROUP = 1024
MOST_LDS_BYTES = 160 * 1024
"""On any target."""


class Field(NamedTuple):
    """An attribute. `kind` is number, text, word, range, shape or flag; one with a `default` may be left out."""

    kind: str
    keyword: str = ""
    choices: tuple[str, ...] = ()
    optional: bool = False
    default: Any = None


FIELDS = {
    "name": Field("text"),
    "register": Field("text"),
    "index": Field("number"),
    "tag": Field("number"),
    "axis": Field("word", choices=("x", "y", "z")),
    "predicate": Field("word", choices=("lt", "le", "gt", "ge", "eq", "ne")),
    "combiner": Field("word", choices=("add", "min", "max")),
    "update": Field("word", choices=("add", "sub", "min", "max", "and", "or", "xor", "swap")),
    "count": Field("number", "count"),
    "align": Field("number", "align", optional=True, default=1),
    "lds_only": Field("flag", "lds_only", optional=True, default=False),
    "nontemporal": Field("flag", "nontemporal", optional=True, default=False),
    "offset": Field("number", "offset"),
    "src_offset": Field("number", "src_offset"),
    "dst_offset": Field("number", "dst_offset"),
    "width": Field("number", "width"),
    "shape": Field("shape", "shape"),
    "bounds": Field("range", "in"),
    "range": Field("range", "in", optional=True),
    "multiple_of": Field("number", "multiple_of", optional=True, default=1),
    "kernarg_offset": Field("number", "offset", optional=True),
    "noalias": Field("flag", "noalias", optional=True, default=False),
    "saturate": Field("flag", "saturate", optional=True, default=False),
}


class Operator(NamedTuple):
    name: str
    form: str
    kinds: Kind
    """What `T` may be; for an `elementwise` operator, a vector of these too."""
    summary: str
    rocroller: str = ""
    complexity: int = 1
    commutes: bool = False
    elementwise: bool = False
    level: Level = Level.CONSTANT
    """The result's level is at least this, and at least that of each operand."""
    effects: Effect = Effect.NONE
    convergent: bool = False
    """Whether what it does depends on which lanes are active, so that it cannot move across control flow."""


def _leaf(name: str, form: str, kinds: Kind, level: Level, summary: str, rocroller: str = "") -> Operator:
    return Operator(name, form, kinds, summary, rocroller, 0, level=level)


def _each(
    name: str,
    form: str,
    kinds: Kind,
    complexity: int,
    summary: str,
    rocroller: str = "",
    commutes: bool = False,
) -> Operator:
    return Operator(name, form, kinds, summary, rocroller, complexity, commutes, elementwise=True)


_UNARY, _BINARY, _SHIFT = "$T : T", "$T, $T : T", "$T, $N : T, N -> T"
_LOGICAL = Kind.WORD | Kind.BOOL
_APPROXIMATE = "within 4 epsilons, and may flush a subnormal"
_, _LAUNCH, _UNIFORM, _LANE = Level

# fmt: off
OPERATORS = {row.name: row for row in (
    _leaf("constant", "#value : T", Kind.ANY, Level.CONSTANT,
          "A number, `true`, a float's bits in hexadecimal, or a vector's elements in brackets.", "literal"),
    Operator("command_arg", "#name #range #multiple_of #noalias : T", Kind.ANY,
             "What the caller passes, by name, with the promises that packing checks.", "CommandArgument",
             0, level=_LAUNCH, effects=Effect.DECLARES),
    _leaf("kernel_arg", "#name : T", Kind.ANY, _LAUNCH, "The value of a `define_arg`.", "AssemblyKernelArgument"),
    _leaf("load_kernarg", "#offset : T", Kind.ANY, _UNIFORM, "A slot of the kernarg segment."),
    _leaf("workitem_id", "#axis : T", Kind.UNSIGNED, _LANE, "The work-item's place in its workgroup."),
    _leaf("workgroup_id", "#axis : T", Kind.UNSIGNED, _UNIFORM, "The workgroup's place in the grid."),
    _leaf("lane_id", ": T", Kind.UNSIGNED, _LANE, "The work-item's place in its wave."),
    _leaf("wave_size", ": T", Kind.UNSIGNED, _UNIFORM, "32 or 64, by the target."),
    _leaf("register", "#register #range : T", Kind.ANY, _LANE,
          "A value already in `v4`, `s[8:9]`, and so on.", "Register::Value"),
    _leaf("positional_arg", "#index : T", Kind.ANY, _LANE, "A hole in a template.", "PositionalArgument"),
    _leaf("dataflow_tag", "#tag : T", Kind.ANY, _LANE, "The value of a `define_tag`.", "DataFlowTag"),
    Operator("define_tag", "#tag = $T : T -> ()", Kind.ANY, "Binds a tag.", "RegisterTagManager", 0,
             effects=Effect.DECLARES),
    Operator("define_arg", "#name = $T #kernarg_offset : T -> ()", Kind.ANY,
             "A kernel argument, which the host computes at launch.", "", 0, effects=Effect.DECLARES),
    Operator("workgroups", "$T, $T, $T : T -> ()", Kind.UNSIGNED,
             "The grid, from values known at launch.", "", 0, effects=Effect.DECLARES),

    _each("add", _BINARY, Kind.NUMBER, 2, "The sum.", "Add", commutes=True),
    _each("sub", _BINARY, Kind.NUMBER, 2, "The difference.", "Subtract"),
    _each("mul", _BINARY, Kind.NUMBER, 4, "The product.", "Multiply", commutes=True),
    _each("mul_hi", _BINARY, Kind.INT, 4, "The high half of the product.", "MultiplyHigh", commutes=True),
    _each("div", _BINARY, Kind.NUMBER, 50, "The quotient; integers truncate toward zero.", "Divide"),
    _each("rem", _BINARY, Kind.INT, 50, "The remainder, with the dividend's sign.", "Modulo"),
    _each("min", _BINARY, Kind.NUMBER, 2, "The lesser; where one is NaN, the other.", commutes=True),
    _each("max", _BINARY, Kind.NUMBER, 2, "The greater; where one is NaN, the other.", commutes=True),
    _each("minimum", _BINARY, Kind.FLOAT, 3, "IEEE 754's: NaN if either is, and -0 is below 0.", commutes=True),
    _each("maximum", _BINARY, Kind.FLOAT, 3, "IEEE 754's: NaN if either is, and 0 is above -0.", commutes=True),
    _each("neg", _UNARY, Kind.NUMBER, 1, "The negation.", "Negate"),
    _each("abs", _UNARY, Kind.NUMBER, 1, "The magnitude; MIN stays MIN."),
    _each("trunc", _UNARY, Kind.FLOAT, 1, "The nearest whole number toward zero."),
    _each("floor", _UNARY, Kind.FLOAT, 1, "The nearest whole number that is no greater."),
    _each("ceil", _UNARY, Kind.FLOAT, 1, "The nearest whole number that is no less."),
    _each("round", _UNARY, Kind.FLOAT, 6, "The nearest whole number; a tie goes away from zero."),
    _each("roundeven", _UNARY, Kind.FLOAT, 1, "The nearest whole number; a tie goes to the even one."),
    _each("fmod", _BINARY, Kind.FLOAT, 90, "The exact remainder, with the dividend's sign."),
    _each("mul_add", "$T, $T, $T : T", Kind.NUMBER, 4, "`a * b + c`, rounded once.", "MultiplyAdd"),
    _each("add_shl", "$T, $T, $N : T, N -> T", Kind.INT, 2, "`(a + b) << n`.", "AddShiftL"),
    _each("shl_add", "$T, $N, $T : T, N -> T", Kind.INT, 2, "`(a << n) + b`.", "ShiftLAdd"),
    _each("and", _BINARY, _LOGICAL, 1, "Bitwise or logical and.", "BitwiseAnd, LogicalAnd", commutes=True),
    _each("or", _BINARY, _LOGICAL, 1, "Bitwise or logical or.", "BitwiseOr, LogicalOr", commutes=True),
    _each("xor", _BINARY, _LOGICAL, 1, "Exclusive or.", "BitwiseXor", commutes=True),
    _each("not", _UNARY, _LOGICAL, 1, "Every bit flipped.", "BitwiseNegate, LogicalNot"),
    _each("shl", _SHIFT, Kind.WORD, 1, "A left shift, by an amount modulo the width.", "ShiftL"),
    _each("lshr", _SHIFT, Kind.WORD, 1, "A right shift that fills with zeros.", "LogicalShiftR"),
    _each("ashr", _SHIFT, Kind.INT, 1, "A right shift that fills by the type's sign.", "ArithmeticShiftR"),
    Operator("cmp", "#predicate, $T, $T : T -> B", Kind.NUMBER | _LOGICAL,
             "A comparison; on NaN only `ne` is true.", "LessThan ... NotEqual", 2),
    Operator("select", "$B, $T, $T : T", Kind.ANY, "The first side if the condition holds.", "Conditional", 4),
    Operator("assume", "$T #bounds : T", Kind.INT, "The operand, but undefined outside the range.", "", 0),
    Operator("assume_noalias", _UNARY, Kind.POINTER,
             "The pointer, with a promise: where it is used, no other pointer reaches its memory.", "", 0),

    _each("convert", "$T #saturate : T to U", Kind.SCALAR, 2, "The same number in another type.", "Convert"),
    _each("scaled_convert", "$T, $X #saturate : T to U", Kind.FLOAT | Kind.NARROW_FLOAT, 4,
          "Divided by an `f8E8M0FNU` scale to a narrow float, or multiplied by it from one; rounded once."),
    Operator("reinterpret", "$T : T to U", Kind.SIZED, "The same bits in another type.", "Reinterpret", 0),
    Operator("sr_convert", "$T, $W : T to U", Kind.FLOAT,
             "An `f32` as an 8-bit float, rounded stochastically by a seed.", "SRConvert", 2),
    Operator("bitfield_extract", "$T #offset #width : T to U", Kind.WORD | Kind.VECTOR,
             "A field, extended by the sign of `T` and converted to `U`.", "BitFieldExtract"),
    Operator("bitfield_combine", "$S, $T #src_offset #dst_offset #width : S, T", Kind.WORD | Kind.VECTOR,
             "The second operand, with a field of the first put in.", "BitfieldCombine", 4),
    Operator("concatenate", "$S, ... : (S, ...) -> T", Kind.SIZED,
             "The operands side by side, the first lowest.", "Concatenate"),
    Operator("element", "$T [ #index ] : T -> E", Kind.VECTOR, "One element of a vector."),

    _each("exp", _UNARY, Kind.FLOAT, 2, "e to the power; within 4 + 2|x| epsilons.", "Exponential"),
    _each("exp2", _UNARY, Kind.FLOAT, 1, f"2 to the power; {_APPROXIMATE}.", "Exponential2"),
    _each("log2", _UNARY, Kind.FLOAT, 1, f"The binary logarithm; {_APPROXIMATE}."),
    _each("sqrt", _UNARY, Kind.FLOAT, 1, f"The square root; {_APPROXIMATE}."),
    _each("rsqrt", _UNARY, Kind.FLOAT, 1, f"One over the square root; {_APPROXIMATE}."),
    _each("rcp", _UNARY, Kind.FLOAT, 1, f"The reciprocal; {_APPROXIMATE}."),
    _each("log", _UNARY, Kind.FLOAT, 2, f"The natural logarithm; {_APPROXIMATE}."),
    _each("log1p", _UNARY, Kind.FLOAT, 15, f"`log (1 + x)`; {_APPROXIMATE}."),
    _each("expm1", _UNARY, Kind.FLOAT, 12, "`exp x - 1`; within 4 + 2 max(x, 0) epsilons."),
    _each("tanh", _UNARY, Kind.FLOAT, 15, f"The hyperbolic tangent; {_APPROXIMATE}."),
    _each("erf", _UNARY, Kind.FLOAT, 20, f"The error function; {_APPROXIMATE}."),
    _each("sin", _UNARY, Kind.FLOAT, 40, "The sine of any angle; within 4 epsilons, absolutely from |x| = 1 on."),
    _each("cos", _UNARY, Kind.FLOAT, 40, "The cosine of any angle; within 4 epsilons, absolutely from |x| = 1 on."),
    _each("pow", _BINARY, Kind.FLOAT, 25, "`a` to the power `b`, as C's `pow`; within 4 + 2|b log a| epsilons."),

    Operator("bit_width", "$T : T -> W", Kind.UNSIGNED, "How many bits the number needs."),
    Operator("magic_multiple", _UNARY, Kind.INT, "The multiplier that divides by the operand.", "MagicMultiple", 0),
    Operator("magic_shifts", "$T : T -> si32", Kind.UNSIGNED, "The shift for that multiplier.", "MagicShifts", 0),
    Operator("magic_shift_and_sign", "$T : T -> W", Kind.SIGNED,
             "The shift and the sign for that multiplier.", "MagicShiftAndSign", 0),
    Operator("random_number", _UNARY, Kind.UNSIGNED, "The next state of a shift register.", "RandomNumber"),

    Operator("to_scalar", _UNARY, Kind.ANY, "Promises that all lanes of a wave hold one value.", "ToScalar",
             convergent=True),
    Operator("shuffle", "$T, $W : T", Kind.ANY, "The value in another lane, modulo the wave size.",
             level=_LANE, convergent=True),
    Operator("wave_reduce", "#combiner, $T : T", Kind.NUMBER,
             "All lanes combined: `l` with `l xor 1`, then `xor 2`, and so on.",
             elementwise=True, level=_UNIFORM, convergent=True),
    Operator("workgroup_reduce", "#combiner, $T : T", Kind.NUMBER,
             "All work-items combined: each wave as by `wave_reduce`, and then the waves in order.",
             elementwise=True, level=_UNIFORM, effects=Effect.SYNCHRONISES, convergent=True),
    Operator("matrix_multiply", "$A, $S, $T #shape : A, S, T", Kind.VECTOR,
             "`a * b + c`, on matrices spread over a wave.", "MatrixMultiply", 20, level=_LANE, convergent=True),
    Operator("scaled_matrix_multiply", "$A, $S, $T, $X, $X #shape : A, S, T", Kind.VECTOR,
             "The same, with an `f8E8M0FNU` scale for each 32 elements.", "ScaledMatrixMultiply", 20,
             level=_LANE, convergent=True),

    Operator("load", "$T [ $I ] if $B else $E #nontemporal : T, I -> E", Kind.POINTER,
             "An element of memory; where the condition is false, the `else` value or zero.",
             level=_UNIFORM, effects=Effect.READS),
    Operator("store", "$E, $T [ $I ] if $B #nontemporal : T, I -> ()", Kind.POINTER,
             "Writes an element of memory, where the condition holds.", level=_UNIFORM, effects=Effect.WRITES),
    Operator("atomic", "#update, $E, $T [ $I ] if $B : T, I -> E", Kind.POINTER,
             "Updates an element in one step, and gives the old one; where the condition is false, zero.",
             level=_LANE, effects=Effect.MEMORY),
    Operator("compare_and_swap", "$E, $E, $T [ $I ] if $B : T, I -> E", Kind.POINTER,
             "An `atomic` that writes the second operand if the element has the bits of the first.",
             level=_LANE, effects=Effect.MEMORY),
    Operator("alloc_lds", "#count #align : T", Kind.POINTER,
             "Elements of LDS, which belong to the workgroup and start undefined.",
             complexity=0, level=_UNIFORM, effects=Effect.ALLOCATES),
    Operator("barrier", "#lds_only", Kind.VOID,
             "Waits for the whole workgroup, and orders its accesses to LDS and global memory.",
             level=_UNIFORM, effects=Effect.SYNCHRONISES, convergent=True),
)}
# fmt: on

ACROSS_LANES = frozenset(name for name, row in OPERATORS.items() if row.convergent)

APPROXIMATE = frozenset(
    ("exp", "exp2", "expm1", "log", "log2", "log1p", "sqrt", "rsqrt", "rcp", "pow", "tanh", "erf", "sin", "cos")
)
"""Operators that need not give the nearest value."""

FOLDABLE = frozenset(
    name for name, row in OPERATORS.items() if row.level is Level.CONSTANT and not row.effects and name != "constant"
)
"""Operators whose result follows from the values of their operands."""

FIXED_TYPES = {"B": I1, "W": UI32, "X": E8M0, "si32": SI32}
"""The letters of a form that always stand for one type. `E` is the element or pointee of `T`."""


def complaint(op: str, letters: dict[str, Type], types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    """Why an operation whose types fit its form is still meaningless, if it is."""
    row, t = OPERATORS[op], letters.get("T", VOID)
    if (t.scalar if row.elementwise else t).kind not in row.kinds:
        return f"is not defined on {t}"
    if (amount := letters.get("N")) and not (
        amount.scalar.kind in Kind.WORD and (not amount.is_vector or (t.is_vector and amount.count == t.count))
    ):
        return f"cannot shift by {amount}: the amount must be an integer"
    if (index := letters.get("I")) and index.kind not in Kind.INT:
        return f"cannot index by {index}: the index must be a signed or unsigned integer"
    if bounds := attrs.get("range") or attrs.get("bounds"):
        if t.kind not in Kind.INT:
            return f"cannot have a range: {t} is not a signed or unsigned integer"
        if not t.min <= bounds[0] <= bounds[1] <= t.max:
            return f"has the range [{bounds[0]}, {bounds[1]}], which is empty or does not fit {t}"
    check = _CHECKS.get(op)
    return check(t, letters.get("U", t), types, attrs) if check else None


def _only_ui32(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    return None if t is UI32 else f"must be ui32, not {t}"


def _magic(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    return None if t.bits >= 32 else f"is not defined on {t}: the divisor must have 32 or 64 bits"


def _command_arg(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    step, (low, high) = attrs["multiple_of"], attrs["range"] or (t.min, t.max)
    if attrs["noalias"] and not t.is_pointer:
        return f"cannot be noalias: {t} is not a pointer"
    if step != 1 and t.kind not in Kind.INT | Kind.POINTER:
        return f"cannot have multiple_of: {t} is not an integer or a pointer"
    if step == 0 or step > t.max or high // step * step < low:
        return f"cannot be a multiple of {step} between {low} and {high}"
    return None


def _cmp(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    ordered = attrs["predicate"] not in ("eq", "ne")
    return f"{attrs['predicate']} is not defined on {t}" if ordered and t.kind not in Kind.NUMBER else None


def _convert(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    if u.scalar.kind not in Kind.SCALAR or (t.is_vector, t.count) != (u.is_vector, u.count):
        return f"cannot turn {t} into {u}"
    return f"cannot saturate: {u} is not a float" if attrs["saturate"] and not u.scalar.is_float else None


def _scaled_convert(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    for wide, narrow in ((t.scalar, u.scalar), (u.scalar, t.scalar)):
        if wide in (F16, BF16, F32) and narrow.kind is Kind.NARROW_FLOAT and narrow is not E8M0:
            return _convert(t, u, types, attrs)
    return f"goes between f16, bf16 or f32 and a signed float of 8, 6 or 4 bits, not from {t} to {u}"


def _same_size(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    if I1 in (u, *types):
        return "is not defined on i1"
    bits = sum(operand.bits for operand in types)
    return None if bits == u.bits else f"cannot make {u}, which has {u.bits} bits, from {bits} bits"


def _sr_convert(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    return None if t is F32 and u in EIGHT_BIT_FLOATS else f"turns f32 into an 8-bit float, not {t} into {u}"


def _field(t: Type, offset: int, width: int) -> str | None:
    if t.kind not in Kind.WORD and t is not BUFFER:
        return f"is not defined on {t}"
    return None if 0 < width <= t.bits - offset else f"has a field of {width} bits at {offset}, which does not fit {t}"


def _extract(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    if u.kind not in Kind.SCALAR or attrs["width"] > u.bits:
        return f"cannot turn a field of {attrs['width']} bits into {u}"
    return _field(t, attrs["offset"], attrs["width"])


def _combine(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    if types[0].kind not in Kind.WORD:
        return f"cannot take a field from {types[0]}"
    return _field(types[0], attrs["src_offset"], attrs["width"]) or _field(t, attrs["dst_offset"], attrs["width"])


def _element(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    return None if attrs["index"] < t.count else f"{attrs['index']} is outside {t}"


def _matrix(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    m, n, k = attrs["shape"]
    sizes = (m * k, k * n, m * n)
    if any(s.scalar.kind not in Kind.SCALAR or s is I1 for s in types):
        return f"is not defined on {types[0]} and {types[1]}"
    if m > 0 and any(all(s.count * lanes == size for s, size in zip(types, sizes)) for lanes in (32, 64)):
        return None
    return f"cannot spread the shape [{m}, {n}, {k}] over a wave as {types[0]}, {types[1]} and {t}"


def _atomic(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    element, update = t.inner, attrs.get("update", "swap")
    is_word = element.bits in (32, 64)
    if update == "swap":
        return None if is_word else f"needs an element of 32 or 64 bits, not {element}"
    if update in ("and", "or", "xor"):
        return None if is_word and element.kind in Kind.WORD else f"{update} needs an integer of 32 or 64 bits"
    is_packed_halves = element.count == 2 and element.scalar in (F16, BF16)
    if is_packed_halves or (is_word and element.kind in Kind.NUMBER):
        return None
    return f"{update} needs a number of 32 or 64 bits, or a vector of two f16 or bf16, not {element}"


def _alloc_lds(t: Type, u: Type, types: Sequence[Type], attrs: dict[str, Any]) -> str | None:
    if t.space is not Space.LDS:
        return f"gives a pointer to LDS, such as !rrexpr.ptr<{t.inner}, lds>"
    if attrs["align"].bit_count() != 1 or attrs["align"] > MOST_LDS_BYTES:
        return f"cannot align to {attrs['align']} bytes: that must be a power of two, within the size of LDS"
    return None if attrs["count"] else "needs a count of at least 1"


_CHECKS: dict[str, Callable[[Type, Type, Sequence[Type], dict[str, Any]], str | None]] = {
    **dict.fromkeys(("workitem_id", "workgroup_id", "lane_id", "wave_size", "workgroups"), _only_ui32),
    **dict.fromkeys(("magic_multiple", "magic_shifts", "magic_shift_and_sign"), _magic),
    **dict.fromkeys(("reinterpret", "concatenate"), _same_size),
    **dict.fromkeys(("matrix_multiply", "scaled_matrix_multiply"), _matrix),
    **dict.fromkeys(("atomic", "compare_and_swap"), _atomic),
    "alloc_lds": _alloc_lds,
    "random_number": _only_ui32,
    "command_arg": _command_arg,
    "cmp": _cmp,
    "convert": _convert,
    "scaled_convert": _scaled_convert,
    "sr_convert": _sr_convert,
    "bitfield_extract": _extract,
    "bitfield_combine": _combine,
    "element": _element,
}
