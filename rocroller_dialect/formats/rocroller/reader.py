"""rocRoller's expressions, from YAML nodes to a graph."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from ...core.datatypes import BUFFER, I1, I32, UI8, UI32, UI64, Type, integer, pointer
from ...core.errors import Error, suggest
from ...graph.body import Note
from ...graph.expr import Expr, constant, node, number
from ...graph.promotion import cast
from . import names, operations
from .document import Node
from .names import ONE_OPERAND, THREE_OPERANDS, TWO_OPERANDS

_OPEN_TYPES = ("None", "Invalid")
_PLAIN: dict[str, tuple[tuple[str, ...], Callable[..., Expr]]] = {
    **{name: (TWO_OPERANDS, partial(operations.binary, op)) for name, op in names.BINARY.items()},
    **{name: (TWO_OPERANDS, partial(operations.shift, op)) for name, op in names.SHIFTS.items()},
    **{name: (TWO_OPERANDS, partial(operations.comparison, test)) for name, test in names.COMPARISONS.items()},
    **{name: (ONE_OPERAND, partial(operations.unary, op)) for name, op in names.UNARY.items()},
    **{name: (THREE_OPERANDS, partial(operations.ternary, op)) for name, op in names.TERNARY.items()},
    "LogicalAnd": (TWO_OPERANDS, lambda a, b: operations.truth(a) & operations.truth(b)),
    "LogicalOr": (TWO_OPERANDS, lambda a, b: operations.truth(a) | operations.truth(b)),
    "LogicalNot": (ONE_OPERAND, lambda a: ~operations.truth(a)),
    "MagicSign": (ONE_OPERAND, lambda d: d >> (d.type.bits - 1) if d.type.is_signed else constant(0, d.type)),
}
"""The kinds of node that have nothing but operands: their keys, and what they compute."""
_OPERAND_KEYS = {
    **{name: keys for name, (keys, _) in _PLAIN.items()},
    **dict.fromkeys(("Convert", "Reinterpret", "BitFieldExtract"), ONE_OPERAND),
    **dict.fromkeys(("SRConvert", "BitfieldCombine"), TWO_OPERANDS),
    **dict.fromkeys(("LiteralValue", "RegisterValue", "CommandArgument", "DataFlowTag", "PositionalArgument"), ()),
    **dict.fromkeys(("Concatenate", "KernelArgument"), ()),
}
_REFUSED = {
    "WaveTile": "it stands for registers that the file does not describe",
    **dict.fromkeys(("MatrixMultiply", "ScaledMatrixMultiply"), "the file does not give its shape"),
}


class Reader:
    """Reads each YAML node once, so that aliases cost nothing. Equal subtrees become one node of the graph."""

    def __init__(self, fnuz: bool, open_type: Type | None) -> None:
        self.notes: dict[Expr, Note] = {}
        self._fnuz, self._open_type = fnuz, open_type
        self._types = names.data_types(fnuz)
        self._done: dict[Node, Expr] = {}

    def expression(self, root: Node) -> Expr:
        stack = [root]
        while stack:
            item = stack[-1]
            if item in self._done:
                stack.pop()
            elif missing := [operand for operand in _operands(item) if operand not in self._done]:
                stack += reversed(missing)
            else:
                self._finish(item)
        return self._done[root]

    def argument(self, entry: Node) -> Expr:
        """An entry of `.args`."""
        declared, definition = entry.get(".variableType"), entry.get(".expression")
        t = self._variable_type(declared) if declared else None
        if definition:
            return _declared_as(self.expression(definition), t, entry)
        if t is None:
            is_pointer = (kind := entry.get(".value_kind")) and kind.text == "global_buffer"
            t = pointer(UI8) if is_pointer else _bits_of_size(entry[".size"])
        return _command_argument(entry[".name"].text, t)

    def _finish(self, item: Node) -> None:
        try:
            expr = self._done[item] = self._build(item, [self._done[operand] for operand in _operands(item)])
        except Error as error:
            raise Error(error.message, error.place or item.place) from None
        name = item["name"].text if "name" in item.keys else ""
        self.notes.setdefault(expr, Note(place=item.place, name=re.sub(r"^\d|[^\w]", "_", name, flags=re.A) or None))

    def _build(self, item: Node, operands: Sequence[Expr]) -> Expr:
        kind, suffix = _kind(item)
        if kind in _PLAIN:
            return _PLAIN[kind][1](*operands)
        match kind:
            case "LiteralValue":
                return self._literal(item)
            case "RegisterValue":
                return self._literal(item["literalValue"])
            case "CommandArgument":
                return _command_argument(item["name"].text, self._variable_type(item["variableType"]))
            case "KernelArgument":
                t = self._variable_type(item["variableType"])
                return _declared_as(operands[0], t, item) if operands else _command_argument(item["name"].text, t)
            case "DataFlowTag" | "PositionalArgument":
                op, key = ("dataflow_tag", "tag") if kind == "DataFlowTag" else ("positional_arg", "slot")
                t = self._variable_type(item["varType"]) if "varType" in item.keys else self._named_type("None")
                return node(op, t, (), (_count(item[key]),))
            case "Concatenate":
                return operations.join(list(operands), self._variable_type(item["dataType"]))
            case "BitfieldCombine":
                source_offset, offset, width = (_count(item[key]) for key in ("srcOffset", "dstOffset", "width"))
                return operations.combine(operands[0], operands[1], source_offset, offset, width)
        t = self._named_type(suffix) if suffix else self._data_type(item["dataType"])
        match kind:
            case "Convert":
                return operations.convert(operands[0], t)
            case "Reinterpret":
                return operands[0].reinterpret(t)
            case "SRConvert":
                return node("sr_convert", t, (operands[0], cast(operands[1], UI32)))
            case _:
                return operations.extract(operands[0], t, _count(item["offset"]), _count(item["width"]))

    def _named_type(self, name: str) -> Type:
        if name in self._types:
            return self._types[name]
        if name not in _OPEN_TYPES:
            raise Error(f"the data type '{name}' is unknown or not supported{suggest(name, self._types)}")
        if self._open_type is None:
            raise Error("this has no type yet; give it one, as in -f 'rocroller{open_type=ui32}'")
        return self._open_type

    def _data_type(self, item: Node) -> Type:
        try:
            return self._named_type(item.text)
        except Error as error:
            raise item.error(error.message) from None

    def _variable_type(self, item: Node) -> Type:
        match item["pointerType"].text:
            case "Value":
                return self._data_type(item["dataType"])
            case "Buffer":
                return BUFFER
            case "PointerGlobal" if item["dataType"].text in _OPEN_TYPES:
                return pointer(UI8)
            case "PointerGlobal":
                self._data_type(item["dataType"])
                return pointer(names.pointee(item["dataType"].text, self._fnuz))
            case other:
                raise item["pointerType"].error(f"the pointer type '{other}' is unknown or not supported")

    def _literal(self, item: Node) -> Expr:
        value = item["value"]
        if isinstance(value.value, dict) and "value" not in value.value:
            return constant(BUFFER.join([_integer(value[word], UI32) for word in names.BUFFER_WORDS]), BUFFER)
        t, value = self._data_type(item["dataType"]), value["value"] if isinstance(value.value, dict) else value
        if t is I1:
            word = value.text.lower()
            return constant(word == "true" if word in ("true", "false") else _integer(value, UI64) != 0, I1)
        if t.is_integer:
            return constant(_integer(value, t), t)
        if t.is_vector:
            raise value.error(f"a literal cannot be a {t}")
        try:
            return number(float(re.sub(r"(?i)\.(inf|nan)$", r"\1", value.text)), t)
        except ValueError:
            raise value.error(f"expected a number, not '{value.text}'") from None


def _kind(item: Node) -> tuple[str, str]:
    """`Convert<DataType::Half>`, `Convert_Half` and `Literal Value.Half` each give a kind and a data type."""
    if item.is_null:
        raise item.error("an operand is missing")
    written = item["type"].text
    kind, *suffix = re.split(r"[._]|<DataType::", written.replace(" ", "").removesuffix(">"), maxsplit=1)
    if kind in _REFUSED:
        raise item["type"].error(f"cannot import a {kind}: {_REFUSED[kind]}")
    if kind not in _OPERAND_KEYS or (suffix and kind not in ("LiteralValue", "Convert", "SRConvert")):
        raise item["type"].error(f"unknown kind of expression '{written}'{suggest(kind, _OPERAND_KEYS)}")
    return kind, "".join(suffix)


def _operands(item: Node) -> list[Node]:
    kind = _kind(item)[0]
    if kind == "KernelArgument":
        return [definition] if (definition := item.get("expression")) else []
    return item["operands"].items if kind == "Concatenate" else [item[key] for key in _OPERAND_KEYS[kind]]


def _integer(item: Node, t: Type) -> int:
    if not t.min <= item.integer <= t.max:
        raise item.error(f"{item.integer} is not a value of {t}")
    return item.integer


def _count(item: Node) -> int:
    return _integer(item, UI32)


def _bits_of_size(size: Node) -> Type:
    """The type of an argument of which only the size is known."""
    if size.integer not in (1, 2, 4, 8, 16):
        raise size.error(f"an argument of {size.integer} bytes needs a .variableType")
    return {4: I32, 16: BUFFER}.get(size.integer) or integer(8 * size.integer, signed=False)


def _command_argument(name: str, t: Type) -> Expr:
    return node("command_arg", t, (), (name, None, 1, False))


def _declared_as(value: Expr, t: Type | None, item: Node) -> Expr:
    if t is None or t is value.type:
        return value
    if t.is_pointer and value.type.is_pointer:
        return value.reinterpret(t)
    if t.is_integer and value.type.is_integer:
        return cast(value, t)
    raise item.error(f"this argument is declared as {t}, but defined as {value.type}")
