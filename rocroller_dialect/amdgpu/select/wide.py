"""The 64-bit operations that lowering leaves whole: sums, products, shifts, conversions and uniform logic."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ...graph.nodes import Access, Convert, Load
from ...rewrites.optimize.sums.costs import short_factors, word_sign
from ..isa.opcodes import available, cycles
from ..machine import Register
from .choices import MOVE, Choice, cheapest, operands_of, price
from .selector import WORD_MASK, Selector, Value, Word, selects
from .truth import choose_by_mask
from .words import binary, computed_by, extended, operator_of, with_sign

_MULTIPLY_ADDS = {"u": "v_mad_u64_u32", "i": "v_mad_i64_i32"}
_SCALAR_SHIFTS = {"shl": "s_lshl_b64", "lshr": "s_lshr_b64", "ashr": "s_ashr_i64"}
_VECTOR_SHIFTS = {"shl": "v_lshlrev_b64", "lshr": "v_lshrrev_b64", "ashr": "v_ashrrev_i64"}
_SUM_WITH_CARRY = 2.3
"""Two instructions, and a share of the wait states between them."""


def _with_carry(s: Selector, op: str, a: tuple[Word, ...], b: tuple[Word, ...]) -> Value:
    """A sum or a difference, a word at a time."""
    if b[0] == 0 or (a[0] == 0 and op == "add"):  # Nothing carries.
        high = b[1] if a[1] == 0 and op == "add" else binary(s, op, a[1], b[1])
        return a[0] or b[0], high
    if not s.is_scalar(a, b):
        low, carry = s.emit_all(f"v_{op}_co_u32", a[0], b[0])
        return low, s.emit("v_addc_co_u32" if op == "add" else "v_subb_co_u32", a[1], b[1], carry)
    if s.has(Feature.SCALAR_64_BIT_ARITHMETIC) and 0 not in (a[1], b[1]):
        return s.emit(f"s_{op}_nc_u64", s.operand(a), s.operand(b))
    return s.emit(f"s_{op}_u32", a[0], b[0]), s.emit("s_addc_u32" if op == "add" else "s_subb_u32", a[1], b[1])


def _moves_to_pair(s: Selector, e: Expr) -> float:
    """What it costs to bring a value's words side by side."""
    is_scalar_pair = s.is_scalar(e) and 0 not in s.words(e)
    return 0 if e.value is not None or is_scalar_pair else MOVE


class _Sum(NamedTuple):
    """A single instruction for a sum, and the cycles that it saves in its first term."""

    choice: Choice
    saved: float


def _sums(s: Selector, e: Expr, first: Expr, other: Expr) -> Iterator[_Sum]:
    is_worth_taking_in = s.runs_as_often(e, first)
    product = computed_by(first, "mul") if is_worth_taking_in else None
    if product and (sign := word_sign(*product.args)) and not s.is_scalar(product):
        choice = Choice(_MULTIPLY_ADDS[sign], (*map(s.word, product.args), other))
        yield _Sum(choice, cycles("v_mad_u64_u32", s.target) / len(s.users[product]))
    if is_worth_taking_in and (shift := computed_by(first, "shl")) and (amount := shift.args[1].value):
        shifted, sharers = shift.args[0], len(s.users[shift])
        if 0 < amount < 31 and (sign := word_sign(shifted)):
            yield _Sum(Choice(_MULTIPLY_ADDS[sign], (s.word(shifted), 1 << amount, other)), 3 / sharers)
        if 0 < amount <= 4:
            yield _Sum(Choice("v_lshl_add_u64", (shifted, amount, other)), 1 / sharers - _moves_to_pair(s, shifted))
    yield _Sum(Choice("v_lshl_add_u64", (first, 0, other)), -_moves_to_pair(s, first))
    if sign := word_sign(first):  # It saves extending by the sign.
        yield _Sum(Choice(_MULTIPLY_ADDS[sign], (s.word(first), 1, other)), 1 if sign == "i" else 0)


def _is_scaled_word(term: Expr) -> bool:
    """Whether a term is a word, shifted beyond one."""
    shift = computed_by(term, "shl")
    return bool(shift and word_sign(shift.args[0]) and not word_sign(term))


def _is_vector_address(s: Selector, value: Expr, user: Expr) -> bool:
    if isinstance(user, Load):
        return user not in s.scalar_loads
    return isinstance(user, Access) and bare(user.pointer) is value


def _is_better_in_vgprs(s: Selector, e: Expr) -> bool:
    """A uniform sum with a scaled word in it is one vector instruction, which will do for vector accesses."""
    return any(map(_is_scaled_word, e.args)) and all(_is_vector_address(s, e, user) for user in s.users[e])


@selects("wide", "add")
def _add(s: Selector, e: Expr) -> Value:
    a, b = map(s.words, e.args)
    if 0 in (a[0], b[0]) or (s.is_scalar(a, b) and not _is_better_in_vgprs(s, e)):
        return _with_carry(s, "add", a, b)
    # The carry takes a place on the constant bus, so a scalar high word may have to move.
    scalar_highs = sum(isinstance(high, Register) and s.is_scalar(high) for high in (a[1], b[1]))
    best_cost, best = _SUM_WITH_CARRY + (scalar_highs >= s.target.constant_bus), None
    for first, other in (e.args, e.args[::-1]):
        for choice, saved in _sums(s, e, first, other):
            if available(choice.mnemonic, s.target):
                cost = price(s, choice.mnemonic, operands_of(s, choice)) + _moves_to_pair(s, other) - saved
                if cost < best_cost:
                    best_cost, best = cost, choice
    return cheapest(s, e, [best]) if best else _with_carry(s, "add", a, b)


@selects("wide", "sub")
def _subtract(s: Selector, e: Expr) -> Value:
    return _with_carry(s, "sub", s.words(e.args[0]), s.words(e.args[1]))


@selects("wide", "neg")
def _negate(s: Selector, e: Expr) -> Value:
    return _with_carry(s, "sub", (0, 0), s.words(e.args[0]))


@selects("wide", "mul")
def _multiply(s: Selector, e: Expr) -> Value:
    a, b = map(s.words, e.args)
    sign, is_scalar = word_sign(*e.args), s.is_scalar(a, b)
    if is_scalar and s.has(Feature.SCALAR_64_BIT_ARITHMETIC) and not sign:
        return s.emit("s_mul_u64", s.operand(a), s.operand(b))
    low: Word
    high: Word
    if is_scalar:
        low, high = binary(s, "mul", a[0], b[0]), binary(s, "mul_hi", a[0], b[0], sign == "i")
    elif (short := short_factors(*e.args)) and cycles("v_mad_u64_u32", s.target) > 2:
        return s.emit(f"v_mul_{short}32_{short}24", a[0], b[0]), s.emit(f"v_mul_hi_{short}32_{short}24", a[0], b[0])
    else:
        low, high = s.emit(_MULTIPLY_ADDS[sign or "u"], a[0], b[0], 0).words()
        if any(user.op != "add" for user in s.users[e]):  # A sum would take the product in, and this would go.
            s.low_products[frozenset((a[0], b[0]))] = low
    if not sign:
        for x, y in ((a[0], b[1]), (a[1], b[0])):
            if 0 not in (x, y):
                high = binary(s, "add", high, binary(s, "mul", x, y))
    return low, high


def _shift_by_a_word_or_more(s: Selector, op: str, low: Word, high: Word, rest: int) -> Value:
    moved = low if op == "shl" else high
    if rest:
        moved = binary(s, op, moved, rest)
    if op == "shl":
        return 0, moved
    return moved, binary(s, "ashr", high, 31) if op == "ashr" else 0


@selects("wide", "shl", "lshr", "ashr")
def _shift(s: Selector, e: Expr) -> Value:
    op, value, amount = operator_of(e), e.args[0], s.word(e.args[1])
    low, high = s.words(value)
    if isinstance(amount, int) and amount % 64 >= 32:
        return _shift_by_a_word_or_more(s, op, low, high, amount % 32)
    if isinstance(amount, int) and amount % 64 and op == "shl" and (sign := word_sign(value)):
        return binary(s, op, low, amount % 32), binary(s, "ashr" if sign == "i" else "lshr", low, 32 - amount % 32)
    if s.is_scalar(low, high, amount):
        return s.emit(_SCALAR_SHIFTS[op], s.operand(value), amount)
    return s.emit(_VECTOR_SHIFTS[op], amount, s.operand(value))


def _logic_on_word(s: Selector, op: str, a: Word, b: Word) -> Word:
    neutral = WORD_MASK if op == "and" else 0
    if neutral in (a, b):
        return a if b == neutral else b
    return 0 if op == "and" and 0 in (a, b) else binary(s, op, a, b)


@selects("wide", "and", "or", "xor", "not")
def _logic(s: Selector, e: Expr) -> Value:
    has_constant_word = any(isinstance(word, int) for arg in e.args for word in s.words(arg))
    if s.is_scalar(*e.args) and not has_constant_word:
        return s.emit(f"s_{e.op}_b64", *map(s.operand, e.args))
    if e.op == "not":
        return tuple(_logic_on_word(s, "xor", word, WORD_MASK) for word in s.words(e.args[0]))
    return tuple(_logic_on_word(s, e.op, a, b) for a, b in zip(*map(s.words, e.args)))


@selects("wide", "convert")
def _convert(s: Selector, e: Convert) -> Value:
    source = e.source
    if source.type.bits == 64:
        return s.word(source)
    low = extended(s, source, source.type.is_signed)
    return low, binary(s, "ashr", low, 31) if source.low < 0 else 0


@selects("wide", "min", "max")
def _extreme(s: Selector, e: Expr) -> Value:
    a, b = e.args
    mnemonic = with_sign("v_cmp_lt_?64" if e.op == "min" else "v_cmp_gt_?64", e.type.is_signed)
    return choose_by_mask(s, s.emit(mnemonic, s.operand(a), s.operand(b)), s.words(a), s.words(b))
