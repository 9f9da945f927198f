"""FileCheck pins the form of each rule's case. This shows that the case is the rule's, and that its result is right."""

import re
from functools import cache
from pathlib import Path

import pytest
from support.expressions import assert_refines

import rocroller_dialect as rr
from rocroller_dialect.rewrites.engine.base import find_pass
from rocroller_dialect.rewrites.engine.driver import RuleSet
from rocroller_dialect.rewrites.engine.view import View
from rocroller_dialect.rewrites.passes import PASSES

FILES = sorted((Path(__file__).parents[1] / "filecheck/rewrites/rules").glob("*.mlir"))
RULES = {rule.name.replace("-", "_"): rule for name in PASSES for rule in getattr(find_pass(name), "rules", ())}
APPROXIMATE = {"float_exp_as_exp2"}
"""Its error is measured in `test_plain_code.py`."""


@cache
def labels(path):
    return re.findall(r"^// CHECK-LABEL: @(\w+)\($", path.read_text(), flags=re.MULTILINE)


def results(function):
    view = View()
    return [view.node(value) for value in function.body.block.last_op.operands]


def test_every_rule_has_a_case_and_a_near_miss():
    found = sorted(label for path in FILES for label in labels(path))
    assert found == sorted([*RULES, *(f"{name}_near_miss" for name in RULES)])


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_rule_fires_on_its_case_and_nothing_on_its_near_miss(path):
    text = path.read_text()
    name = re.match(r"// RUN: rr-opt %s -p (\S+)", text)[1]
    before = rr.parse(text)
    rr.apply_transforms(after := before.clone(), [name])
    assert [function.sym_name.data for function in before.ops] == labels(path)
    for label, old, new in zip(labels(path), before.ops, after.ops):
        if label.endswith("_near_miss"):
            assert str(new) == str(old), label
            continue
        (root,) = results(old)
        by_this_rule = RuleSet(RULES[label]).step(root, {})
        assert root.level and by_this_rule is not None, label
        assert find_pass(name).rules.step(root, {}) is by_this_rule, label
        if label not in APPROXIMATE:
            assert_refines([root], results(new), trials=12, context=label)
