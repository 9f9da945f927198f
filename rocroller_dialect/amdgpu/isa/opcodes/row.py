"""What a row of the instruction table holds, and the notation in which rows are written.

A signature is `results <- operands`. Each word is a type (`b32`, `f16`, `pkf16`, `b128`, `mask`; `any` for a
width that varies), after a letter that says where the value may be:

    v:  a VGPR                      s:  an SGPR or a constant        k:  a literal
    r:  an SGPR                     c:  a VGPR or an inline constant
    z:  a register, or zero         i:  an SGPR or an inline constant
    a:  an AGPR                     d:  a VGPR or an AGPR            m:  as d, or an inline constant
    n:  as with no letter, but no literal

With no letter, a result is in its unit's own registers and an operand is anywhere that the unit can read.
`vcc` is a mask that is read from `vcc` without being named.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from functools import cache
from typing import NamedTuple

from ....core.costs import CACHE_LINE, Rate
from ....core.targets import Feature, Target


class File(StrEnum):
    """A kind of register, by the letter that begins its name."""

    SGPR = "s"
    VGPR = "v"
    AGPR = "a"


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


class Counter(StrEnum):
    """What counts an access until it has finished. gfx9 has one counter for the first two, and one for the rest."""

    LOAD = auto()
    STORE = auto()
    SCALAR = auto()
    LDS = auto()


class Space(StrEnum):
    """The memory that an access reaches."""

    GLOBAL = auto()
    LDS = auto()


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
    LOAD = auto()
    """Reads memory. The address is the first operand."""
    STORE = auto()
    """Writes memory. The address is the first operand, and the data the second."""
    ATOMIC = auto()
    """Always comes with `LOAD` and `STORE`."""
    BUFFER = auto()
    """Its last two operands are a descriptor and a scalar offset."""
    BRANCH = auto()
    SYNCHRONISES = auto()
    """No access may be moved across it."""
    WRITES_EXEC = auto()
    CROSS_LANE = auto()
    """Reads other lanes, so it runs with the `exec` of the launch."""
    BITWISE = auto()
    """Bit n of the result depends only on bit n of the operands, so on lane masks it works lane by lane."""
    EARLY_WRITE = auto()
    """Writes before it has read everything, so its result overlaps no operand."""
    NARROWS = auto()
    """Converts to floats of 8 or 4 bits, and keeps the rest of its result's register."""
    MATRIX = auto()
    DOT = auto()


class Kind(NamedTuple):
    """What an operand or a result may be."""

    number: str
    """Its type, which decides the inline constants."""
    bits: int
    """0 where the target or the instruction decides."""
    files: tuple[File, ...]
    """The registers that it may be in. A new result is in the first."""
    inline: bool
    literal: bool

    @property
    def sgpr(self) -> bool:
        return File.SGPR in self.files

    @property
    def vgpr(self) -> bool:
        return File.VGPR in self.files

    @property
    def is_mask(self) -> bool:
        return self.number in ("mask", "vcc")

    @property
    def is_float(self) -> bool:
        """Whether it is one float, which source modifiers can negate."""
        return self.number.startswith("f")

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
    space: Space | None
    counter: Counter | None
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
        """Modelled issue cycles. As in LLVM's model, those of an MFMA last until its result can be read."""
        return self.passes(target) + 4 if self.mfma else target.costs.cycles(self.rate)

    def issue_clocks(self, target: Target) -> int:
        """Until its wave can issue another instruction."""
        return target.costs.clocks_per_cycle if self.mfma else self.busy_clocks(target)

    def busy_clocks(self, target: Target) -> int:
        """For how long it holds its unit. An access may need more, by the places that its lanes touch."""
        costs = target.costs
        if self.needs is Feature.WMMA:
            return costs.wmma_cycles if self.operands[0].bits == 128 else costs.wmma_cycles // 2
        return costs.clocks_per_cycle * (self.passes(target) if self.mfma else costs.cycles(self.rate))

    def pipe_clocks(self, target: Target) -> int:
        """For how long a wave's access holds the pipe to LDS or to memory, if its lanes touch neighbouring places."""
        data = self.results or self.operands[1:2]
        size = sum(kind.bits for kind in data) // 8 * target.wave_size
        return size // (4 * target.lds_banks if self.unit is Unit.LDS else CACHE_LINE)

    def latency(self, target: Target) -> int:
        """The clocks from its issue until its result is there."""
        costs = target.costs
        if self.has(Trait.MATRIX):
            return self.busy_clocks(target)
        if self.unit is Unit.VALU:
            return costs.vector_latency + self.busy_clocks(target) - costs.clocks_per_cycle
        accesses = {Unit.VMEM: costs.memory_latency, Unit.LDS: costs.lds_latency, Unit.SMEM: costs.scalar_load_latency}
        return accesses.get(self.unit, costs.scalar_latency)

    def passes(self, target: Target) -> int:
        """An MFMA's passes through the matrix unit."""
        assert self.mfma
        inputs, m = self.mfma
        return target.matrix_passes[inputs] * m // 16


_S, _V, _A = File

# The registers that each letter allows, and whether it allows an inline constant and a literal.
_PLACES: dict[str, tuple[tuple[File, ...], bool, bool]] = {
    "x": ((_V, _S), True, True),
    "n": ((_V, _S), True, False),
    "z": ((_V, _S), False, False),
    "v": ((_V,), False, False),
    "c": ((_V,), True, False),
    "r": ((_S,), False, False),
    "s": ((_S,), True, True),
    "i": ((_S,), True, False),
    "a": ((_A,), False, False),
    "d": ((_V, _A), False, False),
    "m": ((_V, _A), True, False),
    "k": ((), False, True),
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


def _counter(unit: Unit, has_result: bool) -> Counter | None:
    if unit is Unit.VMEM:
        return Counter.LOAD if has_result else Counter.STORE
    return {Unit.SMEM: Counter.SCALAR, Unit.LDS: Counter.LDS}.get(unit)


def _space(unit: Unit, traits: Trait) -> Space | None:
    if not traits & (Trait.LOAD | Trait.STORE):
        return None
    return Space.LDS if unit is Unit.LDS else Space.GLOBAL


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
    space, counter = _space(unit, traits), _counter(unit, has_result=bool(kinds[0]))
    names = [name.partition("=") for name in mnemonics.split()]
    for index, (name, _, gfx12) in enumerate(names):
        swapped = name if commutes else names[1 - index][0] if reverses else None
        spellings = {Feature.GFX12_ENCODING: gfx12} if gfx12 else {}
        yield Opcode(name, unit, *kinds, traits.value, rate, needs, swapped, spellings, space, counter)
