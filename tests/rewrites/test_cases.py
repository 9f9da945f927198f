"""Each pair in `cases/` has a pipeline, its input `@before`, and an `@after` that the result must be as good as."""

from pathlib import Path

import pytest
from support.expressions import assert_refines
from support.passes import results, run_passes

from rocroller_dialect.ops import ExpressionOp
from rocroller_dialect.ops.lookup import find_function
from rocroller_dialect.ops.parsing import parse

CASES = {
    f"{path.stem}-{index}": text
    for path in sorted((Path(__file__).parent / "cases").glob("*.mlir"))
    for index, text in enumerate(path.read_text().split("// -----"))
}


def pipeline_of(text):
    return text.split("// pass:")[1].split()[0]


def operations(module, name):
    """Each operation's operator, and the width of what it gives."""
    return [(op.OPERATOR.name, op.type.bits) for op in find_function(module, name).ops if isinstance(op, ExpressionOp)]


def size(listed):
    return sum(name != "constant" for name, _ in listed)


def check(text, pipeline):
    source, output = parse(text), run_passes(text, pipeline)
    before, after, reached = operations(source, "before"), operations(source, "after"), operations(output, "before")
    assert size(reached) <= size(after)
    assert len(reached) <= len(after)
    assert not {op for op in set(before) - set(after) if op[0] != "constant"} & set(reached)
    if pipeline_of(text) == "canonicalize":
        assert results(output, "before") == results(source, "after")
    if pipeline_of(text) == "rr-split-concatenate":
        assert ("constant", 64) not in reached
    # Tags have no value, so there the pair's `@after` stands in for its `@before`.
    for reference in ("after",) if "tag" in pipeline_of(text) else ("before", "after"):
        assert_refines(results(source, reference), results(output, "before"))


def test_all_pairs_are_found():
    assert len(CASES) == 110


@pytest.mark.parametrize("name", CASES)
def test_the_result_is_as_good_as_after(name):
    check(CASES[name], pipeline_of(CASES[name]))


@pytest.mark.parametrize("name", CASES)
def test_doing_nothing_fails_unless_the_pair_is_alike(name):
    module = parse(CASES[name])
    before, after = (find_function(module, function).parent for function in ("before", "after"))
    if before.is_structurally_equivalent(after):
        check(CASES[name], "rr-identity")
    else:
        with pytest.raises(AssertionError):
            check(CASES[name], "rr-identity")
