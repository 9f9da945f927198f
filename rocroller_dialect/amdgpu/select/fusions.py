"""The ways to compute an operation on 32-bit integers, alone or together with those of its operands."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ...rewrites.optimize.sums.costs import short_factors
from ..isa.opcodes import OPCODES, Trait
from ..lower.fields import locate
from ..machine import Modified, Register, sign_extended
from .choices import Choice
from .permute import permutation_choices
from .selector import WORD_MASK, Selector, Word
from .words import PLAIN, SDWA_SELECTORS, SHIFTS, computed_by, operator_of, with_sign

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
_BITWISE: dict[str, Callable[..., int]] = {
    "and": int.__and__,
    "or": int.__or__,
    "xor": int.__xor__,
    "not": int.__invert__,
}
_TRUTH_TABLES = (0xF0, 0xCC, 0xAA)
"""Those of the three operands of `v_bitop3_b32`."""


def orders(e: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The operands in each order that means the same."""
    yield e.args[0], e.args[1]
    if e.op not in SHIFTS and e.op != "sub":
        yield e.args[1], e.args[0]


def low_words(s: Selector, e: Expr) -> tuple[Word, ...]:
    """Of the operands. A shift's amount may be wider than a word."""
    return tuple(s.word(arg) for arg in e.args)


def vector_mnemonic(e: Expr) -> str:
    return with_sign(PLAIN[operator_of(e)].vector, e.type.is_signed)


def _amount(shift: Expr | None) -> int | None:
    return None if shift is None or shift.args[1].value is None else shift.args[1].value % 32


class _Field(NamedTuple):
    """A node seen as bits of `source`, extended to a word."""

    source: Expr
    offset: int
    width: int
    is_signed: bool


def _field_of_two_operations(e: Expr) -> _Field | None:
    """If `e` and its first operand together extract a field."""
    inner = bare(e.args[0])
    if e.op == "and":
        mask = e.args[1].value or 0
        is_low_mask = mask > 0 and mask & (mask + 1) == 0
        offset = _amount(computed_by(inner, "lshr") or computed_by(inner, "ashr"))
        if is_low_mask and offset and offset + mask.bit_length() <= 32:
            return _Field(inner.args[0], offset, mask.bit_length(), is_signed=False)
    elif e.op in ("lshr", "ashr") and (right := _amount(e)):
        width, is_signed = 32 - right, operator_of(e) == "ashr"
        source, offset = locate(e, width)
        if source is not inner and source.type.bits == 32:
            return _Field(source, offset, width, is_signed)
        if (left := _amount(computed_by(inner, "shl"))) and left <= right:
            return _Field(inner.args[0], right - left, width, is_signed)
    return None


def _field_of_one_operation(e: Expr) -> _Field | None:
    if e.op == "and" and (mask := e.args[1].value) in (0xFF, 0xFFFF):
        return _Field(e.args[0], 0, mask.bit_length(), is_signed=False)
    if e.op in ("lshr", "ashr") and (amount := _amount(e)):
        return _Field(e.args[0], amount, 32 - amount, operator_of(e) == "ashr")
    return None


def scalar_choices(s: Selector, e: Expr) -> Iterator[Choice]:
    yield Choice(with_sign(PLAIN[operator_of(e)].scalar, e.type.is_signed), low_words(s, e))
    if field := _field_of_two_operations(e):
        operands = (field.source, field.width << 16 | field.offset)
        yield Choice(with_sign("s_bfe_?32", field.is_signed), operands, (bare(e.args[0]),))
    if e.op == "add":
        for first, other in orders(e):
            if (shift := computed_by(first, "shl")) and _amount(shift) in (1, 2, 3, 4):
                yield Choice(f"s_lshl{_amount(shift)}_add_u32", (shift.args[0], other), (shift,))
    elif e.op in ("and", "or"):
        for first, other in orders(e):
            if flipped := computed_by(first, "not"):
                yield Choice(f"s_{e.op}n2_b32", (other, flipped.args[0]), (flipped,))


def vector_choices(s: Selector, e: Expr) -> Iterator[Choice]:
    args = e.args[::-1] if e.op in SHIFTS else e.args
    for choice in (*_short_products(e), Choice(vector_mnemonic(e), tuple(map(s.word, args)))):
        yield choice
        if s.has(Feature.SDWA) and len(args) == 2 and OPCODES[choice.mnemonic].has(Trait.SDWA):
            yield from _with_sdwa(s, choice.mnemonic, args)
    if field := _field_of_two_operations(e):
        operands = (field.source, field.offset, field.width)
        yield Choice(with_sign("v_bfe_?32", field.is_signed), operands, (bare(e.args[0]),))
    if e.op != "not":
        for first, other in orders(e):
            yield from _with_operand(s, e, first, other)
    if e.op in ("or", "add"):
        yield from permutation_choices(e)
    if e.op in _BITWISE and s.has(Feature.BITOP3):
        yield from _truth_tables(e)


def _short_products(e: Expr) -> Iterator[Choice]:
    if e.op in ("mul", "mul_hi") and (sign := short_factors(*e.args)):
        if e.op == "mul":
            yield Choice(f"v_mul_{sign}32_{sign}24", e.args)
        elif e.type.is_signed or sign == "u":
            yield Choice(f"v_mul_hi_{sign}32_{sign}24", e.args)


def _share_no_bit(a: Expr, b: Expr) -> bool:
    return (a.facts.zeros | b.facts.zeros) & WORD_MASK == WORD_MASK


def _with_operand(s: Selector, e: Expr, first: Expr, other: Expr) -> Iterator[Choice]:
    """The instructions that do the operation of `first` as well as that of `e`."""
    inner = bare(first)
    if not inner.type.is_integer or inner.type.bits != 32:
        return
    signs_agree = inner.type is e.type
    if (fused := _FUSED.get((e.op, inner.op))) and (signs_agree or "?" not in fused):
        yield Choice(with_sign(fused, e.type.is_signed), (*low_words(s, inner), s.word(other)), (inner,))
    if e.op in ("add", "or") and _share_no_bit(first, other):
        yield from _disjoint(s, e, inner, other)
    match e.op, inner.op:
        case "add", "mul" if sign := short_factors(*inner.args):
            yield Choice(f"v_mad_{sign}32_{sign}24", (*inner.args, other), (inner,))
        case ("min", "max") | ("max", "min") if signs_agree:
            for value, bound in orders(inner):
                floor, ceiling = (bound, other) if e.op == "min" else (other, bound)
                if floor.high <= ceiling.low:
                    yield Choice(with_sign("v_med3_?32", e.type.is_signed), (value, floor, ceiling), (inner,))
        case "and", "not":
            yield Choice("v_bfi_b32", (inner.args[0], 0, other), (inner,))
        case "xor", "not":
            yield Choice("v_xnor_b32", (inner.args[0], other), (inner,))


def _disjoint(s: Selector, e: Expr, inner: Expr, other: Expr) -> Iterator[Choice]:
    """Where no bit is set in both operands, `add` and `or` are the same."""
    if fused := _FUSED.get(("or" if e.op == "add" else "add", inner.op)):
        yield Choice(fused, (*low_words(s, inner), other), (inner,))
    if inner.op == "lshr" and (high := computed_by(other, "shl")):
        amount = _amount(inner)
        if amount and _amount(high) == 32 - amount:
            yield Choice("v_alignbit_b32", (high.args[0], inner.args[0], amount), (inner, high))
    if inner.op == "and" and (rest := computed_by(other, "and")):
        mask, other_mask = inner.args[1].value, rest.args[1].value
        if mask is not None and other_mask is not None and (mask ^ other_mask) & WORD_MASK == WORD_MASK:
            yield Choice("v_bfi_b32", (inner.args[1], inner.args[0], rest.args[0]), (inner, rest))


def _truth_tables(e: Expr) -> Iterator[Choice]:
    """Any function of three words, bit by bit: `e` with either of its operands, or with both."""
    inners = [inner for inner in map(bare, e.args) if inner.op in _BITWISE and inner.type.is_integer]
    for inner in inners:
        yield from _truth_table(e, [inner])
    if len(inners) == 2:
        yield from _truth_table(e, inners)


def _truth_table(e: Expr, absorbed: list[Expr]) -> Iterator[Choice]:
    operands = [bare(arg) for arg in e.args]
    below = [arg for operand in operands for arg in (operand.args if operand in absorbed else (operand,))]
    leaves = list(dict.fromkeys(map(bare, below)))
    if len(leaves) > 3:
        return
    of_leaves = dict(zip(leaves, _TRUTH_TABLES))
    of_absorbed = {inner: _BITWISE[inner.op](*(of_leaves[bare(arg)] for arg in inner.args)) for inner in absorbed}
    tables = of_leaves | of_absorbed
    table = _BITWISE[e.op](*(tables[operand] for operand in operands)) & 0xFF
    padded: list[Expr | int] = [*leaves, 0, 0]
    yield Choice("v_bitop3_b32", tuple(padded[:3]), tuple(absorbed), (("bitop3", table),))


def _as_sdwa_operand(s: Selector, e: Expr) -> tuple[Word | Modified, str] | None:
    """A byte or a half that SDWA can read in place of `e`, and its selector."""
    inner = bare(e)
    if not inner.type.is_integer or inner.type.bits != 32 or not inner.args:
        return None
    field = _field_of_two_operations(inner) or _field_of_one_operation(inner)
    if field is None or (field.offset, field.width) not in SDWA_SELECTORS:
        return None
    word = s.word(field.source)
    if not isinstance(word, Register):
        return None
    return sign_extended(word) if field.is_signed else word, SDWA_SELECTORS[field.offset, field.width]


def _with_sdwa(s: Selector, mnemonic: str, args: tuple[Expr, ...]) -> Iterator[Choice]:
    operands, selectors, absorbed = [], [], []
    for index, arg in enumerate(args):
        in_place = _as_sdwa_operand(s, arg)
        operand, selector = in_place or (s.word(arg), "DWORD")
        operands.append(operand)
        selectors.append((f"src{index}_sel", selector))
        if in_place:
            absorbed.append(bare(arg))
    if absorbed:
        yield Choice(mnemonic, tuple(operands), tuple(absorbed), tuple(selectors))
