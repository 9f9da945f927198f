"""A graph to rocRoller's expressions, as nested dictionaries in which a shared value is one object."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from ...core.datatypes import BUFFER, I1, I32, SI32, UI32, UI64, Kind, Type, pointer
from ...core.errors import Error, UnsupportedError
from ...core.semantics import floats
from ...graph.body import Body
from ...graph.expr import Expr, concatenate, constant, definition, node, number, postorder, select
from ...graph.nodes import Extract
from . import names

Tree = dict[str, Any]

_KINDS = {op: kind for table in (names.BINARY, names.SHIFTS, names.UNARY, names.TERNARY) for kind, op in table.items()}
_LOGICAL_KINDS = {op: kind for kind, op in names.LOGICAL.items()} | {"xor": "NotEqual"}
_COMPARISON_KINDS = {predicate: kind for kind, predicate in names.COMPARISONS.items()}
_KEYS = {1: names.ONE_OPERAND, 2: names.TWO_OPERANDS, 3: names.THREE_OPERANDS}
_AMOUNT_POSITIONS = {"shl": 1, "lshr": 1, "ashr": 1, "shl_add": 1, "add_shl": 2}


def _extreme(expr: Expr) -> Expr:
    a, b = expr.args
    wins = a.compare("lt" if expr.op == "min" else "gt", b)
    return select(wins | b.compare("ne", b) if a.type.is_float else wins, a, b)


def _extreme_keeping_nan(expr: Expr) -> Expr:
    (a, b), t, is_minimum = expr.args, expr.type, expr.op == "minimum"
    tie = a.reinterpret(t.unsigned).apply("or" if is_minimum else "and", b.reinterpret(t.unsigned)).reinterpret(t)
    wins = a.compare("lt" if is_minimum else "gt", b) | a.compare("ne", a)
    return select(a.compare("eq", b), tie, select(wins, a, b))


def _magnitude(expr: Expr) -> Expr:
    a, t = expr.args[0], expr.type
    if t.is_float:
        return (a.reinterpret(t.unsigned) & (t.mask >> 1)).reinterpret(t)
    return select(a.compare("lt", 0), -a, a) if t.is_signed else a


def _bit_width(expr: Expr) -> Expr:
    a = expr.args[0]
    return reduce(Expr.__add__, (a.compare("ge", 1 << bit).convert(UI32) for bit in range(a.type.bits)))


def _constant(expr: Expr) -> Expr | None:
    """rocRoller has literals of 32 and 64 bits, and no spelling for a NaN's bits."""
    t, value = expr.type, expr.value or 0
    if t.kind in Kind.INT and t.bits < 32:
        return constant(value, SI32).convert(t)
    if t.is_integer or t is BUFFER or (t.is_float and t.bits >= 32 and math.isfinite(floats.decode(value, t))):
        return None
    return constant(value, t.unsigned).reinterpret(t)


def _field(expr: Expr) -> Expr | None:
    """rocRoller's host and GPU agree only where the field keeps the sign of its source."""
    assert isinstance(expr, Extract)
    source, t = expr.source, expr.type
    if source.type is BUFFER:
        return None if t is UI64 else source.extract(expr.offset, expr.width, UI64).convert(t)
    return None if t is source.type else source.extract(*expr.attrs).convert(t)


def _shift(expr: Expr) -> Expr | None:
    """rocRoller does not take an amount modulo the width."""
    args, position, bits = list(expr.args), _AMOUNT_POSITIONS[expr.op], expr.type.bits
    amount = args[position]
    if amount.low < 0 or amount.high >= bits:
        args[position] = amount & (bits - 1) if amount.value is None else constant(amount.value % bits, UI32)
        return expr.with_args(args)
    return node("lshr", expr.type, expr.args) if expr.op == "ashr" and not expr.type.is_signed else None


_RESPELLINGS: dict[str, Callable[[Expr], Expr | None]] = {
    **dict.fromkeys(("min", "max"), _extreme),
    **dict.fromkeys(("minimum", "maximum"), _extreme_keeping_nan),
    **dict.fromkeys(_AMOUNT_POSITIONS, _shift),
    "abs": _magnitude,
    "bit_width": _bit_width,
    "constant": _constant,
    "bitfield_extract": _field,
    "assume": lambda e: e.args[0],
    "assume_noalias": lambda e: e.args[0],
    "rcp": lambda e: number(1, e.type) / e.args[0],
    "neg": lambda e: constant(0, e.type) - e.args[0] if e.type.kind is Kind.UNSIGNED else None,
    "reinterpret": lambda e: concatenate(e.args, e.type) if e.type.is_pointer or e.type is BUFFER else None,
}
"""For what rocRoller lacks or reads otherwise: the same value in its terms, or `None` if it is so already."""


class Writer:
    """Writes the expressions of one function or kernel."""

    def __init__(self, fnuz: bool, offsets: Mapping[str, int]) -> None:
        types = names.data_types(fnuz)
        self._type_names = {t: name for name, t in reversed(types.items())}
        self._pointees = {pointer(names.pointee(name, fnuz)): name for name in reversed(types) if "Bool" not in name}
        self._offsets = offsets
        self._command_offsets: dict[str, int] = {}
        self._command_size = 0
        self._trees: dict[Expr, Tree] = {}

    def tree(self, root: Expr, body: Body) -> Tree:
        """Write a kernel argument's definition before the expressions that use it."""
        for expr in postorder([root], self._trees):
            try:
                self._trees[expr] = self._spell(expr)
            except Error as error:
                place = body.place(expr) or body.place(root)
                raise UnsupportedError(f"cannot export rrexpr.{expr.op}: {error.message}", place) from None
        return self._trees[root]

    def variable_type(self, t: Type) -> Tree:
        if t is BUFFER:
            return {"dataType": "None", "pointerType": "Buffer"}
        if t in self._pointees:
            return {"dataType": self._pointees[t], "pointerType": "PointerGlobal"}
        return {"dataType": self._data_type(t), "pointerType": "Value"}

    def _data_type(self, t: Type) -> str:
        if t not in self._type_names:
            hint = "; the option target= chooses the 8-bit floats" if "f8E" in t.name else ""
            raise Error(f"rocRoller has no name for {t}{hint}")
        return self._type_names[t]

    def _spell(self, expr: Expr) -> Tree:
        respell = _RESPELLINGS.get(expr.op)
        if expr.type.is_vector and expr.op in ("min", "max", "minimum", "maximum", "abs", *_AMOUNT_POSITIONS):
            raise Error("rocRoller does not have it on vectors")
        if not (respell and (other := respell(expr))):
            return self._node(expr, [self._trees[arg] for arg in expr.args])
        for part in postorder([other], self._trees):
            self._trees[part] = self._spell(part)
        return self._trees[other]

    def _node(self, expr: Expr, operands: list[Tree]) -> Tree:
        op, t, attrs = expr.op, expr.type, expr.attrs
        if not operands:
            return self._leaf(expr)
        if op == "concatenate":
            if any(arg.type.bits % 32 for arg in expr.args):
                raise Error("rocRoller joins only whole registers")
            return {"type": "Concatenate", "operands": operands, "dataType": self.variable_type(t)}
        kind, extra = (_LOGICAL_KINDS.get(op) if t is I1 else None) or _KINDS.get(op), {}
        match op:
            case "cmp":
                kind = _COMPARISON_KINDS[attrs[0]]
            case "convert" | "reinterpret" if attrs != (True,):
                kind, extra = op.title(), {"dataType": self._data_type(t)}
            case "sr_convert":
                kind = f"SRConvert_{self._data_type(t)}"
            case "bitfield_extract" | "element":
                offset, width = (attrs[0] * t.bits, t.bits) if op == "element" else attrs
                kind, extra = "BitFieldExtract", {"dataType": self._data_type(t), "width": width, "offset": offset}
            case "bitfield_combine":
                kind, extra = "BitfieldCombine", dict(zip(("srcOffset", "dstOffset", "width"), attrs))
        if kind is None or (op.startswith("magic") and expr.args[0].type is UI64):
            raise Error("rocRoller has no such expression")
        return {"type": kind, **dict(zip(_KEYS[len(operands)], operands)), **extra}

    def _leaf(self, expr: Expr) -> Tree:
        t, attrs = expr.type, expr.attrs
        if expr.value is not None:
            return self._literal(expr.value, t)
        variable_type = self.variable_type(t)
        if expr.op == "command_arg":
            if attrs[0] not in self._command_offsets:
                self._command_offsets[attrs[0]] = -(-self._command_size // t.size) * t.size
                self._command_size = self._command_offsets[attrs[0]] + t.size
            where = {"size": t.size, "offset": self._command_offsets[attrs[0]], "name": attrs[0]}
            return {"type": "CommandArgument", **where, "variableType": variable_type, "direction": direction(t)}
        if expr.op == "kernel_arg" and (defined := definition(expr)) in self._trees and defined is not None:
            what = {"name": attrs[0], "variableType": variable_type, "dataDirection": direction(t)}
            where = {"offset": self._offsets[attrs[0]], "size": t.size}
            return {"type": "Kernel Argument", **what, "expression": self._trees[defined], **where}
        if expr.op == "dataflow_tag":
            return {"type": "DataFlowTag", "tag": attrs[0], "regType": "VGPR", "varType": variable_type}
        if expr.op == "positional_arg":
            return {"type": "PositionalArgument", "slot": attrs[0], "varType": variable_type}
        raise Error("rocRoller's files cannot hold this value")

    def _literal(self, bits: int, t: Type) -> Tree:
        value: Any = bool(bits) if t is I1 else floats.decode(bits, t) if t.is_float else bits
        if t is BUFFER:
            name, value = "Buffer", dict(zip(names.BUFFER_WORDS, t.split(bits)))
        else:
            name, value = self._data_type(t), {"value": bits} if t is I32 else value
        return {"type": f"LiteralValue.{name}", "dataType": name, "value": value}


def direction(t: Type) -> str:
    return "read_write" if t.is_pointer else "read_only"
