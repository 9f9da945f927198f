"""The inputs on which rocRoller's own rules change a result, through the pass concerned and through the compiler.

Per-lane inputs are loaded from memory, so that nothing can be folded away.
"""

import math
from typing import NamedTuple

import numpy as np
import pytest
from support.kernels import check, evaluated
from support.passes import argument, run_passes
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region

from rocroller_dialect.core.datatypes import F32, SI32, SI64, UI16, UI32, UI64, VOID, Type, pointer
from rocroller_dialect.graph.body import Body
from rocroller_dialect.graph.expr import TRUE, concatenate, constant, node, number, select
from rocroller_dialect.graph.scopes import START
from rocroller_dialect.graph.write import operations
from rocroller_dialect.ops import KernelOp

DTYPES = {F32: np.float32, SI32: np.int32, SI64: np.int64, UI16: np.uint16, UI32: np.uint32, UI64: np.uint64}
MIN = -(2**31)


class Launch(NamedTuple):
    """An input that is a command argument."""

    type: Type
    value: float


def combine(source, into, source_offset, offset, width):
    return node("bitfield_combine", into.type, (source, into), (source_offset, offset, width))


def shl_add(a, n, b):
    return node("shl_add", a.type, (a, constant(n, UI32), b))


def add_shl(a, b, n):
    return node("add_shl", a.type, (a, b, constant(n, UI32)))


NEAR_ONE = (F32, 1 + 2**-12)
WIDE = (UI64, 2**32)

# fmt: off
EXAMPLES = {
    "rr-simplify": {
        "long shift": (lambda x: x << 33, [(SI32, 1)], 2),
        "long right shift": (lambda x: x.shift("lshr", 65), [(UI64, 4)], 2),
        "extract through a change of sign": (lambda x: x.extract(0, 16, UI32).extract(0, 8), [(SI32, -1)], 255),
        "extract from a signed operand": (
            lambda x, y: concatenate([x, y], UI64).extract(0, 8, UI32), [(SI32, -1), (SI32, 0)], 255),
        "extract from several operands": (
            lambda x, y: concatenate([x, x, y], SI64).extract(8, 16, UI32), [(UI16, 0xFFFF), (UI32, 0)], 2**32 - 1),
        "infinity times zero": (lambda x: x * 0, [(F32, math.inf)], math.nan),
        "negative times zero": (lambda x: x * 0, [(F32, -1)], -0.0),
        "negative zero plus zero": (lambda x: x + 0, [(F32, -0.0)], 0.0),
        "a covered field": (
            lambda x, y: combine(y, combine(x.like(0), x, 0, 0, 8), 0, 0, 8), [(UI32, 0xFFFF), (UI32, 1)], 0xFF01),
    },
    "rr-fuse-associative": {
        "float sum": (lambda x: (x + number(1e8, F32)) + number(-1e8, F32), [(F32, 1)], 0.0),
        "float product": (lambda x: x * number(2.0**100, F32) * number(2.0**-100, F32), [(F32, 2.0**100)], math.inf),
        "signed shifts past the width": (lambda x: x >> 20 >> 20, [(SI32, 2**30)], 0),
        "across a widening": (lambda x: (x + 1).convert(UI64) + 1, [(UI32, 2**32 - 1)], 1),
    },
    "rr-fuse-associative,rr-fuse-ternary": {
        "left shifts past the width": (lambda x, y: (x << 20 << 20) + y, [(SI32, 1), (SI32, 0)], 0),
    },
    "rr-fuse-associative,rr-combine-shifts": {
        "out and back": (lambda x: x << 20 << 20 >> 20 >> 20, [(UI32, 2**32 - 1)], 0),
    },
    "rr-combine-shifts": {
        "sign extension": (lambda x: x << 4 >> 4, [(SI32, 2**27)], -(2**27)),
        "a narrow mask": (lambda x: x << 4 >> 4, [(UI16, 65535)], 4095),
    },
    "rr-fuse-ternary": {
        "contraction": (lambda x, y, z: x * y + z, [NEAR_ONE, NEAR_ONE, (F32, -(1 + 2**-11))], 0.0),
    },
    "rr-fast-division": {
        "quotient by the largest": (lambda x: x / (2**32 - 1), [(UI32, 5)], 0),
        "remainder by the largest": (lambda x: x % (2**32 - 1), [(UI32, 5)], 5),
        "the least by itself": (lambda x: x / MIN, [(SI32, MIN)], 1),
        "a launch-time one": (lambda x, d: x / d, [(UI32, 10), Launch(UI32, 1)], 10),
        "si32 by ui32": (lambda x: x.convert(UI32) / 8, [(SI32, -8)], 536870911),
        "si64 by ui32": (lambda x: x / constant(8, UI32).convert(SI64), [(SI64, -1)], 0),
        "si64 by si32": (lambda x: x / constant(8, SI32).convert(SI64), [(SI64, -8)], -1),
        "ui32 by a launch-time si32": (
            lambda x, d: x / d.convert(UI32), [(UI32, 2**32 - 2), Launch(SI32, 2)], 2**31 - 1),
    },
    "rr-convert-propagation": {
        "shift by 32": (lambda x: (x << 32).convert(UI32), [(UI64, 1)], 0),
        "shift by an unknown 32": (lambda x, n: (x << n).convert(UI32), [(UI64, 1), (UI32, 32)], 0),
        "shl_add by 32": (lambda x, y: shl_add(x, 32, y).convert(UI32), [(UI64, 1), (UI64, 7)], 7),
        "add_shl by 32": (lambda x, y: add_shl(x, y, 32).convert(UI32), [(UI64, 1), (UI64, 7)], 0),
        "from a float": (lambda x: x.convert(SI64).convert(SI32), [(F32, 2.0**32)], 0),
        "high product": (lambda x, y: x.apply("mul_hi", y).convert(UI32), [WIDE, WIDE], 1),
        "comparison": (lambda x: x.compare("lt", 1).convert(UI64).convert(UI32), [WIDE], 0),
        "minimum": (lambda x: x.apply("min", 5).convert(UI32), [WIDE], 5),
        "field": (lambda x: x.extract(32, 8).convert(UI32), [WIDE], 1),
        "quotient": (lambda x: (x / 4).convert(UI32), [WIDE], 2**30),
        "right shift": (lambda x: (x >> 4).convert(UI32), [WIDE], 2**28),
    },
    "rr-launch-time-sub-expressions{threshold=1}": {
        "guarded division": (
            lambda x, n, d: x + select(d.compare("ne", 0), n / d, 0), [(UI32, 3), Launch(UI32, 9), Launch(UI32, 0)], 3),
        "both zeros": (
            lambda x, a: (x / (a * 0)) - (x / (a * number(-0.0, F32))), [(F32, 1), Launch(F32, 1)], math.inf),
        "one rounding on the host": (
            lambda x, a, c: x * a.apply("mul_add", a, c),
            [(F32, 1), Launch(*NEAR_ONE), Launch(F32, -(1 + 2**-11))], 2.0**-24),
    },
    "rr-split-bitfield-combine": {
        "a signed source": (lambda x, y: combine(x, y, 16, 0, 32), [(SI64, 2**31), (UI32, 0)], 0x8000),
    },
    "rr-lower-bitfield-combine": {
        "a narrow source": (lambda x, y: combine(x, y, 0, 16, 8), [(UI16, 255), (UI32, 0)], 0xFF0000),
    },
    "rr-lower-exponential": {
        "at 1": (lambda x: x.apply("exp"), [(F32, 1)], pytest.approx(math.e, rel=6 * 2**-23)),
        "at 80": (lambda x: x.apply("exp"), [(F32, 80)], pytest.approx(math.exp(80), rel=164 * 2**-23)),
    },
}
# fmt: on

CASES = [
    pytest.param(pipeline, *example, id=f"{pipeline.split(',')[-1]}: {name}")
    for pipeline, examples in EXAMPLES.items()
    for name, example in examples.items()
]


def build(function, inputs):
    """A kernel that stores the function of its inputs in `out`, and the arguments that give it these."""
    lane, operands, arguments = node("workitem_id", UI32, (), ("x", 2)), [], {}
    for name, given in zip("abc", inputs):
        t, value = given
        if isinstance(given, Launch):
            operands.append(argument(name, t))
            arguments[name] = value
        else:
            operands.append(node("load", t, (argument(name, pointer(t)), lane, TRUE, constant(0, t)), (False, START)))
            arguments[name] = np.full(2, value, DTYPES[t])
    result = function(*operands)
    store = node("store", VOID, (result, argument("out", pointer(result.type)), lane, TRUE), (False, START))
    kernel = KernelOp.of("k", (2, 1, 1), body=Region(Block(list(operations(Body([store]))))))
    return str(ModuleOp([kernel])), arguments | {"out": np.full(2, 99, DTYPES[result.type])}


def assert_holds(buffers, expected):
    for value in buffers["out"].tolist():
        assert repr(value) == repr(expected) if isinstance(expected, float) else value == expected


@pytest.mark.parametrize(("pipeline", "function", "inputs", "expected"), CASES)
def test_through_its_own_pass(pipeline, function, inputs, expected):
    text, arguments = build(function, inputs)
    assert_holds(evaluated(run_passes(text, pipeline), **arguments), expected)


@pytest.mark.parametrize(("pipeline", "function", "inputs", "expected"), CASES)
def test_through_the_compiler(pipeline, function, inputs, expected):
    text, arguments = build(function, inputs)
    assert_holds(check(text, **arguments), expected)
