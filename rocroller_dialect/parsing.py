"""Text to a verified module, with every way of failing turned into one short `Error`."""

import re
import struct
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr, ModuleOp
from xdsl.ir import Dialect, Operation, SSAValue
from xdsl.ir.affine import AffineBinaryOpExpr, AffineBinaryOpKind, AffineExpr, AffineMap
from xdsl.parser import Parser, ParserState
from xdsl.parser.affine_parser import AffineParser
from xdsl.utils.exceptions import DiagnosticException, ParseError
from xdsl.utils.lexer import Input, Span, Token
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken, MLIRTokenKind, StringLiteral

from .errors import Error, Place, suggest
from .files import LONGEST_INPUT
from .lazy import lazy
from .ops import RREXPR, ExpressionOp, KernelOp
from .ops.base import invalid
from .ops.places import place_of, set_name, set_place

DEEPEST_NESTING = 48
"""Of regions."""

_COMMON_TOKEN = re.compile(
    r'(?://[^\n]*+|\s++)*+(?:([a-zA-Z_][\w$.]*+)|(%(?:\d++|[a-zA-Z$._-][\w$.-]*+))|([:,=\[\]<>()])|(@?"))?',
    re.ASCII,
)
_STRING = re.compile(r'"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9A-Fa-f]{2}))*+"')
_PUNCTUATION = {kind.value: kind for kind in MLIRTokenKind}


class _Lexer(MLIRLexer):
    """Takes the commonest tokens in one step, and strings in linear time even where they are not closed."""

    def lex(self) -> MLIRToken:
        found = _COMMON_TOKEN.match(self.input.content, self.pos)
        assert found is not None
        group = found.lastindex
        if group is None:
            self.pos = found.end()
            return super().lex()
        start, self.pos = found.span(group)
        if group == 4:
            return self._string(start)
        kind = MLIRTokenKind.BARE_IDENT if group == 1 else _PUNCTUATION.get(found[group], MLIRTokenKind.PERCENT_IDENT)
        return Token(kind, Span(start, self.pos, self.input))

    def _string(self, start: int) -> MLIRToken:
        found = _STRING.match(self.input.content, self.pos - 1)
        if found is None:
            raise ParseError(Span(start, self.pos, self.input), "the string is not closed, or has a bad escape")
        self.pos = found.end()
        if start < found.start():
            return Token(MLIRTokenKind.AT_IDENT, Span(start, self.pos, self.input))
        literal = StringLiteral(start, self.pos, self.input)
        # xDSL prints text beyond ASCII as escapes, but would read those back as bytes.
        is_text = "\\" not in found[0] or "\ufffd" not in literal.bytes_contents.decode(errors="replace")
        return Token(MLIRTokenKind.STRING_LIT if is_text else MLIRTokenKind.BYTES_LIT, literal)


class _AffineParser(AffineParser):
    """Also reads a product or a quotient by a symbol, which MLIR allows."""

    def _create_binop_expr(self, lhs: AffineExpr, rhs: AffineExpr, binop: MLIRToken) -> AffineExpr:
        try:
            return super()._create_binop_expr(lhs, rhs, binop)
        except NotImplementedError:
            return AffineBinaryOpExpr(next(k for k in AffineBinaryOpKind if k.get_token() == binop.text), lhs, rhs)


class _Parser(Parser):
    """Gives each operation its place."""

    def __init__(self, context: Context, text: str, name: str, first_line: int) -> None:
        super().__init__(context, "", name)
        self._name, self._first_line = name, first_line
        self._lines = text.split("\n")
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._open: list[int] = []
        self._source = Input(text, name)

    def place(self, position: int) -> Place:
        line = bisect_right(self._starts, position) - 1
        return Place(self._name, self._first_line + line, position - self._starts[line] + 1, self._lines[line])

    def module(self, implicit: bool) -> ModuleOp:
        try:
            self._parser_state = ParserState(_Lexer(self._source))
            return ModuleOp([]) if self._current_token.kind is MLIRTokenKind.EOF else self.parse_module(implicit)
        except ParseError as error:
            raise self._explain(error) from None
        except RecursionError:
            raise Error("brackets are nested too deeply", self.place(self.pos)) from None
        except (DiagnosticException, ValueError, TypeError, LookupError, ArithmeticError, AssertionError,
                NotImplementedError, struct.error) as error:  # fmt: skip
            # xDSL lets these escape from malformed literals, types and attributes.
            message = str(error).partition("\n")[0] or "this cannot be read"
            raise Error(message, self.place(self._open[-1] if self._open else self.pos)) from None

    def _explain(self, error: ParseError) -> Error:
        position, message = error.span.start, error.msg
        if message.startswith("values used but not defined"):
            name, values = next(iter(self.forward_ssa_references.items()))
            users = [use.operation for value in values.values() for use in value.uses]
            return Error(f"%{name} is not defined", min(filter(None, map(place_of, users)), default=None))
        # What is missing at the end of an operation is noticed only at the start of the next.
        place = self.place(position)
        if self._open and place.line > self.place(self._open[-1]).line and not place.text[: place.column - 1].strip():
            start = self.place(self._open[-1])
            if not start.text.rstrip().endswith("{"):
                place = start._replace(column=len(start.text.rstrip()) + 1)
        return Error(message[:1].lower() + message[1:] if message[1:2].islower() else message, place)

    def parse_operation(self) -> Operation:
        self._open.append(self.pos)
        if len(self._open) > DEEPEST_NESTING:
            self.raise_error(f"regions are nested more than {DEEPEST_NESTING} deep")
        op = super().parse_operation()
        start = self._open.pop()
        if op.location is UNKNOWN_LOC:
            set_place(op, self.place(start))
        return op

    def _register_ssa_definition(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        super()._register_ssa_definition(name, values, span)
        for value in values:
            if value.name_hint and value.name_hint[-1].isdigit():
                set_name(value, name)

    def _parse_location(self) -> LocationAttr:
        # MLIR prints the aliases of locations after their uses. The operation's place in this file serves instead.
        token = self._current_token
        if token.kind is MLIRTokenKind.HASH_IDENT and token.text not in self.attribute_aliases:
            self._consume_token()
            return UNKNOWN_LOC
        return super()._parse_location()

    def parse_affine_map(self) -> AffineMap:
        return _AffineParser(self._parser_state).parse_affine_map()

    def _get_op_by_name(self, name: str) -> type[Operation]:
        if found := self.ctx.get_optional_op(name, dialect_stack=self._parser_state.dialect_stack):
            return found
        known = [op.name for op in (*self.ctx.loaded_ops, *RREXPR.operations)]
        self.raise_error(f"unknown operation '{name}'{suggest(name, known)}", self._open[-1])


_XDSL_DIALECTS = get_all_dialects()
_OUR_DIALECTS = {
    "rrexpr": lambda: RREXPR,
    "rrgpu": lazy("amdgpu.ops", "RRGPU"),
    **{name: lazy("conversions.upstream", name.upper()) for name in ("affine", "arith", "gpu")},
}


def new_context(others: Mapping[str, Callable[[], Dialect]] = _XDSL_DIALECTS) -> Context:
    """A context that loads our dialects and others as they are met."""
    context = Context()
    for name, factory in {**others, **_OUR_DIALECTS}.items():
        context.register_dialect(name, factory)
    return context


def read(text: str, context: Context, name: str, first_line: int = 1, implicit_module: bool = True) -> ModuleOp:
    """A module that is not yet verified."""
    if len(text) > LONGEST_INPUT:
        raise Error(f"{name} is longer than {LONGEST_INPUT >> 20} MiB")
    return _Parser(context, text.removeprefix("\ufeff"), name, first_line).module(implicit_module)


def verify(module: Operation) -> None:
    """xDSL's verifier, with the place of the offending operation and without a dump of the module."""
    symbols: set[tuple[object, str]] = set()
    for op in module.walk(region_first=True):
        if isinstance(op, ExpressionOp | KernelOp):
            op.verify_()
            if isinstance(op, KernelOp):
                if (op.parent, op.sym_name) in symbols:
                    raise invalid(op, f"@{op.sym_name} is defined twice")
                symbols.add((op.parent, op.sym_name))
            if op.next_op is not None or isinstance(op.parent_op(), KernelOp):
                continue
        try:
            op.verify(verify_nested_ops=False)
        except (DiagnosticException, ValueError, LookupError, AssertionError) as error:
            reason = str(error).removeprefix("Operation does not verify: ").partition("\n")[0]
            raise Error(f"{op.name}: {reason}", place_of(op)) from None


def parse(text: str, name: str = "<input>") -> ModuleOp:
    """A verified module. `name` is the file that messages speak of."""
    if not isinstance(text, str):
        raise Error(f"expected MLIR text, not {type(text).__name__}")
    module = read(text, new_context(), name)
    verify(module)
    return module


def as_module(source: str | ModuleOp) -> ModuleOp:
    """Text parsed, or a caller's module verified. The caller's module is not copied."""
    if not isinstance(source, ModuleOp):
        return parse(source)
    verify(source)
    return source
