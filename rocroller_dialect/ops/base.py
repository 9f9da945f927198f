"""What every operation of the table does: it parses, prints and verifies by its operator's row."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self, TypeAlias, TypeVar

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.irdl import IRDLOperation, irdl_op_definition, traits_def
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..core.datatypes import LONGEST_VECTOR, SCALARS, VOID, Type
from ..core.errors import Error, suggest
from ..core.operators import FIELDS, OPERATORS, Operator, complaint
from . import attributes as fields
from .internals import peek, take
from .places import place_of
from .syntax import OPTIONAL_KEYWORDS, Form, form_of
from .traits import traits_of
from .types import AnyType, from_xdsl, our_type, to_xdsl

Input: TypeAlias = SSAValue | Operation
"""What a constructor takes as an operand: a value, or an operation that has one result."""


def type_of(operand: Input) -> Attribute:
    return SSAValue.get(operand).type


class InvalidOperation(Error, VerifyException):
    """An operation does not verify. It is xDSL's kind of error as well as ours."""

    def __init__(self, message: str, place: Any = None) -> None:
        Error.__init__(self, message, place)


def invalid(op: Operation, message: str) -> InvalidOperation:
    return InvalidOperation(f"{op.name} {message}", place_of(op))


_SIGN_HINTS = {f"i{bits}": f"; use si{bits} or ui{bits}" for bits in (8, 16, 64)} | {"index": "; use si64 or ui64"}


def parse_type(parser: Parser) -> Type:
    if t := SCALARS.get(peek(parser).text):
        take(parser)
        return t
    start, word = parser.pos, peek(parser).text
    attribute = parser.parse_optional_type()
    if attribute is None:
        parser.raise_error(f"expected a type{suggest(word, SCALARS)}", start)
    if t := from_xdsl(attribute):
        return t
    hint = f": a vector has 1 to {LONGEST_VECTOR} numbers" if word == "vector" else _SIGN_HINTS.get(word, "")
    parser.raise_error(f"{attribute} is not an rrexpr type{hint}", start)


def parse_attributes(parser: Parser) -> dict[str, Attribute]:
    attributes = parser.parse_optional_attr_dict()
    if (comment := fields.text_of(attributes.get("comment"))) is not None:
        attributes["comment"] = StringAttr(comment)
    parser.parse_punctuation(":")
    return attributes


def _properties(values: Iterable[tuple[str, Any]]) -> dict[str, Attribute]:
    """The attributes of these fields, but for those that are left at their defaults."""
    return {
        name: fields.to_attribute(FIELDS[name].kind, value)
        for name, value in values
        if not (FIELDS[name].optional and value == FIELDS[name].default)
    }


class ExpressionOp(IRDLOperation):
    """An operation of the table. Each has its own constructor, and `of` builds any of them in one way."""

    OPERATOR: ClassVar[Operator]
    FORM: ClassVar[Form]

    def __init__(
        self, operands: Sequence[Input | Sequence[Input] | None], result_type: AnyType | None, **attrs: Any
    ) -> None:
        result_types = [] if result_type is None else [to_xdsl(our_type(result_type))]
        values = [(name, tuple(value) if isinstance(value, list) else value) for name, value in attrs.items()]
        super().__init__(operands=operands, result_types=result_types, properties=_properties(values))

    @classmethod
    def of(cls, operands: Sequence[SSAValue], result: Type, attrs: Sequence[Any] = ()) -> Self:
        """`attrs` are the values of the form's attributes, in order; optional ones at the end may be left out."""
        results = () if result is VOID else (to_xdsl(result),)
        return cls.create(operands=operands, result_types=results, properties=_properties(zip(cls.FORM.fields, attrs)))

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
        return [self._our_type(operand) for operand in self.operands]

    @property
    def attrs(self) -> tuple[Any, ...]:
        """The values of the form's attributes, in order."""
        try:
            return tuple([fields.from_attribute(n, FIELDS[n], self.properties.get(n)) for n in self.FORM.fields])
        except fields.InvalidField as error:
            raise invalid(self, str(error)) from None

    @property
    def key(self) -> Any:
        """What a leaf or a definition is known by: its name, tag, index, axis, register or offset."""
        return self.attrs[0]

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
        attributes = parse_attributes(parser) if form.written else parser.parse_optional_attr_dict()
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
        operands, attrs, previous = list(self.operands), iter(self.attrs), ""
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
        self.check_order()

    def check_order(self) -> None:
        """Raises `InvalidOperation` if a value is used before its definition, which xDSL lets pass."""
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
            if isinstance(user, ExpressionOp) and any(operand.owner in later for operand in user.operands):
                raise invalid(user, "uses a value before its definition")
        later.remove(op)


OPERATIONS: dict[str, type[ExpressionOp]] = {}
"""The class of each operator."""

_Op = TypeVar("_Op", bound=ExpressionOp)


def expression_op(cls: type[_Op]) -> type[_Op]:
    """xDSL's `irdl_op_definition`, for a class whose text form, checks and traits come from its operator's row."""
    row = OPERATORS[cls.name.removeprefix("rrexpr.")]
    cls.traits = traits_def(*traits_of(row))
    irdl_op_definition(cls)
    cls.OPERATOR, cls.FORM = row, form_of(row.name)
    OPERATIONS[row.name] = cls
    return cls
