"""Selects operations on two elements at once: 16-bit integers, `f16`, and `f32` in a pair of registers."""

from typing import NamedTuple

from ...core.datatypes import F32
from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ..machine import ABS, SGPR, VGPR, Modifier, Register
from .floats import half, unsigned
from .selector import Selector, Value, Word, selects

# `?` is `i` or `u` by the sign.
_ON_INTEGERS = {
    "add": "add_u16",
    "sub": "sub_u16",
    "mul": "mul_lo_u16",
    "mul_add": "mad_u16",
    "min": "min_?16",
    "max": "max_?16",
    "shl": "lshlrev_b16",
    "lshr": "lshrrev_b16",
    "ashr": "ashrrev_i16",
}
_ON_FLOATS = {"add": "add", "sub": "add", "mul": "mul", "mul_add": "fma"}


class _Pair(NamedTuple):
    """An operand, the part of it that each element is, and whether each is negated."""

    operand: Word
    parts: tuple[int, ...] = (0, 1)
    signs: tuple[int, ...] = (0, 0)


def _in_a_pair(s: Selector, e: Expr) -> tuple[Word, int]:
    """Two registers of which one holds an `f32`, and which."""
    pair, part = _in_its_own_pair(s, e)
    if pair is not None and not (part == 1 and s.has(Feature.PACKED_F32_OP_SEL_BUG)):
        return pair, part
    word = s.word(e)
    return 0 if word == 0 else s.kernel.gather(SGPR if s.is_scalar(word) else VGPR, [word, None]), 0


def _in_its_own_pair(s: Selector, e: Expr) -> tuple[Register | None, int]:
    word = s.word(e)
    if e.op == "load_kernarg" and any(slot.offset == e.attrs[0] ^ 4 and slot.size <= 4 for slot in s.kernel.slots):
        first = e.attrs[0] & ~4  # The neighbour arrives in the same load.
        return s.kernel.gather(SGPR, [s.kernel.kernarg(first), s.kernel.kernarg(first + 4)]), e.attrs[0] // 4 % 2
    if isinstance(word, Register) and (start := word.start & ~1) + 2 <= word.whole.width:
        return word.whole.slice(start, 2), word.start & 1
    return None, 0


def _pair(s: Selector, e: Expr) -> _Pair:
    whole, t = bare(e), e.type.inner
    if whole.op != "concatenate" or [part.type for part in whole.args] != [t, t]:
        return _Pair(s.operand(e))
    (low, high), signs = zip(*map(unsigned, whole.args))
    if any(flags & ABS for flags in signs):
        return _Pair(s.operand(e))
    if t is F32:
        (first, first_part), (second, second_part) = (_in_a_pair(s, value) for value in (low, high))
        if first is not second and low is not high:
            return _Pair(s.operand((s.word(low), s.word(high))), signs=signs)
    else:
        (first, first_part), (second, second_part) = half(s, low), half(s, high)
        if first is not second or (isinstance(first, int) and first):
            return _Pair(s.operand(e))
    return _Pair(first, (first_part, second_part), signs)


def _may_swap(s: Selector, e: Expr) -> bool:
    """Whether nobody needs the two `f32` of a result in order: a packed instruction reads them either way."""
    if s.has(Feature.PACKED_F32_OP_SEL_BUG):
        return False
    wholes = [whole for element in s.users[e] for whole in s.users.get(element, ()) if whole.op == "concatenate"]
    return all(user.op in _ON_FLOATS for whole in wholes for user in s.users[whole])


@selects("vector", *_ON_INTEGERS)
def _packed(s: Selector, e: Expr) -> Value:
    t, pairs = e.type.inner, [_pair(s, arg) for arg in e.args]
    if t.is_float:
        name = f"{_ON_FLOATS[e.op]}_{t}"
        if e.op == "sub":
            pairs[1] = pairs[1]._replace(signs=tuple(sign ^ 1 for sign in pairs[1].signs))
    else:
        name = _ON_INTEGERS["lshr" if e.op == "ashr" and not t.is_signed else e.op]
        name = name.replace("?", "i" if t.is_signed else "u")
        if "rev" in name:
            pairs.reverse()
    # The next instruction must wait if the high result reads the first operand's high part.
    swaps = t is F32 and s.target.wait_states.forwarding > 0 and pairs[0].parts == (0, 1) and _may_swap(s, e)
    if swaps:
        pairs = [_Pair(pair.operand, pair.parts[::-1], pair.signs[::-1]) for pair in pairs]
    operands, parts, signs = zip(*pairs)
    columns = zip(("op_sel", "op_sel_hi", "neg_lo", "neg_hi"), (*zip(*parts), *zip(*signs)), (0, 1, 0, 0))
    modifiers: dict[str, Modifier] = {key: bits for key, bits, default in columns if set(bits) != {default}}
    [result] = s.emit_with(f"v_pk_{name}", operands, modifiers)
    return tuple(result.words()[::-1]) if swaps else result
