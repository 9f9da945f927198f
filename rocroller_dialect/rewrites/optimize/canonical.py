"""The one spelling that the optimiser and selection work on.

Fused and bit-field operators are taken apart, integers narrower than a word are computed in a word, whatever
ignores the sign is unsigned, and an access has its index folded into its pointer. So a load of the `f32` at
`p[mul_add(a, b, c)]`, in `si16`, reads at the address `p + 4 * extend(cut(a * b + c))`, whose sum is of `ui32`s.
"""

from collections.abc import Iterator

from ...core.datatypes import BUFFER, I1, I32, INTEGERS, SI32, UI32, UI64, Kind, integer, vector
from ...graph.expr import Expr, bare, concatenate, constant
from ...graph.nodes import Access, Extract, Load, Select
from ..engine import notation
from ..engine.driver import RuleSet
from ..engine.notation import (
    SIGNED,
    UNSIGNED,
    WORDS,
    T,
    Term,
    U,
    W,
    a,
    add_shl,
    apply,
    ashr,
    bit_width,
    compare,
    convert,
    extract,
    lshr,
    n,
    p,
    reinterpret,
    s,
    select,
    shl,
    shl_add,
    u,
    unsigned,
    v,
    x,
    y,
    z,
)
from ..engine.rule import Rule, rewrite
from ..lower_bitfield_combine import LOWER_BITFIELD_COMBINE
from ..lower_unsigned_arithmetic_shift_r import LOWER_UNSIGNED_ASHR
from ..split_bitfield_combine import SPLIT_BUFFER

_NOT_UNSIGNED = tuple(t for t in WORDS if t not in UNSIGNED and t.bits >= 32)
_WIDE_SIGNED = tuple(t for t in SIGNED if t.bits >= 32)
_PREDICATES = ("lt", "le", "gt", "ge", "eq", "ne")
_ANY_WORD = {T: WORDS, U: WORDS}
_FIELD_RESULTS = {U: (*WORDS, I1)}


def _taken_apart() -> Iterator[Rule]:
    yield Rule("unfuse-mul-add", apply("mul_add", x, y, z), x * y + z)
    yield Rule("unfuse-add-shl", add_shl(x, y, s), shl(x + y, s))
    yield Rule("unfuse-shl-add", shl_add(x, s, y), shl(x, s) + y)
    yield Rule("reinterpret-as-convert", reinterpret(x, U), convert(x, U), domains=_ANY_WORD)
    yield Rule("convert-as-test", convert(x, I1), compare("ne", x, 0), on=WORDS)
    field = extract(x, a, n, U)
    masked, extended = lshr(x, a) & ((1 << n) - 1), ashr(shl(x, W - a - n), W - n)
    yield Rule("unsigned-field", field, convert(masked, U), on=(*UNSIGNED, I32), domains=_FIELD_RESULTS)
    yield Rule("signed-field", field, convert(extended, U), on=SIGNED, domains=_FIELD_RESULTS)


def _without_sign() -> Iterator[Rule]:
    plain_x, plain_y = convert(x, unsigned(T)), convert(y, unsigned(T))
    for ops, types in ((("add", "sub", "mul"), _WIDE_SIGNED), (("and", "or", "xor"), _NOT_UNSIGNED)):
        for op in ops:
            yield Rule(f"unsigned-{op}", apply(op, x, y), convert(apply(op, plain_x, plain_y), T), on=types)
    for name, before, after, types in (
        ("neg", -x, -plain_x, _WIDE_SIGNED),
        ("not", ~x, ~plain_x, _NOT_UNSIGNED),
        ("shl", shl(x, s), shl(plain_x, s), _NOT_UNSIGNED),
        ("lshr", lshr(x, s), lshr(plain_x, s), _NOT_UNSIGNED),
        ("select", select(p, x, y), select(p, plain_x, plain_y), _NOT_UNSIGNED),
    ):
        yield Rule(f"unsigned-{name}", before, convert(after, T), on=types)
    for test in ("eq", "ne"):
        yield Rule(f"unsigned-{test}", compare(test, x, y), compare(test, plain_x, plain_y), on=_NOT_UNSIGNED)


def _in_a_word() -> Iterator[Rule]:
    for sign, word in (("signed", SI32), ("unsigned", UI32)):
        types = tuple(t for t in INTEGERS if t.bits < 32 and t.is_signed == word.is_signed)
        wide_x, wide_y = convert(x, word), convert(y, word)
        amount = convert(s, UI32) & (W - 1)
        # These do not read the bits that were cut off an operand, so it need not be extended again.
        cut_x, cut_y = convert(u, T), convert(v, T)
        wrapping: dict[str, tuple[Term, Term]] = {"shl": (shl(cut_x, s), shl(u, amount))}
        for op in ("add", "sub", "mul", "and", "or", "xor"):
            wrapping[f"{op}-both"] = apply(op, cut_x, cut_y), apply(op, u, v)
            wrapping[op] = apply(op, cut_x, y), apply(op, u, convert(y, UI32))
        wrapping["sub-right"] = x - cut_y, convert(x, UI32) - v
        for name, (before, after) in wrapping.items():
            yield Rule(f"uncut-{sign}-{name}", before, convert(after, T), on=types, domains={U: (UI32,)})
        results: dict[str, tuple[Term, Term]] = {
            **{op: (apply(op, x), apply(op, wide_x)) for op in ("neg", "not", "abs")},
            **{
                op: (apply(op, x, y), apply(op, wide_x, wide_y))
                for op in ("add", "sub", "mul", "div", "rem", "min", "max", "and", "or", "xor")
            },
            "mul-hi": (apply("mul_hi", x, y), ashr(wide_x * wide_y, W)),
            "shl": (shl(x, s), shl(wide_x, amount)),
            "ashr": (ashr(x, s), ashr(wide_x, amount)),
            "lshr": (lshr(x, s), lshr(convert(convert(x, unsigned(T)), UI32), amount)),
        }
        for name, (before, after) in results.items():
            yield Rule(f"widen-{sign}-{name}", before, convert(after, T), on=types)
        for test in _PREDICATES:
            yield Rule(f"widen-{sign}-{test}", compare(test, x, y), compare(test, wide_x, wide_y), on=types)

    # A word that is cut and extended again stays in its register.
    narrow_unsigned, narrow_signed = (tuple(t for t in types if t.bits < 32) for types in (UNSIGNED, SIGNED))
    words, cut, spare = tuple(t for t in WORDS if t.bits >= 32), convert(x, U), 32 - notation.bits(U)
    for name, types, kept in (
        ("zero", narrow_unsigned, convert(x, UI32) & notation.greatest(U)),
        ("sign", narrow_signed, ashr(shl(convert(x, SI32), spare), spare)),
    ):
        domains = {T: words, U: types, notation.V: words}
        yield Rule(f"{name}-extend-in-place", convert(cut, notation.V), convert(kept, notation.V), domains=domains)
    yield Rule("widen-bit-width", bit_width(x), bit_width(convert(x, UI32)), on=narrow_unsigned)


@rewrite("field-as-float", "bitfield_extract")
def _field_as_float(field: Expr) -> Expr | None:
    assert isinstance(field, Extract)
    if not field.type.is_float:
        return None
    whole = field.source.type if field.source.type.is_integer else UI64
    return field.source.extract(field.offset, field.width, whole).convert(field.type)


@rewrite("field-of-buffer", "bitfield_extract")
def _field_of_buffer(field: Expr) -> Expr | None:
    """A field of a descriptor comes from a window of 64 bits, which may span three of its words."""
    assert isinstance(field, Extract)
    if field.source.type is not BUFFER or field.type.is_float:
        return None
    first, shift = divmod(field.offset, 32)
    words = field.source.reinterpret(vector(4, UI32))
    low, middle, high = (words.element(min(first + index, 3)) for index in range(3))
    window = concatenate([low, middle], UI64) >> shift
    if shift + field.width > 64:
        window |= high.convert(UI64) << (64 - shift)
    return window.extract(0, field.width, field.type)


@rewrite("byte-address", "load", "store", "atomic", "compare_and_swap")
def _byte_address(access: Expr) -> Expr | None:
    assert isinstance(access, Access)
    pointer, index = access.pointer, access.index
    if index.value == 0 and index.type.kind in Kind.INT:
        return None
    t = integer(pointer.type.bits, signed=False)
    address = pointer.reinterpret(t) + index.convert(t) * pointer.type.inner.size
    return access.at(address.reinterpret(pointer.type), constant(0, UI32))


@rewrite("select-as-else", "select")
def _select_as_else(choice: Expr) -> Expr | None:
    assert isinstance(choice, Select)
    load = bare(choice.then)
    if not isinstance(load, Load) or load.condition is not choice.condition or choice.otherwise.value is None:
        return None
    otherwise = constant(choice.otherwise.value, load.type)
    return load.with_args((load.pointer, load.index, load.condition, otherwise)).reinterpret(choice.type)


CANONICAL = RuleSet(
    _taken_apart(),
    _in_a_word(),
    _without_sign(),
    LOWER_UNSIGNED_ASHR,
    LOWER_BITFIELD_COMBINE,
    SPLIT_BUFFER,
    _field_as_float,
    _field_of_buffer,
    _byte_address,
    _select_as_else,
)
