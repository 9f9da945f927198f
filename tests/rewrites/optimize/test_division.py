"""Every way to divide, run in the simulator and compared with Python's own integers."""

import random

import numpy as np
import pytest
import z3
from support.kernels import kernel

from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.core.datatypes import SCALARS
from rocroller_dialect.rewrites.optimize.division import LARGEST_FLOAT_DIVIDEND, RECIPROCAL_BIAS

LANES = 128
TARGETS = ["gfx942", "gfx1201"]
"""One with fast doubles and products, and one with neither."""

# A type, the dividend's range and the divisor's: each row reaches another method on some target.
RANGES = [
    ("ui32", (0, 2**15), (1, 2**16)),
    ("ui32", (0, 2**20), (2, 4096)),
    ("ui32", (0, 2**20 - 1), (1, 4096)),
    ("ui32", (0, 2**21 - 1), None),
    ("ui32", (0, 2**31), (2, 2**32 - 1)),
    ("ui32", (0, 2**31), None),
    ("ui32", (0, 2**32 - 2), None),
    ("ui32", None, None),
    ("si32", (0, 2**31 - 1), None),
    ("si32", (-(2**31) + 1, 2**31 - 1), None),
    ("si32", None, (1, 2**31 - 1)),
    ("si32", None, None),
    ("ui64", (0, 2**32 - 2), None),
    ("ui64", (0, 2**40), None),
    ("ui64", (0, LARGEST_FLOAT_DIVIDEND), None),
    ("ui64", (0, 2**63), (1, 2**32 - 1)),
    ("ui64", None, None),
    ("si64", (0, 2**39), None),
    ("si64", (-LARGEST_FLOAT_DIVIDEND, LARGEST_FLOAT_DIVIDEND), None),
    ("si64", None, (-(2**31), 2**31 - 1)),
    ("si64", None, None),
    ("si16", None, None),
    ("ui8", None, None),
]


def dtype(t):
    return np.dtype(f"{'i' if t.is_signed else 'u'}{t.size}")


def divisors(low, high, rng, count):
    near_powers = [sign * (2**k + step) for k in range(65) for step in (-1, 0, 1) for sign in (1, -1)]
    spread = [rng.choice((1, -1)) * rng.getrandbits(rng.randint(2, 64)) for _ in range(400)]
    edges = [d for d in dict.fromkeys([low, high, 1, -1, 2, 7, 25873297]) if d and low <= d <= high]
    pool = [d for d in near_powers + spread if d and low <= d <= high]
    return edges + rng.sample(pool, count - len(edges))


def dividends(low, high, divisor, rng, count):
    """An error shows first at the multiples of the divisor that are farthest from zero, and just below them."""
    size = abs(divisor)
    multiples = [high // size, -(-low // size), 1, *(rng.randint(low, high) // size for _ in range(count // 3))]
    wanted = [low, high, 0, *(k * size + step for k in multiples for step in (-1, 0, 1))]
    return [min(max(x, low), high) for x in wanted[:count]]


def expected(x, d, t):
    quotient = abs(x) // abs(d) * (1 if (x < 0) == (d < 0) else -1)
    return t.wrap(quotient), x - quotient * d


def clamped(name, t, bounds):
    """A value from memory, with a range that the compiler can see."""
    low, high = bounds or (t.min, t.max)
    return f"""
    %{name}s = rrexpr.command_arg "{name}s" : !rrexpr.ptr<{t}>
    %{name}_raw = rrexpr.load %{name}s[%i] : !rrexpr.ptr<{t}>, ui32
    %{name}_low = rrexpr.constant {low} : {t}
    %{name}_high = rrexpr.constant {high} : {t}
    %{name}_above = rrexpr.max %{name}_raw, %{name}_low : {t}
    %{name} = rrexpr.min %{name}_above, %{name}_high : {t}"""


def divider(t, dividend_range, divisor, target, ops=("div", "rem")):
    results = "".join(
        f"""
        %{op} = rrexpr.{op} %x, %d : {t}
        %{op}s = rrexpr.command_arg "{op}" : !rrexpr.ptr<{t}>
        rrexpr.store %{op}, %{op}s[%i] : !rrexpr.ptr<{t}>, ui32"""
        for op in ops
    )
    runner = Runner(kernel(f"{clamped('x', t, dividend_range)}\n{divisor}{results}", LANES), target)

    def check(xs, ds, /, **args):
        args |= {"xs": np.array(xs, dtype(t)), **dict.fromkeys(ops, f"zeros:{LANES}")}
        buffers = runner.run(runner.prepare(args, 1)).buffers
        for op in ops:
            assert buffers[op].tolist() == [expected(x, d, t)[op == "rem"] for x, d in zip(xs, ds)], (op, ds[0])

    return check


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("name", "dividend", "divisor"), RANGES, ids=str)
def test_launch_time_divisor(name, dividend, divisor, target):
    t, rng = SCALARS[name], random.Random(1)
    promise = f"in [{divisor[0]}, {divisor[1]}]" if divisor else ""
    check = divider(t, dividend, f'%d = rrexpr.command_arg "d" {promise} : {t}', target)
    for d in divisors(*(divisor or (t.min, t.max)), rng, 24):
        check(dividends(*(dividend or (t.min, t.max)), d, rng, LANES), [d] * LANES, d=d)


@pytest.mark.parametrize("target", TARGETS)
def test_wide_remainder_alone(target):
    t, rng = SCALARS["ui64"], random.Random(2)
    check = divider(t, None, '%d = rrexpr.command_arg "d" : ui64', target, ops=("rem",))
    for d in divisors(0, t.max, rng, 24):
        check(dividends(0, t.max, d, rng, LANES), [d] * LANES, d=d)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("name", "dividend", "divisor"), RANGES, ids=str)
def test_divisor_from_memory(name, dividend, divisor, target):
    t, rng = SCALARS[name], random.Random(3)
    check = divider(t, dividend, clamped("d", t, divisor), target)
    for _ in range(8):
        chosen = divisors(*(divisor or (t.min, t.max)), rng, LANES // 8)
        ds = [d for d in chosen for _ in range(8)]
        xs = [x for d in chosen for x in rng.sample(dividends(*(dividend or (t.min, t.max)), d, rng, 12), 8)]
        check(xs, ds, ds=np.array(ds, dtype(t)))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("name", "dividend"), dict.fromkeys(row[:2] for row in RANGES), ids=str)
def test_constant_divisor(name, dividend, target):
    t, rng = SCALARS[name], random.Random(4)
    for d in [d for d in (7, -10, 224, t.max) if t.min <= d <= t.max]:
        check = divider(t, dividend, f"%d = rrexpr.constant {d} : {t}", target)
        check(dividends(*(dividend or (t.min, t.max)), d, rng, LANES), [d] * LANES)


@pytest.mark.parametrize(
    ("largest", "bias", "error", "holds"),
    [
        (LARGEST_FLOAT_DIVIDEND, z3.RatVal(*RECIPROCAL_BIAS.as_integer_ratio()), z3.RatVal(1, 2**53), True),
        # On the GPU: one Newton step from 2^-23 leaves 2^-46, and a few roundings.
        (2**32, 1 + z3.RatVal(1, 2**40), z3.RatVal(1, 2**45), True),
        (2**53, z3.RatVal(*RECIPROCAL_BIAS.as_integer_ratio()), z3.RatVal(1, 2**53), False),
        (2**32, z3.RatVal(1, 1), z3.RatVal(1, 2**53), False),
    ],
)
def test_bound_behind_division_through_f64(largest, bias, error, holds):
    """x * (bias / d), with both roundings, lies in [q, q + 1). Rounding cannot cross q, which is an `f64`."""
    x, d, q, in_reciprocal, in_product = z3.Reals("x d q in_reciprocal in_product")
    scaled = x * bias * (1 + in_reciprocal)
    solver = z3.SolverFor("QF_NRA")
    solver.add(x >= 0, x <= largest, d >= 1, q >= 0, q * d <= x, x <= q * d + d - 1)
    solver.add(-error <= in_reciprocal, in_reciprocal <= error, in_product * 2**53 <= 1, in_product >= 0)
    solver.add(z3.Or(scaled < q * d, scaled * (1 + in_product) >= (q + 1) * d))
    assert solver.check() == (z3.unsat if holds else z3.sat)
