"""What a row of the instruction table holds, and the notation in which rows are written.

A signature is `results <- operands`. Each word is a type (`b32`, `f16`, `pkf16`, `b128`, `mask`; `any` for a
width that varies), after a letter that says where the value may be:

    v:  a VGPR                      s:  an SGPR or a constant        k:  a literal
    r:  an SGPR                     c:  a VGPR or an inline constant
    z:  a register, or zero         i:  an SGPR or an inline constant

With no letter, a result is in its unit's own registers and an operand is anywhere that the unit can read.
`vcc` is a mask that is read from `vcc` without being named.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from functools import cache
from typing import NamedTuple

from ....core.targets import Feature, Rate, Target


class Unit(StrEnum):
    SALU = auto()
    VALU = auto()
    SMEM = auto()
    VMEM = auto()
    LDS = auto()
    CONTROL = auto()
    """Waits, branches and hints."""
    PSEUDO = auto()
    """Names or groups registers, and is no machine code."""


class Trait(Flag):
    NONE = 0
    SHORT = auto()
    """Has a 4-byte encoding on gfx9, and so can take a literal or DPP there."""
    SDWA = auto()
    PACKED = auto()
    READS_SCC = auto()
    WRITES_SCC = auto()
    TIED = auto()
    """Also reads its result's register, so it takes the `old` value."""
    STORE = auto()
    WRITES_EXEC = auto()
    CROSS_LANE = auto()
    """Reads other lanes, so it runs with the `exec` of the launch."""
    BITWISE = auto()
    """Bit n of the result depends only on bit n of the operands, so on lane masks it works lane by lane."""
    EARLY_WRITE = auto()
    """Writes before it has read everything, so its result overlaps no operand."""
    MATRIX = auto()
    DOT = auto()


class Kind(NamedTuple):
    """What an operand or a result may be."""

    number: str
    """Its type, which decides the inline constants."""
    bits: int
    """0 where the target or the instruction decides."""
    sgpr: bool
    vgpr: bool
    inline: bool
    literal: bool

    @property
    def is_mask(self) -> bool:
        return self.number in ("mask", "vcc")

    def words(self, target: Target) -> int:
        """Its width in registers, or 0 if that varies."""
        return target.mask_words if self.is_mask else (self.bits + 31) // 32


@dataclass(slots=True, eq=False, repr=False)
class Opcode:
    """One instruction. The mnemonic is gfx942's wherever that has it."""

    mnemonic: str
    unit: Unit
    results: tuple[Kind, ...]
    operands: tuple[Kind, ...]
    traits: int
    rate: Rate
    needs: Feature | None
    swapped: str | None
    """The instruction that gives the same result with the first two operands exchanged."""
    spellings: dict[Feature, str]
    dual: str | None = None
    """Its name as half of a `v_dual_*` pair."""
    mfma: tuple[str, int] | None = None
    """An MFMA's key in `Target.matrix_passes`, and its M."""

    def __repr__(self) -> str:
        return self.mnemonic

    def has(self, trait: Trait) -> bool:
        return self.traits & trait._value_ != 0  # Flag's own operators are several times slower

    def exists_on(self, target: Target) -> bool:
        return self.needs is None or self.needs in target.features

    def spelling(self, target: Target) -> str:
        for feature, name in self.spellings.items():
            if feature in target.features:
                return name
        return self.mnemonic

    def cycles(self, target: Target) -> int:
        """Modelled issue cycles."""
        return self.passes(target) + 4 if self.mfma else target.cycles.get(self.rate, 1)

    def passes(self, target: Target) -> int:
        """An MFMA's passes through the matrix unit."""
        assert self.mfma
        inputs, m = self.mfma
        return target.matrix_passes[inputs] * m // 16


# Whether each letter allows an SGPR, a VGPR, an inline constant and a literal.
_PLACES = {
    "x": (True, True, True, True),
    "v": (False, True, False, False),
    "r": (True, False, False, False),
    "s": (True, False, True, True),
    "i": (True, False, True, False),
    "c": (False, True, True, False),
    "z": (True, True, False, False),
    "k": (False, False, False, True),
}
_UNSIZED = {"mask": 0, "vcc": 0, "any": 0, "pkf16": 32, "pkb16": 32, "pkf32": 64}


@cache
def _kinds(words: str, default: str) -> tuple[Kind, ...]:
    kinds = []
    for word in words.split():
        letter, _, number = word.rpartition(":")
        bits = _UNSIZED[number] if number in _UNSIZED else int(number.lstrip("bfi"))
        kinds.append(Kind(number, bits, *_PLACES[letter or ("r" if number in ("mask", "vcc") else default)]))
    return tuple(kinds)


def rows(
    unit: Unit,
    mnemonics: str,
    signature: str,
    traits: Trait = Trait.NONE,
    *,
    rate: Rate = Rate.FULL,
    needs: Feature | None = None,
    commutes: bool = False,
    reverses: bool = False,
) -> Iterator[Opcode]:
    """Rows that differ only in name. `a=b` says that gfx12 spells `a` as `b`.

    With `reverses`, the mnemonics are two that become each other when their operands are exchanged.
    """
    results, _, operands = signature.partition("<-")
    is_scalar = unit in (Unit.SALU, Unit.SMEM)
    kinds = _kinds(results, "r" if is_scalar else "v"), _kinds(operands, "s" if is_scalar else "x")
    names = [name.partition("=") for name in mnemonics.split()]
    for index, (name, _, gfx12) in enumerate(names):
        swapped = name if commutes else names[1 - index][0] if reverses else None
        spellings = {Feature.GFX12_ENCODING: gfx12} if gfx12 else {}
        yield Opcode(name, unit, *kinds, traits.value, rate, needs, swapped, spellings)
