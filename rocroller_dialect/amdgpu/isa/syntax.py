"""One instruction, with its registers allocated, as the assembler reads it."""

import re
from collections.abc import Sequence

from ...core.targets import Feature, Target
from ..machine import ABS, AGPR, EXEC, NEG, NULL, SEXT, SGPR, TTMP0, VCC, VGPR, Instruction, Modifier, Operand, Register
from .constants import inline_name, literal
from .opcodes import Kind, Trait, Unit
from .opcodes.vector import SECOND_IN_PAIR

# The assembler takes modifiers only in this order. Those that are not listed come first.
_MODIFIERS = (
    *("offset0", "offset1", "op_sel", "op_sel_hi", "neg_lo", "neg_hi", "cbsz", "abid", "blgp", "clamp", "mul", "div"),
    *("dst_sel", "dst_unused", "src0_sel", "src1_sel", "row_mask", "bank_mask", "bound_ctrl", "fi"),
)
_MODIFIER_ORDER = {name: rank for rank, name in enumerate(_MODIFIERS)}
_NAMED = {VCC: "vcc", EXEC: "exec"}
_FILES = {"s": (SGPR, 0, VCC), "v": (VGPR, 0, 256), "a": (AGPR, 0, 256), "ttmp": (SGPR, TTMP0, 16)}
"""For the start of a name: its file, the number of its first register, and how many there are."""


def register_name(register: Register) -> str:
    first, width, file = register.first, register.width, register.file.value
    if register.file is SGPR and first >= VCC:
        if first == NULL:
            return "null"
        if first & ~1 in _NAMED:
            return _NAMED[first & ~1] + ("" if width == 2 else ("_lo", "_hi")[first % 2])
        first, file = first - TTMP0, "ttmp"
    return f"{file}{first}" if width == 1 else f"{file}[{first}:{first + width - 1}]"


def parse_register(name: str) -> Register | None:
    """The physical registers that a name such as `v4`, `s[8:9]` or `vcc` stands for."""
    for number, stem in _NAMED.items():
        if name in (halves := (f"{stem}_lo", f"{stem}_hi")):
            return Register(SGPR, 1, number + halves.index(name))
        if name == stem:
            return Register(SGPR, 2, number)
    if name == "null":
        return Register(SGPR, 1, NULL)
    found = re.fullmatch(r"(s|v|a|ttmp)(?:([0-9]{1,3})|\[([0-9]{1,3})(?::([0-9]{1,3}))?\])", name)
    if found is None:
        return None
    first = int(found[2] or found[3])
    last = int(found[4] or first)
    file, base, count = _FILES[found[1]]
    return Register(file, last - first + 1, base + first) if first <= last < count else None


def format_issue(issue: Sequence[Instruction], target: Target, label: str = "") -> str:
    """One instruction, or the two halves of a pair. `label` is where a branch goes."""
    if len(issue) == 1:
        return _format(issue[0], target, label)
    halves = sorted(issue, key=lambda half: half.opcode.mnemonic in SECOND_IN_PAIR)
    return " :: ".join(
        f"{half.opcode.dual} {', '.join(_operands(half)[: 3 if half.opcode.operands[-1].is_mask else None])}"
        for half in halves
    )


def _format(instruction: Instruction, target: Target, label: str) -> str:
    opcode, modifiers = instruction.opcode, instruction.modifiers
    mnemonic = opcode.spelling(target)
    if opcode.unit is Unit.VMEM:
        return _format_vector_access(instruction, target)
    if opcode.mnemonic == "global_inv":
        return f"{mnemonic} scope:{modifiers['scope']}"
    if opcode.unit is Unit.CONTROL:
        separator = " | " if mnemonic == "s_delay_alu" else " "
        fields = separator.join(f"{name}({value})" for name, value in modifiers.items() if value is not True)
        count = "".join(str(operand) for operand in instruction.operands if isinstance(operand, int))
        return f"{mnemonic} {label if opcode.has(Trait.BRANCH) else fields or count}".rstrip()
    operands = _operands(instruction)
    if opcode.unit is Unit.SMEM:
        register = "" if instruction.operands[1] is None else f"{operands[2]} offset:"
        return f"{mnemonic} {operands[0]}, {operands[1]}, {register}{modifiers.get('offset', 0):#x}"
    if not modifiers:
        return f"{mnemonic} {', '.join(operands)}".rstrip()
    if instruction.is_sdwa:
        mnemonic += "_sdwa"
        if "dst_sel" in modifiers:
            modifiers = {"dst_unused": "UNUSED_PRESERVE" if instruction.tied else "UNUSED_PAD"} | modifiers
    elif instruction.is_dpp and target.has(Feature.GFX9_ENCODING):
        mnemonic += "_dpp"
    names = sorted(modifiers, key=lambda name: _MODIFIER_ORDER.get(name, -1))
    shown = [_modifier(name, modifiers[name]) for name in names if modifiers[name] is not False]
    return " ".join([mnemonic, ", ".join(operands), *(text for text in shown if text != "offset:0")])


def _format_vector_access(access: Instruction, target: Target) -> str:
    opcode, operands, suffixes = access.opcode, _operands(access), []
    if opcode.has(Trait.BUFFER):
        if opcode.has(Trait.STORE):  # Only here does the assembler want the data before the address.
            operands[:2] = operands[1], operands[0]
        if operands[-1] == "off":
            operands[-1] = "null" if target.has(Feature.GFX12_ENCODING) else "0"
        suffixes.append("offen")
    if offset := access.modifiers.get("offset"):
        suffixes.append(f"offset:{offset}")
    suffixes.append(_cache_bits(access, target))
    return " ".join([opcode.spelling(target), ", ".join(operands), *suffixes]).rstrip()


def _cache_bits(access: Instruction, target: Target) -> str:
    bits = target.cache_bits
    if access.opcode.has(Trait.ATOMIC):
        return bits.returning_atomic if access.results else bits.atomic
    if access.modifiers.get("nontemporal"):
        return bits.nontemporal_load if access.results else bits.nontemporal_store
    return ""


def _modifier(name: str, value: Modifier) -> str:
    if isinstance(value, tuple):
        return f"{name}:[{','.join(map(str, value))}]"
    if value is True:
        return f"{name}:1" if name in ("bound_ctrl", "fi") else name
    return f"{name}:{value:#x}" if name in ("bitop3", "row_mask", "bank_mask") else f"{name}:{value}"


def _operands(instruction: Instruction) -> list[str]:
    texts = [register_name(result) for result in instruction.results]
    flags = instruction.flags
    for index, (operand, kind) in enumerate(zip(instruction.operands, instruction.opcode.operands)):
        if kind.number != "vcc":
            text = _operand(operand, kind)
            texts.append(_modified(text, flags[index], isinstance(operand, int)) if flags else text)
    return texts


def _operand(operand: Operand, kind: Kind) -> str:
    if isinstance(operand, Register):
        return register_name(operand)
    if operand is None:
        return "off"
    return inline_name(operand, kind) or f"{literal(operand, kind):#x}"


def _modified(text: str, flags: int, is_constant: bool) -> str:
    if flags & SEXT:
        return f"sext({text})"
    if flags & ABS:
        text = f"|{text}|"
    if flags & NEG:
        text = f"neg({text})" if is_constant else f"-{text}"
    return text
