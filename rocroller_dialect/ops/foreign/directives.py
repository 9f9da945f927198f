"""The pieces of custom forms that several operations share, or that a description cannot spell out."""

from collections.abc import Sequence
from math import prod

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    DictionaryAttr,
    FunctionType,
    IndexType,
    IntegerAttr,
    ShapedType,
    UnitAttr,
    VectorType,
    i1,
    i32,
    i64,
)
from xdsl.ir import Attribute, Block, Operation, Region
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.parser import Parser, UnresolvedOperand

from .attributes import FloatBits, VerbatimAttr
from .operations import kept_class
from .reading import Reading

_PARENTHESES, _SQUARE = Parser.Delimiter.PAREN, Parser.Delimiter.SQUARE


def default(reading: Reading, name: str, *text: str) -> None:
    """Gives a property the value that it has where the text leaves it out."""
    if name not in reading.attributes:
        reading.properties.setdefault(name, reading.parser.attribute_from(":".join(text)))


def keyword_attributes(reading: Reading) -> None:
    if found := reading.parser.parse_optional_attr_dict_with_keyword():
        reading.attributes.update(found.data)


def optional_list(reading: Reading, name: str) -> None:
    if listed := reading.parser.parse_optional_comma_separated_list(_SQUARE, reading.parser.parse_attribute):
        reading.properties[name] = ArrayAttr(listed)


def function_type(reading: Reading, inputs: str, outputs: str) -> None:
    t = reading.parser.parse_function_type()
    reading.types |= {inputs: t.inputs.data, outputs: t.outputs.data}


def result_types(reading: Reading, name: str) -> None:
    """An optional `-> T` or `-> (T, U)`."""
    parser = reading.parser
    if parser.parse_optional_punctuation("->"):
        listed = parser.parse_optional_comma_separated_list(_PARENTHESES, parser.parse_type)
        reading.types[name] = [parser.parse_type()] if listed is None else listed


def typed_operands(reading: Reading, name: str) -> None:
    """`(%a : T, %b : U)`"""
    parser = reading.parser

    def pair() -> tuple[UnresolvedOperand, Attribute]:
        operand = parser.parse_unresolved_operand()
        parser.parse_punctuation(":")
        return operand, parser.parse_type()

    pairs = parser.parse_comma_separated_list(_PARENTHESES, pair)
    reading.operands[name] = [operand for operand, _ in pairs], name
    reading.types[name] = [t for _, t in pairs]


def constant(reading: Reading, t: str) -> None:
    """The property `value`, whose type is the result's."""
    parser = reading.parser
    was_generic, parser.is_generic = parser.is_generic, True
    value = reading.properties["value"] = parser.parse_attribute()
    parser.is_generic = was_generic
    if isinstance(value, VerbatimAttr) and " : " in value.data:
        reading.types[t] = [reading.parser.attribute_from(value.data.rpartition("> : ")[2].rpartition(" : ")[2])]
    elif isinstance(value, FloatBits) or hasattr(value, "type"):
        reading.types[t] = [value.type]
    else:
        parser.raise_error("expected a constant with its type")


def mixed(reading: Reading, name: str, brackets: str = "[]") -> None:
    """`[%a, 4]`: the operands `name`, and the property `static_name`, which marks their places."""
    parser = reading.parser
    delimiter = _SQUARE if brackets == "[]" else _PARENTHESES
    items = parser.parse_comma_separated_list(
        delimiter, lambda: parser.parse_optional_unresolved_operand() or parser.parse_integer()
    )
    reading.operands[name] = [item for item in items if not isinstance(item, int)], "index"
    numbers = [item if isinstance(item, int) else DYNAMIC_INDEX for item in items]
    reading.properties[f"static_{name}"] = DenseArrayBase.from_list(i64, numbers)


def elements_of(reading: Reading, t: str, name: str) -> None:
    """Binds `name` to a vector's element type, once for each element."""
    vector = reading.types[t][0]
    if not isinstance(vector, VectorType) or prod(vector.get_shape()) > 1 << 16:
        reading.parser.raise_error("expected a vector of at most 65,536 elements")
    reading.types[name] = [vector.element_type] * prod(vector.get_shape())


def matrix_shape(reading: Reading) -> None:
    """`16x16x4`"""
    sizes = reading.parser.parse_dimension_list()
    if len(sizes) != 3:
        reading.parser.raise_error("expected a shape, such as 16x16x16")
    reading.properties |= {name: IntegerAttr(size, i32) for name, size in zip("mnk", sizes)}


def transfer_defaults(reading: Reading, source: str, vector: str, mask: str) -> None:
    """A transfer runs along the last axes, and may pass their ends. Its mask has the axes that it runs along."""
    whole, part = reading.types[source][0], reading.types[vector][0]
    if not isinstance(whole, ShapedType) or not isinstance(part, VectorType):
        reading.parser.raise_error("expected a memref or a tensor, and a vector")
    element = getattr(whole, "element_type", None)
    rank = part.get_num_dims() - (element.get_num_dims() if isinstance(element, VectorType) else 0)
    unknown = ArrayAttr([BoolAttr.from_bool(False)] * rank)
    reading.properties["in_bounds"] = reading.attributes.pop("in_bounds", unknown)
    minor = AffineMapAttr(AffineMap.minor_identity(whole.get_num_dims(), rank))
    axes = reading.properties["permutation_map"] = reading.attributes.pop("permutation_map", minor)
    if not isinstance(axes, AffineMapAttr):
        reading.parser.raise_error("expected an affine map as the permutation_map")
    along = [(dims, n) for n, result in enumerate(axes.data.results) if (dims := sorted(result.used_dims()))]
    kept = [n for _, n in sorted(along)]
    scalable = ArrayAttr(part.scalable_dims.data[n] for n in kept)
    reading.types[mask] = [VectorType(i1, [part.get_shape()[n] for n in kept], scalable)]
    reading.types["tensor"] = [whole] if whole.name == "tensor" else []


def token(reading: Reading) -> None:
    """`async [%a, %b]`, of which both parts are optional. It binds `token` to the result that `async` adds."""
    parser, t = reading.parser, reading.parser.attribute_from("!gpu.async.token")
    reading.types |= {"tokens": [t], "token": [t] if parser.parse_optional_keyword("async") else []}
    awaited = parser.parse_optional_comma_separated_list(_SQUARE, parser.parse_unresolved_operand)
    reading.operands["awaited"] = awaited or [], "tokens"


def bind(reading: Reading, name: str, other: str) -> None:
    """Gives a type that the text may yet replace."""
    reading.types[name] = reading.types_of(other)


def subscripts(reading: Reading, name: str) -> None:
    """`[%i + symbol(%n), 0]`: the property `map`, and its operands."""
    parser = reading.parser
    dims: list[UnresolvedOperand] = []
    symbols: list[UnresolvedOperand] = []

    def position(operand: UnresolvedOperand, among: list[UnresolvedOperand]) -> int:
        names = [(each.operand_name, each.index) for each in among]
        if (operand.operand_name, operand.index) in names:
            return names.index((operand.operand_name, operand.index))
        among.append(operand)
        return len(names)

    def leaf() -> AffineExpr | None:
        if parser.parse_optional_keyword("symbol"):
            with parser.in_parens():
                return AffineExpr.symbol(position(parser.parse_unresolved_operand(), symbols))
        operand = parser.parse_optional_unresolved_operand()
        return AffineExpr.dimension(position(operand, dims)) if operand else None

    results = parser.parse_comma_separated_list(_SQUARE, lambda: parser.parse_affine_expression(leaf))
    reading.properties["map"] = AffineMapAttr(AffineMap(len(dims), len(symbols), tuple(results)))
    reading.operands[name] = dims + symbols, "index"


def applied(reading: Reading, name: str) -> None:
    """`#map(%d)[%s]`: a map or a set as the property `name`, and its operands."""
    parser = reading.parser
    reading.properties[name] = parser.parse_attribute()
    dims = parser.parse_comma_separated_list(_PARENTHESES, parser.parse_unresolved_operand)
    symbols = parser.parse_optional_comma_separated_list(_SQUARE, parser.parse_unresolved_operand)
    reading.operands[name] = dims + (symbols or []), "index"


def bound(reading: Reading, name: str, keyword: str) -> None:
    """A bound of `affine.for`: a number, an operand, or a map after an optional `min` or `max`."""
    parser = reading.parser
    parser.parse_optional_keyword(keyword)
    if (number := parser.parse_optional_integer()) is not None:
        reading.properties[name] = AffineMapAttr(AffineMap.constant_map(number))
    elif operand := parser.parse_optional_unresolved_operand():
        reading.properties[name] = AffineMapAttr(AffineMap(0, 1, (AffineExpr.symbol(0),)))
        reading.operands[name] = [operand], "index"
    else:
        applied(reading, name)


def counter(reading: Reading) -> None:
    """It is an `index` unless `counter_type` follows."""
    reading.arguments.append(reading.parser.parse_argument(expect_type=False).resolve(IndexType()))
    reading.arguments[0].location = reading.parser.parse_optional_location()


def counter_type(reading: Reading, name: str) -> None:
    reading.arguments[0].type = reading.types[name][0]


def carried(reading: Reading, name: str) -> None:
    """`(%a = %x, %b = %y) -> (T, U)`: arguments of the region, and the operands and the types `name`."""
    parser = reading.parser

    def assignment() -> tuple[Parser.UnresolvedArgument, UnresolvedOperand]:
        argument = parser.parse_argument(expect_type=False)
        parser.parse_punctuation("=")
        return argument, parser.parse_unresolved_operand()

    pairs = parser.parse_comma_separated_list(_PARENTHESES, assignment)
    result_types(reading, name)
    if len(pairs) != len(reading.types_of(name)):
        parser.raise_error("expected a type for each of the iter_args")
    reading.arguments += [argument.resolve(t) for (argument, _), t in zip(pairs, reading.types_of(name))]
    reading.operands[name] = [operand for _, operand in pairs], name


def region(reading: Reading, terminator: str = "") -> None:
    """A region, with the arguments that were read before it. Its `terminator` may be left out."""
    parser = reading.parser
    body = parser.parse_region(reading.arguments or None)
    reading.arguments = []
    reading.regions.append(body)
    if terminator:
        _terminate(body, parser.ctx.get_optional_op(terminator) or kept_class(terminator))


def _terminate(body: Region, terminator: type[Operation]) -> None:
    if not body.blocks:
        body.add_block(Block())
    if not isinstance(body.blocks[-1].last_op, terminator):
        body.blocks[-1].add_op(terminator.create())


def block(reading: Reading) -> None:
    """A region that has a block even if it is empty."""
    region(reading)
    if not reading.regions[-1].blocks:
        reading.regions[-1].add_block(Block())


def else_region(reading: Reading, terminator: str) -> None:
    if reading.parser.parse_optional_keyword("else"):
        region(reading, terminator)
    else:
        reading.regions.append(Region())


def cases(reading: Reading, terminator: str) -> None:
    """`case 1 {…} case 2 {…} default {…}`. The default is the first region."""
    numbers = []
    while reading.parser.parse_optional_keyword("case"):
        numbers.append(reading.parser.parse_integer())
        region(reading, terminator)
    reading.parser.parse_keyword("default")
    region(reading, terminator)
    reading.regions.insert(0, reading.regions.pop())
    reading.properties["cases"] = DenseArrayBase.from_list(i64, numbers)


def _parameters(reading: Reading, property_name: str) -> Sequence[Attribute]:
    """`(%a: T {attributes}, …)`. They are added to the arguments of the region, and their types given."""
    parser = reading.parser

    def parameter() -> tuple[Parser.Argument, DictionaryAttr]:
        argument, attributes = parser.parse_argument(), parser.parse_optional_attr_dict()
        argument.location = parser.parse_optional_location()
        return argument, DictionaryAttr(attributes)

    listed = parser.parse_comma_separated_list(_PARENTHESES, parameter)
    reading.arguments += [argument for argument, _ in listed]
    if any(attributes.data for _, attributes in listed):
        reading.properties[property_name] = ArrayAttr(attributes for _, attributes in listed)
    return [argument.type for argument, _ in listed]


def gpu_signature(reading: Reading) -> None:
    """All of a `gpu.func` between its name and its attributes."""
    parser = reading.parser
    inputs = _parameters(reading, "arg_attrs")
    result_types(reading, "outputs")
    reading.properties["function_type"] = FunctionType.from_lists(inputs, reading.types_of("outputs"))
    shared = _parameters(reading, "workgroup_attrib_attrs") if parser.parse_optional_keyword("workgroup") else ()
    reading.attributes["workgroup_attributions"] = IntegerAttr(len(shared), i64)
    if parser.parse_optional_keyword("private"):
        _parameters(reading, "private_attrib_attrs")
    if parser.parse_optional_keyword("kernel"):
        reading.attributes["gpu.kernel"] = UnitAttr()
    reading.attributes["sym_name"] = reading.properties.pop("sym_name")


def initial_value(reading: Reading) -> None:
    """What follows the `=` of a `memref.global`. Its type is the global's, as a tensor."""
    parser, t = reading.parser, reading.properties["type"]
    if parser.parse_optional_keyword("uninitialized"):
        reading.properties["initial_value"] = UnitAttr()
    elif isinstance(t, ShapedType):
        tensor = "x".join([*map(str, t.get_shape()), str(getattr(t, "element_type", ""))])
        reading.properties["initial_value"] = reading.parser.attribute_from(f"{parser.parse_term()} : tensor<{tensor}>")
