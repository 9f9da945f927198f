"""Where values come from: constants, arguments, ids, registers and tags, and the operations that define them."""

from collections.abc import Sequence
from typing import Any, Self

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import IRDLOperation, operand_def, opt_prop_def, prop_def
from xdsl.parser import Parser
from xdsl.printer import Printer

from ..core.datatypes import UI32, Type
from ..core.errors import Error
from . import attributes as fields
from .base import ExpressionOp, Input, expression_op, invalid, parse_attributes, parse_type
from .shapes import LeafOperation, T
from .types import AnyType, constant_attribute, constant_value, our_type, to_xdsl


@expression_op
class ConstantOp(LeafOperation):
    """A number, a truth, an address, or a vector of numbers."""

    name = "rrexpr.constant"

    value = prop_def(Attribute)

    def __init__(self, value: float | Sequence[float], result_type: AnyType) -> None:
        """An integer must fit the type, a float is rounded to it, and one number fills a vector."""
        t = our_type(result_type)
        try:
            bits = fields.python_value(value, t)
        except fields.InvalidField as error:
            raise Error(str(error)) from None
        IRDLOperation.__init__(self, result_types=[to_xdsl(t)], properties={"value": constant_attribute(bits, t)})

    @classmethod
    def of(cls, operands: Sequence[SSAValue], result: Type, attrs: Sequence[Any] = ()) -> Self:
        """The one attribute is the number itself for an integer type, and the bits for any other."""
        return cls.create(result_types=(to_xdsl(result),), properties={"value": constant_attribute(attrs[0], result)})

    @property
    def attrs(self) -> tuple[Any, ...]:
        value = constant_value(self.properties.get("value"), self.type)
        if value is None:
            raise invalid(self, f"needs a 'value' of {self.type}")
        return (value,)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        literal = fields.parse_literal(parser)
        attributes, t = parse_attributes(parser), parse_type(parser)
        try:
            op = cls.of((), t, [fields.literal_value(literal, t)])
        except fields.InvalidField as error:
            parser.raise_error(str(error), start)
        op.attributes = attributes
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {fields.literal_text(self.attrs[0], self.type)}")
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" : {self.type}")


@expression_op
class CommandArgOp(LeafOperation):
    """What the caller passes by name, with the promises that packing checks. rocRoller's `CommandArgument`."""

    name = "rrexpr.command_arg"

    arg_name = prop_def(fields.TEXT, prop_name="name")
    range = opt_prop_def(ArrayAttr)
    multiple_of = opt_prop_def(IntegerAttr)
    noalias = opt_prop_def(UnitAttr)

    def __init__(
        self,
        name: str,
        result_type: AnyType,
        range: tuple[int, int] | None = None,
        multiple_of: int = 1,
        noalias: bool = False,
    ) -> None:
        super().__init__([], result_type, name=name, range=range, multiple_of=multiple_of, noalias=noalias)


@expression_op
class DefineArgOp(ExpressionOp):
    """Makes `input` a kernel argument, which the host computes at launch."""

    name = "rrexpr.define_arg"

    arg_name = prop_def(fields.TEXT, prop_name="name")
    input = operand_def()
    kernarg_offset = opt_prop_def(IntegerAttr)

    def __init__(self, name: str, input: Input, kernarg_offset: int | None = None) -> None:
        super().__init__([input], None, name=name, kernarg_offset=kernarg_offset)


@expression_op
class KernelArgOp(LeafOperation):
    """The value of the `define_arg` with this name. rocRoller's `AssemblyKernelArgument`."""

    name = "rrexpr.kernel_arg"

    arg_name = prop_def(fields.TEXT, prop_name="name")

    def __init__(self, name: str, result_type: AnyType) -> None:
        super().__init__([], result_type, name=name)


@expression_op
class LoadKernargOp(LeafOperation):
    """The slot of the kernarg segment at `offset` bytes."""

    name = "rrexpr.load_kernarg"

    offset = prop_def(IntegerAttr)

    def __init__(self, offset: int, result_type: AnyType) -> None:
        super().__init__([], result_type, offset=offset)


@expression_op
class WorkgroupsOp(ExpressionOp):
    """The grid, from `ui32` values that are known at launch."""

    name = "rrexpr.workgroups"

    x = operand_def(T)
    y = operand_def(T)
    z = operand_def(T)

    def __init__(self, x: Input, y: Input, z: Input) -> None:
        super().__init__([x, y, z], None)


class IdOperation(LeafOperation):
    """A `ui32` place along the `axis` x, y or z."""

    axis = prop_def(StringAttr)

    def __init__(self, axis: str) -> None:
        super().__init__([], UI32, axis=axis)


@expression_op
class WorkitemIdOp(IdOperation):
    """The work-item's place in its workgroup."""

    name = "rrexpr.workitem_id"


@expression_op
class WorkgroupIdOp(IdOperation):
    """The workgroup's place in the grid."""

    name = "rrexpr.workgroup_id"


@expression_op
class RegisterOp(LeafOperation):
    """A value that is already in `v4`, `s[8:9]` and so on. rocRoller's `Register::Value`."""

    name = "rrexpr.register"

    register = prop_def(fields.TEXT)
    range = opt_prop_def(ArrayAttr)

    def __init__(self, register: str, result_type: AnyType, range: tuple[int, int] | None = None) -> None:
        super().__init__([], result_type, register=register, range=range)


@expression_op
class PositionalArgOp(LeafOperation):
    """A hole in a template. rocRoller's `PositionalArgument`."""

    name = "rrexpr.positional_arg"

    index = prop_def(IntegerAttr)

    def __init__(self, index: int, result_type: AnyType) -> None:
        super().__init__([], result_type, index=index)


@expression_op
class DefineTagOp(ExpressionOp):
    """Binds `tag` to `input`."""

    name = "rrexpr.define_tag"

    tag = prop_def(IntegerAttr)
    input = operand_def()

    def __init__(self, tag: int, input: Input) -> None:
        super().__init__([input], None, tag=tag)


@expression_op
class DataflowTagOp(LeafOperation):
    """The value of the `define_tag` with this `tag`. rocRoller's `DataFlowTag`."""

    name = "rrexpr.dataflow_tag"

    tag = prop_def(IntegerAttr)

    def __init__(self, tag: int, result_type: AnyType) -> None:
        super().__init__([], result_type, tag=tag)
