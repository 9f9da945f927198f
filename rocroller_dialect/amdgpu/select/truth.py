"""Comparisons of integers, logic on lane masks, and `select`."""

from ...core.datatypes import I1
from ...core.operators import Level
from ...graph.expr import Expr, bare, definition
from ..machine import Register
from .selector import Choice, Selector, Value, Word, selects

_SCALAR_RELATIONS = {"ne": "lg"}


def _masks(s: Selector, operation: str) -> str:
    return f"s_{operation}_b{s.target.wave_size}"


def mask_from_scc(s: Selector, e: Expr) -> Register:
    """The mask of a uniform truth value, right after the instruction that put it in SCC."""
    s.uniform_masks.add(e)
    return s.emit(_masks(s, "cselect"), -1, 0)


def is_uniform_mask(s: Selector, e: Expr) -> bool:
    return e.value is not None or e in s.uniform_masks


def set_scc(s: Selector, condition: Expr) -> None:
    """Puts a truth value for which `is_uniform_mask` holds in SCC."""
    if not (condition.op == "cmp" and _scalar_compare(s, condition)):
        s.emit_all("s_cmp_lg_u32", s.word(condition), 0)


def _scalar_compare(s: Selector, e: Expr) -> bool:
    """Compares integers into SCC, if the scalar unit can."""
    (a, b), relation, t = e.args, e.attrs[0], e.args[0].type
    if not (t.is_integer and t is not I1 and s.is_scalar(a, b)):
        return False
    if t.bits == 64 and relation not in ("eq", "ne"):
        if t.is_signed or relation in ("le", "ge"):
            return False
        # The borrow of a subtraction is the answer.
        less, more = (s.words(a), s.words(b)) if relation == "lt" else (s.words(b), s.words(a))
        s.emit("s_sub_u32", less[0], more[0])
        s.emit("s_subb_u32", less[1], more[1])
        return True
    sign = "i" if t.is_signed and t.bits == 32 else "u"
    s.emit_all(f"s_cmp_{_SCALAR_RELATIONS.get(relation, relation)}_{sign}{t.bits}", s.operand(a), s.operand(b))
    return True


def _packed_as_mask(s: Selector, e: Expr) -> Word | None:
    """The host packs a truth value as a whole mask, which the kernel reads as `mask != 0`."""
    packed = definition(bare(e.args[0]))
    if e.attrs[0] != "ne" or e.args[1].value != 0 or packed is None or packed.op != "select":
        return None
    is_mask = [side.value for side in packed.args[1:]] == [(1 << s.target.wave_size) - 1, 0]
    return s.operand(e.args[0]) if is_mask and packed.type.bits == s.target.wave_size else None


def wants_scc(s: Selector, e: Expr) -> bool:
    return any(user.level <= Level.UNIFORM and user.op != "store" for user in s.users.get(e, ()))


@selects("word", "cmp")
@selects("wide", "cmp")
def _compare(s: Selector, e: Expr) -> Value:
    if (mask := _packed_as_mask(s, e)) is not None:
        s.uniform_masks.add(e)
        return mask
    a, b = e.args
    mnemonic = f"v_cmp_{e.attrs[0]}_{'i' if a.type.is_signed else 'u'}{a.type.bits}"
    if s.is_scalar(a, b):
        is_one_instruction = s.price(mnemonic, [s.operand(a), s.operand(b)]) <= 1
        if (wants_scc(s, e) or not is_one_instruction) and _scalar_compare(s, e):
            return mask_from_scc(s, e)
    return s.cheapest(e, [Choice(mnemonic, (a, b))])


@selects("truth", "and", "or", "xor", "not", "cmp")
def _logic(s: Selector, e: Expr) -> Value:
    if all(is_uniform_mask(s, arg) for arg in e.args):
        s.uniform_masks.add(e)
    operation = {"eq": "xnor", "ne": "xor"}[e.attrs[0]] if e.op == "cmp" else e.op
    if operation in ("and", "or"):
        for plain, flipped in (e.args, e.args[::-1]):
            if flipped.op == "not":
                return s.emit(_masks(s, f"{operation}n2"), s.operand(plain), s.operand(flipped.args[0]))
    return s.emit(_masks(s, operation), *map(s.operand, e.args))


@selects("truth", "select")
def _select_truth(s: Selector, e: Expr) -> Value:
    condition, a, b = map(s.operand, e.args)
    if all(is_uniform_mask(s, arg) for arg in e.args):
        s.uniform_masks.add(e)
    return s.emit(_masks(s, "or"), s.emit(_masks(s, "and"), condition, a), s.emit(_masks(s, "andn2"), b, condition))


def choose(s: Selector, condition: Expr, a: tuple[Word, ...], b: tuple[Word, ...]) -> Value:
    """The words of `a` where the condition holds, else those of `b`."""
    if condition.op == "not":
        condition, a, b = condition.args[0], b, a
    if is_uniform_mask(s, condition) and s.is_scalar(a, b):
        pairs = [s.operand(a), s.operand(b)] if len(a) == 2 else []
        set_scc(s, condition)
        if pairs:
            return s.emit("s_cselect_b64", *pairs)
        return tuple(x if x == y else s.emit("s_cselect_b32", x, y) for x, y in zip(a, b))
    mask = s.register(condition)
    return tuple(x if x == y else s.emit("v_cndmask_b32", y, x, mask) for x, y in zip(a, b))


@selects("any", "select")
def _select(s: Selector, e: Expr) -> Value:
    return choose(s, e.args[0], s.words(e.args[1]), s.words(e.args[2]))


@selects("truth", "convert")
def _truth_to_integer(s: Selector, e: Expr) -> Value:
    bit = s.operand(choose(s, e.args[0], (1,), (0,)))
    return (bit, 0)[: e.type.words]
