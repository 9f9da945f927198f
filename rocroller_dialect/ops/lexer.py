"""MLIR's tokens, read faster and a little more widely than xDSL reads them."""

import re

from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span, Token
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken, MLIRTokenKind, StringLiteral

# Beyond MLIR's grammar, names may be in any script, and a float needs no point before its exponent.
_TOKEN_PATTERNS = {
    r"[a-zA-Z_][a-zA-Z0-9_$.]*+": MLIRTokenKind.BARE_IDENT,
    r"%(?:\d++|[\w$.-]++)": MLIRTokenKind.PERCENT_IDENT,
    r"[:,=\[\]<>()]": None,
    r'@?"': MLIRTokenKind.STRING_LIT,
    r"@[^\W\d][\w$.]*+": MLIRTokenKind.AT_IDENT,
    r"[0-9]++[eE][-+]?[0-9]++": MLIRTokenKind.FLOAT_LIT,
}
_COMMON_TOKEN = re.compile(rf"(?://[^\n]*+|\s++)*+(?:({')|('.join(_TOKEN_PATTERNS)}))?")
_TOKEN_KINDS = (None, *_TOKEN_PATTERNS.values())
_STRING = re.compile(r'"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9A-Fa-f]{2}))*+"')
_PUNCTUATION = {kind.value: kind for kind in MLIRTokenKind}


class Lexer(MLIRLexer):
    """Takes the commonest tokens in one step, and strings in linear time even where they are not closed."""

    def lex(self) -> MLIRToken:
        found = _COMMON_TOKEN.match(self.input.content, self.pos)
        assert found is not None
        group = found.lastindex
        if group is None:
            self.pos = found.end()
            return super().lex()
        start, self.pos = found.span(group)
        kind = _TOKEN_KINDS[group] or _PUNCTUATION[found[group]]
        if kind is MLIRTokenKind.STRING_LIT:
            return self._string(start)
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
