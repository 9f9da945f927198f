"""The names of a fragment's registers, which may go through the assembler's symbols: `v[vgprTmp+1]`."""

import re
from collections.abc import Mapping, Sequence

from ..amdgpu.isa.syntax import parse_register
from ..amdgpu.machine import AGPR, NULL, SGPR, VCC, Register
from ..core.errors import Error, Place
from ..core.targets import Feature, Target

_POSITION = r"\s*([A-Za-z_]\w*)\s*(?:\+\s*([0-9]{1,3})\s*)?"
_SYMBOLIC = re.compile(rf"([sva])\[{_POSITION}(?::{_POSITION})?\]", re.ASCII)
_EXAMPLES = "v4, s[8:9], a0 or v[symbol+1]"
_NUMBERED = re.compile(r"\b[sva](?:[0-9]+\b|\[[0-9]+:[0-9]+\])")


class RegisterNames:
    """Reads the names that the caller gives, and writes each register as the caller did."""

    def __init__(self, target: Target, symbols: Mapping[str, int]) -> None:
        if not isinstance(symbols, Mapping) or any(type(number) is not int for number in symbols.values()):
            raise Error(f"symbols must map names to numbers, as {{'vgprTmp': 10}} does, not be {symbols!r}")
        self._target, self._symbols = target, symbols
        self._symbol_of: dict[int, str] = {}
        """By each register's location."""

    def listed(self, what: str, names: Sequence[str]) -> list[Register]:
        """Those that a fragment may write."""
        if isinstance(names, str) or not isinstance(names, Sequence):
            raise Error(f"{what} must be a list of registers such as ['v4', 's[8:9]'], not {names!r}")
        registers = []
        for name in names:
            register = self._read(name, None) if isinstance(name, str) else None
            if register is None or (register.file is SGPR and register.first + register.width > self._target.sgprs):
                raise Error(f"{name!r} in {what} is not a register of {self._target.name} such as {_EXAMPLES}")
            registers.append(register)
        return registers

    def input(self, name: str, place: Place | None) -> Register:
        """What an `rrexpr.register` names: the target's own registers, `vcc`, `exec` or a `ttmp`."""
        register = self._read(name, place)
        if register is None or (register.file is SGPR and any(map(self._is_missing, register.locations()))):
            raise Error(f"'{name}' is not a register of {self._target.name} such as vcc, {_EXAMPLES}", place)
        return register

    def _is_missing(self, sgpr: int) -> bool:
        return self._target.sgprs <= sgpr < VCC or (sgpr == NULL and not self._target.has(Feature.GFX12_ENCODING))

    def _read(self, name: str, place: Place | None) -> Register | None:
        name = re.sub(r"^acc", "a", name)  # The assembler takes either.
        symbolic = _SYMBOLIC.fullmatch(name)
        if symbolic:
            file, symbol, offset, last_symbol, last_offset = symbolic.groups()
            first = self._number(symbol, offset, place)
            name = f"{file}[{first}:{self._number(last_symbol, last_offset, place) if last_symbol else first}]"
        register = parse_register(name)
        if register is None or (register.file is AGPR and not self._target.agprs):
            return None
        if symbolic:
            self._symbol_of.update(dict.fromkeys(register.locations(), symbol))
        return register

    def _number(self, symbol: str, offset: str | None, place: Place | None) -> int:
        if symbol not in self._symbols:
            reason = "alignment, banks and hazards depend on it"
            raise Error(f"give the number that '{symbol}' stands for in symbols: {reason}", place)
        return self._symbols[symbol] + int(offset or 0)

    def spelled(self, line: str) -> str:
        """An instruction or a name, with symbols wherever the caller used them."""
        return _NUMBERED.sub(self._spelling, line) if self._symbol_of else line

    def _spelling(self, match: re.Match[str]) -> str:
        register = parse_register(match[0])
        assert register is not None
        ends = dict.fromkeys((register.slice(0), register.slice(register.width - 1)))
        if not any(end.locations()[0] in self._symbol_of for end in ends):
            return match[0]
        return f"{register.file}[{':'.join(map(self._position, ends))}]"

    def _position(self, word: Register) -> str:
        symbol = self._symbol_of.get(word.locations()[0])
        return f"{symbol}{word.first - self._symbols[symbol]:+}".removesuffix("+0") if symbol else str(word.first)
