"""xDSL's `gpu`, `arith` and `affine`, able to read what MLIR 22 prints.

xDSL has no custom syntax for `gpu`, and lacks a few operations and properties that ordinary kernels have. The
readers here make xDSL's own operations wherever it has them, so its passes still apply. A property that xDSL
does not know becomes an attribute, which MLIR reads back as the property.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from xdsl.dialects import affine, arith, gpu
from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    FunctionType,
    IndexType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    UnitAttr,
    i1,
    i32,
)
from xdsl.ir import Attribute, Block, Data, Dialect, Operation, OpTraits, SpacedOpaqueSyntaxAttribute
from xdsl.irdl import IRDLOperation, irdl_attr_definition
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.traits import Pure
from xdsl.utils.exceptions import VerifyException

_Syntax = Callable[[Parser], dict[str, Any]]
"""Reads an operation's custom form, and gives the arguments of `create`."""

_NEWER_PROPERTIES = frozenset(
    {"upper_bound", "known_block_size", "known_grid_size", "arg_attrs", "isExact", "overflowFlags", "fastmath"}
)
_REDUCTIONS = "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf"


class _Keyword(Data[str]):
    CHOICES: ClassVar[str]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        return parser.parse_keyword_in(cls.CHOICES.split())

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data)


@irdl_attr_definition
class _ShuffleMode(_Keyword, SpacedOpaqueSyntaxAttribute):
    name = "gpu.shuffle_mode"
    CHOICES: ClassVar[str] = "xor up down idx"


@irdl_attr_definition
class _AddressSpace(Data[str]):
    name = "gpu.address_space"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        with parser.in_angle_brackets():
            return parser.parse_keyword_in(("global", "workgroup", "private"))

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


@irdl_attr_definition
class _Reduction(_Keyword, SpacedOpaqueSyntaxAttribute):
    """Stands for the kinds of reduction that are newer than xDSL's own attribute."""

    name = "gpu.all_reduce_op"
    CHOICES: ClassVar[str] = _REDUCTIONS

    @classmethod
    def new(cls, params: str) -> Any:
        known = params in tuple(gpu.AllReduceOpEnum)
        return gpu.AllReduceOpAttr(gpu.AllReduceOpEnum(params)) if known else super().new(params)


def _parts(parser: Parser, operands: Sequence[Any], properties: dict[str, Attribute]) -> dict[str, Any]:
    """The parts that every form has, read up to and including its attribute dictionary."""
    return {"operands": operands, "properties": properties, "attributes": parser.parse_optional_attr_dict()}


def _typed(parser: Parser, parts: dict[str, Any], inputs: Sequence[Attribute], *results: Attribute) -> dict[str, Any]:
    return parts | {"operands": parser.resolve_operands(parts["operands"], inputs, parser.pos), "result_types": results}


def _operands(parser: Parser) -> list[Any]:
    return parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_unresolved_operand)


def _type_after(parser: Parser, word: str) -> Attribute:
    parser.parse_characters(word)
    return parser.parse_type()


def _module(parser: Parser) -> dict[str, Any]:
    name = parser.parse_symbol_name()
    targets = parser.parse_optional_comma_separated_list(Parser.Delimiter.SQUARE, parser.parse_attribute)
    attributes = _keyword_attributes(parser) | ({"targets": ArrayAttr(targets)} if targets else {})
    body = parser.parse_region()
    if not body.blocks:
        body.add_block(Block())
    return {"properties": {"sym_name": name}, "attributes": attributes, "regions": [body]}


def _keyword_attributes(parser: Parser) -> dict[str, Attribute]:
    found = parser.parse_optional_attr_dict_with_keyword()
    return dict(found.data) if found else {}


def _function(parser: Parser) -> dict[str, Any]:
    def parameter() -> tuple[Parser.Argument, DictionaryAttr]:
        argument, attributes = parser.parse_argument(), parser.parse_optional_attr_dict()
        parser.parse_optional_location()
        return argument, DictionaryAttr(attributes)

    name: StringAttr = parser.parse_symbol_name()
    parameters = parser.parse_comma_separated_list(Parser.Delimiter.PAREN, parameter)
    outputs: Sequence[Attribute] = []
    if parser.parse_optional_punctuation("->"):
        listed = parser.parse_optional_comma_separated_list(Parser.Delimiter.PAREN, parser.parse_type)
        outputs = [parser.parse_type()] if listed is None else listed
    if parser.parse_optional_keyword("workgroup") or parser.parse_optional_keyword("private"):
        parser.raise_error("workgroup and private memory are not supported")
    attributes: dict[str, Attribute] = {"sym_name": name}
    if parser.parse_optional_keyword("kernel"):
        attributes["gpu.kernel"] = UnitAttr()
    if any(listed.data for _, listed in parameters):
        attributes["arg_attrs"] = ArrayAttr(listed for _, listed in parameters)
    attributes |= _keyword_attributes(parser)
    arguments = [argument for argument, _ in parameters]
    properties = {"function_type": FunctionType.from_lists([argument.type for argument in arguments], outputs)}
    return {"properties": properties, "attributes": attributes, "regions": [parser.parse_region(arguments)]}


def _return(parser: Parser) -> dict[str, Any]:
    operands = parser.parse_optional_undelimited_comma_separated_list(
        parser.parse_optional_unresolved_operand, parser.parse_unresolved_operand
    )
    parts = _parts(parser, operands or [], {})
    if operands:
        parser.parse_punctuation(":")
    return _typed(
        parser, parts, parser.parse_comma_separated_list(Parser.Delimiter.NONE, parser.parse_type) if operands else []
    )


def _identifier(parser: Parser) -> dict[str, Any]:
    properties: dict[str, Attribute] = {}
    if axis := parser.parse_optional_keyword_in(("x", "y", "z")):
        properties["dimension"] = gpu.DimensionAttr(gpu.DimensionEnum(axis))
    if parser.parse_optional_keyword("upper_bound"):
        properties["upper_bound"] = IntegerAttr(parser.parse_integer(), IndexType())
    parts = _parts(parser, [], properties)
    return _typed(parser, parts, [], parser.parse_type() if parser.parse_optional_punctuation(":") else IndexType())


def _shuffle(parser: Parser) -> dict[str, Any]:
    mode = _ShuffleMode(_ShuffleMode.parse_parameter(parser))
    parts, t = _parts(parser, _operands(parser), {"mode": mode}), _type_after(parser, ":")
    return _typed(parser, parts, [t, i32, i32], t, i1)


def _subgroup_reduce(parser: Parser) -> dict[str, Any]:
    properties = {"op": _Reduction.new(_Reduction.parse_parameter(parser))}
    operands = _operands(parser)
    if parser.parse_optional_keyword("uniform"):
        properties["uniform"] = UnitAttr()

    def setting() -> None:
        name = parser.parse_keyword_in(("size", "stride"))
        parser.parse_punctuation("=")
        properties[f"cluster_{name}"] = IntegerAttr(parser.parse_integer(), i32)

    if parser.parse_optional_keyword("cluster"):
        parser.parse_comma_separated_list(Parser.Delimiter.PAREN, setting)
    parts = _parts(parser, operands, properties)
    parser.parse_punctuation(":")
    t = parser.parse_function_type()
    return _typed(parser, parts, t.inputs.data, *t.outputs.data)


def _flags(parser: Parser) -> dict[str, Attribute]:
    if parser.parse_optional_keyword("overflow"):
        return {"overflowFlags": arith.IntegerOverflowAttr(arith.IntegerOverflowAttr.parse_parameter(parser))}
    if parser.parse_optional_keyword("fastmath"):
        return {"fastmath": arith.FastMathFlagsAttr(arith.FastMathFlagsAttr.parse_parameter(parser))}
    return {"isExact": UnitAttr()} if parser.parse_optional_keyword("exact") else {}


def _binary(parser: Parser) -> dict[str, Any]:
    parts, t = _parts(parser, _operands(parser), _flags(parser)), _type_after(parser, ":")
    return _typed(parser, parts, [t, t], t)


def _cast(parser: Parser) -> dict[str, Any]:
    parts = _parts(parser, _operands(parser), _flags(parser))
    return _typed(parser, parts, [_type_after(parser, ":")], _type_after(parser, "to"))


def _affine_max(parser: Parser) -> dict[str, Any]:
    twin = affine.MinOp.parse(parser)
    parts = {"operands": list(twin.operands), "properties": twin.properties, "result_types": [IndexType()]}
    twin.erase()
    return parts


def _reader(real: type[IRDLOperation], syntax: _Syntax) -> type[Operation]:
    """What the parser takes for an operation's class. It makes instances of `real`."""

    def create(**parts: Any) -> Operation:
        properties, known = dict(parts.get("properties", {})), real.get_irdl_definition().properties
        newer = {name: properties.pop(name) for name in list(properties) if name in _NEWER_PROPERTIES - known.keys()}
        parts.update(properties=properties, attributes=parts.get("attributes", {}) | newer)
        return real.create(**parts)

    members = {"create": staticmethod(create), "parse": staticmethod(lambda parser: create(**syntax(parser)))}
    return type(real.__name__, (real,), members)


def _missing(name: str, syntax: _Syntax, is_valid: Callable[[Operation], bool]) -> type[Operation]:
    """An operation that xDSL lacks. It prints in the generic form."""

    def verify(op: Operation) -> None:
        if not is_valid(op):
            raise VerifyException("its operands, results or properties are not those of this operation")

    members = {
        "name": name,
        "traits": OpTraits(lambda: () if name.startswith("gpu.") else (Pure(),)),
        "parse": classmethod(lambda cls, parser: cls.create(**syntax(parser))),
        "verify_": verify,
    }
    return type(name.title().replace(".", "").replace("_", ""), (Operation,), members)


def _is_index_cast(op: Operation) -> bool:
    ends = [*op.operand_types, *op.result_types]
    return len(op.operands) == len(op.results) == ends.count(IndexType()) == 1 and any(
        isinstance(t, IntegerType) for t in ends
    )


def _is_shuffle(op: Operation) -> bool:
    has_mode = isinstance(op.properties.get("mode"), _ShuffleMode)
    return has_mode and op.operand_types[1:] == (i32, i32) and op.result_types == (op.operand_types[0], i1)


def _is_reduction(op: Operation) -> bool:
    cluster = [op.properties.get(name, IntegerAttr(1, i32)) for name in ("cluster_size", "cluster_stride")]
    return (
        isinstance(op.properties.get("op"), _Reduction | gpu.AllReduceOpAttr)
        and len(op.operands) == 1
        and op.operand_types == op.result_types
        and all(isinstance(n, IntegerAttr) and n.value.data in (1, 2, 4, 8, 16, 32, 64) for n in cluster)
    )


def _is_affine_max(op: Operation) -> bool:
    found = op.properties.get("map")
    return (
        isinstance(found, AffineMapAttr)
        and op.operand_types == (IndexType(),) * (found.data.num_dims + found.data.num_symbols)
        and op.result_types == (IndexType(),)
    )


_IDENTIFIERS = "thread_id block_id global_id block_dim grid_dim lane_id subgroup_id subgroup_size num_subgroups"
_SYNTAX: dict[str, _Syntax] = {
    "gpu.module": _module,
    "gpu.func": _function,
    "gpu.return": _return,
    **{f"gpu.{name}": _identifier for name in _IDENTIFIERS.split()},
    "gpu.barrier": lambda parser: _parts(parser, [], {}),
    **{f"arith.{name}": _binary for name in ("divsi", "divui", "shrsi", "shrui")},
    **{f"arith.{name}": _cast for name in ("trunci", "extf", "truncf")},
}


def _extended(dialect: Dialect, operations: Sequence[type[Operation]], attributes: Sequence[Any] = ()) -> Dialect:
    readers = [
        _reader(op, _SYNTAX[op.name]) if op.name in _SYNTAX and issubclass(op, IRDLOperation) else op
        for op in dialect.operations
    ]
    by_name = {attribute.name: attribute for attribute in (*dialect.attributes, *attributes)}
    return Dialect(dialect.name, [*readers, *operations], list(by_name.values()), dialect._interfaces)


ARITH = _extended(arith.Arith, [_missing("arith.index_castui", _cast, _is_index_cast)])
AFFINE = _extended(affine.Affine, [_missing("affine.max", _affine_max, _is_affine_max)])
GPU = _extended(
    gpu.GPU,
    [_missing("gpu.shuffle", _shuffle, _is_shuffle), _missing("gpu.subgroup_reduce", _subgroup_reduce, _is_reduction)],
    [_ShuffleMode, _AddressSpace, _Reduction],
)
