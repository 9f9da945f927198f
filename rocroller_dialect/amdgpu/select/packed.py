"""Selects operations on two elements at once: 16-bit integers, `f16`, and `f32` in a pair of registers.

For each half of its result, a packed instruction says which part of each operand it reads, and with what sign:

    concatenate(a, b) * concatenate(-c, -c)      ->      v_pk_mul_f32 r, ab, c op_sel_hi:[1,0] neg_lo:[0,1] neg_hi:[0,1]
"""

from typing import NamedTuple

from ...core.datatypes import F32
from ...core.targets import Feature
from ...graph.expr import Expr, bare
from ...graph.nodes import LoadKernarg
from ..lower.floats import without_sign
from ..machine import ABS, NEG, SGPR, VGPR, Modifier, Register
from .floats import part_of_word
from .selector import Selector, Value, Word, selects
from .words import SHIFTS, operator_of, with_sign

_ON_INTEGERS = {
    "add": "v_pk_add_u16",
    "sub": "v_pk_sub_u16",
    "mul": "v_pk_mul_lo_u16",
    "mul_add": "v_pk_mad_u16",
    "min": "v_pk_min_?16",
    "max": "v_pk_max_?16",
    "shl": "v_pk_lshlrev_b16",
    "lshr": "v_pk_lshrrev_b16",
    "ashr": "v_pk_ashrrev_i16",
}
_ON_FLOATS = {"add": "v_pk_add", "sub": "v_pk_add", "mul": "v_pk_mul", "mul_add": "v_pk_fma"}


class _Pair(NamedTuple):
    """An operand, the part of it that each element is, and whether each is negated."""

    operand: Word
    parts: tuple[int, ...] = (0, 1)
    signs: tuple[int, ...] = (0, 0)

    def negated(self) -> "_Pair":
        return self._replace(signs=tuple(sign ^ NEG for sign in self.signs))

    def swapped(self) -> "_Pair":
        return _Pair(self.operand, self.parts[::-1], self.signs[::-1])


def _with_its_neighbour(s: Selector, e: Expr) -> tuple[Register, int] | None:
    """The aligned pair of registers that an `f32` lies in anyway, and which of the two it is."""
    if isinstance(e, LoadKernarg) and any(slot.offset == e.offset ^ 4 and slot.size <= 4 for slot in s.kernel.slots):
        first = e.offset & ~4  # The neighbour arrives in the same load.
        return s.kernel.gather(SGPR, [s.kernel.kernarg(first), s.kernel.kernarg(first + 4)]), e.offset // 4 % 2
    word = s.word(e)
    if isinstance(word, Register) and (start := word.start & ~1) + 2 <= word.whole.width:
        return word.whole.slice(start, 2), word.start % 2
    return None


def _in_a_pair(s: Selector, e: Expr) -> tuple[Word, int]:
    """Two registers of which one holds an `f32`, and which."""
    found = _with_its_neighbour(s, e)
    if found and not (found[1] == 1 and s.has(Feature.PACKED_F32_OP_SEL_BUG)):
        return found
    word = s.word(e)
    if word == 0:
        return 0, 0
    return s.kernel.gather(SGPR if s.is_scalar(word) else VGPR, [word, None]), 0


def _pair(s: Selector, e: Expr) -> _Pair:
    whole, t = bare(e), e.type.inner
    if whole.op != "concatenate" or [part.type for part in whole.args] != [t, t]:
        return _Pair(s.operand(e))
    (low, high), signs = zip(*map(without_sign, whole.args))
    if any(flags & ABS for flags in signs):
        return _Pair(s.operand(e))
    if t is F32:
        (first, first_part), (second, second_part) = _in_a_pair(s, low), _in_a_pair(s, high)
        if first is not second and low is not high:
            return _Pair(s.operand((s.word(low), s.word(high))), signs=signs)
    else:
        (first, first_part), (second, second_part) = part_of_word(s, low, 16), part_of_word(s, high, 16)
        if first is not second or (isinstance(first, int) and first != 0):
            return _Pair(s.operand(e))
    return _Pair(first, (first_part, second_part), signs)


def _is_better_swapped(s: Selector, e: Expr, first: _Pair) -> bool:
    """The next instruction must wait if the high result reads the first operand's high part.

    Two `f32` may come out in either order if only packed instructions need them side by side.
    """
    costs_a_wait = e.type.inner is F32 and s.target.wait_states.forwarding > 0 and first.parts == (0, 1)
    if not costs_a_wait or s.has(Feature.PACKED_F32_OP_SEL_BUG):
        return False
    wholes = [whole for element in s.users[e] for whole in s.users.get(element, ()) if whole.op == "concatenate"]
    return all(user.op in _ON_FLOATS for whole in wholes for user in s.users[whole])


def _emit(s: Selector, mnemonic: str, pairs: list[_Pair]) -> Register:
    op_sel, op_sel_hi = zip(*(pair.parts for pair in pairs))
    neg_lo, neg_hi = zip(*(pair.signs for pair in pairs))
    modifiers: dict[str, Modifier] = {}
    for name, bits in {"op_sel": op_sel, "op_sel_hi": op_sel_hi, "neg_lo": neg_lo, "neg_hi": neg_hi}.items():
        default = 1 if name == "op_sel_hi" else 0
        if set(bits) != {default}:
            modifiers[name] = bits
    return s.emit_with(mnemonic, [pair.operand for pair in pairs], modifiers)[0]


@selects("vector", *_ON_INTEGERS)
def _packed(s: Selector, e: Expr) -> Value:
    t, pairs = e.type.inner, [_pair(s, arg) for arg in e.args]
    if not t.is_float:
        return _emit(s, with_sign(_ON_INTEGERS[operator_of(e)], t.is_signed), pairs[::-1] if e.op in SHIFTS else pairs)
    if e.op == "sub":
        pairs[1] = pairs[1].negated()
    mnemonic = f"{_ON_FLOATS[e.op]}_{t}"
    if _is_better_swapped(s, e, pairs[0]):
        high, low = _emit(s, mnemonic, [pair.swapped() for pair in pairs]).words()
        return low, high
    return _emit(s, mnemonic, pairs)
