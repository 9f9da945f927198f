"""Comparisons of integers, logic on lane masks, and `select`.

A uniform truth value is a mask too, of all ones or all zeros if the scalar unit made it. A user that wants it in SCC
repeats the comparison, and the back end drops the mask if nothing else needs it.
"""

from ...core.datatypes import I1
from ...core.operators import Level
from ...graph.control import Control
from ...graph.expr import Expr, bare
from ...graph.nodes import Compare, Convert, KernelArgument, Select, Store
from ..machine import Register
from .choices import Choice, cheapest, price
from .selector import Selector, Value, Word, selects
from .words import with_sign

_SCALAR_RELATIONS = {"ne": "lg"}
_RELATIONS_OF_MASKS = {"eq": "xnor", "ne": "xor"}


def on_masks(s: Selector, operation: str, *operands: Word) -> Register:
    return s.emit(f"s_{operation}_b{s.target.wave_size}", *operands)


def mask_from_scc(s: Selector, e: Expr) -> Register:
    """The mask of a uniform truth value, right after the instruction that put it in SCC."""
    s.uniform_masks.add(e)
    return on_masks(s, "cselect", -1, 0)


def is_uniform_mask(s: Selector, e: Expr) -> bool:
    return e.value is not None or e in s.uniform_masks


def set_scc(s: Selector, condition: Expr) -> None:
    """Puts a truth value for which `is_uniform_mask` holds in SCC."""
    if not (isinstance(condition, Compare) and _scalar_compare(s, condition)):
        s.emit_all("s_cmp_lg_u32", s.word(condition), 0)


def _scalar_compare(s: Selector, e: Compare) -> bool:
    """Compares integers into SCC, if the scalar unit can."""
    t = e.lhs.type
    if not t.is_integer or t is I1 or not s.is_scalar(e.lhs, e.rhs):
        return False
    if t.bits == 32 or e.predicate in ("eq", "ne"):
        relation = _SCALAR_RELATIONS.get(e.predicate, e.predicate)
        mnemonic = with_sign(f"s_cmp_{relation}_?{t.bits}", t.is_signed and t.bits == 32)
        s.emit_all(mnemonic, s.operand(e.lhs), s.operand(e.rhs))
        return True
    if t.is_signed or e.predicate in ("le", "ge"):
        return False
    # The borrow of a subtraction is the answer.
    less, more = map(s.words, e.args if e.predicate == "lt" else e.args[::-1])
    s.emit("s_sub_u32", less[0], more[0])
    s.emit("s_subb_u32", less[1], more[1])
    return True


def _is_packed_as_mask(s: Selector, e: Compare) -> bool:
    """The host packs a truth value as a whole mask, which the kernel reads as `mask != 0`."""
    slot = bare(e.lhs)
    if e.predicate != "ne" or e.rhs.value != 0 or not isinstance(slot, KernelArgument):
        return False
    packed = slot.definition
    if not isinstance(packed, Select) or packed.type.bits != s.target.wave_size:
        return False
    return packed.then.value == s.all_lanes and packed.otherwise.value == 0


def wants_scc(s: Selector, e: Expr) -> bool:
    """Whether a branch, or some other uniform operation, reads a truth value."""
    users = [user for user in s.users.get(e, ()) if not isinstance(user, Store)]
    return any(isinstance(user, Control) or user.level <= Level.UNIFORM for user in users)


@selects("word", "cmp")
@selects("wide", "cmp")
def _compare(s: Selector, e: Compare) -> Value:
    if _is_packed_as_mask(s, e):
        s.uniform_masks.add(e)
        return s.operand(e.lhs)
    t = e.lhs.type
    mnemonic = with_sign(f"v_cmp_{e.predicate}_?{t.bits}", t.is_signed)
    if s.is_scalar(*e.args):
        needs_moves = price(s, mnemonic, [s.operand(e.lhs), s.operand(e.rhs)]) > 1
        if (wants_scc(s, e) or needs_moves) and _scalar_compare(s, e):
            return mask_from_scc(s, e)
    return cheapest(s, e, [Choice(mnemonic, e.args)])


def _inherit_uniformity(s: Selector, e: Expr) -> None:
    if all(is_uniform_mask(s, arg) for arg in e.args):
        s.uniform_masks.add(e)


@selects("truth", "and", "or", "xor", "not", "cmp")
def _logic(s: Selector, e: Expr) -> Value:
    _inherit_uniformity(s, e)
    if e.op in ("and", "or"):
        for plain, flipped in (e.args, e.args[::-1]):
            if flipped.op == "not":
                return on_masks(s, f"{e.op}n2", s.operand(plain), s.operand(flipped.args[0]))
    operation = _RELATIONS_OF_MASKS[e.predicate] if isinstance(e, Compare) else e.op
    return on_masks(s, operation, *map(s.operand, e.args))


@selects("truth", "select")
def _select_truth(s: Selector, e: Select) -> Value:
    condition, then, otherwise = map(s.operand, e.args)
    _inherit_uniformity(s, e)
    return on_masks(s, "or", on_masks(s, "and", condition, then), on_masks(s, "andn2", otherwise, condition))


def choose_by_mask(s: Selector, mask: Register, a: tuple[Word, ...], b: tuple[Word, ...]) -> Value:
    return tuple(x if x == y else s.emit("v_cndmask_b32", y, x, mask) for x, y in zip(a, b))


def choose(s: Selector, condition: Expr, a: tuple[Word, ...], b: tuple[Word, ...]) -> Value:
    """The words of `a` where the condition holds, else those of `b`."""
    if condition.op == "not":
        condition, a, b = condition.args[0], b, a
    if not (is_uniform_mask(s, condition) and s.is_scalar(a, b)):
        return choose_by_mask(s, s.register(condition), a, b)
    if len(a) == 2:
        pairs = s.operand(a), s.operand(b)  # Nothing may stand between setting SCC and reading it.
        set_scc(s, condition)
        return s.emit("s_cselect_b64", *pairs)
    set_scc(s, condition)
    return tuple(x if x == y else s.emit("s_cselect_b32", x, y) for x, y in zip(a, b))


@selects("any", "select")
def _select(s: Selector, e: Select) -> Value:
    return choose(s, e.condition, s.words(e.then), s.words(e.otherwise))


@selects("truth", "convert")
def _truth_to_integer(s: Selector, e: Convert) -> Value:
    bit = s.operand(choose(s, e.source, (1,), (0,)))
    return (bit, 0) if e.type.words == 2 else (bit,)
