"""Rewrites in plain code that have no test elsewhere. Each must fire, and is then checked as `rr-equiv` would."""

import pytest

import rocroller_dialect as rr
from rocroller_dialect.amdgpu.lower import float_functions
from rocroller_dialect.graph.lift import Lifter
from rocroller_dialect.graph.write import write_block
from rocroller_dialect.ops.lookup import find_function
from rocroller_dialect.rewrites.engine.driver import RuleSet
from rocroller_dialect.rewrites.engine.rule import Rewrite
from rocroller_dialect.rewrites.optimize import canonical, ranges

REWRITES = {
    thing.name: thing
    for module in (canonical, ranges, float_functions)
    for thing in vars(module).values()
    if isinstance(thing, Rewrite)
}


def compare(name, parameters, t, *lines):
    before = rr.parse(f"func.func @f({parameters}) -> {t} {{\n" + "\n".join(lines) + f"\nfunc.return %r : {t}\n}}")
    after = before.clone()
    block = find_function(after, "f")
    body = Lifter().block(block)
    RuleSet(REWRITES[name])(body)
    write_block(body, block)
    assert str(rr.parse(str(after))) != str(before)
    (comparison,) = rr.check_equivalence(before, after)
    return comparison


@pytest.mark.parametrize(("t", "index"), [("ui8", "si8"), ("f32", "si32"), ("vector<3xsi16>", "ui32"), ("f64", "si64")])
def test_byte_address(t, index):
    types = f"!rrexpr.ptr<{t}>, {index}"
    lines = f"%r = rrexpr.load %p[%i] : {types}", f"rrexpr.store %r, %p[%j] : {types}"
    assert compare("byte-address", f"%p: !rrexpr.ptr<{t}>, %i: {index}, %j: {index}", t, *lines).verdict == "equal"


def test_select_as_else():
    lines = (
        "%v = rrexpr.load %p[%i] if %c else %i : !rrexpr.ptr<si32>, si32",
        "%k = rrexpr.constant -7 : si32",
        "%r = rrexpr.select %c, %v, %k : si32",
    )
    assert compare("select-as-else", "%p: !rrexpr.ptr<si32>, %i: si32, %c: i1", "si32", *lines).verdict == "equal"


@pytest.mark.parametrize(("offset", "width", "t"), [(0, 8, "si8"), (20, 32, "si64"), (31, 64, "ui64"), (97, 31, "i32")])
def test_field_of_buffer(offset, width, t):
    line = f"%r = rrexpr.bitfield_extract %x offset {offset} width {width} : vector<4xi32> to {t}"
    assert compare("field-of-buffer", "%x: vector<4xi32>", t, line).verdict == "equal"


@pytest.mark.parametrize("source", ["si32", "ui64", "vector<4xi32>"])
def test_field_as_float(source):
    line = f"%r = rrexpr.bitfield_extract %x offset 3 width 27 : {source} to f32"
    comparison = compare("field-as-float", f"%x: {source}", "f32", line)
    assert comparison.verdict != "different" and comparison.tested >= 1000


@pytest.mark.parametrize(("low", "high"), [(-16, -9), (64, 71)])
def test_known_constant(low, high):
    lines = (
        f"%a = rrexpr.assume %x in [{low}, {high}] : si8",
        "%k = rrexpr.constant -8 : si8",
        "%r = rrexpr.and %a, %k : si8",
    )
    assert compare("known-constant", "%x: si8", "si8", *lines).verdict == "equal"


@pytest.mark.parametrize("product", ["mul %n, %k", "mul_add %n, %k, %y"])
def test_float_negate_the_constant(product):
    lines = "%n = rrexpr.neg %x : f32", "%k = rrexpr.constant 1.7 : f32", f"%r = rrexpr.{product} : f32"
    comparison = compare("float-negate-the-constant", "%x: f32, %y: f32", "f32", *lines)
    assert comparison.verdict != "different" and comparison.tested >= 1000
