"""Facts never exclude a value that can occur: exhaustively at 3 and 4 bits, and by sampling at the real widths."""

import operator
import random
from functools import cache
from itertools import product

import pytest
from support.operations import BINARY, PREDICATES, operations, sample

from rocroller_dialect.core.datatypes import I1, INTEGERS, SI32, UI32, UI64, integer
from rocroller_dialect.core.facts import Facts, anything, exactly, facts_from, transfer
from rocroller_dialect.core.semantics.scalar import compute
from rocroller_dialect.graph.expr import node

SIGNS = pytest.mark.parametrize("signed", [False, True], ids=["unsigned", "signed"])
SIGN_BLIND = ("add", "sub", "mul", "and", "or", "xor", "eq", "ne")


def admits(facts, value, bits):
    unsigned, signed = integer(bits, False).wrap(value), integer(bits, True).wrap(value)
    in_range = facts.umin <= unsigned <= facts.umax and facts.smin <= signed <= facts.smax
    return in_range and not unsigned & facts.zeros and unsigned & facts.ones == facts.ones


@cache
def members(facts, t):
    return frozenset(value for value in range(t.min, t.max + 1) if admits(facts, value, t.bits))


def intervals(low, high):
    return [(a, b) for a in range(low, high + 1) for b in range(a, high + 1)]


def bit_patterns(bits):
    return [(zeros, ones) for zeros, ones in product(range(1 << bits), repeat=2) if not zeros & ones]


@cache
def all_facts(bits):
    """The sharpest facts of every set of values."""
    signed, mask, found = integer(bits, True), (1 << bits) - 1, set()
    for value in range(1 << bits):
        one = Facts(value, value, signed.wrap(value), signed.wrap(value), mask ^ value, value)
        joins = (min, max, min, max, operator.and_, operator.and_)
        found |= {one, *(Facts(*(join(a, b) for join, a, b in zip(joins, one, other))) for other in found)}
    return sorted(found)


def check_exhaustively(op, t, types, attrs=(), choices=None):
    @cache
    def row(first, rest):
        others = product(*(members(facts, s) for facts, s in zip(rest, types[1:])))
        return {result((first, *values)) for values in others} - {None}

    result = cache(lambda values: compute(op, t, values, types, attrs))
    for operands in product(*(choices or [all_facts(s.bits) for s in types])):
        allowed = members(transfer.__wrapped__(op, t, operands, types, attrs), t)
        assert all(row(first, operands[1:]) <= allowed for first in members(operands[0], types[0])), operands


def test_facts_from_keeps_every_value_that_fits_an_interval_and_known_bits():
    t = integer(4, False)
    for zeros, ones in bit_patterns(4):
        for low, high in intervals(-9, 18):
            fitting = {v & 15 for v in range(low, high + 1) if not v & zeros and v & ones == ones}
            f = facts_from(4, (low, high), zeros=zeros, ones=ones)
            assert fitting <= members(f, t), (low, high, zeros, ones)
            # The proofs of rules take this for granted, even of a value that is never defined.
            assert 0 <= f.umin <= f.umax <= 15 and -8 <= f.smin <= f.smax <= 7
            assert 0 <= f.zeros | f.ones <= 15 and not f.zeros & f.ones


def test_facts_from_keeps_every_value_that_fits_two_intervals():
    residues = {pair: {v & 7 for v in range(pair[0], pair[1] + 1)} for pair in intervals(-6, 11)}
    for first, second in product(residues, repeat=2):
        assert residues[first] & residues[second] <= members(facts_from(3, first, second), integer(3, False))


@pytest.mark.parametrize(
    ("op", "signed"),
    [(op, signed) for op in (*BINARY, "lt", "eq") for signed in (False, True) if not (signed and op in SIGN_BLIND)],
)
def test_binary_operations_on_all_facts_of_3_bits(op, signed):
    t = integer(3, signed)
    check_exhaustively(*(("cmp", I1, (t, t), (op,)) if op in PREDICATES else (op, t, (t, t))))


def test_select_on_all_facts_of_2_bits():
    t = integer(2, True)
    check_exhaustively("select", t, (I1, t, t))


@pytest.mark.parametrize(("op", "signed"), [("shl", False), ("lshr", True), ("ashr", True)])
def test_shifts_on_all_facts_of_4_bits(op, signed):
    t, amount = integer(4, signed), integer(2, False)
    check_exhaustively(op, t, (t, amount), choices=[all_facts(4), [facts_from(2, pair) for pair in intervals(0, 3)]])


@SIGNS
def test_unary_operations_on_all_facts_of_4_bits(signed):
    t = integer(4, signed)
    for op in ("neg", "abs", "not"):
        check_exhaustively(op, t, (t,))
    for u in (I1, integer(2, False), integer(3, True), integer(4, not signed), integer(6, True)):
        check_exhaustively("convert", u, (t,), (False,))
    check_exhaustively("bit_width", integer(4, False), (t,))
    check_exhaustively("bitfield_extract", t, (t,), (1, 2))
    check_exhaustively("assume", t, (t,), ((t.min + 3, t.max - 2),))


def facts_around(value, t, rng):
    reach = [abs(sample(t, rng)) * rng.randrange(2) for _ in range(2)]
    known = rng.choice([0, rng.getrandbits(t.bits), (1 << rng.randrange(t.bits + 1)) - 1])
    interval = max(t.min, value - reach[0]), min(t.max, value + reach[1])
    return facts_from(t.bits, interval, zeros=known & ~value, ones=known & value)


@pytest.mark.parametrize("t", [integer(4, False), integer(4, True), *INTEGERS], ids=str)
def test_every_operation_on_sampled_facts(t):
    rng = random.Random(t.name)
    for (op, result, types, attrs), _ in product(operations(t), range(50)):
        values = [sample(s, rng) for s in types]
        facts = tuple(facts_around(value, s, rng) for value, s in zip(values, types))
        assert all(admits(f, value, s.bits) for f, value, s in zip(facts, values, types))
        value = compute(op, result, values, types, attrs)
        assert value is None or admits(transfer(op, result, facts, types, attrs), value, result.bits), (op, values)


def argument(t, bounds, multiple_of=1):
    return node("command_arg", t, (), ("n", bounds, multiple_of, False))


def test_facts_are_sharp_enough_to_be_useful():
    n, i = argument(UI32, (1, 4096)), argument(SI32, (-5, 100), 4)
    assert ((n * n).low, (n * n).high) == (1, 1 << 24)
    assert ((n % 10).high, (n / 16).high, (n & 255).high, (n >> 4).high) == (9, 256, 255, 256)
    assert (i.low, i.high, (i << 3).facts.trailing_zeros) == (-4, 100, 5)
    assert (n.convert(UI64) << 32).high == 1 << 44
    assert n.compare("lt", 5000).facts == exactly(1, 1)
    assert anything(8) == Facts(0, 255, -128, 127, 0, 0)


@pytest.mark.parametrize("t", [integer(8, False), integer(8, True)], ids=str)
def test_a_total_value_is_never_undefined(t):
    rng, total = random.Random(t.name), 0
    for (op, result, types, attrs), _ in product(operations(t), range(10)):
        ranges = [sorted(sample(s, rng) for _ in range(2)) for s in types]
        expr = node(op, result, tuple(argument(s, tuple(bounds)) for s, bounds in zip(types, ranges)), attrs)
        corners = product(*({low, high, min(max(0, low), high)} for low, high in ranges))
        assert not (expr.is_total and any(compute(op, result, values, types, attrs) is None for values in corners))
        assert expr.is_total or not expr.compare("eq", 0).is_total
        total += expr.is_total and op == "div"
    assert total
