"""Control flow: our counted loop, and the checks that xDSL's own `scf.if` and `scf.while` leave out."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.utils import AbstractYieldOperation, parse_assignment, print_assignment
from xdsl.ir import Attribute, Block, BlockArgument, Operation, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    lazy_traits_def,
    operand_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.traits import HasParent, IsTerminator, Pure, RecursiveMemoryEffect, SingleBlockImplicitTerminator

from ..core.datatypes import Kind
from .base import invalid, parse_type
from .types import from_xdsl, to_xdsl


@irdl_op_definition
class YieldOp(AbstractYieldOperation[Attribute]):
    """Ends a trip of `rrexpr.for`. Its `arguments` are the carried values of the next trip, or the loop's results."""

    name = "rrexpr.yield"
    traits = lazy_traits_def(lambda: (IsTerminator(), HasParent(ForOp), Pure()))


@irdl_op_definition
class ForOp(IRDLOperation):
    """Runs `body` for `low`, `low + step`, ... while that is below `high` in exact arithmetic.

    It is `scf.for` on our signed and unsigned integers. The body's arguments are the counter and the carried values,
    which start as `inits` and end as the results.
    """

    name = "rrexpr.for"

    low = operand_def()
    high = operand_def()
    step = operand_def()
    inits = var_operand_def()
    outputs = var_result_def()
    body = region_def("single_block")

    traits = traits_def(SingleBlockImplicitTerminator(YieldOp), RecursiveMemoryEffect())

    def __init__(
        self,
        low: SSAValue | Operation,
        high: SSAValue | Operation,
        step: SSAValue | Operation,
        inits: Sequence[SSAValue | Operation],
        body: Region | Block,
    ) -> None:
        super().__init__(
            operands=[low, high, step, inits],
            result_types=[[SSAValue.get(init).type for init in inits]],
            regions=[Region(body) if isinstance(body, Block) else body],
        )

    @property
    def counter(self) -> BlockArgument:
        return self.body.block.args[0]

    @property
    def carried(self) -> Sequence[BlockArgument]:
        """The carried values as a trip finds them."""
        return self.body.block.args[1:]

    @property
    def yielded(self) -> Sequence[SSAValue]:
        """The carried values as a trip leaves them."""
        return _terminator(self, self.body, YieldOp.name).operands

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counter = parser.parse_argument(expect_type=False)
        bounds = []
        for word in ("=", "to", "step"):
            parser.parse_characters(word)
            bounds.append(parser.parse_unresolved_operand())
        carried, inits = _parse_carried(parser)
        parser.parse_punctuation(":", " and the counter's type")
        counter_type = to_xdsl(parse_type(parser))
        low, high, step = (parser.resolve_operand(bound, counter_type) for bound in bounds)
        body = parser.parse_region([counter.resolve(counter_type), *carried])
        last = body.blocks[-1].last_op
        if not carried and (last is None or not last.has_trait(IsTerminator, value_if_unregistered=False)):
            body.blocks[-1].add_op(YieldOp())
        op = cls(low, high, step, inits, body)
        op.attributes = parser.parse_optional_attr_dict()
        return op

    def print(self, printer: Printer) -> None:
        for word, value in ((" ", self.counter), (" = ", self.low), (" to ", self.high), (" step ", self.step)):
            printer.print_string(word)
            printer.print_ssa_value(value)
        if self.inits:
            printer.print_string(" iter_args(")
            printer.print_list(zip(self.carried, self.inits), lambda pair: print_assignment(printer, *pair))
            printer.print_string(") -> (")
            printer.print_list(self.result_types, printer.print_attribute)
            printer.print_string(")")
        printer.print_string(f" : {self.counter.type} ")
        printer.print_region(self.body, print_entry_block_args=False, print_block_terminators=bool(self.inits))
        printer.print_op_attributes(self.attributes)

    def verify_(self) -> None:
        counter_type = from_xdsl(self.low.type)
        if counter_type is None or counter_type.kind not in Kind.INT:
            raise invalid(self, f"cannot count in {self.low.type}: the counter must be a signed or unsigned integer")
        _check_types(self, "bounds and a step of", [self.low, self.high, self.step], [self.low.type] * 3)
        _check_types(self, "initial values of", self.inits, self.result_types)
        _check_types(self, "a body with arguments of", self.body.block.args, [self.low.type, *self.result_types])
        _check_types(_terminator(self, self.body, YieldOp.name), "values of", self.yielded, self.result_types)


def _parse_carried(parser: Parser) -> tuple[list[Parser.Argument], list[SSAValue]]:
    """Reads `iter_args(%a = %init, ...) -> (T, ...)`, if it is there."""
    if not parser.parse_optional_keyword("iter_args"):
        return [], []
    pairs: list[tuple[Parser.UnresolvedArgument, UnresolvedOperand]]
    pairs = parser.parse_comma_separated_list(Parser.Delimiter.PAREN, lambda: parse_assignment(parser))
    parser.parse_punctuation("->")
    start = parser.pos
    types = parser.parse_optional_comma_separated_list(Parser.Delimiter.PAREN, parser.parse_type)
    if types is None:
        types = [parser.parse_type()]
    if len(types) != len(pairs):
        parser.raise_error(f"expected {len(pairs)} types, one for each carried value", start)
    arguments = [argument.resolve(t) for (argument, _), t in zip(pairs, types)]
    return arguments, [parser.resolve_operand(init, t) for (_, init), t in zip(pairs, types)]


def check_scf(op: Operation) -> None:
    """The regions of an `scf.if` or an `scf.while` must take and give values of the types that it says."""
    if op.name == "scf.if":
        for region in op.regions:
            if region.blocks:
                given = _terminator(op, region, "scf.yield")
                _check_types(given, "values of", given.operands, op.result_types)
            elif op.results:
                raise invalid(op, "has results, so it needs an else region")
    elif op.name == "scf.while" and len(op.regions) == 2:
        before, after = op.regions
        test, given = _terminator(op, before, "scf.condition"), _terminator(op, after, "scf.yield")
        _check_types(op, "a first region with arguments of", before.block.args, op.operand_types)
        _check_types(test, "values of", test.operands[1:], op.result_types)
        _check_types(op, "a second region with arguments of", after.block.args, op.result_types)
        _check_types(given, "values of", given.operands, op.operand_types)


def _terminator(op: Operation, region: Region, name: str) -> Operation:
    last = region.block.last_op if len(region.blocks) == 1 else None
    if last is None or last.name != name:
        raise invalid(op, f"needs a region of one block that ends in {name}")
    return last


def _check_types(op: Operation, what: str, values: Sequence[SSAValue], expected: Sequence[Attribute]) -> None:
    actual = [value.type for value in values]
    if actual != list(expected):
        raise invalid(op, f"needs {what} ({', '.join(map(str, expected))}), not ({', '.join(map(str, actual))})")
