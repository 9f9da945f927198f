"""The integer operations against a second statement of each, in Python's unbounded integers."""

import math
import operator
import random
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.operations import operations, sample

from rocroller_dialect.core.datatypes import BUFFER, I1, INTEGERS, SI8, SI16, SI32, SI64, UI8, UI32, UI64, vector
from rocroller_dialect.core.semantics.scalar import compute


def log(d):
    return abs(d).bit_length() - 1


def is_power(d):
    return abs(d) == 2 ** log(d)


def magic_multiple(s, d):
    if d == 0:
        return 2 ** (s.bits - 1 - s.is_signed) - 1
    return 0 if is_power(d) else 2 ** (s.bits + log(d) + (not s.is_signed)) // abs(d) + 1


def field(s, a, offset, width):
    bits = a // 2**offset % 2**width
    return bits - 2**width if s.is_signed and bits >= 2 ** (width - 1) else bits


def combine(s, source, into, source_offset, offset, width):
    return into + (source // 2**source_offset % 2**width - into // 2**offset % 2**width) * 2**offset


# Each takes the first operand's type, the operands and the attributes, and gives the result before it wraps.
REFERENCE = {
    **{op: lambda s, *values, op=op: getattr(operator, op)(*values) for op in ("add", "sub", "mul", "neg", "xor")},
    "and": lambda s, a, b: a & b,
    "or": lambda s, a, b: a | b,
    "not": lambda s, a: -1 - a,
    "abs": lambda s, a: abs(a),
    "min": lambda s, a, b: min(a, b),
    "max": lambda s, a, b: max(a, b),
    "mul_hi": lambda s, a, b: a * b // 2**s.bits,
    "div": lambda s, a, b: math.trunc(Fraction(a, b)) if b else None,
    "rem": lambda s, a, b: abs(a) % abs(b) * (-1 if a < 0 else 1) if b else None,
    "shl": lambda s, a, n: a * 2 ** (n % s.bits),
    "lshr": lambda s, a, n: a % 2**s.bits // 2 ** (n % s.bits),
    "ashr": lambda s, a, n: a // 2 ** (n % s.bits),
    "cmp": lambda s, a, b, predicate: getattr(operator, predicate)(a, b),
    "mul_add": lambda s, a, b, c: a * b + c,
    "add_shl": lambda s, a, b, n: (a + b) * 2 ** (n % s.bits),
    "shl_add": lambda s, a, n, b: a * 2 ** (n % s.bits) + b,
    "select": lambda s, c, a, b: a if c else b,
    **dict.fromkeys(("convert", "reinterpret", "to_scalar"), lambda s, a, *_: a),
    "assume": lambda s, a, bounds: a if bounds[0] <= a <= bounds[1] else None,
    "concatenate": lambda s, a, b: a % 2**s.bits + b * 2**s.bits,
    "bitfield_extract": field,
    "bitfield_combine": combine,
    "bit_width": lambda s, a: len(f"{a:b}".lstrip("0")),
    "random_number": lambda s, a: 2 * a ^ (197 if a >= 2**31 else 0),
    "magic_multiple": magic_multiple,
    "magic_shifts": lambda s, d: 0 if d == 0 else -(2**31) if d == 1 else log(d) - is_power(d),
    "magic_shift_and_sign": lambda s, d: d and log(d) + 64 * (not is_power(d)) + 128 * (d < 0),
}


def check(operation, values):
    op, t, types, attrs = operation
    exact = REFERENCE[op](types[0], *values, *attrs)
    expected = None if exact is None else int(exact != 0) if t is I1 else (exact - t.min) % 2**t.bits + t.min
    assert compute(op, t, values, types, attrs) == expected, (operation, values)


@pytest.mark.parametrize("t", INTEGERS, ids=str)
def test_edges_and_samples(t):
    rng = random.Random(t.name)
    for operation in operations(t):
        for values in product(*({s.min, s.max, 0, 1, s.wrap(-1)} for s in operation.types)):
            check(operation, values)
        for _ in range(40):
            check(operation, [sample(s, rng) for s in operation.types])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from([operation for t in INTEGERS for operation in operations(t)]), st.data())
def test_drawn_values(operation, data):
    check(operation, [data.draw(st.integers(s.min, s.max)) for s in operation.types])


@pytest.mark.parametrize(
    ("t", "d", "multiple", "shift"),
    [
        (UI32, 0, 2**31 - 1, 0),
        (UI32, 1, 0, -(2**31)),
        (UI32, 2, 0, 0),
        (UI32, 2**31, 0, 30),
        (UI32, 3, 1431655766, 1),
        (UI32, 7, 613566757, 2),
        (UI32, UI32.max, 2, 31),
        (SI32, 0, 1073741823, 0),
        (SI32, 1, 0, 0),
        (SI32, -1, 0, 128),
        (SI32, -8, 0, 131),
        (SI32, SI32.min, 0, 159),
        (SI64, SI64.min, 0, 191),
        (SI32, 7, -1840700269, 66),
        (SI32, -5, -858993459, 194),
    ],
)
def test_magic_constants_are_rocrollers(t, d, multiple, shift):
    op, result = ("magic_shift_and_sign", UI32) if t.is_signed else ("magic_shifts", SI32)
    assert (compute("magic_multiple", t, [d], [t]), compute(op, result, [d], [t])) == (multiple, shift)


@pytest.mark.parametrize(
    ("op", "t", "operands", "expected"),
    [
        ("add", UI8, [None, 1], None),
        ("mul", UI8, [0, None], None),
        ("and", UI8, [0, None], None),
        ("and", I1, [0, None], 0),
        ("and", I1, [None, 0], 0),
        ("and", I1, [1, None], None),
        ("or", I1, [None, 1], 1),
        ("or", I1, [0, None], None),
        ("or", I1, [None, None], None),
        ("xor", I1, [1, None], None),
        ("select", I1, [1, 0, None], 0),
        ("select", I1, [0, None, 1], 1),
        ("select", I1, [0, 1, None], None),
        ("select", I1, [None, 1, 1], None),
    ],
)
def test_how_the_undefined_value_spreads(op, t, operands, expected):
    assert compute(op, t, operands, [t] * len(operands)) == expected


def test_vectors_work_element_by_element():
    t, wide = vector(4, SI8), vector(4, SI16)
    a, b = t.join([-128, 7, -7, 127]), t.join([-1, 2, 2, 1])
    assert t.split(compute("div", t, [a, b], [t, t])) == [-128, 3, -3, 127]
    assert t.split(compute("add", t, [a, b], [t, t])) == [127, 9, -5, -128]
    assert t.split(compute("ashr", t, [a, 9], [t, UI32])) == [-64, 3, -4, 63]
    assert wide.split(compute("convert", wide, [a], [t], [False])) == [-128, 7, -7, 127]
    assert compute("element", SI8, [a], [t], [2]) == -7
    assert compute("div", t, [a, t.join([1, 0, 1, 1])], [t, t]) is None


def test_fields_of_a_buffer_may_straddle_its_words():
    buffer = compute("bitfield_combine", BUFFER, [-1, 0], [SI64, BUFFER], (0, 48, 40))
    assert BUFFER.split(buffer) == [0, 0xFFFF0000, 0xFFFFFF, 0]
    assert compute("bitfield_extract", UI64, [buffer], [BUFFER], (40, 56)) == (2**40 - 1) << 8
