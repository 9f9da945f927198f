"""Arithmetic on 32-bit integers: each node lists its ways, fused ones too, and the cheapest is taken."""

from collections.abc import Callable, Iterator

from ...core.datatypes import I1, Kind
from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ...rewrites.optimize.sums.costs import short_factors
from ..isa.opcodes import OPCODES, Trait
from ..machine import VGPR, Modified, Register, sign_extended
from .permute import permutation_choices
from .selector import Choice, Selector, Value, Word, locate, selects

# The scalar and the vector instruction of each operator; `?` is `i` or `u` by the sign.
_PLAIN = {
    "add": ("s_add_i32", "v_add_u32"),
    "sub": ("s_sub_i32", "v_sub_u32"),
    "mul": ("s_mul_i32", "v_mul_lo_u32"),
    "mul_hi": ("s_mul_hi_?32", "v_mul_hi_?32"),
    "min": ("s_min_?32", "v_min_?32"),
    "max": ("s_max_?32", "v_max_?32"),
    "and": ("s_and_b32", "v_and_b32"),
    "or": ("s_or_b32", "v_or_b32"),
    "xor": ("s_xor_b32", "v_xor_b32"),
    "not": ("s_not_b32", "v_not_b32"),
    "shl": ("s_lshl_b32", "v_lshlrev_b32"),
    "lshr": ("s_lshr_b32", "v_lshrrev_b32"),
    "ashr": ("s_ashr_i32", "v_ashrrev_i32"),
}

# outer(inner(a, b), c) as one vector instruction that takes a, b, c.
_FUSED = {
    ("add", "add"): "v_add3_u32",
    ("add", "shl"): "v_lshl_add_u32",
    ("add", "xor"): "v_xad_u32",
    ("shl", "add"): "v_add_lshl_u32",
    ("or", "shl"): "v_lshl_or_b32",
    ("or", "and"): "v_and_or_b32",
    ("or", "or"): "v_or3_b32",
    ("xor", "xor"): "v_xor3_b32",
    ("min", "min"): "v_min3_?32",
    ("max", "max"): "v_max3_?32",
    ("min", "max"): "v_maxmin_?32",
    ("max", "min"): "v_minmax_?32",
}
_SHIFTS = ("shl", "lshr", "ashr")
_TRUTH_TABLES: dict[str, Callable[..., int]] = {
    "and": int.__and__,
    "or": int.__or__,
    "xor": int.__xor__,
    "not": int.__invert__,
}
FIELD_NAMES = {(0, 8): "BYTE_0", (8, 8): "BYTE_1", (16, 8): "BYTE_2", (24, 8): "BYTE_3", (0, 16): "WORD_0"}
FIELD_NAMES[16, 16] = "WORD_1"


def _signed(mnemonic: str, e: Expr) -> str:
    return mnemonic.replace("?", "i" if e.type.is_signed else "u")


def _orders(e: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The operands in each order that means the same."""
    yield e.args[0], e.args[1]
    if e.op not in _SHIFTS and e.op != "sub":
        yield e.args[1], e.args[0]


def _inner(e: Expr, op: str) -> Expr | None:
    """The 32-bit integer operation `op` that computes `e`, if one does."""
    inner = bare(e)
    return inner if inner.op == op and inner.type.is_integer and inner.type.bits == 32 else None


def _amount(shift: Expr | None) -> int | None:
    return None if shift is None or shift.args[1].value is None else shift.args[1].value % 32


def _plain_name(e: Expr, vector: bool) -> str:
    return _signed(_PLAIN["lshr" if e.op == "ashr" and not e.type.is_signed else e.op][vector], e)


def _operands(s: Selector, e: Expr) -> list[Word]:
    """A shift's amount may be wider than a word."""
    return [s.word(arg) for arg in e.args]


def _bit_field(e: Expr) -> tuple[Expr, int, int, bool, Expr] | None:
    """A source, an offset, a width and a sign, if `e` is two operations that extract a field; last, the inner."""
    mask = e.args[1].value if e.op == "and" else None
    if mask is not None and mask > 0 and mask & (mask + 1) == 0:
        shift = _inner(e.args[0], "lshr") or _inner(e.args[0], "ashr")
        if shift and (offset := _amount(shift)) and offset + mask.bit_length() <= 32:
            return shift.args[0], offset, mask.bit_length(), False, shift
    if e.op in ("lshr", "ashr") and (right := _amount(e)):
        width, is_signed, inner = 32 - right, e.op == "ashr" and e.type.is_signed, bare(e.args[0])
        source, offset = locate(e, width)
        if source is not inner and source.type.bits == 32:
            return source, offset, width, is_signed, inner
        if _inner(inner, "shl") and (left := _amount(inner)) and left <= right:
            return inner.args[0], right - left, width, is_signed, inner
    return None


def _scalar_choices(s: Selector, e: Expr) -> Iterator[Choice]:
    yield Choice(_plain_name(e, vector=False), tuple(_operands(s, e)))
    if field := _bit_field(e):
        source, offset, width, is_signed, inner = field
        yield Choice("s_bfe_i32" if is_signed else "s_bfe_u32", (source, width << 16 | offset), (inner,))
    for first, other in _orders(e) if e.op in ("add", "and", "or") else ():
        if e.op == "add" and (shift := _inner(first, "shl")) and _amount(shift) in (1, 2, 3, 4):
            yield Choice(f"s_lshl{_amount(shift)}_add_u32", (shift.args[0], other), (shift,))
        if e.op != "add" and (flipped := _inner(first, "not")):
            yield Choice(f"s_{e.op}n2_b32", (other, flipped.args[0]), (flipped,))


def _product_choices(s: Selector, e: Expr) -> Iterator[Choice]:
    if e.op in ("mul", "mul_hi") and (sign := short_factors(*e.args)):
        if e.op == "mul":
            yield Choice(f"v_mul_{sign}32_{sign}24", e.args)
        elif e.type.is_signed or sign == "u":
            yield Choice(f"v_mul_hi_{sign}32_{sign}24", e.args)


def _fused_choices(s: Selector, e: Expr) -> Iterator[Choice]:
    for first, other in _orders(e):
        inner = bare(first)
        if not inner.type.is_integer or inner.type.bits != 32:
            continue
        if (fused := _FUSED.get((e.op, inner.op))) and ("?" not in fused or inner.type is e.type):
            yield Choice(_signed(fused, e), (*_operands(s, inner), s.word(other)), (inner,))
        if e.op in ("add", "or") and not ~first.facts.zeros & ~other.facts.zeros & 0xFFFFFFFF:
            yield from _disjoint_choices(s, e, inner, other)
        if e.op == "add" and inner.op == "mul" and (sign := short_factors(*inner.args)):
            yield Choice(f"v_mad_{sign}32_{sign}24", (*inner.args, other), (inner,))
        if {e.op, inner.op} == {"min", "max"} and inner.type is e.type:
            for value, bound in _orders(inner):
                floor, ceiling = (bound, other) if e.op == "min" else (other, bound)
                if floor.high <= ceiling.low:
                    yield Choice(_signed("v_med3_?32", e), (value, floor, ceiling), (inner,))
        if e.op == "and" and inner.op == "not":
            yield Choice("v_bfi_b32", (inner.args[0], 0, other), (inner,))
        if e.op == "xor" and inner.op == "not":
            yield Choice("v_xnor_b32", (inner.args[0], other), (inner,))


def _disjoint_choices(s: Selector, e: Expr, inner: Expr, other: Expr) -> Iterator[Choice]:
    """Where no bit is set in both operands, `add` and `or` are the same."""
    if fused := _FUSED.get(("or" if e.op == "add" else "add", inner.op)):
        yield Choice(fused, (*_operands(s, inner), other), (inner,))
    if inner.op == "lshr" and (high := _inner(other, "shl")) and (n := _amount(inner)) and _amount(high) == 32 - n:
        yield Choice("v_alignbit_b32", (high.args[0], inner.args[0], n), (inner, high))
    if inner.op == "and" and (mask := inner.args[1].value) is not None:
        rest = _inner(other, "and")
        if rest and rest.args[1].value is not None and (rest.args[1].value ^ mask) & 0xFFFFFFFF == 0xFFFFFFFF:
            yield Choice("v_bfi_b32", (inner.args[1], inner.args[0], rest.args[0]), (inner, rest))


def _truth_table_choices(s: Selector, e: Expr) -> Iterator[Choice]:
    """Any function of three words, bit by bit."""
    inners = [inner for arg in e.args if (inner := bare(arg)).op in _TRUTH_TABLES and _inner(inner, inner.op)]
    for absorbed in [[inner] for inner in inners] + [inners] * (len(inners) == 2):
        operands = [arg for outer in e.args for arg in (bare(outer).args if bare(outer) in absorbed else (outer,))]
        leaves = list(dict.fromkeys(map(bare, operands)))
        if len(leaves) <= 3:
            tables = dict(zip(leaves, (0xF0, 0xCC, 0xAA)))
            rows = [
                _TRUTH_TABLES[x.op](*(tables[bare(arg)] for arg in x.args)) if x in absorbed else tables[x]
                for x in map(bare, e.args)
            ]
            table = _TRUTH_TABLES[e.op](*rows) & 0xFF
            padded: list[Expr | int] = [*leaves, 0, 0]
            yield Choice("v_bitop3_b32", tuple(padded[:3]), tuple(absorbed), (("bitop3", table),))


def sub_word(s: Selector, e: Expr) -> tuple[Word | Modified, str, tuple[Expr, ...]] | None:
    """A byte or half that SDWA can read in place of `e`: the operand, its selector and the nodes that it saves."""
    inner = bare(e)
    if not inner.type.is_integer or inner.type.bits != 32 or not inner.args:
        return None
    saved: tuple[Expr, ...] = (inner,)
    if field := _bit_field(inner):
        source, offset, width, is_signed, _ = field
    elif inner.op == "and" and inner.args[1].value in (0xFF, 0xFFFF):
        source, offset, width, is_signed = inner.args[0], 0, 8 if inner.args[1].value == 0xFF else 16, False
    elif inner.op in ("lshr", "ashr") and (amount := _amount(inner)):
        source, offset, width, is_signed = (
            inner.args[0],
            amount,
            32 - amount,
            inner.op == "ashr" and inner.type.is_signed,
        )
    else:
        return None
    word = s.word(source)
    if (offset, width) not in FIELD_NAMES or not isinstance(word, Register):
        return None
    return sign_extended(word) if is_signed else word, FIELD_NAMES[offset, width], saved


def _sdwa_choices(s: Selector, choice: Choice, args: tuple[Expr, ...]) -> Iterator[Choice]:
    if len(args) == 2 and OPCODES[choice.mnemonic].has(Trait.SDWA):
        parts = [sub_word(s, arg) for arg in args]
        if any(parts):
            operands = tuple(part[0] if part else s.word(arg) for part, arg in zip(parts, args))
            selectors = tuple((f"src{i}_sel", part[1] if part else "DWORD") for i, part in enumerate(parts))
            saved = tuple(inner for part in parts if part for inner in part[2])
            yield Choice(choice.mnemonic, operands, saved, selectors)


def _vector_choices(s: Selector, e: Expr) -> Iterator[Choice]:
    args = e.args[::-1] if e.op in _SHIFTS else e.args
    for choice in (*_product_choices(s, e), Choice(_plain_name(e, vector=True), tuple(map(s.word, args)))):
        yield choice
        if s.has(Feature.SDWA):
            yield from _sdwa_choices(s, choice, args)
    if field := _bit_field(e):
        source, offset, width, is_signed, inner = field
        yield Choice("v_bfe_i32" if is_signed else "v_bfe_u32", (source, offset, width), (inner,))
    if e.op != "not":
        yield from _fused_choices(s, e)
    if e.op in ("or", "add"):
        yield from permutation_choices(e)
    if e.op in _TRUTH_TABLES and s.has(Feature.BITOP3):
        yield from _truth_table_choices(s, e)


def _whole_product(s: Selector, e: Expr) -> Register | None:
    """Where both halves of a product are wanted, one instruction gives them."""
    factors = set(map(bare, e.args))
    variable = max(factors, key=lambda factor: (factor.level, factor is bare(e.args[0])))
    users = s.users[variable]
    twins = [
        u for u in users[:16] if u.op in ("mul", "mul_hi") and u.type.bits == 32 and set(map(bare, u.args)) == factors
    ]
    high = next((twin for twin in twins if twin.op == "mul_hi"), None)
    if high is None or e not in (high, *(twin for twin in twins if twin.op == "mul")) or len({t.op for t in twins}) < 2:
        return None
    whole = s.emit("v_mad_i64_i32" if high.type.is_signed else "v_mad_u64_u32", *_operands(s, high), 0)
    return whole.slice(e is high)


def _long_multiply_add(s: Selector, e: Expr) -> Register | None:
    """No target has a 32-bit multiply-add, but the low half of the 64-bit one is that."""
    for first, other in _orders(e):
        product = _inner(first, "mul")
        if product is None or short_factors(*product.args) or s.is_scalar(product) or not s.is_only_user(e, product):
            continue
        addend = s.word(other)
        if isinstance(addend, Register) and addend.file is VGPR and addend.start % s.target.vgpr_alignment == 0:
            return s.emit("v_mad_u64_u32", *_operands(s, product), s.kernel.gather(VGPR, [addend, None])).slice(0)
        if isinstance(addend, int) and (addend <= 64 or addend >= 2**32 - 16):
            return s.emit("v_mad_u64_u32", *_operands(s, product), e.type.signed.wrap(addend)).slice(0)
    return None


def _add_truth(s: Selector, e: Expr) -> Register | None:
    """A truth value is added or subtracted as a carry."""
    for first, other in _orders(e) if e.op == "add" else (e.args[::-1],):
        bit = bare(first)
        if bit.op == "convert" and bit.args[0].type is I1 and not s.is_scalar(other):
            mnemonic = "v_addc_co_u32" if e.op == "add" else "v_subbrev_co_u32"
            return s.emit(mnemonic, 0, s.word(other), s.register(bit.args[0]))
    return None


@selects("word", *_PLAIN)
def _arithmetic(s: Selector, e: Expr) -> Value:
    if s.is_scalar(*_operands(s, e)):
        is_stored = s.ends_in_vgprs(e) and s.price(_plain_name(e, vector=True), [*_operands(s, e)]) < 1.5
        return s.cheapest(e, _vector_choices(s, e) if is_stored else _scalar_choices(s, e))
    special = None
    if e.op == "mul" and (low := s.low_products.get(frozenset(_operands(s, e)))):
        return low
    if e.op in ("mul", "mul_hi"):
        special = _whole_product(s, e)
    elif e.op in ("add", "sub"):
        special = _add_truth(s, e) or (_long_multiply_add(s, e) if e.op == "add" else None)
    return special or s.cheapest(e, _vector_choices(s, e))


def binary(s: Selector, op: str, a: Word, b: Word, signed: bool = False) -> Register:
    """One plain instruction, on whichever unit can read the operands."""
    is_scalar = s.is_scalar(a, b)
    mnemonic = _PLAIN[op][not is_scalar].replace("?", "i" if signed else "u")
    return s.emit(mnemonic, b, a) if op in _SHIFTS and not is_scalar else s.emit(mnemonic, a, b)


def extract(s: Selector, word: Word, offset: int, width: int, signed: bool = False) -> Word:
    """A field of a word, extended to 32 bits."""
    if width == 32:
        return word
    if isinstance(word, int):
        field = word >> offset & (1 << width) - 1
        return (field - (signed * (field >> (width - 1)) << width)) & 0xFFFFFFFF
    if offset + width == 32:
        return binary(s, "ashr" if signed else "lshr", word, offset)
    if offset == 0 and not signed:
        return binary(s, "and", (1 << width) - 1, word)
    name = "bfe_i32" if signed else "bfe_u32"
    return (
        s.emit(f"s_{name}", word, width << 16 | offset)
        if s.is_scalar(word)
        else s.emit(f"v_{name}", word, offset, width)
    )


def extended(s: Selector, e: Expr, signed: bool) -> Word:
    """The bits of a value of at most 32, extended to a word."""
    if e.type.bits == 32 or s.extension(e) is (Kind.SIGNED if signed else Kind.UNSIGNED):
        return s.word(e)
    return extract(s, *s.field(e, e.type.bits), e.type.bits, signed)


@selects("word", "convert")
def _convert(s: Selector, e: Expr) -> Value:
    source = e.args[0]
    return s.word(source) if source.type.bits > e.type.bits else extended(s, source, source.type.is_signed)


@selects("word", "neg")
def _negate(s: Selector, e: Expr) -> Value:
    return binary(s, "sub", 0, s.word(e.args[0]))


@selects("word", "abs")
def _magnitude(s: Selector, e: Expr) -> Value:
    word = s.word(e.args[0])
    if not e.type.is_signed:
        return word
    return s.emit("s_abs_i32", word) if s.is_scalar(word) else s.emit("v_max_i32", word, binary(s, "sub", 0, word))


@selects("word", "bit_width")
def _bit_width(s: Selector, e: Expr) -> Value:
    # The count of leading zeros is all ones for 0.
    word = s.word(e.args[0])
    leading = s.emit("s_flbit_i32_b32" if s.is_scalar(word) else "v_ffbh_u32", word)
    return binary(s, "sub", 32, binary(s, "min", leading, 32))


@selects("word", "random_number")
def _random_number(s: Selector, e: Expr) -> Value:
    return s.emit("v_prng_b32", s.word(e.args[0]))
