"""Every rule of the compiler is proved, and its matcher does what the proof took it to do."""

import ast
import fnmatch
import random
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support.operations import sample

from rocroller_dialect.checks.prove.catalogue import all_rules, names_in_source, plain_rewrites
from rocroller_dialect.checks.prove.exact import negation, walk
from rocroller_dialect.checks.prove.rules import Instance, Status, prove
from rocroller_dialect.checks.prove.search import Search
from rocroller_dialect.core.datatypes import UI64
from rocroller_dialect.core.facts import anything
from rocroller_dialect.core.operators import Level
from rocroller_dialect.graph.evaluate import evaluate
from rocroller_dialect.graph.expr import constant, node, postorder
from rocroller_dialect.rewrites.engine.notation import Number
from rocroller_dialect.rewrites.engine.rule import Rule

ROOT = Path(__file__).parents[3]
NAMED_TESTS = tomllib.loads(Path(__file__).with_name("named_tests.toml").read_text())


def wander(instance, condition, rng):
    """Another instance that meets a condition. The solver's own are mostly zeros."""
    reading = instance.reading
    unknowns = [n for n in walk([condition, reading.before.value]) if n.op == "unknown"]
    for _ in range(20 if unknowns else 0):
        changed = rng.choice(unknowns)
        value = changed.low + (sample(UI64.signed, rng) - changed.low) % (changed.high - changed.low + 1)
        moved = Instance(reading, instance.model | {(changed.name, ()): value})
        instance = moved if moved.value(condition) else instance
    return instance


def with_answers(number, instance):
    """A guard in which the questions that go to plain code have the instance's answers."""
    if not isinstance(number, Number) or number.op == "variable":
        return number
    if number.op in ("pays", "total"):
        fact = instance.reading.facts.get(
            (number.args[-1], number.op if number.op != "pays" else number.args[0].__name__)
        )
        return fact is not None and bool(instance.value(fact))
    return Number(number.op, *(with_answers(arg, instance) for arg in number.args))


def run_matcher(rule, instance):
    """The pattern as a graph whose nodes have the instance's facts, what the matcher makes of it, and their values."""
    reading, nodes, values, uses = instance.reading, {}, {}, {}
    for term, symbol in reading.symbols.items():
        if term.op in ("number", "amount"):
            nodes[term] = constant(instance.value(symbol.value), symbol.type)
        elif term.op == "variable":
            nodes[term] = node("positional_arg", symbol.type, (), (object(),))
            values[nodes[term]] = instance.value(symbol.value) if instance.value(symbol.defined) else None
        else:
            attrs = concrete(reading.attributes[term], instance)
            nodes[term] = node(term.op, symbol.type, tuple(nodes[arg] for arg in term.args), attrs)
    for (term, name), fact in reading.facts.items():
        expr, answer = nodes[term], instance.value(fact)
        if name == "once":
            uses[expr] = 2 - answer
        elif any(leaf in values for leaf in postorder([expr])):
            if name == "level":
                expr.level = Level(answer)
            elif name in anything(1)._fields:
                expr._facts = (expr._facts or anything(expr.type.bits))._replace(**{name: answer})
    copy = Rule(rule.name, rule.before, rule.after, with_answers(rule.when, instance), domains=rule.domains)
    before = nodes[rule.before]
    as_written = copy.matchers(before.type, tuple(arg.op for arg in before.args))[0].match
    after = as_written(before, uses)
    found = evaluate([before, after or before], values.get)
    return after, found[before], found.get(after)


def concrete(attribute, instance):
    if isinstance(attribute, tuple):
        return tuple(concrete(part, instance) for part in attribute)
    return attribute if isinstance(attribute, str | bool) else instance.value(attribute)


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_rule(rule):
    proof = prove(rule)
    assert proof.status is Status.PROVED, proof.reason

    reading, rng = proof.instance.reading, random.Random(rule.name)
    instance = wander(proof.instance, reading.matches & reading.guard & reading.before.defined, rng)
    after, old, new = run_matcher(rule, instance)
    assert after is not None and after.type is reading.before.type, instance
    assert old == new == instance.value(reading.before.value), instance

    refused = reading.matches & negation(reading.guard)
    if not refused.is_constant and isinstance(model := Search(5_000_000).satisfy(refused), dict):
        instance = wander(Instance(reading, model), refused, rng)
        assert run_matcher(rule, instance)[0] is None, instance


def test_every_rule_in_the_source_is_found_and_has_a_name_of_its_own():
    names = [rule.name for rule in all_rules()]
    assert [pattern for pattern in names_in_source("Rule") if not fnmatch.filter(names, pattern)] == []
    assert len({*names, *plain_rewrites()}) == len(names) + len(plain_rewrites())


def test_every_rewrite_in_plain_code_names_its_test():
    assert sorted(NAMED_TESTS) == plain_rewrites(), "tests/checks/prove/named_tests.toml needs a line for each"


@pytest.mark.parametrize("name", NAMED_TESTS)
def test_the_named_test_exists(name):
    path, function = NAMED_TESTS[name].split("::")
    assert function in [getattr(item, "name", "") for item in ast.parse((ROOT / "tests" / path).read_text()).body]


def test_the_manual_has_the_counts_that_the_command_prints():
    proved, plain = len(all_rules()), plain_rewrites()
    total = proved + len(plain)
    expected = (
        f"rules: {total} proved at every width: {proved} ({100 * proved // total}%) "
        f"in plain code, resting on tests alone: {len(plain)} ... not proved: 0"
    )
    assert expected in re.sub(r"\s+", " ", (ROOT / "docs/checking.md").read_text()), (
        f"docs/checking.md must say {expected}"
    )
    assert proved >= 0.9 * total


def test_the_command():
    def command(*names):
        return subprocess.run([sys.executable, "-m", "rocroller_dialect.prove", *names], capture_output=True, text=True)

    done = command("add-zero", "?ub-zero", "float-neutral")
    assert (done.returncode, done.stdout.splitlines()[:2]) == (0, ["rules: 3", "proved at every width: 2 (66%)"])
    done = command("ad-zero")
    assert done.returncode == 1 and "no rule is named 'ad-zero'; did you mean" in done.stderr
