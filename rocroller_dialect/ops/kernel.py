"""`rrexpr.kernel`, and the checks that need a whole kernel."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, Self

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Block, Region
from xdsl.irdl import IRDLOperation, irdl_op_definition, opt_prop_def, prop_def, region_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsolatedFromAbove, NoTerminator, SymbolOpInterface

from ..core.datatypes import Space, Type
from ..core.errors import suggest
from ..core.operators import LARGEST_GRID, LARGEST_WORKGROUP, Field, Level
from . import attributes as fields
from .base import ExpressionOp, invalid
from .control import check_scf

_SIZES = {
    "workgroup_size": Field("shape", "workgroup_size"),
    "max_workgroups": Field("shape", "max_workgroups", optional=True, default=(LARGEST_GRID,) * 3),
}


@irdl_op_definition
class KernelOp(IRDLOperation):
    """A kernel: what the host computes at `launch`, and the `body` that every work-item runs once.

    `launch` has no block until a pass adds kernel arguments. `sym_name`, `workgroup_size` and `max_workgroups` give
    the properties as Python values.
    """

    name = "rrexpr.kernel"

    sym_name_attr = prop_def(fields.TEXT, prop_name="sym_name")
    workgroup_size_attr = prop_def(ArrayAttr, prop_name="workgroup_size")
    max_workgroups_attr = opt_prop_def(ArrayAttr, prop_name="max_workgroups")
    launch = region_def()
    body = region_def()

    traits = traits_def(NoTerminator(), IsolatedFromAbove(), SymbolOpInterface())

    def __init__(
        self,
        name: str,
        workgroup_size: Sequence[int],
        max_workgroups: Sequence[int] | None = None,
        body: Region | None = None,
        launch: Region | None = None,
    ) -> None:
        sizes = zip(_SIZES, (workgroup_size, max_workgroups))
        properties = {key: fields.to_attribute("shape", tuple(size)) for key, size in sizes if size is not None}
        body = body or Region()
        if not body.blocks:
            body.add_block(Block())
        super().__init__(properties={"sym_name": StringAttr(name), **properties}, regions=[launch or Region(), body])

    @classmethod
    def of(
        cls,
        name: str,
        workgroup_size: Sequence[int],
        max_workgroups: Sequence[int] | None = None,
        body: Region | None = None,
        launch: Region | None = None,
    ) -> Self:
        """The same as the constructor."""
        return cls(name, workgroup_size, max_workgroups, body, launch)

    @property
    def sym_name(self) -> str:
        name: str = self._field("sym_name", Field("text"))
        return name

    @property
    def workgroup_size(self) -> tuple[int, int, int]:
        size: tuple[int, int, int] = self._field("workgroup_size", _SIZES["workgroup_size"])
        return size

    @property
    def max_workgroups(self) -> tuple[int, int, int]:
        limit: tuple[int, int, int] = self._field("max_workgroups", _SIZES["max_workgroups"])
        return limit

    def _field(self, name: str, field: Field) -> Any:
        try:
            return fields.from_attribute(name, field, self.properties.get(name))
        except fields.InvalidField as error:
            raise invalid(self, str(error)) from None

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name = parser.parse_symbol_name().data
        parser.parse_keyword("workgroup_size")
        size = fields.parse_integers(parser, 3)
        limit = fields.parse_integers(parser, 3) if parser.parse_optional_keyword("max_workgroups") else None
        attributes = parser.parse_optional_attr_dict_with_keyword()
        launch = None
        if parser.parse_optional_keyword("launch"):
            launch = parser.parse_region()
            parser.parse_keyword("execute")
        op = cls(name, size, limit, parser.parse_region(), launch)
        op.attributes = dict(attributes.data) if attributes else {}
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_symbol_name(self.sym_name)
        for name, field in _SIZES.items():
            if name in self.properties:
                printer.print_string(f" {name} {list(self._field(name, field))}")
        printer.print_op_attributes(self.attributes, print_keyword=True)
        if self.launch.blocks:
            printer.print_string(" launch ")
            printer.print_region(self.launch, print_empty_block=False)
            printer.print_string(" execute")
        printer.print_string(" ")
        printer.print_region(self.body, print_empty_block=False)

    def verify_(self) -> None:
        self.check()

    def check(self) -> None:
        if self.operands or self.results or len(self.regions) != 2 or not self.sym_name:
            raise invalid(self, "needs a name and two regions, and has no operands or results")
        if len(self.launch.blocks) > 1 or len(self.body.blocks) != 1:
            raise invalid(self, "must have one block in each region")
        if any(block.args for region in self.regions for block in region.blocks):
            raise invalid(self, "takes its arguments from rrexpr.command_arg, not from a block")
        if min(self.workgroup_size) < 1 or prod(self.workgroup_size) > LARGEST_WORKGROUP:
            raise invalid(self, f"needs a workgroup of 1 to {LARGEST_WORKGROUP} work-items")
        if min(self.max_workgroups) < 1 or max(self.max_workgroups) >= 2**32:
            raise invalid(self, "needs each of max_workgroups to be at least 1 and below 2^32")
        for region in self.regions:
            _check_isolated(region, set())
        self._check_declarations()
        self._check_launch_time()

    def expressions(self) -> Iterator[ExpressionOp]:
        return (op for op in self.walk() if isinstance(op, ExpressionOp))

    def _check_declarations(self) -> None:
        declared: dict[str, tuple[Any, ...]] = {}
        defined: dict[str, Type] = {}
        for op in self.expressions():
            match op.OPERATOR.name:
                case "command_arg":
                    declaration: tuple[Any, ...] = (*op.attrs, op.type)
                    if declared.setdefault(declaration[0], declaration) != declaration:
                        raise invalid(op, f"'{declaration[0]}' was declared with another type or other promises")
                    if op.type.space is Space.LDS:
                        raise invalid(op, "cannot point to LDS, which only rrexpr.alloc_lds gives")
                case "alloc_lds" if op.parent_op() is not self:
                    raise invalid(op, "belongs at the kernel's top level, outside every loop and branch")
                case "define_arg":
                    if op.parent_region() is not self.launch:
                        raise invalid(op, "belongs in the kernel's launch region")
                    if op.key in defined:
                        raise invalid(op, f"'{op.key}' is defined twice")
                    defined[op.key] = op.types[0]
                case "kernel_arg":
                    if (name := op.key) not in defined:
                        raise invalid(op, f"'{name}' has no define_arg before it{suggest(name, defined)}")
                    if defined[name] is not op.type:
                        raise invalid(op, f"'{name}' was defined as {defined[name]}")

    def _check_launch_time(self) -> None:
        on_host: set[object] = set()
        grids = 0
        for op in self.walk():
            if isinstance(op, ExpressionOp):
                if op.OPERATOR.level <= Level.LAUNCH and all(value.owner in on_host for value in op.operands):
                    on_host.add(op)
                if op.OPERATOR.name == "workgroups":
                    grids += 1
                    if op not in on_host or op.parent_op() is not self or grids > 1:
                        raise invalid(op, "may stand once in a kernel, and needs values known at launch")
            if op not in on_host and op.parent_region() is self.launch:
                raise invalid(op, "cannot be computed at launch")


def _check_isolated(region: Region, visible: set[object]) -> None:
    """Each operand comes from earlier in its region or one around it. `visible` holds the owners of those so far."""
    defined: list[object] = list(region.blocks)
    visible.update(defined)
    for op in (op for block in region.blocks for op in block.ops):
        if isinstance(op, KernelOp):
            raise invalid(op, "cannot stand inside another kernel")
        if any(operand.owner not in visible for operand in op.operands):
            raise invalid(op, "uses a value that is not defined before it in the same region of the kernel")
        for inner in op.regions:
            _check_isolated(inner, visible)
        check_scf(op)
        visible.add(op)
        defined.append(op)
    visible.difference_update(defined)
