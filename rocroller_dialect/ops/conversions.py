"""Conversions between types, bit fields, and the parts of vectors."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import IntegerAttr, UnitAttr
from xdsl.irdl import operand_def, opt_prop_def, prop_def, result_def, var_operand_def
from xdsl.parser import Parser
from xdsl.printer import Printer

from ..core.datatypes import Type, vector
from ..core.errors import Error
from .base import ExpressionOp, Input, expression_op, parse_attributes, parse_type, type_of
from .shapes import CastOperation, T
from .types import AnyType, our_type, to_xdsl


@expression_op
class ConvertOp(CastOperation):
    """The same number in another type. With `saturate`, one too large for a float becomes its largest."""

    name = "rrexpr.convert"

    saturate = opt_prop_def(UnitAttr)

    def __init__(self, input: Input, result_type: AnyType, saturate: bool = False) -> None:
        super().__init__([input], result_type, saturate=saturate)


@expression_op
class ScaledConvertOp(ExpressionOp):
    """`input / scale` as a narrow float, or a narrow `input` times `scale`. The scale is one `f8E8M0FNU`."""

    name = "rrexpr.scaled_convert"

    input = operand_def()
    scale = operand_def()
    saturate = opt_prop_def(UnitAttr)
    result = result_def()

    def __init__(self, input: Input, scale: Input, result_type: AnyType, saturate: bool = False) -> None:
        super().__init__([input, scale], result_type, saturate=saturate)


@expression_op
class ReinterpretOp(CastOperation):
    """The same bits in another type of the same size. rocRoller's `Reinterpret`."""

    name = "rrexpr.reinterpret"

    def __init__(self, input: Input, result_type: AnyType) -> None:
        super().__init__([input], result_type)


@expression_op
class SrConvertOp(ExpressionOp):
    """An `f32` as an 8-bit float, rounded stochastically by a `ui32` seed. rocRoller's `SRConvert`."""

    name = "rrexpr.sr_convert"

    input = operand_def()
    seed = operand_def()
    result = result_def()

    def __init__(self, input: Input, seed: Input, result_type: AnyType) -> None:
        super().__init__([input, seed], result_type)


@expression_op
class BitfieldExtractOp(CastOperation):
    """A field of `input`, extended by its sign and converted to the result's type. rocRoller's `BitFieldExtract`."""

    name = "rrexpr.bitfield_extract"

    offset = prop_def(IntegerAttr)
    width = prop_def(IntegerAttr)

    def __init__(self, input: Input, offset: int, width: int, result_type: AnyType | None = None) -> None:
        super().__init__([input], type_of(input) if result_type is None else result_type, offset=offset, width=width)


@expression_op
class BitfieldCombineOp(ExpressionOp):
    """`destination`, with a field of `source` put in. rocRoller's `BitfieldCombine`."""

    name = "rrexpr.bitfield_combine"

    source = operand_def()
    destination = operand_def(T)
    src_offset = prop_def(IntegerAttr)
    dst_offset = prop_def(IntegerAttr)
    width = prop_def(IntegerAttr)
    result = result_def(T)

    def __init__(self, source: Input, destination: Input, src_offset: int, dst_offset: int, width: int) -> None:
        field = {"src_offset": src_offset, "dst_offset": dst_offset, "width": width}
        super().__init__([source, destination], type_of(destination), **field)


@expression_op
class ElementOp(ExpressionOp):
    """`vector[index]`."""

    name = "rrexpr.element"

    vector = operand_def()
    index = prop_def(IntegerAttr)
    result = result_def()

    def __init__(self, vector: Input, index: int) -> None:
        super().__init__([vector], our_type(type_of(vector)).inner, index=index)


@expression_op
class ConcatenateOp(ExpressionOp):
    """The `parts` side by side, the first lowest. rocRoller's `Concatenate`."""

    name = "rrexpr.concatenate"

    parts = var_operand_def()
    result = result_def()

    def __init__(self, parts: Sequence[Input], result_type: AnyType | None = None) -> None:
        """With no `result_type`, the parts must have one element type, and make a vector."""
        if result_type is None:
            types = [our_type(type_of(part)) for part in parts]
            if len({t.scalar for t in types}) != 1:
                raise Error(f"{self.name} needs the result's type, unless its parts have one element type")
            result_type = vector(sum(t.count for t in types), types[0].scalar)
        super().__init__([parts], result_type)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operands = parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_unresolved_operand)
        attributes, start = parse_attributes(parser), parser.pos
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
