"""The conversions from and to `arith`, checked by running the code with `mlir-runner`."""

import math
import random
import re

import pytest
from support.expressions import Generator, edge_value
from support.functions import function_of
from support.mlir import bits_of, mlir_opt, run_functions
from support.operations import Operation, operations
from support.passes import run_passes
from xdsl.dialects.builtin import ModuleOp, UnrealizedConversionCastOp

from rocroller_dialect.core.datatypes import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    SCALARS,
    SI8,
    SI16,
    SI32,
    SI64,
    UI8,
    UI16,
    UI32,
    UI64,
    integer,
    vector,
)
from rocroller_dialect.core.semantics import floats
from rocroller_dialect.formats.mlir.to_arith import RrexprToArith
from rocroller_dialect.graph.evaluate import evaluate
from rocroller_dialect.graph.expr import constant, node, postorder, select
from rocroller_dialect.graph.lift import Lifter
from rocroller_dialect.ops.parsing import new_context, verify

ROWS = 32
SPECIAL = (
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.75,
    127.9,
    255.5,
    -129.0,
    2.0**31,
    -(2.0**31),
    2.0**64,
    math.inf,
    -math.inf,
    math.nan,
)


def sample(rng, t):
    if t.is_vector:
        return t.join([sample(rng, t.inner) for _ in range(t.count)])
    if t.is_float:
        return floats.encode(rng.choice((*SPECIAL, rng.uniform(-9, 9), rng.uniform(-1e5, 1e5))), t)
    return edge_value(rng, t)


def same(a, b, t, signed_zeros=True):
    """Whether two results have the same bits, but for those of a NaN."""
    if not t.scalar.is_float:
        return (a - b) & t.mask == 0
    pairs = [[floats.decode(bits, t.scalar) for bits in pair] for pair in zip(t.split(a), t.split(b))]
    return all(repr(x) == repr(y) or (x == y and not signed_zeros) for x, y in pairs)


def ours(name):
    """Our type for the bits of one of MLIR's."""
    if name.startswith("vector"):
        count, element = re.fullmatch(r"vector<(\d+)x(.*)>", name).groups()
        return vector(int(count), ours(element))
    return SCALARS[name] if "f" in name or name == "i1" else integer(bits_of(name), signed=True)


def divisible(t):
    return lambda a, b: b != 0 and (a, b) != (t.min or 1, -1 if t.min else 1)


def arith_cases():
    """(the operation with its result in %r, input types, output type, which inputs MLIR defines it for)."""
    for t in ("i1", "i8", "i32", "i64", "index"):
        pair, bits = [t, t], bits_of(t)
        for op in ("addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"):
            yield f"%r = arith.{op} %a, %b : {t}", pair, t, None
        for op in ("divsi", "remsi", "divui", "remui", "floordivsi", "ceildivsi", "ceildivui"):
            yield f"%r = arith.{op} %a, %b : {t}", pair, t, divisible(ours(t))
            for d in (8, 7, -3) if bits > 1 else ():
                yield f"%d = arith.constant {d} : {t}\n%r = arith.{op} %a, %d : {t}", [t], t, None
        for op in ("shli", "shrsi", "shrui"):
            yield f"%r = arith.{op} %a, %b : {t}", pair, t, lambda a, b, bits=bits: 0 <= b < bits
        for predicate in ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"):
            yield f"%r = arith.cmpi {predicate}, %a, %b : {t}", pair, "i1", None
        yield f"%r = arith.select %a, %b, %c : {t}", ["i1", t, t], t, None
    for t in ("i8", "i64"):
        yield from ((f"%r = math.{op} %a : {t}", [t], t, None) for op in ("absi", "ctlz"))
        yield from ((f"%l, %r = arith.{op}_extended %a, %b : {t}", [t, t], t, None) for op in ("mului", "mulsi"))
        yield f"%l, %r = arith.addui_extended %a, %b : {t}, i1", [t, t], "i1", None
    casts = [(op, a, b) for a, b in (("i1", "i8"), ("i1", "i32"), ("i16", "i64")) for op in ("extsi", "extui")]
    casts += [("trunci", "i64", t) for t in ("i1", "i8", "i32")]
    casts += [
        (op, *ends)
        for op in ("index_cast", "index_castui")
        for t in ("i1", "i32", "i64")
        for ends in ((t, "index"), ("index", t))
    ]
    casts += [(op, t, "f32") for op in ("sitofp", "uitofp") for t in ("i1", "i8", "i64")]
    casts += [("extf", "f32", "f64"), ("truncf", "f64", "f32"), ("bitcast", "f32", "i32"), ("bitcast", "i64", "f64")]
    yield from ((f"%r = arith.{op} %a : {a} to {b}", [a], b, None) for op, a, b in casts)
    yield "%r = arith.fptosi %a : f32 to i8", ["f32"], "i8", lambda a: -129 < floats.decode(a, F32) < 128
    yield "%r = arith.fptoui %a : f32 to i32", ["f32"], "i32", lambda a: -1 < floats.decode(a, F32) < 2**32
    for op in ("addf", "subf", "mulf", "divf", "minimumf", "maximumf", "minnumf", "maxnumf"):
        yield f"%r = arith.{op} %a, %b : f32", ["f32", "f32"], "f32", None
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split():  # noqa: SIM905
        yield f"%r = arith.cmpf {predicate}, %a, %b : f64", ["f64", "f64"], "i1", None
    yield from (
        (f"%r = {op} %a : f64", ["f64"], "f64", None) for op in ("arith.negf", "math.absf", "math.trunc", "math.sqrt")
    )
    yield "%r = math.fma %a, %b, %c : f32", ["f32"] * 3, "f32", None
    yield "%r = math.copysign %a, %b : f32", ["f32"] * 2, "f32", None
    for op, t in (("muli", "vector<4xi16>"), ("maxui", "vector<2xi32>"), ("addf", "vector<2xf32>")):
        yield f"%r = arith.{op} %a, %b : {t}", [t, t], t, None
    yield (
        "%k = arith.constant dense<[3, -5]> : vector<2xi32>\n%r = arith.divsi %a, %k : vector<2xi32>",
        ["vector<2xi32>"],
        "vector<2xi32>",
        None,
    )
    for formula in (
        "d0 floordiv 7",
        "d0 floordiv 8",
        "d0 mod 7",
        "d0 mod 16",
        "d0 ceildiv 7",
        "d0 * 3 - s0 + 5",
        "d0 * s0",
    ):
        yield (
            f"%r = affine.apply affine_map<(d0)[s0] -> ({formula})>(%a)[%b]",
            ["index"] * 2,
            "index",
            lambda a, b: a != -(2**63),
        )
    for formula in ("d0 floordiv s0", "d0 mod s0", "d0 ceildiv s0"):
        yield (
            f"%r = affine.apply affine_map<(d0)[s0] -> ({formula})>(%a)[%b]",
            ["index"] * 2,
            "index",
            lambda a, b: b > 0 and a != -(2**63),
        )
    for op in ("min", "max"):
        yield (
            f"%r = affine.{op} affine_map<(d0)[s0] -> (d0, s0 + 1, 9)>(%a)[%b]",
            ["index"] * 2,
            "index",
            lambda a, b: b != 2**63 - 1,
        )


@pytest.fixture(scope="module")
def upstream():
    """The cases as MLIR prints them, and what MLIR computes."""
    rng, text, calls, cases = random.Random(1), "", [], list(arith_cases())
    for index, (body, inputs, output, is_defined) in enumerate(cases):
        parameters = ", ".join(f"%{name}: {t}" for name, t in zip("abc", inputs))
        text += f"func.func @f{index}({parameters}) -> {output} {{\n{body}\nreturn %r : {output}\n}}\n"
        rows = [[sample(rng, ours(t)) for t in inputs] for _ in range(ROWS * (4 if is_defined else 1))]
        rows += [[row[0]] * 2 for row in rows[:4] if inputs == inputs[:1] * 2]
        rows = [row for row in rows if not is_defined or is_defined(*row)] or None
        calls.append((f"f{index}", inputs, output, rows))
    defined = [(case[0], call) for case, call in zip(cases, calls) if call[3]]
    return text, defined, run_functions(text, [call for _, call in defined])


def assert_agree(cases, expected, results):
    wrong = [
        (body, row, want, got)
        for (body, (_, _, output, rows)), wanted, found in zip(cases, expected, results, strict=True)
        for row, want, got in zip(rows, wanted, found, strict=True)
        if not same(want, got, ours(output), signed_zeros="numf" not in body)
    ]
    assert not wrong[:5]


def test_arith_comes_in_with_the_same_values(upstream):
    text, cases, expected = upstream
    module = run_passes(mlir_opt(text, "--mlir-print-op-generic"), "convert-arith-to-rrexpr")
    assert not re.search(r"arith\.|math\.|affine\.", str(module))
    blocks = {op.sym_name.data: op.body.block for op in module.ops}
    assert_agree(cases, expected, [evaluated(blocks[name], rows) for _, (name, _, _, rows) in cases])


def uncast(value):
    return value.owner.operands[0] if isinstance(value.owner, UnrealizedConversionCastOp) else value


def evaluated(block, rows):
    lifter = Lifter()
    lifter.block(block)
    root = lifter.value(uncast(block.last_op.operands[0]))
    return [
        evaluate([root], lambda leaf, row=row: leaf.type.wrap(row[uncast(leaf.attrs[0]).index]))[root] for row in rows
    ]


def test_arith_is_optimised_and_goes_back(upstream):
    text, cases, expected = upstream
    passes = "convert-arith-to-rrexpr,rr-simplify,rr-fast-division,rr-fast-multiplication,convert-rrexpr-to-arith"
    back = str(run_passes(mlir_opt(text), passes))
    assert "rrexpr" not in back and "unrealized" not in back
    assert_agree(cases, expected, run_functions(back, [call for _, call in cases]))


def float_operations():
    for t in (F16, F32, F64):
        yield from (Operation(op, t, (t, t)) for op in ("add", "sub", "mul", "div", "min", "max"))
        yield from (Operation(op, t, (t,)) for op in ("neg", "abs", "rcp", "trunc"))
        yield from (Operation("cmp", I1, (t, t), (predicate,)) for predicate in ("lt", "le", "gt", "ge", "eq", "ne"))
        for u in (I1, SI8, UI8, SI32, UI32, SI64, UI64):
            yield from (Operation("convert", u, (t,), (False,)), Operation("convert", t, (u,), (False,)))
        yield from (Operation("reinterpret", t, (t.signed,)), Operation("select", t, (I1, t, t)))
    yield from (Operation("convert", u, (t,), (False,)) for t, u in ((F32, F64), (F64, F32), (F16, F32), (BF16, F16)))
    yield from (Operation("mul_add", F32, (F32,) * 3), Operation("bitfield_extract", F32, (SI32,), (3, 9)))
    shorts, pair = vector(4, SI16), vector(2, F32)
    yield from (Operation(op, shorts, (shorts, shorts)) for op in ("add", "min", "div", "mul_hi", "ashr"))
    yield from (Operation("shl", shorts, (shorts, UI8)), Operation("element", SI16, (shorts,), (2,)))
    yield from (Operation("reinterpret", pair, (shorts,)), Operation("concatenate", pair, (F32, UI16, F16)))
    yield from (Operation("convert", vector(2, UI8), (pair,), (False,)), Operation("rcp", pair, (pair,)))


def parameter(index, t):
    return node("positional_arg", t, (), (index,))


def rrexpr_cases():
    for operation in (*(o for t in (SI8, UI32, SI64) for o in operations(t)), *float_operations()):
        op, t, types, attrs = operation
        if t.bits <= 64 and op != "to_scalar" and not (op.startswith("magic") and types[0].bits < 32):
            yield node(op, t, tuple(parameter(*pair) for pair in enumerate(types)), attrs)
    a, b, c = parameter(0, SI32), parameter(1, SI32), parameter(0, F32)
    yield select(b.compare("gt", 0), a / b.assume(1, SI32.max), 7)
    yield select(b.compare("ne", 0), a % b, -1)
    yield from (c * constant(bits, F32) for bits in (0x8000_0000, 0x7F80_0000, 0x7FC0_0001, 1))
    for seed in range(150):
        generator = Generator(seed)
        expr = generator.expression(generator.types[0], 3)
        if all(part.op not in ("to_scalar", "command_arg") for part in postorder([expr])) and expr.args:
            yield expr


def test_rrexpr_goes_out_with_the_same_values_and_never_traps():
    rng, functions, calls, cases = random.Random(2), [], [], []
    for index, root in enumerate(rrexpr_cases()):
        made, leaves = function_of(f"f{index}", root)
        if leaves and all(leaf.type.bits <= 64 for leaf in leaves):
            rows = [[sample(rng, leaf.type) for leaf in leaves] for _ in range(ROWS)]
            rows.append([leaf.type.wrap(-1 if position else leaf.type.min) for position, leaf in enumerate(leaves)])
            functions.append(made)
            calls.append((f"f{index}", [str(leaf.type) for leaf in leaves], str(root.type), rows))
            cases.append((root, leaves, rows))
    module = ModuleOp(functions)
    RrexprToArith().apply(new_context(), module)
    verify(module)
    assert "rrexpr" not in str(module)
    wrong = []
    for (root, leaves, rows), results, made in zip(cases, run_functions(str(module), calls), functions):
        for row, got in zip(rows, results):
            want = evaluate([root], dict(zip(leaves, row)).get)[root]
            if want is not None and not same(want, got, root.type, signed_zeros=root.op not in ("min", "max")):
                wrong.append(f"{row} gave {got}, not {want}, in {made}")
    assert not wrong, wrong[0]
