"""An expression as one readable line, such as `t1 * t1 + 4 where t1 = rows - 1`."""

from collections.abc import Iterator
from itertools import count

from ..ops.attributes import literal_text
from .expr import TRUE, Expr, count_uses, postorder
from .nodes import Compare, Convert, Element, ForeignValue, Id, Load, Select

# How tightly each form binds. Shifts, bit operations and comparisons bracket any infix operand of another kind,
# because C and Python rank them differently.
_CHOICE, _LOOSE, _SUM, _PRODUCT, _PREFIX, _ATOM = range(6)
_INFIX = {
    "add": ("+", _SUM),
    "sub": ("-", _SUM),
    "mul": ("*", _PRODUCT),
    "div": ("/", _PRODUCT),
    "rem": ("%", _PRODUCT),
    "and": ("&", _LOOSE),
    "or": ("|", _LOOSE),
    "xor": ("^", _LOOSE),
    "shl": ("<<", _LOOSE),
    "ashr": (">>", _LOOSE),
}
_PREDICATES = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
_PREFIXES = {"neg": "-", "not": "~"}
_NAMES_ITS_TYPE = {"reinterpret", "scaled_convert", "sr_convert", "bitfield_extract", "concatenate"}

_Piece = str | tuple[Expr, int]
"""Text, or an operand with the least binding at which it needs no brackets."""


def infix(expr: Expr) -> str:
    """One line of printable text. A value that is used twice gets a name, so the length is linear in the graph's."""
    nodes = postorder([expr])
    uses = count_uses(nodes)
    taken = {_leaf(each) for each in nodes if not each.args}
    fresh = (name for number in count(1) if (name := f"t{number}") not in taken)
    names = {each: next(fresh) for each in nodes if each.args and uses.get(each, 0) > 1}
    definitions = ", ".join(f"{name} = {''.join(_spell(each, names))}" for each, name in names.items())
    return "".join(_spell(expr, names)) + (f" where {definitions}" if names else "")


def _spell(root: Expr, names: dict[Expr, str]) -> Iterator[str]:
    stack = _form(root)[1][::-1]
    while stack:
        piece = stack.pop()
        if isinstance(piece, str):
            yield piece
        elif piece[0] in names:
            yield names[piece[0]]
        else:
            binding, pieces = _form(piece[0])
            stack += reversed(pieces if binding >= piece[1] else ["(", *pieces, ")"])


def _form(expr: Expr) -> tuple[int, list[_Piece]]:
    op, args = expr.op, expr.args
    if not args:
        text = _leaf(expr)
        return _PREFIX if text.startswith("-") else _ATOM, [text]
    if op == "lshr" and not expr.type.scalar.is_signed:
        op = "ashr"
    if op == "add" and expr.type.is_integer and (addend := expr.type.signed.wrap(args[1].value or 0)) < 0:
        return _SUM, [(args[0], _SUM), f" - {-addend}"]
    if op in _INFIX:
        symbol, binding = _INFIX[op]
        if binding == _LOOSE:
            return binding, [(args[0], binding if args[0].op == op else _PREFIX), f" {symbol} ", (args[1], _PREFIX)]
        return binding, [(args[0], binding), f" {symbol} ", (args[1], binding + 1)]
    match expr:
        case Compare():
            return _LOOSE, [(args[0], _SUM), f" {_PREDICATES[expr.predicate]} ", (args[1], _SUM)]
        case Expr(op="neg" | "not"):
            return _PREFIX, [_PREFIXES[op], (args[0], _ATOM)]
        case Select():
            return _CHOICE, [(args[0], _LOOSE), " ? ", (args[1], _LOOSE), " : ", (args[2], _CHOICE)]
        case Element():
            return _ATOM, [(args[0], _ATOM), f"[{expr.index}]"]
        case Load():
            access: list[_Piece] = [(args[0], _ATOM), "[", (args[1], _CHOICE), "]"]
            if args[2] is TRUE:
                return _ATOM, access
            return _CHOICE, [(args[2], _LOOSE), " ? ", *access, " : ", (args[3], _CHOICE)]
        case Convert():
            return _call(str(expr.type), args, ["saturate"] * expr.saturate)
    name = f"{op}<{expr.type}>" if op in _NAMES_ITS_TYPE else op
    return _call(name, args, [str(attr) for attr in expr.attrs if attr is not expr.anchor] if expr.type.bits else [])


def _call(name: str, args: tuple[Expr, ...], attrs: list[str]) -> tuple[int, list[_Piece]]:
    parts: list[_Piece] = [*((arg, _CHOICE) for arg in args), *attrs]
    return _ATOM, [f"{name}(", *[piece for part in parts for piece in (", ", part)][1:], ")"]


def _leaf(expr: Expr) -> str:
    match expr:
        case Expr(value=int(value)):
            return literal_text(value, expr.type)
        case Expr(op="command_arg" | "kernel_arg" | "register"):
            return _name(expr.key)
        case Id():
            return f"{expr.op}.{expr.axis}"
        case ForeignValue():
            return f"%{expr.ssa_value.name_hint or 'value'}"
    return f"{expr.op}({expr.key})" if expr.attrs else expr.op


def _name(text: str) -> str:
    return text if text.isidentifier() and text.isprintable() else repr(text)
