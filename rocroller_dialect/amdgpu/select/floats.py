"""Selects float arithmetic, and the instructions that lowering has named.

Negation and magnitude become source modifiers. A conversion from `f16` to `f32` joins the arithmetic after it
in a `v_fma_mix_f32`. Uniform values stay on the scalar unit where it has floats.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...core.datatypes import F16, F32, F64, I1, SI8, UI8
from ...core.targets import Feature
from ...graph.expr import Expr, bare, number
from ..isa.constants import inline_name, literal
from ..isa.opcodes import OPCODES, Trait, available, cycles
from ..lower.narrow_floats import LOW_BITS
from ..machine import ABS, NEG, Modified, Modifier, Register, sign_extended
from .integers import FIELD_NAMES, binary, extract
from .selector import Selector, Value, Word, selects
from .truth import mask_from_scc, wants_scc

ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "mul_add": "fma", "min": "min", "max": "max", "trunc": "trunc"}
"""What the instructions call each operator."""
MIXABLE = ("add", "sub", "mul", "mul_add")
EXTREMES = ("min", "max")

_NEGATIVE_ZERO = Modified(0, NEG)


def unsigned(e: Expr) -> tuple[Expr, int]:
    """A float without the negations and magnitudes around it, and the source modifiers that do the same."""
    flags = 0
    while (inner := bare(e)).op in ("neg", "abs") and inner.type is e.type and e.type.scalar.is_float:
        if not flags & ABS:
            flags = flags | ABS if inner.op == "abs" else flags ^ NEG
        e = inner.args[0]
    return e, flags


def _modified(word: Word, flags: int) -> Word | Modified:
    return Modified(word, flags) if flags else word


def _source(s: Selector, e: Expr) -> Word | Modified:
    plain, flags = unsigned(e)
    if plain.value is not None and flags == NEG:
        return plain.value ^ 1 << e.type.bits - 1
    return _modified(s.operand(plain), flags)


def half(s: Selector, e: Expr) -> tuple[Word, int]:
    """The word that holds a 16-bit value, and 1 if that is in its high half."""
    word, offset = s.field(e, 16)
    return (word, offset // 16) if offset % 16 == 0 and isinstance(word, Register) else (s.word(e), 0)


def widened_half(e: Expr) -> Expr | None:
    """The `f16` of which an `f32` is the conversion, but for its sign."""
    plain = unsigned(e)[0]
    return plain.args[0] if plain.op == "instruction" and plain.attrs == ("v_cvt_f32_f16",) else None


def _on_scalar_unit(s: Selector, mnemonic: str, args: Sequence[Expr]) -> Register | None:
    if not (s.has(Feature.SCALAR_FLOAT) and s.is_scalar(*args)):
        return None
    name, words = mnemonic.removeprefix("v_").replace("fma_", "fmac_"), [s.word(arg) for arg in args]
    for candidate in (f"s_{name}", f"v_s_{name}") if args[0].type is F32 else (f"s_{name}",):
        if available(candidate, s.target):
            return s.emit(candidate, *words[:2], old=words[2] if words[2:] else None)
    return None


def _sub_word(s: Selector, e: Expr) -> tuple[Word | Modified, str]:
    """An operand as SDWA reads it: a byte or a half of a word where that saves taking it out, else a whole one."""
    for t in (UI8, SI8) if e.type.is_integer else ():
        word, offset = s.field(e, 8)
        if t.min <= e.low and e.high <= t.max and offset % 8 == 0 and isinstance(word, Register):
            return sign_extended(word) if t.is_signed else word, FIELD_NAMES[offset, 8]
    word, is_high = half(s, e) if e.type.bits == 16 else (0, 0)
    return (word, "WORD_1") if is_high else (s.word(e), "DWORD")


def _selectors(names: Sequence[str]) -> dict[str, Modifier]:
    return {f"src{index}_sel": name for index, name in enumerate(names)}


def _operate(s: Selector, mnemonic: str, args: Sequence[Expr]) -> list[Register]:
    """One vector instruction, which reads its operands where and as they are if it can."""
    opcode = OPCODES[mnemonic]
    if len(opcode.results) > 1:  # The mask's field takes the place of the modifiers.
        return s.emit_all(mnemonic, *map(s.operand, args))
    kinds = opcode.operands
    operands = [_source(s, arg) if kind.number[0] == "f" else s.operand(arg) for arg, kind in zip(args, kinds)]
    has_sdwa = s.has(Feature.SDWA) and opcode.has(Trait.SDWA) and opcode.results[0].bits <= 32
    if has_sdwa and not any(isinstance(operand, Modified) for operand in operands):
        sources, names = zip(*(_sub_word(s, arg) for arg in args))
        if set(names) != {"DWORD"} and not any(isinstance(source, int) and source for source in sources):
            return s.emit_with(mnemonic, sources, _selectors(names))
    return s.emit_all(mnemonic, *operands)


def _into_high_half(s: Selector, e: Expr) -> Register:
    """A 16-bit instruction that puts its result above its last operand."""
    *args, low = e.args
    sources, names = zip(*(_sub_word(s, arg) for arg in args))
    return s.emit_with(e.attrs[0], sources, {"dst_sel": "WORD_1", **_selectors(names)}, s.word(low))[0]


class _Mixed(NamedTuple):
    """An operand of `v_fma_mix*`."""

    word: Word
    flags: int = 0
    is_half: int = 0
    is_high: int = 0


def _mixed(s: Selector, e: Expr, negate: bool = False) -> _Mixed:
    (plain, flags), narrow = unsigned(e), widened_half(e)
    flags ^= NEG * negate
    if narrow is None:
        return _Mixed(s.word(plain), flags)
    word, is_high = half(s, narrow)
    return _Mixed(word, flags, 1, is_high)


def _terms(s: Selector, e: Expr) -> list[_Mixed]:
    """An `f32` operation as a multiply-add that rounds alike. Adding -0 changes no number."""
    terms = [_mixed(s, arg, negate=e.op == "sub" and index == 1) for index, arg in enumerate(e.args)]
    if e.op == "mul":
        terms.append(_Mixed(*_NEGATIVE_ZERO))
    elif e.op != "mul_add":
        terms.insert(0, _Mixed(number(1, F32).attrs[0]))
    # A first operand that is a half costs the next instruction a wait state.
    return [terms[1], terms[0], terms[2]] if terms[0].is_half else terms


def _mix(s: Selector, mnemonic: str, terms: list[_Mixed], old: Word | None = None) -> Register:
    modifiers: dict[str, Modifier] = {}
    for name, bits in (("op_sel", [t.is_high for t in terms]), ("op_sel_hi", [t.is_half for t in terms])):
        if any(bits):
            modifiers[name] = tuple(bits)
    return s.emit_with(mnemonic, [_modified(term.word, term.flags) for term in terms], modifiers, old)[0]


def _alone(term: _Mixed) -> list[_Mixed]:
    return [_Mixed(*_NEGATIVE_ZERO), _Mixed(0), term]


def _to_half(s: Selector, e: Expr) -> Value:
    """`v_cvt_f16_f32`, or `v_fma_mixhi_f16`, which puts its result above its last operand.

    The `mix` forms round once, straight to `f16` (`mixed_fma_simd.h` of AMD's emulator rocjitsu). So they cannot
    take in the arithmetic before the conversion, which rounds to `f32` first.
    """
    value, *low = e.args
    mnemonic, old = ("v_fma_mixhi_f16", s.word(low[0])) if low else ("v_fma_mixlo_f16", None)
    if low or cycles("v_cvt_f16_f32", s.target) > 1:
        return _mix(s, mnemonic, _alone(_mixed(s, value)), old)
    return _operate(s, "v_cvt_f16_f32", e.args)[0]


def _from_half(s: Selector, e: Expr) -> Value:
    term = _mixed(s, e)
    if term.is_high or cycles("v_cvt_f32_f16", s.target) > 1:
        return _mix(s, "v_fma_mix_f32", _alone(term))
    return _operate(s, "v_cvt_f32_f16", e.args)[0]


def _from_bf16(s: Selector, e: Expr) -> Value:
    word, is_high = half(s, e.args[0])
    return binary(s, "and", 0xFFFF_0000, word) if is_high else binary(s, "shl", word, 16)


def _part(s: Selector, e: Expr, width: int) -> tuple[Word, int]:
    """The word that holds a value's low bits, and which of its parts of that width they are."""
    word, offset = s.field(e, width)
    return (s.word(e), 0) if offset % width else (word, offset // width)


def _from_byte(s: Selector, e: Expr) -> Value:
    word, index = _part(s, e.args[0], 8)
    return s.emit(f"v_cvt_f32_ubyte{index}", word)


def _from_byte_float(s: Selector, e: Expr) -> Value:
    word, index = _part(s, e.args[0], 8)
    if index == 0 and not s.has(Feature.SHORT_FP8_WIDENING_BUG):
        return s.emit(e.attrs[0], word)
    if s.has(Feature.SDWA):
        return s.emit(e.attrs[0], word, src0_sel=FIELD_NAMES[8 * index, 8])
    return s.emit(e.attrs[0], word, byte_sel=index)


def _low_bits(s: Selector, e: Expr) -> Value:
    word, offset = s.field(e.args[0], min(e.type.bits, e.args[0].type.bits))
    return extract(s, word, offset, 32 - offset)


_SPECIAL: dict[str, Callable[[Selector, Expr], Value]] = {
    "v_cvt_f16_f32": _to_half,
    "v_fma_mixhi_f16": _to_half,
    "v_cvt_f32_f16": _from_half,
    "v_cvt_f32_bf16": _from_bf16,
    "v_cvt_f32_ubyte0": _from_byte,
    "v_cvt_f32_fp8": _from_byte_float,
    "v_cvt_f32_bf8": _from_byte_float,
    LOW_BITS: _low_bits,
}


@selects("any", "instruction")
def _instruction(s: Selector, e: Expr) -> Value:
    mnemonic, *modifiers = e.attrs
    count = len(OPCODES[mnemonic].operands)
    old = s.operand(e.args[count]) if e.args[count:] else None
    if modifiers:
        return s.emit_with(mnemonic, map(s.operand, e.args[:count]), dict(modifiers), old)[0]
    if old is not None and mnemonic not in _SPECIAL:
        return _into_high_half(s, e)
    if scalar := _on_scalar_unit(s, mnemonic, e.args):
        return scalar
    return _SPECIAL[mnemonic](s, e) if mnemonic in _SPECIAL else _operate(s, mnemonic, e.args)[e.type is I1]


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
    plain = [unsigned(arg) for arg in e.args]
    halves = [half(s, arg) for arg, _ in plain]
    if not any(is_high for _, is_high in halves) or any(flags & ABS for _, flags in plain):
        return None
    signs = tuple(flags ^ (e.op == "sub" and index == 1) for index, (_, flags) in enumerate(plain))
    modifiers: dict[str, Modifier] = {"op_sel": tuple(high for _, high in halves), "op_sel_hi": (0,) * len(plain)}
    mnemonic = f"v_pk_{ARITHMETIC['add' if e.op == 'sub' else e.op]}_f16"
    return s.emit_with(mnemonic, [word for word, _ in halves], modifiers | ({"neg_lo": signs} if any(signs) else {}))[0]


@selects("float", *ARITHMETIC)
def _arithmetic(s: Selector, e: Expr) -> Value:
    t = e.type
    mnemonic = f"v_{ARITHMETIC[e.op]}_{t}"
    if scalar := _on_scalar_unit(s, mnemonic, e.args):
        return scalar
    if t is F32 and e.op in MIXABLE and any(map(widened_half, e.args)):
        return _mix(s, "v_fma_mix_f32", _terms(s, e))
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


def float_relation(e: Expr) -> str:
    """The end of a comparison's mnemonic."""
    return f"{e.attrs[0].replace('ne', 'neq')}_{e.args[0].type}"


@selects("float", "cmp")
def _compare(s: Selector, e: Expr) -> Value:
    scalar = f"s_cmp_{float_relation(e)}"
    if e.args[0].type is F32 and available(scalar, s.target) and s.is_scalar(*e.args) and wants_scc(s, e):
        s.emit_all(scalar, *map(s.word, e.args))
        return mask_from_scc(s, e)
    return _operate(s, f"v_cmp_{float_relation(e)}", e.args)[0]
