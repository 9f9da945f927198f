"""The operations on arrays give what the scalar meaning gives, bit for bit."""

import random

import numpy as np
import pytest
from support.operations import operations, sample

from rocroller_dialect.checks.evaluator.arrays import to_integers
from rocroller_dialect.checks.evaluator.operations import compute
from rocroller_dialect.checks.evaluator.value import Value
from rocroller_dialect.core.datatypes import (
    BF6,
    BUFFER,
    EIGHT_BIT_FLOATS,
    F16,
    F32,
    F64,
    FLOATS,
    FP4,
    FP6,
    I1,
    I32,
    INTEGERS,
    NARROW_FLOATS,
    SI8,
    SI16,
    UI8,
    UI32,
    UI64,
    pointer,
    vector,
)
from rocroller_dialect.core.semantics import floats, scalar


def values(t, rng, count):
    if t.is_vector:
        return [t.join(values(t.inner, rng, t.count)) for _ in range(count)]
    if not t.is_float:
        return [sample(t, rng) for _ in range(count)]
    form = floats.FORMATS[t]
    edges = [0, 1, form.largest, form.largest + 1, form.nan or 0, 1 << form.fraction_bits]

    def one():
        moderate = floats.encode(rng.uniform(0, 4) * 2 ** rng.randint(-3, 3), t)
        return t.wrap(
            rng.choice([rng.choice(edges), rng.getrandbits(t.bits), moderate]) ^ rng.getrandbits(1) << t.bits - 1
        )

    return [one() for _ in range(count)]


def agree(op, t, types, attrs=(), columns=None):
    rng = random.Random(f"{op} {t} {types} {attrs}")
    columns = columns or [[*values(s, rng, 60), rng.choice([None, 0])] for s in types]
    with np.errstate(all="ignore"):
        result = compute(op, t, [Value.of(column, s) for column, s in zip(columns, types)], attrs)
    undefined = np.broadcast_to(result.undefined[:, 0], len(result.data))
    got = [None if flag else value for value, flag in zip(to_integers(result.data, t), undefined)]
    assert got == [scalar.compute(op, t, row, types, attrs) for row in zip(*columns)], (op, t, types, attrs)


@pytest.mark.parametrize("t", INTEGERS, ids=str)
def test_integer_operations(t):
    for op, result, types, attrs in operations(t):
        if result.bits <= 64:
            agree(op, result, types, attrs)
    for op in ("div", "rem", "mul_hi"):
        agree(op, t, [t, t], columns=[[t.min, t.min, t.max], [t.wrap(-1), t.min, t.max]])


def test_logic_hides_an_undefined_operand():
    for op in ("and", "or", "xor"):
        agree(op, I1, [I1, I1], columns=[[0, 1, None] * 3, [0] * 3 + [1] * 3 + [None] * 3])


@pytest.mark.parametrize("t", FLOATS, ids=str)
def test_float_operations(t):
    for op in ("add", "sub", "mul", "div", "min", "max"):
        agree(op, t, [t, t])
    for op in ("neg", "abs", "trunc", "sqrt", "rcp", "rsqrt", *(("exp", "exp2", "log2") if t is not F64 else ())):
        agree(op, t, [t])
    for predicate in ("lt", "le", "gt", "ge", "eq", "ne"):
        agree("cmp", I1, [t, t], (predicate,))
    agree("mul_add", t, [t] * 3)


@pytest.mark.parametrize("t", FLOATS, ids=str)
def test_mul_add_rounds_once_at_a_tie(t):
    bits = floats.FORMATS[t].fraction_bits
    halfway = [[floats.encode(1 + k * 2.0**-bits, t)] * 2 for k in (1, 3)]
    for a in halfway:
        agree("mul_add", t, [t] * 3, columns=[a, [floats.encode(1.5, t)] * 2, [1, 1 | 1 << t.bits - 1]])


@pytest.mark.parametrize("t", [*FLOATS, *NARROW_FLOATS], ids=str)
def test_conversions(t):
    for other in (*FLOATS, *NARROW_FLOATS, *INTEGERS, I1, I32):
        agree("convert", other, [t], (False,))
        agree("convert", t, [other], (False,))
        agree("convert", t, [other], (True,))
    agree("bitfield_extract", t, [SI16], (3, 4))


@pytest.mark.parametrize("t", [*FLOATS[:3], *NARROW_FLOATS], ids=str)
def test_narrowing_at_and_beside_each_kind_of_tie(t):
    largest = floats.FORMATS[t].largest
    below = [bits for bits in (*range(130), *range(largest - 130, largest)) if 0 <= bits < largest]
    ties = [(floats.decode(bits, t) + floats.decode(bits + 1, t)) / 2 for bits in below]
    ties.append(2 * floats.decode(largest, t) - ties[-1])
    near = [floats.encode(sign * tie, F64) + step for tie in ties for sign in (1, -1) for step in (-1, 0, 1)]
    agree("convert", t, [F64], (False,), [near])
    tie = (1 << 63) + (1 << 62 - floats.FORMATS[t].fraction_bits)
    agree("convert", t, [UI64], (False,), [[tie - 1, tie, tie + 1]])


@pytest.mark.parametrize("t", EIGHT_BIT_FLOATS, ids=str)
def test_stochastic_rounding(t):
    rng = random.Random(1)
    numbers = [floats.encode(rng.uniform(-2, 2) * 2 ** rng.randint(-20, 17), F32) for _ in range(500)]
    agree("sr_convert", t, [F32, UI32], columns=[numbers, values(UI32, rng, 500)])
    agree("sr_convert", t, [F32, UI32])


def test_vectors_and_moved_bits():
    halves, shorts = vector(4, F16), vector(4, SI16)
    agree("add", halves, [halves] * 2)
    agree("div", shorts, [shorts] * 2)
    agree("shl", shorts, [shorts, UI32])
    agree("ashr", shorts, [shorts, vector(4, UI8)])
    agree("convert", vector(4, FP6), [halves], (False,))
    agree("select", halves, [I1, halves, halves])
    agree("select", pointer(F32), [I1, pointer(F32), pointer(F32)])
    agree("element", BF6, [vector(32, BF6)], (17,))
    agree("reinterpret", vector(16, FP6), [vector(3, UI32)])
    agree("reinterpret", vector(8, SI8), [vector(16, FP4)])
    agree("reinterpret", vector(3, FP4), [vector(2, FP6)])
    agree("concatenate", SI16, [FP6, FP4, BF6])
    agree("concatenate", BUFFER, [pointer(F32), SI16, F16, F32])
    agree("bitfield_extract", UI32, [BUFFER], (50, 30))
    agree("bitfield_combine", BUFFER, [UI64, BUFFER], (3, 40, 48))
