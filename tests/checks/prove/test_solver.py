"""The solver's side of a proof: operations mean what they do in the evaluator, and no method denies a solution."""

import operator
import random
from functools import partial
from itertools import product

import pytest
from support.operations import operations, sample

from rocroller_dialect.checks.prove import bitvectors, integers, single_bit
from rocroller_dialect.checks.prove.exact import (
    TRUE,
    Exact,
    every,
    exact,
    in_model,
    maximum,
    minimum,
    negation,
    unknown,
    where,
)
from rocroller_dialect.checks.prove.primitives import Symbol, apply
from rocroller_dialect.checks.prove.reading import attribute_numbers, valid_attributes
from rocroller_dialect.checks.prove.search import Search
from rocroller_dialect.checks.prove.smt import Answer, Solver
from rocroller_dialect.core.datatypes import BUFFER, INTEGERS, SI8, SI64, UI16, UI32, UI64
from rocroller_dialect.core.operators import complaint
from rocroller_dialect.core.semantics.scalar import compute
from rocroller_dialect.ops.syntax import form_of

STEPS = 300_000
METHODS = {
    "bit-vectors": bitvectors.solve,
    "single-bit": single_bit.solve,
    "integers": integers.solve,
    "by-cases": integers.solve_by_cases,
    "thorough": partial(integers.solve_by_cases, thorough=True),
}


def symbolic(operation):
    """The operation on unknown operands, with unknown offsets and widths; and the values that those stand for."""
    op, t, types, attrs = operation
    operands = [Symbol(unknown(f"x{k}", s.min, s.max), TRUE, s) for k, s in enumerate(types)]
    fields = {unknown(f"a{k}", 0, 64): value for k, value in enumerate(attrs) if op.startswith("bitfield")}
    return apply(op, t, operands, tuple(fields) or attrs), [operand.value for operand in operands], fields


@pytest.mark.parametrize("t", INTEGERS, ids=str)
def test_formulas_mean_what_the_evaluator_does(t):
    rng = random.Random(t.name)
    for operation in operations(t):
        result, operands, fields = symbolic(operation)
        for _ in range(20):
            values = [sample(s, rng) for s in operation.types]
            model = {(name.name, ()): value for name, value in (*zip(operands, values), *fields.items())}
            found = in_model([result.value, result.defined], model)
            expected = compute(operation.op, operation.type, values, operation.types, operation.attrs)
            assert (found[result.value] if found[result.defined] else None) == expected, (operation, values)


@pytest.mark.parametrize("t", [SI8, UI16, UI32, SI64], ids=str)
def test_z3_gives_each_operation_the_value_that_the_evaluator_does(t):
    rng, solver = random.Random(t.name), Solver(10**9)
    for operation in operations(t):
        result, operands, fields = symbolic(operation)
        values = [sample(s, rng) for s in operation.types]
        expected = compute(operation.op, operation.type, values, operation.types, operation.attrs)
        pinned = [name.equals(value) for name, value in (*zip(operands, values), *fields.items())]
        agrees = negation(result.defined) if expected is None else result.defined & result.value.equals(expected)
        assert bitvectors.solve([*pinned, negation(agrees)], solver, STEPS) is Answer.IMPOSSIBLE, (operation, values)
        # Over the integers a bitwise operation is not pinned down, so the right value need only be possible.
        method = rng.choice([integers.solve, integers.solve_by_cases])
        assert method([*pinned, agrees], solver, STEPS) is not Answer.IMPOSSIBLE, (operation, values)


@pytest.mark.parametrize(
    ("op", "t", "types"),
    [
        ("bitfield_extract", SI8, [UI16]),
        ("bitfield_extract", UI64, [BUFFER]),
        ("bitfield_combine", SI8, [UI16, SI8]),
        ("element", BUFFER.inner, [BUFFER]),
        ("assume", SI8, [SI8]),
    ],
)
def test_attributes_are_valid_just_where_the_verifier_says(op, t, types):
    form, numbers = form_of(op), (0, 1, 3, 4, 7, 8, 9, 15, 16, 17, 64, 65, 127, 128)
    choices = product((-129, -128, *numbers), repeat=2) if op == "assume" else numbers
    for attrs in product(choices, repeat=len(form.fields)):
        accepted = complaint(op, form.bind(types, t), types, dict(zip(form.fields, attrs))) is None
        assert valid_attributes(op, t, types, [*map(exact, attribute_numbers(attrs))]).low == accepted, attrs


def divide(function, a, b):
    return function(a, b) if isinstance(b, Exact) or b else function(a, 1)


# Each works on formulas and on Python's integers. The later ones have the shapes that the methods look for.
BUILDERS = [
    *(getattr(operator, name) for name in ("add", "sub", "mul", "and_", "or_", "xor", "lt", "ge")),
    partial(divide, operator.floordiv),
    partial(divide, operator.mod),
    lambda a, b: a << (b & 3),
    lambda a, b: a >> (b & 3),
    lambda a, b: a.bit_length(),
    lambda a, b: abs(a),
    lambda a, b: -1 - a,
    lambda a, b: minimum(a, b) if isinstance(a, Exact) else min(a, b),
    lambda a, b: maximum(a, b) if isinstance(a, Exact) else max(a, b),
    lambda a, b: where(a < 2, b, a) if isinstance(a, Exact) else b if a < 2 else a,
    lambda a, b: a.wrap(-4, 3) if isinstance(a, Exact) else (a + 4) % 8 - 4,
    lambda a, b: a.wrap(0, 15) if isinstance(a, Exact) else a % 16,
    lambda a, b: (a & (a - 1)).equals(0) if isinstance(a, Exact) else a & (a - 1) == 0,
    lambda a, b: a & ((1 << (b & 3)) - 1),
    lambda a, b: a & -(1 << (b & 3)),
    lambda a, b: (a * (divide(operator.floordiv, b * 0 + 15, b) + 1)) >> 4,
    lambda a, b: a - ((a * divide(operator.floordiv, b * 0 + 15, b)) >> 4) * b,
    lambda a, b: (a << (b & 3)) + ((b * 0 + 15) >> (4 - (b & 3))),
]


def random_formulas(rng):
    """Some formulas of three unknowns, each with its value in Python at a few points; and those points."""
    ranges = [rng.choice([(0, 15), (-8, 7), (1, 9), (-1, 1), (-1, 0)]) for _ in range(3)]
    points = [[rng.randint(*bounds) for bounds in ranges] for _ in range(8)]
    pool = [(unknown(f"x{k}", *bounds), [point[k] for point in points]) for k, bounds in enumerate(ranges)]
    pool.insert(0, (exact(number := rng.randint(-9, 9)), [number] * len(points)))
    for builder in rng.choices(BUILDERS, k=4):
        (a, a_values), (b, b_values) = rng.choice(pool[1:]), rng.choice(pool)
        pool.append((builder(a, b), [int(builder(*pair)) for pair in zip(a_values, b_values)]))
    return pool, [{(f"x{k}", ()): value for k, value in enumerate(point)} for point in points]


def test_formulas_fold_and_bound_themselves_rightly():
    rng = random.Random(0)
    for pool, points in (random_formulas(rng) for _ in range(400)):
        for formula, values in pool:
            assert [in_model([formula], point)[formula] for point in points] == values
            assert formula.low <= min(values) and max(values) <= formula.high


def satisfiable_conditions(rng):
    """Conditions that hold at one point, and seldom elsewhere."""
    pool, _ = random_formulas(rng)
    conditions = []
    for _ in range(3):
        (a, (x, *_)), (b, (y, *_)) = rng.choice(pool[1:]), rng.choice(pool)
        conditions.append(rng.choice([a.equals(x), a < b if x < y else a >= b, (a - b).equals(x - y)]))
    (a, (x, *_)), (b, (y, *_)) = pool[-1], rng.choice(pool[1:-1])
    return [*conditions, a.equals(b) if x == y else negation(a.equals(b))]


@pytest.mark.parametrize("method", METHODS)
def test_no_method_denies_a_solution(method):
    rng, solver = random.Random(method), Solver(10**9)
    for index in range(80):
        conditions = satisfiable_conditions(rng)
        found = METHODS[method](conditions, solver, 20_000 if method != "bit-vectors" else STEPS)
        assert found is not Answer.IMPOSSIBLE, index
        if method == "bit-vectors":
            assert all(in_model([condition], found)[condition] for condition in conditions), index


def test_the_search_finds_a_solution():
    rng, search = random.Random(0), Search(10**9)
    for index in range(60):
        formula = every(satisfiable_conditions(rng))
        assert in_model([formula], search.satisfy(formula))[formula], index


def test_a_spent_budget_gives_unknown():
    search, a, b = Search(1), unknown("a", 2, 99), unknown("b", 2, 99)
    assert [search.satisfy((a * b).equals(product)) for product in (91, 77)] == [Answer.UNKNOWN] * 2
