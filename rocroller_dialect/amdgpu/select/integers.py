"""Arithmetic on 32-bit integers. `fusions.py` lists the usual ways for a node, and the cheapest is taken."""

from ...core.datatypes import I1
from ...core.operators import Level
from ...graph.expr import Expr, bare
from ...graph.nodes import Convert, Store
from ...rewrites.optimize.sums.costs import short_factors
from ..machine import VGPR, Register
from .choices import cheapest, price
from .fusions import low_words, orders, scalar_choices, vector_choices, vector_mnemonic
from .selector import Selector, Value, selects
from .words import PLAIN, binary, computed_by, extended

_MOST_USERS_SEARCHED = 16
_INLINE_INTEGERS = range(-16, 65)


@selects("word", *PLAIN)
def _arithmetic(s: Selector, e: Expr) -> Value:
    operands = low_words(s, e)
    if s.is_scalar(*operands):
        saves_a_move = _ends_in_vgprs(s, e) and price(s, vector_mnemonic(e), operands) < 1.5
        return cheapest(s, e, vector_choices(s, e) if saves_a_move else scalar_choices(s, e))
    return _by_a_wider_instruction(s, e) or cheapest(s, e, vector_choices(s, e))


def _is_stored(value: Expr, user: Expr) -> bool:
    return isinstance(user, Store) and bare(user.stored) is value


def _needs_vgprs(s: Selector, value: Expr, user: Expr) -> bool:
    if user.op != "concatenate":
        return _is_stored(value, user)
    stands_beside_vgprs = user.level is Level.LANE and user.type.bits == 32 * len(user.args)
    return stands_beside_vgprs or all(_is_stored(user, outer) for outer in s.users.get(user, ()))


def _ends_in_vgprs(s: Selector, e: Expr) -> bool:
    """Whether every user needs a uniform value in VGPRs, so that it may as well be computed there."""
    return all(_needs_vgprs(s, e, user) for user in s.users.get(e, ()))


def _by_a_wider_instruction(s: Selector, e: Expr) -> Register | None:
    """As part of a 64-bit product, or by an instruction with a carry."""
    match e.op:
        case "mul":
            return s.low_products.get(frozenset(low_words(s, e))) or _half_of_whole_product(s, e)
        case "mul_hi":
            return _half_of_whole_product(s, e)
        case "add":
            return _with_truth_as_carry(s, e) or _long_multiply_add(s, e)
        case "sub":
            return _with_truth_as_carry(s, e)
    return None


def _half_of_whole_product(s: Selector, e: Expr) -> Register | None:
    """Where both halves of a product are wanted, one instruction gives them. Each half emits it, and they merge."""
    factors = set(map(bare, e.args))
    least_shared = max(map(bare, e.args), key=lambda factor: factor.level)
    users = s.users[least_shared][:_MOST_USERS_SEARCHED]
    twins = [user for user in users if user.type.bits == 32 and set(map(bare, user.args)) == factors]
    lows = [twin for twin in twins if twin.op == "mul"]
    high = next((twin for twin in twins if twin.op == "mul_hi"), None)
    if high is None or not lows or e not in (high, *lows):
        return None
    whole = s.emit("v_mad_i64_i32" if high.type.is_signed else "v_mad_u64_u32", *low_words(s, high), 0)
    return whole.slice(1 if e is high else 0)


def _long_multiply_add(s: Selector, e: Expr) -> Register | None:
    """No target has a 32-bit multiply-add, but the low half of the 64-bit one is that."""
    for first, other in orders(e):
        product = computed_by(first, "mul")
        if product is None or short_factors(*product.args) or s.is_scalar(product) or not s.is_only_user(e, product):
            continue
        addend = s.word(other)
        if isinstance(addend, int):
            if (small := e.type.signed.wrap(addend)) in _INLINE_INTEGERS:
                return s.emit("v_mad_u64_u32", *low_words(s, product), small).slice(0)
        elif addend.file is VGPR and addend.start % s.target.vgpr_alignment == 0:
            return s.emit("v_mad_u64_u32", *low_words(s, product), s.kernel.gather(VGPR, [addend, None])).slice(0)
    return None


def _with_truth_as_carry(s: Selector, e: Expr) -> Register | None:
    """A truth value is added or subtracted as a carry."""
    mnemonic = "v_addc_co_u32" if e.op == "add" else "v_subbrev_co_u32"
    candidates = list(orders(e)) if e.op == "add" else [(e.args[1], e.args[0])]
    for term, other in candidates:
        bit = bare(term)
        if isinstance(bit, Convert) and bit.source.type is I1 and not s.is_scalar(other):
            return s.emit(mnemonic, 0, s.word(other), s.register(bit.source))
    return None


@selects("word", "convert")
def _convert(s: Selector, e: Convert) -> Value:
    source = e.source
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
