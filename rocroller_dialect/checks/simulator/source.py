"""The assembler's conveniences, worked off: comments, symbols, macros, conditions and repeats.

.set vgprTmp, 4
.macro CLEAR register                gives      v_mov_b32 v[4+1], 0
  v_mov_b32 v[\\register], 0
.endm
CLEAR vgprTmp+1  /* the high half */
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ...core.errors import Error, Place
from .expressions import parse_integer

MOST_EXPANDED_LINES = 1_000_000
_DEEPEST = 20

METADATA = ".amdgpu_metadata"
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|/\*.*?\*/|(/\*).*|(?:;|//|^\s*+#).*')
_LABEL = re.compile(r'(?:[\w.$]++|"[^"]*+")\s*+:')
_NAME = re.compile(r"(?<![\w.$])[A-Za-z_.$][\w.$]*+")
_ASSIGNMENT = re.compile(r"(?:\.set|\.equ)\s+([\w.$]+)\s*,(.*)|([\w.$]+)\s*=(?!=)(.*)")
_PARAMETER = re.compile(r"(\w+)(?::(req|vararg))?(?:\s*=([^\s,]*))?")
_REFERENCE = re.compile(r"\\(\w+|@|\(\))")
_KEYWORD = re.compile(r"(\w+)\s*=(?!=)\s*(.*)")
_ENDS = {".macro": ".endm", ".rept": ".endr", ".if": ".endif", ".ifdef": ".endif", ".ifndef": ".endif"}


class Line(NamedTuple):
    """A statement's text, without its comment, and where it stands."""

    text: str
    place: Place

    @property
    def parts(self) -> tuple[str, str]:
        """The first word, and the rest."""
        word, *rest = self.text.split(None, 1)
        return word, "".join(rest)


class _Macro(NamedTuple):
    parameters: list[tuple[str, str, str]]
    """Each has a name, `req` or `vararg` or nothing, and a default."""
    body: list[Line]


@contextmanager
def blaming(place: Place) -> Iterator[None]:
    """Gives this place to an error that has none."""
    try:
        yield
    except Error as error:
        raise Error(error.message, error.place or place) from None


def substitute(text: str, values: Mapping[str, int]) -> str:
    """With a number for each name that has one."""

    def number(name: re.Match[str]) -> str:
        value = values.get(name[0])
        return name[0] if value is None else f"({value})" if value < 0 else str(value)

    return _NAME.sub(number, text) if values else text


def split_lines(text: str, file: str) -> Iterator[Line]:
    """A line for each label and each statement. The metadata is one line, which begins with its directive."""
    places = (
        Place(file, number, len(line) - len(line.lstrip()) + 1, line)
        for number, line in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1)
    )
    for place in places:
        rest = _without_comments(place, places).strip()
        if rest == METADATA:
            yield Line(f"{METADATA}\n{_metadata(place, places)}", place)
            continue
        while label := _LABEL.match(rest):
            yield Line(label[0], place)
            rest = rest[label.end() :].lstrip()
        if rest:
            yield Line(rest, place)


def _without_comments(start: Place, following: Iterator[Place]) -> str:
    """A comment that stays open takes as many of the following lines as it needs."""
    kept, text = "", start.text
    while True:
        is_open = "/*" in text and any(found[2] for found in _STRING_OR_COMMENT.finditer(text))
        kept += _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", text)
        if not is_open:
            return kept
        closing = next((place for place in following if "*/" in place.text), None)
        if closing is None:
            raise Error("this comment has no end", start)
        text = closing.text.partition("*/")[2]


def _metadata(start: Place, following: Iterator[Place]) -> str:
    lines: list[str] = []
    for place in following:
        if place.text.strip() == ".end_amdgpu_metadata":
            return "\n".join(lines)
        lines.append(place.text)
    raise Error(".amdgpu_metadata has no .end_amdgpu_metadata", start)


class Expander:
    """What a macro gives stands at the line that uses it."""

    def __init__(self) -> None:
        self.symbols: dict[str, int] = {}
        self._macros: dict[str, _Macro] = {}
        self._expansions = 0
        self._lines_left = MOST_EXPANDED_LINES

    def expand(self, lines: Iterable[Line], depth: int = 0) -> Iterator[Line]:
        remaining = iter(lines)
        for line in remaining:
            word, rest = line.parts
            if word in _ENDS or word in self._macros:
                with blaming(line.place):
                    inner = self._block(line, remaining) if word in _ENDS else self._call(line)
                    self._spend(len(inner), depth)
                yield from self.expand(inner, depth + 1)
            elif assignment := _ASSIGNMENT.fullmatch(line.text):
                self._assign(assignment[1] or assignment[3], assignment[2] or assignment[4] or "")
            elif word.startswith(".") and not word.startswith(".amdhsa_"):
                yield line
            else:
                yield Line(f"{word} {substitute(rest, self.symbols)}".rstrip(), line.place)

    def _spend(self, lines: int, depth: int) -> None:
        self._lines_left -= lines
        if depth >= _DEEPEST or self._lines_left < 0:
            raise Error(f"macros may nest {_DEEPEST} deep, and expand to {MOST_EXPANDED_LINES} lines")

    def _value(self, text: str) -> int:
        return parse_integer(substitute(text, self.symbols).strip())

    def _assign(self, name: str, text: str) -> None:
        """LLVM sets symbols that no instruction uses to more than arithmetic. They fail only where they are used."""
        value = None
        with suppress(Error):
            value = self._value(text)
        self.symbols.pop(name, None)
        if value is not None:
            self.symbols[name] = value

    def _block(self, opening: Line, remaining: Iterator[Line]) -> list[Line]:
        """The lines that a directive with a body stands for."""
        word, argument = opening.parts
        arms = _arms(opening, remaining)
        if word == ".macro":
            name, *declared = re.split(r"[\s,]+", argument, maxsplit=1)
            self._macros[name] = _Macro(_PARAMETER.findall("".join(declared)), arms[0][1])
            return []
        if word == ".rept":
            return arms[0][1] * min(max(self._value(argument), 0), self._lines_left // (len(arms[0][1]) or 1) + 1)
        return next((body for head, body in arms if self._holds(*head.parts)), [])

    def _holds(self, word: str, condition: str) -> bool:
        if word in (".ifdef", ".ifndef"):
            return (condition in self.symbols) == (word == ".ifdef")
        return word == ".else" or self._value(condition) != 0

    def _call(self, line: Line) -> list[Line]:
        name, given = line.parts
        values = _bind(name, self._macros[name].parameters, given) | {"@": str(self._expansions), "()": ""}
        self._expansions += 1
        texts = (
            _REFERENCE.sub(lambda found: values.get(found[1], found[0]), each.text) for each in self._macros[name].body
        )
        return [Line(each.text, line.place) for text in texts for each in split_lines(text, line.place.file)]


def _arms(opening: Line, remaining: Iterator[Line]) -> list[tuple[Line, list[Line]]]:
    """Reads on to the directive's end. Gives each of its bodies, with the line that opens it."""
    end, arms, depth = _ENDS[opening.parts[0]], [(opening, list[Line]())], 0
    for line in remaining:
        word = line.parts[0]
        depth += (_ENDS.get(word) == end) - (word == end)
        if depth < 0:
            return arms
        if depth == 0 and end == ".endif" and word in (".else", ".elseif"):
            arms.append((line, []))
        else:
            arms[-1][1].append(line)
    raise Error(f"{opening.parts[0]} has no {end}")


def _bind(macro: str, parameters: list[tuple[str, str, str]], given: str) -> dict[str, str]:
    """Arguments are separated by commas, and go by position or by name."""
    values = {name: default for name, _, default in parameters}
    takes_the_rest = bool(parameters) and parameters[-1][1] == "vararg"
    arguments = [argument.strip() for argument in given.split(",")] if given else []
    if takes_the_rest:
        arguments[len(parameters) - 1 :] = [", ".join(arguments[len(parameters) - 1 :])]
    if len(arguments) > len(parameters):
        raise Error(f"the macro {macro} takes {len(parameters)} arguments, not {len(arguments)}")
    for (name, _, _), argument in zip(parameters, arguments):
        keyword = _KEYWORD.fullmatch(argument)
        if keyword and keyword[1] in values:
            name, argument = keyword[1], keyword[2]
        values[name] = argument.strip('"') or values[name]
    for name, qualifier, _ in parameters:
        if qualifier == "req" and not values[name]:
            raise Error(f"the macro {macro} needs a value for '{name}'")
    return values
