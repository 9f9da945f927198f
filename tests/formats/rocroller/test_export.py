"""Export and then import keeps the meaning."""

import random

import pytest
import yaml
from support.expressions import assert_refines
from support.functions import function_of
from support.operations import Operation, operations
from support.passes import results, run_passes
from xdsl.dialects.builtin import ModuleOp

import rocroller_dialect as rr
from rocroller_dialect.core.datatypes import (
    BUFFER,
    F16,
    F32,
    F64,
    FP4,
    FP8,
    I1,
    I32,
    SI8,
    SI32,
    SI64,
    UI16,
    UI32,
    UI64,
    pointer,
    vector,
)
from rocroller_dialect.formats.rocroller.exporter import export_yaml
from rocroller_dialect.formats.rocroller.importer import import_yaml
from rocroller_dialect.graph.expr import constant, node


def argument(name, t):
    return node("command_arg", t, (), (name, None, 1, False))


def expressions():
    found = [
        operation
        for t in (SI8, UI16, SI32, UI32, SI64)
        for operation in operations(t)
        if operation.attrs != (1, 30, 63)
    ]
    found += [Operation(op, F32, (F32, F32)) for op in ("add", "div", "min", "max")]
    found += [Operation(op, F64, (F64,)) for op in ("abs", "neg", "rcp", "exp")]
    found += [Operation(op, I1, (I1, I1)) for op in ("and", "or", "xor")]
    found += [
        Operation("element", FP4, (vector(8, FP4),), (5,)),
        Operation("element", I32, (BUFFER,), (2,)),
        Operation("bitfield_extract", SI32, (BUFFER,), (60, 9)),
        Operation("bitfield_extract", F32, (SI32,), (3, 9)),
        Operation("reinterpret", pointer(F16), (UI64,)),
        Operation("sr_convert", FP8, (F32, UI32)),
    ]
    for op, t, types, attrs in found:
        lacking = op.startswith(("magic", "concatenate")) and types[0].bits < 32
        if not lacking and (t.bits <= 64 or t is BUFFER):
            yield node(op, t, tuple(argument(f"a{index}", s) for index, s in enumerate(types)), attrs)
    rng = random.Random(4)
    for t in (I1, I32, SI8, UI64, F16, F32, F64, FP8, BUFFER, vector(2, F16)):
        yield from (constant(bits, t) for bits in (-1, t.mask // 2 + 1, 1, rng.getrandbits(t.bits)))
    yield argument("a", SI32) << 33


def test_every_operation_comes_back():
    roots = list(expressions())
    module = ModuleOp([function_of(f"f{index}", root)[0] for index, root in enumerate(roots)])
    back = {op.sym_name.data: op for op in import_yaml(export_yaml(module), "out.yaml").ops}
    for index, root in enumerate(roots):
        function = back[f"f{index}"]
        assert_refines([root], results(function, f"f{index}"), trials=12, context=function)


@pytest.mark.parametrize("name", ["true", "12", "a: b", "x\n- y # z", "null", "行", "*a"])
def test_a_name_stays_a_name(name):
    text = export_yaml(ModuleOp([function_of("f", argument(name, SI32))[0]]))
    assert yaml.safe_load(text)["name"] == name
    assert rr.evaluate(import_yaml(text, "out.yaml"), "expression", command_args={name: 3}) == [3]


def test_a_shared_value_is_written_once_only_if_asked(monkeypatch):
    monkeypatch.setattr("rocroller_dialect.formats.rocroller.exporter.MOST_WRITTEN", 1000)
    value = argument("n", UI64)
    for _ in range(60):
        value += value
    module = ModuleOp([function_of("f", value)[0]])
    with pytest.raises(rr.Error, match="aliases=true"):
        export_yaml(module)
    back = import_yaml(export_yaml(module, aliases=True), "out.yaml")
    assert rr.evaluate(back, "expression", command_args={"n": 3}) == [3 << 60]


KERNEL = """
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  %one = rrexpr.constant 1 : ui32
  rrexpr.workgroups %n, %one, %one : ui32
  %i = rrexpr.workitem_id x : ui32
  %q = rrexpr.div %i, %n : ui32
  rrexpr.store %q, %out[%i] : !rrexpr.ptr<ui32>, ui32
}"""


def test_a_compiled_kernels_metadata_describes_the_bytes_that_pack_gives():
    text = export_yaml(run_passes(KERNEL, "rr-compile{target=gfx942}"))
    arguments, back = {"out": 0x7F00_0000, "n": 7}, import_yaml(text, "out.yaml")
    packed = rr.compile(KERNEL, target="gfx942").kernels["k"].pack(arguments)
    entries = yaml.safe_load(text)["amdhsa.kernels"][0][".args"]
    assert len(entries) > 1
    for entry in entries:
        [value] = rr.evaluate(back, entry[".name"], command_args=arguments)
        assert packed[entry[".offset"] :][: entry[".size"]] == (value % 256 ** entry[".size"]).to_bytes(
            entry[".size"], "little"
        )
    assert rr.evaluate(back, "workitem_count_x", command_args=arguments) == [7 * 64]
