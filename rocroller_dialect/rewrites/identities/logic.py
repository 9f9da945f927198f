"""Identities of bitwise and logical operators, comparisons and `select`."""

from ...core.datatypes import I1, INTEGERS
from ..engine.notation import (
    ANY,
    LOGICAL,
    MAX,
    MIN,
    ONES,
    WORDS,
    T,
    W,
    apply,
    c,
    compare,
    convert,
    d,
    once,
    p,
    q,
    select,
    x,
    y,
    z,
    zeros,
)
from ..engine.rule import Rule

_not_x, _not_y, _both, _either = ~x, ~y, x & y, x | y
_BITWISE = [
    Rule("and-zero", x & 0, 0, on=LOGICAL),
    Rule("and-clears-nothing", x & c, x, (c | zeros(x)) % (1 << W) == (1 << W) - 1, on=WORDS),
    Rule("and-true", p & 1, p),
    Rule("or-zero", x | 0, x, on=LOGICAL),
    Rule("or-ones", x | ONES, ONES, on=LOGICAL),
    Rule("xor-zero", x ^ 0, x, on=LOGICAL),
    Rule("xor-ones", x ^ ONES, ~x, on=LOGICAL),
    Rule("and-self", x & x, x, on=LOGICAL),
    Rule("or-self", x | x, x, on=LOGICAL),
    Rule("xor-self", x ^ x, 0, on=LOGICAL),
    Rule("not-not", ~~x, x, on=LOGICAL),
    Rule("and-complement", x & ~x, 0, on=LOGICAL),
    Rule("or-complement", x | ~x, ONES, on=LOGICAL),
    Rule("xor-complement", x ^ ~x, ONES, on=LOGICAL),
    Rule("and-absorbs-or", x & (x | y), x, on=LOGICAL),
    Rule("or-absorbs-and", x | (x & y), x, on=LOGICAL),
    Rule("and-twice", x & _both, _both, on=LOGICAL),
    Rule("or-twice", x | _either, _either, on=LOGICAL),
    Rule("xor-twice", x ^ (x ^ y), y, on=LOGICAL),
    Rule("and-of-nots", _not_x & _not_y, ~(x | y), once(_not_x) & once(_not_y), on=LOGICAL),
    Rule("or-of-nots", _not_x | _not_y, ~(x & y), once(_not_x) & once(_not_y), on=LOGICAL),
    Rule("xor-of-nots", ~x ^ ~y, x ^ y, on=LOGICAL),
    Rule("xor-of-not", ~x ^ c, x ^ ~c, on=WORDS),
]

MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
"""The predicate that gives the same answer with the operands swapped."""
OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
_COMPARABLE = {predicate: LOGICAL if predicate in ("eq", "ne") else INTEGERS for predicate in MIRRORED}

_difference, _sum = x - y, x + c
_COMPARISONS = [
    *(
        rule
        for predicate, types in _COMPARABLE.items()
        for test in [compare(predicate, x, y)]
        for rule in (
            Rule(f"{predicate}-self", compare(predicate, x, x), int(predicate in ("le", "ge", "eq")), on=types),
            Rule(f"not-{predicate}", ~test, compare(OPPOSITE[predicate], x, y), once(test), on=types),
        )
    ),
    Rule("lt-least", compare("lt", x, MIN), 0),
    Rule("ge-least", compare("ge", x, MIN), 1),
    Rule("gt-greatest", compare("gt", x, MAX), 0),
    Rule("le-greatest", compare("le", x, MAX), 1),
    Rule("eq-truth", compare("eq", p, c), p ^ (1 - c)),
    Rule("ne-truth", compare("ne", p, c), p ^ c),
    *(
        rule
        for predicate in ("eq", "ne")
        for rule in (
            Rule(
                f"{predicate}-of-sub", compare(predicate, _difference, 0), compare(predicate, x, y), once(_difference)
            ),
            Rule(f"{predicate}-of-add", compare(predicate, _sum, d), compare(predicate, x, d - c), once(_sum)),
            Rule(f"{predicate}-of-truth", compare(predicate, convert(p, T), c), compare(predicate, p, c), c // 2 == 0),
        )
    ),
]

_SELECTS = [
    Rule("select-true", select(1, x, y), x, on=ANY),
    Rule("select-false", select(0, x, y), y, on=ANY),
    Rule("select-same", select(p, x, x), x, on=ANY),
    Rule("select-not", select(~p, x, y), select(p, y, x), on=ANY),
    Rule("select-again-if-true", select(p, select(p, x, y), z), select(p, x, z), on=ANY),
    Rule("select-again-if-false", select(p, x, select(p, y, z)), select(p, x, z), on=ANY),
    Rule("select-one-or-zero", select(p, 1, 0), convert(p, T), on=LOGICAL),
    Rule("select-false-or-true", select(p, 0, 1), ~p, on=(I1,)),
    Rule("select-as-and", select(p, q, 0), p & q),
    Rule("select-as-or", select(p, 1, q), p | q),
    *(
        Rule(f"select-{predicate}-as-{extreme}", select(compare(predicate, x, y), *sides), apply(extreme, x, y))
        for predicate, first, second in (
            ("lt", "min", "max"),
            ("le", "min", "max"),
            ("gt", "max", "min"),
            ("ge", "max", "min"),
        )
        for extreme, sides in ((first, (x, y)), (second, (y, x)))
    ),
]

RULES = [*_BITWISE, *_COMPARISONS, *_SELECTS]

CONSTANTS_RIGHT = [
    *(Rule(f"{op}-constant-right", apply(op, c, x), apply(op, x, c)) for op in ("add", "mul", "mul_hi", "min", "max")),
    *(Rule(f"{op}-constant-right", apply(op, c, x), apply(op, x, c), on=LOGICAL) for op in ("and", "or", "xor")),
    *(
        Rule(f"{predicate}-constant-right", compare(predicate, c, x), compare(MIRRORED[predicate], x, c), on=types)
        for predicate, types in _COMPARABLE.items()
    ),
]
