"""What every `rrexpr` operation but the kernel does: parse, print, verify and fold, by its row of the table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Operation, OpTraits, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.traits import (
    Commutative,
    ConstantLike,
    HasCanonicalizationPatternsTrait,
    HasFolder,
    MemoryReadEffect,
    MemoryWriteEffect,
    OpTrait,
    Pure,
)
from xdsl.utils.exceptions import VerifyException

from ..core.datatypes import LONGEST_VECTOR, SCALARS, VOID, Type
from ..core.errors import Error, suggest
from ..core.operators import FIELDS, FOLDABLE, OPERATORS, Effect, Operator, complaint
from ..core.semantics.scalar import compute
from . import attributes as fields
from .places import place_of
from .syntax import OPTIONAL_KEYWORDS, Form, form_of
from .types import constant_attribute, constant_value, from_xdsl, to_xdsl

if TYPE_CHECKING:
    from xdsl.pattern_rewriter import RewritePattern


class InvalidOperation(Error, VerifyException):
    """An operation does not verify. It is xDSL's kind of error as well as ours."""

    def __init__(self, message: str, place: Any = None) -> None:
        Error.__init__(self, message, place)


def invalid(op: Operation, message: str) -> InvalidOperation:
    return InvalidOperation(f"{op.name} {message}", place_of(op))


_SIGN_HINTS = {f"i{bits}": f"; use si{bits} or ui{bits}" for bits in (8, 16, 64)} | {"index": "; use si64 or ui64"}


def parse_type(parser: Parser) -> Type:
    if t := SCALARS.get(parser._current_token.text):
        parser._consume_token()
        return t
    start, word = parser.pos, parser._current_token.text
    attribute = parser.parse_optional_type()
    if attribute is None:
        parser.raise_error(f"expected a type{suggest(word, SCALARS)}", start)
    if t := from_xdsl(attribute):
        return t
    hint = f": a vector has 1 to {LONGEST_VECTOR} numbers" if word == "vector" else _SIGN_HINTS.get(word, "")
    parser.raise_error(f"{attribute} is not an rrexpr type{hint}", start)


def _parse_attributes(parser: Parser) -> dict[str, Attribute]:
    attributes = parser.parse_optional_attr_dict()
    if (comment := fields.text_of(attributes.get("comment"))) is not None:
        attributes["comment"] = StringAttr(comment)
    parser.parse_punctuation(":")
    return attributes


class ExpressionOp(Operation):
    """An operation of the table. Build one with `of`."""

    OPERATOR: ClassVar[Operator]
    FORM: ClassVar[Form]

    @classmethod
    def of(cls, operands: Sequence[SSAValue], result: Type, attrs: Sequence[Any] = ()) -> Self:
        """`attrs` are the values of the form's attributes, in order; optional ones at the end may be left out."""
        properties = {
            name: fields.to_attribute(FIELDS[name].kind, value)
            for name, value in zip(cls.FORM.fields, attrs)
            if not (FIELDS[name].optional and value == FIELDS[name].default)
        }
        results = () if result is VOID else (to_xdsl(result),)
        return cls.create(operands=operands, result_types=results, properties=properties)

    @property
    def result(self) -> SSAValue:
        return self.results[0]

    @property
    def type(self) -> Type:
        """The result's type."""
        return self._our_type(self.results[0]) if self.results else VOID

    @property
    def types(self) -> list[Type]:
        """The operands' types."""
        return [self._our_type(operand) for operand in self._operands]

    @property
    def attrs(self) -> tuple[Any, ...]:
        """The values of the form's attributes, in order."""
        try:
            return tuple([fields.from_attribute(n, FIELDS[n], self.properties.get(n)) for n in self.FORM.fields])
        except fields.InvalidField as error:
            raise invalid(self, str(error)) from None

    @property
    def comment(self) -> str | None:
        return fields.text_of(self.attributes.get("comment"))

    def _our_type(self, value: SSAValue) -> Type:
        if t := from_xdsl(value.type):
            return t
        raise invalid(self, f"is not defined on {value.type}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        form = cls.FORM
        operands: list[UnresolvedOperand] = []
        attrs = []
        is_omitted = False
        for item in form.items:
            if item[0] == "$":
                operands += [] if is_omitted else [parser.parse_unresolved_operand()]
            elif item[0] == "#":
                attrs.append(fields.parse_field(parser, item[1:], FIELDS[item[1:]]))
            elif item not in OPTIONAL_KEYWORDS:
                parser.parse_characters(item)
            else:
                is_omitted = is_omitted or parser.parse_optional_keyword(item) is None
        attributes = _parse_attributes(parser) if form.written else parser.parse_optional_attr_dict()
        letters: dict[str, Type] = {}
        for item in form.written:
            if item in (",", "to"):
                parser.parse_characters(item)
            else:
                letters[item] = parse_type(parser)
        if "E" in (form.result, *form.operands) and letters["T"].kind not in cls.OPERATOR.kinds:
            parser.raise_error(f"{cls.name} is not defined on {letters['T']}", operands[0].span)
        types = [to_xdsl(form.type_of(letter, letters)) for letter in form.operands]
        op = cls.of(list(map(parser.resolve_operand, operands, types)), form.type_of(form.result, letters), attrs)
        op.attributes = attributes
        return op

    def print(self, printer: Printer) -> None:
        operands, attrs, previous = list(self._operands), iter(self.attrs), ""
        for item in self.FORM.items:
            if not operands and (item[0] == "$" or item in OPTIONAL_KEYWORDS):
                continue
            if item[0] == "$":
                printer.print_string("" if previous == "[" else " ")
                printer.print_operand(operands.pop(0))
            elif item[0] == "#" and previous == "[":
                printer.print_string(str(next(attrs)))
            elif item[0] == "#":
                fields.print_field(printer, FIELDS[item[1:]], next(attrs))
            else:
                printer.print_string(item if item in ",[]" else f" {item}")
            previous = item
        printer.print_op_attributes(self.attributes)
        letters = self.FORM.bind(self.types, self.type)
        written = " ".join(str(letters.get(item, item)) for item in self.FORM.written)
        printer.print_string(written and f" : {written.replace(' ,', ',')}")

    def verify_(self) -> None:
        self.check()
        earlier = self.prev_op
        while earlier is not None and not isinstance(earlier, ExpressionOp):
            earlier = earlier.prev_op
        # The first of our operations checks the whole block, which keeps this linear.
        if earlier is None and self.parent is not None:
            _check_order(self)

    def check(self) -> None:
        """Raises `InvalidOperation` unless this operation, taken alone, is well formed."""
        form, types = self.FORM, self.types
        if self.regions or self.successors or len(self.results) != (form.result != "()"):
            raise invalid(self, f"must have {'no' if form.result == '()' else 'one'} result and no regions")
        if "comment" in self.attributes and self.comment is None:
            raise invalid(self, "has a comment that is not a string")
        if unknown := [name for name in self.properties if name not in form.fields]:
            raise invalid(self, f"has no property '{unknown[0]}'")
        letters = self._letters(types)
        if problem := complaint(self.OPERATOR.name, letters, types, dict(zip(form.fields, self.attrs))):
            raise invalid(self, problem)

    def _letters(self, types: list[Type]) -> dict[str, Type]:
        form = self.FORM
        if not form.required <= len(types) <= len(form.operands):
            raise invalid(self, f"does not take {len(types)} operands")
        letters = form.bind(types, self.type)
        for letter, actual in zip([form.result, *form.operands], [self.type, *types]):
            if (expected := form.type_of(letter, letters)) is not actual:
                raise invalid(self, f"has {actual} where it needs {expected}")
        return letters


def _check_order(first: Operation) -> None:
    block = first.parent
    assert block is not None
    later = set(block.ops)
    for op in block.ops:
        for user in op.walk() if op.regions else (op,):
            if isinstance(user, ExpressionOp) and any(operand.owner in later for operand in user._operands):
                raise invalid(user, "uses a value before its definition")
        later.remove(op)


class ConstantOp(ExpressionOp):
    """A number, or the bits of a float, a pointer or a vector."""

    name = "rrexpr.constant"
    OPERATOR, FORM = OPERATORS["constant"], form_of("constant")
    traits = OpTraits(lambda: (Pure(), ConstantLike(), _Folder()))

    @classmethod
    def of(cls, operands: Sequence[SSAValue], result: Type, attrs: Sequence[Any] = ()) -> Self:
        return cls.create(result_types=(to_xdsl(result),), properties={"value": constant_attribute(attrs[0], result)})

    @property
    def attrs(self) -> tuple[Any, ...]:
        value = constant_value(self.properties.get("value"), self.type)
        if value is None:
            raise invalid(self, f"needs a 'value' of {self.type}")
        return (value,)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        literal = fields.parse_literal(parser)
        attributes, t = _parse_attributes(parser), parse_type(parser)
        try:
            op = cls.of((), t, [fields.literal_value(literal, t)])
        except fields.InvalidField as error:
            parser.raise_error(str(error), start)
        op.attributes = attributes
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {fields.literal_text(self.attrs[0], self.type)}")
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" : {self.type}")


class ConcatenateOp(ExpressionOp):
    """The operands side by side, the first lowest."""

    name = "rrexpr.concatenate"
    OPERATOR, FORM = OPERATORS["concatenate"], form_of("concatenate")
    traits = OpTraits(lambda: (Pure(), _Folder()))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operands = parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_unresolved_operand)
        attributes, start = _parse_attributes(parser), parser.pos
        types = parser.parse_comma_separated_list(Parser.Delimiter.PAREN, lambda: to_xdsl(parse_type(parser)))
        if len(types) != len(operands):
            parser.raise_error(f"expected {len(operands)} types, one for each operand", start)
        parser.parse_punctuation("->")
        op = cls.of(list(map(parser.resolve_operand, operands, types)), parse_type(parser))
        op.attributes = attributes
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" : ({', '.join(map(str, self.types))}) -> {self.type}")

    def _letters(self, types: list[Type]) -> dict[str, Type]:
        return {"T": self.type}


class _Folder(HasFolder):
    @classmethod
    def fold(cls, op: Operation) -> Sequence[SSAValue | Attribute] | None:
        op = cast(ExpressionOp, op)
        if isinstance(op, ConstantOp):
            return [op.properties["value"]]
        values = [v.owner.attrs[0] if isinstance(v.owner, ConstantOp) else None for v in op.operands]
        if op.OPERATOR.name == "select" and values[0] is not None:
            return [op.operands[2 - values[0]]]
        # An unknown operand is as good as an undefined one: a result that ignores it is constant.
        value = compute(op.OPERATOR.name, op.type, values, op.types, op.attrs)
        return None if value is None else [constant_attribute(value, op.type)]


class _Identities(HasCanonicalizationPatternsTrait):
    @classmethod
    def get_canonicalization_patterns(cls) -> tuple["RewritePattern", ...]:
        from ..rewrites.simplify import canonical_pattern

        return (canonical_pattern(),)


_EFFECTS: dict[Effect, tuple[OpTrait, ...]] = {
    Effect.NONE: (Pure(),),
    Effect.READS: (MemoryReadEffect(),),
    Effect.WRITES: (MemoryWriteEffect(),),
}
"""xDSL never erases or merges an operation whose effects it does not know."""

OPERATIONS: dict[str, type[ExpressionOp]] = {"constant": ConstantOp, "concatenate": ConcatenateOp}
"""The class of each operator."""


def define(op: str) -> type[ExpressionOp]:
    row = OPERATORS[op]
    traits = _EFFECTS.get(row.effects, ())
    traits += (Commutative(),) * row.commutes + (_Folder(), _Identities()) * (op in FOLDABLE)
    members = {
        "name": f"rrexpr.{op}",
        "__doc__": row.summary,
        "__module__": __package__,
        "OPERATOR": row,
        "FORM": form_of(op),
        "traits": OpTraits(lambda: traits),
    }
    OPERATIONS[op] = type(f"{op.title().replace('_', '')}Op", (ExpressionOp,), members)
    return OPERATIONS[op]
