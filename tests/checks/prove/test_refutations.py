"""The prover can fail. It refutes each of rocRoller's unsound integer rules, and rules with the slips of a writer."""

import pytest

from rocroller_dialect.checks.prove.rules import Status, prove
from rocroller_dialect.core.datatypes import F32, I1, I32, SI32, SI64, UI8, UI16, UI32, UI64
from rocroller_dialect.core.semantics.scalar import compute
from rocroller_dialect.rewrites.engine import notation
from rocroller_dialect.rewrites.engine.notation import (
    MAX,
    MIN,
    N,
    T,
    Term,
    U,
    V,
    W,
    a,
    add_shl,
    apply,
    ashr,
    b,
    bits,
    c,
    combine,
    compare,
    concatenate,
    convert,
    d,
    extract,
    high,
    is_power_of_two,
    known,
    log2,
    low,
    lshr,
    m,
    n,
    p,
    q,
    reinterpret,
    select,
    shl,
    shl_add,
    typed,
    u,
    value,
    x,
    y,
    zeros,
)
from rocroller_dialect.rewrites.engine.rule import Rule

FIELDS = {T: (SI32, UI32), U: (SI32, UI32), V: (SI32, UI32)}
word, halves = value("word", UI32), concatenate(UI64, value("first", SI32), value("second", SI32))


def magic_unsigned(dividend, divisor):
    upper = apply("mul_hi", dividend, apply("magic_multiple", divisor))
    return lshr(lshr(dividend - upper, 1) + upper, Term("magic_shifts", SI32, (divisor,)))


def narrowed(name, wide, narrow):
    return Rule(f"narrow-{name}", convert(wide, UI32), narrow, on=(UI64,))


low_x, low_y = convert(x, UI32), convert(y, UI32)
straddling = extract(x, 16, 16, I32) | shl(extract(x, 32, 16, I32), 16)

ROCROLLERS = [
    # simplify
    *(Rule(f"long-{f(x, 0).op}", f(x, typed(c, N)), 0, (c < 0) | (c >= W), on=(SI32,)) for f in (shl, lshr)),
    Rule("extract-extract", extract(extract(x, a, b, U), n, m, V), extract(x, a + n, m, V), n + m <= b, domains=FIELDS),
    Rule("extract-concatenate", extract(halves, n, m, UI32), extract(halves.args[0], n, m, UI32), n + m <= 32),
    Rule(
        "extract-fewer-parts",
        extract(concatenate(SI64, *(parts := [value(f"part{k}", UI16) for k in range(4)])), n, m, UI32),
        extract(concatenate(UI32, *parts[:2]), n, m, UI32),
        n + m <= 32,
    ),
    # fuseAssociative, combineShifts and fuseTernary
    *(Rule(f"two-{f(x, 0).op}", f(f(x, n), m), f(x, n + m), on=(SI32,)) for f in (shl, lshr, ashr)),
    Rule("two-shl-fused", shl(shl(x, n), m) + y, shl_add(x, n + m, y), on=(SI32,)),
    Rule("two-pairs", lshr(lshr(shl(shl(x, n), n), n), n), lshr(shl(x, 2 * n), 2 * n), on=(UI64,)),
    Rule("regroup-across-widening", convert(word + c, UI64) + d, convert(word, UI64) + (c + d)),
    Rule("outer-ashr-as-mask", ashr(shl(x, n), n), x & ((1 << (W - n)) - 1), on=(SI32,)),
    # fastDivision
    Rule("largest-divisor", x / -1, x * -1, on=(UI32,)),
    Rule("largest-modulus", x % -1, 0, on=(UI32,)),
    Rule("least-as-a-power", x / MIN, ashr(x + lshr(ashr(x, W - 1), 1), W - 1), on=(SI32,)),
    Rule("no-select-for-one", x / y, magic_unsigned(x, y), on=(UI32,)),
    Rule("signed-by-unsigned", convert(x, UI32) / 8, convert(ashr(x, 3), UI32), on=(SI32,)),
    Rule("wide-by-unsigned", x / d, ashr(x, log2(d)), is_power_of_two(d), on=(SI64,)),
    Rule("wide-by-narrow-amounts", x / 8, ashr(x + lshr(ashr(x, 31), 29), 3), on=(SI64,)),
    Rule("unsigned-by-signed", word / convert(y, UI32), convert(convert(word, SI32) / y, UI32), on=(SI32,)),
    # convertPropagation
    narrowed("shl", shl(x, word), shl(low_x, word)),
    narrowed("add-shl", add_shl(x, y, word), add_shl(low_x, low_y, word)),
    narrowed("shl-add", shl_add(x, word, y), shl_add(low_x, word, low_y)),
    *(narrowed(op, apply(op, x, y), apply(op, low_x, low_y)) for op in ("mul_hi", "div", "rem", "min", "max")),
    *(narrowed(f(x, 4).op, f(x, 4), f(low_x, 4)) for f in (lshr, ashr)),
    narrowed("cmp", select(compare("lt", x, y), x, y), select(compare("lt", low_x, low_y), low_x, low_y)),
    narrowed("magic", apply("magic_multiple", x), apply("magic_multiple", low_x)),
    # splitBitfieldCombine and lowerBitfieldCombine
    Rule("split-signed-source", combine(x, word, 16, 0, 32), reinterpret(straddling, UI32), on=(SI64,)),
    Rule(
        "lower-narrow-source",
        combine(x, word, 0, 16, 8),
        convert(shl(x & 255, 16), UI32) | (word & ~0xFF0000),
        on=(UI16,),
    ),
]

reciprocal = typed(MAX, T) / y + 1
SLIPS = [
    Rule("only-at-64-bits", x & 0xFFFFFFFF, x, on=(UI8, UI32, UI64)),
    Rule("bound-off-by-one", x % y, x, high(x) <= low(y), on=(UI64,)),
    Rule("wrong-mask", x & c, x, (c & zeros(x)) == 0),
    Rule("product-may-wrap", (x * y) / y, x, on=(UI32,)),
    Rule("reciprocal-of-one", x / y, apply("mul_hi", x, reciprocal), high(x) * high(y) <= MAX, on=(UI32,)),
    Rule("reciprocal-too-short", x / d, apply("mul_hi", x, MAX // d + 1), d > 1, on=(UI32,)),
    Rule("eager-select", select(p, q, 0), q & (q ^ ~p)),
    Rule("undefined-side-kept", p & c, p, (c | zeros(p)) == 1),
    Rule("divides-by-zero", x * y, (x * y) + 0 / y),
]


def evaluate(term, instance):
    """By the evaluator, with the instance's values at the leaves."""
    symbol = instance.reading.symbols.get(term) or instance.reading.built[term]
    if not term.args:
        return instance.value(symbol.value) if instance.value(symbol.defined) else None
    operands = [evaluate(arg, instance) for arg in term.args]
    if term not in instance.reading.attributes:
        return operands[0]
    types = [(instance.reading.symbols.get(arg) or instance.reading.built[arg]).type for arg in term.args]
    attrs = [
        part if isinstance(part, str | bool) else instance.value(part) for part in instance.reading.attributes[term]
    ]
    return compute(term.op, symbol.type, operands, types, attrs)


@pytest.mark.parametrize("rule", ROCROLLERS + SLIPS, ids=lambda rule: rule.name)
def test_the_counterexample_is_real(rule):
    proof = prove(rule)
    assert proof.status is Status.REFUTED, proof.reason
    before, after = (evaluate(side, proof.instance) for side in (rule.before, rule.after))
    assert before is not None and before != after, proof.reason


@pytest.mark.parametrize(
    ("before", "after", "when", "options", "reason"),
    [
        (x / d, x / d, MAX // d > 1, {}, "can raise an exception"),
        (x / d, x / d, (MAX // d > 1) & (d != 0), {}, "can raise an exception"),
        (x + c, x + c, (1 << c) > 4, {"on": (UI32,)}, "can raise an exception"),
        (x + c, x + c, (4 >> c) > 1, {"on": (SI32,)}, "can raise an exception"),
        (x / d, x / d + 0 * (1 // d), None, {}, "can raise an exception"),
        (lshr(x, n), extract(x, n, W - n + 1, T), None, {}, "can build an invalid operation"),
        (convert(extract(x, n, m, T), UI32), extract(low_x, n, m, UI32), None, {"on": (UI64,)}, "invalid operation"),
        (x + 0, notation.assume(x, high(x), low(x)), None, {}, "can build an invalid operation"),
        (x & y, (x + y) - (x | y), None, {"on": (I32,)}, "can build an invalid operation"),
        (convert(x, U), x, None, {}, "it turns"),
        (x + 0, y, None, {}, "does not bind y"),
        (x + 0, x, c > 0, {}, "does not bind c"),
        (x + 0, x, bits(U) > 8, {}, "does not bind the type U"),
        (x + 0, x, low(x + 0) > 8, {}, "not in the pattern"),
        ((x + c) + known("c"), x + 2 * c, None, {}, "two numbers are named c"),
    ],
)
def test_a_rule_that_would_break_the_compiler_is_refuted(before, after, when, options, reason):
    proof = prove(Rule("broken", before, after, when, **options))
    assert proof.status is Status.REFUTED and reason in proof.reason, proof.reason


def test_a_guard_stops_early():
    assert prove(Rule("guarded", x / d, x / d, (d == 0) | (MAX // d > 1))).status is Status.PROVED


@pytest.mark.parametrize(
    ("before", "when"),
    [(shl(x, n), n >= W), (x + y, high(x) < low(x)), (x / d, d == 0), (reinterpret(u, T), bits(U) < W), (x + y, False)],
)
def test_a_guard_that_can_never_hold_fails(before, when):
    assert prove(Rule("vacuous", before, 0, when)).status is Status.NEVER_APPLIES


def test_a_rule_on_floats_is_not_proved():
    assert prove(Rule("floats", x + y, y + x, on=(I1, UI8, F32))).status is Status.UNKNOWN
