"""The 64-bit operations that lowering leaves whole: sums, products, shifts, conversions and uniform logic."""

from collections.abc import Iterator

from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ...rewrites.optimize.sums.costs import short_factors, word_sign
from ..isa.opcodes import cycles
from ..machine import Register
from .integers import binary, extended
from .selector import Choice, Selector, Value, Word, selects

_MULTIPLY_ADDS = {"u": "v_mad_u64_u32", "i": "v_mad_i64_i32"}


def _inner(e: Expr, op: str) -> Expr | None:
    inner = bare(e)
    return inner if inner.op == op and inner.type.is_integer else None


def _carried(s: Selector, op: str, a: tuple[Word, ...], b: tuple[Word, ...]) -> Value:
    """A sum or a difference, a word at a time."""
    if b[0] == 0 or (a[0] == 0 and op == "add"):
        return a[0] or b[0], b[1] if a[1] == 0 and op == "add" else binary(s, op, a[1], b[1])
    if not s.is_scalar(a, b):
        low, carry = s.emit_all(f"v_{op}_co_u32", a[0], b[0])
        return low, s.emit("v_addc_co_u32" if op == "add" else "v_subb_co_u32", a[1], b[1], carry)
    if s.has(Feature.SCALAR_64_BIT_ARITHMETIC) and 0 not in (a[1], b[1]):
        return s.emit(f"s_{op}_nc_u64", s.operand(a), s.operand(b))
    return s.emit(f"s_{op}_u32", a[0], b[0]), s.emit("s_addc_u32" if op == "add" else "s_subb_u32", a[1], b[1])


def _moves(s: Selector, e: Expr) -> float:
    """What it costs to bring a value's words side by side."""
    words = s.words(e)
    return 0 if e.value is not None or s.is_scalar(words[0]) == s.is_scalar(words[1]) != (0 in words) else 0.9


def _sum_choices(s: Selector, first: Expr, other: Expr) -> Iterator[tuple[float, Choice]]:
    """Single instructions for `first + other`, each with the cycles that it saves."""
    product, shift = _inner(first, "mul"), _inner(first, "shl")
    amount = shift and shift.args[1].value
    if product and (sign := word_sign(*product.args)) and not s.is_scalar(product):
        saved = cycles("v_mad_u64_u32", s.target) / len(s.users[product])
        yield saved, Choice(_MULTIPLY_ADDS[sign], (*map(s.word, product.args), other))
    if shift and amount and 0 < amount < 31 and (sign := word_sign(shift.args[0])):
        yield 3 / len(s.users[shift]), Choice(_MULTIPLY_ADDS[sign], (s.word(shift.args[0]), 1 << amount, other))
    if shift and amount and 0 < amount <= 4:
        saved = 1 / len(s.users[shift]) - _moves(s, shift.args[0])
        yield saved, Choice("v_lshl_add_u64", (shift.args[0], amount, other))
    yield -_moves(s, first), Choice("v_lshl_add_u64", (first, 0, other))
    if sign := word_sign(first):
        yield float(sign == "i"), Choice(_MULTIPLY_ADDS[sign], (s.word(first), 1, other))


def _is_vector_address(s: Selector, e: Expr) -> bool:
    """Whether a uniform sum with a scaled word in it is only the address of vector accesses, and so can be one."""
    is_scaled = any((shift := _inner(arg, "shl")) and word_sign(shift.args[0]) and not word_sign(arg) for arg in e.args)
    return bool(is_scaled) and all(
        bare(user.args[1]) is e if user.op == "store" else user.op == "load" and not s.may_be_scalar_load(user)
        for user in s.users[e]
    )


@selects("wide", "add")
def _add(s: Selector, e: Expr) -> Value:
    a, b = e.args
    words = s.words(a), s.words(b)
    if (s.is_scalar(a, b) and not _is_vector_address(s, e)) or 0 in (words[0][0], words[1][0]):
        return _carried(s, "add", *words)
    # On gfx9 a scalar high word must move, as the carry takes the constant bus, and the carry is a hazard.
    busy = sum(isinstance(w[1], Register) and s.is_scalar(w[1]) for w in words) >= s.target.constant_bus
    best_cost, best = 2.3 + busy, None
    for first, other in (e.args, e.args[::-1]):
        for saved, choice in _sum_choices(s, first, other):
            if choice.mnemonic != "v_lshl_add_u64" or s.has(Feature.LSHL_ADD_U64):
                operands = [s.operand(o) if isinstance(o, Expr) else o for o in choice.operands]
                cost = s.price(choice.mnemonic, operands) + _moves(s, other) - saved
                if cost < best_cost:
                    best_cost, best = cost, choice
    return s.cheapest(e, [best]) if best else _carried(s, "add", *words)


@selects("wide", "sub")
def _subtract(s: Selector, e: Expr) -> Value:
    return _carried(s, "sub", s.words(e.args[0]), s.words(e.args[1]))


@selects("wide", "neg")
def _negate(s: Selector, e: Expr) -> Value:
    return _carried(s, "sub", (0, 0), s.words(e.args[0]))


@selects("wide", "mul")
def _multiply(s: Selector, e: Expr) -> Value:
    a, b = s.words(e.args[0]), s.words(e.args[1])
    sign, is_scalar = word_sign(*e.args), s.is_scalar(a, b)
    if is_scalar and s.has(Feature.SCALAR_64_BIT_ARITHMETIC) and not sign:
        return s.emit("s_mul_u64", s.operand(a), s.operand(b))
    low: Word
    high: Word
    if is_scalar:
        low, high = binary(s, "mul", a[0], b[0]), binary(s, "mul_hi", a[0], b[0], sign == "i")
    elif (short := short_factors(*e.args)) and cycles("v_mad_u64_u32", s.target) > 2:
        return tuple(s.emit(f"v_mul_{half}{short}32_{short}24", a[0], b[0]) for half in ("", "hi_"))
    else:
        low, high = s.emit(_MULTIPLY_ADDS[sign or "u"], a[0], b[0], 0).words()
        if any(user.op != "add" for user in s.users[e]):
            s.low_products[frozenset((a[0], b[0]))] = low
    for x, y in () if sign else ((a[0], b[1]), (a[1], b[0])):
        if 0 not in (x, y):
            high = binary(s, "add", high, binary(s, "mul", x, y))
    return low, high


@selects("wide", "shl", "lshr", "ashr")
def _shift(s: Selector, e: Expr) -> Value:
    (low, high), amount = s.words(e.args[0]), s.word(e.args[1])
    op = "lshr" if e.op == "ashr" and not e.type.is_signed else e.op
    if isinstance(amount, int) and amount % 64 >= 32:
        moved = low if op == "shl" else high
        moved = binary(s, op, moved, amount % 32) if amount % 32 else moved
        return (0, moved) if op == "shl" else (moved, binary(s, op, high, 31) if op == "ashr" else 0)
    if isinstance(amount, int) and amount % 64 and op == "shl" and (sign := word_sign(e.args[0])):
        return binary(s, op, low, amount % 32), binary(s, "ashr" if sign == "i" else "lshr", low, 32 - amount % 32)
    name = {"shl": "lshl{}_b64", "lshr": "lshr{}_b64", "ashr": "ashr{}_i64"}[op]
    if s.is_scalar(low, high, amount):
        return s.emit(f"s_{name.format('')}", s.operand(e.args[0]), amount)
    return s.emit(f"v_{name.format('rev')}", amount, s.operand(e.args[0]))


@selects("wide", "and", "or", "xor", "not")
def _logic(s: Selector, e: Expr) -> Value:
    if s.is_scalar(*e.args) and not any(isinstance(word, int) for arg in e.args for word in s.words(arg)):
        return s.emit(f"s_{e.op}_b64", *map(s.operand, e.args))
    op, others = ("xor", (0xFFFFFFFF,) * 2) if e.op == "not" else (e.op, s.words(e.args[1]))
    neutral = 0xFFFFFFFF if op == "and" else 0
    return tuple(
        a if b == neutral else b if a == neutral else 0 if op == "and" and 0 in (a, b) else binary(s, op, a, b)
        for a, b in zip(s.words(e.args[0]), others)
    )


@selects("wide", "convert")
def _convert(s: Selector, e: Expr) -> Value:
    source = e.args[0]
    if source.type.bits == 64:
        return s.word(source)
    low = extended(s, source, source.type.is_signed)
    return low, binary(s, "ashr", low, 31) if source.low < 0 else 0


@selects("wide", "min", "max")
def _extreme(s: Selector, e: Expr) -> Value:
    a, b = e.args
    relation, sign = "lt" if e.op == "min" else "gt", "i" if e.type.is_signed else "u"
    mask = s.emit(f"v_cmp_{relation}_{sign}64", s.operand(a), s.operand(b))
    return tuple(x if x == y else s.emit("v_cndmask_b32", y, x, mask) for x, y in zip(s.words(a), s.words(b)))
