"""xDSL's own interpreter runs our operations."""

import struct

import pytest
from support.kernels import ROOT
from xdsl.interpreter import Interpreter
from xdsl.interpreters.func import FuncFunctions
from xdsl.interpreters.scf import ScfFunctions

import rocroller_dialect as rr
from rocroller_dialect.ops.interpreter import RrexprFunctions


def interpreter(module, **given):
    result = Interpreter(module)
    for functions in (FuncFunctions(), ScfFunctions(), RrexprFunctions(**given)):
        result.register_implementations(functions)
    return result


def call(signature, body, *args, **given):
    return interpreter(rr.parse(f"func.func @f{signature} {{\n{body}\n}}"), **given).call_op("f", args)


def test_a_loop_with_a_branch():
    body = """
      %one = rrexpr.constant 1 : ui8
      %step = rrexpr.command_arg "step" : ui8
      %sum = rrexpr.for %i = %one to %n step %step iter_args(%total = %x) -> (f16) : ui8 {
        %low = rrexpr.and %i, %one : ui8
        %odd = rrexpr.convert %low : ui8 to i1
        %next = scf.if %odd -> (f16) {
          %term = rrexpr.convert %i : ui8 to f16
          %more = rrexpr.add %total, %term : f16
          scf.yield %more : f16
        } else {
          scf.yield %total : f16
        }
        rrexpr.yield %next : f16
      }
      func.return %sum : f16"""
    assert call("(%n: ui8, %x: f16) -> f16", body, 255, 0.5, command_args={"step": 101}) == (0.5 + 1 + 203,)


def test_an_undefined_value_spreads_but_for_the_side_that_a_select_drops():
    body = """
      %q = rrexpr.div %a, %b : si32
      %r = rrexpr.select %c, %q, %a : si32
      func.return %q, %r : si32, si32"""
    signature = "(%a: si32, %b: si32, %c: i1) -> (si32, si32)"
    assert call(signature, body, -7, 2, True) == (-3, -3)
    assert call(signature, body, -7, 0, False) == (None, -7)


def test_the_bits_of_a_nan_survive():
    body = """
      %v = rrexpr.reinterpret %a : ui32 to vector<2xf16>
      %b = rrexpr.reinterpret %v : vector<2xf16> to ui32
      func.return %b : ui32"""
    assert call("(%a: ui32) -> ui32", body, 0x7C01_FE55) == (0x7C01_FE55,)


def test_atomics():
    body = """
      %zero = rrexpr.constant 0 : ui32
      %first = rrexpr.atomic sub, %a, %p[%zero] : !rrexpr.ptr<si32>, ui32
      %missed = rrexpr.compare_and_swap %first, %a, %p[%zero] : !rrexpr.ptr<si32>, ui32
      %taken = rrexpr.compare_and_swap %missed, %a, %p[%zero] : !rrexpr.ptr<si32>, ui32
      func.return %first, %missed, %taken : si32, si32, si32"""
    memory = bytearray(struct.pack("<2i", 0, 3))
    assert call("(%p: !rrexpr.ptr<si32>, %a: si32) -> (si32, si32, si32)", body, 4, 5, memory=memory) == (3, -2, -2)
    assert struct.unpack("<2i", memory) == (0, 5)


def test_a_kernel_runs_one_work_item_at_a_time():
    module = rr.parse((ROOT / "examples/transpose.mlir").read_text())
    memory = bytearray(struct.pack("<12f", *range(6), *[0] * 6))
    args = {"src": 0, "dst": 24, "rows": 2, "cols": 3}
    for item in range(8):
        interpreter(module, command_args=args, workitem_id=(item, 0, 0), memory=memory).run_op("transpose")
    assert struct.unpack("<12f", memory)[6:] == (0, 3, 1, 4, 2, 5)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rrexpr.wave_reduce add, %a : ui32", "use rr.evaluate or rr.run"),
        ('rrexpr.command_arg "n" : ui32', "'n' has no value"),
    ],
)
def test_refusals(line, message):
    with pytest.raises(rr.Error, match=message):
        call("(%a: ui32)", f"{line}\nfunc.return", 1)
