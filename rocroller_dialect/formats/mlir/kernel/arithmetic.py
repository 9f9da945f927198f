"""Constants and arithmetic, with what their flags promise."""

import operator
from collections.abc import Callable, Sequence
from itertools import product

from xdsl.ir import Operation

from ....core.datatypes import Kind
from ....graph.expr import Expr, constant, select
from ....graph.fastmath import flags_named
from ..arith_meanings import CONSTANTS, NAMES, alike, constant_of, translate
from ..properties import attribute_of, keywords_of, name_of
from ..signless import with_sign
from .translator import Translator, converts
from .values import Memref, Refused, Value, from_parts, parts_of

_EXACT: dict[str, Callable[[int, int], int]] = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.shli": lambda a, amount: a << min(max(amount, 0), 64),
}


@converts(*CONSTANTS)
def _constant(t: Translator, op: Operation) -> Sequence[Value]:
    if value := constant_of(attribute_of(op, "value"), t.type_of(op.results[0].type)):
        return [value]
    raise Refused("its value is not a number")


@converts("ub.poison")
def _poison(t: Translator, op: Operation) -> Sequence[Value]:
    return [constant(0, t.type_of(op.results[0].type))]


@converts("index.sizeof")
def _size_of_index(t: Translator, op: Operation) -> Sequence[Value]:
    return [constant(t.index.bits, t.index)]


@converts(*NAMES)
def _arithmetic(t: Translator, op: Operation) -> Sequence[Value]:
    if name_of(op) == "arith.select" and isinstance(t.get(op.operands)[1], Memref):
        return chosen(t.read(op.operands[:1])[0], t.get(op.operands[1:2]), t.get(op.operands[2:]))
    operands = t.read(op.operands)
    results = translate(op, operands, [t.type_of(each) for each in op.result_types])
    if results is None:
        given, wanted = (", ".join(map(str, types)) for types in (op.operand_types, op.result_types))
        mode = " with a rounding mode" * (attribute_of(op, "roundingmode") is not None)
        raise Refused(f"rrexpr does not have it from {given} to {wanted}{mode}")
    if name_of(op) in _EXACT and results[0].type.kind in Kind.INT:
        for flag in sorted({"nsw", "nuw"}.intersection(keywords_of(op, "overflowFlags"))):
            results = [_not_wrapped(results[0], _EXACT[name_of(op)], operands, signed=flag == "nsw")]
    flags = flags_named(keywords_of(op, "fastmath"))
    return [t.fastmath.relaxed(result, flags) for result in results]


def _not_wrapped(result: Expr, exact: Callable[[int, int], int], operands: Sequence[Expr], signed: bool) -> Expr:
    """A result that would wrap is poison, so it has the range that exact arithmetic gives.

    The sum of two numbers that are not negative is then not negative either, however large they may be.
    """
    a, b = (with_sign(operand, signed) for operand in operands)
    corners = [exact(*pair) for pair in product((a.low, a.high), (b.low, b.high))]
    view = with_sign(result, signed)
    promised = view.assume(min(corners), max(corners))
    return result if promised is view else promised


def chosen(condition: Expr, a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
    """A `select` of any values."""
    pairs = zip(parts_of(a), parts_of(b), strict=True)
    return from_parts(a, (x if x is y else select(condition, *alike(x, y)) for x, y in pairs))
