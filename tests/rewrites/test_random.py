"""Each pass, and random orders of passes, on random expressions against the evaluator."""

import random

import pytest
from support.expressions import assert_refines, random_body
from support.passes import after_passes

from rocroller_dialect.rewrites.engine.base import PatternPass
from rocroller_dialect.rewrites.fast_arithmetic import get_transforms
from rocroller_dialect.rewrites.passes import PASSES

PATTERN_PASSES = {name: factory()() for name, factory in PASSES.items() if issubclass(factory(), PatternPass)}


def check(seed, passes):
    body = random_body(seed)
    before = [root.args[0] for root in body.roots]
    after = after_passes(passes, *before, kernel=body.kernel is not None)
    if after != before:
        assert_refines(before, after, trials=8, context=f"seed {seed}, {[step.name for step in passes]}")
    return after != before


@pytest.mark.parametrize("name", PATTERN_PASSES)
def test_each_pass_keeps_the_meaning(name):
    for seed in range(400 if name == "rr-simplify" else 80):
        check(seed, [PATTERN_PASSES[name]])


def test_the_list_of_fast_arithmetic_keeps_the_meaning():
    assert sum(check(seed, get_transforms()) for seed in range(1000, 1150)) > 120


def test_random_orders_keep_the_meaning():
    passes = list(PATTERN_PASSES.values())
    assert sum(check(seed, random.Random(seed).choices(passes, k=8)) for seed in range(2000, 2300)) > 240
