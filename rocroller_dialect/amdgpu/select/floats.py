"""Selects float arithmetic, and the instructions that lowering has named.

Negation and magnitude become source modifiers. A conversion from `f16` to `f32` joins the arithmetic after it:

    -convert(h) * x      ->      v_fma_mix_f32 r, x, -h, neg(0) op_sel_hi:[0,1,0]

Uniform values stay on the scalar unit where it has floats.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...core.datatypes import F16, F32, F64, I1, SI8, UI8
from ...core.semantics.floats import decode, encode
from ...core.targets import Feature
from ...graph.expr import Expr
from ...graph.nodes import Compare
from ..isa.constants import inline_name, literal
from ..isa.opcodes import OPCODES, Trait, available
from ..lower.floats import EXTREMES, MIXABLE, widened_half, without_sign
from ..lower.instruction import NamedInstruction
from ..lower.narrow_floats import LOW_BITS
from ..machine import ABS, NEG, Modified, Modifier, Register, sign_extended
from .selector import Selector, Value, Word, selects
from .truth import mask_from_scc, wants_scc
from .words import SDWA_SELECTORS, binary, extract

_ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "mul_add": "fma", "min": "min", "max": "max", "trunc": "trunc"}
"""What the instructions call each operator."""


def _modified(word: Word, flags: int) -> Word | Modified:
    return Modified(word, flags) if flags else word


def _source(s: Selector, e: Expr) -> Word | Modified:
    plain, flags = without_sign(e)
    if plain.value is not None and flags == NEG:
        return plain.value ^ (1 << (e.type.bits - 1))
    return _modified(s.operand(plain), flags)


def part_of_word(s: Selector, e: Expr, width: int) -> tuple[Word, int]:
    """The word that holds a value's low bits, and which of its parts of that width they are."""
    word, offset = s.field(e, width)
    return (word, offset // width) if offset % width == 0 and isinstance(word, Register) else (s.word(e), 0)


def _on_scalar_unit(s: Selector, mnemonic: str, args: Sequence[Expr]) -> Register | None:
    """The scalar twin of a vector instruction. That of a multiply-add adds to its own result."""
    if not (s.has(Feature.SCALAR_FLOAT) and s.is_scalar(*args)):
        return None
    name = mnemonic.removeprefix("v_").replace("fma_", "fmac_")
    twins = [f"s_{name}", f"v_s_{name}"] if args[0].type is F32 else [f"s_{name}"]
    words = [s.word(arg) for arg in args]
    for twin in twins:
        if available(twin, s.target):
            return s.emit(twin, *words[:2], old=words[2] if len(words) == 3 else None)
    return None


def _sdwa_source(s: Selector, e: Expr) -> tuple[Word | Modified, str]:
    """An operand as SDWA reads it: a byte or a half of a word where that saves taking it out, else a whole one."""
    if e.type.is_integer:
        word, offset = s.field(e, 8)
        for t in (UI8, SI8):
            if t.min <= e.low and e.high <= t.max and offset % 8 == 0 and isinstance(word, Register):
                return sign_extended(word) if t.is_signed else word, SDWA_SELECTORS[offset, 8]
    if e.type.bits == 16:
        word, is_high = part_of_word(s, e, 16)
        if is_high:
            return word, "WORD_1"
    return s.word(e), "DWORD"


def _sdwa_sources(s: Selector, args: Sequence[Expr]) -> tuple[list[Word | Modified], dict[str, Modifier]]:
    found = [_sdwa_source(s, arg) for arg in args]
    return [source for source, _ in found], {f"src{index}_sel": name for index, (_, name) in enumerate(found)}


def _operate(s: Selector, mnemonic: str, args: Sequence[Expr]) -> list[Register]:
    """One vector instruction, which reads its operands where and as they are if it can."""
    opcode = OPCODES[mnemonic]
    if len(opcode.results) > 1:  # The mask's field takes the place of the modifiers.
        return s.emit_all(mnemonic, *map(s.operand, args))
    operands = [_source(s, arg) if kind.is_float else s.operand(arg) for arg, kind in zip(args, opcode.operands)]
    has_sdwa = s.has(Feature.SDWA) and opcode.has(Trait.SDWA) and opcode.results[0].bits <= 32
    if has_sdwa and not any(isinstance(operand, Modified) for operand in operands):
        sources, selectors = _sdwa_sources(s, args)
        reads_a_part = set(selectors.values()) != {"DWORD"}
        has_constant = any(isinstance(source, int) and source != 0 for source in sources)
        if reads_a_part and not has_constant:
            return s.emit_with(mnemonic, sources, selectors)
    return s.emit_all(mnemonic, *operands)


class _Mixed(NamedTuple):
    """An operand of `v_fma_mix*`."""

    word: Word
    flags: int = 0
    is_half: int = 0
    is_high: int = 0


_ZERO, _NEGATIVE_ZERO, _ONE = _Mixed(0), _Mixed(0, NEG), _Mixed(encode(1.0, F32))


def _mixed(s: Selector, e: Expr) -> _Mixed:
    plain, flags = without_sign(e)
    if (half := widened_half(e)) is None:
        return _Mixed(s.word(plain), flags)
    word, is_high = part_of_word(s, half, 16)
    return _Mixed(word, flags, is_half=1, is_high=is_high)


def _as_multiply_add(s: Selector, e: Expr) -> list[_Mixed]:
    """An `f32` operation as one that rounds alike. Adding -0 changes no number."""
    terms = [_mixed(s, arg) for arg in e.args]
    match e.op:
        case "mul":
            terms = [*terms, _NEGATIVE_ZERO]
        case "add":
            terms = [_ONE, *terms]
        case "sub":
            terms = [_ONE, terms[0], terms[1]._replace(flags=terms[1].flags ^ NEG)]
    # A first operand that is a half costs the next instruction a wait state.
    return [terms[1], terms[0], terms[2]] if terms[0].is_half else terms


def _mix(s: Selector, mnemonic: str, terms: list[_Mixed], old: Word | None = None) -> Register:
    selects = {"op_sel": tuple(term.is_high for term in terms), "op_sel_hi": tuple(term.is_half for term in terms)}
    modifiers = {name: bits for name, bits in selects.items() if any(bits)}
    return s.emit_with(mnemonic, [_modified(term.word, term.flags) for term in terms], modifiers, old)[0]


def _convert_by_mix(s: Selector, mnemonic: str, value: Expr, old: Word | None = None) -> Register:
    """A bare conversion, as `-0 * 0 + value`.

    `mixlo` and `mixhi` round once, straight to `f16` (`mixed_fma_simd.h` of AMD's emulator rocjitsu). So they cannot
    take in the arithmetic before the conversion, which rounds to `f32` first.
    """
    return _mix(s, mnemonic, [_NEGATIVE_ZERO, _ZERO, _mixed(s, value)], old)


def _to_high_half(s: Selector, e: NamedInstruction) -> Value:
    value, low_half = e.args  # The node has only these two, where the instruction has four.
    return _convert_by_mix(s, e.mnemonic, value, s.word(low_half))


def _from_half(s: Selector, e: NamedInstruction) -> Value:
    if _mixed(s, e).is_high and not s.has(Feature.SDWA):
        return _convert_by_mix(s, "v_fma_mix_f32", e)
    return _operate(s, e.mnemonic, e.args)[0]


def _from_bf16(s: Selector, e: NamedInstruction) -> Value:
    word, is_high = part_of_word(s, e.args[0], 16)
    return binary(s, "and", 0xFFFF_0000, word) if is_high else binary(s, "shl", word, 16)


def _from_byte(s: Selector, e: NamedInstruction) -> Value:
    word, index = part_of_word(s, e.args[0], 8)
    return s.emit(f"v_cvt_f32_ubyte{index}", word)


def _from_byte_float(s: Selector, e: NamedInstruction) -> Value:
    word, index = part_of_word(s, e.args[0], 8)
    if index == 0 and not s.has(Feature.SHORT_FP8_WIDENING_BUG):
        return s.emit(e.mnemonic, word)
    if s.has(Feature.SDWA):
        return s.emit(e.mnemonic, word, src0_sel=SDWA_SELECTORS[8 * index, 8])
    return s.emit(e.mnemonic, word, byte_sel=index)


def _low_bits(s: Selector, e: NamedInstruction) -> Value:
    word, offset = s.field(e.args[0], min(e.type.bits, e.args[0].type.bits))
    return extract(s, word, offset, 32 - offset)


_WITH_FORMS: dict[str, Callable[[Selector, NamedInstruction], Value]] = {
    "v_fma_mixhi_f16": _to_high_half,
    "v_cvt_f32_f16": _from_half,
    "v_cvt_f32_bf16": _from_bf16,
    "v_cvt_f32_ubyte0": _from_byte,
    "v_cvt_f32_fp8": _from_byte_float,
    "v_cvt_f32_bf8": _from_byte_float,
    LOW_BITS: _low_bits,
}
"""The instructions of which selection still chooses a form, by where the operand lies."""


@selects("any", "instruction")
def _instruction(s: Selector, e: NamedInstruction) -> Value:
    old = None if e.old is None else s.operand(e.old)
    if e.modifiers:
        return s.emit_with(e.mnemonic, map(s.operand, e.sources), e.modifiers, old)[0]
    if old is not None:  # A 16-bit result goes above the old value.
        sources, selectors = _sdwa_sources(s, e.sources)
        return s.emit_with(e.mnemonic, sources, {"dst_sel": "WORD_1", **selectors}, old)[0]
    if scalar := _on_scalar_unit(s, e.mnemonic, e.args):
        return scalar
    if e.mnemonic in _WITH_FORMS:
        return _WITH_FORMS[e.mnemonic](s, e)
    results = _operate(s, e.mnemonic, e.args)
    return results[-1] if e.type is I1 else results[0]


def _accumulate_with_literal(s: Selector, e: Expr) -> Register | None:
    """An `f64` factor can be a literal only in the instruction that adds to its own result."""
    kind = OPCODES["v_fmac_f64"].operands[0]
    a, b, c = e.args
    if b.value is None or literal(b.value, kind) is None or inline_name(b.value, kind):
        return None
    if not available("v_fmac_f64", s.target) or s.is_scalar(a) or s.is_scalar(c) or not s.is_only_user(e, c):
        return None
    return s.emit("v_fmac_f64", b.value, s.operand(a), old=s.operand(c))


def _on_high_halves(s: Selector, e: Expr) -> Register | None:
    """A packed instruction can read either half of each operand. Its own high half is left as junk."""
    plains, flags = zip(*map(without_sign, e.args))
    words, halves = zip(*(part_of_word(s, plain, 16) for plain in plains))
    if not any(halves) or any(flag & ABS for flag in flags):
        return None
    op, signs = ("add", (flags[0], flags[1] ^ NEG)) if e.op == "sub" else (e.op, flags)
    modifiers: dict[str, Modifier] = {"op_sel": halves, "op_sel_hi": (0,) * len(words)}
    if any(signs):
        modifiers["neg_lo"] = signs
    return s.emit_with(f"v_pk_{_ARITHMETIC[op]}_f16", words, modifiers)[0]


def _of_three(s: Selector, e: Expr) -> Register | None:
    """Two extremes as one instruction. The median of a NaN is the least of the others, as `min(max(NaN, a), b)` is."""
    for inner, other in (e.args, e.args[::-1]):
        if inner.op not in EXTREMES or inner in s.takes_in_another or not s.is_only_user(e, inner):
            continue
        if inner.op == e.op:
            mnemonic = f"v_{e.op}3_f32"
        elif e.op == "min" and _are_rising_constants(inner.args[1], other):
            mnemonic = "v_med3_f32"
        else:
            continue
        s.takes_in_another.add(e)
        return _operate(s, mnemonic, (*inner.args, other))[0]
    return None


def _are_rising_constants(floor: Expr, ceiling: Expr) -> bool:
    if floor.value is None or ceiling.value is None:
        return False
    return decode(floor.value, F32) < decode(ceiling.value, F32)


@selects("float", *_ARITHMETIC)
def _arithmetic(s: Selector, e: Expr) -> Value:
    t = e.type
    mnemonic = f"v_{_ARITHMETIC[e.op]}_{t}"
    if scalar := _on_scalar_unit(s, mnemonic, e.args):
        return scalar
    if t is F32 and e.op in MIXABLE and any(map(widened_half, e.args)):
        return _mix(s, "v_fma_mix_f32", _as_multiply_add(s, e))
    if t is F32 and e.op in EXTREMES and (fused := _of_three(s, e)):
        return fused
    if t is F16 and e.op in MIXABLE and (packed := _on_high_halves(s, e)):
        return packed
    if t is F64 and e.op == "mul_add" and (accumulated := _accumulate_with_literal(s, e)):
        return accumulated
    if t is F64 and e.op == "sub":
        return _operate(s, "v_add_f64", (e.args[0], -e.args[1]))[0]
    return _operate(s, mnemonic, e.args)[0]


@selects("float", "neg", "abs")
def _sign(s: Selector, e: Expr) -> Value:
    *low, top = s.words(e.args[0])
    sign = 1 << (e.type.bits - 1) % 32
    return (*low, binary(s, "xor", sign, top) if e.op == "neg" else binary(s, "and", sign - 1, top))


@selects("float", "cmp")
def _compare(s: Selector, e: Compare) -> Value:
    relation = f"{e.predicate.replace('ne', 'neq')}_{e.lhs.type}"
    has_scalar_form = e.lhs.type is F32 and s.has(Feature.SCALAR_FLOAT) and s.is_scalar(*e.args)
    if has_scalar_form and wants_scc(s, e):
        s.emit_all(f"s_cmp_{relation}", *map(s.word, e.args))
        return mask_from_scc(s, e)
    return _operate(s, f"v_cmp_{relation}", e.args)[0]
