"""rocRoller's YAML comes in with the values that rocRoller gives it."""

import itertools
import math
import operator
import random

import pytest

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import F32, UI32, vector
from rocroller_dialect.formats.rocroller import document
from rocroller_dialect.formats.rocroller.importer import import_yaml


def literal(value, t="Int32"):
    return f"{{type: LiteralValue.{t}, dataType: {t}, value: {value}}}"


def argument(name, t="Int32", pointer="Value"):
    variable = f"{{dataType: {t}, pointerType: {pointer}}}"
    return (
        f"{{type: CommandArgument, size: 4, offset: 0, name: {name}, variableType: {variable}, direction: read_only}}"
    )


def op(kind, *operands, **keys):
    names = (("arg",), ("lhs", "rhs"), ("lhs", "r1hs", "r2hs"))[len(operands) - 1]
    return f"{{type: '{kind}', {', '.join(f'{k}: {v}' for k, v in (*zip(names, operands), *keys.items()))}}}"


def result(text, name="expression", **arguments):
    module = rr.parse(str(import_yaml(text, "in.yaml")))
    function = next(op for op in module.ops if op.sym_name.data == name)
    return rr.evaluate(module, name, command_args=arguments)[0], str(function.function_type.outputs.data[0])


X, U, BYTE, POINTER = (
    argument("x"),
    argument("u", "UInt32"),
    argument("b", "Int8"),
    argument("p", "Float", "PointerGlobal"),
)
ARGUMENTS = {"x": -4, "u": 33, "b": -128, "p": 0x1000}
RAW = literal("{value: 1069547520}", "Raw32")
BUFFER = "{type: LiteralValue.Buffer, dataType: Buffer, value: {desc0: 1, desc1: 2, desc2: 3, desc3: 4}}"

CASES = [
    (op("Add", X, U), 29, "ui32"),
    (op("Divide", X, literal(2, "UInt32")), 2**31 - 2, "ui32"),
    (op("Add", literal(-1, "Int64"), literal(2**32 - 1, "UInt32")), 2**32 - 2, "si64"),
    (op("Subtract", literal(0, "UInt64"), X), 4, "ui64"),
    (op("Multiply", literal("true", "Bool"), X), -4, "si32"),
    (op("Modulo", X, literal(3)), -1, "si32"),
    (op("MultiplyHigh", X, U), 32, "ui32"),
    (op("Add", RAW, literal(1, "Float")), 2.5, "f32"),
    (op("Add", literal("1e+2", "Half"), literal(0.25, "Double")), 100.25, "f64"),
    (op("Negate", literal("-.inf", "Float")), math.inf, "f32"),
    (literal("010"), 10, "si32"),
    (op("LessThan", X, U), False, "i1"),
    (op("LogicalAnd", X, op("LogicalNot", literal(0))), True, "i1"),
    (op("Conditional", literal(2), X, literal(9)), -4, "si32"),
    (op("MultiplyAdd", X, U, literal(1, "Int64")), (2**32 - 4) * 33 + 1, "si64"),
    (op("AddShiftL", X, literal(5, "Int64"), U), 2**33, "si64"),
    (op("ShiftLAdd", X, literal(2), literal(1)), -15, "si32"),
    (op("ShiftL", X, literal(32)), 0, "si32"),
    (op("LogicalShiftR", X, op("Subtract", literal(1), literal(2))), 0, "si32"),
    (op("ShiftL", X, U), -8, "si32"),
    (op("LogicalShiftR", BYTE, literal(9)), 0, "si8"),
    (op("LogicalShiftR", BYTE, U), 64, "si8"),
    (op("ArithmeticShiftR", BYTE, literal(9)), -1, "si8"),
    (op("ArithmeticShiftR", literal("{value: 4294967295}", "Raw32"), literal(28)), 15, "i32"),
    (op("BitFieldExtract", literal(-4), dataType="UInt32", offset=2, width=4), 2**32 - 1, "ui32"),
    (op("BitFieldExtract", X, dataType="UInt32", offset=2, width=4), 15, "ui32"),
    (op("BitFieldExtract", U, dataType="Int32", offset=2, width=4), -8, "si32"),
    (op("BitFieldExtract", literal(0x3C00 << 16), dataType="Half", offset=16, width=16), 1.0, "f16"),
    (op("BitFieldExtract", literal(0x70, "UInt32"), dataType="FP4", offset=4, width=4), 6.0, "f4E2M1FN"),
    (op("BitfieldCombine", X, U, srcOffset=2, dstOffset=8, width=2, srcIsZero="false"), 33 + 0x300, "ui32"),
    (op("BitfieldCombine", X, U, srcOffset=0, dstOffset=0, width=0), 33, "ui32"),
    (op("BitfieldCombine", U, BUFFER, srcOffset=0, dstOffset=64, width=8), [1, 2, 33, 4], "vector<4xi32>"),
    (
        f"{{type: Concatenate, operands: [{BYTE}, {U}], dataType: {{dataType: UInt64, pointerType: Value}}}}",
        33 << 32 | 128,
        "ui64",
    ),
    (op("Reinterpret", RAW, dataType="Float"), 1.5, "f32"),
    (op("Convert", X, dataType="Double"), -4.0, "f64"),
    (op("Convert_Half", X), -4.0, "f16"),
    (op("Convert<DataType::Half>", X), -4.0, "f16"),
    (op("SRConvert<DataType::FP8>", literal(1.12, "Float"), literal(0, "UInt32")), 1.0, "f8E4M3FN"),
    (op("SRConvert_BF8", literal(1.01, "Float"), literal(2**32 - 1, "UInt32")), 1.25, "f8E5M2"),
    (op("Add", X, POINTER), 0x1000 - 16, "!rrexpr.ptr<f32>"),
    (op("Subtract", op("Add", POINTER, U), POINTER), 33, "si64"),
    (op("GreaterThan", op("Add", POINTER, U), POINTER), True, "i1"),
    (op("MagicMultiple", literal(7, "UInt32")), 613566757, "ui32"),
    (op("MagicShiftAndSign", literal(-5)), 194, "ui32"),
    (op("MagicShifts", literal(-70)), 6, "si32"),
    (op("MagicSign", X), -1, "si32"),
    (op("RandomNumber", literal(2**31, "UInt32")), 197, "ui32"),
    (op("Exponential2", op("ToScalar", literal(3, "Float"))), 8.0, "f32"),
    ("{type: Register Value, literalValue: {dataType: Int64, value: 5}}", 5, "si64"),
    ("type: Literal Value\ndataType: UInt32\nvalue: 5\nunknown: [1]", 5, "ui32"),
]


@pytest.mark.parametrize(("text", "value", "t"), CASES, ids=range(len(CASES)))
def test_values(text, value, t):
    assert result(text, **ARGUMENTS) == (value, t)


TILES = op("Divide", op("Add", argument("rows", "Int64"), literal(63, "UInt32")), literal(64, "UInt32"))
INT64 = "{dataType: Int64, pointerType: Value}"
TILES_ARGUMENT = f"{{type: Kernel Argument, name: tiles, variableType: {INT64}, expression: {TILES}}}"
ASSEMBLY = f"""\
\t.text
gemm:  // {{ not: YAML
\ts_endpgm
\t.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: gemm
    .kernel_graph: {{nodes: [{{type: WaveTile}}, {{type: Unknown}}]}}
    .workitem_count:
      - {op("Multiply", TILES_ARGUMENT, literal(256))}
      - {literal(1)}
      - {{is-null: true}}
    .args:
      - {{.name: tiles, .size: 8, .offset: 0, .expression: {TILES}, .variableType: {INT64}}}
      - {{.name: "no", .size: 8, .offset: 8, .expression: {{is-null: true}}, .variableType: {INT64}}}
      - {{.name: данные, .size: 8, .offset: 16, .value_kind: global_buffer}}
      - {{.size: 8, .offset: 24, .value_kind: hidden_global_offset_x}}
...
\t.end_amdgpu_metadata
"""


def test_the_metadata_of_an_assembly_file():
    names = [op.sym_name.data for op in import_yaml(ASSEMBLY, "gemm.s").ops]
    assert names == ["workitem_count_x", "workitem_count_y", "tiles", "no", "данные"]
    assert result(ASSEMBLY, "workitem_count_x", rows=65) == (512, "si64")
    assert result(ASSEMBLY, "no", no=7) == (7, "si64")
    assert result(ASSEMBLY, "данные", данные=64) == (64, "!rrexpr.ptr<ui8>")


def test_the_functions_of_several_kernels_are_told_apart():
    module = import_yaml(ASSEMBLY + ASSEMBLY.replace("gemm", "other"), "gemm.s")
    assert {"gemm.tiles", "other.tiles"} <= {op.sym_name.data for op in module.ops}


def test_options_give_what_the_file_does_not_say():
    tag = "{type: DataFlowTag, tag: 3, regType: VGPR, varType: {dataType: Invalid, pointerType: Value}}"
    text = op("Convert", op("Add", tag, "{type: PositionalArgument, slot: 1}"), dataType="FP8")
    printed = str(import_yaml(text, "in.yaml", fnuz=True, open_type=UI32))
    assert all(part in printed for part in ("dataflow_tag 3 : ui32", "positional_arg 1 : ui32", "to f8E4M3FNUZ"))


def test_aliases_are_not_expanded():
    steps = [f"  - &e{n + 1} {op('Add', f'*e{n} ', f'*e{n} ')}" for n in range(3000)]
    text = "\n".join(["steps:", f"  - &e0 {argument('n', 'UInt64')}", *steps, "type: Add", "lhs: *e60", "rhs: *e3000"])
    assert result(text, n=3) == (3 << 60, "ui64")


def test_nesting_up_to_the_limit():
    def nested(depth):
        return "{type: Negate, arg: " * depth + literal(5) + "}" * depth

    assert result(nested(document.DEEPEST_NESTING - 1)) == (-5, "si32")
    with pytest.raises(rr.Error, match="nested more than") as caught:
        import_yaml(nested(100_000), "in.yaml")
    assert len(str(caught.value)) < 1500


@pytest.mark.parametrize("limit", ["document.MOST_ALIASES", "document.MOST_NODES", "importer.MOST_OPERATIONS"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(f"rocroller_dialect.formats.rocroller.{limit}", 1)
    with pytest.raises(rr.Error, match="more than 1 "):
        import_yaml(op("Conditional", f"&x {X}", "*x ", "*x "), "in.yaml")


def test_damaged_files_give_errors_and_nothing_else():
    rng, refused = random.Random(3), 0
    texts = [ASSEMBLY, *(text for text, _, _ in CASES)]
    words = sorted({word for text in texts for word in text.replace(",", " ").replace("}", " ").split(" ")})
    for _ in range(1500):
        pieces = rng.choice(texts).replace(",", " ,").replace("}", " }").split(" ")
        pieces[rng.randrange(len(pieces))] = rng.choice([*words, "[]", "{}", "0", "-1", "9" * 50, "~"])
        try:
            rr.parse(str(import_yaml(" ".join(pieces), "in.yaml")))
        except rr.Error:
            refused += 1
    assert 500 < refused < 1500


@pytest.mark.parametrize(
    ("kind", "compare"), [("LessThan", operator.lt), ("GreaterThanEqual", operator.ge), ("GreaterThan", operator.gt)]
)
def test_false_is_less_than_true(kind, compare):
    text = op(kind, op("LessThan", X, literal(0)), op("LessThan", U, literal(1, "UInt32")))
    for x, u in itertools.product((-1, 0), (0, 1)):
        assert result(text, x=x, u=u) == (compare(x < 0, u < 1), "i1")


@pytest.mark.parametrize("open_type", [F32, vector(2, F32)], ids=str)
def test_a_conversion_packs_the_values_of_a_tag(open_type):
    tag = "{type: DataFlowTag, tag: 9, regType: VGPR, varType: {dataType: None, pointerType: Value}}"
    module = import_yaml(op("Convert", op("Add", tag, tag), dataType="Halfx2"), "in.yaml", open_type=open_type)
    assert rr.evaluate(module, "expression", bindings={"dataflow_tag 9": [1.5, -1024.25]}) == [[3.0, -2048.0]]


def test_a_list_gives_a_function_for_each_entry():
    text = f"- {op('Add', X, literal(4))}\n- {literal(3)}\n"
    assert [result(text, f"entry_{n}.expression", **args)[0] for n, args in enumerate([{"x": 1}, {}])] == [5, 3]


GRAPH = f"""{{control: {{nextIndex: 9, incidence: [{{src: 1, dst: 2, edgeOrder: 0}}], elements: [
    {{id: 1, type: Node.ForLoopOp, loopName: K, condition: {op("LessThan", X, literal(4))}}},
    {{id: 2, type: Node.Barrier, varType: {{dataType: Half, pointerType: Value}}}}]}},
  coordinates: {{elements: [{{id: 1, type: Edge.Split, stride: {{is-null: true}}, sizes: [7, 8],
    strides: [{literal(5)}, {literal(6)}]}}]}}, mapper: {{connections: []}}}}"""
IN_GRAPH = ["control_1_condition", "coordinates_1_strides_0", "coordinates_1_strides_1"]


def test_a_kernel_graph_gives_a_function_for_each_expression():
    assert [each.sym_name.data for each in import_yaml(GRAPH, "in.yaml").ops] == IN_GRAPH
    assert result(GRAPH, IN_GRAPH[0], x=3) == (True, "i1") and result(GRAPH, IN_GRAPH[2]) == (6, "si32")


@pytest.mark.parametrize("with_graphs", [False, True])
def test_the_graph_in_a_kernels_metadata_is_read_if_asked(with_graphs):
    module = import_yaml(f"{{.args: [{{.name: n, .size: 4}}], .kernel_graph: {GRAPH}}}", "k", with_graphs=with_graphs)
    assert [each.sym_name.data for each in module.ops] == ["n", *IN_GRAPH * with_graphs]
