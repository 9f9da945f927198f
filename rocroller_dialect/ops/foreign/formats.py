"""Reads a custom form from its description. A description is words with spaces between:

    %name:T   %name*:T    an operand, or any number of them, of the type or types `T`
    !T        !T*         a type, or several, which `T` then stands for
    #name:kind            a property of one of the `_KINDS`, or else a keyword that fills the `…` of `kind`
    word=name             an optional keyword, which sets the unit property `name`
    {}                    the optional attribute dictionary
    @name:a:b             a function of `directives.py`, with its arguments
    (? … ?)               a part that is there if its first word is

Any other word stands for itself.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from xdsl.dialects.builtin import DenseArrayBase, IndexType, IntegerAttr, StringAttr, UnitAttr, i32, i64
from xdsl.ir import Attribute, Operation
from xdsl.parser import Parser

from . import directives
from .attribute_parser import AttributeParser
from .reading import Reading


class Form(NamedTuple):
    text: str
    results: str = ""
    """The names of the result types."""
    segments: str = ""
    """The groups of operands in order, where the operation records their sizes. Else they are as in the text."""


class _Step(NamedTuple):
    expected: str
    read: Callable[[Reading], object]
    """Gives `False`, and reads nothing, if the text has something else."""


def _integer(t: Attribute, parser: Parser) -> Attribute | None:
    value = parser.parse_optional_integer()
    return None if value is None else IntegerAttr(value, t)  # type: ignore[call-overload]


def _string(parser: Parser) -> Attribute | None:
    text = parser.parse_optional_str_literal()
    return None if text is None else StringAttr(text)


def _integers(parser: Parser) -> Attribute:
    return DenseArrayBase.from_list(
        i64, parser.parse_comma_separated_list(Parser.Delimiter.SQUARE, parser.parse_integer)
    )


def _position_in(choices: Sequence[str], t: Attribute, parser: Parser) -> Attribute | None:
    word = parser.parse_optional_keyword_in(choices)
    return None if word is None else IntegerAttr(choices.index(word), t)  # type: ignore[call-overload]


ATOMIC_KINDS = [
    "addf",
    "addi",
    "andi",
    "assign",
    "maximumf",
    "maxnumf",
    "maxs",
    "maxu",
    "minimumf",
    "minnumf",
    "mins",
    "minu",
    "mulf",
    "muli",
    "ori",
    "xori",
]
ROUNDING_MODES = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"]
INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = [
    "false",
    "oeq",
    "ogt",
    "oge",
    "olt",
    "ole",
    "one",
    "ord",
    "ueq",
    "ugt",
    "uge",
    "ult",
    "ule",
    "une",
    "uno",
    "true",
]

_KINDS: dict[str, Callable[[AttributeParser], Attribute | None]] = {
    "attribute": AttributeParser.parse_optional_attribute,
    "type": AttributeParser.parse_optional_type,
    "symbol": AttributeParser.parse_optional_symbol_name,
    "string": _string,
    "integers": _integers,
    "i1": AttributeParser.try_parse_builtin_boolean_attr,
    "i32": partial(_integer, i32),
    "index": partial(_integer, IndexType()),
    "atomic_kind": partial(_position_in, ATOMIC_KINDS, i64),
    "rounding_mode": partial(_position_in, ROUNDING_MODES, i32),
    "integer_predicate": partial(_position_in, INTEGER_PREDICATES, i64),
    "float_predicate": partial(_position_in, FLOAT_PREDICATES, i64),
}


def _operands(name: str, t: str, reading: Reading) -> bool:
    if name.endswith("*"):
        reading.operands[name[:-1]] = reading.operand_list(), t
        return True
    if operand := reading.parser.parse_optional_unresolved_operand():
        reading.operands[name] = [operand], t
    return operand is not None


def _types(name: str, reading: Reading) -> None:
    parser = reading.parser
    if name.endswith("*"):
        reading.types[name[:-1]] = parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_type)
    else:
        reading.types[name] = [parser.parse_type()]


def _property(name: str, kind: str, reading: Reading) -> bool:
    found = _KINDS[kind](reading.parser) if kind in _KINDS else _keywords(kind, reading)
    if found is not None:
        reading.properties[name] = found
    return found is not None


def _keywords(template: str, reading: Reading) -> Attribute | None:
    """In `#arith.overflow<…>` the text has the brackets too; in `#gpu<dim…>` it has one bare word."""
    parser = reading.parser
    if "<…>" in template:
        words = parser.parse_optional_comma_separated_list(Parser.Delimiter.ANGLE, parser.parse_identifier)
        return None if words is None else reading.parser.attribute_from(template.replace("…", ", ".join(words)))
    word = parser.parse_optional_identifier()
    return None if word is None else reading.parser.attribute_from(template.replace("…", f" {word}"))


def _flag(keyword: str, name: str, reading: Reading) -> None:
    if reading.parser.parse_optional_keyword(keyword):
        reading.properties[name] = UnitAttr()


def _optional(steps: Sequence[_Step], reading: Reading) -> None:
    if steps[0].read(reading) is not False:
        _run(steps[1:], reading)


def _run(steps: Sequence[_Step], reading: Reading) -> None:
    for step in steps:
        if step.read(reading) is False:
            reading.parser.raise_error(f"expected {step.expected}")


def _step(word: str) -> _Step:
    sigil, (name, _, rest) = word[0] if len(word) > 1 else "", word[1:].partition(":")
    if sigil == "%":
        return _Step("an operand", partial(_operands, name, rest))
    if sigil == "!":
        return _Step("a type", partial(_types, name))
    if sigil == "#":
        return _Step(f"the {name}", partial(_property, name, rest))
    if sigil == "@":
        arguments = rest.split(":") if rest else []
        return _Step(f"the {name}", lambda reading: getattr(directives, name)(reading, *arguments))
    if word == "{}":
        return _Step(word, lambda reading: reading.attributes.update(reading.parser.parse_optional_attr_dict()))
    if sigil and "=" in word:
        keyword, _, flag = word.partition("=")
        return _Step(word, partial(_flag, keyword, flag))
    return _Step(f"'{word}'", lambda reading: reading.parser.parse_optional_characters(word) is not None)


def _steps(words: Iterator[str]) -> list[_Step]:
    """Up to the end of the optional part at hand."""
    steps = []
    while (word := next(words, "?)")) != "?)":
        steps.append(_Step(word, partial(_optional, _steps(words))) if word == "(?" else _step(word))
    return steps


@cache
def _compiled(text: str) -> list[_Step]:
    return _steps(iter(text.split()))


class FormReader(NamedTuple):
    """What xDSL's parser takes for the class of an operation that has a form here."""

    form: Form
    made: type[Operation]

    def dialect_name(self) -> str:
        return self.made.dialect_name()

    def parse(self, parser: AttributeParser) -> Operation:
        return _read(self.form, self.made, parser)


def _read(form: Form, cls: type[Operation], parser: AttributeParser) -> Operation:
    reading = Reading(parser)
    _run(_compiled(form.text), reading)
    groups = [reading.values_of(name) for name in form.segments.split() or reading.operands]
    if form.segments:
        reading.properties["operandSegmentSizes"] = DenseArrayBase.from_list(i32, [len(group) for group in groups])
    return cls.create(
        operands=[value for group in groups for value in group],
        result_types=[t for name in form.results.split() for t in reading.types_of(name)],
        properties=reading.properties,
        attributes=reading.attributes,
        regions=reading.regions,
    )
