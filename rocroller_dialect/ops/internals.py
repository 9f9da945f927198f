"""Every use of a private name of xDSL's. A new release of xDSL is likeliest to break this file, and only this one."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence

from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineBinaryOpExpr, AffineBinaryOpKind, AffineExpr, AffineMap, AffineSet
from xdsl.parser import AttrParser, Parser, ParserState
from xdsl.parser.affine_parser import AffineParser
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input, Span, Token
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken, MLIRTokenKind, StringLiteral

from .places import set_name


def peek(parser: AttrParser) -> MLIRToken:
    """The next token, which stays unread."""
    return parser._current_token


def take(parser: AttrParser) -> MLIRToken:
    """Reads the next token, whatever it is."""
    return parser._consume_token()


_STRING = re.compile(r'"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9A-Fa-f]{2}))*+"')


class _Lexer(MLIRLexer):
    """Beyond MLIR's grammar, names may be in any script, and a float needs no point before its exponent."""

    bare_identifier_suffix_regex = re.compile(r"[\w$.]*")
    _suffix_id = re.compile(r"\d+|[\w$.-]+")
    _whitespace_regex = re.compile(r"(?://[^\n]*+|\s++)*+")
    _fractional_suffix_regex = re.compile(r"\.[0-9]*(?:[eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+")

    def _lex_string_literal(self, start_pos: int) -> MLIRToken:
        # xDSL's pattern takes exponential time on a string that is not closed.
        found = _STRING.match(self.input.content, start_pos)
        if found is None:
            raise ParseError(Span(start_pos, self.pos, self.input), "the string is not closed, or has a bad escape")
        self.pos = found.end()
        literal = StringLiteral(start_pos, self.pos, self.input)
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


class WiderParser(Parser):
    """Reads what MLIR prints and xDSL's parser refuses."""

    def start(self, source: Input) -> None:
        """Turns to `source`. It reads the first token, so it may fail as parsing does."""
        self._parser_state = ParserState(_Lexer(source))

    @abstractmethod
    def operation_class(self, name: str, known: type[Operation] | None, is_generic: bool) -> type[Operation]:
        """What reads the operation at hand. `known` is the class that a dialect has for it."""

    def resume(self, position: int) -> None:
        """Goes on from another place in the text."""
        self._resume_from(position)

    def parse_affine_map(self) -> AffineMap:
        return _AffineParser(self._parser_state).parse_affine_map()

    def parse_affine_set(self) -> AffineSet:
        return _AffineParser(self._parser_state).parse_affine_set()

    def parse_affine_expression(self, leaf: Callable[[], AffineExpr | None]) -> AffineExpr:
        """An expression whose dimensions and symbols `leaf` reads."""
        return _AffineParser(self._parser_state)._parse_affine_expr(leaf)

    def _parse_op_result_list(self) -> list[tuple[Span, int]]:
        results = super()._parse_op_result_list()
        self._name_is_quoted = peek(self).kind is MLIRTokenKind.STRING_LIT
        return results

    def _get_op_by_name(self, name: str) -> type[Operation]:
        known = self.ctx.get_optional_op(name, dialect_stack=self._parser_state.dialect_stack)
        return self.operation_class(name, known, self._name_is_quoted)

    def _register_ssa_definition(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        super()._register_ssa_definition(name, values, span)
        for value in values:
            if value.name_hint and (value.name_hint[-1].isdigit() or not name.isascii()):
                set_name(value, name)
